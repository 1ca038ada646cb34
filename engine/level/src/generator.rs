//! What brings new objects into a level: generators and wildlife.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Handle, Location, Name, codes, flags};

/// A source of new objects ("matcen").
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SpawnPoint {
    /// A face of the anchor room or a gun of the anchor object, or −1.
    pub source: i32,
    /// Where it is.
    pub position: Vec3,
    /// Where it points.
    pub normal: Vec3,
}

/// Something that a [`Generator`] makes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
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
