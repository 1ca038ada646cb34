//! `MSafe_GetValue`. Each operation lists the fields that it reads, and writes only its results.

use adit_bytes::text::same;
use adit_formats::table::WeaponFlags;
use adit_level::{Handle, Location, ObjectType, PortalFlags, TriggerFlags};
use adit_script::NONE;
use adit_world::{Countermeasure, Item, Object, Player, SHOT};

use super::calls::operations;
use super::object_values::control_type;
use crate::host::{Host, index};
use crate::layouts::Msafe;
use crate::numbers::Operation;

entries! { host;
    2 MSafe_GetValue(number: u8, fields: Msafe) =>
        host.operate("MSafe_GetValue", number, fields, &[rooms, objects, players])?;
}

operations! { fn rooms(host, out);
    ROOM_PORTAL_RENDER(roomnum, portalnum) =>
        out.state().set(host.portal_is(roomnum, portalnum, PortalFlags::RENDERED));
    ROOM_PORTAL_BLOCK(roomnum, portalnum) =>
        out.state().set(host.portal_is(roomnum, portalnum, PortalFlags::BLOCKED));
    ROOM_FOG_STATE(roomnum) =>
        out.state().set(host.cx.world.room(roomnum).is_some_and(|room| room.fog_on));
    ROOM_HAS_PLAYER(roomnum) =>
        out.state().set(host.cx.world.ship().location() == Location::Room(roomnum));
    ROOM_DAMAGE(roomnum) => {
        let room = host.cx.world.room(roomnum);
        out.amount().set(room.map_or(0.0, |room| room.damage));
        out.index().set(room.map_or(0, |room| room.damage_kind.into()))
    };
    DOOR_LOCK_STATE(objhandle) =>
        out.state().set(host.cx.world.door(objhandle).is_some_and(|door| door.is_locked()));
    DOOR_POSITION(objhandle) =>
        out.scalar().set(host.cx.world.door(objhandle).map_or(0.0, |door| door.opening()));
    DOOR_OPENABLE(objhandle, ithandle) =>
        out.state().set(host.cx.world.can_open_door(objhandle, ithandle));
    TRIGGER_SET(trigger_num) => {
        let flags = host.cx.world.trigger_flags(trigger_num.into());
        out.state().set(flags.is_some_and(|flags| !flags.contains(TriggerFlags::DISABLED)))
    };
    MISC_WAYPOINT() => out.index().set(host.cx.world.player().start() as i32);
}

