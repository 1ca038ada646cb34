//! Level 1: find the key, throw the switch, get out before the force field comes back, and
//! destroy the hive.

use adit_builder::{Builder, Light, Opening, Pose, Shape};
use adit_level::{DoorFlags, GoalFlags, GoalItemKind, ObjectType, RoomFlags};
use glam::{Vec3, vec3};

use super::kit::{EAST, Lining, NORTH, SOUTH, WEST, bend, block, door, facing, straight, tunnel};
use super::outdoors::{self, ORIGIN, TOWER, TOWER_RADIUS};
use super::{exit_trigger, garrison, halls, place, workings};
use crate::art::{Palette, names};

pub(crate) const KEY: Vec3 = vec3(-540.0, 20.0, 126.0);
pub(crate) const SWITCH: Vec3 = vec3(160.0, 70.0, 349.0);

pub(super) fn build(art: &Palette) -> Builder {
    let mut builder = Builder::new("The Adit");
    let nave = builder.named_room("Nave", halls::nave(art));
    let reactor = builder.named_room("Reactor", halls::reactor(art));
    builder.join(nave, reactor);
    builder.mirror(nave, art.marble.texture());
    let start = facing([-10.0, 14.0, 24.0], 3.0).turned(0.0, -7.0, 0.0);
    builder.start(start);
    builder.light(Light::point(vec3(0.0, 40.0, 250.0), vec3(0.03, 0.25, 0.4), 150.0));
    for z in halls::PILLARS {
        for x in [-27.0, 27.0] {
            builder.light(Light::point(vec3(x, 34.0, z), vec3(1.3, 0.62, 0.16), 62.0));
        }
    }
    place(
        &mut builder,
        ObjectType::BUILDING,
        names::GYROSCOPE,
        "Gyroscope",
        vec3(0.0, 52.0, 300.0),
    );
    let hum = &mut builder.object(ObjectType::SOUND_SOURCE, "", vec3(0.0, 52.0, 284.0)).sound;
    (hum.name, hum.volume) = (names::HUM.into(), 1.0);

    west_wing(&mut builder, art, nave, reactor);
    east_wing(&mut builder, art, nave, reactor);
    workshop(&mut builder, art, nave);
    let lift = way_out(&mut builder, art, reactor);
    supplies(&mut builder);
    garrison::man_the_mine(&mut builder);
    let way = "Fly into the beam in the tower across the crater.";
    exit_trigger(&mut builder, lift, Pose::at(TOWER.into()), way);
    // A ship whose path is this short stays where it is.
    builder.path("Opening Ship", &[start.position(), start.point(Vec3::Z)]);
    let swoop = [[14.0, 70.0, 216.0], [16.0, 48.0, 150.0], [-14.0, 26.0, 90.0], [4.0, 19.0, 44.0]];
    builder.path("Opening Camera", &swoop.map(Vec3::from));
    builder.transform(ORIGIN);
    outdoors::land_and_sky(&mut builder, art);
    builder
}

