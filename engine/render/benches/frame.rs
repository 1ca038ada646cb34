//! The processor time and draw calls of a frame: from every start of Polaris, and in each cull
//! mode on levels of 400 rooms.

use std::sync::Arc;
use std::time::{Duration, Instant};

use adit_assets::GameData;
use adit_boa::visibility;
use adit_builder::generate;
use adit_level::Level;
use adit_render::{Cull, Gpu, Renderer, Result, RoomSet, Settings};
use adit_scene::{Camera, Scene};

const SIZE: [u32; 2] = [640, 360];
const FRAMES: usize = 15;
const HEADINGS: &str = "rooms  faces  draws  prepare ms  submit ms  frame ms";

/// Counts, then the median times: of choosing what to draw, of handing it over, and of the
/// whole frame with the adapter's part.
type Figures = [f64; 6];

fn main() -> Result<()> {
    let gpu = Gpu::headless()?;
    println!("{}x{} on {}", SIZE[0], SIZE[1], gpu.description());
    if let Some(bytes) = adit_testkit::real_file("data/levels/Polaris.d3l") {
        starts(&gpu, Level::parse(&bytes).expect("Polaris loads").value)?;
    }
    for (name, builder) in [
        ("corridors", generate::corridors(400, 50_000, 1)),
        ("halls", generate::halls(400, 50_000, 1)),
    ] {
        println!("\n400 {name}, mean of the starts\n{:10}{HEADINGS}", "cull");
        cull_modes(&gpu, builder.build().expect("generated levels build"))?;
    }
    Ok(())
}

fn starts(gpu: &Gpu, level: Level) -> Result<()> {
    let level = Arc::new(level);
    let mut renderer = Renderer::new(gpu, level.clone(), Arc::new(GameData::empty()))?;
    println!("\nPolaris\n{:10}{HEADINGS}", "start");
    let mut worst = Figures::default();
    for start in level.player_starts() {
        let scene = Scene::at_rest(&level, Camera::at_object(&level, start));
        let figures = measure(gpu, &mut renderer, &scene, Cull::Portals)?;
        print_row(&start.kind.to_string(), figures);
        worst = std::array::from_fn(|column| worst[column].max(figures[column]));
    }
    print_row("worst", worst);
    println!("Targets: 100 draws, and 0.5 ms to prepare");
    Ok(())
}

fn cull_modes(gpu: &Gpu, level: Level) -> Result<()> {
    let level = Arc::new(level);
    let table = visibility::compute(&level, &visibility::Settings::default(), &|_, _| {});
    let mut renderer = Renderer::new(gpu, level.clone(), Arc::new(GameData::empty()))?;
    let cameras: Vec<_> =
        level.player_starts().map(|start| Camera::at_object(&level, start)).collect();
    for mode in ["portals", "pvs", "none"] {
        let mut mean = Figures::default();
        for &camera in &cameras {
            let seen = |&room: &usize| camera.room.is_some_and(|from| table.sees(from, room));
            let cull = match mode {
                "portals" => Cull::Portals,
                "pvs" => Cull::Only(RoomSet {
                    rooms: (0..level.rooms.slots()).filter(seen).collect(),
                    outdoors: false,
                }),
                _ => Cull::None,
            };
            let figures = measure(gpu, &mut renderer, &Scene::at_rest(&level, camera), cull)?;
            mean =
                std::array::from_fn(|column| mean[column] + figures[column] / cameras.len() as f64);
        }
        print_row(mode, mean);
    }
    Ok(())
}

fn measure(gpu: &Gpu, renderer: &mut Renderer, scene: &Scene, cull: Cull) -> Result<Figures> {
    let mut settings = Settings::default();
    settings.cull = cull;
    let mut times = Vec::new();
    for _ in 0..FRAMES {
        let started = Instant::now();
        let stats = renderer.draw_offscreen(scene, &settings, SIZE)?;
        gpu.wait()?;
        times.push([stats.prepare_time, stats.submit_time, started.elapsed()]);
    }
    let median = |column: usize| {
        let mut sorted: Vec<Duration> = times.iter().map(|frame| frame[column]).collect();
        sorted.sort_unstable();
        sorted[FRAMES / 2].as_secs_f64() * 1e3
    };
    let stats = renderer.stats();
    Ok([
        stats.visible.rooms.len() as f64,
        stats.faces as f64,
        stats.draw_calls as f64,
        median(0),
        median(1),
        median(2),
    ])
}

fn print_row(name: &str, [rooms, faces, draws, prepare, submit, frame]: Figures) {
    println!("{name:10}{rooms:5.0}{faces:7.0}{draws:7.0}{prepare:12.3}{submit:11.3}{frame:10.1}");
}
