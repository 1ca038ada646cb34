//! How commands find their input and place their output.

use adit_formats::hog;

use crate::levels::halls;
use crate::run::Scratch;

/// A mission whose one level has no table yet.
fn mission(name: &str, origin: f32) -> Vec<u8> {
    let description = b"NUMLEVELS 1\nLEVEL 1\nMINE level1.d3l\n".to_vec();
    let level = halls(origin).to_bytes().unwrap();
    hog::pack([(format!("{name}.msn"), description), ("level1.d3l".into(), level)]).unwrap()
}

fn with_real(names: &[&str]) -> Option<Scratch> {
    let scratch = Scratch::new();
    for name in names {
        scratch.write(name, adit_testkit::real_file(&format!("data/faults/missions/{name}"))?);
    }
    Some(scratch)
}

#[test]
fn every_mission_in_a_folder_is_found_and_a_damaged_one_hides_none() {
    let scratch = Scratch::new();
    scratch.write("in/one.mn3", mission("one", 100.0));
    scratch.write("in/more/two.mn3", mission("two", 300.0));
    scratch.write("in/cut.mn3", &mission("cut", 100.0)[..500]);
    scratch.adit(&["boa", "build", "in", "-o", "all.mn3"]).exits(2).says("2 missions");
    scratch.adit(&["boa", "build", "in", "-o", "out"]).exits(2).says("cut.mn3");
    scratch.adit(&["check", "out/one.mn3", "out/more/two.mn3"]).exits(0).says("2 passed");
    for choice in ["two:level1", "more/two.mn3:1", "two", "2"] {
        let info = scratch.adit(&["info", "in", "--level", choice, "--json"]).exits(0).json();
        assert_eq!(info["levels"][0]["objects"][0]["position"][0], 320.0, "{choice}");
    }
    scratch.adit(&["info", "in", "--level", "levle1"]).exits(2).says("did you mean \"level1\"");
    scratch.adit(&["check", "in/oen.mn3"]).exits(2).says("did you mean \"one.mn3\"");
    scratch.adit(&["boa", "why", "in", "--level", "2", "0", "2"]).exits(0).says("room 0 to room 2");
}

#[test]
fn a_mission_is_not_called_after_what_holds_it() {
    let scratch = Scratch::new();
    scratch.write("two.0/one/level1.d3l", halls(100.0).to_bytes().unwrap());
    scratch.write("two.0/two/level1.d3l", halls(300.0).to_bytes().unwrap());
    let info = scratch.adit(&["info", "two.0", "--level", "two:1", "--json"]).exits(0).json();
    assert_eq!(info["levels"][0]["objects"][0]["position"][0], 320.0);
}

#[test]
fn zips_are_rebuilt_whole_into_a_folder_or_a_zip() {
    let Some(scratch) = with_real(&["several.zip", "loose.zip", "onebad.zip", "nested.zip"]) else {
        return;
    };
    let built =
        scratch.adit(&["boa", "build", "several.zip", "-o", "out", "--json"]).exits(0).json();
    scratch.adit(&["check", "out/alpha.mn3", "out/beta.mn3"]).exits(0);
    scratch.adit(&["boa", "build", "several.zip", "-o", "new.zip"]).exits(0);
    scratch.adit(&["hog", "list", "new.zip"]).exits(0).says("readme.txt");
    let checked = scratch.adit(&["check", "new.zip", "--json"]).exits(0).json();
    assert_eq!(
        checked["levels"].as_array().unwrap().len(),
        built["levels"].as_array().unwrap().len()
    );
    scratch.adit(&["boa", "build", "loose.zip", "-o", "packed/"]).exits(0).says("alpha.mn3");
    scratch.adit(&["boa", "build", "loose.zip", "--in-place"]).exits(0);
    scratch.adit(&["check", "packed", "loose.zip"]).exits(0);
    scratch.adit(&["check", "onebad.zip"]).exits(2).says("alpha.mn3").says("beta.mn3");
    scratch.adit(&["check", "nested.zip"]).exits(2).says("ok.zip").says("unpack");
}

#[test]
fn an_output_is_not_named_as_another_format() {
    let scratch = Scratch::new();
    scratch.write("a.d3l", halls(100.0).to_bytes().unwrap());
    for (command, name) in [
        ("render", "x.ogf"),
        ("render", "x.obj"),
        ("export", "x.obj"),
        ("boa build", "x.zip"),
        ("hog pack", "x.zip"),
    ] {
        let arguments: Vec<_> = command.split(' ').chain(["a.d3l", "-o", name]).collect();
        scratch.adit(&arguments).exits(2).says("whatever its name says");
        assert!(!scratch.path(name).exists());
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_written_through() {
    let scratch = Scratch::new();
    scratch.write("real/a.d3l", halls(100.0).to_bytes().unwrap());
    std::os::unix::fs::symlink("real/a.d3l", scratch.path("link.d3l")).unwrap();
    scratch.adit(&["boa", "build", "link.d3l", "--in-place"]).exits(0);
    assert!(scratch.path("link.d3l").is_symlink());
    scratch.adit(&["check", "real/a.d3l"]).exits(0);
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupt_leaves_no_part_of_a_file() {
    let scratch = Scratch::new();
    std::fs::File::create(scratch.path("big")).unwrap().set_len(2 << 30).unwrap();
    let count = || scratch.path("").read_dir().unwrap().count();
    // The test itself may have been started with signals ignored.
    let mut packing = std::process::Command::new("env");
    packing.args([
        "--default-signal",
        env!("CARGO_BIN_EXE_adit"),
        "hog",
        "pack",
        "big",
        "-o",
        "a.hog",
    ]);
    let mut packing = packing.current_dir(scratch.path("")).spawn().unwrap();
    while count() == 1 && packing.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    std::process::Command::new("sh")
        .args(["-c", &format!("kill -INT {}", packing.id())])
        .status()
        .unwrap();
    assert_eq!((packing.wait().unwrap().code(), count()), (Some(130), 1));
}
