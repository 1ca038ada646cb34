//! One step of an errand.

use adit_level::{Handle, Location};
use glam::Vec3;

use super::{Errand, ErrandFlags, Task};
use crate::angles::turn_towards;
use crate::route::Spot;
use crate::space::mesh::is_sane;
use crate::{Destination, Event, Movement, Receiver, STEP_SECONDS, World};

/// The seconds between plans of the way to something that may be moving.
const REPLAN_SECONDS: f32 = 1.0;
/// The most waypoints passed in one step.
const MOST_WAYPOINTS: usize = 8;

/// The next place to make for.
struct Heading {
    spot: Spot,
    /// The forward and up that a path's node asks for.
    facing: Option<(Vec3, Vec3)>,
    /// For the errand's last waypoint, how near is near enough.
    ends_within: Option<f32>,
}

impl World {
    /// Moves an object on its errand, and says whether it has one to run.
    pub(crate) fn run_errand(&mut self, handle: Handle) -> bool {
        let Some(object) = self.object_mut(handle) else { return false };
        let is_able =
            object.ai.powered && object.movement != Movement::None && object.attachment.is_none();
        let current = object.ai.errands.last().map(|(slot, _)| *slot).filter(|_| is_able);
        if std::mem::replace(&mut object.ai.is_under_way, current.is_some()) && current.is_none() {
            object.velocity = Vec3::ZERO;
        }
        let Some(slot) = current else { return false };
        let (speed, ai) = (object.velocity.length(), &object.ai);
        let change = ai.acceleration.abs() * STEP_SECONDS;
        let speed = ai.max_speed.min(speed + change).max(speed - change).max(0.0);
        let mut travel = if speed.is_finite() { speed * STEP_SECONDS } else { 0.0 };
        for _ in 0..MOST_WAYPOINTS {
            match self.travel(handle, slot, speed, travel) {
                Some(left) => travel = left,
                None => break,
            }
        }
        true
    }

    /// Goes some distance towards the next waypoint. If that is passed, gives the distance left.
    fn travel(&mut self, handle: Handle, slot: usize, speed: f32, travel: f32) -> Option<f32> {
        let Some(Heading { spot: (target, there), facing, ends_within }) =
            self.heading(handle, slot)
        else {
            return self.end_errand(handle, slot, false);
        };
        let object = self.object(handle)?;
        let (from, start, flags) =
            (object.position(), object.location, object.ai.errand(slot)?.flags);
        let direction = (target - from).normalize_or_zero();
        let gap = (from.distance(target) - ends_within.unwrap_or(0.0)).max(0.0);
        let to = from + direction * gap.min(travel);
        let is_held = gap > 0.0
            && self.wait_at_door(handle, from + direction * (object.radius + travel).min(gap));
        let object = self.object_mut(handle)?;
        object.velocity = if is_held || gap == 0.0 && ends_within.is_some() {
            Vec3::ZERO
        } else {
            direction * speed
        };
        let by_node = facing.filter(|_| flags.contains(ErrandFlags::NODE_ORIENTATION));
        let (forward, up) = by_node.unwrap_or((direction, Vec3::Y));
        if !flags.contains(ErrandFlags::KEEP_ORIENTATION) && forward != Vec3::ZERO {
            let limit = object.ai.turn_rate.max(0.0) * STEP_SECONDS;
            object.pose.orientation = turn_towards(object.orientation(), forward, up, limit);
        }
        if is_held {
            return None;
        }
        let followed = self.follow(from, start, to);
        // A path may cut through rock, so its nodes have the last word on where they are.
        let is_on_node =
            gap <= travel && to.distance(target) < 1.0 && there.room() != followed.room();
        let end = if is_on_node { self.locate(to, there).unwrap_or(followed) } else { followed };
        let mut triggers = Vec::new();
        self.arrive(handle, to, end, &[start.room(), end.room()], &mut triggers);
        self.fire_crossed(triggers, handle);
        if gap > travel {
            return None;
        }
        match ends_within {
            Some(_) => self.end_errand(handle, slot, true),
            None => self.pass_waypoint(handle, slot).map(|()| travel - gap),
        }
    }

    /// If a shut door lies before a point, touches it.
    fn wait_at_door(&mut self, handle: Handle, ahead: Vec3) -> bool {
        let door = self.object(handle).filter(|object| object.is_tangible()).and_then(|object| {
            let room = self.follow(object.position(), object.location, ahead).room()?;
            self.shut_door(room).filter(|_| object.location != Location::Room(room))
        });
        door.map(|door| door.handle).inspect(|&door| self.collide(handle, door)).is_some()
    }

