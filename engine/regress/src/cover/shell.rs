//! Rays against the faces of one room.

use adit_level::Room;
use glam::{Vec3, vec3};

/// A room's triangles, each with the index of its face.
pub(super) struct Shell(Vec<(usize, [Vec3; 3])>);

/// What a ray meets first.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub face: usize,
    pub direction: Vec3,
    pub distance: f32,
    pub from_front: bool,
}

impl Shell {
    pub(super) fn of(room: &Room) -> Self {
        let mut triangles = Vec::new();
        for (index, face) in room.faces.iter().enumerate() {
            let points: Vec<Vec3> = room.points(face).collect();
            triangles.extend(
                points.windows(2).skip(1).map(|edge| (index, [points[0], edge[0], edge[1]])),
            );
        }
        Self(triangles)
    }

    pub(super) fn cast(&self, eye: Vec3, direction: Vec3) -> Option<Hit> {
        /// A face with two sides is two faces, and the one that looks at the eye must win.
        const BACK_BIAS: f32 = 0.01;
        let hits = self.0.iter().filter_map(|&(face, corners)| {
            let [a, b, c] = corners.map(|corner| corner - eye);
            let sides = vec3(
                direction.dot(a.cross(b)),
                direction.dot(b.cross(c)),
                direction.dot(c.cross(a)),
            );
            let from_front = sides.max_element() <= 0.0;
            if !from_front && sides.min_element() < 0.0 {
                return None;
            }
            let normal = (b - a).cross(c - a);
            let distance = a.dot(normal) / direction.dot(normal);
            let biased = if from_front { distance } else { distance + BACK_BIAS };
            (distance >= 0.0 && distance.is_finite()).then_some(Hit {
                face,
                direction,
                distance: biased,
                from_front,
            })
        });
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// Halfway from `start` to the wall that lies in `direction`, or `limit` away if that is nearer.
    pub(super) fn halfway(&self, start: Vec3, direction: Vec3, limit: f32) -> Option<Vec3> {
        const OFF_THE_FACE: f32 = 0.05;
        let hit = self.cast(start + direction * OFF_THE_FACE, direction)?;
        Some(start + direction * (hit.distance / 2.0).min(limit))
    }
}
