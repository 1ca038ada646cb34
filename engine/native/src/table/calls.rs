//! `MSafe_CallFunction`. Each operation lists the fields that it reads.

use adit_level::ObjectType;
use adit_script::NONE;
use adit_world::{Damage, DamageKind, Object, PhysicsFlags, Pose, SHOT, Spew, SpewId, SpewOrigin};

use super::names::operation;
use crate::abi::{Msafe, Spared};
use crate::frame::entries;
use crate::host::{self, Host, handle, location, standard};
use crate::pointer::{Plain, string_in};

pub(super) const GREEN: i32 = 0x00_FF_00;
/// The `state` of a sound or message that is for one player, rather than all.
const FOR_ONE: u8 = 1;
/// The inventory flag of what stays with the pilot through death.
const KEPT_THROUGH_DEATH: i32 = 1;

entries! { host;
    1 MSafe_CallFunction(number: i32, fields: Option<&Msafe>) => {
        let name = operation(number);
        // An operation that reads no field may be given none.
        if name == Some("MISC_CLOSE_POPUP") {
            standard!(host, aClosePopupView());
        } else if !name.zip(fields).is_some_and(|(name, fields)| perform(host, name, fields)) {
            host.unserved(&describe("MSafe_CallFunction", number))?
        }
    };
    55 MSafe_DoPowerup(fields: Option<&Msafe>) =>
        _ = host.cx.world.take_powerup(
            handle(fields?.objhandle.get()), handle(fields?.ithandle.get())
        );
}

pub(super) fn describe(function: &str, number: i32) -> String {
    operation(number)
        .map_or(format!("{function} with {number}"), |name| format!("{function} with {name}"))
}

/// Defines a function that performs the operation called `name`, and says whether it knows it.
/// Each is written as `NAME(field, …) => expression;`, in which `?` gives up.
macro_rules! operations {
    (fn $function:ident($host:ident, $fields:ident);
        $($name:ident($($field:ident),*) => $body:expr;)*) => {
        fn $function($host: &mut Host, name: &str, $fields: &Msafe) -> bool {
            let perform: fn(&mut Host, &Msafe) -> Option<()> = match name {
                $(stringify!($name) => |$host, $fields| {
                    let _ = (&$host, $fields);
                    $(let $field = $fields.$field.get();)*
                    $body;
                    Some(())
                },)*
                _ => return false,
            };
            perform($host, $fields);
            true
        }
    };
}
pub(super) use operations;

fn perform(host: &mut Host, name: &str, fields: &Msafe) -> bool {
    [on_rooms, on_objects, on_players, on_senses].iter().any(|group| group(host, name, fields))
}

