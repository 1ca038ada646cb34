//! The `ROOM` and `RWND` chunks.

use adit_bytes::{Context, Error, ErrorKind, Place, Result};
use glam::Vec2;

use super::codec::*;
use super::formats::*;
use super::packed;
use crate::*;

pub(super) fn read(level: &mut Level, input: &mut Input) -> Result<()> {
    let count = input.count_as::<i32>("room")?;
    if input.version >= 85 {
        input.skip(size_of::<[i32; 4]>())?;
    }
    level.rooms = Rooms::default();
    for record in 0..count {
        let number =
            if input.version >= 96 { index::<i16>("a room number").read(input)? } else { record };
        let Some(gap) = number.checked_sub(level.rooms.slots()) else {
            let before = level.rooms.slots() - 1;
            return Err(input.invalid(format!("room {number} comes after room {before}")));
        };
        input.claim::<Room>(gap + 1)?;
        level.rooms.insert(number, input.get().within(|| format!("room {number}"))?);
    }
    level.source.strays = super::strays::Strays::take_from(&mut level.rooms);
    Ok(())
}

pub(super) fn write(level: &Level, output: &mut Output) -> Result<()> {
    let total = |count: fn(&Room) -> usize| level.rooms.iter().map(|(_, room)| count(room)).sum();
    output.count(level.rooms.count(), "rooms")?;
    output.count(total(|room| room.vertices.len()), "vertices")?;
    output.count(total(|room| room.faces.len()), "faces")?;
    output
        .count(total(|room| room.faces.iter().map(|face| face.corners.len()).sum()), "corners")?;
    output.count(total(|room| room.portals.len()), "portals")?;
    level.rooms.iter().try_for_each(|(number, room)| {
        output.number_as::<i16>(number, "a room number")?;
        output.put(room).within(|| format!("room {number}"))
    })
}

layout!(Room, |it, v| {
    .. as (read_geometry, write_geometry);
    [v < 29] _ as 4;
    [v >= 68] pulse_time;
    [v >= 68] pulse_offset;
    [v >= 79] mirror_face as index::<i16>("the mirror face");
    .. as (read_door, write_door);
    [v >= 67] light_grid as OptionalGrid;
    [v >= 73] fog;
    [v >= 78] ambient_sound;
    [v >= 98] reverb;
    [v >= 108] damage;
    [v >= 108] damage_kind;
});

layout!(Fog { depth; color; });
layout!(Door { flags; keys; kind; opening; });
layout!(RoomWind { room as index::<i16>("a room number"); velocity; });

fn read_geometry(room: &mut Room, input: &mut Input) -> Result<()> {
    let vertices = input.count(size_of::<[f32; 3]>(), "vertices")?;
    let faces = input.count(1, "faces")?;
    let portals = input.count(1, "portals")?;
    require_portals(portals, Place::Byte(input.offset()))?;
    if input.version >= 96 {
        room.name = input.get()?;
    }
    if input.version >= 63 {
        room.path_point = input.get()?;
    }
    let unused = match input.version {
        52..=67 => 2,
        68..=70 => 14,
        _ => 0,
    };
    room.vertices = input.repeat(vertices, "vertex", |input| {
        let vertex = input.get()?;
        input.skip(unused).map(|()| vertex)
    })?;
    room.faces = input.repeat(faces, "face", Face::read)?;
    room.portals = input.repeat(portals, "portal", Portal::read)?;
    room.flags = input.get()?;
    Ok(())
}

fn require_portals(count: usize, place: Place) -> Result<()> {
    if count <= Level::MAX_PORTALS {
        return Ok(());
    }
    let cause = format!("{count} portals are more than the limit of {}", Level::MAX_PORTALS);
    Err(Error::new(ErrorKind::TooLarge, place, cause))
}

fn write_geometry(room: &Room, output: &mut Output) -> Result<()> {
    require_portals(room.portals.len(), Place::Whole)?;
    output.count(room.vertices.len(), "vertices")?;
    output.count(room.faces.len(), "faces")?;
    output.count(room.portals.len(), "portals")?;
    output.put(&room.name)?;
    output.put(&room.path_point)?;
    output.all(&room.vertices)?;
    for (index, face) in room.faces.iter().enumerate() {
        output.put(face).within(|| format!("face {index}"))?;
    }
    output.all(&room.portals)?;
    let mut flags = room.flags;
    flags.set(RoomFlags::DOOR, room.door.is_some());
    output.put(&flags)
}

