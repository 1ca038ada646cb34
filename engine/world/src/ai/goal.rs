//! What an AI can be told to do.

use adit_level::{Handle, Location};
use bitflags::bitflags;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::AiStatus;
use crate::{Destination, Joint};

/// The goals that an AI can hold.
pub const GOAL_SLOTS: usize = 10;
/// The first slots hold tasks, of which the highest that is enabled runs. The goals in the others
/// all act at once.
pub const TASK_SLOTS: usize = 4;
/// The id of the goals that an AI gives itself.
pub(super) const STOCK_ID: i32 = -1;

bitflags! {
    /// How an [`AiGoal`] is run. The values are those that scripts use.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    #[serde(transparent)]
    pub struct AiGoalFlags: u32 {
        /// It is neither replaced nor removed when it ends.
        const PERMANENT = 0x1;
        /// It stays when it is complete, and so the AI keeps following what it went to.
        const KEEP = 0x4;
        /// Its object is the AI's target, whichever that is.
        const OF_TARGET = 0x10;
        /// The AI leaves its route and goes straight while the goal is in sight.
        const STRAIGHT_IN_SIGHT = 0x80;
        /// It keeps the AI alert. Without this, one that is asleep does not set off.
        const KEEPS_AWARE = 0x100;
        /// It is aimed at a group, which leaves it disabled.
        const OF_GROUP = 0xE00;
        /// The AI faces the way that it is going.
        const FACE_VELOCITY = 0x1000;
        /// It faces where it last knew its target to be.
        const FACE_TARGET = 0x1_0000;
        /// It does not turn, and asks its script to.
        const KEEP_ORIENTATION = 0x2_0000;
        /// It faces the goal's object.
        const FACE_OBJECT = 0x4_0000;
        /// It turns as the path's nodes say.
        const NODE_ORIENTATION = 0x10_0000;
        /// At the end of the path it turns back.
        const SHUTTLE = 0x40_0000;
        /// At the end of the path it starts again.
        const LOOP = 0x80_0000;
        /// It runs the path backwards.
        const BACKWARDS = 0x100_0000;
        /// In a script's goal to attach, the AI is the child.
        const LANDS = 0x400_0000;
        /// The goal is removed as soon as it is not the current one.
        const ONLY_WHILE_CURRENT = 0x800_0000;
        /// The AI faces along [`AiGoal::forward`].
        const FACE_FORWARD = 0x1000_0000;
        /// It takes on [`AiGoal::forward`] and [`AiGoal::up`].
        const FACE_FORWARD_AND_UP = 0x2000_0000;
        /// It flies at its dodging speed.
        const DODGE_SPEED = 0x4000_0000;
        /// It flies at its fleeing speed.
        const FLEE_SPEED = 0x8000_0000;
        /// It flies at its attacking speed.
        const ATTACK_SPEED = 0xC000_0000;
    }
}

/// What an [`AiGoal`] is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Task {
    /// Fly along one of the level's paths. Nodes count from 0 and are clamped to the path.
    Path {
        /// The path's index.
        path: usize,
        /// The first node of the stretch.
        first: usize,
        /// The last node of the stretch.
        last: usize,
        /// The node to make for first, if not the stretch's beginning.
        next: Option<usize>,
    },
    /// Go somewhere by the BOA.
    GoTo(Destination),
    /// Go to `target`, then [attach](crate::World::attach) `child` to `parent`.
    Dock {
        /// The object to go to.
        target: Handle,
        /// The object that carries afterwards.
        parent: Handle,
        /// Its attachment point.
        point: usize,
        /// The object that rides afterwards.
        child: Handle,
        /// How they meet.
        joint: Joint,
    },
    /// Go to some other room, or cell. This holds the place once it is chosen.
    Wander(Option<(Vec3, Location)>),
    /// Stay at the goal's distance from an object, and strafe there.
    KeepRange(Handle),
    /// Stay near a point.
    Guard(Vec3, Location),
    /// Go to a point beside an object: 0 behind, 1 in front, 2 left, 3 right, 4 below, 5 above.
    TakeStation(Handle, u8),
    /// Fly along [`Ai::direction`](crate::Ai::direction), which a script sets in each step.
    Scripted,
    /// Get out of the way of a shot. It acts beside the current goal.
    Dodge(Handle),
    /// Keep the goal's distance from an object. It acts beside the current goal.
    KeepClear(Handle),
    /// Strike the target when it is in reach. It acts beside the current goal.
    Melee,
    /// A type that the game accepts but never finished, by its number. It does nothing.
    Unfinished(u32),
}

impl Task {
    /// The whole of a path.
    pub fn path(path: usize) -> Self {
        Self::Path { path, first: 0, last: usize::MAX, next: None }
    }

    /// A stretch of a path by its first, last and next nodes as scripts number them, from 1. A
    /// number below that leaves the node open.
    pub fn numbered_path(path: usize, nodes: [i32; 3]) -> Self {
        let [first, last, next] = nodes.map(|node| usize::try_from(node).ok()?.checked_sub(1));
        Self::Path { path, first: first.unwrap_or(0), last: last.unwrap_or(usize::MAX), next }
    }

    /// The object that it concerns.
    pub fn object(mut self) -> Option<Handle> {
        self.object_mut().copied()
    }

    /// The same, for changing.
    pub fn object_mut(&mut self) -> Option<&mut Handle> {
        match self {
            Self::GoTo(Destination::Object(object))
            | Self::Dock { target: object, .. }
            | Self::KeepRange(object)
            | Self::TakeStation(object, _)
            | Self::Dodge(object)
            | Self::KeepClear(object) => Some(object),
            _ => None,
        }
    }

