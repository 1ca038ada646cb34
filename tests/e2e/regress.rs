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
    scratch.adit(&cover).exits(0).says("68 updated").says("of their area").says("not shown: room");
    for (room, eye_in) in [None, Some(1), None, None].into_iter().enumerate() {
        let case =
            Case::parse(&scratch.read(&format!("cases/day-room-00{room}-1.case"))).unwrap().value;
        assert!(matches!(case.viewpoint, Some(Viewpoint::Camera { room, .. }) if room == eye_in));
    }
    std::fs::remove_file(scratch.path("cases/day-room-000-1.png")).unwrap();
    let picture = scratch.path("cases/day-room-002-1.png");
    std::fs::rename(&picture, picture.with_extension("PNG")).unwrap();
    scratch.adit(&cover).exits(0).says("67 passed, 1 updated");
    let edited = [scratch.read("cases/day-room-001-1.case"), b"fov = 40".to_vec()].concat();
    scratch.write("cases/day-room-001-1.case", &edited);
    scratch.adit(&cover).exits(1).says("67 passed, 1 failed");
    assert_eq!(scratch.read("cases/day-room-001-1.case"), edited);
}

const VIEWS: [(&str, &str); 2] = [("a/start", "start = 3"), ("b", "camera = 2068,120,1646,90,0,0")];

fn small_suite() -> Scratch {
    let scratch = Scratch::new();
    for (name, view) in VIEWS {
        scratch.write(&format!("cases/{name}.case"), format!("{view}\nsize = 64x48"));
    }
    scratch.adit(&["regress", "cases", "--update"]).exits(0);
    scratch
}

fn without_drivers(scratch: &Scratch, arguments: &[&str]) -> Finished {
    Finished::of(scratch.command(arguments).env("WGPU_BACKEND", "metal"))
}

#[test]
fn another_program_is_told_each_camera_and_judged_like_ours() {
    let scratch = small_suite();
    let list = without_drivers(&scratch, &["regress", "cases", "--list", "--json"]).exits(0).json();
    assert_eq!(
        (&list["cases"][0]["name"], &list["cases"][0]["room"]),
        (&"a/start".into(), &7.into())
    );
    assert_eq!(list["cases"][1]["camera"], serde_json::json!([2068., 120., 1646., 90., 0., 0.]));

    let adit = shlex::try_quote(env!("CARGO_BIN_EXE_adit")).unwrap();
    let draw = "render {level} --level {select} --camera={camera} --size {size} -o {output}";
    let renderer = |command: &str| {
        scratch.adit(&["regress", "cases", "--renderer", command, "--timeout", "30"])
    };
    renderer(&format!("{adit} {draw}")).exits(0).says("2 passed");
    renderer(&format!("{adit} {draw} --fov 30")).exits(1).says("2 failed");
    let failed = renderer(&format!("{adit} {draw} --start 99")).exits(1).says("ended with");
    assert!(!failed.stdout.contains("--update"));
    renderer("no-such-program").exits(2).says("cannot run no-such-program");

    scratch.write("shots/a/start.png", scratch.read("cases/b.png"));
    let judged = without_drivers(&scratch, &["regress", "cases", "--actual", "shots"]);
    judged.exits(1).says("no actual picture").says("outliers");
    scratch.write("shots/b.png", scratch.read("cases/b.png"));
    let update = ["regress", "cases", "--actual", "shots", "--update-failed"];
    without_drivers(&scratch, &update).exits(0).says("1 passed, 1 updated");
}

#[cfg(unix)]
#[test]
fn a_renderer_that_hangs_is_stopped() {
    let arguments =
        ["regress", "cases/b.case", "--renderer", "sh -c 'exec sleep 60'", "--timeout", "1"];
    small_suite().adit(&arguments).exits(1).says("stopped after 1 s");
}

#[test]
fn a_suite_becomes_a_demo_with_a_frame_for_each_case() {
    let scratch = small_suite();
    without_drivers(&scratch, &["regress", "cases", "--demo", "tour.dem"])
        .exits(0)
        .says("frame 1: b");
    scratch.write("frame.case", "demo = tour.dem\nframe = 1");
    let list = scratch.adit(&["regress", "frame.case", "--list", "--json"]).exits(0).json();
    let camera = list["cases"][0]["camera"].as_array().unwrap().iter();
    let camera: Vec<_> = camera.map(|number| number.as_f64().unwrap().round()).collect();
    assert_eq!(camera, [2068., 120., 1646., 90., 0., 0.]);
}