fn read_door(room: &mut Room, input: &mut Input) -> Result<()> {
    if !room.flags.contains(RoomFlags::DOOR) {
        return Ok(());
    }
    let door = room.door.insert(Door::default());
    match input.version {
        ..28 => {}
        version @ 28..106 => {
            if version >= 33 {
                input.skip(4)?;
                door.flags = input.get::<DoorFlags>()? | DoorFlags::AUTO_CLOSE;
            }
            if version >= 36 {
                door.keys = input.u8()?;
            }
            door.kind = input.u32()?;
            input.skip(12)?;
        }
        106.. => *door = input.get()?,
    }
    Ok(())
}

fn write_door(room: &Room, output: &mut Output) -> Result<()> {
    output.all(room.door.as_slice())
}

struct OptionalGrid;

impl Format<Option<LightGrid>> for OptionalGrid {
    fn read(&self, input: &mut Input) -> Result<Option<LightGrid>> {
        if input.u8()? != 1 {
            return Ok(None);
        }
        let mut size = [0; 3];
        for extent in &mut size {
            *extent = index::<i32>("the size of the light grid").read(input)?;
        }
        let samples = packed::read(input, volume(size)).within(|| "light grid")?;
        Ok(Some(LightGrid { size, samples }))
    }

    fn write(&self, grid: &Option<LightGrid>, output: &mut Output) -> Result<()> {
        output.put(&grid.is_some())?;
        let Some(LightGrid { size, samples }) = grid else { return Ok(()) };
        if samples.len() != volume(*size) {
            let count = samples.len();
            return Err(unwritable(format!("a light grid of {size:?} has {count} samples")));
        }
        size.iter().try_for_each(|&extent| output.count(extent, "light samples"))?;
        packed::write(samples, output)
    }
}

fn volume(size: [usize; 3]) -> usize {
    size.into_iter().fold(1, usize::saturating_mul)
}

layout!(Face, |it, v| {
    .. as (read_corners, write_corners);
    .. as (read_face_flags, write_face_flags);
    [v < 23] portal as index::<i16>("a face's portal");
    [v >= 23] portal as index::<i8>("a face's portal");
    texture;
    .. as (read_lightmap, write_lightmap);
    [(22..=29).contains(&v)] _ as 12;
    [(40..=60).contains(&v)] _ as 4;
    [v >= 50] light_multiplier as Multiplier;
    [(71..=76).contains(&v)] .. as (skip_old_specular, nothing::<Self>);
    [v >= 77] specular as Maybe(Plain);
});

/// The writing half of a part that only versions older than those we write have.
pub(super) fn nothing<T>(_: &T, _: &mut Output) -> Result<()> {
    Ok(())
}

#[inline]
fn read_corners(face: &mut Face, input: &mut Input) -> Result<()> {
    let count = usize::from(input.u8()?);
    input.claim::<Corner>(count)?;
    let vertices = input.bytes(count * size_of::<u16>())?.as_chunks().0.iter();
    let corner = |&vertex| Corner { vertex: u16::from_le_bytes(vertex), ..Corner::default() };
    face.corners = vertices.map(corner).collect();
    for corner in &mut face.corners {
        corner.uv = input.get()?;
        corner.alpha = if input.version >= 61 { input.u8()? } else { read_old_alpha(input)? };
    }
    Ok(())
}

fn read_old_alpha(input: &mut Input) -> Result<u8> {
    if input.version < 56 {
        input.skip(16)?;
    }
    let alpha = if input.version >= 21 { input.f32()? } else { 1.0 };
    Ok(if (0.0..=1.0).contains(&alpha) { ((alpha * 255.0) as u8).saturating_add(1) } else { 0 })
}

#[inline]
fn write_corners(face: &Face, output: &mut Output) -> Result<()> {
    output.number_as::<u8>(face.corners.len(), "corners")?;
    for corner in &face.corners {
        output.number_as::<i16>(corner.vertex.into(), "a vertex index")?;
    }
    for corner in &face.corners {
        output.put(&corner.uv)?;
        output.u8(corner.alpha);
    }
    Ok(())
}

