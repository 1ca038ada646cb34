use adit_builder::{Brush, Builder, Error, Opening, Pose, Shape, generate};
use adit_level::{FaceFlags, Level, Location, ObjectType, PortalFlags};
use glam::{Vec3, vec2, vec3};

use crate::{assert_watertight, volume};

fn alone(shape: Shape) -> Level {
    let mut builder = Builder::new("Test");
    builder.room(shape);
    let level = builder.build().unwrap();
    assert_watertight(&level);
    level
}

fn two_boxes() -> Builder {
    let mut builder = Builder::new("Test");
    builder.room(Shape::cuboid(Vec3::ZERO, vec3(60.0, 40.0, 60.0), "Rock"));
    builder.room(Shape::cuboid(vec3(10.0, 5.0, 60.0), vec3(50.0, 35.0, 120.0), "Steel"));
    builder
}

#[test]
fn a_box_has_six_faces_that_look_inward() {
    let level = alone(Shape::cuboid(Vec3::ZERO, vec3(10.0, 20.0, 30.0), "Rock"));
    assert_eq!((level.rooms[0].faces.len(), level.rooms[0].vertices.len()), (6, 8));
    assert!((volume(&level.rooms[0]) - 6000.0).abs() < 0.1);
}

#[test]
fn a_floor_plan_need_not_be_convex_and_may_run_either_way() {
    let mut plan = [(0, 0), (60, 0), (60, 20), (20, 20), (20, 60), (0, 60)]
        .map(|(x, z)| vec2(x as f32, z as f32));
    for _ in 0..2 {
        let level = alone(Shape::extruded(&plan, 0.0, 10.0, "Rock"));
        assert!((volume(&level.rooms[0]) - 20_000.0).abs() < 0.1);
        plan.reverse();
    }
}

#[test]
fn carving_and_filling_boxes_gives_the_volume_that_counting_cells_does() {
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut shape, mut air) = (Shape::rock(), [false; 216]);
        for step in 0..7 {
            let low = [(); 3].map(|()| random.usize(0..5));
            let high = low.map(|low| random.usize(low + 1..=6));
            let is_air = step == 6 || random.bool();
            let [one, other] =
                [low, high].map(|corner| Vec3::from_array(corner.map(|at| at as f32 * 10.0)));
            let brush = Brush::cuboid(one, other);
            shape = if is_air { shape.carve(brush, "Rock") } else { shape.fill(brush, "Steel") };
            let is_inside = |cell: &usize| {
                (0..3).all(|axis| {
                    (low[axis]..high[axis]).contains(&[cell % 6, cell / 6 % 6, cell / 36][axis])
                })
            };
            (0..216).filter(is_inside).for_each(|cell| air[cell] = is_air);
        }
        let level = alone(shape.placed(Pose::at(Vec3::splat(900.0)).turned(31.0, 17.0, 5.0)));
        let expected = air.iter().filter(|&&air| air).count() as f32 * 1000.0;
        assert!((volume(&level.rooms[0]) - expected).abs() < 5.0, "seed {seed}");
    }
}

#[test]
fn slanted_volumes_leave_a_closed_shell() {
    for seed in 0..150 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut rock = |size: i32| {
            Brush::hull(
                [(); 9]
                    .map(|()| Vec3::from_array([(); 3].map(|()| random.i32(-size..size) as f32))),
            )
        };
        alone(
            Shape::rock().carve(rock(90), "Rock").carve(rock(90), "Rock").fill(rock(40), "Steel"),
        );
    }
}

#[test]
fn a_face_that_meets_many_others_is_cut_to_what_the_game_can_collide_with() {
    let stripes = (0..40)
        .map(|stripe| stripe as f32 * 10.0)
        .map(|x| Brush::cuboid(vec3(x + 2.0, 0.0, 0.0), vec3(x + 5.0, 20.0, 3.0)));
    let level = alone(
        stripes
            .fold(Shape::cuboid(Vec3::ZERO, vec3(400.0, 20.0, 30.0), "Rock"), |shape, stripe| {
                shape.fill(stripe, "Steel")
            }),
    );
    assert!(level.rooms[0].faces.iter().all(|face| face.corners.len() <= 32));
}

#[test]
fn joining_cuts_a_portal_the_size_of_the_shared_wall() {
    let mut builder = two_boxes();
    builder.join(0, 1);
    let level = builder.build().unwrap();
    assert_watertight(&level);
    assert_eq!(level.rooms[0].portals.len(), 1);
    assert_eq!(level.rooms[0].portal_center(&level.rooms[0].portals[0]), vec3(30.0, 20.0, 60.0));
    assert!(Level::parse(&level.to_bytes().unwrap()).unwrap().warnings.is_empty());
}

