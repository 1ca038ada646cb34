//! Level 2: a ring of tunnels at the foot of the lift, with another lift on its far side.

use adit_builder::{Brush, Builder, Finish, Opening, Pose, Shape};
use adit_level::ObjectType;
use glam::vec3;

use super::kit::{
    Fittings, Lining, NORTH, SOUTH, bend, door, downward, facing, straight, stub, tunnel,
};
use super::outdoors::ORIGIN;
use super::{exit_trigger, halls, place};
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
    exit_trigger(&mut builder, lift, foot, "It is on the far side of the ring.");

    builder.start(facing([0.0, 20.0, -RING + 24.0], NORTH));
    place(&mut builder, ObjectType::BUILDING, names::GYROSCOPE, "Gyroscope", vec3(0.0, 20.0, 0.0));
    builder.object(ObjectType::POWERUP, names::SHIELD, vec3(-RING - STATION, 20.0, 1.0));
    builder.object(ObjectType::POWERUP, names::ENERGY, vec3(RING + STATION, 20.0, 1.0));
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

fn core(art: &Palette) -> Shape {
    let chamber = Brush::column(8, &[(-40.0, 30.0), (-4.0, 70.0), (44.0, 70.0), (80.0, 30.0)]);
    Shape::rock()
        .carve(chamber, Finish::new(&art.lava, &art.rock, &art.rock))
        .fill(Brush::column(5, &[(-40.0, 5.0), (4.0, 8.0), (17.0, 0.0)]), &art.crystal)
        .fill(Brush::column(5, &[(23.0, 0.0), (36.0, 8.0), (80.0, 5.0)]), &art.crystal)
}