#[inline]
fn read_face_flags(face: &mut Face, input: &mut Input) -> Result<()> {
    let bits = if input.version < 27 { input.u8()?.into() } else { input.u16()? };
    face.flags = FaceFlags::from_bits_retain(bits);
    if input.version < 103 {
        face.flags.remove(FaceFlags::NO_SPECULAR);
    }
    Ok(())
}

fn write_face_flags(face: &Face, output: &mut Output) -> Result<()> {
    let mut flags = face.flags;
    flags.set(FaceFlags::LIGHTMAP, face.lightmap.is_some());
    output.put(&flags)
}

#[inline]
fn read_lightmap(face: &mut Face, input: &mut Input) -> Result<()> {
    if !face.flags.contains(FaceFlags::LIGHTMAP) {
        return Ok(());
    }
    if input.version < 30 {
        face.flags.remove(FaceFlags::LIGHTMAP);
        if input.version >= 19 {
            let texels = usize::from(input.u8()?) * usize::from(input.u8()?);
            input.skip(texels * size_of::<u16>() + face.corners.len() * size_of::<Vec2>())?;
        }
        return Ok(());
    }
    face.lightmap = Some(input.u16()?);
    if input.version <= 88 {
        input.skip(4)?;
    }
    for corner in &mut face.corners {
        corner.lightmap_uv = input.get()?;
    }
    Ok(())
}

fn write_lightmap(face: &Face, output: &mut Output) -> Result<()> {
    let Some(patch) = face.lightmap else { return Ok(()) };
    output.u16(patch);
    face.corners.iter().try_for_each(|corner| output.put(&corner.lightmap_uv))
}

/// Quarters, though three versions stored whole steps.
struct Multiplier;

impl Format<u8> for Multiplier {
    #[inline]
    fn read(&self, input: &mut Input) -> Result<u8> {
        Ok(input.u8()?.wrapping_mul(if input.version <= 52 { 4 } else { 1 }))
    }

    fn write(&self, quarters: &u8, output: &mut Output) -> Result<()> {
        output.put(quarters)
    }
}

fn skip_old_specular(_: &mut Face, input: &mut Input) -> Result<()> {
    if input.get()? { input.skip(15) } else { Ok(()) }
}

layout!(SpecularLight { position; color; });

impl Field for Specular {
    fn read(input: &mut Input) -> Result<Self> {
        let (kind, lights) = (input.u8()?, input.u8()?);
        let smooth = input.version >= 117 && input.get()?;
        let normals = smooth.then(|| input.u8()).transpose()?;
        let lights = input.repeat(lights.into(), "specular light", Field::read)?;
        let normals = normals.map(|count| input.repeat(count.into(), "normal", Field::read));
        Ok(Self { kind, lights, normals: normals.transpose()? })
    }

    fn write(&self, output: &mut Output) -> Result<()> {
        output.u8(self.kind);
        output.number_as::<u8>(self.lights.len(), "specular lights")?;
        let normals = self.normals.as_ref().filter(|_| output.version >= 117);
        if output.version >= 117 {
            Maybe(index::<u8>("normals")).write(&normals.map(Vec::len), output)?;
        }
        output.all(&self.lights)?;
        output.all(normals.map_or(&[], Vec::as_slice))
    }
}

layout!(Portal, |it, v| {
    flags;
    [v < 103] .. as (upgrade_portal, nothing::<Self>);
    face as index::<i16>("the portal's face");
    room as LowHalf("a portal's room");
    twin as LowHalf("a portal's twin");
    [v >= 123] navigation_node as index::<i16>("a navigation node");
    [v >= 63] path_point;
    [v >= 100] group_lead;
});

fn upgrade_portal(portal: &mut Portal, input: &mut Input) -> Result<()> {
    portal.flags.remove(PortalFlags::SMALL);
    if input.version < 80 {
        let _: Vec<i16> = list::<i16>("vertex").read(input)?;
        input.skip(2)?;
    }
    Ok(())
}

/// An index in an `i32` of which the game keeps 16 bits.
struct LowHalf(&'static str);

impl Format<Option<usize>> for LowHalf {
    fn read(&self, input: &mut Input) -> Result<Option<usize>> {
        Ok(usize::try_from(input.i32()? as i16).ok())
    }

    fn write(&self, index: &Option<usize>, output: &mut Output) -> Result<()> {
        let index = index.map_or(Ok(-1), |index| adit_bytes::Writer::fit::<i16>(index, self.0))?;
        output.put(&i32::from(index))
    }
}
