//! Output files. Each is written beside its target and renamed, so a failure leaves what was there.

use std::fs::{self, File, Metadata};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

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
    stage(&behind_links(path)?, existing, true, fill)
}

/// The file that a link leads to, whether or not it exists. The link itself must stay.
fn behind_links(path: &Path) -> Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    bail!("it is a link that leads back to itself")
}

/// The files being written, which an interrupt removes. A signal belongs to the whole process.
fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    const INTERRUPTED: i32 = 130;
    static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        // This fails where a window has its own handler, which lets the write finish.
        let _ = ctrlc::try_set_handler(|| {
            let paths = unfinished();
            paths.iter().for_each(|path| drop(fs::remove_file(path)));
            std::process::exit(INTERRUPTED);
        });
    });
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn stage(
    path: &Path,
    existing: Option<Metadata>,
    durable: bool,
    fill: impl FnOnce(&mut BufWriter<&mut File>) -> Result<()>,
) -> Result<()> {
    let folder = path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut paths = unfinished();
    let mut staged = tempfile::Builder::new()
        .prefix(".adit-")
        .suffix(".part")
        .make_in(folder, |path| File::create_new(path))?;
    paths.push(staged.path().to_owned());
    drop(paths);
    fill_and_flush(staged.as_file_mut(), fill)?;
    if let Some(existing) = existing {
        staged.as_file().set_permissions(existing.permissions())?;
    }
    if durable {
        staged.as_file().sync_all()?;
    }
    let mut paths = unfinished();
    paths.retain(|other| other != staged.path());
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

/// Refuses an output path whose extension promises another format than `own`, its extensions.
pub(crate) fn refuse_other_format(path: &Path, own: &[&str]) -> Result<()> {
    const KNOWN: &str = "3ds 7z avi avif blend bmp case cpp csv d3l dae dallas dds dem dll exr fbx \
        flight gam gif glb gltf gz hog htm html ico jpeg jpg json mkv mn3 mov mp3 mp4 msg msn oaf obj \
        ogf ogg omf oof osf pcx pdf ply png pof ppm psd rar stl str svg tar tga tif tiff txt vp vpc \
        wav webm webp xml zip";
    let is = |extension: &str| crate::input::has_extension(path, extension);
    let (shown, right) = (path.display(), own.first().unwrap_or(&""));
    if path == Path::new("-") {
        bail!("this cannot be written to standard output; name a .{right} file");
    }
    if KNOWN.split(' ').any(is) && !own.iter().copied().any(is) && !path.is_dir() {
        bail!(
            "{shown} would hold a {} file, whatever its name says; name it .{right}",
            right.to_uppercase()
        );
    }
    Ok(())
}
