//! What `adit check` says of one level.

use adit_boa::Status;
use adit_bytes::Parsed;
use adit_level::{BoaChunk, Dialect, Finding, Severity};
use anyhow::Result;
use serde_json::{Map, Value, json};

use crate::source::LoadedLevel;
use crate::terminal::say;

pub(super) struct LevelReport {
    name: String,
    /// The file, and the archive that it is in.
    path: String,
    version: u32,
    rooms: usize,
    pub(super) valid: bool,
    /// The path and visibility checksums, which the game takes as 0 if there is no table.
    stored: [i32; 2],
    computed: Vec<(Dialect, i32)>,
    accepted_by: Vec<Dialect>,
    /// Unknown if the level stores no room checksums.
    changed_rooms: Option<Vec<usize>>,
    findings: Vec<Finding>,
}

impl LevelReport {
    pub(super) fn new(path: String, parsed: Parsed<LoadedLevel>) -> Self {
        let (loaded, level) = (&parsed.value, &parsed.value.level);
        let status = Status::of(level);
        let mut findings = adit_boa::check(&status, &crate::commands::boa::textures(loaded));
        findings.extend(parsed.warnings.iter().map(|it| Finding::warning("file", it.to_string())));
        findings.extend(level.exceeded_limits());
        findings.extend(level.geometry_faults());
        findings.sort_by_key(|finding| (finding.severity, finding.kind));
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
            findings,
        }
    }

    pub(super) fn json(&self) -> Value {
        let computed = self.computed.iter().map(|&(it, sum)| (it.name().to_owned(), sum.into()));
        let finding = |it: &Finding| {
            json!({
                "severity": it.severity.to_string(),
                "kind": it.kind,
                "room": it.room,
                "face": it.face,
                "message": it.to_string(),
            })
        };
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
            "findings": self.findings.iter().map(finding).collect::<Vec<_>>(),
            "advice": self.advice(),
        })
    }

    pub(super) fn print(&self, in_full: bool) -> Result<()> {
        let verdict = if self.valid { "valid" } else { "NOT VALID" };
        say!("{}: {verdict} (version {}, {} rooms)", self.path, self.version, self.rooms)?;
        self.print_dialects(in_full)?;
        match self.changed_rooms.as_deref() {
            Some([]) => {}
            Some(rooms) => {
                let rooms: Vec<_> = rooms.iter().map(usize::to_string).collect();
                say!("  rooms changed since the last build: {}", rooms.join(", "))?;
            }
            None if self.valid => {}
            None => say!("  it stores no room checksums to tell which rooms changed")?,
        }
        self.print_findings(in_full)?;
        self.advice().map_or(Ok(()), |advice| say!("  to fix: {advice}"))
    }

    fn print_dialects(&self, in_full: bool) -> Result<()> {
        if in_full || !self.valid {
            say!("  stored checksums: paths {}, visibility {}", self.stored[0], self.stored[1])?;
        }
        let fitting: Vec<_> = self.accepted_by.iter().map(|dialect| dialect.name()).collect();
        let fitting = if fitting.is_empty() { "none".to_owned() } else { fitting.join(", ") };
        say!("  dialects that fit: {fitting}")?;
        let is_played = |dialect| matches!(dialect, Dialect::Vc6 | Dialect::Floor);
        let explains = |sum| self.stored.contains(&sum) && sum != self.computed[0].1;
        for &(dialect, sum) in &self.computed {
            if !(in_full || is_played(dialect) || explains(sum)) {
                continue;
            }
            let fit = match self.stored.map(|stored| stored == sum) {
                [true, true] => "fits",
                [true, false] => "fits the paths only",
                [false, true] => "fits visibility only",
                [false, false] => "does not fit",
            };
            let verb = if self.accepted_by.contains(&dialect) { "accepted" } else { "refused" };
            say!("  {dialect:<6} {sum:>11} {fit}: {verb} by {}", dialect.builds())?;
        }
        Ok(())
    }

    fn print_findings(&self, in_full: bool) -> Result<()> {
        const MOST_OF_A_KIND: usize = 10;
        for alike in self.findings.chunk_by(|a, b| a.kind == b.kind) {
            let shown = if in_full { alike.len() } else { alike.len().min(MOST_OF_A_KIND) };
            let is_wanted = |it: &&Finding| in_full || it.severity != Severity::Note;
            for finding in alike[..shown].iter().filter(is_wanted) {
                say!("  {}: {finding}", finding.severity)?;
            }
            if shown < alike.len() {
                say!("  and {} more like these; -v lists them", alike.len() - shown)?;
            }
        }
        Ok(())
    }

    fn advice(&self) -> Option<&'static str> {
        let has = |kind| self.findings.iter().any(|finding| finding.kind == kind);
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
