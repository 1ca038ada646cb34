//! Portals whose two sides differ.

use adit_level::Level;
use glam::Vec3;

use super::TOLERANCE;
use crate::Finding;

pub(super) fn mismatches(level: &Level, number: usize) -> impl Iterator<Item = Finding> {
    let room = &level.rooms[number];
    room.portals.iter().enumerate().filter_map(move |(index, portal)| {
        let ((other, twin), beyond) = (level.twin(portal)?, portal.room?);
        // Each pair is told of once.
        if (twin.room, twin.twin) != (Some(number), Some(index)) || beyond < number {
            return None;
        }
        let (near, far) = (&room.faces[portal.face], &other.faces[twin.face]);
        let gap_to = |point: Vec3| {
            other.points(far).map(|it| (it - point).abs().max_element()).fold(f32::MAX, f32::min)
        };
        let gap = room.points(near).map(gap_to).fold(0.0, f32::max);
        let difference = if near.corners.len() != far.corners.len() {
            format!("it has {} corners here and {} there", near.corners.len(), far.corners.len())
        } else if gap > TOLERANCE {
            format!("a corner is {gap:.2} units off")
        } else if room.normal(near).dot(other.normal(far)) > 0.0 {
            "both face the same way".to_owned()
        } else {
            return None;
        };
        let message = format!(
            "portal {index} does not match face {} of room {beyond}: {difference}",
            twin.face
        );
        Some(Finding::warning("portal-mismatch", message).on_face(number, portal.face))
    })
}
