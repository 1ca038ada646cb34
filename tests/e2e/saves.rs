//! `adit play --save`, `--load` and `--poses`.

use crate::run::{Finished, Scratch};

const FIRST: &str = "hold 1 forward turn-right=0.3 laser\n";
const SECOND: &str = "hold 0.5 forward nose-up=0.2 missile\n";

fn fly(scratch: &Scratch, lines: &str, more: &str) -> Finished {
    scratch.write("test.flight", format!("adit-flight 1\n{lines}"));
    let command = format!("play --headless --input test.flight {more}");
    scratch.adit(&command.split(' ').collect::<Vec<_>>())
}

#[test]
fn a_run_in_two_halves_has_the_poses_and_the_save_of_the_whole() {
    let scratch = Scratch::new();
    fly(&scratch, &[FIRST, SECOND].concat(), "--level 2 --poses whole --save whole.save").exits(0);
    fly(&scratch, FIRST, "--level 2 --save half.save").exits(0);
    fly(&scratch, SECOND, "--load half.save --save half.save --poses half").exits(0);
    assert!(scratch.read("half.save") == scratch.read("whole.save"));
    let [whole, half] =
        ["whole", "half"].map(|name| String::from_utf8(scratch.read(name)).unwrap());
    assert_eq!((whole.lines().count(), half.lines().count()), (91, 31));
    assert!(whole.ends_with(&half) && half.starts_with("{\"step\":60,"), "{half}");
}

#[test]
fn a_save_is_refused_with_its_cause_and_no_output_replaces_it() {
    let scratch = Scratch::new();
    fly(&scratch, "", "--level 2 --save good.save").exits(0);
    let good = scratch.read("good.save");
    scratch.write("cut.save", &good[..good.len() / 2]);
    for (more, cause) in [
        ("--load cut.save", "cut.save: the saved game is damaged"),
        ("--load test.flight", "not a game saved by Adit"),
        ("--load good.save --level 1", "saved in the level \"depot.d3l\", not in \"adit.d3l\""),
        ("--load good.save adit.d3l", "cannot load good.save: the game was saved in the level"),
        ("--load good.save --poses good.save", "is also the input"),
        ("--save same --poses same", "named for two outputs"),
    ] {
        fly(&scratch, "", more).exits(2).says(cause);
    }
    assert!(scratch.read("good.save") == good);
}
