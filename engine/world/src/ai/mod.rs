//! Objects that think: robots, and the lifts, fans and cameras that scripts move by the same means.
//!
//! In each step an AI looks for its target, sees to its goals, steers, and fires. Its *awareness*
//! decides how much of that it does: at 0 it sleeps, up to 15 it follows goals, and above that it
//! is *alert* and fights. Everything about it comes from its page in the game's tables.

mod bodies;
mod course;
mod debug;
mod docking;
mod drawn;
mod errands;
mod goal;
mod guide;
mod guns;
mod melee;
mod moves;
mod nearby;
mod notice;
mod orders;
mod pages;
mod perception;
mod pursuit;
mod pushes;
mod slots;
mod steering;
mod survival;
mod teams;
mod walking;

use adit_formats::table::{
    AiFlags, AiSenses, AiSettings, GenericFlags, MovementClass, PhysicsFlags, Team,
};
use adit_level::Handle;
use bitflags::bitflags;
use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use goal::{AiGoal, AiGoalFlags, Enabler, GOAL_SLOTS, TASK_SLOTS, Task};
pub use guide::GuideOrder;
pub use guns::Guns;
pub use notice::Notice;
pub(crate) use {bodies::AXIS_LOCKS, perception::CLICK_RANGE};

use crate::objects::kind::Kind;
use crate::{Event, Movement, Object, Receiver, STEP_SECONDS, World};
use course::Course;
use survival::Records;

/// Above this awareness an AI is alert. Being on screen raises it this far.
const BARELY_AWARE: f32 = 15.0;
const MOSTLY_AWARE: f32 = 60.0;
const FULLY_AWARE: f32 = 100.0;
/// The distance of a target that has not been looked for.
const UNKNOWN_DISTANCE: f32 = 10_000.0;
/// A time that is long past when a level starts.
const LONG_AGO: f32 = -1000.0;
/// No setting of a page is larger.
const WILDEST_SETTING: f32 = 1e7;
const LEAST_ROTATIONAL_DRAG: f32 = 60.0;
/// The speed, acceleration and turn rate of what has no page to say.
const DEFAULT_PACE: [f32; 3] = [30.0, 60.0, 16000.0];

/// By difficulty, the factors on speed, dodge chance, dodge speed and circle distance.
const BY_DIFFICULTY: [[f32; 4]; 5] = [
    [0.7, 0.04, 0.2, 1.1],
    [0.8, 0.1, 0.3, 1.0],
    [1.0, 1.0, 1.0, 1.0],
    [1.1, 1.0, 1.25, 1.0],
    [1.2, 1.5, 1.5, 1.0],
];

bitflags! {
    /// What an AI is about. The values are those that scripts use.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    #[serde(transparent)]
    pub struct AiStatus: u32 {
        /// It is within its circle distance of its target.
        const NEAR_TARGET = 0x4;
        /// It is closing in to strike.
        const IN_MELEE = 0x10;
        /// It is to fire, unaimed, though it does not fire by itself.
        const ORDERED_TO_FIRE = 0x20;
        /// It sees its target.
        const SEES_TARGET = 0x40;
        /// It may fire during cut-scenes.
        const FIRES_IN_CUT_SCENES = 0x80;
    }
}

/// Which way something is, and how far it is between the two spheres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bearing {
    /// A unit vector.
    pub direction: Vec3,
    /// At least 0.
    pub distance: f32,
}

