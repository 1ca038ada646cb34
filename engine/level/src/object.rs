//! Placed objects.

use glam::{Mat3, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Name, codes, flags};

/// What a position is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Location {
    /// A room, by number.
    Room(usize),
    /// The outdoors, over this terrain cell.
    Terrain(usize),
}

impl Location {
    const TERRAIN_BIT: u32 = 1 << 31;

    /// Decodes the word that files store. The game's "nowhere", −1, becomes a cell past the grid.
    pub fn from_bits(bits: u32) -> Self {
        let index = (bits & !Self::TERRAIN_BIT) as usize;
        if bits & Self::TERRAIN_BIT == 0 { Self::Room(index) } else { Self::Terrain(index) }
    }

    /// The word that files store.
    pub fn to_bits(self) -> u32 {
        match self {
            Self::Room(number) => number as u32,
            Self::Terrain(cell) => cell as u32 | Self::TERRAIN_BIT,
        }
    }

    /// The room number, if this is indoors.
    pub fn room(self) -> Option<usize> {
        match self {
            Self::Room(number) => Some(number),
            Self::Terrain(_) => None,
        }
    }
}

impl Default for Location {
    fn default() -> Self {
        Self::Room(0)
    }
}

/// Names an object for scripts and goals: its slot, and how often that slot has been used.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
pub struct Handle(pub u32);

impl Handle {
    /// How many slots a handle can name.
    pub const SLOTS: usize = 1 << 11;

    /// The handle of the first object ever put in a slot.
    pub fn first_in(slot: usize) -> Self {
        Self(Self::SLOTS.wrapping_add(slot) as u32)
    }

    /// The object's slot.
    pub fn slot(self) -> usize {
        self.0 as usize % Self::SLOTS
    }
}

/// Something placed in the level. Its model, size and behaviour come from the game's tables.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Object {
    /// Its identity. No two objects share a slot.
    pub handle: Handle,
    /// What sort of thing it is.
    pub object_type: ObjectType,
    /// An index into the generic or door names, or a player's start number.
    pub kind: u16,
    /// The name that scripts know it by. Often empty.
    pub name: Name,
    /// The editor's flags, of which the game keeps one.
    pub flags: ObjectFlags,
    /// Hit points. Stored only for doors.
    pub door_shields: i16,
    /// The room or cell that it is in.
    pub location: Location,
    /// Where it is.
    pub position: Vec3,
    /// Columns right, up and forward, as stored: see [`Object::upright_orientation`].
    pub orientation: Mat3,
    /// Type, kind and count of what it holds. The game ignores them.
    pub contents: Contents,
    /// Seconds left to live.
    pub lifetime: f32,
    /// What it plays. Stored only for sound sources.
    pub sound: SoundSource,
    /// The script that replaces its kind's, or empty.
    pub script_name: Name,
    /// The module that holds that script.
    pub module_name: Name,
    /// Baked light for each face of each submodel.
    pub lightmaps: Option<Vec<Vec<LitModelFace>>>,
}

impl Object {
    /// The orientation with square, unit axes, as the game makes it at load.
    pub fn upright_orientation(&self) -> Mat3 {
        let forward = self.orientation.z_axis.normalize_or(Vec3::Z);
        let right = self.orientation.y_axis.cross(forward).try_normalize();
        let right = right.unwrap_or_else(|| crate::surface_axes(-forward).0);
        Mat3::from_cols(right, forward.cross(right), forward)
    }
}

codes! {
    /// The sorts of [`Object`] that designers place, and that play adds.
    ObjectType: u8 {
        /// A robot.
        ROBOT = 2;
        /// A player start.
        PLAYER = 4;
        /// A shot in flight.
        SHOT = 5;
        /// A viewpoint of the editor.
        VIEWER = 6;
        /// A powerup.
        POWERUP = 7;
        /// A wreck, or a piece of one.
        DEBRIS = 8;
        /// A camera.
        CAMERA = 9;
        /// Clutter.
        CLUTTER = 11;
        /// A building.
        BUILDING = 16;
        /// The visible part of a door.
        DOOR = 17;
        /// A sound source.
        SOUND_SOURCE = 24;
        /// A waypoint.
        WAYPOINT = 25;
    }
}

impl ObjectType {
    /// Whether kinds of this type are listed among the generic names.
    pub fn is_generic(self) -> bool {
        matches!(self, Self::ROBOT | Self::POWERUP | Self::CLUTTER | Self::BUILDING)
    }
}

flags! {
    /// The flags of an [`Object`] that outlast loading.
    ObjectFlags: u32 {
        /// A viewpoint that lies outside every room.
        OUTSIDE_ROOMS = 1 << 9;
    }
}

/// What an [`Object`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contents {
    /// An object type, or −1 for nothing.
    pub object_type: i8,
    /// A kind of that type.
    pub kind: i8,
    /// How many.
    pub count: i8,
}

impl Default for Contents {
    fn default() -> Self {
        Self { object_type: -1, kind: 0, count: 0 }
    }
}

/// What a sound source plays.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SoundSource {
    /// The sound's name in the game's tables. Empty before version 119, which stored a number.
    pub name: Name,
    /// From 0 to 1.
    pub volume: f32,
}

/// The lightmap of one face of a placed model.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LitModelFace {
    /// Index into the level's lightmap patches.
    pub patch: u16,
    /// The patch's right axis.
    pub right: Vec3,
    /// The patch's up axis.
    pub up: Vec3,
    /// Each corner's coordinates on the whole page.
    pub uvs: Vec<Vec2>,
}

flags! {
    /// The teams that may use a player start.
    Teams: u32 {
        /// Red.
        RED = 0x1;
        /// Blue.
        BLUE = 0x2;
        /// Green.
        GREEN = 0x4;
        /// Yellow.
        YELLOW = 0x8;
    }
}
