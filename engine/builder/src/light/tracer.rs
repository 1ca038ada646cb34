//! Rays against the faces of a level, through a tree of boxes.

use adit_level::{Bounds, BoxTree};
use glam::Vec3;

use crate::polygon::Polygon;

/// Covers the rounding of the test against boxes.
const PADDING: f32 = 0.01;
/// Triangles are grown by this share, so that no ray slips between two.
const OVERLAP: f32 = 1e-4;

struct Triangle {
    corner: Vec3,
    sides: [Vec3; 2],
    owner: usize,
}

impl Triangle {
    fn corners(&self) -> [Vec3; 3] {
        [self.corner, self.corner + self.sides[0], self.corner + self.sides[1]]
    }

    /// How far along the ray it is met, from either side.
    #[inline(always)]
    fn distance(&self, origin: Vec3, direction: Vec3) -> Option<f32> {
        let across = direction.cross(self.sides[1]);
        let scale = 1.0 / self.sides[0].dot(across);
        let offset = origin - self.corner;
        let u = offset.dot(across) * scale;
        if !(-OVERLAP..=1.0 + OVERLAP).contains(&u) {
            return None;
        }
        let lever = offset.cross(self.sides[0]);
        let v = direction.dot(lever) * scale;
        let distance = self.sides[1].dot(lever) * scale;
        (v >= -OVERLAP && u + v <= 1.0 + OVERLAP && distance > 0.0).then_some(distance)
    }
}

/// What a ray met.
pub(super) struct Hit {
    pub owner: usize,
    pub distance: f32,
}

pub(super) struct Tracer {
    tree: BoxTree,
    triangles: Vec<Triangle>,
}

impl Tracer {
    pub(super) fn new<'a>(polygons: impl Iterator<Item = (usize, &'a Polygon)>) -> Self {
        let fans = polygons.flat_map(|(owner, polygon)| {
            let corner = polygon.corners[0];
            polygon.corners[1..].windows(2).map(move |pair| Triangle {
                corner: corner.as_vec3(),
                sides: [pair[0], pair[1]].map(|end| (end - corner).as_vec3()),
                owner,
            })
        });
        let triangles: Vec<_> = fans.collect();
        let boxes = triangles.iter().map(|t| Bounds::around(t.corners()).grown(PADDING));
        Self { tree: BoxTree::new(boxes), triangles }
    }

    pub(super) fn nearest(&self, origin: Vec3, direction: Vec3) -> Option<Hit> {
        self.cast::<false>(origin, direction, f32::INFINITY)
    }

    pub(super) fn is_blocked(&self, origin: Vec3, direction: Vec3, reach: f32) -> bool {
        self.cast::<true>(origin, direction, reach).is_some()
    }

    fn cast<const ANY: bool>(&self, origin: Vec3, direction: Vec3, mut reach: f32) -> Option<Hit> {
        let mut hit = None;
        self.tree.along(origin, direction, 0.0, 0.0..reach, |index| {
            let triangle = &self.triangles[index];
            if let Some(distance) = triangle.distance(origin, direction).filter(|&d| d < reach) {
                hit = Some(Hit { owner: triangle.owner, distance });
                reach = if ANY { -1.0 } else { distance };
            }
            reach
        });
        hit
    }
}
