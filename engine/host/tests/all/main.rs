//! The table, driven as a 32-bit module would drive it, from a plain vector of bytes.

use std::cell::RefCell;
use std::rc::Rc;

use adit_builder::{Builder, Shape};
use adit_host::{Abi, Answer, FUNCTION_COUNT, Fault, Guest, Home, Stack, function_name};
use adit_level::{Handle, ObjectType};
use adit_script::{Bytes, Osiris, Setup};
use adit_world::{Happening, Joint, Task, World};
use glam::{Vec3, vec3};

const SIZE: usize = 0x4000;
const STACK: u32 = 0x1001;
const RECORD: u32 = 0x2000;
const TEXT: u32 = 0x3000;
const JUNK: u8 = 0xA5;
/// What real modules leave above an argument of one byte.
const ABOVE: u32 = 0xDEAD_BE00;
const SET: u32 = ABOVE;
const GET: u32 = ABOVE | 1;

struct Flat(RefCell<Vec<u8>>);

impl Flat {
    fn with<T>(&self, at: u64, size: usize, act: impl FnOnce(&mut [u8]) -> T) -> Result<T, Fault> {
        let mut bytes = self.0.borrow_mut();
        let found = bytes.get_mut(at as usize..).and_then(|rest| rest.get_mut(..size));
        found.map(act).ok_or_else(|| Fault::new(format!("nothing is at {at:#x}")))
    }
}

impl Guest for Flat {
    fn abi(&self) -> Abi {
        Abi::Win32
    }

    fn read(&self, address: u64, into: &mut [u8]) -> Result<(), Fault> {
        self.with(address, into.len(), |bytes| into.copy_from_slice(bytes))
    }

    fn write(&self, address: u64, bytes: &[u8]) -> Result<(), Fault> {
        self.with(address, bytes.len(), |place| place.copy_from_slice(bytes))
    }

    fn place(&self, _: &Bytes) -> Option<u64> {
        Some(0x3800)
    }
}

struct Bench {
    world: World,
    host: Rc<Osiris>,
    home: Home,
    memory: Flat,
    guard: u32,
    ship: u32,
}

