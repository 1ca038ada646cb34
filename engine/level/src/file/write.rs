//! From a level to bytes.
//!
//! Every chunk is encoded from the typed data. For the editors' own files that already gives the
//! original bytes. Where it does not, the original is read and encoded again: whatever differs
//! between the two encodings is an edit, and the rest of the original is kept.

use adit_bytes::{Context, Error, ErrorKind, Place, Reader, Result};

use super::MAGIC;
use super::chunks::{self, Body, Chunk, Kind, Read, Tag, Write};
use super::codec::{Input, Output, unwritable};
use super::read::read_header;
use crate::{BoaChunk, Level};

const ALIGNMENT: usize = 4;

impl Level {
    /// Writes a `.d3l` file, after [validating](Level::validate) the level.
    ///
    /// A level that was read comes back byte for byte, apart from what was edited. Versions before
    /// 112 are only ever copied: once edited, such a level is saved as [`Level::EDITOR_VERSION`].
    /// Nothing is recomputed, so an edit of the geometry leaves the checksums stale.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.validate()?;
        if self.version > Self::NEWEST_VERSION {
            let cause = format!("the game cannot load version {}", self.version);
            return Err(Error::new(ErrorKind::Unsupported, Place::Whole, cause));
        }
        let source = self.source.bytes.as_deref();
        if self.version >= BoaChunk::FIRST_VERSION {
            self.check_that_version_holds_all(self.version)?;
            return self.write_file(self.version, source);
        }
        self.check_that_version_holds_all(Self::EDITOR_VERSION)?;
        let upgraded = self.write_file(Self::EDITOR_VERSION, None)?;
        let Some(source) = source else { return Ok(upgraded) };
        let original = Self::parse(source)?.value;
        let is_unchanged = original.version == self.version
            && original.write_file(Self::EDITOR_VERSION, None)? == upgraded;
        Ok(if is_unchanged { source.to_vec() } else { upgraded })
    }

    /// The level without the file that it was read from, which frees that memory. It is then
    /// written as a level built in memory is: no unknown chunks, and zeros in unused bytes.
    #[must_use]
    pub fn detached(self) -> Self {
        Self { source: Default::default(), ..self }
    }

    fn check_that_version_holds_all(&self, version: u32) -> Result<()> {
        let newer_fields = [
            (132, !self.force_fields[2].texture.is_empty(), "a third force field"),
            (131, self.info.powerups_ignore_wind, "powerups that ignore wind"),
            (127, self.info.ceiling != crate::terrain::MAX_HEIGHT, "a ceiling height"),
            (122, self.info.always_test_ceiling, "a ceiling that applies indoors"),
        ];
        match newer_fields.into_iter().find(|&(since, is_set, _)| is_set && version < since) {
            Some((since, _, what)) => {
                Err(unwritable(format!("storing {what} needs version {since}")))
            }
            None => Ok(()),
        }
    }

    fn write_file(&self, version: u32, source: Option<&[u8]>) -> Result<Vec<u8>> {
        const ROOM_TO_GROW: usize = 1 << 16;
        let mut output = Output::new(version, source.map_or(0, <[u8]>::len) + ROOM_TO_GROW);
        output.bytes(&MAGIC);
        output.u32(version);
        let original = source.map(read_header).transpose()?;
        let original = original.filter(|&(stored, _)| stored == version).map(|(_, body)| body);
        Saver { level: self, version }.write_all(chunks::LEVEL, original, false, &mut output)?;
        Ok(output.writer.into_bytes())
    }
}

struct Saver<'a> {
    level: &'a Level,
    version: u32,
}

