//! Triggers, paths, goals, generators and the other small tables that drive play.

use glam::Vec3;

use crate::{Handle, Location, Name, codes, flags};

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
#[derive(Clone, Debug, Default, PartialEq)]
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
#[derive(Clone, Debug, Default, PartialEq)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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

/// A source of new objects ("matcen").
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Generator {
    /// The name that scripts know it by.
    pub name: Name,
    /// When it runs.
    pub control: GeneratorControl,
    /// What `anchor` names.
    pub anchor_kind: AnchorKind,
    /// An object handle or a room number.
    pub anchor: i32,
    /// Its effect: 0 lightning, 1 a sine wave, 2 procedural lightning, 3 none.
    pub effect: i8,
    /// Index into the level's texture names.
    pub effect_texture: u16,
    /// Where objects appear.
    pub position: Vec3,
    /// The room or cell of that point.
    pub location: Location,
    /// Slots for the points that the effect comes from. The game has four.
    pub spawn_points: Vec<SpawnPoint>,
    /// How many of those are in use.
    pub spawn_points_used: i32,
    /// Slots for what it makes. The game has eight.
    pub products: Vec<Product>,
    /// How many of those are in use.
    pub products_used: i8,
    /// How many objects to make in all, or −1 for no end.
    pub total: i32,
    /// How many may be alive at once, or −1 for any number.
    pub most_alive: i16,
    /// Those now alive. Stored only if `most_alive` is positive.
    pub children: Vec<Handle>,
    /// Seconds of effect before an object appears.
    pub lead_in: f32,
    /// Seconds of effect afterwards.
    pub lead_out: f32,
    /// Its sounds when active, disabled and producing.
    pub sounds: Vec<Name>,
    /// Scales its pace.
    pub speed: f32,
    /// 0 when idle, 1 in the lead-in, 2 in the lead-out.
    pub phase: i8,
    /// Seconds in that phase.
    pub phase_time: f32,
    /// Its state.
    pub status: GeneratorStatus,
    /// How far it had come when saved.
    pub progress: GeneratorProgress,
    /// The sound that was playing when saved.
    pub sound_handle: i32,
}

codes! {
    /// When a [`Generator`] runs.
    GeneratorControl: u8 {
        /// When the script says so.
        SCRIPT = 0;
        /// While a player is near.
        WHILE_NEAR = 1;
        /// Once a player has been near.
        AFTER_NEAR = 2;
        /// While a player is in sight.
        WHILE_SEEN = 3;
        /// Once a player has been in sight.
        AFTER_SEEN = 4;
    }
}

codes! {
    /// What a [`Generator`] is fixed to.
    AnchorKind: u8 {
        /// An object.
        OBJECT = 0;
        /// A room.
        ROOM = 1;
        /// Nothing.
        NONE = 2;
    }
}

flags! {
    /// The state of a [`Generator`].
    GeneratorStatus: u32 {
        /// Switched off.
        DISABLED = 1;
        /// Running.
        ACTIVE = 1 << 1;
        /// Paused.
        PAUSED = 1 << 2;
        /// Has made nothing yet.
        NEVER_PRODUCED = 1 << 4;
        /// Has made its total.
        FINISHED = 1 << 5;
        /// Picks its products at random.
        RANDOM_ORDER = 1 << 6;
        /// Once started, runs until finished.
        RUN_TO_END = 1 << 7;
        /// Pauses after each object.
        PAUSE_AFTER_ONE = 1 << 8;
        /// Switches off after each object.
        DISABLE_AFTER_ONE = 1 << 9;
        /// The designer placed its point.
        MANUAL_POINT = 1 << 10;
        /// Its point follows the anchor.
        MOVING_POINT = 1 << 11;
        /// Does not hurt players.
        HARMLESS = 1 << 12;
    }
}

/// A point that a [`Generator`]'s effect comes from. Editors write x in place of z in both vectors.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SpawnPoint {
    /// A face of the anchor room or a gun of the anchor object, or −1.
    pub source: i32,
    /// Where it is.
    pub position: Vec3,
    /// Where it points.
    pub normal: Vec3,
}

/// Something that a [`Generator`] makes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Product {
    /// The name of a generic object.
    pub kind: Name,
    /// How long one takes.
    pub seconds: f32,
    /// Its weight among the products.
    pub priority: i32,
    /// How many may be made.
    pub most: i32,
    /// How many have been made.
    pub made: i32,
}

/// The run-time state of a [`Generator`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GeneratorProgress {
    /// Objects made so far.
    pub made: i32,
    /// The product made last.
    pub last_product: i32,
    /// When that was finished.
    pub last_finish_time: f32,
    /// The product to make next.
    pub next_product: i32,
    /// How long that takes.
    pub next_duration: f32,
    /// When to look for players again.
    pub next_check_time: f32,
    /// What the last look found.
    pub last_check: bool,
    /// The object made last.
    pub last_handle: Handle,
}

/// Ambient creatures.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Wildlife {
    /// The slots for species. An unused one has no name.
    pub species: [Species; 6],
}

/// One kind of [`Wildlife`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Species {
    /// The name of a generic object.
    pub kind: Name,
    /// How many there may be.
    pub total: u8,
    /// Bit 0: it lives indoors.
    pub flags: u8,
    /// The smallest group.
    pub min_group: u8,
    /// The largest group.
    pub max_group: u8,
    /// The size of the next group.
    pub next_group: u8,
    /// When that appears.
    pub next_time: f32,
    /// Those now alive.
    pub alive: Vec<Handle>,
}
