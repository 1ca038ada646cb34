//! The rooms and triggers of a snapshot.

use adit_bytes::{Context, Reader, Result, Writer};
use glam::Vec3;

use crate::wire::{Wire, fields, read, read_if};

const DOOR_ROOM: u32 = 2;

/// What play can change about a level's rooms and triggers.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LevelState {
    /// One entry for each room number. A room that is `None` stays as the level has it.
    pub rooms: Vec<Option<RoomState>>,
    /// One entry for each of the level's triggers.
    pub triggers: Vec<TriggerState>,
}

/// One room.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RoomState {
    /// The room's flags, as in a level.
    pub flags: u32,
    /// The period and offset of its pulsing light.
    pub pulse: [u8; 2],
    /// Its wind.
    pub wind: Vec3,
    /// The distance at which its fog is opaque.
    pub fog_depth: f32,
    /// The colour of its fog.
    pub fog_colour: Vec3,
    /// Damage per second.
    pub damage: f32,
    /// Faces with another texture: the face, and a position in [`crate::Names::textures`].
    pub textures: Vec<[u16; 2]>,
    /// The flags of each portal, as in a level.
    pub portals: Vec<u32>,
    /// Its door, if `flags` says that it has one.
    pub door: Option<DoorState>,
}

/// One door.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DoorState {
    /// 0 stopped, 1 opening, 2 closing, 3 waiting to close, 4 opening and then waiting.
    pub state: u8,
    /// The door's flags, as in a level.
    pub flags: u8,
    /// One bit for each key needed.
    pub keys: u8,
    /// From 0, shut, to 1.
    pub openness: f32,
    /// The openness it moves to, or while it waits, the seconds left.
    pub target: f32,
    /// The handle of its sound, or -1.
    pub sound: i32,
    /// Its place in the game's list of moving doors, or -1.
    pub moving: i32,
    /// A position in [`crate::Names::doors`].
    pub door_type: i32,
}
fields!(DoorState: state flags keys openness target sound moving door_type);

/// One trigger.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TriggerState {
    /// Its flags, as in a level.
    pub flags: u16,
    /// What can fire it, as in a level.
    pub activators: u16,
}
fields!(TriggerState: flags activators);

fn read_list<'a, T: Wire<'a>>(reader: &mut Reader<'a>, items: &str) -> Result<Vec<T>> {
    let count = reader.i16()?;
    (0..reader.check_count(count.into(), 1, items)?).map(|_| read(reader)).collect()
}

fn write_list<'a, T: Wire<'a>>(list: &[T], items: &str, writer: &mut Writer) -> Result<()> {
    writer.i16(Writer::fit(list.len(), items)?);
    list.iter().try_for_each(|item| item.write(writer))
}

impl LevelState {
    pub(crate) fn read(reader: &mut Reader, portal_counts: &[usize]) -> Result<Self> {
        let count = i64::from(reader.i16()?) + 1;
        if usize::try_from(count) != Ok(portal_counts.len()) {
            let cause = format!("the demo has {count} rooms and the level {}", portal_counts.len());
            return Err(reader.invalid(cause));
        }
        let _seen_on_the_map: Vec<u8> = read_list(reader, "map entries")?;
        let mut rooms = Vec::new();
        for (number, &portals) in portal_counts.iter().enumerate() {
            let room = match reader.u8()? {
                0 => Ok(None),
                1 => RoomState::read(reader, portals).map(Some),
                _ => Err(reader.invalid("the room before it has other portals than in the level")),
            };
            rooms.push(room.within(|| format!("room {number}"))?);
        }
        Ok(Self { rooms, triggers: read_list(reader, "triggers")? })
    }

    pub(super) fn write(&self, writer: &mut Writer) -> Result<()> {
        writer.i16(Writer::fit::<i16>(self.rooms.len(), "rooms")? - 1);
        write_list::<u8>(&[], "map entries", writer)?;
        for room in &self.rooms {
            room.is_some().write(writer)?;
            room.iter().try_for_each(|room| room.write(writer))?;
        }
        write_list(&self.triggers, "triggers", writer)
    }
}

impl RoomState {
    fn read(reader: &mut Reader, portals: usize) -> Result<Self> {
        let (flags, pulse, wind) = (reader.u32()?, read(reader)?, read(reader)?);
        let _last_drawn = reader.f32()?;
        Ok(Self {
            flags,
            pulse,
            wind,
            fog_depth: read(reader)?,
            fog_colour: read(reader)?,
            damage: read(reader)?,
            textures: read_list(reader, "changed faces")?,
            portals: (0..portals).map(|_| reader.u32()).collect::<Result<_>>()?,
            door: read_if(flags & DOOR_ROOM != 0, reader)?,
        })
    }

    fn write(&self, writer: &mut Writer) -> Result<()> {
        // The flag decides how many bytes are read, so it must agree with what follows.
        writer.u32(self.flags & !DOOR_ROOM | self.door.map_or(0, |_| DOOR_ROOM));
        self.pulse.write(writer)?;
        self.wind.write(writer)?;
        writer.f32s([0.0, self.fog_depth]);
        self.fog_colour.write(writer)?;
        writer.f32(self.damage);
        write_list(&self.textures, "changed faces", writer)?;
        self.portals.iter().for_each(|&flags| writer.u32(flags));
        self.door.iter().try_for_each(|door| door.write(writer))
    }
}
