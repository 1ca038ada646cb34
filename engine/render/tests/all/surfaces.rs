//! The colours of room faces.

use adit_builder::{Builder, Material, Opening};
use adit_formats::image::{Animation, PixelFormat};
use adit_formats::table::{Emitter, Procedural, TextureFlags};
use adit_level::{FaceFlags, Level, RoomFlags, Specular, SpecularLight};
use adit_render::{Settings, Shading, wgpu};
use adit_scene::{Anchor, FaceChange, Light, Overlay, Picture, Sprite};
use glam::{Vec2, Vec3, Vec4, vec2, vec3};

use crate::studio::*;

/// A black room with a picture 20 wide, 20 in front of the origin.
fn gallery(texture: &str) -> Level {
    let mut builder = Builder::new("Gallery");
    builder.room(tube(-10.0, 40.0, "black").panel(&square(10.0, 20.0), texture));
    let mut level = builder.build().unwrap();
    let index = exhibit(&level, texture);
    let room = &mut level.rooms[0];
    for corner in &mut room.faces[index].corners {
        let point = room.vertices[usize::from(corner.vertex)];
        corner.uv = vec2(point.x, -point.y) / 20.0 + 0.5;
    }
    level
}

fn exhibit(level: &Level, texture: &str) -> usize {
    level.rooms[0]
        .faces
        .iter()
        .position(|face| level.texture_name(face.texture).unwrap().matches(texture))
        .unwrap()
}

fn quadrants(place: Vec2) -> [u8; 4] {
    [[RED, GREEN], [BLUE, WHITE]][(2.0 * place.y) as usize][(2.0 * place.x) as usize]
}

#[test]
fn textures_are_upright_and_unmirrored_and_slide_by_their_period() {
    let mut props = Props::new();
    props.texture("flag", TextureFlags::empty(), quadrants).slide_period = [4.0, 0.0];
    let (mut renderer, mut scene) = (props.renderer(gallery("flag")), scene_at(0.0, 0));
    let corners =
        |image| [(21, 13), (43, 13), (21, 35), (43, 35)].map(|(x, y)| pixel(&image, x, y));
    assert_eq!(corners(shoot(&mut renderer, &scene)), [RED, GREEN, BLUE, WHITE]);
    scene.time = 2.0;
    assert_eq!(corners(shoot(&mut renderer, &scene)), [GREEN, RED, WHITE, BLUE]);
}

#[test]
fn a_wall_is_its_texture_times_its_lightmap_and_then_gamma() {
    let mut level = gallery("green");
    light_evenly(&mut level, 8);
    let (mut renderer, scene) = (Props::new().renderer(level), scene_at(0.0, 0));
    let light = 8.0_f32 / 31.0;
    assert_color(middle(&shoot(&mut renderer, &scene)), [0.0, light, 0.0]);
    let mut settings = Settings::default();
    assert_color(
        middle(&renderer.capture(&scene, &settings, SIZE).unwrap()),
        [0.0, light.powf(1.0 / 1.5), 0.0],
    );
    (settings.shading, settings.gamma) = (Shading::Lightmap, 1.0);
    assert_color(middle(&renderer.capture(&scene, &settings, SIZE).unwrap()), [light; 3]);
}

#[test]
fn translucent_and_additive_faces_blend_from_far_to_near_in_any_file_order() {
    let mut props = Props::new();
    props.texture("red glass", TextureFlags::TRANSLUCENT, |_| RED).opacity = 0.5;
    props.texture("green field", TextureFlags::ADDITIVE, |_| GREEN).opacity = 0.5;
    for (glass, field, green) in [(10.0, 20.0, 0.25), (20.0, 10.0, 0.5)] {
        let mut builder = Builder::new("Layers");
        builder.room(
            tube(0.0, 40.0, "blue")
                .panel(&square(3.0, glass), "red glass")
                .panel(&square(3.0, field), "green field"),
        );
        let image = shoot(&mut props.renderer(builder.build().unwrap()), &scene_at(1.0, 0));
        assert_color(middle(&image), [0.5, green, 0.5]);
    }
}

