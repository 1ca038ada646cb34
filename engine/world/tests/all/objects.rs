use adit_formats::model::{Attachment, ModelPoint};
use adit_formats::table::{GenericFlags, GenericPage, ItemDrop, ObjectClass, Physics};

use crate::support::*;

/// Clutter called "Box", whose model is a rising square with a gun and an attachment point on top.
pub(crate) fn boxes() -> GameData {
    let mut model = crate::doors::shutter(4.0);
    let point = ModelPoint { submodel: 0, position: Vec3::Y * 4.0, direction: Vec3::Y };
    model.guns.push(point);
    model.attachments.push(Attachment { point, up: Some(Vec3::Z) });
    let mut table = Table::default();
    let drop = ItemDrop { chance: 1.0, count: 2, object: "Energy".into(), ..ItemDrop::default() };
    table.generics.push(GenericPage {
        class: ObjectClass::CLUTTER,
        name: "Box".into(),
        model: "box.oof".into(),
        flags: GenericFlags::HAS_PHYSICS,
        physics: Physics { mass: 10.0, drag: 5.0, ..Physics::default() },
        drops: [drop, ItemDrop::default()],
        ..GenericPage::default()
    });
    data(&table, &[("box.oof", model.to_bytes().unwrap())])
}

pub(crate) fn with_one(of: ObjectType, kind: &str) -> (World, Handle) {
    let mut builder = hall();
    let handle = place(&mut builder, of, kind, Vec3::Z * 50.0);
    (run_with(&builder, boxes()), handle)
}

fn position(world: &World, handle: Handle) -> Vec3 {
    world.object(handle).unwrap().position()
}

#[test]
fn the_level_starts_first_and_then_each_object_once() {
    let (mut world, robot) = with_one(ObjectType::ROBOT, "Drone");
    let listener = answer(&mut world, |world, _, event| {
        if *event == Event::LevelStart {
            world.create(ObjectType::CLUTTER, "Box", world.ship().pose(), Location::Room(0), None);
        }
        true
    });
    world.start();
    world.start();
    let [robot, made] = [robot, Handle::first_in(2)].map(Receiver::Object);
    let expected = [
        (Receiver::Level, Event::LevelStart),
        (made, Event::Created),
        (robot, Event::AiInit),
        (robot, Event::Created),
    ];
    assert_eq!(listener.take(), expected);
}

#[test]
fn a_hidden_object_blocks_unseen_and_a_ghost_does_neither() {
    for (hidden, ghost, drawn, passed) in
        [(false, false, 2, false), (true, false, 1, false), (false, true, 1, true)]
    {
        let (mut world, robot) = with_one(ObjectType::ROBOT, "Drone");
        let object = world.object_mut(robot).unwrap();
        (object.hidden, object.ghost) = (hidden, ghost);
        hold(&mut world, 1.2, forward());
        assert_eq!(
            (world.scene(1.0).objects.len(), world.ship().position().z > 45.0),
            (drawn, passed)
        );
    }
}

#[test]
fn a_probe_can_pass_through_what_moves_or_has_no_lightmaps() {
    let (world, _) = with_one(ObjectType::ROBOT, "Drone");
    let mut ray = Probe::ray(Vec3::Z * 20.0, Location::Room(0), Vec3::Z * 90.0);
    let hits =
        [ProbeFlags::empty(), ProbeFlags::SKIP_MOVING, ProbeFlags::SKIP_UNLIT].map(|flags| {
            ray.flags = ProbeFlags::OBJECTS | flags;
            world.cast(&ray).is_some()
        });
    assert_eq!(hits, [true, false, false]);
}

#[test]
fn a_deleted_objects_handle_never_names_another() {
    let (mut world, robot) = with_one(ObjectType::ROBOT, "Drone");
    world.delete(robot);
    wait(&mut world, 0.1);
    let next = world
        .create(ObjectType::ROBOT, "Drone", world.ship().pose(), Location::Room(0), None)
        .unwrap();
    assert!(next.slot() == robot.slot() && world.object(robot).is_none());
}

#[test]
fn the_ship_knocks_loose_clutter_away() {
    let (mut world, crate_) = with_one(ObjectType::CLUTTER, "Box");
    hold(&mut world, 1.2, forward());
    let speeds = [world.object(crate_).unwrap().velocity.z, world.ship().velocity.z];
    assert!(speeds[0] > speeds[1] && speeds[1] > 20.0, "{speeds:?}");
}

