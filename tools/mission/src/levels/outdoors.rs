//! The crater outside the mine: its ground, its sky and its buildings.

use adit_builder::{Brush, Builder, Finish, Pose, Shape, regular_outline};
use adit_level::terrain::{HEIGHT_STEP, MAX_HEIGHT, Satellite, SatelliteFlags, Sky, SkyFlags};
use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::kit::{Fittings, NORTH, SOUTH, bar, block, downward, facing, vault};
use crate::art::noise::{clouds, ramp};
use crate::art::{Palette, sky};

/// Where the mine's own origin lies in the world: on the terrain grid, level with the crater's floor.
pub(crate) const ORIGIN: Vec3 = vec3(2048.0, 73.0 * HEIGHT_STEP, 1536.0);
pub(super) const TOWER: [f32; 3] = [-130.0, 0.0, 1060.0];
pub(super) const TOWER_RADIUS: f32 = 52.0;
pub(super) const TOWARDS_SUN: Vec3 = vec3(0.8, 0.38, 0.46);

const RIM: f32 = MAX_HEIGHT - ORIGIN.y;

/// The height of the ground over the crater's floor.
fn height(at: Vec2) -> f32 {
    let rough = |cells: i32, seed: u32| clouds(at / 2048.0, cells, seed);
    let from_gate = ramp(80.0, 260.0, at.x.abs());
    let cliff = (624.0 + from_gate * (260.0 * rough(8, 1) - 90.0) - at.y) * (3.2 - 1.9 * from_gate);
    let from_middle = ((at - vec2(0.0, 1050.0)) / vec2(900.0, 1000.0)).length();
    let crags = 1.0 - (4.0 * rough(6, 2) - 2.0).abs().min(1.0);
    let hills = ramp(0.3, 0.75, from_middle) * (20.0 + 150.0 * crags * crags)
        + RIM * ramp(0.75, 1.25, from_middle);
    cliff.max(hills * ramp(330.0, 480.0, at.distance(vec2(20.0, 850.0)))).clamp(0.0, RIM)
}

pub(super) fn land_and_sky(builder: &mut Builder, art: &Palette) {
    let origin = ORIGIN.xz();
    builder.ground(|at| ORIGIN.y + height(at - origin));
    builder.ground_textures(2, |at| {
        if at.y - origin.y < 640.0 { art.rock.texture() } else { art.dust.texture() }
    });
    builder.ground_hole(origin + vec2(-64.0, 592.0), origin + vec2(64.0, 640.0));

    let packed = |colour: Vec3| {
        (colour * 255.0).to_array().into_iter().fold(0, |word, channel| word << 8 | channel as u32)
    };
    let mut satellite = |texture: &str, direction: Vec3, size, flags, light| Satellite {
        texture: builder.texture(texture),
        position: ORIGIN + direction * 100_000.0,
        flags,
        size,
        light,
    };
    let satellites = vec![
        satellite(
            art.gold_orb.texture(),
            TOWARDS_SUN,
            1500.0,
            SatelliteFlags::HALO,
            vec3(1.0, 0.7, 0.4),
        ),
        satellite(
            art.planet.texture(),
            vec3(0.1, 0.39, 0.92),
            6000.0,
            SatelliteFlags::empty(),
            Vec3::ZERO,
        ),
    ];
    builder.level_mut().terrain.sky = Sky {
        textured: true,
        dome_texture: builder.texture(art.dome.texture()),
        sky_color: packed(sky::LOW_SKY),
        horizon_color: packed(sky::HORIZON),
        fog_color: packed(sky::HORIZON * 0.8),
        fog_scale: 0.35,
        flags: SkyFlags::STARS | SkyFlags::SATELLITES | SkyFlags::FOG,
        radius: 4400.0,
        satellites,
        ..Sky::default()
    };
}

/// The front of the mine, set into the cliff.
pub(super) fn gatehouse(art: &Palette) -> Shape {
    let mut shape = Shape::open_air().fill(
        vault(&[[84.0, -4.0], [70.0, 122.0]], 572.0, 640.0),
        Finish::new(&art.deck, &art.blocks.clone().tiled(40.0), &art.deck),
    );
    for side in [-1.0, 1.0] {
        let buttress = [56.0, 72.0].into_iter().flat_map(|x| {
            [[-4.0, 640.0], [-4.0, 672.0], [104.0, 640.0], [96.0, 648.0]]
                .map(|[y, z]| vec3(side * x, y, z))
        });
        shape = shape.fill(Brush::hull(buttress), &art.plating).lamp(
            art,
            &art.amber,
            facing([side * 46.0, 56.0, 640.0], NORTH),
            [4.0, 4.0],
        );
    }
    shape
        .omit(block([-99.0, -9.0, 571.0], [99.0, 130.0, 572.0]))
        .fill(block([-56.0, 66.0, 640.0], [56.0, 76.0, 650.0]), &art.girder)
        .lamp(art, &art.cyan, facing([0.0, 94.0, 640.0], NORTH), [70.0, 3.0])
}

