//! Player starts and other objects that are not where, or what, the game needs.

use std::collections::{HashMap, HashSet};

use adit_level::terrain::{self, CellFlags};
use adit_level::{Level, Location, Object, ObjectType, Room};
use adit_scene::{room_at, room_holds};
use glam::Vec3;

use crate::Finding;

/// From this version a sound source names its sound.
const NAMES_SOUNDS: u32 = 119;

/// Flipped faces make a room's inside seem outside, so the `righted` rooms stand in for the level's.
pub(crate) fn faults(level: &Level, righted: &HashMap<usize, Room>) -> Vec<Finding> {
    let mut found = start_faults(level);
    for (index, object) in level.objects.iter().enumerate() {
        let mut warn = |kind, what: &str| {
            let message = format!("{} {what}", label(level, index));
            found.push(placed(Finding::warning(kind, message), level, object));
        };
        if let Some(what) = misplacement(level, righted, object) {
            let is_start = object.object_type == ObjectType::PLAYER;
            warn(if is_start { "bad-start" } else { "object-outside" }, &what);
        }
        let is_silent = object.sound.name.is_empty() && level.version >= NAMES_SOUNDS;
        if object.object_type == ObjectType::SOUND_SOURCE && is_silent {
            warn("silent-source", "is a sound source without a sound");
        }
    }
    let doors = level.objects.iter().filter(|object| object.object_type == ObjectType::DOOR);
    let with_door: HashSet<_> = doors.filter_map(|door| door.location.room()).collect();
    let bare =
        level.rooms.iter().filter(|(number, it)| it.door.is_some() && !with_door.contains(number));
    found.extend(bare.map(|(number, _)| {
        Finding::warning("door-without-object", "it is a door room without its door")
            .in_room(number)
    }));
    found
}

fn start_faults(level: &Level) -> Vec<Finding> {
    let (mut found, mut numbers) = (Vec::new(), HashSet::new());
    for start in level.player_starts() {
        let (number, last) = (start.kind, Level::PLAYER_STARTS - 1);
        let fault = if usize::from(number) > last {
            Finding::error(
                "bad-start",
                format!("player start {number} is past the game's last, {last}"),
            )
        } else if !level.has_location(start.location) {
            Finding::error(
                "bad-start",
                format!("player start {number} is in a room or cell that does not exist"),
            )
        } else if !(start.position.is_finite() && start.orientation.is_finite()) {
            let message = format!(
                "the position or orientation of player start {number} is not a finite number"
            );
            Finding::error("bad-start", message)
        } else if !numbers.insert(number) {
            Finding::warning("bad-start", format!("there is a second player start {number}"))
        } else {
            continue;
        };
        found.push(placed(fault, level, start));
    }
    if level.player_starts().next().is_none() {
        found.push(Finding::error("bad-start", "it has no player start, so the game cannot begin"));
    } else if level.player_start(0).is_none() {
        found.push(Finding::warning(
            "bad-start",
            "it has no player start 0, where a single player begins",
        ));
    }
    found
}

fn placed(finding: Finding, level: &Level, object: &Object) -> Finding {
    let room = object.location.room().filter(|&room| level.rooms.get(room).is_some());
    Finding { room, ..finding.at(object.position) }
}

fn label(level: &Level, index: usize) -> String {
    let object = &level.objects[index];
    let name = Some(&object.name).filter(|name| !name.is_empty()).or(level.kind_name(object));
    match name {
        _ if object.object_type == ObjectType::PLAYER => format!("player start {}", object.kind),
        Some(name) => format!("object {} ({name})", object.handle.slot()),
        None => format!("object {}", object.handle.slot()),
    }
}

/// What is wrong with where an object is.
fn misplacement(level: &Level, righted: &HashMap<usize, Room>, object: &Object) -> Option<String> {
    // Furniture is often set into a wall or the ground, and a door's middle may be in its frame.
    let slack = match object.object_type {
        ObjectType::VIEWER => return None,
        ObjectType::BUILDING | ObjectType::CLUTTER | ObjectType::DOOR => 5.0,
        _ => 0.1,
    };
    let point =
        Some(object.position).filter(|it| it.is_finite() && level.has_location(object.location))?;
    let is_in_place = match object.location {
        Location::Room(number) if level.rooms[number].is_external() => {
            return Some(
                "is listed in an external room, so the game moves it to the first room".into(),
            );
        }
        Location::Room(number) => {
            let room = righted.get(&number).unwrap_or(&level.rooms[number]);
            let steps = Vec3::AXES.into_iter().flat_map(|axis| [axis * slack, -axis * slack]);
            [Vec3::ZERO].into_iter().chain(steps).any(|step| room_holds(room, point + step))
                || !room.vertices.iter().all(|vertex| vertex.is_finite())
        }
        Location::Terrain(_) => is_above_ground(level, point + Vec3::Y * slack),
    };
    (!is_in_place).then(|| match (room_at(level, point), object.location) {
        (Some(room), Location::Room(_)) => format!("is listed here, but lies in room {room}"),
        (Some(room), Location::Terrain(_)) => {
            format!("is listed outdoors, but lies in room {room}")
        }
        (None, _) => format!("is outside the level, at {point:.1}"),
    })
}

fn is_above_ground(level: &Level, point: Vec3) -> bool {
    let is_hole = |cell| level.terrain.flags(cell).contains(CellFlags::INVISIBLE);
    terrain::cell_at(point).is_some_and(is_hole)
        || level.terrain.height_at(point).is_some_and(|ground| point.y >= ground)
}
