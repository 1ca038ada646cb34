//! `adit script check`, `show` and `gen`, and scripts under `adit play`.

use adit_builder::{Builder, Shape};
use adit_level::{Level, ObjectType};
use glam::Vec3;
use serde_json::json;

use crate::run::{Finished, Scratch};

const TEXT: &str = r#"adit-dallas 1

// The custom block, in C++.
| 	void aMine() {}

script 3 "Open: sesame"
  when level start once
  if not qUserFlag(2) then
    aDoorActivate("Nowhere")
    aShowHUDMessage("Hello")
    aMusicSetRegionAll(1)
    aMine()
    nothing
  end
"#;

fn with_cpp() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("mine.dallas", TEXT);
    scratch.adit(&["script", "gen", "mine.dallas", "-o", "mine.cpp"]).exits(0).says("1 script");
    scratch
}

#[test]
fn check_needs_only_the_cpp() {
    let report = with_cpp().adit(&["script", "check", "mine.cpp", "--json"]).exits(0).json();
    let keys = ["version", "scripts", "nodes", "actions", "queries"];
    assert_eq!(keys.map(|key| report[key].as_u64().unwrap()), [3, 1, 17, 4, 1]);
    assert_eq!(report["unsupported"], json!({"aMine": 1}));
}

#[test]
fn with_the_level_check_finds_missing_names_and_messages() {
    let scratch = with_cpp();
    let check =
        || scratch.adit(&["script", "check", "mine.cpp", "adit.mn3", "--json"]).exits(1).json();
    assert_eq!(check()["missing_names"], json!([{"kind": "door", "name": "Nowhere"}]));
    assert_eq!(check()["missing_messages"], json!(["Hello"]));
    scratch.write("MINE.MSG", "Hello=Hi\r\n");
    assert_eq!(check()["missing_messages"], json!([]));
    scratch.adit(&["script", "check", "adit.cpp", "adit.mn3"]).exits(0).says("every name");
}

#[test]
fn show_gives_back_the_text_with_its_tabs() {
    assert_eq!(with_cpp().adit(&["script", "show", "mine.cpp"]).exits(0).stdout, TEXT);
}

#[test]
fn gen_changes_its_input_only_when_told_to() {
    let scratch = with_cpp();
    let before = scratch.read("mine.cpp");
    scratch.adit(&["script", "gen", "mine.cpp", "-o", "mine.cpp"]).exits(2).says("also the input");
    scratch.adit(&["script", "gen", "mine.dallas", "--in-place"]).exits(2);
    scratch.adit(&["script", "gen", "mine.cpp", "--in-place"]).exits(0);
    assert_eq!(scratch.read("mine.cpp"), before);
}

#[test]
fn a_bad_script_is_refused_with_its_name_and_line_and_nothing_is_written() {
    let scratch = Scratch::new();
    scratch.write("typo.dallas", TEXT.replace("level start", "level strat"));
    scratch
        .adit(&["script", "check", "typo.dallas"])
        .exits(2)
        .says("typo.dallas: line 7: expected an event");
    scratch.write("evil.dallas", TEXT.replace("sesame", "*/ evil(); /*"));
    scratch.adit(&["script", "gen", "evil.dallas", "-o", "evil.cpp"]).exits(2).says("script 3");
    assert!(!scratch.path("evil.cpp").exists());
    scratch.adit(&["script", "show", "adit.d3l"]).exits(2).says("not a DALLAS script");
}

const GREETER: &str = r#"adit-dallas 1
    script 0 "Greet" when level start do aShowHUDMessage("Hello") aSetLevelTimer(0.5, 7) end
    script 1 "Leave" when level timer do aEndLevel() end"#;

/// A folder with `cell.d3l`, a room with a robot called Bot, and its messages.
fn with_level() -> Scratch {
    let (scratch, mut cell) = (Scratch::new(), Builder::new("Cell"));
    cell.room(Shape::cuboid(Vec3::splat(-50.0), Vec3::splat(50.0), "Rock"));
    cell.start(Vec3::ZERO);
    cell.object(ObjectType::ROBOT, "Drone", Vec3::X * 30.0).name = "Bot".into();
    scratch.write("cell.d3l", cell.build().unwrap().to_bytes().unwrap());
    scratch.write("cell.msg", b"Hello=Gr\xFC\xDF dich\r\n");
    scratch
}

fn play(scratch: &Scratch, level: &str, more: &[&str]) -> Finished {
    scratch.adit(&[&["play", level, "--headless", "--seconds", "1", "--json"], more].concat())
}

