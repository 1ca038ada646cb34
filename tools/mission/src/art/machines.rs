//! The models: the ship, its shots, doors, powerups and machinery.

use adit_builder::{Brush, Material, Pose, Shape, bevelled_outline, regular_outline};
use adit_formats::model::{Attachment, Model, ModelPoint};
use glam::{Vec2, Vec3, vec2, vec3};

use super::Palette;
use super::model::{Part, assemble, lying, solid, symmetric};

/// The width and height of a door, and so of every tunnel's mouth.
pub(crate) const DOORWAY: Vec2 = vec2(30.0, 24.0);

const ENGINE_BLUE: Vec3 = vec3(0.3, 0.6, 1.0);

/// A hoop about the y axis, lined with another material.
fn hoop(sides: usize, radius: f32, thickness: f32, outside: &Material, lining: &Material) -> Shape {
    let half = thickness / 2.0;
    solid(Brush::column(sides, &[(-half, radius), (half, radius)]), outside).carve(
        Brush::column(sides, &[(-thickness, radius - half), (thickness, radius - half)]),
        lining,
    )
}

pub(super) fn ship(art: &Palette) -> Model {
    let body = symmetric(&[
        [0.4, -0.6, 6.6],
        [1.5, 0.7, 1.5],
        [1.7, -1.2, 1.5],
        [1.6, 1.0, -4.2],
        [1.8, -1.0, -4.2],
    ]);
    let canopy = symmetric(&[[0.4, 0.0, 4.4], [0.6, 1.5, 1.6], [1.1, 0.4, 1.4], [0.7, 0.8, -1.6]]);
    let mut shape = solid(body, &art.hull).fill(canopy, &art.beryl);
    let mut parts = Vec::new();
    for side in [-1.0, 1.0] {
        let wing = [
            [1.0, 0.2, 2.0],
            [1.0, -0.6, 2.0],
            [1.0, 0.0, -3.8],
            [5.2, -1.6, -1.6],
            [5.2, -1.5, -3.8],
        ];
        let fin = [
            [1.0, 0.8, -1.0],
            [0.7, 0.8, -4.0],
            [1.3, 0.8, -4.0],
            [2.4, 3.0, -4.9],
            [2.4, 3.0, -3.9],
        ];
        for plate in [wing, fin] {
            shape = shape.fill(Brush::hull(plate.map(|[x, y, z]| vec3(side * x, y, z))), &art.hull);
        }
        shape = shape.fill(
            lying(6, &[(-4.8, 0.8), (-1.0, 0.8), (2.6, 0.25)]).placed(vec3(side * 2.8, -1.0, 0.0)),
            &art.iron,
        );
        parts.push(Part::glow(ENGINE_BLUE, 1.2, &art.blue_orb).at(vec3(side * 2.8, -1.0, -5.0)));
    }
    parts.insert(0, Part::new("hull", shape));
    let guns = [vec3(0.0, -1.4, 3.2), vec3(2.8, -1.0, 2.7), vec3(-2.8, -1.0, 2.7)];
    let mut model = assemble(parts, &guns.map(|gun| (gun, Vec3::Z)));
    // The game stops on a ship with fewer than three.
    let points = [(Vec3::Y, 1.0), (Vec3::NEG_Y, 1.2), (Vec3::NEG_Z, 4.2)];
    model.attachments.extend(points.map(|(direction, reach)| Attachment {
        point: ModelPoint { submodel: 0, position: direction * reach, direction },
        up: Some(direction.cross(Vec3::X)),
    }));
    model
}

/// A streak of `core` in a halo of that half-width.
pub(super) fn bolt(core: &Material, halo: &Material, size: f32) -> Model {
    let streak = solid(lying(4, &[(-4.0, 0.05), (2.0, 0.16 * size), (3.0, 0.05)]), core);
    assemble([Part::new("bolt", streak), Part::sprite(halo, size)], &[])
}

pub(super) fn orb(halo: &Material, size: f32) -> Model {
    assemble([Part::sprite(halo, size)], &[])
}

