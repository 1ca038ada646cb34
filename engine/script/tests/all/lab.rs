//! A level with one of everything, and a way to run scripts in it.

use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use adit_assets::GameData;
use adit_builder::{Builder, Opening, Pose, Shape};
use adit_dallas::Program;
use adit_formats::messages::Messages;
use adit_level::{
    AnchorKind, Generator, GoalFlags, GoalItemKind, Handle, Level, Location, ObjectType,
    PortalFlags, Product,
};
use adit_scene::Scene;
use adit_script::{Interpreter, Osiris, Setup, TraceDetail};
use adit_world::{Controls, Happening, Object, STEPS_PER_SECOND, Settings, World};
use glam::{Vec3, vec3};

pub(crate) const HALL: usize = 0;
pub(crate) const ANNEX: usize = 1;
pub(crate) const VAULT: usize = 2;
pub(crate) const LOCK: usize = 3;

/// The ship starts in the Hall, facing the trigger Wire and beyond it the door Hatch. The Annex
/// is open on its right, and the Vault is behind a pane on its left, at the Vault's portal 0.
pub(crate) static LEVEL: LazyLock<Arc<Level>> = LazyLock::new(|| {
    let mut lab = Builder::new("Lab");
    let rooms = [
        ("Hall", vec3(-60.0, -40.0, -60.0), vec3(60.0, 40.0, 60.0)),
        ("Annex", vec3(60.0, -30.0, -30.0), vec3(160.0, 30.0, 30.0)),
        ("Vault", vec3(-160.0, -30.0, -30.0), vec3(-60.0, 30.0, 30.0)),
        ("Lock", vec3(-15.0, -15.0, 60.0), vec3(15.0, 15.0, 80.0)),
        ("Yard", vec3(-40.0, -40.0, 80.0), vec3(40.0, 40.0, 160.0)),
    ];
    let [.., yard] =
        rooms.map(|(name, low, high)| lab.named_room(name, Shape::cuboid(low, high, "Rock")));
    lab.join_with(ANNEX, HALL, &Opening::default().flagged(PortalFlags::REMOVABLE));
    lab.join_in_turn(&[HALL, LOCK, yard]);
    lab.join_with(HALL, VAULT, &Opening::pane("Glass"));
    lab.start(vec3(0.0, 0.0, -30.0));
    lab.start(vec3(0.0, 0.0, 120.0));
    lab.door(LOCK, "Slab", vec3(0.0, 0.0, 70.0)).name = "Hatch".into();
    let objects = [
        ("Bot", ObjectType::ROBOT, "Drone", Pose::at(vec3(30.0, 0.0, 0.0)).facing(Vec3::ZERO)),
        ("Twin", ObjectType::ROBOT, "Drone", Pose::at(vec3(140.0, 0.0, 20.0))),
        ("Crate", ObjectType::CLUTTER, "Box", Pose::at(vec3(-30.0, 0.0, 0.0))),
        ("Gem", ObjectType::POWERUP, "Jewel", Pose::at(vec3(0.0, 28.0, 0.0))),
        ("Boost", ObjectType::POWERUP, "Shield", Pose::at(vec3(0.0, -28.0, 0.0))),
        ("Pad", ObjectType::CAMERA, "", Pose::at(vec3(100.0, 0.0, -20.0))),
        ("Eye", ObjectType::CAMERA, "", Pose::at(vec3(-100.0, 0.0, 0.0)).facing(Vec3::ZERO)),
    ];
    for (name, object_type, kind, pose) in objects {
        lab.object(object_type, kind, pose).name = name.into();
    }
    let corners = [(-12.0, 12.0), (12.0, 12.0), (12.0, -12.0), (-12.0, -12.0)];
    lab.floating_trigger("Wire", HALL, &corners.map(|(x, y)| vec3(x, y, -10.0)));
    lab.path("Route", &[vec3(40.0, 0.0, 0.0), vec3(40.0, 0.0, 40.0), vec3(40.0, 25.0, 40.0)]);
    lab.goal("Enter", GoalFlags::BY_ENTERING, GoalItemKind::ROOM, ANNEX);
    lab.goal("Leave", GoalFlags::BY_ENTERING, GoalItemKind::ROOM, yard);
    lab.level_mut().generators.push(Generator {
        name: "Forge".into(),
        anchor_kind: AnchorKind::ROOM,
        anchor: ANNEX as i32,
        position: vec3(120.0, 15.0, 0.0),
        location: Location::Room(ANNEX),
        products: vec![Product {
            kind: "Drone".into(),
            seconds: 0.1,
            priority: 1,
            most: -1,
            made: 0,
        }],
        products_used: 1,
        total: 1,
        most_alive: -1,
        speed: 1.0,
        ..Generator::default()
    });
    Arc::new(lab.build().unwrap())
});

