//! Level 2: a ring of tunnels at the foot of the lift, with a stockyard on one side and the last
//! lift on the other.

use adit_builder::{Brush, Builder, Finish, Opening, Pose, Shape};
use adit_level::{DoorFlags, ObjectType};
use glam::{Vec3, vec3};

use super::kit::{
    EAST, Fittings, Lining, NORTH, SOUTH, WEST, bar, bend, block, door, downward, facing, straight,
    stub, tunnel, vault,
};
use super::outdoors::ORIGIN;
use super::{exit_trigger, garrison, halls, place};
use crate::art::{Palette, names};

/// From the middle of the ring to the middle of its tunnels.
const RING: f32 = 110.0;
/// Half the width of the two stations on it.
const STATION: f32 = 26.0;

pub(super) fn build(art: &Palette) -> Builder {
    let mut builder = Builder::new("The Depot");
    let stations =
        [SOUTH, NORTH].map(|heading| builder.room(station(art).placed(facing([0.0; 3], heading))));
    let core = builder.named_room("Core", core(art));
    for (side, start, lamp) in [(-1.0, -90.0, &art.white), (1.0, 90.0, &art.amber)] {
        let lining = Lining::steel(art, lamp);
        let quarter = |from: f32| {
            tunnel(art, &lining, 4, bend([side * STATION, 20.0, 0.0], RING, from, from + 90.0))
        };
        let halves = [start, start + 90.0].map(|from| builder.room(quarter(from)));
        let [first, last] = if side < 0.0 { stations } else { [stations[1], stations[0]] };
        builder.join_in_turn(&[first, halves[0], halves[1], last]);
    }
    stations
        .iter()
        .for_each(|&station| builder.join_with(station, core, &Opening::pane(&art.glass)));

    let gate = door(
        &mut builder,
        art,
        "Lift Door",
        facing([0.0, 20.0, RING + STATION], NORTH),
        &art.green,
    );
    let approach = builder.room(tunnel(
        art,
        &Lining::steel(art, &art.green),
        2,
        straight([0.0, 20.0, 148.0], [0.0, 20.0, 200.0]),
    ));
    let foot = Pose::at(vec3(0.0, 2.0, 244.0));
    let lift = builder.named_room("Lift", halls::lift(art, foot, 44.0));
    builder.join_in_turn(&[stations[1], gate, approach, lift]);
    builder.room_mut(gate).door.get_or_insert_default().flags |= DoorFlags::LOCKED;

    let course = straight([0.0, 20.0, -RING - STATION], [0.0, 20.0, -200.0]);
    let siding =
        builder.named_room("Siding", tunnel(art, &Lining::steel(art, &art.red), 3, course));
    let yard = builder.named_room("Stockyard", stockyard(art));
    builder.join_in_turn(&[stations[0], siding, yard]);
    builder.portal_trigger("Into the Stockyard", siding, yard);

    builder.start(facing([0.0, 20.0, -RING + 24.0], NORTH));
    place(&mut builder, ObjectType::BUILDING, names::GYROSCOPE, "Gyroscope", vec3(0.0, 20.0, 0.0));
    builder.object(ObjectType::POWERUP, names::SHIELD, vec3(-RING - STATION, 20.0, 1.0));
    builder.object(ObjectType::POWERUP, names::ENERGY, vec3(RING + STATION, 20.0, 1.0));
    garrison::man_the_depot(&mut builder);
    exit_trigger(&mut builder, lift, foot, "It is on the far side of the ring.");
    let rise = [[0.0, 16.0, 232.0], [0.0, 24.0, 244.0], [0.0, 64.0, 245.0]];
    builder.path("Closing Ship", &rise.map(Vec3::from));
    let round = [[-24.0, 10.0, 260.0], [-28.0, 14.0, 238.0], [-16.0, 22.0, 218.0]];
    builder.path("Closing Camera", &round.map(Vec3::from));
    builder.transform(ORIGIN);
    builder
}

/// A stop on the ring's north side, with a window on the core.
fn station(art: &Palette) -> Shape {
    let room = Shape::cuboid(
        vec3(-STATION, 2.0, RING - STATION),
        vec3(STATION, 42.0, RING + STATION),
        Finish::new(&art.deck, &art.plating, &art.blocks),
    );
    room.carve(stub(facing([0.0, 20.0, RING - STATION], SOUTH), RING - STATION - 70.0), &art.steel)
        .lamp(art, &art.white, downward([0.0, 42.0, RING]), [8.0, 8.0])
}

/// A wide shed with pillars and stacks of crates to take cover behind.
fn stockyard(art: &Palette) -> Shape {
    let finish = Finish::new(&art.deck, &art.blocks, &art.plating).with_slopes(&art.pipes);
    let section = [[110.0, 0.0], [110.0, 48.0], [84.0, 72.0]];
    let mut shape = Shape::rock().carve(vault(&section, -430.0, -200.0), finish);
    for z in [-250.0, -320.0, -390.0] {
        shape = shape.fill(bar(3.0, [-88.0, 69.0, z], [88.0, 69.0, z]), &art.girder).inlay(
            &art.cyan,
            downward([0.0, 0.0, z + 32.0]),
            [1.5, 24.0],
        );
        for (side, inward) in [(-1.0, EAST), (1.0, WEST)] {
            shape = shape
                .inlay(&art.white, downward([side * 44.0, 72.0, z + 24.0]), [16.0, 7.0])
                .lamp(art, &art.amber, facing([side * 110.0, 32.0, z], inward), [12.0, 3.0]);
        }
    }
    for x in [-1.0, 1.0] {
        shape = shape.pillar(&art.steel, &art.blocks, [x * 36.0, 0.0, -260.0], 6.0, 72.0);
        for z in [-250.0, -390.0] {
            let crates =
                block([-12.0, 0.0, -12.0], [12.0, 16.0, 12.0]).placed(vec3(x * 84.0, 0.0, z));
            shape = shape.fill(crates, Finish::new(&art.deck, &art.girder, &art.deck));
        }
    }
    shape.lamp(art, &art.red, facing([0.0, 44.0, -430.0], NORTH), [30.0, 3.0]).doorway(
        art,
        facing([0.0, 20.0, -200.0], SOUTH),
        &art.green,
    )
}

fn core(art: &Palette) -> Shape {
    let chamber = Brush::column(8, &[(-40.0, 30.0), (-4.0, 70.0), (44.0, 70.0), (80.0, 30.0)]);
    Shape::rock()
        .carve(chamber, Finish::new(&art.lava, &art.rock, &art.rock))
        .fill(Brush::column(5, &[(-40.0, 5.0), (4.0, 8.0), (17.0, 0.0)]), &art.crystal)
        .fill(Brush::column(5, &[(23.0, 0.0), (36.0, 8.0), (80.0, 5.0)]), &art.crystal)
}
