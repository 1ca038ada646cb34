use adit_formats::model::{self, Model, PositionKey, PositionTrack, RotationTrack, Submodel};
use adit_formats::table::DoorPage;
use adit_level::DoorFlags;

use crate::support::*;

pub(crate) fn doorway() -> (Builder, Handle) {
    let mut builder = corridor(&[-20.0, 60.0, 70.0, 200.0]);
    let door = builder.door(1, "Gate", vec3(0.0, 0.0, 65.0)).handle;
    (builder, door)
}

/// A square that faces -z, and rises by 40 over frames 0 to 10.
pub(crate) fn shutter(half_width: f32) -> Model {
    let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)];
    let vertex =
        |(x, y)| model::Vertex { position: vec3(x, y, 0.0) * half_width, ..Default::default() };
    let face = model::Face {
        normal: Vec3::NEG_Z,
        material: model::Material::Texture(0),
        corners: (0..4).map(|vertex| model::Corner { vertex, ..Default::default() }).collect(),
    };
    let keys = [(0, Vec3::ZERO), (10, Vec3::Y * 40.0)];
    let leaf = Submodel {
        vertices: corners.map(vertex).into(),
        faces: vec![face],
        rotation: RotationTrack::new(0, 10, Vec::new()),
        position: PositionTrack::new(
            0,
            10,
            keys.map(|(frame, displacement)| PositionKey { frame, displacement }).into(),
        ),
        ..Submodel::default()
    };
    Model { submodels: vec![leaf], textures: vec!["Steel".into()], ..Model::default() }
}

fn gate(flags: adit_formats::table::DoorFlags) -> GameData {
    let mut table = Table::default();
    let (name, model) = ("Gate".into(), "gate.oof".into());
    table.doors.push(DoorPage {
        name,
        model,
        flags,
        opening_time: 2.0,
        hit_points: 20,
        ..DoorPage::default()
    });
    data(&table, &[("gate.oof", shutter(20.0).to_bytes().unwrap())])
}

#[test]
fn a_door_opens_on_touch_lets_the_ship_through_and_closes_behind_it() {
    let (builder, door) = doorway();
    for data in [GameData::empty(), gate(Default::default())] {
        let mut world = run_with(&builder, data);
        let listener = listen(&mut world);
        fly(&mut world, "hold 1.4 forward\nexpect room 0");
        let opening = world.scene(1.0).doors[&1];
        assert!(opening > 0.0 && opening < 0.5);
        fly(&mut world, "hold 3 forward\nexpect room 2\nwait 5");
        assert_eq!(world.scene(1.0).doors[&1], 0.0);
        let mut events: Vec<_> = listener.take().into_iter().map(|(_, event)| event).collect();
        assert_eq!(events[..2], [Event::Collide(world.player().ship()), Event::DoorActivated]);
        events.retain(|event| !matches!(event, Event::Collide(_)));
        assert_eq!(events, [Event::DoorActivated, Event::DoorClosed]);
        assert_eq!(world.door(door).unwrap().motion(), DoorMotion::Stopped);
    }
}

#[test]
fn a_door_does_not_close_on_the_ship() {
    let (builder, door) = doorway();
    let mut world = run(&builder);
    fly(&mut world, "fly to point 0 0 65\nwait 10");
    assert_eq!(world.door(door).unwrap().opening(), 1.0);
}

#[test]
fn a_locked_door_says_so_and_opens_once_unlocked() {
    let (builder, door) = doorway();
    let mut world = run_with(&builder, gate(Default::default()));
    world.door_mut(door).unwrap().flags |= DoorFlags::LOCKED;
    fly(&mut world, "hold 3 forward\nexpect message locked");
    assert_near(world.ship().position().z, 65.0 - world.ship().radius, 2.0);
    assert_eq!(messages(&mut world).len(), 1);
    world.door_mut(door).unwrap().flags -= DoorFlags::LOCKED;
    fly(&mut world, "hold 4 forward\nexpect room 2");
}

#[test]
fn a_door_wants_all_its_keys_or_any_one_as_it_says() {
    for (flags, keys, opens) in [
        (DoorFlags::empty(), &[1][..], false),
        (DoorFlags::empty(), &[1, 3], true),
        (DoorFlags::ANY_KEY, &[2], false),
        (DoorFlags::ANY_KEY, &[3], true),
    ] {
        let (builder, door) = doorway();
        let mut world = run(&builder);
        let state = world.door_mut(door).unwrap();
        (state.keys, state.flags) = (0b101, flags);
        keys.iter().for_each(|&key| assert!(world.give_key(key, None)));
        fly(&mut world, "hold 0.1 laser\nwait 2");
        assert_eq!(world.door(door).unwrap().opening(), f32::from(opens), "{flags:?} {keys:?}");
    }
}

#[test]
fn a_door_sent_part_way_stays_there() {
    let (builder, door) = doorway();
    let mut world = run(&builder);
    world.move_door(door, 0.25);
    wait(&mut world, 10.0);
    assert_eq!(world.scene(1.0).doors[&1], 0.25);
}

#[test]
fn a_door_that_is_shot_out_is_open_for_good() {
    let (builder, door) = doorway();
    let mut world = run_with(&builder, gate(adit_formats::table::DoorFlags::DESTROYABLE));
    world.door_mut(door).unwrap().flags |= DoorFlags::LOCKED;
    fly(&mut world, "hold 1 laser\nhold 3 forward\nexpect room 2\nwait 9");
    assert!(world.object(door).is_none() && world.scene(1.0).doors[&1] == 1.0);
}
