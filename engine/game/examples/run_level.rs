//! Opens a mission, flies ahead for two seconds with its script running, and draws the view.
//!
//! `cargo run -p adit-game --example run_level -- data/adit.mn3`

use adit_game::Game;
use adit_render::{Gpu, Renderer, Settings};
use adit_world::{Controls, STEPS_PER_SECOND};
use glam::Vec3;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut game = Game::open(std::env::args_os().nth(1).ok_or("name a mission")?)?;
    for _ in 0..2 * STEPS_PER_SECOND {
        game.step(&Controls::flying(Vec3::Z, Vec3::ZERO));
    }
    let world = game.world();
    let mut renderer =
        Renderer::new(&Gpu::headless()?, world.level().clone(), world.data().clone())?;
    let image = renderer.capture(&game.scene(1.0), &Settings::default(), [640, 480])?;
    println!("drew {} pixels from {}", image.pixels.len(), world.ship().position());
    Ok(())
}
