//! Flying the camera and the ship along their paths.

use adit_level::Handle;

use super::running::length;
use crate::{Ai, AiGoal, AiGoalFlags, Task, World};

const ACCELERATION: f32 = 40.0;
const TURN_RATE: f32 = 14_000.0;

impl World {
    /// Sends an object from the first node of a path to the last, at the pace that takes `seconds`.
    pub(super) fn fly_along(&mut self, handle: Handle, path: usize, seconds: f32, circle: f32) {
        let speed = length(self.nodes(path)) / seconds;
        let task = Task::Path { path, first: 0, last: usize::MAX, next: Some(1) };
        let mut goal = AiGoal::new(task, -1, AiGoalFlags::NODE_ORIENTATION);
        goal.arrival_distance = circle;
        self.lend_ai(handle, [speed, ACCELERATION, TURN_RATE], goal);
    }

    pub(super) fn drop_ai(&mut self, handle: Handle) {
        self.object_mut(handle).into_iter().for_each(|object| object.ai = Ai::default());
    }

    /// The path that an object is on, and the node that it is making for.
    pub(super) fn place_on_path(&self, handle: Handle) -> Option<(usize, usize)> {
        let ai = &self.object(handle)?.ai;
        match ai.goal(ai.current_goal()?)?.task {
            Task::Path { path, next, .. } => Some((path, next.unwrap_or(0))),
            _ => None,
        }
    }
}
