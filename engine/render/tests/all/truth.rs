//! Frames from many cameras, against a ray cast and against each other.

use std::sync::Arc;

use adit_assets::GameData;
use adit_boa::visibility;
use adit_builder::{Pose, generate};
use adit_level::Level;
use adit_render::{Cull, Renderer, RoomSet, Seen};
use adit_scene::{Camera, Scene, orientation, room_at};
use glam::{Vec3, vec3};

use crate::ray::Caster;
use crate::studio::{GPU, SIZE, differences, linear};

fn real(name: &str) -> Option<Level> {
    Some(Level::parse(&adit_testkit::real_file(&format!("data/levels/{name}"))?).unwrap().value)
}

fn renderer(level: Level) -> Renderer {
    Renderer::new(&GPU, Arc::new(level), Arc::new(GameData::empty())).unwrap()
}

/// The starts, and `each` cameras somewhere in every indoor room, turned at random.
fn cameras(level: &Level, each: usize) -> Vec<Camera> {
    let mut random = fastrand::Rng::with_seed(4);
    let mut cameras: Vec<_> =
        level.player_starts().map(|start| Camera::at_object(level, start)).collect();
    for (number, room) in level.rooms.iter().filter(|(_, room)| !room.is_external()) {
        let bounds = room.bounds();
        let clear = |point: Vec3| {
            let probe = adit_level::sweep::Sweep { start: point, end: point, radius: 1.0 };
            let near = |face: &&adit_level::Face| {
                adit_level::Bounds::around(room.points(face)).overlaps(probe.bounds())
            };
            room.faces
                .iter()
                .filter(near)
                .all(|face| room.normal(face).dot(point - room.face_center(face)) > 1.0)
        };
        let tries = (0..50 * each).map(|_| {
            let [x, y, z, heading, pitch, bank] = [(); 6].map(|()| random.f32());
            let turn = orientation(360.0 * heading, 100.0 * pitch - 50.0, 360.0 * bank);
            Camera::new(bounds.min + bounds.size() * vec3(x, y, z), turn, Some(number))
        });
        cameras.extend(
            tries
                .filter(|c| room_at(level, c.position) == Some(number) && clear(c.position))
                .take(each),
        );
    }
    cameras
}

#[derive(Debug, Default)]
struct Tally {
    pixels: usize,
    /// Pixels that show another face than a ray finds.
    wrong: usize,
    /// Of those, the ones that show the background.
    holes: usize,
    /// Of those, the ones whose ray finds nothing.
    escaped: usize,
}

fn against_rays(renderer: &mut Renderer, cameras: &[Camera]) -> Tally {
    /// A pixel on an edge may show the face on either side of it.
    const NUDGES: [(f32, f32); 5] = [(0.0, 0.0), (0.2, 0.0), (-0.2, 0.0), (0.0, 0.2), (0.0, -0.2)];
    const SMALL: [u32; 2] = [32, 24];
    let level = renderer.level().clone();
    let mut tally = Tally::default();
    for camera in cameras {
        let seen = renderer.identify(&Scene::new(*camera), &linear(), SMALL).unwrap();
        let mut caster = Caster::new(&level, camera.position, linear().view_distance);
        for (index, &seen) in (0..).zip(&seen) {
            let (x, y) = ((index % SMALL[0]) as f32 + 0.5, (index / SMALL[0]) as f32 + 0.5);
            let mut cast = |(right, down)| {
                caster.cast(camera.room, camera.ray(x + right, y + down, SMALL[0], SMALL[1]))
            };
            tally.pixels += 1;
            if !NUDGES.into_iter().any(|nudge| cast(nudge) == seen) {
                tally.wrong += 1;
                tally.escaped += usize::from(cast(NUDGES[0]) == Seen::Nothing);
                tally.holes += usize::from(seen == Seen::Nothing);
            }
        }
    }
    tally
}

fn assert_true_to_rays(level: Level, each: usize) {
    let cameras = cameras(&level, each);
    let has_outdoors = level.rooms.iter().any(|(_, room)| room.is_external());
    let mut renderer = renderer(level);
    let Tally { pixels, wrong, holes, .. } = against_rays(&mut renderer, &cameras);
    assert!(
        cameras.len() >= 20 && wrong * 10_000 <= pixels && holes == 0,
        "{wrong} of {pixels} wrong, {holes} holes"
    );
    for camera in cameras.iter().filter(|_| !has_outdoors) {
        let seen = renderer.identify(&Scene::new(*camera), &linear(), SIZE).unwrap();
        assert!(!seen.contains(&Seen::Nothing), "background shows from {camera:?}");
    }
}

