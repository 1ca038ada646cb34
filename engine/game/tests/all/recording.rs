//! What is recorded plays back as it was.

use adit_demo::{Demo, Header};
use adit_game::{Recorder, Replay};
use adit_level::PortalFlags;
use adit_scene::Scene;
use adit_world::{Controls, Message, ObjectType, World};
use glam::Vec3;

use crate::{built_in, first};

/// Runs `steps` steps, with `act` before each, and returns the demo and each step's scene.
fn record(
    world: &mut World,
    steps: usize,
    mut act: impl FnMut(&mut World, usize) -> Controls,
) -> (Demo, Vec<Scene>) {
    let mut recorder = Recorder::start(world, Header::new("adit.mn3", 1)).unwrap();
    let mut scenes = vec![world.scene(1.0)];
    for step in 1..=steps {
        let controls = act(world, step);
        world.step(&controls);
        let happenings = world.take_happenings();
        recorder.record(world, &happenings).unwrap();
        scenes.push(world.scene(1.0));
    }
    let parsed = Demo::parse(&recorder.finish().unwrap()).unwrap();
    assert_eq!(parsed.warnings, []);
    (parsed.value, scenes)
}

fn objects(scene: &Scene) -> Vec<String> {
    let describe = |o: &adit_scene::Object| {
        format!("{:?}", (&o.look, o.class, o.position, o.orientation, o.room))
    };
    scene.objects.iter().map(describe).collect()
}

#[test]
fn poses_objects_doors_and_portals_play_back_exactly() {
    let at_rest = built_in();
    let (door, powerup) = (first(&at_rest, ObjectType::DOOR), first(&at_rest, ObjectType::POWERUP));
    let (room, _) =
        at_rest.level().rooms.iter().find(|(_, room)| !room.portals.is_empty()).unwrap();
    let (demo, scenes) = record(&mut at_rest.clone(), 600, |world, step| {
        match step {
            5 => world.activate_door(door),
            20 => world.delete(powerup),
            30 => world.set_portal_flags(room, 0, PortalFlags::RENDERED, true, true),
            500 => world.move_door(door, 0.4),
            _ => {}
        }
        Controls::flying(Vec3::new(0.3, 0.1, 1.0), Vec3::new(0.1, 0.3, 0.0))
    });
    let mut replay = Replay::new(&demo, at_rest);
    for (frame, lived) in scenes.iter().enumerate().step_by(7).rev() {
        replay.seek_frame(frame);
        let played = replay.scene();
        assert_eq!((played.camera, played.time), (lived.camera, lived.time), "frame {frame}");
        assert_eq!(
            (objects(&played), &played.portals_drawn),
            (objects(lived), &lived.portals_drawn)
        );
        let openings = played.doors.values().zip(lived.doors.values());
        assert!(
            openings.into_iter().all(|(a, b)| (a - b).abs() < 0.03),
            "frame {frame}: {:?}",
            played.doors
        );
    }
    assert!(scenes[100].doors.values().any(|&opening| opening > 0.5));
}

#[test]
fn a_recording_begun_in_mid_level_starts_from_the_world_as_it_was() {
    let at_rest = built_in();
    let (mut world, door) = (at_rest.clone(), first(&at_rest, ObjectType::DOOR));
    let (room, _) = at_rest.level().rooms.iter().next().unwrap();
    world.activate_door(door);
    world.set_face_texture(room, 0, "Other");
    world.room_mut(room).unwrap().strobe ^= true;
    (0..10).for_each(|_| world.step(&Controls::default()));
    let (demo, scenes) = record(&mut world, 10, |_, _| Controls::default());
    let mut replay = Replay::new(&demo, at_rest);
    replay.seek_frame(10);
    let (played, lived) = (replay.scene(), &scenes[10]);
    assert_eq!((&played.faces, &played.rooms), (&lived.faces, &lived.rooms));
    assert!(played.doors.values().zip(lived.doors.values()).all(|(a, b)| (a - b).abs() < 1e-3));
}

#[test]
fn fog_plays_back_on_or_off_as_it_was_when_its_depth_changed() {
    let at_rest = built_in();
    let (number, _) = at_rest.level().rooms.iter().next().unwrap();
    let (demo, _) = record(&mut at_rest.clone(), 30, |world, step| {
        let room = world.room_mut(number).unwrap();
        (room.fog_on, room.fog.depth) = ((7..=18).contains(&step), step as f32);
        Controls::default()
    });
    let mut replay = Replay::new(&demo, at_rest);
    for (frame, is_on) in [(6, false), (12, true), (30, false)] {
        replay.seek_frame(frame);
        let room = replay.world().room(number).unwrap();
        assert_eq!((room.fog_on, room.fog.depth), (is_on, frame as f32));
    }
}

#[test]
fn messages_shots_and_their_sounds_come_back() {
    let (plain, mut settings) = (built_in(), adit_world::Settings::default());
    let ship = &plain.data().pages().ships[0];
    settings.ship = Some(ship.name.clone());
    let at_rest = World::new(plain.level().clone(), plain.data().clone(), &settings).unwrap();
    let (demo, scenes) = record(&mut at_rest.clone(), 400, |world, step| {
        let mut controls = Controls::default();
        controls.primary = step == 30;
        if step == 30 {
            world.show(Message::line("Fire!"));
        }
        controls
    });
    let mut replay = Replay::new(&demo, at_rest);
    replay.seek_frame(29);
    let is_gun = |sound: &&adit_world::Sound| *sound.name == *ship.slots[0].battery.sounds[0];
    assert_eq!(replay.next_sounds().iter().filter(is_gun).count(), 1);
    let drawn = |scene: &Scene| scene.objects.len() + scene.beams.len();
    for (frame, lines) in [(32, vec!["Fire!"]), (400, vec![])] {
        replay.seek_frame(frame);
        assert_eq!(replay.hud().lines.iter().map(|(text, _)| text).collect::<Vec<_>>(), lines);
        assert_eq!(drawn(&replay.scene()), drawn(&scenes[frame]));
    }
    assert!(drawn(&scenes[32]) > drawn(&scenes[400]));
}
