//! The files that modules have open: message files from the mounts, and saved state.

use std::collections::BTreeMap;
use std::path::PathBuf;

use adit_bytes::text;
use adit_script::{Context, MOST_SCRIPT_MEMORY, Search};
use adit_vfs::{File, names};

use serde::{Deserialize, Serialize};

use crate::host::{Home, Host};

/// Real modules have one open at a time.
const MOST_FILES: usize = 64;

/// What a module holds as `void *`. It is only a number, so a stale one does no harm.
pub(crate) type FileHandle = u64;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct OpenFile {
    #[serde(with = "serde_bytes")]
    pub(crate) bytes: Vec<u8>,
    pub(crate) position: usize,
    pub(crate) is_text: bool,
    pub(crate) is_writable: bool,
    /// Whether a read or write could not be done in full.
    pub(crate) has_failed: bool,
    /// The name under which it can be opened again once it is closed.
    kept_as: Option<String>,
}

impl OpenFile {
    pub(crate) fn reading(bytes: Vec<u8>) -> Self {
        Self { bytes, ..Self::default() }
    }

    pub(crate) fn writing() -> Self {
        Self { is_writable: true, ..Self::default() }
    }

    pub(crate) fn rest(&self) -> &[u8] {
        &self.bytes[self.position..]
    }

    /// Takes up to `count` bytes.
    pub(crate) fn read(&mut self, count: usize) -> &[u8] {
        let (start, count) = (self.position, count.min(self.rest().len()));
        self.position += count;
        &self.bytes[start..self.position]
    }

    /// Takes a line of a text file, or a string with its NUL from a binary one.
    pub(crate) fn read_string(&mut self) -> &[u8] {
        let ends: &[u8] = if self.is_text { b"\r\n" } else { b"\0" };
        let rest = self.rest();
        let length = rest.iter().position(|byte| ends.contains(byte)).unwrap_or(rest.len());
        let ending = if rest[length..].starts_with(b"\r\n") { 2 } else { 1 };
        &self.read(length + ending)[..length]
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Files {
    open: BTreeMap<FileHandle, OpenFile>,
    opened: u32,
    /// What modules have written. It never reaches the disk.
    written: BTreeMap<String, serde_bytes::ByteBuf>,
}

impl Files {
    pub(crate) fn add(&mut self, file: OpenFile) -> FileHandle {
        self.opened = self.opened.wrapping_add(1).max(1);
        self.open.insert(self.opened.into(), file);
        self.opened.into()
    }

    pub(crate) fn close(&mut self, handle: FileHandle) -> Option<OpenFile> {
        let file = self.open.remove(&handle)?;
        self.written.extend(file.kept_as.clone().map(|name| (name, file.bytes.clone().into())));
        Some(file)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.open.is_empty() && self.written.is_empty()
    }

    /// Whether modules could have left it so.
    pub(crate) fn is_sound(&self) -> bool {
        self.open.len() + self.written.len() <= MOST_FILES
            && self.open.values().all(|file| file.position <= file.bytes.len())
    }

    fn size(&self) -> usize {
        let open = self.open.values().map(|file| file.bytes.len());
        open.chain(self.written.values().map(|bytes| bytes.len())).sum()
    }
}

impl Host<'_> {
    pub(crate) fn with_file<T>(
        &self,
        handle: FileHandle,
        act: impl FnOnce(&mut OpenFile) -> T,
    ) -> Option<T> {
        let result = self.home.common.files.borrow_mut().open.get_mut(&handle).map(act);
        if result.is_none() {
            self.complain("used a file that is not open");
        }
        result
    }

    fn complain(&self, what: &str) {
        self.home.complain(&self.cx, what);
    }

    pub(crate) fn read_exactly(&self, handle: FileHandle, count: usize) -> Option<Vec<u8>> {
        let bytes = self.with_file(handle, |file| {
            file.has_failed |= file.rest().len() < count;
            file.read(count).to_vec()
        })?;
        if bytes.len() < count {
            self.complain("read past the end of a file, and got zeros");
            return None;
        }
        Some(bytes)
    }

    pub(crate) fn read_array<const N: usize>(&self, handle: FileHandle) -> Option<[u8; N]> {
        self.read_exactly(handle, N)?.try_into().ok()
    }

    pub(crate) fn write(&self, handle: FileHandle, bytes: &[u8]) -> Option<()> {
        let has_room = self.home.common.files.borrow().size() + bytes.len() <= MOST_SCRIPT_MEMORY;
        let is_written = self.with_file(handle, |file| {
            let can = has_room && file.is_writable;
            if can {
                file.bytes.extend_from_slice(bytes);
                file.position = file.bytes.len();
            }
            file.has_failed |= !can;
            can
        })?;
        if !is_written {
            self.complain("wrote to a file that is read-only or too large");
        }
        is_written.then_some(())
    }

    /// Opens a file with a mode of `fopen`.
    pub(crate) fn open(&self, name: &str, mode: &str) -> Option<FileHandle> {
        let (key, mut files) =
            (names::fold(names::bare(name)), self.home.common.files.borrow_mut());
        let is_full = files.open.len() + files.written.len() >= MOST_FILES;
        if is_full || files.size() > MOST_SCRIPT_MEMORY {
            self.complain("has too many files open");
            return None;
        }
        let is_text = mode.contains('t');
        let file = if mode.contains(['w', 'a']) {
            self.complain(&format!(
                "writes {name}, which is kept in memory and in saved games, not on disk"
            ));
            let bytes = files
                .written
                .remove(&key)
                .filter(|_| mode.contains('a'))
                .unwrap_or_default()
                .into_vec();
            OpenFile { position: bytes.len(), bytes, kept_as: Some(key), ..OpenFile::writing() }
        } else {
            let bytes = files
                .written
                .get(&key)
                .map(|bytes| bytes.to_vec())
                .or_else(|| self.home.contents(&self.cx, name))?;
            // Modules expect the game's encoding, whatever an editor has saved the file in.
            OpenFile::reading(if is_text {
                text::encode(&text::decode(&bytes)).into()
            } else {
                bytes
            })
        };
        Some(files.add(OpenFile { is_text, ..file }))
    }
}

impl Home {
    fn complain(&self, cx: &Context, what: &str) {
        cx.host.warn_once(&format!("{} {what}", self.file));
    }

