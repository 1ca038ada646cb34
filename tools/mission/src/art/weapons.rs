//! The pages of all shots, and of the ship that fires most of them.

use adit_builder::Material;
use adit_formats::model::Model;
use adit_formats::table::{
    Battery, BatteryFlags, Physics, PhysicsFlags, ShipPage, SlotFlags, WeaponFlags, WeaponPage,
    WeaponSlot,
};
use anyhow::Result;
use glam::{Vec3, vec3};

use super::pages::{light, names};
use super::{Palette, Store, machines, sounds};

const LASER: &str = "Laser";
const RIVET: &str = "Adit Rivet";
const LANCE: &str = "Adit Lance";
const SEEKER: &str = "Adit Seeker";
const MORTAR: &str = "Adit Mortar";
const FLARE: &str = "Adit Flare";
pub(super) const STING: &str = "Adit Sting";
pub(super) const SLAG: &str = "Adit Slag";
pub(super) const CHARGE: &str = "Adit Charge";

/// The game needs a cockpit, and supplies this one. Adit draws none.
const COCKPIT: &str = "cockpit.inf";

const BLUE: Vec3 = vec3(0.2, 0.5, 1.0);
const GOLD: Vec3 = vec3(1.0, 0.7, 0.3);
const RED: Vec3 = vec3(1.0, 0.2, 0.08);
const VIOLET: Vec3 = vec3(0.7, 0.25, 1.0);

pub(super) fn make(store: &mut Store, art: &Palette) -> Result<()> {
    bolts(store, art)?;
    missiles(store, art)?;
    ship(store, art)
}

/// A shot that flies straight and ends in a puff of `orb`.
fn shot(
    store: &mut Store,
    name: &str,
    model: &Model,
    (orb, colour): (&Material, Vec3),
    speed: f32,
    damage: f32,
) -> Result<WeaponPage> {
    let file = format!("adit-shot-{}.oof", name.trim_start_matches("Adit ").to_lowercase());
    Ok(WeaponPage {
        name: name.into(),
        hud_image: format!("{}.ogf", orb.texture()),
        look: store.add(file, model.to_bytes()?),
        flags: WeaponFlags::CUSTOM_RADIUS | WeaponFlags::EXPLOSION_GROWS,
        custom_radius: 0.5,
        physics: Physics {
            mass: 0.1,
            initial_speed: speed,
            bounce_limit: 0,
            flags: PhysicsFlags::CONSTANT_VELOCITY,
            ..Physics::default()
        },
        explosion_image: orb.texture().into(),
        explosion_time: 0.25,
        explosion_size: 3.0,
        player_damage: damage,
        object_damage: damage,
        life: 4.0,
        light: light(28.0, colour),
        impact_sound: sounds::HIT.into(),
        ..WeaponPage::default()
    })
}

fn bolts(store: &mut Store, art: &Palette) -> Result<()> {
    let [blue, gold, red, violet] = [
        (&art.blue_orb, BLUE),
        (&art.gold_orb, GOLD),
        (&art.red_orb, RED),
        (&art.violet_orb, VIOLET),
    ];
    let bolt = machines::bolt;
    let mut laser = shot(store, LASER, &bolt(&art.cyan, blue.0, 1.6), blue, 250.0, 6.0)?;
    (laser.scorch_image, laser.scorch_size) = (art.soot.texture().into(), 1.4);

    let mut rivet = shot(store, RIVET, &bolt(&art.amber, gold.0, 0.7), gold, 700.0, 4.5)?;
    rivet.flags |= WeaponFlags::MATTER;
    (rivet.life, rivet.explosion_size, rivet.recoil, rivet.light.radius) = (1.5, 1.6, 12.0, 0.0);
    (rivet.scorch_image, rivet.scorch_size) = (art.soot.texture().into(), 0.8);

    let mut lance = shot(store, LANCE, &bolt(&art.crystal, violet.0, 4.0), violet, 180.0, 16.0)?;
    lance.physics.flags |= PhysicsFlags::SURVIVES_HITS;
    (lance.custom_radius, lance.explosion_size, lance.light.radius) = (1.6, 8.0, 45.0);
    (lance.scorch_image, lance.scorch_size) = (art.soot.texture().into(), 3.0);

    let mut flare = shot(store, FLARE, &machines::orb(gold.0, 1.8), gold, 100.0, 1.0)?;
    flare.physics.flags |= PhysicsFlags::STICKS;
    (flare.life, flare.custom_radius, flare.light.radius) = (12.0, 0.2, 45.0);

    let sting = shot(store, STING, &bolt(&art.red, red.0, 1.8), red, 115.0, 4.0)?;
    let mut slag = shot(store, SLAG, &machines::orb(red.0, 3.2), red, 85.0, 6.0)?;
    (slag.custom_radius, slag.explosion_size, slag.life) = (1.0, 5.0, 6.0);
    store.table.weapons.extend([laser, rivet, lance, flare, sting, slag]);
    Ok(())
}

