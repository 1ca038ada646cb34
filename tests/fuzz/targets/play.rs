//! Levels, on through the BOA, a short fight and a rendered frame.
#![no_main]

use std::sync::{Arc, LazyLock};

use adit_level::Level;
use adit_render::{Gpu, Renderer};
use adit_scene::{Camera, Scene};
use adit_world::World;

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(parsed) = Level::parse(bytes) else { return };
    let mut level = parsed.value;
    adit_boa::check(&adit_boa::Status::of(&level), &Default::default());
    // The stored table is played too, as long as it passes for valid.
    let stored = level.clone();
    if adit_boa::rebuild(&mut level, &Default::default(), &|_, _| {}).is_ok() {
        adit_fuzz::assert_reads_back(level.to_bytes(), Level::parse);
    }
    let level = Arc::new(stored);
    let scene = match World::new(level.clone(), adit_fuzz::data(), &Default::default()) {
        Ok(mut world) => {
            adit_fuzz::fly(&mut world, 20);
            adit_fuzz::fight(&mut world);
            world.scene(1.0)
        }
        Err(_) => Scene::at_rest(&level, Camera::default()),
    };
    if let Ok(mut renderer) = Renderer::new(&GPU, level, adit_fuzz::data()) {
        let _ = renderer.capture(&scene, &Default::default(), [16, 12]);
    }
});
