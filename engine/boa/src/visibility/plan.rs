//! The level seen from above: the gates that a line's shadow must cross, and the columns that it
//! must miss.
//!
//! A shadow is `v = intercept + slope × u`, with a slope from 0 to 1 in one of four charts. Those
//! that pass above or below a point form a half-plane of (slope, intercept), so a set of them is
//! a convex polygon, which is far cheaper to cut than the four-dimensional sets of `proof`.

use glam::{DVec2, DVec3, Vec3Swizzles, dvec2};

use super::margins::{EMPTY, PLAN_RIM, SEALED, UPRIGHT};
use super::polygon::{Polygon, edges, span};
use super::space::{Gate, Space};

/// The `u` and `v` axes, in x and z. One way or the other, every shadow runs along `+u` in one.
const CHARTS: [[DVec2; 2]; 4] = [
    [DVec2::X, DVec2::Y],
    [DVec2::X, DVec2::NEG_Y],
    [DVec2::Y, DVec2::X],
    [DVec2::Y, DVec2::NEG_X],
];
/// The most corners of a beam. A cut that would make more is left out, which only keeps lines.
const BEAM_CORNERS: usize = 10;
/// The most corners that one column is given.
const COLUMN_CORNERS: usize = 24;

/// A convex set of shadows, as (slope, intercept).
#[derive(Clone, Copy, Debug)]
pub(super) struct Beam {
    corners: [DVec2; BEAM_CORNERS],
    count: usize,
}

/// A shadow must pass below one point and above the other.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gap {
    high: DVec2,
    low: DVec2,
}

/// Joined upright walls that stop every line between two gates of their area whose shadow has
/// corners on both sides.
#[derive(Debug)]
pub(super) struct Column {
    corners: Vec<DVec2>,
    bounds: Gap,
}

#[derive(Debug)]
pub(super) struct Chart {
    axes: [DVec2; 2],
    /// By gate; `None` if no line of this chart crosses it forward.
    pub(super) gaps: Vec<Option<Gap>>,
    /// By gate, those that may follow it.
    pub(super) onward: Vec<Vec<(usize, Gap)>>,
    /// By area.
    pub(super) columns: Vec<Vec<Column>>,
    /// By area, round all its gates.
    pub(super) bounds: Vec<Gap>,
}

impl Gap {
    /// What a shadow must pass through to touch any of `points`.
    fn around(points: impl Iterator<Item = DVec2> + Clone) -> Self {
        let (u, v) = (span(points.clone().map(|it| it.x)), span(points.map(|it| it.y)));
        Self { high: dvec2(u.0 - SEALED, v.1 + SEALED), low: dvec2(u.1 + SEALED, v.0 - SEALED) }
    }

    /// The least and the greatest slope from these bounds on to the `later` ones, if there is any.
    pub(super) fn slopes_to(self, later: Self) -> Option<(f64, f64)> {
        let (flattest, steepest) = (later.low - self.high, later.high - self.low);
        let least = (flattest.y / flattest.x).max(0.0);
        let greatest = if steepest.x > 0.0 { (steepest.y / steepest.x).min(1.0) } else { 1.0 };
        (flattest.x > 0.0 && steepest.y > 0.0 && least <= greatest).then_some((least, greatest))
    }
}

impl Beam {
    pub(super) fn through(gap: Gap) -> Option<Self> {
        let ends = [gap.high, gap.low].into_iter().flat_map(|end| [end.y, end.y - end.x]);
        let (least, most) = span(ends);
        let mut all = Self { corners: [DVec2::ZERO; BEAM_CORNERS], count: 4 };
        let corners = [(0.0, least), (1.0, least), (1.0, most), (0.0, most)];
        all.corners[..4].copy_from_slice(&corners.map(DVec2::from));
        all.within(gap)
    }

    fn corners(&self) -> &[DVec2] {
        &self.corners[..self.count]
    }

    pub(super) fn slopes(&self) -> (f64, f64) {
        span(self.corners().iter().map(|corner| corner.x))
    }

