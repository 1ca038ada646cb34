//! The light sources that glint on shiny walls.

use adit_formats::image::PixelFormat;
use adit_level::{Face, FaceFlags, Level, Room};
use glam::{Vec3, Vec4};

use crate::gpu::layout::{Row, row};
use crate::materials::texels::{bytes, unit_color};
use crate::materials::{Material, Traits};

const WEIGHTS: [f32; 4] = [1.0, 0.66, 0.33, 0.25];
const OPAQUE_1555: u16 = 0x8000;
/// A face's exponent and gain, then its sources.
pub(super) const ROWS: usize = 1 + WEIGHTS.len();

/// The rows that describe a face's highlights, if it has any.
pub(super) fn rows(
    level: &Level,
    room: &Room,
    face: &Face,
    material: &Material,
    smooth_faces: &[u8],
) -> Option<[Row; ROWS]> {
    let shiny = material.is(Traits::SHINY | Traits::ALPHA_IS_MASK);
    if !shiny || face.lightmap.is_none() || face.flags.contains(FaceFlags::NO_SPECULAR) {
        return None;
    }
    let sources: Vec<(Vec3, Vec4)> = if room.is_external() {
        vec![(level.terrain.sky.satellites.first()?.position, Vec4::ONE)]
    } else {
        let color = |stored: u16| unit_color(PixelFormat::Argb1555.unpack(stored | OPAQUE_1555));
        face.specular.as_ref()?.lights.iter().map(|l| (l.position, color(l.color))).collect()
    };
    let gain = match material.is(Traits::SMOOTH_SHINE) {
        true => 1.5 * material.reflectivity * faces_to_a_corner(smooth_faces, face),
        false => 4.0,
    };
    // An unused source is black, and far from any corner, where its direction is defined.
    let mut rows = [row(Vec3::splat(1e9).extend(0.0)); ROWS];
    rows[0] = row(Vec4::new(material.shine_exponent, gain, 0.0, 0.0));
    for ((slot, (position, color)), weight) in rows[1..].iter_mut().zip(sources).zip(WEIGHTS) {
        if position.is_finite() {
            *slot = row(position.extend(0.0));
            slot[3] = u32::from_le_bytes(bytes(color * weight));
        }
    }
    Some(rows)
}

/// The game adds up the highlights of all smooth faces at a vertex. They are nearly equal, so
/// this counts them instead.
fn faces_to_a_corner(smooth_faces: &[u8], face: &Face) -> f32 {
    let at_corners =
        face.corners.iter().map(|corner| f32::from(smooth_faces[usize::from(corner.vertex)]));
    (at_corners.sum::<f32>() / face.corners.len() as f32).max(1.0)
}

/// For each vertex of a room, how many smooth faces meet there.
pub(super) fn smooth_faces(room: &Room) -> Vec<u8> {
    let mut counts = vec![0u8; room.vertices.len()];
    let smooth = room
        .faces
        .iter()
        .filter(|face| face.specular.as_ref().is_some_and(|s| s.normals.is_some()));
    for corner in smooth.flat_map(|face| &face.corners) {
        let count = &mut counts[usize::from(corner.vertex)];
        *count = count.saturating_add(1);
    }
    counts
}
