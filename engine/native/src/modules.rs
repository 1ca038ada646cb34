//! Finds modules in the place that the user has named.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use adit_bytes::FileKind;
use adit_host::{Common, Compiled, EntryPoint, Home, Machine};
use adit_script::{Error, Loader, Module};
use adit_vfs::{File, Mount, names};

use crate::binary::{self, EXTENSIONS};
use crate::library::Library;

/// The host holds this many modules, and they expect a number below it.
const MODULE_NUMBERS: i32 = 64;

/// A module, or a folder or archive of modules, whose code the user has agreed to run.
///
/// As a [`Loader`] it supplies game modules. Each module that it gives is a fresh copy.
pub struct Modules {
    place: Place,
    common: Rc<Common>,
    loaded: Cell<i32>,
}

enum Place {
    One(File),
    Many(Mount),
}

fn refusal(module: impl ToString, cause: impl Into<String>) -> Error {
    Error::Module { module: module.to_string(), cause: cause.into() }
}

fn is_module(file: &File) -> bool {
    EXTENSIONS.iter().any(|extension| names::has_extension(file.name(), extension))
}

fn why_foreign(file: &File) -> Result<Option<String>, Error> {
    Ok(binary::foreign(&file.head(FileKind::HEAD_SIZE)?))
}

impl Modules {
    /// Opens a module, a folder or an archive such as the port's `d3-linux.hog`. No code runs yet.
    ///
    /// # Errors
    /// If it cannot be read, or holds nothing that this machine can run.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let file = (!path.is_dir()).then(|| File::open(path)).transpose()?;
        let place = match file {
            Some(file) if !matches!(file.kind()?, FileKind::Hog2 | FileKind::Zip) => {
                Place::One(file)
            }
            _ => Place::Many(Mount::open(path)?),
        };
        let candidates = match &place {
            Place::One(file) => vec![file.clone()],
            Place::Many(mount) => mount.files().filter(is_module).collect(),
        };
        let mut fault = refusal(path.display(), "it holds no compiled modules");
        for file in candidates.iter().rev() {
            match why_foreign(file)? {
                Some(cause) => fault = refusal(file, cause),
                None => return Ok(Self { place, common: Rc::default(), loaded: Cell::new(0) }),
            }
        }
        Err(fault)
    }

    /// Adds a folder in which modules look for message files that the mounts lack.
    pub fn search_folder(&self, folder: impl Into<PathBuf>) {
        self.common.search_folder(folder);
    }

    /// The module named after the level's file, if there is one.
    ///
    /// # Errors
    /// If it cannot be loaded, or lacks one of a level module's entry points.
    pub fn level_module(&self, level: &str) -> Result<Option<Rc<dyn Module>>, Error> {
        let Some(file) = self.find(names::stem(level)) else { return Ok(None) };
        let library = open(&file)?;
        if let Some(name) = missing_for_level(&library) {
            return Err(refusal(file, format!("it is no level's module: it lacks {name}")));
        }
        Ok(Some(self.module(library, file, Some(level))))
    }

    /// Like [`Modules::level_module`], but a level module that was opened by itself serves
    /// whatever its name.
    pub fn first_level_module(&self, level: &str) -> Result<Option<Rc<dyn Module>>, Error> {
        match &self.place {
            Place::One(file) if self.find(names::stem(level)).is_none() => {
                let library = open(file)?;
                let fits = missing_for_level(&library).is_none();
                Ok(fits.then(|| self.module(library, file.clone(), Some(level))))
            }
            _ => self.level_module(level),
        }
    }

    fn find(&self, stem: &str) -> Option<File> {
        match &self.place {
            Place::One(file) => names::same(names::stem(file.name()), stem).then(|| file.clone()),
            Place::Many(mount) => {
                EXTENSIONS.iter().find_map(|extension| mount.find(&format!("{stem}.{extension}")))
            }
        }
    }

    fn module(&self, library: Library, file: File, level: Option<&str>) -> Rc<dyn Module> {
        log::info!("running native code from {file}");
        let number = self.loaded.replace((self.loaded.get() + 1) % MODULE_NUMBERS);
        let home = Home::new(file, level, self.common.clone());
        let home = if library.has_first_headers { home.with_first_headers() } else { home };
        Rc::new(Compiled::new(library, home, number))
    }
}

fn open(file: &File) -> Result<Library, Error> {
    Library::open(file).map_err(|cause| refusal(file, cause))
}

fn missing_for_level(library: &Library) -> Option<&'static str> {
    EntryPoint::ALL.into_iter().find(|entry| !library.has(*entry)).map(EntryPoint::name)
}

impl Loader for Modules {
    fn load(&self, stem: &str) -> Result<Option<Rc<dyn Module>>, Error> {
        self.find(stem).map(|file| Ok(self.module(open(&file)?, file, None))).transpose()
    }
}