    /// The least and the most by which its shadows pass above `point`.
    #[inline(always)]
    pub(super) fn over(&self, point: DVec2) -> (f64, f64) {
        span(self.corners().iter().map(|corner| corner.y + corner.x * point.x - point.y))
    }

    #[inline(always)]
    pub(super) fn within(&self, gap: Gap) -> Option<Self> {
        if self.over(gap.high).0 >= -EMPTY || self.over(gap.low).1 <= EMPTY {
            return None;
        }
        let mut part = *self;
        (part.cut(gap.high, -1.0) && part.cut(gap.low, 1.0)).then_some(part)
    }

    /// Keeps the shadows above `point`, or below it for a `side` of -1. False if there are none.
    fn cut(&mut self, point: DVec2, side: f64) -> bool {
        let margin = |corner: DVec2| side * (corner.y + corner.x * point.x - point.y);
        let (least, most) = span(self.corners().iter().map(|&corner| margin(corner)));
        if most <= EMPTY || least >= 0.0 {
            return most > EMPTY;
        }
        let (mut kept, mut count) = ([DVec2::ZERO; 2 * BEAM_CORNERS], 0);
        let mut from = self.corners[self.count - 1];
        for &to in self.corners() {
            let (here, there) = (margin(from), margin(to));
            if (here < 0.0) != (there < 0.0) {
                kept[count] = from + (to - from) * (here / (here - there));
                count += 1;
            }
            kept[count] = to;
            count += usize::from(there >= 0.0);
            from = to;
        }
        if count <= BEAM_CORNERS {
            self.corners.copy_from_slice(&kept[..BEAM_CORNERS]);
            self.count = count;
        }
        true
    }

    /// Whether no shadow comes near the column.
    #[inline(always)]
    pub(super) fn misses(&self, column: &Column) -> bool {
        self.over(column.bounds.high).0 > 0.0 || self.over(column.bounds.low).1 < 0.0
    }

    /// The parts that pass on either side of the column.
    pub(super) fn beside(self, column: &Column) -> impl Iterator<Item = Self> {
        [1.0, -1.0].into_iter().filter_map(move |side| {
            let mut part = self;
            column.corners.iter().all(|&corner| part.cut(corner, side)).then_some(part)
        })
    }
}

impl Chart {
    pub(super) fn all(space: &Space) -> [Self; 4] {
        let following = |gate: &Gate| -> Vec<usize> {
            let exits = space.areas[gate.to].exits.clone();
            exits.filter(|&exit| space.gates[exit].may_follow(gate)).collect()
        };
        let onward: Vec<_> = space.gates.iter().map(following).collect();
        let columns: Vec<_> = (0..space.areas.len()).map(|area| columns(space, area)).collect();
        CHARTS.map(|axes| Self::new(space, axes, &onward, &columns))
    }

    fn new(
        space: &Space,
        axes: [DVec2; 2],
        onward: &[Vec<usize>],
        columns: &[Vec<Vec<DVec2>>],
    ) -> Self {
        let chart = move |point: DVec2| dvec2(point.dot(axes[0]), point.dot(axes[1]));
        let gap = |gate: &Gate| {
            let corners = gate.polygon.corners.iter().map(|corner| chart(corner.xz()));
            let Some(normal) = upright_normal(&gate.polygon).map(chart) else {
                return Some(Gap::around(corners));
            };
            let leftward =
                |a: &DVec2, b: &DVec2| normal.perp_dot(*a).total_cmp(&normal.perp_dot(*b));
            let (high, low) = (corners.clone().max_by(leftward)?, corners.min_by(leftward)?);
            let rim = DVec2::Y * PLAN_RIM;
            Some(Gap { high: high - rim, low: low + rim })
                .filter(|&gap| Beam::through(gap).is_some())
        };
        let gaps: Vec<_> = space.gates.iter().map(gap).collect();
        let open =
            |exits: &Vec<usize>| exits.iter().filter_map(|&at| Some((at, gaps[at]?))).collect();
        let column = |corners: &Vec<DVec2>| {
            let corners = corners.iter().copied().map(chart);
            Column { bounds: Gap::around(corners.clone()), corners: corners.collect() }
        };
        let bounds = |area| Gap::around(gate_corners(space, area).map(|corner| chart(corner.xz())));
        Self {
            axes,
            onward: onward.iter().map(open).collect(),
            columns: columns.iter().map(|all| all.iter().map(column).collect()).collect(),
            bounds: (0..space.areas.len()).map(bounds).collect(),
            gaps,
        }
    }

