//! A recorded fight plays back as it was, however a moment of it is reached.

use std::sync::Arc;

use adit_demo::{Demo, Header, WordSize};
use adit_formats::table::ObjectClass;
use adit_game::{Game, Recorder, Replay, Setup};
use adit_scene::Scene;
use adit_source::Mounts;
use adit_world::{
    Controls, CutScene, Death, DeathFlags, ObjectType, Pose, SHOT, Transition, Viewpoint, World,
};
use glam::Vec3;

use crate::built_in;

/// Records the built-in mission, and returns the demo and the world after each step.
fn record(
    difficulty: usize,
    steps: usize,
    mut act: impl FnMut(&mut World, usize) -> Controls,
) -> (Demo, Vec<World>) {
    let mut setup = Setup::default();
    setup.settings.difficulty = difficulty;
    let loaded = Mounts::default().load(None, None).unwrap();
    let mut game = Game::new(Mounts::default(), loaded, &setup).unwrap();
    // With no script, there is no opening scene.
    game.world_mut().set_scripts(std::rc::Rc::new(adit_world::StandardScripts));
    game.world_mut().start();
    game.start_recording(WordSize::Bits32).unwrap();
    let mut lived = vec![game.world().clone()];
    for step in 1..=steps {
        let controls = act(game.world_mut(), step);
        game.step(&controls);
        lived.push(game.world().clone());
    }
    (Demo::parse(&game.finish_recording().unwrap().unwrap().bytes).unwrap().value, lived)
}

/// One robot of each of the mission's pages, in a row before the ship.
fn add_robots(world: &mut World) -> Vec<adit_world::Handle> {
    let (data, ship) = (world.data().clone(), world.ship().clone());
    let armed = data.pages().generics.iter().filter(|page| page.class == ObjectClass::ROBOT);
    let places = [0.0, -12.0, 12.0, -24.0, 24.0].map(|side| Vec3::new(side, 0.0, 45.0));
    let robots = armed.zip(places).filter_map(|(page, place)| {
        let pose = Pose::new(ship.position() + ship.orientation() * place, ship.orientation());
        let location = world.locate(pose.position, ship.location())?;
        world.create(ObjectType::ROBOT, &page.name, pose, location, None)
    });
    robots.collect()
}

fn fight(difficulty: usize) -> (Demo, Vec<World>) {
    let mut robots = Vec::new();
    record(difficulty, 600, |world, step| {
        world.ship_mut().shields = 100.0;
        match step {
            1 => robots = add_robots(world),
            400 => {
                let flags = DeathFlags::FIREBALL | DeathFlags::BREAKS_UP | DeathFlags::SPARKS;
                robots
                    .iter()
                    .for_each(|&it| world.kill(it, None, Some(Death { flags, delay: 1.0 })));
            }
            _ => {}
        }
        let mut controls = Controls::flying(Vec3::ZERO, Vec3::Y * (step as f32 / 30.0).cos() * 0.2);
        (controls.primary, controls.secondary) = (step % 90 < 20, step == 300);
        controls
    })
}

fn shots(world: &World) -> Vec<(&str, Vec3)> {
    let shots = world.objects().filter(|object| object.object_type() == SHOT);
    shots.map(|shot| (shot.kind_name(), shot.position())).collect()
}

fn robots(world: &World) -> Vec<(&str, Vec3, f32, Vec<f32>)> {
    let robots =
        world.objects().filter(|it| it.object_type() == ObjectType::ROBOT && it.is_present());
    let mut robots: Vec<_> = robots
        .map(|robot| {
            let frame = world.animation_frame(robot.handle()).unwrap();
            (robot.kind_name(), robot.position(), frame, world.turret_angles(robot.handle()))
        })
        .collect();
    robots.sort_by(|a, b| a.1.to_array().partial_cmp(&b.1.to_array()).unwrap());
    robots
}

#[test]
fn robots_their_shots_and_their_deaths_play_back_as_they_were() {
    for difficulty in [2, 4] {
        let (demo, lived) = fight(difficulty);
        let mut replay = Replay::new(&demo, built_in());
        let (mut flying, mut astray, mut robots_fired) = (0, 0, false);
        for (frame, lived) in lived.iter().enumerate() {
            replay.seek_frame(frame);
            let (played, was) = (robots(replay.world()), robots(lived));
            assert_eq!(played.len(), was.len(), "frame {frame}");
            for (played, was) in played.iter().zip(&was) {
                assert_eq!(
                    (played.0, played.1, played.3.len()),
                    (was.0, was.1, was.3.len()),
                    "frame {frame}"
                );
                assert!(
                    played.3.iter().zip(&was.3).all(|(a, b)| (a - b).abs() < 1e-5),
                    "frame {frame}"
                );
                assert!((played.2 - was.2).abs() < 0.03, "frame {frame}: {played:?}, {was:?}");
            }
            let (played, was) = (shots(replay.world()), shots(lived));
            let lacking = |these: &[(&str, Vec3)], those: &[(&str, Vec3)]| {
                let has = |one: &(&str, Vec3)| {
                    those.iter().any(|it| it.0 == one.0 && it.1.distance(one.1) < 0.5)
                };
                these.iter().filter(|one| !has(one)).count()
            };
            flying += was.len();
            astray += lacking(&was, &played).max(lacking(&played, &was));
            let ship = Some(lived.ship().handle());
            robots_fired |= lived.objects().any(|it| it.object_type() == SHOT && it.parent != ship);
        }
        // A demo does not record hits, so now and then a shot that hit in play flies on.
        assert!(robots_fired && flying > 200 && astray * 50 < flying, "{astray} of {flying}");
        replay.seek_frame(470);
        assert!(replay.scene().objects.iter().any(|object| object.part.is_some()), "no debris");
    }
}

