//! `adit demo`, and `adit play` with no window.

use adit_testkit::real_path;
use serde_json::json;

use crate::run::Scratch;

const SIZE: &str = "96x72";

/// A scratch folder with `short.dem`: a second of flight in the built-in mission.
fn recorded(more: &[&str]) -> (Scratch, serde_json::Value) {
    let scratch = Scratch::new();
    scratch.write("short.flight", "adit-flight 1\nhold 1 forward turn-right=0.3 laser\n");
    let arguments =
        ["play", "--headless", "--input", "short.flight", "--record", "short.dem", "--json"];
    let state = scratch.adit(&[&arguments, more].concat()).exits(0).json();
    (scratch, state)
}

#[test]
fn a_flight_is_recorded_for_the_retail_game_and_is_the_same_every_time() {
    let ((scratch, state), (again, same_state)) = (recorded(&[]), recorded(&["--threads", "1"]));
    assert_eq!((&state, scratch.read("short.dem")), (&same_state, again.read("short.dem")));
    assert_eq!((&state["steps"], &state["level"]), (&json!(60), &json!("adit.d3l")));
    let info = scratch.adit(&["demo", "info", "short.dem", "--json"]).exits(0).json();
    let facts = ["mission", "level", "word_size", "frames", "duration"].map(|key| &info[key]);
    assert_eq!(json!(facts), json!(["adit.mn3", 1, 32, 62, 1.0]));
    recorded(&["--word-size", "64"]).0.adit(&["demo", "info", "short.dem"]).exits(0).says("64-bit");
}

#[test]
fn a_flight_that_fails_is_a_problem_and_one_that_makes_no_sense_is_unusable() {
    let scratch = Scratch::new();
    for (flight, status, words) in [
        ("expect outdoors within 0.1", 1, "line 2: expected to be outdoors"),
        ("fly to room Nowhere", 2, "has no room"),
        ("\nhold fast", 2, "line 3"),
    ] {
        scratch.write("my.flight", format!("adit-flight 1\n{flight}"));
        scratch
            .adit(&["play", "--headless", "--input", "my.flight"])
            .exits(status)
            .says(words)
            .says("my.flight");
    }
}

#[test]
fn a_won_level_leads_on_and_a_lost_one_starts_again() {
    let scratch = Scratch::new();
    let play = |seconds: f32, ending: &str| {
        let start = if seconds > 0.0 {
            format!("aSetLevelTimer({seconds}, 1)")
        } else {
            format!("{ending}()")
        };
        let scripts = format!(
            "script 0 \"Start\" when level start do {start} end\nscript 1 \"End\" when level timer do {ending}() end"
        );
        scratch.write("end.dallas", format!("adit-dallas 1\n{scripts}\n"));
        scratch.adit(&["play", "--headless", "--seconds", "1", "--script", "end.dallas", "--json"])
    };
    for (ending, outcome, level) in
        [("aEndLevel", "won", "depot.d3l"), ("aFailLevel", "lost", "adit.d3l")]
    {
        let state = play(0.7, ending).exits(0).json();
        assert_eq!(
            (&state["levels_ended"][0]["outcome"], &state["level"]),
            (&json!(outcome), &json!(level))
        );
        assert!(state["time"].as_f64() < Some(0.4), "{state}");
    }
    play(0.0, "aFailLevel").exits(2).says("again and again");
}

#[test]
fn with_no_display_the_message_says_what_works_without_one() {
    let (scratch, _) = recorded(&[]);
    scratch.adit(&["play"]).exits(2).says("no display").says("--headless");
    scratch.adit(&["demo", "play", "short.dem"]).exits(2).says("no display").says("demo render");
}

#[test]
fn an_invalid_boa_is_rebuilt_at_load_with_one_line() {
    let scratch = Scratch::new();
    scratch.adit(&["hog", "extract", "adit.mn3", "depot.d3l", "-o", "."]).exits(0);
    let mut level = adit_level::Level::parse(&scratch.read("depot.d3l")).unwrap().value;
    level.boa = None;
    scratch.write("stale.d3l", level.to_bytes().unwrap());
    for (file, lines) in [("depot.d3l", 0), ("stale.d3l", 1)] {
        let log = scratch.adit(&["play", file, "--headless"]).exits(0).stderr;
        assert_eq!(log.lines().filter(|line| line.contains("BOA")).count(), lines, "{log}");
    }
}

