//! How much of the game's room a level takes.

use adit_level::{Level, Room, limits};

/// One of the game's limits, and how near a level comes to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Usage {
    /// What is counted.
    pub what: &'static str,
    /// How many the level has.
    pub used: usize,
    /// How many the game holds.
    pub limit: usize,
}

impl Usage {
    /// All the limits that bear on a level.
    pub fn of(level: &Level) -> Vec<Self> {
        let most = |count: fn(&Room) -> usize| {
            level.rooms.iter().map(|(_, room)| count(room)).max().unwrap_or(0)
        };
        let of_rooms = [
            (most(|room| room.faces.len()), limits::FACES, "faces in one room"),
            (most(|room| room.vertices.len()), limits::VERTICES, "vertices in one room"),
            (most(|room| room.portals.len()), limits::PORTALS, "portals in one room"),
            (most(crate::geometry::pieces), limits::FACE_GROUPS, "pieces in one room"),
        ];
        level
            .limits_used()
            .into_iter()
            .chain(of_rooms)
            .map(|(used, limit, what)| Self { what, used, limit })
            .collect()
    }
}
