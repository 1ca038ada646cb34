//! How fast a level's script runs as a Windows module, and how soon a large one has started.

use std::rc::Rc;
use std::time::{Duration, Instant};

use adit_assets::GameData;
use adit_builder::{Builder, Shape};
use adit_dallas::Program;
use adit_level::ObjectType;
use adit_native::{Compiler, Toolchain};
use adit_script::{Event, EventId, Osiris, Setup};
use adit_vfs::{File, Vfs};
use adit_win32::Sandbox;
use adit_world::{Receiver, World};
use glam::{Vec3, vec3};

/// As many as the game's largest script has instances.
const OBJECTS: usize = 113;
/// With these, a frame takes about as many instructions as the worst one known, 112,000.
const RULES_PER_FRAME: usize = 3;
const OTHER_RULES: usize = 6;
const FRAMES: u32 = 500;
const STARTS: u32 = 100;

/// This thread's processor time where the system tells it, and otherwise the clock's.
fn now(start: Instant) -> Duration {
    // The figure is brought up to date when the thread gives way.
    std::thread::yield_now();
    let figures = std::fs::read_to_string("/proc/thread-self/schedstat").unwrap_or_default();
    let nanoseconds = figures.split(' ').next().and_then(|figure| figure.parse().ok());
    nanoseconds.map_or_else(|| start.elapsed(), Duration::from_nanos)
}

fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    let before = now(start);
    work();
    now(start) - before
}

fn world() -> World {
    let mut builder = Builder::new("Bench");
    builder.room(Shape::cuboid(Vec3::splat(-600.0), Vec3::splat(600.0), "Rock"));
    builder.start(Vec3::ZERO);
    for number in 0..OBJECTS {
        let position = vec3(number as f32 * 10.0 - 560.0, 50.0, 0.0);
        builder.object(ObjectType::CLUTTER, "Crate", position).name =
            format!("Crate{number}").as_str().into();
    }
    World::new(builder.build().unwrap().into(), GameData::empty().into(), &Default::default())
        .unwrap()
}

/// Rules that test flags, variables and an object each frame, and more that wait for a collision.
fn source() -> Vec<u8> {
    let rule = |id: usize| {
        let (object, rule) = (id % OBJECTS, id / OBJECTS);
        let (flag, variable) = (id % 32, id % 25);
        let event = if rule < RULES_PER_FRAME { "frame" } else { "collision" };
        let question = if rule % 3 == 0 { "qObjShields(ME)" } else { "qUserVarValue(3)" };
        format!(
            "script {id} \"Rule\" when object \"Crate{object}\" {event}
             if not qUserFlag({flag}) and qMathAddFloat(qUserVarValue({variable}), {question}) > 9000.0 then
             aUserVarInc({variable}) aSetLevelTimer(2.5, {rule}) aObjPlayAnim(ME, 0, 4, 2.0, false)
             aUserFlagSet({flag}, true) end\n"
        )
    };
    let rules: String = (0..OBJECTS * (RULES_PER_FRAME + OTHER_RULES)).map(rule).collect();
    let program = Program::parse(format!("adit-dallas 1\n{rules}").as_bytes()).unwrap().value;
    program.to_cpp("bench.cpp").unwrap()
}

fn start(file: &File, world: &mut World) -> (Sandbox, Rc<Osiris>) {
    let (sandbox, mut setup) = (Sandbox::new(Vfs::new()), Setup::default());
    setup.level_module = Some(sandbox.level_module(file, "bench.d3l").unwrap());
    let host = Osiris::attach(world, setup).unwrap();
    world.start();
    (sandbox, host)
}

fn main() {
    let (folder, source, fresh) = (tempfile::tempdir().unwrap(), source(), world());
    println!(
        "build         size  start  instructions a frame  frame  million a second (targets: 20 ms, 100)"
    );
    for (toolchain, level) in [(Toolchain::MinGw, "-O0"), (Toolchain::Clang, "-O0")] {
        let Ok(compiler) = Compiler::for_game(toolchain) else { continue };
        let path = folder.path().join("bench.dll");
        std::fs::write(
            &path,
            compiler.with_options([level]).build("bench.cpp", &source).unwrap().value,
        )
        .unwrap();
        let file = File::open(&path).unwrap();
        let worlds = vec![fresh.clone(); STARTS as usize];
        let starting =
            time(|| worlds.into_iter().for_each(|mut world| drop(start(&file, &mut world))))
                / STARTS;

        let mut world = fresh.clone();
        let (sandbox, host) = start(&file, &mut world);
        let receivers: Vec<_> =
            world.objects().map(|object| Receiver::Object(object.handle())).collect();
        let before = sandbox.instructions();
        let running = time(|| {
            for to in (0..FRAMES).flat_map(|_| &receivers) {
                host.context(&mut world).send(*to, &mut Event::new(EventId::INTERVAL, &[]));
            }
        });
        assert_eq!(host.stopped_scripts(), [""; 0]);
        let instructions = sandbox.instructions() - before;
        println!(
            "{toolchain:?} {level} {:4} KB {starting:6.1?} {:21} {:6.2?} {:5.0}",
            file.size() / 1000,
            instructions / u64::from(FRAMES),
            running / FRAMES,
            instructions as f64 / running.as_secs_f64() / 1e6,
        );
    }
}
