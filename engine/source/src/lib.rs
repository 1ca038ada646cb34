//! From a path or a name to a level, with everything mounted that it needs.
//!
//! [`Mounts`] holds the game and any further archives. It opens a `LEVEL` (a level file, a mission,
//! a zip, a folder, or a name among the mounted files) as a [`Source`], which loads its levels.
//!
//! ```
//! let built_in = adit_source::Mounts::default().load(None, Some("2"))?;
//! assert_eq!(built_in.name, "depot.d3l");
//! # Ok::<(), adit_source::Error>(())
//! ```

mod error;
mod level;
mod mounts;
mod resolve;
mod survey;
#[cfg(test)]
mod tests;

use std::fmt::{self, Display};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use adit_assets::GameData;

use adit_formats::mission::Mission;
use adit_vfs::{Fault, File, Mount, Package, PackagedLevel, Vfs, names};

pub use self::error::{Error, Result};
pub use self::level::LoadedLevel;
pub use self::mounts::{Mounts, Places};
pub use self::survey::Survey;

/// A level or a mission, and the files that go with it. Cheap to clone; displays as its path.
#[derive(Clone, Debug)]
pub struct Source(Arc<Opened>);

#[derive(Debug)]
struct Opened {
    package: Package,
    /// Set if `LEVEL` named one level rather than all that the package holds.
    single: Option<PackagedLevel>,
    /// The file or folder on disk that `LEVEL` led to.
    path: Option<Box<Path>>,
    vfs: Vfs,
    tables: Vec<String>,
    data: OnceLock<Arc<GameData>>,
}

impl Source {
    /// Every mounted file, the mission's included.
    pub fn vfs(&self) -> &Vfs {
        &self.0.vfs
    }

    /// The game data, with the mission's own table on top. The tables are read on first use.
    pub fn data(&self) -> &Arc<GameData> {
        self.0.data.get_or_init(|| Arc::new(GameData::new(self.0.vfs.clone(), &self.0.tables)))
    }

    /// The levels that `LEVEL` stands for, in the order of play: at least one.
    pub fn levels(&self) -> &[PackagedLevel] {
        self.0.single.as_ref().map_or(self.0.package.levels(), std::slice::from_ref)
    }

    /// [`Source::levels`] without the repeats of a file that a mission lists twice.
    pub fn distinct_levels(&self) -> impl Iterator<Item = &PackagedLevel> {
        let mut seen = std::collections::HashSet::new();
        self.levels().iter().filter(move |level| seen.insert(level.file.name()))
    }

    /// The archive, if `LEVEL` stands for a whole one rather than for a level or a folder.
    pub fn archive(&self) -> Option<&Mount> {
        Some(self.0.package.mount()).filter(|mount| self.0.single.is_none() && !mount.is_folder())
    }

    /// The input on disk, which may be a zip around the mission. The built-in mission has none.
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// The mission's description. For a loose level, that of a `.msn` beside it which lists it.
    pub fn mission(&self) -> Option<&Mission> {
        self.0.package.mission()
    }

    /// The name of the HOG2 archive that holds the levels, if one does.
    pub fn archive_name(&self) -> Option<&str> {
        let mount = self.0.package.mount();
        mount.directory().map(|_| mount.name())
    }

    /// What the game would choke on in the archive and its description. Nothing has logged these.
    pub fn faults(&self) -> &[Fault] {
        if self.0.single.is_some() { &[] } else { self.0.package.faults() }
    }

    /// The archive or folder that holds the levels, seen as a mission.
    pub fn package(&self) -> &Package {
        &self.0.package
    }

    /// Whether it stands for one level of its package, rather than for the whole.
    pub fn is_single_level(&self) -> bool {
        self.0.single.is_some()
    }

    /// Where its archive or folder lies within `top`, such as `more/pack.zip/seam.mn3`.
    pub fn place_within(&self, top: &Path) -> String {
        let (label, top) = (self.0.package.mount().to_string(), top.to_string_lossy());
        let parts = label
            .strip_prefix(&*top)
            .unwrap_or(self.0.package.mount().name())
            .split(['/', '\\', ':']);
        parts.filter(|part| !matches!(*part, "" | "." | "..")).collect::<Vec<_>>().join("/")
    }

    /// The mounted file called like `level` but for its extension: `msg`, `str`, `cpp` and so on.
    pub fn sibling(&self, level: &str, extension: &str) -> Option<File> {
        self.vfs().find(&format!("{}.{extension}", names::stem(level)))
    }
}

impl Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0.single {
            Some(level) => level.file.fmt(f),
            None => self.0.package.mount().fmt(f),
        }
    }
}
