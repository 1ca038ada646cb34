//! Times the conversion of a 4 MB model to 2118, in memory.

use std::hint::black_box;
use std::time::Instant;

use adit_pof::{Model, Target};

const MODEL: &str = "tcb_sabre.pof";
const TARGET_MS: f64 = 6.0;
const ROUNDS: usize = 101;

fn report(task: &str, work: impl Fn()) {
    let time = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64() * 1e3
    };
    let mut times: Vec<f64> = (0..ROUNDS).map(time).collect();
    times.sort_by(f64::total_cmp);
    println!("{MODEL}: {task}: median {:.2} ms, least {:.2} ms", times[ROUNDS / 2], times[0]);
}

fn main() {
    let Some(bytes) = adit_testkit::real_file(&format!("data/pof/{MODEL}")) else { return };
    let parse = || Model::parse(black_box(&bytes)).expect("the model is sound").value;
    report(&format!("parse, convert and write (target {TARGET_MS} ms)"), || {
        let converted = parse().convert(Target::V2118).expect("the model is convertible");
        black_box(converted.value.to_bytes().expect("the model is writable"));
    });
    report("parse alone", || drop(black_box(parse())));
}
