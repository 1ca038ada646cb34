//! The built part of the mine: the nave, the reactor and the rooms round them.

use adit_builder::{Brush, Finish, Pose, Shape, bevelled_outline, regular_outline};
use glam::{Vec3, vec3};

use super::kit::{EAST, Fittings, NORTH, SOUTH, WEST, bar, block, downward, facing, stub, vault};
use crate::art::Palette;

const REACTOR: [f32; 3] = [0.0, 0.0, 300.0];
/// Where the pairs of pillars stand along the nave.
pub(super) const PILLARS: [f32; 4] = [34.0, 84.0, 136.0, 186.0];

/// A vaulted hall with two rows of pillars and a polished floor.
pub(super) fn nave(art: &Palette) -> Shape {
    const LENGTH: f32 = 220.0;
    let stone = Finish::new(&art.deck, &art.blocks, &art.blocks);
    let plating = art.plating.clone().tiled(27.5);
    let mut shape = Shape::rock()
        .carve(
            vault(&[[70.0, 0.0], [70.0, 42.0], [54.0, 56.0]], 0.0, LENGTH),
            stone.clone().with_slopes(&art.pipes),
        )
        .carve(
            vault(&[[42.0, 0.0], [42.0, 76.0], [18.0, 104.0]], 0.0, LENGTH),
            stone.with_slopes(&plating),
        )
        .paint(block([-30.0, -1.0, 0.0], [30.0, 0.0, LENGTH]), &art.marble);
    for z in PILLARS {
        shape = shape.fill(bar(3.0, [-20.0, 101.5, z], [20.0, 101.5, z]), &art.girder);
        for (side, inward) in [(-1.0, EAST), (1.0, WEST)] {
            shape = shape
                .fill(bar(2.9, [side * 41.0, 73.0, z], [side * 16.0, 102.0, z]), &art.girder)
                .fill(bar(2.5, [side * 42.0, 54.0, z], [side * 70.0, 54.0, z]), &art.girder)
                .pillar(
                    &art.steel.clone().panels(24.0),
                    &art.blocks,
                    [side * 42.0, 0.0, z],
                    6.0,
                    78.0,
                )
                .lamp(art, &art.amber, facing([side * 36.0, 34.0, z], inward), [2.2, 7.0])
                .inlay(&art.cyan, facing([side * 70.0, 20.0, z], inward), [1.6, 26.0]);
        }
    }
    for z in [59.0, 110.0, 161.0, 204.0] {
        shape = shape.inlay(
            &art.white.clone().glowing(vec3(4.0, 6.0, 10.0)),
            downward([0.0, 104.0, z]),
            [5.0, 18.0],
        );
        for side in [-1.0, 1.0] {
            shape = shape.inlay(&art.cyan, downward([side * 31.0, 0.0, z]), [1.2, 24.0]);
        }
    }
    shape
        .doorway(art, facing([-70.0, 20.0, 110.0], EAST), &art.green)
        .doorway(art, facing([70.0, 20.0, 110.0], WEST), &art.amber)
        .doorway(art, facing([0.0, 20.0, 0.0], NORTH), &art.green)
}

