//! The state of the level when recording began.
//!
//! Its sections have no tags or lengths, and their layout differs between releases. So the reader
//! relies on the marker before each object, and steps over all that playback does not need.

mod level;
mod object;
mod player;
mod read_objects;

use adit_bytes::{Reader, Result, Warning, Writer, text};

pub use level::{DoorState, LevelState, RoomState, TriggerState};
pub(crate) use object::LEAVES_WRECK;
pub use object::{Light, Object, kind};

use crate::{Header, Status, WordSize};

/// Opens the scripts' saved state, and is followed by that section's length.
pub(crate) const SCRIPT_TAG: &[u8] = b"OSIRIS\0\x01";
/// The script section's fields when it holds no timers, memory or modules.
const EMPTY_SCRIPT_STATE: usize = 78;
/// The game's scripts read their saved variables from the end of that section regardless.
const SCRIPT_VARIABLES: usize = 16 << 10;
/// No particles, and 50 unused emitters.
const EMPTY_EFFECTS: usize = 2 + 52;
const END_OF_BITMAPS: i16 = -1;

/// The recorder's tables of names. A position is its number for the thing; unused ones are empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Names {
    /// Robots, powerups, clutter and buildings.
    pub objects: Vec<String>,
    /// Model files.
    pub models: Vec<String>,
    /// Door types.
    pub doors: Vec<String>,
    /// Ships.
    pub ships: Vec<String>,
    /// Weapons.
    pub weapons: Vec<String>,
    /// Textures.
    pub textures: Vec<String>,
}

impl Names {
    /// The name of the table page of an object of some [`kind`] and id.
    pub fn page(&self, kind: u8, id: i16) -> Option<&str> {
        let table = match kind {
            kind::ROBOT | kind::POWERUP | kind::CLUTTER | kind::BUILDING => &self.objects,
            kind::DOOR => &self.doors,
            kind::WEAPON => &self.weapons,
            _ => return None,
        };
        table.get(usize::try_from(id).ok()?).map(String::as_str).filter(|name| !name.is_empty())
    }

    fn read(reader: &mut Reader) -> Result<Self> {
        let mut table = || {
            let count = reader.i16()?;
            let count = reader.check_count(count.into(), 1, "names")?;
            (0..count).map(|_| read_name(reader)).collect::<Result<Vec<_>>>()
        };
        let (objects, models, doors) = (table()?, table()?, table()?);
        let (ships, weapons, textures) = (table()?, table()?, table()?);
        loop {
            let (index, _bitmap) = (reader.i16()?, read_name(reader)?);
            if index == END_OF_BITMAPS {
                return Ok(Self { objects, models, doors, ships, weapons, textures });
            }
        }
    }

    fn write(&self, writer: &mut Writer) -> Result<()> {
        let Self { objects, models, doors, ships, weapons, textures } = self;
        for table in [objects, models, doors, ships, weapons, textures] {
            writer.i16(Writer::fit(table.len(), "names")?);
            table.iter().try_for_each(|name| writer.cstr(&text::encode(name)))?;
        }
        writer.i16(END_OF_BITMAPS);
        writer.cstr(b"")
    }
}

fn read_name(reader: &mut Reader) -> Result<String> {
    const LONGEST: usize = 255;
    match reader.cstr()? {
        name if name.len() > LONGEST => Err(reader.invalid("a name is too long")),
        name => Ok(text::decode_name(name).into_owned()),
    }
}

/// What playback needs of the level's state at the start.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Snapshot {
    /// The recorder's names for things.
    pub names: Names,
    /// Rooms and triggers.
    pub level: LevelState,
    /// Every object that exists, in the order of their slots. They replace the level's.
    pub objects: Vec<Object>,
    /// The gauges of player 0.
    pub status: Status,
}

/// What [`read`] made of a snapshot.
pub(crate) struct Found<'a> {
    pub(crate) snapshot: Snapshot,
    pub(crate) word_size: WordSize,
    pub(crate) level_state: Reader<'a>,
}

/// Reads as much as makes sense. `reader` ends where the stream begins.
pub(crate) fn read<'a>(
    reader: &mut Reader<'a>,
    version: i16,
    warnings: &mut Vec<Warning>,
) -> Found<'a> {
    let start = reader.clone();
    let names = Names::read(reader).unwrap_or_else(|error| {
        let message =
            format!("the name tables cannot be read ({}); objects get stand-ins", error.cause());
        warnings.push(Warning::new(error.place(), message));
        *reader = start;
        Names::default()
    });
    let table = read_objects::read(reader, version, warnings);
    let mut status = Status::default();
    if let Some(ship) = table.objects.iter().find(|object| object.player() == Some(0)) {
        status.shields = ship.shields as i16;
    }
    player::read(reader, &mut status);
    Found {
        snapshot: Snapshot { names, level: LevelState::default(), objects: table.objects, status },
        word_size: table.word_size,
        level_state: table.before,
    }
}

impl Snapshot {
    pub(crate) fn write(&self, header: &Header, writer: &mut Writer) -> Result<()> {
        self.names.write(writer)?;
        self.level.write(writer)?;
        object::write_table(&self.objects, header, writer)?;
        let ship = self.objects.iter().find(|object| object.player() == Some(0));
        player::write(ship, &self.status, header.word_size, writer)?;
        writer.zeros(EMPTY_EFFECTS);
        let contents = EMPTY_SCRIPT_STATE + SCRIPT_VARIABLES;
        writer.bytes(SCRIPT_TAG);
        writer.count(SCRIPT_TAG.len() + size_of::<i32>() + contents, "bytes of script state")?;
        writer.zeros(contents);
        writer.i16(header.player.into());
        Ok(())
    }
}

/// A memory image of the game's, to be filled in by offset.
struct Image(Writer);

impl Image {
    fn zeroed(size: usize) -> Self {
        let mut writer = Writer::new();
        writer.zeros(size);
        Self(writer)
    }

    fn set<'a>(&mut self, offset: usize, value: impl crate::wire::Wire<'a>) -> Result<()> {
        let mut field = Writer::new();
        value.write(&mut field)?;
        self.0.patch(offset, &field.into_bytes());
        Ok(())
    }

    fn write_sized(self, writer: &mut Writer) -> Result<()> {
        crate::wire::write_sized(&self.0.into_bytes(), writer)
    }
}

/// The value at `offset` of a memory image.
fn field<'a, T: crate::wire::Wire<'a>>(image: &'a [u8], offset: usize) -> Result<T> {
    T::read(&mut Reader::new(image.get(offset..).unwrap_or_default()))
}
