//! Rooms, their faces and their portals.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Name, flags};

/// A closed space, or the outer skin of a building. Rooms need not be convex.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Room {
    /// The name that scripts know it by. Often empty.
    pub name: Name,
    /// What kind of room it is. [`RoomFlags::DOOR`] is written as [`Room::door`] says.
    pub flags: RoomFlags,
    /// Points in the world.
    pub vertices: Vec<Vec3>,
    /// Walls, furniture and the openings to other rooms.
    pub faces: Vec<Face>,
    /// This room's side of each opening.
    pub portals: Vec<Portal>,
    /// Where robots aim when they cross the room.
    pub path_point: Vec3,
    /// Time from dark to full light in hundredths of a second, or 0 for steady light.
    pub pulse_time: u8,
    /// Phase of the pulse in hundredths of a second.
    pub pulse_offset: u8,
    /// All faces with this face's texture form a mirror.
    pub mirror_face: Option<usize>,
    /// The state of the door, in a door room.
    pub door: Option<Door>,
    /// Light for moving objects.
    pub light_grid: Option<LightGrid>,
    /// Applies when [`RoomFlags::FOG`] is set.
    pub fog: Fog,
    /// The name of an ambient sound pattern, or empty.
    pub ambient_sound: Name,
    /// The reverb preset, 0 for none.
    pub reverb: u8,
    /// Damage per second to a ship inside.
    pub damage: f32,
    /// Selects the sound of that damage, 0 for none.
    pub damage_kind: u8,
}

impl Room {
    /// The seconds in one unit of `pulse_time` and `pulse_offset`.
    pub const PULSE_UNIT: f32 = 0.01;

    /// Whether this is the outside of a building. Its faces look outward and nothing is in it.
    #[inline]
    pub fn is_external(&self) -> bool {
        self.flags.contains(RoomFlags::EXTERNAL)
    }

    /// The number of the group of connected rooms that this one is in.
    pub fn mine(&self) -> u32 {
        (self.flags & RoomFlags::MINE).bits() >> MINE_SHIFT
    }

    /// Sets [`Room::mine`]. There is room for five bits; higher ones are dropped.
    pub fn set_mine(&mut self, mine: u32) {
        let bits = RoomFlags::from_bits_retain(mine << MINE_SHIFT) & RoomFlags::MINE;
        self.flags = self.flags.difference(RoomFlags::MINE) | bits;
    }
}

const MINE_SHIFT: u32 = RoomFlags::MINE.bits().trailing_zeros();

flags! {
    /// Properties of a [`Room`].
    RoomFlags: u32 {
        /// Recharges energy.
        ENERGY_CENTER = 1;
        /// Holds a door.
        DOOR = 1 << 1;
        /// The outside of a building.
        EXTERNAL = 1 << 2;
        /// The first team's goal.
        GOAL_1 = 1 << 3;
        /// The second team's goal.
        GOAL_2 = 1 << 4;
        /// Lit by the sky.
        SKY_LIT = 1 << 5;
        /// Faces are sorted by height.
        SORTED = 1 << 6;
        /// The third team's goal.
        GOAL_3 = 1 << 7;
        /// The fourth team's goal.
        GOAL_4 = 1 << 8;
        /// Filled with fog.
        FOG = 1 << 9;
        /// Six markers for game modes.
        MARKERS = 0x3F << 10;
        /// Faces are drawn as triangles.
        TRIANGULATE = 1 << 17;
        /// The light strobes.
        STROBE = 1 << 18;
        /// The light flickers.
        FLICKER = 1 << 19;
        /// The bits of [`Room::mine`].
        MINE = 0x1F << 20;
        /// The designer placed the path point.
        MANUAL_PATH_POINT = 1 << 26;
        /// Counts as a secret.
        SECRET = 1 << 28;
        /// Left out of lighting.
        UNLIT = 1 << 29;
    }
}

/// A polygon whose corners run clockwise seen from the front. It should be flat and convex.
#[derive(Clone, Debug, PartialEq)]
pub struct Face {
    /// The corners, in order.
    pub corners: Vec<Corner>,
    /// Its properties. [`FaceFlags::LIGHTMAP`] is written as [`Face::lightmap`] says.
    pub flags: FaceFlags,
    /// The room's portal that this face is the opening of.
    pub portal: Option<usize>,
    /// Index into the level's texture names.
    pub texture: u16,
    /// Index into the level's lightmap patches.
    pub lightmap: Option<u16>,
    /// Scales the light that the face gives off, in quarters. The game reads a stored 186 as 4.
    pub light_multiplier: u8,
    /// Lights that glint on it.
    pub specular: Option<Box<Specular>>,
}

impl Face {
    /// An opaque, unlit face through these of the room's vertices.
    pub fn new(vertices: impl IntoIterator<Item = u16>, texture: u16) -> Self {
        let corners = vertices.into_iter().map(|vertex| Corner { vertex, ..Corner::default() });
        Self {
            corners: corners.collect(),
            flags: FaceFlags::empty(),
            portal: None,
            texture,
            lightmap: None,
            light_multiplier: 4,
            specular: None,
        }
    }

    /// Whether some corner is not opaque. The stored flag that says so can be stale.
    pub fn has_vertex_alpha(&self) -> bool {
        self.corners.iter().any(|corner| corner.alpha != u8::MAX)
    }
}

impl Default for Face {
    fn default() -> Self {
        Self::new([], 0)
    }
}

