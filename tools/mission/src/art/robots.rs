//! The robots: each one's model and page.

use adit_builder::{Brush, Pose, bevelled_outline, regular_outline};
use adit_formats::model::{Model, ModelPoint};
use adit_formats::table::{
    AiFlags, AiSenses, AiSettings, AiType, AnimationRange, Death, GenericFlags, GenericPage,
    ItemDrop, MovementClass, ObjectClass, Physics, PhysicsFlags, Team,
};
use adit_world::DeathFlags;
use anyhow::Result;
use glam::{Vec3, vec3};

use super::model::{LAST_FRAME, Part, assemble, lying, solid, symmetric};
use super::pages::{generic, light, names};
use super::weapons::{self, battery};
use super::{Palette, Store, sounds};

const EXHAUST: Vec3 = vec3(1.0, 0.35, 0.1);
/// The flag of a page's death that makes its delay count.
const DELAYED: u32 = 1;

// Movement classes and animations, by the game's numbers.
const STANDING: usize = 0;
const FLYING: usize = 1;
const WALKING: usize = 3;
const ALERT: usize = 0;
const BLOW: usize = 6;
const RECOVERY: usize = 7;
const OTHER_BLOW: usize = 8;
const IDLE: usize = 10;
const TO_IDLE: usize = 14;
const TO_ALERT: usize = 19;

pub(super) fn make(store: &mut Store, art: &Palette) -> Result<()> {
    for robot in [digger, wasp, sentry, crawler, hive, guide] {
        let page = robot(store, art)?;
        store.table.generics.push(page);
    }
    Ok(())
}

fn frames(first: i32, last: i32, seconds: f32) -> AnimationRange {
    AnimationRange { first: first as i16, last: last as i16, seconds }
}

fn drops(object: &str, chance: f32) -> ItemDrop {
    ItemDrop { flags: 0, chance, count: 1, object: object.into() }
}

/// An enemy that moves by physics, and blows apart when it is killed.
fn enemy(store: &mut Store, name: &str, model: &Model, hit_points: i32) -> Result<GenericPage> {
    let burst = DeathFlags::FIREBALL | DeathFlags::BREAKS_UP;
    let throes = burst | DeathFlags::SPARKS;
    let mut page = GenericPage {
        hit_points,
        score: hit_points as i16 * 10,
        flags: GenericFlags::HAS_AI | GenericFlags::HAS_PHYSICS | GenericFlags::DESTROYABLE,
        physics: Physics { mass: 20.0, drag: 40.0, rotational_drag: 120.0, ..Physics::default() },
        explosion_sound: sounds::EXPLOSION.into(),
        deaths: vec![
            Death { flags: burst.bits(), delay: [0.0; 2], chance: 70 },
            Death { flags: throes.bits() | DELAYED, delay: [0.6, 1.2], chance: 30 },
        ],
        ..generic(store, ObjectClass::ROBOT, name, model)?
    };
    page.physics.flags |= PhysicsFlags::SELF_LEVELS;
    page.ai_sounds[1] = sounds::ALERT.into();
    Ok(page)
}

/// Looks for the pilot, hears it, and is roused by hits.
fn watchful(ai_type: AiType, class: usize, flags: AiFlags) -> AiSettings {
    let mut ai = AiSettings::default();
    (ai.ai_type, ai.movement) = (ai_type, MovementClass(class as u8));
    ai.flags = flags | AiFlags::CHOOSES_TARGET;
    ai.senses = AiSenses::all();
    (ai.field_of_view, ai.hearing, ai.aggression) = (-0.2, 1.0, 0.6);
    (ai.attack_speed, ai.dodge_speed, ai.flee_speed) = (1.0, 1.0, 1.0);
    (ai.lead_accuracy, ai.friend_distance) = (0.3, 10.0);
    ai
}

