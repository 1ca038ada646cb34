//! Lines, planes and convex polygons, in `f64`.

use glam::DVec3;

use super::margins::{CORNER_GROWTH, FLAT, STRAIGHT, WALL_GROWTH};

/// The points `from + t × along`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    pub(super) from: DVec3,
    pub(super) along: DVec3,
}

impl Line {
    pub(super) fn between(from: DVec3, to: DVec3) -> Self {
        Self { from, along: to - from }
    }

    #[inline(always)]
    pub(super) fn at(&self, t: f64) -> DVec3 {
        self.from + self.along * t
    }

    pub(super) fn reversed(&self) -> Self {
        Self { from: self.from, along: -self.along }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Plane {
    pub(super) normal: DVec3,
    offset: f64,
}

impl Plane {
    /// The plane that suits a loop of corners best, or `None` if the loop has no area.
    pub(super) fn fitted(corners: &[DVec3]) -> Option<Self> {
        let first = *corners.first()?;
        let area: DVec3 = edges(corners).map(|(a, b)| (a - first).cross(b - first)).sum();
        let normal = area.try_normalize()?;
        let (low, high) = span(corners.iter().map(|&corner| normal.dot(corner)));
        Some(Self { normal, offset: (low + high) / 2.0 })
    }

    /// How far `point` lies on the normal's side.
    #[inline(always)]
    pub(super) fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }

    /// The least and greatest height of `points`.
    #[inline(always)]
    pub(super) fn heights(&self, points: &[DVec3]) -> (f64, f64) {
        span(points.iter().map(|&point| self.height(point)))
    }

    /// Whether all `points` are close enough to count as lying in the plane.
    pub(super) fn holds(&self, points: &[DVec3]) -> bool {
        points.iter().all(|&point| self.height(point).abs() <= FLAT)
    }

    /// The `t` at which `line` meets the plane; not finite if it is parallel.
    #[inline(always)]
    pub(super) fn crossing(&self, line: &Line) -> f64 {
        -self.height(line.from) / self.normal.dot(line.along)
    }

    pub(super) fn flipped(&self) -> Self {
        Self { normal: -self.normal, offset: -self.offset }
    }

    /// The plane moved by `distance` along its normal.
    pub(super) fn raised(&self, distance: f64) -> Self {
        Self { normal: self.normal, offset: self.offset + distance }
    }
}

/// A convex polygon. It may be slightly bent, and then `plane` is only near it.
#[derive(Clone, Debug)]
pub(super) struct Polygon {
    /// In the order that makes `(b − a) × (c − b)` point along the normal.
    pub(super) corners: Vec<DVec3>,
    pub(super) plane: Plane,
}

impl Polygon {
    pub(super) fn new(corners: Vec<DVec3>) -> Option<Self> {
        Some(Self { plane: Plane::fitted(&corners)?, corners })
    }

    pub(super) fn is_flat(&self) -> bool {
        self.plane.holds(&self.corners)
    }

    pub(super) fn centre(&self) -> DVec3 {
        self.corners.iter().sum::<DVec3>() / self.corners.len() as f64
    }

    pub(super) fn flipped(&self) -> Self {
        Self { corners: self.corners.iter().rev().copied().collect(), plane: self.plane.flipped() }
    }

    /// Whether `line` passes through, from either side.
    #[inline(always)]
    pub(super) fn is_pierced_by(&self, line: &Line) -> bool {
        let along = line.along * self.plane.normal.dot(line.along);
        let Some(&last) = self.corners.last() else { return false };
        let mut previous = last - line.from;
        self.corners.iter().all(|&corner| {
            let start = std::mem::replace(&mut previous, corner - line.from);
            along.dot(start.cross(previous)) >= 0.0
        })
    }

