//! Finds a level's modules, and gives them one machine to run in.

use std::cell::Cell;
use std::path::PathBuf;
use std::rc::Rc;

use adit_bytes::Parsed;
use adit_host::{Common, Compiled, Home};
use adit_script::{Error, Loader, Module};
use adit_vfs::{File, Installation, Mount, Vfs, names};

use crate::module::Dll;
use crate::space::Space;
use crate::{Image, LARGEST_MODULE};

/// The host holds this many modules, and they expect a number below it.
const MODULE_NUMBERS: i32 = 64;
/// The order in which the game takes modules out of its archives. Its others follow, then missions.
const FIRST_ARCHIVES: [&str; 4] = ["extra13.hog", "extra.hog", "extra1.hog", "merc.hog"];
const LOOSE_FOLDERS: [&str; 2] = ["data", "scripts"];

/// The Windows modules of one run of one level. They share an address space, as in the game.
///
/// As a [`Loader`] it supplies the game modules that the mounts hold.
pub struct Sandbox {
    vfs: Vfs,
    /// Most levels have no use for it.
    space: std::cell::OnceCell<Rc<Space>>,
    common: Rc<Common>,
    loaded: Cell<i32>,
}

/// Reads a DLL.
pub(crate) fn read(file: &File) -> Result<Image, Error> {
    if file.size() > LARGEST_MODULE.into() {
        let cause = crate::image::too_large(file.size()).to_string();
        return Err(Error::Module { module: file.to_string(), cause });
    }
    Ok(file.parse(|bytes| Ok(Parsed { value: Image::parse(bytes)?, warnings: Vec::new() }))?)
}

impl Sandbox {
    /// One that finds game modules in `vfs`.
    pub fn new(vfs: Vfs) -> Self {
        Self { vfs, space: Default::default(), common: Rc::default(), loaded: Cell::new(0) }
    }

    /// Adds a folder in which modules look for message files that the mounts lack.
    pub fn search_folder(&self, folder: impl Into<PathBuf>) {
        self.common.search_folder(folder);
    }

    /// The module in `file`, as the script of the level whose file has this name. No code runs yet.
    ///
    /// # Errors
    /// If it is no 32-bit Windows DLL, or lacks one of a level module's entry points.
    pub fn level_module(&self, file: &File, level: &str) -> Result<Rc<dyn Module>, Error> {
        self.module(file, Some(level))
    }

    /// The file of the game module with this stem. Unlike other files, a mission's does not replace
    /// the game's: a loose one wins, and then the first of the game's archives to have one.
    pub fn game_module_file(&self, stem: &str) -> Option<File> {
        let name = format!("{stem}.dll");
        let loose = |mount: &Mount| {
            let inside = |path: PathBuf, part: &str| names::on_disk(&path.join(part));
            let folder = LOOSE_FOLDERS.into_iter().try_fold(mount.path()?.to_owned(), inside)?;
            File::open(inside(folder, names::bare(&name))?).ok()
        };
        let rank = |file: &File| {
            let mount = file.mount();
            let place = FIRST_ARCHIVES.iter().position(|first| names::same(first, mount.name()));
            (!mount.is_folder(), !Installation::is_game_archive(mount), place.unwrap_or(usize::MAX))
        };
        let mut folders = self.vfs.mounts().iter().rev().filter(|mount| mount.is_folder());
        folders.find_map(loose).or_else(|| self.vfs.which(&name).min_by_key(rank))
    }

    fn module(&self, file: &File, level: Option<&str>) -> Result<Rc<dyn Module>, Error> {
        let image = read(file)?;
        if let Some(name) = image.lacks(level.is_some()) {
            let kind = if level.is_some() { "level's" } else { "game" };
            let cause = format!("it is no {kind} module: it lacks {name}");
            return Err(Error::Module { module: file.to_string(), cause });
        }
        Ok(Rc::new(self.compiled(self.dll(image), file, level)))
    }

    pub(crate) fn space(&self) -> &Rc<Space> {
        self.space.get_or_init(Rc::default)
    }

    pub(crate) fn dll(&self, image: Image) -> Dll {
        Dll::new(self.space().clone(), image.into())
    }

    pub(crate) fn home(&self, file: &File, level: Option<&str>) -> Home {
        Home::new(file.clone(), level, self.common.clone())
    }

    pub(crate) fn compiled(&self, dll: Dll, file: &File, level: Option<&str>) -> Compiled<Dll> {
        let number = self.loaded.replace((self.loaded.get() + 1) % MODULE_NUMBERS);
        Compiled::new(dll, self.home(file, level), number)
    }
}

impl Loader for Sandbox {
    fn load(&self, stem: &str) -> Result<Option<Rc<dyn Module>>, Error> {
        let Some(file) = self.game_module_file(stem) else { return Ok(None) };
        log::info!("running the game module {file} in the sandbox");
        self.module(&file, None).map(Some)
    }

    fn replaces_generic(&self) -> bool {
        true
    }
}
