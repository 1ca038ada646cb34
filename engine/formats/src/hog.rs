//! HOG2, the archive format of `.hog` and `.mn3` files.
//!
//! A 68-byte header and a table of 48-byte entries are followed by the files, back to back. The
//! game finds a file by binary search over names folded to lower case, so order matters to it.

use std::cmp::Ordering;

use adit_bytes::Consequence::{Fatal, Tolerated};
use adit_bytes::{
    Error, ErrorKind, FileKind, Parsed, Place, Reader, Result, Warning, Writer, text,
};

use crate::limit::at_most;

/// The size of the header. The table starts here, and the data only after the table.
pub const HEADER_SIZE: usize = 68;
/// The most bytes in a name.
pub const MAX_NAME_LENGTH: usize = 35;
/// The most entries in an archive.
pub const MAX_ENTRIES: usize = 1_000_000;
/// The largest archive that is written: the game's offsets have 32 bits.
pub const MAX_SIZE: u64 = u32::MAX as u64;

const NAME_FIELD_SIZE: usize = MAX_NAME_LENGTH + 1;
const ENTRY_SIZE: usize = 48;
const RESERVED: [u8; 56] = [0xFF; 56];

/// One file of an archive.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// The name as stored. It may hold anything, so see [`name_fault`] before making it a path.
    pub name: String,
    /// Where its bytes start in the archive.
    pub offset: u64,
    /// Its length in bytes.
    pub size: u64,
    /// When it was last changed, in Unix seconds, or 0.
    pub modified: u32,
    stored_name: Box<[u8]>,
    /// The stored name in lower case: what the game compares.
    key: Box<[u8]>,
}

impl Entry {
    fn new(stored_name: &[u8], size: u64) -> Self {
        Self {
            name: text::decode_name(stored_name).into_owned(),
            key: stored_name.to_ascii_lowercase().into(),
            stored_name: stored_name.into(),
            offset: 0,
            size,
            modified: 0,
        }
    }

    /// The bytes of its name, which may be UTF-8 or Windows-1252.
    pub fn stored_name(&self) -> &[u8] {
        &self.stored_name
    }
    /// Its bytes, out of the whole archive.
    pub fn slice<'a>(&self, archive: &'a [u8]) -> Option<&'a [u8]> {
        archive.get(usize::try_from(self.offset).ok()?..)?.get(..usize::try_from(self.size).ok()?)
    }
}

/// The table of an archive.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Directory {
    entries: Vec<Entry>,
}

impl Directory {
    /// Reads the table of an archive that is wholly in memory.
    pub fn parse(archive: &[u8]) -> Result<Parsed<Self>> {
        Self::parse_head(archive, archive.len() as u64)
    }

    /// How many bytes [`Directory::parse_head`] needs, given at least the header.
    pub fn head_size(start: &[u8], archive_size: u64) -> Result<usize> {
        FileKind::Hog2.expect(start)?;
        let count = Reader::at_offset(&start[4..], 4).u32()?;
        let size = HEADER_SIZE as u64 + u64::from(count) * ENTRY_SIZE as u64;
        if size > archive_size {
            let cause = format!("a table of {count} entries does not fit in {archive_size} bytes");
            return Err(Error::new(ErrorKind::Truncated, Place::Byte(4), cause));
        }
        at_most(count as usize, MAX_ENTRIES, "entries", Place::Byte(4))?;
        Ok(size as usize)
    }

    /// Reads the table from the start of an archive, and checks that every file lies inside it.
    ///
    /// The warnings say where the game would fail to find a file.
    pub fn parse_head(head: &[u8], archive_size: u64) -> Result<Parsed<Self>> {
        let head_size = Self::head_size(head, archive_size)?;
        let mut reader = Reader::new(head).take(head_size)?;
        reader.bytes(8)?;
        let mut offset = u64::from(reader.u32()?);
        reader.bytes(RESERVED.len())?;
        if offset < head_size as u64 && !reader.is_empty() {
            let cause = format!(
                "the data is said to start at byte {offset}, but the table only ends at {head_size}"
            );
            return Err(Error::invalid_at(8, cause));
        }
        let mut entries = Vec::with_capacity(reader.remaining() / ENTRY_SIZE);
        while !reader.is_empty() {
            let place = Place::Byte(reader.offset());
            let entry = read_entry(&mut reader, offset)?;
            offset += entry.size;
            if offset > archive_size {
                let cause =
                    format!("cut short: it ends at byte {offset}, the archive at {archive_size}");
                let part = format!("entry {} ({})", entries.len(), text::printable(&entry.name));
                return Err(Error::new(ErrorKind::Truncated, place, cause).within(part));
            }
            entries.push(entry);
        }
        let directory = Self { entries };
        Ok(Parsed { warnings: directory.faults(), value: directory })
    }

