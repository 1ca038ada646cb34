//! The table pages of doors, powerups and machinery, and the names of all that levels place.

use adit_formats::model::Model;
use adit_formats::table::{
    AiFlags, AiSettings, DoorPage, GenericFlags, GenericPage, Light, LightFlags, MovementClass,
    ObjectClass, Shading, Team,
};
use anyhow::Result;
use glam::{Vec3, vec3};

use super::{Palette, Store, machines, sounds};

/// The page names that levels use. The game knows the powerups by name.
pub(crate) mod names {
    pub(crate) const SHIP: &str = "Adit Skiff";
    pub(crate) const SHIELD: &str = "Shield";
    pub(crate) const ENERGY: &str = "Energy";
    pub(crate) const MISSILE: &str = "Concussion";
    pub(crate) const SEEKERS: &str = "4PackHoming";
    pub(crate) const MORTAR: &str = "ImpactMortar";
    pub(crate) const RIVETER: &str = "Vauss";
    pub(crate) const LANCE: &str = "Fusioncannon";
    pub(crate) const KEY: &str = "Adit Key";
    pub(crate) const DOOR: &str = "Adit Door";
    pub(crate) const DIGGER: &str = "Adit Digger";
    pub(crate) const WASP: &str = "Adit Wasp";
    pub(crate) const SENTRY: &str = "Adit Sentry";
    pub(crate) const CRAWLER: &str = "Adit Crawler";
    pub(crate) const HIVE: &str = "Adit Hive";
    pub(crate) const GUIDE: &str = "Adit Guide";
    pub(crate) const LANTERN: &str = "Adit Lantern";
    pub(crate) const GYROSCOPE: &str = "Adit Gyroscope";
    pub(crate) const FAN: &str = "Adit Fan";
    pub(crate) const SWITCH: &str = "Adit Switch";
    pub(crate) const VENT: &str = "Adit Vent";
    pub(crate) const HUM: &str = "Adit Hum";
}

pub(super) fn make(store: &mut Store, art: &Palette) -> Result<()> {
    powerups(store, art)?;
    machinery(store, art)?;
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

pub(super) fn light(radius: f32, colour: Vec3) -> Light {
    Light { radius, colour, second_colour: colour, shading: Shading::PerVertex, ..Light::default() }
}

/// Stores a model, and starts the page for it.
pub(super) fn generic(
    store: &mut Store,
    class: ObjectClass,
    name: &str,
    model: &Model,
) -> Result<GenericPage> {
    let file = format!("adit-{}.oof", name.trim_start_matches("Adit ").to_lowercase());
    Ok(GenericPage {
        class,
        name: name.into(),
        model: store.add(file, model.to_bytes()?),
        radius: model.radius,
        light: light(0.0, Vec3::ZERO),
        ..GenericPage::default()
    })
}

fn glimmer() -> Light {
    Light {
        flags: LightFlags::PULSES,
        period: 1.2,
        flicker: 0.7,
        ..light(60.0, vec3(0.9, 0.6, 0.25))
    }
}

fn powerups(store: &mut Store, art: &Palette) -> Result<()> {
    let [unlit, blue, gold] = [
        light(0.0, Vec3::ZERO),
        light(18.0, vec3(0.1, 0.3, 0.9)),
        light(18.0, vec3(0.8, 0.6, 0.1)),
    ];
    let powerups = [
        (names::SHIELD, machines::caged_orb(art, &art.blue_orb), blue, None),
        (names::ENERGY, machines::caged_orb(art, &art.gold_orb), gold, None),
        (names::MISSILE, machines::missile_powerup(art), unlit, Some(1)),
        (names::SEEKERS, machines::missile_pack(art), blue, Some(4)),
        (names::MORTAR, machines::shell(art), gold, Some(2)),
        (names::RIVETER, machines::gun(art, 4, &art.amber), gold, Some(400)),
        (names::LANCE, machines::gun(art, 2, &art.crystal), blue, None),
        (names::KEY, machines::key(art), glimmer(), None),
    ];
    for (name, model, light, ammo) in powerups {
        let mut page = generic(store, ObjectClass::POWERUP, name, &model)?;
        (page.light, page.ammo, page.script_module) = (light, ammo, "generic.dll".into());
        // What a robot drops drifts to a stop.
        (page.flags, page.physics.drag) = (GenericFlags::HAS_PHYSICS, 2.0);
        store.table.generics.push(page);
    }
    Ok(())
}

fn machinery(store: &mut Store, art: &Palette) -> Result<()> {
    let mut ai = AiSettings::default();
    (ai.flags, ai.movement) = (AiFlags::empty().with_team(Team::Neutral), MovementClass::FLYING);
    (ai.max_speed, ai.acceleration, ai.turn_rate) = (20.0, 30.0, 10_000.0);
    ai.circle_distance = 5.0;

    let mut lantern = generic(store, ObjectClass::ROBOT, names::LANTERN, &machines::lantern(art))?;
    (lantern.flags, lantern.physics.drag) = (GenericFlags::HAS_AI | GenericFlags::HAS_PHYSICS, 2.0);
    lantern.light = glimmer();
    lantern.set_ai_settings(ai);
    let mut building = |name, model| generic(store, ObjectClass::BUILDING, name, &model);
    // The game animates only what has AI.
    let mut switch = building(names::SWITCH, machines::switch(art))?;
    switch.flags = GenericFlags::HAS_AI;
    switch.set_ai_settings(ai);
    let pages = [
        lantern,
        switch,
        building(names::GYROSCOPE, machines::gyroscope(art))?,
        building(names::FAN, machines::fan(art))?,
        building(names::VENT, machines::vent(art))?,
    ];
    store.table.generics.extend(pages);
    Ok(())
}
