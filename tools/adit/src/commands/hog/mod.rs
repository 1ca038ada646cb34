//! `adit hog`: archives, and which mount supplies a file.

mod extract;
mod pack;

use std::path::{Path, PathBuf};

use adit_bytes::Parsed;
use adit_bytes::text::{counted, suggestion};
use adit_vfs::{File, Mount};
use anyhow::Result;
use clap::Subcommand;
use serde_json::{Value, json};

use super::Outcome;
use crate::options::Options;
use crate::source::Mounts;
use crate::terminal::{print_json, say};

#[derive(Debug, Subcommand)]
pub(crate) enum HogCommand {
    /// List the files of an archive in stored order
    #[command(after_help = "Example:\n  adit hog list mission.mn3")]
    List {
        /// A .hog, .mn3 or .zip; adit.mn3 is the built-in mission
        archive: PathBuf,
    },
    /// Copy files out of an archive
    #[command(after_help = "Example:\n  adit hog extract mission.mn3 level1.d3l -o work")]
    Extract(extract::Arguments),
    /// Make an archive, sorted as the game needs and the same every time
    #[command(after_help = "Example:\n  adit hog pack work -o mission.mn3")]
    Pack(pack::Arguments),
    /// Name the mount that supplies a file, then those it hides
    #[command(
        after_help = "Example:\n  adit hog which table.gam --game ~/Descent3 --mount mod.hog"
    )]
    Which {
        /// A file name, in any letter case
        name: String,
    },
}

pub(crate) fn run(command: HogCommand, options: &Options) -> Result<Outcome> {
    match command {
        HogCommand::List { archive } => list(&archive, options),
        HogCommand::Extract(arguments) => extract::run(&arguments, options),
        HogCommand::Pack(arguments) => pack::run(&arguments, options),
        HogCommand::Which { name } => which(&name, options),
    }
}

/// Opens an archive. A zip around a single mission stands for that mission.
fn open(path: &Path, options: &Options) -> Result<Mount> {
    let on_disk = path.is_file().then(|| Mount::open(path));
    let outer = match on_disk {
        Some(archive) => archive?,
        None => Mounts::new(options)?.find_archive(path)?,
    };
    let archive = match outer.layers().as_deref() {
        Ok([inner, _]) => {
            log::info!("reading {inner}");
            inner.clone()
        }
        _ => outer,
    };
    Parsed { value: (), warnings: archive.warnings().to_vec() }.logged(&archive);
    Ok(archive)
}

fn describe(file: &File) -> Value {
    json!({ "name": file.name(), "size": file.size() })
}

fn list(path: &Path, options: &Options) -> Result<Outcome> {
    let archive = open(path, options)?;
    if options.json {
        print_json(&archive.files().map(|file| describe(&file)).collect::<Value>())?;
        return Ok(Outcome::Fine);
    }
    for file in archive.files() {
        say!("{:>10}  {}", file.size(), file.name())?;
    }
    let total = archive.files().map(|file| file.size()).fold(0, u64::saturating_add);
    log::info!("{total:>10}  bytes in {}", count_of_files(archive.files().len()));
    Ok(Outcome::Fine)
}

fn which(name: &str, options: &Options) -> Result<Outcome> {
    let mounts = Mounts::new(options)?;
    let mut vfs = mounts.vfs();
    if vfs.mounts().is_empty() {
        vfs = mounts.open(None)?.vfs().clone();
    }
    let copies: Vec<File> = vfs.which(name).collect();
    if options.json {
        let described = (0..).zip(&copies).map(|(rank, file)| {
            let mount = file.mount().to_string();
            json!({ "mount": mount, "name": file.name(), "size": file.size(), "hidden": rank > 0 })
        });
        print_json(&described.collect::<Value>())?;
    } else {
        for (rank, file) in copies.iter().enumerate() {
            let note = if rank > 0 { ", hidden" } else { "" };
            say!("{}  ({}, {} bytes{note})", file.mount(), file.name(), file.size())?;
        }
    }
    if copies.is_empty() {
        let known = vfs.mounts().iter().flat_map(Mount::files).map(|file| file.name().to_owned());
        log::error!("{name} is not among the mounted files{}", suggestion(name, known));
        return Ok(Outcome::ProblemsFound);
    }
    Ok(Outcome::Fine)
}

fn count_of_files(count: usize) -> String {
    counted(count, "file")
}
