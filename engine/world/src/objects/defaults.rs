//! Stand-ins for the pages of a game table that is not mounted.
//!
//! The ship's flight figures are the Pyro-GL's. The rest merely play well.

use adit_formats::table::{
    GenericFlags, GenericPage, ObjectClass, Physics, PhysicsFlags, ShipPage,
};
use adit_level::ObjectType;
use glam::Vec3;

use crate::weapons::stand_ins;

pub(crate) const SHIP: &str = "Pyro-GL";
pub(crate) const SHIP_RADIUS: f32 = 6.792042;
/// Where the guns of a ship without a model are. Each points away from the ship's middle,
/// along its axis.
pub(crate) const SHIP_GUNS: [Vec3; 6] = [
    Vec3::new(0.0, -1.05, 3.18),
    Vec3::new(2.8, -1.19, 2.69),
    Vec3::new(-2.8, -1.19, 2.69),
    Vec3::new(4.27, -2.22, 4.43),
    Vec3::new(-4.27, -2.22, 4.43),
    Vec3::new(0.0, -0.65, -3.34),
];

pub(crate) fn ship() -> ShipPage {
    let physics = Physics {
        mass: 30.0,
        drag: 90.0,
        full_thrust: 5400.0,
        flags: PhysicsFlags::BANKS_IN_TURNS | PhysicsFlags::WIGGLES | PhysicsFlags::USES_THRUST,
        rotational_drag: 225.0,
        full_rotational_thrust: 6_860_000.0,
        wiggle_amplitude: 0.17,
        wiggles_per_second: 0.9,
        max_bank_rate: 8000.0,
        bank_ratio: 0.13,
        ..Physics::default()
    };
    ShipPage { name: SHIP.into(), physics, slots: stand_ins::slots(), ..ShipPage::default() }
}

pub(crate) fn generic(object_type: ObjectType) -> GenericPage {
    let (radius, flags) = match object_type {
        ObjectType::ROBOT => {
            (5.0, GenericFlags::HAS_AI | GenericFlags::HAS_PHYSICS | GenericFlags::DESTROYABLE)
        }
        ObjectType::POWERUP => (5.0, GenericFlags::empty()),
        // Small, so that a guess does not block a passage.
        _ => (2.5, GenericFlags::empty()),
    };
    GenericPage {
        class: ObjectClass(object_type.0),
        radius,
        flags,
        hit_points: 50,
        physics: Physics { mass: 30.0, drag: 30.0, ..Physics::default() },
        ..GenericPage::default()
    }
}
