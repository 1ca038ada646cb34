//! The results of a run, and the reports made of them.

mod html;
mod junit;

use std::time::Duration;

pub use self::html::{html, is_ours};
pub use self::junit::junit;
use crate::compare::Comparison;
use crate::picture::Picture;

/// How many of the worst failures a page shows large, and their greatest width or height.
const LARGE: (usize, u32) = (12, 640);
/// The same for those that it shows at all.
const THUMBNAILS: (usize, u32) = (200, 80);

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
    /// Whether accepting the new picture would mend a failure.
    pub can_update: bool,
    /// The greatest width or height that its pictures have been cut down to.
    side: u32,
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
            can_update: status == Status::Failed,
            side: u32::MAX,
        }
    }
}

/// The places in `results` of those that are bad, the most visible difference first.
fn worst_first(results: &[CaseResult]) -> Vec<usize> {
    let harm = |&at: &usize| results[at].comparison.map_or(f32::MAX, |found| found.perceptual);
    let mut bad: Vec<usize> =
        (0..results.len()).filter(|&at| results[at].status.is_bad()).collect();
    bad.sort_by(|a, b| harm(b).total_cmp(&harm(a)));
    bad
}

/// Cuts the pictures down to what [`html`] shows. Called after each case, it bounds the memory.
pub fn trim(results: &mut [CaseResult]) {
    let mut order = worst_first(results);
    order.retain(|&at| results[at].actual.is_some());
    for (rank, at) in order.into_iter().enumerate() {
        let side = [LARGE, THUMBNAILS].iter().find(|(most, _)| rank < *most).map(|&(_, side)| side);
        let result = &mut results[at];
        if side.is_some_and(|side| result.side <= side) {
            continue;
        }
        for png in [&mut result.expected, &mut result.actual, &mut result.difference] {
            *png = png.take().zip(side).map(|(bytes, side)| {
                let smaller = Picture::parse(&bytes).ok().and_then(|it| it.value.shrunk(side));
                smaller.and_then(|picture| picture.to_bytes().ok()).unwrap_or(bytes)
            });
        }
        result.side = side.unwrap_or(0);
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