/// The mind of an object. The public fields may be changed at any time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ai {
    /// While this is off, it neither thinks nor animates, and its goals wait.
    pub powered: bool,
    /// Units a second.
    pub max_speed: f32,
    /// Units a second, each second.
    pub acceleration: f32,
    /// 65,536ths of a turn a second.
    pub turn_rate: f32,
    /// Its own copy of its page's settings. The four fields above stand for their like in here.
    pub settings: AiSettings,
    /// Whether the AI controls the object. Scripts may take that away.
    pub in_control: bool,
    /// From 0, asleep, to 100. Above 15 it is alert.
    pub awareness: f32,
    /// What it is about.
    pub status: AiStatus,
    /// Where it last knew its target to be. This is where it aims, turns and goes.
    pub remembered_point: Vec3,
    /// Where the target is.
    pub actual: Bearing,
    /// Where the target was when last in sight.
    pub perceived: Bearing,
    /// The sum of what pulled and pushed it in the latest step.
    pub direction: Vec3,
    /// The speed of the shots that it leads its target for.
    pub weapon_speed: f32,
    /// The game time at which it last saw its target.
    pub seen_time: f32,
    /// The game time at which it last heard its target.
    pub heard_time: f32,
    /// The game time at which it was last in the pilot's view.
    pub drawn_time: f32,
    /// The game time at which it next looks for its target.
    pub next_look_time: f32,
    /// The game time at which it next chooses a target.
    pub next_target_time: f32,
    /// The game time from which it may strike again.
    pub next_melee_time: f32,
    /// The game time from which it may flinch again.
    pub next_flinch_time: f32,
    /// The state of each battery of its model.
    pub guns: Vec<Guns>,
    target: Option<Handle>,
    /// In the order of their slots.
    goals: Vec<(usize, AiGoal)>,
    goals_added: u32,
    course: Course,
    /// The strongest recent push away from a shot, and when it ends.
    dodge: (Vec3, f32),
    records: Records,
    /// When each of its sounds may next be played.
    next_sounds: [f32; 5],
    /// The battery that its body's animation fires.
    firing: usize,
    /// The sound of the script's animation that is queued.
    queued_sound: String,
    animation_sound: Option<crate::SoundId>,
    is_flocking: bool,
    is_docking: bool,
    is_on_errand: bool,
    is_guide: bool,
}

impl Default for Ai {
    fn default() -> Self {
        let [max_speed, acceleration, turn_rate] = DEFAULT_PACE;
        let unknown = Bearing { direction: Vec3::Z, distance: UNKNOWN_DISTANCE };
        Self {
            powered: true,
            max_speed,
            acceleration,
            turn_rate,
            settings: AiSettings::default(),
            in_control: false,
            awareness: 0.0,
            status: AiStatus::empty(),
            remembered_point: Vec3::ZERO,
            actual: unknown,
            perceived: unknown,
            direction: Vec3::ZERO,
            weapon_speed: 0.0,
            seen_time: LONG_AGO,
            heard_time: LONG_AGO,
            drawn_time: LONG_AGO,
            next_look_time: 0.0,
            next_target_time: 0.0,
            next_melee_time: 0.0,
            next_flinch_time: 0.0,
            guns: Vec::new(),
            target: None,
            goals: Vec::new(),
            goals_added: 0,
            course: Course::default(),
            dodge: (Vec3::ZERO, LONG_AGO),
            records: Records::default(),
            next_sounds: [0.0; 5],
            firing: 0,
            queued_sound: String::new(),
            animation_sound: None,
            is_flocking: false,
            is_docking: false,
            is_on_errand: false,
            is_guide: false,
        }
    }
}

impl Ai {
    /// Whether there is nothing in it to save.
    pub(crate) fn is_blank(&self) -> bool {
        *self == Self::default()
    }

    /// Its flags, with [`AiFlags::DISABLED`] for [`Self::powered`].
    pub fn flags(&self) -> AiFlags {
        self.settings.flags | if self.powered { AiFlags::empty() } else { AiFlags::DISABLED }
    }

    /// Sets what [`Self::flags`] gives.
    pub fn set_flags(&mut self, flags: AiFlags) {
        self.powered = !flags.contains(AiFlags::DISABLED);
        self.settings.flags = flags - AiFlags::DISABLED;
    }

    /// What it is after. [`World::set_target`] changes it.
    pub fn target(&self) -> Option<Handle> {
        self.target
    }

    /// Whether it is aware enough to fight.
    pub fn is_alert(&self) -> bool {
        self.awareness > BARELY_AWARE
    }

