//! Brute force: lines through random points of portals, tested against every face. It shares no
//! code with the solver.

use std::collections::BTreeSet;

use adit_level::terrain::{CellFlags, cell_at};
use adit_level::{Level, Room};
use glam::DVec3;

/// A room's number, or `None` for the outdoors.
pub(crate) type Place = Option<usize>;

struct Surface {
    corners: Vec<DVec3>,
    /// Points to the side that it is seen from.
    normal: DVec3,
    beyond: Option<Place>,
}

pub(crate) struct Oracle<'a> {
    level: &'a Level,
    /// For each room number, then for the outdoors.
    surfaces: Vec<Vec<Surface>>,
}

impl<'a> Oracle<'a> {
    pub(crate) fn new(level: &'a Level) -> Self {
        let place = |room: usize| (!level.rooms[room].is_external()).then_some(room);
        let mut surfaces: Vec<Vec<Surface>> =
            (0..=level.rooms.slots()).map(|_| Vec::new()).collect();
        for (number, room) in level.rooms.iter() {
            for face in &room.faces {
                let corners: Vec<DVec3> = room.points(face).map(|point| point.as_dvec3()).collect();
                let beyond = face.portal.and_then(|portal| room.portals[portal].room).map(place);
                let surface = Surface { normal: normal_of(&corners), corners, beyond };
                surfaces[place(number).unwrap_or(level.rooms.slots())].push(surface);
            }
        }
        Self { level, surfaces }
    }

    /// Pairs of places, the lesser first, that `count` random lines join.
    pub(crate) fn sample(&self, seed: u64, count: usize) -> BTreeSet<(Place, Place)> {
        let portals: Vec<(Place, &Surface)> = (self.surfaces.iter().enumerate())
            .flat_map(|(index, all)| all.iter().map(move |surface| (index, surface)))
            .filter(|(_, surface)| surface.beyond.is_some())
            .map(|(index, surface)| (self.level.rooms.get(index).map(|_| index), surface))
            .collect();
        let mut random = fastrand::Rng::with_seed(seed);
        let mut pairs = BTreeSet::new();
        for _ in 0..count {
            let [(place, first), (_, second)] =
                [(); 2].map(|()| portals[random.usize(..portals.len())]);
            let [from, to] =
                [first, second].map(|portal| random_point(&portal.corners, &mut random));
            // A line in a wall's plane hits nothing and proves nothing.
            let Some(along) = (to - from).try_normalize().filter(|d| d.dot(first.normal) < -0.02)
            else {
                continue;
            };
            let from = from - along * 0.1;
            for seen in self.places_along(place, from, along) {
                let pair = (place.min(seen), place.max(seen));
                if seen != place
                    && !pairs.contains(&pair)
                    && self.has_clearance(place, from, along, seen)
                {
                    pairs.insert(pair);
                }
            }
        }
        pairs
    }

    /// Whether the lines around this one get there too, as those around a sightline do.
    fn has_clearance(&self, place: Place, from: DVec3, along: DVec3, seen: Place) -> bool {
        let (x, y) = along.any_orthonormal_pair();
        let around = [x + y, x - y, y - x, -x - y];
        around
            .iter()
            .all(|&offset| self.places_along(place, from + offset * 0.01, along).contains(&seen))
    }

    /// The places that a ray passes through, starting with its own.
    pub(crate) fn places_along(&self, mut place: Place, from: DVec3, along: DVec3) -> Vec<Place> {
        let mut places = Vec::new();
        let mut travelled = 0.0;
        loop {
            places.push(place);
            let surfaces = &self.surfaces[place.unwrap_or(self.level.rooms.slots())];
            let nearest = (surfaces.iter())
                .filter(|surface| {
                    (surface.beyond.is_none() && place.is_some()) || surface.normal.dot(along) < 0.0
                })
                .filter_map(|surface| {
                    // Just behind a one-way portal is the back of a wall, which is not drawn.
                    let skipped = if surface.normal.dot(along) > 0.0 {
                        0.1 / surface.normal.dot(along)
                    } else {
                        0.0
                    };
                    Some((surface.distance(from, along, travelled + skipped)?, surface.beyond))
                })
                .min_by(|a, b| a.0.total_cmp(&b.0));
            let Some((distance, Some(beyond))) = nearest else { return places };
            if place.is_none()
                && self.meets_ground(from + along * travelled, from + along * distance)
            {
                return places;
            }
            (place, travelled) = (beyond, distance);
        }
    }

