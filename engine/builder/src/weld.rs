//! Makes faces meet corner to corner, so that no crack shows between them.

use std::collections::HashMap;

use glam::{DVec3, I64Vec3};

use crate::math::{Bounds, Plane, TOUCHING};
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
        let corners: Vec<usize> =
            polygon.corners.iter().map(|&corner| self.index(corner)).collect();
        let Bounds { low, high } = polygon.bounds();
        let (low, high) = (low - 2.0 * WELD, high + 2.0 * WELD);
        let is_near = |&index: &usize| {
            self.points[index].cmpge(low).all() && self.points[index].cmple(high).all()
        };
        let near: Vec<usize> = (0..self.points.len()).filter(is_near).collect();
        let mut outline = Vec::new();
        for (&start, &end) in
            corners.iter().zip(corners.iter().cycle().skip(1)).filter(|(start, end)| start != end)
        {
            let (from, to) = (self.points[start], self.points[end]);
            let is_on_edge = |&index: &usize| {
                index != end
                    && nearest_on_segment(from, to, self.points[index]).distance(self.points[index])
                        <= WELD
            };
            let first = outline.len();
            outline.extend(near.iter().copied().filter(is_on_edge));
            outline[first..].sort_by(|&a, &b| {
                self.points[a]
                    .distance_squared(from)
                    .total_cmp(&self.points[b].distance_squared(from))
            });
        }
        without_spikes(outline)
    }

    /// Whether welding has turned a short edge so far that other corners lie well outside it.
    fn is_dented(&self, outline: &[usize]) -> bool {
        const DEEPEST: f64 = 0.05;
        let is_beyond = |polygon: &Polygon, fence: &Plane| {
            polygon.corners.iter().any(|&corner| fence.distance(corner) > DEEPEST)
        };
        outline.len() > 3
            && self.polygon(outline).is_some_and(|polygon| {
                polygon.fences().iter().any(|fence| is_beyond(&polygon, fence))
            })
    }

    fn polygon(&self, outline: &[usize]) -> Option<Polygon> {
        Polygon::new(outline.iter().map(|&index| self.points[index]).collect())
    }

    /// Cuts an outline along diagonals until each part is convex and has at most `most` corners.
    pub(crate) fn in_parts(&self, outline: Vec<usize>, most: usize) -> Vec<Vec<usize>> {
        if outline.len() <= most && !self.is_dented(&outline) {
            return vec![outline];
        }
        let count = outline.len();
        let halves = |start: usize| {
            [(start, count / 2), (start + count / 2, count.div_ceil(2))].map(|(first, edges)| {
                (first..=first + edges).map(|index| outline[index % count]).collect::<Vec<_>>()
            })
        };
        let area = |part: &[usize]| self.polygon(part).map_or(0.0, |polygon| polygon.area());
        let smaller = |[one, other]: &[Vec<usize>; 2]| area(one).min(area(other));
        let most_even = (0..count).map(halves).max_by(|a, b| smaller(a).total_cmp(&smaller(b)));
        most_even.into_iter().flatten().flat_map(|half| self.in_parts(half, most)).collect()
    }
}

/// Near a sharp tip a vertex can lie on both edges. The outline then goes out and straight back.
fn without_spikes(mut outline: Vec<usize>) -> Vec<usize> {
    while outline.len() >= 3
        && let Some(start) =
            (0..outline.len()).find(|&index| outline[index] == outline[(index + 2) % outline.len()])
    {
        outline.rotate_left(start);
        outline.drain(..2);
    }
    outline
}
