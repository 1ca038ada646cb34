//! Shapes of level that crash or mislead the original.

use adit_boa::{Notice, Place, Status, Table, Textures};
use adit_level::terrain::{CELLS, SIDE};
use adit_level::{Connection, Face, Location, PortalFlags, Room, RoomFlags};
use glam::{Vec3, vec3};

use crate::map::Map;

#[test]
fn a_hop_that_is_shut_in_play_only_shortens_the_distance() {
    assert_eq!(Map::row(4).build().0.distance(&Map::row(4).level, 0, 3, None), Some(200.0));
    for (shut, expected) in [(0, 150.0), (1, 100.0), (2, 150.0)] {
        let mut map = Map::row(4);
        map.glaze(shut, shut + 1);
        map.glaze(shut + 1, shut);
        let (table, _) = map.build();
        assert_eq!(table.exit_towards(&map.level, shut, shut + 1), None);
        assert_eq!(table.distance(&map.level, 0, 3, None), Some(expected));
        assert_eq!(table.distance(&map.level, 0, 3, Some(expected - 1.0)), None);
        map.side(shut, shut + 1).flags.remove(PortalFlags::RENDERED);
        assert!(table.exit_towards(&map.level, shut, shut + 1).is_some());
    }
}

#[test]
fn a_one_way_portal_has_a_route_one_way() {
    let mut map = Map::row(3);
    map.side(0, 1).flags = PortalFlags::RENDERED;
    let (table, _) = map.build();
    assert_eq!((table.route(2, 0), table.route(0, 2)), (Some(vec![2, 1, 0]), None));
    assert_eq!((table.cost(0, 0), table.cost(1, 0)), (None, Some(50.0)));
}

#[test]
fn nowhere_and_unused_rooms_get_no_for_an_answer() {
    let mut map = Map::row(2);
    map.level.rooms.insert(3, Room::default());
    map.store();
    let (table, level) = (Table::stored(&map.level).unwrap(), &map.level);
    let places = [Location::from_bits(u32::MAX), Location::Room(2), Location::Room(4)];
    for index in places.map(|it| table.index(level, it)) {
        assert_eq!(table.place(index), Place::Unused);
        assert!(
            !table.visible(0, index) && !table.audible(index, 0) && !table.may_be_blocked(index, 1)
        );
        assert_eq!((table.next_hop(index, 0), table.route(0, index)), (None, None));
        assert_eq!(
            (table.distance(level, index, 0, None), table.exit_towards(level, index, 0)),
            (None, None)
        );
    }
}

#[test]
fn the_costs_of_a_room_with_over_40_portals_stay_out_of_the_next_row() {
    let mut map = Map::new();
    map.room(Vec3::ZERO);
    for spoke in 1..=45 {
        map.room(vec3(100.0, 0.0, 0.0));
        map.join(0, spoke);
    }
    let mut options = adit_boa::Options::default();
    options.paths_only = true;
    adit_boa::rebuild(&mut map.level, &options, &|_, _| {}).unwrap();
    let next_row = &map.level.boa.as_ref().unwrap().costs[40..80];
    assert_eq!((next_row[0], &next_row[1..]), (50.0, &[0.0; 39][..]));
    assert_eq!(Table::stored(&map.level).unwrap().route(44, 45), Some(vec![44, 0, 45]));
}

#[test]
fn a_region_lists_40_ways_in_and_the_rest_only_lead_out() {
    let mut map = Map::new();
    let building = map.building(vec3(500.0, 0.0, 500.0));
    for room in 1..=42 {
        map.room(vec3(600.0, 0.0, 500.0));
        map.join(building, room);
    }
    let (table, notices) = map.build();
    assert_eq!(notices, [Notice::TooManyConnections(1)]);
    assert_eq!(
        (table.route(42, 40), table.route(40, 41)),
        (Some(vec![42, map.region(1), 40]), None)
    );
}

#[test]
fn ground_past_the_seventh_region_stays_in_region_0() {
    let mut map = Map::row(1);
    for cell in (0..CELLS).filter(|cell| cell % SIDE % 25 == 24) {
        map.level.terrain.heights[cell] = 251;
    }
    assert_eq!(map.build().1, [Notice::TooManyRegions]);
    let regions: Vec<_> =
        (0..9).map(|strip| map.level.terrain.region(9 * SIDE + strip * 25)).collect();
    assert_eq!(regions, [1, 2, 3, 4, 5, 6, 7, 0, 0]);
}

#[test]
fn mine_numbers_past_32_leave_the_other_room_flags_alone() {
    let mut map = Map::new();
    (0..70).for_each(|_| _ = map.building(Vec3::ZERO));
    assert_eq!(map.build().1, [Notice::TooManyMines(70)]);
    assert_eq!(map.level.rooms[69].mine(), 5);
    assert_eq!(map.level.rooms[69].flags - RoomFlags::MINE, RoomFlags::EXTERNAL);
}