/// Hovers, and charges with its two drills.
fn digger(store: &mut Store, art: &Palette) -> Result<GenericPage> {
    let body =
        solid(Brush::column(6, &[(-3.5, 1.5), (-1.0, 4.0), (1.5, 4.0), (3.2, 2.2)]), &art.hull)
            .fill(Brush::cuboid(vec3(-1.6, -0.2, 3.0), vec3(1.6, 0.7, 4.3)), &art.red);
    let arm = |side: f32| {
        let shape = solid(
            Brush::beam(&bevelled_outline(1.8, 2.2, 0.4), Vec3::Z * -1.5, Vec3::Z * 4.0),
            &art.hazard,
        )
        .fill(lying(6, &[(4.0, 1.4), (8.0, 0.05)]), &art.iron);
        Part::new("drill", shape)
            .at(vec3(side * 5.2, -0.5, 0.0))
            .turning(Vec3::X, &[side * 30.0, side * -30.0])
    };
    let glow = Part::glow(EXHAUST, 2.0, &art.gold_orb).at(Vec3::Y * -4.0);
    let model = assemble([Part::new("body", body), arm(-1.0), arm(1.0), glow], &[]);

    let mut page = enemy(store, names::DIGGER, &model, 34)?;
    let mut ai = watchful(AiType::MELEE, FLYING, AiFlags::MELEE_2 | AiFlags::AVOIDS_WALLS);
    (ai.max_speed, ai.acceleration, ai.turn_rate) = (34.0, 60.0, 18_000.0);
    (ai.circle_distance, ai.melee_damage_1, ai.melee_pause_1) = (22.0, 9.0, 1.2);
    page.set_ai_settings(ai);
    page.animations[STANDING][ALERT] = frames(0, LAST_FRAME, 1.6);
    let flying = &mut page.animations[FLYING];
    (flying[IDLE], flying[ALERT]) = (frames(0, LAST_FRAME, 1.6), frames(0, LAST_FRAME, 0.4));
    (flying[BLOW], flying[RECOVERY]) = (frames(0, 5, 0.2), frames(5, LAST_FRAME, 0.3));
    // The game times the first blow by the length of the second.
    flying[OTHER_BLOW] = flying[BLOW];
    page.animation_sounds[FLYING][BLOW] = sounds::DRILL.into();
    page.drops[0] = drops(names::SHIELD, 0.7);
    Ok(page)
}

/// A quick, frail flier that keeps its distance and dodges.
fn wasp(store: &mut Store, art: &Palette) -> Result<GenericPage> {
    let body = symmetric(&[[0.7, -0.6, 4.2], [1.9, 1.3, 0.8], [1.9, -1.5, 0.8], [0.9, 0.4, -2.0]]);
    let shape = solid(body, &art.iron)
        .fill(lying(6, &[(-5.4, 0.2), (-3.4, 1.7), (-1.6, 0.9)]), &art.hazard)
        .fill(symmetric(&[[0.6, -0.2, 4.1], [1.3, 0.2, 2.6], [0.7, 1.1, 2.2]]), &art.red);
    let guns = [-1.0, 1.0].map(|side| vec3(side * 2.3, -1.3, 3.6));
    let shape = guns.iter().fold(shape, |shape, &gun| {
        shape.fill(lying(4, &[(-3.6, 0.7), (0.0, 0.3)]).placed(gun), &art.iron)
    });
    let wing = |side: f32| {
        let plate = [
            [0.0, 0.3, 1.2],
            [0.0, -0.3, 1.2],
            [0.0, 0.0, -1.4],
            [4.2, 1.4, 0.4],
            [3.8, 1.4, -2.6],
        ];
        Part::new(
            "wing",
            solid(Brush::hull(plate.map(|[x, y, z]| vec3(side * x, y, z))), &art.hull),
        )
        .at(vec3(side * 1.6, 0.8, 0.0))
        .turning(Vec3::Z, &[side * -28.0, side * 28.0])
    };
    let glow = Part::glow(EXHAUST, 1.6, &art.gold_orb).at(Vec3::Z * -5.5);
    let parts = [Part::new("body", shape), wing(-1.0), wing(1.0), glow];
    let model = assemble(parts, &guns.map(|gun| (gun, Vec3::Z)));

    let mut page = enemy(store, names::WASP, &model, 20)?;
    let mut ai = watchful(
        AiType::ATTACKER,
        FLYING,
        AiFlags::FIRES
            | AiFlags::DODGES
            | AiFlags::VARIES
            | AiFlags::AVOIDS_WALLS
            | AiFlags::AVOIDS_FRIENDS,
    );
    (ai.max_speed, ai.acceleration, ai.turn_rate) = (30.0, 70.0, 20_000.0);
    (ai.circle_distance, ai.dodge_chance, ai.fire_spread) = (55.0, 0.5, 0.05);
    page.set_ai_settings(ai);
    let flying = &mut page.animations[FLYING];
    (flying[IDLE], flying[ALERT]) = (frames(0, LAST_FRAME, 0.9), frames(0, LAST_FRAME, 0.3));
    page.batteries[0] = battery(weapons::STING, sounds::STING, &[(0b01, 1.5), (0b10, 0.25)]);
    page.drops[0] = drops(names::ENERGY, 0.4);
    Ok(page)
}

