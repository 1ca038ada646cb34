//! Which of its page's animations an AI plays.
//!
//! One animation runs and one may be queued, to start when the present pass ends. With none
//! queued, each is followed by its natural successor, or loops.

use adit_formats::table::{AiFlags, MovementClass};
use adit_level::Handle;
use glam::Vec3;

use super::Notice;
use crate::objects::animation::{Clip, Playback, SCRIPTED};
use crate::{Animation, Movement, Object, STEP_SECONDS, World};

pub(super) const ALERT: u8 = 0;
const DEATH: u8 = 1;
const BIRTH: u8 = 2;
/// The two blows. Each is followed by its recovery, which has the next number.
pub(super) const BLOWS: [u8; 2] = [6, 8];
pub(super) const RECOVERIES: [u8; 2] = [7, 9];
const IDLE: u8 = 10;
const QUIRK: u8 = 11;
pub(super) const FLINCH: u8 = 12;
const TAUNT: u8 = 13;
/// The changes to idle and to alert in the first movement class. Those of the others follow.
const TO_IDLE: u8 = 14;
const TO_ALERT: u8 = 19;
const CLASSES: u8 = 5;
pub(super) const FIRING: u8 = 27;
pub(super) const RECOIL: u8 = 28;
/// The chance in a second of a quirk or a taunt.
const WHIM: f32 = 0.1;

impl Object {
    /// The numbers of the animation that it plays, and of the one that is queued.
    pub(super) fn moves(&self) -> Option<(u8, Option<u8>)> {
        self.playback.as_ref().map(|now| (now.current.number, now.queued.map(|next| next.number)))
    }

    pub(super) fn is_flinching(&self) -> bool {
        self.moves().is_some_and(|(current, _)| current == FLINCH)
    }
}

impl World {
    fn clip(&self, object: &Object, number: u8) -> Clip {
        let range = self.range_of(object, number);
        let (first, last, seconds) = (range.first.into(), range.last.into(), range.seconds);
        let looping = matches!(number, ALERT | IDLE);
        let animation = match number {
            FIRING | RECOIL => self.firing_animation(object, number == RECOIL),
            _ => None,
        };
        let animation = animation.unwrap_or(Animation { first, last, seconds, looping });
        Clip { number, animation, then: None }
    }

    fn has_move(&self, object: &Object, number: u8) -> bool {
        self.range_of(object, number).last != 0
    }

    /// Starts a new AI's first animation.
    pub(super) fn start_moves(&mut self, handle: Handle, is_born: bool) -> Option<()> {
        let (phase, object) = (self.random(), self.object(handle).filter(|o| o.kind.is_known)?);
        if object.is_walker() && self.range_in(object, MovementClass::STANDING.0, ALERT).last != 0 {
            self.mind(handle)?.settings.movement = MovementClass::STANDING;
        }
        let object = self.object(handle)?;
        let (number, progress) = match () {
            () if is_born && self.has_move(object, BIRTH) => (BIRTH, 0.0),
            () if self.has_move(object, IDLE) => (IDLE, phase),
            () => (ALERT, phase),
        };
        let playback = Playback { current: self.clip(object, number), progress, queued: None };
        self.object_mut(handle)?.playback = Some(playback);
        Some(())
    }

    /// Plays the birth of what a generator has made, and stands a walker on the ground.
    pub(crate) fn be_born(&mut self, handle: Handle) -> Option<()> {
        let object = self.object(handle).filter(|object| object.ai.in_control)?;
        if let Some(pose) = object.is_walker().then(|| self.dropped(object)).flatten() {
            let location = self.follow(object.position(), object.location, pose.position);
            self.teleport(handle, pose, location);
        }
        let is_scripted = matches!(self.object(handle)?.moves()?, (SCRIPTED, _) | (_, Some(_)));
        (!is_scripted).then(|| self.start_moves(handle, true))?
    }

