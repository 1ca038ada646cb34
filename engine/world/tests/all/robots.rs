//! What the traces of the running game do not cover.

use std::sync::Arc;

use adit_formats::model::{
    Corner, Face, Material, Model, ModelBattery, ModelPoint, Submodel, Vertex,
};
use adit_formats::table::{
    AiSenses, AiSettings, AnimationRange, BatteryFlags, GenericFlags, GenericPage, MovementClass,
    ObjectClass,
};
use adit_level::{
    DoorFlags, GoalFlags, GoalItemKind, NavigationEdge, NavigationGraph, NavigationNode,
};

use crate::support::*;

const AWAKE: AiGoalFlags = AiGoalFlags::KEEPS_AWARE.union(AiGoalFlags::FACE_VELOCITY);

/// An octahedron of radius 4, with a gun at its nose.
fn model() -> Vec<u8> {
    let tips = Vec3::AXES.into_iter().flat_map(|axis| [axis * 4.0, axis * -4.0]);
    let vertices: Vec<_> = tips.map(|position| Vertex { position, ..Vertex::default() }).collect();
    let face = |octant: usize| {
        let mut corners = [0, 1, 2].map(|axis| 2 * axis + (octant >> axis & 1));
        if octant.count_ones() % 2 == 1 {
            corners.reverse();
        }
        let normal = corners.iter().map(|&at| vertices[at].position).sum::<Vec3>().normalize();
        let corners = corners.map(|vertex| Corner { vertex, ..Corner::default() }).into();
        Face { normal, material: Material::Texture(0), corners }
    };
    let body = Submodel { faces: (0..8).map(face).collect(), vertices, ..Submodel::default() };
    let model = Model {
        radius: 4.0,
        textures: vec!["Rock".into()],
        submodels: vec![body],
        guns: vec![ModelPoint { submodel: 0, position: Vec3::Z * 4.0, direction: Vec3::Z }],
        batteries: vec![ModelBattery { guns: vec![0], turrets: Vec::new() }],
        ..Model::default()
    };
    model.to_bytes().unwrap()
}

/// A flier that sees all round and has the pilot as its target, but does nothing about it.
pub(crate) fn page(change: impl FnOnce(&mut AiSettings)) -> GenericPage {
    let mut page = GenericPage {
        class: ObjectClass::ROBOT,
        name: "Bot".into(),
        model: "bot.oof".into(),
        hit_points: 100,
        flags: GenericFlags::HAS_AI | GenericFlags::HAS_PHYSICS | GenericFlags::DESTROYABLE,
        ..GenericPage::default()
    };
    (page.physics.mass, page.physics.drag) = (20.0, 20.0);
    let battery = &mut page.batteries[0];
    (battery.steps[0].gun_mask, battery.steps[0].wait, battery.weapons[0]) =
        (1, 0.5, "Laser".into());
    page.change_ai(|ai| {
        (ai.flags, ai.senses) = (AiFlags::CHOOSES_TARGET, AiSenses::all());
        (ai.max_speed, ai.acceleration, ai.turn_rate) = (30.0, 90.0, 30_000.0);
        (ai.attack_speed, ai.dodge_speed, ai.flee_speed) = (1.0, 1.0, 1.0);
        (ai.field_of_view, ai.hearing, ai.aggression, ai.circle_distance) = (-1.0, 1.0, 0.5, 5.0);
        ai.movement = MovementClass::FLYING;
        change(ai);
    });
    page
}

pub(crate) fn play_level(level: Level, page: GenericPage, difficulty: usize) -> World {
    let (mut table, mut settings) = (Table::default(), Settings::default());
    table.generics.push(page);
    settings.difficulty = difficulty;
    World::new(Arc::new(level), Arc::new(data(&table, &[("bot.oof", model())])), &settings).unwrap()
}

