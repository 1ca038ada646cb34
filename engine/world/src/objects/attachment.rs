//! Objects that ride on others.

use adit_level::{Handle, Location, ObjectType};
use glam::{Mat3, Vec3};
use serde::{Deserialize, Serialize};

use super::store::LONGEST_CHAIN;
use super::{Object, Pose};
use crate::space::cell_under;
use crate::space::mesh::is_sane;
use crate::{MOST_OBJECTS, World};

/// Turns a frame to face the other way.
const ABOUT_FACE: Pose = Pose::new(Vec3::ZERO, Mat3::from_cols(Vec3::NEG_X, Vec3::Y, Vec3::NEG_Z));

/// How a child meets its parent's attachment point.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Joint {
    /// With this attachment point of its own, turned to face the parent's.
    Aligned(usize),
    /// With this attachment point of its own, keeping its angle to the parent.
    Free(usize),
    /// With its centre this fraction of its radius away, keeping its own orientation.
    Radius(f32),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Attachment {
    parent: Handle,
    point: usize,
    joint: Joint,
    /// The child's orientation in the parent's frame when they were joined.
    turn: Mat3,
}

impl World {
    /// Fixes `child` to an attachment point of `parent`. An object whose model is not mounted has
    /// every point at its centre. Fails if a point is missing or taken, and with a
    /// warning if it would close a loop or make a chain of more than 32.
    pub fn attach(&mut self, parent: Handle, point: usize, child: Handle, joint: Joint) -> bool {
        let (Some(carrier), Some(rider)) = (self.object(parent), self.object(child)) else {
            return false;
        };
        let has = |object: &Object, point| {
            object.kind.shape.is_none() || self.attachment_point(object, point).is_some()
        };
        let fits = match joint {
            Joint::Aligned(own) | Joint::Free(own) => has(rider, own),
            Joint::Radius(fraction) => fraction.is_finite(),
        };
        let is_free = self.attached_child(parent, point).is_none_or(|other| other == child);
        if !(fits && has(carrier, point) && is_free) {
            return false;
        }
        let turn = carrier.orientation().transpose() * rider.orientation();
        let depth = |handle| self.carriers(handle).count();
        let deepest = self.attached_descendants(child).into_iter().map(depth).max();
        let below = deepest.map_or(0, |deepest| deepest.saturating_sub(depth(child)));
        if self.carriers(parent).any(|up| up == child) || depth(parent) + below >= LONGEST_CHAIN {
            self.warn_once("a script attaches objects in a loop or without end, which is refused");
            return false;
        }
        self.detach(child);
        if let Some(rider) = self.object_mut(child) {
            rider.attachment = Some(Attachment { parent, point, joint, turn });
        }
        self.object_mut(parent).into_iter().for_each(|carrier| carrier.riders.push(child));
        self.weigh_down(child, 1.0);
        self.carry(child);
        self.bring_riders(child);
        true
    }

    /// Makes an object from the page of this name and attaches it, aligned, by its point `plug`.
    pub fn attach_new(
        &mut self,
        parent: Handle,
        point: usize,
        kind_name: &str,
        plug: usize,
    ) -> Option<Handle> {
        let (carrier, data) = (self.object(parent)?, self.data());
        if data.generic(kind_name).is_none() && data.has_game_table() {
            return None;
        }
        let (pose, location) = (carrier.pose, carrier.location);
        let child = self.create(ObjectType::CLUTTER, kind_name, pose, location, Some(parent))?;
        self.attach(parent, point, child, Joint::Aligned(plug));
        Some(child)
    }

    /// Adds an object's mass to all that carry it, or with a `sign` of -1 takes it away again.
    fn weigh_down(&mut self, child: Handle, sign: f32) -> Option<()> {
        let mass = Some(self.object(child)?.physics.mass).filter(|mass| mass.is_normal())?;
        for carrier in self.carriers(child).skip(1).collect::<Vec<_>>() {
            let physics = &mut self.object_mut(carrier)?.physics;
            physics.mass = (physics.mass + sign * mass).max(0.0);
        }
        Some(())
    }

    /// Frees an object from the one that it rides on.
    pub fn detach(&mut self, child: Handle) {
        let Some(parent) = self.attached_parent(child) else { return };
        self.weigh_down(child, -1.0);
        if let Some(carrier) = self.object_mut(parent) {
            carrier.riders.retain(|&rider| rider != child);
        }
        if let Some(object) = self.object_mut(child) {
            (object.attachment, object.resting_under) = (None, None);
        }
    }

    /// Frees everything that rides on an object.
    pub fn detach_children(&mut self, parent: Handle) {
        for child in self.attached_children(parent).collect::<Vec<_>>() {
            self.detach(child);
        }
    }

