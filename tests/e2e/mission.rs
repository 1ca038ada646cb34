//! The built-in mission, played from end to end.

use crate::run::{Finished, Scratch};

fn fly(scratch: &Scratch, flight: &str, more: &[&str]) -> Finished {
    scratch.write("test.flight", flight);
    scratch.adit(&[&["play", "--headless", "--input", "test.flight"], more].concat())
}

#[test]
fn the_mission_is_valid_and_draws_no_warning() {
    let scratch = Scratch::new();
    scratch.write(adit_data::MISSION_FILE, adit_data::MISSION);
    let report = scratch.adit(&["check", adit_data::MISSION_FILE, "--json"]).exits(0).json();
    let levels = report["levels"].as_array().unwrap();
    assert_eq!(levels.len(), 2);
    assert!(levels[0]["rooms"].as_u64().unwrap() >= 20);
    for level in levels {
        let findings = level["findings"].as_array().unwrap();
        assert!(findings.iter().all(|finding| finding["severity"] == "note"), "{findings:?}");
    }
}

#[test]
fn the_shipped_flight_fights_from_the_opening_to_the_results_and_records_the_shipped_demo() {
    let scratch = Scratch::new();
    let report =
        fly(&scratch, adit_data::FLIGHT, &["--record", "flown.dem", "--json"]).exits(0).json();
    assert!(scratch.read("flown.dem") == adit_data::DEMO);
    let [mine, depot] = [&report["levels_ended"][0], &report];
    for (level, goals) in [(mine, 5), (depot, 2)] {
        assert!(level["outcome"] == "won" && level["time"].as_f64().unwrap() > 30.0, "{level}");
        let states = level["goals"].as_array().unwrap().iter().map(|goal| &goal["state"]);
        assert_eq!(states.filter(|state| *state == "completed").count(), goals, "{level}");
    }
}

#[test]
fn the_east_door_stays_shut_without_the_key() {
    let flight = "adit-flight 1\nfly to point 2088 120 1646\nface object \"Key Door\"\nhold 4 forward\nexpect room Nave\n";
    fly(&Scratch::new(), flight, &[]).exits(0);
}

#[test]
fn the_force_field_bars_the_adit_until_the_switch_is_thrown() {
    let flight = "adit-flight 1\nfly to point 2008 120 1836\nfly to point 2048 120 1896\nface point 2048 120 2000\nhold 2 forward\nexpect room Reactor\n";
    fly(&Scratch::new(), flight, &[]).exits(0);
}

#[test]
fn the_force_field_comes_back_when_time_runs_out_and_the_switch_works_again() {
    let flight = r#"adit-flight 1
        start 4
        face object Switch
        hold 0.1 laser
        expect goal "Throw the switch" within 2
        expect message "is down" within 1
        expect message "is back" within 31
        hold 0.1 laser
        expect message "is down" within 2"#;
    fly(&Scratch::new(), flight, &[]).exits(0);
}

#[test]
fn the_tower_is_sealed_while_the_hive_lives() {
    let flight = "start 7\nfly to point 1918 120 2520\nface point 1918 120 2600\nhold 3 forward\nexpect outdoors\n";
    fly(&Scratch::new(), flight, &[]).exits(0);
}

#[test]
fn a_flight_can_begin_in_any_room() {
    let scratch = Scratch::new();
    fly(&scratch, "adit-flight 1\nexpect room Cave within 0.1", &["--room", "7"]).exits(0);
    fly(&scratch, "adit-flight 1", &["--room", "99"]).exits(2).says("has no room 99");
}

#[test]
fn a_misspelt_name_gets_the_nearest() {
    let scratch = Scratch::new();
    let hint = |name| format!("; did you mean \"{name}\"?");
    fly(&scratch, "adit-flight 1\nfly to room Cistren", &[]).exits(2).says(&hint("Cistern"));
    fly(&scratch, "adit-flight 1\nface object Swich", &[]).exits(2).says(&hint("Switch"));
    fly(&scratch, "adit-flight 1", &["--ship", "Adit Skif"]).exits(2).says(&hint("Adit Skiff"));
    let script = r#"adit-dallas 1 script 0 "" when level start do aRoomToggleFog("Cistren") end"#;
    scratch.write("fog.dallas", script);
    let arguments = ["script", "check", "fog.dallas", "--level", "adit.d3l"];
    scratch.adit(&arguments).exits(1).says(&hint("Cistern"));
}

#[test]
fn only_the_first_hundred_missing_names_get_a_suggestion() {
    let scratch = Scratch::new();
    let calls: String = (0..150).map(|at| format!("aRoomToggleFog(\"Cistern{at}\") ")).collect();
    scratch.write(
        "fog.dallas",
        format!("adit-dallas 1 script 0 \"\" when level start do {calls} end"),
    );
    let said =
        scratch.adit(&["script", "check", "fog.dallas", "--level", "adit.d3l"]).exits(1).stdout;
    assert_eq!(["has no room", "did you mean"].map(|it| said.matches(it).count()), [150, 100]);
}