    /// `None` if the errand cannot be done.
    fn heading(&mut self, handle: Handle, slot: usize) -> Option<Heading> {
        let object = self.object(handle)?;
        let errand = *object.ai.errand(slot)?;
        let margin = errand.arrival_distance.max(0.0);
        let destination = match errand.task {
            Task::Path { path, .. } => {
                let (first, last, next) = self.stretch(&errand)?;
                let node = self.level().paths[path].nodes[next];
                let end = if errand.flags.contains(ErrandFlags::BACKWARDS) { first } else { last };
                let ends = next == end
                    && !errand.flags.intersects(ErrandFlags::LOOP | ErrandFlags::SHUTTLE);
                let (spot, facing) =
                    ((node.position, node.location), Some((node.forward, node.up)));
                return is_sane(node.position).then_some(Heading {
                    spot,
                    facing,
                    ends_within: ends.then_some(margin),
                });
            }
            Task::GoTo(destination) => destination,
            Task::Dock { target, .. } => Destination::Object(target),
        };
        let (end, sought) = self.place_to_seek(object, destination)?;
        let bulk = sought
            .and_then(|other| self.object(other))
            .map_or(0.0, |other| other.radius + object.radius);
        let is_near = object.position().distance(end.0) <= margin + bulk
            && self.fixed.space.is_close(object.location, end.1);
        let now = self.time();
        let (room, (due, planned_in)) = (object.location.room(), object.ai.next_plan);
        if !is_near && (object.ai.way.is_empty() || now >= due || room != planned_in) {
            let mut way = self.route(handle, destination).filter(|route| route.is_open())?.spots;
            way.reverse();
            let ai = &mut self.object_mut(handle)?.ai;
            (ai.way, ai.next_plan) = (way, (now + REPLAN_SECONDS, room));
        }
        Some(match self.object(handle)?.ai.way[..] {
            [_, .., spot] if !is_near => Heading { spot, facing: None, ends_within: None },
            _ => Heading { spot: end, facing: None, ends_within: Some(margin + bulk) },
        })
    }

    /// The first, last and next nodes of an errand along a path.
    fn stretch(&self, errand: &Errand) -> Option<(usize, usize, usize)> {
        let Task::Path { path, first, last, next } = errand.task else { return None };
        let last = last.min(self.level().paths.get(path)?.nodes.len().checked_sub(1)?);
        let first = first.min(last);
        let beginning = if errand.flags.contains(ErrandFlags::BACKWARDS) { last } else { first };
        Some((first, last, next.unwrap_or(beginning).clamp(first, last)))
    }

    fn pass_waypoint(&mut self, handle: Handle, slot: usize) -> Option<()> {
        let stretch = self.stretch(self.object(handle)?.ai.errand(slot)?);
        let object = self.object_mut(handle)?;
        let Some((first, last, at)) = stretch else {
            return object.ai.way.pop().map(drop);
        };
        let Errand { task: Task::Path { next, .. }, flags, .. } = object.ai.errand_mut(slot)?
        else {
            return None;
        };
        let ends = |flags: ErrandFlags| {
            if flags.contains(ErrandFlags::BACKWARDS) { (last, first) } else { (first, last) }
        };
        if at == ends(*flags).1 && flags.contains(ErrandFlags::SHUTTLE) {
            flags.toggle(ErrandFlags::BACKWARDS);
        }
        let (beginning, end) = ends(*flags);
        *next = Some(match at.cmp(&end) {
            std::cmp::Ordering::Less => at + 1,
            std::cmp::Ordering::Greater => at - 1,
            std::cmp::Ordering::Equal => beginning,
        });
        Some(())
    }

    /// Always `None`, since the object goes no further in this step.
    fn end_errand(&mut self, handle: Handle, slot: usize, mut reached: bool) -> Option<f32> {
        let ai = &mut self.object_mut(handle)?.ai;
        let errand = ai.errand_mut(slot)?;
        let Errand { task, id, flags, has_arrived, .. } = *errand;
        errand.has_arrived = true;
        if !(reached && flags.contains(ErrandFlags::KEEP)) {
            ai.cancel(Some(slot));
        }
        if reached && has_arrived {
            return None;
        }
        if let Task::Dock { parent, point, child, joint, .. } = task {
            reached = reached && self.attach(parent, point, child, joint);
        }
        let event = Event::ErrandEnded { object: handle, slot, id, reached };
        self.raise(Receiver::Level, event);
        self.raise(Receiver::Object(handle), event);
        None
    }
}
