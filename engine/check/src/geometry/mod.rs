//! Faces, shells and portals that are not the shape that the game assumes.

mod faces;
mod mesh;
mod portals;
mod shell;

use std::collections::{HashMap, HashSet};

use adit_level::{Level, Room};
use rayon::prelude::*;

use self::mesh::Mesh;
pub(crate) use self::shell::pieces;
use crate::Finding;

/// Editors treat points this close as one.
const TOLERANCE: f32 = 0.1;

pub(crate) fn faults(level: &Level) -> Vec<Finding> {
    let rooms: Vec<_> = level.rooms.iter().collect();
    let of_rooms = rooms.par_iter().flat_map_iter(|&(number, room)| {
        let mesh = Mesh::of(number, room);
        let mut found = faces::faults(level, &mesh);
        found.extend(shell::faults(&mesh));
        found.extend(portals::mismatches(level, number));
        found
    });
    let mut found: Vec<Finding> = of_rooms.collect();
    // A flipped face leaves its neighbours' edges unmet, but they are not at fault.
    let flipped = found.iter().filter(|finding| finding.kind == "flipped-face");
    let explained: HashSet<_> = flipped.map(|finding| finding.room).collect();
    let basic = level.geometry_faults().into_iter().map(Finding::from);
    found.extend(basic.filter(|it| it.kind != "open-shell" || !explained.contains(&it.room)));
    found
}

/// Copies of the rooms in which `faults` has found faces the wrong way round, with those turned.
pub(crate) fn righted_rooms(level: &Level, faults: &[Finding]) -> HashMap<usize, Room> {
    let mut rooms = HashMap::new();
    for fault in faults.iter().filter(|it| matches!(it.kind, "flipped-face" | "inside-out-room")) {
        let Some(number) = fault.room else { continue };
        let faces = &mut rooms.entry(number).or_insert_with(|| level.rooms[number].clone()).faces;
        let turned = fault.face.map_or(0..faces.len(), |face| face..face + 1);
        faces[turned].iter_mut().for_each(|face| face.corners.reverse());
    }
    rooms
}
