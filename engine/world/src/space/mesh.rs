//! Faces cut into flat, convex pieces, under a tree of boxes.

use adit_level::sweep::{Hit, Sweep};
use adit_level::{Bounds, BoxTree};
use glam::Vec3;
use smallvec::SmallVec;

/// A face that strays less than this from flat and convex is kept whole.
const TOLERANCE: f32 = 0.01;
/// Beyond this, coordinates are damage, and their products would overflow.
pub(crate) const FARTHEST: f32 = 1e6;

/// Which sides of a face stop a sweep.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sides {
    Front,
    Both,
}

/// A flat, convex part of a face.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    /// The corners, and then for the edge from each the unit vector that points inside, or zero.
    outline: SmallVec<[Vec3; 8]>,
    /// The first corner, at hand.
    origin: Vec3,
    pub(crate) normal: Vec3,
    pub(crate) face: usize,
    pub(crate) bounds: Bounds,
}

impl Piece {
    fn new(corners: &[Vec3], normal: Vec3, face: usize) -> Self {
        let bounds = Bounds::around(corners.iter().copied());
        let ends = corners.iter().zip(corners[1..].iter().chain(corners));
        let inward = ends.map(|(&a, &b)| normal.cross(b - a).normalize_or_zero());
        let outline = corners.iter().copied().chain(inward).collect();
        Self { outline, origin: corners[0], normal, face, bounds }
    }

    pub(crate) fn corners(&self) -> &[Vec3] {
        &self.outline[..self.outline.len() / 2]
    }

    /// A point of each edge, and the unit vector that points inside from there.
    #[inline]
    fn edges(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        let (corners, inward) = self.outline.split_at(self.outline.len() / 2);
        corners.iter().copied().zip(inward.iter().copied())
    }

    /// A quick test that passes every sweep which touches it, from either side.
    #[inline]
    pub(crate) fn may_touch(&self, sweep: &Sweep) -> bool {
        const ROUNDING: f32 = 0.02;
        let (before, after) = (self.height(sweep.start), self.height(sweep.end));
        let height = if before * after > 0.0 { before.abs().min(after.abs()) } else { 0.0 };
        // The square of the radius of the widest circle that the sphere cuts from the plane.
        let spread = (sweep.radius + ROUNDING).powi(2) - height * height;
        let stays_outside = |(corner, inward): (Vec3, Vec3)| {
            let depths = [sweep.start, sweep.end].map(|at| inward.dot(at - corner));
            depths.iter().all(|&depth| depth < 0.0 && depth * depth > spread)
        };
        spread >= 0.0 && !self.edges().any(stays_outside)
    }

    /// The pieces of a polygon. One without area, or with wild coordinates, has none.
    pub(crate) fn cut(corners: &[Vec3], face: usize) -> Vec<Self> {
        let normal = area_vector(corners).normalize_or_zero();
        if normal == Vec3::ZERO || !corners.iter().all(|&corner| is_sane(corner)) {
            return Vec::new();
        }
        let whole = Self::new(corners, normal, face);
        let flat = corners.iter().all(|&corner| whole.height(corner).abs() < TOLERANCE);
        let convex = corners.iter().all(|&corner| whole.inset(corner) > -TOLERANCE);
        let triangles = match (flat, convex) {
            (true, true) => return vec![whole],
            // The fan is what is drawn.
            (false, true) => corners[1..].windows(2).map(|w| [corners[0], w[0], w[1]]).collect(),
            (_, false) => tile(corners, normal),
        };
        let piece = |triangle: [Vec3; 3]| {
            let own = area_vector(&triangle);
            let normal = if flat { normal } else { own.normalize_or(normal) };
            (own.length() > TOLERANCE * TOLERANCE).then(|| Self::new(&triangle, normal, face))
        };
        triangles.into_iter().filter_map(piece).collect()
    }

