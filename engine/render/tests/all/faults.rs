//! The faults that players of other renderers report, and rooms that overlap.

use adit_builder::{Brush, Builder, Opening, Shape};
use adit_level::Door;
use adit_render::{Cull, Seen};
use adit_scene::{Camera, Scene, orientation, room_at};
use glam::{Vec3, vec3};

use crate::studio::*;

#[test]
fn a_camera_exactly_on_a_portal_sees_both_rooms_whichever_it_is_said_to_be_in() {
    let level = corridor(&["red", "green", "blue"]).build().unwrap();
    assert!(room_at(&level, Vec3::Z * 40.0).is_some_and(|room| room < 2));
    let mut renderer = Props::new().renderer(level);
    let mut everything = linear();
    everything.cull = Cull::None;
    for (z, room) in [(40.0, 0), (40.0, 1), (39.99, 0), (40.01, 1), (40.01, 0), (39.8, 1)] {
        for heading in [0.0, 45.0, 90.0, 180.0] {
            let scene =
                Scene::new(Camera::new(Vec3::Z * z, orientation(heading, 10.0, 0.0), Some(room)));
            let image = shoot(&mut renderer, &scene);
            assert!(!shows_background(&image), "at {z} in {room}, heading {heading}");
            assert_eq!(image, renderer.capture(&scene, &everything, SIZE).unwrap());
        }
    }
}

#[test]
fn a_room_seen_through_two_portals_shows_through_both_and_so_do_the_rooms_beyond() {
    let mut builder = Builder::new("Two ways");
    let wide =
        |from, to, texture| Shape::cuboid(vec3(-60.0, -20.0, from), vec3(60.0, 20.0, to), texture);
    let (near, far) =
        (builder.room(wide(0.0, 40.0, "black")), builder.room(wide(50.0, 70.0, "black")));
    for (x, texture) in [(-1.0, "red"), (1.0, "green")] {
        let gap = builder.room(Shape::cuboid(
            vec3(10.0 * x, -8.0, 40.0),
            vec3(26.0 * x, 8.0, 50.0),
            "black",
        ));
        let end = builder.room(Shape::cuboid(
            vec3(20.0 * x, -8.0, 70.0),
            vec3(40.0 * x, 8.0, 80.0),
            texture,
        ));
        builder.join_in_turn(&[near, gap, far, end]);
    }
    let image = shoot(&mut Props::new().renderer(builder.build().unwrap()), &scene_at(1.0, near));
    assert!(count(&image, RED) > 20 && count(&image, RED).abs_diff(count(&image, GREEN)) < 5);
    assert!(!shows_background(&image));
}

#[test]
fn two_fog_rooms_side_by_side_each_add_their_own_colour_by_their_own_depth() {
    let mut builder = corridor(&["black"; 4]);
    builder.fog(1, Vec3::X, 100.0);
    builder.fog(2, Vec3::Z, 50.0);
    let mut renderer = Props::new().renderer(builder.build().unwrap());
    // The far room is 0.8 blue, seen through 0.4 of red, or 0.2 from halfway through it.
    assert_color(middle(&shoot(&mut renderer, &scene_at(10.0, 0))), [0.4, 0.0, 0.48]);
    assert_color(middle(&shoot(&mut renderer, &scene_at(60.0, 1))), [0.2, 0.0, 0.64]);
    for room in [1, 2] {
        assert_color(middle(&shoot(&mut renderer, &scene_at(80.0, room))), [0.0, 0.0, 0.8]);
    }
}

#[test]
fn the_foot_of_a_building_stays_where_the_ground_meets_it_at_any_field_of_view() {
    let mut builder = Builder::new("Tower");
    builder.ground(|place| 0.02 * place.x);
    let foot = vec3(3000.0, 0.0, 3000.0);
    builder.room(
        Shape::open_air().fill(
            Brush::cuboid(foot - vec3(90.0, 0.0, 0.0), foot + vec3(90.0, 200.0, 50.0)),
            "red",
        ),
    );
    let level = builder.build().unwrap();
    let foot = foot.with_y(level.terrain.height_at(foot).unwrap());
    let mut renderer = Props::new().renderer(level);
    for field_of_view in [72.0, 10.0, 2.0] {
        for distance in [100.0, 1200.0] {
            let turn = orientation(0.0, 20.0, 0.0);
            let mut scene = Scene::new(Camera::new(foot - distance * turn.z_axis, turn, None));
            scene.camera.field_of_view = field_of_view;
            let seen = renderer.identify(&scene, &linear(), SIZE).unwrap();
            let column: Vec<_> = seen.chunks(SIZE[0] as usize).map(|row| row[32]).collect();
            assert!(matches!(column[23], Seen::Face { .. }), "{field_of_view} from {distance}");
            assert!(
                column[24..].iter().all(|&seen| seen == Seen::Terrain),
                "{field_of_view} from {distance}"
            );
        }
    }
}

#[test]
fn a_shut_door_room_without_its_door_is_seen_through() {
    let mut level = corridor(&["red", "green", "blue"]).build().unwrap();
    level.rooms[1].door = Some(Door::default());
    assert_eq!(middle(&shoot(&mut Props::new().renderer(level), &scene_at(10.0, 0))), BLUE);
}

#[test]
fn a_room_that_overlaps_the_viewers_shows_only_faces_within_its_window() {
    let mut builder = Builder::new("Overlap");
    let near = builder.room(tube(0.0, 100.0, "red"));
    // The room beyond a small opening reaches back through the viewer's, off to the right.
    let arm = Brush::cuboid(vec3(12.0, -3.0, 50.0), vec3(16.0, 3.0, 115.0));
    let far = builder.room(tube(100.0, 120.0, "blue").carve(arm, "green"));
    builder.join_with(
        near,
        far,
        &Opening::default().within(Brush::cuboid(vec3(-3.0, -3.0, 90.0), vec3(3.0, 3.0, 110.0))),
    );
    let mut renderer = Props::new().renderer(builder.build().unwrap());
    let image = shoot(&mut renderer, &scene_at(10.0, near));
    assert_eq!((middle(&image), count(&image, GREEN)), (BLUE, 0));

    let mut everything = linear();
    everything.cull = Cull::None;
    assert!(count(&renderer.capture(&scene_at(10.0, near), &everything, SIZE).unwrap(), GREEN) > 0);
}
