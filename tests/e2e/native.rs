//! `adit script build` and `adit play --native-scripts`.
#![cfg(all(target_arch = "x86_64", target_os = "linux"))]

use crate::run::{Finished, Scratch};

/// A folder with the built-in mission and, in `parts`, its files.
fn unpacked() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("adit.mn3", adit_data::MISSION);
    scratch.write("short.flight", "adit-flight 1\nwait 0.1");
    scratch.adit(&["hog", "extract", "adit.mn3", "-o", "parts"]).exits(0);
    scratch
}

fn fly(scratch: &Scratch, flight: &str, more: &[&str]) -> Finished {
    scratch.adit(&[&["play", "--headless", "--input", flight], more].concat())
}

#[test]
fn the_built_in_mission_gives_the_same_trace_interpreted_and_compiled() {
    let scratch = unpacked();
    scratch.write("whole.flight", adit_data::FLIGHT);
    scratch.adit(&["script", "build", "parts/adit.cpp", "-o", "built/any.so"]).exits(0);
    let trace = |name, more: &[&str]| {
        let run = fly(
            &scratch,
            "whole.flight",
            &[&["-v", "--trace-calls", "--trace", name], more].concat(),
        );
        (run.exits(0), String::from_utf8(scratch.read(name)).unwrap())
    };
    let (_, interpreted) = trace("interpreted.txt", &[]);
    let (run, compiled) = trace("compiled.txt", &["--native-scripts", "built/any.so"]);
    run.says("running native code from built/any.so");
    assert!(interpreted.contains("the level ends: won"), "{interpreted}");
    assert_eq!(interpreted, compiled);
}

#[test]
fn code_in_a_mission_runs_only_when_it_is_named_and_is_stopped_if_it_loops() {
    let scratch = unpacked();
    let source = String::from_utf8_lossy(&scratch.read("parts/adit.cpp")).into_owned();
    let looping =
        source.replacen("  return ptr ?", "  while (Game_GetTime() < 1) {}\n  return ptr ?", 1);
    scratch.write("looping.cpp", looping);
    scratch.adit(&["script", "build", "looping.cpp", "-o", "parts/adit.so"]).exits(0);
    std::fs::remove_file(scratch.path("parts/adit.cpp")).unwrap();
    scratch.adit(&["hog", "pack", "parts", "-o", "adit.mn3"]).exits(0);
    fly(&scratch, "short.flight", &["adit.mn3"]).exits(0).says("never run by itself");
    fly(&scratch, "short.flight", &["adit.mn3", "--native-scripts", "adit.mn3"])
        .exits(1)
        .says("stopped the script of level for the event LEVELSTART");
}

#[test]
fn what_cannot_be_built_or_loaded_is_explained_and_nothing_is_lost() {
    let scratch = unpacked();
    scratch.write("old.so", "precious");
    scratch.write("broken.c", "char InitializeDLL(void) {\n  return nothing;\n}\n");
    scratch.adit(&["script", "build", "broken.c", "-o", "old.so"]).exits(2).says("broken.c:2");
    scratch.adit(&["script", "build", "parts/adit.d3l", "-o", "old.so"]).exits(2).says("level");
    let mut command = scratch.command(&["script", "build", "parts/adit.cpp", "-o", "old.so"]);
    Finished::of(command.env("CXX", "no-such-compiler")).exits(2).says("no C++ compiler");
    assert_eq!(scratch.read("old.so"), b"precious");
    fly(&scratch, "short.flight", &["--native-scripts", "old.so"]).exits(2).says("it is text");
    fly(&scratch, "short.flight", &["--native-scripts", "parts"])
        .exits(2)
        .says("no compiled modules");
    fly(&scratch, "short.flight", &["--native-scripts", "absent.so"]).exits(2).says("absent.so");
}

#[test]
fn the_headers_can_be_written_out() {
    let scratch = Scratch::new();
    scratch.adit(&["script", "headers", "-o", "include"]).exits(0);
    assert!(
        String::from_utf8_lossy(&scratch.read("include/dallas_standard.h")).contains("aTurnOnSpew")
    );
}

#[test]
fn scripts_that_lean_on_the_games_headers_build_and_get_the_games_answers() {
    let Some(folder) = adit_testkit::real_path("data/faults/scripts") else { return };
    let scratch = unpacked();
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let module = format!("{}.so", path.file_stem().unwrap().display());
        scratch.adit(&["script", "build", path.to_str().unwrap(), "-o", &module]).exits(0);
    }
    let run = fly(&scratch, "short.flight", &["--native-scripts", "host-values.so"]).exits(0);
    let run = run.says("type of a stale handle: 255").says("shields of a stale handle: 77");
    let said = run.says("unknown kind: 255").stdout;
    let counts = said.split_once("adding 3: ").unwrap().1.split([',', ' ']);
    let counts: Vec<u32> = counts.filter_map(|word| word.parse().ok()).take(2).collect();
    assert_eq!(counts[1], counts[0] + 3);
}
