//! Chooses cameras that between them show every room of a level.
//!
//! From each of a few places in a room, rays go out in all directions to learn which faces can be
//! seen there. Views are then picked one at a time, each for showing the most that is still unseen.
//! [`Coverage`] measures what they show, and adds views of what they miss.

mod shares;
mod shell;

use std::collections::BTreeMap;

use adit_level::{Level, Room};
use adit_scene::{Camera, orientation};
use glam::{Mat3, Vec3, vec3};
use rayon::prelude::*;

pub use self::shares::{Coverage, MissedFace, terrain_viewpoints};
use self::shell::{Hit, Shell};
use crate::case::Viewpoint;

const RAYS: usize = 600;
/// The most places tried near faces, besides those that every room offers.
const PLACES_NEAR_FACES: usize = 12;
/// How far a camera keeps from walls, where the room allows.
const CLEARANCE: f32 = 2.0;
/// Nearer to the eye than this, an object may block the view, which then counts for less.
const OBJECT_CLEARANCE: f32 = 8.0;
const CROWDED_MERIT: f32 = 0.3;
/// How far in front of a door a camera stands, at most.
const DOOR_DISTANCE: f32 = 25.0;

/// Up to `most` views of each room, by room number. A room with nothing to see has none.
///
/// A building is seen from outdoors, and a door from the rooms on either side of it.
pub fn viewpoints(level: &Level, most: usize) -> BTreeMap<usize, Vec<Viewpoint>> {
    let rooms: Vec<(usize, &Room)> = level.rooms.iter().collect();
    let views = |&(number, room): &(usize, &Room)| {
        let mut views = if room.door.is_some() { door_views(level, room) } else { Vec::new() };
        if views.is_empty() {
            views = room_views(level, number, room, most);
        }
        views.truncate(most);
        (number, views)
    };
    rooms.par_iter().map(views).collect()
}

/// Directions spread evenly over a sphere, along a golden-angle spiral.
fn all_round() -> impl Iterator<Item = Vec3> {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    (0..RAYS).map(|index| {
        let y = 1.0 - (2 * index + 1) as f32 / RAYS as f32;
        let (sin, cos) = (index as f32 * GOLDEN_ANGLE).sin_cos();
        vec3(sin * (1.0 - y * y).sqrt(), y, cos * (1.0 - y * y).sqrt())
    })
}

/// Short numbers keep a case readable.
fn rounded(eye: Vec3) -> Vec3 {
    (eye * 10.0).round() / 10.0
}

fn looking_along(direction: Vec3) -> [f32; 3] {
    let level = direction.x.hypot(direction.z);
    [direction.x.atan2(direction.z), (-direction.y).atan2(level), 0.0]
        .map(|angle| angle.to_degrees().round())
}

fn door_views(level: &Level, door: &Room) -> Vec<Viewpoint> {
    let views = door.portals.iter().filter_map(|portal| {
        let beyond = level.rooms.get(portal.room?)?;
        let (middle, inward) = (door.portal_center(portal), door.normal(&door.faces[portal.face]));
        let (eye, room) = match beyond.is_external() {
            true => (middle - inward * DOOR_DISTANCE, None),
            false => (Shell::of(beyond).halfway(middle, -inward, DOOR_DISTANCE)?, portal.room),
        };
        let view =
            Viewpoint::Camera { position: rounded(eye), angles: looking_along(inward), room };
        (rounded(eye).is_finite() && inward.is_normalized()).then_some(view)
    });
    views.collect()
}

/// A possible view, and the faces in it: one entry for each ray.
struct Candidate {
    eye: Vec3,
    angles: [f32; 3],
    faces: Vec<usize>,
    /// Below 1 if the eye is pressed against a wall or an object.
    merit: f32,
}

impl Candidate {
    /// Many faces count for more than one large one.
    fn worth(&self, seen: &[bool]) -> f32 {
        let unseen = self.faces.chunk_by(|a, b| a == b).filter(|rays| !seen[rays[0]]);
        self.merit * unseen.map(|rays| (rays.len() as f32).sqrt()).sum::<f32>()
    }
}

fn room_views(level: &Level, number: usize, room: &Room, most: usize) -> Vec<Viewpoint> {
    let shell = Shell::of(room);
    let candidates = if room.is_external() {
        from_outdoors(level, room, &shell)
    } else {
        from_within(level, room, &shell)
    };
    // An open portal shows another room, which has views of its own. It only counts if it is all there is.
    let walled = room.faces.iter().any(|face| face.portal.is_none());
    let mut seen: Vec<bool> =
        room.faces.iter().map(|face| walled && face.portal.is_some()).collect();
    let mut views = Vec::new();
    while views.len() < most {
        let worths = candidates.iter().map(|candidate| (candidate.worth(&seen), candidate));
        let best = worths
            .filter(|(worth, _)| *worth > 0.0 || views.is_empty())
            .max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, best)) = best else { break };
        best.faces.iter().for_each(|&face| seen[face] = true);
        let room = (!room.is_external()).then_some(number);
        views.push(Viewpoint::Camera { position: best.eye, angles: best.angles, room });
    }
    views
}