pub(crate) fn play<const N: usize>(
    mut builder: Builder,
    page: GenericPage,
    at: [Vec3; N],
) -> (World, [Handle; N]) {
    let bots = at.map(|at| place(&mut builder, ObjectType::ROBOT, "Bot", at));
    (play_level(builder.build().unwrap(), page, 2), bots)
}

pub(crate) fn ai(world: &World, bot: Handle) -> &Ai {
    world.ai(bot).unwrap()
}

pub(crate) fn position(world: &World, bot: Handle) -> Vec3 {
    world.object(bot).unwrap().position()
}

pub(crate) fn send(world: &mut World, bot: Handle, task: Task) {
    assert_eq!(world.add_goal(bot, 3, AiGoal::new(task, 1, AWAKE)), Some(3));
}

/// Where a robot is after each step of some seconds.
pub(crate) fn trail(world: &mut World, bot: Handle, seconds: f32) -> Vec<Vec3> {
    let step = |_| {
        world.step(&Controls::default());
        position(world, bot)
    };
    (0..(seconds / STEP_SECONDS) as u32).map(step).collect()
}

fn shots_in(world: &mut World, seconds: f32) -> Vec<Vec3> {
    let mut directions = std::collections::BTreeMap::new();
    for _ in 0..(seconds / STEP_SECONDS) as u32 {
        world.step(&Controls::default());
        for shot in world.objects().filter(|object| object.object_type() == SHOT) {
            directions.insert(shot.handle(), shot.velocity);
        }
    }
    directions.into_values().collect()
}

#[test]
fn a_robot_that_dodges_gets_out_of_the_way_of_a_shot() {
    for dodges in [false, true] {
        let page = page(|ai| {
            ai.flags.set(AiFlags::DODGES, dodges);
            ai.dodge_chance = 1.0;
        });
        let (mut world, [bot]) = play(hall(), page, [Vec3::Z * 300.0]);
        wait(&mut world, 1.5);
        world.fire(world.player().ship(), "Laser", None).unwrap();
        wait(&mut world, 2.0);
        assert_eq!(world.object(bot).unwrap().shields == 100.0, dodges);
        assert_eq!(position(&world, bot).truncate().length() > 8.0, dodges);
    }
}

#[test]
fn a_cautious_robot_flees_for_a_while_when_it_is_hurt() {
    for caution in [0.0, 1.0] {
        let page = page(|ai| (ai.self_preservation, ai.flee_speed) = (caution, 2.0));
        let (mut world, [bot]) = play(corridor(&[-20.0, 100.0, 900.0]), page, [Vec3::Z * 50.0]);
        wait(&mut world, 1.5);
        world.damage(bot, Damage::new(30.0, DamageKind::Scripted));
        wait(&mut world, 5.0);
        assert_eq!(ai(&world, bot).current_goal(), (caution > 0.0).then_some(3));
        assert_near(world.object(bot).unwrap().velocity.length(), 60.0 * caution, 0.1);
        world.object_mut(bot).unwrap().shields = 100.0;
        wait(&mut world, 15.0);
        assert_eq!(ai(&world, bot).current_goal(), None);
    }
}

#[test]
fn robots_keep_away_from_friends_and_walls_if_their_page_says_so() {
    for avoids in [false, true] {
        let crowd = page(|ai| {
            ai.flags.set(AiFlags::AVOIDS_FRIENDS, avoids);
            ai.friend_distance = 20.0;
        });
        let (mut world, [a, b]) =
            play(hall(), crowd, [vec3(-5.0, 0.0, 90.0), vec3(5.0, 0.0, 90.0)]);
        wait(&mut world, 3.0);
        assert_eq!(position(&world, a).distance(position(&world, b)) > 28.0, avoids);

        let hugger = page(|ai| ai.flags.set(AiFlags::AVOIDS_WALLS, avoids));
        let (mut world, [bot]) = play(corridor(&[-20.0, 400.0]), hugger, [vec3(15.5, 0.0, 30.0)]);
        send(&mut world, bot, Task::Guard(vec3(15.5, 0.0, 380.0), Location::Room(0)));
        wait(&mut world, 5.0);
        assert_eq!(position(&world, bot).x < 14.5, avoids);
    }
}

