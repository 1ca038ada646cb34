//! Rays against a shield, with or without its tree.

use glam::{DVec3, Vec3};

use super::{Branch, Shield, Tree};
use crate::field::Bounds;

/// A shot, from `start` along `direction`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    start: DVec3,
    direction: DVec3,
    reach: f64,
}

/// Where a [`Ray`] enters a shield.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The index of the triangle.
    pub triangle: usize,
    /// How far along the ray, in lengths of its direction.
    pub along: f64,
    /// Where, in model space.
    pub point: Vec3,
}

impl Ray {
    /// A ray that stops at `end`.
    pub fn between(start: Vec3, end: Vec3) -> Self {
        Self { start: start.into(), direction: end.as_dvec3() - start.as_dvec3(), reach: 1.0 }
    }

    /// A ray that never stops.
    pub fn unbounded(start: Vec3, direction: Vec3) -> Self {
        Self { start: start.into(), direction: direction.into(), reach: f64::INFINITY }
    }

    /// Whether the ray touches the box. If it does, it touches every box around that one: each
    /// step here rounds monotonically.
    fn touches(&self, bounds: &Bounds) -> bool {
        const ROUNDING: f64 = 1.0 + 1e-9;
        let (mut enters, mut leaves) = (0.0, self.reach);
        for axis in 0..3 {
            let [low, high] =
                [bounds.min, bounds.max].map(|side| f64::from(side[axis]) - self.start[axis]);
            let speed = self.direction[axis];
            if speed != 0.0 {
                let (near, far) = if speed > 0.0 { (low, high) } else { (high, low) };
                (enters, leaves) = (f64::max(enters, near / speed), leaves.min(far / speed));
            } else if low > 0.0 || high < 0.0 {
                return false;
            }
        }
        enters <= leaves * ROUNDING
    }

    fn hit(&self, shield: &Shield, triangle: usize) -> Option<Hit> {
        let corners = shield.corners(triangle)?;
        let [a, b, c] = corners.map(|corner| corner.as_dvec3() - self.start);
        let normal = (b - a).cross(c - a);
        let approach = self.direction.dot(normal);
        let along = a.dot(normal) / approach;
        // Neighbours compute exactly opposite values for a shared edge, so nothing slips between.
        let inside =
            [(a, b), (b, c), (c, a)].iter().all(|(p, q)| self.direction.dot(p.cross(*q)) <= 0.0);
        // The triangle's own box has the last word, so that a tree of boxes cannot disagree.
        let enters = approach < 0.0
            && inside
            && (0.0..=self.reach).contains(&along)
            && self.touches(&Bounds::around(corners));
        enters.then(|| Hit {
            triangle,
            along,
            point: (self.start + self.direction * along).as_vec3(),
        })
    }

    fn nearest(&self, shield: &Shield, triangles: impl Iterator<Item = usize>) -> Option<Hit> {
        let hits = triangles.filter_map(|triangle| self.hit(shield, triangle));
        hits.min_by(|a, b| a.along.total_cmp(&b.along).then(a.triangle.cmp(&b.triangle)))
    }
}

impl Shield {
    /// The nearest place where `ray` enters, found by testing every triangle. Shots leave freely.
    pub fn hit(&self, ray: &Ray) -> Option<Hit> {
        ray.nearest(self, 0..self.triangles.len())
    }
}

impl Tree {
    /// The same as [`Shield::hit`], but faster, provided that [`Tree::fault`] finds nothing.
    pub fn hit(&self, shield: &Shield, ray: &Ray) -> Option<Hit> {
        let mut pending = vec![0];
        let mut candidates = Vec::new();
        // No node of a tree is visited twice, so this only cuts short one edited into a loop.
        for _ in 0..self.nodes.len() {
            let Some(index) = pending.pop() else { break };
            match self
                .nodes
                .get(index)
                .filter(|node| ray.touches(&node.bounds))
                .map(|node| &node.branch)
            {
                Some(Branch::Split { back }) => pending.extend([*back, index + 1]),
                Some(Branch::Leaf(triangles)) => candidates.extend_from_slice(triangles),
                None => {}
            }
        }
        ray.nearest(shield, candidates.into_iter().map(|triangle: u32| triangle as usize))
    }
}
