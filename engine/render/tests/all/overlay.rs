//! What goes over the picture or in its place: small views, cut-scenes and the map.

use std::sync::Arc;

use adit_scene::{Anchor, Caption, CaptionPlace, Chart, Overlay, orientation};
use glam::{Vec2, Vec3, Vec4, vec2, vec3, vec4};

use crate::studio::*;

#[test]
fn a_small_view_shows_another_place_at_any_size() {
    let mut renderer = Props::new().renderer(corridor(&["red", "blue"]).build().unwrap());
    let mut scene = scene_at(1.0, 0);
    let (anchor, size) = (Anchor::TopLeft, vec2(160.0, 120.0));
    let view = Arc::new(scene_at(70.0, 1));
    scene.overlay.push(Overlay::View { anchor, offset: Vec2::ZERO, size, scene: view });
    for scale in [1, 2, 1] {
        let image = renderer.capture(&scene, &linear(), SIZE.map(|side| side * scale)).unwrap();
        let corner = |x, y| pixel(&image, x, y);
        assert_eq!([corner(0, 0), corner(15 * scale, 0), corner(0, 12 * scale)], [BLUE, BLUE, RED]);
    }
}

#[test]
fn text_is_outlined_and_a_stroke_is_never_thinner_than_a_pixel() {
    let mut renderer = Props::new().renderer(corridor(&["white"]).build().unwrap());
    let (mut scene, anchor) = (scene_at(1.0, 0), Anchor::Center);
    let (offset, color) = (Vec2::ZERO, Vec4::ONE);
    scene.overlay.push(Overlay::Text { anchor, offset, size: 400.0, color, text: "H".into() });
    let dark = shoot(&mut renderer, &scene).pixels.iter().filter(|pixel| pixel[0] < 60).count();
    assert!(dark > 100);

    let points = vec![vec2(-100.0, 5.0), vec2(100.0, 5.0)];
    scene.overlay = vec![Overlay::Stroke { anchor, points, width: 0.1, color: Vec4::W }];
    assert_eq!(count(&shoot(&mut renderer, &scene), BLACK), 20);
}

#[test]
fn a_cut_scene_has_bars_and_its_caption_wipes_in_under_or_over_the_fade() {
    let mut renderer = Props::new().renderer(corridor(&["red"]).build().unwrap());
    let mut scene = scene_at(1.0, 0);
    scene.film.letterbox = true;
    assert_eq!(count(&shoot(&mut renderer, &scene), RED), 64 * 32);

    scene.film.fade = vec4(0.0, 0.0, 1.0, 1.0);
    let mut ink = |uncovered, over_fade| {
        let mut caption = Caption::new("MMMM".repeat(30), CaptionPlace::Bottom);
        (caption.uncovered, caption.over_fade) = (uncovered, over_fade);
        scene.film.caption = Some(caption);
        let image = renderer.capture(&scene, &linear(), [640, 480]).unwrap();
        let inked = (0..640).filter(|&x| (400..480).any(|y| pixel(&image, x, y)[1] > 60));
        inked.max().unwrap_or(0)
    };
    assert_eq!(ink(1.0, false), 0);
    assert!((310..325).contains(&ink(0.5, true)) && (600..630).contains(&ink(1.0, true)));
}

#[test]
fn a_map_shows_only_its_rooms_and_looks_into_them() {
    let mut renderer = Props::new().renderer(corridor(&["red", "red"]).build().unwrap());
    let mut scene = scene_at(0.0, 0);
    (scene.camera.position, scene.camera.orientation) =
        (vec3(0.0, 80.0, 40.0), orientation(90.0, 90.0, 0.0));
    let mut chart = Chart::default();
    (chart.rooms, chart.focus) = ([(1, Vec3::Y), (99, Vec3::X)].into(), 100.0);
    scene.chart = Some(chart);
    let image = shoot(&mut renderer, &scene);
    // A floor faces the light, and is at full strength.
    assert_color(pixel(&image, 22, 24), [0.0, 0.3, 0.0]);
    assert_color(pixel(&image, 42, 24), [0.0, 0.0, 0.01]);
}