#[test]
fn navigation_nodes_lead_round_a_pillar_once_they_are_verified() {
    for verified in [false, true] {
        let mut builder = Builder::new("Pillar");
        let room = Shape::cuboid(vec3(-80.0, -20.0, -40.0), vec3(80.0, 20.0, 200.0), "Rock");
        builder.room(
            room.fill(Brush::cuboid(vec3(-40.0, -20.0, 80.0), vec3(40.0, 20.0, 100.0)), "Rock"),
        );
        builder.start(Vec3::Z * -30.0);
        let bot = place(&mut builder, ObjectType::ROBOT, "Bot", Vec3::Z * 20.0);
        let mut level = builder.build().unwrap();
        let points = [
            vec3(0.0, 0.0, 40.0),
            vec3(60.0, 0.0, 65.0),
            vec3(60.0, 0.0, 115.0),
            vec3(0.0, 0.0, 150.0),
        ];
        let node = |at: usize| {
            let edge = |to: usize| NavigationEdge {
                node: to as u8,
                cost: 50,
                max_radius: 9.0,
                ..Default::default()
            };
            let edges = (0..4).filter(|to| at.abs_diff(*to) == 1).map(edge).collect();
            NavigationNode { position: points[at], edges }
        };
        level.navigation =
            Some(NavigationGraph { places: vec![Some((0..4).map(node).collect())], verified });
        level.rooms.get_mut(0).unwrap().path_point = Vec3::Z * 40.0;
        let mut world = play_level(level, page(|_| {}), 2);
        send(&mut world, bot, Task::GoTo(Destination::Point(Vec3::Z * 180.0, Location::Room(0))));
        let has_arrived = trail(&mut world, bot, 15.0).iter().any(|at| at.z > 170.0);
        assert_eq!((has_arrived, ai(&world, bot).goal(3).is_none()), (verified, verified));
    }
}

#[test]
fn a_goal_behind_a_locked_door_never_fails_and_is_reached_once_the_door_is_unlocked() {
    let (builder, door) = crate::doors::doorway();
    let (mut world, [bot]) = play(builder, page(|_| {}), [vec3(0.0, 0.0, 20.0)]);
    world.door_mut(door).unwrap().flags.insert(DoorFlags::LOCKED);
    world.send_to_room(bot, 2, 3, 1, AWAKE).unwrap();
    wait(&mut world, 6.0);
    assert!(ai(&world, bot).goal(3).is_some() && !world.can_reach(bot, Location::Room(2)));
    world.door_mut(door).unwrap().flags.remove(DoorFlags::LOCKED);
    wait(&mut world, 12.0);
    assert_eq!(
        (world.object(bot).unwrap().location(), ai(&world, bot).goal(3)),
        (Location::Room(2), None)
    );
}

