use crate::support::*;

const NODES: [Vec3; 3] = [vec3(10.0, 0.0, 30.0), vec3(10.0, 10.0, 90.0), vec3(-10.0, 0.0, 150.0)];
const WHOLE_PATH: Task = Task::Path { path: 0, first: 0, last: usize::MAX, next: None };

fn patrol(mut builder: Builder) -> (World, Handle) {
    builder.path("Beat", &NODES);
    let robot = place(&mut builder, ObjectType::ROBOT, "Drone", vec3(10.0, 0.0, 20.0));
    (run(&builder), robot)
}

fn two_rooms() -> (World, Handle) {
    patrol(corridor(&[-20.0, 60.0, 200.0]))
}

fn endings(listener: &Listener) -> Vec<(i32, bool)> {
    let ending = |heard| match heard {
        (Receiver::Level, Event::ErrandEnded { id, reached, .. }) => Some((id, reached)),
        _ => None,
    };
    listener.take().into_iter().filter_map(ending).collect()
}

#[test]
fn an_object_flies_a_path_at_its_speed_and_the_level_hears_of_it_first() {
    let (mut world, robot) = two_rooms();
    let listener = listen(&mut world);
    assert!(world.give_errand(robot, 3, Errand::new(WHOLE_PATH, 7, ErrandFlags::empty())));
    wait(&mut world, 3.0);
    assert_near(world.object(robot).unwrap().velocity.length(), 30.0, 0.01);
    wait(&mut world, 2.0);
    let object = world.object(robot).unwrap();
    assert!(
        object.position().abs_diff_eq(NODES[2], 1e-3) && object.location() == Location::Room(1)
    );
    assert!(object.orientation().z_axis.abs_diff_eq((NODES[2] - NODES[1]).normalize(), 1e-3));
    let ended = Event::ErrandEnded { object: robot, slot: 3, id: 7, reached: true };
    let me = Receiver::Object(robot);
    assert_eq!(
        listener.take(),
        [(me, Event::ChangeRoom(Location::Room(1))), (Receiver::Level, ended), (me, ended)]
    );
}

#[test]
fn a_path_can_be_flown_backwards_in_a_loop_or_to_and_fro() {
    use ErrandFlags as F;
    for (flags, order) in [
        (F::BACKWARDS, &[2, 1, 0][..]),
        (F::LOOP, &[0, 1, 2, 0, 1]),
        (F::SHUTTLE, &[0, 1, 2, 1, 0]),
    ] {
        let (mut world, robot) = two_rooms();
        world.give_errand(robot, 0, Errand::new(WHOLE_PATH, 0, flags));
        let mut visited = Vec::new();
        for _ in 0..900 {
            world.step(&Controls::default());
            visited.extend(
                NODES
                    .iter()
                    .position(|node| node.distance(world.object(robot).unwrap().position()) < 0.5),
            );
        }
        visited.dedup();
        assert!(visited.starts_with(order), "{flags:?} {visited:?}");
    }
}

#[test]
fn an_unpowered_object_halts_and_the_highest_slot_goes_first() {
    let (mut world, robot) = two_rooms();
    let listener = listen(&mut world);
    world.give_errand(
        robot,
        3,
        Errand::new(Task::GoTo(Destination::Room(1)), 3, ErrandFlags::empty()),
    );
    world.give_errand(robot, 0, Errand::new(WHOLE_PATH, 0, ErrandFlags::empty()));
    wait(&mut world, 1.0);
    world.object_mut(robot).unwrap().ai.powered = false;
    let halted = world.object(robot).unwrap().position();
    wait(&mut world, 20.0);
    assert_eq!(world.object(robot).unwrap().position(), halted);
    world.object_mut(robot).unwrap().ai.powered = true;
    wait(&mut world, 20.0);
    assert_eq!(endings(&listener), [(3, true), (0, true)]);
}

#[test]
fn an_object_opens_a_door_on_its_way_to_a_room_and_gives_up_at_a_locked_one() {
    for is_locked in [false, true] {
        let (builder, door) = crate::doors::doorway();
        let (mut world, robot) = patrol(builder);
        let listener = listen(&mut world);
        world.door_mut(door).unwrap().flags.set(adit_level::DoorFlags::LOCKED, is_locked);
        world.give_errand(
            robot,
            3,
            Errand::new(Task::GoTo(Destination::Room(2)), 1, ErrandFlags::empty()),
        );
        wait(&mut world, 8.0);
        assert_eq!(endings(&listener), [(1, !is_locked)]);
        assert_eq!(world.happenings().contains(&Happening::DoorMoved(door)), !is_locked);
        assert_eq!(world.object(robot).unwrap().location() == Location::Room(2), !is_locked);
    }
}

#[test]
fn an_object_fetches_another_and_an_errand_with_no_end_fails() {
    let mut builder = corridor(&[-20.0, 60.0, 200.0]);
    let cargo = place(&mut builder, ObjectType::CLUTTER, "Cargo", Vec3::Z * 180.0);
    let (mut world, robot) = patrol(builder);
    let listener = listen(&mut world);
    let fetch = Task::Dock {
        target: cargo,
        parent: robot,
        point: 0,
        child: cargo,
        joint: Joint::Radius(1.0),
    };
    let nowhere = Task::Path { path: 9, first: 0, last: 0, next: None };
    for (slot, task) in [(2, fetch), (1, nowhere), (0, Task::GoTo(Destination::Room(0)))] {
        world.give_errand(robot, slot, Errand::new(task, slot as i32, ErrandFlags::empty()));
    }
    wait(&mut world, 15.0);
    assert_eq!(endings(&listener), [(2, true), (1, false), (0, true)]);
    assert_eq!(world.object(cargo).unwrap().location(), Location::Room(0));
}

#[test]
fn an_object_crosses_polaris_to_each_start_without_passing_through_a_wall() {
    let Some((level, data)) = real("Polaris.d3l") else { return };
    let mut world = World::new(level.clone(), data, &Settings::default()).unwrap();
    let listener = listen(&mut world);
    let (pose, location) = (world.ship().pose(), world.ship().location());
    let robot = world.create(ObjectType::ROBOT, "Drone", pose, location, None).unwrap();
    world.object_mut(robot).unwrap().ai.max_speed = 120.0;
    for start in level.player_starts().skip(1) {
        let task = Task::GoTo(Destination::Point(start.position, start.location));
        world.give_errand(robot, 0, Errand::new(task, 0, ErrandFlags::empty()));
        for _ in 0..9000 {
            let before = world.object(robot).filter(|object| object.ai.errand(0).is_some());
            let Some((from, location)) = before.map(|o| (o.position(), o.location())) else {
                break;
            };
            world.step(&Controls::default());
            assert_eq!(
                world.cast(&Probe::ray(from, location, world.object(robot).unwrap().position())),
                None
            );
        }
        assert_eq!(
            endings(&listener),
            [(0, true)],
            "start {} from {:?}",
            start.kind,
            world.object(robot).unwrap().location()
        );
    }
}