    /// Drops corners on straight edges. Each ends up within [`STRAIGHT`] of the edge that replaces it.
    pub(super) fn drop_straight_corners(&mut self) {
        let corners = &mut self.corners;
        let count = corners.len();
        let is_near = |from: DVec3, point: DVec3, to: DVec3| {
            let (edge, offset) = (to - from, point - from);
            let share =
                (offset.dot(edge) / edge.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
            offset.distance_squared(edge * share) <= STRAIGHT * STRAIGHT
        };
        // Most corners are far from even the line through their neighbours.
        let [.., mut before, _] = corners[..] else { return };
        let may_be_straight = |(point, to): (DVec3, DVec3)| {
            let from = std::mem::replace(&mut before, point);
            let edge = to - from;
            (point - from).cross(edge).length_squared()
                <= 2.0 * STRAIGHT * STRAIGHT * edge.length_squared()
        };
        if !edges(corners).any(may_be_straight) {
            return;
        }
        let at = |index: usize| corners[index % count];
        let is_on_edge = |from, index, to| is_near(at(from), at(index), at(to));
        let is_straight = |index: usize| is_on_edge(index + count - 1, index, index + 1);
        if !(0..count).any(is_straight) {
            return;
        }
        let start = (0..count).find(|&index| !is_straight(index)).unwrap_or(0);
        let mut kept = Vec::with_capacity(count);
        kept.push(start);
        for index in start + 1..start + count {
            let last = kept[kept.len() - 1];
            if !(last + 1..=index).all(|skipped| is_on_edge(last, skipped, index + 1)) {
                kept.push(index);
            }
        }
        *corners = kept.into_iter().map(|index| corners[index % count]).collect();
    }

    /// Whether every corner turns the same way, and the loop goes round once.
    pub(super) fn is_convex(&self) -> bool {
        let (corners, normal) = (&self.corners, self.plane.normal);
        let [first, _, ..] = corners[..] else { return false };
        let [.., a, b] = corners[..] else { return false };
        let mut before = b - a;
        corners.len() >= 3
            && edges(corners).all(|(from, to)| {
                let turn = std::mem::replace(&mut before, to - from).cross(to - from).dot(normal);
                turn > 0.0 && (from - first).cross(to - first).dot(normal) >= 0.0
            })
    }

    /// Pushes the edges outward, so that neighbouring walls overlap.
    pub(super) fn grown(mut self) -> Self {
        let count = self.corners.len();
        let normal = self.plane.normal;
        let outward = |a: DVec3, b: DVec3| (b - a).cross(normal).normalize_or_zero();
        let closing = outward(self.corners[count - 1], self.corners[0]);
        let mut before = closing;
        for index in 0..count {
            let corner = self.corners[index];
            let after = self.corners.get(index + 1).map_or(closing, |&next| outward(corner, next));
            let mitre = (before + after) * (WALL_GROWTH / (1.0 + before.dot(after)).max(1e-9));
            self.corners[index] = corner + mitre.clamp_length_max(CORNER_GROWTH);
            before = after;
        }
        self
    }
}

/// Replaces `kept` with the part of a convex loop on the normal's side of `plane`.
pub(super) fn clip(corners: &[DVec3], plane: &Plane, kept: &mut Vec<DVec3>) {
    kept.clear();
    for (a, b) in edges(corners) {
        let (height_a, height_b) = (plane.height(a), plane.height(b));
        if height_a * height_b < 0.0 {
            kept.push(a.lerp(b, height_a / (height_a - height_b)));
        }
        if height_b >= 0.0 {
            kept.push(b);
        }
    }
}

/// The edges of a loop, starting with the one that closes it.
#[inline(always)]
pub(super) fn edges<T: Copy + Default>(corners: &[T]) -> impl Iterator<Item = (T, T)> {
    let mut previous = corners.last().copied().unwrap_or_default();
    corners.iter().map(move |&corner| (std::mem::replace(&mut previous, corner), corner))
}

/// The least and the greatest of `values`.
#[inline(always)]
pub(super) fn span(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| {
        (super::simd::lesser(value, low), super::simd::greater(value, high))
    })
}