    /// Lays out a new archive from names and sizes, in the order that the game needs.
    ///
    /// Names that are too long, unsafe, or the same but for letter case are refused.
    pub fn for_files<N: AsRef<str>>(files: impl IntoIterator<Item = (N, u64)>) -> Result<Self> {
        let stored = files.into_iter().map(|(name, size)| Ok((encode_name(name.as_ref())?, size)));
        Self::for_stored_names(stored.collect::<Result<Vec<_>>>()?)
    }

    /// Like [`Directory::for_files`], with names as bytes, so that those of an existing archive
    /// are kept exactly, however odd.
    pub fn for_stored_names<N: AsRef<[u8]>>(
        files: impl IntoIterator<Item = (N, u64)>,
    ) -> Result<Self> {
        let entries = files.into_iter().map(|(name, size)| Entry::new(name.as_ref(), size));
        let mut entries: Vec<Entry> = entries.collect();
        entries.iter().try_for_each(|entry| check_length(entry.stored_name()))?;
        at_most(entries.len(), MAX_ENTRIES, "entries", Place::Whole)?;
        entries.sort_by(|a, b| a.key.cmp(&b.key));
        if let Some([a, b]) = entries.array_windows().find(|[a, b]| a.key == b.key) {
            let cause = format!(
                "duplicate name: {:?} and {:?} are one name to the game, which ignores letter case",
                a.name, b.name
            );
            return Err(Error::new(ErrorKind::Invalid, Place::Whole, cause));
        }
        let mut offset = (HEADER_SIZE + entries.len() * ENTRY_SIZE) as u64;
        for entry in &mut entries {
            entry.offset = offset;
            offset = offset.saturating_add(entry.size);
        }
        if offset > MAX_SIZE {
            let cause = format!("{offset} bytes are more than an archive can hold ({MAX_SIZE})");
            return Err(Error::new(ErrorKind::TooLarge, Place::Whole, cause));
        }
        Ok(Self { entries })
    }

    /// The header and table. The files' bytes must follow in the order of the entries.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let head_size = HEADER_SIZE + self.entries.len() * ENTRY_SIZE;
        let mut writer = Writer::with_capacity(head_size);
        writer.bytes(b"HOG2");
        writer.count(self.entries.len(), "entries")?;
        writer.count(head_size, "bytes of table")?;
        writer.bytes(&RESERVED);
        for entry in &self.entries {
            let name = entry.stored_name();
            check_length(name)?;
            writer.bytes(name);
            writer.zeros(NAME_FIELD_SIZE - name.len());
            writer.u32(0);
            writer.u32(Writer::fit(entry.size as usize, "bytes in a file")?);
            writer.u32(entry.modified);
        }
        Ok(writer.into_bytes())
    }

    /// The entries in stored order.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The entry called `name`: the one that the game would find, or else the first.
    pub fn find(&self, name: &str) -> Option<&Entry> {
        let key = text::encode(name).to_ascii_lowercase();
        let found = self.search(&key).map(|index| &self.entries[index]);
        found.or_else(|| self.entries.iter().find(|entry| entry.name.eq_ignore_ascii_case(name)))
    }

    /// Whether the game's search for the name of entry `index` ends at that very entry.
    pub fn game_finds(&self, index: usize) -> bool {
        self.entries.get(index).is_some_and(|entry| self.search(&entry.key) == Some(index))
    }

    /// Probes in the game's order, which decides between duplicates and in unsorted tables.
    fn search(&self, key: &[u8]) -> Option<usize> {
        let mut range = 0..self.entries.len();
        while !range.is_empty() {
            let probe = (range.start + range.end - 1) / 2;
            match key.cmp(&self.entries[probe].key) {
                Ordering::Equal => return Some(probe),
                Ordering::Less => range.end = probe,
                Ordering::Greater => range.start = probe + 1,
            }
        }
        None
    }

    fn faults(&self) -> Vec<Warning> {
        let mut faults = Vec::new();
        if self.entries.is_empty() {
            faults.push((Fatal, "the archive is empty, which can crash the game".to_owned()));
        }
        if !self.entries.is_sorted_by_key(|entry| &entry.key) {
            let missed = self.entries.iter().filter(|entry| self.search(&entry.key).is_none());
            faults.push(match some_names(missed) {
                Some(names) => {
                    (Fatal, format!("the table is not sorted, so the game cannot find {names}"))
                }
                None => (
                    Tolerated,
                    "the table is not sorted, which debug builds of the game refuse".into(),
                ),
            });
        }
        let mut sorted: Vec<&Entry> = self.entries.iter().collect();
        sorted.sort_by_key(|entry| &entry.key);
        let repeated = sorted.chunk_by(|a, b| a.key == b.key).filter(|same| same.len() > 1);
        if let Some(names) = some_names(repeated.map(|same| same[0])) {
            faults.push((
                Tolerated,
                format!("duplicate names, of which only one copy is used: {names}"),
            ));
        }
        let unended = self.entries.iter().filter(|entry| entry.key.len() > MAX_NAME_LENGTH);
        if let Some(names) = some_names(unended) {
            faults.push((
                Fatal,
                format!("names of 36 bytes, one more than the game can hold: {names}"),
            ));
        }
        let warning = |(consequence, fault)| Warning::new(Place::Whole, fault).causing(consequence);
        faults.into_iter().map(warning).collect()
    }
}

