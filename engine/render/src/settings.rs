//! How to draw, and what came of it.

use std::collections::BTreeSet;
use std::time::Duration;

use glam::Vec3;

/// How a frame is drawn. The default is the game's picture.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// Which rooms are drawn.
    pub cull: Cull,
    /// What surfaces show.
    pub shading: Shading,
    /// Whether edges are smoothed, with four samples to a pixel. A picture of more than
    /// 2<sup>23</sup> pixels is drawn without, with a warning.
    pub multisample: bool,
    /// Whether distant textures are filtered.
    pub mipmaps: bool,
    /// Whether mirrors reflect. Otherwise they are opaque.
    pub mirrors: bool,
    /// Whether lamps glow.
    pub coronas: bool,
    /// The display gamma.
    pub gamma: f32,
    /// How far one sees outdoors.
    pub view_distance: f32,
    /// What shows where nothing is drawn, before gamma.
    pub background: Vec3,
    /// Whether there is an outdoors at all. A model viewer turns it off.
    pub outdoors: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            cull: Cull::Portals,
            shading: Shading::Full,
            multisample: false,
            mipmaps: true,
            mirrors: true,
            coronas: true,
            gamma: 1.5,
            view_distance: 1440.0,
            background: Vec3::ZERO,
            outdoors: true,
        }
    }
}

/// Which rooms are drawn.
///
/// The portals are walked in every mode, since that is what finds where fog begins, which mirrors
/// are in view and through which part of the picture the outdoors shows, with its buildings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cull {
    /// What can be seen through portals from the camera's room, as in the game.
    #[default]
    Portals,
    /// Every room.
    None,
    /// These rooms: a row of a visibility table, or a frozen [`Stats::visible`].
    Only(RoomSet),
}

/// Some rooms, and perhaps the outdoors.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RoomSet {
    /// Room numbers. Buildings are drawn only if their external rooms are listed.
    pub rooms: BTreeSet<usize>,
    /// Whether terrain, sky and outdoor objects are included.
    pub outdoors: bool,
}

/// What surfaces show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shading {
    /// Texture times light.
    #[default]
    Full,
    /// The light alone.
    Lightmap,
    /// The edges of the room faces that would be drawn, with nothing hidden.
    Wireframe,
}

/// What a frame took.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The rooms that culling kept.
    pub visible: RoomSet,
    /// Room faces drawn, mirror images included.
    pub faces: usize,
    /// Objects drawn, mirror images included.
    pub objects: usize,
    /// Triangles of all kinds.
    pub triangles: usize,
    /// Draw calls of all passes.
    pub draw_calls: usize,
    /// Processor time spent deciding what to draw.
    pub prepare_time: Duration,
    /// Time spent handing that to wgpu and the driver, without waiting for the picture.
    pub submit_time: Duration,
}

/// The names that were drawn with generated stand-ins, so far.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct StandIns {
    /// Textures.
    pub textures: BTreeSet<String>,
    /// Kinds of objects.
    pub models: BTreeSet<String>,
}

/// What lies under a pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Seen {
    /// The background or the sky.
    Nothing,
    /// The ground.
    Terrain,
    /// A face of a room.
    Face {
        /// The room's number.
        room: usize,
        /// The face's index in it.
        face: usize,
    },
}
