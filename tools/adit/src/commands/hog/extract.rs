//! `adit hog extract`.

use std::fs;
use std::path::{Path, PathBuf};

use adit_bytes::text::suggestion;
use adit_formats::hog::name_fault;
use adit_vfs::{File, Mount, names};
use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use serde_json::Value;

use super::{count_of_files, describe};
use crate::commands::Outcome;
use crate::options::Options;
use crate::terminal::{print_json, report_error};
use crate::{output, progress};

#[derive(Debug, Args)]
pub(crate) struct Arguments {
    /// A .hog, .mn3 or .zip; adit.mn3 is the built-in mission
    archive: PathBuf,
    /// The files to extract, in any letter case [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// The folder to put them in; it is made if need be
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

pub(super) fn run(arguments: &Arguments, options: &Options) -> Result<Outcome> {
    let archive = super::open(&arguments.archive, options)?;
    let files = chosen(&archive, &arguments.names)?;
    let folder = &arguments.output;
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let (mut outcome, mut written) = (Outcome::Fine, Vec::new());
    let bar = progress::bar(files.len() as u64, "extracting");
    for file in &files {
        match target(file, folder, &arguments.archive) {
            Ok(path) => {
                output::write_extracted(&path, |output| Ok(file.copy_to(output)?))?;
                written.push(describe(file));
            }
            Err(error) => {
                bar.suspend(|| report_error(&error));
                outcome = Outcome::UnusableInput;
            }
        }
        bar.inc(1);
    }
    drop(bar);
    log::info!("extracted {} to {}", count_of_files(written.len()), folder.display());
    if options.json {
        print_json(&Value::from(written))?;
    }
    Ok(outcome)
}

fn chosen(archive: &Mount, wanted: &[String]) -> Result<Vec<File>> {
    if wanted.is_empty() {
        return Ok(archive.distinct_files().collect());
    }
    let hint = |name| suggestion(name, archive.files().map(|file| file.name().to_owned()));
    let find =
        |name| archive.find(name).ok_or_else(|| anyhow!("{archive} has no {name}{}", hint(name)));
    wanted.iter().map(String::as_str).map(find).collect()
}

/// Where `file` goes, unless its name could lead anywhere but to a new file in `folder`.
fn target(file: &File, folder: &Path, archive: &Path) -> Result<PathBuf> {
    let name = file.name();
    let fault = name_fault(name).or(is_device(name).then_some("is that of a device"));
    if let Some(fault) = fault {
        return Err(anyhow!("{}: {name:?} is not extracted, as its name {fault}", file.mount()));
    }
    let path = folder.join(name);
    ensure!(!path.is_dir(), "{name:?} is not extracted, as {} is a folder", path.display());
    output::refuse_overwriting(archive, &path)?;
    Ok(path)
}

/// Windows takes these names, with any extension and in any folder, for devices.
fn is_device(name: &str) -> bool {
    let stem = names::fold(name.split('.').next().unwrap_or(name).trim_end());
    let port = stem.len() == 4 && stem.ends_with(|last: char| last.is_ascii_digit());
    let numbered = port && (stem.starts_with("com") || stem.starts_with("lpt"));
    cfg!(windows) && (numbered || ["con", "prn", "aux", "nul"].contains(&&*stem))
}