#[test]
fn gravity_drops_an_object_to_rest_on_the_floor_unless_its_movement_is_off() {
    for (movement, height) in [(Movement::Physics, -17.5), (Movement::None, 0.0)] {
        let mut builder = corridor(&[-20.0, 100.0]);
        let rock = place(&mut builder, ObjectType::CLUTTER, "Rock", Vec3::Z * 50.0);
        let mut world = run(&builder);
        let object = world.object_mut(rock).unwrap();
        object.physics.flags |= PhysicsFlags::GRAVITY;
        object.movement = movement;
        wait(&mut world, 4.0);
        assert_near(position(&world, rock).y, height, 0.1);
        assert_eq!(world.object(rock).unwrap().velocity, Vec3::ZERO);
    }
}

#[test]
fn an_animation_waits_for_the_pass_under_way_and_moves_the_solid_model() {
    let (mut world, crate_) = with_one(ObjectType::CLUTTER, "Box");
    for (first, last) in [(0.0, 4.0), (4.0, 10.0)] {
        world.animate(crate_, Animation { first, last, seconds: 1.0, looping: false }, false);
    }
    for frame in [2.0, 4.0, 7.0, 10.0, 10.0] {
        wait(&mut world, 0.5);
        assert_near(world.scene(1.0).objects[1].frame.unwrap(), frame, 0.11);
    }
    assert_eq!(world.animation_frame(crate_), Some(10.0));
    hold(&mut world, 2.0, forward());
    assert_eq!(position(&world, crate_), Vec3::Z * 50.0);
}

#[test]
fn an_attached_object_rides_on_its_point_and_its_death_is_told_to_the_carrier() {
    let (mut world, parent) = with_one(ObjectType::CLUTTER, "Box");
    let child = world
        .create(ObjectType::CLUTTER, "Box", world.ship().pose(), Location::Room(0), None)
        .unwrap();
    assert!(!world.attach(parent, 1, child, Joint::Aligned(0)), "there is no such point");
    assert!(world.attach(parent, 0, child, Joint::Aligned(0)));
    assert!(!world.attach(child, 0, parent, Joint::Aligned(0)), "that would be a loop");
    world.object_mut(parent).unwrap().velocity = Vec3::X * 20.0;
    let listener = listen(&mut world);
    wait(&mut world, 1.0);
    assert!(position(&world, parent).x > 10.0);
    assert!(position(&world, child).abs_diff_eq(position(&world, parent) + Vec3::Y * 8.0, 1e-3));
    assert_eq!(world.attached_child(parent, 0), Some(child));
    world.delete(child);
    wait(&mut world, 0.1);
    assert_eq!(listener.take()[0], (Receiver::Object(parent), Event::ChildDied(child)));
}

#[test]
fn a_chain_of_attachments_weighs_on_its_top_jumps_with_it_and_has_an_end() {
    let (mut world, top) = with_one(ObjectType::CLUTTER, "Box");
    let mut chain = vec![top];
    for _ in 0..40 {
        let last = chain[chain.len() - 1];
        let next =
            world.create(ObjectType::CLUTTER, "Box", world.ship().pose(), Location::Room(0), None);
        chain.extend(next.filter(|&next| world.attach(last, 0, next, Joint::Radius(0.1))));
    }
    let mass = |world: &World| world.object(top).unwrap().physics.mass;
    assert_eq!((chain.len(), mass(&world)), (32, 320.0));
    assert!(!world.attach(chain[31], 0, top, Joint::Aligned(0)));
    let before = position(&world, chain[31]);
    world.teleport(top, Pose::new(vec3(100.0, 0.0, 50.0), Mat3::IDENTITY), Location::Room(0));
    assert!(position(&world, chain[31]).abs_diff_eq(before + Vec3::X * 100.0, 1e-2));
    world.delete(chain[2]);
    wait(&mut world, 0.1);
    assert_eq!((mass(&world), world.attached_parent(chain[3])), (20.0, None));
}

#[test]
fn scripts_that_raise_events_without_end_are_cut_short() {
    let (mut world, robot) = with_one(ObjectType::ROBOT, "Drone");
    let listener = answer(&mut world, move |world, _, event| {
        if let Event::Damaged { .. } = event {
            world.step(&forward());
            world.damage(robot, Damage::new(0.1, DamageKind::Scripted));
        }
        true
    });
    world.damage(robot, Damage::new(0.1, DamageKind::Scripted));
    assert_eq!((listener.take().len(), world.steps()), (MOST_NESTED_EVENTS, 0));
}

#[test]
fn a_script_can_teleport_the_ship_in_the_middle_of_its_move() {
    let (mut world, _) = with_one(ObjectType::POWERUP, "Portal");
    answer(&mut world, |world, _, event| {
        if let Event::Collide(ship) = *event {
            world.teleport(ship, Pose::new(Vec3::X * 500.0, Mat3::IDENTITY), Location::Room(0));
        }
        true
    });
    while world.ship().position().x < 1.0 {
        world.step(&forward());
    }
    assert_eq!(world.camera(0.5).position, Vec3::X * 500.0);
}