/// A tall octagon with a column of plasma between two cones.
pub(super) fn reactor(art: &Palette) -> Shape {
    let plating = art.plating.clone().tiled(33.0);
    let mut shape = Shape::rock().carve(
        Brush::column(8, &[(-56.0, 50.0), (-26.0, 80.0), (125.0, 80.0), (160.0, 40.0)]),
        Finish::new(&art.deck, &plating, &art.deck).with_slopes(&art.blocks),
    );
    let band = |bottom: f32, top: f32| Brush::column(8, &[(bottom, 80.0), (top, 80.0)]);
    shape = shape.carve(band(-26.0, 2.0), &art.blocks).carve(band(42.0, 54.0), &art.pipes);
    shape = shape.paint(
        Brush::beam(
            &bevelled_outline(58.0, 34.0, 7.0),
            vec3(79.0, 72.0, 0.0),
            vec3(81.0, 72.0, 0.0),
        ),
        &art.hazard,
    );
    for heading in [0.0, 90.0, 180.0, 270.0] {
        let turn = facing([0.0; 3], heading);
        shape = shape
            .fill(bar(3.0, [-34.0, 110.0, 77.0], [34.0, 110.0, 77.0]).placed(turn), &art.girder)
            .lamp(art, &art.amber, turn.then(facing([0.0, 118.0, 80.0], SOUTH)), [24.0, 2.0]);
    }
    for heading in [45.0, 135.0, 225.0, 315.0] {
        let turn = facing([0.0; 3], heading);
        shape = shape
            .fill(bar(3.0, [-34.0, 110.0, 77.0], [34.0, 110.0, 77.0]).placed(turn), &art.girder)
            .fill(vault(&[[7.0, -56.0], [7.0, 160.0]], 71.0, 80.0).placed(turn), &art.steel)
            .fill(bar(3.0, [0.0, 134.0, 72.0], [0.0, 116.0, 14.0]).placed(turn), &art.girder)
            .fill(bar(3.0, [0.0, -30.0, 72.0], [0.0, -8.0, 16.0]).placed(turn), &art.girder);
        for y in [8.0, 52.0, 96.0] {
            shape =
                shape.lamp(art, &art.amber, turn.then(facing([0.0, y, 71.0], SOUTH)), [3.0, 5.0]);
        }
    }
    shape
        .veil(&art.aura, 12.0, 14.0, 90.0)
        .fill(Brush::column(8, &[(0.0, 8.0), (36.0, 8.0), (50.0, 1.5)]), &art.plasma)
        .fill(Brush::column(8, &[(54.0, 1.5), (68.0, 8.0), (100.0, 8.0)]), &art.plasma)
        .fill(Brush::column(8, &[(-56.0, 34.0), (8.0, 15.0)]), &art.plating)
        .fill(
            Brush::column(8, &[(8.0, 18.0), (14.0, 18.0)]),
            Finish::new(&art.deck, &art.hazard, &art.deck),
        )
        .fill(Brush::column(8, &[(96.0, 15.0), (160.0, 30.0)]), &art.plating)
        .fill(
            Brush::column(8, &[(90.0, 18.0), (96.0, 18.0)]),
            Finish::new(&art.deck, &art.hazard, &art.deck),
        )
        .doorway(art, facing([-80.0, 20.0, 0.0], EAST), &art.green)
        .doorway(art, facing([0.0, 20.0, 80.0], SOUTH), &art.red)
        .placed(Vec3::from(REACTOR))
}

/// A low room with an energy pad, behind the start.
pub(super) fn workshop(art: &Palette) -> Shape {
    let finish = Finish::new(&art.deck, &art.plating.clone().tiled(22.0), &art.blocks)
        .with_slopes(&art.pipes);
    let mut shape = Shape::rock()
        .carve(vault(&[[66.0, 0.0], [66.0, 36.0], [58.0, 44.0]], -92.0, -12.0), finish);
    for x in [-36.0, 0.0, 36.0] {
        shape = shape.lamp(art, &art.white, downward([x, 44.0, -52.0]), [4.0, 14.0]).lamp(
            art,
            &art.screen,
            facing([x, 24.0, -92.0], NORTH),
            [12.0, 12.0],
        );
    }
    for (position, heading) in
        [([-52.0, 0.0, -76.0], 10.0), ([-38.0, 0.0, -80.0], -20.0), ([-47.0, 10.0, -78.0], 35.0)]
    {
        shape = shape.fill(
            block([-5.0, 0.0, -5.0], [5.0, 10.0, 5.0]).placed(facing(position, heading)),
            &art.girder,
        );
    }
    let pad = Brush::column(8, &[(0.0, 16.0), (2.0, 13.0)]).placed(vec3(0.0, 0.0, -62.0));
    shape
        .fill(
            pad,
            Finish::new(&art.amber.clone().glowing(vec3(2.0, 1.3, 0.4)), &art.hazard, &art.hazard),
        )
        .doorway(art, facing([0.0, 20.0, -12.0], SOUTH), &art.green)
}

/// Where the east corridor turns, beside the fan.
pub(super) fn junction(art: &Palette) -> Shape {
    let shape = Shape::rock().carve(
        Brush::prism(&bevelled_outline(60.0, 60.0, 9.0), 0.0, 46.0),
        Finish::new(&art.deck, &art.plating, &art.blocks),
    );
    shape
        .lamp(art, &art.white, downward([0.0, 46.0, 0.0]), [7.0, 7.0])
        .lamp(art, &art.screen, facing([0.0, 22.0, -30.0], NORTH), [12.0, 12.0])
        .placed(vec3(160.0, 0.0, 110.0))
}

pub(super) fn fan_room(art: &Palette) -> Shape {
    let duct =
        Brush::beam(&regular_outline(8, 15.0), vec3(190.0, 22.0, 110.0), vec3(222.0, 22.0, 110.0));
    Shape::rock().carve(duct, &art.steel).inlay(
        &art.cyan.clone().glowing(vec3(1.0, 4.0, 6.0)),
        facing([222.0, 22.0, 110.0], WEST),
        [18.0, 18.0],
    )
}