#[test]
fn outdoors_a_walker_stops_at_a_cliff_and_a_wanderer_keeps_its_height() {
    let outdoors = |page, height| {
        let mut builder = Builder::new("Cliff");
        builder.ground(|at| {
            50.0 + 0.2 * (at.y - 2000.0).clamp(0.0, 100.0) + if at.y > 2200.0 { 100.0 } else { 0.0 }
        });
        builder.room(
            Shape::open_air()
                .fill(Brush::cuboid(vec3(100.0, 50.0, 100.0), vec3(120.0, 70.0, 120.0)), "Rock"),
        );
        builder.start(vec3(2000.0, 80.0, 1900.0));
        play(builder, page, [vec3(2000.0, height, 1980.0)])
    };
    let (mut world, [bot]) = outdoors(page(|ai| ai.movement = MovementClass::WALKING), 55.0);
    let beyond = world.locate(vec3(2000.0, 180.0, 2300.0), Location::Terrain(0)).unwrap();
    send(&mut world, bot, Task::Guard(vec3(2000.0, 75.0, 2300.0), beyond));
    for at in trail(&mut world, bot, 12.0).into_iter().skip(5) {
        assert_near(at.y - world.level().terrain.height_at(at).unwrap(), 4.0, 0.2);
    }
    assert!((2170.0..2200.0).contains(&position(&world, bot).z));

    let wanderer = page(|ai| {
        (ai.ai_type, ai.lowest_height, ai.highest_height) = (AiType::STALKER, 20.0, 60.0)
    });
    let (mut world, [bot]) = outdoors(wanderer, 90.0);
    wait(&mut world, 1.0);
    let Task::Wander(Some((to, _))) = ai(&world, bot).goal(1).unwrap().task else { panic!() };
    assert_near(to.y - world.level().terrain.height_at(to).unwrap(), 40.0, 0.01);
    assert!(world.object(bot).unwrap().velocity.angle_between(to - position(&world, bot)) < 0.01);
}

#[test]
fn the_difficulty_scales_speed_sight_and_spread() {
    for (difficulty, speed) in [21.0, 24.0, 30.0, 33.0, 36.0].into_iter().enumerate() {
        let mut builder = corridor(&[-20.0, 100.0, 900.0]);
        let bot = builder.object(ObjectType::ROBOT, "Bot", Vec3::Z * 480.0).handle;
        let gunner = page(|ai| (ai.flags, ai.ai_type) = (ai.flags | AiFlags::FIRES, AiType::GUARD));
        let mut world = play_level(builder.build().unwrap(), gunner, difficulty);
        world.player_mut().invulnerable_seconds = 100.0;
        wait(&mut world, 1.5);
        assert_near(ai(&world, bot).max_speed, speed, 0.01);
        assert_eq!(ai(&world, bot).is_alert(), difficulty >= 2, "the range is 500 times a factor");
        world.ai_mut(bot).unwrap().awareness = 100.0;
        wait(&mut world, 6.0);
        let shots = shots_in(&mut world, 10.0);
        let widest = shots.iter().map(|shot| shot.angle_between(Vec3::NEG_Z)).fold(0.0, f32::max);
        let range = [8.0..21.0, 3.5..11.0, 0.0..1.1][difficulty.min(2)].clone();
        assert!(shots.len() >= 19 && range.contains(&widest.to_degrees()), "{difficulty} {widest}");
    }
}

#[test]
fn a_cloaked_pilot_is_not_seen_but_is_heard() {
    let (mut world, [bot]) = play(hall(), page(|_| {}), [Vec3::Z * -50.0]);
    world.ship_mut().cloak_seconds = 100.0;
    wait(&mut world, 3.0);
    world.make_noise(40.0);
    assert_eq!(ai(&world, bot).awareness, 0.0);
    world.make_noise(60.0);
    assert_eq!(
        (ai(&world, bot).awareness, ai(&world, bot).remembered_point),
        (60.0, world.ship().position())
    );
    wait(&mut world, 28.0);
    assert_eq!(ai(&world, bot).awareness, 0.0);
}

#[test]
fn a_rebel_fights_the_company_which_fights_back() {
    let fighter = page(|ai| {
        (ai.flags, ai.ai_type) = (ai.flags | AiFlags::FIRES, AiType::GUARD);
        (ai.circle_distance, ai.aggression) = (40.0, 1.0);
    });
    let (mut world, [rebel, other]) =
        play(hall(), fighter, [vec3(900.0, 0.0, 0.0), vec3(900.0, 0.0, 60.0)]);
    world.ship_mut().cloak_seconds = 100.0;
    world.set_team(rebel, Team::Rebel);
    assert!(world.is_friend(rebel, world.player().ship()) && world.is_enemy(rebel, other));
    wait(&mut world, 5.0);
    assert_eq!([rebel, other].map(|bot| ai(&world, bot).target()), [Some(other), Some(rebel)]);
    assert!([rebel, other].iter().all(|&bot| world.object(bot).unwrap().shields < 100.0));
}

