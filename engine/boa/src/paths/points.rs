//! The point in each room that robots aim for.

use std::cell::OnceCell;
use std::ops::Range;

use adit_level::sweep::Sweep;
use adit_level::{Bounds, Face, Room, RoomFlags};
use glam::{Vec3, Vec3A};

use super::sides::Side;
use crate::Textures;

/// The sphere that must be able to fly from each portal to the point.
const RADIUS: f32 = 5.0;
/// A wall that the sphere only grazes may have been missed by the editor's collision test.
const GRAZE: f32 = 0.1;
/// A stored point this close to the computed one differs only by another program's rounding.
pub(super) const SAME_POINT: f32 = 0.01;
/// Candidates lie on a grid of twelfths of the room's box, ten along each axis.
const DIVISIONS: f32 = 12.0;
const STEPS: Range<u8> = 1..11;

#[derive(Default)]
pub(super) struct PathPoint {
    pub(super) position: Vec3,
    /// No candidate was good.
    pub(super) is_fallback: bool,
}

/// `trusts_stored` says that the room's own point was chosen for this geometry and these sides.
pub(super) fn find(
    room: &Room,
    sides: &[Side],
    textures: &Textures,
    trusts_stored: bool,
) -> PathPoint {
    let good = |position| PathPoint { position, is_fallback: false };
    if room.flags.contains(RoomFlags::MANUAL_PATH_POINT) {
        return good(room.path_point);
    }
    let bounds = room.bounds();
    let middle = bounds.center();
    if room.is_external() {
        return good(middle);
    }
    let lets_pass = |face: &Face| textures.traits(face.texture).map(|it| it.fly_through);
    let mut course = Course::new(room, sides, RADIUS, |face| lets_pass(face) != Some(true));
    let found = candidates(bounds).find(|&point| course.is_clear_to(point));

    // The editor knew every texture, so its choice stands unless a wall known to be solid bars it.
    let is_stored = |point: Vec3| point.abs_diff_eq(room.path_point, SAME_POINT);
    if trusts_stored && !is_stored(found.unwrap_or(middle)) && candidates(bounds).any(is_stored) {
        let is_wall = |face: &Face| lets_pass(face) == Some(false);
        if Course::new(room, sides, RADIUS - GRAZE, is_wall).is_clear_to(room.path_point) {
            return good(room.path_point);
        }
    }
    found.map_or(PathPoint { position: middle, is_fallback: true }, good)
}

/// The points that are tried in a room with these bounds, in order.
fn candidates(bounds: Bounds) -> impl Iterator<Item = Vec3> {
    let step = bounds.size() / DIVISIONS;
    let grid = STEPS.flat_map(|i| STEPS.flat_map(move |j| STEPS.map(move |k| [i, j, k])));
    let grid = grid.map(move |cell| bounds.min + Vec3::from_array(cell.map(f32::from)) * step);
    std::iter::once(bounds.center()).chain(grid)
}

struct Wall<'a> {
    face: &'a Face,
    /// Found when it is first needed, since no flight comes near most walls.
    normal: OnceCell<Vec3>,
    /// The least and the greatest corner of the box in which a centre may touch it.
    bounds: [Vec3A; 2],
    corners: Range<usize>,
}

/// A room's solid faces, and the portal centres to fly from.
struct Course<'a> {
    room: &'a Room,
    radius: f32,
    corners: Vec<Vec3>,
    walls: Vec<Wall<'a>>,
    starts: Vec<Vec3>,
    /// The starts and walls that ruled out the last few candidates, latest first.
    recent: Vec<(Vec3, usize)>,
}

impl<'a> Course<'a> {
    const MOST_RECENT: usize = 32;

    fn new(room: &'a Room, sides: &[Side], radius: f32, is_wall: impl Fn(&Face) -> bool) -> Self {
        let mut corners = Vec::with_capacity(room.faces.iter().map(|it| it.corners.len()).sum());
        let mut walls = Vec::with_capacity(room.faces.len());
        for face in room.faces.iter().filter(|face| room.is_solid(face) && is_wall(face)) {
            let first = corners.len();
            corners.extend(room.points(face));
            let bounds = Bounds::around(corners[first..].iter().copied()).grown(radius + GRAZE);
            let bounds = [bounds.min.into(), bounds.max.into()];
            walls.push(Wall {
                face,
                normal: OnceCell::new(),
                bounds,
                corners: first..corners.len(),
            });
        }
        let starts = sides.iter().filter(|side| side.cost >= 0.0).map(|side| side.center);
        Self { room, radius, corners, walls, starts: starts.collect(), recent: Vec::new() }
    }

    /// Neighbouring candidates mostly fail for the same reason, so the last reasons are tried first.
    fn is_clear_to(&mut self, end: Vec3) -> bool {
        let stops = |start: Vec3, wall: &Wall<'_>| {
            let normal = || *wall.normal.get_or_init(|| self.room.normal(wall.face));
            let sweep = Sweep { start, end, radius: self.radius };
            let corners = || &self.corners[wall.corners.clone()];
            let (from, to) = (Vec3A::from(start), Vec3A::from(end));
            (wall.bounds[0].cmple(from.max(to)) & from.min(to).cmple(wall.bounds[1])).all()
                && sweep.against_polygon(corners(), normal()).is_some()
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