    fn meets_ground(&self, from: DVec3, to: DVec3) -> bool {
        let terrain = &self.level.terrain;
        let square = |value: f64| ((value / 16.0) as usize).min(254);
        let (low, high) = (from.min(to), from.max(to));
        let squares = (square(low.x)..=square(high.x))
            .flat_map(|x| (square(low.z)..=square(high.z)).map(move |z| (x, z)));
        let solid = squares.filter(|&(x, z)| {
            let cell = cell_at(terrain.point(x, z)).unwrap();
            !terrain.flags(cell).contains(CellFlags::INVISIBLE)
        });
        solid.flat_map(|(x, z)| terrain.triangles(x, z)).any(|triangle| {
            let [a, b, c] = triangle.map(|corner| corner.as_dvec3());
            let volume =
                |p: DVec3, q: DVec3, r: DVec3, s: DVec3| (q - p).cross(r - p).dot(s - p) > 0.0;
            volume(a, b, c, from) != volume(a, b, c, to)
                && volume(from, to, a, b) == volume(from, to, b, c)
                && volume(from, to, b, c) == volume(from, to, c, a)
        })
    }
}

impl Surface {
    /// How far along a ray the surface is, if the ray hits it beyond `least`.
    fn distance(&self, from: DVec3, along: DVec3, least: f64) -> Option<f64> {
        let distance = (self.corners[0] - from).dot(self.normal) / along.dot(self.normal);
        if distance <= least || !distance.is_finite() {
            return None;
        }
        // Seen down the ray, a half line from the middle crosses the outline an odd number of times.
        let (right, up) = along.any_orthonormal_pair();
        let seen = |corner: DVec3| ((corner - from).dot(right), (corner - from).dot(up));
        let mut previous = seen(self.corners[self.corners.len() - 1]);
        let crosses = |&corner: &DVec3| {
            let (x, y) = seen(corner);
            let (last_x, last_y) = std::mem::replace(&mut previous, (x, y));
            (y > 0.0) != (last_y > 0.0) && x + (last_x - x) * y / (y - last_y) > 0.0
        };
        (self.corners.iter().map(crosses).filter(|&crossed| crossed).count() % 2 == 1)
            .then_some(distance)
    }
}

fn normal_of(corners: &[DVec3]) -> DVec3 {
    let fan = corners.windows(2).map(|pair| (pair[0] - corners[0]).cross(pair[1] - corners[0]));
    fan.sum::<DVec3>().normalize()
}

/// A point of a polygon's hull, more often than not near an edge or a corner.
fn random_point(corners: &[DVec3], random: &mut fastrand::Rng) -> DVec3 {
    let weights: Vec<f64> = corners.iter().map(|_| random.f64().powi(5) + 1e-3).collect();
    let weighted = corners.iter().zip(&weights).map(|(&corner, &weight)| corner * weight);
    weighted.sum::<DVec3>() / weights.iter().sum::<f64>()
}

/// The table index of a place.
pub(crate) fn index_of(level: &Level, place: Place) -> usize {
    place.unwrap_or(level.rooms.slots())
}

/// All places of a level.
pub(crate) fn places(level: &Level) -> Vec<Place> {
    let indoor = |(_, room): &(usize, &Room)| !room.is_external();
    std::iter::once(None)
        .chain(level.rooms.iter().filter(indoor).map(|(room, _)| Some(room)))
        .collect()
}
