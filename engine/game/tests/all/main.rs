//! Playing, saving, recording, replaying and hearing missions.

mod automap;
mod campaign;
mod fights;
mod hud;
mod modules;
mod recording;
mod replaying;
mod saving;
mod scenarios;
mod sound;

use std::path::PathBuf;
use std::sync::Arc;

use adit_assets::GameData;
use adit_builder::{Builder, Shape};
use adit_level::Level;
use adit_vfs::{Mount, Vfs};
use adit_world::{Handle, ObjectType, World};
use glam::Vec3;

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

/// A mission of empty rooms, as loose files.
struct Folder(tempfile::TempDir);

impl Folder {
    /// `first_lines` go into the description of the first level.
    fn with_levels(names: &[&str], first_lines: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        let mut description = format!("NAME Test\nNUMLEVELS {}\n", names.len());
        for (number, name) in (1..).zip(names) {
            let mut builder = Builder::new(name);
            builder.room(Shape::cuboid(Vec3::splat(-50.0), Vec3::splat(50.0), "Rock"));
            builder.start(Vec3::ZERO);
            let level = builder.build().unwrap().to_bytes().unwrap();
            std::fs::write(folder.path(&format!("{name}.d3l")), level).unwrap();
            let lines = if number == 1 { first_lines } else { "" };
            description += &format!("LEVEL {number}\nMINE {name}.d3l\n{lines}");
        }
        std::fs::write(folder.path("test.msn"), description).unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Gives a level a script that does `actions` at its start.
    fn script(&self, level: &str, actions: &str) {
        let text = format!("adit-dallas 1\nscript 0 \"Test\" when level start do {actions} end");
        std::fs::write(self.path(&format!("{level}.dallas")), text).unwrap();
    }
}
