//! Picking an object up, landing on one, and setting one down.

use adit_level::Handle;

use super::Task;
use super::steering::Lead;
use crate::{Joint, Object, Pose, World};

impl World {
    pub(super) fn advance_docking(&mut self, handle: Handle, slot: usize) -> Option<()> {
        let object = self.object(handle)?;
        let goal = object.ai.goal(slot)?;
        if self.berth(object, goal.task).is_none() {
            return self.end_goal(handle, slot, false);
        }
        if goal.is_near {
            self.mind(handle)?.is_docking = true;
        }
        let is_docking = self.object(handle)?.ai.is_docking;
        (!is_docking).then(|| self.keep_route(handle, slot))?
    }

    /// The pose in which an AI can make the join, unless it is one that cannot be made.
    fn berth(&self, object: &Object, task: Task) -> Option<Pose> {
        let Task::Dock { parent, point, child, joint, .. } = task else { return None };
        let (carrier, rider) = (self.object(parent)?, self.object(child)?);
        if parent == child || matches!(joint, Joint::Free(_)) {
            return None;
        }
        let seat = self.seat(carrier, point, rider, joint, glam::Mat3::IDENTITY);
        if let Joint::Radius(_) = joint {
            let gap = rider.position() - carrier.pose.carrying(seat).position;
            let shift = if parent == object.handle { gap } else { -gap };
            return Some(Pose::new(object.position() + shift, object.orientation()));
        }
        Some(match parent == object.handle {
            true => rider.pose.carrying(seat.inverse()),
            false => {
                carrier.pose.carrying(seat).carrying(rider.pose.inverse().carrying(object.pose))
            }
        })
    }

    /// Brakes and turns into the berth, and makes the join there.
    pub(super) fn dock(&mut self, handle: Handle, slot: usize) -> Option<Lead> {
        let object = self.object(handle)?;
        let task = object.ai.goal(slot)?.task;
        let Pose { position, orientation } = self.berth(object, task)?;
        let lead = Lead::onto(object, position);
        let is_turned = self.turn_ai_towards(handle, orientation.z_axis, orientation.y_axis)?;
        if is_turned && lead == Lead::ARRIVED {
            self.join(handle, slot);
        }
        Some(lead)
    }

    /// Makes the join that a goal is for, and ends the goal.
    pub(super) fn join(&mut self, handle: Handle, slot: usize) -> Option<()> {
        let ai = self.mind(handle)?;
        ai.is_docking = false;
        let Task::Dock { parent, point, child, joint, .. } = ai.goal(slot)?.task else {
            return self.end_goal(handle, slot, true);
        };
        let is_joined = self.attach(parent, point, child, joint);
        self.end_goal(handle, slot, is_joined)
    }
}