fn assert_cull_modes_agree(level: Level, every: usize) {
    let cameras: Vec<_> = cameras(&level, 1).into_iter().step_by(every).collect();
    let settings = visibility::Settings::default();
    let table = visibility::compute(&level, &settings, &|_, _| {});
    let mut renderer = renderer(level.clone());
    for camera in cameras {
        let scene = Scene::at_rest(&level, camera);
        let rooms = level.rooms.iter().map(|(number, _)| number);
        let rooms = rooms.filter(|&room| table.sees(camera.room.unwrap(), room)).collect();
        let [portals, pvs, none] =
            [Cull::Portals, Cull::Only(RoomSet { rooms, outdoors: true }), Cull::None].map(
                |cull| {
                    let mut settings = linear();
                    settings.cull = cull;
                    renderer.capture(&scene, &settings, SIZE).unwrap()
                },
            );
        let differing = [differences(&portals, &pvs), differences(&portals, &none)];
        assert!(differing.iter().all(|&count| count <= 1), "{differing:?} from {camera:?}");
    }
}

#[test]
fn each_pixel_of_the_core_shows_the_face_that_a_ray_finds() {
    real("thecore.d3l").into_iter().for_each(|level| assert_true_to_rays(level, 3));
}

#[test]
fn each_pixel_of_polaris_shows_the_face_that_a_ray_finds() {
    real("Polaris.d3l").into_iter().for_each(|level| assert_true_to_rays(level, 1));
}

#[test]
fn the_unlit_test_rooms_show_the_faces_that_rays_find() {
    let Some(folder) = adit_testkit::real_path("data/levels") else { return };
    let names = std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let levels: Vec<_> =
        names.filter(|name| name.starts_with("testroom")).filter_map(|name| real(&name)).collect();
    assert!(!levels.is_empty());
    for level in levels {
        let cameras = cameras(&level, 2);
        let tally = against_rays(&mut renderer(level), &cameras);
        // Some of their walls are missing, and other rooms show through the gaps.
        assert!(tally.pixels > 0 && tally.wrong == tally.escaped, "{tally:?}");
    }
}

#[test]
fn polaris_from_outdoors_shows_the_ground_and_buildings_that_rays_find() {
    let Some(level) = real("Polaris.d3l") else { return };
    let outdoors = level
        .objects
        .iter()
        .filter(|object| object.location.room().is_none() && object.position.y > 0.0);
    let look = |(index, object): (usize, &adit_level::Object)| {
        Camera::new(
            object.position + Vec3::Y * 10.0,
            orientation(100.0 * index as f32, 15.0, 0.0),
            None,
        )
    };
    let cameras: Vec<_> = outdoors.enumerate().map(look).take(8).collect();
    let Tally { pixels, wrong, .. } = against_rays(&mut renderer(level), &cameras);
    assert!(pixels > 5000 && wrong * 200 <= pixels, "{wrong} of {pixels}");
}

fn turned(mut builder: adit_builder::Builder) -> Level {
    builder.transform(Pose::at(vec3(900.0, 300.0, 700.0)).turned(31.0, 17.0, 8.0));
    builder.build().unwrap()
}

#[test]
fn each_pixel_of_generated_levels_shows_the_face_that_a_ray_finds() {
    assert_true_to_rays(turned(generate::halls(16, 0, 1)), 1);
    assert_true_to_rays(turned(generate::corridors(27, 0, 2)), 1);
}

#[test]
fn the_three_cull_modes_draw_the_same_picture_of_generated_levels() {
    assert_cull_modes_agree(turned(generate::halls(25, 0, 3)), 2);
}

#[test]
fn the_three_cull_modes_draw_the_same_picture_of_real_levels() {
    real("thecore.d3l").into_iter().for_each(|level| assert_cull_modes_agree(level, 1));
    real("Polaris.d3l").into_iter().for_each(|level| assert_cull_modes_agree(level, 3));
}

#[test]
fn no_start_of_polaris_takes_more_than_100_draw_calls() {
    let Some(level) = real("Polaris.d3l") else { return };
    let mut renderer = renderer(level.clone());
    for start in level.player_starts() {
        let scene = Scene::at_rest(&level, Camera::at_object(&level, start));
        let stats = renderer.draw_offscreen(&scene, &linear(), [64, 36]).unwrap();
        assert!(stats.faces > 0 && stats.draw_calls <= 100, "{stats:?}");
    }
}
