//! Faces, shells and portals that are not the shape that the game assumes.

use glam::Vec3;

use super::Finding;
use crate::{Bounds, Face, FaceFlags, Level, Portal, Room};

/// Editors treat points this close as one.
const TOLERANCE: f32 = 0.1;

fn edges(face: &Face) -> impl Iterator<Item = (u16, u16)> + Clone {
    let vertices = face.corners.iter().map(|corner| corner.vertex);
    vertices.clone().zip(vertices.cycle().skip(1))
}

fn ends(room: &Room, (a, b): (u16, u16)) -> (Vec3, Vec3) {
    (room.vertices[usize::from(a)], room.vertices[usize::from(b)])
}

pub(super) fn concave_faces(number: usize, room: &Room) -> impl Iterator<Item = Finding> {
    room.faces.iter().enumerate().filter_map(move |(index, face)| {
        let depth = concavity(room, face);
        let message = || format!("concave by {depth:.2} units; split it into convex faces");
        (depth > TOLERANCE)
            .then(|| Finding::warning("concave-face", message()).on_face(number, index))
    })
}

/// How far some corner lies beyond the line of some edge.
fn concavity(room: &Room, face: &Face) -> f32 {
    let normal = room.normal(face);
    let beyond = |(a, b): (Vec3, Vec3)| {
        let outward = (b - a).cross(normal).normalize_or_zero();
        room.points(face).map(move |point| (point - a).dot(outward))
    };
    let edges = edges(face).map(|edge| ends(room, edge));
    edges.filter(|(a, b)| a.distance(*b) > TOLERANCE).flat_map(beyond).fold(0.0, f32::max)
}

pub(super) fn empty_faces(number: usize, room: &Room) -> impl Iterator<Item = Finding> {
    let empty = room.faces.iter().enumerate().filter(|(_, face)| room.normal(face) == Vec3::ZERO);
    empty.map(move |(index, _)| {
        Finding::warning("empty-face", "it has no area, and so no normal").on_face(number, index)
    })
}

/// In a closed shell, every edge has another running back along it.
pub(super) fn open_shell(number: usize, room: &Room) -> Option<Finding> {
    /// Past this many edges without a partner, no time is spent on excusing them.
    const MOST_EXCUSED: usize = 1000;
    if room.is_external() {
        return None;
    }
    let not_shell = FaceFlags::NOT_SHELL | FaceFlags::FLOATING_TRIGGER;
    let shell = room.faces.iter().enumerate().filter(|(_, face)| !face.flags.intersects(not_shell));
    let shell_edges = shell.flat_map(|(index, face)| edges(face).map(move |edge| (index, edge)));
    let mut sorted: Vec<_> = shell_edges.clone().map(|(_, edge)| edge).collect();
    sorted.sort_unstable();
    let lone = shell_edges.filter(|&(_, (a, b))| sorted.binary_search(&(b, a)).is_err());
    let lone: Vec<_> = lone.map(|(face, edge)| (face, ends(room, edge))).collect();

    // Doubled vertices and T-junctions leave edges without a partner, but no hole.
    let is_met = |(a, b): (Vec3, Vec3)| {
        let runs_back_through = |point, (c, d): (Vec3, Vec3)| {
            (d - c).dot(b - a) < 0.0 && distance_to_edge(point, c, d) <= TOLERANCE
        };
        let is_covered = |share| lone.iter().any(|it| runs_back_through(a.lerp(b, share), it.1));
        a.distance(b) <= TOLERANCE || [0.1, 0.5, 0.9].into_iter().all(is_covered)
    };
    let mut open = lone.iter().filter(|&&(_, edge)| lone.len() > MOST_EXCUSED || !is_met(edge));
    let &(face, (a, b)) = open.next()?;
    let message = format!(
        "the shell is open: {} edges meet no other, the first from {a:.1} to {b:.1}",
        1 + open.count()
    );
    Some(Finding::warning("open-shell", message).on_face(number, face))
}

fn distance_to_edge(point: Vec3, a: Vec3, b: Vec3) -> f32 {
    let share = (point - a).dot(b - a) / a.distance_squared(b);
    point.distance(a.lerp(b, share.clamp(0.0, 1.0)))
}

pub(super) fn unpaired_portals(level: &Level, number: usize) -> impl Iterator<Item = Finding> {
    level.rooms[number].portals.iter().enumerate().filter_map(move |(index, portal)| {
        let message =
            format!("portal {index} is unpaired: {}", pairing_fault(level, number, index)?);
        Some(Finding::warning("unpaired-portal", message).on_face(number, portal.face))
    })
}

fn pairing_fault(level: &Level, number: usize, index: usize) -> Option<String> {
    const LARGEST_GAP: f32 = 1.0;
    let room = &level.rooms[number];
    let portal = &room.portals[index];
    let Some(beyond) = portal.room else { return Some("it leads to no room".into()) };
    let Some((other, twin)) = level.twin(portal) else {
        return Some(format!("room {beyond} lacks the portal that it names"));
    };
    if (twin.room, twin.twin) != (Some(number), Some(index)) {
        return Some(format!("its twin in room {beyond} does not lead back to it"));
    }
    if room.faces[portal.face].portal != Some(index) {
        return Some("its face is not marked as its opening".into());
    }
    let bounds =
        |room: &Room, portal: &Portal| Bounds::around(room.points(&room.faces[portal.face]));
    let (near, far) = (bounds(room, portal), bounds(other, twin));
    let gap = (near.min - far.min).abs().max((near.max - far.max).abs()).max_element();
    (gap > LARGEST_GAP).then(|| format!("its twin in room {beyond} is {gap:.1} units off"))
}
