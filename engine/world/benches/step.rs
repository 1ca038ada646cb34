//! The time that a step takes on Polaris, or on the built-in level where Polaris is not to be had.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use adit_assets::GameData;
use adit_level::Level;
use adit_vfs::{Mount, Vfs};
use adit_world::{Controls, Destination, FULL_TANK, Pose, Settings, World};
use glam::Vec3;

const STEPS_PER_START: usize = 6000;
const TARGET: &str = "target for a step: at most 0.2 ms";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    if let Some(bytes) = adit_testkit::real_file("data/levels/Polaris.d3l") {
        measure("Polaris", &bytes, GameData::empty())?;
    }
    let vfs = Vfs::from_iter([Mount::from_bytes(adit_data::MISSION_FILE, adit_data::MISSION)?]);
    measure("built-in", &vfs.read("adit.d3l")?, GameData::new(vfs, ["adit.gam"]))?;
    println!("{TARGET}");
    Ok(())
}

/// Flies at random from each start, with the afterburner lit and both weapons firing.
fn measure(name: &str, bytes: &[u8], data: GameData) -> Result<(), Box<dyn std::error::Error>> {
    let level = Arc::new(Level::parse(bytes)?.value);
    let [mut setups, mut steps, mut scenes, mut routes] = [const { Vec::new() }; 4];
    let mut world =
        timed(&mut setups, || World::new(level.clone(), Arc::new(data), &Settings::default()))?;
    let (mut random, mut controls) = (fastrand::Rng::with_seed(1), Controls::default());
    let ship = world.player().ship();
    for start in level.player_starts() {
        world.teleport(ship, Pose::new(start.position, start.orientation), start.location);
        for step in 0..STEPS_PER_START {
            if step % 30 == 0 {
                let mut axes = || Vec3::from([(); 3].map(|()| random.f32() * 2.0 - 1.0));
                controls = Controls::flying(axes(), axes());
                (controls.afterburner, controls.primary, controls.secondary) = (true, true, true);
                let room = Destination::Room(random.usize(..level.rooms.slots()));
                timed(&mut routes, || world.route(ship, room));
            }
            let player = world.player_mut();
            (player.fuel, player.energy, player.invulnerable_seconds) = (FULL_TANK, 100.0, 1.0);
            player.ammo.fill(9.0);
            timed(&mut steps, || world.step(&controls));
            timed(&mut scenes, || world.scene(0.5));
            world.take_happenings();
        }
    }
    for (what, mut times) in
        [("setup", setups), ("step", steps), ("scene", scenes), ("route", routes)]
    {
        times.sort_by(f64::total_cmp);
        let mean = times.iter().sum::<f64>() / times.len() as f64;
        let [median, high] = [500, 999].map(|share| times[times.len() * share / 1000]);
        println!(
            "{name} {what}: mean {mean:.4} ms, median {median:.4} ms, 99.9th percentile {high:.4} ms"
        );
    }
    Ok(())
}

fn timed<T>(milliseconds: &mut Vec<f64>, work: impl FnOnce() -> T) -> T {
    let began = Instant::now();
    let result = black_box(work());
    milliseconds.push(began.elapsed().as_secs_f64() * 1000.0);
    result
}