operations! { fn on_rooms(host, fields);
    ROOM_TEXTURE(roomnum, facenum, index) =>
        standard!(host, aRoomSetFaceTexture(roomnum, facenum, index));
    ROOM_WIND(roomnum, wind) => standard!(host, aRoomSetWind(roomnum, wind.x, wind.y, wind.z, 1.0));
    ROOM_CHANGING_WIND(roomnum, wind, interval) =>
        standard!(host, aRoomChangeWind(roomnum, wind.x, wind.y, wind.z, 1.0, interval));
    ROOM_FOG(roomnum, fog_r, fog_g, fog_b, fog_depth) =>
        standard!(host, aRoomSetFog(roomnum, fog_r, fog_g, fog_b, fog_depth));
    ROOM_CHANGING_FOG(roomnum, fog_r, fog_g, fog_b, fog_depth, interval) =>
        standard!(host, aRoomChangeFog(roomnum, fog_r, fog_g, fog_b, fog_depth, interval));
    ROOM_FOG_STATE(roomnum, state) => standard!(host, aRoomFogSetState(state, roomnum));
    ROOM_LIGHT_PULSE(roomnum, pulse_time, pulse_offset) => {
        // The half survives the cut back to whole hundredths.
        let [time, offset] = [pulse_time, pulse_offset].map(|byte| (f32::from(byte) + 0.5) / 100.0);
        standard!(host, aRoomSetLightingPulse(roomnum, time, offset))
    };
    ROOM_LIGHT_FLICKER(roomnum, state) => standard!(host, aRoomSetLightingFlicker(state, roomnum));
    ROOM_LIGHT_STROBE(roomnum, state) => standard!(host, aRoomSetLightingStrobe(state, roomnum));
    ROOM_DAMAGE(roomnum, amount, index) => standard!(host, aRoomSetDamage(roomnum, amount, index));
    ROOM_REFUEL(roomnum, state) => standard!(host, aRoomSetFuelcen(state, roomnum));
    ROOM_REMOVE_ALL_POWERUPS(roomnum) => standard!(host, aRemovePowerupsInRoom(roomnum));
    ROOM_PORTAL_RENDER(roomnum, portalnum, state, flags) =>
        standard!(host, aPortalRenderSet(state, portalnum, roomnum, flags));
    ROOM_PORTAL_BLOCK(roomnum, portalnum, state) =>
        standard!(host, aPortalBlockageSet(state, portalnum, roomnum));
    ROOM_BREAK_GLASS(roomnum, portalnum) => standard!(host, aPortalBreakGlass(portalnum, roomnum));
    DOOR_LOCK_STATE(objhandle, state) => standard!(host, aDoorLockUnlock(state, objhandle));
    DOOR_ACTIVATE(objhandle) => standard!(host, aDoorActivate(objhandle));
    DOOR_POSITION(objhandle, scalar) => standard!(host, aDoorSetPos(objhandle, scalar));
    DOOR_STOP(objhandle) => standard!(host, aDoorStop(objhandle));
    TRIGGER_SET(trigger_num, state) => standard!(host, aTriggerSetState(state, trigger_num));
    MISC_WAYPOINT(index) => standard!(host, aSetWaypoint(index));
    MISC_END_LEVEL(state) => host.call(if state != 0 { "aEndLevel" } else { "aFailLevel" }, &[]);
}

operations! { fn on_objects(host, fields);
    OBJECT_SHIELDS(objhandle, shields) => standard!(host, aObjSetShields(objhandle, shields));
    OBJECT_DAMAGE_OBJECT(objhandle, killer_handle, damage_type, amount) => {
        let mut damage = Damage::new(usable(amount)?, damage_kind(damage_type));
        damage.attacker = host.object(killer_handle).map(Object::handle);
        host.cx.world.damage(handle(objhandle), damage)
    };
    OBJECT_GHOST(objhandle) => standard!(host, aObjGhostSet(true, objhandle));
    OBJECT_UNGHOST(objhandle) => standard!(host, aObjGhostSet(false, objhandle));
    OBJECT_NO_RENDER(objhandle) => standard!(host, aObjHide(objhandle));
    OBJECT_REMOVE(objhandle) => standard!(host, aObjDelete(objhandle));
    OBJECT_FLAGS(objhandle, flags) => host.set_object_flags(objhandle, flags.cast_unsigned());
    OBJECT_MOVEMENT_TYPE(objhandle, movement_type) =>
        standard!(host, aObjSetMovementType(objhandle, movement_type));
    OBJECT_PHYSICS_FLAGS(objhandle, physics_flags) =>
        host.object_mut(objhandle)?.physics.flags = PhysicsFlags::from_bits_retain(physics_flags);
    OBJECT_ROTDRAG(objhandle, rot_drag) =>
        host.object_mut(objhandle)?.physics.rotational_drag = usable(rot_drag)?;
    OBJECT_PARENT(objhandle, ithandle) => host.set_parent(objhandle, ithandle);
    OBJECT_INVULNERABLE(objhandle, state, lifetime) =>
        host.switch(
            state, ["aObjMakeVulnerable", "aObjMakeInvuln"], &[objhandle.into(), lifetime.into()]
        );
    OBJECT_CLOAK(objhandle, state, lifetime) =>
        host.switch(
            state, ["aUnCloakObject", "aCloakObject"], &[objhandle.into(), lifetime.into()]
        );
    OBJECT_WORLD_POSITION(objhandle, roomnum, pos, orient) =>
        host.cx.world.teleport(handle(objhandle), Pose::new(pos, orient), location(roomnum));
    OBJECT_SETONFIRE(objhandle, longevity, interval) =>
        standard!(host, aSetObjectOnFire(objhandle, longevity, interval));
    OBJECT_FIRE_WEAPON(objhandle, index, gunpoint) =>
        standard!(host, aObjFireWeapon(&*host.kind_name(SHOT, index)?, gunpoint, objhandle));
    OBJECT_DESTROY_ROBOTS_EXCEPT(list, count) => host.destroy_robots(list.array(count));
}

