//! Keeping an AI's goals up to date, and where the current one leads.

use adit_formats::table::AiFlags;
use adit_level::{Handle, Location, terrain};
use glam::Vec3;

use super::notice::Voice;
use super::pushes::from_shot;
use super::steering::Lead;
use super::{AiGoal, AiGoalFlags, AiStatus, GOAL_SLOTS, MOSTLY_AWARE, Notice, Task};
use crate::route::Spot;
use crate::space::cell_under;
use crate::{Destination, Object, World};

const WANDERING_TRIES: usize = 17;
/// A wanderer keeps this many cells from the edges of the terrain.
const WANDERING_MARGIN: f32 = 28.0;
/// Strafing walkers spread out from those of their kind within this distance.
const ELBOW_ROOM: f32 = 30.0;

impl World {
    pub(super) fn update_goals(&mut self, handle: Handle) -> Option<()> {
        let held = self.object(handle)?.ai.goals.iter().map(|(slot, _)| *slot);
        let held = held.filter(|&slot| slot < GOAL_SLOTS).fold(0, |all, slot| all | 1 << slot);
        // The melee goal, in a high slot, decides whether the charge in a low one is enabled.
        for slot in (0..GOAL_SLOTS).rev().filter(|slot| held >> slot & 1 != 0) {
            self.update_goal(handle, slot);
        }
        let ai = self.mind(handle)?;
        let current = ai.current_goal();
        ai.goals.retain(|(slot, goal)| {
            Some(*slot) == current || !goal.has(AiGoalFlags::ONLY_WHILE_CURRENT)
        });
        let serial = current.and_then(|slot| Some(ai.goal(slot)?.serial));
        if std::mem::replace(&mut ai.course.serial, serial) != serial {
            ai.forget_way();
            ai.is_docking = false;
        }
        let slot = current?;
        if ai.goal(slot)?.has(AiGoalFlags::KEEPS_AWARE) {
            ai.rouse(MOSTLY_AWARE);
        }
        self.advance_goal(handle, slot)
    }

    fn update_goal(&mut self, handle: Handle, slot: usize) -> Option<()> {
        let object = self.object(handle)?;
        let (ai, goal) = (&object.ai, object.ai.goal(slot)?);
        let other = ai.object_of(goal);
        if let Task::Dodge(_) = goal.task {
            let Some(shot) = other.and_then(|shot| self.object(shot)) else {
                return self.end_goal(handle, slot, false);
            };
            if from_shot(object, shot).is_none() {
                return self.end_goal(handle, slot, true);
            }
        } else if let Some(distance) = self.distance_of(object, goal) {
            let is_near = ai.is_near(goal.is_near, distance, goal.arrival_distance);
            let goal = self.mind(handle)?.goal_mut(slot)?;
            let is_new = !std::mem::replace(&mut goal.is_near, is_near) && is_near;
            goal.distance = distance;
            if is_new && other.is_some() {
                let goal = Some((slot, goal.id));
                self.notify_of(handle, Notice::NearObject, other, goal, 0);
            }
        }
        let is_enabled = self.enable_goal(handle, slot)?;
        (is_enabled && self.object(handle)?.ai.goal(slot)?.task == Task::Melee)
            .then(|| self.consider_blow(handle))?
    }

    /// Where a goal's point or object is, and the object.
    pub(super) fn end_of(&self, object: &Object, goal: &AiGoal) -> Option<(Spot, Option<Handle>)> {
        let destination = match (object.ai.object_of(goal), goal.task) {
            (Some(other), _) => Destination::Object(other),
            (_, Task::GoTo(destination)) => destination,
            (_, Task::Wander(Some((point, at))) | Task::Guard(point, at)) => {
                Destination::Point(point, at)
            }
            _ => return None,
        };
        self.place_to_seek(object, destination)
    }

    fn distance_of(&self, object: &Object, goal: &AiGoal) -> Option<f32> {
        if goal.has(AiGoalFlags::OF_TARGET) {
            return object.ai.target.map(|_| object.ai.actual.distance);
        }
        let ((point, _), other) = self.end_of(object, goal)?;
        let other = other.and_then(|other| self.object(other));
        Some(other.map_or(object.position().distance(point), |other| object.gap_to(point, other)))
    }

    /// Ends the current goal if it is complete, and otherwise sees that it has a route.
    fn advance_goal(&mut self, handle: Handle, slot: usize) -> Option<()> {
        let object = self.object(handle)?;
        let goal = *object.ai.goal(slot)?;
        let is_routed = matches!(goal.task, Task::GoTo(_) | Task::Dock { .. });
        match goal.task {
            _ if goal.is_errand && is_routed => self.advance_errand(handle, slot),
            Task::Path { .. } if self.path_leg(&goal).is_none() => {
                self.end_goal(handle, slot, false)
            }
            Task::Wander(None) => {
                let place = self.somewhere_else(handle)?;
                self.mind(handle)?.goal_mut(slot)?.task = Task::Wander(Some(place));
                self.keep_route(handle, slot)
            }
            Task::GoTo(_) | Task::Wander(_) if goal.is_near => {
                self.end_goal(handle, slot, true);
                self.keep_route(handle, slot)
            }
            Task::Dock { .. } => self.advance_docking(handle, slot),
            Task::GoTo(_) | Task::Wander(_) => self.keep_route(handle, slot),
            Task::Guard(_, place) if place.room() != object.location.room() => {
                let here = Task::Guard(object.position(), object.location);
                self.mind(handle)?.goal_mut(slot)?.task = here;
                None
            }
            Task::TakeStation(..) => {
                let [station, _] = self.station(object, &goal)?;
                let is_there = object.position().distance(station) <= object.radius;
                is_there.then(|| self.end_goal(handle, slot, true))?
            }
            _ => None,
        }
    }

