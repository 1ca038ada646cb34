//! The objects of a demo in play, by slot.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Mat3, Vec3};

use crate::{Object, Pose, SLOTS, kind};

/// How long a chain of attached objects may be. A longer one is probably a ring.
const LONGEST_CHAIN: usize = 8;

/// An object in play.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Actor {
    /// What it is. For where it is, see [`crate::State::pose`], which follows attachments.
    pub object: Object,
    /// For a ship, its [`crate::player_flags`].
    pub flags: u32,
    /// Whether a ship has picked it up.
    pub taken: bool,
    /// Whether it has died and left its wreck.
    pub is_wreck: bool,
    /// The angles of its turrets, in turns.
    pub turrets: Vec<f32>,
    /// Changes, from 1 up, whenever it is replaced or teleported.
    pub(super) run: u64,
    /// Its orientation and position in the frame of what it is attached to.
    offset: (Mat3, Vec3),
    pub(super) dying: bool,
    pub(super) leaves_wreck: bool,
    /// The game time at which it goes, in milliseconds.
    deadline: Option<i64>,
}

impl Actor {
    /// Whether there is anything to see of it.
    pub fn is_visible(&self) -> bool {
        let Object { kind, hidden, drawn, .. } = self.object;
        let solid =
            [kind::ROBOT, kind::PLAYER, kind::POWERUP, kind::CLUTTER, kind::BUILDING, kind::DOOR];
        drawn
            && !hidden
            && !self.taken
            && self.flags & crate::player_flags::DEAD == 0
            && solid.contains(&kind)
    }
}

fn milliseconds(time: f32) -> i64 {
    (f64::from(time) * 1000.0) as i64
}

#[derive(Clone, Debug, Default)]
pub(super) struct Actors {
    slots: Vec<Option<Actor>>,
    runs: u64,
    deadlines: BTreeSet<(i64, u16)>,
    /// How many objects other than doors each room holds.
    occupants: BTreeMap<u16, u16>,
}

impl Actors {
    pub(super) fn get(&self, slot: u16) -> Option<&Actor> {
        self.slots.get(usize::from(slot))?.as_ref()
    }

    pub(super) fn get_mut(&mut self, slot: u16) -> Option<&mut Actor> {
        self.slots.get_mut(usize::from(slot))?.as_mut()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Actor> {
        self.slots.iter().flatten()
    }

    pub(super) fn weight(&self) -> usize {
        self.slots.len() * size_of::<Actor>()
    }

    pub(super) fn occupied(&self, room: u16) -> bool {
        self.occupants.contains_key(&room)
    }

    /// Puts an object in its slot, in place of what was there.
    pub(super) fn insert(&mut self, mut object: Object) {
        let slot = object.slot();
        self.remove(slot);
        if !object.pose.is_sound() {
            object.pose.orientation = Mat3::IDENTITY;
        }
        if !object.pose.is_sound() {
            return;
        }
        self.slots.resize(self.slots.len().max(usize::from(slot) + 1).min(SLOTS), None);
        self.runs += 1;
        self.slots[usize::from(slot)] = Some(Actor {
            object,
            flags: 0,
            taken: false,
            is_wreck: false,
            turrets: Vec::new(),
            run: self.runs,
            offset: (Mat3::IDENTITY, Vec3::ZERO),
            dying: false,
            leaves_wreck: false,
            deadline: None,
        });
        self.count(slot, true);
    }

    pub(super) fn remove(&mut self, slot: u16) -> Option<Actor> {
        self.set_deadline(slot, None);
        self.count(slot, false);
        self.slots.get_mut(usize::from(slot))?.take()
    }

    /// Changes an object in a way that may bear on which room it keeps a door open in.
    pub(super) fn change(&mut self, slot: u16, change: impl FnOnce(&mut Actor)) {
        self.count(slot, false);
        self.get_mut(slot).map(change);
        self.count(slot, true);
    }

    fn count(&mut self, slot: u16, present: bool) {
        let counts = |actor: &&Actor| actor.object.kind != kind::DOOR && !actor.taken;
        let room =
            self.get(slot).filter(counts).and_then(|actor| actor.object.pose.location.room());
        let Some(room) = room else { return };
        let count = self.occupants.entry(room).or_default();
        *count = if present { *count + 1 } else { count.saturating_sub(1) };
        if *count == 0 {
            self.occupants.remove(&room);
        }
    }

    /// Moves an object. A powerup that still moves was refused, not taken.
    pub(super) fn place(&mut self, slot: u16, pose: Pose) {
        let Some(actor) = self.get_mut(slot) else { return };
        if actor.object.pose.location == pose.location && !actor.taken {
            actor.object.pose = pose;
        } else {
            self.change(slot, |actor| (actor.object.pose, actor.taken) = (pose, false));
        }
        if let Some(parent) = self.get(slot).and_then(|actor| actor.object.attached_to) {
            self.attach(slot, parent);
        }
    }

    pub(super) fn teleport(&mut self, slot: u16, pose: Pose) {
        self.place(slot, pose);
        self.runs += 1;
        let run = self.runs;
        self.change(slot, |actor| actor.run = run);
    }

    /// Makes `child` keep its present place relative to `parent`. The true attach points are in
    /// the models, which playback does without.
    pub(super) fn attach(&mut self, child: u16, parent: u16) {
        let parent_pose = self.pose(parent).filter(|_| child != parent);
        let Some(actor) = self.get_mut(child) else { return };
        actor.object.attached_to = parent_pose.map(|_| parent);
        if let Some(Pose { position, orientation, .. }) = parent_pose {
            let (inverse, own) = (orientation.transpose(), actor.object.pose);
            actor.offset = (inverse * own.orientation, inverse * (own.position - position));
        }
    }

    pub(super) fn detach(&mut self, child: u16) {
        if let Some(pose) = self.pose(child) {
            self.change(child, |actor| {
                (actor.object.pose, actor.object.attached_to) = (pose, None)
            });
        }
    }

    pub(super) fn pose(&self, slot: u16) -> Option<Pose> {
        let mut carrier = self.get(slot)?;
        let own = carrier.object.pose;
        let (mut turn, mut shift) = (Mat3::IDENTITY, Vec3::ZERO);
        for depth in 0..LONGEST_CHAIN {
            let Some(parent) = carrier.object.attached_to.and_then(|parent| self.get(parent))
            else {
                let Pose { location, position, orientation } = carrier.object.pose;
                let (position, orientation) = (position + orientation * shift, orientation * turn);
                let carried = Pose { location, position, orientation };
                return Some(if depth > 0 && carried.is_sound() { carried } else { own });
            };
            (turn, shift) = (carrier.offset.0 * turn, carrier.offset.0 * shift + carrier.offset.1);
            carrier = parent;
        }
        Some(own)
    }

    pub(super) fn set_deadline(&mut self, slot: u16, time: Option<f32>) {
        let Some(actor) = self.get_mut(slot) else { return };
        let deadline = time.map(milliseconds);
        if let Some(old) = std::mem::replace(&mut actor.deadline, deadline) {
            self.deadlines.remove(&(old, slot));
        }
        self.deadlines.extend(deadline.map(|deadline| (deadline, slot)));
    }

    /// Removes one object whose time is up.
    pub(super) fn pop_expired(&mut self, time: f32) -> Option<Actor> {
        let &(_, slot) = self.deadlines.first().filter(|(due, _)| *due <= milliseconds(time))?;
        self.remove(slot)
    }
}
