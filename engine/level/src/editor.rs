//! What only the editor reads.

use glam::{Mat3, Vec3, Vec4};

/// The tree that the editor traces light through.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bsp {
    /// The checksum of what it was built from, or −1 if it was not built.
    pub checksum: i32,
    /// Each split, followed by its front subtree and then its back subtree.
    pub nodes: Vec<BspNode>,
}

/// A node of a [`Bsp`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BspNode {
    /// Space is divided along a face.
    Split(BspSplit),
    /// Open space.
    Empty,
    /// Solid space.
    Solid,
}

/// A dividing plane, and the face that it came from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BspSplit {
    /// The plane's four coefficients.
    pub plane: Vec4,
    /// The face's room.
    pub room: i16,
    /// The face.
    pub face: i16,
    /// The submodel, for a face of an object.
    pub submodel: i8,
}

/// The editor's selection, view and lighting settings.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EditorState {
    /// The current room, face, edge and vertex.
    pub current: [i16; 4],
    /// The marked room, face, edge and vertex; −1 for none.
    pub marked: [i16; 4],
    /// The selected rooms.
    pub selected_rooms: Vec<i16>,
    /// The current object.
    pub current_object: i32,
    /// The current trigger.
    pub current_trigger: i32,
    /// 0 for the mine, 1 for the terrain, 2 for one room.
    pub view_mode: i32,
    /// The viewpoint in use.
    pub viewpoint: i32,
    /// What the wireframe view looks at.
    pub wireframe_target: Vec3,
    /// How it is turned.
    pub wireframe_orientation: Mat3,
    /// How far away it is.
    pub wireframe_distance: f32,
    /// Lighting by room number. Files hold 400, and the defaults are written for any missing.
    pub room_lighting: Vec<Lighting>,
    /// World units per lightmap texel.
    pub lightmap_spacing: i32,
    /// Lighting for the whole level.
    pub lighting: Lighting,
    /// The most steps that the radiosity pass takes.
    pub radiosity_steps: i32,
}

/// Settings for baking light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lighting {
    /// Scales all light.
    pub multiplier: f32,
    /// Red, green and blue added everywhere.
    pub ambient: Vec3,
}

impl Default for Lighting {
    fn default() -> Self {
        Self { multiplier: 1.0, ambient: Vec3::ZERO }
    }
}
