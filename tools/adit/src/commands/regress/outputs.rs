//! The pictures and the report of a failed run, which stay out of the folder of cases.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use adit_regress::report::{self, CaseResult};
use anyhow::Result;

use super::suite::{Entry, Suite};
use crate::{input, output};

const DEFAULT_FOLDER: &str = "regress-failures";
const PAGE: &str = "report.html";

/// Says which cases the folder's files are for, since several suites may share it.
const LEDGER: &str = ".failing.json";

/// The folder that takes them.
pub(super) struct Failures {
    folder: PathBuf,
    /// By its file, the name of each case that failed when it last ran.
    failing: BTreeMap<String, String>,
    /// Whether a run that kept no ledger left its page.
    is_inherited: bool,
}

impl Failures {
    /// The chosen folder. Otherwise one in the working folder, or if that is within the suite, beside the suite.
    pub(super) fn place(chosen: Option<&Path>, suite: &Suite) -> Self {
        let beside_suite = || {
            let (suite, here) =
                (suite.folder.canonicalize().ok()?, Path::new(".").canonicalize().ok()?);
            Some(suite.parent().filter(|_| here.starts_with(&suite))?.join(DEFAULT_FOLDER))
        };
        let folder = chosen.map(Path::to_owned).or_else(beside_suite);
        let folder = folder.unwrap_or_else(|| DEFAULT_FOLDER.into());
        let ledger = input::read_file(&folder.join(LEDGER), 1 << 26).ok();
        let is_inherited = ledger.is_none() && has_our_page(&folder);
        let failing = ledger.and_then(|bytes| serde_json::from_slice(&bytes).ok());
        Self { folder, failing: failing.unwrap_or_default(), is_inherited }
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    /// Writes a case's pictures, or removes those of its earlier failure.
    pub(super) fn add(&mut self, entry: &Entry, result: &CaseResult) -> Result<()> {
        let file = entry.path.canonicalize().unwrap_or_else(|_| entry.path.clone());
        let file = file.display().to_string();
        let had_failed = self.failing.remove(&file).is_some() || self.is_inherited;
        for (role, png) in [("actual", &result.actual), ("difference", &result.difference)] {
            let path = self.folder.join(format!("{}.{role}.png", result.name));
            match png {
                Some(png) => output::write_file(&path, png)?,
                None if had_failed => remove_stale(&path),
                None => {}
            }
        }
        self.failing.extend(result.status.is_bad().then(|| (file, result.name.clone())));
        Ok(())
    }

    /// Writes the report and returns its path, if this run has failures. An earlier report goes
    /// only when no case of any suite is failing.
    pub(super) fn finish(
        mut self,
        suite: &Suite,
        adapter: &str,
        results: &[CaseResult],
    ) -> Result<Option<PathBuf>> {
        let (page, ledger) = (self.folder.join(PAGE), self.folder.join(LEDGER));
        self.failing.retain(|file, _| Path::new(file).exists());
        if self.failing.is_empty() {
            remove_stale(&ledger);
            if has_our_page(&self.folder) {
                remove_stale(&page);
            }
            return Ok(None);
        }
        output::write_file(&ledger, &serde_json::to_vec(&self.failing)?)?;
        if !results.iter().any(|result| result.status.is_bad()) {
            log::info!("{} stays, since cases of an earlier run still fail", page.display());
            return Ok(None);
        }
        output::write_file(&page, report::html(&suite.name, adapter, results).as_bytes())?;
        Ok(Some(page))
    }
}

fn has_our_page(folder: &Path) -> bool {
    let page = folder.join(PAGE);
    page.is_file() && fs::read(&page).is_ok_and(|bytes| report::is_ours(&bytes))
}

fn remove_stale(path: &Path) {
    if path.is_file()
        && let Err(error) = fs::remove_file(path)
    {
        log::warn!("cannot remove {}, which an earlier run left: {error}", path.display());
    }
}
