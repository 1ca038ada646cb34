//! The terrain as an obstacle.

use std::ops::Range;

use adit_level::Terrain;
use adit_level::terrain::{CELL_SIZE, CellFlags, SIDE};

use super::polygon::{Line, Polygon, span};

/// Squares between the height samples, along each side.
const SQUARES: usize = SIDE - 1;
const SPACING: f64 = CELL_SIZE as f64;

#[derive(Clone, Copy, Debug)]
pub(super) struct Ground<'a>(pub(super) &'a Terrain);

impl Ground<'_> {
    fn is_hole(&self, x: usize, z: usize) -> bool {
        self.0.flags(z * SIDE + x).contains(CellFlags::INVISIBLE)
    }

    /// Calls `visit` with each triangle that `line` passes through within `stretch`, and the `t`
    /// at which it does, nearest square first, for as long as it returns `true`.
    pub(super) fn along(
        &self,
        line: &Line,
        stretch: Range<f64>,
        mut visit: impl FnMut(Polygon, f64) -> bool,
    ) {
        for (x, z, within) in squares_along(line, stretch.clone()) {
            let triangles = self.0.triangles(x, z);
            let ground = span(triangles.as_flattened().iter().map(|corner| corner.y.into()));
            let passing = span([line.at(within.start).y, line.at(within.end).y].into_iter());
            if passing.0 > ground.1 + 0.01 || passing.1 < ground.0 - 0.01 || self.is_hole(x, z) {
                continue;
            }
            let triangles =
                triangles.map(|corners| corners.map(|corner| corner.as_dvec3()).to_vec());
            for triangle in triangles.into_iter().filter_map(Polygon::new) {
                let t = triangle.plane.crossing(line);
                if stretch.contains(&t) && triangle.is_pierced_by(line) && !visit(triangle, t) {
                    return;
                }
            }
        }
    }
}

/// The squares that `line` passes over within `stretch`, each with the stretch spent over it.
fn squares_along(
    line: &Line,
    stretch: Range<f64>,
) -> impl Iterator<Item = (usize, usize, Range<f64>)> {
    let from = [line.from.x, line.from.z].map(|value| value / SPACING);
    let step = [line.along.x, line.along.z].map(|value| value / SPACING);
    let inverse = step.map(|value| (1.0 / value).clamp(-1e30, 1e30));
    let (mut t, mut end) = (stretch.start, stretch.end);
    for axis in 0..2 {
        let edges = [0.0, SQUARES as f64].map(|edge| (edge - from[axis]) * inverse[axis]);
        (t, end) = (t.max(edges[0].min(edges[1])), end.min(edges[0].max(edges[1])));
    }
    let mut square = [0, 1].map(|axis| ((from[axis] + step[axis] * t) as usize).min(SQUARES - 1));
    std::iter::from_fn(move || {
        if !(t < end && square[0] < SQUARES && square[1] < SQUARES) {
            return None;
        }
        let leaves = [0, 1].map(|axis| {
            ((square[axis] + usize::from(inverse[axis] > 0.0)) as f64 - from[axis]) * inverse[axis]
        });
        let axis = usize::from(leaves[1] < leaves[0]);
        let visit = (square[0], square[1], t..leaves[axis].min(end));
        t = leaves[axis];
        square[axis] = square[axis].wrapping_add_signed(if inverse[axis] > 0.0 { 1 } else { -1 });
        Some(visit)
    })
}
