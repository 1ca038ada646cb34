//! Finding the room that holds a camera.

use std::f32::consts::TAU;

use adit_level::{FaceFlags, Level, Room};
use glam::Vec3;

/// The indoor room that holds a point, or `None` outdoors and in solid rock.
///
/// A point on a portal belongs to one of its two rooms. Of rooms that overlap, the first is taken.
pub fn room_at(level: &Level, point: Vec3) -> Option<usize> {
    /// Off every plane that a level is likely to have.
    const NUDGE: Vec3 = Vec3::new(0.011, 0.017, 0.023);
    let indoors = level.rooms.iter().filter(|(_, room)| !room.is_external());
    let near: Vec<_> =
        indoors.filter(|(_, room)| room.bounds().grown(0.1).contains(point)).collect();
    [point + NUDGE, point - NUDGE].into_iter().find_map(|point| {
        near.iter().find(|(_, room)| room_holds(room, point)).map(|&(number, _)| number)
    })
}

/// Whether a point lies within the shell of an indoor room.
pub fn room_holds(room: &Room, point: Vec3) -> bool {
    enclosure(room, point) > 0.5
}

/// The share of all directions in which a point sees the front of a room's shell, less that in
/// which it sees the back: 1 inside and 0 outside. Unlike a ray, this is not fooled by a crack.
fn enclosure(room: &Room, point: Vec3) -> f32 {
    let loose = FaceFlags::NOT_SHELL | FaceFlags::FLOATING_TRIGGER;
    let mut half_angles = 0.0;
    for face in room.faces.iter().filter(|face| !face.flags.intersects(loose)) {
        let mut corners = room.points(face).map(|corner| (corner - point).normalize_or_zero());
        let (Some(a), Some(mut b)) = (corners.next(), corners.next()) else { continue };
        for c in corners {
            half_angles -= a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a));
            b = c;
        }
    }
    half_angles / TAU
}
