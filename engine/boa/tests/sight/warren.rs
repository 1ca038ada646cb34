//! Seeded levels that are awkward on purpose.
//!
//! Rooms are random blobs of grid boxes, so they are far from convex, wrap around each other and
//! meet in many coplanar portals. [`Recipe`] adds the other troubles.

use std::collections::BTreeMap;

use adit_level::terrain::{CellFlags, SIDE};
use adit_level::{Face, Level, Portal, Room, RoomFlags};
use glam::{IVec3, Quat, Vec3, ivec3};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Recipe {
    /// Some slices of the grid are only a fraction of a unit thick.
    pub(crate) slivers: bool,
    /// Two sets of rooms fill the same space, with portals between them.
    pub(crate) overlapping: bool,
    /// Some portals are a wall from the other side.
    pub(crate) one_way: bool,
    /// Some walls are missing.
    pub(crate) open_shells: bool,
    /// Some faces have a notch, which another face fills or not.
    pub(crate) concave: bool,
    /// Corners are off their planes by as much as in real levels.
    pub(crate) bent: bool,
    /// The level is turned off its axes.
    pub(crate) turned: bool,
    /// The rooms are buildings on hilly ground with holes in it.
    pub(crate) outdoors: bool,
}

/// A box of the grid, in one of the overlapping sets.
type Box = (usize, [i32; 3]);

struct Warren {
    recipe: Recipe,
    random: fastrand::Rng,
    /// Where the grid's planes lie along each axis.
    planes: [Vec<f32>; 3],
    owners: BTreeMap<Box, usize>,
    points: BTreeMap<[i32; 3], Vec3>,
    rooms: Vec<Room>,
}

pub(crate) fn warren(seed: u64, recipe: Recipe) -> Level {
    let mut random = fastrand::Rng::with_seed(seed);
    let size = if recipe.outdoors { ivec3(12, 2, 12) } else { ivec3(7, 2, 7) };
    let planes = [(size.x, 300.0), (size.y, 20.0), (size.z, 300.0)].map(|(count, start)| {
        let steps = (0..=count).map(|_| match random.u8(..4) {
            0 if recipe.slivers => 0.15 + random.f32() * 0.5,
            _ => f32::from(10 * random.u8(1..4)),
        });
        steps.scan(start, |at, step| Some(std::mem::replace(at, *at + step))).collect()
    });
    let (owners, points, rooms) = Default::default();
    let mut warren = Warren { recipe, random, planes, owners, points, rooms };
    warren.grow_rooms(size);
    warren.add_faces();
    warren.finish()
}

impl Warren {
    fn grow_rooms(&mut self, size: IVec3) {
        let sets = 1 + usize::from(self.recipe.overlapping);
        for _ in 0..18 * sets {
            let set = self.random.usize(..sets);
            let mut at = size.map(|count| self.random.i32(..count.max(1)).rem_euclid(count));
            if self.owners.contains_key(&(set, at.to_array())) {
                continue;
            }
            for _ in 0..self.random.usize(1..24) {
                self.owners.insert((set, at.to_array()), self.rooms.len());
                let step =
                    IVec3::AXES[self.random.usize(..3)] * if self.random.bool() { 1 } else { -1 };
                let next = (at + step).clamp(IVec3::ZERO, size - 1);
                if self
                    .owners
                    .get(&(set, next.to_array()))
                    .is_none_or(|&room| room == self.rooms.len())
                {
                    at = next;
                }
            }
            self.rooms.push(Room::default());
        }
        if self.recipe.outdoors {
            self.rooms.push(Room { flags: RoomFlags::EXTERNAL, ..Room::default() });
        }
    }

