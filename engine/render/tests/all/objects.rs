//! Doors and other models.

use std::sync::Arc;

use adit_assets::GameData;
use adit_formats::model::{
    Corner, Face, Material, Model, PositionKey, PositionTrack, RotationKey, RotationTrack,
    Submodel, Vertex,
};
use adit_formats::table::{DoorPage, GenericPage};
use adit_level::{Door, LightGrid, LitModelFace};
use adit_render::Renderer;
use adit_scene::{Camera, Look, Object, ObjectClass, Scene, Turret, orientation};
use adit_vfs::{Mount, Vfs};
use glam::{Mat3, Vec2, Vec3};

use crate::studio::*;

/// A square that faces -z, with the given normals, and rises by its height over ten frames.
fn slab(half: f32, texture: &str, normal: Vec3) -> Vec<u8> {
    let corners = (0..4).map(|vertex| Corner { vertex, uv: Vec2::ZERO }).collect();
    let keys = [(0, 0.0), (10, 2.0 * half)]
        .map(|(frame, height)| PositionKey { frame, displacement: Vec3::Y * height });
    let part = Submodel {
        vertices: square(half, 0.0)
            .map(|position| Vertex { position, normal, opacity: 1.0 })
            .into(),
        faces: vec![Face { normal: Vec3::NEG_Z, material: Material::Texture(0), corners }],
        rotation: RotationTrack::new(0, 10, Vec::new()),
        position: PositionTrack::new(0, 10, keys.into()),
        ..Default::default()
    };
    Model { textures: vec![texture.into()], submodels: vec![part], ..Default::default() }
        .to_bytes()
        .unwrap()
}

fn ahead(look: Look, z: f32, room: usize) -> Object {
    Object::new(look, Vec3::Z * z, Mat3::IDENTITY, Some(room))
}

#[test]
fn a_shut_door_ends_the_walk_and_an_opening_one_is_posed_and_has_its_own_lightmap() {
    let mut props = Props::new();
    props.files.push(("gate.oof".into(), slab(20.0, "green", Vec3::NEG_Z)));
    props.table.doors.push(DoorPage {
        name: "Gate".into(),
        model: "gate.oof".into(),
        ..Default::default()
    });
    let mut level = corridor(&["red", "red", "blue"]).build().unwrap();
    light_evenly(&mut level, 16);
    level.rooms[1].door = Some(Door::default());
    let lit = LitModelFace { uvs: vec![Vec2::ZERO; 4], ..Default::default() };
    level
        .objects
        .push(adit_level::Object { lightmaps: Some(vec![vec![lit]]), ..Default::default() });
    let (mut renderer, mut scene) = (props.renderer(level), scene_at(10.0, 0));
    scene.objects.push(ahead(Look::Door("gate".into()), 60.0, 1));
    assert_eq!(middle(&shoot(&mut renderer, &scene)), GREEN);
    assert_eq!(renderer.stats().visible.rooms.len(), 2);

    scene.objects[0].placed = Some(0);
    scene.doors.insert(1, 0.5);
    let (image, light) = (shoot(&mut renderer, &scene), 16.0 / 31.0);
    assert_color(pixel(&image, 32, 22), [0.0, light, 0.0]);
    assert_color(pixel(&image, 32, 26), [0.0, 0.0, light]);
}

#[test]
fn an_object_is_lit_by_the_rooms_grid_from_above_and_simplified_far_away() {
    let mut props = Props::new();
    props.files.push(("near.oof".into(), slab(5.0, "white", Vec3::NEG_Z)));
    props.files.push(("far.oof".into(), slab(5.0, "red", Vec3::Y)));
    let (model, medium_model) = ("near.oof".into(), "far.oof".into());
    props.table.generics.push(GenericPage {
        name: "Crate".into(),
        model,
        medium_model,
        medium_distance: 30.0,
        ..Default::default()
    });
    let mut level = corridor(&["black"]).build().unwrap();
    level.rooms[0].light_grid = Some(LightGrid { size: [1, 1, 1], samples: vec![7 << 5 | 1] });
    let (mut renderer, mut scene) = (props.renderer(level), scene_at(1.0, 0));
    for (z, expected) in [(20.0, [0.5, 0.0, 0.5 / 3.0]), (35.0, [1.0, 0.0, 0.0])] {
        scene.objects = vec![ahead(Look::Generic("crate".into()), z, 0)];
        assert_color(middle(&shoot(&mut renderer, &scene)), expected);
    }
    scene.objects[0].opacity = 0.5;
    assert_color(middle(&shoot(&mut renderer, &scene)), [0.5, 0.0, 0.0]);
    scene.objects[0].is_viewer = true;
    assert_eq!(middle(&shoot(&mut renderer, &scene)), BLACK);
}