    #[inline]
    pub(crate) fn hit(&self, sweep: &Sweep) -> Option<Hit> {
        let (height, descent) =
            (self.height(sweep.start), (sweep.start - sweep.end).dot(self.normal));
        let reaches_plane = (descent > 0.0) & (height >= 0.0) & (height - descent <= sweep.radius);
        (reaches_plane && self.may_touch(sweep))
            .then(|| sweep.against_polygon(self.corners(), self.normal))?
    }

    /// The first contact with its back.
    pub(crate) fn hit_from_behind(&self, sweep: &Sweep) -> Option<Hit> {
        let corners: Vec<Vec3> = self.corners().iter().rev().copied().collect();
        sweep.against_polygon(&corners, -self.normal)
    }

    /// Its area, along its normal.
    pub(crate) fn area_vector(&self) -> Vec3 {
        area_vector(self.corners()) / 2.0
    }

    /// The share of the view from a point that it fills. Negative from behind.
    pub(crate) fn share_of_view(&self, point: Vec3) -> f32 {
        let ray = |corner: Vec3| (corner - point).normalize_or_zero();
        let half_angle = |pair: &[Vec3]| {
            let [a, b, c] = [self.origin, pair[0], pair[1]].map(ray);
            libm::atan2f(a.dot(c.cross(b)), 1.0 + a.dot(b) + b.dot(c) + c.dot(a))
        };
        self.corners()[1..].windows(2).map(half_angle).sum::<f32>() / std::f32::consts::TAU
    }

    /// How far a point is in front of the piece's plane.
    #[inline]
    pub(crate) fn height(&self, point: Vec3) -> f32 {
        (point - self.origin).dot(self.normal)
    }

    /// How far a point is inside the outline, seen along the normal. Negative outside.
    pub(crate) fn inset(&self, point: Vec3) -> f32 {
        let edges = self.edges().filter(|&(_, inward)| inward != Vec3::ZERO);
        edges.map(|(corner, inward)| inward.dot(point - corner)).fold(f32::INFINITY, f32::min)
    }

    /// Whether a point is inside the outline, seen along the normal.
    #[inline]
    pub(crate) fn is_under(&self, point: Vec3) -> bool {
        self.edges().all(|(corner, inward)| inward.dot(point - corner) >= 0.0)
    }
}

/// Whether a point is finite and near enough to compute with.
pub(crate) fn is_sane(point: Vec3) -> bool {
    point.abs().cmplt(Vec3::splat(FARTHEST)).all()
}

/// Twice the area, along the normal. Unlike any one corner's normal it suits concave outlines.
fn area_vector(corners: &[Vec3]) -> Vec3 {
    let Some((&first, rest)) = corners.split_first() else { return Vec3::ZERO };
    rest.windows(2).map(|pair| (pair[0] - first).cross(pair[1] - first)).sum()
}

/// Triangles that tile a concave outline and face the way it does.
fn tile(corners: &[Vec3], normal: Vec3) -> Vec<[Vec3; 3]> {
    let (right, up) = normal.any_orthonormal_pair();
    let flatten = |&corner: &Vec3| [right, up].map(|axis| f64::from(axis.dot(corner - corners[0])));
    let mut indices: Vec<u32> = Vec::new();
    earcut::Earcut::new().earcut(corners.iter().map(flatten), &[], &mut indices);
    let triangle = |indices: &[u32; 3]| {
        let [a, b, c] = indices.map(|index| corners[index as usize]);
        if area_vector(&[a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] }
    };
    indices.as_chunks().0.iter().map(triangle).collect()
}

/// A sweep, prepared for testing against many boxes.
pub(crate) struct Reach {
    pub(crate) bounds: Bounds,
    start: Vec3,
    step: Vec3,
    inverse: Vec3,
    radius: f32,
}

impl Reach {
    /// Covers the rounding of the box test, so that rays find faces that lie in a box's side.
    pub(super) const SLACK: f32 = 0.25;

    #[inline]
    pub(crate) fn bounds_of(sweep: &Sweep) -> Bounds {
        sweep.bounds().grown(Self::SLACK)
    }

