//! From bytes to a level.

use adit_bytes::{Context, Error, ErrorKind, FileKind, Parsed, Place, Reader, Result, Warning};

use super::chunks::{self, Body, Chunk, Kind, Tag};
use super::codec::Input;
use super::{MAGIC, lightmaps, objects};
use crate::Level;

impl Level {
    /// The oldest version whose terrain the game can still read.
    pub const OLDEST_VERSION: u32 = 15;
    /// The size of the largest file that is read.
    pub const MAX_FILE_SIZE: usize = 64 << 20;
    /// The most memory that a level's data may unpack to.
    pub const MAX_MEMORY: usize = 128 << 20;
    /// The most portals that a room in a file may have. Faces can name only the first 128.
    pub const MAX_PORTALS: usize = 1024;

    /// Reads a `.d3l` file and [validates](Level::validate) it.
    ///
    /// Values are kept as stored, except that those of old versions are brought up to date, and
    /// that a room's indices which name nothing are made harmless, with a warning.
    pub fn parse(bytes: &[u8]) -> Result<Parsed<Self>> {
        let (version, mut reader) = read_header(bytes)?;
        let chunks = chunks::split(&mut reader, false)?;
        let mut loader = Loader {
            level: Level { version, ..Level::default() },
            input: Input::new(Reader::new(&[]), version),
            warnings: age_warnings(version),
        };
        loader.read_all(chunks::LEVEL, &chunks)?;
        let Loader { mut level, mut warnings, .. } = loader;
        if !chunks.iter().any(|chunk| chunk.tag == chunks::ROOMS) {
            let cause = "the file ends without a ROOM chunk";
            return Err(Error::new(ErrorKind::Truncated, Place::Byte(bytes.len()), cause));
        }
        if !reader.is_empty() {
            let message = if chunks::is_cut_editor_state(&reader) {
                "chunk EDIT, which only the editor reads, is cut short".to_owned()
            } else {
                format!("{} bytes of filler follow the last chunk", reader.remaining())
            };
            warnings.push(Warning::new(Place::Byte(reader.offset()), message));
        }
        if version < 103 {
            objects::upgrade_triggers(&mut level);
        }
        warnings.append(&mut level.source.strays.warnings);
        warnings.extend(level.validate()?);
        level.source.bytes = Some(bytes.into());
        Ok(Parsed { value: level, warnings })
    }
}

/// The version, and a reader at the first chunk.
pub(super) fn read_header(bytes: &[u8]) -> Result<(u32, Reader<'_>)> {
    let mut reader = Reader::new(bytes);
    if !bytes.starts_with(&MAGIC) {
        return Err(FileKind::mismatch(bytes, FileKind::Level));
    }
    if bytes.len() > Level::MAX_FILE_SIZE {
        let cause = format!("a level may be at most {} MiB", Level::MAX_FILE_SIZE >> 20);
        return Err(Error::new(ErrorKind::TooLarge, Place::Whole, cause));
    }
    reader.bytes(MAGIC.len())?;
    let (offset, version) = (reader.offset(), reader.u32()?);
    let (oldest, newest) = (Level::OLDEST_VERSION, Level::NEWEST_VERSION);
    if !(oldest..=newest).contains(&version) {
        let version = version.cast_signed();
        let cause =
            format!("version {version} is not one the game can load ({oldest} to {newest})");
        return Err(Error::new(ErrorKind::Unsupported, Place::Byte(offset), cause));
    }
    Ok((version, reader))
}

fn age_warnings(version: u32) -> Vec<Warning> {
    let losses = [(17, "the kinds of its objects"), (102, "its terrain textures")];
    let lost = losses.into_iter().filter(|&(since, _)| version < since);
    let message = |what| format!("version {version} is so old that the game loses {what}");
    lost.map(|(_, what)| Warning::new(Place::Whole, message(what))).collect()
}

struct Loader<'a> {
    level: Level,
    input: Input<'a>,
    warnings: Vec<Warning>,
}

impl<'a> Loader<'a> {
    fn read_all(&mut self, kinds: &[Kind], chunks: &[Chunk<'a>]) -> Result<()> {
        for (position, chunk) in chunks.iter().enumerate() {
            let comes_later =
                |tag: Tag| chunks[position + 1..].iter().any(|later| later.tag == tag);
            self.input.reader = chunk.payload.clone();
            if chunk.tag == chunks::OLD_LIGHTMAPS {
                lightmaps::read_old(&mut self.level, &mut self.input).within(|| chunk.tag)?;
            }
            let Some(kind) = kinds.iter().find(|kind| kind.tag == chunk.tag) else { continue };
            if comes_later(chunk.tag) {
                self.warn(chunk, "occurs again later; only the last is used");
                continue;
            }
            if let Some(needed) = kind.after.iter().map(|&&tag| Tag(tag)).find(|&t| comes_later(t))
            {
                self.warn(chunk, &format!("comes before {needed}, which the game needs first"));
            }
            match self.read(kind) {
                Err(error) if kind.is_dispensable => {
                    self.warn(chunk, &format!("is damaged and was left unread ({error})"));
                }
                outcome => outcome.within(|| chunk.tag)?,
            }
        }
        Ok(())
    }

    fn read(&mut self, kind: &Kind) -> Result<()> {
        match kind.body {
            Body::Data(read, _) => read(&mut self.level, &mut self.input),
            Body::Nested(kinds) => {
                let chunks = chunks::split(&mut self.input.reader, true)?;
                if chunks.last().is_none_or(|last| last.tag != chunks::TERRAIN_END) {
                    let message = "the terrain has no TEND chunk, so the game will read past it";
                    self.warnings.push(Warning::new(Place::Byte(self.input.offset()), message));
                }
                self.read_all(kinds, &chunks)
            }
        }
    }

    fn warn(&mut self, chunk: &Chunk, what: &str) {
        let place = Place::Byte(chunk.payload.offset());
        self.warnings.push(Warning::new(place, format!("{} {what}", chunk.tag)));
    }
}
