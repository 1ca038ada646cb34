use adit_level::{GoalFlags, GoalItemKind};

use crate::rooms::paned;
use crate::support::*;

#[test]
fn goals_become_active_and_complete_in_turn_and_do_not_end_the_level() {
    let mut builder = corridor(&[-20.0, 60.0, 120.0, 300.0]);
    let robot = place(&mut builder, ObjectType::ROBOT, "Drone", Vec3::Z * 250.0);
    builder.portal_trigger("Beam", 1, 2);
    builder.goal("Enter", GoalFlags::BY_ENTERING, GoalItemKind::ROOM, 1).completion_message =
        "In!".into();
    builder.goal("Trip", GoalFlags::BY_TRIGGER, GoalItemKind::TRIGGER, 0);
    builder.goal("Destroy", GoalFlags::BY_DESTROYING, GoalItemKind::OBJECT, robot.0 as usize);
    let mut world = run(&builder);
    let listener = listen(&mut world);
    for (goal, lines) in
        ["fly to goal Enter", "fly to goal Trip", "face goal Destroy\nhold 2.5 laser"]
            .iter()
            .enumerate()
    {
        assert_eq!(world.active_goals(false), [goal]);
        fly(&mut world, lines);
    }
    let to_level = listener.take().into_iter().filter(|(to, _)| *to == Receiver::Level);
    let expected =
        (0..3).flat_map(|goal| [Event::GoalComplete(goal), Event::GoalItemComplete(goal)]);
    assert!(to_level.map(|(_, event)| event).eq(expected.chain([Event::AllGoalsComplete])));
    assert_eq!(messages(&mut world), ["In!", "Completed: Trip", "Completed: Destroy"]);
    assert_eq!(world.outcome(), None);
}

#[test]
fn a_disabled_goal_is_not_completed_by_entering_nor_waited_for() {
    let mut builder = corridor(&[-20.0, 60.0, 120.0]);
    builder.goal("Enter", GoalFlags::BY_ENTERING, GoalItemKind::ROOM, 1).flags -=
        GoalFlags::ENABLED;
    let mut world = run(&builder);
    let listener = answer(&mut world, |_, _, _| true);
    fly(&mut world, "fly to room 1");
    assert_eq!(
        listener.take(),
        [Event::LevelStart, Event::AllGoalsComplete].map(|e| (Receiver::Level, e))
    );
}

#[test]
fn an_ended_level_stands_still_and_keeps_its_first_outcome() {
    let mut world = run(&hall());
    world.end_level(Outcome::Won);
    world.end_level(Outcome::Lost);
    hold(&mut world, 1.0, forward());
    assert_eq!((world.steps(), world.outcome()), (0, Some(Outcome::Won)));
    assert_eq!(world.take_happenings(), [Happening::LevelEnded(Outcome::Won)]);
}

#[test]
fn the_marker_leads_round_a_wall_to_the_next_room() {
    let mut builder = Builder::new("Baffle");
    let baffle = Brush::cuboid(vec3(-60.0, -20.0, 40.0), vec3(35.0, 20.0, 45.0));
    builder.room(
        Shape::cuboid(vec3(-60.0, -20.0, -20.0), vec3(60.0, 20.0, 100.0), "Rock")
            .fill(baffle, "Rock"),
    );
    builder.room(stretch(100.0, 200.0));
    builder.join(0, 1);
    builder.start(Vec3::ZERO);
    let mut world = run(&builder);
    let (mut marker, mut scene) = (RouteMarker::new(Destination::Room(1)), world.scene(1.0));
    marker.update(&world);
    marker.draw(&world, &mut scene);
    assert_eq!(marker.route().unwrap().rooms(), [Some(1)]);
    let lights: Vec<Vec3> = scene.sprites.iter().map(|sprite| sprite.position).collect();
    assert!(lights.len() > 15 && lights.iter().any(|light| light.x > 38.0), "{lights:?}");
    for pair in lights.windows(2) {
        let location = world.locate(pair[0], Location::Room(0)).unwrap();
        assert_eq!(world.cast(&Probe::ray(pair[0], location, pair[1])), None);
    }
    fly(&mut world, "fly to room 1 within 8");
}

#[test]
fn a_route_through_glass_is_barred_until_it_breaks_and_through_rock_there_is_none() {
    let mut world = run_with(&paned("Special"), special(TextureFlags::BREAKABLE));
    let is_open = |world: &World| {
        world.route(world.player().ship(), Destination::Room(1)).map(|r| r.is_open())
    };
    assert_eq!(is_open(&world), Some(false));
    world.break_glass(0, 0);
    assert_eq!(is_open(&world), Some(true));
    assert_eq!(is_open(&run(&row(&[-20.0, 50.0, 100.0]))), None);
}

#[test]
fn a_route_goes_the_long_way_round_a_locked_door() {
    let (mut builder, door) = crate::doors::doorway();
    let bypass = Shape::cuboid(vec3(40.0, -20.0, -20.0), vec3(80.0, 20.0, 200.0), "Rock")
        .carve(Brush::cuboid(vec3(20.0, -20.0, -20.0), vec3(40.0, 20.0, 20.0)), "Rock")
        .carve(Brush::cuboid(vec3(20.0, -20.0, 160.0), vec3(40.0, 20.0, 200.0)), "Rock");
    let bypass = builder.room(bypass);
    builder.join_in_turn(&[0, bypass, 2]);
    let mut world = run(&builder);
    let rooms = |world: &World| {
        world.route(world.player().ship(), Destination::Room(2)).unwrap().rooms().to_vec()
    };
    assert_eq!(rooms(&world), [Some(1), Some(2)]);
    world.door_mut(door).unwrap().keys = 1;
    assert_eq!(rooms(&world), [Some(bypass), Some(2)]);
    fly(&mut world, "fly to room 2 within 15");
}
