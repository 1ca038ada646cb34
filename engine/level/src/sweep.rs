//! A sphere moving in a straight line against faces.
//!
//! Faces are one-sided, and a sphere that already overlaps one is only kept from going deeper.

use glam::Vec3;

use crate::Bounds;

/// The motion of a sphere's centre.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sweep {
    /// Where the centre starts.
    pub start: Vec3,
    /// Where it ends if nothing is in the way.
    pub end: Vec3,
    /// The sphere's radius. With 0 the sweep is a ray.
    pub radius: f32,
}

/// The first contact of a [`Sweep`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The share of the motion that is done, from 0 to 1.
    pub fraction: f32,
    /// The unit vector from the point of contact to the centre.
    pub normal: Vec3,
    /// The point of the face that is touched.
    pub point: Vec3,
}

impl Sweep {
    /// The box around everything that the sphere passes through.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        Bounds { min: self.start.min(self.end), max: self.start.max(self.end) }.grown(self.radius)
    }

    /// The centre after a share of the motion.
    #[inline]
    pub fn center_at(&self, fraction: f32) -> Vec3 {
        self.start + (self.end - self.start) * fraction
    }

    /// The first contact with the front of a convex polygon whose corners run clockwise.
    #[inline]
    pub fn against_polygon(&self, corners: &[Vec3], normal: Vec3) -> Option<Hit> {
        let height = (self.start - *corners.first()?).dot(normal);
        let descent = (self.start - self.end).dot(normal);
        let reaches_plane = descent > 0.0 && height >= 0.0 && height - descent <= self.radius;
        if !reaches_plane {
            return None;
        }
        let fraction = ((height - self.radius) / descent).clamp(0.0, 1.0);
        let point = self.center_at(fraction) - normal * height.min(self.radius);
        self.against_outline(corners, Hit { fraction, normal, point })
    }

    fn against_outline(&self, corners: &[Vec3], on_plane: Hit) -> Option<Hit> {
        let edges = || corners.iter().zip(corners[1..].iter().chain(corners));
        let is_outside =
            |(&a, &b): (&Vec3, &Vec3)| (b - a).cross(on_plane.point - a).dot(on_plane.normal) < 0.0;
        if !edges().any(is_outside) {
            return Some(on_plane);
        }
        let hits = edges().filter(|&edge| is_outside(edge));
        let hits = hits.filter_map(|(&a, &b)| self.against_edge(a, b));
        hits.min_by(|a, b| a.fraction.total_cmp(&b.fraction))
    }

    /// The first contact with a line segment, its ends included.
    pub fn against_edge(&self, a: Vec3, b: Vec3) -> Option<Hit> {
        let (edge, offset, motion) = (b - a, self.start - a, self.end - self.start);
        let Some(scale) = Some(edge.length_squared().recip()).filter(|s| s.is_finite()) else {
            return self.against_point(a);
        };
        let (along, advance) = (offset.dot(edge) * scale, motion.dot(edge) * scale);
        let (offset, motion) = (offset - edge * along, motion - edge * advance);
        match self.first_within_radius(offset, motion) {
            Some(fraction) => match along + advance * fraction {
                ..0.0 => self.against_point(a),
                share @ ..=1.0 => self.touching(fraction, a + edge * share),
                _ => self.against_point(b),
            },
            // Inside the line's cylinder and not closing on it, only an end can be met.
            None if offset.length_squared() < self.radius * self.radius => match along {
                ..0.0 => self.against_point(a),
                ..=1.0 => None,
                _ => self.against_point(b),
            },
            None => None,
        }
    }

    /// The first contact with a point. For another sphere, add its radius to the sweep's.
    #[inline]
    pub fn against_point(&self, point: Vec3) -> Option<Hit> {
        let fraction = self.first_within_radius(self.start - point, self.end - self.start)?;
        self.touching(fraction, point)
    }

    /// When `offset + fraction * motion`, while shrinking, is first no longer than the radius.
    #[inline]
    fn first_within_radius(&self, offset: Vec3, motion: Vec3) -> Option<f32> {
        let closing = -offset.dot(motion);
        if closing <= 0.0 {
            return None;
        }
        // Working from the closest approach keeps precision on long sweeps.
        let closest = closing / motion.length_squared();
        let slack = self.radius * self.radius - (offset + motion * closest).length_squared();
        let fraction = closest - (slack / motion.length_squared()).sqrt();
        (slack >= 0.0 && fraction <= 1.0).then_some(fraction.max(0.0))
    }

    fn touching(&self, fraction: f32, point: Vec3) -> Option<Hit> {
        let away = (self.center_at(fraction) - point).try_normalize();
        let normal = away.or_else(|| (self.start - self.end).try_normalize())?;
        Some(Hit { fraction, normal, point })
    }
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;

    const FLOOR: [Vec3; 4] =
        [vec3(0., 0., 0.), vec3(0., 0., 10.), vec3(10., 0., 10.), vec3(10., 0., 0.)];

    fn sweep(start: Vec3, end: Vec3) -> Option<Hit> {
        Sweep { start, end, radius: 5.0 }.against_polygon(&FLOOR, Vec3::Y)
    }

    #[test]
    fn a_sphere_stops_one_radius_from_a_face() {
        let hit = sweep(vec3(4., 15., 4.), vec3(4., -5., 4.));
        assert_eq!(hit, Some(Hit { fraction: 0.5, normal: Vec3::Y, point: vec3(4., 0., 4.) }));
        assert_eq!(sweep(vec3(4., 15., 4.), vec3(4., 6., 4.)), None);
    }

    #[test]
    fn faces_are_one_sided() {
        assert_eq!(sweep(vec3(4., -15., 4.), vec3(4., 5., 4.)), None);
        assert_eq!(sweep(vec3(4., -1., 4.), vec3(4., -5., 4.)), None);
    }

    #[test]
    fn an_overlapping_sphere_may_leave_but_not_go_deeper() {
        assert_eq!(sweep(vec3(4., 2., 4.), vec3(4., 9., 4.)), None);
        assert_eq!(sweep(vec3(4., 2., 4.), vec3(4., 1., 4.)).unwrap().fraction, 0.0);
    }

    #[test]
    fn edges_and_corners_are_round() {
        let edge = sweep(vec3(13., 14., 4.), vec3(13., -6., 4.)).unwrap();
        assert!(edge.normal.abs_diff_eq(vec3(0.6, 0.8, 0.0), 1e-5), "{edge:?}");
        let corner = sweep(vec3(13., 14., 13.), vec3(13., -6., 13.)).unwrap();
        assert_eq!(corner.point, vec3(10., 0., 10.));
        assert_eq!(sweep(vec3(14., 14., 14.), vec3(14., -6., 14.)), None);
    }
}