impl Saver<'_> {
    /// Writes the chunks of `original` in their order, and new ones where the editors put them.
    fn write_all(
        &self,
        kinds: &[Kind],
        mut original: Option<Reader>,
        nested: bool,
        output: &mut Output,
    ) -> Result<()> {
        let chunks = original.as_mut().map_or(Ok(Vec::new()), |it| chunks::split(it, nested))?;
        let mut plan: Vec<(Tag, Option<&Chunk>)> =
            chunks.iter().map(|chunk| (chunk.tag, Some(chunk))).collect();
        let mut next = 0;
        for kind in kinds {
            let is_own = |tag| tag == kind.tag || (tag, kind.tag) == LIGHTMAP_TAGS;
            let last = plan.iter().rposition(|&(tag, _)| is_own(tag));
            next = last.map_or(next, |last| next.max(last + 1));
            let is_new = !plan.iter().any(|&(tag, _)| tag == kind.tag);
            if is_new
                && (kind.is_needed)(self.level)
                && (original.is_none() || self.is_set(kind)?)
            {
                plan.insert(next, (kind.tag, None));
                next += 1;
            }
        }
        for (position, &(tag, chunk)) in plan.iter().enumerate() {
            let kind = kinds.iter().find(|kind| kind.tag == tag);
            let is_hidden = plan[position + 1..].iter().any(|&(later, _)| later == tag);
            match (kind, chunk) {
                (Some(kind), _) if !is_hidden => self.write(kind, chunk, output).within(|| tag)?,
                // It would take the place of the chunk that is being removed.
                (Some(kind), _) if self.is_removed(kind, &chunks) => {}
                (_, Some(chunk)) => frame(tag, &[chunk.payload.rest()], output)?,
                (_, None) => {}
            }
        }
        output.bytes(original.map_or(&[], |filler| filler.rest()));
        Ok(())
    }

    /// Whether the level differs from one that was read without this chunk.
    fn is_set(&self, kind: &Kind) -> Result<bool> {
        let mut without = Level::default();
        if kind.tag == chunks::LIGHTMAPS {
            // An `LMAP` chunk may have supplied them.
            let source = self.level.source.bytes.as_deref().unwrap_or_default();
            without.lightmaps = Level::parse(source)?.value.lightmaps;
        }
        match kind.body {
            Body::Data(_, write) => {
                Ok(self.encode(write, self.level)? != self.encode(write, &without)?)
            }
            Body::Nested(_) => Ok(self.level.terrain != without.terrain),
        }
    }

    fn is_removed(&self, kind: &Kind, chunks: &[Chunk]) -> bool {
        let last = chunks.iter().rfind(|chunk| chunk.tag == kind.tag);
        let (Body::Data(read, _), Some(last)) = (&kind.body, last) else { return false };
        let was_needed = |(before, _)| (kind.is_needed)(&before);
        !(kind.is_needed)(self.level)
            && self.decode(*read, last.payload.rest()).is_some_and(was_needed)
    }

    fn write(&self, kind: &Kind, chunk: Option<&Chunk>, output: &mut Output) -> Result<()> {
        let likely_size = chunk.map_or(0, |chunk| chunk.payload.remaining());
        let (read, write) = match kind.body {
            Body::Data(read, write) => (read, write),
            Body::Nested(kinds) => {
                let mut inner = Output::new(self.version, likely_size);
                self.write_all(kinds, chunk.map(|chunk| chunk.payload.clone()), true, &mut inner)?;
                return frame(kind.tag, &[&inner.writer.into_bytes()], output);
            }
        };
        let mut encoded = Output::new(self.version, likely_size);
        write(self.level, &mut encoded)?;
        let encoded = encoded.writer.into_bytes();
        let Some(chunk) = chunk else { return frame_padded(kind.tag, &encoded, &[], output) };
        if self.is_removed(kind, std::slice::from_ref(chunk)) {
            return Ok(());
        }
        let original = chunk.payload.rest();
        if !(kind.is_needed)(self.level) || original.strip_prefix(&*encoded).is_some_and(is_padding)
        {
            return frame(kind.tag, &[original], output);
        }
        let Some((before, unread)) = self.decode(read, original) else {
            return frame_padded(kind.tag, &encoded, &[], output);
        };
        let (stored, tail) = original.split_at(original.len() - unread);
        match self.carry_edits(read, write, stored, &before, &encoded) {
            Some(edited) => frame(kind.tag, &[&edited, tail], output),
            None => frame_padded(kind.tag, &encoded, tail, output),
        }
    }

    /// Applies to `stored` the edits that lead from `before` to `encoded`, if no byte moves.
    fn carry_edits(
        &self,
        read: Read,
        write: Write,
        stored: &[u8],
        before: &Level,
        encoded: &[u8],
    ) -> Option<Vec<u8>> {
        let unedited = self.encode(write, before).ok()?;
        if unedited == encoded {
            return Some(stored.to_vec());
        }
        if [unedited.len(), encoded.len()] != [stored.len(); 2] {
            return None;
        }
        if unedited == stored {
            return Some(encoded.to_vec());
        }
        let bytes = stored.iter().zip(&unedited).zip(encoded);
        let edited: Vec<u8> =
            bytes.map(|((&stored, old), new)| if old == new { stored } else { *new }).collect();
        let (after, _) = self.decode(read, &edited)?;
        (self.encode(write, &after).ok()? == encoded).then_some(edited)
    }

    fn encode(&self, write: Write, level: &Level) -> Result<Vec<u8>> {
        let mut output = Output::new(self.version, 0);
        write(level, &mut output)?;
        Ok(output.writer.into_bytes())
    }

    /// A level with only this chunk read into it, and how many bytes were left unread.
    fn decode(&self, read: Read, payload: &[u8]) -> Option<(Level, usize)> {
        let mut level = Level { version: self.version, ..Level::default() };
        let mut input = Input::new(Reader::new(payload), self.version);
        read(&mut level, &mut input).ok()?;
        Some((level, input.remaining()))
    }
}

const LIGHTMAP_TAGS: (Tag, Tag) = (chunks::OLD_LIGHTMAPS, chunks::LIGHTMAPS);

fn is_padding(bytes: &[u8]) -> bool {
    bytes.len() < ALIGNMENT && bytes.iter().all(|&byte| byte == 0)
}

/// Writes a chunk with new padding, keeping a `tail` of unread bytes that is more than padding.
fn frame_padded(tag: Tag, payload: &[u8], tail: &[u8], output: &mut Output) -> Result<()> {
    let tail = if is_padding(tail) { &[] } else { tail };
    let length = payload.len() + tail.len();
    let padding = &[0; ALIGNMENT][..length.next_multiple_of(ALIGNMENT) - length];
    frame(tag, &[payload, tail, padding], output)
}

fn frame(tag: Tag, parts: &[&[u8]], output: &mut Output) -> Result<()> {
    output.bytes(&tag.0);
    output.count(parts.iter().map(|part| part.len()).sum::<usize>() + size_of::<i32>(), "bytes")?;
    parts.iter().for_each(|part| output.bytes(part));
    Ok(())
}
