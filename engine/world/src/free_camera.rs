//! A camera that flies through walls.

use adit_level::Location;
use adit_scene::Camera;

use crate::angles::{TURN, rotation, tidy};
use crate::space::cell_under;
use crate::space::mesh::is_sane;
use crate::{ControlMask, Controls, World};

const SPEED: f32 = 80.0;
const AFTERBURNER_FACTOR: f32 = 4.0;
const TURNS_A_SECOND: f32 = 0.4;

/// A viewer that takes the ship's controls, has no inertia and touches nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FreeCamera {
    camera: Camera,
    is_inside: bool,
}

impl FreeCamera {
    /// Starts from a view, such as [`World::camera`].
    pub fn new(camera: Camera) -> Self {
        Self { camera, is_inside: true }
    }

    /// The view. Inside rock it keeps the room that it was last in.
    pub fn camera(&self) -> Camera {
        self.camera
    }

    /// Whether it is in a room or in the open air. If not, portals cannot say what it sees.
    pub fn is_inside(&self) -> bool {
        self.is_inside
    }

    /// Flies for some seconds.
    pub fn fly(&mut self, world: &World, controls: &Controls, seconds: f32) {
        let (controls, camera) = (controls.limited(ControlMask::all()), &mut self.camera);
        let speed = SPEED * if controls.afterburner { AFTERBURNER_FACTOR } else { 1.0 };
        let from = camera.position;
        let to = from + camera.orientation * controls.thrust() * speed * seconds;
        if !is_sane(to) {
            return;
        }
        let turn = rotation(controls.turn() * TURN * TURNS_A_SECOND * seconds);
        let start = camera.room.map_or(Location::Terrain(cell_under(from)), Location::Room);
        let followed = world.follow(from, start, to);
        let found = world.locate(to, followed);
        self.is_inside = found.is_some();
        camera.room = found.unwrap_or(followed).room();
        (camera.position, camera.orientation) = (to, tidy(camera.orientation * turn));
    }
}