#[test]
fn a_portal_off_the_terrain_opens_on_region_0() {
    let mut map = Map::new();
    let (room, building) = (map.room(Vec3::splat(-900.0)), map.building(Vec3::splat(-800.0)));
    map.join(room, building);
    map.store();
    assert_eq!(
        map.level.boa.as_ref().unwrap().regions,
        [vec![Connection { room, portal: 0 }], vec![]]
    );
    assert_eq!(
        Table::stored(&map.level).unwrap().next_hop(room, map.region(0)),
        Some(map.region(0))
    );
}

#[test]
fn a_side_that_leads_to_no_room_is_impassable() {
    let mut map = Map::row(2);
    let building = map.building(vec3(300.0, 0.0, 100.0));
    map.join(1, building);
    map.side(0, 1).room = None;
    map.side(building, 1).room = None;
    map.store();
    let table = Table::stored(&map.level).unwrap();
    assert_eq!(
        (table.cost(0, 0), table.route(0, 1), table.route(map.region(1), 1)),
        (None, None, None)
    );
}

#[test]
fn rooms_and_portals_without_extent_get_finite_results() {
    let mut map = Map::row(3);
    map.level.rooms[0].faces[0].corners.clear();
    map.level.rooms[2].vertices[2].x = f32::NAN;
    map.level.rooms.push(Room::default());
    map.store();
    let rooms = || map.level.rooms.iter().map(|(_, room)| room);
    assert!(rooms().all(
        |it| it.path_point.is_finite() && it.portals.iter().all(|it| it.path_point.is_finite())
    ));
    assert!(map.level.boa.as_ref().unwrap().costs.iter().all(|cost| cost.is_finite()));
    assert!(Table::stored(&map.level).unwrap().too_narrow(0, 2));
}

#[test]
fn a_face_with_64_corners_is_steered_round() {
    let mut map = Map::row(2);
    let room = &mut map.level.rooms[0];
    let first = room.vertices.len() as u16;
    let rim =
        (0..64).map(|step| glam::Vec2::from_angle(step as f32 * std::f32::consts::TAU / 64.0));
    room.vertices.extend(rim.map(|it| vec3(25.0, 30.0 * it.x, 100.0 + 30.0 * it.y)));
    room.faces.push(Face::new(first..first + 64, 0));
    assert_eq!(room.normal(&room.faces[1]).round(), Vec3::X);
    assert_eq!(map.build().1, []);
    assert!(map.level.rooms[0].path_point.x >= 30.0, "{}", map.level.rooms[0].path_point);
}

#[test]
fn a_great_many_buildings_with_portals_are_no_trouble() {
    let mut map = Map::new();
    for place in 0..150 {
        let room = map.room(vec3(100.0, 50.0, 25.0 * place as f32));
        let building = map.building(vec3(110.0, 50.0, 25.0 * place as f32));
        map.join(room, building);
    }
    map.store();
    assert!(Status::of(&map.level).is_valid());
    assert!(Table::stored(&map.level).unwrap().visible(298, map.region(1)));
}

#[test]
fn a_stored_table_of_the_wrong_shape_is_rebuilt_or_cut_down() {
    let mut map = Map::row(3);
    map.store();
    let mut grown = map.level.clone();
    grown.rooms.push(Room::default());
    assert!(Table::stored(&grown).is_none() && !Status::of(&grown).is_valid());
    assert_eq!(Table::load(&mut grown, &Textures::default()).unwrap().0.side(), 12);

    map.level.boa.as_mut().unwrap().regions =
        vec![vec![Connection { room: 99, portal: 99 }; 50]; 12];
    let table = Table::stored(&map.level).unwrap();
    assert_eq!((table.side(), table.exits(&map.level, map.region(7)).count()), (11, 0));
}

#[test]
fn loops_and_stray_hops_in_a_stored_table_mean_no_route() {
    let mut map = Map::row(4);
    map.store();
    let chunk = map.level.boa.as_mut().unwrap();
    chunk.entries[2 * chunk.side + 3] = 1;
    chunk.entries[3 * chunk.side] = 1000;
    let table = Table::stored(&map.level).unwrap();
    assert_eq!((table.route(0, 3), table.route(3, 0)), (None, None));
    assert_eq!(table.distance(&map.level, 3, 0, None), None);
    let findings = adit_boa::check(&Status::of(&map.level), &Textures::default());
    assert!(findings.iter().any(|it| it.kind == "stale-routes"), "{findings:?}");
}
