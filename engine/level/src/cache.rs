//! What editors compute from the geometry and store beside it.

use glam::Vec3;

use crate::Bounds;

/// The stored room-to-room table. `adit-boa` builds it and answers questions from it.
///
/// Its indices are the room numbers, gaps included, and then the terrain regions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BoaChunk {
    /// The level checksum when the routes were built.
    pub path_checksum: i32,
    /// The level checksum when visibility was built, or 0 if it never was.
    pub visibility_checksum: i32,
    /// How many indices there are.
    pub side: usize,
    /// One word for each pair, at `from * side + to`.
    pub entries: Vec<u16>,
    /// Cost slots for each index. The game reads the table only if there are [`Self::COST_SLOTS`].
    pub cost_slots: usize,
    /// From a room's centre to each portal, at `room * cost_slots + portal`; −1 if impassable.
    pub costs: Vec<f32>,
    /// The number of groups of connected rooms.
    pub mines: i32,
    /// For each terrain region in use, the ways indoors.
    pub regions: Vec<Vec<Connection>>,
}

impl BoaChunk {
    /// The terrain regions that have an index, in use or not.
    pub const REGIONS: usize = 8;
    /// The portals of a room, or connections of a region, that the game has costs for.
    pub const COST_SLOTS: usize = 40;
    /// The first file version whose table the game uses.
    pub const FIRST_VERSION: u32 = 112;
    /// The bits of an entry that hold the next index on the route. `side` means no route.
    pub const NEXT_HOP: u16 = 0x03FF;
    /// The bit of an entry that says the one may see the other.
    pub const VISIBLE: u16 = 0x0400;
    /// The bit of an entry that says sound carries.
    pub const AUDIBLE: u16 = 0x0800;
    /// The bit of an entry that says the route may be shut.
    pub const MAY_BE_BLOCKED: u16 = 0x4000;
    /// The bit of an entry that says the route is too narrow for robots.
    pub const TOO_NARROW: u16 = 0x8000;
}

/// A way between a terrain region and an indoor room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Connection {
    /// The indoor room's number.
    pub room: usize,
    /// That room's portal to the outdoors.
    pub portal: usize,
}

/// The boxes that speed up the game's collision tests. The game recomputes whatever is missing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BoxCache {
    /// The checksum of each room when its boxes were made, by room number.
    pub checksums: Vec<i32>,
    /// The boxes of each room, by room number. As long as `checksums`.
    pub rooms: Vec<Option<RoomBoxes>>,
}

/// One room in the [`BoxCache`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RoomBoxes {
    /// The box of each face.
    pub faces: Vec<Bounds>,
    /// A second copy of the room's checksum.
    pub checksum: i32,
    /// The box that sectors are measured from.
    pub reference: Bounds,
    /// The faces, sorted into groups.
    pub groups: Vec<FaceGroup>,
}

/// Faces that lie near each other.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FaceGroup {
    /// Indices into the room's faces.
    pub faces: Vec<u16>,
    /// The box around them.
    pub bounds: Bounds,
    /// Bits 0 to 2: below the reference box in x, y, z. Bits 3 to 5: above it.
    pub sector: u8,
}

/// The graph that robots steer by inside rooms and regions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NavigationGraph {
    /// The nodes of each place, indexed as in [`BoaChunk`]. Unused room numbers have no list.
    pub places: Vec<Option<Vec<NavigationNode>>>,
    /// Whether the editor found the graph sound.
    pub verified: bool,
}

/// A point in the [`NavigationGraph`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NavigationNode {
    /// Where it is.
    pub position: Vec3,
    /// The ways on from it.
    pub edges: Vec<NavigationEdge>,
}

/// A way from one [`NavigationNode`] to another.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct NavigationEdge {
    /// The place that it leads to.
    pub place: u16,
    /// The node there.
    pub node: u8,
    /// Stored, with no known use.
    pub flags: u16,
    /// Its cost. The game raises it to at least 1.
    pub cost: i16,
    /// The largest radius that fits along it.
    pub max_radius: f32,
}
