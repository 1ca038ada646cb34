//! Long random flights, judged by geometry that shares no code with the world's.

use std::collections::BTreeSet;
use std::sync::Arc;

use adit_level::terrain::{CellFlags, cell_at};
use adit_level::{Bounds, FaceFlags, Room};
use glam::vec2;

use crate::support::*;

const MINUTE: u32 = 60 * STEPS_PER_SECOND;
/// The room is checked whenever it changes, and after this many steps otherwise.
const CHECK_STEPS: u32 = 20;

/// How often a room's shell winds around a point: 1 inside and 0 outside, even with small cracks.
fn winding(room: &Room, point: Vec3) -> f32 {
    let loose = FaceFlags::NOT_SHELL | FaceFlags::FLOATING_TRIGGER;
    let mut angle = 0.0;
    for face in room.faces.iter().filter(|face| !face.flags.intersects(loose)) {
        let mut rays = room.points(face).map(|corner| (corner - point).normalize());
        let (Some(a), Some(mut b)) = (rays.next(), rays.next()) else { continue };
        for c in rays {
            angle += 2.0 * a.dot(c.cross(b)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a));
            b = c;
        }
    }
    angle / (4.0 * std::f32::consts::PI)
}

/// Whether a point is so near to a portal that either room will do.
fn is_on_threshold(room: &Room, point: Vec3) -> bool {
    room.portals.iter().map(|portal| &room.faces[portal.face]).any(|face| {
        Bounds::around(room.points(face)).grown(0.01).contains(point)
            && (point - room.face_center(face)).dot(room.normal(face)).abs() < 0.01
    })
}

fn check_place(world: &World, boxes: &[(usize, Bounds)]) {
    let (level, point) = (world.level(), world.ship().position());
    let at = format!("step {} at {point}", world.steps());
    let holds = |room: &Room| winding(room, point) > 0.5;
    match world.ship().location() {
        Location::Room(number) => {
            let room = &level.rooms[number];
            assert!(holds(room) || is_on_threshold(room, point), "{at}: not in room {number}");
        }
        Location::Terrain(cell) => {
            assert_eq!(cell_at(point), Some(cell), "{at}");
            let is_hole = level.terrain.flags(cell).contains(CellFlags::INVISIBLE);
            assert!(is_hole || point.y > level.terrain.height_at(point).unwrap(), "{at}: buried");
            assert!(point.y < level.info.ceiling, "{at}: above the sky");
            for &(number, _) in boxes.iter().filter(|(_, bounds)| bounds.contains(point)) {
                let room = &level.rooms[number];
                assert!(
                    !holds(room) || is_on_threshold(room, point),
                    "{at}: really in room {number}"
                );
            }
        }
    }
}

fn can_get_away(world: &World) -> bool {
    let mut directions = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    directions.any(|direction| {
        let mut trial = world.clone();
        hold(&mut trial, 0.5, Controls::flying(direction, Vec3::ZERO));
        trial.ship().position().distance(world.ship().position()) > 2.0
    })
}

