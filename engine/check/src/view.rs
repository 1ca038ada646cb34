//! Cameras that show a place, and the face that a camera looks at.

use std::collections::HashMap;

use adit_level::sweep::Sweep;
use adit_level::{Bounds, FaceFlags, Level, PortalFlags, Room, surface_axes};
use adit_scene::{Camera, Line, orientation, room_holds};
use glam::{Vec3, Vec4};

use crate::Finding;

/// How far a camera stands from a small thing.
const NEAREST: f32 = 20.0;
/// From farther away, the mark of a point is too small to see.
const MARK_RANGE: f32 = 3.0 * NEAREST;
const FARTHEST: f32 = 1e4;
const MARK: Vec4 = Vec4::new(1.0, 0.1, 0.9, 1.0);

/// A view across a room, or of a building from outdoors.
pub fn of_room(level: &Level, room: usize) -> Option<Camera> {
    Walls::of(level, room).map(|walls| walls.overview())
}

/// A view of a face from within its room.
pub fn of_face(level: &Level, room: usize, face: usize) -> Option<Camera> {
    Walls::of(level, room)?.view_of_face(face, None)
}

/// The room and face that the middle of a camera's picture shows, through any open portals.
pub fn face_ahead(level: &Level, camera: &Camera) -> Option<(usize, usize)> {
    const MOST_PORTALS: usize = 200;
    let (mut room, mut start, ahead) = (camera.room, camera.position, camera.forward());
    for _ in 0..MOST_PORTALS {
        let near = level
            .rooms
            .iter()
            .filter(|(number, it)| room.map_or(it.is_external(), |own| own == *number));
        let hits = near.filter_map(|(number, _)| {
            Some((number, Walls::of(level, number)?.cast(start, ahead, false)?))
        });
        let (number, hit) = hits.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance))?;
        let is_buried = |step: u8| {
            let point = start + ahead * hit.distance * f32::from(step) / 64.0;
            level.terrain.height_at(point).is_some_and(|ground| point.y < ground - 1.0)
        };
        if room.is_none() && (1..64).any(is_buried) {
            return None;
        }
        let met = &level.rooms[number];
        let portal = met.faces[hit.face].portal.map(|portal| &met.portals[portal]);
        let open = portal.filter(|portal| !portal.flags.contains(PortalFlags::RENDERED));
        let Some(beyond) = open.and_then(|portal| portal.room) else {
            return Some((number, hit.face));
        };
        start += ahead * hit.distance;
        room = Some(beyond).filter(|&beyond| !level.rooms[beyond].is_external());
    }
    None
}

/// Lines that outline and hatch a face, and show through walls.
pub fn face_marks(level: &Level, room: usize, face: usize) -> Option<Vec<Line>> {
    const RINGS: [f32; 7] = [1.0, 0.99, 0.98, 0.8, 0.6, 0.4, 0.2];
    let room = level.rooms.get(room)?;
    let face = room.faces.get(face)?;
    let middle = room.face_center(face);
    let edges = || room.points(face).zip(room.points(face).cycle().skip(1));
    let ring =
        |scale| edges().map(move |(a, b)| mark(middle.lerp(a, scale), middle.lerp(b, scale)));
    Some(RINGS.into_iter().flat_map(ring).collect())
}

/// Lines along the edges of a room's faces, which show through walls.
pub fn room_marks(level: &Level, room: usize) -> Vec<Line> {
    let Some(room) = level.rooms.get(room) else { return Vec::new() };
    let edges =
        room.faces.iter().flat_map(|face| room.points(face).zip(room.points(face).cycle().skip(1)));
    edges.map(|(from, to)| mark(from, to)).collect()
}

/// Lines that make a star around a point, and show through walls.
pub fn point_marks(point: Vec3) -> Vec<Line> {
    const REACH: f32 = 2.0;
    let tips = Vec3::AXES.map(|axis| [point + axis * REACH, point - axis * REACH]);
    let tips = tips.as_flattened();
    (0..tips.len()).flat_map(|a| (0..a).map(move |b| mark(tips[a], tips[b]))).collect()
}

