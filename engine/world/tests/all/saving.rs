//! Saved worlds, and the index of objects.

use std::collections::BTreeSet;
use std::sync::Arc;

use adit_level::Bounds;
use fastrand::Rng;

use crate::support::*;

fn reloaded(world: &World, bytes: &[u8]) -> Result<World, LoadError> {
    World::load(world.level().clone(), world.data().clone(), bytes)
}

fn scatter(random: &mut Rng) -> Vec3 {
    Vec3::from([(); 3].map(|()| random.f32() * 2.0 - 1.0))
}

/// A step of a pilot who flies and fires at random, and is now and then put beside something.
fn rampage(world: &mut World, random: &mut Rng) {
    if random.u32(0..60) == 0 {
        let places: Vec<_> =
            world.objects().map(|o| (o.handle(), o.pose(), o.location())).collect();
        let (handle, pose, location) = places[random.usize(0..places.len())];
        world.teleport(world.player().ship(), pose, location);
        if random.u32(0..4) == 0 {
            world.kill(handle, None, None);
        }
    }
    let mut controls = Controls::flying(scatter(random), scatter(random));
    (controls.primary, controls.secondary) = (true, random.bool());
    world.step(&controls);
}

#[test]
fn a_run_that_is_saved_and_loaded_goes_on_exactly_as_one_that_is_not() {
    let (level, data) = built_in("adit.d3l");
    for seed in 0..3 {
        let mut settings = Settings::default();
        (settings.seed, settings.difficulty) = (seed, seed as usize);
        let mut kept = World::new(level.clone(), data.clone(), &settings).unwrap();
        let (mut loaded, mut random) = (kept.clone(), Rng::with_seed(seed));
        for _ in 0..5 {
            for _ in 0..random.u32(0..300) {
                rampage(&mut kept, &mut random.clone());
                rampage(&mut loaded, &mut random);
                assert_eq!(kept.take_happenings(), loaded.take_happenings(), "seed {seed}");
            }
            loaded = reloaded(&loaded, &loaded.save().unwrap()).unwrap();
            loaded.take_happenings();
            assert!(kept.save().unwrap() == loaded.save().unwrap(), "seed {seed}");
            assert_eq!(kept.scene(0.5), loaded.scene(0.5), "seed {seed}");
        }
    }
}

#[test]
fn a_loaded_world_hums_again_and_tells_scripts_nothing() {
    let (level, data) = built_in("adit.d3l");
    let mut world = World::new(level, data, &Settings::default()).unwrap();
    wait(&mut world, 0.1);
    let mut hums = sounds(&mut world);
    hums.retain(|sound| sound.flags.contains(adit_formats::table::SoundFlags::LOOPS));
    let mut loaded = reloaded(&world, &world.save().unwrap()).unwrap();
    let again = sounds(&mut loaded);
    assert!(!hums.is_empty() && hums.iter().all(|hum| again.contains(hum)));
    let listener = answer(&mut loaded, |_, _, _| true);
    loaded.start();
    assert_eq!(listener.take(), []);
}

