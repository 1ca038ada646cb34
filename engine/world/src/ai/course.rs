//! Following points: the nodes of a game path, or those of a planned route.

use adit_level::Handle;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::steering::Lead;
use super::{Ai, AiGoal, AiGoalFlags, Task};
use crate::route::Spot;
use crate::space::mesh::is_sane;
use crate::{Movement, Object, World};

/// The most points passed in one step.
const MOST_PASSED: usize = 250;
/// The seconds before an AI without a route looks for one again.
const RETRY_SECONDS: f32 = 0.25;
/// A route whose end is this near to the goal still serves.
const STILL_SERVES: f32 = 5.0;
/// A walker has passed a point that it is this near to.
const WALKERS_REACH: f32 = 1.5;

/// The route of the current goal.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Course {
    /// The goal that it belongs to.
    pub(super) serial: Option<u32>,
    pub(super) points: Vec<Spot>,
    /// The index of the current point.
    pub(super) at: usize,
    /// The room in which an errand's way was planned.
    pub(super) planned_in: Option<usize>,
    /// Whether the latest plan found no way.
    is_lost: bool,
    /// Where the AI was when it last steered by a point.
    last_position: Option<Vec3>,
}

/// The current point of a path or route, with its neighbours.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub(super) previous: Option<Vec3>,
    pub(super) point: Vec3,
    pub(super) next: Option<Vec3>,
}

/// The stretch of a path that a goal runs.
#[derive(Clone, Copy)]
struct Stretch {
    path: usize,
    /// The node that it starts from, in its present direction.
    start: usize,
    previous: Option<usize>,
    at: usize,
    next: Option<usize>,
}

impl Ai {
    pub(crate) fn forget_way(&mut self) {
        let Course { points, at, is_lost, last_position, .. } = &mut self.course;
        points.clear();
        (*at, *is_lost, *last_position) = (0, false, None);
    }

    /// The points of its route that lie ahead.
    pub fn route(&self) -> impl Iterator<Item = Vec3> {
        self.course.points.iter().skip(self.course.at).map(|&(point, _)| point)
    }
}

impl Leg {
    fn is_passed(self, object: &Object) -> bool {
        let offset = object.position() - self.point;
        let up = object.orientation().y_axis;
        let is_underfoot = || offset.reject_from_normalized(up).length() <= WALKERS_REACH;
        let before = object.ai.course.last_position;
        object.is_walker() && is_underfoot()
            || match (self.previous, self.next) {
                (Some(previous), _) => offset.dot(self.point - previous) >= 0.0,
                (None, Some(next)) => offset.dot(next - self.point) >= 0.0,
                (None, None) => before.is_some_and(|before| offset.dot(before - self.point) <= 0.0),
            }
    }
}

impl World {
    fn stretch(&self, goal: &AiGoal) -> Option<Stretch> {
        let Task::Path { path, first, last, next } = goal.task else { return None };
        let last = last.min(self.level().paths.get(path)?.nodes.len().checked_sub(1)?);
        let (first, is_backwards) = (first.min(last), goal.has(AiGoalFlags::BACKWARDS));
        let start = if is_backwards { last } else { first };
        let at = next.unwrap_or(start).clamp(first, last);
        let (lower, higher) = ((at > first).then(|| at - 1), (at < last).then_some(at + 1));
        let (previous, next) = if is_backwards { (higher, lower) } else { (lower, higher) };
        Some(Stretch { path, start, previous, at, next })
    }

    pub(super) fn path_leg(&self, goal: &AiGoal) -> Option<Leg> {
        let Stretch { path, previous, at, next, .. } = self.stretch(goal)?;
        let point = |node: usize| self.level().paths[path].nodes[node].position;
        let leg = Leg { previous: previous.map(point), point: point(at), next: next.map(point) };
        is_sane(leg.point).then_some(leg)
    }

    /// The nodes that a goal has yet to pass, before it ends, turns back or starts again.
    pub(super) fn path_ahead(&self, mut goal: AiGoal) -> Vec<Vec3> {
        let mut points = Vec::new();
        while let Some(Stretch { path, at, next: onward, .. }) = self.stretch(&goal) {
            points.push(self.level().paths[path].nodes[at].position);
            match &mut goal.task {
                Task::Path { next, .. } if onward.is_some() => *next = onward,
                _ => break,
            }
        }
        points
    }

    /// The forward and up that a path asks for at a position.
    pub(super) fn path_facing(&self, goal: &AiGoal, position: Vec3) -> Option<(Vec3, Vec3)> {
        let Stretch { path, previous, at, .. } = self.stretch(goal)?;
        let [from, to] = [previous.unwrap_or(at), at].map(|at| self.level().paths[path].nodes[at]);
        let line = to.position - from.position;
        let share = (position - from.position).dot(line) / line.length_squared();
        let share = if share < 1.0 { share.max(0.0) } else { 1.0 };
        Some((from.forward.lerp(to.forward, share), from.up.lerp(to.up, share)))
    }

