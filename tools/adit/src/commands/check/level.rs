//! What `adit check` learns of one level.

use adit_boa::Status;
use adit_bytes::Parsed;
use adit_check::Report;
use adit_level::{BoaChunk, Dialect};
use serde_json::{Map, Value, json};

use crate::source::LoadedLevel;

pub(super) struct LevelReport {
    name: String,
    /// The file, and the archive that it is in.
    pub(super) path: String,
    pub(super) version: u32,
    pub(super) rooms: usize,
    pub(super) valid: bool,
    /// The path and visibility checksums, which the game takes as 0 if there is no table.
    pub(super) stored: [i32; 2],
    pub(super) computed: Vec<(Dialect, i32)>,
    pub(super) accepted_by: Vec<Dialect>,
    /// Unknown if the level stores no room checksums.
    pub(super) changed_rooms: Option<Vec<usize>>,
    pub(super) report: Report,
    /// Kept if there are pictures to take.
    pub(super) loaded: Option<LoadedLevel>,
}

impl LevelReport {
    pub(super) fn new(path: String, parsed: Parsed<LoadedLevel>, keep: bool) -> Self {
        let (loaded, level) = (&parsed.value, &parsed.value.level);
        let status = Status::of(level);
        let report = adit_check::level(&status, &parsed.warnings, loaded.source.data());
        let dialects = Dialect::ALL.iter().copied();
        Self {
            name: loaded.name.clone(),
            path,
            version: level.version,
            rooms: level.rooms.count(),
            valid: status.is_valid(),
            stored: level
                .boa
                .as_ref()
                .map_or([0; 2], |it| [it.path_checksum, it.visibility_checksum]),
            computed: dialects.clone().map(|it| (it, status.checksum(it))).collect(),
            accepted_by: dialects.filter(|&it| status.accepted_by(it)).collect(),
            changed_rooms: level.boxes.is_some().then(|| level.changed_rooms()),
            loaded: (keep && report.findings.iter().any(|it| it.camera.is_some()))
                .then(|| loaded.clone()),
            report,
        }
    }

    pub(super) fn json(&self) -> Value {
        let computed = self.computed.iter().map(|&(it, sum)| (it.name().to_owned(), sum.into()));
        json!({
            "name": self.name,
            "path": self.path,
            "version": self.version,
            "rooms": self.rooms,
            "valid": self.valid,
            "stored": { "paths": self.stored[0], "visibility": self.stored[1] },
            "computed": computed.collect::<Map<_, _>>(),
            "accepted_by": self.accepted_by.iter().map(|it| it.name()).collect::<Vec<_>>(),
            "changed_rooms": self.changed_rooms.as_deref().unwrap_or_default(),
            "findings": self.report.findings.iter().map(super::finding_json).collect::<Value>(),
            "advice": self.advice(),
        })
    }

    pub(super) fn advice(&self) -> Option<&'static str> {
        let has = |kind| self.report.findings.iter().any(|finding| finding.kind == kind);
        if self.version < BoaChunk::FIRST_VERSION {
            Some("save it again in an editor, as the game ignores the tables of this version")
        } else if has("format-limit") {
            Some("split the level, or renumber its rooms")
        } else if !self.valid || has("stale-routes") {
            Some("run `adit boa build` on it, with -o OUT or --in-place")
        } else {
            None
        }
    }
}
