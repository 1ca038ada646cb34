//! The west of the mine: the cistern, the foundry and the crystal cave.

use adit_builder::{Brush, Finish, Material, Pose, Shape, regular_outline, sin_cos};
use fastrand::Rng;
use glam::{Vec3, vec3};

use super::kit::{
    EAST, Fittings, Lining, NORTH, SOUTH, WEST, bar, block, downward, facing, stub, tunnel, vault,
};
use crate::art::Palette;

/// The cistern and the foundry share this centre line.
const AXIS: Vec3 = vec3(-240.0, 0.0, 0.0);
pub(super) const CAVE: Vec3 = vec3(-530.0, 0.0, 120.0);

/// Crossing vaults on pillars that stand in water.
pub(super) fn cistern(art: &Palette) -> Shape {
    let stone = Finish::new(&art.water, &art.blocks, &art.blocks);
    let mut shape = Shape::rock().carve(block([-90.0, -10.0, 30.0], [90.0, 44.0, 180.0]), &stone);
    for x in [-60.0, 0.0, 60.0] {
        shape = shape.carve(
            vault(&[[24.0, 44.0], [18.0, 58.0], [6.0, 66.0]], 30.0, 180.0).placed(Vec3::X * x),
            &art.blocks,
        );
        for z in [55.0, 110.0, 160.0] {
            shape = shape.inlay(
                &art.white.clone().glowing(vec3(26.0, 44.0, 50.0)),
                downward([x, 66.0, z]),
                [6.0, 6.0],
            );
        }
    }
    for x in [-30.0, 30.0] {
        for z in [78.0, 142.0] {
            shape = shape.pillar(&art.blocks, &art.steel, [x, -10.0, z], 6.0, 54.0);
            for (offset, heading) in [(-6.0, SOUTH), (6.0, NORTH)] {
                shape =
                    shape.lamp(art, &art.amber, facing([x, 22.0, z + offset], heading), [2.0, 7.0]);
            }
        }
    }
    shape
        .fill(
            Brush::beam(&regular_outline(8, 5.0), vec3(-90.0, 30.0, 37.0), vec3(90.0, 30.0, 37.0)),
            &art.pipes,
        )
        .carve(vault(&[[24.0, -2.0], [24.0, 40.0], [12.0, 54.0]], 180.0, 190.0), &art.steel)
        .doorway(art, facing([90.0, 20.0, 110.0], WEST), &art.green)
        .doorway(art, facing([-90.0, 20.0, 110.0], EAST), &art.amber)
        .placed(AXIS)
}

/// Lava falls from a furnace and runs down a channel, under grates and between fires.
pub(super) fn foundry(art: &Palette) -> Shape {
    let mut shape = Shape::rock()
        .carve(
            vault(&[[80.0, -4.0], [80.0, 56.0], [40.0, 100.0]], 190.0, 400.0),
            Finish::new(&art.deck, &art.rock, &art.rock),
        )
        .carve(
            vault(&[[17.0, -14.0], [23.0, -4.0]], 204.0, 400.0),
            Finish::new(&art.lava, &art.blocks, &art.blocks),
        )
        .fill(
            vault(&[[44.0, -14.0], [26.0, 100.0]], 378.0, 400.0),
            &art.plating.clone().tiled(26.0),
        )
        .carve(
            vault(&[[13.0, -14.0], [13.0, 58.0], [7.0, 66.0]], 378.0, 386.0),
            Finish::new(&art.lava, &art.hazard, &art.steel),
        )
        .paint(block([-13.0, -14.0, 386.0], [13.0, 66.0, 387.0]), &art.lava);
    for z in [226.0, 268.0, 332.0] {
        shape = shape.fill(bar(3.0, [-76.0, 60.0, z], [76.0, 60.0, z]), &art.girder);
        for side in [-1.0, 1.0] {
            shape = shape
                .fill(bar(3.5, [side * 76.5, -4.0, z], [side * 76.5, 60.0, z]), &art.girder)
                .fill(bar(2.0, [side * 30.0, 60.0, z], [side * 42.0, 100.0, z]), &art.girder);
        }
    }
    for z in [247.0, 358.0] {
        for (side, inward) in [(-1.0, EAST), (1.0, WEST)] {
            shape = shape.lamp(
                art,
                &art.white.clone().glowing(vec3(6.0, 22.0, 50.0)),
                facing([side * 80.0, 44.0, z], inward),
                [12.0, 2.5],
            );
        }
    }
    for z in [250.0, 316.0] {
        shape = shape.sheet(
            &[(-23.0, -9.0), (-23.0, 9.0), (23.0, 9.0), (23.0, -9.0)]
                .map(|(x, along)| vec3(x, -4.0, z + along)),
            &art.grate,
        );
    }
    for foot in [
        vec3(-48.0, -4.0, 248.0),
        vec3(48.0, -4.0, 248.0),
        vec3(-48.0, -4.0, 352.0),
        vec3(48.0, -4.0, 352.0),
    ] {
        let crucible = Brush::column(8, &[(0.0, 7.0), (10.0, 12.0), (16.0, 12.0)]).placed(foot);
        shape = shape.fill(crucible, &art.steel).carve(
            Brush::column(8, &[(13.0, 10.0), (16.0, 10.0)]).placed(foot),
            Finish::new(&art.lava, &art.steel, &art.steel),
        );
        for heading in [45.0, 135.0] {
            let pose = Pose::at(foot).turned(heading, 0.0, 0.0);
            shape = shape.sheet(
                &[(-18.0, 50.0), (18.0, 50.0), (18.0, 11.0), (-18.0, 11.0)]
                    .map(|(x, y)| pose.point(vec3(x, y, 0.0))),
                &art.fire,
            );
        }
    }
    shape
        .doorway(art, facing([80.0, 20.0, 300.0], WEST), &art.cyan)
        .doorway(art, facing([-80.0, 20.0, 300.0], EAST), &art.cyan)
        .placed(AXIS)
}