#[test]
fn a_drawn_portal_is_seen_through_only_if_its_texture_is_and_opens_when_the_scene_says() {
    let mut props = Props::new();
    props.texture(
        "grate",
        TextureFlags::CUT_OUT,
        |place| if place.x < 0.5 { GREEN } else { [0; 4] },
    );
    for (texture, rooms) in [("grate", 2), ("green", 1)] {
        let mut builder = Builder::new("Pane");
        let (near, far) =
            (builder.room(tube(0.0, 40.0, "red")), builder.room(tube(40.0, 80.0, "blue")));
        builder.join_with(near, far, &Opening::pane(Material::new(texture).fitted()));
        let (mut renderer, mut scene) =
            (props.renderer(builder.build().unwrap()), scene_at(1.0, near));
        let image = shoot(&mut renderer, &scene);
        assert_eq!(renderer.stats().visible.rooms.len(), rooms);
        assert!(count(&image, GREEN) > 500 && (count(&image, BLUE) > 500) == (rooms == 2));
        scene.portals_drawn.insert((near, 0), false);
        let image = shoot(&mut renderer, &scene);
        assert_eq!((middle(&image), count(&image, GREEN)), (BLUE, 0));
    }
}

#[test]
fn an_animated_texture_follows_the_time_and_a_changed_face_changes_back() {
    let mut props = Props::new();
    let frames = [RED, GREEN].map(|color| picture(PixelFormat::Argb1555, |_| color));
    props
        .page(
            "sign",
            "oaf",
            TextureFlags::ANIMATED,
            Animation::new(frames.into()).to_bytes().unwrap(),
        )
        .cycle_time = 2.0;
    props.texture("lamp", TextureFlags::DESTROYABLE, |_| WHITE).destroyed = "blue".into();
    let level = gallery("sign");
    let face = (0, exhibit(&level, "sign"));
    let (mut renderer, mut scene) = (props.renderer(level), scene_at(0.0, 0));
    scene.time = 1.5;
    for (destroyed, expected) in [(false, WHITE), (true, BLUE)] {
        let mut change = FaceChange::default();
        (change.texture, change.destroyed) = (Some("LAMP".into()), destroyed);
        scene.faces.insert(face, change);
        assert_eq!(middle(&shoot(&mut renderer, &scene)), expected);
    }
    scene.faces.clear();
    assert_eq!(middle(&shoot(&mut renderer, &scene)), GREEN);
    scene.time = 2.5;
    assert_eq!(middle(&shoot(&mut renderer, &scene)), RED);
}

#[test]
fn a_procedural_texture_moves_and_looks_the_same_whenever_a_time_is_drawn() {
    let mut props = Props::new();
    let emitters =
        vec![Emitter { kind: 5, period: 0, speed: 255, size: 0, start: [64, 64], end: [0, 0] }];
    let palette = std::array::from_fn(|heat| if heat > 4 { 0xFC00 } else { 0x8000 });
    let fire = Procedural { palette, heat: 255, emitters, ..Default::default() };
    props.texture("fire", TextureFlags::PROCEDURAL, |_| BLUE).procedural = Some(Box::new(fire));
    let (mut renderer, mut scene) = (props.renderer(gallery("fire")), scene_at(15.0, 0));
    let [first, later, again] = [0.2, 1.0, 0.2].map(|time| {
        scene.time = time;
        shoot(&mut renderer, &scene)
    });
    assert!(count(&first, RED) > 50 && count(&first, BLUE) == 0);
    assert!(first != later && first == again);
}

#[test]
fn rooms_pulse_and_strobe() {
    let mut level = gallery("white");
    level.rooms[0].pulse_time = 200;
    level.rooms[0].flags |= RoomFlags::STROBE;
    let (mut renderer, mut scene) = (Props::new().renderer(level), scene_at(0.0, 0));
    for (time, brightness) in [(0.45, 0.225), (0.55, 0.0), (2.05, 0.975), (3.05, 0.475)] {
        scene.time = time;
        assert_color(middle(&shoot(&mut renderer, &scene)), [brightness; 3]);
    }
}

