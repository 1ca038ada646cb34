//! Runs one case.

use std::path::Path;
use std::time::Instant;

use adit_regress::report::{CaseResult, Status};
use adit_regress::{Case, Comparison, Picture};
use anyhow::{Context, Result, ensure};

use super::draw::Artist;
use super::suite::{Entry, expected_path};
use crate::{input, output};

/// Draws a case and compares it, or with `accept` makes its picture the expected one.
pub(super) fn judge(entry: &Entry, artist: &mut Artist, accept: bool) -> CaseResult {
    let start = Instant::now();
    let broken =
        |error: &anyhow::Error| CaseResult::new(&entry.name, Status::Broken, format!("{error:#}"));
    let mut result = match &entry.case {
        Ok(case) => {
            let mut result =
                compare(entry, case, artist, accept).unwrap_or_else(|error| broken(&error));
            result.description.clone_from(&case.description);
            result
        }
        Err(error) => broken(error),
    };
    result.duration = start.elapsed();
    result
}

fn compare(entry: &Entry, case: &Case, artist: &mut Artist, accept: bool) -> Result<CaseResult> {
    let (actual, path) = (artist.draw(case)?, expected_path(&entry.path));
    let expected = read_expected(&path);
    let comparison = expected
        .as_ref()
        .ok()
        .and_then(|expected| Comparison::of(expected, &actual, &case.tolerance));
    let message = match (&expected, comparison) {
        (_, Some(comparison)) => comparison.to_string(),
        (Ok(expected), None) => {
            let [[width, height], [drawn_width, drawn_height]] = [expected.size(), actual.size()];
            format!(
                "the expected picture is {width}x{height}, but the case draws {drawn_width}x{drawn_height}"
            )
        }
        (Err(_), None) if accept && !path.exists() => "its first picture".into(),
        (Err(error), None) => format!("{error:#}"),
    };
    let mut result = CaseResult::new(&entry.name, Status::Passed, message);
    result.comparison = comparison;
    if accept && comparison.is_none_or(|comparison| comparison.differing > 0) {
        output::write_file(&path, &actual.to_bytes()?)?;
        result.status = Status::Updated;
    } else if !comparison.is_some_and(|comparison| comparison.passed()) {
        let expected = expected.ok();
        let difference =
            expected.as_ref().and_then(|expected| case.tolerance.difference(expected, &actual));
        result.status = Status::Failed;
        result.actual = Some(actual.to_bytes()?);
        result.expected = expected.map(|picture| picture.to_bytes()).transpose()?;
        result.difference = difference.map(|picture| picture.to_bytes()).transpose()?;
    }
    Ok(result)
}

fn read_expected(path: &Path) -> Result<Picture> {
    ensure!(path.is_file(), "there is no expected picture {}", path.display());
    let bytes = input::read_file(path, Picture::MAX_FILE_SIZE)?;
    Ok(Picture::parse(&bytes).with_context(|| path.display().to_string())?.logged(path.display()))
}
