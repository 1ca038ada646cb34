//! The game and further mounts, and where a mission goes among them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use adit_assets::GameData;
use adit_bytes::Parsed;
use adit_vfs::{Installation, Mount, Package, PackagedLevel, Vfs, names};

use crate::{Error, Opened, Result, Source};

/// Where files are mounted from.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Places {
    /// A Descent 3 installation.
    pub game: Option<PathBuf>,
    /// Further archives and folders; the last one wins.
    pub mounts: Vec<PathBuf>,
}

/// What is mounted before any level is chosen. Cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct Mounts {
    pub(crate) game: Option<Installation>,
    /// The further mounts, from the bottom up.
    pub(crate) added: Vec<Package>,
    ignores_working_folder: bool,
}

impl Mounts {
    /// Mounts a game and what goes on top of it. [`Mounts::default`] mounts nothing.
    pub fn new(places: impl Into<Places>) -> Result<Self> {
        let Places { game, mounts } = places.into();
        let folder = game.filter(|folder| !folder.as_os_str().is_empty());
        let game = folder.map(Installation::open).transpose().map_err(Error::Game)?;
        Self { game, ..Self::default() }.with(&mounts)
    }

    /// These mounts with more archives or folders on top.
    pub fn with(&self, paths: &[PathBuf]) -> Result<Self> {
        let mut mounts = self.clone();
        for path in paths {
            for layer in Mount::open(path)?.layers()? {
                Parsed { value: (), warnings: layer.warnings().to_vec() }.logged(&layer);
                if layer.is_folder() && layer.find("d3.hog").is_some() {
                    log::warn!("--mount leaves the archives in {layer} closed; try --game");
                }
                mounts.added.push(Package::open(layer));
            }
        }
        Ok(mounts)
    }

    /// The same mounts, for which a bare name is never a file in the working folder.
    #[must_use]
    pub fn ignoring_working_folder(self) -> Self {
        Self { ignores_working_folder: true, ..self }
    }

    pub(crate) fn on_disk(&self, path: &Path) -> Option<PathBuf> {
        let is_bare = path.file_name() == Some(path.as_os_str());
        if is_bare && self.ignores_working_folder { None } else { names::on_disk(path) }
    }

    /// The mounted files, without a mission.
    pub fn vfs(&self) -> Vfs {
        self.stack(None).0
    }

    /// The game data for looking at `file`, such as a model, whose folder is mounted too.
    pub fn data_around(&self, file: &adit_vfs::File) -> GameData {
        let folder = self.holder_of(file);
        let (vfs, tables) = self.stack(Some(&Package::around(folder, file.name())));
        GameData::new(vfs, tables)
    }

    pub(crate) fn source(
        &self,
        mut package: Package,
        single: Option<PackagedLevel>,
        path: Option<&Path>,
    ) -> Source {
        let (vfs, tables) = self.stack(Some(&package));
        package.complete_from(&vfs);
        let (path, data) = (path.map(Box::from), OnceLock::new());
        Source(Arc::new(Opened { package, single, path, vfs, tables, data }))
    }

    /// All mounts in order, and the missions' tables in the same order.
    ///
    /// A mission overrides the game's archives, also those given with `--mount`. Loose files of the
    /// game and all other mounts override the mission.
    fn stack(&self, mission: Option<&Package>) -> (Vfs, Vec<String>) {
        let plain = |mount: &Mount| (mount.clone(), Vec::new());
        let with_tables = |package: &Package| (package.mount().clone(), tables_of(package));
        let archives = self.game.iter().flat_map(Installation::archives);
        let folders = self.game.iter().flat_map(Installation::folders);
        let mut layers: Vec<(Mount, Vec<String>)> =
            archives.chain(folders).map(plain).chain(self.added.iter().map(with_tables)).collect();
        if let Some(mission) = mission {
            match layers.iter_mut().find(|(mount, _)| mount == mission.mount()) {
                Some((_, tables)) => tables.extend(mission.tables()),
                None => {
                    let game = layers.iter().rposition(|(m, _)| Installation::is_game_archive(m));
                    layers.insert(game.map_or(0, |last| last + 1), with_tables(mission));
                }
            }
        }
        let (mounts, tables): (Vec<Mount>, Vec<Vec<String>>) = layers.into_iter().unzip();
        (Vfs::from_iter(mounts), tables.concat())
    }
}

/// The game looks for a mission's table in every mount, so the archive need not hold it.
fn tables_of(package: &Package) -> Vec<String> {
    let name = package.mount().name();
    let usual = names::has_extension(name, "mn3").then(|| format!("{}.gam", names::stem(name)));
    usual.into_iter().chain(package.tables()).collect()
}
