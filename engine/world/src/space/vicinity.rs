//! The faces around a body, looked up once for many steps.

use std::ops::Range;

use adit_level::Location;
use adit_level::sweep::Sweep;
use glam::{Vec3, Vec3A};
use smallvec::SmallVec;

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
    rooms: SmallVec<[(usize, Range<usize>); 2]>,
    pieces: Vec<Listed>,
}

/// Enough of a piece to rule it out, since fetching it from its room would take longer.
#[derive(Clone, Debug)]
struct Listed {
    index: usize,
    /// Its box about the centre, its normal, and the centre's height over it.
    min: Vec3A,
    max: Vec3A,
    normal: Vec3A,
    height: f32,
}

impl Listed {
    #[inline]
    fn height(&self, point: Vec3A) -> f32 {
        self.height + self.normal.dot(point)
    }

    #[inline]
    fn is_within(&self, reach: f32, point: Vec3A) -> bool {
        point.distance_squared(point.max(self.min).min(self.max)) <= reach * reach
    }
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
                let piece = &shape.mesh.pieces()[index];
                if piece.may_touch(&sweep) {
                    let [min, max] =
                        [piece.bounds.min, piece.bounds.max].map(|it| (it - centre).into());
                    let (normal, height) = (piece.normal.into(), piece.height(centre));
                    self.pieces.push(Listed { index, min, max, normal, height });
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
        visit: impl FnMut(usize, &Piece),
    ) {
        let reach = sweep.radius + Reach::SLACK + sweep.start.distance(sweep.end) / 2.0;
        let is_near = |piece: &Listed, middle| {
            piece.is_within(reach, middle) & (piece.height(middle).abs() <= reach)
        };
        self.visit_chosen(sweep, rooms, vicinity, is_near, visit);
    }

    /// Visits, with its room, at least every piece that a point is over and within `reach` of.
    pub(crate) fn pieces_under(
        &self,
        point: Vec3,
        reach: f32,
        location: Location,
        vicinity: &Vicinity,
        visit: impl FnMut(usize, &Piece),
    ) {
        let sweep = Sweep { start: point, end: point, radius: reach };
        let areas = self.areas(&sweep, location, |_, _| true);
        let is_under = |piece: &Listed, point| {
            let height = piece.height(point);
            piece.is_within(Reach::SLACK, point - piece.normal * height)
                & (height.abs() <= reach + Reach::SLACK)
        };
        self.visit_chosen(&sweep, self.rooms_of(&areas), Some(vicinity), is_under, visit);
    }

    /// `may_count` is given the middle of the sweep, about the vicinity's centre.
    #[inline]
    fn visit_chosen(
        &self,
        sweep: &Sweep,
        rooms: impl Iterator<Item = usize>,
        vicinity: Option<&Vicinity>,
        may_count: impl Fn(&Listed, Vec3A) -> bool,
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
                let middle = sweep.start.midpoint(sweep.end) - vicinity.centre;
                Some((vicinity.pieces.get(part.clone())?, Vec3A::from(middle)))
            });
            let Some((listed, middle)) = listed else {
                shape.mesh.near(&Reach::new(sweep), |piece| visit(room, piece));
                continue;
            };
            for piece in listed.iter().filter(|piece| may_count(piece, middle)) {
                visit(room, &shape.mesh.pieces()[piece.index]);
            }
        }
    }
}
