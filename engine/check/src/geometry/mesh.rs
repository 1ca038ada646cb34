//! A room's faces as they join in space, whichever vertices they name.

use std::collections::HashMap;

use adit_level::{FaceFlags, Room};
use glam::Vec3;

/// One side of a face, between two welded vertices.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) face: usize,
}

impl Edge {
    /// The same for both directions.
    fn key(&self) -> u64 {
        (self.from.min(self.to) as u64) << 32 | self.from.max(self.to) as u64
    }
}

pub(super) struct Mesh<'a> {
    pub(super) number: usize,
    pub(super) room: &'a Room,
    /// Of each face: along its normal, and as long as its area.
    pub(super) areas: Vec<Vec3>,
    /// Of each face, an earlier one with the same corners in the same order.
    pub(super) originals: Vec<Option<usize>>,
    /// Those of all faces but triggers and duplicates, with the ones that coincide together.
    edges: Vec<Edge>,
}

impl<'a> Mesh<'a> {
    pub(super) fn of(number: usize, room: &'a Room) -> Self {
        const STEPS_PER_UNIT: f32 = 64.0;
        let mut firsts = HashMap::with_capacity(room.vertices.len());
        let welded: Vec<usize> = (room.vertices.iter().enumerate())
            .map(|(index, &at)| {
                *firsts.entry((at * STEPS_PER_UNIT).round().as_ivec3()).or_insert(index)
            })
            .collect();
        let mut outlines = HashMap::with_capacity(room.faces.len());
        let mut mesh = Self { number, room, areas: vec![], originals: vec![], edges: vec![] };
        for (index, face) in room.faces.iter().enumerate() {
            let mut ring: Vec<_> =
                face.corners.iter().map(|it| welded[usize::from(it.vertex)]).collect();
            let lowest = (0..ring.len()).min_by_key(|&at| ring[at]).unwrap_or(0);
            ring.rotate_left(lowest);
            let corner = |at: usize| room.vertices[ring[at]] - room.vertices[ring[0]];
            let area: Vec3 = (2..ring.len()).map(|at| corner(at - 1).cross(corner(at))).sum();
            mesh.areas.push(area / 2.0);
            let is_real = ring.len() >= 3 && !face.flags.contains(FaceFlags::FLOATING_TRIGGER);
            let original = outlines.get(&ring).copied().filter(|_| is_real);
            mesh.originals.push(original);
            if is_real && original.is_none() {
                let sides = ring.iter().zip(ring.iter().cycle().skip(1)).filter(|(a, b)| a != b);
                mesh.edges.extend(sides.map(|(&from, &to)| Edge { from, to, face: index }));
                outlines.insert(ring, index);
            }
        }
        mesh.edges.sort_by_key(Edge::key);
        mesh
    }

    /// The edges, in groups that lie between the same two points.
    pub(super) fn seams(&self) -> impl Iterator<Item = &[Edge]> {
        self.edges.chunk_by(|a, b| a.key() == b.key())
    }

    pub(super) fn is_shell(&self, face: usize) -> bool {
        let loose = FaceFlags::NOT_SHELL | FaceFlags::FLOATING_TRIGGER;
        !self.room.faces[face].flags.intersects(loose) && self.originals[face].is_none()
    }
}