#[test]
fn slots_keep_permanent_goals_and_enablers_decide_which_runs() {
    let (mut world, [bot]) = play(hall(), page(|_| {}), [Vec3::Z * 100.0]);
    let guard =
        |flags| AiGoal::new(Task::Guard(Vec3::Z * 100.0, Location::Room(0)), 0, AWAKE | flags);
    let mut late = guard(AiGoalFlags::PERMANENT);
    late.add_enabler(Enabler::After(1.0));
    late.add_enabler(Enabler::Until(2.0));
    let added = [(0, guard(AWAKE)), (2, late), (2, guard(AWAKE))]
        .map(|(level, goal)| world.add_goal(bot, level, goal));
    assert_eq!(added, [Some(0), Some(2), None]);
    let currents = [0.5, 1.0, 1.0].map(|seconds| {
        wait(&mut world, seconds);
        ai(&world, bot).current_goal()
    });
    assert_eq!((currents, ai(&world, bot).goal(2)), ([Some(0), Some(2), Some(0)], None));
    let mut blended = AiGoal::new(Task::KeepClear(world.player().ship()), 0, AWAKE);
    let slots: Vec<_> = (0..7).map(|_| world.add_goal(bot, 100, blended)).collect();
    assert_eq!(slots, [Some(4), Some(5), Some(6), Some(7), Some(8), Some(9), None]);
    blended.influence = 2.0;
    assert_eq!(world.add_goal(bot, 100, blended), Some(4));
}

#[test]
fn a_robot_takes_station_behind_the_ship_without_flying_through_it() {
    let (mut world, [bot]) =
        play(hall(), page(|ai| ai.circle_distance = 20.0), [vec3(3.0, 0.0, 100.0)]);
    let ship = world.player().ship();
    send(&mut world, bot, Task::TakeStation(ship, 0));
    let trail = trail(&mut world, bot, 8.0);
    assert!(trail.iter().all(|at| at.length() > 14.0) && ai(&world, bot).goal(3).is_none());
    assert!(trail.iter().any(|at| at.distance(Vec3::Z * -30.8) < 4.5));
}

#[test]
fn a_battery_fires_at_the_firing_frame_of_the_bodys_animation() {
    let mut gunner = page(|_| {});
    gunner.animations[1][0] = AnimationRange { first: 0, last: 2, seconds: 0.1 };
    gunner.batteries[0].flags = BatteryFlags::ANIMATES_BODY;
    gunner.batteries[0].steps[0].animation = [1.0, 10.0, 16.0, 20.0];
    let (mut world, [bot]) = play(hall(), gunner, [Vec3::Z * 100.0]);
    wait(&mut world, 1.5);
    world.order_fire(bot, 0).unwrap();
    assert!(shots_in(&mut world, 0.55).is_empty());
    assert_eq!(shots_in(&mut world, 0.2).len(), 1);
    assert_eq!(world.animation_numbers(bot), Some((28, None)));
    wait(&mut world, 0.5);
    assert_eq!(world.animation_numbers(bot), Some((0, None)));
}