    /// The objects that ride on one, in the order in which they were attached.
    pub fn attached_children(&self, parent: Handle) -> impl Iterator<Item = Handle> {
        let riders = self.object(parent).into_iter().flat_map(|carrier| &carrier.riders).copied();
        riders.filter(move |&rider| self.attached_parent(rider) == Some(parent))
    }

    /// What rides on an object, what rides on that, and so on. Each comes after its carrier.
    pub(crate) fn attached_descendants(&self, parent: Handle) -> Vec<Handle> {
        let mut found: Vec<_> = self.attached_children(parent).collect();
        let mut next = 0;
        while next < found.len() && found.len() < MOST_OBJECTS {
            found.extend(self.attached_children(found[next]));
            next += 1;
        }
        found
    }

    /// The object on one of `parent`'s attachment points.
    pub fn attached_child(&self, parent: Handle, point: usize) -> Option<Handle> {
        let point_of = |&child: &Handle| Some(self.object(child)?.attachment?.point);
        self.attached_children(parent).find(|child| point_of(child) == Some(point))
    }

    /// The object that `child` rides on.
    pub fn attached_parent(&self, child: Handle) -> Option<Handle> {
        Some(self.object(child)?.attachment?.parent)
    }

    pub(crate) fn attachment_root(&self, handle: Handle) -> Handle {
        self.carriers(handle).last().unwrap_or(handle)
    }

    /// Whether two objects are one, or belong to one group of attached parts.
    #[inline]
    pub(crate) fn are_joined(&self, one: &Object, other: &Object) -> bool {
        let root =
            |it: &Object| it.attachment.map_or(it.handle, |_| self.attachment_root(it.handle));
        root(one) == root(other)
    }

    /// An object, what it rides on, and so on.
    fn carriers(&self, handle: Handle) -> impl Iterator<Item = Handle> {
        let parent = |&child: &Handle| self.attached_parent(child);
        std::iter::successors(Some(handle), parent).take(LONGEST_CHAIN)
    }

    pub(crate) fn carry_attached(&mut self) {
        for root in self.objects.handles(|o| !o.riders.is_empty() && o.attachment.is_none()) {
            self.carry_riders(root);
        }
    }

    pub(crate) fn carry_riders(&mut self, parent: Handle) {
        if self.object(parent).is_some_and(|object| !object.riders.is_empty()) {
            self.attached_descendants(parent).into_iter().for_each(|rider| _ = self.carry(rider));
        }
    }

    /// Takes what rides on an object along on a jump.
    pub(super) fn bring_riders(&mut self, parent: Handle) {
        for rider in self.attached_descendants(parent) {
            self.carry(rider);
            self.object_mut(rider).into_iter().for_each(|o| o.previous = (o.pose, o.location));
        }
    }

    /// Where a rider sits, in its carrier's frame. `turn` is its angle at a free joint.
    pub(crate) fn seat(
        &self,
        carrier: &Object,
        point: usize,
        rider: &Object,
        joint: Joint,
        turn: Mat3,
    ) -> Pose {
        let socket = self.attachment_point(carrier, point).unwrap_or(Pose::IDENTITY);
        match joint {
            Joint::Aligned(own) => {
                let plug = self.attachment_point(rider, own).unwrap_or(ABOUT_FACE);
                socket.carrying(ABOUT_FACE).carrying(plug.inverse())
            }
            Joint::Free(own) => {
                let plug = self.attachment_point(rider, own).unwrap_or(Pose::IDENTITY);
                Pose::new(socket.position - turn * plug.position, turn)
            }
            Joint::Radius(fraction) => {
                let offset = socket.orientation.z_axis * fraction * rider.radius;
                let own = carrier.orientation().transpose() * rider.orientation();
                Pose::new(socket.position + offset, own)
            }
        }
    }

    fn carry(&mut self, child: Handle) -> Option<()> {
        let rider = self.object(child)?;
        let Attachment { parent, point, joint, turn } = rider.attachment?;
        let carrier = self.object(parent)?;
        let local = self.seat(carrier, point, rider, joint, turn);
        let Pose { position, orientation } = carrier.pose.carrying(local);
        let pose = Pose::new(position, crate::angles::tidy(orientation));
        let outdoors = || Location::Terrain(cell_under(pose.position));
        let location = carrier.location.room().map_or_else(outdoors, Location::Room);
        let velocity = carrier.velocity;
        let rider = self.object_mut(child).filter(|_| is_sane(pose.position))?;
        (rider.pose, rider.location, rider.velocity) = (pose, location, velocity);
        Some(())
    }
}