/// The lines that show a finding's place in the picture of its camera.
pub fn finding_marks(level: &Level, finding: &Finding) -> Vec<Line> {
    let eye = finding.camera.map(|camera| camera.position);
    // Brought nearer along the line of sight, a point keeps its place in the picture.
    let point =
        finding.point.zip(eye).map(|(at, eye)| eye + (at - eye).clamp_length_max(MARK_RANGE));
    let mut lines: Vec<Line> = point.into_iter().flat_map(point_marks).collect();
    let Some((number, room)) = finding.room.and_then(|it| Some((it, level.rooms.get(it)?))) else {
        return lines;
    };
    match (finding.face, finding.point) {
        (Some(face), _) => lines.extend(face_marks(level, number, face).into_iter().flatten()),
        (None, Some(at)) if room_holds(room, at) => {}
        (None, _) => {
            lines.extend(room_marks(level, number));
            lines.extend(point.map(|point| mark(room.center(), point)));
        }
    }
    lines
}

fn mark(from: Vec3, to: Vec3) -> Line {
    let mut line = Line::new([from, to], MARK);
    line.on_top = true;
    line
}

pub(crate) fn aim_cameras(level: &Level, findings: &mut [Finding]) {
    let mut rooms = HashMap::new();
    for finding in findings {
        let walls = finding
            .room
            .and_then(|room| rooms.entry(room).or_insert_with(|| Walls::of(level, room)).as_ref());
        let camera = match (walls, finding.face, finding.point) {
            (Some(walls), Some(face), point) => {
                walls.view_of_face(face, point).or_else(|| Some(walls.overview()))
            }
            (Some(walls), None, Some(point)) => Some(walls.view_of_point(point)),
            (Some(walls), None, None) => Some(walls.overview()),
            (None, _, point) => point.map(|point| {
                let mut eye = point + Vec3::new(0.0, 0.5, -1.0) * NEAREST;
                eye.y = level
                    .terrain
                    .height_at(eye)
                    .map_or(eye.y, |ground| eye.y.max(ground + NEAREST));
                looking(eye, point, None)
            }),
        };
        finding.camera = camera.filter(|it| it.position.is_finite() && it.orientation.is_finite());
    }
}

fn looking(eye: Vec3, target: Vec3, room: Option<usize>) -> Camera {
    let along = target - eye;
    let (heading, pitch) = (along.x.atan2(along.z), (-along.y).atan2(along.x.hypot(along.z)));
    Camera::new(eye, orientation(heading.to_degrees(), pitch.to_degrees(), 0.0), room)
}

/// What stops sight in one room.
struct Walls<'a> {
    number: usize,
    room: &'a Room,
    /// The corners and the normal of each face.
    faces: Vec<(Vec<Vec3>, Vec3)>,
}

struct Hit {
    face: usize,
    distance: f32,
    is_front: bool,
}

/// Where to look from, and how good that is: 1 if nothing is in the way.
struct Stand {
    eye: Vec3,
    merit: f32,
}

impl<'a> Walls<'a> {
    fn of(level: &'a Level, number: usize) -> Option<Self> {
        let room = level.rooms.get(number)?;
        let faces = room.faces.iter().map(|face| (room.points(face).collect(), room.normal(face)));
        Some(Self { number, room, faces: faces.collect() })
    }

    fn camera(&self, eye: Vec3, target: Vec3) -> Camera {
        looking(eye, target, (!self.room.is_external()).then_some(self.number))
    }

    fn cast(&self, start: Vec3, direction: Vec3, backs_too: bool) -> Option<Hit> {
        /// A sheet is two faces, and the one that looks at the ray must win.
        const BACK_BIAS: f32 = 0.01;
        let (mut nearest, mut reach) = (None, FARTHEST);
        for (face, (corners, normal)) in self.faces.iter().enumerate() {
            let (slope, Some(&corner)) = (normal.dot(direction), corners.first()) else { continue };
            let is_front = slope < 0.0;
            let distance = (corner - start).dot(*normal) / slope;
            let rank = if is_front { distance } else { distance + BACK_BIAS };
            let is_trigger = self.room.faces[face].flags.contains(FaceFlags::FLOATING_TRIGGER);
            if !(distance >= 0.0 && rank < reach && (is_front || backs_too)) || is_trigger {
                continue;
            }
            let point = start + direction * distance;
            let through = Sweep { start: point + normal, end: point - normal, radius: 0.0 };
            if through.against_polygon(corners, *normal).is_some() {
                (nearest, reach) = (Some(Hit { face, distance, is_front }), rank);
            }
        }
        nearest
    }

