//! What release 095c836 wrote, kept in `tests/release`, still opens.

use crate::run::Scratch;

fn kept() -> Scratch {
    let scratch = Scratch::new();
    for name in ["adit.dem", "adit.flight", "door.case"] {
        let path = adit_testkit::repository().join("tests/release").join(name);
        scratch.write(&format!("kept/{name}"), std::fs::read(path).unwrap());
    }
    scratch
}

#[test]
fn its_demo_and_case_open_with_the_present_mission() {
    let scratch = kept();
    let info = scratch.adit(&["demo", "info", "kept/adit.dem", "--json"]).exits(0).json();
    let last = (info["frames"].as_u64().unwrap() - 1).to_string();
    assert!(info["duration"].as_f64().unwrap() > 50.0);
    let render =
        ["demo", "render", "kept/adit.dem", "--size", "64x48", "-o", "last.png", "--frame"];
    scratch.adit(&[&render[..], &[&last]].concat()).exits(0);
    scratch.adit(&["regress", "kept", "--update"]).exits(0).says("1 updated");
}

#[test]
fn its_mission_loads_and_its_flight_is_flown_there() {
    let Some(mission) = adit_testkit::real_file("data/missions/adit-0.1.mn3") else { return };
    let scratch = kept();
    scratch.write("kept/adit.mn3", mission);
    // The corrected physics may end the flight elsewhere, so only its first part is judged.
    let flight = String::from_utf8(scratch.read("kept/adit.flight")).unwrap();
    scratch.write("whole.flight", flight.replace("expect won", "expect goal \"Find the key\""));
    scratch.adit(&["play", "kept/adit.mn3", "--headless", "--input", "whole.flight"]).exits(0);
    scratch
        .adit(&[
            "demo",
            "render",
            "kept/adit.dem",
            "--size",
            "64x48",
            "-o",
            "a.png",
            "--frame",
            "99",
        ])
        .exits(0);
}
