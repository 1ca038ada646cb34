//! Faults in a level that load, but that its author will want to mend.

mod shapes;
mod sizes;

use std::fmt;

use crate::Level;

/// How much a [`Finding`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// The game refuses it or crashes on it, or does not accept the level's table.
    Error,
    /// Play may suffer.
    Warning,
    /// Worth knowing.
    Note,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        })
    }
}

/// Something to tell a level's author. Displays as its place and message.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// How much it matters.
    pub severity: Severity,
    /// A fixed name for its kind, such as `concave-face`.
    pub kind: &'static str,
    /// The room that it is in.
    pub room: Option<usize>,
    /// The face of that room.
    pub face: Option<usize>,
    /// What is wrong.
    pub message: String,
}

impl Finding {
    /// A finding about the whole level.
    pub fn new(severity: Severity, kind: &'static str, message: impl Into<String>) -> Self {
        Self { severity, kind, room: None, face: None, message: message.into() }
    }

    /// A warning about the whole level.
    pub fn warning(kind: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, kind, message)
    }

    /// The same, placed in a room.
    #[must_use]
    pub fn in_room(self, room: usize) -> Self {
        Self { room: Some(room), ..self }
    }

    /// The same, placed on a face of a room.
    #[must_use]
    pub fn on_face(self, room: usize, face: usize) -> Self {
        Self { room: Some(room), face: Some(face), ..self }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.room, self.face) {
            (Some(room), Some(face)) => write!(f, "room {room}, face {face}: {}", self.message),
            (Some(room), None) => write!(f, "room {room}: {}", self.message),
            (None, _) => f.write_str(&self.message),
        }
    }
}

/// The most findings of one kind that are listed. The rest are counted.
const MOST_OF_A_KIND: usize = 1000;

impl Level {
    /// Concave and empty faces, open shells and unpaired portals.
    pub fn geometry_faults(&self) -> Vec<Finding> {
        let rooms = || self.rooms.iter();
        let mut all =
            capped(rooms().flat_map(|(number, room)| shapes::concave_faces(number, room)));
        all.extend(capped(rooms().flat_map(|(number, room)| shapes::empty_faces(number, room))));
        all.extend(capped(rooms().filter_map(|(number, room)| shapes::open_shell(number, room))));
        all.extend(capped(rooms().flat_map(|(number, _)| shapes::unpaired_portals(self, number))));
        all
    }

    /// For each limit on the level as a whole: how many it has, how many the game holds, and of what.
    pub fn limits_used(&self) -> Vec<(usize, usize, &'static str)> {
        sizes::counts(self)
    }

    /// Where the level goes past the game's [`limits`](crate::limits).
    pub fn exceeded_limits(&self) -> Vec<Finding> {
        let rooms = self.rooms.iter().flat_map(|(number, room)| sizes::of_room(number, room));
        capped(sizes::of_level(self).chain(rooms))
    }
}

fn capped(mut findings: impl Iterator<Item = Finding>) -> Vec<Finding> {
    let mut kept: Vec<_> = findings.by_ref().take(MOST_OF_A_KIND).collect();
    if let (more @ 1.., Some(last)) = (findings.count(), kept.last()) {
        kept.push(Finding::new(last.severity, last.kind, format!("and {more} more like these")));
    }
    kept
}
