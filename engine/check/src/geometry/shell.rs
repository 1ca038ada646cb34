//! Faults in how a room's faces fit together.

use std::collections::BTreeSet;

use adit_level::{Bounds, BoxTree, Room, limits};
use glam::Vec3;

use super::TOLERANCE;
use super::faces::more_in_room;
use super::mesh::{Edge, Mesh};
use crate::Finding;

pub(super) fn faults(mesh: &Mesh) -> Vec<Finding> {
    let (mut flipped, largest) = against_their_neighbours(mesh);
    let mut found = Vec::from_iter(t_joints(mesh));
    if is_inside_out(mesh, &flipped) {
        if largest.iter().any(|&face| flipped[face]) {
            // Most of the shell is flipped, and the few are right.
            largest.iter().for_each(|&face| flipped[face] ^= true);
        } else {
            let way = if mesh.room.is_external() { "into the building" } else { "outward" };
            let message = format!("the room is inside out: its faces look {way}; flip them all");
            found.push(Finding::warning("inside-out-room", message).in_room(mesh.number));
        }
    }
    let message = "flipped face: it looks the other way than its neighbours; flip it back";
    let faces = (0..flipped.len()).filter(|&face| flipped[face]);
    found.extend(
        faces.map(|face| Finding::warning("flipped-face", message).on_face(mesh.number, face)),
    );
    if let (pieces, limit) = (pieces(mesh.room), limits::FACE_GROUPS)
        && pieces > limit
    {
        let message = format!(
            "its {pieces} separate pieces exceed the game's limit of {limit}, and crash it; \
             join some, or split the room"
        );
        found.push(Finding::error("game-limit", message).in_room(mesh.number));
    }
    found
}

/// How many sets of faces share no vertex. The game gives each a collision box of its own.
pub(crate) fn pieces(room: &Room) -> usize {
    fn root(parents: &mut [usize], mut vertex: usize) -> usize {
        while parents[vertex] != vertex {
            parents[vertex] = parents[parents[vertex]];
            vertex = parents[vertex];
        }
        vertex
    }
    let mut parents: Vec<usize> = (0..room.vertices.len()).collect();
    for [a, b] in room.faces.iter().flat_map(|face| face.corners.array_windows()) {
        let [a, b] = [a, b].map(|corner| root(&mut parents, corner.vertex.into()));
        parents[a] = b;
    }
    let firsts = room.faces.iter().filter_map(|face| face.corners.first());
    firsts.map(|corner| root(&mut parents, corner.vertex.into())).collect::<BTreeSet<_>>().len()
}

/// For each face, whether it is wound against most of the surface that it is part of; and the
/// faces of the largest surface. Two faces agree if they pass their common edge in opposite ways.
fn against_their_neighbours(mesh: &Mesh) -> (Vec<bool>, Vec<usize>) {
    let count = mesh.room.faces.len();
    let mut neighbours = vec![Vec::new(); count];
    for seam in mesh.seams() {
        if let [a, b] = seam {
            neighbours[a.face].push((b.face, a.from == b.from));
            neighbours[b.face].push((a.face, a.from == b.from));
        }
    }
    let (mut sides, mut largest) = (vec![None; count], (0.0, Vec::new()));
    for first in 0..count {
        if sides[first].is_some() {
            continue;
        }
        sides[first] = Some(false);
        let (mut surface, mut next, mut has_two_sides) = (vec![first], 0, true);
        while let Some(&face) = surface.get(next) {
            for &(other, differs) in &neighbours[face] {
                let side = Some((sides[face] == Some(true)) ^ differs);
                surface.extend(sides[other].is_none().then_some(other));
                has_two_sides &= sides[other].or(side) == side;
                sides[other] = sides[other].or(side);
            }
            next += 1;
        }
        let area = |side| {
            let faces = surface.iter().filter(|&&face| sides[face] == Some(side));
            faces.map(|&face| mesh.areas[face].length()).filter(|it| it.is_finite()).sum::<f32>()
        };
        let (along, against) = (area(false), area(true));
        for &face in &surface {
            sides[face] = Some(has_two_sides && sides[face] == Some(along >= against));
        }
        if along + against > largest.0 {
            largest = (along + against, surface);
        }
    }
    // Loose trim may touch other faces either way round, so it must be hemmed in to be judged,
    // or be at odds with every neighbour and have three of them (a triangle, two).
    let is_sure = |face: usize| {
        let (joined, sides) = (&neighbours[face], mesh.room.faces[face].corners.len());
        let enough = if sides == 3 { 2 } else { 3 };
        mesh.is_shell(face)
            || joined.len() >= sides
            || (joined.len() >= enough && joined.iter().all(|&(_, differs)| differs))
    };
    ((0..count).map(|face| sides[face] == Some(true) && is_sure(face)).collect(), largest.1)
}

/// Whether the shell is closed, and with its `flipped` faces put right has the wrong side in.
fn is_inside_out(mesh: &Mesh, flipped: &[bool]) -> bool {
    let (room, middle) = (mesh.room, mesh.room.center());
    let (mut leak, mut area, mut volume) = (Vec3::ZERO, 0.0, 0.0);
    for face in (0..room.faces.len()).filter(|&face| mesh.is_shell(face)) {
        let vector = if flipped[face] { -mesh.areas[face] } else { mesh.areas[face] };
        (leak, area) = (leak + vector, area + vector.length());
        volume += vector.dot(room.face_center(&room.faces[face]) - middle) / 3.0;
    }
    let wrong_volume = if room.is_external() { -volume } else { volume };
    leak.length() < area / 100.0 && wrong_volume > area * TOLERANCE
}

/// Vertices of the shell that lie along another face's edge, where the picture shows cracks.
fn t_joints(mesh: &Mesh) -> Option<Finding> {
    let at = |vertex: usize| mesh.room.vertices[vertex];
    let lone = mesh.seams().filter_map(|seam| if let [only] = seam { Some(*only) } else { None });
    let is_usable = |it: &Edge| mesh.is_shell(it.face) && (at(it.from) - at(it.to)).is_finite();
    let lone: Vec<Edge> = lone.filter(is_usable).collect();
    let starts = BoxTree::new(lone.iter().map(|edge| Bounds::around([at(edge.from)])));
    let mut joints = lone.iter().filter_map(|edge| {
        let (start, step) = (at(edge.from), at(edge.to) - at(edge.from));
        let (direction, length) = step.normalize_and_length();
        let is_on_line = |point: Vec3| (point - start).cross(direction).length() <= TOLERANCE;
        let mut joint = None;
        starts.along(start, step, TOLERANCE, 0.0..1.0, |index| {
            let (other, point) = (lone[index], at(lone[index].from));
            let is_between =
                (TOLERANCE..length - TOLERANCE).contains(&(point - start).dot(direction));
            let runs_back = (at(other.to) - point).dot(step) < 0.0 && is_on_line(at(other.to));
            if is_between && is_on_line(point) && runs_back {
                joint = Some((edge.face, other.face, point));
            }
            if joint.is_some() { -1.0 } else { 1.0 }
        });
        joint
    });
    let (face, other, point) = joints.next()?;
    let others = more_in_room(joints.count());
    let message =
        format!("T-joint: a corner of face {other} lies along its edge, at {point:.1}{others}");
    Some(Finding::warning("t-joint", message).on_face(mesh.number, face).at(point))
}
