//! Objects that think: robots, and the lifts, fans and cameras that scripts move by the same means.
//!
//! In each step an AI looks for its target, sees to its goals, steers, and fires. Its *awareness*
//! decides how much of that it does: at 0 it sleeps, up to 15 it follows goals, and above that it
//! is *alert* and fights. Everything about it comes from its page in the game's tables.

mod birth;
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
mod thinking;
mod walking;

use adit_formats::table::{AiFlags, AiSettings};
use adit_level::Handle;
use bitflags::bitflags;
use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use goal::{AiGoal, AiGoalFlags, Enabler, GOAL_SLOTS, TASK_SLOTS, Task};
pub use guide::GuideOrder;
pub use guns::Guns;
pub use notice::Notice;
pub(crate) use {bodies::AXIS_LOCKS, bodies::Company, perception::CLICK_RANGE};

use crate::{Movement, Object, STEP_SECONDS, World};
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
/// The speed, acceleration and turn rate of what has no page to say.
const DEFAULT_PACE: [f32; 3] = [30.0, 60.0, 16000.0];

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
}
