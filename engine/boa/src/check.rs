//! What to tell an author about a level's table and its routes.

use adit_level::{BoaChunk, Dialect, Finding, Level, Location, Severity};

use crate::{Notice, Place, Status, Table, Textures, paths};

/// Says why a table is not valid and what the game does then, and warns of what a valid one can
/// hide: stale routes, rooms that cannot be reached, and the limits of the path build.
pub fn check(status: &Status, textures: &Textures) -> Vec<Finding> {
    let level = status.level();
    let mut findings: Vec<_> = verdict(status).into_iter().chain(dialect_faults(status)).collect();
    findings.extend(occlusion_fault(level));
    if level.rooms.slots() > Table::MAX_STORED_ROOMS {
        let message = format!("no table fits more than {} room numbers", Table::MAX_STORED_ROOMS);
        findings.push(Finding::warning("format-limit", message));
        return findings;
    }
    let mut rebuilt = Level::default();
    (rebuilt.rooms, rebuilt.terrain) = (level.rooms.clone(), level.terrain.clone());
    (rebuilt.boa, rebuilt.texture_names) = (level.boa.clone(), level.texture_names.clone());
    rebuilt.force_fields = level.force_fields.clone();
    let (table, notices) = paths::build(&mut rebuilt, textures, status.paths_fit());
    findings.extend(
        Table::stored(level)
            .filter(|_| status.paths_fit())
            .and_then(|stored| stale_routes(level, &stored, &table)),
    );
    findings.extend(unreachable_rooms(level, &rebuilt, &table));
    findings.extend(notices.iter().map(|notice| {
        let (severity, kind) = match notice {
            Notice::AssumedUnbreakable(_) => (Severity::Note, "assumed-unbreakable"),
            Notice::NoGoodPathPoint(_) => (Severity::Note, "path-point"),
            _ => (Severity::Warning, "game-limit"),
        };
        Finding::new(severity, kind, notice.to_string())
    }));
    findings
}

/// Why the retail game does not accept the table.
fn verdict(status: &Status) -> Option<Finding> {
    const REBUILDS: &str = "rebuilds the routes at every load and takes every room as visible";
    const BLIND: &str = "every room is hidden from every other: ships vanish and robots are blind";
    let level = status.level();
    let error = |kind, message: String| Some(Finding::new(Severity::Error, kind, message));
    let Some(chunk) = &level.boa else {
        return error("no-table", format!("it has no table that the game reads, so it {REBUILDS}"));
    };
    let checksum = status.checksum(Dialect::Vc6);
    if !status.has_usable_table() {
        let (rows, needed) = (chunk.side, level.rooms.slots() + BoaChunk::REGIONS);
        let message = format!(
            "the table has {rows} rows of {} costs, but these rooms need {needed} rows of {}",
            chunk.cost_slots,
            BoaChunk::COST_SLOTS
        );
        return error("wrong-size", message);
    }
    match (chunk.path_checksum == checksum, chunk.visibility_checksum == checksum) {
        (true, true) if status.has_visible_diagonal() => None,
        (true, true) => error(
            "hides-every-room",
            format!("the checksums match, but the diagonal shows no visibility pass; {BLIND}"),
        ),
        (false, true) => error(
            "hides-every-room",
            format!("the game rebuilds the routes, which wipes visibility, yet trusts it; {BLIND}"),
        ),
        (true, false) => {
            let why = if chunk.visibility_checksum == 0 { "was never built" } else { "is stale" };
            error(
                "stale-visibility",
                format!("visibility {why}, so the game takes every room as visible"),
            )
        }
        (false, false) if status.paths_fit() => error(
            "other-dialect",
            format!(
                "it was saved by a build that rounds differently, so the retail game {REBUILDS}"
            ),
        ),
        (false, false) => error(
            "stale-table",
            format!("the geometry changed after the table was built, so the game {REBUILDS}"),
        ),
    }
}

