//! Objects that ride on others.

use adit_level::Handle;
use glam::{Mat3, Vec3};
use serde::{Deserialize, Serialize};

use super::store::LONGEST_CHAIN;
use super::{Object, Pose};
use crate::World;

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
    /// With its centre this fraction of its radius away.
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
    /// every point at its centre. Fails if a point is missing or taken, or if it would close a loop.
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
        if !(fits && has(carrier, point) && is_free) || self.carriers(parent).any(|h| h == child) {
            return false;
        }
        let turn = carrier.orientation().transpose() * rider.orientation();
        if let Some(rider) = self.object_mut(child) {
            rider.attachment = Some(Attachment { parent, point, joint, turn });
        }
        self.carry(child);
        true
    }

    /// Frees an object from the one that it rides on.
    pub fn detach(&mut self, child: Handle) {
        if let Some(object) = self.object_mut(child) {
            (object.attachment, object.resting_under) = (None, None);
        }
    }

    /// Frees everything that rides on an object.
    pub fn detach_children(&mut self, parent: Handle) {
        for object in self.objects.iter_mut() {
            object.attachment.take_if(|attachment| attachment.parent == parent);
        }
    }

    /// The object on one of `parent`'s attachment points.
    pub fn attached_child(&self, parent: Handle, point: usize) -> Option<Handle> {
        let is_there = |joined: Attachment| (joined.parent, joined.point) == (parent, point);
        self.objects().find(|object| object.attachment.is_some_and(is_there)).map(Object::handle)
    }

    /// The object that `child` rides on.
    pub fn attached_parent(&self, child: Handle) -> Option<Handle> {
        Some(self.object(child)?.attachment?.parent)
    }

    pub(crate) fn attachment_root(&self, handle: Handle) -> Handle {
        self.carriers(handle).last().unwrap_or(handle)
    }

    /// An object, what it rides on, and so on.
    fn carriers(&self, handle: Handle) -> impl Iterator<Item = Handle> {
        let parent = |&child: &Handle| self.attached_parent(child);
        std::iter::successors(Some(handle), parent).take(LONGEST_CHAIN)
    }

    pub(crate) fn carry_attached(&mut self) {
        let mut riders = self.objects.handles(|object| object.attachment.is_some());
        riders.sort_by_cached_key(|&rider| self.carriers(rider).count());
        for rider in riders {
            self.carry(rider);
        }
    }

    fn carry(&mut self, child: Handle) -> Option<()> {
        let rider = self.object(child)?;
        let Attachment { parent, point, joint, turn } = rider.attachment?;
        let carrier = self.object(parent)?;
        let socket = self.attachment_point(carrier, point).unwrap_or(Pose::IDENTITY);
        let local = match joint {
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
                Pose::new(socket.position + offset, turn)
            }
        };
        let pose = carrier.pose.carrying(local);
        let location = self.follow(carrier.position(), carrier.location, pose.position);
        let velocity = carrier.velocity;
        let rider =
            self.object_mut(child).filter(|_| crate::space::mesh::is_sane(pose.position))?;
        (rider.pose, rider.location, rider.velocity) = (pose, location, velocity);
        Some(())
    }
}