impl Bench {
    fn new() -> Self {
        let mut builder = Builder::new("Cell");
        builder.room(Shape::cuboid(Vec3::splat(-50.0), vec3(50.0, 50.0, 90.0), "Rock"));
        builder.start(Vec3::ZERO);
        builder.object(ObjectType::ROBOT, "Drone", vec3(30.0, 0.0, 0.0)).name = "Guard".into();
        builder.object(ObjectType::ROBOT, "Drone", vec3(-30.0, 0.0, 0.0)).name = "Twin".into();
        let level = builder.build().unwrap().into();
        let mut world = World::new(level, Default::default(), &Default::default()).unwrap();
        let host = Osiris::attach(&mut world, Setup::default()).unwrap();
        world.start();
        let file = adit_vfs::File::open(concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml"));
        let home = Home::new(file.unwrap(), None, Rc::default());
        let (guard, ship) = (world.find_object("Guard").unwrap().0, world.player().ship().0);
        Self { world, host, home, memory: Flat(vec![JUNK; SIZE].into()), guard, ship }
    }

    fn put(&self, address: u32, words: &[u32]) {
        let bytes: Vec<_> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        self.memory.write(address.into(), &bytes).unwrap();
    }

    fn word(&self, address: u32) -> u32 {
        let mut bytes = [0; 4];
        self.memory.read(address.into(), &mut bytes).unwrap();
        u32::from_le_bytes(bytes)
    }

    fn try_place(&mut self, place: usize, arguments: &[u32]) -> Result<Answer, Fault> {
        self.put(STACK, arguments);
        let (cx, memory) = (&mut self.host.context(&mut self.world), &self.memory);
        adit_host::call(place, cx, &self.home, memory, &mut Stack::new(memory, STACK.into()))
    }

    fn try_call(&mut self, name: &str, arguments: &[u32]) -> Result<Answer, Fault> {
        let place = (0..FUNCTION_COUNT).find(|place| function_name(*place) == Some(name));
        self.try_place(place.expect(name), arguments)
    }

    fn call(&mut self, name: &str, arguments: &[u32]) -> Answer {
        self.try_call(name, arguments).unwrap()
    }
}

#[test]
fn structures_have_the_layout_of_windows() {
    let mut bench = Bench::new();
    let (guard, record) = (bench.guard, |offset| RECORD + offset);
    bench.put(record(44), &[guard]);
    bench.put(record(608), &[12.5f32, 0.25, 0.5, 0.75].map(f32::to_bits));
    bench.call("MSafe_CallFunction", &[ABOVE | 59, RECORD]);
    bench.call("MSafe_CallFunction", &[ABOVE | 23, RECORD]);
    let light = bench.world.object(Handle(guard)).unwrap().light;
    assert_eq!((light.radius, light.color), (Some(12.5), Some(vec3(0.25, 0.5, 0.75))));

    bench.memory.write(record(278).into(), b"Entry\0").unwrap();
    bench.memory.write(record(664).into(), b"Headline\0").unwrap();
    bench.call("MSafe_CallFunction", &[155, RECORD]);
    assert_eq!(bench.world.message_log(), [("Headline".into(), "Entry".into())]);

    bench.put(TEXT, &[1, 0, guard]);
    bench.put(record(588), &[1, 0, TEXT]);
    bench.call("MSafe_CallFunction", &[74, RECORD]);
    let robots = bench.world.objects().filter(|it| it.is_present() && !it.name.is_empty());
    assert_eq!(robots.map(|robot| &*robot.name).collect::<Vec<_>>(), ["Guard"]);

    bench.memory.write(TEXT.into(), b"The end\0").unwrap();
    bench.put(RECORD, &[5, 0, 0, TEXT, 0, 0, 2f32.to_bits()]);
    bench.call("Cine_StartCanned", &[RECORD]);
    let (scene, _) = bench.world.cut_scene().unwrap();
    assert_eq!((&*scene.caption, scene.seconds), ("The end", 2.0));
}

#[test]
fn arguments_and_results_follow_the_convention_of_windows() {
    let mut bench = Bench::new();
    let (guard, ship) = (bench.guard, bench.ship);
    assert_eq!(bench.call("AI_GetRoomPathPoint", &[RECORD, 0]), Answer::Word(RECORD.into()));
    let point = bench.world.level().rooms[0].path_point.to_array().map(f32::to_bits);
    assert_eq!([0, 4, 8].map(|offset| bench.word(RECORD + offset)), point);
    assert_eq!(bench.call("Game_GetFrameTime", &[]), Answer::Float(1.0 / 60.0));
    assert_eq!(bench.call("Obj_GetAttachParent", &[guard]), Answer::Word(u64::MAX));

    bench.call("Obj_Ghost", &[guard, ABOVE]);
    bench.call("Obj_Value", &[guard, GET, ABOVE | 27, TEXT + 1, 0]);
    assert_eq!(bench.word(TEXT).to_le_bytes(), [JUNK, 0, JUNK, JUNK]);
    assert!(!bench.world.object(Handle(guard)).unwrap().ghost);

    let share = 0.75f64.to_bits();
    let goal =
        [guard, 8, 1, 1f32.to_bits(), 77, 0, ship, 2, 5, share as u32, (share >> 32) as u32, 0, 1];
    assert_eq!(bench.call("AI_AddGoal", &goal), Answer::Word(1));
    let task = bench.world.object(Handle(guard)).unwrap().ai.errand(1).unwrap().task;
    assert!(matches!(task, Task::Dock { point: 2, joint: Joint::Radius(0.75), .. }), "{task:?}");
}

#[test]
fn missiles_are_counted_and_what_is_gone_has_the_type_255() {
    let mut bench = Bench::new();
    let (ship, before) = (bench.ship, bench.world.player().missiles());
    for (added, expected) in [(3, before + 3), (-2, before + 1), (-100, 0)] {
        bench.put(RECORD, &[i32::cast_unsigned(added)]);
        bench.call("Player_Value", &[ship, SET, 7, RECORD, 10]);
        bench.call("Player_Value", &[ship, GET, 7, RECORD, 10]);
        assert_eq!(bench.word(RECORD), expected);
    }
    bench.call("Obj_Value", &[0x7F578, GET, 1, RECORD, 0]);
    bench.call("Obj_Value", &[0x7F578, GET, 0, RECORD + 4, 0]);
    assert_eq!([bench.word(RECORD), bench.word(RECORD + 4)], [255, 0xA5A5_A5A5]);
    bench.memory.write(TEXT.into(), b"None such\0").unwrap();
    assert_eq!(bench.call("Obj_FindType", &[TEXT]), Answer::Word(255));
}

#[test]
fn a_bad_address_fails_the_call_and_names_the_function() {
    let mut bench = Bench::new();
    let fault = bench.try_call("Obj_Value", &[bench.guard, GET, 3, SIZE as u32 - 8, 0]);
    assert_eq!(fault.unwrap_err().to_string(), "in Obj_Value, nothing is at 0x3ff8");
    assert!(bench.try_place(255, &[]).is_err());
    bench.call("Player_AddHudMessage", &[bench.ship, 0]);
    assert!(matches!(bench.world.happenings().last(), Some(Happening::Message(_))));
}

#[test]
fn no_function_minds_what_it_is_given() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..8 {
        let mut bench = Bench::new();
        let likely =
            [0, 0, 1, 2, 3, bench.guard, bench.guard, bench.ship, RECORD, RECORD, u32::MAX];
        let word = |random: &mut fastrand::Rng| match random.u8(..8) {
            0 => random.u32(..),
            1 => random.u32(..60),
            2 => (random.f32() * 80.0).to_bits(),
            _ => likely[random.usize(..likely.len())],
        };
        for round in 0..1500 {
            bench.put(RECORD, &[(); 230].map(|()| word(&mut random)));
            let mut arguments = [(); 14].map(|()| word(&mut random));
            // The functions that stand for many operations or values get half of the calls.
            let place = match random.u8(..4) {
                0 => {
                    (arguments[0], arguments[1]) = (random.u32(..256), RECORD);
                    random.usize(1..=2)
                }
                1 => {
                    (arguments[2], arguments[3]) = (random.u32(..55), RECORD);
                    random.choice([10, 30, 61, 62, 69]).unwrap()
                }
                _ => random.usize(..FUNCTION_COUNT),
            };
            let _ = bench.try_place(place, &arguments);
            if round % 100 == 0 {
                bench.world.step(&Default::default());
                bench.world.scene(0.5);
            }
        }
        assert!(bench.world.objects().all(|object| object.position().is_finite()));
    }
}

#[test]
fn beside_the_module_only_its_texts_can_be_read() {
    let (folder, mut bench) = (tempfile::tempdir().unwrap(), Bench::new());
    for name in ["cell.dll", "cell_GER.msg", "diary.txt"] {
        std::fs::write(folder.path().join(name), "a=b").unwrap();
    }
    let file = adit_vfs::File::open(folder.path().join("cell.dll")).unwrap();
    bench.home = Home::new(file, None, Rc::default());
    let opens = ["cell_GER.msg", "diary.txt", "c:cell_GER.msg"].map(|name| {
        bench.memory.write(TEXT.into(), format!("rb\0{name}\0").as_bytes()).unwrap();
        bench.call("File_Open", &[TEXT + 3, TEXT]) != Answer::Word(0)
    });
    assert_eq!(opens, [true, false, false]);
}
