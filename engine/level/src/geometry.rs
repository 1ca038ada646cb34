//! What follows from a room's vertices: bounds, normals and centres.

use glam::Vec3;

use crate::{Face, FaceFlags, Portal, Room};

/// A box along the axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    /// The low corner.
    pub min: Vec3,
    /// The high corner.
    pub max: Vec3,
}

impl Bounds {
    /// The box around no points, which contains and overlaps nothing.
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// The smallest box around some points.
    #[inline]
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, min| all.union(Self { min, max: min }))
    }

    /// The smallest box around both.
    #[inline]
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The box with `margin` added on every side.
    #[inline]
    #[must_use]
    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The middle.
    #[inline]
    pub fn center(self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    /// The extent along each axis.
    #[inline]
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// Whether a point is inside or on the surface.
    #[inline]
    pub fn contains(self, point: Vec3) -> bool {
        self.overlaps(Self { min: point, max: point })
    }

    /// Whether the two share a point.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }
}

impl Room {
    /// The positions of a face's corners.
    #[inline]
    pub fn points<'a>(
        &'a self,
        face: &'a Face,
    ) -> impl ExactSizeIterator<Item = Vec3> + DoubleEndedIterator + Clone + 'a {
        face.corners.iter().map(|corner| self.vertices[usize::from(corner.vertex)])
    }

    /// The unit normal on a face's front, as the game finds it: from the corner that spans the
    /// largest triangle. Zero if the face has no area.
    pub fn normal(&self, face: &Face) -> Vec3 {
        let mut points = self.points(face).cycle();
        let (Some(mut a), Some(mut b)) = (points.next(), points.next()) else { return Vec3::ZERO };
        let (mut longest, mut longest_squared) = (Vec3::ZERO, 0.0);
        for c in points.take(face.corners.len()) {
            let cross = (b - a).cross(c - b);
            if cross.length_squared() > longest_squared {
                (longest, longest_squared) = (cross, cross.length_squared());
            }
            (a, b) = (b, c);
        }
        longest.normalize_or_zero()
    }

    /// The box around all vertices.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.vertices.iter().copied())
    }

    /// The mean of all vertices, which need not lie inside the room. Zero if there are none.
    pub fn center(&self) -> Vec3 {
        mean(self.vertices.iter().copied())
    }

    /// The mean of a face's corners.
    pub fn face_center(&self, face: &Face) -> Vec3 {
        mean(self.points(face))
    }

    /// The mean of the corners of a portal's face.
    pub fn portal_center(&self, portal: &Portal) -> Vec3 {
        self.face_center(&self.faces[portal.face])
    }

    /// Whether a face stops movement, as far as the level says. A fly-through texture opens it too.
    pub fn is_solid(&self, face: &Face) -> bool {
        !face.flags.intersects(FaceFlags::FLOATING_TRIGGER | FaceFlags::VOLUMETRIC)
            && face.portal.is_none_or(|portal| self.portals[portal].flags.is_barrier())
    }
}

// Path costs must match the editor's to the bit: add in order, and divide rather than multiply.
fn mean(points: impl ExactSizeIterator<Item = Vec3>) -> Vec3 {
    let count = points.len().max(1) as f32;
    points.fold(Vec3::ZERO, |sum, point| sum + point) / count
}

/// The right and up axes of a surface seen from its front, as lightmaps lay them.
pub fn surface_axes(normal: Vec3) -> (Vec3, Vec3) {
    let forward = -normal;
    let right = Vec3::new(forward.z, 0.0, -forward.x).normalize_or(Vec3::X);
    (right, forward.cross(right))
}
