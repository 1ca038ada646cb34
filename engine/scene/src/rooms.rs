//! What scripts and play change in rooms.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::Name;

/// The fog of a room.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    /// Its colour.
    pub color: Vec3,
    /// The distance at which it hides everything.
    pub depth: f32,
}

/// How a room differs from the level file. `None` leaves a setting as stored.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RoomChange {
    /// Its fog; `Some(None)` clears it.
    pub fog: Option<Option<Fog>>,
    /// The seconds from dark to full light (0 is steady), and the offset added to the time.
    pub pulse: Option<(f32, f32)>,
    /// Whether its light goes off and on five times a second.
    pub strobe: Option<bool>,
    /// Whether its light goes off at random.
    pub flicker: Option<bool>,
}

/// How a face differs from the level file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FaceChange {
    /// The texture page that it shows instead of its own.
    pub texture: Option<Name>,
    /// Whether it is destroyed, so that a destroyable texture shows its wrecked picture.
    pub destroyed: bool,
}
