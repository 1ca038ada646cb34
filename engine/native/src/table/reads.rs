//! `MSafe_GetValue`. Each operation lists the fields that it reads, and writes only its results.

use adit_level::{ObjectType, PortalFlags};
use adit_script::NONE;
use adit_world::{Item, Object};
use glam::{Mat3, Vec3};

use super::calls::{describe, operations};
use super::names::operation;
use super::object_values::{control_type, movement_type};
use crate::abi::Msafe;
use crate::frame::entries;
use crate::host::{self, Host, room_number, standard};
use crate::pointer::string_in;

entries! { host;
    2 MSafe_GetValue(number: i32, fields: Option<&Msafe>) => {
        let (name, fields) = (operation(number).unwrap_or_default(), fields?);
        if ![of_rooms, of_objects, of_players].iter().any(|group| group(host, name, fields)) {
            of_nothing(host, name, fields);
            host.unserved(&describe("MSafe_GetValue", number))?
        }
    };
}

/// Asks a standard query whose answer is true or false.
macro_rules! holds {
    ($($call:tt)*) => { u8::from(standard!($($call)*).flag()) };
}

operations! { fn of_rooms(host, out);
    ROOM_PORTAL_RENDER(roomnum, portalnum) =>
        out.state.set(holds!(host, qPortalIsOn(portalnum, roomnum)));
    ROOM_PORTAL_BLOCK(roomnum, portalnum) => {
        let flags = host.cx.world.portal_flags(roomnum as usize, portalnum as usize);
        out.state.set(flags.is_some_and(|flags| flags.contains(PortalFlags::BLOCKED)).into())
    };
    ROOM_FOG_STATE(roomnum) => out.state.set(holds!(host, qRoomFogOn(roomnum)));
    ROOM_HAS_PLAYER(roomnum) => out.state.set(holds!(host, qRoomHasPlayer(roomnum)));
    ROOM_DAMAGE(roomnum) => {
        let room = host.cx.world.room(roomnum as usize);
        out.amount.set(room.map_or(0.0, |room| room.damage));
        out.index.set(room.map_or(0, |room| room.damage_kind.into()))
    };
    DOOR_LOCK_STATE(objhandle) => out.state.set(holds!(host, qDoorLocked(objhandle)));
    DOOR_POSITION(objhandle) => out.scalar.set(standard!(host, qDoorGetPos(objhandle)).float());
    DOOR_OPENABLE(objhandle, ithandle) =>
        out.state.set(holds!(host, qDoorOpenable(objhandle, ithandle)));
    TRIGGER_SET(trigger_num) => out.state.set(holds!(host, qTriggerGetState(trigger_num)));
    MISC_WAYPOINT() => out.index.set(host.cx.world.player().start() as i32);
}

operations! { fn of_objects(host, out);
    OBJECT_TYPE(objhandle) => out.kind.set(standard!(host, qObjType(objhandle)).int());
    OBJECT_ID(objhandle) =>
        out.id.set(host.object(objhandle).map_or(NONE, |object| host.id_of(object)));
    OBJECT_SHIELDS(objhandle) => out.shields.set(standard!(host, qObjShields(objhandle)).float());
    OBJECT_SHIELDS_ORIGINAL(objhandle) =>
        out.shields.set(standard!(host, qObjShieldsOriginal(objhandle)).float());
    OBJECT_POS(objhandle) => out.pos.set(host.its(objhandle, Object::position));
    OBJECT_ORIENT(objhandle) =>
        out.orient.set(host.object(objhandle).map_or(Mat3::IDENTITY, Object::orientation));
    OBJECT_ROOMNUM(objhandle) =>
        out.roomnum.set(host.object(objhandle).map_or(NONE, |o| room_number(o.location())));
    OBJECT_WORLD_POSITION() => for part in ["OBJECT_POS", "OBJECT_ORIENT", "OBJECT_ROOMNUM"] {
        of_objects(host, part, out);
    };
    OBJECT_VELOCITY(objhandle) => out.velocity.set(host.its(objhandle, |object| object.velocity));
    OBJECT_ROTVELOCITY(objhandle) =>
        out.rot_velocity.set(host.its(objhandle, |object| object.spin));
    OBJECT_FLAGS(objhandle) =>
        out.flags.set(host.its(objhandle, |o| host.object_flags(o)).cast_signed());
    OBJECT_SIZE(objhandle) => out.size.set(host.its(objhandle, |object| object.radius));
    OBJECT_CONTROL_TYPE(objhandle) => out.control_type.set(host.its(objhandle, control_type));
    OBJECT_MOVEMENT_TYPE(objhandle) => out.movement_type.set(host.its(objhandle, movement_type));
    OBJECT_CREATION_TIME(objhandle) =>
        out.creation_time.set(host.its(objhandle, Object::creation_time));
    OBJECT_PHYSICS_FLAGS(objhandle) =>
        out.physics_flags.set(host.its(objhandle, |o| o.physics.flags.bits()));
    OBJECT_ROTDRAG(objhandle) =>
        out.rot_drag.set(host.its(objhandle, |o| o.physics.rotational_drag));
    OBJECT_PARENT(objhandle) => out.objhandle.set(standard!(host, qObjParent(objhandle)).int());
    OBJECT_LIGHT_DIST(objhandle) =>
        out.light_distance.set(host.its(objhandle, Object::light_radius));
    OBJECT_INVULNERABLE(objhandle) => {
        let is_ship = objhandle == host.ship();
        let seconds = if is_ship {
            host.cx.world.player().invulnerable_seconds.max(0.0)
        } else {
            0.0
        };
        let is_safe = if is_ship { seconds > 0.0 } else { host.its(objhandle, |o| !o.destroyable) };
        out.state.set(is_safe.into());
        out.lifetime.set(seconds)
    };
    OBJECT_CLOAK(objhandle) => {
        let seconds = standard!(host, qObjectCloakTime(objhandle)).float();
        out.state.set((seconds > 0.0).into());
        out.lifetime.set(seconds)
    };
    OBJECT_COUNT_TYPE(kind, id) => {
        let is_wanted = host.is_of(kind, id);
        out.count.set(host.cx.world.objects().filter(|object| is_wanted(object)).count() as i32)
    };
    OBJECT_ENERGY_WEAPON(objhandle) => out.state.set(holds!(host, qObjIsEnergyWeapon(objhandle)));
    OBJECT_DAMAGE_AMOUNT(objhandle) =>
        out.amount.set(standard!(host, qObjDamage(objhandle)).float());
}