    pub(super) fn advance_animation(&mut self, handle: Handle) -> Option<()> {
        let object = self.object_mut(handle)?;
        let (current, queued) = object.moves()?;
        let is_striding = object.ai.settings.movement == MovementClass::WALKING;
        let rate = match current {
            ALERT if queued == Some(FLINCH) => 10.0,
            ALERT | IDLE if is_striding => {
                let least = if queued.is_some() { 0.15 } else { 0.0 };
                (object.velocity.length() / object.ai.max_speed).max(least).min(10.0)
            }
            _ => 1.0,
        };
        let playback = object.playback.as_mut()?;
        let spare = playback.advance(STEP_SECONDS * rate)? / rate.max(1.0);
        let ended = playback.current;
        let successor = match current {
            SCRIPTED => ended.then,
            ALERT | IDLE | DEATH => None,
            BIRTH | QUIRK | TO_IDLE..TO_ALERT => Some(IDLE),
            FIRING => Some(RECOIL),
            blow if BLOWS.contains(&blow) => Some(blow + 1),
            _ => Some(ALERT),
        };
        if playback.queued.is_none() && successor.is_none() {
            playback.repeat(spare);
            return None;
        }
        let queued = playback.queued.take();
        if (TO_IDLE..TO_ALERT + CLASSES).contains(&current) {
            object.enter_class(MovementClass((current - TO_IDLE) % CLASSES));
        }
        let number = queued.map(|next| next.number).or(successor)?;
        let object = self.object(handle)?;
        let next =
            queued.filter(|_| number == SCRIPTED).unwrap_or_else(|| self.clip(object, number));
        self.begin(handle, next, spare);
        if let Some(blow) = BLOWS.iter().position(|&blow| blow == current) {
            self.land_blow(handle, blow);
        } else if current == FIRING {
            self.fire_from_body(handle);
        }
        self.notify(handle, Notice::AnimationEnded, None);
        Some(())
    }

    /// Starts an animation, `spare` seconds into it, with its sound.
    fn begin(&mut self, handle: Handle, clip: Clip, spare: f32) -> Option<()> {
        let object = self.object_mut(handle)?;
        object.playback = Some(Playback::new(clip, spare));
        let (kind, class) = (object.kind.clone(), object.ai.settings.movement.0);
        let scripted =
            (clip.number == SCRIPTED).then(|| std::mem::take(&mut object.ai.queued_sound));
        if let Some(last) = object.ai.animation_sound.take() {
            self.stop_sound(last);
        }
        let stored = || {
            kind.generic()?.animation_sounds.get(usize::from(class))?.get(usize::from(clip.number))
        };
        let sound = self.play_sound_on(scripted.as_ref().or_else(stored)?, handle, 1.0);
        self.mind(handle)?.animation_sound = sound;
        Some(())
    }

    /// Asks for the animations that an AI's state calls for.
    pub(super) fn request_moves(&mut self, handle: Handle) -> Option<()> {
        let object = self.object(handle).filter(|object| !object.is_dying())?;
        let ((current, queued), ai) = (object.moves()?, &object.ai);
        let (class, is_moving) = (ai.settings.movement, object.velocity.length() > 0.01);
        let can_stand = || self.range_in(object, MovementClass::STANDING.0, ALERT).last != 0;
        let change = match class {
            _ if !object.is_walker() => None,
            MovementClass::STANDING if is_moving => Some(MovementClass::WALKING),
            MovementClass::WALKING if !is_moving && can_stand() => Some(MovementClass::STANDING),
            _ => None,
        };
        let whim = match (current, ai.is_alert()) {
            (IDLE, false) => Some(QUIRK),
            (ALERT, true) if !ai.has(AiFlags::NEVER_TAUNTS) => Some(TAUNT),
            _ => None,
        };
        let whim = whim.filter(|&whim| queued.is_none() && self.has_move(object, whim));
        let number = match (current, ai.is_alert(), change) {
            (.., Some(class)) => class.0 + if ai.is_alert() { TO_ALERT } else { TO_IDLE },
            (ALERT, false, _) => IDLE,
            (IDLE | QUIRK | BIRTH, true, _) => ALERT,
            _ => whim.filter(|_| self.happens(WHIM * STEP_SECONDS))?,
        };
        if change == Some(MovementClass::WALKING) {
            self.object_mut(handle)?.velocity = Vec3::ZERO;
        }
        self.request_animation(handle, number)
    }

