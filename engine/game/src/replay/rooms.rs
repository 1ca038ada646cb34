//! Sets a world's rooms, portals and doors to a demo's.

use adit_demo::{LevelState, Names, RoomChanges, State};
use adit_level::{Fog, ObjectType, PortalFlags, Room, RoomFlags};
use adit_world::World;

use super::ReplayDoors;

fn pulse(stored: [u8; 2]) -> (f32, f32) {
    stored.map(|units| f32::from(units) * Room::PULSE_UNIT).into()
}

fn is_fog(fog: &Fog) -> bool {
    fog.color.is_finite() && fog.depth.is_finite()
}

pub(super) fn apply_snapshot(world: &mut World, recorded: &LevelState, names: &Names) {
    for (number, recorded) in recorded.rooms.iter().enumerate() {
        let (Some(recorded), Some(room)) = (recorded, world.room_mut(number)) else { continue };
        let flags = RoomFlags::from_bits_retain(recorded.flags);
        [room.fog_on, room.strobe, room.flicker] =
            [RoomFlags::FOG, RoomFlags::STROBE, RoomFlags::FLICKER]
                .map(|flag| flags.contains(flag));
        room.pulse = pulse(recorded.pulse);
        room.fog = Some(Fog { color: recorded.fog_colour, depth: recorded.fog_depth })
            .filter(is_fog)
            .unwrap_or(room.fog);
        for (portal, &flags) in recorded.portals.iter().enumerate() {
            set_drawn(world, number, portal, flags & PortalFlags::RENDERED.bits() != 0, false);
        }
        for &[face, texture] in &recorded.textures {
            if let Some(name) =
                names.textures.get(usize::from(texture)).filter(|name| !name.is_empty())
            {
                world.set_face_texture(number, face.into(), name);
            }
        }
    }
    world.take_happenings();
}

fn is_drawn(world: &World, room: usize, portal: usize) -> bool {
    world.portal_flags(room, portal).is_some_and(|flags| flags.contains(PortalFlags::RENDERED))
}

fn set_drawn(world: &mut World, room: usize, portal: usize, drawn: bool, both_sides: bool) {
    if both_sides || is_drawn(world, room, portal) != drawn {
        world.set_portal_flags(room, portal, PortalFlags::RENDERED, drawn, both_sides);
    }
}

/// Sets what only shows: fog, lights and textures. The rooms must be as the snapshot has them.
pub(super) fn set_looks(world: &mut World, state: &State<ReplayDoors>, time: f32) {
    for (&number, changes) in state.rooms() {
        change_room(world, number.into(), changes, time);
    }
}

/// Sets what stands in a shot's way: portals and doors.
pub(super) fn set_ways(world: &mut World, state: &State<ReplayDoors>) {
    let mut switches = Vec::new();
    for (&number, changes) in state.rooms() {
        let number = usize::from(number);
        break_crossed_glass(world, number, changes);
        let switched = changes.portals.iter();
        switches.extend(
            switched.map(|(&portal, &(drawn, both, frame))| (frame, number, portal, drawn, both)),
        );
    }
    // A switch may reach the far side of its portal, so their order matters.
    switches.sort_unstable();
    for (_, room, portal, drawn, both_sides) in switches {
        set_drawn(world, room, portal.into(), drawn, both_sides);
    }
    let doors = world.objects().filter(|object| object.object_type() == ObjectType::DOOR);
    for (handle, room) in
        doors.map(|door| (door.handle(), door.location().room())).collect::<Vec<_>>()
    {
        let recorded = room.and_then(|room| state.doors().by_room.get(&u16::try_from(room).ok()?));
        if let (Some(door), Some((recorded, _))) = (world.door_mut(handle), recorded) {
            door.resume(recorded.opening(), recorded.target(), recorded.motion());
        }
    }
}

fn change_room(world: &mut World, number: usize, changes: &RoomChanges, time: f32) {
    let Some(room) = world.room_mut(number) else { return };
    if let Some(fog) = changes.fog {
        (room.fog.color, room.fog.depth) = fog.at(time, (room.fog.color, room.fog.depth));
    }
    room.fog_on = changes.fog_on.unwrap_or(room.fog_on);
    room.pulse = changes.pulse.map_or(room.pulse, pulse);
    room.strobe = changes.strobe.unwrap_or(room.strobe);
    room.flicker = changes.flicker.unwrap_or(room.flicker);
    for (&face, texture) in &changes.textures {
        world.set_face_texture(number, face.into(), texture);
    }
}

/// The game does not record that glass breaks. But if something has flown from one room to
/// another and all between them is barred, the glass there must have gone.
fn break_crossed_glass(world: &mut World, number: usize, changes: &RoomChanges) {
    let level = world.level().clone();
    let Some(room) = level.rooms.get(number) else { return };
    for &beyond in &changes.exits {
        let between = || {
            (0..room.portals.len())
                .filter(|&portal| room.portals[portal].room == Some(beyond.into()))
        };
        if !between()
            .all(|portal| world.portal_flags(number, portal).is_some_and(PortalFlags::is_barrier))
        {
            continue;
        }
        for portal in between() {
            let texture = world.face_texture(number, room.portals[portal].face);
            let traits = texture.and_then(|name| world.data().texture_traits(&name));
            if traits.is_none_or(|traits| traits.breakable) {
                set_drawn(world, number, portal, false, true);
            }
        }
    }
}
