use adit_builder::{Brush, Builder, Light, Lighting, Material, Shape, generate};
use adit_level::{Level, surface_axes, terrain};
use glam::{UVec3, Vec2, Vec3, uvec3, vec3};

/// A hall with a pillar in the middle and a red lamp to one side.
fn hall() -> Builder {
    let mut builder = Builder::new("Test");
    let pillar = Brush::cuboid(vec3(40.0, 0.0, 40.0), vec3(60.0, 40.0, 60.0));
    builder.room(Shape::cuboid(Vec3::ZERO, vec3(100.0, 40.0, 100.0), "Rock").fill(pillar, "Rock"));
    builder.light(Light::point(vec3(20.0, 30.0, 50.0), Vec3::X * 2.0, 200.0));
    builder
}

/// The texel of room 0's floor at (x, z), found by the patch's own description of where it is.
fn floor_light(level: &Level, x: f32, z: f32) -> UVec3 {
    let room = &level.rooms[0];
    let floor = room.faces.iter().find(|face| room.normal(face) == Vec3::Y).unwrap();
    let patch = level.lightmaps.patches[usize::from(floor.lightmap.unwrap())];
    let (offset, (right, up)) = (vec3(x, 0.0, z) - patch.top_left, surface_axes(patch.normal));
    let texel =
        (Vec2::new(offset.dot(right), -offset.dot(up)) / f32::from(patch.spacing[0])).as_u16vec2();
    let value = u32::from(
        level.lightmaps.pages[usize::from(patch.page)].texels
            [usize::from((patch.y + texel.y) * 128 + patch.x + texel.x)],
    );
    uvec3(value >> 10, value >> 5, value) & 31
}

#[test]
fn a_coloured_lamp_casts_a_shadow() {
    let level = hall().build_lit(&Lighting::default()).unwrap();
    assert!(floor_light(&level, 20.0, 50.0).x > 25);
    assert_eq!(floor_light(&level, 20.0, 50.0).y, 3);
    assert_eq!(floor_light(&level, 75.0, 50.0), UVec3::splat(3));
    let grid = level.rooms[0].light_grid.as_ref().unwrap();
    let red = |x: usize| grid.samples[(5 * grid.size[1] + 2) * grid.size[0] + x] >> 5;
    assert_eq!((grid.size, red(2), red(8)), ([11, 5, 11], 7, 1));
}

#[test]
fn light_bounces_into_the_shadow() {
    let mut lighting = Lighting::default();
    lighting.rays = 8;
    let shadow = floor_light(&hall().build_lit(&lighting).unwrap(), 75.0, 50.0);
    assert!(shadow.x > shadow.y, "{shadow}");
}

#[test]
fn a_glowing_face_lights_what_it_looks_at() {
    let lamp = Material::new("Lamp").glowing(Vec3::Z * 30.0);
    let mut builder = Builder::new("Test");
    builder.room(
        Shape::cuboid(Vec3::ZERO, vec3(100.0, 40.0, 100.0), "Rock")
            .paint(Brush::cuboid(vec3(15.0, 39.0, 15.0), vec3(25.0, 41.0, 25.0)), &lamp),
    );
    let level = builder.build_lit(&Lighting::default()).unwrap();
    assert!(floor_light(&level, 20.0, 20.0).z > 15 && floor_light(&level, 90.0, 90.0).z < 6);
}

#[test]
fn lightmap_coordinates_follow_from_the_patches_as_in_the_games_levels() {
    let level = generate::corridors(5, 0, 2).build_lit(&Lighting::default()).unwrap();
    for (_, room) in level.rooms.iter() {
        for face in room.faces.iter().filter(|face| face.portal.is_none()) {
            let patch = level.lightmaps.patches[usize::from(face.lightmap.unwrap())];
            let (right, up) = surface_axes(patch.normal);
            for (corner, point) in face.corners.iter().zip(room.points(face)) {
                let offset = (point - patch.top_left) / f32::from(patch.spacing[0]);
                let expected = Vec2::new(
                    f32::from(patch.x) + offset.dot(right),
                    f32::from(patch.y) - offset.dot(up),
                );
                assert!((corner.lightmap_uv * 128.0).distance(expected) < 0.05);
            }
        }
    }
}

#[test]
fn buildings_and_hills_shade_the_ground() {
    let mut builder = Builder::new("Test");
    builder.room(
        Shape::open_air()
            .fill(Brush::cuboid(vec3(500.0, 290.0, 500.0), vec3(600.0, 400.0, 600.0)), "Wall"),
    );
    builder.ground(|at| if at.x > 1000.0 { 350.0 } else { 300.0 });
    let mut lighting = Lighting::default();
    lighting.towards_sun = vec3(1.0, 0.7, 0.0);
    let level = builder.build_lit(&lighting).unwrap();
    let light = |x: f32, z: f32| level.terrain.light[0][terrain::cell_at(vec3(x, 0.0, z)).unwrap()];
    assert!(light(460.0, 550.0) < light(460.0, 700.0));
    assert_eq!(light(970.0, 700.0), light(460.0, 550.0));
}

#[test]
fn the_thread_count_changes_nothing() {
    let mut lighting = Lighting::default();
    lighting.rays = 2;
    let [one, three] = [1, 3].map(|threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| hall().build_lit(&lighting).unwrap())
    });
    assert!(one == three);
}
