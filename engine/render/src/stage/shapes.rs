//! What culling needs to know about rooms, laid out for it.

use std::collections::BTreeMap;
use std::ops::Range;

use adit_level::{Bounds, Face, FaceFlags, Level, PortalFlags, Room};
use adit_scene::Scene;
use glam::{Vec3, Vec4};

use crate::materials::{MaterialId, Materials};

/// A face whose corners stray further from its plane may show from behind that plane.
const FLAT: f32 = 0.002;
/// Allows for rounding in the plane of a flat face.
const FLAT_SLACK: f32 = 0.5;

pub(crate) struct FaceShape {
    pub(crate) plane: Vec4,
    /// How far behind the plane an eye can be and still see some of the face.
    pub(crate) slack: f32,
    pub(crate) center: Vec3,
    /// Its part of [`RoomShape::corners`]. Empty if it is never drawn.
    pub(crate) corners: Range<u32>,
    pub(crate) first_vertex: u32,
    pub(crate) material: MaterialId,
    pub(crate) portal: Option<u16>,
    /// The row of its highlights, or 0.
    pub(crate) highlight: u32,
    pub(crate) has_corona: bool,
}

impl FaceShape {
    /// The signed distance of a point from its plane.
    pub(crate) fn distance(&self, point: Vec3) -> f32 {
        self.plane.dot(point.extend(1.0))
    }

    pub(crate) fn may_face(&self, eye: Vec3) -> bool {
        self.distance(eye) > -self.slack
    }

    /// Where the clear copy of a portal's face starts, which carries only fog.
    pub(crate) fn first_clear_vertex(&self) -> u32 {
        self.first_vertex + self.corners.len() as u32
    }
}

/// Portals into one room that are looked through together.
pub(crate) struct Opening {
    pub(crate) into: usize,
    pub(crate) portals: Vec<usize>,
}

#[derive(Default)]
pub(crate) struct RoomShape {
    pub(crate) bounds: Bounds,
    pub(crate) faces: Vec<FaceShape>,
    /// The vertex of each corner of each face.
    pub(crate) corners: Vec<u16>,
    pub(crate) openings: Vec<Opening>,
    /// For each vertex, how many smooth faces meet there.
    pub(super) smooth_faces: Vec<u8>,
    /// The number of its first face among all of the level's.
    pub(crate) first_face_number: u32,
}

impl RoomShape {
    /// Takes the vertices that it needs from `next_vertex` on.
    pub(super) fn new(level: &Level, room: &Room, next_vertex: &mut u32) -> Self {
        let mut shape = Self {
            bounds: Bounds::around(room.vertices.iter().copied().filter(|v| v.is_finite())),
            openings: openings(level, room),
            smooth_faces: super::highlights::smooth_faces(room),
            ..Self::default()
        };
        for face in &room.faces {
            let first_corner = shape.corners.len() as u32;
            if is_drawable(room, face) {
                shape.corners.extend(face.corners.iter().map(|corner| corner.vertex));
            }
            let corners = first_corner..shape.corners.len() as u32;
            let first_vertex = *next_vertex;
            *next_vertex += corners.len() as u32 * if face.portal.is_some() { 2 } else { 1 };
            shape.faces.push(face_shape(room, face, corners, first_vertex));
        }
        shape
    }

    pub(crate) fn corners_of(&self, face: &FaceShape) -> &[u16] {
        &self.corners[face.corners.start as usize..face.corners.end as usize]
    }
}

fn is_drawable(room: &Room, face: &Face) -> bool {
    face.corners.len() >= 3
        && (face.portal.is_some() || !face.flags.contains(FaceFlags::FLOATING_TRIGGER))
        && room.points(face).all(Vec3::is_finite)
}

fn face_shape(room: &Room, face: &Face, corners: Range<u32>, first_vertex: u32) -> FaceShape {
    let (normal, center) = (room.normal(face), room.face_center(face));
    let flat = room.points(face).all(|point| normal.dot(point - center).abs() < FLAT);
    let wanted = face.flags.contains(FaceFlags::CORONA);
    FaceShape {
        plane: normal.extend(-normal.dot(center)),
        slack: if flat { FLAT_SLACK } else { f32::INFINITY },
        center,
        corners,
        first_vertex,
        material: Materials::CLEAR,
        portal: face.portal.map(|portal| portal as u16),
        highlight: 0,
        has_corona: wanted && face.lightmap.is_some() && face.portal.is_none(),
    }
}

fn openings(level: &Level, room: &Room) -> Vec<Opening> {
    let mut groups = BTreeMap::<_, Vec<usize>>::new();
    for (index, portal) in room.portals.iter().enumerate() {
        let Some(into) = portal.room else { continue };
        let Some(beyond) = level.rooms.get(into) else { continue };
        if !(room.is_external() && beyond.is_external()) {
            let combined = portal.flags.contains(PortalFlags::COMBINED);
            let lead = if combined { i64::from(portal.group_lead) } else { index as i64 };
            groups.entry((into, combined, lead)).or_default().push(index);
        }
    }
    groups.into_iter().map(|((into, ..), portals)| Opening { into, portals }).collect()
}

/// Whether a portal's face is drawn in a scene.
pub(crate) fn portal_is_drawn(scene: &Scene, number: usize, room: &Room, portal: usize) -> bool {
    let stored = || room.portals[portal].flags.contains(PortalFlags::RENDERED);
    scene.portals_drawn.get(&(number, portal)).copied().unwrap_or_else(stored)
}