operations! { fn objects(host, out);
    OBJECT_TYPE(objhandle) =>
        out.kind().set(host.cx.world.apparent_type(objhandle).map_or(NONE, |it| it.0.into()));
    OBJECT_ID(objhandle) => out.id().set(host.object(objhandle).map_or(NONE, |o| host.id_of(o)));
    OBJECT_SHIELDS(objhandle) =>
        out.shields().set(host.object(objhandle).map_or(-1.0, |object| object.shields));
    OBJECT_SHIELDS_ORIGINAL(objhandle) =>
        out.shields().set(host.cx.world.page_shields(objhandle).unwrap_or(-1.0));
    OBJECT_POS(objhandle) => out.pos().set(host.its(objhandle, Object::position));
    OBJECT_ORIENT(objhandle) => out.orient().set(host.its(objhandle, Object::orientation));
    OBJECT_ROOMNUM(objhandle) => match host.object(objhandle) {
        Some(object) => out.location().set(object.location()),
        None => out.location().cast().set(NONE),
    };
    OBJECT_WORLD_POSITION() => {
        use Operation::*;
        [OBJECT_POS, OBJECT_ORIENT, OBJECT_ROOMNUM].iter().all(|part| objects(host, *part, out))
    };
    OBJECT_VELOCITY(objhandle) => out.velocity().set(host.its(objhandle, |o| o.velocity));
    OBJECT_ROTVELOCITY(objhandle) => out.rot_velocity().set(host.its(objhandle, |o| o.spin));
    OBJECT_FLAGS(objhandle) => out.flags().set(host.its(objhandle, |o| host.object_flags(o)));
    OBJECT_SIZE(objhandle) => out.size().set(host.its(objhandle, |object| object.radius));
    OBJECT_CONTROL_TYPE(objhandle) => out.control_type().set(host.its(objhandle, control_type));
    OBJECT_MOVEMENT_TYPE(objhandle) =>
        out.movement_type().set(host.its(objhandle, Object::movement_type));
    OBJECT_CREATION_TIME(objhandle) =>
        out.creation_time().set(host.its(objhandle, Object::creation_time));
    OBJECT_PHYSICS_FLAGS(objhandle) =>
        out.physics_flags().set(host.its(objhandle, |o| o.physics.flags.bits()));
    OBJECT_ROTDRAG(objhandle) =>
        out.rot_drag().set(host.its(objhandle, |o| o.physics.rotational_drag));
    OBJECT_PARENT(objhandle) => out.objhandle().set(host.cx.world.owner(objhandle));
    OBJECT_LIGHT_DIST(objhandle) =>
        out.light_distance().set(host.its(objhandle, Object::light_radius));
    OBJECT_INVULNERABLE(objhandle) => {
        let is_ship = objhandle == host.cx.world.player().ship();
        let seconds = if is_ship { host.cx.world.player().invulnerable_seconds } else { 0.0 };
        out.state().set(if is_ship { seconds > 0.0 } else { host.its(objhandle, |o| !o.destroyable) });
        out.lifetime().set(seconds.max(0.0))
    };
    OBJECT_CLOAK(objhandle) => {
        let seconds = host.its(objhandle, |object| object.cloak_seconds.max(0.0));
        out.state().set(seconds > 0.0);
        out.lifetime().set(seconds)
    };
    OBJECT_COUNT_TYPE(kind, id) => {
        let is_wanted = host.is_of(kind, id);
        out.count().set(host.cx.world.objects().filter(|object| is_wanted(object)).count() as i32)
    };
    OBJECT_ENERGY_WEAPON(objhandle) => {
        let page = host.cx.world.weapon_of(objhandle);
        out.state().set(page.is_some_and(|page| !page.flags.contains(WeaponFlags::MATTER)))
    };
    OBJECT_DAMAGE_AMOUNT(objhandle) =>
        out.amount().set(host.cx.world.shot_damage(objhandle).unwrap_or(0.0));
}