#[test]
fn a_moment_looks_the_same_however_it_is_reached() {
    let (demo, _) = fight(2);
    let mut moments: Vec<f64> = (0..40).map(|index| f64::from(index) * 0.2513).collect();
    let mut replay = Replay::new(&demo, built_in());
    let mut scene_at = |seconds: f64| -> Scene {
        replay.seek(seconds);
        replay.scene()
    };
    let onward: Vec<_> = moments.iter().map(|&seconds| (seconds, scene_at(seconds))).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut moments);
    for seconds in moments {
        assert!(onward.contains(&(seconds, scene_at(seconds))), "at {seconds} s");
    }
}

#[test]
fn a_long_demo_has_its_shots_in_flight_on_both_sides_of_a_fresh_start() {
    let folder = crate::Folder::with_levels(&["one"], "");
    let level = adit_level::Level::parse(&std::fs::read(folder.path("one.d3l")).unwrap()).unwrap();
    let at_rest = World::new(Arc::new(level.value), Arc::default(), &Default::default()).unwrap();
    let (mut world, mut controls) = (at_rest.clone(), Controls::default());
    let mut recorder = Recorder::start(&world, Header::new("one.d3l", 1)).unwrap();
    let mut lived = Vec::new();
    for step in 1..=18_001 {
        controls.primary = step > 17_996;
        world.step(&controls);
        let happenings = world.take_happenings();
        recorder.record(&world, &happenings).unwrap();
        lived.extend((step >= 17_999).then(|| (step, world.clone())));
    }
    let demo = Demo::parse(&recorder.finish().unwrap()).unwrap().value;
    let mut replay = Replay::new(&demo, at_rest);
    for (frame, lived) in lived.iter().rev() {
        replay.seek_frame(*frame);
        let (played, was) = (shots(replay.world()), shots(lived));
        assert!(!was.is_empty() && played.len() == was.len(), "frame {frame}");
        assert!(played.iter().zip(&was).all(|(a, b)| a.1.distance(b.1) < 0.1), "frame {frame}");
    }
}

#[test]
fn a_cut_scene_plays_back_with_its_camera_caption_and_fades_and_ends_where_it_was_skipped() {
    let (demo, lived) = record(2, 240, |world, step| {
        let ship = world.ship();
        let pose =
            Pose::new(ship.position() + ship.orientation().z_axis * 20.0, ship.orientation());
        let mut scene = CutScene::new(
            Viewpoint::Point(pose, ship.location()),
            Some(ship.handle()),
            5.0,
            "One|Two",
        );
        (scene.opening, scene.skippable) = (Transition::FadeIn, CutScene::ALWAYS);
        match step {
            10 => assert!(world.play_cut_scene(scene)),
            200 => world.skip_cut_scene(),
            _ => {}
        }
        Controls::default()
    });
    let mut replay = Replay::new(&demo, built_in());
    for (frame, has_bars, has_caption) in
        [(5, false, false), (40, true, false), (190, true, true), (210, false, false)]
    {
        replay.seek_frame(frame);
        let (played, was) = (replay.scene(), lived[frame].scene(1.0));
        assert_eq!((played.film.letterbox, played.film.caption.is_some()), (has_bars, has_caption));
        assert_eq!(played.film.caption.map(|it| it.text), was.film.caption.map(|it| it.text));
        assert!(played.film.fade.abs_diff_eq(was.film.fade, 0.04), "frame {frame}");
        assert_eq!(played.camera.position, was.camera.position, "frame {frame}");
        assert!(
            played.camera.orientation.abs_diff_eq(was.camera.orientation, 1e-3),
            "frame {frame}"
        );
    }
}

#[test]
fn emitters_and_cloaks_start_and_stop_as_they_did() {
    let mut running = None;
    let (demo, lived) = record(2, 60, |world, step| {
        let (ship, mut spew) = (world.ship().handle(), adit_world::Spew::default());
        (spew.gravity, spew.seconds, spew.origin) = (true, 0.0, adit_world::SpewOrigin::Up);
        match step {
            10 => (running, world.ship_mut().cloak_seconds) = (world.start_spew(ship, spew), 9.0),
            40 => world.stop_spew(running.unwrap()),
            50 => world.ship_mut().cloak_seconds = 0.0,
            _ => {}
        }
        Controls::default()
    });
    let mut replay = Replay::new(&demo, built_in());
    let effects = |world: &World| {
        (world.spews().map(|(.., spew)| spew).collect::<Vec<_>>(), world.ship().cloak_seconds > 0.0)
    };
    for frame in [5, 20, 45, 55] {
        replay.seek_frame(frame);
        assert_eq!(effects(replay.world()), effects(&lived[frame]), "frame {frame}");
    }
    assert_eq!((effects(&lived[20]).0.len(), effects(&lived[45]).1), (1, true));
}