#[test]
fn moving_lights_add_to_the_lightmap_up_to_the_texture_and_only_within_their_cone() {
    let mut level = gallery("white");
    light_evenly(&mut level, 0);
    let (mut renderer, mut scene) = (Props::new().renderer(level), scene_at(0.0, 0));
    scene.lights = vec![
        Light::new(Vec3::ZERO, 80.0, vec3(1.0, 0.0, 4.0)),
        Light::headlight(Vec3::ZERO, Vec3::NEG_Z),
    ];
    assert_color(middle(&shoot(&mut renderer, &scene)), [0.75 - 0.5 / 31.0, 0.0, 1.0]);
    scene.lights = vec![Light::headlight(Vec3::ZERO, Vec3::Z)];
    assert_color(middle(&shoot(&mut renderer, &scene)), [1.0 - 20.0 / 150.0 - 0.5 / 31.0; 3]);
}

#[test]
fn a_mirror_shows_what_is_behind_the_viewer_and_nothing_behind_itself() {
    let mut props = Props::new();
    props.texture("mirror", TextureFlags::TRANSLUCENT, |_| WHITE).opacity = 0.25;
    let mut behind = square(4.0, -5.0).map(|corner| corner + Vec3::X * 4.5);
    behind.reverse();
    let mut builder = Builder::new("Mirror");
    let shape =
        tube(-10.0, 40.0, "black").panel(&square(10.0, 20.0), "mirror").panel(&behind, "red");
    builder.room(shape.panel(&square(5.0, 30.0), "green"));
    builder.mirror(0, "mirror");
    let mut renderer = props.renderer(builder.build().unwrap());
    let image = shoot(&mut renderer, &scene_at(0.0, 0));
    // The named face is drawn twice.
    let cover = 1.0 - 0.75 * 0.75;
    assert_color(pixel(&image, 36, 24), [1.0, cover, cover]);
    assert_color(pixel(&image, 28, 24), [cover; 3]);
    assert_eq!(pixel(&image, 2, 24), BLACK);

    let mut settings = linear();
    settings.mirrors = false;
    assert_eq!(middle(&renderer.capture(&scene_at(0.0, 0), &settings, SIZE).unwrap()), WHITE);
}

#[test]
fn the_alpha_of_a_4444_wall_is_shininess_and_not_opacity() {
    let mut props = Props::new();
    let image =
        picture(PixelFormat::Argb4444, |place| [255, 0, 0, if place.x < 0.5 { 0 } else { 255 }]);
    props.page("steel", "ogf", TextureFlags::MARBLE, image.to_bytes().unwrap());
    let mut level = gallery("steel");
    light_evenly(&mut level, 31);
    let (face, lights) =
        (exhibit(&level, "steel"), vec![SpecularLight { position: Vec3::Z * -1e4, color: 31 }]);
    level.rooms[0].faces[face].specular = Some(Box::new(Specular { lights, ..Default::default() }));
    let image = shoot(&mut props.renderer(level), &scene_at(0.0, 0));
    assert_eq!([pixel(&image, 21, 24), pixel(&image, 43, 24)], [RED, [255, 0, 255, 255]]);
}

#[test]
fn a_lamp_has_a_corona_from_afar_unless_something_hides_it() {
    let mut props = Props::new();
    props.texture("lamp", TextureFlags::LIGHT, |_| BLACK).emission = vec3(0.0, 8.0, 0.0);
    props.texture("glass", TextureFlags::TRANSLUCENT, |_| BLACK).opacity = 0.1;
    props.texture("mist", TextureFlags::FLY_THROUGH, |_| BLACK).opacity = 0.1;
    for (eye, between, glows) in [
        (1.0, None, true),
        (1.0, Some("black"), false),
        (1.0, Some("glass"), false),
        (1.0, Some("mist"), true),
        (85.0, None, false),
    ] {
        let mut shape = tube(0.0, 100.0, "black").panel(&square(1.0, 99.0), "lamp");
        if let Some(texture) = between {
            shape = shape.panel(&square(0.1, 50.0), texture);
        }
        let mut builder = Builder::new("Lamp");
        builder.room(shape);
        let mut level = builder.build().unwrap();
        light_evenly(&mut level, 31);
        let lamp = exhibit(&level, "lamp");
        level.rooms[0].faces[lamp].flags |= FaceFlags::CORONA;
        let [red, green, ..] = middle(&shoot(&mut props.renderer(level), &scene_at(eye, 0)));
        assert_eq!((red, green > 20), (0, glows));
    }
}

