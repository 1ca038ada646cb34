//! The results of a run, and the reports made of them.

mod html;
mod junit;

use std::time::Duration;

pub use self::html::{html, is_ours};
pub use self::junit::junit;
use crate::compare::Comparison;

/// How one case went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// The picture matches.
    Passed,
    /// The picture was accepted as the expected one.
    Updated,
    /// The picture differs, or none is expected yet.
    Failed,
    /// The case could not be read or drawn.
    Broken,
}

impl Status {
    /// Its name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Updated => "updated",
            Self::Failed => "failed",
            Self::Broken => "broken",
        }
    }

    /// Whether it fails the run.
    pub fn is_bad(self) -> bool {
        matches!(self, Self::Failed | Self::Broken)
    }
}

/// The result of one case.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CaseResult {
    /// The case's path in its suite, without the extension.
    pub name: String,
    /// How it went.
    pub status: Status,
    /// The figures, or what went wrong.
    pub message: String,
    /// What the case is for.
    pub description: String,
    /// The comparison, if there were two pictures of one size.
    pub comparison: Option<Comparison>,
    /// How long it took.
    pub duration: Duration,
    /// The expected picture as PNG, for a failure.
    pub expected: Option<Vec<u8>>,
    /// The picture that was drawn as PNG, for a failure.
    pub actual: Option<Vec<u8>>,
    /// The difference picture as PNG, for a failure.
    pub difference: Option<Vec<u8>>,
}

impl CaseResult {
    /// A result with no figures or pictures yet.
    pub fn new(name: impl Into<String>, status: Status, message: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            status,
            message: message.into(),
            description: String::new(),
            comparison: None,
            duration: Duration::ZERO,
            expected: None,
            actual: None,
            difference: None,
        }
    }
}

/// How many of `results` have this status.
pub fn count(results: &[CaseResult], status: Status) -> usize {
    results.iter().filter(|result| result.status == status).count()
}

/// The counts in words, such as "12 passed, 1 failed".
pub fn summary(results: &[CaseResult]) -> String {
    let counts = [Status::Passed, Status::Updated, Status::Failed, Status::Broken]
        .map(|status| (count(results, status), status.name()));
    let parts = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, name)| format!("{count} {name}"));
    if results.is_empty() { "no cases".into() } else { parts.collect::<Vec<_>>().join(", ") }
}