/// Two loops, through the cistern, the foundry and the cave with the key.
fn west_wing(builder: &mut Builder, art: &Palette, nave: usize, reactor: usize) {
    let steel = Lining::steel(art, &art.white.clone().glowing(vec3(40.0, 38.0, 34.0)));
    let conduit = builder.named_room(
        "Conduit",
        tunnel(art, &steel, 3, straight([-70.0, 20.0, 110.0], [-150.0, 20.0, 110.0])),
    );
    let cistern = builder.named_room("Cistern", workings::cistern(art));
    let foundry = builder.named_room("Foundry", workings::foundry(art));
    let feed = builder.named_room(
        "Feed",
        tunnel(art, &steel, 3, straight([-160.0, 20.0, 300.0], [-80.0, 20.0, 300.0])),
    );
    builder.join_in_turn(&[nave, conduit, cistern, foundry, feed, reactor]);
    for (name, from, to) in [
        ("Into the Cistern", conduit, cistern),
        ("Into the Foundry", feed, foundry),
        ("Back to the Nave", conduit, nave),
        ("Back to the Reactor", feed, reactor),
    ] {
        builder.portal_trigger(name, from, to);
    }
    builder.fog(cistern, vec3(0.01, 0.16, 0.18), 340.0);
    builder.fog(foundry, vec3(0.3, 0.07, 0.01), 700.0);
    builder.ambient(foundry, vec3(0.06, 0.05, 0.07));

    let south = builder.named_room(
        "South Drift",
        workings::drift(art, 4, straight([-330.0, 20.0, 110.0], [-440.0, 20.0, 110.0])),
    );
    let cave = builder.named_room("Cave", workings::cave(art));
    let turn = builder.named_room(
        "Bend",
        workings::drift(art, 5, bend([-440.0, 20.0, 220.0], 80.0, NORTH, EAST)),
    );
    let north = builder.named_room(
        "North Drift",
        workings::drift(art, 4, straight([-440.0, 20.0, 300.0], [-320.0, 20.0, 300.0])),
    );
    builder.join_in_turn(&[cistern, south, cave, turn, north, foundry]);
    builder.ambient(cave, vec3(0.02, 0.04, 0.1));

    let key = place(builder, ObjectType::POWERUP, names::KEY, "Key", KEY);
    let goal =
        builder.goal("Find the key", GoalFlags::BY_SCRIPT, GoalItemKind::OBJECT, key.0 as usize);
    (goal.description, goal.completion_message) = (
        "It was left in the crystal cave, west of the cistern.".into(),
        "You have the control room's key".into(),
    );

    let round =
        [[-300.0, 26.0, 56.0], [-180.0, 26.0, 56.0], [-180.0, 30.0, 164.0], [-300.0, 30.0, 164.0]]
            .map(Vec3::from);
    builder.path("Lantern Round", &round);
    place(builder, ObjectType::ROBOT, names::LANTERN, "Lantern", round[3]);
    place(builder, ObjectType::BUILDING, names::VENT, "Steam Vent", vec3(-302.0, -3.9, 212.0));
    place(
        builder,
        ObjectType::ROBOT,
        names::DIGGER,
        "Cave Digger",
        facing([-560.0, 12.0, 112.0], 215.0),
    );
    place(
        builder,
        ObjectType::ROBOT,
        names::DIGGER,
        "Foundry Digger",
        facing([-205.0, 30.0, 345.0], 215.0),
    );
    builder.start(facing([-232.0, 12.0, 44.0], -6.0).turned(0.0, -4.0, 0.0));
    builder.start(facing([-254.0, 28.0, 196.0], 8.0));
    builder.start(facing([-470.0, 22.0, 116.0], -100.0));
}

/// Behind the keyed door: the fan, the ramp and the control room with the switch.
fn east_wing(builder: &mut Builder, art: &Palette, nave: usize, reactor: usize) {
    const FIRST_KEY: u8 = 1;
    let gate = door(builder, art, "Key Door", facing([70.0, 20.0, 110.0], EAST), &art.amber);
    builder.room_mut(gate).door.get_or_insert_default().keys = FIRST_KEY;
    let passage = builder.named_room(
        "Passage",
        tunnel(
            art,
            &Lining::steel(art, &art.white),
            2,
            straight([82.0, 20.0, 110.0], [130.0, 20.0, 110.0]),
        ),
    );
    let junction = builder.named_room("Junction", halls::junction(art));
    let ramp = builder.named_room(
        "Ramp",
        tunnel(
            art,
            &Lining::steel(art, &art.cyan.clone().glowing(vec3(6.0, 20.0, 28.0))),
            5,
            straight([160.0, 20.0, 140.0], [160.0, 70.0, 260.0]),
        ),
    );
    let control = builder.named_room("Control Room", halls::control_room(art));
    builder.join_in_turn(&[nave, gate, passage, junction, ramp, control]);
    builder.join_with(control, reactor, &Opening::pane(&art.glass));

    let fan = builder.named_room("Fan", halls::fan_room(art));
    builder.join_with(junction, fan, &Opening::pane(&art.grate));
    builder.wind(junction, Vec3::NEG_X * 0.3);
    place(builder, ObjectType::BUILDING, names::FAN, "Fan", facing([204.0, 22.0, 110.0], WEST));

    let switch =
        place(builder, ObjectType::BUILDING, names::SWITCH, "Switch", facing(SWITCH.into(), SOUTH));
    let goal = builder.goal(
        "Throw the switch",
        GoalFlags::BY_SCRIPT,
        GoalItemKind::OBJECT,
        switch.0 as usize,
    );
    (goal.description, goal.completion_message) = (
        "It is in the control room, behind the nave's east door. Touch it or shoot it.".into(),
        "The way out is open".into(),
    );
    builder.start(facing([186.0, 74.0, 290.0], -80.0));
}

