//! The level as a map.

use std::collections::BTreeMap;

use glam::Vec3;

/// Rooms in plain colours with their edges marked, and without the walls that face away from the
/// camera, so that one looks into them. Of the rest of the scene, lines and the overlay are drawn.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Chart {
    /// The rooms to show, with their colours.
    pub rooms: BTreeMap<usize, Vec3>,
    /// The colour of the terrain's grid, if it is to show.
    pub ground: Option<Vec3>,
    /// The depth along the view of what matters most. What lies beyond it dims.
    pub focus: f32,
}
