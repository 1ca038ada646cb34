//! Input files named on the command line, and the files in a folder.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use adit_bytes::text::suggestion;
use anyhow::{Context, Result, bail, ensure};

/// Reads a whole file of at most `limit` bytes.
pub(crate) fn read_file(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let read = || -> Result<Vec<u8>> {
        ensure!(!path.is_dir(), "it is a folder");
        if path.try_exists().is_ok_and(|exists| !exists) {
            bail!("no such file{}", nearest_beside(path));
        }
        let (file, limit) = (File::open(path)?, limit as u64);
        let too_large = || format!("it is larger than the limit of {limit} bytes");
        let size = file.metadata()?.len();
        ensure!(size <= limit, too_large());
        // A pipe states no size.
        let mut bytes = Vec::with_capacity(size as usize);
        ensure!(file.take(limit + 1).read_to_end(&mut bytes)? as u64 <= limit, too_large());
        Ok(bytes)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

fn nearest_beside(path: &Path) -> String {
    let entries = fs::read_dir(path.with_file_name(".")).into_iter().flatten().flatten();
    let mut names: Vec<_> =
        entries.map(|it| it.file_name().to_string_lossy().into_owned()).collect();
    let wanted = path.file_name().unwrap_or_default().to_string_lossy();
    names.retain(|name| *name != wanted);
    names.sort();
    suggestion(&wanted, names)
}

/// Whether `path` ends in this extension, in any letter case.
pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// The files in `folder` and below, sorted. Names that start with a dot are passed over, and
/// links to folders are not followed.
pub(crate) fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let (mut files, mut folders) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(folder) = folders.pop() {
        let unreadable = || format!("cannot list {}", folder.display());
        for entry in fs::read_dir(&folder).with_context(unreadable)? {
            let entry = entry.with_context(unreadable)?;
            let path = entry.path();
            if entry.file_name().as_encoded_bytes().starts_with(b".") {
                continue;
            } else if entry.file_type().with_context(unreadable)?.is_dir() {
                folders.push(path);
            } else if path.is_file() || !path.exists() {
                // A dangling link is listed, so that whoever opens it reports it.
                files.push(path);
            } else {
                log::warn!(
                    "{}: passed over, as it is neither a file nor a plain folder",
                    path.display()
                );
            }
        }
    }
    files.sort();
    Ok(files)
}
