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
/// Texture names.
pub const TEXTURE_NAMES: usize = 3100;
/// Names of generic objects.
pub const GENERIC_NAMES: usize = 910;
/// Door names.
pub const DOOR_NAMES: usize = 60;
/// Waypoints.
pub const WAYPOINTS: usize = 25;
/// Triggers.
pub const TRIGGERS: usize = 100;
/// Paths.
pub const PATHS: usize = 300;
/// Nodes of a path.
pub const PATH_NODES: usize = 100;
/// Navigation nodes in a room or region.
pub const NAVIGATION_NODES: usize = 127;
/// Generators.
pub const GENERATORS: usize = 60;
/// Goals.
pub const GOALS: usize = 32;
/// Items of a goal.
pub const GOAL_ITEMS: usize = 12;
/// Suns and moons.
pub const SATELLITES: usize = 5;
/// Outdoor sound bands.
pub const SOUND_BANDS: usize = 5;
/// Lightmap pages, and lightmap patches.
pub const LIGHTMAPS: usize = 65_534;
/// Texels along a side of a lightmap page.
pub const LIGHTMAP_SIDE: usize = 128;
/// Faces with specular lights.
pub const SPECULAR_FACES: usize = 13_000;
/// Face groups in a room's cached boxes.
pub const FACE_GROUPS: usize = 200;