    /// Asks an AI for one of its page's animations. It is queued only if it may follow the present
    /// one, and `None` says that it was refused.
    pub fn request_animation(&mut self, handle: Handle, number: u8) -> Option<()> {
        let object = self.object(handle)?;
        let playback = object.playback.filter(|_| number < SCRIPTED)?;
        let (current, _) = object.moves().filter(|(_, queued)| *queued != Some(SCRIPTED))?;
        let class = object.ai.settings.movement.0.min(CLASSES - 1);
        let (now, clip) = (playback.current.animation, self.clip(object, number));
        let is_loop = |number| matches!(number, ALERT | IDLE);
        let is_same = (clip.animation.first, clip.animation.last) == (now.first, now.last);
        if is_same && (now.first != now.last || is_loop(number) && is_loop(current)) {
            self.object_mut(handle)?.playback = Some(Playback { current: clip, ..playback });
            return Some(());
        }
        let number = match (current, number) {
            (ALERT, IDLE) => self.has_move(object, IDLE).then_some(TO_IDLE + class)?,
            (IDLE, ALERT) => TO_ALERT + class,
            (IDLE, QUIRK) => self.has_move(object, QUIRK).then_some(QUIRK)?,
            (ALERT, _) | (QUIRK | BIRTH, ALERT) | (RECOIL, FIRING) => number,
            (IDLE, _) if (TO_IDLE..TO_ALERT + CLASSES).contains(&number) => number,
            _ if RECOVERIES.contains(&current) && BLOWS.contains(&number) => number,
            _ => return None,
        };
        self.queue_animation(handle, Some(number))
    }

    /// Queues one of the page's animations whatever is playing, or with `None` empties the queue.
    pub fn queue_animation(&mut self, handle: Handle, number: Option<u8>) -> Option<()> {
        let object = self.object(handle)?;
        let clip = number.map(|number| self.clip(object, number));
        self.object_mut(handle)?.playback.as_mut()?.queued = clip;
        Some(())
    }

    /// Makes the frames that an AI is playing count as another of its animations.
    pub fn force_animation(&mut self, handle: Handle, number: u8) -> Option<()> {
        let current = &mut self.object_mut(handle)?.playback.as_mut()?.current;
        current.number = number;
        current.animation.looping |= matches!(number, ALERT | IDLE);
        Some(())
    }

    /// The numbers of the animation that an AI plays and of the one that is queued. A script's own
    /// is 29.
    pub fn animation_numbers(&self, handle: Handle) -> Option<(u8, Option<u8>)> {
        self.object(handle)?.moves()
    }

    /// Plays a script's own animation on an AI, with a sound unless that is empty, and `then` one
    /// of the page's. It waits for the pass that is under way, unless `at_once`.
    pub fn play_animation(
        &mut self,
        handle: Handle,
        animation: Animation,
        at_once: bool,
        then: Option<u8>,
        sound: &str,
    ) -> Option<()> {
        let clip = Clip { then, ..Clip::scripted(animation)? };
        let ai = self.ai_mut(handle)?;
        ai.queued_sound = sound.into();
        let at_once = at_once && ai.powered;
        match &mut self.object_mut(handle)?.playback {
            Some(playback) if !at_once => playback.queued = Some(clip),
            _ => _ = self.begin(handle, clip, 0.0),
        }
        Some(())
    }

    pub(super) fn flinch(&mut self, handle: Handle) -> Option<()> {
        let object = self.object(handle).filter(|object| !object.is_dying())?;
        object.playback.filter(|now| now.current.number == ALERT && now.seconds_left() <= 2.5)?;
        self.has_move(object, FLINCH).then(|| self.request_animation(handle, FLINCH))?
    }

    pub(crate) fn has_death_animation(&self, object: &Object) -> bool {
        self.has_move(object, DEATH)
    }

    /// Queues a dying AI's last animation, and gives the seconds until that is over.
    pub(crate) fn request_death_animation(&mut self, handle: Handle) -> Option<f32> {
        let object = self.object(handle).filter(|object| self.has_move(object, DEATH))?;
        let seconds =
            self.range_of(object, DEATH).seconds + object.playback?.seconds_left().min(3.0);
        self.queue_animation(handle, Some(DEATH)).map(|()| seconds)
    }
}

impl Object {
    fn enter_class(&mut self, class: MovementClass) {
        if std::mem::replace(&mut self.ai.settings.movement, class) != class {
            let flies = matches!(class, MovementClass::FLYING | MovementClass::JUMPING);
            self.set_movement(if flies { Movement::Physics } else { Movement::Walking });
        }
    }
}
