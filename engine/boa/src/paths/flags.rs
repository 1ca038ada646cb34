//! What follows from the finished routes: blockage, narrowness and sound.

use adit_level::BoaChunk;
use rayon::prelude::*;

use super::graph::Graph;
use crate::table::flag::{AUDIBLE, MAY_BE_BLOCKED, TOO_NARROW};
use crate::{Place, Table};

/// How far sound carries through the rooms between two others.
const EARSHOT: f32 = 400.0;

/// The flags of every entry, laid out as the hops are.
pub(super) fn of_routes(table: &Table, graph: &Graph) -> Vec<u8> {
    const FEWEST_PER_TASK: usize = 16;
    let side = table.side();
    let mut flags = vec![0; side * side];
    let columns = flags.par_chunks_mut(side).enumerate().with_min_len(FEWEST_PER_TASK);
    columns.for_each(|(to, flags)| {
        mark_obstacles(table, graph, to, flags);
        mark_heard_from_earlier_rooms(table, graph, to, flags);
    });
    for to in 0..side {
        flags[to * side + to] |= AUDIBLE;
        for from in 0..to {
            if flags[to * side + from] & AUDIBLE != 0 {
                flags[from * side + to] |= AUDIBLE;
            }
        }
    }
    carry_sound_outdoors(table, &mut flags);
    flags
}

/// A route has the obstacles of its first hop and those of the rest, so each hop is looked at once.
fn mark_obstacles(table: &Table, graph: &Graph, to: usize, flags: &mut [u8]) {
    let mut is_known = vec![false; flags.len()];
    is_known[to] = true;
    let mut pending = Vec::new();
    for from in 0..flags.len() {
        let mut at = from;
        while !std::mem::replace(&mut is_known[at], true) {
            let Some(next) = table.next_hop(at, to) else { break };
            pending.push((at, next));
            at = next;
        }
        for (at, next) in pending.drain(..).rev() {
            let link = graph.link(at, next);
            let is_blocked = graph.has_door[at] || !link.is_some_and(|link| link.is_open);
            let is_narrow = !link.is_some_and(|link| link.fits_robots);
            flags[at] = flags[next]
                | if is_blocked { MAY_BE_BLOCKED } else { 0 }
                | if is_narrow { TOO_NARROW } else { 0 };
        }
    }
    // The editor never marks a route from the outdoors to a room. It is a slip, but a stored one.
    for from in flags.len() - BoaChunk::REGIONS..flags.len() {
        let (start, end) = (table.place(from), table.place(to));
        if end == Place::Indoor || Place::share_high_ground(start, end) {
            flags[from] = 0;
        }
    }
}

/// The route from the lower room to the higher decides for both directions.
fn mark_heard_from_earlier_rooms(table: &Table, graph: &Graph, to: usize, flags: &mut [u8]) {
    if table.place(to) != Place::Indoor {
        return;
    }
    let costs = |at, next| match graph.link(at, next) {
        Some(link) => (Some(link.out), link.back),
        None => (None, graph.link(next, at).map(|link| link.out)),
    };
    for from in (0..to).filter(|&from| table.place(from) == Place::Indoor) {
        if table.route_length(from, to, EARSHOT, costs).is_some() {
            flags[from] |= AUDIBLE;
        }
    }
}

/// A region hears whatever the rooms that it leads into hear.
fn carry_sound_outdoors(table: &Table, flags: &mut [u8]) {
    let side = table.side();
    for (region, connections) in (side - BoaChunk::REGIONS..).zip(&table.regions) {
        for connection in connections {
            for other in 0..side {
                let heard = flags[connection.room * side + other] & AUDIBLE;
                flags[region * side + other] |= heard;
                flags[other * side + region] |= heard;
            }
        }
    }
}