/// Flies at random with the afterburner's tank kept full, from each start in turn. Gives the
/// rooms that were entered.
fn endure((level, data): (Arc<Level>, Arc<GameData>), minutes: u32) -> BTreeSet<Option<usize>> {
    let seed = std::env::var("ADIT_TEST_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut world = World::new(level.clone(), data, &Settings::default()).unwrap();
    let indoors = level.rooms.iter().filter(|(_, room)| !room.is_external());
    let boxes: Vec<_> = indoors.map(|(number, room)| (number, room.bounds())).collect();
    let starts: Vec<_> = level.player_starts().collect();
    let (mut random, mut controls) = (fastrand::Rng::with_seed(seed), Controls::default());
    let (mut entered, mut milestone) = (BTreeSet::new(), Vec3::NAN);
    for step in 0..minutes * MINUTE {
        if step % MINUTE == 0 {
            let start = starts[(step / MINUTE) as usize % starts.len()];
            world.teleport(
                world.player().ship(),
                Pose::new(start.position, start.orientation),
                start.location,
            );
        }
        if random.u32(0..30) == 0 {
            let mut axes = || Vec3::from([(); 3].map(|()| f32::from(random.i8(-2..=2)) / 2.0));
            controls = Controls::flying(axes(), axes() * axes());
            controls.afterburner = true;
        }
        let player = world.player_mut();
        (player.fuel, player.invulnerable_seconds) = (FULL_TANK, 1.0);
        let (from, before) = (world.ship().position(), world.ship().location());
        world.step(&controls);
        let through = world.cast(&Probe::ray(from, before, world.ship().position()));
        assert_eq!(through, None, "step {step}: went through a wall from {from}");
        if room_of(&world) != before.room() || step % CHECK_STEPS == 0 {
            check_place(&world, &boxes);
            entered.insert(room_of(&world));
            world.take_happenings();
        }
        if step % STEPS_PER_SECOND == 0 {
            let here = world.ship().position();
            let has_stalled = here.distance(milestone) < 1.0;
            assert!(!has_stalled || can_get_away(&world), "step {step}: stuck at {here}");
            milestone = here;
        }
    }
    entered
}

#[test]
fn an_hour_in_polaris_goes_outdoors_and_never_astray() {
    let Some(level) = real("Polaris.d3l") else { return };
    let entered = endure(level, 60);
    assert!(entered.len() > 80 && entered.contains(&None), "{entered:?}");
}

#[test]
fn an_hour_in_the_core_never_goes_astray() {
    let Some(level) = real("thecore.d3l") else { return };
    assert!(endure(level, 60).len() >= 17);
}

#[test]
fn an_hour_in_each_test_room_never_goes_astray_although_walls_are_missing() {
    for file in ["testroom-1.d3l", "testroom-4.d3l"] {
        let Some(level) = real(file) else { return };
        assert!(endure(level, 60).len() >= 2);
    }
}

#[test]
fn a_flight_through_the_built_in_level_never_goes_astray() {
    assert!(endure(built_in("adit.d3l"), 16).len() > 10);
}

#[test]
fn a_flight_among_sharp_wedges_and_bent_walls_off_the_axes_never_goes_astray() {
    let star = [(0., 0.), (20., 60.), (0., 200.), (50., 80.), (190., 150.), (70., 50.), (70., 0.)];
    let mut builder = Builder::new("Wedges");
    let wedges = builder.room(Shape::extruded(&star.map(|(x, z)| vec2(x, z)), 0.0, 40.0, "Rock"));
    let porch = builder.room(Shape::cuboid(vec3(10.0, 0.0, -60.0), vec3(60.0, 30.0, 0.0), "Rock"));
    builder.join_with(wedges, porch, &Opening::default().in_pieces(4));
    builder.start(vec3(40.0, 20.0, 30.0));
    builder.transform(adit_builder::Pose::at(vec3(3000.0, -200.0, 3500.0)).turned(33.0, 21.0, 8.0));
    let mut level = builder.build().unwrap();
    let far_corner = level.rooms[porch].vertices.iter_mut().min_by(|a, b| a.z.total_cmp(&b.z));
    *far_corner.unwrap() += vec3(3.0, 4.0, 5.0);
    assert_eq!(endure((Arc::new(level), Arc::default()), 5).len(), 2);
}

/// Flies to every room that there is an open route to, and counts them.
fn tour((level, data): (Arc<Level>, Arc<GameData>)) -> usize {
    let mut world = World::new(level.clone(), data, &Settings::default()).unwrap();
    world.player_mut().invulnerable_seconds = f32::INFINITY;
    let mut reached = 0;
    for (number, _) in level.rooms.iter() {
        let route = world.route(world.player().ship(), Destination::Room(number));
        if route.is_some_and(|route| route.is_open()) {
            assert_eq!(
                try_fly(&mut world, &format!("fly to room {number}")),
                Ok(()),
                "room {number}"
            );
            reached += 1;
        }
    }
    reached
}

#[test]
fn the_autopilot_reaches_every_open_room_of_the_real_levels() {
    for (file, least) in [("Polaris.d3l", 90), ("thecore.d3l", 17), ("testroom-4.d3l", 7)] {
        let Some(level) = real(file) else { return };
        assert!(tour(level) >= least, "{file}");
    }
}

#[test]
fn the_autopilot_reaches_every_open_room_of_the_built_in_and_generated_levels() {
    assert!(tour(built_in("adit.d3l")) >= 10);
    let generated = adit_builder::generate::halls(12, 150, 1).build().unwrap();
    assert_eq!(tour((Arc::new(generated), Arc::default())), 12);
}
