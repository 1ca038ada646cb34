//! The first frame of a level at the game's limits, with every texture stood in for: the
//! processor time and memory of a whole process, from reading the level to having the picture.

use std::process::Command;
use std::sync::Arc;

use adit_assets::GameData;
use adit_builder::generate;
use adit_level::{Level, LightmapPage, LightmapPatch};
use adit_render::{Cull, Gpu, Renderer, Settings};
use adit_scene::{Camera, Scene};

const ROOMS: usize = 400;
const FACES: usize = 50_000;
const PAGES: usize = 1000;
const TEXTURES: usize = 3100;
const RUNS: usize = 5;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().collect();
    if let [_, path, cull] = &arguments[..] {
        return draw(path, cull);
    }
    let path = concat!(env!("CARGO_TARGET_TMPDIR"), "/limits.d3l");
    std::fs::write(path, level()?.to_bytes()?)?;
    for cull in ["portals", "none"] {
        let run = |_| -> Result<String> {
            let output = Command::new(std::env::current_exe()?).args([path, cull]).output()?;
            Ok(String::from_utf8(output.stdout)?)
        };
        let mut runs = (0..RUNS).map(run).collect::<Result<Vec<_>>>()?;
        runs.sort();
        print!("cull {cull:8}{}", runs[RUNS / 2]);
    }
    Ok(())
}

fn level() -> Result<Level> {
    let mut level = generate::halls(ROOMS, FACES, 1).build()?;
    level.texture_names = (0..TEXTURES).map(|n| format!("Texture {n}").into()).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let page = |_| {
        let texels = (0..128 * 128).map(|_| random.u16(0x8000..)).collect();
        LightmapPage { width: 128, height: 128, texels }
    };
    level.lightmaps.pages = (0..PAGES).map(page).collect();
    let patch = |page| LightmapPatch { page, width: 2, height: 2, ..Default::default() };
    level.lightmaps.patches = (0..).map(patch).take(PAGES).collect();
    let faces = level.rooms.iter_mut().flat_map(|(_, room)| &mut room.faces);
    for (index, face) in faces.enumerate() {
        face.texture = (index * TEXTURES / FACES % TEXTURES) as u16;
        face.lightmap = Some((index % PAGES) as _);
    }
    Ok(level)
}

fn draw(path: &str, cull: &str) -> Result<()> {
    let level = Arc::new(Level::parse(&std::fs::read(path)?)?.value);
    let scene = Scene::at_rest(&level, Camera::at_start(&level, 0).unwrap_or_default());
    let mut settings = Settings::default();
    settings.cull = if cull == "none" { Cull::None } else { Cull::Portals };
    let mut renderer = Renderer::new(&Gpu::headless()?, level, Arc::new(GameData::empty()))?;
    renderer.capture(&scene, &settings, [1280, 720])?;
    let stand_ins = renderer.stand_ins().textures.len();
    let seconds = cpu_time::ProcessTime::now().as_duration().as_secs_f64();
    println!("{seconds:6.2} s, {}, {stand_ins} stand-ins", adit_testkit::peak_memory());
    Ok(())
}
