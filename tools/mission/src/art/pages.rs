//! The table pages of the ship, its weapons, doors and objects.

use adit_formats::model::Model;
use adit_formats::table::{
    AnimationRange, Battery, DoorPage, GenericFlags, GenericPage, Light, LightFlags, ObjectClass,
    Physics, PhysicsFlags, Shading, ShipPage, WeaponFlags, WeaponPage,
};
use anyhow::Result;
use glam::{Vec3, vec3};

use super::model::LAST_FRAME;
use super::{Palette, Store, machines, sounds};

/// The page names that levels use. The game knows the powerups by name.
pub(crate) mod names {
    pub(crate) const SHIP: &str = "Adit Skiff";
    pub(crate) const SHIELD: &str = "Shield";
    pub(crate) const ENERGY: &str = "Energy";
    pub(crate) const MISSILE: &str = "Concussion";
    pub(crate) const KEY: &str = "Adit Key";
    pub(crate) const DOOR: &str = "Adit Door";
    pub(crate) const DIGGER: &str = "Adit Digger";
    pub(crate) const LANTERN: &str = "Adit Lantern";
    pub(crate) const GYROSCOPE: &str = "Adit Gyroscope";
    pub(crate) const FAN: &str = "Adit Fan";
    pub(crate) const SWITCH: &str = "Adit Switch";
    pub(crate) const VENT: &str = "Adit Vent";
    pub(crate) const HUM: &str = "Adit Hum";
}

const LASER: &str = "Laser";
/// The game needs a cockpit, and supplies this one. Adit draws none.
const COCKPIT: &str = "cockpit.inf";
const LASER_SLOT: usize = 0;
const MISSILE_SLOT: usize = 10;

pub(super) fn make(store: &mut Store, art: &Palette) -> Result<()> {
    weapons(store, art)?;
    ship(store, art)?;
    objects(store, art)?;
    let model = store.add("adit-door.oof", machines::door(art).to_bytes()?);
    let [opening_sound, closing_sound] = [sounds::DOOR; 2].map(String::from);
    store.table.doors.push(DoorPage {
        name: names::DOOR.into(),
        model,
        opening_time: 0.8,
        stay_open_time: 4.0,
        opening_sound,
        closing_sound,
        script_module: "generic.dll".into(),
        ..DoorPage::default()
    });
    Ok(())
}

fn light(radius: f32, colour: Vec3) -> Light {
    Light { radius, colour, second_colour: colour, shading: Shading::PerVertex, ..Light::default() }
}

fn weapons(store: &mut Store, art: &Palette) -> Result<()> {
    let flight = |mass, initial_speed| Physics {
        mass,
        initial_speed,
        bounce_limit: 0,
        flags: PhysicsFlags::CONSTANT_VELOCITY,
        ..Physics::default()
    };
    let laser = WeaponPage {
        name: LASER.into(),
        hud_image: art.blue_orb.texture().to_owned() + ".ogf",
        look: store.add("adit-bolt.oof", machines::laser_bolt(art).to_bytes()?),
        flags: WeaponFlags::CUSTOM_RADIUS,
        custom_radius: 0.5,
        physics: flight(0.1, 250.0),
        explosion_image: art.blue_orb.texture().into(),
        explosion_time: 0.25,
        explosion_size: 3.0,
        player_damage: 6.0,
        object_damage: 6.0,
        life: 4.0,
        light: light(28.0, vec3(0.2, 0.5, 1.0)),
        impact_sound: sounds::HIT.into(),
        ..WeaponPage::default()
    };
    let missile = WeaponPage {
        name: names::MISSILE.into(),
        hud_image: art.gold_orb.texture().to_owned() + ".ogf",
        look: store.add("adit-missile.oof", machines::missile(art).to_bytes()?),
        flags: WeaponFlags::CUSTOM_RADIUS | WeaponFlags::MATTER,
        custom_radius: 1.0,
        physics: flight(2.0, 150.0),
        explosion_image: art.blast.texture().into(),
        explosion_time: 0.7,
        explosion_size: 12.0,
        player_damage: 15.0,
        object_damage: 15.0,
        blast_radius: 30.0,
        blast_player_damage: 20.0,
        blast_object_damage: 20.0,
        blast_impulse: 1000.0,
        life: 8.0,
        light: light(40.0, vec3(1.0, 0.7, 0.3)),
        impact_sound: sounds::EXPLOSION.into(),
        ..WeaponPage::default()
    };
    store.table.weapons.extend([laser, missile]);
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
    page.slots[LASER_SLOT].battery =
        Battery { energy_use: 0.15, ..battery(LASER, sounds::LASER, &[0b110], 0.27) };
    page.slots[MISSILE_SLOT].battery =
        Battery { ammo_use: 1.0, ..battery(names::MISSILE, sounds::LAUNCH, &[0b010, 0b100], 0.5) };
    page.slots[MISSILE_SLOT].max_ammo = 20;
    store.table.ships.push(page);
    Ok(())
}

