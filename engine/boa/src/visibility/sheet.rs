//! Merges walls that meet at an angle into one occluder.
//!
//! Take any walls, and drop the edges that they share. A line that passes every remaining edge on
//! the same side is circled by that rim, and so goes through one of the walls.

use glam::DVec3;

use super::margins::EMPTY;
use super::polygon::edges;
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
        // A hash of an edge's ends, then its number. A clash only loses a seam, which hides nothing.
        let mut order: Vec<u64> = Vec::with_capacity(count);
        for (wall, number) in walls.iter().zip(0_u32..) {
            first_edge.push(all.len());
            // By position, as a room may list a point twice and buildings list their own.
            let mut from = wall.outline.last().map_or(0, hash);
            for (ends, to) in edges(&wall.outline).zip(wall.outline.iter().map(hash)) {
                order.push(from.wrapping_add(to) >> 32 << 32 | all.len() as u64);
                all.push((ends, number));
                from = to;
            }
        }
        order.sort_unstable();
        for sharing in order.chunk_by(|x, y| x >> 32 == y >> 32) {
            let &[one, other] = sharing else { continue };
            let [one, other] = [one, other].map(|key| key as u32 as usize);
            let (((a, b), wall), (other_ends, other_wall)) = (all[one], all[other]);
            if a != b && (b, a) == other_ends {
                (across[one], across[other]) = (Some(other_wall), Some(wall));
            }
        }
        Self { first_edge, across }
    }
}

fn hash(point: &DVec3) -> u64 {
    const SCATTER: u64 = 0x9E37_79B9_7F4A_7C15;
    let bits = point.to_array().map(f64::to_bits);
    bits.into_iter().fold(0, |hash, it| ((hash ^ it).rotate_left(32)).wrapping_mul(SCATTER))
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
