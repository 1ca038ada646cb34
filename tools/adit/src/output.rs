//! Output files. Each is written beside its target and renamed, so a failure leaves what was there.

use std::fs::{self, File, Metadata};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};

/// Replaces `path` with `bytes`.
pub(crate) fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    write_with(path, |file| Ok(file.write_all(bytes)?))
}

/// Replaces `path` with what `fill` writes.
pub(crate) fn write_with(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&mut File>) -> Result<()>,
) -> Result<()> {
    replace(path, fill).with_context(|| format!("cannot write {}", path.display()))
}

/// Like [`write_with`], for one of many files whose names come from an archive: a link or device
/// at `path` is replaced rather than written through.
pub(crate) fn write_extracted(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&mut File>) -> Result<()>,
) -> Result<()> {
    let existing = fs::symlink_metadata(path).ok().filter(Metadata::is_file);
    // Waiting for the disk is slow, and only needed where there is something to lose.
    let durable = existing.is_some();
    stage(path, existing, durable, fill).with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, fill: impl FnOnce(&mut BufWriter<&mut File>) -> Result<()>) -> Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|found| found.is_dir()) {
        bail!("it is a folder");
    }
    if existing.as_ref().is_some_and(|found| !found.is_file()) {
        // A device or pipe must be written to, not replaced.
        return fill_and_flush(&mut File::options().write(true).open(path)?, fill);
    }
    stage(path, existing, true, fill)
}

fn stage(
    path: &Path,
    existing: Option<Metadata>,
    durable: bool,
    fill: impl FnOnce(&mut BufWriter<&mut File>) -> Result<()>,
) -> Result<()> {
    let folder = path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut staged = tempfile::Builder::new()
        .prefix(".adit-")
        .suffix(".part")
        .make_in(folder, |path| File::create_new(path))?;
    fill_and_flush(staged.as_file_mut(), fill)?;
    if let Some(existing) = existing {
        staged.as_file().set_permissions(existing.permissions())?;
    }
    if durable {
        staged.as_file().sync_all()?;
    }
    staged.persist(path).map_err(|failure| failure.error)?;
    Ok(())
}

fn fill_and_flush(
    file: &mut File,
    fill: impl FnOnce(&mut BufWriter<&mut File>) -> Result<()>,
) -> Result<()> {
    let mut buffered = BufWriter::new(file);
    fill(&mut buffered)?;
    Ok(buffered.flush()?)
}

/// Refuses an output path that is the input itself: input changes only with `--in-place`.
pub(crate) fn refuse_overwriting(input: &Path, output: &Path) -> Result<()> {
    if let (Ok(input), Ok(same)) = (input.canonicalize(), output.canonicalize())
        && input == same
    {
        bail!("{} is also the input; choose another output path", output.display());
    }
    Ok(())
}