/// One corner of a [`Face`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Corner {
    /// Index into the room's vertices.
    pub vertex: u16,
    /// Opacity, 255 for full.
    pub alpha: u8,
    /// Texture coordinates.
    pub uv: Vec2,
    /// Coordinates on the whole lightmap page, as stored. The game clamps them to 0..=1.
    pub lightmap_uv: Vec2,
}

impl Default for Corner {
    fn default() -> Self {
        Self { vertex: 0, alpha: u8::MAX, uv: Vec2::ZERO, lightmap_uv: Vec2::ZERO }
    }
}

flags! {
    /// Properties of a [`Face`].
    FaceFlags: u16 {
        /// Has a lightmap.
        LIGHTMAP = 0x0001;
        /// Had a corner that was not opaque when saved: see [`Face::has_vertex_alpha`].
        VERTEX_ALPHA = 0x0002;
        /// Draws a corona.
        CORONA = 0x0004;
        /// Carries a trigger.
        TRIGGER = 0x0010;
        /// Left out of the specular pass.
        NO_SPECULAR = 0x0020;
        /// Only a trigger: neither drawn nor solid.
        FLOATING_TRIGGER = 0x0040;
        /// Has been shot out.
        DESTROYED = 0x0080;
        /// Volumetric, and so not solid.
        VOLUMETRIC = 0x0100;
        /// Drawn as triangles.
        TRIANGULATED = 0x0200;
        /// Stands free inside the room's shell.
        NOT_SHELL = 0x0800;
        /// Marks a goal.
        GOAL = 0x2000;
    }
}

/// The lights that glint on a face.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Specular {
    /// Editors write 1.
    pub kind: u8,
    /// Editors write four.
    pub lights: Vec<SpecularLight>,
    /// A normal for each corner, on a smooth face.
    pub normals: Option<Vec<Vec3>>,
}

/// A light in a [`Specular`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SpecularLight {
    /// Where it is.
    pub position: Vec3,
    /// Five bits each of red, green and blue.
    pub color: u16,
}

/// One side of an opening between two rooms. Each side has its own face and flags.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Portal {
    /// Its properties.
    pub flags: PortalFlags,
    /// The opening: an index into this room's faces.
    pub face: usize,
    /// The room beyond, if there is one. An external room stands for the outdoors.
    pub room: Option<usize>,
    /// The matching portal in that room. It may be wrong: see [`Level::twin`](crate::Level::twin).
    pub twin: Option<usize>,
    /// This room's navigation node for the opening.
    pub navigation_node: Option<usize>,
    /// The centre of the opening when the paths were last built.
    pub path_point: Vec3,
    /// The portal that leads its group. Garbage without [`PortalFlags::COMBINED`].
    pub group_lead: i32,
}

impl Portal {
    /// An open portal on `face` that meets portal `twin` of `room`.
    pub fn new(face: usize, room: usize, twin: usize) -> Self {
        Self { face, room: Some(room), twin: Some(twin), ..Self::default() }
    }
}

flags! {
    /// Properties of a [`Portal`].
    PortalFlags: u32 {
        /// The face is drawn: glass, a grate or a force field.
        RENDERED = 0x01;
        /// The drawn face does not stop movement.
        FLY_THROUGH = 0x02;
        /// Too small for robots.
        SMALL = 0x04;
        /// Drawn through together with other portals.
        COMBINED = 0x08;
        /// Closed to route finding.
        BLOCKED = 0x20;
        /// That block may be lifted.
        REMOVABLE = 0x40;
    }
}

impl PortalFlags {
    /// Whether the face is drawn and stops movement.
    #[inline]
    pub fn is_barrier(self) -> bool {
        self.contains(Self::RENDERED) && !self.contains(Self::FLY_THROUGH)
    }
}

/// The state of a door. What is drawn is an object in the same room.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Door {
    /// Its properties.
    pub flags: DoorFlags,
    /// The keys that it needs, the first in bit 0.
    pub keys: u8,
    /// Index into the level's door names.
    pub kind: u32,
    /// From 0 (shut) to 1 (open), as stored. The game drops the fraction at load.
    pub opening: f32,
}

flags! {
    /// Properties of a [`Door`].
    DoorFlags: u8 {
        /// Has been shot out.
        BLASTED = 0x01;
        /// Closes by itself.
        AUTO_CLOSE = 0x02;
        /// Locked.
        LOCKED = 0x04;
        /// Any one of its keys opens it.
        ANY_KEY = 0x08;
        /// The guide-bot ignores the lock.
        GUIDE_BOT_IGNORES_LOCK = 0x10;
    }
}

/// Light samples through a room, starting at the low corner of its bounds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LightGrid {
    /// Samples along x, y and z.
    pub size: [usize; 3],
    /// Three bits of red, three of green and two of blue each. x runs fastest, then y.
    pub samples: Vec<u8>,
}

impl LightGrid {
    /// The distance between samples.
    pub const SPACING: f32 = 10.0;
}

/// Fog in a room.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fog {
    /// The distance at which nothing shows through.
    pub depth: f32,
    /// Red, green and blue from 0 to 1.
    pub color: Vec3,
}

impl Default for Fog {
    fn default() -> Self {
        Self { depth: 100.0, color: Vec3::ONE }
    }
}

/// Wind in one room.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RoomWind {
    /// The room's number.
    pub room: usize,
    /// Direction and strength.
    pub velocity: Vec3,
}
