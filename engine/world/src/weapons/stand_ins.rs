//! Weapons for a level that is flown without the game's table.
//!
//! The guns, waits and costs are those of a real ship. The shots merely play well.

use adit_bytes::text::fold;
use adit_formats::table::{
    Battery, BatteryFlags, Light, Physics, PhysicsFlags, SlotFlags, WeaponFlags, WeaponPage,
    WeaponSlot,
};
use glam::{Vec3, vec3};

use crate::ship::WEAPON_SLOTS;

pub(crate) const NAPALM: &str = "Napalm";
pub(super) const MASS_DRIVER: &str = "Mass Driver";
const SHARD: &str = "Frag shard";
const SEEKER: &str = "Smart blob";

const BLUE: Vec3 = vec3(0.2, 0.3, 1.0);
const GREEN: Vec3 = vec3(0.2, 1.0, 0.3);
const YELLOW: Vec3 = vec3(1.0, 0.9, 0.3);
const VIOLET: Vec3 = vec3(0.8, 0.2, 1.0);
const FLAME: Vec3 = vec3(1.0, 0.45, 0.1);
const EXHAUST: Vec3 = vec3(1.0, 0.7, 0.3);

/// For each slot: the weapon, the gun masks, the wait, the cost and the most rounds, or 0 if the
/// cost is in energy.
const SLOTS: [(&str, &[u8], f32, f32, i32); WEAPON_SLOTS] = [
    ("Laser", &[6], 0.27, 0.15, 0),
    ("Vauss", &[4, 2], 0.1, 17.0, 10_000),
    ("Microwave", &[0x18], 0.095, 0.2, 0),
    ("Plasma", &[6], 0.11, 0.1, 0),
    ("Fusion", &[6], 0.66, 3.0, 0),
    ("Super Laser", &[6], 0.27, 0.25, 0),
    (MASS_DRIVER, &[1], 1.7, 1.0, 30),
    (NAPALM, &[6], 0.15, 7.0, 1000),
    ("EMD Gun", &[2, 4], 0.125, 0.5, 0),
    ("Omega", &[7], 0.002, 0.3, 0),
    ("Concussion", &[4, 2], 0.5, 1.0, 20),
    ("Homing", &[4, 2], 0.55, 1.0, 20),
    ("Impact Mortar", &[1], 1.0, 1.0, 10),
    ("Smart", &[1], 0.75, 1.0, 5),
    ("Mega", &[1], 1.0, 1.0, 3),
    ("Frag", &[2, 4], 1.0, 1.0, 10),
    ("Guided", &[1], 0.7, 1.0, 10),
    ("Napalm Rocket", &[2, 4], 1.0, 1.0, 10),
    ("Cyclone", &[1], 0.5, 1.0, 16),
    ("Black Shark", &[1], 1.0, 1.0, 2),
    ("Yellow Flare", &[1], 1.0, 0.0, 0),
];

pub(crate) fn slots() -> [WeaponSlot; WEAPON_SLOTS] {
    SLOTS.map(|(weapon, masks, wait, cost, max_ammo)| {
        let weapons = std::array::from_fn(|_| weapon.to_owned());
        let mut battery = Battery { step_count: masks.len() as u8, weapons, ..Battery::default() };
        for (step, &gun_mask) in battery.steps.iter_mut().zip(masks) {
            (step.gun_mask, step.wait) = (gun_mask, wait);
        }
        *if max_ammo > 0 { &mut battery.ammo_use } else { &mut battery.energy_use } = cost;
        let mut flags = SlotFlags::empty();
        match weapon {
            "Laser" | "Super Laser" => battery.quad_mask = 0x1E,
            "Vauss" | "Omega" => battery.flags = BatteryFlags::CONTINUOUS,
            "Fusion" => flags = SlotFlags::CHARGES,
            MASS_DRIVER => flags = SlotFlags::ZOOMS,
            NAPALM => flags = SlotFlags::AMMO_IN_TENTHS,
            "Guided" => battery.flags = BatteryFlags::GUIDED,
            _ => {}
        }
        WeaponSlot { flags, max_ammo, battery, ..WeaponSlot::default() }
    })
}