fn battery(weapon: &str, sound: &str, gun_masks: &[u8], wait: f32) -> Battery {
    let [weapons, sounds] = [weapon, sound].map(|name| std::array::from_fn(|_| name.to_owned()));
    let mut battery =
        Battery { step_count: gun_masks.len() as u8, weapons, sounds, ..Battery::default() };
    for (step, &gun_mask) in battery.steps.iter_mut().zip(gun_masks) {
        (step.gun_mask, step.wait) = (gun_mask, wait);
    }
    battery
}

fn objects(store: &mut Store, art: &Palette) -> Result<()> {
    let mut page =
        |class: ObjectClass, name: &str, model: Model, light: Light| -> Result<GenericPage> {
            let file = format!("adit-{}.oof", name.trim_start_matches("Adit ").to_lowercase());
            let script_module =
                if class == ObjectClass::POWERUP { "generic.dll".into() } else { String::new() };
            Ok(GenericPage {
                class,
                name: name.into(),
                model: store.add(file, model.to_bytes()?),
                radius: model.radius,
                light,
                script_module,
                ..GenericPage::default()
            })
        };
    let unlit = light(0.0, Vec3::ZERO);
    let mut digger = page(ObjectClass::ROBOT, names::DIGGER, machines::robot(art), unlit)?;
    (digger.hit_points, digger.flags, digger.explosion_sound) =
        (20, GenericFlags::DESTROYABLE, sounds::EXPLOSION.into());
    digger.animations[0][0] = AnimationRange { first: 0, last: LAST_FRAME as i16, seconds: 1.6 };
    let glimmer = Light {
        flags: LightFlags::PULSES,
        period: 1.2,
        flicker: 0.7,
        ..light(60.0, vec3(0.9, 0.6, 0.25))
    };
    let mut lantern = page(ObjectClass::ROBOT, names::LANTERN, machines::lantern(art), glimmer)?;
    (lantern.flags, lantern.physics.drag) = (GenericFlags::HAS_AI | GenericFlags::HAS_PHYSICS, 2.0);
    let pages = [
        digger,
        page(
            ObjectClass::POWERUP,
            names::SHIELD,
            machines::caged_orb(art, &art.blue_orb),
            light(18.0, vec3(0.1, 0.3, 0.9)),
        )?,
        page(
            ObjectClass::POWERUP,
            names::ENERGY,
            machines::caged_orb(art, &art.gold_orb),
            light(18.0, vec3(0.8, 0.6, 0.1)),
        )?,
        GenericPage {
            ammo: Some(1),
            ..page(ObjectClass::POWERUP, names::MISSILE, machines::missile_powerup(art), unlit)?
        },
        page(ObjectClass::POWERUP, names::KEY, machines::key(art), glimmer)?,
        lantern,
        page(ObjectClass::BUILDING, names::GYROSCOPE, machines::gyroscope(art), unlit)?,
        page(ObjectClass::BUILDING, names::FAN, machines::fan(art), unlit)?,
        // The game animates only what has AI.
        GenericPage {
            flags: GenericFlags::HAS_AI,
            ..page(ObjectClass::BUILDING, names::SWITCH, machines::switch(art), unlit)?
        },
        page(ObjectClass::BUILDING, names::VENT, machines::vent(art), unlit)?,
    ];
    store.table.generics.extend(pages);
    Ok(())
}
