//! The point in each room that robots aim for.

use std::ops::Range;

use adit_level::sweep::Sweep;
use adit_level::{Room, RoomFlags};
use glam::Vec3;

use super::sides::Side;
use crate::Textures;

/// The sphere that must be able to fly from each portal to the point.
const RADIUS: f32 = 5.0;
/// Candidates lie on a grid of twelfths of the room's box, ten along each axis.
const DIVISIONS: f32 = 12.0;
const STEPS: Range<u8> = 1..11;

#[derive(Default)]
pub(super) struct PathPoint {
    pub(super) position: Vec3,
    /// No candidate was good.
    pub(super) is_fallback: bool,
}

pub(super) fn find(room: &Room, sides: &[Side], textures: &Textures) -> PathPoint {
    let good = |position| PathPoint { position, is_fallback: false };
    if room.flags.contains(RoomFlags::MANUAL_PATH_POINT) {
        return good(room.path_point);
    }
    let bounds = room.bounds();
    let middle = bounds.center();
    if room.is_external() {
        return good(middle);
    }
    let step = bounds.size() / DIVISIONS;
    let grid = STEPS.flat_map(|i| STEPS.flat_map(move |j| STEPS.map(move |k| [i, j, k])));
    let grid = grid.map(|cell| bounds.min + Vec3::from_array(cell.map(f32::from)) * step);
    let mut course = Course::new(room, sides, textures);
    let found = std::iter::once(middle).chain(grid).find(|&point| course.is_clear_to(point));
    found.map_or(PathPoint { position: middle, is_fallback: true }, good)
}

struct Wall {
    normal: Vec3,
    corners: Range<usize>,
}

/// A room's solid faces, and the portal centres to fly from.
struct Course {
    corners: Vec<Vec3>,
    walls: Vec<Wall>,
    starts: Vec<Vec3>,
    /// The starts and walls that ruled out the last few candidates, latest first.
    recent: Vec<(Vec3, usize)>,
}

impl Course {
    const MOST_RECENT: usize = 32;

    fn new(room: &Room, sides: &[Side], textures: &Textures) -> Self {
        let mut corners = Vec::with_capacity(room.faces.iter().map(|it| it.corners.len()).sum());
        let mut walls = Vec::with_capacity(room.faces.len());
        for face in room.faces.iter().filter(|face| room.is_solid(face)) {
            if !textures.traits(face.texture).is_some_and(|it| it.fly_through) {
                let first = corners.len();
                corners.extend(room.points(face));
                walls.push(Wall { normal: room.normal(face), corners: first..corners.len() });
            }
        }
        let starts = sides.iter().filter(|side| side.cost >= 0.0).map(|side| side.center);
        Self { corners, walls, starts: starts.collect(), recent: Vec::new() }
    }

    /// Neighbouring candidates mostly fail for the same reason, so the last reasons are tried first.
    fn is_clear_to(&mut self, end: Vec3) -> bool {
        let stops = |start, wall: &Wall| {
            let sweep = Sweep { start, end, radius: RADIUS };
            sweep.against_polygon(&self.corners[wall.corners.clone()], wall.normal).is_some()
        };
        let again = self.recent.iter().position(|&(start, wall)| stops(start, &self.walls[wall]));
        if let Some(position) = again {
            self.recent[..=position].rotate_right(1);
            return false;
        }
        let stopped = self.starts.iter().enumerate().find_map(|(index, &start)| {
            Some((index, self.walls.iter().position(|wall| stops(start, wall))?))
        });
        let Some((start, wall)) = stopped else { return true };
        self.starts[..=start].rotate_right(1);
        self.recent.insert(0, (self.starts[0], wall));
        self.recent.truncate(Self::MOST_RECENT);
        false
    }
}
