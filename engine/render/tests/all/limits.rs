//! Input that is absurd but must not bring the renderer down.

use adit_builder::{Lighting, generate};
use adit_formats::image::{Image, PixelFormat};
use adit_formats::table::TextureFlags;
use adit_level::Level;
use adit_render::{Cull, Error, RoomSet};
use adit_scene::{Beam, Camera, Light, Look, Object, Picture, Scene, Sprite};
use glam::{Mat3, Vec3};

use crate::studio::*;

#[test]
fn absurd_sizes_and_cameras_are_refused_and_the_renderer_carries_on() {
    let (mut renderer, scene) =
        (Props::new().renderer(corridor(&["red"]).build().unwrap()), scene_at(1.0, 0));
    for size in [[0, 1], [1, 0], [u32::MAX; 2], [8000, 8000], [1, 100_000]] {
        assert!(matches!(renderer.capture(&scene, &linear(), size), Err(Error::Size { .. })));
    }
    for camera in
        [Camera::new(Vec3::NAN, Mat3::IDENTITY, None), Camera::new(Vec3::ZERO, Mat3::ZERO, None)]
    {
        assert_eq!(renderer.capture(&Scene::new(camera), &linear(), SIZE), Err(Error::Camera));
    }
    assert_eq!(renderer.capture(&scene, &linear(), [1, 1]).unwrap().pixels, [RED]);
}

#[test]
fn a_scene_full_of_strays_leaves_no_trace_on_the_next_frame() {
    let (mut renderer, plain) =
        (Props::new().renderer(corridor(&["red", "blue"]).build().unwrap()), scene_at(1.0, 0));
    let before = shoot(&mut renderer, &plain);
    for (value, room) in
        [(f32::NAN, 0), (f32::INFINITY, 1), (-1e30, 0), (3e38, 99), (5.0, usize::MAX)]
    {
        let (mut scene, point) = (scene_at(1.0, room), Vec3::splat(value));
        scene.time = if value.is_finite() { value } else { 0.0 };
        for look in [Look::StandIn, Look::Door("door".into()), Look::Ship("ship".into())] {
            let mut object = Object::new(look, Vec3::Z * 9.0, Mat3::IDENTITY * value, Some(room));
            (object.radius, object.frame, object.thrust, object.placed) =
                (Some(value), Some(value), value, Some(room));
            scene.objects.push(object);
        }
        scene.doors.insert(room, value);
        scene.portals_drawn.insert((room, room), true);
        scene.faces.entry((room, room)).or_default().texture = Some("green".into());
        scene.rooms.entry(room).or_default().pulse = Some((value, value));
        scene.lights.push(Light::new(point, value, point));
        scene.sprites.push(Sprite::new(Vec3::Z * 9.0, value, Picture::File("none.oaf".into())));
        scene.beams.push(Beam::new([Vec3::Z * 9.0, point], value, point.extend(value)));
        let mut settings = linear();
        settings.cull = Cull::Only(RoomSet { rooms: [0, room].into(), outdoors: true });
        renderer.capture(&scene, &settings, SIZE).unwrap();
    }
    assert_eq!(shoot(&mut renderer, &plain), before);
}

#[test]
fn damaged_levels_that_still_load_are_drawn() {
    let bytes =
        generate::corridors(3, 0, 1).build_lit(&Lighting::default()).unwrap().to_bytes().unwrap();
    let props = Props::new();
    let levels =
        adit_testkit::damaged(&bytes, 9, 400).filter_map(|bytes| Level::parse(&bytes).ok());
    let mut drawn = 0;
    for level in
        levels.filter(|parsed| !parsed.warnings.is_empty()).map(|parsed| parsed.value).take(12)
    {
        let scene = Scene::at_rest(&level, Camera::at_start(&level, 0).unwrap_or_default());
        match props.renderer(level).capture(&scene, &linear(), [16, 12]) {
            Ok(_) => drawn += 1,
            Err(error) => assert_eq!(error, Error::Camera),
        }
    }
    assert!(drawn > 0);
}

#[test]
fn damaged_images_and_odd_pages_cost_stand_ins_and_not_the_frame() {
    let level = corridor(&["odd"]).build().unwrap();
    let pixels = [WHITE; 24 * 3];
    let image = Image::from_rgba("odd", PixelFormat::Argb4444, 24, 3, &pixels).unwrap().with_mips();
    for (round, bytes) in adit_testkit::damaged(&image.to_bytes().unwrap(), 3, 24).enumerate() {
        let mut props = Props::new();
        let value = [f32::NAN, -1e38, 0.0, 1e-40][round % 4];
        let page = props.page("odd", "ogf", TextureFlags::METAL, bytes);
        (page.cycle_time, page.slide_period, page.emission) =
            (value, [value; 2], Vec3::splat(value));
        assert!(!shows_background(&shoot(&mut props.renderer(level.clone()), &scene_at(1.0, 0))));
    }
}

#[test]
fn numbers_that_are_not_finite_cost_only_the_faces_that_have_them() {
    let mut level = corridor(&["red", "blue"]).build().unwrap();
    let room = &mut level.rooms[1];
    let far_corner = room.vertices.iter().position(|vertex| vertex.z > 70.0).unwrap();
    room.vertices[far_corner] = Vec3::NAN;
    room.vertices.push(Vec3::INFINITY);
    (room.fog.depth, room.mirror_face) = (f32::NAN, Some(1000));
    room.flags |= adit_level::RoomFlags::FOG;
    let image = shoot(&mut Props::new().renderer(level), &scene_at(1.0, 0));
    assert!(count(&image, RED) > 500 && count(&image, BLUE) > 200);
}

#[test]
fn a_picture_too_large_for_multisampling_is_drawn_without() {
    let mut renderer = Props::new().renderer(corridor(&["red"]).build().unwrap());
    let (mut scene, mut settings) = (scene_at(-100.0, 0), linear());
    scene.camera.orientation = adit_scene::orientation(180.0, 0.0, 0.0);
    settings.multisample = true;
    renderer.draw_offscreen(&scene, &settings, [3840, 2400]).unwrap();
    GPU.wait().unwrap();
}

#[test]
fn a_stand_in_that_is_painted_late_looks_like_one_painted_at_once() {
    let names: Vec<_> = (0..300).map(|number| format!("wall {number}")).collect();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    let scene = scene_at(299.0 * 40.0 + 1.0, 299);
    let late = shoot(&mut Props::new().renderer(corridor(&names).build().unwrap()), &scene);
    let level = corridor(&["wall 299"; 300]).build().unwrap();
    assert_eq!(shoot(&mut Props::new().renderer(level), &scene).pixels, late.pixels);
}
