//! The processor time that a step takes with many robots, in a generated maze of 400 rooms.
//! With the argument `fight`, only that is run.

use std::sync::Arc;

use adit_assets::GameData;
use adit_formats::model::{Model, ModelBattery, ModelPoint};
use adit_formats::table::{AiSenses, GenericFlags, GenericPage, MovementClass, ObjectClass, Table};
use adit_level::Level;
use adit_vfs::{Mount, Packer, Vfs};
use adit_world::{
    AiFlags, AiGoalFlags, AiType, Controls, Handle, Location, ObjectType, Pose, SHOT, Settings,
    World,
};
use cpu_time::ThreadTime;
use glam::{Mat3, Vec3};

const ROBOT: &str = "Fighter";
const WEAPON: &str = "Laser";
const ROOMS: usize = 400;
const FACES: usize = 20_000;
const STEPS: usize = 3000;
const FIGHTERS: usize = 200;
const SHOTS: usize = 500;
/// The fight takes place in so many rooms around the ship.
const ARENA_ROOMS: usize = 40;

struct Maze {
    level: Arc<Level>,
    data: Arc<GameData>,
    random: fastrand::Rng,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut level = adit_builder::generate::corridors(ROOMS, FACES, 1).build()?;
    let data = Arc::new(data()?);
    let textures = adit_world::boa_textures(&level, &data);
    adit_boa::Table::build(&mut level, &textures)?;
    let mut maze = Maze { level: Arc::new(level), data, random: fastrand::Rng::with_seed(1) };
    if !std::env::args().any(|word| word == "fight") {
        let few = report("100 travellers", maze.travel(100)?);
        let many = report("1,000 travellers", maze.travel(1000)?);
        println!("ten times the robots cost {:.1} times as much (target: at most 15)", many / few);
    }
    maze.random.seed(1);
    report("200 alert robots and 500 shots", maze.fight()?);
    println!("target for the fight: a mean of at most 1 ms, and 999 steps in 1,000 within 4 ms");
    Ok(())
}

/// The built-in mission, with an attacker that fires, dodges, and avoids friends and walls.
fn data() -> Result<GameData, Box<dyn std::error::Error>> {
    let mission = || Mount::from_bytes(adit_data::MISSION_FILE, adit_data::MISSION);
    let mut model = Model::parse(&Vfs::from_iter([mission()?]).read("adit-digger.oof")?)?.value;
    model.guns = vec![ModelPoint { submodel: 0, position: Vec3::Z * 4.0, direction: Vec3::Z }];
    model.batteries = vec![ModelBattery { guns: vec![0], turrets: Vec::new() }];
    let mut page = GenericPage {
        class: ObjectClass::ROBOT,
        name: ROBOT.into(),
        model: "fighter.oof".into(),
        flags: GenericFlags::HAS_AI | GenericFlags::HAS_PHYSICS,
        ..GenericPage::default()
    };
    (page.physics.mass, page.physics.drag) = (20.0, 20.0);
    let battery = &mut page.batteries[0];
    (battery.steps[0].gun_mask, battery.steps[0].wait, battery.weapons[0]) =
        (1, 1.0, WEAPON.into());
    page.change_ai(|ai| {
        ai.flags = AiFlags::CHOOSES_TARGET | AiFlags::FIRES | AiFlags::DODGES;
        ai.flags |= AiFlags::AVOIDS_FRIENDS | AiFlags::AVOIDS_WALLS;
        (ai.ai_type, ai.movement, ai.senses) =
            (AiType::ATTACKER, MovementClass::FLYING, AiSenses::all());
        (ai.max_speed, ai.acceleration, ai.turn_rate) = (30.0, 90.0, 30_000.0);
        (ai.attack_speed, ai.dodge_speed, ai.dodge_chance, ai.aggression) = (1.0, 1.0, 0.5, 0.5);
        (ai.field_of_view, ai.circle_distance, ai.friend_distance) = (-1.0, 30.0, 4.0);
    });
    let (mut table, mut packer, mut archive) = (Table::default(), Packer::new(), Vec::new());
    table.generics.push(page);
    packer.set("fighter.gam", table.to_bytes()?);
    packer.set("fighter.oof", model.to_bytes()?);
    packer.write_to(&mut archive)?;
    let vfs = Vfs::from_iter([mission()?, Mount::from_bytes("fighter.hog", archive)?]);
    Ok(GameData::new(vfs, ["adit.gam", "fighter.gam"]))
}