    #[inline]
    pub(crate) fn new(sweep: &Sweep) -> Self {
        let step = sweep.end - sweep.start;
        let inverse = step.recip().clamp(Vec3::splat(-1e20), Vec3::splat(1e20));
        let bounds = Self::bounds_of(sweep);
        Self { bounds, start: sweep.start, step, inverse, radius: sweep.radius + Self::SLACK }
    }

    /// Whether the sweep may touch anything in a box.
    #[inline]
    pub(crate) fn meets(&self, bounds: Bounds) -> bool {
        self.bounds.overlaps(bounds) && {
            let Bounds { min, max } = bounds.grown(self.radius);
            let (a, b) = ((min - self.start) * self.inverse, (max - self.start) * self.inverse);
            a.min(b).max_element().max(0.0) <= a.max(b).min_element().min(1.0)
        }
    }
}

/// The pieces of a room or of one part of a model.
#[derive(Clone, Debug)]
pub(crate) struct Mesh {
    pieces: Vec<Piece>,
    bounds: Bounds,
    tree: BoxTree,
}

impl Default for Mesh {
    fn default() -> Self {
        Self { pieces: Vec::new(), bounds: Bounds::EMPTY, tree: BoxTree::default() }
    }
}

impl Mesh {
    pub(crate) fn new(pieces: Vec<Piece>) -> Self {
        let boxes = || pieces.iter().map(|piece| piece.bounds);
        let bounds = boxes().fold(Bounds::EMPTY, Bounds::union);
        Self { bounds, tree: BoxTree::new(boxes()), pieces }
    }

    pub(crate) fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    pub(crate) fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// Visits every piece that the sweep may touch.
    pub(crate) fn near(&self, reach: &Reach, mut visit: impl FnMut(&Piece)) {
        self.indices_near(reach, |index| visit(&self.pieces[index]));
    }

    /// The same by index. Two pieces come in the same order for any sweep.
    pub(crate) fn indices_near(&self, reach: &Reach, mut visit: impl FnMut(usize)) {
        if reach.bounds.overlaps(self.bounds) {
            self.tree.along(reach.start, reach.step, reach.radius, 0.0..1.0, |index| {
                visit(index);
                1.0
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;

    fn drop_at(pieces: &[Piece], x: f32, z: f32) -> Option<f32> {
        let sweep = Sweep { start: vec3(x, 50.0, z), end: vec3(x, -50.0, z), radius: 0.0 };
        pieces.iter().find_map(|piece| piece.hit(&sweep)).map(|hit| hit.point.y)
    }

    #[test]
    fn a_concave_face_covers_its_arms_and_not_its_notch_from_any_first_corner() {
        let plan = [(0., 0.), (0., 30.), (10., 30.), (10., 10.), (30., 10.), (30., 0.)];
        let mut corners = plan.map(|(x, z)| vec3(x, 0.0, z));
        for _ in 0..corners.len() {
            corners.rotate_left(1);
            let pieces = Piece::cut(&corners, 0);
            assert!(drop_at(&pieces, 5.0, 25.0).is_some() && drop_at(&pieces, 25.0, 5.0).is_some());
            assert_eq!(drop_at(&pieces, 15.0, 15.0), None);
        }
    }

    #[test]
    fn a_bent_face_is_solid_where_it_is_drawn() {
        let corners = [Vec3::ZERO, vec3(0., 8., 10.), vec3(10., 0., 10.), vec3(10., 0., 0.)];
        let pieces = Piece::cut(&corners, 0);
        assert!((drop_at(&pieces, 2.0, 7.0).unwrap() - 4.0).abs() < 1e-3);
        assert!(drop_at(&pieces, 7.0, 2.0).unwrap().abs() < 1e-3);
    }

    #[test]
    fn faces_without_area_or_with_wild_corners_are_left_out() {
        for last in [Vec3::X * 2.0, Vec3::NAN, Vec3::splat(1e30)] {
            assert!(Piece::cut(&[Vec3::ZERO, Vec3::X, last], 0).is_empty());
        }
        assert!(Piece::cut(&[], 0).is_empty());
    }
}