/// A rough cavern with glowing crystals, entered from the east and the north.
pub(super) fn cave(art: &Palette) -> Shape {
    let mut random = Rng::with_seed(3);
    let mut shape = Shape::rock();
    for (centre, size) in [
        ([0.0, 30.0, 0.0], [84.0, 56.0, 80.0]),
        ([-50.0, 40.0, -30.0], [70.0, 70.0, 66.0]),
        ([-16.0, 26.0, 44.0], [60.0, 44.0, 48.0]),
        ([34.0, 24.0, -14.0], [50.0, 40.0, 54.0]),
    ] {
        shape = shape.carve(boulder(&mut random, centre.into(), size.into()), &art.rock);
    }
    shape = shape.fill(block([-150.0, -60.0, -150.0], [150.0, -6.0, 150.0]), &art.dust);
    for (x, z, size, gem) in [
        (-56.0, -34.0, 1.7, &art.crystal),
        (-48.0, 30.0, 1.0, &art.beryl),
        (8.0, -48.0, 1.1, &art.beryl),
        (34.0, 30.0, 0.7, &art.crystal),
    ] {
        shape = crystals(shape, gem, &mut random, Pose::at(vec3(x, -10.0, z)), size);
    }
    shape = crystals(
        shape,
        &art.crystal,
        &mut random,
        Pose::at(vec3(-6.0, 86.0, 10.0)).turned(0.0, 180.0, 0.0),
        1.0,
    );
    for mouth in [facing([90.0, 20.0, -10.0], WEST), facing([10.0, 20.0, 100.0], SOUTH)] {
        shape = shape.carve(stub(mouth, 45.0), &art.rock);
    }
    shape.placed(CAVE)
}

/// A braced tunnel through the rock, with crystals growing at the foot of its walls.
pub(super) fn drift(art: &Palette, bays: u8, course: impl Fn(f32) -> Pose) -> Shape {
    let mut random = Rng::with_seed(bays.into());
    let mut shape = tunnel(art, &Lining::rock(art), bays, &course);
    let gems = [
        art.beryl.clone().glowing(vec3(0.0, 12.0, 14.0)),
        art.crystal.clone().glowing(vec3(7.0, 2.0, 18.0)),
    ];
    for (bay, side, gem) in [(0.5, 1.0, &gems[0]), (2.5, -1.0, &gems[1])] {
        let root = course(bay / f32::from(bays)).then(vec3(side * 15.0, -13.5, 0.0).into()).turned(
            0.0,
            0.0,
            side * 25.0,
        );
        shape = crystals(shape, gem, &mut random, root, 0.24);
    }
    shape
}

/// A lumpy ball.
fn boulder(random: &mut Rng, centre: Vec3, size: Vec3) -> Brush {
    const CORNERS: u8 = 26;
    Brush::hull((0..CORNERS).map(f32::from).map(|index| {
        let (y, (x, z)) = (1.0 - (2.0 * index + 1.0) / f32::from(CORNERS), sin_cos(index * 137.5));
        let ring = (1.0 - y * y).sqrt();
        (centre + vec3(x * ring, y, z * ring) * size * (0.9 + 0.15 * random.f32())).round()
    }))
}

/// One tall crystal at `root`, with smaller ones leaning away round it.
fn crystals(shape: Shape, gem: &Material, random: &mut Rng, root: Pose, size: f32) -> Shape {
    (0..5).fold(shape, |shape, index| {
        let (lean, scale) = if index == 0 {
            (8.0, size)
        } else {
            (28.0 + 16.0 * random.f32(), size * (0.5 + 0.25 * random.f32()))
        };
        let crystal = Brush::column(
            5,
            &[(0.0, 2.6 * scale), (30.0 * scale, 3.6 * scale), (39.0 * scale, 0.0)],
        );
        shape.fill(
            crystal.placed(root.turned(index as f32 * 90.0 + 50.0 * random.f32(), lean, 0.0)),
            gem,
        )
    })
}
