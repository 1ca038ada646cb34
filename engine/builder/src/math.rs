//! Geometry from the four operations and square roots alone, which every platform rounds alike.

use glam::{DMat3, DVec3, Mat3, Vec3};

/// Points closer than this, to each other or to a plane, count as touching.
pub(crate) const TOUCHING: f64 = 0.004;

/// The sine and cosine of an angle in degrees: the same bits on every platform, and exact at right angles.
pub fn sin_cos(degrees: f32) -> (f32, f32) {
    let (sine, cosine) = precise_sin_cos(degrees.into());
    (sine as f32, cosine as f32)
}

fn precise_sin_cos(degrees: f64) -> (f64, f64) {
    let quarters = (degrees / 90.0).round();
    let angle = (degrees - 90.0 * quarters).to_radians();
    let series = |first: u32| {
        (0..8)
            .rev()
            .map(|term| f64::from(first + 2 * term))
            .fold(1.0, |rest, n| 1.0 - rest * angle * angle / (n * (n + 1.0)))
    };
    let (sine, cosine) = (angle * series(2), series(1));
    match (quarters as i64).rem_euclid(4) {
        0 => (sine, cosine),
        1 => (cosine, -sine),
        2 => (-sine, -cosine),
        _ => (-cosine, sine),
    }
}

/// A rotation about the origin followed by a shift.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    rotation: DMat3,
    shift: DVec3,
}

impl Default for Pose {
    fn default() -> Self {
        Self::at(Vec3::ZERO)
    }
}

impl From<Vec3> for Pose {
    fn from(position: Vec3) -> Self {
        Self::at(position)
    }
}

impl Pose {
    /// At `position`, upright and facing +z.
    pub fn at(position: Vec3) -> Self {
        Self { rotation: DMat3::IDENTITY, shift: position.as_dvec3() }
    }

    /// Turns on the spot, in degrees: heading to the right, pitch down, bank to the left.
    #[must_use]
    pub fn turned(self, heading: f32, pitch: f32, bank: f32) -> Self {
        let [(sh, ch), (sp, cp), (sb, cb)] =
            [heading, pitch, bank].map(|angle| precise_sin_cos(angle.into()));
        let turn = DMat3::from_cols(
            DVec3::new(cb * ch + sp * sb * sh, sb * cp, sp * sb * ch - cb * sh),
            DVec3::new(sp * cb * sh - sb * ch, cb * cp, sb * sh + sp * cb * ch),
            DVec3::new(sh * cp, -sp, ch * cp),
        );
        Self { rotation: self.rotation * turn, ..self }
    }

    /// Turns on the spot to face `target`, without banking.
    #[must_use]
    pub fn facing(self, target: Vec3) -> Self {
        let forward = (target.as_dvec3() - self.shift).normalize_or(DVec3::Z);
        let (right, up) = face_axes(-forward);
        Self { rotation: DMat3::from_cols(right, up, forward), ..self }
    }

    /// The pose that `inner` has when it is given relative to this one.
    #[must_use]
    pub fn then(self, inner: Pose) -> Self {
        Self { rotation: self.rotation * inner.rotation, shift: self.carry(inner.shift) }
    }

    /// Where the origin ends up.
    pub fn position(&self) -> Vec3 {
        self.shift.as_vec3()
    }

    /// Right, up and forward, as columns.
    pub fn orientation(&self) -> Mat3 {
        self.rotation.as_mat3()
    }

    /// Where `local` ends up.
    pub fn point(&self, local: Vec3) -> Vec3 {
        self.carry(local.as_dvec3()).as_vec3()
    }

    pub(crate) fn carry(&self, point: DVec3) -> DVec3 {
        self.rotation * point + self.shift
    }

    pub(crate) fn turn(&self, direction: DVec3) -> DVec3 {
        self.rotation * direction
    }
}

/// Right and up for someone who looks at a face, as the game derives them for lightmaps.
pub(crate) fn face_axes(normal: DVec3) -> (DVec3, DVec3) {
    let forward = -normal;
    let right = if forward.x == 0.0 && forward.z == 0.0 {
        DVec3::X
    } else {
        DVec3::new(forward.z, 0.0, -forward.x).normalize()
    };
    (right, forward.cross(right))
}

/// An affine function of position: the signed distance from a plane, or a texture coordinate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Plane {
    pub normal: DVec3,
    pub offset: f64,
}

impl Plane {
    pub(crate) fn through(point: DVec3, normal: DVec3) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    pub(crate) fn distance(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }

    pub(crate) fn flipped(self) -> Self {
        Self { normal: -self.normal, offset: -self.offset }
    }

    pub(crate) fn placed(self, pose: &Pose) -> Self {
        let normal = pose.turn(self.normal);
        Self { normal, offset: self.offset + normal.dot(pose.shift) }
    }
}

/// An axis-aligned box.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub low: DVec3,
    pub high: DVec3,
}

impl Bounds {
    pub(crate) fn of(points: impl IntoIterator<Item = DVec3>) -> Self {
        let empty = Self { low: DVec3::INFINITY, high: DVec3::NEG_INFINITY };
        points
            .into_iter()
            .fold(empty, |all, point| Self { low: all.low.min(point), high: all.high.max(point) })
    }

    pub(crate) fn touches(&self, other: &Self) -> bool {
        (self.low - other.high).max(other.low - self.high).max_element() <= TOUCHING
    }
}

/// The least and the greatest extent of `points` along `axis`.
pub(crate) fn span(points: impl IntoIterator<Item = DVec3>, axis: DVec3) -> (f64, f64) {
    let along = points.into_iter().map(|point| point.dot(axis));
    along.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), at| (low.min(at), high.max(at)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sine_and_cosine_agree_with_the_library_and_are_exact_at_right_angles() {
        for degrees in (-720..=720).map(f64::from) {
            let (sine, cosine) = precise_sin_cos(degrees);
            assert!((sine - degrees.to_radians().sin()).abs() < 1e-14);
            assert!((cosine - degrees.to_radians().cos()).abs() < 1e-14);
        }
        assert_eq!(sin_cos(270.0), (-1.0, 0.0));
    }
}
