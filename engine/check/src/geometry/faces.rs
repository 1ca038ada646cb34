//! Faults of single faces.

use adit_level::{Face, Level, Room};
use glam::Vec3;

use super::TOLERANCE;
use super::mesh::Mesh;
use crate::Finding;

/// The game distrusts a normal that it gets from a shorter cross product.
const SHORTEST_NORMAL: f32 = 0.035;

pub(super) fn faults(level: &Level, mesh: &Mesh) -> Vec<Finding> {
    let (room, mut found) = (mesh.room, Vec::new());
    for (index, face) in room.faces.iter().enumerate() {
        let mut warn = |kind, message: String| {
            found.push(Finding::warning(kind, message).on_face(mesh.number, index));
        };
        let (strength, warp) = (normal_strength(room, face), warp(room, face));
        if strength < SHORTEST_NORMAL {
            let cause = format!(
                "its best corner spans {strength:.4}, and the game needs {SHORTEST_NORMAL}"
            );
            warn("bad-normal", format!("bad normal: {cause}; remove the sliver"));
        } else if warp > TOLERANCE {
            let what = face.portal.map_or("face".into(), |portal| format!("portal {portal}"));
            warn(
                "non-planar-face",
                format!("non-planar {what}: a corner is {warp:.2} units off its plane; split it"),
            );
        }
        if let Some(original) = mesh.originals[index] {
            warn("duplicate-face", format!("duplicate of face {original}; delete one"));
        }
    }
    found.extend(thin_lightmaps(level, mesh));
    found
}

fn normal_strength(room: &Room, face: &Face) -> f32 {
    let from = |first| room.points(face).cycle().skip(first);
    let spans = room.points(face).zip(from(1)).zip(from(2));
    spans.map(|((a, b), c)| (b - a).cross(c - b).length()).fold(0.0, f32::max)
}

/// How far some corner lies from the plane through the face's middle.
fn warp(room: &Room, face: &Face) -> f32 {
    let (normal, first) = (room.normal(face), room.points(face).next().unwrap_or(Vec3::ZERO));
    let heights = || room.points(face).map(|point| (point - first).dot(normal));
    let mean = heights().sum::<f32>() / face.corners.len() as f32;
    heights().map(|height| (height - mean).abs()).fold(0.0, f32::max)
}

fn thin_lightmaps(level: &Level, mesh: &Mesh) -> Option<Finding> {
    let mut thin = mesh.room.faces.iter().enumerate().filter_map(|(index, face)| {
        let patch = level.lightmaps.patches.get(usize::from(face.lightmap?))?;
        (patch.width.min(patch.height) < 2).then_some((index, patch))
    });
    let (face, patch) = thin.next()?;
    let (width, height, others) = (patch.width, patch.height, more_in_room(thin.count()));
    let message =
        format!("its lightmap is {width}x{height} texels, and the game needs 2x2{others}");
    Some(Finding::warning("bad-lightmap", message).on_face(mesh.number, face))
}

pub(super) fn more_in_room(count: usize) -> String {
    if count == 0 { String::new() } else { format!(" ({count} more in this room)") }
}