    /// The bytes of a file that the module asks for.
    pub(crate) fn contents(&self, cx: &Context, name: &str) -> Option<Vec<u8>> {
        let file = self.find(cx, Some(names::bare(name)).filter(|name| !name.contains(':'))?)?;
        if file.size() > MOST_SCRIPT_MEMORY as u64 {
            self.complain(cx, &format!("cannot open {file}, which is too large"));
            return None;
        }
        file.read().map_err(|error| cx.host.warn_once(&error.to_string())).ok()
    }

    fn find(&self, cx: &Context, name: &str) -> Option<File> {
        let vfs = cx.world.data().vfs();
        let folders = self.common.folders.borrow();
        if names::same(name, &format!("{}.msg", self.stem)) {
            let mut search = Search::new(self.level.as_deref().unwrap_or(name), vfs);
            let mut places = folders.iter().map(PathBuf::as_path).map(Some).chain([None]);
            let found = places.find_map(|folder| {
                search.beside = folder;
                search.messages(&self.file)
            });
            if found.is_none() {
                self.complain(
                    cx,
                    &format!("finds no {name}, so any messages that it has are missing"),
                );
            }
            return found;
        }
        let own = self.file.path().and_then(|path| path.parent());
        let mut near = own.into_iter().chain(folders.iter().map(PathBuf::as_path));
        let in_folder =
            |folder: &std::path::Path| File::open(names::on_disk(&folder.join(name))?).ok();
        let packed = self.file.mount().find(name);
        // Outside the mounts, a module gets its texts and nothing else.
        let is_text = ["msg", "str"].iter().any(|extension| names::has_extension(name, extension));
        packed.or_else(|| vfs.find(name)).or_else(|| is_text.then(|| near.find_map(in_folder))?)
    }
}
