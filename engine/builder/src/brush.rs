//! Convex volumes, from which shapes are carved.

use glam::{DVec3, Vec2, Vec3, vec2, vec3};

use crate::math::{Bounds, Plane, Pose, TOUCHING, face_axes, sin_cos};
use crate::polygon::Polygon;

/// A convex volume. One that is flat, or has a corner that is not finite, makes [`Builder::build`](crate::Builder::build) fail.
#[derive(Clone, Debug)]
pub struct Brush {
    /// Facing outward.
    pub(crate) sides: Vec<Polygon>,
}

impl Brush {
    /// The box between two opposite corners.
    pub fn cuboid(one: Vec3, other: Vec3) -> Self {
        Self::hull((0..8).map(|bits| {
            Vec3::select(glam::BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0), one, other)
        }))
    }

    /// A convex floor plan of (x, z) points, raised from `bottom` to `top`.
    pub fn prism(plan: &[Vec2], bottom: f32, top: f32) -> Self {
        Self::hull(plan.iter().flat_map(|point| [bottom, top].map(|y| vec3(point.x, y, point.y))))
    }

    /// An upright column or cone about the y axis. `rings` holds (height, distance of the sides from the axis); one side faces +z.
    pub fn column(sides: usize, rings: &[(f32, f32)]) -> Self {
        Self::hull(rings.iter().flat_map(|&(y, radius)| {
            regular_outline(sides, radius).into_iter().map(move |point| vec3(point.x, y, point.y))
        }))
    }

    /// A convex section of (right, up) points, swept from one point to another.
    pub fn beam(section: &[Vec2], from: Vec3, to: Vec3) -> Self {
        let length = from.distance(to);
        let local = section.iter().flat_map(|point| [point.extend(0.0), point.extend(length)]);
        Self::hull(local).placed(Pose::at(from).facing(to))
    }

    /// The smallest convex volume that holds all of `points`. Meant for some dozens of them.
    pub fn hull(points: impl IntoIterator<Item = Vec3>) -> Self {
        let points: Vec<DVec3> = points.into_iter().map(|point| point.as_dvec3()).collect();
        let mut sides: Vec<Polygon> = Vec::new();
        if !points.iter().all(|point| point.is_finite()) {
            return Self { sides };
        }
        for (first, &a) in points.iter().enumerate() {
            for (second, &b) in points.iter().enumerate().skip(first + 1) {
                for &c in &points[second + 1..] {
                    let Some(plane) = supporting_plane([a, b, c], &points) else { continue };
                    if !sides.iter().any(|side| {
                        [a, b, c].iter().all(|&point| side.plane.distance(point).abs() <= TOUCHING)
                    }) {
                        sides.extend(side_in(plane, &points));
                    }
                }
            }
        }
        Self { sides }
    }

    /// The same volume, turned and moved.
    #[must_use]
    pub fn placed(&self, pose: impl Into<Pose>) -> Self {
        let pose = pose.into();
        Self { sides: self.sides.iter().map(|side| side.placed(&pose)).collect() }
    }

    pub(crate) fn has_volume(&self) -> bool {
        self.sides.len() >= 4
    }

    pub(crate) fn planes(&self) -> Vec<Plane> {
        self.sides.iter().map(|side| side.plane).collect()
    }

    pub(crate) fn bounds(&self) -> Bounds {
        Bounds::of(self.sides.iter().flat_map(|side| side.corners.iter().copied()))
    }
}

/// A regular polygon whose sides lie `radius` from the origin, one of them square to the second axis.
pub fn regular_outline(sides: usize, radius: f32) -> Vec<Vec2> {
    let step = 360.0 / sides as f32;
    let reach = radius / sin_cos(step / 2.0).1;
    (0..sides).map(|side| Vec2::from(sin_cos(step * (side as f32 + 0.5))) * reach).collect()
}

/// A rectangle about the origin with `bevel` cut off each corner.
pub fn bevelled_outline(width: f32, height: f32, bevel: f32) -> Vec<Vec2> {
    let (x, y) = (width / 2.0, height / 2.0);
    let half = [vec2(x - bevel, y), vec2(x, y - bevel), vec2(x, bevel - y), vec2(x - bevel, -y)];
    let mut outline: Vec<Vec2> = half.into_iter().chain(half.map(|point| -point)).collect();
    outline.dedup();
    outline
}

/// The plane through three points, facing outward, unless it has points on both sides.
fn supporting_plane([a, b, c]: [DVec3; 3], points: &[DVec3]) -> Option<Plane> {
    let across = (b - a).cross(c - a);
    if across.length_squared() < TOUCHING * TOUCHING {
        return None;
    }
    let plane = Plane::through(a, across.normalize());
    [plane, plane.flipped()]
        .into_iter()
        .find(|plane| points.iter().all(|&point| plane.distance(point) <= TOUCHING))
}

/// The convex outline of the points in `plane`, by the monotone chain.
fn side_in(plane: Plane, points: &[DVec3]) -> Option<Polygon> {
    // An odd direction, so that no two points tie in the order.
    let (right, up) = face_axes(plane.normal);
    let order = right + up * 0.317_283;
    let mut flat: Vec<DVec3> =
        points.iter().copied().filter(|&point| plane.distance(point).abs() <= TOUCHING).collect();
    flat.sort_by(|a, b| a.dot(order).total_cmp(&b.dot(order)));
    let chain = |points: &mut dyn Iterator<Item = DVec3>| {
        let mut chain: Vec<DVec3> = Vec::new();
        for point in points {
            while let [.., a, b] = chain[..]
                && (b - a).cross(point - b).dot(plane.normal) <= TOUCHING * a.distance(point)
            {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        chain
    };
    let corners =
        [chain(&mut flat.iter().copied()), chain(&mut flat.iter().rev().copied())].concat();
    (corners.len() >= 3).then_some(Polygon { corners, plane })
}
