//! What to take a picture of a subject with, and how the command line spells it.

use adit_render::Settings;
use adit_scene::{Camera, DEFAULT_FIELD_OF_VIEW, orientation};
use clap::ValueEnum;
use glam::Vec3;

/// The size of a picture of a level or a model when none is asked for.
pub(crate) const DEFAULT_SIZE: [u32; 2] = [1280, 720];
/// The most that a coordinate can be and still place a camera to a fraction of a unit.
const MAX_COORDINATE: f32 = 1e7;

/// Where the camera is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Viewpoint {
    /// Player start 0, or a view that shows a whole model.
    #[default]
    Default,
    Start(usize),
    /// Across a room.
    Room(usize),
    /// At a face of a room.
    Face(usize, usize),
    /// X, Y, Z, heading, pitch and bank, and the room. Without one, the room is looked for.
    Camera([f32; 6], Option<usize>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum CullMode {
    /// What can be seen through portals, as in the game
    #[default]
    Portals,
    /// The rooms that the BOA calls visible from the camera's room
    Pvs,
    /// Every room
    None,
}

/// Everything about a picture but its subject.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Shot {
    pub(crate) viewpoint: Viewpoint,
    pub(crate) field_of_view: f32,
    /// Without one, an image keeps its own size.
    pub(crate) size: Option<[u32; 2]>,
    pub(crate) time: f32,
    pub(crate) cull: CullMode,
    /// With [`CullMode::Pvs`], use the level's own table rather than a fresh one.
    pub(crate) stored_boa: bool,
    /// Draw the shield of a FreeSpace model.
    pub(crate) shield: bool,

    /// Its `cull` is replaced.
    pub(crate) settings: Settings,
}

impl Default for Shot {
    fn default() -> Self {
        Self {
            viewpoint: Viewpoint::Default,
            field_of_view: DEFAULT_FIELD_OF_VIEW,
            size: None,
            time: 0.0,
            cull: CullMode::Portals,
            stored_boa: false,
            shield: false,

            settings: Settings::default(),
        }
    }
}

impl Shot {
    pub(crate) fn frame_size(&self) -> [u32; 2] {
        self.size.unwrap_or(DEFAULT_SIZE)
    }
}

pub(crate) fn camera_at([x, y, z, heading, pitch, bank]: [f32; 6]) -> Camera {
    Camera::new(Vec3::new(x, y, z), orientation(heading, pitch, bank), None)
}

/// Reads `WIDTHxHEIGHT`.
pub(crate) fn parse_size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    let size =
        text.split_once(['x', 'X']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| "expected a width and a height above 0, such as 640x480".into())
}

/// Reads `X,Y,Z,HEADING,PITCH,BANK`.
pub(crate) fn parse_camera(text: &str) -> Result<[f32; 6], String> {
    let number =
        |text: &str| text.trim().parse().ok().filter(|value: &f32| value.abs() <= MAX_COORDINATE);
    let numbers: Option<Vec<_>> = text.split(',').map(number).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or_else(|| {
        format!("expected six numbers within ±{MAX_COORDINATE}, such as 2048,-20,2100,90,0,0")
    })
}

/// Reads a number of seconds.
pub(crate) fn parse_time(text: &str) -> Result<f32, String> {
    text.parse()
        .ok()
        .filter(|time: &f32| time.is_finite())
        .ok_or_else(|| "expected a number of seconds".into())
}