    /// Whether it is aware enough to follow its goals to their end.
    pub fn is_aware(&self) -> bool {
        self.awareness >= BARELY_AWARE
    }

    fn has(&self, flags: AiFlags) -> bool {
        self.settings.flags.intersects(flags)
    }

    fn rouse(&mut self, awareness: f32) {
        self.awareness = self.awareness.max(awareness);
    }

    /// The seconds since it saw or heard its target.
    fn since_sensed(&self, now: f32) -> f32 {
        now - self.seen_time.max(self.heard_time)
    }

    fn fade(&mut self, now: f32) {
        let has_cause = now - self.drawn_time < 20.0 || self.since_sensed(now) < 25.0;
        let rate = if has_cause { FULLY_AWARE / 120.0 } else { 20.0 };
        self.awareness = (self.awareness - rate * STEP_SECONDS).max(0.0);
        if self.awareness == 0.0 && !self.has(AiFlags::PERSISTENT) {
            self.forget_way();
        }
    }
}

impl Object {
    /// Whether it is the pilot's guide-bot.
    pub fn is_guide_bot(&self) -> bool {
        self.ai.is_guide
    }

    /// Whether it keeps to the ground.
    pub fn is_walker(&self) -> bool {
        self.movement == Movement::Walking
    }

    /// Whether an AI is at work in it.
    pub(crate) fn thinks(&self) -> bool {
        self.ai.in_control && self.ai.powered && self.is_present() && !self.is_wreck
    }
}

/// What the world keeps about its AIs as a whole.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Robots {
    /// Those in the pilot's view as this step began.
    drawn: Vec<Handle>,
    changed_pages: pages::ChangedPages,
    guide: guide::Guide,
}

impl World {
    fn happens(&mut self, chance: f32) -> bool {
        self.random() < chance
    }

    fn mind(&mut self, handle: Handle) -> Option<&mut Ai> {
        self.object_mut(handle).map(|object| &mut object.ai)
    }

    /// Gives the AIs of a level that has just been laid out their minds.
    pub(crate) fn prepare_robots(&mut self) {
        for handle in self.objects.handles(Object::has_ai) {
            self.prepare_ai(handle);
        }
        self.stow_guide();
    }

    /// Gives a new object the AI of its page, if that has one.
    pub(crate) fn prepare_ai(&mut self, handle: Handle) -> Option<()> {
        const SENSED_AGO: f32 = 14.0;
        let object = self.object(handle).filter(|object| object.has_ai())?;
        let (kind, parent, pose) = (object.kind.clone(), object.parent, object.pose);
        let mut ai = self.ai_of(&kind, parent == Some(self.player.ship))?;
        let now = self.time();
        (ai.seen_time, ai.heard_time) = (now - SENSED_AGO, now - SENSED_AGO);
        ai.next_look_time = now + self.random();
        ai.remembered_point = pose.position;
        ai.actual.direction = pose.orientation.z_axis;
        ai.perceived = ai.actual;
        let AiSettings { ai_type, movement, .. } = ai.settings;
        let object = self.object_mut(handle)?;
        object.ai = ai;
        object.physics.flags.remove(PhysicsFlags::WIGGLES);
        object.physics.rotational_drag = object.physics.rotational_drag.max(LEAST_ROTATIONAL_DRAG);
        if movement == MovementClass::WALKING {
            object.movement = Movement::Walking;
        }
        self.set_ai_type(handle, ai_type);
        self.start_moves(handle, parent.is_some())
    }

