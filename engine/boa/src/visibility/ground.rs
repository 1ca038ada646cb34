//! The terrain as an obstacle.

use std::ops::Range;
use std::sync::OnceLock;

use adit_level::Terrain;
use adit_level::terrain::{CELL_SIZE, CellFlags, SIDE};

use super::polygon::{Line, Polygon, span};

/// Squares between the height samples, along each side.
pub(super) const SQUARES: usize = SIDE - 1;
pub(super) const SPACING: f64 = CELL_SIZE as f64;

#[derive(Debug)]
pub(super) struct Ground<'a> {
    terrain: &'a Terrain,
    /// For each sample, the holes among the squares before it on both axes. Made on first use.
    holes_before: OnceLock<Vec<u16>>,
}

impl<'a> Ground<'a> {
    pub(super) fn new(terrain: &'a Terrain) -> Self {
        Self { terrain, holes_before: OnceLock::new() }
    }

    pub(super) fn height(&self, x: usize, z: usize) -> f64 {
        self.terrain.point(x, z).y.into()
    }

    fn is_hole(&self, x: usize, z: usize) -> bool {
        self.terrain.flags(z * SIDE + x).contains(CellFlags::INVISIBLE)
    }

    /// Whether any of a rectangle of squares is a hole.
    pub(super) fn has_hole(&self, x: Range<usize>, z: Range<usize>) -> bool {
        let counts = self.holes_before.get_or_init(|| {
            let mut counts = vec![0; SIDE * SIDE];
            for z in 0..SQUARES {
                let mut in_row = 0;
                for x in 0..SQUARES {
                    in_row += u16::from(self.is_hole(x, z));
                    counts[(z + 1) * SIDE + x + 1] = counts[z * SIDE + x + 1] + in_row;
                }
            }
            counts
        });
        let in_columns_before = |z: usize| counts[z * SIDE + x.end] - counts[z * SIDE + x.start];
        in_columns_before(z.end) > in_columns_before(z.start)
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
            let triangles = self.terrain.triangles(x, z);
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
