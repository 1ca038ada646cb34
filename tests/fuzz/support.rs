//! What the fuzz targets share.

use std::sync::{Arc, LazyLock};

use adit_assets::GameData;
use adit_bytes::{ErrorKind, Parsed, Result};
use adit_level::Level;
use adit_vfs::{Mount, Vfs};
use adit_world::{Controls, Settings, World};
use glam::vec3;

// A fuzz target has nowhere else to keep what outlives one input.
static DATA: LazyLock<Arc<GameData>> = LazyLock::new(|| {
    let mission = Mount::from_bytes(adit_data::MISSION_FILE, adit_data::MISSION).unwrap();
    Arc::new(GameData::new(Vfs::from_iter([mission]), ["adit.gam"]))
});
static LEVEL: LazyLock<Arc<Level>> = LazyLock::new(|| {
    let bytes = DATA.vfs().find("depot.d3l").unwrap().read().unwrap();
    Arc::new(Level::parse(&bytes).unwrap().value)
});

/// The built-in mission's tables and files.
pub fn data() -> Arc<GameData> {
    DATA.clone()
}

/// The built-in mission's smaller level, not yet started.
pub fn world() -> World {
    World::new(LEVEL.clone(), data(), &Settings::default()).unwrap()
}

/// Flies ahead in a curve, firing.
pub fn fly(world: &mut World, steps: usize) {
    let mut controls = Controls::flying(vec3(0.2, 0.1, 1.0), vec3(0.1, 0.3, 0.0));
    (controls.afterburner, controls.primary, controls.secondary) = (true, true, true);
    world.start();
    for _ in 0..steps {
        world.step(&controls);
        world.take_happenings();
    }
}

/// Asserts that what a writer wrote can be read.
pub fn assert_reads_back<T>(written: Result<Vec<u8>>, parse: fn(&[u8]) -> Result<Parsed<T>>) {
    // Text may begin with another format's signature.
    if let Ok(bytes) = written
        && let Err(error) = parse(&bytes)
    {
        assert_eq!(error.kind(), ErrorKind::WrongKind, "{error}");
    }
}