    /// The point that it concerns and what that is in, for changing.
    pub fn place_mut(&mut self) -> Option<(&mut Vec3, &mut Location)> {
        match self {
            Self::GoTo(Destination::Point(point, location))
            | Self::Wander(Some((point, location)))
            | Self::Guard(point, location) => Some((point, location)),
            _ => None,
        }
    }

    /// The number by which scripts know its type.
    pub fn number(self) -> u32 {
        match self {
            Self::GoTo(Destination::Object(_)) => 0x4,
            Self::Dock { target, parent, child, .. } if target != parent && target == child => 0x8,
            Self::Dock { .. } => 0x100,
            Self::Melee => 0x20,
            Self::Wander(_) => 0x40,
            Self::Guard(..) => 0x400,
            Self::Dodge(_) => 0x2000,
            Self::Path { .. } => 0x4000,
            Self::Scripted => 0x1_0000,
            Self::TakeStation(..) => 0x4_0000,
            Self::KeepRange(_) => 0x8_0000,
            Self::GoTo(_) => 0x10_0000,
            Self::KeepClear(_) => 0x40_0000,
            Self::Unfinished(number) => number,
        }
    }
}

/// A condition without which a goal waits.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Enabler {
    /// The goal is at most this far away.
    Within(f32),
    /// It is at least this far away.
    Beyond(f32),
    /// Awareness is at most this.
    AwareAtMost(f32),
    /// Awareness is above this.
    AwareAbove(f32),
    /// The target was seen or heard within these seconds.
    Sensed(f32),
    /// It was not seen, or not heard, within these seconds.
    Missed(f32),
    /// One of these status bits is set.
    Status(AiStatus),
    /// The AI's script lets [`Notice::Enabler`](crate::Notice) through.
    Scripted,
    /// A mood, which never changes: it holds if this is at most 0.
    Mood(f32),
    /// The goal is older than these seconds.
    After(f32),
    /// It is no older. After that it is removed.
    Until(f32),
}

impl Enabler {
    /// The enabler that scripts know by a number, with the 32 bits of its value.
    pub fn numbered(number: i32, bits: u32) -> Option<Self> {
        let value = f32::from_bits(bits);
        Some(match number {
            1 => Self::Within(value),
            2 => Self::Beyond(value),
            3 => Self::AwareAtMost(value),
            4 => Self::AwareAbove(value),
            5 => Self::Sensed(value),
            6 => Self::Missed(value),
            7 => Self::Status(AiStatus::from_bits_retain(bits)),
            8 => Self::Scripted,
            9..=12 => Self::Mood(value),
            13 => Self::After(value),
            14 => Self::Until(value),
            _ => return None,
        })
    }

    /// What [`Self::numbered`] takes to make it.
    pub fn number_and_bits(self) -> (i32, u32) {
        let (number, value) = match self {
            Self::Within(value) => (1, value),
            Self::Beyond(value) => (2, value),
            Self::AwareAtMost(value) => (3, value),
            Self::AwareAbove(value) => (4, value),
            Self::Sensed(value) => (5, value),
            Self::Missed(value) => (6, value),
            Self::Status(status) => return (7, status.bits()),
            Self::Scripted => (8, 0.0),
            Self::Mood(value) => (9, value),
            Self::After(value) => (13, value),
            Self::Until(value) => (14, value),
        };
        (number, value.to_bits())
    }
}

/// Something for an AI to do, for [`World::add_goal`](crate::World::add_goal) or
/// [`World::give_errand`](crate::World::give_errand).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AiGoal {
    /// What it is.
    pub task: Task,
    /// Comes back in [`Event::ErrandEnded`](crate::Event::ErrandEnded).
    pub id: i32,
    /// How it is run.
    pub flags: AiGoalFlags,
    /// Its circle distance: how near to its end the AI must come. For an object, this is between
    /// their spheres. If it is negative the AI never arrives.
    pub arrival_distance: f32,
    /// Its weight against the pushes of walls, friends and shots.
    pub influence: f32,
    /// It waits unless all of these hold.
    pub enablers: [Option<Enabler>; 5],
    /// Where the AI faces, if the flags say so.
    pub forward: Vec3,
    /// Which way up it is, if the flags say so.
    pub up: Vec3,
    /// The game time at which it was added.
    pub start_time: f32,
    /// The game time at which its route is planned again.
    pub next_plan_time: f32,
    /// How far away it was in the latest step.
    pub distance: f32,
    /// Whether the AI is within its circle distance.
    pub is_near: bool,
    pub(super) is_enabled: bool,
    /// Tells it from a goal that has replaced it.
    pub(super) serial: u32,
    pub(super) is_errand: bool,
    pub(super) has_arrived: bool,
}

impl AiGoal {
    /// A goal of influence 1 that ends right at its destination.
    pub fn new(task: Task, id: i32, flags: AiGoalFlags) -> Self {
        Self {
            task,
            id,
            flags,
            arrival_distance: 0.0,
            influence: 1.0,
            enablers: [None; 5],
            forward: Vec3::Z,
            up: Vec3::Y,
            start_time: 0.0,
            next_plan_time: 0.0,
            distance: 0.0,
            is_near: false,
            is_enabled: false,
            serial: 0,
            is_errand: false,
            has_arrived: false,
        }
    }

    /// Adds an enabler and gives its index, unless there are five already.
    pub fn add_enabler(&mut self, enabler: Enabler) -> Option<usize> {
        let index = self.enablers.iter().position(Option::is_none)?;
        self.enablers[index] = Some(enabler);
        Some(index)
    }

    pub(super) fn has(&self, flags: AiGoalFlags) -> bool {
        self.flags.intersects(flags)
    }
}
