//! Triggers, paths, goals and the other small tables that drive play.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Location, Name, codes, flags};

/// A face that tells the script when something crosses or hits it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trigger {
    /// The name that scripts know it by.
    pub name: Name,
    /// The room's number.
    pub room: usize,
    /// Index into that room's faces.
    pub face: usize,
    /// Its state.
    pub flags: TriggerFlags,
    /// What sets it off.
    pub activators: Activators,
}

flags! {
    /// The state of a [`Trigger`].
    TriggerFlags: u16 {
        /// Switched off.
        DISABLED = 0x02;
        /// Has fired its one time.
        SPENT = 0x04;
        /// Fires only once.
        ONCE = 0x08;
        /// A goal depends on it.
        WATCHED_BY_GOAL = 0x10;
    }
}

flags! {
    /// What sets off a [`Trigger`].
    Activators: u16 {
        /// Players.
        PLAYER = 0x01;
        /// Players' shots.
        PLAYER_SHOT = 0x02;
        /// Robots.
        ROBOT = 0x04;
        /// Robots' shots.
        ROBOT_SHOT = 0x08;
        /// Clutter.
        CLUTTER = 0x10;
    }
}

/// A course that a designer laid.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    /// The name that scripts know it by.
    pub name: Name,
    /// Stored, with no known use.
    pub flags: u8,
    /// Its points, in order.
    pub nodes: Vec<PathNode>,
}

/// A point on a [`Path`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PathNode {
    /// Where it is.
    pub position: Vec3,
    /// The room or cell that it is in.
    pub location: Location,
    /// Stored, with no known use.
    pub flags: u32,
    /// The direction to face.
    pub forward: Vec3,
    /// The direction that is up.
    pub up: Vec3,
}

impl Default for PathNode {
    fn default() -> Self {
        let location = Location::default();
        Self { position: Vec3::ZERO, location, flags: 0, forward: Vec3::Z, up: Vec3::Y }
    }
}

/// A sound heard outdoors between two altitudes, given in terrain height steps.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SoundBand {
    /// The sound's name in the game's tables. Empty before version 119, which stored a number.
    pub sound: Name,
    /// The lowest altitude.
    pub low: u8,
    /// The highest altitude.
    pub high: u8,
    /// The volume at the lowest.
    pub low_volume: f32,
    /// The volume at the highest.
    pub high_volume: f32,
}

/// Replacements for standard sounds. An empty name keeps the standard one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SoundOverrides {
    /// Bouncing off a force field.
    pub force_field: Name,
    /// Breaking glass.
    pub breaking_glass: Name,
}

/// A texture that the level turns into a force field.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ForceField {
    /// The texture's name, or empty in an unused slot.
    pub texture: Name,
    /// How hard it throws things back.
    pub bounce: f32,
}

/// A level's goals.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Goals {
    /// The goals, in file order.
    pub list: Vec<Goal>,
    /// How they end the level.
    pub flags: GoalListFlags,
}

flags! {
    /// How [`Goals`] end the level.
    GoalListFlags: u32 {
        /// The level ends when the primary goals are done.
        AUTO_END = 0x1;
        /// The primary goals are done.
        PRIMARIES_DONE = 0x2;
    }
}

/// Something that the player must or may do.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Goal {
    /// Its state, and what completes it.
    pub flags: GoalFlags,
    /// Its rank among the goals of its list.
    pub priority: i32,
    /// Which of the four lists it is in.
    pub list: i8,
    /// The name that scripts and players know it by.
    pub name: Name,
    /// What its items are called.
    pub item_name: Name,
    /// The text of the briefing.
    pub description: Name,
    /// Shown when it is done.
    pub completion_message: Name,
    /// What it concerns.
    pub items: Vec<GoalItem>,
}

flags! {
    /// The state of a [`Goal`], and what completes it.
    GoalFlags: u32 {
        /// Not needed to finish the level.
        SECONDARY = 1 << 1;
        /// In force.
        ENABLED = 1 << 2;
        /// Done.
        COMPLETED = 1 << 3;
        /// Listed in the briefing computer.
        LISTED = 1 << 4;
        /// The guide-bot does not know where it is.
        PLACE_UNKNOWN = 1 << 5;
        /// It has no place.
        NO_PLACE = 1 << 6;
        /// Failed.
        FAILED = 1 << 7;
        /// Done by setting off a trigger.
        BY_TRIGGER = 1 << 8;
        /// Done by entering a place.
        BY_ENTERING = 1 << 9;
        /// Done by destroying an object.
        BY_DESTROYING = 1 << 10;
        /// Done by shooting an object.
        BY_SHOT = 1 << 11;
        /// Done by touching an object.
        BY_TOUCH = 1 << 12;
        /// Done when the script says so.
        BY_SCRIPT = 1 << 13;
    }
}

/// One thing that a [`Goal`] concerns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GoalItem {
    /// What `target` names.
    pub kind: GoalItemKind,
    /// A cell, room number, object handle or trigger number.
    pub target: i32,
    /// Whether it is done.
    pub done: bool,
}

codes! {
    /// What a [`GoalItem`] names.
    GoalItemKind: u8 {
        /// A terrain cell.
        TERRAIN_CELL = 0;
        /// A room.
        ROOM = 1;
        /// An object.
        OBJECT = 2;
        /// A trigger.
        TRIGGER = 3;
        /// Any indoor room.
        ANY_ROOM = 4;
    }
}
