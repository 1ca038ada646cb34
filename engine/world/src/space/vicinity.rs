//! The faces around a body, looked up once for many steps.

use std::ops::Range;

use adit_level::Location;
use adit_level::sweep::Sweep;
use glam::Vec3;

use super::Space;
use super::mesh::{Piece, Reach};

/// How far a body goes before its faces are looked up again.
const LEEWAY: f32 = 3.0;
/// With more pieces than this, a room's tree is the quicker way.
const MOST_PIECES: usize = 64;

/// The pieces that reach into a sphere. It only saves time: a search finds the same with or without
/// it, in the same order, so it is no part of a saved game.
#[derive(Clone, Debug, Default)]
pub(crate) struct Vicinity {
    centre: Vec3,
    radius: f32,
    /// Each room with its part of `pieces`.
    rooms: Vec<(usize, Range<usize>)>,
    pieces: Vec<usize>,
}

impl Vicinity {
    /// Sees that it covers a sphere.
    pub(crate) fn cover(&mut self, space: &Space, centre: Vec3, radius: f32, location: Location) {
        if self.holds(centre, radius) {
            return;
        }
        (self.centre, self.radius) = (centre, radius + LEEWAY);
        self.rooms.clear();
        self.pieces.clear();
        let sweep = Sweep { start: centre, end: centre, radius: self.radius };
        let reach = Reach::new(&sweep);
        for room in space.rooms_of(&space.areas(&sweep, location, |_, _| true)) {
            let (Some(shape), first) = (space.rooms.get(room), self.pieces.len()) else { continue };
            shape.mesh.indices_near(&reach, |index| {
                if shape.mesh.pieces()[index].may_touch(&sweep) {
                    self.pieces.push(index);
                }
            });
            if self.pieces.len() - first <= MOST_PIECES {
                self.rooms.push((room, first..self.pieces.len()));
            }
        }
    }

    #[inline]
    fn holds(&self, point: Vec3, radius: f32) -> bool {
        let room = self.radius - radius;
        room > 0.0 && point.distance_squared(self.centre) <= room * room
    }
}

impl Space {
    /// Visits, with its room, every piece of some rooms that a sweep may touch.
    #[inline]
    pub(super) fn visit_near(
        &self,
        sweep: &Sweep,
        rooms: impl Iterator<Item = usize>,
        vicinity: Option<&Vicinity>,
        mut visit: impl FnMut(usize, &Piece),
    ) {
        let serves = |it: &&Vicinity| {
            it.holds(sweep.start, sweep.radius) && it.holds(sweep.end, sweep.radius)
        };
        let vicinity = vicinity.filter(serves);
        for room in rooms {
            let Some(shape) = self.rooms.get(room) else { continue };
            let listed = vicinity.and_then(|vicinity| {
                let (_, part) = vicinity.rooms.iter().find(|(listed, _)| *listed == room)?;
                vicinity.pieces.get(part.clone())
            });
            match listed {
                Some(listed) => listed.iter().for_each(|&at| visit(room, &shape.mesh.pieces()[at])),
                None => shape.mesh.near(&Reach::new(sweep), |piece| visit(room, piece)),
            }
        }
    }
}
