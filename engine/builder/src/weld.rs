//! Makes faces meet corner to corner, so that no crack shows between them.

use std::collections::HashMap;

use glam::{DVec3, I64Vec3};

use crate::math::{Bounds, TOUCHING};
use crate::polygon::{Polygon, nearest_on_segment};

/// Wider than [`TOUCHING`], because two cuts can each be off by that much.
const WELD: f64 = 3.0 * TOUCHING;

/// The distinct corners of one room.
#[derive(Default)]
pub(crate) struct Vertices {
    pub points: Vec<DVec3>,
    /// Each point, under every unit cell that it is within [`WELD`] of.
    cells: HashMap<I64Vec3, Vec<usize>>,
}

impl Vertices {
    /// The number of the vertex at `point`, which is added if there is none.
    pub(crate) fn index(&mut self, point: DVec3) -> usize {
        let cell = |point: DVec3| (point + 0.37).floor().as_i64vec3();
        let near = self.cells.get(&cell(point)).into_iter().flatten();
        if let Some(found) = near.copied().find(|&index| self.points[index].distance(point) <= WELD)
        {
            return found;
        }
        let (low, high) = (cell(point - WELD), cell(point + WELD));
        for x in low.x..=high.x {
            for y in low.y..=high.y {
                for z in low.z..=high.z {
                    self.cells.entry(I64Vec3::new(x, y, z)).or_default().push(self.points.len());
                }
            }
        }
        self.points.push(point);
        self.points.len() - 1
    }

    /// The vertices round `polygon`, with those that lie on its edges. Fewer than three means a sliver.
    pub(crate) fn outline(&mut self, polygon: &Polygon) -> Vec<usize> {
        let mut corners: Vec<usize> =
            polygon.corners.iter().map(|&corner| self.index(corner)).collect();
        corners.dedup();
        if corners.first() == corners.last() {
            corners.pop();
        }
        let Bounds { low, high } = polygon.bounds();
        let (low, high) = (low - WELD, high + WELD);
        let is_near = |&index: &usize| {
            self.points[index].cmpge(low).all()
                && self.points[index].cmple(high).all()
                && !corners.contains(&index)
        };
        let mut near: Vec<usize> = (0..self.points.len()).filter(is_near).collect();
        let mut outline = Vec::new();
        for (&start, &end) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let (from, to) = (self.points[start], self.points[end]);
            let is_on_edge = |index: &mut usize| {
                nearest_on_segment(from, to, self.points[*index]).distance(self.points[*index])
                    <= WELD
            };
            let mut between: Vec<usize> = near.extract_if(.., is_on_edge).collect();
            between.sort_by(|&a, &b| {
                self.points[a]
                    .distance_squared(from)
                    .total_cmp(&self.points[b].distance_squared(from))
            });
            outline.push(start);
            outline.extend(between);
        }
        outline
    }
}