fn dialect_faults(status: &Status) -> impl Iterator<Item = Finding> {
    let others = Dialect::ALL.iter().filter(|_| !status.hides_every_room(Dialect::Vc6));
    let blinded = others.filter(|&&dialect| status.hides_every_room(dialect)).map(|dialect| {
        let message = format!("every room is hidden from every other in {}", dialect.builds());
        Finding::warning("hides-every-room", message)
    });
    let is_split = status.accepted_by(Dialect::Vc6) && !status.accepted_by(Dialect::Floor);
    let split =
        || Finding::warning("dialects-differ", Notice::Distrusted(Dialect::Floor).to_string());
    blinded.chain(is_split.then(split))
}

fn occlusion_fault(level: &Level) -> Option<Finding> {
    let has_outdoors = level.rooms.iter().any(|(_, room)| room.is_external());
    let message = "the terrain's occlusion table does not fit its heights, so the game draws the \
                   outdoors without it; only the editor builds one";
    (has_outdoors && level.terrain.occlusion_stamp != level.terrain.checksum())
        .then(|| Finding::new(Severity::Note, "terrain-occlusion", message))
}

/// The checksum covers neither textures nor where portals lead, and nothing in the table itself.
fn stale_routes(level: &Level, stored: &Table, fresh: &Table) -> Option<Finding> {
    let nodes = || (0..fresh.side()).filter(|&index| fresh.place(index).is_node());
    // Equally short routes may differ, so it is enough that each hop is real and that they arrive.
    let is_real = |from, hop| {
        fresh.next_hop(from, hop).is_some()
            && (stored.exits(level, from).any(|exit| exit.to == hop)
                || Place::share_high_ground(fresh.place(from), fresh.place(hop)))
    };
    let is_wrong = |&(from, to): &(usize, usize)| match stored.next_hop(from, to) {
        hop if hop == fresh.next_hop(from, to) => false,
        Some(hop) => {
            fresh.next_hop(from, to).is_none()
                || !is_real(from, hop)
                || stored.route(from, to).is_none()
        }
        None => true,
    };
    let (from, to) = nodes().flat_map(|from| nodes().map(move |to| (from, to))).find(is_wrong)?;
    let message = format!(
        "the path checksum matches, but the stored route from {from} to {to} does not fit the \
         portals; rebuild the table"
    );
    Some(Finding::warning("stale-routes", message))
}

/// Indoor rooms that no player can get to, even by breaking whatever breaks.
fn unreachable_rooms(level: &Level, rebuilt: &Level, table: &Table) -> Vec<Finding> {
    let indoor = || (0..table.side()).filter(|&index| table.place(index) == Place::Indoor);
    let starts: Vec<Location> = level.player_starts().map(|start| start.location).collect();
    let mut waiting: Vec<usize> = starts.iter().map(|&at| table.index(rebuilt, at)).collect();
    waiting.retain(|&index| table.place(index).is_node());
    let mut origin = "any player start".to_owned();
    if let (true, Some(first)) = (waiting.is_empty(), indoor().next()) {
        waiting.push(first);
        origin = format!("room {first}");
    }
    let mut is_reached = vec![false; table.side()];
    while let Some(index) = waiting.pop() {
        if !std::mem::replace(&mut is_reached[index], true) {
            let open = |exit: &crate::Exit| {
                // Blocks stop only robots.
                !exit.side(rebuilt).flags.is_barrier()
                    || table.cost(exit.room, exit.portal).is_some()
            };
            waiting.extend(table.exits(rebuilt, index).filter(open).map(|exit| exit.to));
            let is_near =
                |&other: &usize| Place::share_high_ground(table.place(index), table.place(other));
            waiting.extend((table.side() - BoaChunk::REGIONS..table.side()).filter(is_near));
        }
    }
    let warn = |room| {
        Finding::warning("unreachable-room", format!("unreachable from {origin}")).in_room(room)
    };
    indoor().filter(|&room| !is_reached[room]).map(warn).collect()
}
