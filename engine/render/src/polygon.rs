//! Measures of convex polygons.

use glam::Vec3;

/// The triangles of a polygon drawn as a fan.
pub(crate) fn triangles(
    points: impl Iterator<Item = Vec3> + Clone,
) -> impl Iterator<Item = [Vec3; 3]> {
    let first = points.clone().next().unwrap_or_default();
    points.clone().skip(1).zip(points.skip(2)).map(move |(b, c)| [first, b, c])
}

pub(crate) fn area_and_centroid(points: impl Iterator<Item = Vec3> + Clone) -> (f32, Vec3) {
    let (area, moment) = triangles(points).fold((0.0, Vec3::ZERO), |(area, moment), [a, b, c]| {
        let piece = (b - a).cross(c - a).length() / 2.0;
        (area + piece, moment + piece * (a + b + c) / 3.0)
    });
    (area, moment / area)
}

/// Whether the line from `eye` along `direction` passes through the front of a triangle.
pub(crate) fn pierces(eye: Vec3, direction: Vec3, triangle: [Vec3; 3]) -> bool {
    let [a, b, c] = triangle.map(|corner| corner - eye);
    [(a, b), (b, c), (c, a)].into_iter().all(|(from, to)| from.cross(to).dot(direction) <= 0.0)
}
