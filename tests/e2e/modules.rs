//! `adit script check` and `adit play` with Windows DLLs.

use crate::run::Scratch;

/// It looks up the object "Box" and the door "Gone", and imports `abort`.
const DLL: &[u8] = include_bytes!("../../engine/win32/tests/all/files/saving.dll");

#[test]
fn a_dll_is_checked_by_itself_and_against_a_level() {
    let scratch = Scratch::new();
    scratch.write("adit.dll", DLL);
    let report = scratch.adit(&["script", "check", "adit.dll", "--json"]).exits(0).json();
    assert_eq!((&report["started"], &report["module"]), (&true.into(), &true.into()));
    assert_eq!(report["refused_imports"], serde_json::json!(["abort"]));
    assert_eq!(report["names"][1], serde_json::json!({"kind": "object", "name": "Box"}));
    assert!(report["instructions"].as_u64().unwrap() > 50);
    let report =
        scratch.adit(&["script", "check", "adit.dll", "adit.mn3", "--json"]).exits(1).json();
    assert_eq!(report["missing_names"][0]["name"], "Gone");

    scratch.write("cut.dll", &DLL[..1100]);
    scratch.adit(&["script", "check", "cut.dll"]).exits(2).says("cut.dll").says("section .text");
}

#[test]
fn the_log_says_which_script_runs() {
    let scratch = Scratch::new();
    scratch.write("any.dll", DLL);
    scratch.write("short.flight", "adit-flight 1\nwait 0.1");
    let play = |more: &[&str]| {
        scratch.adit(&[&["play", "--headless", "--input", "short.flight"], more].concat())
    };
    play(&["--script", "any.dll"])
        .exits(0)
        .says("running the Windows module any.dll in the sandbox");
    play(&["--script", "any.dll", "--no-dlls"]).exits(2).says("any.dll: DLLs are turned off");
}
