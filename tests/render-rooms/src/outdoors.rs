//! Hills with a building on level ground, by day and by night.

use adit_builder::{Brush, Builder, Lighting, Material, Shape, sin_cos};
use adit_level::Level;
use adit_level::terrain::{Satellite, SatelliteFlags, SkyFlags};
use anyhow::Result;
use glam::{Vec2, Vec3, vec2, vec3};

/// Where the building stands. Its corners and the texture tiles meet on the terrain's grid.
const SITE: Vec2 = vec2(2048.0, 2048.0);
const GROUND: f32 = 70.0;

fn site(x: f32, y: f32, z: f32) -> Vec3 {
    vec3(SITE.x + x, GROUND + y, SITE.y + z)
}

/// Level near the building and far away, which keeps the file small.
fn height(at: Vec2) -> f32 {
    let hills = (1.0 - (at.distance(SITE) - 450.0).abs() / 300.0).max(0.0);
    GROUND + hills * (60.0 + 50.0 * sin_cos(at.x * 0.8).0 * sin_cos(at.y * 0.6).1)
}

pub(crate) fn day() -> Result<Level> {
    let mut builder = Builder::new("Day");
    builder.ground(height);
    builder.ground_textures(4, |at| if at.x < SITE.x { "Sand" } else { "Green" });
    let (low, high) = (site(-16.0, 2.0, 0.0), site(16.0, 26.0, 40.0));
    let block = Brush::cuboid(site(-32.0, -10.0, 0.0), site(32.0, 48.0, 64.0));
    let building = builder.room(Shape::open_air().fill(block, "Grey"));
    let inside = builder.room(Shape::cuboid(low, high, &Material::new("Red").unlit()));
    builder.join(building, inside);
    let towers = [(-90.0, -200.0), (700.0, 1000.0)];
    for (x, z) in towers {
        builder.room(
            Shape::open_air()
                .fill(Brush::cuboid(site(x, -10.0, z), site(x + 40.0, 260.0, z + 40.0)), "Blue"),
        );
    }
    builder.start(site(0.0, 30.0, -120.0));
    let dome_texture = builder.texture("Dome");
    let sky = &mut builder.level_mut().terrain.sky;
    (sky.textured, sky.dome_texture, sky.flags, sky.fog_scale) =
        (true, dome_texture, SkyFlags::FOG, 0.2);
    (sky.sky_color, sky.horizon_color, sky.fog_color) = (0x70_90D0, 0xE0_C0B0, 0xE0_C0B0);
    let mut lighting = Lighting::default();
    (lighting.towards_sun, lighting.spacing) = (vec3(0.7, 0.6, -0.4), 8);
    Ok(builder.build_lit(&lighting)?)
}

pub(crate) fn night() -> Result<Level> {
    let mut builder = Builder::new("Night");
    builder.ground(|_| GROUND);
    builder.ground_textures(1, |_| "Blue");
    builder.room(
        Shape::open_air()
            .fill(Brush::cuboid(site(20.0, -10.0, 0.0), site(40.0, 90.0, 20.0)), "Grey"),
    );
    builder.start(site(0.0, 30.0, -120.0));
    let mut satellite = |texture, towards: Vec3, flags, light| Satellite {
        texture: builder.texture(texture),
        position: site(0.0, 0.0, 0.0) + towards * 5000.0,
        flags,
        size: 900.0,
        light,
    };
    let satellites = vec![
        satellite("Sun", vec3(-0.35, 0.3, 1.0), SatelliteFlags::HALO, vec3(1.0, 0.6, 0.2)),
        satellite("Moon", vec3(0.2, 0.5, 1.0), SatelliteFlags::ATMOSPHERE, Vec3::ZERO),
    ];
    let sky = &mut builder.level_mut().terrain.sky;
    (sky.flags, sky.satellites) = (SkyFlags::STARS | SkyFlags::SATELLITES, satellites);
    (sky.sky_color, sky.horizon_color) = (0x04_0618, 0x30_2040);
    let mut lighting = Lighting::default();
    (lighting.sun, lighting.spacing) = (Vec3::ZERO, 8);
    Ok(builder.build_lit(&lighting)?)
}