    pub(super) fn leg(&self, object: &Object, goal: &AiGoal) -> Option<Leg> {
        if let Task::Path { .. } = goal.task {
            return self.path_leg(goal);
        }
        let Course { points, at, .. } = &object.ai.course;
        let point = |index: usize| points.get(index).map(|&(point, _)| point);
        let previous = at.checked_sub(1).and_then(point);
        Some(Leg { previous, point: point(*at)?, next: point(at + 1) })
    }

    /// Plans a route for the current goal, if it has none or it is time to.
    pub(super) fn keep_route(&mut self, handle: Handle, slot: usize) -> Option<()> {
        let (now, object) = (self.time(), self.object(handle)?);
        let (course, goal) = (&object.ai.course, object.ai.goal(slot)?);
        let (end, sought) = self.end_of(object, goal)?;
        if Self::goes_straight(object, goal, end.1) {
            self.mind(handle)?.forget_way();
            return None;
        }
        if now < goal.next_plan_time && (course.is_lost || !course.points.is_empty()) {
            return None;
        }
        let serves = course.points.last().is_some_and(|last| last.0.distance(end.0) < STILL_SERVES)
            && course.points.get(course.at).is_some_and(|&(point, location)| {
                location.room() != object.location.room()
                    && self.is_open_between(
                        (object.position(), object.location),
                        point,
                        object.radius / 4.0,
                    )
            });
        let (seed, wait) = (self.random.u64(..), self.between(2.0, 3.0));
        let plan = (!serves).then(|| self.plan_route(self.object(handle)?, end, sought, seed));
        let ai = self.mind(handle)?;
        if let Some(plan) = plan {
            (ai.course.is_lost, ai.course.at) = (plan.is_none(), 0);
            ai.course.points = plan.unwrap_or_default();
        }
        ai.goal_mut(slot)?.next_plan_time =
            now + if ai.course.is_lost { RETRY_SECONDS } else { wait };
        Some(())
    }

    /// Steers at the current point, and then moves on from those that have been passed.
    pub(super) fn follow_course(&mut self, handle: Handle, slot: usize) -> Option<Lead> {
        let object = self.object(handle)?;
        let goal = object.ai.goal(slot)?;
        if goal.is_errand {
            return self.run_errand(handle, slot);
        }
        let brakes = goal.arrival_distance == 0.0 && object.movement == Movement::Physics;
        let Some(leg) = self.leg(object, goal) else {
            let ((point, _), sought) = self.end_of(object, goal)?;
            let lead = if brakes && sought.is_none() { Lead::onto } else { Lead::towards };
            let lead = lead(object, point);
            // One that is near has reported that in this step.
            let is_reported = goal.is_near && matches!(goal.task, Task::GoTo(_) | Task::Wander(_));
            (lead == Lead::ARRIVED && !is_reported).then(|| self.end_goal(handle, slot, true));
            return Some(lead);
        };
        let lead = if brakes && leg.next.is_none() { Lead::onto } else { Lead::towards };
        let (lead, position) = (lead(object, leg.point), object.position());
        let mut is_passed = lead == Lead::ARRIVED || leg.is_passed(object);
        for _ in 0..MOST_PASSED {
            if !is_passed || !self.pass_point(handle, slot)? {
                break;
            }
            let object = self.object(handle)?;
            is_passed = self.leg(object, object.ai.goal(slot)?)?.is_passed(object);
        }
        self.mind(handle)?.course.last_position = Some(position);
        Some(lead)
    }

    /// Makes the next point current, and says whether there was one.
    pub(super) fn pass_point(&mut self, handle: Handle, slot: usize) -> Option<bool> {
        use AiGoalFlags as F;
        let ai = &self.object(handle)?.ai;
        let goal = ai.goal(slot)?;
        let (stretch, is_to_object) = (self.stretch(goal), ai.object_of(goal).is_some());
        let ai = self.mind(handle)?;
        let Some(Stretch { start, at, next: onward, .. }) = stretch else {
            ai.course.at += 1;
            if ai.course.at < ai.course.points.len() {
                return Some(true);
            }
            ai.forget_way();
            (!is_to_object).then(|| self.end_goal(handle, slot, true));
            return Some(false);
        };
        let AiGoal { task: Task::Path { next, .. }, flags, .. } = ai.goal_mut(slot)? else {
            return None;
        };
        *next = onward.or(Some(at));
        match (flags.contains(F::SHUTTLE), flags.contains(F::LOOP)) {
            _ if onward.is_some() => return Some(true),
            (true, false) => flags.toggle(F::BACKWARDS),
            (false, true) => *next = Some(start),
            _ => _ = self.end_goal(handle, slot, true),
        }
        Some(false)
    }
}
