use adit_level::{AnchorKind, Generator, GeneratorControl, GeneratorStatus, Product};

use crate::support::*;

fn factory(control: GeneratorControl) -> World {
    let mut builder = corridor(&[-20.0, 60.0, 120.0, 300.0]);
    let product = Product { kind: "Drone".into(), seconds: 1.0, most: -1, ..Product::default() };
    builder.level_mut().generators.push(Generator {
        control,
        anchor_kind: AnchorKind::ROOM,
        anchor: 2,
        position: Vec3::Z * 250.0,
        location: Location::Room(2),
        spawn_points: vec![Default::default()],
        spawn_points_used: 1,
        products: vec![product],
        products_used: 1,
        total: 3,
        most_alive: 2,
        lead_in: 0.5,
        status: GeneratorStatus::ACTIVE,
        ..Generator::default()
    });
    run(&builder)
}

fn robots(world: &World) -> Vec<Handle> {
    world.objects().filter(|o| o.object_type() == ObjectType::ROBOT).map(Object::handle).collect()
}

#[test]
fn a_matcen_produces_only_while_active_and_within_its_limits() {
    let mut world = factory(GeneratorControl::SCRIPT);
    let listener = listen(&mut world);
    wait(&mut world, 5.0);
    world.activate_matcen(0, true);
    wait(&mut world, 0.9);
    assert!(world.scene(1.0).beams.is_empty(), "the product's delay starts only now");
    wait(&mut world, 0.35);
    let scene = world.scene(1.0);
    assert!(robots(&world).is_empty() && scene.beams.len() == 1);
    assert_near(scene.sprites[0].half_width, 1.5 * 5.0 / 2.0, 0.3);
    for alive in [2, 1, 0] {
        wait(&mut world, 10.0);
        assert_eq!(robots(&world).len(), alive);
        robots(&world).into_iter().for_each(|robot| world.delete(robot));
    }
    let [_, (Receiver::Object(robot), Event::Created), (_, told), ..] = listener.take()[..] else {
        panic!()
    };
    assert_eq!(told, Event::MatcenCreated { matcen: 0, object: Some(robot) });
}

#[test]
fn a_matcen_can_wait_for_the_pilot_to_come_near() {
    let mut world = factory(GeneratorControl::WHILE_NEAR);
    wait(&mut world, 10.0);
    assert!(robots(&world).is_empty());
    fly(&mut world, "fly to room 1\nwait 6");
    assert!(!robots(&world).is_empty());
}

fn first_product(world: &mut World) -> Handle {
    world.activate_matcen(0, true);
    wait(world, 1.55);
    *robots(world).last().unwrap()
}

#[test]
fn a_product_appears_clear_of_its_spawn_face_unless_the_point_was_set_by_hand() {
    let mut world = factory(GeneratorControl::SCRIPT);
    let (room, mut manual) = (world.level().rooms[2].clone(), world.clone());
    let expected = room.face_center(&room.faces[0]) + room.normal(&room.faces[0]) * 6.0;
    let made = first_product(&mut world);
    assert_near(world.object(made).unwrap().position().distance(expected), 0.0, 0.3);
    manual.matcen_mut(0).unwrap().status |= GeneratorStatus::MANUAL_POINT;
    let made = first_product(&mut manual);
    assert_near(manual.object(made).unwrap().position().distance(Vec3::Z * 250.0), 0.0, 0.3);
}

#[test]
fn a_matcen_on_a_robot_moves_with_it_is_its_products_parent_and_ends_with_it() {
    let mut world = factory(GeneratorControl::SCRIPT);
    let pose = Pose::new(Vec3::Z * 90.0, Mat3::IDENTITY);
    let queen = world.create(ObjectType::ROBOT, "Queen", pose, Location::Room(1), None).unwrap();
    let matcen = world.matcen_mut(0).unwrap();
    (matcen.anchor_kind, matcen.anchor) = (AnchorKind::OBJECT, queen.0.cast_signed());
    let made = first_product(&mut world);
    let made = world.object(made).unwrap();
    assert_eq!(made.parent, Some(queen));
    assert_near(made.position().z, 96.0, 0.5);
    world.delete(queen);
    wait(&mut world, 5.0);
    assert_eq!(robots(&world).len(), 1);
}

#[test]
fn a_working_matcen_hurts_and_repels_the_pilot_unless_it_is_harmless() {
    for (status, is_hurt) in [(GeneratorStatus::empty(), true), (GeneratorStatus::HARMLESS, false)]
    {
        let mut world = factory(GeneratorControl::SCRIPT);
        let matcen = world.matcen_mut(0).unwrap();
        (matcen.position, matcen.location) = (Vec3::Z * 12.0, Location::Room(0));
        matcen.status = status | GeneratorStatus::MANUAL_POINT | GeneratorStatus::ACTIVE;
        wait(&mut world, 1.3);
        let ship = world.ship();
        assert_eq!((ship.shields < 100.0, ship.position().z < -5.0), (is_hurt, is_hurt));
    }
}