#[test]
fn two_pictures_are_compared_by_the_rules_of_a_case() {
    let scratch = small_suite();
    scratch.adit(&["compare", "cases/b.png", "cases/b.png"]).exits(0).says("identical");
    let unlike = ["compare", "cases/b.png", "cases/a/start.png"];
    scratch.adit(&[&unlike[..], &["-o", "difference.png"]].concat()).exits(1).says("outliers");
    assert_eq!(Picture::parse(&scratch.read("difference.png")).unwrap().value.size(), [64, 48]);
    scratch.adit(&[&unlike[..], &["--outliers", "100%"]].concat()).exits(0);
    scratch.adit(&["compare", "cases/b.png", "cases/b.case"]).exits(2).says("b.case");
}

#[test]
fn the_report_stays_until_every_failure_is_mended() {
    let scratch = small_suite();
    let (good, page) = (scratch.read("cases/b.png"), scratch.path("regress-failures/report.html"));
    scratch.write("cases/b.png", scratch.read("cases/a/start.png"));
    scratch.adit(&["regress", "cases"]).exits(1).says("--update-failed");
    scratch.adit(&["regress", "cases", "--only", "start"]).exits(0);
    scratch.write("other/b.case", scratch.read("cases/b.case"));
    scratch.write("other/b.png", &good);
    scratch.adit(&["regress", "other"]).exits(0);
    assert!(page.exists() && scratch.path("regress-failures/b.actual.png").exists());
    scratch.write("cases/b.png", good);
    scratch.adit(&["regress", "cases", "--only", "b"]).exits(0);
    assert!(!page.exists() && !scratch.path("regress-failures/b.actual.png").exists());
}

#[test]
fn a_failing_run_keeps_the_report_and_pictures_of_another_suite() {
    let scratch = small_suite();
    let failures = |name: &str| scratch.read(&format!("regress-failures/{name}"));
    scratch.write("other/b.case", "size = 8x8");
    scratch.write("cases/b.png", scratch.read("cases/a/start.png"));
    scratch.adit(&["regress", "cases"]).exits(1).says("report.html");
    let first = [failures("report.html"), failures("b.actual.png")];
    for _ in 0..2 {
        scratch.adit(&["regress", "other"]).exits(1).says("report-2.html");
    }
    assert!([failures("report.html"), failures("b.actual.png")] == first);
    let second = [failures("report-2.html"), failures("b.actual-2.png")];
    scratch.adit(&["regress", "cases", "--update-failed"]).exits(0);
    assert!([failures("report.html"), failures("b.actual-2.png")] == second);
    scratch.adit(&["regress", "other", "--update"]).exits(0);
    assert_eq!(std::fs::read_dir(scratch.path("regress-failures")).unwrap().count(), 0);
}

#[test]
fn computed_cameras_are_listed_without_noise() {
    let scratch = Scratch::new();
    scratch.write("start.case", "");
    let list = scratch.adit(&["regress", "start.case", "--list", "--json"]).exits(0).json();
    assert_eq!(list["cases"][0]["camera"].as_array().unwrap()[3..], [3.0, -7.0, 0.0]);
}

#[test]
fn pointers_orphans_wrong_subjects_and_namesakes_are_told_apart() {
    let scratch = Scratch::new();
    let pointer = "version https://git-lfs.github.com/spec/v1\nsize 9\n";
    scratch.write("cases/lfs.case", "level = depot.d3l\nsize = 8x8");
    scratch.write("cases/lfs.png", pointer);
    scratch.write("cases/lost.png", "");
    scratch.write("depot.d3l", "not the mounted level");
    for more in [&[][..], &["--update"]] {
        let run = scratch.adit(&[&["regress", "cases"], more].concat()).exits(1);
        assert!(
            !run.says("Git LFS pointer").says("lost.png has no case").stdout.contains("--update")
        );
    }
    assert_eq!(scratch.read("cases/lfs.png"), pointer.as_bytes());
    scratch.adit(&["regress", "cases", "--junit", "cases/lfs.case"]).exits(2).says(".xml");
    scratch.adit(&["regress", "cases", "--demo", "tour.mp4"]).exits(2).says(".dem");
    scratch.write("wrong.case", "model = Adit Rock.ogf");
    scratch.adit(&["regress", "wrong.case"]).exits(2).says("not a model");
}
