//! What `adit check` finds and shows, `adit info` and `adit export`.

use adit_formats::hog;
use serde_json::Value;

use crate::levels::halls;
use crate::run::Scratch;

fn findings(report: &Value) -> Vec<&Value> {
    let levels = report["levels"].as_array().unwrap().iter().map(|level| &level["findings"]);
    levels.chain([&report["mission_findings"]]).flat_map(|list| list.as_array().unwrap()).collect()
}

#[test]
fn each_known_fault_has_its_kind_and_status() {
    let Some(folder) = adit_testkit::real_path("data/faults") else { return };
    let cases = [
        ("levels/good.d3l", "", 0),
        ("levels/door-no-object.d3l", "door-without-object", 0),
        ("levels/duplicate-face.d3l", "duplicate-face", 0),
        ("levels/flipped-face.d3l", "flipped-face", 0),
        ("levels/inside-out.d3l", "inside-out-room", 0),
        ("levels/no-start.d3l", "bad-start", 1),
        ("levels/nonplanar.d3l", "non-planar-face", 0),
        ("levels/pieces-210.d3l", "game-limit", 1),
        ("levels/portal-verts-differ.d3l", "portal-mismatch", 0),
        ("levels/silent-source.d3l", "silent-source", 0),
        ("levels/start-wrong-room.d3l", "bad-start", 0),
        ("missions/ok.mn3", "", 0),
        ("missions/dll.mn3", "script", 0),
        ("missions/gam-misnamed.mn3", "unused-table", 0),
        ("missions/minepath.mn3", "missing-level", 1),
        ("missions/numlevels-low.mn3", "description", 1),
        ("missions/tex-512.mn3", "game-limit", 1),
        ("missions/tex-missing.mn3", "missing-file", 0),
        ("../missions/adit-0.1.mn3", "bad-page", 1),
    ];
    for (name, kind, status) in cases {
        let (scratch, path) = (Scratch::new(), folder.join(name).display().to_string());
        let report = scratch.adit(&["check", &path, "--json"]).exits(status).json();
        let found = findings(&report);
        assert!(
            if kind.is_empty() {
                found.is_empty()
            } else {
                found.iter().any(|it| it["kind"] == kind)
            },
            "{report:#}"
        );
        assert!(found.iter().all(|it| it["room"].is_null() || it["camera"].is_array()), "{name}");
        scratch.adit(&["check", &path, "--strict"]).exits((!kind.is_empty()).into());
    }
}

#[test]
fn a_finding_is_pictured_and_its_face_can_be_highlighted() {
    let (scratch, mut level) = (Scratch::new(), halls(100.0));
    let face = level.rooms[1].faces.iter().position(|face| face.portal.is_none()).unwrap();
    level.rooms[1].faces[face].corners.reverse();
    scratch.write("a&b.d3l", level.to_bytes().unwrap());
    scratch
        .adit(&["check", "a&b.d3l", "--report", "a.html"])
        .exits(1)
        .says("flipped face")
        .says("--game");
    let page = String::from_utf8(scratch.read("a.html")).unwrap();
    assert!(page.contains("a&amp;b.d3l") && page.matches("<img").count() == 1);
    let marked = |more: &[&str]| {
        scratch
            .adit(
                &[&["render", "a&b.d3l", "--size", "96x72", "-o", "a.png", "--room", "1"], more]
                    .concat(),
            )
            .exits(0);
        let bytes = scratch.read("a.png");
        let mut picture = png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap();
        let mut pixels = vec![0; 96 * 72 * 3];
        picture.next_frame(&mut pixels).unwrap();
        pixels.chunks(3).any(|pixel| pixel[0] > 240 && pixel[1] < 100 && pixel[2] > 200)
    };
    assert!(!marked(&["--msaa", "--view", "full"]) && marked(&["--highlight", &face.to_string()]));
    scratch
        .adit(&["render", "a&b.d3l", "--highlight", "1:99", "-o", "a.png"])
        .exits(2)
        .says("no face 99");
}

#[test]
fn a_level_with_a_portal_into_a_missing_room_goes_through_every_command() {
    let (scratch, mut level) = (Scratch::new(), halls(100.0));
    let mut bytes = level.to_bytes().unwrap();
    level.rooms[0].portals[0].room = Some(2);
    let place = bytes.iter().zip(level.to_bytes().unwrap()).position(|(a, b)| *a != b).unwrap();
    bytes[place] = 77;
    scratch.write("a.d3l", bytes);
    scratch.adit(&["boa", "build", "a.d3l", "--in-place"]).exits(0).says("room 77");
    scratch.adit(&["check", "a.d3l"]).exits(0).says("room 77");
    scratch.adit(&["render", "a.d3l", "--size", "64x48", "-o", "a.png"]).exits(0);
    scratch.adit(&["play", "a.d3l", "--headless", "--seconds", "1"]).exits(0);
    scratch.adit(&["export", "a.d3l", "-o", "a.glb"]).exits(0);
}

