//! A ray caster that shares nothing with the renderer.

use adit_level::terrain::{CellFlags, cell_at};
use adit_level::{FaceFlags, Level, PortalFlags};
use adit_render::Seen;
use glam::{DVec3, Vec3};

/// How far before the portal that a ray came through it may still hit a face.
const SEAM: f64 = 0.2;

/// A triangle whose front faces the eye, relative to the eye.
struct Triangle {
    face: usize,
    /// Normals of the planes through the eye and each edge.
    edges: [[f64; 3]; 3],
    normal: DVec3,
    offset: f64,
}

pub(crate) struct Caster<'a> {
    level: &'a Level,
    eye: Vec3,
    view_distance: f32,
    /// By room number, made when a ray first gets there.
    rooms: Vec<Option<Vec<Triangle>>>,
}

impl<'a> Caster<'a> {
    pub(crate) fn new(level: &'a Level, eye: Vec3, view_distance: f32) -> Self {
        Self { level, eye, view_distance, rooms: (0..level.rooms.slots()).map(|_| None).collect() }
    }

    /// Follows a ray from room to room. Distances are in lengths of `ray`.
    pub(crate) fn cast(&mut self, mut room: Option<usize>, ray: Vec3) -> Seen {
        let (level, mut travelled) = (self.level, 0.0);
        for _ in 0..level.rooms.slots() + 2 {
            let rooms: Vec<_> = match room {
                Some(room) => vec![room],
                None => level
                    .rooms
                    .iter()
                    .filter(|(_, r)| r.is_external())
                    .map(|(number, _)| number)
                    .collect(),
            };
            let hits = rooms
                .into_iter()
                .filter_map(|number| self.nearest_in(number, ray.as_dvec3(), travelled - SEAM));
            let hit = hits.min_by(|a, b| a.0.total_cmp(&b.0));
            if room.is_none()
                && self.meets_ground(
                    ray,
                    travelled as f32,
                    hit.map_or(f32::MAX, |hit| hit.0 as f32),
                )
            {
                return Seen::Terrain;
            }
            let Some((distance, number, face)) = hit else { break };
            let portal = level.rooms[number].faces[face]
                .portal
                .map(|index| &level.rooms[number].portals[index]);
            match portal.filter(|portal| !portal.flags.contains(PortalFlags::RENDERED)) {
                Some(portal) => {
                    room = portal.room.filter(|&beyond| !level.rooms[beyond].is_external())
                }
                None => return Seen::Face { room: number, face },
            }
            travelled = distance;
        }
        Seen::Nothing
    }

    fn nearest_in(&mut self, number: usize, ray: DVec3, from: f64) -> Option<(f64, usize, usize)> {
        let (level, eye) = (self.level, self.eye.as_dvec3());
        let triangles = self.rooms[number].get_or_insert_with(|| facing(&level.rooms[number], eye));
        let DVec3 { x, y, z } = ray;
        let mut nearest: Option<(f64, usize, usize)> = None;
        for triangle in triangles.iter() {
            let [a, b, c] = &triangle.edges;
            if a[0] * x + a[1] * y + a[2] * z > 0.0
                || b[0] * x + b[1] * y + b[2] * z > 0.0
                || c[0] * x + c[1] * y + c[2] * z > 0.0
            {
                continue;
            }
            let distance = triangle.offset / triangle.normal.dot(ray);
            if distance > from.max(0.0) && nearest.is_none_or(|nearest| distance <= nearest.0) {
                nearest = Some((distance, number, triangle.face));
            }
        }
        nearest
    }

    fn meets_ground(&self, ray: Vec3, from: f32, to: f32) -> bool {
        const STEP: f32 = 4.0;
        let (terrain, to) = (&self.level.terrain, to.min(self.view_distance));
        let height = |point: Vec3| terrain.height_at(point).map(|ground| point.y - ground);
        let mut above = height(self.eye + ray * from).is_some_and(|height| height > 0.0);
        for step in 1..=((to - from) / STEP).ceil() as u32 {
            let point = self.eye + ray * (from + step as f32 * STEP).min(to);
            let now = height(point);
            let is_hole = || {
                cell_at(point)
                    .is_some_and(|cell| terrain.flags(cell).contains(CellFlags::INVISIBLE))
            };
            if above && now.is_some_and(|height| height <= 0.0) && !is_hole() {
                return true;
            }
            above = now.is_some_and(|height| height > 0.0);
        }
        false
    }
}

fn facing(room: &adit_level::Room, eye: DVec3) -> Vec<Triangle> {
    let mut triangles = Vec::new();
    for (index, face) in room.faces.iter().enumerate() {
        let points: Vec<_> = room.points(face).map(|point| point.as_dvec3() - eye).collect();
        for pair in
            points[1..].windows(2).filter(|_| !face.flags.contains(FaceFlags::FLOATING_TRIGGER))
        {
            let (a, b, c) = (points[0], pair[0], pair[1]);
            let normal = (b - a).cross(c - b);
            if normal.dot(a) < 0.0 {
                let edges = [a.cross(b), b.cross(c), c.cross(a)].map(|edge| edge.to_array());
                triangles.push(Triangle { face: index, edges, normal, offset: normal.dot(a) });
            }
        }
    }
    triangles
}