/// A head that turns and a barrel that tilts, as parts 1 and 2 of a model, `height` up.
fn turret(art: &Palette, height: f32, barrel: f32) -> [Part; 2] {
    let head = solid(Brush::column(6, &[(-1.0, 2.6), (1.0, 2.6), (2.2, 1.3)]), &art.hull)
        .fill(Brush::column(6, &[(2.2, 0.8), (2.8, 0.5)]), &art.red);
    let tube = solid(lying(6, &[(0.0, 0.9), (barrel, 0.55)]), &art.iron)
        .fill(lying(6, &[(barrel - 1.2, 0.9), (barrel, 0.9)]), &art.hazard);
    [
        Part::new("head", head).at(Vec3::Y * height).below(0).aiming(Vec3::Y, 360.0, 3.5),
        Part::new("barrel", tube).at(Vec3::Y * 0.4).below(1).aiming(Vec3::X, 150.0, 5.0),
    ]
}

fn with_turret_gun(parts: Vec<Part>, barrel: f32) -> Model {
    let mut model = assemble(parts, &[(Vec3::Z * barrel, Vec3::Z)]);
    (model.guns[0].submodel, model.batteries[0].turrets) = (2, vec![1, 2]);
    model
}

/// A turret on a plinth, which fires slow bursts of three.
fn sentry(store: &mut Store, art: &Palette) -> Result<GenericPage> {
    let plinth = solid(Brush::column(8, &[(-4.0, 4.8), (-2.6, 4.8)]), &art.hazard)
        .fill(Brush::column(8, &[(-2.6, 3.8), (0.6, 1.8)]), &art.iron);
    let mut parts = vec![Part::new("plinth", plinth)];
    parts.extend(turret(art, 1.6, 6.0));
    let mut page = enemy(store, names::SENTRY, &with_turret_gun(parts, 6.0), 40)?;
    page.flags.remove(GenericFlags::HAS_PHYSICS);
    let mut ai = watchful(AiType::TURRET, FLYING, AiFlags::FIRES);
    (ai.field_of_view, ai.lead_accuracy, ai.fire_spread) = (-1.0, 0.6, 0.03);
    page.set_ai_settings(ai);
    page.batteries[0] = battery(weapons::SLAG, sounds::THUMP, &[(1, 2.4), (1, 0.3), (1, 0.3)]);
    page.drops[0] = drops(names::MISSILE, 0.8);
    Ok(page)
}

/// Walks on four legs, and carries a turret that fires rockets.
fn crawler(store: &mut Store, art: &Palette) -> Result<GenericPage> {
    const HEIGHT: f32 = 6.0;
    let body = symmetric(&[
        [1.6, -0.6, 5.0],
        [3.2, 1.4, 2.4],
        [3.2, -1.8, 2.4],
        [3.0, 1.4, -4.0],
        [2.6, -1.6, -4.4],
    ]);
    let eyes = Brush::cuboid(vec3(-1.4, -0.4, 3.6), vec3(1.4, 0.4, 4.9));
    let mut parts = vec![Part::new("body", solid(body, &art.iron).fill(eyes, &art.red))];
    parts.extend(turret(art, 2.4, 5.0));
    for (side, end) in [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)] {
        let (knee, foot) = (vec3(side * 3.2, 1.6, end * 1.2), vec3(side * 4.4, -HEIGHT, end * 1.8));
        let leg = solid(Brush::beam(&regular_outline(4, 0.8), Vec3::ZERO, knee), &art.hazard)
            .fill(Brush::beam(&regular_outline(4, 0.6), knee, foot), &art.hull);
        let swing = 20.0 * end;
        let hip = Part::new("leg", leg).at(vec3(side * 2.8, 0.0, end * 2.6)).below(0);
        parts.push(hip.turning(Vec3::Y, &[swing, -swing, -swing, swing]));
    }
    let mut model = with_turret_gun(parts, 5.0);
    let ground = ModelPoint { submodel: 0, position: Vec3::NEG_Y * HEIGHT, direction: Vec3::Y };
    model.ground_points.push(ground);

    let mut page = enemy(store, names::CRAWLER, &model, 70)?;
    let mut ai = watchful(AiType::ATTACKER, WALKING, AiFlags::FIRES);
    (ai.max_speed, ai.acceleration, ai.turn_rate) = (13.0, 30.0, 9000.0);
    (ai.circle_distance, ai.field_of_view, ai.fire_spread) = (70.0, -1.0, 0.02);
    page.set_ai_settings(ai);
    for (class, pace) in
        [(STANDING, frames(LAST_FRAME, LAST_FRAME, 0.1)), (WALKING, frames(0, LAST_FRAME, 0.7))]
    {
        let ranges = &mut page.animations[class];
        (ranges[ALERT], ranges[IDLE]) = (pace, pace);
        for change in
            [TO_IDLE + STANDING, TO_IDLE + WALKING, TO_ALERT + STANDING, TO_ALERT + WALKING]
        {
            ranges[change] = frames(LAST_FRAME, LAST_FRAME, 0.1);
        }
    }
    page.batteries[0] = battery(weapons::CHARGE, sounds::LAUNCH, &[(1, 3.0)]);
    page.drops = [drops(names::SHIELD, 1.0), drops(names::MISSILE, 1.0)];
    Ok(page)
}

