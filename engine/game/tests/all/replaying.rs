//! Demos that we did not record, and damaged ones.

use std::sync::Arc;

use adit_demo::{Demo, Header};
use adit_game::{Recorder, Replay};
use adit_level::{Level, Location};
use adit_testkit::real_file;
use adit_world::{Controls, World};

#[test]
fn the_ports_recordings_fit_their_levels_and_stay_in_the_right_room_between_frames() {
    for (demo, level) in [("thecore-64", "thecore"), ("polaris-32", "Polaris")] {
        let Some(bytes) = real_file(&format!("data/demos/{demo}.dem")) else { return };
        let demo = Demo::parse(&bytes).unwrap().value;
        let level =
            Level::parse(&real_file(&format!("data/levels/{level}.d3l")).unwrap()).unwrap().value;
        let portals =
            level.rooms.as_slice().iter().map(|room| room.as_ref().map_or(0, |r| r.portals.len()));
        assert_eq!(
            demo.level_state(&portals.collect::<Vec<_>>()).unwrap().triggers.len(),
            level.triggers.len()
        );
        let world = World::new(Arc::new(level), Arc::default(), &Default::default()).unwrap();
        let mut replay = Replay::new(&demo, world.clone());
        for tick in 0..2000 {
            replay.seek(f64::from(tick) / 100.0);
            let camera = replay.camera();
            if let Some(room) = camera.room {
                assert_eq!(
                    world.locate(camera.position, Location::Room(room)),
                    Some(Location::Room(room)),
                    "{tick}"
                );
            }
        }
    }
}

#[test]
fn damaged_demos_give_scenes_that_can_be_drawn() {
    let at_rest = crate::built_in();
    let mut world = at_rest.clone();
    let mut recorder = Recorder::start(&world, Header::new("adit.mn3", 1)).unwrap();
    let mut controls = Controls::flying(glam::Vec3::Z, glam::Vec3::Y);
    controls.primary = true;
    for _ in 0..200 {
        world.step(&controls);
        let happenings = world.take_happenings();
        recorder.record(&world, &happenings).unwrap();
    }
    let mut played = 0;
    for bytes in adit_testkit::damaged(&recorder.finish().unwrap(), 3, 150) {
        let Ok(parsed) = Demo::parse(&bytes) else { continue };
        let mut replay = Replay::new(&parsed.value, at_rest.clone());
        replay.seek(2.0);
        let (scene, _, _) = (replay.scene(), replay.hud(), replay.next_sounds());
        assert!(scene.camera.position.is_finite() && scene.camera.orientation.is_finite());
        assert!(scene.camera.room.is_none_or(|room| at_rest.level().rooms.get(room).is_some()));
        played += 1;
    }
    assert!(played > 75, "{played}");
}
