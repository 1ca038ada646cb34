//! Compiled modules, built with the system's compiler and run in a small level.
#![cfg(all(target_arch = "x86_64", unix))]

mod building;
mod every_entry;
mod interface;
mod loading;
mod random;
mod runaways;
mod windows;

use std::rc::Rc;

use adit_assets::GameData;
use adit_builder::{Builder, Shape};
use adit_level::{Generator, GoalFlags, GoalItemKind, Handle, ObjectType};
use adit_native::{Compiler, Modules};
use adit_script::{Error, Event, EventId, Module, Osiris, Setup, TraceDetail};
use adit_world::{Happening, Object, Receiver, World};
use glam::{Vec3, vec3};
use tempfile::TempDir;

const STRICT: [&str; 4] = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"];

fn compiler() -> Compiler {
    Compiler::find().expect("these tests need a C++ compiler")
}

fn build(name: &str, source: &str, options: &[&str]) -> Vec<u8> {
    let built = compiler().with_options(options).build(name, source.as_bytes());
    let built = built.unwrap_or_else(|error| panic!("{name}: {error}"));
    assert_eq!(built.warnings, []);
    built.value
}

fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = TempDir::new().unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    folder
}

/// Hall, Lock (a door's room) and Vault in a row along z, with one of most things.
fn world(seed: u64) -> World {
    let mut builder = Builder::new("Cell");
    let mut room = |name, from: f32, to: f32| {
        builder
            .named_room(name, Shape::cuboid(vec3(-50.0, -50.0, from), vec3(50.0, 50.0, to), "Rock"))
    };
    let [hall, lock, vault] =
        [room("Hall", -50.0, 50.0), room("Lock", 50.0, 60.0), room("Vault", 60.0, 160.0)];
    builder.join(hall, lock);
    builder.join(lock, vault);
    builder.start(Vec3::ZERO);
    builder.door(lock, "Hatch", vec3(0.0, 0.0, 55.0)).name = "Gate".into();
    builder.object(ObjectType::ROBOT, "Drone", vec3(30.0, 0.0, 0.0)).name = "Guard".into();
    builder.object(ObjectType::CLUTTER, "Crate", vec3(-30.0, 0.0, 0.0)).name = "Box".into();
    let pet = builder.object(ObjectType::CLUTTER, "Pet", vec3(0.0, 30.0, 100.0));
    (pet.name, pet.module_name) = ("Pet".into(), "Pets.DLL".into());
    builder.portal_trigger("Wire", hall, lock);
    builder.path("Beat", &[vec3(30.0, 0.0, 0.0), vec3(30.0, 0.0, 20.0), vec3(30.0, 20.0, 20.0)]);
    builder.goal("Escape", GoalFlags::BY_SCRIPT, GoalItemKind::ROOM, vault);
    builder.level_mut().generators.push(Generator { name: "Forge".into(), ..Generator::default() });
    let mut settings = adit_world::Settings::default();
    settings.seed = seed;
    World::new(builder.build().unwrap().into(), GameData::empty().into(), &settings).unwrap()
}

struct Run {
    world: World,
    host: Rc<Osiris>,
}

impl Run {
    fn with(
        module: Option<Rc<dyn Module>>,
        loader: Option<Modules>,
        seed: u64,
    ) -> Result<Self, Error> {
        Self::tracing(module, loader, seed, TraceDetail::Calls)
    }

    fn tracing(
        module: Option<Rc<dyn Module>>,
        loader: Option<Modules>,
        seed: u64,
        detail: TraceDetail,
    ) -> Result<Self, Error> {
        let (mut world, mut setup) = (world(seed), Setup::default());
        (setup.level_module, setup.trace) = (module, Some(detail));
        setup.loader = loader.map(|loader| Rc::new(loader) as _);
        let host = Osiris::attach(&mut world, setup)?;
        world.start();
        Ok(Self { world, host })
    }

    fn from(place: impl AsRef<std::path::Path>, seed: u64) -> Result<Self, Error> {
        let modules = Modules::open(place)?;
        Self::with(modules.first_level_module("cell.d3l")?, Some(modules), seed)
    }

    fn send(&mut self, to: Receiver, event: &mut Event) -> bool {
        self.host.context(&mut self.world).send(to, event)
    }

    /// Sends the level an event of a number that the game does not use.
    fn command(&mut self, number: i32) {
        self.send(Receiver::Level, &mut Event::new(EventId(0x200 + number), &[]));
    }

    fn steps(&mut self, count: usize) {
        (0..count).for_each(|_| self.world.step(&Default::default()));
    }

    fn handle(&self, name: &str) -> Handle {
        self.world.find_object(name).unwrap()
    }

    fn object(&self, name: &str) -> &Object {
        self.world.object(self.handle(name)).unwrap()
    }

    fn messages(&mut self) -> Vec<String> {
        let text = |happening| {
            if let Happening::Message(message) = happening { Some(message.text) } else { None }
        };
        self.world.take_happenings().into_iter().filter_map(text).collect()
    }
}
