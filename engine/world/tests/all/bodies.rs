//! Robots among walls, the ship and one another.

use adit_formats::table::{AiSenses, AiType, AnimationRange, MovementClass};

use crate::robots::{ai, page, play, position, send, trail};
use crate::support::*;

fn go_to(point: Vec3) -> Task {
    Task::GoTo(Destination::Point(point, Location::Room(0)))
}

#[test]
fn a_robot_that_presses_on_a_wall_gathers_speed_along_it() {
    let (mut world, [bot]) = play(row(&[-50.0, 400.0]), page(|_| {}), [vec3(15.9, 0.0, 50.0)]);
    let flags = AiGoalFlags::KEEPS_AWARE | AiGoalFlags::STRAIGHT_IN_SIGHT;
    world.add_goal(bot, 3, AiGoal::new(go_to(vec3(1000.0, 0.0, 600.0)), 1, flags));
    let end = *trail(&mut world, bot, 3.0).last().unwrap();
    assert!(end.z > 75.0 && end.x <= 16.01, "{end}");
}

#[test]
fn a_robot_that_brakes_onto_a_point_without_a_route_arrives() {
    let page = page(|ai| ai.circle_distance = 0.0);
    let (mut world, [bot]) = play(hall(), page, [Vec3::Z * 50.0]);
    let flags = AiGoalFlags::KEEPS_AWARE | AiGoalFlags::STRAIGHT_IN_SIGHT;
    world.add_goal(bot, 3, AiGoal::new(go_to(Vec3::Z * 90.0), 1, flags));
    wait(&mut world, 5.0);
    assert!(ai(&world, bot).goal(3).is_none());
    assert_near(position(&world, bot).z, 90.0, 0.21);
}

#[test]
fn a_crowd_that_wants_one_place_stays_apart_and_inside_the_walls() {
    let places = std::array::from_fn(|n| {
        vec3((n % 3) as f32 * 10.0 - 10.0, 0.0, 50.0 + (n / 3) as f32 * 12.0)
    });
    let page = page(|ai| ai.circle_distance = -1.0);
    let (mut world, bots) = play::<24>(corridor(&[-50.0, 200.0, 400.0]), page, places);
    let corner = Task::GoTo(Destination::Point(vec3(15.0, 15.0, 390.0), Location::Room(1)));
    bots.iter().for_each(|&bot| send(&mut world, bot, corner));
    wait(&mut world, 15.0);
    let ends = bots.map(|bot| position(&world, bot));
    for end in ends {
        assert!(end.truncate().abs().max_element() < 16.05 && end.z > 300.0, "{end}");
    }
    // Two that are moving apart ignore each other, so a few are squeezed below the 8 of their spheres.
    let pairs = ends.iter().enumerate().flat_map(|(n, a)| ends[..n].iter().map(|b| a.distance(*b)));
    let squeezed: Vec<_> = pairs.filter(|&distance| distance < 7.0).collect();
    assert!(squeezed.len() <= 4 && squeezed.iter().all(|&distance| distance > 4.0), "{squeezed:?}");
}

#[test]
fn ramming_harms_both_and_spins_a_robot_that_is_struck_off_centre() {
    let (mut world, [bot]) = play(hall(), page(|_| {}), [vec3(5.0, 1.0, 25.0)]);
    world.ship_mut().velocity = Vec3::Z * 200.0;
    let struck = |_| {
        world.step(&Controls::default());
        let bot = world.object(bot).unwrap();
        (bot.shields < 100.0).then_some(bot.spin)
    };
    assert!((0..30).find_map(struck).unwrap().length() > 100.0);
    assert!(world.ship().shields < 100.0);
}

#[test]
fn a_robot_that_levels_itself_does_so_while_it_sleeps() {
    let mut page = page(|ai| ai.senses = AiSenses::empty());
    page.physics.flags |= PhysicsFlags::SELF_LEVELS;
    let (mut world, [bot]) = play(hall(), page, [Vec3::Z * -100.0]);
    world.teleport(bot, Pose::new(Vec3::Z * -100.0, Mat3::from_rotation_z(1.0)), Location::Room(0));
    wait(&mut world, 3.0);
    assert_near(world.object(bot).unwrap().orientation().y_axis.y, 1.0, 1e-3);
}

#[test]
fn a_flock_flies_at_full_speed_and_draws_together() {
    let page = page(|ai| (ai.ai_type, ai.flags) = (AiType::FLOCK, AiFlags::STAYS_AWARE));
    let (mut world, bots) = play(hall(), page, [vec3(-50.0, 0.0, 100.0), vec3(50.0, 0.0, 100.0)]);
    wait(&mut world, 1.2);
    assert!(position(&world, bots[0]).distance(position(&world, bots[1])) < 50.0);
    assert_near(world.object(bots[0]).unwrap().velocity.length(), 30.0, 0.5);
}

#[test]
fn a_robot_flinches_at_some_hits_if_its_page_says_so() {
    const FLINCH: u8 = 12;
    for flinches in [false, true] {
        let mut page = page(|ai| ai.flags.set(AiFlags::FLINCHES, flinches));
        (page.hit_points, page.physics.mass) = (30_000, 1e6);
        let moves = &mut page.animations[usize::from(MovementClass::FLYING.0)];
        moves[0] = AnimationRange { first: 0, last: 5, seconds: 1.0 };
        moves[usize::from(FLINCH)] = AnimationRange { first: 6, last: 9, seconds: 0.5 };
        let (mut world, [bot]) = play(hall(), page, [Vec3::Z * 30.0]);
        let has_flinched = (0..100).any(|_| {
            world.fire(world.player().ship(), "Laser", None);
            wait(&mut world, 0.2);
            world.animation_numbers(bot).unwrap().0 == FLINCH
        });
        assert_eq!(has_flinched, flinches);
    }
}

#[test]
fn a_robots_beam_strikes_at_once_and_only_within_its_reach() {
    for (distance, is_hit) in [(40.0, true), (80.0, false)] {
        let mut page = page(|ai| ai.flags |= AiFlags::FIRES);
        page.batteries[0].weapons[0] = "Omega".into();
        let (mut world, [_]) = play(hall(), page, [Vec3::Z * -distance]);
        wait(&mut world, 3.0);
        assert_eq!(world.ship().shields < 100.0, is_hit);
        assert!(world.objects().all(|object| object.object_type() != SHOT));
    }
}

#[test]
fn a_death_without_end_is_cut_short() {
    let (mut world, [bot]) = play(hall(), page(|_| {}), [Vec3::Z * 100.0]);
    world.kill(bot, None, Some(Death { flags: DeathFlags::empty(), delay: f32::INFINITY }));
    assert_eq!(world.object(bot).unwrap().death().unwrap().delay, 300.0);
}

#[test]
fn the_ship_passes_through_chaff_and_through_what_a_script_has_freed_of_collisions() {
    for (name, is_freed, passes) in
        [("Bot", false, false), ("Bot", true, true), ("ChaffChunk", false, true)]
    {
        let mut page = page(|_| {});
        (page.name, page.physics.mass) = (name.into(), 1e6);
        let (mut world, []) = play(hall(), page, []);
        let pose = Pose::new(Vec3::Z * 30.0, Mat3::IDENTITY);
        let bot = world.create(ObjectType::ROBOT, name, pose, Location::Room(0), None).unwrap();
        world.object_mut(bot).unwrap().passes_objects = is_freed;
        let listener = listen(&mut world);
        hold(&mut world, 2.0, forward());
        let has_touched = listener.take().iter().any(|it| matches!(it.1, Event::Collide(_)));
        assert_eq!(!has_touched, passes, "{name}");
    }
}
