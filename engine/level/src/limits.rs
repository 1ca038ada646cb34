//! The sizes of the game's own arrays. The file format holds more, and the game then overruns them.

/// Room numbers.
pub const ROOMS: usize = 400;
/// Faces in a room.
pub const FACES: usize = 3000;
/// Vertices in a room.
pub const VERTICES: usize = 10_000;
/// Corners of a face.
pub const CORNERS: usize = 64;
/// Corners of a face that the collision test handles.
pub const COLLISION_CORNERS: usize = 32;
/// Portals of a room.
pub const PORTALS: usize = crate::BoaChunk::COST_SLOTS;
/// Groups of connected rooms.
pub const MINES: usize = 32;
/// Object slots, shared with everything made during play.
pub const OBJECTS: usize = 1500;
