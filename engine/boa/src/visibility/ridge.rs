//! Merges terrain into one occluder.
//!
//! A line that passes through one upright window wholly above the ground and another wholly below
//! it hits the ground, if the terrain between the windows has no hole.

use std::ops::{Range, RangeInclusive};

use glam::DVec3;

use super::ground::{Ground, SPACING, SQUARES};
use super::polygon::{Line, Polygon};

/// How many rows a window may stand from where the line meets the ground.
const FARTHEST_ROW: usize = 16;
/// How many squares a window may reach to either side of the line.
const WIDEST: usize = 24;
/// Far beyond any height that terrain has.
const HEIGHT: f64 = 5000.0;

/// The terrain in rows across the line's main direction.
struct Rows<'a> {
    ground: &'a Ground<'a>,
    line: &'a Line,
    /// The world axes along which rows follow each other, and along which each runs.
    axes: [usize; 2],
}

/// An upright window on one row of height samples.
struct Window {
    row: usize,
    samples: RangeInclusive<usize>,
    /// 1 above the ground, −1 below.
    side: f64,
    /// The height of the line, and how far that is from the ground on this side.
    height: f64,
    gap: f64,
}

/// Windows before and after the point `hit` of `line`, at which it goes into or out of the ground.
pub(super) fn windows(
    ground: &Ground<'_>,
    line: &Line,
    stretch: &Range<f64>,
    hit: f64,
    goes_in: bool,
) -> Option<[Polygon; 2]> {
    let axes = if line.along.x.abs() > line.along.z.abs() { [0, 2] } else { [2, 0] };
    let rows = Rows { ground, line, axes };
    let side = if goes_in { 1.0 } else { -1.0 };
    let mut before = rows.best_window(stretch, hit, -1.0, side)?;
    let mut after = rows.best_window(stretch, hit, 1.0, -side)?;
    if !rows.is_solid_between(&before, &after) {
        return None;
    }
    rows.widen(&mut before, &after);
    rows.widen(&mut after, &before);
    Some([rows.polygon(&before)?, rows.polygon(&after)?])
}

impl Rows<'_> {
    fn as_x_and_z<T>(&self, row: T, sample: T) -> (T, T) {
        if self.axes[0] == 0 { (row, sample) } else { (sample, row) }
    }

    fn gap(&self, window: &Window, sample: usize) -> f64 {
        let (x, z) = self.as_x_and_z(window.row, sample);
        (window.height - self.ground.height(x, z)) * window.side
    }

    /// The window one square wide, on the row where the line is farthest from the ground.
    fn best_window(
        &self,
        stretch: &Range<f64>,
        hit: f64,
        onward: f64,
        side: f64,
    ) -> Option<Window> {
        let [main, across] = self.axes;
        let step = (self.line.along[main] * onward).signum();
        let start = self.line.at(hit)[main] / SPACING;
        let first = if step > 0.0 { start.ceil() } else { start.floor() };
        let on_row = |count: usize| {
            let row = first + step * count as f64;
            let t = (row * SPACING - self.line.from[main]) / self.line.along[main];
            let point = self.line.at(t);
            let sample = point[across] / SPACING;
            let grid = 0.0..SQUARES as f64;
            if !(stretch.contains(&t) && grid.contains(&row) && grid.contains(&sample)) {
                return None;
            }
            let (row, sample) = (row as usize, sample as usize);
            let window =
                Window { row, samples: sample..=sample + 1, side, height: point.y, gap: 0.0 };
            let gap = self.gap(&window, sample).min(self.gap(&window, sample + 1));
            Some(Window { gap, ..window })
        };
        let nearest = on_row(0)?;
        let reachable =
            (0..FARTHEST_ROW).map_while(on_row).take_while(|w| self.is_solid_between(&nearest, w));
        reachable.filter(|window| window.gap > 0.0).max_by(|a, b| a.gap.total_cmp(&b.gap))
    }

    fn is_solid_between(&self, a: &Window, b: &Window) -> bool {
        let rows = a.row.min(b.row)..a.row.max(b.row);
        let samples =
            *a.samples.start().min(b.samples.start())..*a.samples.end().max(b.samples.end());
        let (x, z) = self.as_x_and_z(rows, samples);
        !self.ground.has_hole(x, z)
    }

    /// Widens a window for as long as that costs at most half of its gap.
    fn widen(&self, window: &mut Window, other: &Window) {
        let least_gap = window.gap / 2.0;
        for step in [-1, 1] {
            for _ in 0..WIDEST {
                let (low, high) = (*window.samples.start(), *window.samples.end());
                let next = if step < 0 { low } else { high }.checked_add_signed(step);
                let Some(next) = next.filter(|&next| next <= SQUARES) else { break };
                let gap = window.gap.min(self.gap(window, next));
                let wider = Window { samples: low.min(next)..=high.max(next), gap, ..*window };
                if gap < least_gap || !self.is_solid_between(&wider, other) {
                    break;
                }
                *window = wider;
            }
        }
    }

    fn polygon(&self, window: &Window) -> Option<Polygon> {
        let sill = window.height - window.gap * window.side;
        let corner = |sample: &usize, y: f64| {
            let (x, z) = self.as_x_and_z(window.row, *sample);
            DVec3::new(x as f64 * SPACING, y, z as f64 * SPACING)
        };
        let (low, high, far) = (window.samples.start(), window.samples.end(), HEIGHT * window.side);
        Polygon::new(vec![
            corner(low, sill),
            corner(high, sill),
            corner(high, far),
            corner(low, far),
        ])
    }
}
