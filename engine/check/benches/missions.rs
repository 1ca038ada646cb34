//! A whole check of a mission on one thread, and how it grows with the faces.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use adit_assets::GameData;
use adit_boa::{Options, Status};
use adit_builder::{Builder, generate};
use adit_formats::hog;
use adit_formats::mission::Mission;
use adit_level::{Dialect, Level};
use adit_vfs::{Mount, Package, Vfs};

/// All that `adit check` does with an archive. Gives the number of findings.
fn check(archive: Vec<u8>) -> usize {
    let package = Package::open(Mount::from_bytes("big.mn3", archive).unwrap());
    let data = Arc::new(GameData::new(Vfs::from_iter([package.mount().clone()]), package.tables()));
    let parsed = Level::parse(&package.levels()[0].file.read().unwrap()).unwrap();
    let (level, status) = (&parsed.value, Status::of(&parsed.value));
    black_box(Dialect::ALL.iter().map(|&it| status.checksum(it)).collect::<Vec<_>>());
    black_box(level.changed_rooms());
    let reports = [
        adit_check::mission(&package, &data),
        adit_check::tables(&package, &data),
        adit_check::companions("big.d3l", level, &data),
        adit_check::level(&status, &parsed.warnings, &data),
    ];
    reports.iter().map(|report| report.findings.len()).sum()
}

/// This thread's processor time where the system tells it, so that other work does not count.
fn seconds(since: Instant) -> f64 {
    std::thread::yield_now();
    let statistics = std::fs::read_to_string("/proc/thread-self/schedstat").unwrap_or_default();
    let nanoseconds = statistics.split(' ').next().and_then(|field| field.parse::<f64>().ok());
    nanoseconds.map_or_else(|| since.elapsed().as_secs_f64(), |time| time / 1e9)
}

fn main() {
    type Generator = fn(usize, usize, u64) -> Builder;
    const RUNS: usize = 5;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let (mut options, began) = (Options::default(), Instant::now());
    options.portals_only = true;
    println!("level      rooms   faces  findings  median");
    for (name, generate) in
        [("corridors", generate::corridors as Generator), ("halls", generate::halls)]
    {
        for faces in [25_000, 50_000, 100_000] {
            let mut level = generate(400, faces, 1).build().unwrap();
            adit_boa::rebuild(&mut level, &options, &|_, _| {}).unwrap();
            let description = Mission::with_levels("Big", ["big.d3l"]).to_bytes().unwrap();
            let archive =
                hog::pack([("big.msn", description), ("big.d3l", level.to_bytes().unwrap())])
                    .unwrap();
            let run = |_| {
                let started = seconds(began);
                let findings = check(archive.clone());
                (seconds(began) - started, findings)
            };
            let mut runs: Vec<_> = pool.install(|| (0..RUNS).map(run).collect());
            runs.sort_by(|a, b| a.0.total_cmp(&b.0));
            let (time, findings) = runs[RUNS / 2];
            println!("{name:10} {:5} {faces:7} {findings:9} {time:6.3} s", 400);
        }
    }
}