/// A mortar's bomb.
pub(super) fn shell(art: &Palette) -> Model {
    let ball = solid(lying(6, &[(-1.5, 0.6), (-0.6, 1.4), (0.6, 1.4), (1.5, 0.6)]), &art.iron)
        .fill(lying(6, &[(-0.3, 1.6), (0.3, 1.6)]), &art.amber);
    assemble([Part::new("ball", ball).spinning(Vec3::Y, 1.5)], &[])
}

/// A gun to pick up, with so many barrels.
pub(super) fn gun(art: &Palette, barrels: u8, lamp: &Material) -> Model {
    let breech = solid(lying(6, &[(-2.6, 1.0), (-2.0, 1.5), (-0.4, 1.5)]), &art.hull)
        .fill(lying(6, &[(-1.5, 1.7), (-0.9, 1.7)]), lamp);
    let shape = (0..barrels).fold(breech, |shape, index| {
        let turn = Pose::default().turned(0.0, 0.0, 360.0 * f32::from(index) / f32::from(barrels));
        let barrel = lying(4, &[(-0.4, 0.4), (3.2, 0.3)]).placed(turn.then((Vec3::X * 0.8).into()));
        shape.fill(barrel, &art.iron)
    });
    assemble([Part::new("gun", shape).spinning(Vec3::Y, 3.0)], &[])
}

/// Four missiles in a bundle.
pub(super) fn missile_pack(art: &Palette) -> Model {
    let rocket = |[x, y]: [f32; 2]| {
        Part::new("rocket", rocket(art).placed(vec3(x, y, 0.0))).spinning(Vec3::Y, 3.0)
    };
    let rockets = [[-0.9, -0.9], [-0.9, 0.9], [0.9, -0.9], [0.9, 0.9]].map(rocket);
    assemble(rockets.into_iter().chain([Part::sprite(&art.blue_orb, 2.4)]), &[])
}

fn rocket(art: &Palette) -> Shape {
    solid(lying(6, &[(-2.0, 0.5), (1.2, 0.5), (2.4, 0.05)]), &art.hull)
        .fill(lying(4, &[(-2.2, 0.8), (-0.8, 0.1)]), &art.hazard)
}

pub(super) fn missile(art: &Palette, flame: &Material) -> Model {
    assemble([Part::new("rocket", rocket(art)), Part::sprite(flame, 2.0).at(Vec3::Z * -2.6)], &[])
}

pub(super) fn missile_powerup(art: &Palette) -> Model {
    assemble(
        [Part::new("rocket", rocket(art).placed(Pose::default().turned(0.0, -30.0, 0.0)))
            .spinning(Vec3::Y, 3.0)],
        &[],
    )
}

/// A ball of light in a spinning cage.
pub(super) fn caged_orb(art: &Palette, orb: &Material) -> Model {
    let cage = |bank: f32| {
        hoop(8, 2.4, 0.25, &art.hull, &art.white).placed(Pose::default().turned(0.0, 0.0, bank))
    };
    assemble(
        [
            Part::new("cage", cage(60.0)).spinning(Vec3::Y, 2.0),
            Part::new("cage 2", cage(-30.0)).spinning(Vec3::Y, 3.0),
            Part::sprite(orb, 3.4),
        ],
        &[],
    )
}

pub(super) fn key(art: &Palette) -> Model {
    let bar = |low: [f32; 2], high: [f32; 2]| {
        Brush::cuboid(vec3(low[0], low[1], -0.3), vec3(high[0], high[1], 0.3))
    };
    let bow = lying(6, &[(-0.4, 1.5), (0.4, 1.5)]).placed(Vec3::Y * 2.0);
    let shape = solid(bar([-0.35, -3.4], [0.35, 1.0]), &art.amber)
        .fill(bar([0.0, -3.2], [1.5, -2.6]), &art.amber)
        .fill(bar([0.0, -2.0], [1.2, -1.4]), &art.amber);
    let shape = shape
        .fill(bow, &art.amber)
        .carve(lying(6, &[(-1.0, 0.8), (1.0, 0.8)]).placed(Vec3::Y * 2.0), &art.iron);
    assemble([Part::new("key", shape).spinning(Vec3::Y, 3.0)], &[])
}