/// Looks down on the reactor through a pane that a missile can break.
pub(super) fn control_room(art: &Palette) -> Shape {
    let finish = Finish::new(&art.deck, &art.plating.clone().tiled(22.0), &art.plating)
        .with_slopes(&art.pipes);
    let room = Brush::beam(
        &bevelled_outline(90.0, 46.0, 7.0),
        vec3(96.0, 72.0, 305.0),
        vec3(204.0, 72.0, 305.0),
    );
    let bay = Brush::beam(
        &bevelled_outline(52.0, 28.0, 5.0),
        vec3(80.0, 72.0, 300.0),
        vec3(96.0, 72.0, 300.0),
    );
    let mut shape = Shape::rock().carve(room, finish).carve(bay, &art.steel);
    for z in [278.0, 296.0, 314.0, 332.0] {
        shape = shape.lamp(art, &art.screen, facing([204.0, 74.0, z], WEST), [13.0, 13.0]);
    }
    for x in [124.0, 184.0] {
        shape = shape.lamp(art, &art.white, downward([x, 95.0, 305.0]), [2.0, 22.0]).lamp(
            art,
            &art.screen,
            facing([x + 6.0, 72.0, 350.0], SOUTH),
            [13.0, 13.0],
        );
    }
    for x in [112.0, 136.0] {
        shape = shape.inlay(&art.cyan, downward([x, 49.0, 305.0]), [1.2, 40.0]).lamp(
            art,
            &art.amber,
            facing([x, 72.0, 260.0], NORTH),
            [8.0, 2.0],
        );
    }
    for z in [267.0, 337.0] {
        shape = shape.lamp(art, &art.screen, facing([96.0, 72.0, z], EAST), [9.0, 9.0]);
    }
    let desk = Brush::hull([270.0, 340.0].into_iter().flat_map(|z| {
        [vec3(204.0, 49.0, z), vec3(204.0, 63.0, z), vec3(194.0, 59.0, z), vec3(198.0, 49.0, z)]
    }));
    shape
        .fill(bar(2.5, [108.0, 93.0, 260.0], [108.0, 93.0, 350.0]), &art.girder)
        .fill(bar(2.5, [142.0, 93.0, 260.0], [142.0, 93.0, 350.0]), &art.girder)
        .fill(desk, &art.steel)
        .lamp(art, &art.amber, facing([160.0, 83.0, 350.0], SOUTH), [6.0, 1.5])
}

/// Widens to the mouth of the mine.
pub(super) fn hangar(art: &Palette) -> Shape {
    const SECTION: [[f32; 2]; 3] = [[54.0, 2.0], [54.0, 44.0], [38.0, 60.0]];
    let mut shape = Shape::rock().carve(
        vault(&SECTION, 512.0, 634.0),
        Finish::new(&art.deck, &art.blocks, &art.plating).with_slopes(&art.pipes),
    );
    shape =
        shape.carve(vault(&[[48.0, 2.0], [48.0, 42.0], [35.0, 55.0]], 634.0, 640.0), &art.hazard);
    for z in [540.0, 572.0, 604.0] {
        shape = shape
            .fill(bar(2.5, [-42.0, 57.5, z], [42.0, 57.5, z]), &art.girder)
            .inlay(&art.cyan, downward([0.0, 2.0, z + 8.0]), [1.5, 12.0])
            .inlay(&art.white, downward([0.0, 60.0, z - 14.0]), [18.0, 2.0]);
        for (side, inward) in [(-1.0, EAST), (1.0, WEST)] {
            shape = shape
                .fill(bar(2.5, [side * 52.0, 2.0, z], [side * 52.0, 48.0, z]), &art.girder)
                .lamp(art, &art.amber, facing([side * 54.0, 26.0, z + 16.0], inward), [5.0, 2.0]);
        }
    }
    shape.doorway(art, facing([0.0, 20.0, 512.0], NORTH), &art.red)
}

/// A round chamber, entered from the south, with a column of light on a pad at `foot`.
pub(super) fn lift(art: &Palette, foot: Pose, entrance: f32) -> Shape {
    let mut shape = Shape::rock()
        .carve(stub(facing([0.0, 18.0, -entrance], NORTH), entrance - 20.0), &art.steel)
        .carve(
            Brush::column(8, &[(0.0, 38.0), (50.0, 38.0), (80.0, 16.0)]),
            Finish::new(&art.deck, &art.plating, &art.deck),
        );
    for heading in [45.0, 135.0, 225.0, 315.0] {
        shape = shape.lamp(
            art,
            &art.green,
            facing([0.0; 3], heading).then(facing([0.0, 26.0, 38.0], SOUTH)),
            [2.0, 28.0],
        );
    }
    shape
        .veil(&art.aura, 13.0, 2.0, 80.0)
        .fill(
            Brush::column(8, &[(0.0, 18.0), (2.0, 15.0)]),
            Finish::new(&art.plasma.clone().glowing(vec3(0.5, 2.5, 3.5)), &art.hazard, &art.hazard),
        )
        .placed(foot)
}