operations! { fn of_players(host, out);
    OBJECT_PLAYER_HANDLE(slot) => out.objhandle.set(if slot == 0 { host.ship() } else { NONE });
    OBJECT_PLAYER_CONTROLAI() => out.state.set(0);
    OBJECT_ENERGY(objhandle) => out.energy.set(standard!(host, qObjEnergy(objhandle)).float());
    OBJECT_MOVEMENT_SCALAR(objhandle) =>
        out.scalar.set(host.player(objhandle).map_or(1.0, |p| p.movement_factor));
    OBJECT_RECHARGE_SCALAR(objhandle) =>
        out.scalar.set(host.player(objhandle).map_or(1.0, |p| p.recharge_factor));
    OBJECT_ARMOR_SCALAR(objhandle) =>
        out.scalar.set(host.player(objhandle).map_or(1.0, |p| p.armour_factor));
    OBJECT_WSPEED_SCALAR() => out.scalar.set(1.0);
    OBJECT_DAMAGE_SCALAR() => out.scalar.set(1.0);
    OBJECT_PLAYER_CMASK(objhandle) =>
        out.control_mask.set(host.player(objhandle).map_or(0, |p| p.allowed.bits()));
    MISC_ENABLE_SHIP(name) => out.state.set(holds!(host, qIsShipEnabled(&*string_in(&name))));
    WEAPON_CHECK(objhandle, index) => {
        let slot = host.player(objhandle).and_then(
            |p| Some((*p.ammo.get(host::index(index)?)?, p.weapons))
        );
        out.state.set(slot.is_some_and(|(_, weapons)| weapons >> index & 1 != 0).into());
        out.count.set(slot.map_or(0, |(ammo, _)| ammo as i32))
    };
    INVEN_CHECK(objhandle, kind, id) =>
        out.state.set((host.carried(objhandle, kind, id) > 0).into());
    INVEN_COUNT(objhandle, kind, id) => out.count.set(host.carried(objhandle, kind, id));
    INVEN_SIZE(objhandle) => out.size.set(host.items(objhandle).len() as f32);
    INVEN_GET_TYPE_ID(objhandle, index) => {
        let item = host.items(objhandle).get(index as usize).cloned();
        let kind = item.as_ref().map(
            |item| host.kind_type(&item.kind_name).unwrap_or(ObjectType::POWERUP)
        );
        out.count.set(item.as_ref().map_or(0, |item| item.count as i32));
        out.kind.set(kind.map_or(NONE, |kind| kind.0.into()));
        out.id.set(
            item.zip(kind).and_then(|(item, kind)| host.kind_id(kind,
            &item.kind_name)).unwrap_or(NONE)
        )
    };
    INVEN_CHECK_OBJECT(objhandle, ithandle) =>
        out.state.set(holds!(host, qHasObjectInInventory(objhandle, ithandle)));
}

// The harmless answers about what the engine lacks.
operations! { fn of_nothing(host, out);
    OBJECT_THRUST() => out.thrust.set(Vec3::ZERO);
    OBJECT_ROTTHRUST() => out.rot_thrust.set(Vec3::ZERO);
    SHOW_ENABLED_CONTROLS() => out.state.set(0);
    MISC_GUIDEBOT_NAME() => out.name.set([0; _]);
    COUNTERMEASURE_COUNT() => out.count.set(0);
    COUNTERMEASURE_SIZE() => out.size.set(0.0);
    COUNTERMEASURE_CHECK() => {
        out.kind.set(NONE);
        out.state.set(0)
    };
    COUNTERMEASURE_GET() => {
        out.count.set(0);
        out.kind.set(NONE);
        out.id.set(NONE)
    };
}

impl Host<'_> {
    /// Something about an object, or zero if there is none.
    fn its<T: Default>(&self, object: i32, what: impl FnOnce(&Object) -> T) -> T {
        self.object(object).map(what).unwrap_or_default()
    }

    fn items(&mut self, player: i32) -> &[Item] {
        self.player(player).map_or(&[], |player| player.inventory().items())
    }

    fn carried(&mut self, player: i32, object_type: i32, id: i32) -> i32 {
        let name = self.kind_name(ObjectType(object_type as u8), id).unwrap_or_default();
        self.player(player).map_or(0, |player| player.inventory().count(&name) as i32)
    }
}