/// The two halves of a door, which meet at x = 0.
pub(crate) fn door_leaves(art: &Palette) -> [Shape; 2] {
    let leaf = Brush::cuboid(
        vec3(-DOORWAY.x / 2.0, -DOORWAY.y / 2.0, -1.5),
        vec3(0.0, DOORWAY.y / 2.0, 1.5),
    );

    [0.0, 180.0].map(|heading| {
        solid(leaf.clone(), &art.door).placed(Pose::default().turned(heading, 0.0, 0.0))
    })
}

pub(super) fn door(art: &Palette) -> Model {
    let [left, right] = door_leaves(art);
    let travel = Vec3::X * (DOORWAY.x / 2.0 - 0.5);
    assemble(
        [Part::new("left", left).sliding(-travel), Part::new("right", right).sliding(travel)],
        &[],
    )
}

/// A lamp that flies a round.
pub(super) fn lantern(art: &Palette) -> Model {
    let cap = |sign: f32| Brush::column(6, &[(sign * 1.4, 1.8), (sign * 2.6, 0.4)]);
    assemble(
        [
            Part::new("caps", solid(cap(1.0), &art.iron).fill(cap(-1.0), &art.iron))
                .spinning(Vec3::Y, 4.0),
            Part::sprite(&art.gold_orb, 5.0),
        ],
        &[],
    )
}

/// Three hoops that wobble round the reactor's core.
pub(super) fn gyroscope(art: &Palette) -> Model {
    let ring = |(radius, tilt, axis, seconds): (f32, f32, Vec3, f32)| {
        Part::new(
            "hoop",
            hoop(16, radius, 3.6, &art.girder, &art.amber).placed(Pose::default().turned(
                radius * 17.0,
                tilt,
                0.0,
            )),
        )
        .spinning(axis, seconds)
    };
    assemble(
        [(20.0, 32.0, Vec3::Y, 5.0), (26.0, -26.0, Vec3::NEG_Y, 8.0), (32.0, 18.0, Vec3::Y, 13.0)]
            .map(ring),
        &[],
    )
}

pub(super) fn fan(art: &Palette) -> Model {
    let blade = Brush::hull(
        [[-1.0, 0.0, -0.5], [1.0, 0.0, 0.5], [0.0, 0.0, 1.0], [-4.0, 13.0, -1.5], [4.0, 13.0, 1.5]]
            .map(Vec3::from),
    );
    let blades =
        (0..5).map(|index| blade.placed(Pose::default().turned(0.0, 0.0, index as f32 * 72.0)));
    let shape = blades
        .fold(Shape::open_air(), |shape, blade| shape.fill(blade, &art.iron))
        .fill(lying(8, &[(-2.0, 3.0), (2.0, 3.0), (4.0, 1.0)]), &art.hazard);
    assemble([Part::new("rotor", shape).spinning(Vec3::Z, 2.5)], &[])
}

/// A wall plate with a lever that swings down.
pub(super) fn switch(art: &Palette) -> Model {
    let plate = solid(
        Brush::beam(&bevelled_outline(12.0, 14.0, 2.0), Vec3::Z * -1.0, Vec3::ZERO),
        &art.hazard,
    )
    .fill(Brush::beam(&bevelled_outline(7.0, 10.0, 1.0), Vec3::ZERO, Vec3::Z), &art.iron);
    let tip = vec3(0.0, 3.5, 4.0);
    let lever = solid(Brush::beam(&regular_outline(4, 0.5), Vec3::ZERO, tip), &art.iron).fill(
        Brush::beam(&regular_outline(6, 0.9), tip - Vec3::X * 2.5, tip + Vec3::X * 2.5),
        &art.red,
    );
    assemble(
        [
            Part::new("plate", plate),
            Part::new("lever", lever).at(Vec3::Z).turning(Vec3::X, &[80.0]),
        ],
        &[(Vec3::Z * 2.0, Vec3::Z)],
    )
}

/// A nozzle that scripts make steam come out of.
pub(super) fn vent(art: &Palette) -> Model {
    assemble(
        [Part::new("nozzle", solid(Brush::column(6, &[(0.0, 3.0), (3.0, 1.6)]), &art.iron))],
        &[(Vec3::Y * 3.5, Vec3::Y)],
    )
}