fn some_names<'a>(mut entries: impl Iterator<Item = &'a Entry>) -> Option<String> {
    const MOST_SHOWN: usize = 3;
    let shown: Vec<_> =
        entries.by_ref().take(MOST_SHOWN).map(|entry| text::printable(&entry.name)).collect();
    match entries.count() {
        _ if shown.is_empty() => None,
        0 => Some(shown.join(", ")),
        others => Some(format!("{} and {others} more", shown.join(", "))),
    }
}

fn read_entry(reader: &mut Reader<'_>, offset: u64) -> Result<Entry> {
    let name = reader.bytes(NAME_FIELD_SIZE)?.split(|&byte| byte == 0).next().unwrap_or_default();
    let _flags = reader.u32()?;
    let (size, modified) = (reader.u32()?.into(), reader.u32()?);
    Ok(Entry { offset, modified, ..Entry::new(name, size) })
}

/// The bytes under which a new file called `name` is stored, if it is a bare name.
pub fn encode_name(name: &str) -> Result<Vec<u8>> {
    match name_fault(name) {
        None => Ok(text::encode(name).into_owned()),
        Some(fault) => {
            Err(Error::new(ErrorKind::Invalid, Place::Whole, format!("the name {name:?} {fault}")))
        }
    }
}

fn check_length(stored_name: &[u8]) -> Result<()> {
    if stored_name.len() <= MAX_NAME_LENGTH {
        return Ok(());
    }
    let cause = format!(
        "the name {:?} is too long: {} bytes, where an archive allows {MAX_NAME_LENGTH}",
        text::decode_name(stored_name),
        stored_name.len()
    );
    Err(Error::new(ErrorKind::TooLarge, Place::Whole, cause))
}

/// Why `name` is not a bare file name, if it is not. Such a name could lead out of a folder.
pub fn name_fault(name: &str) -> Option<&'static str> {
    if name.is_empty() {
        Some("is empty")
    } else if name.contains(['/', '\\', ':']) {
        Some("has a folder or drive in it")
    } else if name.trim_matches(['.', ' ']).is_empty() {
        Some("stands for a folder")
    } else if name.contains(|character: char| character.is_ascii_control()) {
        Some("has a control character in it")
    } else {
        None
    }
}

/// Makes a whole archive in memory. The same files give the same bytes, in whatever order.
pub fn pack<N: AsRef<str>, B: AsRef<[u8]>>(
    files: impl IntoIterator<Item = (N, B)>,
) -> Result<Vec<u8>> {
    let files: Vec<(N, B)> = files.into_iter().collect();
    let contents: std::collections::HashMap<&str, &[u8]> =
        files.iter().map(|(name, bytes)| (name.as_ref(), bytes.as_ref())).collect();
    let sizes = files.iter().map(|(name, bytes)| (name, bytes.as_ref().len() as u64));
    let directory = Directory::for_files(sizes)?;
    let mut archive = directory.to_bytes()?;
    for entry in directory.entries() {
        archive.extend_from_slice(contents[entry.name.as_str()]);
    }
    Ok(archive)
}
