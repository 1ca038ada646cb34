//! The automap: the rooms that the pilot has seen, and a view of them.

mod view;

use std::collections::BTreeSet;

use adit_level::RoomFlags;
use adit_world::{Probe, Surface, World};
use glam::DVec2;
use serde::{Deserialize, Serialize};

pub use self::view::MapView;

const RAYS_PER_STEP: u64 = 2;
const RANGE: f32 = 600.0;
/// Steps of this size spread points evenly over a square, however many there are.
const SPREAD: DVec2 = DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2);
/// The tangents of half the view, across and up.
const VIEW: DVec2 = DVec2::new(0.9, 0.55);

/// What the pilot has seen of a level. It depends on the flight alone, not on what was drawn.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Automap {
    rooms: BTreeSet<usize>,
    outdoors: bool,
}

impl Automap {
    /// Notes where the ship is and looks around a little. Call it after every step.
    pub fn follow(&mut self, world: &World) {
        let ship = world.ship();
        let (eye, location) = (ship.position(), ship.location());
        self.rooms.extend(location.room());
        self.outdoors |= location.room().is_none();
        for ray in 0..RAYS_PER_STEP {
            let count = world.steps().wrapping_mul(RAYS_PER_STEP).wrapping_add(ray);
            let across = (2.0 * (SPREAD * count as f64).fract() - 1.0) * VIEW;
            let to = eye + ship.orientation() * across.as_vec2().extend(1.0) * RANGE;
            match world.cast(&Probe::sight(eye, location, to)).map(|contact| contact.surface) {
                Some(Surface::Face { room, .. }) => self.rooms.extend([room]),
                Some(Surface::Object(door)) => {
                    self.rooms.extend(world.object(door).and_then(|door| door.location().room()));
                }
                Some(Surface::Ground(_)) => self.outdoors = true,
                _ => {}
            }
        }
    }

    /// Whether the pilot has seen a room.
    pub fn has_seen(&self, room: usize) -> bool {
        self.rooms.contains(&room)
    }

    /// Whether a room is on the map: seen, or given away by the full map.
    fn shows(&self, world: &World, room: usize) -> bool {
        let is_public = |room: &adit_level::Room| !room.flags.contains(RoomFlags::SECRET);
        self.has_seen(room)
            || (world.player().has_full_map && world.level().rooms.get(room).is_some_and(is_public))
    }
}
