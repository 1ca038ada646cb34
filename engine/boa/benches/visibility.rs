//! Visibility on real levels, and on levels as large as the game allows and larger.

use std::time::Instant;

use adit_boa::visibility::{Settings, Visibility, compute};
use adit_boa::{Table, Textures};
use adit_builder::{Brush, Builder, Opening, Shape, generate};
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

/// A square of halls with a row of separate arches in every wall: the worst case for portal flow.
fn arcades(side: usize, arches: usize) -> Builder {
    let mut random = fastrand::Rng::with_seed(1);
    let mut builder = Builder::new("Arcades");
    let centre = |room: usize| vec3((room % side) as f32, 0.3, (room / side) as f32) * 100.0;
    for middle in (0..side * side).map(centre) {
        builder.room(Shape::cuboid(
            middle - vec3(50.0, 25.0, 50.0),
            middle + vec3(50.0, 25.0, 50.0),
            "Rock",
        ));
    }
    let along_x =
        (0..side * side).filter(|room| room % side > 0).map(|room| (room - 1, room, Vec3::Z));
    for (from, to, along) in
        along_x.chain((side..side * side).map(|room| (room - side, room, Vec3::X)))
    {
        let width = 96.0 / arches as f32;
        for arch in 0..arches {
            let middle =
                centre(from).midpoint(centre(to)) + along * (width * (arch as f32 + 0.5) - 48.0);
            let half = along * width * (0.2 + 0.25 * random.f32()) + vec3(0.1, 15.0, 0.1);
            builder.join_with(
                from,
                to,
                &Opening::default().within(Brush::cuboid(middle - half, middle + half)),
            );
        }
    }
    builder
}

fn generated_levels() {
    type Generator = fn() -> Builder;
    println!("\npaths and visibility together; targets at 400 rooms: 5 s and 300 MB");
    println!("level      rooms  faces portals   pairs undecided  1 thread 2 threads  peak memory");
    let levels: [(&str, Generator); 6] = [
        ("corridors", || generate::corridors(400, 50_000, 1)),
        ("halls", || generate::halls(400, 50_000, 1)),
        ("arcades", || arcades(20, 2)),
        ("arcades", || arcades(20, 8)),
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