fn from_within(level: &Level, room: &Room, shell: &Shell) -> Vec<Candidate> {
    const HEADINGS: usize = 12;
    const PITCHES: [f32; 5] = [-90.0, 90.0, -30.0, 30.0, 0.0];
    let near_faces = room.faces.iter().step_by(room.faces.len().div_ceil(PLACES_NEAR_FACES).max(1));
    let near_faces = near_faces.filter_map(|face| {
        shell.halfway(room.face_center(face), room.normal(face), 2.0 * CLEARANCE)
    });
    let places =
        near_faces.chain([room.path_point, room.center(), room.bounds().center()]).map(rounded);
    let mut candidates = Vec::new();
    for eye in places.filter(|eye| eye.is_finite()) {
        let hits: Vec<Hit> = all_round()
            .filter_map(|direction| shell.cast(eye, direction))
            .filter(|hit| hit.from_front)
            .collect();
        // From outside the room, most rays miss it or meet the backs of its faces.
        let enclosure = (hits.len() as f32 / RAYS as f32).powi(8);
        let nearest = hits.iter().fold(CLEARANCE, |nearest, hit| nearest.min(hit.distance));
        let crowded =
            level.objects.iter().any(|object| object.position.distance(eye) < OBJECT_CLEARANCE);
        let merit = enclosure * nearest / CLEARANCE * if crowded { CROWDED_MERIT } else { 1.0 };
        for (pitch, step) in
            PITCHES.into_iter().flat_map(|pitch| (0..HEADINGS).map(move |step| (pitch, step)))
        {
            let angles = [(step * 360 / HEADINGS) as f32, pitch, 0.0];
            let to_view = orientation(angles[0], pitch, 0.0).transpose();
            let in_view = hits.iter().filter(|hit| is_in_view(to_view, hit.direction));
            candidates.extend(candidate(eye, angles, in_view.copied(), merit));
        }
    }
    candidates
}

fn from_outdoors(level: &Level, room: &Room, shell: &Shell) -> Vec<Candidate> {
    const HEADINGS: usize = 8;
    const PITCHES: [f32; 2] = [50.0, 20.0];
    const GRID: u32 = 24;
    let (middle, span) = (room.bounds().center(), room.bounds().size().length());
    let sides =
        (0..HEADINGS).flat_map(|step| PITCHES.map(|pitch| ((step * 360 / HEADINGS) as f32, pitch)));
    let views = sides.filter_map(|(heading, pitch)| {
        let mut eye = middle - orientation(heading, pitch, 0.0).z_axis * span;
        eye.y = level
            .terrain
            .height_at(eye)
            .map_or(eye.y, |ground| eye.y.max(ground + 2.0 * CLEARANCE));
        let (eye, angles) = (rounded(eye), looking_along(middle - eye));
        let camera = Camera::new(eye, orientation(angles[0], angles[1], 0.0), None);
        let rays = (0..GRID * GRID).map(|cell| {
            camera.ray((cell % GRID) as f32 + 0.5, (cell / GRID) as f32 + 0.5, GRID, GRID)
        });
        let hits = rays
            .filter_map(|ray| shell.cast(eye, ray))
            .filter(|hit| hit.from_front && !is_behind_ground(level, eye, hit));
        candidate(eye, angles, hits, 1.0)
    });
    views.collect()
}

fn is_behind_ground(level: &Level, eye: Vec3, hit: &Hit) -> bool {
    const STEPS: usize = 16;
    let mut way =
        (1..STEPS).map(|step| eye + hit.direction * (hit.distance * step as f32 / STEPS as f32));
    way.any(|point| level.terrain.height_at(point).is_some_and(|ground| point.y < ground))
}

fn is_in_view(to_view: Mat3, direction: Vec3) -> bool {
    let seen = to_view * direction;
    let half_height = seen.z * Camera::default().vertical_tangent();
    seen.y.abs() <= half_height && seen.x.abs() <= half_height * 4.0 / 3.0
}

fn candidate(
    eye: Vec3,
    angles: [f32; 3],
    hits: impl Iterator<Item = Hit>,
    merit: f32,
) -> Option<Candidate> {
    let mut faces: Vec<usize> = hits.map(|hit| hit.face).collect();
    faces.sort_unstable();
    (!faces.is_empty()).then_some(Candidate { eye, angles, faces, merit })
}