    fn add_faces(&mut self) {
        let outside = self.recipe.outdoors.then(|| self.rooms.len() - 1);
        let mut open: BTreeMap<(Box, usize, i32), usize> = BTreeMap::new();
        for ((set, at), room) in self.owners.clone() {
            for (axis, sign) in (0..3).flat_map(|axis| [(axis, -1), (axis, 1)]) {
                let next = (IVec3::from(at) + IVec3::AXES[axis] * sign).to_array();
                let next_to = |set: usize| self.owners.get(&(set, next)).copied();
                if next_to(set) == Some(room) {
                    continue;
                }
                let other_set = if self.recipe.overlapping { self.random.usize(..2) } else { set };
                let neighbour = next_to(other_set).filter(|&other| {
                    other != room && self.owners.get(&(other_set, at)) != Some(&other)
                });
                let outline = self.outline(at, axis, sign);
                let reversed = outline.iter().rev().copied().collect();
                let beyond = match (open.get(&((set, at), axis, sign)), neighbour, outside) {
                    (Some(&answering), ..) => Some(answering),
                    (None, Some(other), _) if sign > 0 && self.random.u8(..5) < 2 => {
                        if !(self.recipe.one_way && self.random.bool()) {
                            open.insert(((other_set, next), axis, -sign), room);
                        }
                        Some(other)
                    }
                    (None, None, Some(outside)) => {
                        let is_door = self.random.u8(..12) == 0;
                        self.add_face(outside, reversed, is_door.then_some(room));
                        is_door.then_some(outside)
                    }
                    _ => None,
                };
                self.add_face(room, outline, beyond);
            }
        }
    }

    /// The side of a box, facing into it.
    fn outline(&mut self, at: [i32; 3], axis: usize, sign: i32) -> Vec<Vec3> {
        let base = IVec3::from(at) + IVec3::AXES[axis] * sign.max(0);
        let (u, v) = (IVec3::AXES[(axis + 1) % 3], IVec3::AXES[(axis + 2) % 3]);
        let (u, v) = if sign < 0 { (u, v) } else { (v, u) };
        [base, base + u, base + u + v, base + v].map(|corner| self.point(corner)).to_vec()
    }

    fn point(&mut self, corner: IVec3) -> Vec3 {
        let bend = if self.recipe.bent && self.random.u8(..4) == 0 { 0.05 } else { 0.0 };
        let place =
            |axis: usize| self.planes[axis][corner[axis] as usize] + bend * self.random.f32();
        *self.points.entry(corner.to_array()).or_insert(Vec3::from([0, 1, 2].map(place)))
    }

    fn add_face(&mut self, room: usize, mut outline: Vec<Vec3>, beyond: Option<usize>) {
        if self.recipe.open_shells && beyond.is_none() && self.random.u8(..8) == 0 {
            return;
        }
        if self.recipe.concave && self.random.u8(..4) == 0 {
            let notch = outline[0].lerp(outline[2], 0.7);
            if beyond.is_some() || self.random.u8(..4) > 0 {
                self.add_polygon(room, &[outline[0], outline[1], notch], None);
            }
            outline.insert(1, notch);
        }
        self.add_polygon(room, &outline, beyond);
    }

    fn add_polygon(&mut self, room: usize, outline: &[Vec3], beyond: Option<usize>) {
        let room = &mut self.rooms[room];
        let vertex = |&point: &Vec3| {
            room.vertices.iter().position(|&known| known == point).unwrap_or_else(|| {
                room.vertices.push(point);
                room.vertices.len() - 1
            }) as u16
        };
        let mut face = Face::new(outline.iter().map(vertex), 0);
        if let Some(beyond) = beyond {
            face.portal = Some(room.portals.len());
            room.portals.push(Portal { twin: None, ..Portal::new(room.faces.len(), beyond, 0) });
        }
        room.faces.push(face);
    }

    fn finish(mut self) -> Level {
        if self.recipe.turned {
            let tilt = if self.recipe.outdoors { 0.03 } else { 1.0 };
            let turn = Quat::from_rotation_y(self.random.f32() * 6.0) * Quat::from_rotation_x(tilt);
            let pivot = Vec3::new(400.0, 30.0, 400.0);
            for vertex in self.rooms.iter_mut().flat_map(|room| &mut room.vertices) {
                *vertex = turn * (*vertex - pivot) + pivot;
            }
        }
        let mut level = Level::default();
        level.rooms = self.rooms.into_iter().collect();
        if self.recipe.outdoors {
            let phase = self.random.f32() * 6.0;
            for (x, z) in (0..50).flat_map(|x| (0..50).map(move |z| (x, z))) {
                let hills = (x as f32 * 0.6 + phase).sin() * (z as f32 * 0.5).cos();
                level.terrain.heights[z * SIDE + x] = (12.0 + 40.0 * hills) as u8;
                if self.random.u8(..25) == 0 {
                    level.terrain.cell_flags[z * SIDE + x] = CellFlags::INVISIBLE.bits();
                }
            }
        }
        level
    }
}