fn missiles(store: &mut Store, art: &Palette) -> Result<()> {
    let mut missile = |name, model: Model, speed, damage, blast_radius, blast| -> Result<_> {
        let page = shot(store, name, &model, (&art.gold_orb, GOLD), speed, damage)?;
        Ok(WeaponPage {
            flags: page.flags | WeaponFlags::MATTER | WeaponFlags::SMOKE,
            custom_radius: 1.0,
            physics: Physics { mass: 2.0, ..page.physics },
            explosion_image: art.blast.texture().into(),
            explosion_time: 0.7,
            explosion_size: 0.4 * blast_radius,
            blast_radius,
            blast_player_damage: blast,
            blast_object_damage: blast,
            blast_impulse: 50.0 * blast,
            life: 8.0,
            light: light(40.0, GOLD),
            impact_sound: sounds::EXPLOSION.into(),
            smoke_image: art.smoke.texture().into(),
            scorch_image: art.soot.texture().into(),
            scorch_size: 4.0,
            ..page
        })
    };
    let rocket = |orb| machines::missile(art, orb);
    let concussion = missile(names::MISSILE, rocket(&art.gold_orb), 150.0, 15.0, 30.0, 20.0)?;
    let charge = missile(CHARGE, rocket(&art.red_orb), 75.0, 5.0, 22.0, 10.0)?;

    let mut seeker = missile(SEEKER, rocket(&art.blue_orb), 70.0, 18.0, 24.0, 16.0)?;
    (seeker.thrust_time, seeker.homing_field_of_view) = (seeker.life, 0.6);
    let physics = &mut seeker.physics;
    physics.flags = PhysicsFlags::USES_THRUST | PhysicsFlags::HOMING;
    (physics.drag, physics.full_thrust, physics.full_rotational_thrust) = (8.0, 960.0, 22_000.0);

    let mut mortar = missile(MORTAR, machines::shell(art), 95.0, 20.0, 55.0, 70.0)?;
    (mortar.life, mortar.bounce_sound) = (2.2, sounds::HIT.into());
    let physics = &mut mortar.physics;
    physics.flags = PhysicsFlags::GRAVITY | PhysicsFlags::BOUNCES;
    (physics.drag, physics.bounce_limit, physics.restitution) = (0.05, 20, 0.7);
    store.table.weapons.extend([concussion, charge, seeker, mortar]);
    Ok(())
}

fn ship(store: &mut Store, art: &Palette) -> Result<()> {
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
    let model = machines::ship(art);
    let mut page = ShipPage {
        name: names::SHIP.into(),
        cockpit: COCKPIT.into(),
        model: store.add("adit-ship.oof", model.to_bytes()?),
        radius: model.radius,
        physics,
        ..ShipPage::default()
    };
    let [nose, right, left] = [0b001, 0b010, 0b100];
    let energy = |energy_use, battery| WeaponSlot {
        battery: Battery { energy_use, ..battery },
        ..WeaponSlot::default()
    };
    let ammo = |powerup: &str, ammo_use, max_ammo, battery| WeaponSlot {
        dropped_powerup: powerup.into(),
        max_ammo,
        battery: Battery { ammo_use, ..battery },
        ..WeaponSlot::default()
    };
    // The game ties each powerup's name to one of these slots.
    let slots = &mut page.slots;
    slots[0] = energy(0.15, battery(LASER, sounds::LASER, &[(left | right, 0.27)]));
    let rivets = battery(RIVET, sounds::RIVET, &[(left, 0.07), (right, 0.07)]);
    slots[1] =
        ammo(names::RIVETER, 1.0, 900, Battery { flags: BatteryFlags::CONTINUOUS, ..rivets });
    slots[4] = energy(2.0, battery(LANCE, sounds::THUMP, &[(left | right, 0.7)]));
    (slots[4].flags, slots[4].firing_sound) = (SlotFlags::CHARGES, sounds::WIND_UP.into());
    slots[4].dropped_powerup = names::LANCE.into();
    let launcher = |weapon, wait| battery(weapon, sounds::LAUNCH, &[(right, wait), (left, wait)]);
    slots[10] = ammo(names::MISSILE, 1.0, 20, launcher(names::MISSILE, 0.5));
    slots[11] = ammo(names::SEEKERS, 1.0, 12, launcher(SEEKER, 0.8));
    slots[12] = ammo(names::MORTAR, 1.0, 6, battery(MORTAR, sounds::THUMP, &[(nose, 1.0)]));
    slots[20] = energy(0.0, battery(FLARE, sounds::STING, &[(nose, 1.0)]));
    store.table.ships.push(page);
    Ok(())
}

/// Each step is a mask of guns, and the seconds to wait before it.
pub(super) fn battery(weapon: &str, sound: &str, steps: &[(u8, f32)]) -> Battery {
    let [weapons, sounds] = [weapon, sound].map(|name| std::array::from_fn(|_| name.to_owned()));
    let mut battery =
        Battery { step_count: steps.len() as u8, weapons, sounds, ..Battery::default() };
    for (step, &given) in battery.steps.iter_mut().zip(steps) {
        (step.gun_mask, step.wait) = given;
    }
    battery
}
