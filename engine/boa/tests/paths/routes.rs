//! Routes and their flags, against their definitions.

use adit_boa::{Place, Table};
use adit_level::terrain::{CELLS, SIDE};
use adit_level::{Door, PortalFlags};
use glam::vec3;

use crate::map::Map;

/// A grid full of ties, with doors, glass, blocks, small and one-way portals, and two buildings.
fn maze(width: usize, seed: u64) -> Map {
    let (mut map, mut random) = (Map::new(), fastrand::Rng::with_seed(seed));
    for room in 0..width * width {
        map.room(vec3((room % width) as f32, 0.0, (room / width) as f32) * 100.0);
        map.level.rooms[room].door = (random.u8(..12) == 0).then(Door::default);
        let neighbours = [(room % width > 0).then(|| room - 1), room.checked_sub(width)];
        for other in neighbours.into_iter().flatten() {
            map.join_sized(room, other, if random.u8(..12) == 0 { 5.0 } else { 10.0 });
            match random.u8(..16) {
                0 => map.glaze(room, other),
                1 => map.side(room, other).flags = PortalFlags::RENDERED,
                2 => map.side(other, room).flags = PortalFlags::BLOCKED,
                3 => map.side(other, room).flags = PortalFlags::BLOCKED | PortalFlags::REMOVABLE,
                _ => {}
            }
        }
    }
    for room in [0, width * width - 1] {
        let building = map.building(vec3(900.0, 0.0, 900.0));
        map.join(room, building);
    }
    map
}

fn hop_weight(table: &Table, map: &Map, from: usize, to: usize) -> Option<f32> {
    let first = |a, b| {
        table.exits(&map.level, a).filter(|it| it.to == b).find_map(|it| table.cost(a, it.number))
    };
    Some(first(from, to)? + first(to, from).unwrap_or(0.0))
}

/// Checks the routes to `to` against Bellman and Ford's method, and their flags hop by hop.
fn check_routes_to(table: &Table, map: &Map, to: usize) {
    let is_searched = |index| matches!(table.place(index), Place::Indoor | Place::Region(1));
    let nodes: Vec<_> = (0..table.side()).filter(|&index| is_searched(index)).collect();
    let exits =
        nodes.iter().flat_map(|&a| table.exits(&map.level, a).map(move |exit| (a, exit.to)));
    let edges: Vec<_> =
        exits.filter_map(|(a, b)| Some((a, b, hop_weight(table, map, a, b)?))).collect();
    let mut best = vec![f32::INFINITY; table.side()];
    best[to] = 0.0;
    while let Some(first) = edges.iter().position(|&(a, b, weight)| best[b] + weight < best[a]) {
        edges[first..].iter().for_each(|&(a, b, weight)| best[a] = best[a].min(best[b] + weight));
    }
    for from in nodes {
        let route = table.route(from, to).unwrap_or_default();
        assert_eq!(route.is_empty(), best[from].is_infinite(), "{from} to {to}");
        let hops = || route.windows(2).map(|hop| (hop[0], hop[1]));
        let length: f32 = hops().map(|(a, b)| hop_weight(table, map, a, b).unwrap()).sum();
        assert!(route.is_empty() || (length - best[from]).abs() < 0.1, "{from} to {to}");

        let flags = |(a, b)| {
            table.exits(&map.level, a).find(|it| it.to == b).unwrap().side(&map.level).flags
        };
        let has_door = |(a, _)| map.level.rooms.get(a).is_some_and(|room| room.door.is_some());
        let is_shut = |hop| {
            has_door(hop) || flags(hop).intersects(PortalFlags::RENDERED | PortalFlags::BLOCKED)
        };
        let is_marked = table.place(from) == Place::Indoor;
        assert_eq!(
            table.may_be_blocked(from, to),
            is_marked && hops().any(is_shut),
            "{from} to {to}"
        );
        let is_small = |hop| flags(hop).contains(PortalFlags::SMALL);
        assert_eq!(table.too_narrow(from, to), is_marked && hops().any(is_small), "{from} to {to}");
    }
}

#[test]
fn routes_are_shortest_and_flagged_by_what_lies_on_them() {
    for seed in 0..4 {
        let mut map = maze(6, seed);
        let (table, _) = map.build();
        (0..36).chain([map.region(1)]).for_each(|to| check_routes_to(&table, &map, to));
    }
}

#[test]
fn a_level_too_large_to_store_is_still_routed() {
    let mut map = maze(33, 9);
    let (table, _) = map.build();
    [0, 500, 1088].into_iter().for_each(|to| check_routes_to(&table, &map, to));
    assert_eq!(table.next_hop(map.region(0), map.region(1)), Some(map.region(1)));
}

#[test]
fn the_thread_count_changes_nothing() {
    let build = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| maze(12, 3).build())
    };
    assert!(build(1) == build(3));
}

#[test]
fn sound_carries_through_400_units_of_rooms_and_out_of_doors() {
    let mut map = Map::row(8);
    let building = map.building(vec3(0.0, 0.0, 200.0));
    map.join(0, building);
    let (table, _) = map.build();
    for listener in [0, map.region(1)] {
        let heard: Vec<_> = (0..8).filter(|&room| table.audible(room, listener)).collect();
        assert_eq!(heard, [0, 1, 2, 3, 4, 5]);
        assert!(table.audible(listener, 5));
    }
}

#[test]
fn regions_are_what_a_flood_fill_finds() {
    for seed in 0..6 {
        let (mut map, mut random) = (Map::row(1), fastrand::Rng::with_seed(seed));
        let walls = 20 + 9 * seed as u8;
        map.level.terrain.heights.fill_with(|| if random.u8(..100) < walls { 251 } else { 250 });
        map.build();
        let (mut expected, mut next) = (vec![0; CELLS], 1);
        for first in 0..CELLS {
            let mut waiting = if next < 8 { vec![first] } else { vec![] };
            while let Some(cell) = waiting.pop() {
                if expected[cell] == 0 && map.level.terrain.heights[cell] < 251 {
                    expected[cell] = next;
                    let around = |at: usize| at.saturating_sub(1)..(at + 2).min(SIDE);
                    waiting.extend(
                        around(cell / SIDE)
                            .flat_map(|z| around(cell % SIDE).map(move |x| z * SIDE + x)),
                    );
                }
            }
            next += usize::from(expected[first] == next);
        }
        assert!(
            (0..CELLS).all(|cell| map.level.terrain.region(cell) == expected[cell]),
            "seed {seed}"
        );
    }
}
