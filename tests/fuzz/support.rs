//! What the fuzz targets share.

use std::sync::{Arc, LazyLock};

use adit_assets::GameData;
use adit_bytes::{ErrorKind, Parsed, Result};
use adit_level::Level;
use adit_vfs::{Mount, Vfs};
use adit_world::{Controls, Joint, Object, Pose, Settings, StockScene, World};
use glam::{Mat3, vec3};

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

/// Starts every generator, and fights the first few objects in turn until each has died, with a
/// cut-scene and a save on the way.
pub fn fight(world: &mut World) {
    const FOES: usize = 3;
    const STEPS_EACH: usize = 20;
    (0..world.level().generators.len()).for_each(|number| world.activate_matcen(number, true));
    let mut foes: Vec<_> = world.objects().filter(|o| o.object_type().is_generic()).collect();
    foes.sort_by_key(|foe| !foe.has_ai());
    let foes: Vec<_> = foes.into_iter().take(FOES).map(Object::handle).collect();
    let ship = world.player().ship();
    for pair in foes.windows(2).take(1) {
        world.attach(pair[0], 0, pair[1], Joint::Aligned(0));
    }
    for &foe in &foes {
        let Some((pose, location)) = world.object(foe).map(|o| (o.pose(), o.location())) else {
            continue;
        };
        let before = pose.position + pose.orientation.z_axis * 20.0;
        let facing = pose.orientation * Mat3::from_rotation_y(std::f32::consts::PI);
        world.teleport(
            ship,
            Pose::new(before, facing),
            world.follow(pose.position, location, before),
        );
        fly(world, STEPS_EACH);
        world.kill(foe, Some(ship), None);
    }
    world.play_stock_scene(StockScene::Intro { camera: 0, flight: 1 }, 0.2, "Fight");
    let saved = world.save().unwrap();
    if let Ok(loaded) = World::load(world.level().clone(), data(), &saved) {
        *world = loaded;
    }
    fly(world, STEPS_EACH);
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