#[test]
fn openings_can_be_partial_in_pieces_glazed_or_one_way() {
    let mut builder = two_boxes();
    builder.join_with(
        0,
        1,
        &Opening::one_way("Grate").within(Brush::cuboid(Vec3::ZERO, vec3(20.0, 99.0, 99.0))),
    );
    builder.join_with(0, 1, &Opening::pane("Glass").in_pieces(5));
    builder.transform(Pose::at(Vec3::splat(500.0)).turned(20.0, 30.0, 40.0));
    let level = builder.build().unwrap();
    assert_watertight(&level);
    let drawn = |room: usize| {
        level.rooms[room]
            .portals
            .iter()
            .filter(|portal| portal.flags.contains(PortalFlags::RENDERED))
            .count()
    };
    assert_eq!((level.rooms[0].portals.len(), drawn(0), drawn(1)), (6, 5, 6));
}

#[test]
fn things_are_found_in_their_rooms_or_outdoors() {
    let mut builder = two_boxes();
    builder.join(0, 1);
    let building = builder.room(
        Shape::open_air()
            .fill(Brush::cuboid(vec3(0.0, 0.0, 100.0), vec3(60.0, 40.0, 120.0)), "Wall"),
    );
    builder.join(1, building);
    builder.start(vec3(30.0, 20.0, 30.0));
    builder.door(1, "Hatch", vec3(30.0, 20.0, 90.0));
    builder.object(ObjectType::POWERUP, "Shield", vec3(40.0, 20.0, 160.0));
    builder.portal_trigger("Out", 1, building);
    let level = builder.build().unwrap();
    assert_watertight(&level);
    let locations: Vec<_> = level.objects.iter().map(|object| object.location).collect();
    assert_eq!(locations, [Location::Room(0), Location::Room(1), Location::Terrain(10 * 256 + 2)]);
    let face = &level.rooms[1].faces[level.triggers[0].face];
    assert!(face.flags.contains(FaceFlags::TRIGGER));
    assert_eq!(level.rooms[1].portals[face.portal.unwrap()].room, Some(building));
}

#[test]
fn the_first_mistake_is_reported() {
    let mut builder = two_boxes();
    builder.start(Vec3::splat(-5.0));
    assert!(matches!(builder.build(), Err(Error::Nowhere { .. })));
    let far = builder.room(Shape::cuboid(Vec3::splat(200.0), Vec3::splat(300.0), "Rock"));
    builder.join(0, far);
    assert_eq!(builder.build().unwrap_err(), Error::NotTouching(0, far));
    for corner in [vec3(9.0, 0.0, 9.0), Vec3::NAN] {
        let mut builder = Builder::new("Test");
        builder.room(Shape::cuboid(Vec3::ZERO, corner, "Rock"));
        assert_eq!(builder.build().unwrap_err().to_string(), "room 0 has a brush with no volume");
    }
}

#[test]
fn generated_levels_are_connected_and_have_the_size_asked_for() {
    for generator in [generate::corridors, generate::halls] {
        for (rooms, faces) in [(1, 60), (2, 150), (7, 700), (60, 7500)] {
            let level = generator(rooms, faces, 5).build().unwrap();
            assert_watertight(&level);
            let built: usize = level.rooms.iter().map(|(_, room)| room.faces.len()).sum();
            assert_eq!(level.rooms.count(), rooms);
            assert!((faces..=faces + faces / 1000).contains(&built), "{built} faces");
            let mut reached = vec![0];
            for index in 0..rooms {
                for beyond in
                    level.rooms[reached[index]].portals.iter().filter_map(|portal| portal.room)
                {
                    if !reached.contains(&beyond) {
                        reached.push(beyond);
                    }
                }
            }
            assert!(level == generator(rooms, faces, 5).build().unwrap());
        }
    }
}

#[test]
fn the_largest_levels_can_be_generated() {
    let largest = generate::halls(400, 50_000, 1).build().unwrap();
    assert_eq!(largest.rooms.iter().map(|(_, room)| room.faces.len()).sum::<usize>(), 50_000);
    assert!(Level::parse(&largest.to_bytes().unwrap()).unwrap().warnings.is_empty());
    assert_eq!(generate::corridors(4000, 0, 1).build().unwrap().rooms.count(), 4000);
}
