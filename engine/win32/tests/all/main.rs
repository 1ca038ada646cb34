//! Windows modules, built with cross compilers and run in a small level.

mod faults;
mod loading;
mod saving;
mod system;

use std::path::Path;
use std::process::Command;
use std::rc::Rc;

use adit_assets::GameData;
use adit_builder::{Builder, Shape};
use adit_level::ObjectType;
use adit_script::{Error, Event, EventId, Osiris, Setup};
use adit_vfs::{Mount, Packer, Vfs};
use adit_win32::Sandbox;
use adit_world::{Happening, Receiver, World};
use glam::{Vec3, vec3};

const COMPILER: &str = "i686-w64-mingw32-gcc";
/// `modules/saving.c`, as [`build`] made it with `-Os`. The saved state of version 1 belongs to it.
const SAVING: &[u8] = include_bytes!("files/saving.dll");

/// Compiles a file of `modules/`, or says that the test is skipped.
fn build(name: &str, options: &str) -> Option<Vec<u8>> {
    const COMMON: &str = "-Wall -Werror -Wno-infinite-recursion -fno-builtin -D__USE_MINGW_ANSI_STDIO=0 -shared -s \
                          -nostdlib -Wl,-e,_Entry@12,--no-insert-timestamp,--image-base,0x10000000";
    let folder = tempfile::tempdir().unwrap();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/all/modules/{name}.c"));
    let (mut compiler, output) = (Command::new(COMPILER), folder.path().join("module.dll"));
    compiler.args(COMMON.split_whitespace().chain(options.split_whitespace())).arg(source);
    let Ok(status) = compiler.args(["-lmsvcrt", "-lkernel32", "-o"]).arg(&output).status() else {
        adit_testkit::skip(&format!("it needs {COMPILER}"));
        return None;
    };
    assert!(status.success());
    Some(std::fs::read(output).unwrap())
}

fn archive(name: &str, files: &[(&str, &[u8])]) -> Mount {
    let (mut packer, mut packed) = (Packer::new(), Vec::new());
    files.iter().for_each(|(name, bytes)| packer.set(name, bytes.to_vec()));
    packer.write_to(&mut packed).unwrap();
    Mount::from_bytes(name, packed).unwrap()
}

/// One room, with a box, a powerup and a pet that names a game module.
fn world() -> World {
    let mut builder = Builder::new("Cell");
    builder.room(Shape::cuboid(Vec3::splat(-50.0), Vec3::splat(50.0), "Rock"));
    builder.start(Vec3::ZERO);
    builder.object(ObjectType::CLUTTER, "Crate", vec3(-30.0, 0.0, 0.0)).name = "Box".into();
    builder.object(ObjectType::POWERUP, "Orb", vec3(30.0, 0.0, 0.0)).name = "Orb".into();
    let pet = builder.object(ObjectType::CLUTTER, "Pet", vec3(0.0, 30.0, 0.0));
    (pet.name, pet.module_name) = ("Pet".into(), "Pets.DLL".into());
    World::new(builder.build().unwrap().into(), GameData::empty().into(), &Default::default())
        .unwrap()
}

struct Run {
    world: World,
    host: Rc<Osiris>,
}

impl Run {
    /// Gives the level the modules of a mission with these files, but does not start it.
    fn attach(files: &[(&str, &[u8])]) -> Result<Self, Error> {
        let vfs = Vfs::from_iter([archive("cell.mn3", files)]);
        let (file, sandbox) = (vfs.find("cell.dll"), Rc::new(Sandbox::new(vfs)));
        let (mut world, mut setup) = (world(), Setup::default());
        setup.level_module =
            file.map(|file| sandbox.level_module(&file, "cell.d3l")).transpose()?;
        setup.loader = Some(sandbox);
        Ok(Self { host: Osiris::attach(&mut world, setup)?, world })
    }

    fn start(files: &[(&str, &[u8])]) -> Self {
        let mut run = Self::attach(files).unwrap();
        run.world.start();
        run
    }

    /// Sends an event of a number that the game does not use, and gives what the modules say.
    fn command(&mut self, to: Receiver, number: i32, data: &[i32]) -> Vec<String> {
        self.host.context(&mut self.world).send(to, &mut Event::new(EventId(0x200 + number), data));
        self.said()
    }

    fn object(&self, name: &str) -> Receiver {
        Receiver::Object(self.world.find_object(name).unwrap())
    }

    fn steps(&mut self, count: usize) -> Vec<String> {
        let step = |_| {
            self.world.step(&Default::default());
            self.said()
        };
        (0..count).flat_map(step).collect()
    }

    fn said(&mut self) -> Vec<String> {
        let text = |happening| match happening {
            Happening::Message(message) => Some(message.text),
            _ => None,
        };
        self.world.take_happenings().into_iter().filter_map(text).collect()
    }
}
