//! Rooms, portals, doors and triggers.

use adit_dallas::Type;
use adit_level::{DoorFlags, Fog, Handle, Location, PortalFlags, TriggerFlags};
use glam::Vec3;

use super::{Entry, scaled};
use crate::Context;

pub(super) const FUNCTIONS: &[Entry] = functions! { cx;
    aRoomSetWind(room: usize, x: f32, y: f32, z: f32, speed: f32) =>
        cx.world.room_mut(room)?.wind = scaled(x, y, z, speed);
    aRoomChangeWind(room: usize, x: f32, y: f32, z: f32, speed: f32, seconds: f32) =>
        cx.world.room_mut(room)?.change_wind(scaled(x, y, z, speed), seconds);

    aRoomSetFog(room: usize, red: f32, green: f32, blue: f32, depth: f32) =>
        cx.world.room_mut(room)?.set_fog(fog(red, green, blue, depth));
    aRoomChangeFog(room: usize, red: f32, green: f32, blue: f32, depth: f32, seconds: f32) =>
        cx.world.room_mut(room)?.change_fog(fog(red, green, blue, depth), seconds);
    aRoomFogSetState(on: bool, room: usize) => cx.world.room_mut(room)?.fog_on = on;
    aRoomToggleFog(room: usize) => cx.world.room_mut(room)?.fog_on ^= true;
    qRoomFogOn(room: usize) => cx.world.room(room)?.fog_on;

    aRoomSetLightingFlicker(on: bool, room: usize) => cx.world.room_mut(room)?.flicker = on;
    aRoomSetLightingStrobe(on: bool, room: usize) => cx.world.room_mut(room)?.strobe = on;
    aRoomSetLightingPulse(room: usize, seconds: f32, offset: f32) =>
        cx.world.room_mut(room)?.set_pulse(hundredths(seconds), hundredths(offset));
    aRoomSetFaceTexture(room: usize, face: usize, texture: i32) =>
        cx.world.set_face_texture(room, face, &cx.name_of(Type::Texture, texture)?);

    aRoomSetDamage(room: usize, rate: f32, sound: i32) => {
        let room = cx.world.room_mut(room)?;
        (room.damage, room.damage_kind) = (rate, sound as u8);
    };
    qRoomGetDamage(room: usize) => cx.world.room(room)?.damage;
    aRoomSetFuelcen(on: bool, room: usize) => cx.world.room_mut(room)?.refuels = on;
    qRoomHasPlayer(room: usize) => cx.world.ship().location() == Location::Room(room);
    aRemovePowerupsInRoom(room: usize) => cx.world.remove_powerups_in(room);

    aPortalRenderSet(on: bool, portal: usize, room: usize, both_sides: bool) =>
        cx.world.set_portal_flags(room, portal, PortalFlags::RENDERED, on, both_sides);
    aPortalRenderToggle(portal: usize, room: usize, both_sides: bool) => {
        let on = !is_drawn(cx, room, portal)?;
        cx.world.set_portal_flags(room, portal, PortalFlags::RENDERED, on, both_sides);
    };
    qPortalIsOn(portal: usize, room: usize) => is_drawn(cx, room, portal)?;
    aPortalBlockageSet(on: bool, portal: usize, room: usize) =>
        cx.world.block_portal(room, portal, on);
    aPortalBreakGlass(portal: usize, room: usize) => cx.world.break_glass(room, portal);

    aDoorLockUnlock(locks: bool, door: Handle) =>
        cx.world.door_mut(door)?.flags.set(DoorFlags::LOCKED, locks);
    aDoorActivate(door: Handle) => cx.world.activate_door(door);
    aDoorSetPos(door: Handle, opening: f32) => cx.world.move_door(door, opening);
    aDoorStop(door: Handle) => cx.world.door_mut(door)?.stop();
    qDoorLocked(door: Handle) => cx.world.door(door)?.is_locked();
    qDoorGetPos(door: Handle) => cx.world.door(door)?.opening();
    qDoorOpenable(door: Handle, opener: Handle) => cx.world.can_open_door(door, opener);

    aTriggerSetState(on: bool, trigger: usize) => cx.world.enable_trigger(trigger, on);
    qTriggerGetState(trigger: usize) =>
        !cx.world.trigger_flags(trigger)?.contains(TriggerFlags::DISABLED);
};

fn fog(red: f32, green: f32, blue: f32, depth: f32) -> Fog {
    Fog { color: Vec3::new(red, green, blue), depth }
}

/// Longer times wrap, as in the game.
fn hundredths(seconds: f32) -> u8 {
    (seconds * 100.0) as i32 as u8
}

fn is_drawn(cx: &Context, room: usize, portal: usize) -> Option<bool> {
    Some(cx.world.portal_flags(room, portal)?.contains(PortalFlags::RENDERED))
}
