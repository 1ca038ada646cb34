//! What scripts ask of an AI, and about it.

use adit_formats::table::{AiFlags, Team};
use adit_level::{Handle, Location, ObjectType};
use glam::Vec3;

use super::{Ai, AiGoal, AiGoalFlags, Task};
use crate::angles::turn_towards;
use crate::{Destination, Joint, Movement, Object, STEP_SECONDS, World};

impl Object {
    /// Whether scripts can address its AI. What has no page is given the benefit of the doubt.
    fn has_mind(&self) -> bool {
        self.ai.in_control || self.has_ai() || self.kind.is_guessed()
    }

    /// Whether a script's search for a type finds it. One for robots finds buildings too, and only
    /// those that have AI and can attack.
    pub fn is_sought_as(&self, wanted: ObjectType) -> bool {
        const ARMED: AiFlags = AiFlags::MELEE_1.union(AiFlags::MELEE_2);
        match (wanted, self.object_type()) {
            (ObjectType::ROBOT, ObjectType::ROBOT | ObjectType::BUILDING) => {
                self.ai.in_control && (!self.ai.guns.is_empty() || self.ai.has(ARMED))
            }
            (wanted, found) => wanted == found,
        }
    }

    /// Sets whether and how it moves. Its velocity is kept.
    pub fn set_movement(&mut self, movement: Movement) {
        (self.movement, self.resting_under) = (movement, None);
    }
}

impl World {
    /// An object's AI, if it has one.
    pub fn ai(&self, handle: Handle) -> Option<&Ai> {
        self.object(handle).filter(|object| object.has_mind()).map(|object| &object.ai)
    }

    /// The same, for changing.
    pub fn ai_mut(&mut self, handle: Handle) -> Option<&mut Ai> {
        self.object_mut(handle).filter(|object| object.has_mind()).map(|object| &mut object.ai)
    }

    /// The index of the first path with this name, in any letter case.
    pub fn find_path(&self, name: &str) -> Option<usize> {
        self.level().paths.iter().position(|path| path.name.matches(name))
    }

    /// Switches an AI on or off, and those of all that ride on it.
    pub fn power_ai(&mut self, handle: Handle, on: bool) {
        for member in [handle].into_iter().chain(self.attached_descendants(handle)) {
            self.ai_mut(member).into_iter().for_each(|ai| ai.powered = on);
        }
    }

    /// Puts an AI on a team, and makes it drop its target.
    pub fn set_team(&mut self, handle: Handle, team: Team) -> Option<()> {
        let flags = &mut self.ai_mut(handle)?.settings.flags;
        *flags = flags.with_team(team);
        self.set_target(handle, None)
    }

    /// Sets or clears flags as DALLAS does: clearing spares the team, and setting names a team
    /// with its bits or, for the first team, with [`AiFlags::VARIES`].
    pub fn change_ai_flags(&mut self, handle: Handle, flags: AiFlags, on: bool) -> Option<()> {
        let ai = self.ai_mut(handle)?;
        let (before, team) = (ai.flags(), AiFlags::TEAM | AiFlags::VARIES);
        ai.set_flags(match on {
            false => before - (flags - AiFlags::TEAM),
            true if flags.intersects(team) => (before - AiFlags::TEAM) | (flags - AiFlags::VARIES),
            true => before | flags,
        });
        Some(())
    }

    /// Sets the whole angle that an AI sees, in degrees.
    pub fn set_field_of_view(&mut self, handle: Handle, degrees: f32) -> Option<()> {
        self.ai_mut(handle)?.settings.field_of_view = libm::cosf(degrees.to_radians() / 2.0);
        Some(())
    }

    /// The task of carrying off `other`, or with [`AiGoalFlags::LANDS`] of landing on it. `point`
    /// is the carrier's. A powerup is carried at half the distance.
    pub fn docking(
        &self,
        handle: Handle,
        other: Handle,
        point: usize,
        joint: Joint,
        flags: AiGoalFlags,
    ) -> Task {
        let lands = flags.contains(AiGoalFlags::LANDS);
        let (parent, child) = if lands { (other, handle) } else { (handle, other) };
        let is_powerup = self.object(other).is_some_and(Object::is_pickup);
        let joint = match joint {
            Joint::Radius(fraction) if is_powerup => Joint::Radius(fraction / 2.0),
            joint => joint,
        };
        Task::Dock { target: other, parent, point, child, joint }
    }

