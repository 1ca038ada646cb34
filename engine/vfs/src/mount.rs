//! One place that holds files: a folder, a HOG2 archive or a zip.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::{self, Debug, Display};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use adit_bytes::{FileKind, Parsed, Place, Warning};
use adit_formats::hog::Directory;

use crate::blob::{Blob, Cursor};
use crate::zipped::Zipped;
use crate::{Error, File, MAX_READ_SIZE, Result, names};

/// A folder, HOG2 archive or zip, with its files indexed by name. Displays as its path.
#[derive(Clone)]
pub struct Mount(Arc<Contents>);

struct Contents {
    label: String,
    name: String,
    path: Option<PathBuf>,
    store: Store,
    members: Vec<Member>,
    /// By name in ASCII lower case, as the game compares.
    by_name: HashMap<String, usize>,
    /// Names with other letters, fully folded: tried when the game's way finds nothing.
    by_accented_name: HashMap<String, usize>,
    warnings: Vec<Warning>,
    container: Option<File>,
}

#[derive(Clone)]
pub(crate) struct Member {
    pub(crate) name: String,
    pub(crate) size: u64,
}

enum Store {
    Folder(Vec<PathBuf>),
    Hog(Arc<Blob>, Directory),
    Zip(Zipped),
}

impl Mount {
    /// Opens a folder, or an archive of whichever kind its content is.
    ///
    /// As in the game, the files of a folder are those directly in it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = names::on_disk(path.as_ref()).unwrap_or_else(|| path.as_ref().to_owned());
        if !path.is_dir() {
            return Self::of_blob(Blob::open(&path)?, names::of_path(&path), Some(path));
        }
        let listing = path.read_dir().map_err(|cause| Error::io(path.display(), cause))?;
        let mut paths: Vec<PathBuf> = listing.flatten().map(|entry| entry.path()).collect();
        paths.sort();
        Ok(Self::of_loose_files(path, paths))
    }

    /// Opens an archive that is in memory, under the file name `name`.
    pub fn from_bytes(name: &str, bytes: impl Into<Cow<'static, [u8]>>) -> Result<Self> {
        Self::of_blob(Blob::in_memory(name.to_owned(), bytes.into()), name.to_owned(), None)
    }

    /// Opens an archive that is a file of another mount.
    pub fn from_file(file: &File) -> Result<Self> {
        match file.path() {
            Some(path) => Self::open(path),
            None => {
                let blob = Blob::in_memory(file.to_string(), file.read()?.into());
                let mut mount = Self::of_blob(blob, file.name().to_owned(), None)?;
                if let Some(contents) = Arc::get_mut(&mut mount.0) {
                    contents.container = Some(file.clone());
                }
                Ok(mount)
            }
        }
    }

    pub(crate) fn of_loose_files(folder: PathBuf, paths: Vec<PathBuf>) -> Self {
        let files = paths.into_iter().filter_map(|path| {
            let size = path.metadata().ok().filter(|facts| facts.is_file())?.len();
            Some((Member { name: names::of_path(&path), size }, path))
        });
        let (members, paths) = files.unzip();
        let (label, name) = (folder.display().to_string(), names::of_path(&folder));
        Self::index(label, name, Some(folder), Store::Folder(paths), members, Vec::new())
    }

    fn of_blob(blob: Blob, name: String, path: Option<PathBuf>) -> Result<Self> {
        let (label, blob) = (blob.label().to_owned(), Arc::new(blob));
        let start = blob.head(FileKind::HEAD_SIZE)?;
        if FileKind::of(&start) == FileKind::Zip {
            let (zipped, members) = Zipped::open(&blob)?;
            return Ok(Self::index(label, name, path, Store::Zip(zipped), members, Vec::new()));
        }
        let damaged = |cause| Error::format(&label, cause);
        let head = blob.head(Directory::head_size(&start, blob.size()).map_err(damaged)?)?;
        let Parsed { value: directory, warnings } =
            Directory::parse_head(&head, blob.size()).map_err(damaged)?;
        let members = directory.entries().iter();
        let members = members.map(|e| Member { name: e.name.clone(), size: e.size }).collect();
        Ok(Self::index(label, name, path, Store::Hog(blob, directory), members, warnings))
    }

    fn index(
        label: String,
        name: String,
        path: Option<PathBuf>,
        store: Store,
        members: Vec<Member>,
        mut warnings: Vec<Warning>,
    ) -> Self {
        let mut by_name = HashMap::with_capacity(members.len());
        for (number, member) in members.iter().enumerate() {
            let used = by_name.entry(member.name.to_ascii_lowercase()).or_insert(number);
            match &store {
                _ if *used == number => {}
                Store::Hog(_, directory) if directory.game_finds(number) => *used = number,
                Store::Hog(..) => {}
                Store::Folder(_) | Store::Zip(_) => {
                    let (used, hidden) = (&members[*used].name, &member.name);
                    let message = format!("{used} hides {hidden}, which has the same name");
                    warnings.push(Warning::new(Place::Whole, message));
                }
            }
        }
        let accented = members.iter().rev().filter(|member| !member.name.is_ascii());
        let by_accented_name = accented
            .map(|member| (names::fold(&member.name), by_name[&member.name.to_ascii_lowercase()]))
            .collect();
        log::debug!("opened {label}: {} files", members.len());
        Self(Arc::new(Contents {
            label,
            name,
            path,
            store,
            members,
            by_name,
            by_accented_name,
            warnings,
            container: None,
        }))
    }

    pub(crate) fn zipped(&self) -> Option<&Zipped> {
        if let Store::Zip(zipped) = &self.0.store { Some(zipped) } else { None }
    }

    /// One folder of this zip.
    pub(crate) fn part(&self, folder: &str, zipped: Zipped, members: &[usize]) -> Self {
        let members = members.iter().map(|&number| self.member(number).clone()).collect();
        let label = format!("{self}:{}", adit_bytes::text::printable(folder));
        let (name, path) = (self.name().to_owned(), self.0.path.clone());
        Self::index(label, name, path, Store::Zip(zipped), members, Vec::new())
    }

    /// The file that it is, if it is an archive inside another.
    pub fn container(&self) -> Option<&File> {
        self.0.container.as_ref()
    }

    /// What mounting this puts on the stack, from the bottom up: for a zip, the archives inside it
    /// and then its other files; for anything else, just itself.
    pub fn layers(&self) -> Result<Vec<Mount>> {
        self.inner_archives()?.into_iter().chain([Ok(self.clone())]).collect()
    }

    /// Each archive inside a zip, or why it cannot be opened.
    pub fn inner_archives(&self) -> Result<Vec<Result<Mount>>> {
        let is_archive = |file: &File| {
            ["mn3", "hog"].iter().any(|extension| names::has_extension(file.name(), extension))
        };
        let inner: Vec<File> = self.files().filter(|f| self.is_zip() && is_archive(f)).collect();
        let size = inner.iter().map(File::size).fold(0, u64::saturating_add);
        if size > MAX_READ_SIZE {
            return Err(Error::TooLarge { file: self.to_string(), size, limit: MAX_READ_SIZE });
        }
        Ok(inner.iter().map(Self::from_file).collect())
    }

    /// Its own file name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Where it is on disk, unless it is in memory or inside another archive.
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// Whether it is a folder.
    pub fn is_folder(&self) -> bool {
        matches!(self.0.store, Store::Folder(_))
    }

    /// Whether it is a zip archive.
    pub fn is_zip(&self) -> bool {
        matches!(self.0.store, Store::Zip(_))
    }

    /// The table, if it is a HOG2 archive.
    pub fn directory(&self) -> Option<&Directory> {
        match &self.0.store {
            Store::Hog(_, directory) => Some(directory),
            Store::Folder(_) | Store::Zip(_) => None,
        }
    }

    /// What is odd about it, such as an order that the game cannot search. Nothing is logged.
    pub fn warnings(&self) -> &[Warning] {
        &self.0.warnings
    }

    /// Every file in stored order, duplicates included.
    pub fn files(&self) -> impl ExactSizeIterator<Item = File> {
        (0..self.0.members.len()).map(|number| File::new(self.clone(), number))
    }

    /// The files in stored order, without the duplicates that [`Mount::find`] passes over.
    pub fn distinct_files(&self) -> impl Iterator<Item = File> {
        let members = self.0.members.iter().enumerate();
        let used = members.filter(|(number, member)| self.number(&member.name) == Some(*number));
        used.map(|(number, _)| File::new(self.clone(), number))
    }

    /// The file called `name`, in any letter case. Any folders in front of the name are ignored.
    pub fn find(&self, name: &str) -> Option<File> {
        let number = self.number(name).or_else(|| self.number(names::bare(name)))?;
        Some(File::new(self.clone(), number))
    }

    fn number(&self, name: &str) -> Option<usize> {
        let accented = || self.0.by_accented_name.get(&names::fold(name));
        self.0.by_name.get(&name.to_ascii_lowercase()).or_else(accented).copied()
    }

    pub(crate) fn member(&self, number: usize) -> &Member {
        &self.0.members[number]
    }

    pub(crate) fn loose_path(&self, number: usize) -> Option<&Path> {
        match &self.0.store {
            Store::Folder(paths) => Some(&paths[number]),
            Store::Hog(..) | Store::Zip(_) => None,
        }
    }

    /// Calls `read` with the bytes of a member, and how many there should be.
    pub(crate) fn with_reader<T>(
        &self,
        number: usize,
        label: &str,
        read: impl FnOnce(&mut dyn Read, u64) -> Result<T>,
    ) -> Result<T> {
        let size = self.member(number).size;
        match &self.0.store {
            Store::Folder(paths) => {
                let blob = Arc::new(Blob::open(&paths[number])?);
                read(&mut Cursor::new(Arc::clone(&blob), 0), blob.size())
            }
            Store::Hog(blob, directory) => {
                let offset = directory.entries()[number].offset;
                read(&mut Cursor::new(Arc::clone(blob), offset).take(size), size)
            }
            Store::Zip(zipped) => zipped.with_reader(number, label, |bytes| read(bytes, size)),
        }
    }
}

/// Two mounts are equal if one is a clone of the other.
impl PartialEq for Mount {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Display for Mount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.label)
    }
}

impl Debug for Mount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Mount").field(&self.0.label).finish()
    }
}
