//! Recording, replaying and hearing the built-in mission, and replaying the port's recordings.

mod recording;
mod replaying;
mod sound;

use std::sync::Arc;

use adit_assets::GameData;
use adit_level::Level;
use adit_vfs::{Mount, Vfs};
use adit_world::{Handle, ObjectType, World};

/// The first level of the built-in mission, not yet started.
fn built_in() -> World {
    let mission = Mount::from_bytes(adit_data::MISSION_FILE, adit_data::MISSION).unwrap();
    let level = mission.find("adit.d3l").unwrap().parse(Level::parse).unwrap();
    let data = GameData::new(Vfs::from_iter([mission]), ["adit.gam"]);
    World::new(Arc::new(level), Arc::new(data), &Default::default()).unwrap()
}

fn first(world: &World, object_type: ObjectType) -> Handle {
    world.objects().find(|object| object.object_type() == object_type).unwrap().handle()
}