#[test]
fn frames_go_to_a_file_a_folder_or_an_animation_alike_on_every_run() {
    let (scratch, _) = recorded(&[]);
    let render = |more: &[&str]| {
        scratch.adit(&[&["demo", "render", "short.dem", "--size", SIZE], more].concat())
    };
    render(&["--frame", "59", "-o", "one.png"]).exits(0);
    render(&["--from", "0.95", "-o", "frames"]).exits(0);
    assert_eq!(scratch.read("one.png"), scratch.read("frames/frame-000059.png"));
    assert_ne!(scratch.read("one.png"), scratch.read("frames/frame-000058.png"));
    render(&["--frame", "62", "-o", "none.png"]).exits(2).says("0 to 61");

    render(&["--fps", "3", "-o", "moving.png"]).exits(0);
    let apng =
        png::Decoder::new(std::io::Cursor::new(scratch.read("moving.png"))).read_info().unwrap();
    assert_eq!(apng.info().animation_control.unwrap().num_frames, 3);
    render(&["--fps", "3", "-o", "moving.gif"]).exits(0);
    let gif = scratch.read("moving.gif");
    let delays: Vec<_> = gif::Decoder::new(&gif[..])
        .unwrap()
        .into_iter()
        .map(|frame| frame.unwrap().delay)
        .collect();
    assert_eq!(delays, [33, 34, 33]);
}

#[test]
fn timing_needs_no_display() {
    let (scratch, _) = recorded(&[]);
    let report = scratch
        .adit(&["demo", "time", "short.dem", "--size", SIZE, "--every", "20", "--json"])
        .exits(0)
        .json();
    assert_eq!((&report["frames"], &report["headless"]), (&json!(4), &json!(true)));
    assert!(report["frame_ms"]["min"].as_f64() <= report["frame_ms"]["max"].as_f64());
}

#[test]
fn cut_foreign_and_homeless_demos_are_explained() {
    let (scratch, _) = recorded(&[]);
    let mut bytes = scratch.read("short.dem");
    scratch.write("cut.dem", &bytes[..bytes.len() - 30]);
    scratch.adit(&["demo", "info", "cut.dem"]).exits(0).says("cut short").says("61 frames");
    scratch.adit(&["hog", "pack", "short.flight", "-o", "game/d3.hog"]).exits(0);
    scratch.write("game/Demo/SECRET2.DEM", &bytes);
    scratch.adit(&["demo", "info", "Secret2.dem", "--game", "game"]).exits(0).says("62 frames");
    scratch.adit(&["demo", "info", "short.flight"]).exits(2).says("not a Descent 3 demo");
    bytes[8..12].copy_from_slice(b"lost");
    scratch.write("lost.dem", bytes);
    let render = ["demo", "render", "lost.dem", "--frame", "0", "--size", SIZE, "-o", "lost.png"];
    scratch.adit(&render).exits(2).says("lost.mn3");
    scratch.adit(&[&render[..], &["--level-file", "adit.d3l"]].concat()).exits(0);
}

#[test]
fn a_demo_is_found_in_a_game_below_the_folder_given_and_by_regression_cases() {
    let (scratch, _) = recorded(&[]);
    scratch.adit(&["hog", "pack", "short.flight", "-o", "games/Descent 3/d3.hog"]).exits(0);
    scratch.write("games/Descent 3/Demo/SECRET2.DEM", scratch.read("short.dem"));
    scratch.adit(&["demo", "info", "Secret2.dem", "--game", "games"]).exits(0).says("62 frames");
    scratch.write("cases/game.case", "demo = Secret2.dem\nsize = 8x8");
    scratch.write("cases/upper.case", "demo = ../SHORT.DEM\nsize = 8x8");
    scratch.adit(&["regress", "cases", "--update", "--game", "games"]).exits(0).says("2 updated");
}