operations! { fn players(host, out);
    OBJECT_PLAYER_HANDLE(slot) =>
        out.objhandle().cast().set((slot == 0).then(|| host.cx.world.player().ship()));
    OBJECT_PLAYER_CONTROLAI() => out.state().set(host.cx.world.is_in_cut_scene());
    OBJECT_ENERGY(objhandle) => {
        let player = host.cx.world.player();
        out.energy().set(if objhandle == player.ship() { player.energy } else { 0.0 })
    };
    OBJECT_MOVEMENT_SCALAR(objhandle) =>
        out.scalar().set(host.player(objhandle).map_or(1.0, |p| p.movement_factor));
    OBJECT_RECHARGE_SCALAR(objhandle) =>
        out.scalar().set(host.player(objhandle).map_or(1.0, |p| p.recharge_factor));
    OBJECT_ARMOR_SCALAR(objhandle) =>
        out.scalar().set(host.player(objhandle).map_or(1.0, |p| p.armour_factor));
    OBJECT_WSPEED_SCALAR(objhandle) =>
        out.scalar().set(host.player(objhandle).map_or(1.0, |p| p.weapon_speed_factor));
    OBJECT_DAMAGE_SCALAR(objhandle) =>
        out.scalar().set(host.player(objhandle).map_or(1.0, |p| p.damage_factor));
    MISC_GUIDEBOT_NAME() => out.name().set_string(host.cx.world.guide_bot_name());
    OBJECT_PLAYER_CMASK(objhandle) =>
        out.control_mask().set(host.player(objhandle).map_or(0, |p| p.allowed.bits()));
    SHOW_ENABLED_CONTROLS() => out.state().set(host.cx.world.lists_controls());
    MISC_ENABLE_SHIP() => out.state().set(host.cx.world.is_ship_allowed(&out.name().string()));
    WEAPON_CHECK(objhandle) => {
        let (slot, player) = (index(out.index().get()?), host.player(objhandle));
        out.state().set(player.is_some_and(|player| player.holds(slot)));
        out.count().set(player.and_then(|player| player.ammo.get(slot)).map_or(0, |n| *n as i32))
    };
    COUNTERMEASURE_COUNT(objhandle) =>
        out.count().set(host.countermeasure_count(objhandle, &out.name().string()));
    COUNTERMEASURE_CHECK(objhandle, id) => {
        let weapon = host.cx.kind_name(SHOT, id).unwrap_or_default();
        out.kind().set(SHOT.0.into());
        out.state().set(host.countermeasure_count(objhandle, &weapon) > 0)
    };
    COUNTERMEASURE_SIZE(objhandle) => out.size().set(host.countermeasures(objhandle).len() as f32);
    COUNTERMEASURE_GET(objhandle) => {
        let held = host.countermeasures(objhandle).get(index(out.index().get()?));
        out.count().set(held.map_or(0, |held| held.count as i32));
        out.kind().set(held.map_or(NONE, |_| SHOT.0.into()));
        out.id().set(held.and_then(|held| host.cx.kind_id(SHOT, &held.weapon)).unwrap_or(NONE))
    };
    INVEN_CHECK(objhandle, kind, id) => out.state().set(host.carried(objhandle, kind, id) > 0);
    INVEN_COUNT(objhandle, kind, id) => out.count().set(host.carried(objhandle, kind, id));
    INVEN_SIZE(objhandle) => out.size().set(host.items(objhandle).len() as f32);
    INVEN_GET_TYPE_ID(objhandle) => {
        let item = host.items(objhandle).get(index(out.index().get()?));
        let kind = item.map(|it| host.cx.kind_type(&it.kind_name).unwrap_or(ObjectType::POWERUP));
        let id = item.zip(kind).and_then(|(item, kind)| host.cx.kind_id(kind, &item.kind_name));
        out.count().set(item.map_or(0, |item| item.count as i32));
        out.kind().set(kind.map_or(NONE, |kind| kind.0.into()));
        out.id().set(id.unwrap_or(NONE))
    };
    INVEN_CHECK_OBJECT(objhandle, ithandle) =>
        out.state().set(host.player(objhandle).is_some_and(|p| p.inventory().holds(ithandle)));
}

impl Host<'_> {
    /// Something about an object, or zero or the identity if there is none.
    fn its<T: Default>(&self, object: Handle, what: impl FnOnce(&Object) -> T) -> T {
        self.object(object).map(what).unwrap_or_default()
    }

    fn portal_is(&self, room: usize, portal: i16, flag: PortalFlags) -> bool {
        self.cx.world.portal_flags(room, index(portal)).is_some_and(|flags| flags.contains(flag))
    }

    fn player(&self, object: Handle) -> Option<&Player> {
        self.pilot(object).map(|()| self.cx.world.player())
    }

    fn items(&self, player: Handle) -> &[Item] {
        self.player(player).map_or(&[], |player| player.inventory().items())
    }

    fn countermeasures(&self, player: Handle) -> &[Countermeasure] {
        self.player(player).map_or(&[], Player::countermeasures)
    }

    fn countermeasure_count(&self, player: Handle, weapon: &str) -> i32 {
        let held = self.countermeasures(player).iter().find(|held| same(&held.weapon, weapon));
        held.map_or(0, |held| held.count as i32)
    }

    fn carried(&self, player: Handle, object_type: i32, id: i32) -> i32 {
        let name = self.cx.kind_name(ObjectType(object_type as u8), id).unwrap_or_default();
        self.player(player).map_or(0, |player| player.inventory().count(&name) as i32)
    }
}
