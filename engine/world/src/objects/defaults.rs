//! Stand-ins for the pages of a game table that is not mounted.
//!
//! The ship's flight figures are the Pyro-GL's. The rest merely play well.

use adit_formats::table::{
    Battery, GenericFlags, GenericPage, Light, ObjectClass, Physics, PhysicsFlags, ShipPage,
    WeaponFlags, WeaponPage,
};
use adit_level::ObjectType;
use glam::Vec3;

pub(crate) const SHIP: &str = "Pyro-GL";
pub(crate) const SHIP_RADIUS: f32 = 6.792042;
pub(crate) const LASER: &str = "Laser";
pub(crate) const MISSILE: &str = "Concussion";
pub(crate) const NAPALM: &str = "Napalm";
pub(crate) const LASER_SLOT: usize = 0;
pub(crate) const MISSILE_SLOT: usize = 10;
/// Where the guns of a ship without a model are. All point forward.
pub(crate) const SHIP_GUNS: [Vec3; 5] = [
    Vec3::new(0.0, -1.05, 3.18),
    Vec3::new(2.8, -1.19, 2.69),
    Vec3::new(-2.8, -1.19, 2.69),
    Vec3::new(4.27, -2.22, 4.43),
    Vec3::new(-4.27, -2.22, 4.43),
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
    let mut ship = ShipPage { name: SHIP.into(), physics, ..ShipPage::default() };
    ship.slots[LASER_SLOT].battery =
        Battery { energy_use: 0.15, quad_mask: 0b11110, ..battery(LASER, &[0b110], 0.27) };
    ship.slots[MISSILE_SLOT].battery =
        Battery { ammo_use: 1.0, ..battery(MISSILE, &[0b100, 0b010], 0.5) };
    ship.slots[MISSILE_SLOT].max_ammo = 20;
    ship
}

fn battery(weapon: &str, gun_masks: &[u8], wait: f32) -> Battery {
    let weapons = std::array::from_fn(|_| weapon.to_owned());
    let mut battery = Battery { step_count: gun_masks.len() as u8, weapons, ..Battery::default() };
    for (step, &gun_mask) in battery.steps.iter_mut().zip(gun_masks) {
        (step.gun_mask, step.wait) = (gun_mask, wait);
    }
    battery
}

/// The missile and napalm by their own names, and the laser by any other.
pub(crate) fn weapon(name: &str) -> WeaponPage {
    let flying = |mass, initial_speed| Physics {
        mass,
        initial_speed,
        flags: PhysicsFlags::CONSTANT_VELOCITY,
        ..Physics::default()
    };
    let glow = |radius, colour| Light { radius, colour, second_colour: colour, ..Light::default() };
    if name.eq_ignore_ascii_case(MISSILE) {
        return WeaponPage {
            name: name.into(),
            flags: WeaponFlags::MATTER | WeaponFlags::SMOKE,
            radius: 1.0,
            physics: flying(2.0, 150.0),
            life: 8.0,
            player_damage: 15.0,
            object_damage: 15.0,
            blast_radius: 30.0,
            blast_player_damage: 20.0,
            blast_object_damage: 20.0,
            blast_impulse: 1000.0,
            light: glow(20.0, Vec3::new(1.0, 0.7, 0.3)),
            explosion_size: 10.0,
            explosion_time: 0.7,
            ..WeaponPage::default()
        };
    }
    let laser = WeaponPage {
        name: name.into(),
        radius: 0.5,
        physics: flying(0.1, 250.0),
        life: 4.0,
        player_damage: 6.0,
        object_damage: 6.0,
        light: glow(15.0, Vec3::new(0.2, 0.3, 1.0)),
        explosion_size: 2.0,
        explosion_time: 0.3,
        ..WeaponPage::default()
    };
    if name.eq_ignore_ascii_case(NAPALM) {
        let light = glow(15.0, Vec3::new(1.0, 0.45, 0.1));
        let (flags, player_damage, object_damage) = (WeaponFlags::IGNITES, 1.0, 1.0);
        return WeaponPage { flags, player_damage, object_damage, radius: 1.5, light, ..laser };
    }
    laser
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
