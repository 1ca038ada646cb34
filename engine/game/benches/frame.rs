//! Our own time in a frame, apart from the rasteriser's: the built-in mission fought through by its
//! flight, and a demo of Polaris. Times are the processor time of the thread that plays.

use std::sync::Arc;

use adit_demo::Demo;
use adit_game::{Game, Replay};
use adit_level::Level;
use adit_render::{Gpu, Renderer, Settings};
use adit_scene::Scene;
use adit_source::Mounts;
use adit_world::{FlightInput, Pilot, STEP_SECONDS, World};
use cpu_time::{ProcessTime, ThreadTime};

const SIZE: [u32; 2] = [1280, 720];
/// Every step is run, but a software rasteriser is too slow to draw them all.
const DRAWN_EVERY: u64 = 4;
const PARTS: [&str; 6] = ["step", "scene", "prepare", "submit", "ours", "rasteriser"];

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

struct Frames {
    gpu: Gpu,
    renderer: Renderer,
    /// Milliseconds, by [`PARTS`].
    times: Vec<[f64; 6]>,
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = ThreadTime::now();
    (work(), start.elapsed().as_secs_f64() * 1e3)
}

impl Frames {
    /// The first frame uploads the level, and is not counted.
    fn new(gpu: &Gpu, world: &World) -> Result<Self> {
        let mut renderer = Renderer::new(gpu, world.level().clone(), world.data().clone())?;
        renderer.capture(&world.scene(1.0), &Settings::default(), SIZE)?;
        Ok(Self { gpu: gpu.clone(), renderer, times: Vec::new() })
    }

    fn draw(&mut self, step: f64, scene: impl FnOnce() -> Scene) -> Result<()> {
        let ((scene, made), start) = (timed(scene), ProcessTime::now());
        let draw = || self.renderer.draw_offscreen(&scene, &Settings::default(), SIZE).cloned();
        let (stats, drawn) = timed(draw);
        self.gpu.wait()?;
        let prepare = (stats?.prepare_time.as_secs_f64() * 1e3).min(drawn);
        let rest = start.elapsed().as_secs_f64() * 1e3 - drawn;
        self.times.push([step, made, prepare, drawn - prepare, step + made + drawn, rest]);
        Ok(())
    }

    fn print(mut self, title: &str) {
        println!("\n{title}, {} frames\n{:12}  median     p99   worst", self.times.len(), "ms");
        for (part, name) in PARTS.iter().enumerate() {
            self.times.sort_by(|a, b| a[part].total_cmp(&b[part]));
            let [median, p99, worst] =
                [50, 99, 100].map(|rank| self.times[(self.times.len() - 1) * rank / 100][part]);
            println!("{name:12}{median:8.2}{p99:8.2}{worst:8.2}");
        }
    }
}

fn main() -> Result<()> {
    let gpu = Gpu::headless()?;
    println!("{}x{} on {}. Target: ours within 2 ms at p99", SIZE[0], SIZE[1], gpu.description());
    fight(&gpu)?.print("The built-in mission");
    if let Some(demo) = adit_testkit::real_file("data/demos/polaris-32.dem")
        && let Some(level) = adit_testkit::real_file("data/levels/Polaris.d3l")
    {
        watch(&gpu, &Demo::parse(&demo)?.value, Level::parse(&level)?.value)?
            .print("The Polaris demo");
    }
    Ok(())
}

fn fight(gpu: &Gpu) -> Result<Frames> {
    let (flight, mounts) =
        (FlightInput::parse(adit_data::FLIGHT.as_bytes())?.value, Mounts::default());
    let (mut setup, loaded) = (adit_game::Setup::default(), mounts.load(None, None)?);
    flight.configure(&mut setup.settings);
    let (mut game, mut pilot) = (Game::new(mounts, loaded, &setup)?, Pilot::new(&flight));
    let mut frames = Frames::new(gpu, game.world())?;
    while let Some(controls) = pilot.controls(game.world())? {
        let (_, step) = timed(|| game.step(&controls));
        if game.steps().is_multiple_of(DRAWN_EVERY) {
            frames.draw(step, || game.scene(1.0))?;
        }
    }
    Ok(frames)
}

fn watch(gpu: &Gpu, demo: &Demo, level: Level) -> Result<Frames> {
    let world = World::new(Arc::new(level), Arc::default(), &Default::default())?;
    let mut frames = Frames::new(gpu, &world)?;
    let mut replay = Replay::new(demo, world);
    let times = (0_u32..).map(|frame| f64::from(frame) * f64::from(STEP_SECONDS));
    for time in times.take_while(|&time| time <= demo.duration()) {
        let ((), step) = timed(|| replay.seek(time));
        frames.draw(step, || {
            let mut scene = replay.scene();
            replay.hud().draw_on(&mut scene.overlay, SIZE);
            scene
        })?;
    }
    Ok(frames)
}
