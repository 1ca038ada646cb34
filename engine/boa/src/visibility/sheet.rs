//! Merges walls that meet at an angle into one occluder.
//!
//! Take any walls, and drop the edges that they share. A line that passes every remaining edge on
//! the same side is circled by that rim, and so goes through one of the walls.

use glam::DVec3;

use super::margins::EMPTY;
use super::row::Row;
use super::space::Wall;

/// A sheet seldom improves beyond this many walls.
const MOST_WALLS: usize = 8;

/// For each edge of each wall's outline, the one wall that has it the other way round.
#[derive(Debug)]
pub(super) struct Seams {
    first_edge: Vec<usize>,
    across: Vec<Option<u32>>,
}

impl Seams {
    pub(super) fn new(walls: &[Wall]) -> Self {
        let mut first_edge = Vec::with_capacity(walls.len());
        let count = walls.iter().map(|wall| wall.outline.len()).sum();
        let (mut across, mut all) = (vec![None; count], Vec::with_capacity(count));
        for (wall, number) in walls.iter().zip(0_u32..) {
            first_edge.push(all.len());
            // By position, as a room may list a point twice and buildings list their own.
            let key = |end: &DVec3| {
                let [x, y, z] = end.as_vec3().to_array().map(|it| u128::from(it.to_bits()));
                x << 64 | y << 32 | z
            };
            let mut a = wall.outline.last().map_or(0, key);
            for b in wall.outline.iter().map(key) {
                let ends = if a < b { [a, b] } else { [b, a] };
                all.push((ends, a < b, number, all.len() as u32));
                a = b;
            }
        }
        all.sort_unstable_by(|x, y| x.0[0].cmp(&y.0[0]).then(x.0[1].cmp(&y.0[1])));
        for sharing in all.chunk_by(|x, y| x.0 == y.0) {
            if let [(_, rises, wall, edge), (_, other_rises, other_wall, other_edge)] = *sharing
                && rises != other_rises
            {
                (across[edge as usize], across[other_edge as usize]) =
                    (Some(other_wall), Some(wall));
            }
        }
        Self { first_edge, across }
    }
}

/// An edge of the rim that some line of the shaft passes on the outside.
struct Edge {
    across: Option<u32>,
    value: f64,
    row: Row,
}

/// Walls that are joined along edges.
#[derive(Default)]
pub(super) struct Sheet {
    members: Vec<u32>,
    rim: Vec<Edge>,
}

impl Sheet {
    pub(super) fn clear(&mut self) {
        self.members.clear();
        self.rim.clear();
    }

    /// Adds a wall, given the conditions of its outline's edges and the blend to judge them by.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        wall: u32,
        seams: &Seams,
        rows: impl Iterator<Item = Row>,
        blend: &Row,
    ) {
        self.rim.retain(|edge| edge.across != Some(wall));
        for (row, &across) in rows.zip(&seams.across[seams.first_edge[wall as usize]..]) {
            let is_shared = across.is_some_and(|other| self.members.contains(&other));
            if !is_shared && row.least() < -EMPTY {
                self.rim.push(Edge { across, value: row.dot(blend), row });
            }
        }
        self.members.push(wall);
    }

    /// The margin by which the sheet covers the blend, and the wall that would widen it.
    #[inline(always)]
    pub(super) fn tightest(&self) -> (f64, Option<u32>) {
        let Some(edge) = self.rim.iter().min_by(|a, b| a.value.total_cmp(&b.value)) else {
            return (f64::INFINITY, None);
        };
        let is_new = |wall: &u32| self.members.len() < MOST_WALLS && !self.members.contains(wall);
        (edge.value, edge.across.filter(is_new))
    }

    /// The rim's conditions, each with the blend's value.
    pub(super) fn conditions(&self) -> impl Iterator<Item = (f64, Row)> {
        self.rim.iter().map(|edge| (edge.value, edge.row))
    }
}