impl Maze {
    /// A world with robots that cannot die, spread evenly over some rooms.
    fn world(
        &mut self,
        count: usize,
        rooms: impl Fn(&World) -> Vec<usize>,
    ) -> Option<(World, Vec<Handle>)> {
        let mut world =
            World::new(self.level.clone(), self.data.clone(), &Settings::default()).ok()?;
        let mut robots = Vec::new();
        for &room in rooms(&world).iter().cycle().take(count) {
            let offset = Vec3::from([(); 3].map(|()| self.random.f32() * 16.0 - 8.0));
            let pose = Pose::new(self.level.rooms[room].path_point + offset, Mat3::IDENTITY);
            let robot = world.create(ObjectType::ROBOT, ROBOT, pose, Location::Room(room), None)?;
            robots.push(robot);
        }
        Some((world, robots))
    }

    /// Each robot is sent to a random room, and to another when it gets there.
    fn travel(&mut self, count: usize) -> Result<Vec<f64>, &'static str> {
        let scattered = |_: &World| (0..ROOMS).map(|room| room * 7 % ROOMS).collect();
        let (mut world, robots) = self.world(count, scattered).ok_or("no room for the robots")?;
        Ok(time_steps(&mut world, |world| {
            for &robot in &robots {
                if world.ai(robot).is_some_and(|ai| ai.goal(3).is_none()) {
                    let flags = AiGoalFlags::KEEPS_AWARE | AiGoalFlags::FACE_VELOCITY;
                    world.send_to_room(robot, self.random.usize(..ROOMS), 3, 0, flags);
                }
            }
        }))
    }

    /// The robots hunt the ship, always knowing where it is, and their shots are topped up.
    fn fight(&mut self) -> Result<Vec<f64>, &'static str> {
        let arena = |world: &World| {
            let start = world.ship().location().room().unwrap_or_default();
            let mut rooms: Vec<_> = (0..ROOMS).collect();
            rooms.sort_by_key(|&room| world.boa().route(start, room).map(|route| route.len()));
            rooms[..ARENA_ROOMS].to_vec()
        };
        let (mut world, robots) = self.world(FIGHTERS, arena).ok_or("no room for the robots")?;
        Ok(time_steps(&mut world, |world| {
            let (now, ship) = (world.time(), world.ship().position());
            for &robot in &robots {
                if let Some(ai) = world.ai_mut(robot) {
                    ai.settings.flags |= AiFlags::STAYS_AWARE;
                    (ai.heard_time, ai.remembered_point) = (now, ship);
                }
            }
            for _ in world.objects().filter(|object| object.object_type() == SHOT).count()..SHOTS {
                world.fire(robots[self.random.usize(..FIGHTERS)], WEAPON, None);
            }
        }))
    }
}

/// The milliseconds of each step. What `prepare` does before each is not counted.
fn time_steps(world: &mut World, mut prepare: impl FnMut(&mut World)) -> Vec<f64> {
    let step = |_| {
        prepare(world);
        world.player_mut().invulnerable_seconds = 1.0;
        let began = ThreadTime::now();
        world.step(&Controls::default());
        world.take_happenings();
        began.elapsed().as_secs_f64() * 1000.0
    };
    (0..STEPS).map(step).collect()
}

fn report(what: &str, mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    let (mean, high) =
        (times.iter().sum::<f64>() / times.len() as f64, times[times.len() * 999 / 1000]);
    println!("{what}: mean {mean:.3} ms, 99.9th percentile {high:.3} ms");
    mean
}
