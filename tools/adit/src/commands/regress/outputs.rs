//! The pictures and the report of a failed run, which stay out of the folder of cases.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use adit_regress::report::{self, CaseResult};
use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::suite::{Entry, Suite};
use crate::{input, output};

const DEFAULT_FOLDER: &str = "regress-failures";

/// Says which cases the folder's files are for, since several suites may share it.
const LEDGER: &str = ".failing.json";

/// A case that failed when it last ran.
#[derive(Deserialize, Serialize)]
struct Failing {
    name: String,
    /// The number of its pictures, which is 1 unless another suite's case has the name.
    pictures: u32,
    /// The number of the report that shows it. That of the present run is chosen last.
    page: Option<u32>,
}

/// The folder that takes them.
pub(super) struct Failures {
    folder: PathBuf,
    /// By the case's file.
    failing: BTreeMap<String, Failing>,
    /// The reports that earlier runs may have left.
    earlier_pages: BTreeSet<u32>,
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
        let failing: Option<BTreeMap<_, Failing>> =
            ledger.and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let is_inherited = failing.is_none() && is_our_page(&page_path(&folder, 1));
        let failing = failing.unwrap_or_default();
        let earlier_pages = failing.values().filter_map(|it| it.page).chain([1]).collect();
        Self { folder, failing, earlier_pages, is_inherited }
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    /// Writes a case's pictures, or removes those of its earlier failure.
    pub(super) fn add(&mut self, entry: &Entry, result: &CaseResult) -> Result<()> {
        let file = entry.path.canonicalize().unwrap_or_else(|_| entry.path.clone());
        let file = file.display().to_string();
        let earlier = self.failing.remove(&file).map(|it| it.pictures);
        let earlier = earlier.or(self.is_inherited.then_some(1));
        let namesakes = self.failing.values().filter(|it| it.name == result.name);
        let pictures = first_free(&namesakes.map(|it| it.pictures).collect());
        for (role, png) in [("actual", &result.actual), ("difference", &result.difference)] {
            let path = |number| {
                self.folder.join(format!("{}.{}.png", result.name, numbered(role, number)))
            };
            earlier.into_iter().for_each(|number| remove_stale(&path(number)));
            png.iter().try_for_each(|png| output::write_file(&path(pictures), png))?;
        }
        if result.status.is_bad() {
            self.failing.insert(file, Failing { name: result.name.clone(), pictures, page: None });
        }
        Ok(())
    }

    /// Writes a report and returns its path, if this run has failures. An earlier report is kept
    /// while it shows a failing case that has not run since.
    pub(super) fn finish(
        mut self,
        suite: &Suite,
        adapter: &str,
        results: &[CaseResult],
    ) -> Result<Option<PathBuf>> {
        self.failing.retain(|file, _| Path::new(file).exists());
        let path = |number| page_path(&self.folder, number);
        let kept: BTreeSet<u32> = self.failing.values().filter_map(|it| it.page).collect();
        let outdated = self.earlier_pages.difference(&kept).map(|&number| path(number));
        outdated.filter(|page| is_our_page(page)).for_each(|page| remove_stale(&page));
        if self.failing.is_empty() {
            remove_stale(&self.folder.join(LEDGER));
            return Ok(None);
        }
        let (number, has_failed) = (first_free(&kept), results.iter().any(|it| it.status.is_bad()));
        let page = path(number);
        let mut renumber = |from: Option<u32>| {
            let shown = self.failing.values_mut().filter(|it| it.page == from);
            shown.for_each(|it| it.page = Some(number));
        };
        if has_failed {
            output::write_file(&page, report::html(&suite.name, adapter, results).as_bytes())?;
            renumber(None);
        } else {
            // While anything fails there is a report by the usual name.
            if let Some(&next) = kept.first().filter(|_| number == 1 && !page.exists())
                && fs::rename(path(next), &page).is_ok()
            {
                renumber(Some(next));
            }
            log::info!("{} stays, since cases of an earlier run still fail", path(1).display());
        }
        output::write_file(&self.folder.join(LEDGER), &serde_json::to_vec(&self.failing)?)?;
        Ok(has_failed.then_some(page))
    }
}

fn first_free(taken: &BTreeSet<u32>) -> u32 {
    (1..u32::MAX).find(|number| !taken.contains(number)).unwrap_or(1)
}

fn numbered(name: &str, number: u32) -> String {
    if number == 1 { name.into() } else { format!("{name}-{number}") }
}

fn page_path(folder: &Path, number: u32) -> PathBuf {
    folder.join(numbered("report", number) + ".html")
}

fn is_our_page(page: &Path) -> bool {
    page.is_file() && fs::read(page).is_ok_and(|bytes| report::is_ours(&bytes))
}

fn remove_stale(path: &Path) {
    if path.is_file()
        && let Err(error) = fs::remove_file(path)
    {
        log::warn!("cannot remove {}, which an earlier run left: {error}", path.display());
    }
}
