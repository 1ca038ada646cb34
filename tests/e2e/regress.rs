//! `adit regress`.

use adit_regress::{Case, Picture, Viewpoint};

use crate::render_suite::copy_of_suite;
use crate::run::{Finished, Scratch};

const CASE: &str = "model = ../../suite/fighter.pof\nsize = 64x48\n";

#[test]
fn a_case_fails_until_its_picture_is_accepted_and_again_when_it_changes() {
    let scratch = copy_of_suite();
    scratch.write("cases/ships/fighter.case", CASE);
    scratch.adit(&["regress", "cases"]).exits(1).says("no expected picture");
    scratch.adit(&["regress", "cases", "--update"]).exits(0).says("1 updated");
    let accepted = scratch.read("cases/ships/fighter.png");
    assert!(!scratch.path("regress-failures/report.html").exists());
    scratch.adit(&["regress", "cases"]).exits(0).says("ships/fighter: identical");

    scratch.write("cases/ships/fighter.case", format!("{CASE}shield = yes"));
    let results =
        scratch.adit(&["regress", "cases", "--json", "--junit", "junit.xml"]).exits(1).json();
    assert!(results["cases"][0]["comparison"]["perceptual"].as_f64().unwrap() > 2.0);
    for role in ["actual", "difference"] {
        let picture = scratch.read(&format!("regress-failures/ships/fighter.{role}.png"));
        assert_eq!(Picture::parse(&picture).unwrap().value.size(), [64, 48]);
    }
    let text = |name| String::from_utf8(scratch.read(name)).unwrap();
    assert_eq!(text(results["report"].as_str().unwrap()).matches("data:image/png").count(), 3);
    assert!(text("junit.xml").contains(r#"tests="1" failures="1""#));
    assert_eq!(scratch.read("cases/ships/fighter.png"), accepted);
}

#[test]
fn a_folder_without_cases_fails() {
    let scratch = Scratch::new();
    scratch.write("cases/notes.txt", "");
    scratch.adit(&["regress", "cases"]).exits(1).says("no .case files");
    scratch.adit(&["regress", "cases", "--update"]).exits(1);
    scratch.adit(&["regress", "absent"]).exits(2).says("absent");
}

#[test]
fn bad_cases_are_named_and_the_rest_still_run_and_nothing_is_written_among_them() {
    let scratch = copy_of_suite();
    scratch.write("cases/a/misspelt.case", "size = 8x8\ncamra = 1");
    scratch.write("cases/a/lost.case", "level = lost.d3l");
    scratch.write("cases/a/resized.case", CASE);
    scratch.write("cases/a/resized.png", scratch.read("suite/view-pof.png"));
    scratch.write("cases/a/damaged.case", CASE);
    scratch.write("cases/a/damaged.png", &scratch.read("suite/view-pof.png")[..100]);
    let run = Finished::of(scratch.command(&["regress", "."]).current_dir(scratch.path("cases")))
        .exits(2);
    run.says("line 2")
        .says("lost.d3l")
        .says("draws 64x48")
        .says("PNG is damaged")
        .says("2 failed, 2 broken");
    assert!(scratch.path("regress-failures/report.html").exists());
    assert_eq!(std::fs::read_dir(scratch.path("cases")).unwrap().count(), 1);
}

#[test]
fn covering_a_level_gives_each_room_a_case_that_passes_and_keeps_edited_ones() {
    let scratch = copy_of_suite();
    let cover =
        ["regress", "cases", "--cover", "suite/rooms.mn3", "--level", "day", "--views", "1"];
    scratch.adit(&cover).exits(0).says("4 updated");
    for (room, eye_in) in [None, Some(1), None, None].into_iter().enumerate() {
        let case =
            Case::parse(&scratch.read(&format!("cases/day-room-00{room}-1.case"))).unwrap().value;
        assert!(matches!(case.viewpoint, Some(Viewpoint::Camera { room, .. }) if room == eye_in));
    }
    std::fs::remove_file(scratch.path("cases/day-room-000-1.png")).unwrap();
    let picture = scratch.path("cases/day-room-002-1.png");
    std::fs::rename(&picture, picture.with_extension("PNG")).unwrap();
    scratch.adit(&cover).exits(0).says("3 passed, 1 updated");
    let edited = [scratch.read("cases/day-room-001-1.case"), b"fov = 40".to_vec()].concat();
    scratch.write("cases/day-room-001-1.case", &edited);
    scratch.adit(&cover).exits(1).says("3 passed, 1 failed");
    assert_eq!(scratch.read("cases/day-room-001-1.case"), edited);
}