#[test]
fn unknown_textures_and_objects_are_stood_in_for_counted_and_batched() {
    let level = corridor(&["no such wall"]).build().unwrap();
    let (mut renderer, mut scene) = (Props::new().renderer(level), scene_at(1.0, 0));
    let empty = shoot(&mut renderer, &scene);
    scene.objects =
        (0..30).map(|z| ahead(Look::Generic("no such thing".into()), 8.0 + z as f32, 0)).collect();
    assert!(differences(&empty, &shoot(&mut renderer, &scene)) > 50);
    assert_eq!((renderer.stats().objects, renderer.stats().draw_calls), (30, 3));
    let stand_ins = renderer.stand_ins();
    assert!(
        stand_ins.textures.iter().eq(["no such wall"])
            && stand_ins.models.iter().eq(["no such thing"])
    );
}

#[test]
fn the_real_ship_is_drawn_with_its_own_textures_by_way_of_its_page() {
    let Some(path) = adit_testkit::real_path("data/archives/EXTRA13.HOG") else { return };
    let data = GameData::new(Vfs::from_iter([Mount::open(path).unwrap()]), ["none.gam"]);
    let mut renderer = Renderer::new(&GPU, Arc::default(), Arc::new(data)).unwrap();
    let mut scene = Scene::new(Camera::new(Vec3::Y * 14.0, orientation(0.0, 90.0, 0.0), None));
    scene.objects.push(Object::new(
        Look::Ship("black pyro".into()),
        Vec3::ZERO,
        Mat3::IDENTITY,
        None,
    ));
    let mut settings = linear();
    (settings.outdoors, settings.background) = (false, Vec3::ZERO);
    let image = renderer.capture(&scene, &settings, SIZE).unwrap();
    let hull: Vec<_> = image.pixels.iter().filter(|&&pixel| pixel != BLACK).collect();
    let purple = hull.iter().filter(|[red, green, blue, _]| red > green && blue > green).count();
    assert!(hull.len() > 300 && 2 * purple > hull.len(), "{purple} of {}", hull.len());
    // The patch holds every texture but the one for the player's colour.
    let stand_ins = renderer.stand_ins();
    assert!(stand_ins.models.is_empty() && stand_ins.textures.iter().eq(["multicolor"]));
}

#[test]
fn a_turret_turns_and_debris_is_one_submodel_about_its_pivot() {
    let mut model = Model::parse(&slab(4.0, "red", Vec3::Y)).unwrap().value;
    model.textures.push("green".into());
    let mut gun = model.submodels[0].clone();
    gun.faces[0].material = Material::Texture(1);
    (gun.parent, gun.offset, gun.properties) = (Some(0), Vec3::X * 10.0, "$fov=360,1,1".into());
    let key = |frame| RotationKey { frame, axis: Vec3::Y, angle: 0 };
    gun.rotation = RotationTrack::new(0, 10, vec![key(0), key(10)]);
    model.submodels.push(gun);
    let mut props = Props::new();
    props.files.push(("tank.oof".into(), model.to_bytes().unwrap()));
    let mut renderer = props.renderer(corridor(&["black"]).build().unwrap());
    let mut scene = scene_at(1.0, 0);
    scene.objects.push(ahead(Look::Model("tank.oof".into()), 25.0, 0));
    let mut seen = |scene: &Scene| {
        let image = shoot(&mut renderer, scene);
        (middle(&image), count(&image, GREEN) > 0, count(&image, RED) > 0)
    };
    assert_eq!(seen(&scene), (RED, true, true));
    scene.objects[0].turrets.push(Turret::new(1, 0.5));
    assert_eq!(seen(&scene), (RED, false, true));
    scene.objects[0].part = Some(1);
    assert_eq!(seen(&scene), (GREEN, true, false));
}

#[test]
fn the_built_in_models_stand_in_for_ships_robots_and_power_ups() {
    let mut renderer = Props::new().renderer(corridor(&["black"]).build().unwrap());
    let mut triangles = |class, name: &str| {
        let mut scene = scene_at(1.0, 0);
        scene.objects.push(ahead(Look::Generic(name.into()), 15.0, 0));
        scene.objects[0].class = class;
        assert!(count(&shoot(&mut renderer, &scene), BLACK) < 64 * 48 - 10);
        renderer.stats().triangles
    };
    let lump = triangles(ObjectClass::Other, "crate");
    assert!(triangles(ObjectClass::Ship, "Pyro-GL") > lump);
    assert!(triangles(ObjectClass::Robot, "Tubbs") > lump);
    for name in ["Shield", "Energy", "Gold key", "Homing"] {
        assert!(triangles(ObjectClass::PowerUp, name) > lump, "{name}");
    }
    assert!(renderer.stand_ins().textures.is_empty());
}
