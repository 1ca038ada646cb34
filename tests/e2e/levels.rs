//! `adit check` and `adit boa build`.

use adit_builder::{Builder, Shape};
use adit_formats::hog::Directory;
use adit_level::{BoaChunk, Level, Room};
use glam::{Vec3, vec3};
use serde_json::json;

use crate::run::Scratch;

/// Three rooms in a row, with no table.
pub(crate) fn halls(origin: f32) -> Level {
    let mut builder = Builder::new("Halls");
    let rooms = [0.0, 40.0, 80.0].map(|x| {
        let low = Vec3::splat(origin) + vec3(x, 0.0, 0.0);
        builder.room(Shape::cuboid(low, low + 40.0, "Rock"))
    });
    builder.join_in_turn(&rooms);
    builder.start(Vec3::splat(origin + 20.0));
    builder.build().unwrap()
}

fn with_level(name: &str, level: &Level) -> Scratch {
    let scratch = Scratch::new();
    scratch.write(name, level.to_bytes().unwrap());
    scratch
}

#[test]
fn a_level_without_a_table_is_explained_and_then_mended() {
    let scratch = with_level("a.d3l", &halls(100.0));
    scratch
        .adit(&["check", "a.d3l"])
        .exits(1)
        .says("a.d3l: FAILED, 1 error; BOA Not Valid")
        .says("adit boa build");
    let built = scratch.adit(&["boa", "build", "a.d3l", "-o", "b.d3l", "--json"]).exits(0);
    let built = built.says("all ordinary faces block").json();
    assert_eq!(built["levels"][0]["visible_pairs"], 3);
    assert!(built["levels"][0]["seconds"]["paths"].is_f64());
    let report = &scratch.adit(&["check", "b.d3l", "--json"]).exits(0).json()["levels"][0];
    assert_eq!((&report["valid"], &report["findings"]), (&json!(true), &json!([])));
    assert_eq!(report["stored"]["visibility"], report["computed"]["vc6"]);
}

#[test]
fn the_input_changes_only_in_place() {
    let scratch = with_level("a.d3l", &halls(100.0));
    let before = scratch.read("a.d3l");
    scratch.adit(&["boa", "build", "a.d3l"]).exits(2);
    scratch.adit(&["boa", "build", "a.d3l", "-o", "./a.d3l"]).exits(2).says("--in-place");
    assert_eq!(scratch.read("a.d3l"), before);
    scratch.adit(&["boa", "build", "a.d3l", "--in-place"]).exits(0);
    scratch.adit(&["check", "a.d3l"]).exits(0);
}

#[test]
fn a_mission_built_into_a_folder_keeps_its_name() {
    let scratch = with_level("out/a.d3l", &halls(100.0));
    scratch.write("halls.msn", "NUMLEVELS 1\nLEVEL 1\nMINE a.d3l\n");
    scratch.adit(&["hog", "pack", "out/a.d3l", "halls.msn", "-o", "halls.mn3"]).exits(0);
    scratch.adit(&["boa", "build", "halls.mn3", "-o", "."]).exits(2).says("--in-place");
    scratch.adit(&["boa", "build", "halls.mn3", "-o", "out"]).exits(0);
    scratch.adit(&["boa", "build", "out/halls.mn3", "-o", "new/"]).exits(0);
    scratch.adit(&["check", "new/halls.mn3"]).exits(0);
    scratch.adit(&["boa", "build", "out/a.d3l", "-o", "a.mn3"]).exits(0).says("not be an archive");
}

#[test]
fn a_levels_name_in_an_archive_cannot_lead_out_of_the_output_folder() {
    let (scratch, level) = (Scratch::new(), halls(100.0).to_bytes().unwrap());
    let directory = Directory::for_stored_names([("../up.d3l", level.len() as u64)]).unwrap();
    scratch.write("odd.hog", [directory.to_bytes().unwrap(), level].concat());
    scratch.write("up.msn", "NUMLEVELS 1\nLEVEL 1\nMINE ../up.d3l\n");
    scratch.adit(&["boa", "build", "up.msn", "--mount", "odd.hog", "-o", "out/"]).exits(0);
    assert!(scratch.path("out/up.d3l").exists() && !scratch.path("up.d3l").exists());
}

