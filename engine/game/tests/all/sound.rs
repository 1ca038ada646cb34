//! From the world's sounds to samples.

use adit_game::Soundscape;
use adit_world::{Happening, World};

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
