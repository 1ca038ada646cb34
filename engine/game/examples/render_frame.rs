//! Draws a level at rest from its first start, as `frame.png`.
//!
//! `cargo run -p adit-game --example render_frame -- data/adit.mn3`

use std::path::PathBuf;

use adit_render::{Gpu, Renderer, Settings};
use adit_scene::{Camera, Scene};
use adit_source::Mounts;

const SIZE: [u32; 2] = [1280, 720];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).map(PathBuf::from);
    let loaded = Mounts::default().load(path.as_deref(), None)?;
    let camera = Camera::at_start(&loaded.level, 0).ok_or("the level has no start 0")?;
    let scene = Scene::at_rest(&loaded.level, camera);

    let data = loaded.source.data().clone();
    let mut renderer = Renderer::new(&Gpu::headless()?, loaded.level.into(), data)?;
    let image = renderer.capture(&scene, &Settings::default(), SIZE)?;

    let mut png = png::Encoder::new(std::fs::File::create("frame.png")?, SIZE[0], SIZE[1]);
    png.set_color(png::ColorType::Rgba);
    png.write_header()?.write_image_data(image.pixels.as_flattened())?;
    Ok(())
}
