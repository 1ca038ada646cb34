//! Bytes that can be read at any offset, on disk or in memory.

use std::borrow::Cow;
use std::fs;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use crate::{Error, Result};

pub(crate) struct Blob {
    label: String,
    size: u64,
    store: Store,
}

enum Store {
    Disk { file: Mutex<fs::File>, modified: Option<SystemTime> },
    Memory(Cow<'static, [u8]>),
}

impl Blob {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let label = path.display().to_string();
        let failed = |cause| Error::io(&label, cause);
        // Looked at first, because opening a pipe could wait for ever.
        let facts = fs::metadata(path).map_err(failed)?;
        if !facts.is_file() {
            let cause = if facts.is_dir() { "it is a folder" } else { "it is a pipe or a device" };
            return Err(failed(io::Error::other(cause)));
        }
        let file = fs::File::open(path).map_err(failed)?;
        let facts = file.metadata().map_err(failed)?;
        let store = Store::Disk { file: Mutex::new(file), modified: facts.modified().ok() };
        Ok(Self { label, size: facts.len(), store })
    }

    pub(crate) fn in_memory(label: String, bytes: Cow<'static, [u8]>) -> Self {
        Self { label, size: bytes.len() as u64, store: Store::Memory(bytes) }
    }

    pub(crate) fn label(&self) -> &str {
        &self.label
    }

    pub(crate) fn size(&self) -> u64 {
        self.size
    }

    /// The first `size` bytes, or all if there are fewer.
    pub(crate) fn head(&self, size: usize) -> Result<Vec<u8>> {
        let mut head = vec![0; self.size.min(size as u64) as usize];
        self.read_at(0, &mut head)?;
        Ok(head)
    }

    /// Fills `buffer` from a range that lay inside the blob when it was opened.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        match &self.store {
            Store::Memory(bytes) => {
                buffer.copy_from_slice(&bytes[offset as usize..][..buffer.len()]);
                Ok(())
            }
            Store::Disk { file, modified } => {
                let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
                let read = file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(buffer));
                // Looked at afterwards, so that a change during the read is caught too.
                let now = file.metadata().map_err(|cause| Error::io(&self.label, cause))?;
                if now.len() != self.size || now.modified().ok() != *modified {
                    return Err(Error::Changed { file: self.label.clone() });
                }
                read.map_err(|cause| Error::io(&self.label, cause))
            }
        }
    }
}

/// Reads a blob in sequence, with a position of its own.
pub(crate) struct Cursor {
    blob: Arc<Blob>,
    position: u64,
}

impl Cursor {
    pub(crate) fn new(blob: Arc<Blob>, position: u64) -> Self {
        Self { blob, position }
    }
}

impl Read for Cursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.blob.size.saturating_sub(self.position).min(buffer.len() as u64);
        if count > 0 {
            let filled = &mut buffer[..count as usize];
            self.blob.read_at(self.position, filled).map_err(io::Error::other)?;
            self.position += count;
        }
        Ok(count as usize)
    }
}

impl Seek for Cursor {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let position = match target {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.blob.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
