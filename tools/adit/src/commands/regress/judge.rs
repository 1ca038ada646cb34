//! Runs one case.

use std::path::Path;
use std::time::Instant;

use adit_regress::report::{CaseResult, Status};
use adit_regress::{Comparison, Picture, Tolerance};
use anyhow::{Context, Result, ensure};

use super::painter::{NoPicture, Painter};
use super::suite::{Entry, expected_path};
use crate::{input, output};

/// Which new pictures become the expected ones.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Accept {
    None,
    Failed,
    Changed,
}

pub(super) fn judge(entry: &Entry, painter: &mut Painter, accept: Accept) -> CaseResult {
    let start = Instant::now();
    let judged = entry.case().map_err(NoPicture::Broken).and_then(|case| {
        let actual = painter.paint(entry, case)?;
        compare(entry, &case.tolerance, &actual, accept).map_err(NoPicture::Broken)
    });
    let mut result = judged.unwrap_or_else(|why| {
        let (status, error) = match why {
            NoPicture::Broken(error) => (Status::Broken, error),
            NoPicture::Failed(error) => (Status::Failed, error),
        };
        let mut result = CaseResult::new(&entry.name, status, format!("{error:#}"));
        result.can_update = false;
        result
    });
    result.description = entry.case().map(|case| case.description.clone()).unwrap_or_default();
    result.duration = start.elapsed();
    result
}

fn compare(
    entry: &Entry,
    tolerance: &Tolerance,
    actual: &Picture,
    accept: Accept,
) -> Result<CaseResult> {
    let path = expected_path(&entry.path);
    let expected = read_picture(&path, "expected");
    let comparison = expected.as_ref().ok().and_then(|it| Comparison::of(it, actual, tolerance));
    let message = match (&expected, comparison) {
        (_, Some(comparison)) => comparison.to_string(),
        (Ok(expected), None) => {
            let [[width, height], [drawn_width, drawn_height]] = [expected.size(), actual.size()];
            format!(
                "the expected picture is {width}x{height}, but the case draws {drawn_width}x{drawn_height}"
            )
        }
        (Err(_), None) if accept != Accept::None && !path.exists() => "its first picture".into(),
        (Err(error), None) => format!("{error:#}"),
    };
    let mut result = CaseResult::new(&entry.name, Status::Passed, message);
    let has_failed = !comparison.is_some_and(|comparison| comparison.passed());
    let has_changed = comparison.is_none_or(|comparison| comparison.differing > 0);
    // The approved picture is still to be fetched, and must not be replaced unseen.
    let is_pointer = expected.is_err()
        && input::read_file(&path, 1 << 10).is_ok_and(|bytes| Picture::is_lfs_pointer(&bytes));
    (result.comparison, result.can_update) = (comparison, has_failed && !is_pointer);
    let is_accepted = match accept {
        Accept::None => false,
        Accept::Failed => has_failed,
        Accept::Changed => has_changed,
    };
    if is_accepted && !is_pointer {
        output::write_file(&path, &actual.to_bytes()?)?;
        result.status = Status::Updated;
    } else if has_failed {
        let expected = expected.ok();
        let difference = expected.as_ref().and_then(|it| tolerance.difference(it, actual));
        result.status = Status::Failed;
        result.actual = Some(actual.to_bytes()?);
        result.expected = expected.map(|picture| picture.to_bytes()).transpose()?;
        result.difference = difference.map(|picture| picture.to_bytes()).transpose()?;
    }
    Ok(result)
}

pub(super) fn read_picture(path: &Path, role: &str) -> Result<Picture> {
    ensure!(path.is_file(), "there is no {role} picture {}", path.display());
    let bytes = input::read_file(path, Picture::MAX_FILE_SIZE)?;
    Ok(Picture::parse(&bytes).with_context(|| path.display().to_string())?.logged(path.display()))
}