/// Behind the start, with a door, a window and a duct too low to fly through.
fn workshop(builder: &mut Builder, art: &Palette, nave: usize) {
    let hatch = door(builder, art, "Workshop Door", facing([0.0, 20.0, 0.0], SOUTH), &art.green);
    let workshop = builder.named_room("Workshop", halls::workshop(art));
    builder.room_mut(workshop).flags |= RoomFlags::ENERGY_CENTER;
    builder.join_in_turn(&[nave, hatch, workshop]);
    let window = builder.named_room(
        "Window",
        Shape::rock().carve(block([26.0, 14.0, -12.0], [54.0, 28.0, 0.0]), &art.steel),
    );
    builder.join_with(nave, window, &Opening::pane(&art.window));
    builder.join(window, workshop);
    let duct = builder.named_room(
        "Duct",
        Shape::rock().carve(block([-54.0, 19.0, -12.0], [-26.0, 24.0, 0.0]), &art.hazard),
    );
    builder.join_in_turn(&[nave, duct, workshop]);
    place(
        builder,
        ObjectType::ROBOT,
        names::DIGGER,
        "Workshop Digger",
        facing([42.0, 16.0, -58.0], -30.0),
    );
}

/// The force field, the locked door, the hangar and the crater. Returns the lift.
fn way_out(builder: &mut Builder, art: &Palette, reactor: usize) -> usize {
    let adit = builder.named_room(
        "Adit",
        tunnel(
            art,
            &Lining::steel(art, &art.red),
            5,
            straight([0.0, 20.0, 380.0], [0.0, 20.0, 500.0]),
        ),
    );
    // The script knows the field as the adit's portal 0, so it is joined first.
    builder.join_with(adit, reactor, &Opening::pane(&art.force_field));
    builder.room_mut(adit).pulse_time = 90;
    builder.room_mut(adit).pulse_offset = 70;
    let gate = door(builder, art, "Blast Door", facing([0.0, 20.0, 500.0], NORTH), &art.red);
    builder.room_mut(gate).door.get_or_insert_default().flags |= DoorFlags::LOCKED;
    let hangar = builder.named_room("Hangar", halls::hangar(art));
    let lift = builder.named_room(
        "Lift",
        halls::lift(art, Pose::at(Vec3::from(TOWER) + Vec3::Y * 2.0), TOWER_RADIUS),
    );
    let gatehouse = builder.named_room("Gatehouse", outdoors::gatehouse(art));
    let tower = builder.named_room("Tower", outdoors::tower(art));
    builder.named_room("Silos", outdoors::silos(art));
    builder.named_room("Apron", outdoors::apron(art));
    builder.join_in_turn(&[adit, gate, hangar, gatehouse]);
    builder.join_with(tower, lift, &Opening::pane(&art.force_field));

    builder.portal_trigger("Escaped", adit, gate);
    let goal = builder.goal("Leave the mine", GoalFlags::BY_ENTERING, GoalItemKind::ROOM, hangar);
    (goal.description, goal.completion_message) = (
        "The adit runs north from the reactor. A missile will break the control room's window."
            .into(),
        "You are out".into(),
    );
    builder.start(facing([6.0, 24.0, 560.0], -4.0).turned(0.0, -6.0, 0.0));
    builder.start(facing([50.0, 36.0, 700.0], -10.0).turned(0.0, -12.0, 0.0));
    builder.start(facing([-90.0, 50.0, 900.0], 152.0));
    lift
}

fn supplies(builder: &mut Builder) {
    let supplies = [
        (names::SHIELD, [-56.0, 14.0, 160.0]),
        (names::ENERGY, [56.0, 14.0, 160.0]),
        (names::SHIELD, [-385.0, 18.0, 110.0]),
        (names::ENERGY, [-380.0, 18.0, 300.0]),
        (names::MISSILE, [106.0, 20.0, 110.0]),
        (names::MISSILE, [124.0, 62.0, 332.0]),
        (names::SHIELD, [-40.0, 20.0, -48.0]),
    ];
    for (kind, position) in supplies {
        builder.object(ObjectType::POWERUP, kind, Vec3::from(position));
    }
}