/// What a level's generator of wasps is anchored to. They come out above it.
fn hive(store: &mut Store, art: &Palette) -> Result<GenericPage> {
    let shell = solid(Brush::column(6, &[(-10.0, 11.0), (-7.0, 11.0)]), &art.hazard)
        .fill(Brush::column(6, &[(-7.0, 9.0), (-2.0, 6.0)]), &art.iron)
        .fill(Brush::column(6, &[(-2.0, 3.0), (3.0, 5.0), (9.0, 0.6)]), &art.red);
    let claw = |index: u8| {
        let turn = Pose::default().turned(120.0 * f32::from(index), 0.0, 0.0);
        let plate =
            symmetric(&[[2.0, -4.0, 6.0], [1.6, 3.0, 10.0], [1.6, 3.0, 8.0], [0.3, 11.0, 6.0]]);
        Part::new("claw", solid(plate.placed(turn), &art.hull)).spinning(Vec3::Y, 6.0)
    };
    let parts = [Part::new("shell", shell), claw(0), claw(1), claw(2)];
    let model = assemble(parts, &[(Vec3::Y * 14.0, Vec3::Y)]);
    let throes = DeathFlags::FIREBALL
        | DeathFlags::BREAKS_UP
        | DeathFlags::LARGE
        | DeathFlags::BLAST_RING
        | DeathFlags::SPARKS
        | DeathFlags::SMOKES
        | DeathFlags::BURSTS;
    Ok(GenericPage {
        flags: GenericFlags::DESTROYABLE,
        deaths: vec![Death { flags: throes.bits() | DELAYED, delay: [1.2; 2], chance: 100 }],
        light: light(50.0, vec3(0.9, 0.15, 0.05)),
        drops: [ItemDrop { count: 2, ..drops(names::SHIELD, 1.0) }, drops(names::ENERGY, 1.0)],
        ..enemy(store, names::HIVE, &model, 120)?
    })
}

/// Leads the pilot to the next goal.
fn guide(store: &mut Store, art: &Palette) -> Result<GenericPage> {
    let body = solid(lying(8, &[(-2.0, 0.8), (-0.8, 1.7), (1.0, 1.7), (1.8, 1.0)]), &art.hull)
        .fill(lying(8, &[(1.8, 0.9), (2.2, 0.5)]), &art.green);
    let vanes = solid(Brush::cuboid(vec3(-2.8, -0.1, -1.6), vec3(2.8, 0.1, -0.6)), &art.beryl);
    let glow = Part::glow(vec3(0.2, 1.0, 0.5), 1.4, &art.blue_orb).at(Vec3::Z * -2.3);
    let parts = [Part::new("body", body), Part::new("vanes", vanes).spinning(Vec3::Z, 1.5), glow];
    let mut page = enemy(store, names::GUIDE, &assemble(parts, &[]), 100)?;
    page.flags.remove(GenericFlags::DESTROYABLE);
    (page.score, page.ai_sounds) = (0, Default::default());
    page.light = light(30.0, vec3(0.15, 0.7, 0.35));
    let mut ai = watchful(AiType::SCRIPTED, FLYING, AiFlags::empty());
    ai.flags = (AiFlags::PERSISTENT | AiFlags::AVOIDS_WALLS | AiFlags::FACES_VELOCITY)
        .with_team(Team::Rebel);
    (ai.max_speed, ai.acceleration, ai.turn_rate) = (55.0, 180.0, 50_000.0);
    ai.circle_distance = 10.0;
    page.set_ai_settings(ai);
    Ok(page)
}
