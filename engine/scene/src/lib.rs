//! What a frame shows, as plain data.
//!
//! A running level and a demo both produce a [`Scene`]; the renderer draws one together with the
//! level it belongs to. A scene holds only what can differ from the level file, so an empty one
//! shows the rooms as stored. Colours run from 0 to 1, times are in seconds, and rooms go by their
//! number in the level.
//!
//! ```
//! use adit_scene::{Camera, Look, Object, Scene, orientation};
//! use glam::Vec3;
//!
//! let camera = Camera::new(Vec3::ZERO, orientation(90.0, 0.0, 0.0), Some(0));
//! let mut scene = Scene::new(camera);
//! let ahead = camera.position + 30.0 * camera.forward();
//! scene.objects.push(Object::new(Look::Ship("Pyro-GL".into()), ahead, camera.orientation, Some(0)));
//! scene.doors.insert(4, 0.5);
//! assert!((ahead.x - 30.0).abs() < 1e-4);
//! ```

mod camera;
mod chart;
mod effects;
mod film;
mod locate;
mod object;
mod overlay;
mod rest;
mod rooms;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec4;

pub use adit_formats::model::Turret;
pub use camera::{Camera, DEFAULT_FIELD_OF_VIEW, angles, orientation};
pub use chart::Chart;
pub use effects::{Beam, Blend, Cone, Light, Line, Picture, Sprite};
pub use film::{Caption, CaptionPlace, Film};
pub use locate::{room_at, room_holds};
pub use object::{Look, Object, ObjectClass};
pub use overlay::{Anchor, Overlay};
pub use rooms::{FaceChange, Fog, RoomChange};

/// The name of a table page or a file. Letter case does not matter.
pub type Name = Arc<str>;

/// Everything about one frame that the level file does not settle.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Scene {
    /// Where the frame is seen from.
    pub camera: Camera,
    /// Set for a map, which is drawn in place of the level.
    pub chart: Option<Chart>,
    /// Game time, which drives sliding, animated and procedural textures, pulses and the sky.
    pub time: f32,
    /// All objects, doors included. Those placed in the level are drawn only if listed here.
    pub objects: Vec<Object>,
    /// By door room, how far its door is open: 0 shut, 1 open. Others are as stored.
    pub doors: BTreeMap<usize, f32>,
    /// By room and portal index, whether that side's face is drawn. Others are as stored.
    pub portals_drawn: BTreeMap<(usize, usize), bool>,
    /// By room and face index, faces that differ from the level file.
    pub faces: BTreeMap<(usize, usize), FaceChange>,
    /// Rooms whose fog or lighting differs from the level file.
    pub rooms: BTreeMap<usize, RoomChange>,
    /// Moving lights, besides those that objects cast by [`Object::page_light`].
    pub lights: Vec<Light>,
    /// Particles and other pictures that face the camera.
    pub sprites: Vec<Sprite>,
    /// Lightning bolts, laser streaks and the like.
    pub beams: Vec<Beam>,
    /// Lines one pixel wide.
    pub lines: Vec<Line>,
    /// How far the sky is lit up by lightning, from 0 to 1.
    pub sky_flash: f32,
    /// A colour and opacity laid over the view but under the overlay, for hits and fades.
    pub tint: Vec4,
    /// The bars, caption and fade of a cut-scene.
    pub film: Film,
    /// Text and rectangles on top of everything, drawn in order.
    pub overlay: Vec<Overlay>,
}

impl Scene {
    /// The rooms as stored, with no objects, at time 0.
    pub fn new(camera: Camera) -> Self {
        Self { camera, ..Self::default() }
    }
}
