//! The manual's walk-throughs, run as they are written.

use std::path::Path;
use std::process::Command;

use crate::run::{Finished, Scratch};

fn follow(page: &str) -> Finished {
    let text = std::fs::read_to_string(adit_testkit::repository().join("docs").join(page)).unwrap();
    let blocks = text.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let folder = Path::new(env!("CARGO_BIN_EXE_adit")).parent().unwrap();
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    let (scratch, mut shell) = (Scratch::new(), Command::new("sh"));
    shell.args(["-ec", &blocks.collect::<String>()]).env("PATH", path).env_remove("ADIT_GAME");
    Finished::of(shell.current_dir(scratch.path("."))).exits(0)
}

#[test]
fn a_mission_is_repaired_and_shipped() {
    follow("walk-repair.md").says("visible pairs");
}

#[test]
fn a_switch_is_scripted_to_open_a_door() {
    follow("walk-script.md").says("Blast Door");
}

#[test]
fn a_renderer_is_put_under_tests() {
    follow("walk-regress.md").says("1 passed").says("1 failed").says("1 updated");
}