#[test]
fn a_level_without_its_script_says_how_to_supply_one() {
    let scratch = with_level();
    play(&scratch, "cell.d3l", &[]).exits(0).says("runs without its script").says("--script");
    scratch.write("cell.cpp", "int hand_written;");
    play(&scratch, "cell.d3l", &[]).exits(0).says("not a DALLAS script").says("runs without");
    play(&scratch, "cell.d3l", &["--script", "cell.cpp"]).exits(2).says("not a DALLAS script");
    play(&scratch, "cell.d3l", &["--script", "typo.cpp"]).exits(2).says("typo.cpp");
}

#[test]
fn a_script_is_found_beside_the_level_in_a_folder_or_by_its_path() {
    let places: [(&str, &[&str]); 4] = [
        ("CELL.cpp", &[]),
        ("port/Cell.cpp", &["--script", "port"]),
        ("port/Cell.cpp", &["--mount", "port"]),
        ("other.cpp", &["--script", "other.cpp"]),
    ];
    for (path, arguments) in places {
        let scratch = with_level();
        scratch.write("source.txt", GREETER);
        scratch.adit(&["script", "gen", "source.txt", "-o", path]).exits(0);
        let state = play(&scratch, "cell.d3l", arguments).exits(0).json();
        assert_eq!((&state["messages"], &state["outcome"]), (&json!(["Grüß dich"]), &json!("won")));
    }
}

#[test]
fn the_trace_has_each_event_and_what_followed() {
    let scratch = with_level();
    scratch.write("cell.dallas", GREETER);
    play(&scratch, "cell.d3l", &["--trace", "trace.txt"]).exits(0);
    let expected = [
        "# cell.d3l",
        "   0.000 level: LEVELSTART",
        "   0.000   message \"Grüß dich\"",
        "   0.000   timer 7 for level in 0.5 s",
        "   0.000 level: ALL_LEVEL_GOALS_COMPLETE",
        "   0.500 level: TIMER id=7",
        "   0.500   the level ends: won\n",
    ];
    assert_eq!(String::from_utf8(scratch.read("trace.txt")).unwrap(), expected.join("\n"));
}

#[test]
fn a_script_without_end_is_stopped_with_a_message() {
    let scratch = with_level();
    let script = r#"adit-dallas 1
        script 0 "Poke" when object "Bot" frame do aObjApplyDamage(ME, 0) end
        script 1 "Echo" when object "Bot" damaged do aObjApplyDamage(ME, 0) aObjApplyDamage(ME, 0) end"#;
    scratch.write("cell.dallas", script);
    let finished = play(&scratch, "cell.d3l", &[]).exits(1);
    assert_eq!(finished.stderr.matches("stopped the script of object \"Bot\"").count(), 1);
}

#[test]
fn every_named_object_of_a_real_level_gets_its_script() {
    let Some(bytes) = adit_testkit::real_file("data/levels/Polaris.d3l") else { return };
    let level = Level::parse(&bytes).unwrap().value;
    let named: Vec<_> = level.objects.iter().filter(|object| !object.name.is_empty()).collect();
    let mut script = "adit-dallas 1\n".to_owned();
    for (id, object) in named.iter().enumerate() {
        let owner = object.name.text().to_uppercase();
        script +=
            &format!("script {id} \"Go\" when object {owner:?} created do aObjDestroy(ME) end\n");
    }
    let scratch = Scratch::new();
    scratch.write("polaris.d3l", bytes);
    scratch.write("polaris.dallas", script);
    scratch.adit(&["script", "check", "polaris.dallas", "polaris.d3l"]).exits(0);
    play(&scratch, "polaris.d3l", &["--trace", "trace.txt"]).exits(0);
    let trace = String::from_utf8(scratch.read("trace.txt")).unwrap();
    assert!(!named.is_empty());
    assert_eq!(trace.matches(": DESTROY").count(), named.len(), "{trace}");
}

#[test]
fn check_finds_no_standard_function_partial_and_tells_misspelt_ones() {
    let scratch = Scratch::new();
    let body = r#"if qObjCanSeePlayerAdvanced(90, "Eye", 50, 1) then aEndLevl() end"#;
    scratch.write("a.dallas", format!("adit-dallas 1 script 0 \"\" when level start {body}"));
    let report = scratch.adit(&["script", "check", "a.dallas", "--json"]).exits(1).json();
    assert_eq!(report["partial"], json!({}));
    assert!(report["error"].as_str().unwrap().contains("aEndLevel"));
    scratch.adit(&["script", "gen", "a.dallas", "-o", "a.cpp"]).exits(2);
}

#[test]
fn functions_are_listed_with_the_words_of_their_enums() {
    let listed = Scratch::new().adit(&["script", "functions", "UNLOCK", "--json"]).exits(0).json();
    assert_eq!(listed[0]["name"], "aDoorLockUnlock");
    assert_eq!(listed[0]["parameters"][0]["words"], json!(["lock", "unlock"]));
}