    fn ai_of(&mut self, kind: &Kind, is_pilots: bool) -> Option<Ai> {
        let mut ai = Ai { in_control: true, ..Ai::default() };
        if !kind.is_known {
            let settings = &mut ai.settings;
            (settings.senses, settings.field_of_view, settings.hearing) =
                (AiSenses::all(), -1.0, 1.0);
            return Some(ai);
        }
        let mut page = kind.generic()?.ai_settings();
        let wild = page.confine(WILDEST_SETTING);
        if !wild.is_empty() {
            let (name, wild) = (&kind.name, wild.join(", "));
            self.warn_once(&format!("the page {name:?} has absurd AI settings: {wild}"));
        }
        if is_pilots {
            page.flags = page.flags.with_team(Team::Rebel);
        }
        if page.flags.contains(AiFlags::VARIES) {
            for pace in [&mut page.max_speed, &mut page.acceleration, &mut page.turn_rate] {
                *pace *= self.between(0.92, 1.08);
            }
        }
        if page.flags.team() != Team::Rebel && !kind.has(GenericFlags::UNSCALED_MOVEMENT) {
            let [pace, dodge_chance, dodge_speed, range] = BY_DIFFICULTY[self.difficulty()];
            if page.movement != MovementClass::WALKING {
                page.max_speed *= pace;
                page.turn_rate *= pace;
            }
            page.dodge_chance *= dodge_chance;
            page.dodge_speed *= dodge_speed;
            page.circle_distance *= range;
        }
        (ai.max_speed, ai.acceleration) = (page.max_speed, page.acceleration);
        (ai.turn_rate, ai.settings) = (page.turn_rate, page);
        ai.set_flags(page.flags);
        ai.is_flocking = page.ai_type == adit_formats::table::AiType::FLOCK;
        ai.guns = Guns::of(kind);
        if kind.shape.is_none() && ai.has(AiFlags::FIRES) {
            self.warn_once(&format!("{:?} has no model, and so no guns to fire", kind.name));
        }
        Some(ai)
    }

    /// One step of anything that is neither piloted nor a shot.
    pub(crate) fn step_body(&mut self, handle: Handle) -> Option<()> {
        let object = self.object(handle)?;
        let mut thrust = Vec3::ZERO;
        if object.thinks() {
            thrust = self.think(handle).unwrap_or_default();
        } else if object.ai.in_control {
            self.halt_errand(handle);
        } else if object.playback.is_some() {
            self.advance_animation(handle);
        }
        match self.object(handle)?.is_walker() {
            true => self.walk(handle),
            false => self.drift(handle, thrust),
        }
    }

    /// Gives the thrust that keeps the velocity which it has chosen.
    fn think(&mut self, handle: Handle) -> Option<Vec3> {
        let now = self.time();
        self.advance_animation(handle);
        self.work_guns(handle);
        let ai = self.mind(handle)?;
        if ai.has(AiFlags::STAYS_AWARE) {
            ai.rouse(MOSTLY_AWARE);
        }
        let chooses = ai.has(AiFlags::CHOOSES_TARGET) && now >= ai.next_target_time;
        let looks = ai.settings.senses.contains(AiSenses::SIGHT);
        if now >= ai.records.next_time {
            self.take_stock(handle);
        }
        if chooses {
            self.choose_target(handle);
        }
        if looks {
            self.look(handle);
        }
        let ai = self.mind(handle)?;
        let (distance, circle) = (ai.perceived.distance, ai.settings.circle_distance);
        let is_near = ai.is_near(ai.status.contains(AiStatus::NEAR_TARGET), distance, circle);
        ai.status.set(AiStatus::NEAR_TARGET, is_near && ai.target.is_some());
        ai.status.remove(AiStatus::IN_MELEE);
        let is_awake = ai.awareness > 0.0 || ai.has(AiFlags::PERSISTENT);
        let thrust = is_awake.then(|| self.act(handle)).flatten();
        self.request_moves(handle);
        self.mind(handle)?.fade(now);
        thrust
    }

    fn act(&mut self, handle: Handle) -> Option<Vec3> {
        self.raise(Receiver::Object(handle), Event::AiFrame);
        self.object(handle).filter(|object| object.thinks() && !object.is_dying())?;
        self.update_goals(handle);
        let is_flinching = self.object(handle)?.is_flinching();
        let thrust = (!is_flinching).then(|| self.steer(handle)).flatten();
        self.fight(handle);
        thrust
    }
}