    pub(super) fn bounds_of(&self, gate: &Gate) -> Gap {
        let corners = gate.polygon.corners.iter().map(|corner| corner.xz());
        Gap::around(corners.map(|point| dvec2(point.dot(self.axes[0]), point.dot(self.axes[1]))))
    }

    /// A point and the direction, in x and z, of the shadow in the middle of a beam.
    pub(super) fn middle(&self, beam: &Beam) -> (DVec2, DVec2) {
        let mean = beam.corners().iter().sum::<DVec2>() / beam.count as f64;
        (self.axes[1] * mean.y, self.axes[0] + self.axes[1] * mean.x)
    }
}

fn gate_corners<'a>(space: &'a Space, area: usize) -> impl Iterator<Item = DVec3> + Clone + 'a {
    let exits = &space.gates[space.areas[area].exits.clone()];
    exits.iter().flat_map(|gate| gate.polygon.corners.iter().copied())
}

/// The normal in x and z of a polygon whose shadow has no thickness.
fn upright_normal(polygon: &Polygon) -> Option<DVec2> {
    let normal = polygon.plane.normal.xz().try_normalize()?;
    let (least, most) = span(polygon.corners.iter().map(|corner| normal.dot(corner.xz())));
    (most - least <= UPRIGHT && polygon.plane.normal.y.abs() < 0.01).then_some(normal)
}

/// The corners of each column: walls that are as tall as all the area's gates together, and lie
/// behind every one of them, so that a line meets them after it enters and before it leaves.
fn columns(space: &Space, area: usize) -> Vec<Vec<DVec2>> {
    // The faces of buildings stop only those who look at their fronts.
    if area == space.outdoors() {
        return Vec::new();
    }
    let (bottom, top) = span(gate_corners(space, area).map(|corner| corner.y));
    let heights = [bottom + UPRIGHT, top - UPRIGHT];
    let is_inside = |end: DVec2| {
        let edge = heights.map(|y| DVec3::new(end.x, y, end.y));
        space.exits(area).all(|gate| gate.polygon.plane.heights(&edge).1 < -2.0 * SEALED)
    };
    let mut columns: Vec<Vec<DVec2>> = Vec::new();
    let feet = space.areas[area].walls.iter().filter_map(|wall| foot(&wall.polygon, heights));
    for ends in feet.filter(|ends| ends.iter().copied().all(is_inside)) {
        let is_near = |corner: &DVec2| ends.iter().any(|end| end.distance(*corner) <= SEALED);
        let mut joined = ends.to_vec();
        columns.retain(|other| {
            let joins = joined.len() + other.len() <= COLUMN_CORNERS && other.iter().any(is_near);
            joined.extend(other.iter().filter(|corner| joins && !is_near(corner)));
            !joins
        });
        columns.push(joined);
    }
    columns
}

/// The ends of the stretch over which a convex, upright wall covers both heights.
fn foot(wall: &Polygon, heights: [f64; 2]) -> Option<[DVec2; 2]> {
    let (along, anchor) = (upright_normal(wall)?.perp(), wall.corners[0].xz());
    let [lower, upper] = heights.map(|y| {
        let crossings = edges(&wall.corners).filter(|(a, b)| (a.y < y) != (b.y < y));
        span(crossings.map(|(a, b)| along.dot(a.lerp(b, (y - a.y) / (b.y - a.y)).xz() - anchor)))
    });
    let (start, end) = (lower.0.max(upper.0), lower.1.min(upper.1));
    (start < end).then(|| [anchor + along * start, anchor + along * end])
}
