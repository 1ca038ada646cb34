//! What fights add to a frame: marks, rings, ribbons and shots.

use adit_formats::table::{WeaponFlags, WeaponPage};
use adit_scene::{Beam, Blend, Look, Object, Picture, Sprite};
use glam::{Mat3, Vec3, Vec4, vec3};

use crate::studio::*;

#[test]
fn a_scorch_mark_lies_on_its_wall_and_a_sprite_is_not_cut_by_it() {
    let mut renderer = Props::new().renderer(corridor(&["white"]).build().unwrap());
    let mut scene = scene_at(1.0, 0);
    let mut mark = Sprite::new(Vec3::Z * 40.0, 10.0, Picture::Texture("red".into()));
    (mark.normal, mark.blend) = (Some(Vec3::NEG_Z), Blend::Multiply);
    scene.sprites.push(mark);
    assert_color(middle(&shoot(&mut renderer, &scene)), [1.0 / 3.0; 3]);

    for (z, expected) in [(43.0, GREEN), (46.0, WHITE)] {
        scene.sprites = vec![Sprite::new(Vec3::Z * z, 4.0, Picture::Texture("green".into()))];
        scene.sprites[0].blend = Blend::Alpha;
        assert_eq!(middle(&shoot(&mut renderer, &scene)), expected);
    }
}

#[test]
fn a_ring_is_clear_inside_and_a_ribbon_fades_along_its_length() {
    let mut renderer = Props::new().renderer(corridor(&["black"]).build().unwrap());
    let mut scene = scene_at(1.0, 0);
    scene.sprites.push(Sprite::new(Vec3::Z * 21.0, 10.0, Picture::Solid));
    scene.sprites[0].hole = Some(0.5);
    let image = shoot(&mut renderer, &scene);
    assert!(middle(&image) == BLACK && pixel(&image, 52, 24)[0] > 200);

    scene.sprites.clear();
    let mut ribbon = Beam::new([vec3(-10.0, 0.0, 21.0), vec3(10.0, 0.0, 21.0)], 2.0, Vec4::ONE);
    (ribbon.picture, ribbon.taper) = (Picture::Solid, Some((2.0, 0.0)));
    scene.beams.push(ribbon);
    assert_color(middle(&shoot(&mut renderer, &scene)), [0.49; 3]);
}

#[test]
fn a_shot_without_its_model_glows_in_the_colour_of_its_light_which_reaches_half_as_far_again() {
    let mut props = Props::new();
    let mut page = WeaponPage { name: "Bolt".into(), radius: 2.0, ..Default::default() };
    (page.light.radius, page.light.colour, page.flags) = (20.0, Vec3::X, WeaponFlags::empty());
    props.table.weapons.push(page);
    let mut level = corridor(&["white"]).build().unwrap();
    light_evenly(&mut level, 0);
    let (mut renderer, mut scene) = (props.renderer(level), scene_at(1.0, 0));
    let shot = Object::new(Look::Weapon("bolt".into()), Vec3::Z * 20.0, Mat3::IDENTITY, Some(0));
    scene.objects.push(shot);
    let [red, green, ..] = middle(&shoot(&mut renderer, &scene));
    assert!(red > 200 && green == 0);
    scene.objects[0].opacity = 0.0;
    assert_color(middle(&shoot(&mut renderer, &scene)), [1.0 / 3.0 - 0.5 / 31.0, 0.0, 0.0]);
}
