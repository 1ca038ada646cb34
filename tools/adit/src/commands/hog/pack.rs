//! `adit hog pack`.

use std::path::{Path, PathBuf};

use adit_vfs::{File, Packer, names};
use anyhow::{Result, ensure};
use clap::Args;
use serde_json::{Value, json};

use super::count_of_files;
use crate::commands::Outcome;
use crate::options::Options;
use crate::terminal::print_json;
use crate::{input, output, progress};

#[derive(Debug, Args)]
pub(crate) struct Arguments {
    /// Files, and folders whose files are all taken; an archive has no folders of its own
    #[arg(value_name = "FILE|DIR", required = true)]
    inputs: Vec<PathBuf>,
    /// The archive to write
    #[arg(short, long, value_name = "ARCHIVE")]
    output: PathBuf,
}

pub(super) fn run(arguments: &Arguments, options: &Options) -> Result<Outcome> {
    let target = &arguments.output;
    output::refuse_other_format(target, &["hog", "mn3"])?;
    let mut packer = Packer::new();
    for path in gather(&arguments.inputs, target)? {
        packer.add(File::open(path)?);
    }
    let directory = packer.directory()?;
    let entries = directory.entries();
    let size = entries.last().map(|last| last.offset + last.size);
    ensure!(size.is_some(), "there are no files to pack, and an empty archive can crash the game");
    let bar = progress::bar(size.unwrap_or_default(), "packing");
    output::write_with(target, |file| Ok(packer.write_to(&mut bar.wrap_write(file))?))?;
    drop(bar);

    if size > Some(i32::MAX as u64) {
        log::warn!("the archive is over 2 GiB, which not every build of the game can read");
    }
    if input::has_extension(target, "mn3") {
        let description = target.with_extension("msn");
        let description = description.file_name().unwrap_or_default().to_string_lossy();
        if directory.find(&description).is_none() {
            log::warn!("the game cannot load {} without {description} in it", target.display());
        }
    }
    log::info!("packed {} into {}", count_of_files(entries.len()), target.display());
    if options.json {
        let listed = entries.iter().map(|entry| json!({ "name": entry.name, "size": entry.size }));
        print_json(&listed.collect::<Value>())?;
    }
    Ok(Outcome::Fine)
}

/// The files that `inputs` stand for, each once, and never the archive being written.
fn gather(inputs: &[PathBuf], target: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for given in inputs {
        let path = names::on_disk(given).unwrap_or_else(|| given.clone());
        if path.is_dir() {
            paths.extend(input::files_under(&path)?);
            let entries = path.read_dir()?.flatten();
            for hidden in entries.filter(|e| e.file_name().as_encoded_bytes().starts_with(b".")) {
                log::info!("{} is hidden, and only packed if named", hidden.path().display());
            }
        } else {
            output::refuse_overwriting(&path, target)?;
            paths.push(path);
        }
    }
    let identity = |path: &Path| {
        let folder = path.parent()?.join(".").canonicalize().ok()?;
        Some(folder.join(path.file_name()?))
    };
    let mut seen: std::collections::HashSet<PathBuf> = identity(target).into_iter().collect();
    paths.retain(|path| identity(path).is_none_or(|identity| seen.insert(identity)));
    Ok(paths)
}