operations! { fn on_players(host, fields);
    OBJECT_ENERGY(objhandle, energy) => standard!(host, aObjSetEnergy(objhandle, energy));
    OBJECT_MOVEMENT_SCALAR(objhandle, scalar) =>
        host.player(objhandle)?.movement_factor = usable(scalar)?;
    OBJECT_RECHARGE_SCALAR(objhandle, scalar) =>
        host.player(objhandle)?.recharge_factor = usable(scalar)?;
    OBJECT_ARMOR_SCALAR(objhandle, scalar) =>
        host.player(objhandle)?.armour_factor = usable(scalar)?;
    OBJECT_CLOAKALLPLAYERS(state, lifetime) =>
        host.switch(state, ["aUnCloakAllPlayers", "aCloakAllPlayers"], &[lifetime.into()]);
    OBJECT_PLAYER_CMASK(objhandle, control_val, control_mask) =>
        standard!(host, aTogglePlayerObjControl(control_val, control_mask, objhandle));
    OBJECT_PLAYER_KEY(objhandle, ithandle, index) => {
        // Nothing says for certain which handle is the player's.
        let (player, key) = if host.pilot(objhandle).is_some() {
            (objhandle, ithandle)
        } else {
            (ithandle, objhandle)
        };
        match host.object(key) {
            Some(_) =>
                standard!(host, aObjectPlayerGiveKey(player, key, index, &*label(fields), false)),
            None => standard!(host, aObjectPlayerGiveInvisibleKey(player, index)),
        }
    };
    OBJECT_ADD_WEAPON(objhandle, index, ammo) => host.arm(objhandle, index, true, usable(ammo)?);
    WEAPON_ADD(objhandle, index, count, state) =>
        host.arm(objhandle, index, state != 0, count as f32);
    INVEN_ADD_TYPE_ID(objhandle, kind, id, flags) => {
        let name = host.pilot(objhandle).and(host.kind_name(ObjectType(kind as u8), id))?;
        host.cx.world.give_item(&name, flags & KEPT_THROUGH_DEATH == 0)
    };
    INVEN_REMOVE(objhandle, kind, id) => {
        let name = host.pilot(objhandle).and(host.kind_name(ObjectType(kind as u8), id))?;
        host.cx.world.take_item(&name)
    };
    INVEN_ADD_OBJECT(objhandle, ithandle, flags) => {
        let drops = flags & KEPT_THROUGH_DEATH == 0;
        match &*label(fields) {
            "" => standard!(host, aAddObjectToInventory(ithandle, objhandle, drops)),
            name => standard!(host, aAddObjectToInventoryNamed(ithandle, objhandle, name, drops)),
        }
    };
    INVEN_REMOVE_OBJECT(objhandle, ithandle) => {
        let was_held = standard!(host, qHasObjectInInventory(objhandle, ithandle)).flag();
        standard!(host, aRemoveObjectFromInventory(ithandle, objhandle));
        fields.state.set(was_held.into())
    };
    MISC_ENABLE_SHIP(name, state) => host.enable_ship(&string_in(&name), state != 0);
}

