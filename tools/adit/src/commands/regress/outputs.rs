//! The pictures and the report of a failed run, which stay out of the folder of cases.

use std::fs;
use std::path::{Path, PathBuf};

use adit_regress::report::{self, CaseResult};
use anyhow::Result;

use super::suite::Suite;
use crate::output;

const DEFAULT_FOLDER: &str = "regress-failures";
const PAGE: &str = "report.html";

/// The folder that takes them.
pub(super) struct Failures(PathBuf);

impl Failures {
    /// The chosen folder. Otherwise one in the working folder, or if that is within the suite, beside the suite.
    pub(super) fn place(chosen: Option<&Path>, suite: &Suite) -> Self {
        let beside_suite = || {
            let (suite, here) =
                (suite.folder.canonicalize().ok()?, Path::new(".").canonicalize().ok()?);
            Some(suite.parent().filter(|_| here.starts_with(&suite))?.join(DEFAULT_FOLDER))
        };
        Self(
            chosen
                .map(Path::to_owned)
                .or_else(beside_suite)
                .unwrap_or_else(|| DEFAULT_FOLDER.into()),
        )
    }

    /// Writes what failed and removes what an earlier run left of cases that now pass.
    /// Returns the report's path, if there is anything to report.
    pub(super) fn write(
        &self,
        suite: &Suite,
        adapter: &str,
        results: &[CaseResult],
    ) -> Result<Option<PathBuf>> {
        if suite.entries.is_empty() {
            return Ok(None);
        }
        let page = self.0.join(PAGE);
        let has_earlier_run =
            page.is_file() && fs::read(&page).is_ok_and(|bytes| report::is_ours(&bytes));
        for result in results {
            for (role, png) in [("actual", &result.actual), ("difference", &result.difference)] {
                let path = self.0.join(format!("{}.{role}.png", result.name));
                match png {
                    Some(png) => output::write_file(&path, png)?,
                    None if has_earlier_run => remove_stale(&path),
                    None => {}
                }
            }
        }
        if results.iter().any(|result| result.status.is_bad()) {
            output::write_file(&page, report::html(&suite.name, adapter, results).as_bytes())?;
            return Ok(Some(page));
        }
        if has_earlier_run {
            remove_stale(&page);
        }
        Ok(None)
    }
}

fn remove_stale(path: &Path) {
    if path.is_file()
        && let Err(error) = fs::remove_file(path)
    {
        log::warn!("cannot remove {}, which an earlier run left: {error}", path.display());
    }
}