#[test]
fn a_save_for_another_level_or_release_is_refused_by_name() {
    let bytes = run(&corridor(&[-50.0, 50.0])).save().unwrap();
    let error = |builder, bytes| reloaded(&run(&builder), bytes).unwrap_err().to_string();
    assert_eq!(error(hall(), &bytes), r#"the game was saved in the level "Row", not in "Hall""#);
    assert!(error(corridor(&[-50.0, 60.0]), &bytes).contains("has changed since"));
    assert!(error(corridor(&[-50.0, 50.0]), &bytes[..bytes.len() - 1]).contains("is damaged"));
    assert!(error(hall(), &[2]).contains("has version 2"));
}

/// The place and length of each number in MessagePack, with the two names that come before it.
fn numbers(bytes: &[u8]) -> Vec<([&[u8]; 2], usize, usize)> {
    let (mut found, mut names, mut at) = (Vec::new(), [&bytes[..0]; 2], 0);
    while let Some(&marker) = bytes.get(at) {
        let length = 1 + match marker {
            0xA0..=0xBF => usize::from(marker & 31),
            0xC4 | 0xD9 => 1 + usize::from(bytes[at + 1]),
            0xCC..=0xD3 => 1 << (marker & 3),
            0xCA | 0xDD | 0xDF => 4,
            0xCB => 8,
            0xDC | 0xDE => 2,
            _ => 0,
        };
        match marker {
            0xA0..=0xBF => names = [names[1], &bytes[at + 1..at + length]],
            0..=0x7F | 0xCA..=0xD3 | 0xE0.. => found.push((names, at, length)),
            _ => {}
        }
        at += length;
    }
    found
}

/// A small level in the middle of a fight.
fn busy_world() -> World {
    let (level, data) = built_in("adit.d3l");
    let mut builder = corridor(&[-50.0, 60.0, 200.0]);
    let kinds = level.objects.iter().filter(|placed| placed.object_type.is_generic());
    let kinds: BTreeSet<_> = kinds.map(|o| (o.object_type.0, level.kind_name(o))).collect();
    for (index, (of, name)) in kinds.into_iter().enumerate() {
        let at = vec3(index as f32 % 3.0 * 10.0 - 10.0, 0.0, 30.0 + index as f32 * 150.0 / 40.0);
        place(&mut builder, ObjectType(of), &name.unwrap().text(), at.min(Vec3::splat(190.0)));
    }
    let mut world =
        World::new(Arc::new(builder.build().unwrap()), data, &Settings::default()).unwrap();
    world.give_item("Converter", true);
    world.start_spew(world.player().ship(), Spew::default());
    let victims: Vec<_> = world.objects().map(Object::handle).skip(1).take(2).collect();
    for (victim, delay) in victims.into_iter().zip([0.5, 2.0]) {
        world.kill(
            victim,
            None,
            Some(Death { flags: DeathFlags::from_bits_retain(0x7_04F4), delay }),
        );
    }
    world.open_popup(world.player().ship(), Some(0), 9.0, 2.0);
    world.set_face_texture(0, 0, "Rock");
    let mut controls = forward();
    (controls.primary, controls.secondary) = (true, true);
    hold(&mut world, 0.7, controls);
    let (camera, ship) =
        (Viewpoint::Point(world.ship().pose(), Location::Room(0)), world.player().ship());
    world.play_cut_scene(CutScene::new(camera, Some(ship), 0.05, "Look"));
    world
}

#[test]
fn no_number_in_a_save_can_stop_the_world() {
    let world = busy_world();
    let bytes = world.save().unwrap();
    let floats = [f32::NAN, f32::INFINITY, -1e30].map(|x| [&[0xCA][..], &x.to_be_bytes()].concat());
    let wholes =
        [&[0xCF; 1][..], &[0xCE], &[0xD2, 0x7F], &[0xCC], &[]].into_iter().zip([9, 5, 5, 2, 1]);
    let wholes: Vec<_> =
        wholes.map(|(head, size)| [head, &[0xFF; 8]].concat()[..size].to_vec()).collect();
    let (mut seen, mut loads) = (BTreeSet::new(), 0);
    let mut controls = Controls::flying(Vec3::ONE, Vec3::ONE);
    (controls.primary, controls.secondary, controls.next_item) = (true, true, true);
    for (names, at, length) in numbers(&bytes).into_iter().filter(|found| seen.insert(found.0)) {
        for wild in if bytes[at] == 0xCA { &floats[..] } else { &wholes } {
            let changed = [&bytes[..at], wild, &bytes[at + length..]].concat();
            let Ok(mut loaded) = reloaded(&world, &changed) else { continue };
            let run = std::panic::AssertUnwindSafe(|| {
                hold(&mut loaded, 0.1, controls);
                loaded.scene(0.5);
            });
            let names = names.map(String::from_utf8_lossy);
            assert!(std::panic::catch_unwind(run).is_ok(), "{wild:02X?} after {names:?}");
            loads += 1;
        }
    }
    assert!(loads > 200, "{loads}");
}

#[test]
fn damaged_saves_are_refused_or_run() {
    let world = busy_world();
    let bytes = world.save().unwrap();
    let results = adit_testkit::damaged(&bytes, 1, 100).map(|bytes| reloaded(&world, &bytes));
    let ran = results.flatten().map(|mut loaded| hold(&mut loaded, 0.1, forward())).count();
    assert!(ran < 50, "{ran}");
}

#[test]
fn searches_find_what_a_scan_finds_however_objects_are_changed() {
    let (mut world, mut random) = (run(&corridor(&[-900.0, 0.0, 900.0])), Rng::with_seed(1));
    let mut handles = Vec::new();
    for _ in 0..2000 {
        let point = scatter(&mut random) * vec3(19.0, 19.0, 890.0);
        let (pose, room) = (Pose::new(point, Mat3::IDENTITY), usize::from(point.z > 0.0));
        let one = random.choice(&handles).copied().unwrap_or_default();
        match random.u32(0..12) {
            0..=2 => handles.extend(world.create(
                ObjectType::CLUTTER,
                "Box",
                pose,
                Location::Room(room),
                None,
            )),
            3 => world.delete(one),
            4 => wait(&mut world, STEP_SECONDS),
            5..=8 => _ = world.teleport(one, pose, Location::Room(room)),
            _ => _ = world.object_mut(one).map(|o| o.radius = random.f32().powi(8) * 300.0),
        }
        let center = scatter(&mut random) * vec3(60.0, 60.0, 900.0);
        let reach = random.f32().powi(6) * 5000.0;
        let is_near = |o: &&Object| o.position().distance(center) - o.radius <= reach;
        let scanned = world.objects().filter(is_near).map(Object::handle);
        assert!(world.objects_near(center, reach).map(Object::handle).eq(scanned));
        let scanned = world.objects().filter(|o| o.location() == Location::Room(room));
        assert!(world.objects_in(Some(room)).map(Object::handle).eq(scanned.map(Object::handle)));
    }
    let everywhere = Bounds { min: Vec3::NEG_INFINITY, max: Vec3::INFINITY };
    assert_eq!(world.objects_within(everywhere).count(), world.objects().count());
}
