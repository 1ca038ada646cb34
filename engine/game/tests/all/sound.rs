//! From the world's sounds to samples.

use adit_game::Soundscape;
use adit_world::{Damage, DamageKind, Happening, World};

use crate::built_in;

const RATE: u32 = 22_050;

/// The peak in each ear over the next tenth of a second, once the world's news has been heard.
fn peaks(sound: &mut Soundscape, world: &mut World) -> [f32; 2] {
    let (happenings, listener): (Vec<Happening>, _) = (world.take_happenings(), world.camera(1.0));
    sound.follow(world, &happenings, &listener);
    sound.listen(world, &listener);
    let mut frames = vec![[0.0; 2]; RATE as usize / 10];
    sound.output()(&mut frames);
    [0, 1].map(|ear| frames.iter().fold(0.0, |peak: f32, frame| peak.max(frame[ear].abs())))
}

#[test]
fn a_sound_on_the_right_is_heard_on_the_right_until_it_is_stopped() {
    let (mut world, mut sound) = (built_in(), Soundscape::new(RATE));
    assert_eq!(peaks(&mut sound, &mut world), [0.0; 2]);
    let (place, location) = (
        world.ship().position() + world.ship().orientation().x_axis * 5.0,
        world.ship().location(),
    );
    let id = world.play_sound_at("Afterburner", place, location, 1.0).unwrap();
    let [left, right] = peaks(&mut sound, &mut world);
    assert!(left < 1e-3 && right > 0.01, "{left} {right}");
    world.stop_sound(id);
    let [_fading, _, after] = [(); 3].map(|()| peaks(&mut sound, &mut world));
    assert_eq!(after, [0.0; 2]);
}

#[test]
fn a_sound_that_no_table_has_is_silence() {
    let (mut world, mut sound) = (built_in(), Soundscape::new(RATE));
    world.play_sound("No such sound", 1.0).unwrap();
    assert_eq!(peaks(&mut sound, &mut world), [0.0; 2]);
}

/// The next seconds of what is heard, with the world standing still.
fn heard(sound: &mut Soundscape, world: &World, seconds: usize) -> Vec<[f32; 2]> {
    let mut frames = vec![[0.0; 2]; seconds * RATE as usize];
    for second in frames.chunks_mut(RATE as usize) {
        sound.follow(world, &[], &world.camera(1.0));
        sound.output()(second);
    }
    frames
}

#[test]
fn music_changes_at_the_end_of_a_pass_and_at_once_when_the_pilot_dies() {
    let opening = |region: usize, seconds| {
        let (mut world, mut sound) = (built_in(), Soundscape::new(RATE));
        world.set_music_region(region);
        sound.start_level(&world, "adit.omf");
        (heard(&mut sound, &world, seconds), world, sound)
    };
    let [(halls, ..), (deep, ..)] = [0, 1].map(|region| opening(region, 8));
    assert!(halls != deep && halls.iter().any(|frame| frame[0] > 0.05));

    let (mut played, mut world, mut sound) = opening(0, 3);
    for region in [2, 1, 99] {
        world.set_music_region(region);
        played.extend(heard(&mut sound, &world, 1));
    }
    played.extend(heard(&mut sound, &world, 3));
    assert!(
        played == [&halls[..], &deep[..RATE as usize]].concat(),
        "a region with no music changes nothing"
    );

    world.damage(world.player().ship(), Damage::new(999.0, DamageKind::Fire));
    let death = heard(&mut sound, &world, 5);
    let (knell, after) = death.split_at(3 * RATE as usize);
    assert!(
        knell != &deep[RATE as usize..][..knell.len()] && knell.iter().any(|frame| frame[0] > 0.05)
    );
    assert!(after.iter().all(|frame| *frame == [0.0; 2]));
}

#[test]
fn speech_plays_once_and_a_missing_file_is_silent() {
    let (mut world, mut sound) = (built_in(), Soundscape::new(RATE));
    world.speak("adit-knell.osf", 1.0);
    assert!(peaks(&mut sound, &mut world)[0] > 0.05);
    world.speak("absent.osf", 1.0);
    assert_eq!(peaks(&mut sound, &mut world), [0.0; 2]);
}
