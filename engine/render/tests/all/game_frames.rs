//! Our pictures against those of the running game.

use std::sync::Arc;

use adit_assets::GameData;
use adit_level::Level;
use adit_regress::Picture;
use adit_render::{Renderer, Settings};
use adit_scene::{Camera, Scene, orientation};
use adit_testkit::{real_file, real_path};
use adit_vfs::{Mount, Package, Vfs};
use glam::vec3;
use serde_json::Value;

use crate::studio::GPU;

/// In these the port lacks effects of the 1999 game: highlights on walls, and fire.
const UNLIKE_1999: [&str; 3] = ["adit-nave.png", "adit-fan.png", "adit-foundry.png"];

fn renderer(frame: &Value) -> Renderer {
    let path = |name: &Value| real_path(name.as_str().unwrap()).unwrap();
    let open = |name: &Value| Package::open(Mount::open(path(name)).unwrap());
    let mut packages: Vec<_> = frame["mounts"].as_array().unwrap().iter().map(open).collect();
    let bytes = match frame["level_number"].as_u64() {
        Some(number) => {
            packages.insert(0, open(&frame["level"]));
            packages[0].levels()[number as usize - 1].file.read().unwrap()
        }
        None => std::fs::read(path(&frame["level"])).unwrap(),
    };
    let vfs = Vfs::from_iter(packages.iter().map(|package| package.mount().clone()));
    let data = GameData::new(vfs, ["adit.gam", "paint.gam"]);
    Renderer::new(&GPU, Arc::new(Level::parse(&bytes).unwrap().value), Arc::new(data)).unwrap()
}

/// The mean difference of all channels, out of 255.
fn difference(renderer: &mut Renderer, frame: &Value) -> f64 {
    let numbers = frame["camera"].as_str().unwrap().split(',').map(|n| n.parse().unwrap());
    let [x, y, z, heading, pitch, bank] = numbers.collect::<Vec<f32>>().try_into().unwrap();
    let room = frame["room"].as_u64().map(|room| room as usize);
    let camera = Camera::new(vec3(x, y, z), orientation(heading, pitch, bank), room);
    let mut scene = Scene::at_rest(renderer.level(), camera);
    scene.time = frame["time"].as_f64().unwrap() as f32;

    let file = format!("expected/game-frames/{}", frame["image"].as_str().unwrap());
    let game = Picture::parse(&real_file(&file).unwrap()).unwrap().value;
    let ours = renderer.capture(&scene, &Settings::default(), game.size()).unwrap();
    let pairs = game.pixels().iter().zip(&ours.pixels).flat_map(|(a, b)| a.iter().zip(b));
    pairs.map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / (3 * ours.pixels.len()) as f64
}

#[test]
fn frames_agree_with_the_running_game() {
    let Some(index) = real_file("expected/game-frames/index.json") else { return };
    let index: Value = serde_json::from_slice(&index).unwrap();
    let (mut real, mut own) = (Vec::new(), Vec::new());
    for frames in index["frames"].as_array().unwrap().chunk_by(|a, b| a["level"] == b["level"]) {
        let mut renderer = renderer(&frames[0]);
        for frame in frames {
            let (name, found) =
                (frame["image"].as_str().unwrap(), difference(&mut renderer, frame));
            println!("{name}: {found:.2}");
            let released = frame["adit_0_1"]["mean_difference"].as_f64().unwrap();
            assert!(found <= released, "{name} differs by {found:.2}, and did by {released}");
            if frame["level_number"].is_null() {
                real.push(found);
            } else if !UNLIKE_1999.contains(&name) {
                own.push(found);
            }
        }
    }
    assert_eq!([real.len(), own.len()], [8, 5]);
    let [real, own] = [real, own].map(|found| found.iter().sum::<f64>() / found.len() as f64);
    println!("real levels: {real:.2}; the first release's mission: {own:.2}");
    assert!(real <= 1.2 && own <= 2.5);
}
