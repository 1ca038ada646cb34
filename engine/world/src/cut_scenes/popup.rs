//! The small view that a script opens from an object.

use adit_level::Handle;
use adit_scene::{Camera, DEFAULT_FIELD_OF_VIEW};
use serde::{Deserialize, Serialize};

use crate::World;
use crate::angles::looking;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Popup {
    object: Handle,
    gun: Option<usize>,
    closes: Option<f32>,
    zoom: f32,
}

impl World {
    /// Opens the pop-up view from one of an object's guns, or from its centre, magnified by `zoom`.
    /// It closes with the object, and after `seconds` unless that is 0.
    pub fn open_popup(&mut self, object: Handle, gun: Option<usize>, seconds: f32, zoom: f32) {
        if self.object(object).is_some() {
            let closes = (seconds > 0.0).then(|| self.time() + seconds);
            self.theatre.popup = Some(Popup { object, gun, closes, zoom });
        }
    }

    /// Closes the pop-up view.
    pub fn close_popup(&mut self) {
        self.theatre.popup = None;
    }

    /// The camera of the pop-up view, while that is open and no cut-scene hides it.
    pub fn popup_camera(&self, blend: f32) -> Option<Camera> {
        let Popup { object, gun, closes, zoom } = self.theatre.popup?;
        let is_open = closes.is_none_or(|closes| self.time() < closes) && !self.is_in_cut_scene();
        let object = self.object(object).filter(|_| is_open)?;
        let pose = object.pose_between(blend.clamp(0.0, 1.0));
        let (position, forward) = match gun.and_then(|gun| self.gun(object.handle, gun)) {
            Some((muzzle, forward)) => (muzzle + pose.position - object.position(), forward),
            None => (pose.position, pose.orientation.z_axis),
        };
        let room = self.follow(object.position(), object.location, position).room();
        let mut camera = Camera::new(position, looking(forward, pose.orientation.y_axis), room);
        if zoom > 0.0 {
            let tangent = libm::tanf(DEFAULT_FIELD_OF_VIEW.to_radians() / 2.0) / zoom;
            camera.field_of_view = (2.0 * libm::atanf(tangent).to_degrees()).clamp(1.0, 170.0);
        }
        Some(camera)
    }
}
