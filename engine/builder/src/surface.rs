//! A face of a room that is being built.

use glam::{DVec2, DVec3, Vec2};

use crate::material::Material;
use crate::math::{Plane, Pose};
use crate::polygon::Polygon;

/// What a face is to its room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Shell,
    FreeStanding,
    /// One side of the portal with this number in the builder.
    Portal(usize),
    FloatingTrigger,
}

#[derive(Clone, Debug)]
pub(crate) struct Surface {
    pub polygon: Polygon,
    pub material: Material,
    /// Kept apart from the corners, so that cutting leaves the texture where it is.
    pub mapping: [Plane; 2],
    pub role: Role,
    pub trigger: Option<usize>,
}

impl Surface {
    pub(crate) fn new(polygon: Polygon, material: &Material, role: Role) -> Self {
        let mapping = material.map(&polygon.corners, polygon.plane.normal);
        Self { polygon, material: material.clone(), mapping, role, trigger: None }
    }

    /// The same surface on another part of its plane.
    pub(crate) fn on(&self, polygon: Polygon) -> Self {
        Self { polygon, material: self.material.clone(), ..*self }
    }

    pub(crate) fn placed(&self, pose: &Pose) -> Self {
        Self {
            mapping: self.mapping.map(|axis| axis.placed(pose)),
            ..self.on(self.polygon.placed(pose))
        }
    }

    /// Whether it is a part of the shell that nothing refers to, and so may be cut.
    pub(crate) fn is_plain_wall(&self) -> bool {
        self.role == Role::Shell && self.trigger.is_none()
    }

    pub(crate) fn merged(&self, other: &Self) -> Option<Self> {
        let maps_alike = |point: &DVec3| {
            (0..2).all(|axis| {
                (self.mapping[axis].distance(*point) - other.mapping[axis].distance(*point)).abs()
                    < 1e-3
            })
        };
        let alike = self.is_plain_wall()
            && other.is_plain_wall()
            && self.polygon.is_flush_with(&other.polygon)
            && self.material == other.material;
        (alike && other.polygon.corners.iter().all(maps_alike))
            .then(|| self.polygon.merged(&other.polygon))
            .flatten()
            .map(|union| self.on(union))
    }

    /// Gives the texture coordinates of a point, moved by whole repeats to where `f32` is precise.
    pub(crate) fn texture_map(&self) -> impl Fn(DVec3) -> Vec2 + '_ {
        let at = |point: DVec3| DVec2::from(self.mapping.map(|axis| axis.distance(point)));
        let repeats = at(self.polygon.centre()).floor();
        move |point| (at(point) - repeats).as_vec2()
    }
}