    /// The task of handing what rides on an AI's point 0 over to a point of `parent`.
    pub fn setting_down(&self, handle: Handle, parent: Handle, point: usize, joint: Joint) -> Task {
        // With nothing to hand over, the goal is invalid when it runs.
        let child = self.attached_child(handle, 0).unwrap_or(parent);
        Task::Dock { target: parent, parent, point, child, joint }
    }

    /// Gives an AI the goal of going to a room's path point.
    pub fn send_to_room(
        &mut self,
        handle: Handle,
        room: usize,
        level: usize,
        id: i32,
        flags: AiGoalFlags,
    ) -> Option<usize> {
        let point = self.level().rooms.get(room)?.path_point;
        let task = Task::GoTo(Destination::Point(point, self.location_in(room, point)));
        self.add_goal(handle, level, AiGoal::new(task, id, flags))
    }

    /// Turns an AI for one step towards an orientation, and says whether it has got there.
    pub fn turn_ai_towards(&mut self, handle: Handle, forward: Vec3, up: Vec3) -> Option<bool> {
        let limit = self.ai(handle)?.turn_rate.max(0.0) * STEP_SECONDS;
        let orientation = &mut self.object_mut(handle)?.pose.orientation;
        *orientation = turn_towards(*orientation, forward, up, limit);
        Some(*orientation == crate::angles::looking(forward, up))
    }

    /// The length of the BOA's route between two objects, within the rooms that lie between them.
    pub fn distance_by_boa(&self, a: Handle, b: Handle) -> Option<f32> {
        let index = |handle| Some(self.index_of(self.object(handle)?.location));
        self.boa().distance(self.level(), index(a)?, index(b)?, None)
    }

    /// Whether an object can get to a place through the portals and doors as they are now.
    pub fn can_reach(&self, handle: Handle, place: Location) -> bool {
        let wanted = self.index_of(place);
        self.object(handle).and_then(|o| self.search_for(o, None, |at| at == wanted)).is_some()
    }

    /// The nearest other object that passes a test, of those that an object can get to.
    pub fn find_reachable(&self, handle: Handle, test: impl Fn(&Object) -> bool) -> Option<Handle> {
        let seeker = self.object(handle)?;
        let is_wanted = |o: &&Object| o.handle != handle && o.is_present() && !o.hidden && test(o);
        let placed = |object| (self.index_of(Object::location(object)), object);
        let wanted: Vec<_> = self.objects().filter(is_wanted).map(placed).collect();
        let way = self.search_for(seeker, None, |at| wanted.iter().any(|found| found.0 == at))?;
        let there = wanted.iter().filter(|(index, _)| Some(index) == way.last());
        let distance = |object: &Object| object.position().distance(seeker.position());
        there.min_by(|a, b| distance(a.1).total_cmp(&distance(b.1))).map(|found| found.1.handle)
    }

    /// The nearest room that refuels, of those that an object can get to.
    pub fn find_energy_center(&self, handle: Handle) -> Option<usize> {
        let refuels = |index| self.room(index).is_some_and(|room| room.refuels);
        self.search_for(self.object(handle)?, None, refuels)?.pop()
    }

    /// The nearest room that an object can get to and that cannot be seen from where `seeker` is.
    pub fn find_hiding_place(&self, handle: Handle, seeker: Handle) -> Option<(Vec3, usize)> {
        let from = self.index_of(self.object(seeker)?.location);
        let is_hidden = |at| self.level().rooms.get(at).is_some() && !self.boa().visible(from, at);
        let room = self.search_for(self.object(handle)?, None, is_hidden)?.pop()?;
        Some((self.level().rooms[room].path_point, room))
    }
}
