//! Which room a moving point is in.

use adit_level::sweep::Sweep;
use adit_level::{Bounds, Level, Location, terrain};
use glam::Vec3;

use super::mesh::{Piece, Reach};
use super::{Area, Opening, Space, cell_under};

/// The two sides of a portal may be this far apart.
const SEAM: f32 = 0.15;
const MOST_CROSSINGS: usize = 256;
/// Directions that lie along no wall or diagonal that a designer would draw.
const PROBES: [Vec3; 3] = [
    Vec3::new(0.8713, 0.3511, 0.3429),
    Vec3::new(-0.4337, 0.2189, -0.8741),
    Vec3::new(-0.2957, -0.8863, 0.3565),
];

impl Space {
    /// Where a point is after moving in a straight line, going by the portals that it crosses.
    pub(crate) fn follow(&self, from: Vec3, location: Location, to: Vec3) -> Location {
        let bounds = Reach::bounds_of(&Sweep { start: from, end: to, radius: 0.0 });
        let may_cross = self.openings(location.room()).iter().any(|it| bounds.overlaps(it.bounds));
        let last = may_cross.then(|| self.crossings(from, location, to).last()).flatten();
        located(last.map_or(location.room(), |opening| opening.beyond), to)
    }

    /// The room and face of each portal that a point passes out through.
    pub(crate) fn portals_crossed(
        &self,
        from: Vec3,
        location: Location,
        to: Vec3,
    ) -> impl Iterator<Item = (usize, usize)> {
        self.crossings(from, location, to).map(|opening| (opening.room, opening.face))
    }

    fn crossings(
        &self,
        from: Vec3,
        location: Location,
        to: Vec3,
    ) -> impl Iterator<Item = &Opening> {
        let reach = Reach::new(&Sweep { start: from, end: to, radius: 0.0 });
        let (mut area, mut at) = (location.room(), from);
        let next = move || {
            let near = self.openings(area).iter().filter(|opening| reach.meets(opening.bounds));
            let crossed = near.filter_map(|opening| Some((opening.crossing(at, to)?, opening)));
            let ((along, _), opening) =
                crossed.min_by(|(a, _), (b, _)| a.1.total_cmp(&b.1).then(a.0.total_cmp(&b.0)))?;
            (area, at) = (opening.beyond, at.lerp(to, along));
            Some(opening)
        };
        std::iter::from_fn(next).take(MOST_CROSSINGS)
    }

    /// Checks the outcome of [`Self::follow`] against the shapes of the `areas` that the move
    /// touched. This mends what crossings cannot see: moves along a seam or past a portal's rim.
    pub(crate) fn confirm(
        &self,
        from: Vec3,
        point: Vec3,
        location: Location,
        areas: &[Area],
    ) -> Location {
        /// A move that ends further than this from every portal, and is shorter, has met none.
        const DOUBT: f32 = 2.0;
        let was_sure = from.distance_squared(point) < DOUBT * DOUBT / 4.0;
        let holds = |&room: &usize| self.contains(room, point);
        let by_point = Bounds { min: point, max: point }.grown(DOUBT);
        let is_in_doubt =
            || self.openings(location.room()).iter().any(|it| by_point.overlaps(it.bounds));
        if areas == [location.room()]
            || was_sure && !is_in_doubt()
            || location.room().as_ref().is_some_and(holds)
        {
            return location;
        }
        let is_past_exit = |opening: &Opening| {
            let is_behind = opening
                .pieces
                .iter()
                .any(|piece| piece.height(point) < -SEAM && piece.inset(point) > 0.0);
            opening.beyond.is_none() && is_behind
        };
        match areas.iter().flatten().copied().find(holds) {
            Some(room) => Location::Room(room),
            None if areas.contains(&None)
                && self.openings(location.room()).iter().any(is_past_exit) =>
            {
                located(None, point)
            }
            None => location,
        }
    }

    /// Whether a room's shell surrounds a point. Shells have cracks, so three rays vote.
    pub(crate) fn contains(&self, room: usize, point: Vec3) -> bool {
        let Some(shape) = self.rooms.get(room) else { return false };
        let bounds = shape.mesh.bounds();
        let meets_a_front_first = |direction: Vec3| {
            let end = point + direction * (bounds.size().length() + 1.0);
            let mut nearest = (f32::INFINITY, false);
            shape.mesh.near(&Reach::new(&Sweep { start: point, end, radius: 0.0 }), |piece| {
                let distance = -piece.height(point) / direction.dot(piece.normal);
                if (0.0..nearest.0).contains(&distance)
                    && shape.is_shell[piece.face]
                    && piece.is_under(point + direction * distance)
                {
                    nearest = (distance, direction.dot(piece.normal) < 0.0);
                }
            });
            nearest.1
        };
        bounds.contains(point) && {
            let first = meets_a_front_first(PROBES[0]);
            if first == meets_a_front_first(PROBES[1]) {
                first
            } else {
                meets_a_front_first(PROBES[2])
            }
        }
    }

    /// Whether a point has passed out through a hole in a room's shell.
    pub(super) fn has_leaked(&self, room: usize, point: Vec3) -> bool {
        /// Just outside a hole, the room fills half of the view. A stray face inside hides less.
        const LEAST_SURROUNDED: f32 = 0.35;
        let Some(shape) = self.rooms.get(room).filter(|shape| shape.leaks) else { return false };
        let shell = shape.mesh.pieces().iter().filter(|piece| shape.is_shell[piece.face]);
        let is_inside = shape.mesh.bounds().grown(-SEAM).contains(point)
            && shell.map(|piece| piece.share_of_view(point)).sum::<f32>() > LEAST_SURROUNDED;
        let is_at =
            |piece: &Piece| piece.height(point).abs() < 2.0 * SEAM && piece.inset(point) >= 0.0;
        !is_inside && !shape.openings.iter().flat_map(|opening| &opening.pieces).any(is_at)
    }

    /// Finds a point with no history: in `hint` if that holds it, else in the first room that
    /// does, else outdoors if it is above the ground and that is a place where one can be.
    pub(crate) fn locate(&self, level: &Level, point: Vec3, hint: Location) -> Option<Location> {
        let is_indoor = |room: usize| level.rooms.get(room).is_some_and(|room| !room.is_external());
        let mut rooms = hint.room().into_iter().chain(0..self.rooms.len());
        let room = rooms.find(|&room| is_indoor(room) && self.contains(room, point));
        let has_outdoors = hint.room().is_none() || !self.buildings.is_empty();
        let outdoors = || {
            let cell = terrain::cell_at(point)?;
            (has_outdoors && self.is_open_air(level, point)).then_some(Location::Terrain(cell))
        };
        room.map(Location::Room).or_else(outdoors)
    }
}

fn located(area: Area, point: Vec3) -> Location {
    area.map_or_else(|| Location::Terrain(cell_under(point)), Location::Room)
}

impl Opening {
    /// If a point passes out through this opening: after what share of the way, and by how much
    /// it misses the outline.
    fn crossing(&self, from: Vec3, to: Vec3) -> Option<(f32, f32)> {
        let crossings = self.pieces.iter().filter_map(|piece| {
            let (before, after) = (piece.height(from), piece.height(to));
            if !(after < 0.0 && before > after && before > -SEAM) {
                return None;
            }
            let along = (before / (before - after)).max(0.0);
            let miss = (-piece.inset(from.lerp(to, along))).max(0.0);
            (miss < SEAM).then_some((along, miss))
        });
        crossings.min_by(|a, b| a.1.total_cmp(&b.1))
    }
}
