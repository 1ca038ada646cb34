//! Small levels, tables and scripts for the tests.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

pub(crate) use adit_assets::GameData;
pub(crate) use adit_builder::{Brush, Builder, Opening, Shape};
pub(crate) use adit_formats::table::{Table, TextureFlags, TexturePage};
pub(crate) use adit_level::Level;
use adit_vfs::{Mount, Packer, Vfs};
pub(crate) use adit_world::*;
pub(crate) use glam::{Mat3, Vec3, vec3};

/// The ship's radius against walls.
pub(crate) const HULL: f32 = 5.4336;

/// A box 40 wide and high, around the z axis from `near` to `far`.
pub(crate) fn stretch(near: f32, far: f32) -> Shape {
    Shape::cuboid(vec3(-20.0, -20.0, near), vec3(20.0, 20.0, far), "Rock")
}

/// Rooms in a row between these z, not yet joined, with a start at the origin facing along them.
pub(crate) fn row(ends: &[f32]) -> Builder {
    let mut builder = Builder::new("Row");
    for pair in ends.windows(2) {
        builder.room(stretch(pair[0], pair[1]));
    }
    builder.start(Vec3::ZERO);
    builder
}

/// The same, joined.
pub(crate) fn corridor(ends: &[f32]) -> Builder {
    let mut builder = row(ends);
    builder.join_in_turn(&(0..ends.len() - 1).collect::<Vec<_>>());
    builder
}

/// One room too large to reach the walls of.
pub(crate) fn hall() -> Builder {
    let mut builder = Builder::new("Hall");
    builder.room(Shape::cuboid(Vec3::splat(-2000.0), Vec3::splat(2000.0), "Rock"));
    builder.start(Vec3::ZERO);
    builder
}

pub(crate) fn place(builder: &mut Builder, of: ObjectType, kind: &str, at: Vec3) -> Handle {
    let object = builder.object(of, kind, at);
    object.name = format!("The {kind}").into();
    object.handle
}

pub(crate) fn run(builder: &Builder) -> World {
    run_with(builder, GameData::empty())
}

pub(crate) fn run_with(builder: &Builder, data: GameData) -> World {
    World::new(Arc::new(builder.build().unwrap()), Arc::new(data), &Settings::default()).unwrap()
}

pub(crate) fn data(table: &Table, files: &[(&str, Vec<u8>)]) -> GameData {
    let (mut packer, mut archive) = (Packer::new(), Vec::new());
    packer.set("test.gam", table.to_bytes().unwrap());
    for (name, bytes) in files {
        packer.set(name, bytes.clone());
    }
    packer.write_to(&mut archive).unwrap();
    GameData::new(Vfs::from_iter([Mount::from_bytes("test.hog", archive).unwrap()]), ["test.gam"])
}

/// Data in which the texture "Special" has these flags.
pub(crate) fn special(flags: TextureFlags) -> GameData {
    let mut table = Table::default();
    table.textures.push(TexturePage { name: "Special".into(), flags, ..TexturePage::default() });
    data(&table, &[])
}

pub(crate) fn built_in(file: &str) -> (Arc<Level>, Arc<GameData>) {
    let vfs =
        Vfs::from_iter([Mount::from_bytes(adit_data::MISSION_FILE, adit_data::MISSION).unwrap()]);
    let level = Level::parse(&vfs.read(file).unwrap()).unwrap().value;
    (Arc::new(level), Arc::new(GameData::new(vfs, ["adit.gam"])))
}

pub(crate) fn real(file: &str) -> Option<(Arc<Level>, Arc<GameData>)> {
    let bytes = adit_testkit::real_file(&format!("data/levels/{file}"))?;
    Some((Arc::new(Level::parse(&bytes).unwrap().value), Arc::default()))
}

pub(crate) fn hold(world: &mut World, seconds: f32, controls: Controls) {
    for _ in 0..(seconds / STEP_SECONDS).round() as u32 {
        world.step(&controls);
    }
}

pub(crate) fn wait(world: &mut World, seconds: f32) {
    hold(world, seconds, Controls::default());
}

pub(crate) fn forward() -> Controls {
    Controls::flying(Vec3::Z, Vec3::ZERO)
}

/// Flies the lines of a flight file.
pub(crate) fn try_fly(world: &mut World, lines: &str) -> Result<(), FlightError> {
    let input = FlightInput::parse(format!("adit-flight 1\n{lines}").as_bytes()).unwrap().value;
    Pilot::new(&input).fly(world)
}

#[track_caller]
pub(crate) fn fly(world: &mut World, lines: &str) {
    try_fly(world, lines).unwrap();
}

pub(crate) fn room_of(world: &World) -> Option<usize> {
    world.ship().location().room()
}

pub(crate) fn messages(world: &mut World) -> Vec<String> {
    let text = |happening| if let Happening::Message(m) = happening { Some(m.text) } else { None };
    world.take_happenings().into_iter().filter_map(text).collect()
}

pub(crate) fn sounds(world: &mut World) -> Vec<Sound> {
    let sound = |happening| if let Happening::SoundStarted(s) = happening { Some(s) } else { None };
    world.take_happenings().into_iter().filter_map(sound).collect()
}

#[track_caller]
pub(crate) fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}

type Answer = Box<dyn Fn(&mut World, Receiver, &mut Event) -> bool>;

/// Scripts that note every event but the intervals, answer it, and then act as the standard ones.
pub(crate) struct Listener {
    heard: RefCell<Vec<(Receiver, Event)>>,
    answer: Answer,
}

impl Listener {
    pub(crate) fn take(&self) -> Vec<(Receiver, Event)> {
        self.heard.take()
    }
}

impl Scripts for Listener {
    fn event(&self, world: &mut World, to: Receiver, event: &mut Event) -> bool {
        if !matches!(
            event,
            Event::Interval | Event::AiFrame | Event::AiNotice { notice: Notice::Drawn, .. }
        ) {
            self.heard.borrow_mut().push((to, *event));
        }
        (self.answer)(world, to, event) && StandardScripts.event(world, to, event)
    }
}

pub(crate) fn answer(
    world: &mut World,
    answer: impl Fn(&mut World, Receiver, &mut Event) -> bool + 'static,
) -> Rc<Listener> {
    let listener = Rc::new(Listener { heard: RefCell::default(), answer: Box::new(answer) });
    world.set_scripts(listener.clone());
    listener
}

/// Listens from after the first step.
pub(crate) fn listen(world: &mut World) -> Rc<Listener> {
    world.step(&Controls::default());
    answer(world, |_, _, _| true)
}
