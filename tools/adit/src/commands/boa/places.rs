//! Table indices as people name them.

use adit_boa::{Place, Table};
use adit_level::{Level, Location};
use anyhow::{Context, Result, bail};

/// The index of a room by number or name, of `outdoors`, or of `region:N`.
pub(super) fn parse(word: &str, level: &Level, table: &Table) -> Result<usize> {
    let first_region = level.rooms.slots();
    let word = word.trim();
    let lower = word.to_ascii_lowercase();
    let index = if let Ok(index) = word.parse() {
        index
    } else if let Some(region) = lower.strip_prefix("region:").and_then(|n| n.parse::<u8>().ok()) {
        first_region + usize::from(region)
    } else if lower == "outdoors" {
        let has_exits = |&index: &usize| table.exits(level, index).next().is_some();
        (first_region..table.side()).find(has_exits).unwrap_or(first_region)
    } else {
        let is_named = |name: String| !name.is_empty() && name.eq_ignore_ascii_case(word);
        let named = level.rooms.iter().find(|(_, room)| is_named(room.name.to_string()));
        named.map(|(number, _)| number).with_context(|| {
            let hint = adit_bytes::text::suggestion(word, level.rooms.iter().map(|(_, room)| room.name.text()));
format!("no room is called {word:?}; give a room's number or name, outdoors, or region:N{hint}")
        })?
    };
    if matches!(table.place(index), Place::Unused | Place::SpareRegion) {
        bail!("the level has no room or region {word}; its highest room is {}", first_region - 1);
    }
    Ok(index)
}

/// Where player start 0 is, or else the first indoor room.
pub(super) fn start(level: &Level, table: &Table) -> Option<usize> {
    let starts = level.player_start(0).map(|start| start.location).into_iter();
    let places = starts.chain(level.rooms.iter().map(|(room, _)| Location::Room(room)));
    places.map(|place| table.index(level, place)).find(|&index| table.place(index).is_node())
}

/// Such as `room 12 (Reactor)` or `region 1`.
pub(super) fn name(level: &Level, index: usize) -> String {
    match level.rooms.get(index) {
        Some(room) if !room.name.is_empty() => format!("room {index} ({})", room.name),
        _ if index < level.rooms.slots() => format!("room {index}"),
        _ => format!("region {}", index - level.rooms.slots()),
    }
}

/// A route, such as `4 > 7 > region 1 > 9`.
pub(super) fn route(level: &Level, route: &[usize]) -> String {
    let short = |&index: &usize| {
        if index < level.rooms.slots() { index.to_string() } else { name(level, index) }
    };
    route.iter().map(short).collect::<Vec<_>>().join(" > ")
}
