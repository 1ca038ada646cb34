//! How a file is cut into chunks, and which chunks there are.

use std::fmt;

use adit_bytes::{Error, ErrorKind, Place, Reader, Result};

use super::codec::*;
use super::formats::*;
use super::packed::Packed;
use super::{caches, gameplay, objects, rooms, terrain};
use crate::Level;

/// The four letters that name a chunk.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Tag(pub(super) [u8; 4]);

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "chunk {}", self.0.escape_ascii())
    }
}

pub(super) const ROOMS: Tag = Tag(*b"ROOM");
pub(super) const TERRAIN_END: Tag = Tag(*b"TEND");
pub(super) const OLD_LIGHTMAPS: Tag = Tag(*b"LMAP");
pub(super) const LIGHTMAPS: Tag = Tag(*b"NLMP");

/// A chunk of a file. Its payload includes any padding.
#[derive(Clone)]
pub(super) struct Chunk<'a> {
    pub(super) tag: Tag,
    pub(super) payload: Reader<'a>,
}

/// Takes chunks from `reader` until it ends, only filler is left, or the terrain ends.
pub(super) fn split<'a>(reader: &mut Reader<'a>, nested: bool) -> Result<Vec<Chunk<'a>>> {
    const MOST_CHUNKS: usize = 1000;
    // Transfer programs pad files with zeros or Ctrl-Z.
    let is_filler = |bytes: &[u8]| bytes.iter().all(|byte| matches!(byte, 0 | 0x1A));
    let mut chunks = Vec::new();
    while !is_filler(reader.rest()) && !is_cut_editor_state(reader) {
        if chunks.len() == MOST_CHUNKS {
            let cause = format!("there are more than {MOST_CHUNKS} chunks");
            return Err(Error::new(ErrorKind::TooLarge, Place::Byte(reader.offset()), cause));
        }
        let tag = Tag(reader.array()?);
        let payload = read_payload(reader).map_err(|error| error.within(tag))?;
        chunks.push(Chunk { tag, payload });
        if nested && tag == TERRAIN_END {
            break;
        }
    }
    Ok(chunks)
}

/// Whether the file ends within its last chunk, which the game skips without reading.
pub(super) fn is_cut_editor_state(reader: &Reader) -> bool {
    let mut rest = reader.clone();
    rest.array().is_ok_and(|tag| tag == *b"EDIT") && read_payload(&mut rest).is_err()
}

fn read_payload<'a>(reader: &mut Reader<'a>) -> Result<Reader<'a>> {
    let (offset, size) = (reader.offset(), reader.i32()?);
    let length = usize::try_from(size).ok().and_then(|size| size.checked_sub(size_of::<i32>()));
    reader.take(length.ok_or_else(|| Error::invalid_at(offset, format!("its size is {size}")))?)
}

pub(super) type Read = fn(&mut Level, &mut Input) -> Result<()>;
pub(super) type Write = fn(&Level, &mut Output) -> Result<()>;

pub(super) enum Body {
    Data(Read, Write),
    Nested(&'static [Kind]),
}

/// A kind of chunk that we know.
pub(super) struct Kind {
    pub(super) tag: Tag,
    pub(super) body: Body,
    /// Whether a level has anything to put in it.
    pub(super) is_needed: fn(&Level) -> bool,
    /// Whether the level is of use even if this chunk cannot be read.
    pub(super) is_dispensable: bool,
    /// The chunks that the game must have read before this one.
    pub(super) after: &'static [&'static [u8; 4]],
}

impl Kind {
    const fn new(tag: &[u8; 4], body: Body) -> Self {
        Self { tag: Tag(*tag), body, is_needed: |_| true, is_dispensable: false, after: &[] }
    }

    const fn when(self, is_needed: fn(&Level) -> bool) -> Self {
        Self { is_needed, ..self }
    }

    const fn dispensable(self) -> Self {
        Self { is_dispensable: true, ..self }
    }

    const fn after(self, after: &'static [&'static [u8; 4]]) -> Self {
        Self { after, ..self }
    }
}

/// A chunk that holds one field of the level.
macro_rules! holds {
    ($tag:literal, optional $field:ident) => {
        Kind::new(
            $tag,
            Body::Data(
                |level, input| input.get().map(|value| level.$field = Some(value)),
                |level, output| output.all(level.$field.as_slice()),
            ),
        )
        .when(|level| level.$field.is_some())
    };
    ($tag:literal, $($field:ident).+, $format:expr) => {
        Kind::new(
            $tag,
            Body::Data(
                |level, input| $format.read(input).map(|value| level.$($field).+ = value),
                |level, output| $format.write(&level.$($field).+, output),
            ),
        )
    };
}

/// The chunks of a level, in the order that the editors write them.
pub(super) const LEVEL: &[Kind] = &[
    holds!(b"PATH", paths, list::<i16>("path")),
    holds!(b"TSND", sound_bands, list::<i32>("band")),
    holds!(b"NLMP", lightmaps, Plain),
    holds!(b"PSTR", start_teams, objects::StartTeams),
    holds!(b"TXNM", texture_names, list::<i32>("name")),
    holds!(b"GNNM", generic_names, list::<i32>("name")),
    holds!(b"DRNM", door_names, list::<i32>("name")),
    Kind::new(b"ROOM", Body::Data(rooms::read, rooms::write)).after(&[b"NLMP", b"TXNM", b"DRNM"]),
    holds!(b"RWND", winds, list::<i32>("wind"))
        .when(|level| !level.winds.is_empty())
        .after(&[b"ROOM"]),
    Kind::new(b"TERR", Body::Nested(TERRAIN)).after(&[b"TXNM"]),
    holds!(b"OHND", free_handles, list_of::<i32, _>("handle", objects::VersionedHandle)),
    Kind::new(b"OBJS", Body::Data(objects::read, objects::write))
        .after(&[b"NLMP", b"GNNM", b"DRNM", b"ROOM", b"TERR"]),
    holds!(b"TRIG", triggers, list::<i32>("trigger")).after(&[b"ROOM"]),
    holds!(b"CNBS", optional bsp).dispensable(),
    Kind::new(b"CBOA", Body::Data(caches::read_boa, |level, out| out.all(level.boa.as_slice())))
        .when(|level| level.boa.is_some())
        .dispensable(),
    holds!(b"NODE", optional navigation).dispensable().after(&[b"ROOM"]),
    holds!(b"OSND", sound_overrides, Plain)
        .when(|level| level.version >= 129 || level.sound_overrides != Default::default()),
    holds!(b"FFTM", force_fields, Plain).when(|level| {
        level.version >= 130 || level.force_fields.iter().any(|field| !field.texture.is_empty())
    }),
    holds!(b"AABB", optional boxes).dispensable().after(&[b"ROOM"]),
    holds!(b"MTCN", generators, list_of::<i32, _>("generator", gameplay::GeneratorRecord))
        .after(&[b"TXNM"]),
    holds!(b"LVLG", goals, Plain),
    holds!(b"LIFE", optional wildlife).dispensable(),
    holds!(b"INFO", info, Plain),
    holds!(b"EDIT", optional editor).dispensable(),
];

const TERRAIN: &[Kind] = &[
    holds!(b"TERH", terrain.heights, Packed),
    Kind::new(b"TETM", Body::Data(terrain::read_tiles, terrain::write_tiles)),
    Kind::new(b"TSKY", Body::Data(terrain::read_sky, terrain::write_sky)),
    Kind::new(b"TEND", Body::Data(|_, _| Ok(()), |_, _| Ok(()))),
];
