//! Flying the camera and the ship along their paths.

use adit_level::Handle;

use super::running::length;
use crate::{Errand, ErrandFlags, Task, World};

const ACCELERATION: f32 = 40.0;
const TURN_RATE: f32 = 14_000.0;

impl World {
    /// Sends an object from the first node of a path to the last, at the pace that takes `seconds`.
    pub(super) fn fly_along(&mut self, handle: Handle, path: usize, seconds: f32, circle: f32) {
        let speed = length(self.nodes(path)) / seconds;
        let task = Task::Path { path, first: 0, last: usize::MAX, next: Some(1) };
        let mut errand = Errand::new(task, -1, ErrandFlags::NODE_ORIENTATION);
        errand.arrival_distance = circle;
        self.give_errand(handle, 3, errand);
        if let Some(ai) = self.object_mut(handle).map(|object| &mut object.ai) {
            (ai.max_speed, ai.acceleration, ai.turn_rate) = (speed, ACCELERATION, TURN_RATE);
        }
    }

    pub(super) fn drop_ai(&mut self, handle: Handle) {
        self.object_mut(handle).into_iter().for_each(|object| object.ai.cancel(None));
    }

    /// The path that an object is on, and the node that it is making for.
    pub(super) fn place_on_path(&self, handle: Handle) -> Option<(usize, usize)> {
        match self.object(handle)?.ai.errand(3)?.task {
            Task::Path { path, next, .. } => Some((path, next.unwrap_or(0))),
            _ => None,
        }
    }
}