operations! { fn on_senses(host, fields);
    OBJECT_LIGHT_COLOR(objhandle, r1, g1, b1) =>
        standard!(host, aObjSetLightingColor(objhandle, r1, g1, b1));
    OBJECT_LIGHT_DIST(objhandle, light_distance) =>
        standard!(host, aObjSetLightingDist(objhandle, light_distance));
    OBJECT_DEFORM(objhandle, amount, lifetime) =>
        standard!(host, aObjDeform(objhandle, amount, lifetime));
    OBJECT_SPARKS(objhandle, amount, lifetime) =>
        standard!(host, aObjSpark(objhandle, amount, lifetime));
    OBJECT_VIEWER_SHAKE(amount) => standard!(host, aMiscViewerShake(amount));
    OBJECT_SHAKE_AREA(objhandle, scalar, amount) =>
        standard!(host, aMiscShakeArea(objhandle, amount, scalar));
    OBJECT_START_SPEW(objhandle) => {
        let id = host.cx.world.start_spew(handle(objhandle), spew(fields));
        fields.id.set(id.map_or(NONE, |id| id.0.cast_signed()))
    };
    OBJECT_STOP_SPEW(id) => host.cx.world.stop_spew(SpewId(id.try_into().ok()?));
    WEATHER_RAIN(state, scalar) =>
        host.switch(state, ["aRainTurnOff", "aRainTurnOn"], &[scalar.into()]);
    WEATHER_SNOW(state, scalar) =>
        host.switch(state, ["aSnowTurnOff", "aSnowTurnOn"], &[scalar.into()]);
    WEATHER_LIGHTNING(state, scalar, randval) => {
        let storm = [scalar.into(), chance(randval).into()];
        host.switch(state, ["aLightningTurnOff", "aLightningTurnOn"], &storm)
    };
    WEATHER_LIGHTNING_BOLT(
        objhandle, flags, texnum, lifetime, color, size, state, count, interval, index
    ) => {
        let [red, green, blue] = [10, 5, 0].map(|shift| (color >> shift & 0x1F) << 3);
        if flags == 0 {
            standard!(host, aLightningCreate(
                objhandle, fields.ithandle.get(), lifetime, size, index, texnum, interval, count,
                red, green, blue, state
            ))
        } else {
            standard!(host, aLightningCreateGunpoints(
                fields.g1.get(), fields.g2.get(), objhandle, lifetime, size, index, texnum,
                interval, count, red, green, blue, state
            ))
        }
    };
    SOUND_2D(index, volume) => {
        let playing = host.audience(fields).and_then(|()| host.play(index, None, volume));
        fields.sound_handle.set(playing.unwrap_or(NONE))
    };
    SOUND_OBJECT(objhandle, index) =>
        fields.sound_handle.set(host.play(index, Some(objhandle), 1.0).unwrap_or(NONE));
    SOUND_STREAMING(name, volume) => {
        fields.sound_handle.set(NONE);
        host.audience(fields)?;
        standard!(host, aSoundPlaySteaming(&*string_in(&name), volume))
    };
    SOUND_STOP_OBJ(objhandle) => standard!(host, aSoundStopObj(objhandle));
    SOUND_VOLUME_OBJ(objhandle, volume) => standard!(host, aSoundVolumeObj(objhandle, volume));
    MUSIC_REGION(index) => standard!(host, aMusicSetRegionAll(index));
    MISC_HUD_MESSAGE(message, color) =>
        host.audience(fields).map(|()| host.show(&string_in(&message), color));
    MISC_FILTERED_HUD_MESSAGE(message, color) =>
        host.audience(fields).map(|()| host.show(&string_in(&message), color));
    MISC_GAME_MESSAGE(message, message2) => {
        host.audience(fields)?;
        standard!(host, aAddGameMessage(&*string_in(&message), &*string_in(&message2)))
    };
    MISC_POPUP_CAMERA(objhandle, interval, scalar, gunpoint) =>
        standard!(host, aCreatePopupView(gunpoint, objhandle, interval, scalar));
    MISC_START_TIMER(index) => standard!(host, aTimerShow(index));
}

fn usable<T: Plain>(value: T) -> Option<T> {
    value.is_usable().then_some(value)
}

