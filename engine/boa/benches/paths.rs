//! Loading and the path build on real levels, and how the build grows with the level.

use std::hint::black_box;
use std::time::Instant;

use adit_boa::{Options, Table, Textures, visibility};
use adit_builder::{Builder, generate};
use adit_level::Level;

const FACES_PER_ROOM: usize = 125;

/// The median time of `work` in milliseconds. Making its input and dropping its output are free.
fn median<I: Send, O>(
    threads: usize,
    runs: usize,
    input: impl Fn() -> I + Sync,
    work: impl Fn(I) -> O + Sync,
) -> f64 {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let time = |input| {
        let started = Instant::now();
        let _output = black_box(work(input));
        started.elapsed().as_secs_f64() * 1000.0
    };
    let mut times: Vec<f64> = pool.install(|| (0..runs).map(|_| time(input())).collect());
    times.sort_by(f64::total_cmp);
    times[runs / 2]
}

fn real_levels() {
    let mut options = Options::default();
    options.paths_only = true;
    println!("level    step   1 thread  2 threads");
    for name in ["Polaris", "thecore"] {
        let Some(path) = adit_testkit::real_path(&format!("data/levels/{name}.d3l")) else {
            return;
        };
        let load = |()| Level::parse(&std::fs::read(&path).unwrap()).unwrap().value;
        let rebuild = |mut level| (adit_boa::rebuild(&mut level, &options, &|_, _| {}), level);
        let loads = [1, 2].map(|threads| median(threads, 31, || (), load));
        let builds = [1, 2].map(|threads| median(threads, 31, || load(()), rebuild));
        for (step, [one, two]) in [("load", loads), ("paths", builds)] {
            println!("{name:8} {step:5} {one:6.2} ms  {two:6.2} ms");
        }
    }
}

fn generated_levels() {
    type Generator = fn(usize, usize, u64) -> Builder;
    println!("\nlevel     rooms    1 thread   2 threads  per table entry (should not grow)");
    for (name, generate) in
        [("corridors", generate::corridors as Generator), ("halls", generate::halls)]
    {
        for rooms in [400, 4000] {
            let level = generate(rooms, rooms * FACES_PER_ROOM, 1).build().unwrap();
            let build = |mut level| (Table::build(&mut level, &Textures::default()), level);
            let [one, two] = [1, 2].map(|threads| median(threads, 3, || level.clone(), build));
            let each = one * 1e6 / (rooms * rooms) as f64;
            println!("{name:9} {rooms:5} {one:8.1} ms {two:8.1} ms  {each:5.0} ns");
        }
    }
}

/// Corridors with the rooms and faces of Polaris, and with ten times as many.
fn ten_times_polaris() {
    println!("\nrooms  faces     load  inspect    paths  visibility    write (1 thread, ms)");
    for times in [1, 10] {
        let (rooms, faces) = (108 * times, 6356 * times);
        let level = generate::corridors(rooms, faces, 1).build().unwrap();
        let bytes = level.to_bytes().unwrap();
        let time = |work: &(dyn Fn(Level) + Sync)| median(1, 5, || level.clone(), work);
        let load = median(1, 5, || (), |()| Level::parse(&bytes));
        let inspect = time(&|level| drop(level.geometry_faults()));
        let paths = time(&|mut level| drop(Table::build(&mut level, &Textures::default())));
        let sight =
            time(&|level| drop(visibility::compute(&level, &Default::default(), &|_, _| {})));
        let write = time(&|level| drop(level.to_bytes()));
        println!(
            "{rooms:5} {faces:6} {load:8.1} {inspect:8.1} {paths:8.1} {sight:11.1} {write:8.1}"
        );
    }
}

fn main() {
    real_levels();
    ten_times_polaris();
    generated_levels();
}
