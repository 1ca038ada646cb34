//! An installed game: which archives and folders it mounts, and in what order.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use crate::{Error, File, Mount, Result, Vfs, names};

const MAIN_ARCHIVES: [&str; 2] = ["d3.hog", "d3demo.hog"];
const PLATFORM_ARCHIVES: [&str; 3] = if cfg!(windows) {
    ["d3-win.hog", "d3-linux.hog", "d3-osx.hog"]
} else if cfg!(target_os = "macos") {
    ["d3-osx.hog", "d3-linux.hog", "d3-win.hog"]
} else {
    ["d3-linux.hog", "d3-osx.hog", "d3-win.hog"]
};

/// From the bottom up; of each row, the first that exists. Steam ships the first patch as
/// `extra1.hog` and the Mercenary expansion as `extra.hog`, hence the two rows with that name.
const ARCHIVES: [&[&str]; 6] = [
    &MAIN_ARCHIVES,
    &["extra1.hog", "extra.hog"],
    &["merc.hog", "extra.hog"],
    &["extra13.hog"],
    &PLATFORM_ARCHIVES,
    &["ppics.hog"],
];

/// Folders of loose files beneath the game's own, from the bottom up.
const LOOSE_FOLDERS: [&str; 2] = ["custom/sounds", "custom/graphics"];
const MISSIONS_FOLDER: &str = "missions";

/// How far below the given folder the game is looked for: enough for a macOS application bundle.
const SEARCH_DEPTH: usize = 5;
const SEARCHED_FOLDERS: usize = 500;

/// A Descent 3 installation from CD, GOG or Steam, in any letter case.
#[derive(Clone, Debug)]
pub struct Installation {
    archives: Vec<Mount>,
    folders: Vec<Mount>,
    missions: Vec<File>,
}

impl Installation {
    /// Opens the game in `folder`, or in a folder a little way below it.
    ///
    /// A damaged patch archive is skipped with a warning; a damaged `d3.hog` is an error.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        let no_game = || Error::NoGame { folder: folder.display().to_string() };
        if folder.is_file() {
            return Err(no_game());
        }
        let given = Mount::open(folder)?;
        let top = match given.path().filter(|_| !holds_game(&given)).and_then(search_below) {
            Some(below) => Mount::open(below)?,
            None => given,
        };
        let inside = |name| Mount::open(top.path()?.join(name)).ok().filter(Mount::is_folder);
        let missions = inside(MISSIONS_FOLDER).map_or_else(Vec::new, |folder| {
            folder.files().filter(|file| names::has_extension(file.name(), "mn3")).collect()
        });
        if !holds_game(&top) && missions.is_empty() {
            return Err(no_game());
        }
        if MAIN_ARCHIVES.iter().all(|name| top.find(name).is_none()) {
            log::warn!("{top} has no d3.hog, so most of the game's data is missing");
        }
        let mut folders: Vec<Mount> = LOOSE_FOLDERS.into_iter().filter_map(inside).collect();
        let archives = open_archives(&top)?;
        folders.push(top);
        Ok(Self { archives, folders, missions })
    }

    /// Whether `mount` is one of the game's own archives, which a mission overrides.
    pub fn is_game_archive(mount: &Mount) -> bool {
        let named = ARCHIVES.into_iter().flatten().any(|name| names::same(name, mount.name()));
        !mount.is_folder() && (named || mount.find("table.gam").is_some())
    }

    /// The game's archives, from the bottom up. A mission goes on top of these.
    pub fn archives(&self) -> &[Mount] {
        &self.archives
    }

    /// The folders of loose files, from the bottom up. They override every archive.
    pub fn folders(&self) -> &[Mount] {
        &self.folders
    }

    /// The installed missions, by name.
    pub fn missions(&self) -> &[File] {
        &self.missions
    }

    /// The installed mission called `name`, with or without `.mn3`.
    pub fn mission(&self, name: &str) -> Option<&File> {
        let called = |file: &&File| {
            names::same(file.name(), name) || names::same(names::stem(file.name()), name)
        };
        self.missions.iter().find(called)
    }

    /// The files that the game sees while it plays `mission`, or none.
    pub fn vfs(&self, mission: Option<Mount>) -> Vfs {
        self.archives.iter().cloned().chain(mission).chain(self.folders.clone()).collect()
    }
}

fn holds_game(folder: &Mount) -> bool {
    ARCHIVES.into_iter().flatten().chain(&["table.gam"]).any(|name| folder.find(name).is_some())
}

fn open_archives(top: &Mount) -> Result<Vec<Mount>> {
    let mut files: Vec<File> =
        ARCHIVES.iter().filter_map(|row| row.iter().find_map(|name| top.find(name))).collect();
    files.dedup();
    let mut archives = Vec::new();
    for file in files {
        match Mount::from_file(&file) {
            Ok(archive) => archives.push(archive),
            Err(error) if names::same(file.name(), MAIN_ARCHIVES[0]) => return Err(error),
            Err(error) => log::warn!("{error}; it is not mounted"),
        }
    }
    Ok(archives)
}

/// The nearest folder below `top` that holds the main archive.
fn search_below(top: &Path) -> Option<PathBuf> {
    let mut waiting = VecDeque::from([(top.to_owned(), 0)]);
    for _ in 0..SEARCHED_FOLDERS {
        let (folder, depth) = waiting.pop_front()?;
        let listing = folder.read_dir().into_iter().flatten().flatten();
        let mut paths: Vec<PathBuf> = listing.map(|entry| entry.path()).collect();
        if paths.iter().any(|path| MAIN_ARCHIVES.contains(&&*names::fold(&names::of_path(path)))) {
            return Some(folder);
        }
        paths.retain(|path| depth < SEARCH_DEPTH && path.is_dir());
        paths.sort();
        waiting.extend(paths.into_iter().map(|path| (path, depth + 1)));
    }
    None
}
