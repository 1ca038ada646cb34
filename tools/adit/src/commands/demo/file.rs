//! Reading a demo, and finding its level.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use adit_demo::Demo;
use adit_game::Replay;
use adit_vfs::{Mount, Vfs, names};
use adit_world::World;
use anyhow::{Context, Result, anyhow, ensure};

use crate::input::read_file;
use crate::source::{LoadedLevel, Mounts, Source};

/// A demo that has been read. Its warnings have been logged.
pub(crate) struct DemoFile {
    pub(crate) demo: Demo,
    pub(super) path: PathBuf,
    pub(super) warnings: Vec<String>,
}

/// A demo on disk, in any letter case: where `path` leads, or in a mounted game's folder of demos.
fn located(path: &Path, vfs: &Vfs) -> Option<PathBuf> {
    let in_demos = |folder: &Mount| names::on_disk(&folder.path()?.join("demo").join(path));
    let mut folders = vfs.mounts().iter().rev().filter(|mount| mount.is_folder());
    names::on_disk(path).or_else(|| folders.find_map(in_demos))
}

/// An archive in `folder` that holds `mission` or its description.
fn archive_with(mission: &str, folder: &Mount) -> Option<PathBuf> {
    let description = format!("{}.msn", names::stem(mission));
    let holds = |archive: Mount| archive.find(mission).or(archive.find(&description)).is_some();
    let found = folder.files().find(|file| {
        ["mn3", "zip"].iter().any(|extension| names::has_extension(file.name(), extension))
            && Mount::from_file(file).is_ok_and(holds)
    })?;
    found.path().map(Path::to_owned)
}

impl DemoFile {
    /// Opens a file, or a name among the mounts. With neither, this is the shipped demo.
    pub(crate) fn open(path: Option<&Path>, mounts: &Mounts) -> Result<Self> {
        let (path, vfs) = (path.unwrap_or(Path::new(adit_data::DEMO_FILE)), mounts.vfs());
        let path = located(path, &vfs).unwrap_or_else(|| path.to_owned());
        let is_shipped = path.as_os_str().eq_ignore_ascii_case(adit_data::DEMO_FILE);
        let mounted = || {
            Some(path.to_str()?)
                .filter(|name| *name == names::bare(name))
                .and_then(|name| vfs.find(name))
        };
        let bytes = match (!path.exists()).then(mounted) {
            Some(Some(file)) => file.read()?,
            Some(None) if is_shipped => adit_data::DEMO.to_vec(),
            _ => read_file(&path, adit_demo::MOST_BYTES)?,
        };
        let parsed = Demo::parse(&bytes).with_context(|| path.display().to_string())?;
        let warnings = parsed.warnings.iter().map(ToString::to_string).collect();
        Ok(Self { demo: parsed.logged(path.display()), path, warnings })
    }

    /// Loads the level that the demo names, from `level_file` if that is given.
    pub(crate) fn level(&self, mounts: &Mounts, level_file: Option<&Path>) -> Result<LoadedLevel> {
        let (header, name) = (self.demo.header(), self.path.display());
        let source = match level_file {
            Some(file) => {
                // A zip may hold several missions.
                let mut sources = mounts.open_all(Some(file))?;
                let is_named = |source: &Source| {
                    source.archive_name().is_some_and(|name| names::same(name, &header.mission))
                };
                let named = sources.iter().position(is_named);
                sources.swap_remove(named.unwrap_or(0))
            }
            None => {
                ensure!(
                    !header.mission.is_empty(),
                    "{name} names no mission; give its level with --level-file"
                );
                self.mission(mounts).map_err(|error| {
                    anyhow!("{name}: {error:#}; give it with --game or --mount, or its level with --level-file")
                })?
            }
        };
        if let ([only], None) = (source.levels(), source.archive()) {
            return Ok(source.load(only)?);
        }
        let chosen = mounts.choose_among(vec![source], &header.level.to_string());
        let (source, level) =
            chosen.with_context(|| format!("{name} was recorded in level {}", header.level))?;
        Ok(source.load(&level)?)
    }

    /// The mission that the demo names, even if that was renamed or is still in its zip.
    fn mission(&self, mounts: &Mounts) -> adit_source::Result<Source> {
        let (name, beside) = (self.demo.header().mission.as_str(), self.path.parent());
        mounts.find_mission(name, beside).or_else(|error| {
            let mut folders = mounts.vfs().mounts().to_vec();
            folders.retain(Mount::is_folder);
            folders.extend(beside.and_then(|folder| Mount::open(folder.join(".")).ok()));
            match folders.iter().rev().find_map(|folder| archive_with(name, folder)) {
                Some(archive) => mounts.with(&[archive])?.find_mission(name, None),
                None => Err(error),
            }
        })
    }

    /// A level as a demo is played in it.
    pub(crate) fn stage(loaded: &LoadedLevel) -> Result<World> {
        let (level, data) = (Arc::new(loaded.level.clone()), loaded.source.data().clone());
        World::new(level, data, &Default::default()).with_context(|| loaded.name.clone())
    }

    /// The demo at its first frame, in its level.
    pub(super) fn replay(&self, loaded: &LoadedLevel) -> Result<Replay<'_>> {
        Ok(Replay::new(&self.demo, Self::stage(loaded)?))
    }

    /// Refuses a frame number past the end.
    pub(crate) fn require_frame(&self, frame: usize) -> Result<()> {
        let last = self.demo.frame_count() - 1;
        ensure!(
            frame <= last,
            "{} has no frame {frame}; its frames are 0 to {last}",
            self.path.display()
        );
        Ok(())
    }
}