/// The stand-in for one of the game's own weapons, and for any other the laser.
pub(crate) fn weapon(name: &str) -> WeaponPage {
    use {PhysicsFlags as P, WeaponFlags as W};
    let page = match &*fold(name) {
        "vauss" => with(bolt(900.0, 5.0, YELLOW), W::MATTER | W::MUZZLE_FLASH),
        "microwave" => with(bolt(150.0, 5.0, VIOLET), W::DEFORMS),
        "plasma" => bolt(220.0, 6.0, GREEN),
        "fusion" => {
            obeying(WeaponPage { radius: 1.5, ..bolt(180.0, 25.0, VIOLET) }, P::SURVIVES_HITS)
        }
        "super laser" => bolt(250.0, 10.0, YELLOW),
        "mass driver" => with(bolt(5000.0, 90.0, BLUE), W::MATTER),
        "napalm" => {
            with(WeaponPage { radius: 1.5, life: 1.0, ..bolt(80.0, 1.0, FLAME) }, W::IGNITES)
        }
        "emd gun" => homing(bolt(160.0, 8.0, BLUE), 6000.0),
        "omega" => obeying(with(bolt(0.0, 25.0, BLUE), W::ELECTRICAL), P::HOMING),
        "concussion" => missile(15.0, 30.0),
        "homing" => homing(missile(15.0, 30.0), 20_000.0),
        "impact mortar" => lobbed(missile(10.0, 70.0), 2.0),
        "smart" => parent(missile(15.0, 20.0), SEEKER, 5, W::CHILDREN_ON_IMPACT | W::CHILDREN_HOME),
        "mega" => homing(missile(60.0, 120.0), 14_000.0),
        "frag" => parent(missile(15.0, 20.0), SHARD, 24, W::CHILDREN_ON_IMPACT),
        "guided" => {
            let mut page = homing(missile(20.0, 35.0), 150_000.0);
            (page.physics.rotational_drag, page.physics.full_thrust) = (10.0, 900.0);
            page
        }
        "napalm rocket" => parent(missile(10.0, 20.0), NAPALM, 12, W::CHILDREN_ON_IMPACT),
        "cyclone" => parent(
            WeaponPage { life: 0.5, ..missile(10.0, 0.0) },
            SEEKER,
            6,
            W::CHILDREN_ON_TIMEOUT,
        ),
        "black shark" => {
            let page = WeaponPage { gravity_time: 3.0, gravity_radius: 50.0, ..missile(5.0, 0.0) };
            with(page, W::GRAVITY_FIELD)
        }
        "frag shard" => with(WeaponPage { life: 1.0, ..bolt(150.0, 8.0, EXHAUST) }, W::MATTER),
        "smart blob" => homing(bolt(120.0, 15.0, GREEN), 30_000.0),
        "yellow flare" => {
            let light = Light { radius: 35.0, colour: YELLOW, ..Light::default() };
            obeying(WeaponPage { life: 15.0, light, ..bolt(100.0, 1.0, YELLOW) }, P::STICKS)
        }
        // Their robots and scripts are the game's, so a timed charge stands in for them all.
        "chaff" | "betty" | "proxmine" | "seekermine" | "gunboy" => {
            let mut page = lobbed(missile(5.0, 30.0), 5.0);
            page.physics.initial_speed = 15.0;
            with(page, W::COUNTERMEASURE)
        }
        _ => bolt(250.0, 6.0, BLUE),
    };
    WeaponPage { name: name.into(), ..page }
}

fn bolt(initial_speed: f32, damage: f32, colour: Vec3) -> WeaponPage {
    let flags = PhysicsFlags::CONSTANT_VELOCITY;
    WeaponPage {
        radius: 0.5,
        physics: Physics { mass: 0.1, initial_speed, flags, ..Physics::default() },
        life: 4.0,
        player_damage: damage,
        object_damage: damage,
        light: Light { radius: 15.0, colour, second_colour: colour, ..Light::default() },
        explosion_size: 2.0,
        explosion_time: 0.3,
        ..WeaponPage::default()
    }
}

fn missile(damage: f32, blast_radius: f32) -> WeaponPage {
    let (bolt, blast) = (bolt(150.0, damage, EXHAUST), blast_radius * 2.0 / 3.0);
    WeaponPage {
        flags: WeaponFlags::MATTER | WeaponFlags::SMOKE,
        radius: 1.0,
        physics: Physics { mass: 2.0, ..bolt.physics },
        life: 8.0,
        blast_radius,
        blast_player_damage: blast,
        blast_object_damage: blast,
        blast_impulse: 50.0 * blast,
        light: Light { radius: 20.0, ..bolt.light },
        explosion_size: (blast_radius / 3.0).max(3.0),
        explosion_time: 0.7,
        ..bolt
    }
}

fn with(page: WeaponPage, flags: WeaponFlags) -> WeaponPage {
    WeaponPage { flags: page.flags | flags, ..page }
}

fn obeying(mut page: WeaponPage, flags: PhysicsFlags) -> WeaponPage {
    page.physics.flags |= flags;
    page
}

fn homing(mut page: WeaponPage, torque: f32) -> WeaponPage {
    let physics = &mut page.physics;
    physics.flags = PhysicsFlags::USES_THRUST | PhysicsFlags::HOMING;
    (physics.drag, physics.full_rotational_thrust) = (5.0 * physics.mass, torque);
    physics.full_thrust = physics.drag * physics.initial_speed;
    WeaponPage { thrust_time: page.life, ..page }
}

fn lobbed(page: WeaponPage, life: f32) -> WeaponPage {
    let flags = PhysicsFlags::GRAVITY | PhysicsFlags::BOUNCES;
    let physics = Physics { flags, bounce_limit: 50, restitution: 0.7, ..page.physics };
    WeaponPage { physics, life, ..page }
}

fn parent(page: WeaponPage, child: &str, child_count: u8, flags: WeaponFlags) -> WeaponPage {
    with(WeaponPage { child_weapon: child.into(), child_count, ..page }, flags)
}
