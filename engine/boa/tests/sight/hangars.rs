//! Seeded levels of buildings with wide doors, far apart among rough hills.

use adit_builder::{Brush, Builder, Shape};
use adit_level::Level;
use adit_level::terrain::{CellFlags, SIDE};
use glam::{Vec2, Vec3, vec3};

pub(crate) fn hangars(seed: u64, rows: u8) -> Level {
    const HALF: Vec3 = vec3(60.0, 30.0, 60.0);
    let mut random = fastrand::Rng::with_seed(seed);
    let mut builder = Builder::new("Hangars");
    let mut sites = Vec::new();
    for (x, z) in (0..rows).flat_map(|x| (0..rows).map(move |z| (x, z))) {
        let mut near = |row: u8| 300.0 + 400.0 * f32::from(row) + f32::from(random.u8(..100));
        let centre = vec3(near(x), 80.0, near(z));
        let door = [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z][random.usize(..4)];
        let inside = builder.room(Shape::cuboid(
            centre - HALF + door * 2.0,
            centre + HALF + door * 2.0,
            "Steel",
        ));
        let skin = Brush::cuboid(centre - HALF - 2.0, centre + HALF + 2.0);
        let outside = builder.room(Shape::open_air().fill(skin, "Steel"));
        builder.join(inside, outside);
        sites.push(Vec2::new(centre.x, centre.z));
    }
    let mut level = builder.build().unwrap();
    let phase = random.f32() * 6.0;
    for (x, z) in (0..SIDE).flat_map(|x| (0..SIDE).map(move |z| (x, z))) {
        let at = Vec2::new(x as f32, z as f32) * 16.0;
        let to_site = sites.iter().map(|site| site.distance(at)).fold(f32::MAX, f32::min);
        let hills =
            75.0 + 60.0 * (at.x / 130.0 + phase).sin() * (at.y / 170.0).cos() + 8.0 * random.f32();
        let rise = ((to_site - 110.0) / 80.0).clamp(0.0, 1.0);
        level.terrain.heights[z * SIDE + x] = (30.0 + rise * (hills - 30.0)) as u8;
        if to_site < 50.0 || random.u16(..500) == 0 {
            level.terrain.cell_flags[z * SIDE + x] = CellFlags::INVISIBLE.bits();
        }
    }
    level
}
