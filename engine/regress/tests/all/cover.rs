use adit_level::{Face, Level, Room, RoomFlags};
use adit_regress::Viewpoint;
use adit_regress::cover::{Coverage, viewpoints};
use glam::{Vec3, vec3};

/// A room whose floor plan is a U, so that its middle lies outside it.
fn horseshoe() -> Room {
    let plan = [(0, 0), (90, 0), (90, 90), (70, 90), (70, 20), (20, 20), (20, 90), (0, 90)];
    let ring = |y| plan.map(|(x, z)| vec3(x as f32, y, z as f32));
    let walls =
        (0..8).map(|side| Face::new([side, (side + 1) % 8, (side + 1) % 8 + 8, side + 8], 0));
    let slabs = [[0, 1, 4, 5], [1, 2, 3, 4], [0, 5, 6, 7]];
    let floors = slabs.map(|slab| Face::new(slab.into_iter().rev(), 0));
    let ceilings = slabs.map(|slab| Face::new(slab.map(|vertex| vertex + 8), 0));
    let faces = walls.chain(floors).chain(ceilings).collect();
    Room { vertices: [ring(0.0), ring(20.0)].concat(), faces, ..Room::default() }
}

fn eyes(room: Room) -> Vec<(Vec3, Option<usize>)> {
    let mut level = Level::default();
    level.rooms.insert(3, room);
    let eye = |view: &Viewpoint| match *view {
        Viewpoint::Camera { position, room, .. } => (position, room),
        _ => panic!("{view:?}"),
    };
    viewpoints(&level, 3)[&3].iter().map(eye).collect()
}

#[test]
fn cameras_stand_inside_a_room_whose_middle_is_outside_it() {
    let eyes = eyes(horseshoe());
    assert!(eyes.len() > 1);
    for (eye, room) in eyes {
        let in_bounds = eye.cmpgt(Vec3::ZERO).all() && eye.cmplt(vec3(90.0, 20.0, 90.0)).all();
        assert!(
            room == Some(3) && in_bounds && (eye.z < 20.0 || (eye.x - 45.0).abs() > 25.0),
            "{eye}"
        );
    }
}

fn building() -> Room {
    let mut building = Room { flags: RoomFlags::EXTERNAL, ..horseshoe() };
    building.faces.iter_mut().for_each(|face| face.corners.reverse());
    building
}

#[test]
fn a_wall_that_another_building_hides_is_not_counted_as_shown() {
    let misses_back_wall = |level: &Level| {
        Coverage::of(level, 1.0, 30).missed.iter().any(|it| (it.room, it.face) == (3, 0))
    };
    let (mut level, mut neighbour) = (Level::default(), building());
    level.rooms.insert(3, building());
    assert!(!misses_back_wall(&level));
    neighbour.vertices.iter_mut().for_each(|it| *it = vec3(90.0 - it.x, it.y, 0.5 - it.z));
    level.rooms.insert(4, neighbour);
    assert!(misses_back_wall(&level));
}

#[test]
fn a_building_is_seen_from_outdoors() {
    let (bounds, eyes) = (building().bounds(), eyes(building()));
    assert!(
        !eyes.is_empty() && eyes.iter().all(|&(eye, room)| room.is_none() && !bounds.contains(eye))
    );
}

#[test]
fn a_room_with_nothing_to_see_has_no_view() {
    assert_eq!(eyes(Room::default()), []);
    assert_eq!(eyes(Room { vertices: vec![Vec3::NAN; 16], ..horseshoe() }), []);
}

#[test]
fn views_are_added_until_the_wanted_share_is_shown_and_the_rest_is_named() {
    let mut level = Level::default();
    level.rooms.insert(3, horseshoe());
    let one = Coverage::of(&level, 1.0, 1);
    assert_eq!((one.faces, one.area, one.views[&3].len()), (14, 19_200.0, 1));
    assert!(one.shares()[1] < 0.9 && one.missed.iter().all(|face| face.room == 3));
    assert!(one.missed.is_sorted_by(|a, b| a.area >= b.area));
    let all = Coverage::of(&level, 1.0, 99);
    assert_eq!((all.shares(), all.missed.len()), ([1.0; 2], 0));
    assert!(all.views[&3].len() < 10);
}
