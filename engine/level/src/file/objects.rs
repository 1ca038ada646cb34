//! The `OBJS`, `OHND`, `PSTR` and `TRIG` chunks.

use adit_bytes::Result;

use super::codec::*;
use super::formats::*;
use super::rooms::nothing;
use crate::*;

pub(super) fn read(level: &mut Level, input: &mut Input) -> Result<()> {
    level.objects = list::<i32>("object").read(input)?;
    if input.version < 45 {
        for (slot, object) in level.objects.iter_mut().enumerate() {
            object.handle = Handle::first_in(slot);
        }
    }
    Ok(())
}

pub(super) fn write(level: &Level, output: &mut Output) -> Result<()> {
    list::<i32>("object").write(&level.objects, output)
}

layout!(Object, |it, v| {
    [v >= 45] handle as VersionedHandle;
    object_type;
    [v < 34] kind as Byte;
    [v >= 34] kind;
    [v >= 95] name;
    [v < 101] .. as (read_old_flags, nothing::<Self>);
    [v >= 101] flags;
    [v >= 109 && it.object_type == ObjectType::DOOR] door_shields;
    location;
    [v < 49] .. as (upgrade_location, nothing::<Self>);
    position;
    orientation;
    contents;
    lifetime;
    [(65..=110).contains(&v)] _ as 4;
    [it.object_type == ObjectType::SOUND_SOURCE] sound;
    [v >= 105] script_name as Counted::Short;
    [v >= 105] module_name as Counted::Short;
    [v < 97] .. as (|_: &mut Object, input: &mut Input| skip_old_script(input, 46), nothing::<Self>);
    [v >= 35] lightmaps as Maybe(list_of::<u8, _>("submodel", list::<i16>("face")));
});

layout!(Contents { object_type; kind; count; });

layout!(SoundSource, |it, v| {
    [v < 119] _ as 4;
    [v >= 119] name;
    volume;
});

layout!(LitModelFace, |it, v| {
    patch;
    [v < 89] _ as 4;
    [(58..=59).contains(&v)] _ as 12;
    [v >= 58] right;
    [v >= 58] up;
    uvs as list::<u8>("corner");
});

layout!(Trigger, |it, v| {
    [v >= 99] name;
    room as index::<i16>("the trigger's room");
    face as index::<i16>("the trigger's face");
    flags;
    activators;
    [v < 97] .. as (|_: &mut Trigger, input: &mut Input| skip_old_script(input, 48), nothing::<Self>);
});

/// Before version 103 a trigger could name a portal in place of a face.
pub(super) fn upgrade_triggers(level: &mut Level) {
    const ON_PORTAL: TriggerFlags = TriggerFlags::from_bits_retain(0x01);
    for trigger in level.triggers.iter_mut().filter(|trigger| trigger.flags.contains(ON_PORTAL)) {
        let portal = level.rooms.get(trigger.room).and_then(|room| room.portals.get(trigger.face));
        if let Some(portal) = portal {
            trigger.face = portal.face;
            trigger.flags.remove(ON_PORTAL);
        }
    }
}

/// A handle, whose slot had one bit less before version 94.
pub(super) struct VersionedHandle;

impl Format<Handle> for VersionedHandle {
    fn read(&self, input: &mut Input) -> Result<Handle> {
        const OLD_SLOT: u32 = 0x3FF;
        let bits = input.u32()?;
        Ok(Handle(if input.version < 94 {
            (bits & !OLD_SLOT) << 1 | bits & OLD_SLOT
        } else {
            bits
        }))
    }

    fn write(&self, handle: &Handle, output: &mut Output) -> Result<()> {
        output.put(handle)
    }
}

/// The teams of the player starts, which had no count before version 120.
pub(super) struct StartTeams;

impl Format<Vec<Teams>> for StartTeams {
    fn read(&self, input: &mut Input) -> Result<Vec<Teams>> {
        match input.version {
            ..120 => input.repeat(Level::PLAYER_STARTS, "start", Field::read),
            120.. => list::<i16>("start").read(input),
        }
    }

    fn write(&self, teams: &Vec<Teams>, output: &mut Output) -> Result<()> {
        match output.version {
            ..120 if teams.len() == Level::PLAYER_STARTS => output.all(teams),
            ..120 => Err(unwritable("this version stores the teams of exactly 32 starts")),
            120.. => list::<i16>("start").write(teams, output),
        }
    }
}

struct Byte;

impl Format<u16> for Byte {
    fn read(&self, input: &mut Input) -> Result<u16> {
        input.u8().map(u16::from)
    }

    fn write(&self, &value: &u16, output: &mut Output) -> Result<()> {
        output.number_as::<u8>(value.into(), "an object's kind")
    }
}

fn read_old_flags(object: &mut Object, input: &mut Input) -> Result<()> {
    object.flags = ObjectFlags::from_bits_retain(input.u16()?.into());
    Ok(())
}

fn upgrade_location(object: &mut Object, _: &mut Input) -> Result<()> {
    const OVER_TERRAIN: ObjectFlags = ObjectFlags::from_bits_retain(0x100);
    if let (Location::Room(cell), true) = (object.location, object.flags.contains(OVER_TERRAIN)) {
        object.location = Location::Terrain(cell);
    }
    Ok(())
}

fn skip_old_script(input: &mut Input, parameters_since: u32) -> Result<()> {
    const VECTOR: u8 = 1;
    if input.version < 31 { input.skip(4) } else { input.cstr().map(drop) }?;
    if input.version >= parameters_since {
        for _ in 0..input.count_as::<i16>("script parameter")? {
            let length = if input.u8()? == VECTOR { 12 } else { 4 };
            input.skip(length)?;
        }
    }
    if input.version >= 70 { input.skip(1) } else { Ok(()) }
}