#[test]
fn a_renamed_mission_beside_the_demo_is_known_by_its_description() {
    let scratch = Scratch::new();
    scratch.adit(&["hog", "extract", "adit.mn3", "depot.d3l", "-o", "mine"]).exits(0);
    scratch.write("mine/mine.msn", "NAME Mine\nNUMLEVELS 1\nLEVEL 1\nMINE depot.d3l\n");
    scratch.adit(&["hog", "pack", "mine", "-o", "mine.mn3"]).exits(0);
    let record = ["play", "mine.mn3", "--headless", "--seconds", "0.1", "--record", "new/a.dem"];
    scratch.adit(&record).exits(0);
    let render = ["demo", "render", "new/a.dem", "--frame", "0", "--size", SIZE, "-o", "a.png"];
    scratch.adit(&render).exits(2).says("mine.mn3");
    scratch.write("new/download (1).MN3", scratch.read("mine.mn3"));
    scratch.adit(&render).exits(0);
}

#[test]
fn the_ports_two_word_sizes_give_one_picture() {
    let Some(data) = real_path("data") else { return };
    let (scratch, levels) = (Scratch::new(), data.join("levels"));
    let pictures = ["32", "64"].map(|bits| {
        let demo = data.join(format!("demos/thecore-{bits}.dem"));
        let mut command = scratch.command(&[
            "demo",
            "render",
            "--frame",
            "382",
            "--size",
            SIZE,
            "-o",
            "frame.png",
        ]);
        crate::run::Finished::of(command.arg(demo).arg("--mount").arg(&levels)).exits(0);
        scratch.read("frame.png")
    });
    assert_eq!(pictures[0], pictures[1]);
}

#[test]
fn a_quiet_recording_of_an_unpacked_missions_second_level_plays_in_that_level() {
    let scratch = Scratch::new();
    scratch.adit(&["hog", "extract", "adit.mn3", "-o", "work"]).exits(0);
    let record = ["play", "work", "--level", "2", "--headless", "--seconds", "0.1", "-q"];
    scratch.adit(&[&record[..], &["--record", "work/a.dem"]].concat()).exits(0);
    scratch.adit(&["demo", "info", "work/a.dem"]).exits(0).says("depot.d3l");
}

#[test]
fn sound_and_video_are_written_and_other_kinds_of_file_are_refused() {
    let (scratch, _) = recorded(&["--level", "2"]);
    let arguments =
        ["demo", "render", "short.dem", "--size", "97x72", "--fps", "4", "--chase", "-o"];
    let render = |name| scratch.command(&[&arguments[..], &[name]].concat());
    let run = |command: &mut std::process::Command| crate::run::Finished::of(command);
    for name in ["-", "a.ogg"] {
        run(&mut render(name)).exits(2).says("or a folder");
        assert!(!scratch.path(name).exists());
    }
    run(render("a.mp4").env("PATH", "")).exits(2).says("ffmpeg, which is not on the path");

    run(&mut render("a.wav")).exits(0);
    let wave = adit_formats::wave::Wave::parse(&scratch.read("a.wav")).unwrap();
    assert_eq!((wave.value.frames(), wave.value.seconds()), (44_100, 1.0));
    assert!(wave.value.samples.iter().any(|sample| sample.unsigned_abs() > 100));

    if std::process::Command::new("ffprobe").arg("-version").output().is_err() {
        return adit_testkit::skip("it needs ffmpeg");
    }
    for name in ["a.mp4", "a.webm"] {
        run(&mut render(name)).exits(0);
        let mut probe = std::process::Command::new("ffprobe");
        probe.args(["-count_frames", "-show_streams", "-of", "json"]).arg(scratch.path(name));
        let streams = &run(&mut probe).exits(0).json()["streams"];
        let found = [&streams[0]["width"], &streams[0]["nb_read_frames"], &streams[1]["channels"]];
        assert_eq!(json!(found), json!([98, "4", 2]));
    }
}
