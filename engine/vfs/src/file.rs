//! A file in a mount, and reading it.

use std::fmt::{self, Display};
use std::io::{self, Read, Write};
use std::path::Path;

use adit_bytes::{FileKind, Parsed};
use adit_formats::hog::Entry;

use crate::blob::Blob;
use crate::{Error, Mount, Result, names};

/// The largest file that is read into memory. [`File::copy_to`] has no limit.
pub const MAX_READ_SIZE: u64 = 512 << 20;

const COPY_BUFFER_SIZE: u64 = 1 << 20;

/// A file of one particular mount. Displays as its path, or as `archive:name`.
#[derive(Clone, Debug, PartialEq)]
pub struct File {
    mount: Mount,
    number: usize,
}

impl File {
    pub(crate) fn new(mount: Mount, number: usize) -> Self {
        Self { mount, number }
    }

    /// A file on disk by itself. Letter case in `path` is put right if need be.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = names::on_disk(path.as_ref()).unwrap_or_else(|| path.as_ref().to_owned());
        let label = Blob::open(&path)?.label().to_owned();
        let folder = path.parent().unwrap_or(&path).to_owned();
        let alone = Mount::of_loose_files(folder, vec![path]).files().next();
        alone.ok_or(Error::Changed { file: label })
    }

    pub(crate) fn number(&self) -> usize {
        self.number
    }

    /// Its name, spelt as stored.
    pub fn name(&self) -> &str {
        &self.mount.member(self.number).name
    }

    /// Its length in bytes, when it was mounted.
    pub fn size(&self) -> u64 {
        self.mount.member(self.number).size
    }

    /// The mount that holds it.
    pub fn mount(&self) -> &Mount {
        &self.mount
    }

    /// Where it is on disk, unless it is inside an archive.
    pub fn path(&self) -> Option<&Path> {
        self.mount.loose_path(self.number)
    }

    /// Its entry in the table, if it is in a HOG2 archive.
    pub fn entry(&self) -> Option<&Entry> {
        self.mount.directory().map(|directory| &directory.entries()[self.number])
    }

    /// What kind of file its content is.
    pub fn kind(&self) -> Result<FileKind> {
        Ok(FileKind::of(&self.head(FileKind::HEAD_SIZE)?))
    }

    /// Its first `count` bytes, or all if there are fewer.
    pub fn head(&self, count: usize) -> Result<Vec<u8>> {
        self.with_reader(|reader, size| self.fill(reader, size.min(count as u64)))
    }

    /// All its bytes.
    pub fn read(&self) -> Result<Vec<u8>> {
        self.with_reader(|reader, size| {
            let bytes = self.fill(reader, size)?;
            self.expect_end(reader)?;
            Ok(bytes)
        })
    }

    /// Reads it with `parse`. Warnings are logged, and they and any error name the file.
    pub fn parse<T>(
        &self,
        parse: impl FnOnce(&[u8]) -> adit_bytes::Result<Parsed<T>>,
    ) -> Result<T> {
        Ok(parse(&self.read()?).map_err(|cause| Error::format(self, cause))?.logged(self))
    }

    /// Writes exactly [`File::size`] bytes to `output`, a piece at a time.
    pub fn copy_to(&self, output: &mut impl Write) -> Result<()> {
        self.with_reader(|reader, mut left| {
            if left != self.size() {
                return Err(Error::Changed { file: self.to_string() });
            }
            let mut buffer = vec![0; left.min(COPY_BUFFER_SIZE) as usize];
            while left > 0 {
                let piece = &mut buffer[..left.min(COPY_BUFFER_SIZE) as usize];
                reader.read_exact(piece).map_err(|cause| Error::io(self, cause))?;
                output.write_all(piece).map_err(Error::Write)?;
                left -= piece.len() as u64;
            }
            self.expect_end(reader)
        })
    }

    fn with_reader<T>(&self, read: impl FnOnce(&mut dyn Read, u64) -> Result<T>) -> Result<T> {
        self.mount.with_reader(self.number, &self.to_string(), read)
    }

    fn fill(&self, reader: &mut dyn Read, size: u64) -> Result<Vec<u8>> {
        if size > MAX_READ_SIZE {
            return Err(Error::TooLarge { file: self.to_string(), size, limit: MAX_READ_SIZE });
        }
        let failed = |cause| Error::io(self, cause);
        let mut bytes = bytemuck::try_zeroed_vec(size as usize)
            .map_err(|()| failed(io::ErrorKind::OutOfMemory.into()))?;
        reader.read_exact(&mut bytes).map_err(failed)?;
        Ok(bytes)
    }

    /// It is this read that makes a zip verify its checksum.
    fn expect_end(&self, reader: &mut dyn Read) -> Result<()> {
        match reader.read(&mut [0]) {
            Ok(0) => Ok(()),
            Ok(_) => Err(Error::io(self, io::Error::other("it is longer than its archive says"))),
            Err(cause) => Err(Error::io(self, cause)),
        }
    }
}

impl Display for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path() {
            Some(path) => write!(f, "{}", path.display()),
            None => write!(f, "{}:{}", self.mount, adit_bytes::text::printable(self.name())),
        }
    }
}
