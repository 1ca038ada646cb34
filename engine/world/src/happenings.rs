//! What the world reports afterwards, for the HUD, the mixer and the demo recorder.

use adit_level::{Handle, Location};
use glam::Vec3;

use crate::{Death, Outcome, Sound, SoundId, World};

/// If nobody collects them, only the latest this many happenings are kept.
const MOST_KEPT: usize = 8192;
const MOST_RECENT_MESSAGES: usize = 256;
/// The world does not repeat one of its own notices sooner than this.
const NOTICE_SECONDS: f32 = 2.0;

/// Something that happened. See [`World::take_happenings`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Happening {
    /// Text for the pilot.
    Message(Message),
    /// A sound begins. [`World::hear`] says how it reaches the listener from then on.
    SoundStarted(Sound),
    /// A sound is cut off.
    SoundStopped(SoundId),
    /// All sounds on this object are cut off.
    ObjectSoundsStopped(Handle),
    /// All sounds on this object change to this volume.
    ObjectSoundVolume(Handle, f32),
    /// Speech starts, and cuts off the speech before it.
    Speech {
        /// The name of an `.osf` file.
        file: String,
        /// From 0 to 1.
        volume: f32,
    },
    /// A shot has left a gun, or the shot that it is a child of.
    ShotFired {
        /// The new object.
        shot: Handle,
        /// Who fired it.
        shooter: Handle,
        /// The name of the weapon's page.
        weapon: adit_scene::Name,
        /// Where it starts.
        position: Vec3,
        /// The way it points.
        direction: Vec3,
    },
    /// An object other than a shot was made after the level began.
    ObjectCreated(Handle),
    /// An object starts to die. [`Self::ObjectKilled`] follows after the delay.
    ObjectDying {
        /// The object.
        object: Handle,
        /// How it dies.
        death: Death,
        /// The blow that killed it.
        damage: f32,
    },
    /// An object has been destroyed, rather than deleted.
    ObjectKilled(Handle),
    /// An object has left the world.
    ObjectRemoved(Handle),
    /// The pilot took this powerup.
    PickedUp(Handle),
    /// One side of a portal was switched on or off.
    PortalSwitched {
        /// The room's number.
        room: usize,
        /// The portal's index there.
        portal: usize,
        /// Whether its face is now drawn.
        drawn: bool,
    },
    /// The ship is in another room, or has gone outdoors.
    RoomEntered(Location),
    /// The trigger with this number fired.
    TriggerFired(usize),
    /// This door was set moving.
    DoorMoved(Handle),
    /// A pane of glass broke.
    GlassBroken {
        /// The room's number.
        room: usize,
        /// The portal's index there.
        portal: usize,
    },
    /// The goal with this number is done.
    GoalCompleted(usize),
    /// The ship lost this much of its shields.
    PlayerHurt(f32),
    /// The ship was destroyed.
    PlayerDied,
    /// The pilot has a new ship.
    PlayerRespawned,
    /// A cut-scene has begun. [`World::cut_scene`] describes it.
    CutSceneStarted,
    /// It is over.
    CutSceneEnded,
    /// The level is over.
    LevelEnded(Outcome),
    /// A shot has exploded.
    ShotExploded {
        /// The object, which is about to be removed.
        shot: Handle,
        /// The name of the weapon's page.
        weapon: adit_scene::Name,
        /// Where.
        position: Vec3,
    },
}

/// Text for the pilot. It can come from a level or a script, so escape it before printing it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Message {
    /// What it says.
    pub text: String,
    /// Red, green and blue.
    pub color: [u8; 3],
    /// Set for a notice in the middle of the view: how long it stays. Others are HUD lines.
    pub banner_seconds: Option<f32>,
}

impl Message {
    /// A green HUD line.
    pub fn line(text: impl Into<String>) -> Self {
        Self::colored(text, [0, 255, 0])
    }

    /// A HUD line in a colour.
    pub fn colored(text: impl Into<String>, color: [u8; 3]) -> Self {
        Self { text: text.into(), color, banner_seconds: None }
    }

    /// A notice in the middle of the view, as for a finished goal.
    pub fn banner(text: impl Into<String>) -> Self {
        Self { banner_seconds: Some(10.0), ..Self::colored(text, [0, 242, 148]) }
    }
}

impl World {
    /// Everything that has happened since the last call, in order.
    pub fn take_happenings(&mut self) -> Vec<Happening> {
        std::mem::take(&mut self.happenings)
    }

    /// What [`Self::take_happenings`] would return.
    pub fn happenings(&self) -> &[Happening] {
        &self.happenings
    }

    /// Shows text to the pilot.
    pub fn show(&mut self, message: Message) {
        self.remember_message(&message.text);
        self.report(Happening::Message(message));
    }

    pub(crate) fn remember_message(&mut self, text: &str) {
        let number = self.recent_messages.back().map_or(1, |(latest, _)| latest.saturating_add(1));
        self.recent_messages.push_back((number, text.into()));
        if self.recent_messages.len() > MOST_RECENT_MESSAGES {
            self.recent_messages.pop_front();
        }
    }

    pub(crate) fn report(&mut self, happening: Happening) {
        if self.happenings.len() >= 2 * MOST_KEPT {
            self.happenings.drain(..MOST_KEPT);
        }
        self.loops.note(&happening);
        self.happenings.push(happening);
    }

    /// Shows a line whose cause lasts for many steps, unless it was just shown.
    pub(crate) fn notice(&mut self, text: &str) -> bool {
        let now = self.time();
        self.notices.retain(|(_, shown)| now - shown < NOTICE_SECONDS);
        let is_news = self.notices.iter().all(|(shown, _)| shown != text);
        if is_news {
            self.notices.push((text.to_owned(), now));
            self.show(Message::line(text));
        }
        is_news
    }

    pub(crate) fn warn_once(&mut self, text: &str) {
        if self.warned.insert(text.to_owned()) {
            log::warn!("{text}");
        }
    }
}