/// The name of an item. Modules that have none to give may leave the field uninitialised.
fn label(fields: &Msafe) -> String {
    Some(string_in(&fields.message.get()))
        .filter(|name| !name.contains(char::is_control))
        .unwrap_or_default()
}

/// A probability, which modules scale by the largest random number: C's or the game's.
fn chance(scaled: i32) -> f32 {
    let largest = if (0..=i16::MAX.into()).contains(&scaled) { i16::MAX.into() } else { i32::MAX };
    scaled.unsigned_abs() as f32 / largest as f32
}

/// The kind that events report with this number.
fn damage_kind(number: u8) -> DamageKind {
    use DamageKind::*;
    let kinds = [Electrical, Blast, Fire, Matter, Energy, Impact, Melee, Corrosive];
    kinds.into_iter().find(|kind| *kind as u8 == number).unwrap_or(Scripted)
}

fn spew(fields: &Msafe) -> Spew {
    const ALONG_UP: i8 = -2;
    let (mut spew, gun) = (Spew::default(), fields.gunpoint.get());
    let unbound = if gun == ALONG_UP { SpewOrigin::Up } else { SpewOrigin::Forward };
    spew.origin = host::index(gun).map_or(unbound, SpewOrigin::Gun);
    spew.kind = fields.effect_type.get();
    spew.gravity = u32::from(fields.phys_info.get()) & PhysicsFlags::GRAVITY.bits() != 0;
    [spew.real, spew.randomize] = [&fields.is_real, &fields.random].map(|flag| flag.get() != 0);
    let number = |field: &std::cell::Cell<f32>| usable(field.get()).unwrap_or(0.0);
    [spew.mass, spew.drag, spew.size, spew.speed] =
        [&fields.mass, &fields.drag, &fields.size, &fields.speed].map(number);
    [spew.particle_seconds, spew.interval, spew.seconds] =
        [&fields.lifetime, &fields.interval, &fields.longevity].map(number);
    spew
}

impl Host<'_> {
    /// Calls the standard function that turns something off or the one that turns it on.
    fn switch(&mut self, state: u8, functions: [&str; 2], arguments: &[adit_script::Value]) {
        self.call(functions[usize::from(state != 0)], arguments);
    }

    pub(super) fn player(&mut self, object: i32) -> Option<&mut adit_world::Player> {
        self.pilot(object).map(|()| self.cx.world.player_mut())
    }

    /// Succeeds if a sound or message is meant for the pilot.
    fn audience(&mut self, fields: &Msafe) -> Option<()> {
        if fields.state.get() == FOR_ONE { self.pilot(fields.objhandle.get()) } else { Some(()) }
    }

    /// Shows a HUD line that the module has formatted already.
    pub(super) fn show(&mut self, text: &str, color: i32) {
        let (format, [_, red, green, blue]) = (text.replace('%', "%%"), color.to_be_bytes());
        if color == GREEN {
            standard!(self, aShowHUDMessage(&*format));
        } else {
            standard!(self, aShowColoredHUDMessage(red, green, blue, &*format));
        }
    }

    fn arm(&mut self, object: i32, slot: i32, has: bool, more_ammo: f32) -> Option<()> {
        let player = self.player(object)?;
        let ammo = player.ammo.get_mut(host::index(slot)?)?;
        *ammo = (*ammo + more_ammo).max(0.0);
        player.weapons = player.weapons & !(1 << slot) | u32::from(has) << slot;
        Some(())
    }

    fn destroy_robots(&mut self, spared: &[Spared]) {
        standard!(self, aDestroyAllRobotsInit());
        // With an empty list, the standard function would spare them all.
        standard!(self, aDestroyAllRobotsSpareHandle(NONE));
        for survivor in spared {
            if survivor.is_object.get() != 0 {
                standard!(self, aDestroyAllRobotsSpareHandle(survivor.object.get()));
            } else if let Some(kind) = self.kind_name(ObjectType::ROBOT, survivor.id.get()) {
                standard!(self, aDestroyAllRobotsSpareType(&*kind));
            }
        }
        standard!(self, aDestroyAllRobotsEnd());
    }
}