    /// A place to wander to.
    fn somewhere_else(&mut self, handle: Handle) -> Option<Spot> {
        let object = self.object(handle)?;
        let (settings, level) = (object.ai.settings, self.level().clone());
        let Some(here) = object.location.room() else {
            let ends = [WANDERING_MARGIN, terrain::SIDE as f32 - WANDERING_MARGIN];
            let [x, z] = [(); 2].map(|()| self.between(ends[0], ends[1]) * terrain::CELL_SIZE);
            let height = f32::midpoint(settings.lowest_height, settings.highest_height);
            let point = Vec3::new(x, level.terrain.height_at(Vec3::new(x, 0.0, z))? + height, z);
            return Some((point, Location::Terrain(cell_under(point))));
        };
        let mine = level.rooms.get(here)?.mine();
        let spot = |number: usize| {
            let room = level.rooms.get(number).filter(|room| !room.is_external())?;
            Some((room.path_point, Location::Room(number)))
        };
        for _ in 0..WANDERING_TRIES {
            let number = self.any_below(level.rooms.slots());
            let suits = number != here
                && level.rooms.get(number).is_some_and(|room| room.mine() == mine)
                && self.boa().next_hop(here, number).is_some();
            if let Some(spot) = spot(number).filter(|_| suits) {
                return Some(spot);
            }
        }
        let portals = &level.rooms[here].portals;
        let portal = portals.get(self.any_below(portals.len()));
        portal.and_then(|portal| spot(portal.room?)).or(spot(here))
    }

    fn any_below(&mut self, count: usize) -> usize {
        (self.random() * count as f32) as usize
    }

    /// The point beside an object that a goal wants, and the point to make for now.
    fn station(&self, object: &Object, goal: &AiGoal) -> Option<[Vec3; 2]> {
        let Task::TakeStation(_, side) = goal.task else { return None };
        let other = self.object(object.ai.object_of(goal)?)?;
        let axis = other.orientation().col([2, 0, 1][usize::from(side / 2).min(2)]);
        let axis = if side % 2 == 0 { -axis } else { axis };
        let distance = object.radius + other.radius + goal.arrival_distance;
        let offset = object.position() - other.position();
        let abeam = offset.reject_from_normalized(axis).normalize_or(axis.any_orthonormal_vector());
        let first = if offset.dot(axis) < 0.0 { abeam } else { axis };
        Some([axis, first].map(|way| other.position() + way * distance))
    }

    /// Where the current goal leads in this step.
    pub(super) fn lead(&mut self, handle: Handle, slot: usize) -> Option<Lead> {
        let object = self.object(handle)?;
        let goal = object.ai.goal(slot)?;
        match goal.task {
            Task::Dock { .. } if object.ai.is_docking => self.dock(handle, slot),
            Task::Path { .. } | Task::GoTo(_) | Task::Wander(_) | Task::Dock { .. } => {
                self.follow_course(handle, slot)
            }
            Task::Guard(point, _) => (!goal.is_near).then(|| Lead::towards(object, point)),
            Task::TakeStation(..) => Some(Lead::towards(object, self.station(object, goal)?[1])),
            Task::KeepRange(_) => self.keep_range(handle, slot),
            Task::Scripted => {
                self.notify_of(handle, Notice::ScriptedGoal, None, Some((slot, goal.id)), 0);
                self.mind(handle)?.direction.try_normalize().map(Lead::Along)
            }
            _ => None,
        }
    }

    fn keep_range(&mut self, handle: Handle, slot: usize) -> Option<Lead> {
        let object = self.object(handle)?;
        let (ai, goal) = (&object.ai, object.ai.goal(slot)?);
        let other = self.object(ai.object_of(goal)?)?;
        let (point, distance) = match ai.target == Some(other.handle) {
            true => (ai.remembered_point, ai.perceived.distance),
            false => (other.position(), goal.distance),
        };
        let towards = (point - object.position()).normalize_or_zero();
        if distance < 0.7 * goal.arrival_distance {
            self.voice(handle, Voice::Flees);
            return Some(Lead::Along(-towards));
        }
        if !goal.is_near {
            return Some(Lead::Along(towards));
        }
        let axes = if ai.has(AiFlags::FACES_VELOCITY) { other } else { object }.orientation();
        let phase = (self.time() + handle.slot() as f32) as usize % 8 / 2;
        let axis = if phase < 2 || object.is_walker() { axes.x_axis } else { axes.y_axis };
        let mut way = if phase.is_multiple_of(2) { axis } else { -axis };
        if object.is_walker() {
            let near = self.objects_near(object.position(), ELBOW_ROOM);
            for kin in near.filter(|kin| kin.kind.name == object.kind.name) {
                way += (object.position() - kin.position()).normalize_or_zero();
            }
        }
        Some(Lead::Along(way.normalize_or(axis)))
    }

    /// Whether a goal lets the AI leave its route just now.
    pub(super) fn goes_straight(object: &Object, goal: &AiGoal, end: Location) -> bool {
        goal.has(AiGoalFlags::STRAIGHT_IN_SIGHT)
            && match goal.has(AiGoalFlags::OF_TARGET) {
                true => object.ai.status.contains(AiStatus::SEES_TARGET),
                false => goal.task.object().is_none() && end.room() == object.location.room(),
            }
    }
}
