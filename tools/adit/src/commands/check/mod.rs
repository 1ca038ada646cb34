//! `adit check`: will the game accept these levels, and if not, why?

mod report;

use std::path::{Path, PathBuf};

use adit_vfs::{Fault, Mount, Package};
use anyhow::{Result, anyhow};
use clap::Args;
use rayon::prelude::*;
use serde_json::json;

use self::report::LevelReport;
use super::Outcome;
use crate::input::{files_under, has_extension};
use crate::options::Options;
use crate::progress;
use crate::source::{Mounts, Source};
use crate::terminal::{print_json, report_error, say};

#[derive(Debug, Args)]
pub(crate) struct CheckArgs {
    /// Levels, missions, or folders to search for both [default: the built-in mission]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
}

/// One file to look at.
enum Job {
    /// A level or mission that was asked for, or the built-in mission.
    Whole(Option<PathBuf>),
    /// An archive found in a folder, which need not hold any levels.
    Archive(PathBuf),
    /// A description found in a folder, whose levels are found by themselves.
    Description(PathBuf),
}

enum Entry {
    Level(Box<LevelReport>),
    Fault(Fault),
    Unusable(anyhow::Error),
}

pub(crate) fn run(arguments: &CheckArgs, options: &Options) -> Result<Outcome> {
    let mounts = Mounts::new(options)?;
    let (mut jobs, mut entries) = (Vec::new(), Vec::new());
    for path in &arguments.paths {
        match jobs_for(path) {
            Ok(found) => jobs.extend(found),
            Err(error) => entries.push(Entry::Unusable(error)),
        }
    }
    if arguments.paths.is_empty() {
        jobs.push(Job::Whole(None));
    }
    let bar = progress::bar(jobs.len() as u64, "checking");
    entries.par_extend(jobs.par_iter().flat_map_iter(|job| {
        let entries = job.run(&mounts).unwrap_or_else(|error| vec![Entry::Unusable(error)]);
        bar.inc(1);
        entries
    }));
    drop(bar);
    if entries.iter().all(|entry| matches!(entry, Entry::Fault(_))) {
        entries.push(Entry::Unusable(anyhow!("no levels were found")));
    }
    if options.json { print_as_json(&entries) } else { print(&entries, options.verbose > 0) }?;
    Ok(entries.iter().map(Entry::outcome).max().unwrap_or(Outcome::Fine))
}

fn jobs_for(path: &Path) -> Result<Vec<Job>> {
    if !path.is_dir() {
        return Ok(vec![Job::Whole(Some(path.to_owned()))]);
    }
    let job = |file: PathBuf| match |extension| has_extension(&file, extension) {
        is if is("d3l") || is("mn3") => Some(Job::Whole(Some(file))),
        is if is("hog") || is("zip") => Some(Job::Archive(file)),
        is if is("msn") => Some(Job::Description(file)),
        _ => None,
    };
    let jobs: Vec<_> = files_under(path)?.into_iter().filter_map(job).collect();
    anyhow::ensure!(!jobs.is_empty(), "{} holds no levels or missions", path.display());
    Ok(jobs)
}

impl Job {
    fn run(&self, mounts: &Mounts) -> Result<Vec<Entry>> {
        let sources = match self {
            Self::Whole(path) => mounts.open_all(path.as_deref())?,
            Self::Archive(path) if holds_levels(path)? => mounts.open_all(Some(path))?,
            Self::Archive(_) => Vec::new(),
            Self::Description(path) => {
                let folder = Mount::open(path.parent().unwrap_or(Path::new(".")))?;
                let package = Package::described_in(folder, &adit_vfs::File::open(path)?);
                return Ok(package.faults().iter().cloned().map(Entry::Fault).collect());
            }
        };
        Ok(sources.iter().flat_map(check_source).collect())
    }
}

fn holds_levels(archive: &Path) -> Result<bool> {
    let mut layers = Mount::open(archive)?.layers()?.into_iter();
    Ok(layers.any(|layer| !Package::open(layer).levels().is_empty()))
}

fn check_source(source: &Source) -> Vec<Entry> {
    let mut entries: Vec<_> = source.faults().iter().cloned().map(Entry::Fault).collect();
    let levels: Vec<_> = source.distinct_levels().collect();
    let text_faults = levels.iter().flat_map(|level| source.text_faults(level.file.name()));
    entries.extend(text_faults.map(Entry::Fault));
    entries.par_extend(levels.into_par_iter().map(|level| match source.parse(level) {
        Ok(parsed) => Entry::Level(Box::new(LevelReport::new(level.file.to_string(), parsed))),
        Err(error) => Entry::Unusable(error.into()),
    }));
    entries
}

impl Entry {
    fn outcome(&self) -> Outcome {
        match self {
            Self::Level(level) if !level.valid => Outcome::ProblemsFound,
            Self::Level(_) | Self::Fault(_) => Outcome::Fine,
            Self::Unusable(_) => Outcome::UnusableInput,
        }
    }
}

fn print_as_json(entries: &[Entry]) -> Result<()> {
    let (mut levels, mut faults, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    for entry in entries {
        match entry {
            Entry::Level(level) => levels.push(level.json()),
            Entry::Fault(fault) => {
                faults.push(json!({ "file": fault.file, "message": fault.warning.to_string() }));
            }
            Entry::Unusable(error) => {
                report_error(error);
                errors.push(format!("{error:#}"));
            }
        }
    }
    print_json(&json!({ "levels": levels, "mission_findings": faults, "errors": errors }))
}

fn print(entries: &[Entry], in_full: bool) -> Result<()> {
    let (mut valid, mut invalid, mut unusable) = (0, 0, 0);
    for entry in entries {
        match entry {
            Entry::Level(level) => {
                *(if level.valid { &mut valid } else { &mut invalid }) += 1;
                level.print(in_full)?;
            }
            Entry::Fault(fault) => say!("{}: warning: {}", fault.file, fault.warning)?,
            Entry::Unusable(error) => {
                unusable += 1;
                report_error(error);
            }
        }
    }
    if valid + invalid + unusable > 1 {
        say!("{valid} valid, {invalid} not valid, {unusable} unreadable")?;
    }
    Ok(())
}
