//! Levels that load but are wrong, and scripts that pass nonsense.

use std::sync::Arc;

use crate::support::*;

const WILD: [f32; 7] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 1e30, -1e30, -1.0, 0.0];

fn furnished() -> Level {
    let (mut builder, _) = crate::doors::doorway();
    for (of, kind, z) in [
        (ObjectType::CLUTTER, "Box", 30.0),
        (ObjectType::POWERUP, "Shield", 15.0),
        (ObjectType::ROBOT, "Drone", 100.0),
    ] {
        place(&mut builder, of, kind, vec3(8.0, 0.0, z));
    }
    builder.portal_trigger("Beam", 1, 2);
    builder.path("Beat", &[Vec3::Z * 80.0, Vec3::Z * 150.0]);
    builder.wind(0, Vec3::Z);
    builder.goal("Enter", adit_level::GoalFlags::BY_ENTERING, adit_level::GoalItemKind::ROOM, 2);
    builder.build().unwrap()
}

fn exercise(world: &mut World) {
    let mut marker = RouteMarker::new(Destination::Goal(0));
    fly(world, "hold 2 afterburner laser missile turn-left=0.1");
    marker.update(world);
    marker.draw(world, &mut world.scene(0.5));
    sounds(world).iter().for_each(|sound| _ = world.hear(sound));
    let camera = world.camera(0.5);
    assert!(camera.position.is_finite() && camera.orientation.is_finite());
}

fn refusal(level: Level, start: Option<usize>) -> String {
    let mut settings = Settings::default();
    settings.start = start;
    World::new(Arc::new(level), Arc::default(), &settings).unwrap_err().to_string()
}

#[test]
fn a_trigger_whose_face_is_gone_is_not_flown_to_and_never_fires() {
    for (room, face) in [(1, 999), (999, 0)] {
        let mut level = furnished();
        (level.triggers[0].room, level.triggers[0].face) = (room, face);
        let item = &mut level.goals.list[0].items[0];
        (item.kind, item.target) = (adit_level::GoalItemKind::TRIGGER, 0);
        let mut world = World::new(Arc::new(level), Arc::default(), &Settings::default()).unwrap();
        fly(&mut world, "fly to room 2");
        assert!(!world.take_happenings().contains(&Happening::TriggerFired(0)));
        exercise(&mut world);
    }
}

#[test]
fn a_level_without_a_usable_start_is_refused() {
    assert_eq!(refusal(Level::default(), None), "the level has no player start");
    assert_eq!(refusal(furnished(), Some(5)), "the level has no player start 5; it has [0]");
    let mut level = furnished();
    level.objects[0].position.x = f32::NAN;
    assert_eq!(refusal(level, None), "player start 0 is not in any room or over the terrain");
}

#[test]
fn objects_in_the_wrong_room_are_found_and_those_in_none_left_out() {
    let mut level = furnished();
    level.objects[0].location = Location::Room(2);
    level.objects[2].location = Location::Room(77);
    (level.objects[3].location, level.objects[3].position) =
        (Location::Room(77), Vec3::splat(-999.0));
    let world = World::new(Arc::new(level), Arc::default(), &Settings::default()).unwrap();
    let rooms: Vec<_> = world.objects().map(|object| object.location().room().unwrap()).collect();
    assert_eq!(rooms, [0, 1, 0, 2]);
}

#[test]
fn a_missing_wall_does_not_let_the_ship_out() {
    let mut level = corridor(&[-20.0, 50.0]).build().unwrap();
    let room = level.rooms[0].clone();
    level.rooms[0].faces.retain(|face| room.normal(face) != Vec3::NEG_Z);
    let mut world = World::new(Arc::new(level), Arc::default(), &Settings::default()).unwrap();
    fly(&mut world, "hold 5 afterburner");
    assert!(world.ship().position().z < 50.0);
    fly(&mut world, "fly to point 0 0 0");
}

#[test]
fn wild_numbers_anywhere_in_a_level_never_panic_or_hang() {
    let (sound, data, mut random) =
        (furnished(), Arc::new(crate::objects::boxes()), fastrand::Rng::with_seed(2));
    let mut runs = 0;
    for _ in 0..150 {
        let mut level = sound.clone();
        let (wild, room, index) = (WILD[random.usize(..7)], random.usize(..3), random.usize(..5));
        *match random.u8(..8) {
            0 | 1 => &mut level.rooms[room].vertices[index][room],
            2 => &mut level.objects[index].position[room],
            3 => &mut level.objects[index].orientation.z_axis[room],
            4 => &mut level.winds[0].velocity[room],
            5 => &mut level.rooms[room].damage,
            6 => &mut level.info.gravity,
            _ => &mut level.info.ceiling,
        } = wild;
        level.info.always_test_ceiling = true;
        if let Ok(mut world) = World::new(Arc::new(level), data.clone(), &Settings::default()) {
            exercise(&mut world);
            runs += 1;
        }
    }
    assert!(runs > 130);
}

#[test]
fn damaged_real_levels_run_or_are_refused() {
    let Some(bytes) = adit_testkit::real_file("data/levels/testroom-4.d3l") else { return };
    let levels =
        adit_testkit::damaged(&bytes, 4, 150).filter_map(|bytes| Level::parse(&bytes).ok());
    let worlds = levels.filter_map(|level| {
        World::new(Arc::new(level.value), Arc::default(), &Settings::default()).ok()
    });
    assert!(worlds.map(|mut world| exercise(&mut world)).count() > 20);
}

#[test]
fn wild_numbers_from_scripts_never_panic_or_hang() {
    let (level, data) = (Arc::new(furnished()), Arc::new(crate::objects::boxes()));
    for (wild, slot) in WILD.into_iter().flat_map(|wild| (0..6).map(move |slot| (wild, slot))) {
        let mut world = World::new(level.clone(), data.clone(), &Settings::default()).unwrap();
        let (handle, vector, timed) =
            (Handle::first_in(slot), Vec3::splat(wild), Timed { amount: wild, seconds: 1.0 });
        if let Some(object) = world.object_mut(handle) {
            (object.velocity, object.spin, object.radius, object.shields) =
                (vector, vector, wild, wild);
            (object.arcs, object.burning, object.deform, object.light.radius) =
                (timed, timed, timed, Some(wild));
            (object.physics.mass, object.physics.drag, object.ai.max_speed) = (wild, wild, wild);
        }
        let mut spew = Spew::default();
        (spew.interval, spew.size, spew.speed, spew.drag, spew.particle_seconds) =
            (wild, wild, wild, wild, wild);
        world.start_spew(handle, spew);
        world.teleport(
            handle,
            Pose::new(vector, Mat3::from_diagonal(vector)),
            Location::Room(slot),
        );
        world.give_errand(
            handle,
            0,
            Errand::new(Task::GoTo(Destination::Room(0)), 0, ErrandFlags::all()),
        );
        world.animate(
            handle,
            Animation { first: wild, last: 1.0, seconds: wild, looping: true },
            true,
        );
        world.add_bolt(Bolt::new([BoltEnd::Point(vector), BoltEnd::Gun(handle, 0)], wild));
        world.room_mut(0).unwrap().change_wind(vector, wild);
        world.move_door(handle, wild);
        world.shake_near(handle, wild, wild);
        world.cast(&Probe::ray(vector, Location::Terrain(usize::MAX), Vec3::ZERO));
        exercise(&mut world);
        world.kill(handle, None, Some(Death { flags: DeathFlags::all(), delay: wild }));
        exercise(&mut world);
    }
}