/// The head of the lift shaft.
pub(super) fn tower(art: &Palette) -> Shape {
    let plating = art.plating.clone().panels(34.0);
    let mut shape = Shape::open_air()
        .fill(
            Brush::column(8, &[(-4.0, TOWER_RADIUS), (60.0, TOWER_RADIUS), (92.0, 24.0)]),
            Finish::new(&art.deck, &art.blocks, &art.deck).with_slopes(&plating),
        )
        .fill(Brush::column(8, &[(92.0, 20.0), (190.0, 13.0)]), &plating)
        .fill(Brush::column(8, &[(176.0, 13.0), (192.0, 34.0)]), &art.steel)
        .fill(
            Brush::column(8, &[(192.0, 31.0), (199.0, 31.0)]),
            &art.cyan.clone().glowing(vec3(0.3, 1.5, 2.0)),
        )
        .fill(Brush::column(8, &[(199.0, 36.0), (202.0, 36.0), (212.0, 8.0)]), &art.steel)
        .fill(Brush::column(4, &[(212.0, 2.0), (244.0, 0.6)]), &art.steel)
        .fill(Brush::column(4, &[(244.0, 1.6), (248.0, 1.6)]), &art.red);
    for heading in [45.0, 135.0, 225.0, 315.0] {
        let turn = facing([0.0; 3], heading);
        shape =
            shape.fill(bar(3.0, [0.0, -6.0, 84.0], [0.0, 150.0, 14.0]).placed(turn), &art.girder);
    }
    for x in [-18.5, 18.5] {
        shape = shape.lamp(art, &art.green, facing([x, 20.0, -TOWER_RADIUS], SOUTH), [1.5, 24.0]);
    }
    shape.placed(Vec3::from(TOWER))
}

/// Three ore silos on one pipe.
pub(super) fn silos(art: &Palette) -> Shape {
    let mut shape = Shape::open_air().fill(
        Brush::beam(&regular_outline(6, 5.0), vec3(190.0, 40.0, 790.0), vec3(190.0, 40.0, 960.0)),
        &art.pipes,
    );
    for (z, height) in [(790.0, 70.0), (875.0, 100.0), (960.0, 80.0)] {
        let foot = vec3(190.0, 0.0, z);
        shape = shape
            .fill(
                Brush::column(12, &[(-4.0, 30.0), (height, 30.0), (height + 14.0, 12.0)])
                    .placed(foot),
                Finish::new(&art.deck, &art.plating.clone().panels(26.0), &art.deck)
                    .with_slopes(&art.steel),
            )
            .fill(
                Brush::column(12, &[(-4.0, 33.0), (8.0, 33.0)]).placed(foot),
                &art.hazard.clone().tiled(12.0),
            )
            .lamp(
                art,
                &art.amber,
                Pose::at(foot + vec3(-30.0, height - 14.0, 0.0)).turned(-90.0, 0.0, 0.0),
                [5.0, 3.0],
            );
    }
    shape
}

/// A landing pad, and lamp posts along the way to the tower.
pub(super) fn apron(art: &Palette) -> Shape {
    let pad = Brush::column(8, &[(-2.0, 56.0), (4.0, 50.0)]).placed(vec3(0.0, 0.0, 750.0));
    let mut shape = Shape::open_air().fill(pad, Finish::new(&art.deck, &art.hazard, &art.deck));
    for heading in [0.0, 90.0, 180.0, 270.0] {
        shape = shape.inlay(
            &art.cyan,
            facing([0.0, 4.0, 750.0], heading).then(downward([0.0, 0.0, 40.0])),
            [26.0, 2.0],
        );
    }
    for [x, z] in [[-70.0, 820.0], [40.0, 860.0], [-150.0, 900.0], [-40.0, 950.0]] {
        let head = Brush::column(4, &[(34.0, 1.6), (38.0, 1.6)]).placed(vec3(x, 0.0, z));
        shape = shape
            .fill(bar(1.0, [x, -2.0, z], [x, 34.0, z]), &art.steel)
            .fill(head, &art.amber.clone().glowing(vec3(160.0, 90.0, 30.0)));
    }
    shape
}
