//! Faces that tell scripts when something crosses or hits them.

use adit_level::{Activators, Handle, ObjectType, TriggerFlags};

use crate::objects::SHOT;
use crate::space::Area;
use crate::{Event, Happening, Receiver, World};

impl World {
    /// The number of the first trigger with this name, in any letter case.
    pub fn find_trigger(&self, name: &str) -> Option<usize> {
        self.level().triggers.iter().position(|trigger| trigger.name.matches(name))
    }

    /// The present flags of a trigger.
    pub fn trigger_flags(&self, number: usize) -> Option<TriggerFlags> {
        self.triggers.get(number).copied()
    }

    /// Switches a trigger on or off.
    pub fn enable_trigger(&mut self, number: usize, enabled: bool) {
        if let Some(flags) = self.triggers.get_mut(number) {
            flags.set(TriggerFlags::DISABLED, !enabled);
        }
    }

    /// The triggers on a face.
    pub(crate) fn triggers_on(&self, room: usize, face: usize) -> impl Iterator<Item = usize> {
        let triggers = self.level().triggers.iter().enumerate();
        triggers.filter(move |(_, t)| (t.room, t.face) == (room, face)).map(|(number, _)| number)
    }

    /// The triggers on portals that lead from one area to another.
    pub(crate) fn triggers_between(&self, from: Area, to: Area) -> impl Iterator<Item = usize> {
        let level = self.level();
        let area = |room: usize| Some(room).filter(|&room| !level.rooms[room].is_external());
        let triggers = level.triggers.iter().enumerate().filter(move |(_, trigger)| {
            let beyond = level
                .trigger_face(trigger)
                .and_then(|(room, face)| room.portals[face.portal?].room);
            beyond.is_some_and(|beyond| area(trigger.room) == from && area(beyond) == to)
        });
        triggers.map(|(number, _)| number)
    }

    /// Fires the triggers on a wall that something has hit. Bumping a portal does not count.
    pub(crate) fn hit_triggers(&mut self, room: usize, face: usize, by: Handle) {
        if self.level().rooms[room].faces[face].portal.is_none() {
            for number in self.triggers_on(room, face).collect::<Vec<_>>() {
                self.fire_trigger(number, by);
            }
        }
    }

    /// Fires the triggers that a move has crossed, each once and in their order.
    pub(crate) fn fire_crossed(&mut self, mut triggers: Vec<usize>, by: Handle) {
        triggers.sort_unstable();
        triggers.dedup();
        for number in triggers {
            self.fire_trigger(number, by);
        }
    }

    fn fire_trigger(&mut self, number: usize, by: Handle) {
        let trigger = &self.fixed.level.triggers[number];
        let (room, face) = (trigger.room, trigger.face);
        let is_off = self.triggers[number].intersects(TriggerFlags::DISABLED | TriggerFlags::SPENT);
        if is_off || !trigger.activators.intersects(self.activator(by)) {
            return;
        }
        self.report(Happening::TriggerFired(number));
        self.raise(Receiver::Trigger(number), Event::Collide(by));
        if self.triggers[number].contains(TriggerFlags::ONCE) {
            self.triggers[number] |= TriggerFlags::SPENT;
            if self.level().rooms[room].faces[face].portal.is_none() {
                self.destroy_face(room, face);
            }
        }
        self.trigger_fired_for_goals(number);
    }

    fn activator(&self, handle: Handle) -> Activators {
        let type_of = |handle| self.object(handle).map(|object| object.object_type());
        match (type_of(handle), type_of(self.owner(handle))) {
            (Some(ObjectType::PLAYER), _) => Activators::PLAYER,
            (Some(ObjectType::ROBOT | ObjectType::BUILDING), _) => Activators::ROBOT,
            (Some(ObjectType::CLUTTER), _) => Activators::CLUTTER,
            (Some(SHOT), Some(ObjectType::PLAYER)) => Activators::PLAYER_SHOT,
            (Some(SHOT), Some(ObjectType::ROBOT | ObjectType::BUILDING)) => Activators::ROBOT_SHOT,
            _ => Activators::empty(),
        }
    }
}
