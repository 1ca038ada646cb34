//! `adit pof`.

use adit_pof::parts::{Dock, GlowBank, Turret, Viewpoint};
use adit_pof::shield::{Shield, ShieldTriangle, TreeLayout};
use adit_pof::{Content, Header, Model, Subobject, Text};
use glam::Vec3;

use crate::run::Scratch;

/// An unaligned model with a shield and no tree.
fn model(version: u32) -> Model {
    let triangles = vec![ShieldTriangle { vertices: [0, 1, 2], ..ShieldTriangle::default() }];
    let mut header = Header::default();
    header.detail_levels = vec![0];
    let contents = [
        Content::Textures(vec![Text::from_stored(b"hull\x1B[2J!".to_vec())]),
        Content::Header(header),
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
    let mut newest = Model::new(2301);
    newest.chunks.push(Content::Header(Header::default()).into());
    scratch.write("mod/new.pof", newest.to_bytes().unwrap());
    scratch.adit(&["pof", "convert", "mod/new.pof", "-o", "a.pof"]).exits(2).says("would be lost");
    for _ in 0..2 {
        let run = scratch.adit(&["pof", "convert", "mod", "-o", "mod/out", "--to", "2201"]);
        run.exits(2).says("cut.pof").says("1 converted to 2201, 1 copied, 1 failed");
    }
    assert_eq!(Model::parse(&scratch.read("mod/out/ships/A.POF")).unwrap().value.version, 2201);
    assert_eq!(scratch.read("mod/out/new.pof"), scratch.read("mod/new.pof"));
    scratch.adit(&["pof", "check", "mod"]).exits(2).says("3 ok, 1 with problems, 1 unreadable");
    scratch
        .adit(&["pof", "convert", "mod", "-o", "old", "--to", "2117"])
        .says("stays version 2301");
    for command in [&["check"][..], &["info"], &["convert", "--in-place"]] {
        let arguments = [&["pof"], command, &["mod/nwe.pof"]].concat();
        scratch.adit(&arguments).exits(2).says("did you mean \"new.pof\"");
    }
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

#[test]
fn every_reference_is_checked_and_a_conversion_warns_of_those_that_stay_wrong() {
    let dock = |paths| Dock { properties: "$name=Bay".into(), paths, points: vec![] };
    let faults = [
        (
            Content::Viewpoints(vec![Viewpoint { subobject: 7, ..Default::default() }]),
            "eye point 0 names",
        ),
        (
            Content::GlowBanks(vec![GlowBank { subobject: 7, ..Default::default() }]),
            "glow bank 0 names",
        ),
        (Content::Docks(vec![dock(vec![0])]), "dock 0 names path 0"),
        (Content::Docks(vec![dock(vec![]), dock(vec![])]), "duplicate name"),
        (
            Content::GunTurrets(vec![Turret { barrel: 1, ..Default::default() }]),
            "does not hang from",
        ),
        (Content::VisualCentre(Vec3::NAN), "NaN"),
    ];
    for (content, words) in faults {
        let mut faulty = model(2117);
        faulty.chunks.extend([Content::from(Subobject::new(1, "other")).into(), content.into()]);
        let scratch = scratch_with("a.pof", &faulty);
        scratch
            .adit(&["pof", "convert", "a.pof", "-o", "b.pof"])
            .exits(0)
            .says("still fails")
            .says(words);
        scratch.adit(&["pof", "check", "b.pof"]).exits(1).says(words);
    }
}

fn vp(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let (mut data, mut index) = (Vec::new(), Vec::new());
    for (name, bytes) in entries {
        index.extend([16 + data.len() as u32, bytes.len() as u32].map(u32::to_le_bytes).concat());
        index.extend(format!("{name:\0<32}time").bytes());
        data.extend_from_slice(bytes);
    }
    let header = [2, 16 + data.len() as u32, entries.len() as u32].map(u32::to_le_bytes).concat();
    [b"VPVP", &header[..], &data, &index].concat()
}

#[test]
fn a_vp_archive_is_converted_with_all_else_kept() {
    let (scratch, old) = (Scratch::new(), model(2117));
    let new = old.clone().convert(Default::default()).unwrap().value;
    let [old, new] = [old, new].map(|model| {
        let bytes = model.to_bytes().unwrap();
        vp(&[
            ("data", b""),
            ("a.pof", &bytes),
            ("z.pof", b"LZ41...."),
            ("..", b""),
            ("a.txt", b"text"),
        ])
    });
    scratch.write("mod.vp", &old);
    scratch.adit(&["pof", "check", "mod.vp"]).exits(2).says("mod.vp:data/a.pof: FAILED");
    scratch.adit(&["pof", "convert", "mod.vp", "-o", "new.vp"]).exits(2).says("compressed");
    assert_eq!(scratch.read("new.vp"), new);
    scratch.adit(&["pof", "info", "new.vp"]).says("2118");
    scratch.write("mod.vpc", b"\xFD7zXZ\0....");
    scratch.adit(&["pof", "check", "mod.vpc"]).exits(2).says("compressed");
    for bytes in adit_testkit::damaged(&old, 3, 500) {
        let Ok(mut archive) = adit_pof::vp::Archive::open(std::io::Cursor::new(bytes)) else {
            continue;
        };
        archive.rewrite(&mut std::io::Cursor::new(Vec::new()), |_, bytes| bytes.ok()).unwrap();
    }
}
