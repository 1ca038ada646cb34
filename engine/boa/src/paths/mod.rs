//! The path build: everything in the table but visibility, and the data that goes with it.

mod flags;
mod graph;
mod hops;
mod points;
mod regions;
mod sides;

use adit_level::{BoaChunk, Connection, Level, PortalFlags, limits};
use glam::Vec3;
use rayon::prelude::*;

use self::graph::Graph;
use self::points::SAME_POINT;
use self::sides::{Side, SideRules};
use crate::table::places;
use crate::{Notice, Table, Textures};

/// `trusts_stored_costs` says that the level's own table was built for this geometry.
pub(crate) fn build(
    level: &mut Level,
    textures: &Textures,
    trusts_stored_costs: bool,
) -> (Table, Vec<Notice>) {
    let mut notices = Vec::new();
    let regions_in_use = regions::label(&mut level.terrain, &mut notices);
    let mines = number_mines(level);
    if mines > limits::MINES {
        notices.push(Notice::TooManyMines(mines));
    }
    let rooms = measure_rooms(&SideRules::new(level, textures, trusts_stored_costs));
    let costs = update_rooms(level, &rooms, &mut notices);
    let regions = connections(level, &costs, regions_in_use, &mut notices);

    let places = places(level, regions_in_use);
    let graph = Graph::new(level, &costs, &regions);
    let hops = hops::next_hops(&graph, &places);
    let mut table =
        Table { places, hops, flags: Vec::new(), costs, regions, mines, has_visibility: false };
    table.flags = flags::of_routes(&table, &graph);
    (table, notices)
}

/// What is found for one room number. An unused one has nothing.
#[derive(Default)]
struct Measured {
    sides: Vec<Side>,
    point: points::PathPoint,
}

fn measure_rooms(rules: &SideRules) -> Vec<Measured> {
    let slots = rules.level.rooms.as_slice().par_iter().enumerate();
    let measure = |number, room| {
        let sides = rules.measure(number, room);
        let trusts_stored = rules.were_stored(number, &sides);
        Measured { point: points::find(room, &sides, rules.textures, trusts_stored), sides }
    };
    let slots = slots.map(|(number, slot)| slot.as_ref().map(|room| measure(number, room)));
    slots.map(Option::unwrap_or_default).collect()
}

/// Writes the points and small flags into the rooms, and returns the costs.
fn update_rooms(level: &mut Level, rooms: &[Measured], notices: &mut Vec<Notice>) -> Vec<Vec<f32>> {
    let settle = |stored: &mut Vec3, computed: Vec3| {
        if !stored.abs_diff_eq(computed, SAME_POINT) {
            *stored = if computed.is_finite() { computed } else { Vec3::ZERO };
        }
    };
    for (number, room) in level.rooms.iter_mut() {
        settle(&mut room.path_point, rooms[number].point.position);
        for (portal, side) in room.portals.iter_mut().zip(&rooms[number].sides) {
            settle(&mut portal.path_point, side.center);
            portal.flags.set(PortalFlags::SMALL, side.is_small);
        }
    }
    let guessed = rooms.iter().flat_map(|room| &room.sides).filter(|side| side.is_guess).count();
    if guessed > 0 {
        notices.push(Notice::AssumedUnbreakable(guessed));
    }
    let awkward: Vec<_> = (0..rooms.len()).filter(|&it| rooms[it].point.is_fallback).collect();
    if !awkward.is_empty() {
        notices.push(Notice::NoGoodPathPoint(awkward));
    }
    rooms.iter().map(|room| room.sides.iter().map(|side| side.cost).collect()).collect()
}

/// Numbers the groups of rooms that portals join, passable or not, and counts them.
fn number_mines(level: &mut Level) -> usize {
    let mut is_numbered = vec![false; level.rooms.slots()];
    let mut mines = 0;
    for first in 0..level.rooms.slots() {
        if is_numbered[first] || level.rooms.get(first).is_none() {
            continue;
        }
        let mut waiting = vec![first];
        while let Some(number) = waiting.pop() {
            if !std::mem::replace(&mut is_numbered[number], true) {
                let room = &mut level.rooms[number];
                room.set_mine(mines as u32);
                waiting.extend(room.portals.iter().filter_map(|portal| portal.room));
            }
        }
        mines += 1;
    }
    mines
}

/// For each region in use, the ways from it into indoor rooms.
fn connections(
    level: &Level,
    costs: &[Vec<f32>],
    regions_in_use: usize,
    notices: &mut Vec<Notice>,
) -> Vec<Vec<Connection>> {
    let mut lists = vec![Vec::new(); regions_in_use];
    for (number, building) in level.rooms.iter().filter(|(_, room)| room.is_external()) {
        for (side, &cost) in building.portals.iter().zip(&costs[number]) {
            let region = level.terrain.region_at(building.portal_center(side));
            if lists[region].len() == BoaChunk::COST_SLOTS {
                let notice = Notice::TooManyConnections(region);
                notices.extend((!notices.contains(&notice)).then_some(notice));
                // The game gives up on the whole building, not only on this side.
                break;
            }
            let leads_indoors = level.twin(side).is_some_and(|(room, _)| !room.is_external());
            if let (Some(room), Some(portal)) = (side.room, side.twin)
                && leads_indoors
                && cost >= 0.0
            {
                lists[region].push(Connection { room, portal });
            }
        }
    }
    lists
}
