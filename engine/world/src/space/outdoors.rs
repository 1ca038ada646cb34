//! The ground, the sky's ceiling and the edge of the map.

use adit_level::sweep::{Hit, Sweep};
use adit_level::terrain::{CELL_SIZE, CellFlags, SIDE};
use adit_level::{Bounds, Level, Location, terrain};
use glam::Vec3;

use super::{Contact, Space, Surface};

/// The far edge of the last whole square of ground.
const EDGE: f32 = (SIDE - 1) as f32 * CELL_SIZE;
/// How far a centre may stray from the box of its room, or from a building's under the ground.
const LEEWAY: f32 = 1.0;

/// The cell under a point, or the nearest one.
pub(crate) fn cell_under(point: Vec3) -> usize {
    terrain::cell_at(point.clamp(Vec3::ZERO, Vec3::splat(EDGE))).unwrap_or(0)
}

impl Space {
    /// The first contact with the ground.
    pub(crate) fn first_ground(level: &Level, sweep: &Sweep) -> Option<Contact> {
        // Short stretches keep a long diagonal ray from testing the whole map.
        let stretches = (sweep.start.distance(sweep.end) / CELL_SIZE).min(2.0 * SIDE as f32);
        let stretches = stretches as usize + 1;
        let mut nearest: Option<Contact> = None;
        for stretch in 0..stretches {
            let [first, last] = [stretch, stretch + 1].map(|n| n as f32 / stretches as f32);
            if nearest.is_some_and(|contact| contact.fraction <= first) {
                break;
            }
            let bounds = Bounds::around([first, last].map(|share| sweep.center_at(share)));
            ground_in(level, sweep, bounds.grown(sweep.radius), &mut nearest);
        }
        nearest
    }

    /// The first contact with the sky's ceiling.
    pub(crate) fn ceiling(level: &Level, sweep: &Sweep) -> Option<Contact> {
        limit(sweep, Vec3::NEG_Y, sweep.radius - level.info.ceiling)
    }

    /// The first contact with the edge of the map.
    pub(crate) fn map_edge(sweep: &Sweep) -> Option<Contact> {
        let sides = [(Vec3::X, 0.0), (Vec3::Z, 0.0), (Vec3::NEG_X, -EDGE), (Vec3::NEG_Z, -EDGE)];
        let contacts = sides.map(|(normal, offset)| limit(sweep, normal, offset + sweep.radius));
        contacts.into_iter().flatten().min_by(|a, b| a.fraction.total_cmp(&b.fraction))
    }

    /// Whether a point outdoors is above the ground, in a hole, or in a building's pit.
    pub(crate) fn is_open_air(&self, level: &Level, point: Vec3) -> bool {
        let Some(ground) = level.terrain.height_at(point) else { return false };
        let is_hole = level.terrain.flags(cell_under(point)).contains(CellFlags::INVISIBLE);
        point.y >= if is_hole { self.floor } else { ground } - LEEWAY
            || self.buildings.iter().any(|&room| self.bounds(room).grown(LEEWAY).contains(point))
    }

    /// Whether a point has not left the level through a missing face or under the ground.
    pub(crate) fn is_in_bounds(&self, level: &Level, point: Vec3, location: Location) -> bool {
        match location {
            Location::Room(room) => {
                self.bounds(room).grown(LEEWAY).contains(point) && !self.has_leaked(room, point)
            }
            Location::Terrain(_) => self.is_open_air(level, point),
        }
    }
}

fn ground_in(level: &Level, sweep: &Sweep, bounds: Bounds, nearest: &mut Option<Contact>) {
    let index = |coordinate: f32| ((coordinate / CELL_SIZE) as usize).min(SIDE - 2);
    for z in index(bounds.min.z)..=index(bounds.max.z) {
        for x in index(bounds.min.x)..=index(bounds.max.x) {
            let cell = z * SIDE + x;
            if level.terrain.flags(cell).contains(CellFlags::INVISIBLE) {
                continue;
            }
            for corners @ [a, b, c] in level.terrain.triangles(x, z) {
                if a.y.max(b.y).max(c.y) >= bounds.min.y
                    && let Some(hit) =
                        sweep.against_polygon(&corners, (b - a).cross(c - b).normalize())
                {
                    Contact::new(hit, Surface::Ground(cell)).keep_if_sooner(nearest);
                }
            }
        }
    }
}

/// Keeps the centre's coordinate along `normal` from falling below `least`, or further below it.
fn limit(sweep: &Sweep, normal: Vec3, least: f32) -> Option<Contact> {
    let (before, after) = (sweep.start.dot(normal) - least, sweep.end.dot(normal) - least);
    (after < 0.0 && after < before).then(|| {
        let fraction = (before / (before - after)).max(0.0);
        let point = sweep.center_at(fraction) - normal * sweep.radius;
        Contact::new(Hit { fraction, point, normal }, Surface::Boundary)
    })
}
