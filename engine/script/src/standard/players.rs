//! The pilot: keys, inventory, controls and energy. There is one, in slot 0.

use adit_level::Handle;
use adit_world::{ControlMask, Message, Player, SHOT};

use super::Entry;
use crate::Context;

const MOST_ENERGY: f32 = 200.0;

pub(super) const FUNCTIONS: &[Entry] = functions! { cx;
    qObjIsPlayer(object: Handle) => cx.is_ship(object);
    qObjIsPlayerWeapon(object: Handle) => cx.stands_for_pilot(object) && !cx.is_ship(object);
    qObjIsPlayerOrPlayerWeapon(object: Handle) => cx.stands_for_pilot(object);

    aObjectPlayerGiveKey(to: Handle, key: Handle, number: usize, name: &str, tells: bool) => {
        pilot(cx, to)?;
        if cx.world.give_key(number, Some((key, name))) && tells {
            cx.world.show(Message::line(name));
        }
    };
    aObjectPlayerGiveInvisibleKey(to: Handle, number: usize) =>
        cx.stands_for_pilot(to) && cx.world.give_key(number, None);
    aAddObjectToInventory(object: Handle, to: Handle, droppable: bool) =>
        cx.stands_for_pilot(to) && cx.world.carry_object(object, None, droppable);
    aAddObjectToInventoryNamed(object: Handle, to: Handle, name: &str, droppable: bool) =>
        cx.stands_for_pilot(to) && cx.world.carry_object(object, Some(name), droppable);
    aRemoveObjectFromInventory(object: Handle, from: Handle) =>
        cx.stands_for_pilot(from) && cx.world.release_object(object);
    qHasObjectInInventory(player: Handle, object: Handle) =>
        pilot(cx, player)?.inventory().holds(object);

    aTogglePlayerObjAllControls(on: bool, player: Handle) =>
        pilot(cx, player)?.allowed.set(ControlMask::all(), on);
    aTogglePlayerObjControl(on: bool, controls: u32, player: Handle) =>
        pilot(cx, player)?.allowed.set(ControlMask::from_bits_truncate(controls), on);

    aObjSetEnergy(player: Handle, energy: f32) =>
        pilot(cx, player)?.energy = energy.clamp(0.0, MOST_ENERGY);
    qObjEnergy(player: Handle) => cx.is_ship(player).then_some(cx.world.player().energy)?;
    aStripWeaponsEnergy(player: Handle) => pilot(cx, player)?.strip();
    aStripWeaponsEnergyFromAll() => cx.world.player_mut().strip();
    aCloakAllPlayers(seconds: f32) => cx.world.ship_mut().cloak_seconds = seconds;
    aUnCloakAllPlayers() => cx.world.ship_mut().cloak_seconds = 0.0;
    aSetWaypoint(start: usize) => cx.world.set_waypoint(start);
};

impl Context<'_> {
    pub(super) fn is_ship(&self, object: Handle) -> bool {
        object == self.world.player().ship()
    }

    /// Whether an object is the pilot's ship or one of its shots.
    pub(super) fn stands_for_pilot(&self, object: Handle) -> bool {
        let is_shot = self.world.object(object).is_some_and(|found| found.object_type() == SHOT);
        self.is_ship(if is_shot { self.world.owner(object) } else { object })
    }

    /// Whether an object no longer exists, or is the ship of a dead pilot.
    pub(crate) fn is_gone(&self, object: Handle) -> bool {
        self.world.object(object).is_none()
            || self.is_ship(object) && !self.world.player().is_alive()
    }
}

fn pilot<'a>(cx: &'a mut Context, object: Handle) -> Option<&'a mut Player> {
    cx.stands_for_pilot(object).then(|| cx.world.player_mut())
}
