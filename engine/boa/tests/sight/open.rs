//! Open levels, in which very many sequences of portals have a line through them.

use adit_builder::{Brush, Builder, Opening, Shape};
use glam::{Vec3, vec3};

/// A square of halls with a row of separate arches in every wall: the worst case for portal flow.
pub(crate) fn arcades(side: usize, arches: usize, seed: u64) -> Builder {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut builder = Builder::new("Arcades");
    let centre = |room: usize| vec3((room % side) as f32, 0.3, (room / side) as f32) * 100.0;
    for middle in (0..side * side).map(centre) {
        builder.room(Shape::cuboid(
            middle - vec3(50.0, 25.0, 50.0),
            middle + vec3(50.0, 25.0, 50.0),
            "Rock",
        ));
    }
    let along_x =
        (0..side * side).filter(|room| room % side > 0).map(|room| (room - 1, room, Vec3::Z));
    for (from, to, along) in
        along_x.chain((side..side * side).map(|room| (room - side, room, Vec3::X)))
    {
        let width = 96.0 / arches as f32;
        for arch in 0..arches {
            let middle =
                centre(from).midpoint(centre(to)) + along * (width * (arch as f32 + 0.5) - 48.0);
            let half = along * width * (0.2 + 0.25 * random.f32()) + vec3(0.1, 15.0, 0.1);
            builder.join_with(
                from,
                to,
                &Opening::default().within(Brush::cuboid(middle - half, middle + half)),
            );
        }
    }
    builder
}

/// A square of rooms with no walls between them, and ten thin pillars in each.
pub(crate) fn pillars(side: usize, width: f32, seed: u64) -> Builder {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut builder = Builder::new("Pillars");
    for room in 0..side * side {
        let corner = vec3((room % side) as f32, 0.0, (room / side) as f32) * 100.0;
        let shape = Shape::cuboid(corner, corner + vec3(100.0, 50.0, 100.0), "Rock");
        builder.room((0..10).fold(shape, |shape, _| {
            let foot = corner + vec3(5.0 + 85.0 * random.f32(), 0.0, 5.0 + 85.0 * random.f32());
            let round = [Vec3::ZERO, Vec3::X, Vec3::X + Vec3::Z, Vec3::Z, Vec3::ZERO];
            round.map(|step| foot + step * width).windows(2).fold(shape, |shape, side| {
                let up = Vec3::Y * 50.0;
                shape.panel(&[side[0], side[0] + up, side[1] + up, side[1]], "Rock")
            })
        }));
    }
    (0..side * side).filter(|room| room % side > 0).for_each(|room| builder.join(room - 1, room));
    (side..side * side).for_each(|room| builder.join(room - side, room));
    builder
}
