//! How long the parser takes over a file as large as the game's largest script.

use std::hint::black_box;
use std::time::Instant;

use adit_dallas::Program;

const LARGEST_REAL_FILE: usize = 1_200_000;
const ROUNDS: usize = 50;

fn generated(scripts: usize) -> Vec<u8> {
    let mut text = "adit-dallas 1\n".to_owned();
    for id in 0..scripts {
        text += &format!(
            r#"script {id} "Vent {id}" when object "Vent{id}" collision once
            if qObjIsPlayerOrPlayerWeapon(IT) and not qUserFlag(3) then
              aSoundPlayObject("Hiss", ME, 1) aObjPlayAnim(ME, 0, 4, 2, false)
              if qUserVarValue(1) > 2 then
                aTurnOnSpew(ME, -1, 7, 0, 0, 0x10000, false, 1.5, 0.15, 30, 4, 20, true, none)
              else aShowHUDMessage("Vent") aSetLevelTimer(3, 1) end
            end
            "#
        );
    }
    let program = Program::parse(text.as_bytes()).expect("the text is valid").value;
    program.to_cpp("bench.cpp").expect("the names are plain")
}

fn main() {
    let file = generated(100 * LARGEST_REAL_FILE / generated(100).len() + 10);
    let time = || {
        let start = Instant::now();
        black_box(Program::parse(black_box(&file)).expect("the file is valid").value);
        start.elapsed()
    };
    let mut times: Vec<_> = (0..ROUNDS).map(|_| time()).collect();
    times.sort();
    let megabytes = file.len() as f64 / 1e6;
    println!("parse {megabytes:.2} MB: median {:.2?} (target 20 ms)", times[ROUNDS / 2]);
}
