//! `adit check` in words, with the verdict first.

use adit_bytes::text::counted;
use adit_check::{Finding, Severity};
use adit_level::Dialect;
use anyhow::Result;

use super::level::LevelReport;
use super::{Checked, fails};
use crate::commands::Outcome;
use crate::terminal::{report_error, say};

/// Such as `FAILED, 1 error, 2 warnings`.
pub(super) fn verdict<'a>(
    findings: impl Iterator<Item = &'a Finding> + Clone,
    strict: bool,
) -> String {
    let word = if findings.clone().any(|it| fails(it, strict)) { "FAILED" } else { "passed" };
    let counts = [Severity::Error, Severity::Warning].into_iter().filter_map(|severity| {
        let count = findings.clone().filter(|finding| finding.severity == severity).count();
        (count > 0).then(|| format!(", {}", counted(count, &severity.to_string())))
    });
    format!("{word}{}", counts.collect::<String>())
}

impl Checked {
    pub(super) fn verdict(&self, strict: bool) -> String {
        match self.unreadable.len() {
            0 => verdict(self.all_findings(), strict),
            count => format!("FAILED, {} unreadable", counted(count, "level")),
        }
    }

    pub(super) fn what_was_not_judged(&self, in_full: bool) -> Option<String> {
        let (count, shown) = (self.not_judged.len(), if in_full { usize::MAX } else { 3 });
        let names: Vec<&str> = self.not_judged.iter().take(shown).map(String::as_str).collect();
        let rest =
            if count > shown { format!(" and {} more", count - shown) } else { String::new() };
        (count > 0).then(|| {
            format!("not judged without --game: whether the game has {}{rest}", names.join(", "))
        })
    }
}

impl LevelReport {
    pub(super) fn headline(&self, strict: bool) -> String {
        let table = if self.valid { "BOA valid" } else { "BOA Not Valid" };
        let verdict = verdict(self.report.findings.iter(), strict);
        format!("{verdict}; {table} (version {}, {})", self.version, counted(self.rooms, "room"))
    }
}

pub(super) fn print(all: &[Checked], strict: bool, in_full: bool) -> Result<()> {
    if all.len() > 1 {
        let [passed, failed, unreadable] =
            [Outcome::Fine, Outcome::ProblemsFound, Outcome::UnusableInput]
                .map(|outcome| all.iter().filter(|it| it.outcome(strict) == outcome).count());
        say!("{passed} passed, {failed} failed, {unreadable} unreadable")?;
    }
    for checked in all {
        let is_bare_level = matches!(&checked.levels[..], [only] if only.path == checked.name)
            && checked.findings.iter().all(|finding| !is_shown(finding, in_full));
        if !is_bare_level && !checked.name.is_empty() {
            say!("{}: {}", checked.name, checked.verdict(strict))?;
            print_findings(&checked.findings, &checked.name, in_full)?;
        }
        checked.levels.iter().try_for_each(|level| print_level(level, strict, in_full))?;
        checked.what_was_not_judged(in_full).map_or(Ok(()), |line| say!("  {line}"))?;
        checked.unreadable.iter().for_each(report_error);
    }
    Ok(())
}

fn print_level(level: &LevelReport, strict: bool, in_full: bool) -> Result<()> {
    say!("{}: {}", level.path, level.headline(strict))?;
    print_findings(&level.report.findings, &level.path, in_full)?;
    match level.changed_rooms.as_deref() {
        Some([]) | None => {}
        Some(rooms) => {
            let numbers: Vec<_> = rooms.iter().map(usize::to_string).collect();
            let noun = if rooms.len() == 1 { "room" } else { "rooms" };
            say!("  {noun} {} changed since the last build", numbers.join(", "))?;
        }
    }
    print_dialects(level, in_full)?;
    level.advice().map_or(Ok(()), |advice| say!("  to fix: {advice}"))
}

/// They matter when the builds that people play disagree, or when another build saved the level.
fn print_dialects(level: &LevelReport, in_full: bool) -> Result<()> {
    let is_played = |dialect| matches!(dialect, Dialect::Vc6 | Dialect::Floor);
    let explains = |sum| level.stored.contains(&sum) && sum != level.computed[0].1;
    let is_split = level.accepted_by.iter().filter(|&&dialect| is_played(dialect)).count() == 1;
    if !(in_full || is_split || level.computed.iter().any(|&(_, sum)| explains(sum))) {
        return Ok(());
    }
    say!("  stored checksums: paths {}, visibility {}", level.stored[0], level.stored[1])?;
    for &(dialect, sum) in &level.computed {
        if !(in_full || is_played(dialect) || explains(sum)) {
            continue;
        }
        let fit = match level.stored.map(|stored| stored == sum) {
            [true, true] => "fits",
            [true, false] => "fits the paths only",
            [false, true] => "fits visibility only",
            [false, false] => "does not fit",
        };
        let verb = if level.accepted_by.contains(&dialect) { "accepted" } else { "refused" };
        say!("  {dialect:<6} {sum:>11} {fit}: {verb} by {}", dialect.builds())?;
    }
    Ok(())
}

fn is_shown(finding: &Finding, in_full: bool) -> bool {
    in_full || finding.severity != Severity::Note
}

fn print_findings(findings: &[Finding], whole: &str, in_full: bool) -> Result<()> {
    const MOST_OF_A_KIND: usize = 10;
    let groups = findings.chunk_by(|a, b| (a.severity, a.kind) == (b.severity, b.kind));
    for alike in groups.filter(|alike| is_shown(&alike[0], in_full)) {
        let shown = if in_full { alike.len() } else { alike.len().min(MOST_OF_A_KIND) };
        for finding in &alike[..shown] {
            let file = finding.file.as_deref().filter(|&file| file != whole);
            let inner = file.map(|file| file.strip_prefix(&format!("{whole}:")).unwrap_or(file));
            let file = inner.map_or(String::new(), |file| format!("{file}: "));
            say!("  {}: {file}{finding}", finding.severity)?;
        }
        if shown < alike.len() {
            say!("  and {} more like these; -v lists them", alike.len() - shown)?;
        }
    }
    Ok(())
}
