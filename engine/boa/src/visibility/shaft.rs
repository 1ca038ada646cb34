//! A shaft: all lines from one parallelogram to another.
//!
//! On which side a line passes an edge is linear in each of its two end points. So is its value
//! for any line of the shaft a blend of its values for the sixteen lines from corner to corner,
//! with weights that depend on the line alone.

use glam::DVec3;

use super::polygon::{Line, Plane, Polygon, edges, span};
use super::row::Row;

/// The points `origin + u × sides[0] + v × sides[1]`, for `u` and `v` from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Patch {
    origin: DVec3,
    sides: [DVec3; 2],
}

impl Patch {
    /// The smallest rectangle around a flat polygon.
    pub(super) fn around(polygon: &Polygon) -> Self {
        let (normal, first) = (polygon.plane.normal, polygon.corners[0]);
        let anchor = first - normal * polygon.plane.height(first);
        let along_edge = |(a, b): (DVec3, DVec3)| {
            let up = normal.cross(b - a).try_normalize()?;
            let axes = [up.cross(normal), up];
            let [x, y] =
                axes.map(|axis| span(polygon.corners.iter().map(|&p| axis.dot(p - anchor))));
            let origin = anchor + axes[0] * x.0 + axes[1] * y.0;
            let sides = [axes[0] * (x.1 - x.0), axes[1] * (y.1 - y.0)];
            Some(((x.1 - x.0) * (y.1 - y.0), Self { origin, sides }))
        };
        let smallest =
            edges(&polygon.corners).filter_map(along_edge).min_by(|a, b| a.0.total_cmp(&b.0));
        smallest.map_or(Self { origin: anchor, sides: [DVec3::ZERO; 2] }, |(_, patch)| patch)
    }

    #[inline(always)]
    fn at(&self, u: f64, v: f64) -> DVec3 {
        self.origin + self.sides[0] * u + self.sides[1] * v
    }

    #[inline(always)]
    fn corners(&self) -> [DVec3; 4] {
        let (origin, [u, v]) = (self.origin, self.sides);
        [origin, origin + u, origin + v, origin + u + v]
    }
}

#[derive(Clone, Debug)]
pub(super) struct Shaft {
    ends: [Patch; 2],
    /// Plücker coordinates of the corner lines. Moments are about the first corner, which keeps
    /// them small.
    directions: [Row; 3],
    moments: [Row; 3],
}

impl Shaft {
    #[inline(always)]
    pub(super) fn new(ends: [Patch; 2]) -> Self {
        let (near, far) = (ends[0].corners(), ends[1].corners());
        let origin = ends[0].origin;
        let start = [
            Row::new(|corner| near[corner % 4].x - origin.x),
            Row::new(|corner| near[corner % 4].y - origin.y),
            Row::new(|corner| near[corner % 4].z - origin.z),
        ];
        let directions = [
            Row::new(|corner| far[corner / 4].x - near[corner % 4].x),
            Row::new(|corner| far[corner / 4].y - near[corner % 4].y),
            Row::new(|corner| far[corner / 4].z - near[corner % 4].z),
        ];
        let moments = [
            Row::new(|c| start[1].0[c] * directions[2].0[c] - start[2].0[c] * directions[1].0[c]),
            Row::new(|c| start[2].0[c] * directions[0].0[c] - start[0].0[c] * directions[2].0[c]),
            Row::new(|c| start[0].0[c] * directions[1].0[c] - start[1].0[c] * directions[0].0[c]),
        ];
        Self { ends, directions, moments }
    }

    #[inline(always)]
    pub(super) fn line_at(&self, [u, v, s, t]: [f64; 4]) -> Line {
        Line::between(self.ends[0].at(u, v), self.ends[1].at(s, t))
    }

    /// The squared length of the side that coordinate `axis` runs along.
    pub(super) fn size(&self, axis: usize) -> f64 {
        self.ends[axis / 2].sides[axis % 2].length_squared()
    }

    /// The part from `low` to `high` along one coordinate.
    #[inline(always)]
    pub(super) fn narrowed(&self, axis: usize, low: f64, high: f64) -> Self {
        let mut ends = self.ends;
        let end = &mut ends[axis / 2];
        end.origin += end.sides[axis % 2] * low;
        end.sides[axis % 2] *= high - low;
        Self::new(ends)
    }

    /// The condition that a line passes the edge from `a` to `b` on its inner side, by at least
    /// `clearance`. Values are about the distance from the edge for lines along `typical`.
    #[inline(always)]
    pub(super) fn inside_edge(&self, a: DVec3, b: DVec3, typical: DVec3, clearance: f64) -> Row {
        let edge = b - a;
        let inward = typical.cross(edge);
        let least = 1e-3 * edge.length_squared() * typical.length_squared() + f64::MIN_POSITIVE;
        let scale = 1.0 / super::simd::greater(inward.length_squared(), least).sqrt();
        let edge = edge * scale;
        let moment = (a - self.ends[0].origin + inward * (clearance * scale)).cross(edge);
        let ([dx, dy, dz], [mx, my, mz]) = (&self.directions, &self.moments);
        Row::new(|c| {
            (moment.x * dx.0[c] + moment.y * dy.0[c] + moment.z * dz.0[c])
                + (edge.x * mx.0[c] + edge.y * my.0[c] + edge.z * mz.0[c])
        })
    }

    /// The condition that a line meets `first` no later than `second`, given that it crosses
    /// both along their normals.
    #[inline(always)]
    pub(super) fn in_order(&self, first: &Plane, second: &Plane, typical: DVec3) -> Row {
        let heights = |end: &Patch| end.corners().map(|p| [first.height(p), second.height(p)]);
        let (near, far) = (heights(&self.ends[0]), heights(&self.ends[1]));
        let scale = 1.0 / (typical.length() + 1.0);
        Row::new(|c| (near[c % 4][0] * far[c / 4][1] - near[c % 4][1] * far[c / 4][0]) * scale)
    }
}
