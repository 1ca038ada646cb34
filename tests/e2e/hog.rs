//! `adit hog`, `--game` and `--mount`.

use adit_formats::hog::{Directory, pack};
use serde_json::json;

use crate::run::Scratch;

#[test]
fn packing_listing_and_extracting_give_the_files_back() {
    let scratch = Scratch::new();
    let files = [("aab.txt", "1"), ("A_b.txt", "22"), ("été 1.txt", "")];
    files.iter().for_each(|(name, text)| scratch.write(&format!("my files/{name}"), text));
    for _ in 0..2 {
        scratch.adit(&["hog", "pack", "my files", "-o", "my files/a.hog"]).exits(0);
        assert_eq!(scratch.read("my files/a.hog"), pack(files).unwrap());
    }
    let listed = scratch.adit(&["--json", "hog", "list", "MY FILES/A.HOG"]).exits(0).json();
    assert_eq!(listed[0], json!({ "name": "A_b.txt", "size": 2 }));
    scratch.adit(&["hog", "extract", "my files/a.hog", "-o", "out"]).exits(0);
    for (name, text) in files {
        assert_eq!(scratch.read(&format!("out/{name}")), text.as_bytes());
    }
    scratch.adit(&["hog", "extract", "my files/a.hog", "AAB.TXT", "-o", "one"]).exits(0);
    assert_eq!(std::fs::read_dir(scratch.path("one")).unwrap().count(), 1);
    scratch.adit(&["hog", "extract", "my files/a.hog", "nil", "-o", "one"]).exits(2).says("nil");
}

#[test]
fn a_refused_pack_leaves_the_old_archive() {
    let scratch = Scratch::new();
    let long = "n".repeat(36);
    for name in [&long, "a.hog", "one/x", "two/X"] {
        scratch.write(name, "old");
    }
    scratch.adit(&["hog", "pack", &long, "-o", "a.hog"]).exits(2).says("too long");
    scratch.adit(&["hog", "pack", "one", "two", "-o", "a.hog"]).exits(2).says("duplicate");
    scratch.adit(&["hog", "pack", "a.hog", "-o", "a.hog"]).exits(2).says("also the input");
    assert_eq!(scratch.read("a.hog"), b"old");
}

#[test]
fn extraction_stays_in_its_folder_and_spares_the_archive() {
    let scratch = Scratch::new();
    let names = ["../up", "..\\up", "..", "", "c:up", "a.hog", "fine"];
    let head =
        Directory::for_stored_names(names.map(|name| (name, 0))).unwrap().to_bytes().unwrap();
    scratch.write("out/a.hog", &head);
    scratch.adit(&["hog", "extract", "out/a.hog", "-o", "out"]).exits(2).says("not extracted");
    let count = |folder| std::fs::read_dir(scratch.path(folder)).unwrap().count();
    assert_eq!((count(""), count("out"), scratch.read("out/a.hog")), (1, 2, head));
}

#[cfg(unix)]
#[test]
fn extraction_does_not_write_through_a_link() {
    let scratch = Scratch::new();
    scratch.write("out/a.hog", pack([("x", "new")]).unwrap());
    scratch.write("precious", "old");
    std::os::unix::fs::symlink("../precious", scratch.path("out/x")).unwrap();
    scratch.adit(&["hog", "extract", "out/a.hog", "-o", "out"]).exits(0);
    assert_eq!([scratch.read("precious"), scratch.read("out/x")], [b"old", b"new"]);
}

#[test]
fn which_names_the_supplier_and_then_those_it_hides() {
    let scratch = Scratch::new();
    for archive in ["game/d3.hog", "game/EXTRA13.HOG", "mod.hog"] {
        scratch.write(archive, pack([("Rock.ogf", "")]).unwrap());
    }
    scratch.write("loose/ROCK.OGF", "");
    let mounts = ["--game", "game", "--mount", "loose", "--mount", "mod.hog", "hog", "which"];
    let said = scratch.adit(&[&mounts[..], &["rock.ogf"]].concat()).exits(0).stdout;
    let order: Vec<_> =
        said.lines().map(|line| line.split(' ').next().unwrap().replace('\\', "/")).collect();
    assert_eq!(order, ["mod.hog", "loose", "game/EXTRA13.HOG", "game/d3.hog"]);
    scratch.adit(&[&mounts[..], &["lava.ogf"]].concat()).exits(1).says("lava.ogf");
}

#[test]
fn the_wrong_kind_of_file_is_named() {
    let scratch = Scratch::new();
    scratch.write("descent2.hog", b"DHFlevel01.rl2\0\0\0\0\0\0");
    scratch
        .adit(&["hog", "list", "descent2.hog"])
        .exits(2)
        .says("descent2.hog: this is a Descent 1 or 2");
    scratch
        .adit(&["hog", "which", "x", "--game", "."])
        .exits(2)
        .says("not a Descent 3 installation");
}

#[test]
fn the_built_in_mission_can_be_unpacked_and_packed_again() {
    let scratch = Scratch::new();
    scratch.adit(&["hog", "list", "adit.mn3"]).exits(0).says("adit.msn");
    scratch.adit(&["hog", "extract", "adit.mn3", "-o", "work"]).exits(0);
    scratch.adit(&["hog", "pack", "work", "-o", "adit.mn3"]).exits(0);
    assert!(scratch.read("adit.mn3") == adit_data::MISSION);
    let which = ["hog", "which", "adit.gam", "--mount", "adit.mn3", "--mount", "work"];
    assert!(scratch.adit(&which).exits(0).says("hidden").stdout.starts_with("work "));
}
