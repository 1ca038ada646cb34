//! `adit script check`, `show` and `gen`.

use serde_json::json;

use crate::run::Scratch;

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
    assert_eq!(report["unsupported"], json!({"aMine": 1, "aMusicSetRegionAll": 1}));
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
