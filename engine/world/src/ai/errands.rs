//! Errands: goals for whoever wants an object simply to get somewhere.
//!
//! The game's AI swings wide at corners and presses against what it cannot pass. On an errand an
//! object keeps exactly to its way, is led round obstacles, and gives up if nothing leads there.

use adit_formats::table::AiFlags;
use adit_level::Handle;
use glam::Vec3;

use super::steering::Lead;
use super::{Ai, AiGoal, AiGoalFlags, DEFAULT_PACE, GOAL_SLOTS, Task};
use crate::{Destination, Movement, Object, STEP_SECONDS, World};

/// The seconds between plans of the way to something that may be moving.
const REPLAN_SECONDS: f32 = 1.0;
/// The most points passed in one step.
const MOST_PASSED: usize = 8;
/// How near counts as there, given the rounding of a move.
const THERE: f32 = 1e-3;

impl Ai {
    /// The goal in a slot.
    pub fn errand(&self, slot: usize) -> Option<&AiGoal> {
        self.goal(slot)
    }

    /// The goal in a slot, for changing its flags or arrival distance.
    pub fn errand_mut(&mut self, slot: usize) -> Option<&mut AiGoal> {
        self.goal_mut(slot)
    }
}

impl World {
    /// Puts an errand in any of an object's slots, replacing what was there, and gives the object
    /// an AI if it has none. Fails for the ship, doors and shots, and for a slot that does not
    /// exist.
    pub fn give_errand(&mut self, handle: Handle, slot: usize, errand: AiGoal) -> bool {
        let can_run = |object: &&mut Object| {
            slot < GOAL_SLOTS && object.takes_events() && object.kind.door().is_none()
        };
        let now = self.time();
        let Some(object) = self.object_mut(handle).filter(can_run) else { return false };
        if object.kind.generic().is_none() {
            object.movement = Movement::Physics;
        }
        let ai = &mut object.ai;
        let pace = [&mut ai.max_speed, &mut ai.acceleration, &mut ai.turn_rate];
        pace.into_iter()
            .zip(DEFAULT_PACE)
            .filter(|(own, _)| **own == 0.0)
            .for_each(|(own, to)| *own = to);
        ai.in_control = true;
        ai.settings.flags.insert(AiFlags::PERSISTENT);
        ai.put(slot, AiGoal { is_errand: true, is_enabled: true, ..errand }, now);
        true
    }

    /// Makes any object, the ship or a camera too, an AI that does nothing but fly one goal.
    pub(crate) fn lend_ai(&mut self, handle: Handle, pace: [f32; 3], goal: AiGoal) -> Option<()> {
        let (now, [max_speed, acceleration, turn_rate]) = (self.time(), pace);
        let object = self.object_mut(handle)?;
        object.movement = Movement::Physics;
        object.ai = Ai { max_speed, acceleration, turn_rate, in_control: true, ..Ai::default() };
        object.ai.settings.flags = AiFlags::PERSISTENT;
        object.ai.put(3, goal, now);
        Some(())
    }

    /// An object that is switched off in the middle of an errand stops dead.
    pub(super) fn halt_errand(&mut self, handle: Handle) {
        if let Some(object) = self.object_mut(handle).filter(|object| object.ai.is_on_errand) {
            (object.velocity, object.ai.is_on_errand) = (Vec3::ZERO, false);
        }
    }

    /// Ends an errand to a place or an object if it is there or cannot get there, or else plans.
    pub(super) fn advance_errand(&mut self, handle: Handle, slot: usize) -> Option<()> {
        let (now, object) = (self.time(), self.object(handle)?);
        let (course, goal) = (&object.ai.course, object.ai.goal(slot)?);
        let Some(((point, location), sought)) = self.end_of(object, goal) else {
            return self.end_goal(handle, slot, false);
        };
        if goal.distance <= goal.arrival_distance.max(0.0) + THERE
            && self.fixed.space.is_close(object.location, location)
        {
            self.mind(handle)?.forget_way();
            self.object_mut(handle)?.velocity = Vec3::ZERO;
            return self.join(handle, slot);
        }
        let room = object.location.room();
        if now < goal.next_plan_time && room == course.planned_in && !course.points.is_empty() {
            return None;
        }
        let destination = sought.map_or(Destination::Point(point, location), Destination::Object);
        let Some(route) = self.route(handle, destination).filter(|route| route.is_open()) else {
            return self.end_goal(handle, slot, false);
        };
        let ai = self.mind(handle)?;
        (ai.course.points, ai.course.at, ai.course.planned_in) = (route.spots, 0, room);
        ai.goal_mut(slot)?.next_plan_time = now + REPLAN_SECONDS;
        Some(())
    }

    /// Goes straight from point to point, and stops on the last.
    pub(super) fn run_errand(&mut self, handle: Handle, slot: usize) -> Option<Lead> {
        let object = self.object(handle)?;
        let (speed, change) =
            (object.velocity.length(), object.ai.acceleration.abs() * STEP_SECONDS);
        let speed = object.ai.max_speed.min(speed + change).max(speed - change).max(0.0);
        for _ in 0..MOST_PASSED {
            let object = self.object(handle)?;
            let goal = object.ai.goal(slot)?;
            let Some(leg) = self.leg(object, goal) else { break };
            let is_path = matches!(goal.task, Task::Path { .. });
            let goes_on = goal.has(AiGoalFlags::LOOP | AiGoalFlags::SHUTTLE) && is_path;
            let is_last = leg.next.is_none() && !goes_on;
            let (point, left) = match self.end_of(object, goal).filter(|_| is_last) {
                Some(((point, _), _)) => (point, goal.distance),
                None => (leg.point, object.on_its_ground(leg.point - object.position()).length()),
            };
            let left = left - if is_last { goal.arrival_distance.max(0.0) } else { 0.0 };
            if is_last && left <= THERE {
                match is_path {
                    true => _ = self.pass_point(handle, slot),
                    // It is near, but there is a wall between.
                    false => return Some(Lead::towards(object, point)),
                }
                break;
            }
            if is_last || left > speed * STEP_SECONDS {
                let direction = object.on_its_ground(point - object.position()).normalize_or_zero();
                return Some(Lead::Exactly(direction * speed.min(left / STEP_SECONDS)));
            }
            self.pass_point(handle, slot);
        }
        Some(Lead::ARRIVED)
    }
}
