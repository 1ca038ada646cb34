//! Faces cut into flat, convex pieces, under a tree of boxes.

use adit_level::sweep::{Hit, Sweep};
use adit_level::{Bounds, BoxTree};
use glam::Vec3;

/// A face that strays less than this from flat and convex is kept whole.
const TOLERANCE: f32 = 0.01;
/// Beyond this, coordinates are damage, and their products would overflow.
pub(crate) const FARTHEST: f32 = 1e6;

/// A flat, convex part of a face.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    pub(crate) corners: Box<[Vec3]>,
    pub(crate) normal: Vec3,
    pub(crate) face: usize,
    pub(crate) bounds: Bounds,
}

impl Piece {
    fn new(corners: &[Vec3], normal: Vec3, face: usize) -> Self {
        let bounds = Bounds::around(corners.iter().copied());
        Self { corners: corners.into(), normal, face, bounds }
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

    pub(crate) fn hit(&self, sweep: &Sweep) -> Option<Hit> {
        sweep.against_polygon(&self.corners, self.normal)
    }

    /// Its area, along its normal.
    pub(crate) fn area_vector(&self) -> Vec3 {
        area_vector(&self.corners) / 2.0
    }

    /// The share of the view from a point that it fills. Negative from behind.
    pub(crate) fn share_of_view(&self, point: Vec3) -> f32 {
        let ray = |corner: Vec3| (corner - point).normalize_or_zero();
        let half_angle = |pair: &[Vec3]| {
            let [a, b, c] = [self.corners[0], pair[0], pair[1]].map(ray);
            libm::atan2f(a.dot(c.cross(b)), 1.0 + a.dot(b) + b.dot(c) + c.dot(a))
        };
        self.corners[1..].windows(2).map(half_angle).sum::<f32>() / std::f32::consts::TAU
    }

    /// How far a point is in front of the piece's plane.
    pub(crate) fn height(&self, point: Vec3) -> f32 {
        (point - self.corners[0]).dot(self.normal)
    }

    /// How far a point is inside the outline, seen along the normal. Negative outside.
    pub(crate) fn inset(&self, point: Vec3) -> f32 {
        let ends = self.corners.iter().zip(self.corners.iter().cycle().skip(1));
        let depths = ends
            .filter_map(|(&a, &b)| Some(self.normal.cross(b - a).try_normalize()?.dot(point - a)));
        depths.fold(f32::INFINITY, f32::min)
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
    const SLACK: f32 = 0.25;

    pub(crate) fn new(sweep: &Sweep) -> Self {
        let step = sweep.end - sweep.start;
        let inverse = step.recip().clamp(Vec3::splat(-1e20), Vec3::splat(1e20));
        let bounds = sweep.bounds().grown(Self::SLACK);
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
        if reach.bounds.overlaps(self.bounds) {
            self.tree.along(reach.start, reach.step, reach.radius, 0.0..1.0, |index| {
                visit(&self.pieces[index]);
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