#[test]
fn mipmaps_average_a_distant_texture_and_multisampling_softens_edges() {
    let mut props = Props::new();
    props.texture("stripes", TextureFlags::empty(), |place| {
        if (place.x * 16.0) % 2.0 < 1.0 { WHITE } else { BLACK }
    });
    let (mut renderer, scene) = (props.renderer(gallery("stripes")), scene_at(0.0, 0));
    let greys = |image: adit_render::Image| {
        image.pixels.iter().filter(|pixel| (115..140).contains(&pixel[0])).count()
    };
    let mut settings = linear();
    let filtered = greys(renderer.capture(&scene, &settings, [8, 6]).unwrap());
    settings.mipmaps = false;
    assert!(
        filtered >= 24
            && greys(renderer.capture(&scene, &settings, [8, 6]).unwrap()) < filtered / 2
    );

    let (mut renderer, mut scene) = (props.renderer(gallery("white")), scene);
    scene.camera.orientation = adit_scene::orientation(0.0, 0.0, 20.0);
    assert_eq!(greys(shoot(&mut renderer, &scene)), 0);
    settings.multisample = true;
    assert!(greys(renderer.capture(&scene, &settings, SIZE).unwrap()) > 10);
}

#[test]
fn walls_hide_sprites_and_the_overlay_goes_over_the_tint() {
    let (mut renderer, mut scene) = (Props::new().renderer(gallery("blue")), scene_at(0.0, 0));
    scene.sprites = [(Vec3::X, 10.0), (Vec3::Y, 30.0)]
        .map(|(color, z)| {
            let mut sprite = Sprite::new(Vec3::Z * z, 1.0, Picture::Solid);
            sprite.color = color.extend(0.5);
            sprite
        })
        .into();
    assert_color(middle(&shoot(&mut renderer, &scene)), [0.5, 0.0, 1.0]);

    scene.tint = Vec4::W;
    let (offset, color) = (Vec2::ZERO, Vec4::new(0.0, 1.0, 0.0, 1.0));
    scene.overlay.push(Overlay::Rectangle {
        anchor: Anchor::BottomRight,
        offset,
        size: vec2(100.0, 50.0),
        color,
    });
    let image = shoot(&mut renderer, &scene);
    assert_eq!((count(&image, GREEN), pixel(&image, 63, 47), middle(&image)), (50, GREEN, BLACK));

    scene.overlay = vec![Overlay::Text {
        anchor: Anchor::Center,
        offset,
        size: 320.0,
        color,
        text: "L".into(),
    }];
    let image = shoot(&mut renderer, &scene);
    let ink = |x, y| pixel(&image, x, y)[1] > 128;
    assert!(
        (25..32).any(|x| ink(x, 20))
            && !(34..40).any(|x| ink(x, 20))
            && (24..40).any(|y| ink(35, y))
    );
}

#[test]
fn an_srgb_surface_gets_the_same_colours_as_a_capture() {
    let mut level = gallery("white");
    light_evenly(&mut level, 8);
    let (mut renderer, scene) = (Props::new().renderer(level), scene_at(0.0, 0));
    let (device, size) = (
        GPU.device(),
        wgpu::Extent3d { width: SIZE[0], height: SIZE[1], depth_or_array_layers: 1 },
    );
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8UnormSrgb,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    renderer.draw(&scene, &linear(), &texture.create_view(&Default::default())).unwrap();
    assert_eq!(differences(&GPU.read(&texture).unwrap(), &shoot(&mut renderer, &scene)), 0);
}
