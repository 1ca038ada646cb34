//! `adit boa why`, `diff` and `map`.

use adit_builder::{Brush, Builder, Opening, Shape};
use adit_level::{BoaChunk, Level};
use glam::vec3;

use crate::run::Scratch;

/// Four rooms in a row. A screen in room 2 hides room 3, and a small gap leads to room 1.
fn row_of_rooms() -> Scratch {
    let mut builder = Builder::new("Row");
    let room = |at: f32| Shape::cuboid(vec3(0.0, 0.0, at), vec3(60.0, 40.0, at + 60.0), "Rock");
    let screen = Brush::cuboid(vec3(10.0, 0.0, 140.0), vec3(50.0, 40.0, 150.0));
    for shape in [room(0.0), room(60.0), room(120.0).fill(screen, "Rock"), room(180.0)] {
        builder.room(shape);
    }
    for (from, half) in [(0, 2.0), (1, 8.0), (2, 8.0)] {
        let middle = vec3(30.0, 20.0, 60.0 * (from + 1) as f32);
        builder.join_with(
            from,
            from + 1,
            &Opening::default().within(Brush::cuboid(middle - half, middle + half)),
        );
    }
    builder.room_mut(3).name = "<vault>".into();
    builder.start(vec3(30.0, 20.0, 30.0));
    let scratch = Scratch::new();
    scratch.write("raw.d3l", builder.build().unwrap().to_bytes().unwrap());
    scratch.adit(&["boa", "build", "raw.d3l", "-o", "row.d3l"]).exits(0);
    scratch
}

#[test]
fn why_gives_a_line_or_what_stops_all_lines() {
    let scratch = row_of_rooms();
    let seen = scratch.adit(&["boa", "why", "row.d3l", "0", "2", "--json"]).exits(0).json();
    assert_eq!(seen["sightline"]["through"], serde_json::json!([0, 1, 2]));
    assert_eq!((&seen["visible"], &seen["too_narrow"]), (&true.into(), &true.into()));
    let hidden = scratch.adit(&["boa", "why", "row.d3l", "0", "<VAULT>"]).exits(0);
    hidden
        .says("hidden: every line")
        .says("of room 2")
        .says("0 > 1 > 2 > 3, cost")
        .says("too small for robots at portal 0 of room 0");
    scratch.adit(&["boa", "why", "row.d3l", "0", "3", "--portals-only"]).says("visible: a line");
    scratch.adit(&["boa", "why", "row.d3l", "0", "99"]).exits(2).says("no room or region 99");
    scratch.adit(&["boa", "why", "0", "0"]).exits(0).says("one place");
}

#[test]
fn diff_finds_a_cleared_bit_and_forgives_a_set_one() {
    let scratch = row_of_rooms();
    scratch.adit(&["boa", "diff", "row.d3l"]).exits(0).says("wrongly hidden: 0");
    scratch.adit(&["boa", "build", "row.d3l", "-o", "loose.d3l", "--portals-only"]).exits(0);
    scratch.adit(&["boa", "diff", "loose.d3l"]).exits(0).says("0-3");
    scratch.adit(&["boa", "diff", "loose.d3l", "row.d3l"]).exits(1).says("only in the first: 2");

    let mut level = Level::parse(&scratch.read("row.d3l")).unwrap().value;
    level.boa.as_mut().unwrap().entries[2] &= !BoaChunk::VISIBLE;
    scratch.write("blind.d3l", level.to_bytes().unwrap());
    let found = scratch.adit(&["boa", "diff", "blind.d3l", "--json"]).exits(1).json();
    assert_eq!(found["hidden"][0]["rooms"], serde_json::json!([0, 2]));
    assert_eq!(found["hidden"][0]["sightline"]["room"], 0);
    scratch.adit(&["boa", "diff", "raw.d3l"]).exits(2).says("no table");
}

#[test]
fn diff_finds_every_pair_that_the_editor_hid_in_polaris() {
    let Some(path) = adit_testkit::real_path("data/levels/Polaris.d3l") else { return };
    let known = adit_testkit::real_file("expected/Polaris-sightlines.json").unwrap();
    let known: serde_json::Value = serde_json::from_slice(&known).unwrap();
    let found =
        Scratch::new().adit(&["boa", "diff", path.to_str().unwrap(), "--json"]).exits(1).json();
    let missed =
        known["sightlines"].as_array().unwrap().iter().filter(|line| line["stored"] == false);
    assert_eq!(missed.clone().count(), 17);
    for line in missed {
        let mut hidden = found["hidden"].as_array().unwrap().iter();
        assert!(hidden.any(|pair| pair["rooms"] == line["rooms"] && pair["sightline"].is_object()));
    }
    assert_eq!((&found["next_hops"], &found["costs"]), (&0.into(), &0.into()));
}

#[test]
fn map_shows_what_a_room_sees_and_keeps_names_as_text() {
    let scratch = row_of_rooms();
    let drawn = scratch.adit(&["boa", "map", "row.d3l", "-o", "m.svg", "--json"]).exits(0).json();
    assert_eq!(drawn, serde_json::json!({"room": 0, "sees": [1, 2], "route": [0, 1, 2, 3]}));
    let svg = String::from_utf8(scratch.read("m.svg")).unwrap();
    assert!(svg.contains("&lt;vault&gt;") && !svg.contains("<vault>"));

    scratch.adit(&["boa", "map", "row.d3l", "-o", "m.png", "--width", "400"]).exits(0);
    let picture = adit_regress::Picture::parse(&scratch.read("m.png")).unwrap().value;
    assert!(
        picture.pixels().iter().filter(|&&pixel| pixel == [255, 84, 140]).count() > 200,
        "no route"
    );
    scratch.adit(&["boa", "map", "row.d3l", "-o", "m.jpg"]).exits(2).says(".png or .svg");
}

#[test]
fn undecided_pairs_are_told_and_diff_leaves_none_that_why_can_hide() {
    let Some(level) = adit_testkit::real_file("data/levels/Polaris.d3l") else { return };
    let scratch = Scratch::new();
    scratch.write("p.d3l", level);
    let build = ["boa", "build", "p.d3l", "-o", "built.d3l"];
    let pairs = |more: &[&str]| {
        let built = scratch.adit(&[&build[..], more, &["--json"]].concat()).exits(0).json();
        ["visible_pairs", "undecided_pairs"].map(|key| built["levels"][0][key].as_u64().unwrap())
    };
    let (tighter, usual) = (pairs(&["--effort", "3"]), pairs(&[]));
    assert!(tighter[0] <= usual[0] && tighter[1] <= usual[1] && usual[1] > 0);
    scratch.adit(&build).exits(0).says(&format!("{} undecided: no sightline", usual[1]));

    let found = scratch.adit(&["boa", "diff", "built.d3l", "--json"]).exits(0).json();
    let [hidden, open] = ["visible", "undecided"].map(|key| found[key].as_array().unwrap());
    assert_eq!(hidden.len() + open.len(), usual[1] as usize);
    for (pairs, is_visible) in [(hidden, false), (open, true)] {
        for pair in pairs {
            let [a, b] = [0, 1].map(|end| pair[end].to_string());
            let why = scratch.adit(&["boa", "why", "built.d3l", &a, &b, "--json"]).json();
            assert_eq!(why["visible"], is_visible, "{why}");
        }
    }
}