pub(crate) fn world() -> World {
    thread_local! {
        static FRESH: World =
            World::new(LEVEL.clone(), Arc::new(GameData::empty()), &Settings::default()).unwrap();
    }
    FRESH.with(World::clone)
}

/// The scripts in `text`, in which `$P` is the player. The text of each message is its name.
pub(crate) fn interpreter(text: &str) -> Interpreter {
    let source = format!("adit-dallas 1\n{text}").replace("$P", r#"qPlayerClosest("Bot", none)"#);
    let program =
        Program::parse(source.as_bytes()).unwrap_or_else(|e| panic!("{e}\n{source}")).value;
    let mut messages = Messages::default();
    for name in program.messages() {
        messages.insert(name, name);
    }
    Interpreter::new("lab", program, messages)
}

pub(crate) fn at_start(body: &str) -> String {
    format!("script 0 \"Start\" when level start do\n{body}\nend\n")
}

pub(crate) fn forward() -> Controls {
    Controls::flying(Vec3::Z, Vec3::ZERO)
}

pub(crate) struct Run {
    pub(crate) world: World,
    pub(crate) host: Rc<Osiris>,
    pub(crate) happenings: Vec<Happening>,
}

impl Run {
    pub(crate) fn new(text: &str) -> Self {
        Self::with(world(), Setup::with_level_module(interpreter(text)))
    }

    pub(crate) fn with(mut world: World, mut setup: Setup) -> Self {
        setup.trace.get_or_insert(TraceDetail::Events);
        let host = Osiris::attach(&mut world, setup).unwrap();
        world.start();
        let happenings = world.take_happenings();
        Self { world, host, happenings }
    }

    pub(crate) fn fly(&mut self, controls: &Controls, seconds: f32) -> &mut Self {
        for _ in 0..(seconds * STEPS_PER_SECOND as f32).round() as u32 {
            self.world.step(controls);
            self.happenings.extend(self.world.take_happenings());
        }
        self
    }

    pub(crate) fn wait(&mut self, seconds: f32) -> &mut Self {
        self.fly(&Controls::default(), seconds)
    }

    pub(crate) fn handle(&self, name: &str) -> Handle {
        LEVEL.objects.iter().find(|object| object.name.matches(name)).unwrap().handle
    }

    pub(crate) fn object(&self, name: &str) -> Option<&Object> {
        self.world.object(self.handle(name))
    }

    /// How far an object is from a point.
    pub(crate) fn distance(&self, name: &str, point: Vec3) -> f32 {
        self.object(name).unwrap().position().distance(point)
    }

    pub(crate) fn scene(&self) -> Scene {
        self.world.scene(1.0)
    }

    pub(crate) fn drawn(&self, name: &str) -> Option<adit_scene::Object> {
        let placed = LEVEL.objects.iter().position(|object| object.name.matches(name));
        self.scene().objects.into_iter().find(|object| object.placed == placed)
    }

    pub(crate) fn messages(&self) -> Vec<&str> {
        let texts = self.happenings.iter().filter_map(|happening| match happening {
            Happening::Message(message) => Some(message.text.as_str()),
            _ => None,
        });
        texts.collect()
    }

    pub(crate) fn said(&self, text: &str) -> bool {
        self.messages().contains(&text)
    }

    pub(crate) fn saw(&self, test: impl Fn(&Happening) -> bool) -> bool {
        self.happenings.iter().any(test)
    }
}