#[test]
fn info_and_export_name_the_same_rooms() {
    let scratch = Scratch::new();
    scratch.adit(&["info"]).exits(0).says("goals").says("object slots").says("adit.gam");
    let info = scratch.adit(&["info", "--level", "2", "--json"]).exits(0).json();
    scratch.adit(&["export", "--level", "2", "-o", "a.gltf"]).exits(0);
    let scene: Value = serde_json::from_slice(&scratch.read("a.gltf")).unwrap();
    for room in info["levels"][0]["rooms"].as_array().unwrap() {
        let name = room["name"].as_str().map_or(format!("room {}", room["number"]), str::to_owned);
        assert!(
            scene["nodes"].as_array().unwrap().iter().any(|node| node["name"] == name),
            "{name}"
        );
    }
    let is_lit = |it: &Value| {
        it["occlusionTexture"]["texCoord"] == 1
            && it["pbrMetallicRoughness"]["baseColorTexture"].is_object()
    };
    assert!(scene["materials"].as_array().unwrap().iter().any(is_lit));
}

#[test]
fn a_listed_level_that_the_game_refuses_is_an_error_of_its_mission() {
    let (scratch, whole) = (Scratch::new(), halls(100.0).to_bytes().unwrap());
    for level in [whole[..300].to_vec(), [&whole[..4], &[140], &whole[5..]].concat()] {
        scratch.write("a.d3l", &level);
        scratch.adit(&["check", "a.d3l"]).exits(2);
        let description = b"NUMLEVELS 1\nLEVEL 1\nMINE a.d3l\n".to_vec();
        scratch.write("m.mn3", hog::pack([("m.msn", description), ("a.d3l", level)]).unwrap());
        let report = scratch.adit(&["check", "m.mn3", "--json"]).exits(1).json();
        assert_eq!(report["mission_findings"][0]["kind"], "missing-level");
    }
}

#[test]
fn a_movie_is_looked_for_in_the_games_folder_of_movies() {
    let scratch = Scratch::new();
    let description = b"NUMLEVELS 1\nLEVEL 1\nMINE a.d3l\nINTROMOVIE in\nENDMOVIE out.mve".to_vec();
    let level = halls(100.0).to_bytes().unwrap();
    scratch.write("m.mn3", hog::pack([("m.msn", description), ("a.d3l", level)]).unwrap());
    scratch.write("game/d3.hog", hog::pack([("table.gam", [0, 4, 0, 0, 0])]).unwrap());
    scratch.write("game/Movies/IN.MVE", "film");
    let run = scratch.adit(&["check", "m.mn3", "--game", "game"]).says("needs out.mve");
    assert!(!run.stdout.contains("in.mve"), "{}", run.stdout);
}

#[test]
fn export_takes_the_name_of_a_page() {
    let scratch = Scratch::new();
    let info = scratch.adit(&["info", "--json"]).exits(0).json();
    let name = info["tables"][0]["ships"][0]["name"].as_str().unwrap();
    let report = scratch.adit(&["export", name, "-o", "a.glb", "--json"]).exits(0).json();
    assert!(report["triangles"].as_u64().unwrap() > 10);
    scratch.adit(&["export", &format!("{name}x"), "-o", "a.glb"]).exits(2).says("did you mean");
}

#[test]
fn damaged_models_and_images_that_the_game_accepts_are_drawn_with_one_warning() {
    let Some(folder) = adit_testkit::real_path("data/faults/models") else { return };
    for (name, words) in [
        ("good.oof", ""),
        ("plain.ogf", ""),
        ("joint.oof", "under a submodel that has none"),
        ("unused-nan-vertex.oof", "not numbers"),
        ("wrong-chunk-length.oof", "wrong length"),
        ("bad-small-mip.ogf", "mip level 2"),
        ("overshoot-last-mip.ogf", "mip level 4"),
    ] {
        let (scratch, path) = (Scratch::new(), folder.join(name).display().to_string());
        let run = scratch.adit(&["render", &path, "--size", "32x32", "-o", "a.png"]);
        let log = run.exits(0).says(words).stderr;
        let warnings = log.lines().filter(|it| it.starts_with("warning") && it.contains(name));
        assert_eq!(warnings.count(), usize::from(!words.is_empty()), "{log}");
    }
}
