//! Replaces pieces of an opening by their convex hull where that adds next to nothing.
//!
//! Real portals are concave by a hair, or cut into pieces that share no vertices. Each piece
//! multiplies the sequences to search, and an opening may safely be taken too large.

use glam::DVec3;

use super::polygon::{Polygon, edges};

/// A hull may add the area of a strip this wide along its rim.
const GENEROSITY: f64 = 0.02;
/// Trying all pairs stops being worth it.
const MOST_PIECES: usize = 48;

/// A flat, convex part of an opening.
pub(super) struct Opening {
    pub(super) polygon: Polygon,
    /// The area of the portal faces in it.
    open_area: f64,
    /// Whether all of it is portal.
    pub(super) is_exact: bool,
}

/// Covers `pieces` with as few openings as it can.
pub(super) fn covering(pieces: impl Iterator<Item = Polygon>) -> Vec<Opening> {
    let exact = |polygon| Opening { open_area: area(&polygon), polygon, is_exact: true };
    let mut openings: Vec<Opening> = pieces.map(exact).collect();
    if openings.len() > 1
        && let Some(whole) = hull_of(&openings.iter().collect::<Vec<_>>())
    {
        return vec![whole];
    }
    while openings.len() <= MOST_PIECES {
        let mut pairs = (0..openings.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        let joined = pairs.find_map(|(a, b)| Some((a, b, hull_of(&[&openings[a], &openings[b]])?)));
        let Some((a, b, hull)) = joined else { break };
        openings[a] = hull;
        openings.remove(b);
    }
    openings
}

fn hull_of(parts: &[&Opening]) -> Option<Opening> {
    // A sliver's own plane means little.
    let plane = parts.iter().max_by(|a, b| a.open_area.total_cmp(&b.open_area))?.polygon.plane;
    if parts.iter().any(|part| part.polygon.plane.normal.dot(plane.normal) <= 0.0) {
        return None;
    }
    let points: Vec<DVec3> = parts.iter().flat_map(|part| &part.polygon.corners).copied().collect();
    let mut polygon = Polygon::new(convex_hull(points.clone(), plane.normal))?;
    let open_area: f64 = parts.iter().map(|part| part.open_area).sum();
    let rim: f64 = edges(&polygon.corners).map(|(a, b)| a.distance(b)).sum();
    let fits = polygon.plane.holds(&points) && area(&polygon) - open_area <= GENEROSITY * rim;
    polygon.drop_straight_corners();
    (fits && polygon.is_convex()).then_some(Opening { polygon, open_area, is_exact: false })
}

fn area(polygon: &Polygon) -> f64 {
    let first = polygon.corners[0];
    let doubled = |(a, b): (DVec3, DVec3)| (a - first).cross(b - first).dot(polygon.plane.normal);
    edges(&polygon.corners).map(doubled).sum::<f64>() / 2.0
}

/// The outline of `points` as seen along `normal`: the lower chain, then the upper.
fn convex_hull(mut points: Vec<DVec3>, normal: DVec3) -> Vec<DVec3> {
    let (right, up) = normal.any_orthonormal_pair();
    // A direction that no wall follows, so that rounding cannot shuffle the points of an edge.
    let across = right * 0.831 + up * 0.557;
    points.sort_by(|a, b| a.dot(across).total_cmp(&b.dot(across)));
    let mut hull: Vec<DVec3> = Vec::new();
    for _ in 0..2 {
        let start = hull.len();
        for &point in &points {
            while let [.., a, b] = hull[start..]
                && (b - a).cross(point - b).dot(normal) <= 0.0
            {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        points.reverse();
    }
    hull
}

#[cfg(test)]
mod tests {
    use super::*;

    fn strip(left: f64, right: f64, top: f64) -> Polygon {
        let corners = [[left, 0.0], [right, 0.0], [right, top], [left, top]];
        Polygon::new(corners.map(|[x, y]| DVec3::new(x, y, 7.0)).to_vec()).unwrap()
    }

    #[test]
    fn pieces_join_across_a_crack_but_not_across_a_wall() {
        let pieces = [strip(0.0, 10.0, 10.0), strip(25.0, 30.0, 10.0), strip(10.01, 20.0, 10.0)];
        let areas: Vec<f64> =
            covering(pieces.into_iter()).iter().map(|o| area(&o.polygon)).collect();
        assert_eq!(areas, [200.0, 50.0]);
        assert_eq!(covering([strip(0.0, 10.0, 10.0), strip(10.0, 20.0, 5.0)].into_iter()).len(), 2);
    }
}
