//! Terrain and sky.

use adit_formats::table::TextureFlags;
use adit_level::Level;
use adit_level::terrain::{CellFlags, Grid, SIDE, Satellite, SkyFlags};
use adit_render::Seen;
use adit_scene::{Camera, Scene, orientation};
use glam::{Vec3, vec3};

use crate::studio::*;

/// Flat, fully lit ground under a blue sky.
fn plain(texture: &str) -> Level {
    let mut level = Level::default();
    level.texture_names = vec![texture.into(), "red".into()];
    level.terrain.light = [(); 4].map(|()| Grid::filled(255));
    (level.terrain.sky.sky_color, level.terrain.sky.horizon_color) = (0x0000FF, 0x0000FF);
    level
}

fn looking(position: Vec3, pitch: f32) -> Scene {
    Scene::new(Camera::new(position, orientation(0.0, pitch, 0.0), None))
}

#[test]
fn a_tile_shows_its_texture_turned_as_its_mapping_says() {
    let mut props = Props::new();
    props.texture("corner", TextureFlags::empty(), |place| {
        if place.max_element() < 0.5 { RED } else { GREEN }
    });
    // Seen from above with +z up: the top left of the image is at the far left, then turns.
    for (turns, (x, y)) in [(22, 14), (22, 34), (42, 34), (42, 14)].into_iter().enumerate() {
        let mut level = plain("corner");
        level.terrain.tile_mappings = Grid::filled(turns as u8);
        let image = shoot(&mut props.renderer(level), &looking(vec3(1088.0, 140.0, 1088.0), 90.0));
        assert_eq!(
            [pixel(&image, x, y), pixel(&image, 64 - x, y), pixel(&image, x, 48 - y)],
            [RED, GREEN, GREEN],
            "{turns}"
        );
    }
}

#[test]
fn a_cells_light_is_centred_on_it_and_an_invisible_cell_is_a_hole() {
    let mut level = plain("white");
    level.terrain.light[1][64 * SIDE + 64] = 0;
    level.terrain.cell_flags[64 * SIDE + 70] = CellFlags::INVISIBLE.bits();
    let mut renderer = Props::new().renderer(level);
    assert_color(
        middle(&shoot(&mut renderer, &looking(vec3(1032.0, 2.0, 1032.0), 90.0))),
        [0.0, 1.0, 1.0],
    );
    let seen =
        renderer.identify(&looking(vec3(1128.0, 40.0, 1032.0), 90.0), &linear(), [9, 9]).unwrap();
    assert_eq!((seen[0], seen[40]), (Seen::Terrain, Seen::Nothing));
}

#[test]
fn haze_grows_with_depth_until_the_ground_ends() {
    let mut level = plain("green");
    let sky = &mut level.terrain.sky;
    (sky.flags, sky.fog_color, sky.fog_scale) = (SkyFlags::FOG, 0xFF0000, 0.5);
    let mut renderer = Props::new().renderer(level);
    for (height, expected) in
        [(700.0, [0.0, 1.0, 0.0]), (1260.0, [0.75, 0.25, 0.0]), (1450.0, [0.0, 0.0, 1.0])]
    {
        assert_color(
            middle(&shoot(&mut renderer, &looking(vec3(2000.0, height, 2000.0), 90.0))),
            expected,
        );
    }
}

#[test]
fn the_dome_stars_and_satellites_are_drawn_in_that_order() {
    let mut level = plain("green");
    let sky = &mut level.terrain.sky;
    (sky.textured, sky.flags) = (true, SkyFlags::STARS | SkyFlags::SATELLITES);
    sky.satellites.push(Satellite {
        texture: 1,
        position: vec3(2000.0, 1e6, 1e6),
        size: 750.0,
        ..Default::default()
    });
    let image =
        shoot(&mut Props::new().renderer(level), &looking(vec3(2000.0, 50.0, 2000.0), -45.0));
    // The satellite is a tenth as wide as it is far, and a unit of tangent is 44 pixels.
    assert_eq!((middle(&image), count(&image, RED)), (RED, 64));
    let stars = image.pixels.iter().filter(|pixel| pixel[0] > 50 && pixel[2] > 150).count();
    assert!((20..200).contains(&stars) && count(&image, GREEN) > 2500, "{stars}");
}
