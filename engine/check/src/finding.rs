//! What a check finds.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use adit_bytes::{Consequence, Warning};
use adit_level::Severity;
use adit_scene::Camera;
use glam::Vec3;

/// Something to tell an author. Displays as its room, face and message.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// How much it matters.
    pub severity: Severity,
    /// A fixed name for its kind, such as `flipped-face`.
    pub kind: &'static str,
    /// What is wrong.
    pub message: String,
    /// The file at fault, unless that is the level being checked.
    pub file: Option<String>,
    /// The room that it is in.
    pub room: Option<usize>,
    /// The face of that room.
    pub face: Option<usize>,
    /// The very spot: that of an object, or of a vertex.
    pub point: Option<Vec3>,
    /// A view of the place.
    pub camera: Option<Camera>,
}

impl Finding {
    /// A finding that has no place yet.
    pub fn new(severity: Severity, kind: &'static str, message: impl Into<String>) -> Self {
        let message = message.into();
        Self {
            severity,
            kind,
            message,
            file: None,
            room: None,
            face: None,
            point: None,
            camera: None,
        }
    }

    /// The same, laid at the door of a file.
    #[must_use]
    pub fn in_file(self, file: impl Display) -> Self {
        let file = file.to_string();
        // A reader's error may name the file itself.
        let message =
            self.message.strip_prefix(&format!("{file}: ")).unwrap_or(&self.message).to_owned();
        Self { file: Some(file), message, ..self }
    }

    pub(crate) fn error(kind: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, kind, message)
    }

    pub(crate) fn warning(kind: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, kind, message)
    }

    pub(crate) fn in_room(self, room: usize) -> Self {
        Self { room: Some(room), ..self }
    }

    pub(crate) fn on_face(self, room: usize, face: usize) -> Self {
        Self { face: Some(face), ..self.in_room(room) }
    }

    pub(crate) fn at(self, point: Vec3) -> Self {
        Self { point: Some(point).filter(|point| point.is_finite()), ..self }
    }

    /// A warning of the level's reader, which starts with the room and face if it has them.
    pub(crate) fn from_reading(warning: &Warning) -> Self {
        let (text, severity) = (warning.to_string(), severity_of(warning));
        let placed = || {
            let (place, message) = text.strip_prefix("room ")?.split_once(": ")?;
            let (room, face) = place.split_once(", face ").unwrap_or((place, ""));
            let finding = Self::new(severity, "file", message).in_room(room.parse().ok()?);
            Some(Self { face: face.parse().ok(), ..finding })
        };
        placed().unwrap_or_else(|| Self::new(severity, "file", &text))
    }
}

pub(crate) fn severity_of(warning: &Warning) -> Severity {
    if warning.consequence == Consequence::Tolerated { Severity::Warning } else { Severity::Error }
}

impl From<adit_level::Finding> for Finding {
    fn from(found: adit_level::Finding) -> Self {
        let (room, face) = (found.room, found.face);
        Self { room, face, ..Self::new(found.severity, found.kind, found.message) }
    }
}

impl Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.room, self.face) {
            (Some(room), Some(face)) => write!(f, "room {room}, face {face}: {}", self.message),
            (Some(room), None) => write!(f, "room {room}: {}", self.message),
            (None, _) => f.write_str(&self.message),
        }
    }
}

/// The result of a check.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The gravest first, and those of one kind together. Past 1,000 of a kind, they are counted.
    pub findings: Vec<Finding>,
    /// What the game may or may not supply, which only its own data could tell: `texture "Rock"`.
    pub not_judged: BTreeSet<String>,
}

impl Report {
    /// How many findings have this severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    pub(crate) fn tidy(&mut self) {
        const MOST_OF_A_KIND: usize = 1000;
        self.findings.sort_by_key(|finding| (finding.severity, finding.kind));
        let alike = |a: &Finding, b: &Finding| (a.severity, a.kind) == (b.severity, b.kind);
        let capped = self.findings.chunk_by(alike).flat_map(|alike| {
            // The level's own checks have counted their surplus in one more finding.
            let kept = if alike.len() > MOST_OF_A_KIND + 1 { MOST_OF_A_KIND } else { alike.len() };
            let rest = alike.get(kept).map(|next| {
                let message = format!("and {} more like these", alike.len() - kept);
                Finding {
                    file: next.file.clone(),
                    ..Finding::new(next.severity, next.kind, message)
                }
            });
            alike[..kept].iter().cloned().chain(rest)
        });
        self.findings = capped.collect();
    }
}