    /// Backs away from `target` by up to `wanted`, in the best of some directions with their worth.
    fn back_off(
        &self,
        target: Vec3,
        wanted: f32,
        ways: impl Iterator<Item = (Vec3, f32)>,
    ) -> Stand {
        const CLEAR_OF_THE_FACE: f32 = 0.2;
        let mut best = Stand { eye: target - Vec3::Z * wanted, merit: 0.0 };
        for (way, worth) in ways {
            if worth <= best.merit {
                continue;
            }
            let start = target + way * CLEAR_OF_THE_FACE;
            let (distance, trust) = match self.cast(start, way, true) {
                // Whoever meets the back of a face first has come from outside the room.
                Some(hit) => {
                    (wanted.min(hit.distance * 0.85), if hit.is_front { 1.0 } else { 0.1 })
                }
                None => (wanted, if self.room.is_external() { 1.0 } else { 0.01 }),
            };
            let merit = worth * trust * distance / wanted;
            if merit > best.merit {
                best = Stand { eye: start + way * distance, merit };
            }
        }
        best
    }

    /// The back is tried too, since the face may be flipped.
    fn stand_before(&self, face: usize, target: Vec3, wanted: f32) -> Stand {
        let normal = self.faces[face].1.normalize_or(Vec3::Y);
        let (right, up) = surface_axes(normal);
        let tilts = [up / 4.0, Vec3::ZERO, up, right, -right, -up];
        let sides = [(normal, 1.0), (-normal, if self.room.is_external() { 0.05 } else { 0.7 })];
        let ways = sides.into_iter().flat_map(|(side, worth)| {
            let ways = (0..).zip(tilts).map(move |(rank, tilt)| ((side + tilt).normalize(), rank));
            ways.map(move |(way, rank): (Vec3, u8)| (way, worth * (1.0 - 0.06 * f32::from(rank))))
        });
        self.back_off(target, wanted, ways)
    }

    fn view_of_face(&self, face: usize, point: Option<Vec3>) -> Option<Camera> {
        let size = Bounds::around(self.faces.get(face)?.0.iter().copied()).size().length();
        let middle = self.room.face_center(&self.room.faces[face]);
        let stand = self.stand_before(face, middle, (1.3 * size).clamp(NEAREST, FARTHEST));
        Some(self.camera(stand.eye, point.map_or(middle, |point| point.midpoint(middle))))
    }

    fn view_of_point(&self, point: Vec3) -> Camera {
        let bounds = self.room.bounds();
        if !bounds.grown(NEAREST).contains(point) {
            // From within, only a wall would show. So look past the whole room, from behind it.
            let back = (bounds.center() - point).normalize_or(Vec3::NEG_Z);
            let span = bounds.size().length().clamp(NEAREST, FARTHEST);
            let aside = surface_axes(back).1 * 0.5;
            return self.camera(bounds.center() + (back * 2.2 + aside) * span, point);
        }
        let around = (0..8_u8).map(|step| orientation(45.0 * f32::from(step), -20.0, 0.0).z_axis);
        let stand = self.back_off(point, NEAREST, around.map(|way| (way, 1.0)));
        let is_in_room = stand.merit > 0.1 && room_holds(self.room, stand.eye);
        self.camera(if is_in_room { stand.eye } else { self.overview().position }, point)
    }

    /// Looks at the wall from which one can back away farthest.
    fn overview(&self) -> Camera {
        const MOST_TRIED: usize = 16;
        let bounds = self.room.bounds();
        let span = bounds.size().length().clamp(NEAREST, FARTHEST);
        if self.room.is_external() {
            return self
                .camera(bounds.center() + Vec3::new(0.5, 0.6, -0.7) * span, bounds.center());
        }
        let count = self.faces.len();
        let views = (0..count).step_by(count.div_ceil(MOST_TRIED).max(1)).map(|face| {
            let middle = self.room.face_center(&self.room.faces[face]);
            let stand = self.stand_before(face, middle, span);
            let steepness = (stand.eye - middle).normalize_or_zero().y.abs();
            (stand.merit * (1.0 - 0.8 * steepness), stand.eye, middle)
        });
        let best = views.filter(|view| view.0.is_finite()).max_by(|a, b| a.0.total_cmp(&b.0));
        let middle = self.room.center();
        best.map_or(self.camera(middle, middle + Vec3::Z), |(_, eye, target)| {
            self.camera(eye, target)
        })
    }
}
