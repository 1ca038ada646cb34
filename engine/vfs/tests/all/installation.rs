use adit_vfs::{Error, Installation, Mount};

use crate::{Scratch, hog};

fn mounted(archives: &[&str]) -> Vec<String> {
    let scratch = Scratch::new();
    archives.iter().for_each(|name| drop(scratch.write(name, hog(&[("x", "")]))));
    let game = Installation::open(scratch.path("")).unwrap();
    game.archives().iter().map(|archive| archive.name().to_owned()).collect()
}

#[test]
fn every_release_mounts_in_the_order_of_the_port() {
    let disc = ["D3.HOG", "EXTRA.HOG", "Merc.hog", "EXTRA13.HOG", "PPics.Hog"];
    let steam = ["d3.hog", "extra1.hog", "extra.hog", "extra13.hog", "d3-linux.hog"];
    for release in [&disc[..], &steam, &["d3.hog", "extra.hog"], &["d3demo.hog"]] {
        assert_eq!(mounted(release), release);
    }
    assert_eq!(mounted(&["d3.hog", "d3demo.hog", "stray.hog"]), ["d3.hog"]);
    assert_eq!(mounted(&["Descent 3.app/Contents/Resources/game/d3.hog"]), ["d3.hog"]);
}

#[test]
fn loose_files_override_a_mission_which_overrides_the_game() {
    let scratch = Scratch::new();
    scratch.write("d3.hog", hog(&[("x", "game")]));
    scratch.write("MISSIONS/Seam.MN3", hog(&[("x", "mission")]));
    scratch.write("Custom/Graphics/X", "custom");
    scratch.write("x", "top");
    let game = Installation::open(scratch.path("")).unwrap();
    let vfs = game.vfs(Some(Mount::from_file(game.mission("seam").unwrap()).unwrap()));
    let copies: Vec<_> = vfs.which("x").map(|file| file.read().unwrap()).collect();
    assert_eq!(copies, [&b"top"[..], b"custom", b"mission", b"game"]);
}

#[test]
fn a_folder_without_the_game_is_refused_and_a_damaged_patch_is_not_fatal() {
    let scratch = Scratch::new();
    assert!(matches!(Installation::open(scratch.path("")), Err(Error::NoGame { .. })));
    scratch.write("d3.hog", hog(&[("x", "")]));
    scratch.write("extra13.hog", "HOG2");
    assert_eq!(Installation::open(scratch.path("")).unwrap().archives().len(), 1);
}