#[test]
fn absurd_pages_and_a_path_through_a_wall_do_no_harm() {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..36_u8 {
        let mut wild = || [0.0, -1.0, 1.0, 30.0, 1e-30, 1e30, -1e30, f32::MAX][random.usize(..8)];
        let mut page = page(|_| {});
        page.ai.as_chunks_mut::<4>().0.iter_mut().for_each(|word| *word = wild().to_le_bytes());
        page.change_ai(|ai| {
            ai.flags =
                AiFlags::all() - AiFlags::DISABLED - AiFlags::FIRING_FORBIDDEN - AiFlags::TEAM;
            (ai.senses, ai.ai_type, ai.movement) =
                (AiSenses::all(), AiType(round % 9), MovementClass(round % 7));
        });
        for range in page.animations.as_flattened_mut() {
            *range = AnimationRange { first: wild() as i16, last: wild() as i16, seconds: wild() };
        }
        let battery = &mut page.batteries[0];
        battery.flags = BatteryFlags::from_bits_retain(round.into());
        (battery.steps[0].wait, battery.steps[0].animation) = (wild(), [(); 4].map(|()| wild()));
        (page.physics.mass, page.physics.drag) = (wild(), wild());
        page.model.truncate(if round % 5 == 0 { 3 } else { 99 });
        let mut builder = corridor(&[-20.0, 60.0, 200.0]);
        builder.path("Out", &[Vec3::Z * 30.0, Vec3::Z * 50.0]);
        let bots =
            [30.0, 40.0, 100.0].map(|z| place(&mut builder, ObjectType::ROBOT, "Bot", Vec3::Z * z));
        let mut level = builder.build().unwrap();
        level.paths[0].nodes[1].position.x = 500.0;
        let mut world = play_level(level, page, usize::from(round % 5));
        send(&mut world, bots[0], Task::path(0));
        let mut firing = Controls::default();
        firing.primary = true;
        hold(&mut world, 1.5, firing);
        for bot in bots.iter().filter_map(|&bot| world.object(bot)) {
            assert!(
                bot.position().x.abs() <= 20.0 && bot.orientation().is_finite(),
                "{round} {bot:?}"
            );
        }
    }
}

#[test]
fn the_debug_view_shows_the_route_and_says_what_a_robot_sees() {
    let (mut world, [bot]) = play(corridor(&[-20.0, 100.0, 900.0]), page(|_| {}), [Vec3::Z * 50.0]);
    world.send_to_room(bot, 1, 3, 1, AWAKE).unwrap();
    wait(&mut world, 1.5);
    let mut scene = world.scene(1.0);
    world.draw_minds(&mut scene);
    let way = [position(&world, bot), world.level().rooms[1].path_point];
    assert!(scene.lines.iter().any(|line| line.ends == way && line.on_top));
    assert!(format!("{:?}", scene.overlay).contains("slot 3 goes to room 1, sees the pilot"));
}

#[test]
fn the_guide_bot_leads_through_a_door_to_the_goal_and_comes_home() {
    let (mut builder, _) = crate::doors::doorway();
    builder.goal("Enter", GoalFlags::BY_ENTERING, GoalItemKind::ROOM, 2);
    let mut world = run(&builder);
    wait(&mut world, 0.1);
    assert_eq!(world.guide_menu()[1], (GuideOrder::Goal(0), "Goal: Enter".into()));
    world.order_guide(GuideOrder::NextGoal).unwrap();
    let (bot, goal) = (world.guide_bot().unwrap(), world.level().rooms[2].path_point);
    assert!(trail(&mut world, bot, 8.0).iter().any(|at| at.distance(goal) < 4.0));
    assert!(messages(&mut world).contains(&"Guide-bot: Follow me (Enter).".into()));
    world.order_guide(GuideOrder::Return).unwrap();
    wait(&mut world, 10.0);
    assert!(world.guide_order().is_none() && !world.object(bot).unwrap().is_present());
}

#[test]
fn the_games_guide_bot_is_in_the_ship_from_the_start_and_a_script_can_take_it_over() {
    let (mut world, []) = play(hall(), GenericPage { name: "GuideBot".into(), ..page(|_| {}) }, []);
    let (bot, listener) = (world.guide_bot().unwrap(), listen(&mut world));
    assert_eq!(world.player().inventory().count("GuideBot"), 1);
    world.hand_over_guide();
    world.order_guide(GuideOrder::Escort);
    wait(&mut world, 1.0);
    assert_eq!(listener.take(), [(Receiver::Object(bot), Event::Use(world.player().ship()))]);
    assert!(world.object(bot).unwrap().ghost);
}