#[test]
fn a_table_that_hides_every_room_is_caught() {
    let scratch = with_level("a.d3l", &halls(100.0));
    scratch.adit(&["boa", "build", "a.d3l", "--in-place"]).exits(0);
    let mut level = Level::parse(&scratch.read("a.d3l")).unwrap().value;
    level.boa.as_mut().unwrap().entries.iter_mut().for_each(|word| *word &= !BoaChunk::VISIBLE);
    scratch.write("a.d3l", level.to_bytes().unwrap());
    scratch.adit(&["check", "a.d3l"]).exits(1).says("every room is hidden");
    scratch
        .adit(&["boa", "build", "a.d3l", "--in-place", "--paths-only"])
        .says("no valid visibility");
    scratch.adit(&["check", "a.d3l"]).exits(1).says("never built");
}

#[test]
fn the_dialect_is_chosen_where_it_matters() {
    let scratch = with_level("a.d3l", &halls(-500.5));
    scratch
        .adit(&["boa", "build", "a.d3l", "-o", "vc6.d3l"])
        .exits(0)
        .says("port")
        .says("--dialect");
    scratch.adit(&["check", "vc6.d3l"]).exits(0).says("will distrust");
    scratch.adit(&["boa", "build", "a.d3l", "-o", "floor.d3l", "--dialect", "floor"]).exits(0);
    let report = scratch.adit(&["check", "floor.d3l", "--json"]).exits(1).json();
    assert_eq!(report["levels"][0]["accepted_by"], json!(["floor"]));
}

#[test]
fn a_level_too_big_for_the_game_is_warned_of_and_one_too_big_for_the_format_refused() {
    let mut level = halls(100.0);
    level.rooms.insert(450, Room::default());
    let scratch = with_level("big.d3l", &level);
    scratch.adit(&["boa", "build", "big.d3l", "-o", "a.d3l"]).exits(0).says("limit of 400");
    level.rooms.insert(1015, Room::default());
    scratch.write("huge.d3l", level.to_bytes().unwrap());
    scratch.adit(&["boa", "build", "huge.d3l", "-o", "b.d3l"]).exits(2).says("ends at room 1014");
    assert!(!scratch.path("b.d3l").exists());
}

#[test]
fn a_folder_is_checked_to_the_end_whatever_it_holds() {
    let scratch = with_level("all/deep/a.D3L", &halls(100.0));
    scratch.write("all/broken.d3l", &scratch.read("all/deep/a.D3L")[..999]);
    scratch.write("all/deep/a.msn", "NAME A\r\nNUMLEVELS 1\r\nLEVEL 1\r\nMINE gone.d3l\r\n");
    scratch.write("all/readme.txt", "Have fun");
    scratch.adit(&["hog", "pack", "all/readme.txt", "-o", "all/other.hog"]).exits(0);
    let report = scratch
        .adit(&["check", "all", "--json"])
        .exits(2)
        .says("broken.d3l")
        .says("gone.d3l")
        .json();
    assert_eq!(report["levels"].as_array().unwrap().len(), 1);
    assert_eq!(report["errors"].as_array().unwrap().len(), 1);
}

#[test]
fn real_levels_in_a_mission_go_through_check_build_and_check() {
    let Some(folder) = adit_testkit::real_path("data/levels") else { return };
    let scratch = Scratch::new();
    for name in ["Polaris.d3l", "thecore.d3l", "polaris.msn"] {
        scratch.write(&format!("in/{name}"), std::fs::read(folder.join(name)).unwrap());
    }
    scratch.adit(&["hog", "pack", "in", "-o", "polaris.mn3"]).exits(0);
    scratch.adit(&["check", "polaris.mn3"]).exits(0).says("room 1, face 34: concave");
    for threads in ["1", "2"] {
        let output = format!("{threads}/polaris.mn3");
        scratch
            .adit(&["boa", "build", "polaris.mn3", "-o", &output, "--threads", threads])
            .exits(0);
    }
    assert!(scratch.read("1/polaris.mn3") == scratch.read("2/polaris.mn3"));
    scratch.adit(&["check", "1/polaris.mn3"]).exits(0).says("polaris.mn3: passed");
}

#[test]
fn an_edited_room_of_a_real_level_is_named() {
    let Some(bytes) = adit_testkit::real_file("data/levels/thecore.d3l") else { return };
    let mut level = Level::parse(&bytes).unwrap().value;
    level.rooms[5].vertices[0].y += 8.0;
    let scratch = with_level("a.d3l", &level);
    let report = scratch.adit(&["check", "a.d3l", "--json"]).exits(1).json();
    assert_eq!(report["levels"][0]["changed_rooms"], json!([5]));
    scratch.adit(&["check", "a.d3l"]).exits(1).says("room 5 changed");
    scratch.adit(&["boa", "build", "a.d3l", "--in-place"]).exits(0).says("taken as unbreakable");
    assert_eq!(Level::parse(&scratch.read("a.d3l")).unwrap().value.boxes, None);
}
