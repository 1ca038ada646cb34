//! Visibility on real levels, and on levels as large as the game allows and larger.

#[path = "../tests/sight/open.rs"]
mod open;

use std::time::Instant;

use adit_boa::visibility::{Settings, Visibility, compute};
use adit_boa::{Table, Textures};
use adit_builder::{Builder, generate};
use adit_level::Level;
use glam::{Quat, Vec3, vec3};

/// Real levels, and their known visible pairs.
const REAL: [(&str, usize); 2] = [("thecore", 82), ("Polaris", 474)];

/// The median milliseconds on one thread and on two, taken in turn so that noise hits both alike.
fn measure(runs: usize, work: impl Fn() -> Visibility + Sync) -> ([f64; 2], Visibility) {
    let pools =
        [1, 2].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    let (mut times, mut result) = ([Vec::new(), Vec::new()], None);
    for (pool, side) in pools.iter().zip(0..2).cycle().take(2 * runs) {
        let started = Instant::now();
        result = Some(pool.install(&work));
        times[side].push(started.elapsed().as_secs_f64() * 1000.0);
    }
    times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    (times.map(|times| times[runs / 2]), result.unwrap())
}

fn visibility(level: &Level) -> Visibility {
    compute(level, &Settings::default(), &|_, _| {})
}

fn real_levels() {
    println!("targets: pairs at most 1.05 x known, 2 threads 1.7 x one");
    println!("level           pairs known undecided  1 thread 2 threads  gain");
    for (name, known) in REAL {
        let Some(bytes) = adit_testkit::real_file(&format!("data/levels/{name}.d3l")) else {
            return;
        };
        let mut level = Level::parse(&bytes).unwrap().value;
        for label in [name.to_owned(), format!("{name}, turned")] {
            let ([one, two], found) = measure(41, || visibility(&level));
            let (pairs, undecided) = (found.indoor_pairs(), found.undecided_pairs());
            let gain = one / two;
            println!(
                "{label:15} {pairs:5} {known:5} {undecided:9} {one:6.1} ms {two:6.1} ms {gain:5.2}"
            );
            // The rooms end up far above the ground, which then hides nothing.
            let turn = Quat::from_axis_angle(vec3(1.0, 2.0, 3.0).normalize(), 0.7);
            let vertices = level.rooms.iter_mut().flat_map(|(_, room)| &mut room.vertices);
            vertices.for_each(|vertex| *vertex = turn * *vertex + Vec3::Y * 2000.0);
        }
    }
}

fn generated_levels() {
    type Generator = fn() -> Builder;
    println!("\npaths and visibility together; targets at 400 rooms: 5 s and 300 MB");
    println!("level      rooms  faces portals   pairs undecided  1 thread 2 threads  peak memory");
    let levels: [(&str, Generator); 9] = [
        ("corridors", || generate::corridors(400, 50_000, 1)),
        ("halls", || generate::halls(400, 50_000, 1)),
        ("arcades", || open::arcades(20, 2, 1)),
        ("arcades", || open::arcades(20, 3, 1)),
        ("arcades", || open::arcades(20, 8, 1)),
        ("pillars", || open::pillars(20, 4.0, 1)),
        ("pillars", || open::pillars(20, 6.0, 1)),
        ("corridors", || generate::corridors(4000, 500_000, 1)),
        ("halls", || generate::halls(4000, 500_000, 1)),
    ];
    for (name, builder) in levels {
        let level = builder().build().unwrap();
        let ([one, two], found) = measure(3, || {
            let mut level = level.clone();
            let _table = Table::build(&mut level, &Textures::default()).unwrap();
            visibility(&level)
        });
        let rooms = || level.rooms.iter().map(|(_, room)| room);
        let faces: usize = rooms().map(|room| room.faces.len()).sum();
        let portals: usize = rooms().map(|room| room.portals.len()).sum();
        let (pairs, undecided) = (found.indoor_pairs(), found.undecided_pairs());
        let (rooms, memory) = (rooms().count(), adit_testkit::peak_memory());
        println!(
            "{name:9} {rooms:6} {faces:6} {portals:7} {pairs:7} {undecided:9} {one:6.0} ms {two:6.0} ms  {memory}"
        );
    }
}

fn main() {
    real_levels();
    if !std::env::args().any(|argument| argument == "real") {
        generated_levels();
    }
}
