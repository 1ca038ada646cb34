//! The robots, the hives that make more of them, and the weapons to fight them with.
//!
//! They are placed after all other objects, whose numbers released recordings rely on.

use adit_builder::Builder;
use adit_level::{
    AnchorKind, Generator, GeneratorControl, GeneratorStatus, GoalFlags, GoalItemKind, Level, Name,
    ObjectType, Product, SpawnPoint,
};
use glam::Vec3;

use super::kit::{EAST, NORTH, SOUTH, WEST, facing};
use super::place;
use crate::art::names;

const HIVE: &str = "Hive";

pub(super) fn man_the_mine(builder: &mut Builder) {
    robots(
        builder,
        &[
            (names::WASP, [-275.0, 40.0, 280.0], EAST),
            (names::SENTRY, [-292.0, 0.0, 324.0], EAST),
            (names::WASP, [-500.0, 40.0, 140.0], NORTH),
            (names::WASP, [-565.0, 40.0, 140.0], NORTH),
            (names::WASP, [-240.0, 32.0, 150.0], WEST),
            (names::WASP, [-228.0, 30.0, 60.0], WEST),
            (names::SENTRY, [176.0, 4.0, 94.0], WEST),
            (names::CRAWLER, [-26.0, 8.0, 600.0], SOUTH),
            (names::SENTRY, [-80.0, 4.0, 990.0], SOUTH),
            (names::CRAWLER, [70.0, 6.0, 900.0], SOUTH),
        ],
    );
    powerups(
        builder,
        &[
            (names::RIVETER, [-120.0, 20.0, 300.0]),
            (names::SEEKERS, [-410.0, 20.0, 110.0]),
            (names::LANCE, [160.0, 45.0, 200.0]),
            (names::MORTAR, [0.0, 20.0, 470.0]),
        ],
    );
    hive(builder, [20.0, 10.0, 960.0], "It stands in the crater, and keeps the tower sealed.");
}

pub(super) fn man_the_depot(builder: &mut Builder) {
    robots(
        builder,
        &[
            (names::CRAWLER, [-50.0, 6.0, -320.0], NORTH),
            (names::CRAWLER, [55.0, 6.0, -350.0], NORTH),
            (names::DIGGER, [30.0, 30.0, -290.0], NORTH),
            (names::SENTRY, [-84.0, 20.0, -250.0], EAST),
            (names::SENTRY, [84.0, 20.0, -390.0], NORTH),
            (names::WASP, [-134.0, 20.0, 20.0], SOUTH),
            (names::WASP, [134.0, 20.0, 20.0], SOUTH),
            (names::DIGGER, [0.0, 22.0, 112.0], WEST),
        ],
    );
    powerups(
        builder,
        &[
            (names::SEEKERS, [0.0, 20.0, -150.0]),
            (names::SHIELD, [0.0, 20.0, -165.0]),
            (names::SHIELD, [0.0, 21.0, -215.0]),
            (names::RIVETER, [0.0, 20.0, -180.0]),
            (names::MORTAR, [-84.0, 24.0, -390.0]),
            (names::LANCE, [84.0, 24.0, -250.0]),
        ],
    );
    hive(builder, [0.0, 10.0, -390.0], "It is in the stockyard, south of the ring.");
}

fn robots(builder: &mut Builder, robots: &[(&str, [f32; 3], f32)]) {
    for &(kind, position, heading) in robots {
        builder.object(ObjectType::ROBOT, kind, facing(position, heading));
    }
}

fn powerups(builder: &mut Builder, powerups: &[(&str, [f32; 3])]) {
    for &(kind, position) in powerups {
        builder.object(ObjectType::POWERUP, kind, Vec3::from(position));
    }
}

fn hive(builder: &mut Builder, position: [f32; 3], description: &str) {
    let hive = place(builder, ObjectType::ROBOT, names::HIVE, HIVE, Vec3::from(position));
    let (by, kind) = (GoalFlags::BY_DESTROYING, GoalItemKind::OBJECT);
    let goal = builder.goal("Destroy the hive", by, kind, hive.0 as usize);
    (goal.description, goal.completion_message) = (description.into(), "The hive is dead".into());
}

/// Has the hive make wasps for as long as it sees the pilot. It must be in its final place.
pub(super) fn add_generator(level: &mut Level) {
    const SPAWN_POINTS: usize = 4;
    const PRODUCTS: usize = 8;
    const SOUNDS: usize = 3;
    let Some(hive) = level.objects.iter().find(|object| object.name.text() == HIVE) else { return };
    let mut spawn_points = vec![SpawnPoint { source: -1, ..SpawnPoint::default() }; SPAWN_POINTS];
    spawn_points[0].source = 0;
    let mut products = vec![Product::default(); PRODUCTS];
    products[0] =
        Product { kind: names::WASP.into(), seconds: 6.0, priority: 1, most: -1, made: 0 };
    level.generators.push(Generator {
        name: HIVE.into(),
        control: GeneratorControl::WHILE_SEEN,
        anchor_kind: AnchorKind::OBJECT,
        anchor: hive.handle.0 as _,
        position: hive.position + Vec3::Y * 26.0,
        location: hive.location,
        spawn_points,
        spawn_points_used: 1,
        products,
        products_used: 1,
        total: -1,
        most_alive: 2,
        lead_in: 1.2,
        lead_out: 0.6,
        sounds: vec![Name::default(); SOUNDS],
        speed: 1.0,
        status: GeneratorStatus::MANUAL_POINT | GeneratorStatus::NEVER_PRODUCED,
        sound_handle: -1,
        ..Generator::default()
    });
}
