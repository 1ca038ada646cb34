//! `adit pof`.

use adit_pof::shield::{Shield, ShieldTriangle, TreeLayout};
use adit_pof::{Content, Header, Model, Subobject, Text};
use glam::Vec3;

use crate::run::Scratch;

/// An unaligned model with a shield and no tree.
fn model(version: u32) -> Model {
    let triangles = vec![ShieldTriangle { vertices: [0, 1, 2], ..ShieldTriangle::default() }];
    let contents = [
        Content::Textures(vec![Text::from_stored(b"hull\x1B[2J!".to_vec())]),
        Content::Header(Header::default()),
        Subobject::new(0, "detail0").into(),
        Content::Shield(Shield { vertices: Vec3::AXES.into(), triangles }),
    ];
    let mut model = Model::new(version);
    model.chunks = contents.map(Into::into).into();
    model
}

fn scratch_with(name: &str, model: &Model) -> Scratch {
    let scratch = Scratch::new();
    scratch.write(name, model.to_bytes().unwrap());
    scratch
}

#[test]
fn a_model_fails_the_check_until_it_is_converted() {
    let scratch = scratch_with("ship.pof", &model(2117));
    scratch
        .adit(&["pof", "check", "ship.pof"])
        .exits(1)
        .says("at byte 8: chunk TXTR")
        .says("at byte 20: string");
    let found = scratch.adit(&["pof", "check", "ship.pof", "--json"]).exits(1).json();
    assert_eq!(found["models"][0]["findings"][1]["kind"], "misaligned-string");
    scratch.adit(&["pof", "convert", "ship.pof", "-o", "new/"]).exits(0);
    scratch.adit(&["pof", "check", "new/ship.pof"]).exits(0).says("ok");
    let info = scratch.adit(&["pof", "info", "new/ship.pof", "--json"]).exits(0).json();
    assert_eq!((&info["version"], &info["aligned"]), (&2118.into(), &true.into()));
    assert_eq!(info["shield"]["slc2_nodes"], 1);
    assert!(
        !scratch
            .adit(&["pof", "info", "ship.pof"])
            .exits(0)
            .says("not aligned")
            .stdout
            .contains('\x1B')
    );
}

#[test]
fn one_bad_file_in_a_folder_does_not_stop_the_others() {
    let scratch = scratch_with("mod/ships/A.POF", &model(2117));
    scratch.write("mod/cut.pof", &model(2117).to_bytes().unwrap()[..60]);
    scratch.write("mod/new.pof", model(2301).to_bytes().unwrap());
    for _ in 0..2 {
        let run = scratch.adit(&["pof", "convert", "mod", "-o", "mod/out", "--to", "2201"]);
        run.exits(2).says("cut.pof").says("would be lost").says("1 converted to 2201, 2 failed");
    }
    assert_eq!(Model::parse(&scratch.read("mod/out/ships/A.POF")).unwrap().value.version, 2201);
    assert!(!scratch.path("mod/out/new.pof").exists());
    scratch.adit(&["pof", "check", "mod"]).exits(2).says("1 ok, 2 with problems, 1 unreadable");
}

#[test]
fn the_input_changes_only_in_place() {
    let scratch = scratch_with("ship.pof", &model(2117));
    let original = scratch.read("ship.pof");
    for [input, output] in [["ship.pof", "ship.pof"], ["ship.pof", "."], [".", "."]] {
        scratch.adit(&["pof", "convert", input, "-o", output]).exits(2).says("also the input");
    }
    assert_eq!(scratch.read("ship.pof"), original);
    scratch.adit(&["pof", "convert", "ship.pof", "--in-place"]).exits(0);
    scratch.adit(&["pof", "check", "ship.pof"]).exits(0);
}

#[test]
fn a_broken_tree_is_rebuilt_only_on_request() {
    let mut broken = model(2117);
    broken.chunks.push(Content::BrokenShieldTree(TreeLayout::Sldc, vec![9; 8]).into());
    let scratch = scratch_with("ship.pof", &broken);
    scratch.adit(&["pof", "check", "ship.pof"]).exits(1).says("SLDC is broken");
    scratch.adit(&["pof", "convert", "ship.pof", "-o", "new.pof"]).exits(2).says("--rebuild-tree");
    scratch.adit(&["pof", "convert", "ship.pof", "-o", "new.pof", "--rebuild-tree"]).exits(0);
    scratch.adit(&["pof", "check", "new.pof"]).exits(0);
}
