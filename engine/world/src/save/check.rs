//! What the world takes for granted, checked of a state that comes from a file.
//!
//! Whatever scripts can set to any value needs no check, since the world copes with it already.

use adit_level::{Level, Location, ObjectType, limits, terrain};

use crate::space::mesh::is_sane;
use crate::world::State;
use crate::{BUILDING_SKIN, Object, Pose};

/// Centuries of play.
const MOST_STEPS: u64 = 1 << 40;

fn ensure(holds: bool, otherwise: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

/// Says what in `state` cannot be, in this level.
pub(super) fn fits(state: &State, level: &Level) -> Result<(), String> {
    ensure(state.steps < MOST_STEPS, "its time is out of range")?;
    let rooms = level.rooms.as_slice().iter().map(|r| r.as_ref().map(|r| r.door.is_some()));
    let saved = state.rooms.iter().map(|room| room.as_ref().map(|room| room.door.is_some()));
    ensure(rooms.eq(saved), "its rooms are not the level's")?;
    let has_portal =
        |&(room, at): &(_, _)| level.rooms.get(room).is_some_and(|r| r.portals.len() > at);
    ensure(state.portals.keys().all(has_portal), "it changes a portal that the level lacks")?;
    let has_face = |&(room, at): &(_, _)| level.rooms.get(room).is_some_and(|r| r.faces.len() > at);
    ensure(state.faces.keys().all(has_face), "it changes a face that the level lacks")?;
    ensure(state.triggers.len() == level.triggers.len(), "its triggers are not the level's")?;
    ensure(state.goals.list.len() == level.goals.list.len(), "its goals are not the level's")?;
    let matcens = level.generators.len()..=level.generators.len().max(limits::GENERATORS);
    ensure(matcens.contains(&state.matcens.len()), "its generators are not the level's")?;
    ensure(state.effects.is_within_limits(), "it has too many effects")?;
    ensure(state.player.inventory.is_within_limits(), "its inventory is out of range")?;
    let is_ship = |ship: &Object| ship.object_type() == ObjectType::PLAYER && !ship.is_doomed;
    ensure(state.objects.get(state.player.ship).is_some_and(is_ship), "it has no ship")?;
    for slot in 0..state.objects.slots() {
        if let Some(object) = state.objects.at(slot) {
            object_fits(object, slot, level).map_err(|cause| format!("object {slot} {cause}"))?;
        }
    }
    Ok(())
}

fn object_fits(object: &Object, slot: usize, level: &Level) -> Result<(), String> {
    ensure(object.handle.slot() == slot, "has the handle of another slot")?;
    let is_placed = object.placed.is_none_or(|index| index < level.objects.len());
    ensure(is_placed, "stands for one that the level lacks")?;
    for (pose, location) in [(object.pose, object.location), object.previous] {
        ensure(exists(location, level), "is in a place that the level lacks")?;
        ensure(is_usable(pose) || object.object_type() == BUILDING_SKIN, "has a wild pose")?;
    }
    Ok(())
}

fn exists(location: Location, level: &Level) -> bool {
    match location {
        Location::Room(number) => level.rooms.get(number).is_some(),
        Location::Terrain(cell) => cell < terrain::CELLS,
    }
}

fn is_usable(Pose { position, orientation }: Pose) -> bool {
    let squared = orientation.transpose() * orientation;
    is_sane(position) && squared.abs_diff_eq(glam::Mat3::IDENTITY, 0.1)
}
