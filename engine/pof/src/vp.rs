//! VP archives, which mods ship their models in. They can be gigabytes, so they are streamed.

use std::io::{self, Read, Seek, SeekFrom, Write};

use adit_bytes::{Error, FileKind, Reader, text};

use crate::limits::MAX_FILE_SIZE;

const HEADER_SIZE: u64 = 16;
const ENTRY_SIZE: usize = 44;
const NAME_SIZE: usize = 32;
/// The most entries in an archive.
pub const MAX_ENTRIES: usize = 1 << 18;
/// The most folders inside one another.
pub const MAX_DEPTH: usize = 32;

/// A file of an [`Archive`], or a mark where a folder begins or ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    path: String,
    name: [u8; NAME_SIZE],
    offset: u32,
    size: u32,
    time: u32,
}

impl Entry {
    /// Its folders and name, such as `data/models/fighter.pof`.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Whether it is a file that is named as a model.
    pub fn is_model(&self) -> bool {
        self.size > 0 && self.path.to_ascii_lowercase().ends_with(".pof")
    }
}

/// The index of a VP archive, and the file that it is in.
#[derive(Debug)]
pub struct Archive<R> {
    file: R,
    version: u32,
    entries: Vec<Entry>,
}

fn invalid(error: Error) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, error)
}

fn read_at(file: &mut (impl Read + Seek), offset: u64, size: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(offset))?;
    file.take(size as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The version, and the place and length of the index.
fn header(head: &[u8], file_size: u64) -> adit_bytes::Result<(u32, u32, usize)> {
    FileKind::Vp.expect(head)?;
    let mut reader = Reader::new(head);
    let (_, version, start, count) =
        (reader.u32()?, reader.u32()?, reader.u32()?, reader.u32()? as usize);
    if count > MAX_ENTRIES {
        return Err(Error::invalid_at(
            12,
            format!("{count} entries are past the limit of {MAX_ENTRIES}"),
        ));
    }
    if u64::from(start) + (count * ENTRY_SIZE) as u64 > file_size {
        return Err(Error::invalid_at(
            8,
            "the index lies past the end, so the archive is cut short",
        ));
    }
    Ok((version, start, count * ENTRY_SIZE))
}

fn entries(mut index: Reader, file_size: u64) -> adit_bytes::Result<Vec<Entry>> {
    let (mut entries, mut folders) = (Vec::new(), Vec::<String>::new());
    while !index.is_empty() {
        let (offset, size, name) = (index.u32()?, index.u32()?, index.array::<NAME_SIZE>()?);
        let shown = text::decode_name(name.split(|&byte| byte == 0).next().unwrap_or_default());
        let path = format!("{}{shown}", folders.concat());
        match (size, &*shown) {
            (0, "..") => drop(folders.pop()),
            (0, _) if folders.len() < MAX_DEPTH => folders.push(format!("{shown}/")),
            (0, _) => return Err(index.invalid(format!("folders are more than {MAX_DEPTH} deep"))),
            _ if u64::from(offset) + u64::from(size) <= file_size => {}
            _ => return Err(index.invalid(format!("{path} lies past the end of the archive"))),
        }
        entries.push(Entry { path, name, offset, size, time: index.u32()? });
    }
    Ok(entries)
}

impl<R: Read + Seek> Archive<R> {
    /// Reads the index. A fault in it is an [`adit_bytes::Error`] inside the error.
    pub fn open(mut file: R) -> io::Result<Self> {
        let size = file.seek(SeekFrom::End(0))?;
        let head = read_at(&mut file, 0, FileKind::HEAD_SIZE)?;
        let (version, start, length) = header(&head, size).map_err(invalid)?;
        let index = read_at(&mut file, start.into(), length)?;
        let entries = entries(Reader::at_offset(&index, start as usize), size).map_err(invalid)?;
        Ok(Self { file, version, entries })
    }

    /// The entries, in stored order.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The bytes of a model.
    pub fn read(&mut self, entry: &Entry) -> io::Result<Vec<u8>> {
        if entry.size as usize > MAX_FILE_SIZE {
            return Err(io::Error::other(format!(
                "it is larger than the limit of {MAX_FILE_SIZE} bytes"
            )));
        }
        read_at(&mut self.file, entry.offset.into(), entry.size as usize)
    }

    /// Writes a copy in which each model is what `change` makes of it. Where that gives `None`, and
    /// for all other files, the bytes are kept, as are the order, the names and the times.
    pub fn rewrite(
        &mut self,
        output: &mut (impl Write + Seek),
        mut change: impl FnMut(&Entry, io::Result<Vec<u8>>) -> Option<Vec<u8>>,
    ) -> io::Result<()> {
        let word = |number: u64| {
            i32::try_from(number)
                .map(i32::to_le_bytes)
                .map_err(|_| io::Error::other("a VP archive holds only 2 GiB"))
        };
        let (mut index, mut end) = (Vec::new(), HEADER_SIZE);
        output.write_all(&[0; HEADER_SIZE as usize])?;
        for entry in self.entries.clone() {
            let changed = entry.is_model().then(|| change(&entry, self.read(&entry))).flatten();
            let size = changed.as_ref().map_or(entry.size.into(), |bytes| bytes.len() as u64);
            index.extend(
                [&word(end)?[..], &word(size)?, &entry.name, &entry.time.to_le_bytes()].concat(),
            );
            if let Some(bytes) = changed {
                output.write_all(&bytes)?;
            } else {
                self.file.seek(SeekFrom::Start(entry.offset.into()))?;
                if io::copy(&mut self.file.by_ref().take(size), output)? != size {
                    return Err(io::Error::other("the archive changed while it was read"));
                }
            }
            end += size;
        }
        output.write_all(&index)?;
        output.rewind()?;
        output.write_all(
            [*b"VPVP", self.version.to_le_bytes(), word(end)?, word(self.entries.len() as u64)?]
                .as_flattened(),
        )
    }
}
