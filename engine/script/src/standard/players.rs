//! The pilot: keys, inventory, controls and energy. There is one, in slot 0.

use adit_level::Handle;
use adit_world::{ControlMask, Message};

use super::Entry;
use crate::Context;

pub(super) const FUNCTIONS: &[Entry] = functions! { cx;
    qObjIsPlayer(object: Handle) => cx.is_ship(object);
    qObjIsPlayerWeapon(object: Handle) => cx.world.stands_for_pilot(object) && !cx.is_ship(object);
    qObjIsPlayerOrPlayerWeapon(object: Handle) => cx.world.stands_for_pilot(object);

    aObjectPlayerGiveKey(to: Handle, key: Handle, number: usize, name: &str, tells: bool) => {
        cx.world.pilot_mut(to)?;
        if cx.world.give_key(number, Some((key, name))) && tells {
            cx.world.show(Message::line(name));
        }
    };
    aObjectPlayerGiveInvisibleKey(to: Handle, number: usize) =>
        cx.world.stands_for_pilot(to) && cx.world.give_key(number, None);
    aAddObjectToInventory(object: Handle, to: Handle, droppable: bool) =>
        cx.world.stands_for_pilot(to) && cx.world.carry_object(object, None, droppable);
    aAddObjectToInventoryNamed(object: Handle, to: Handle, name: &str, droppable: bool) =>
        cx.world.stands_for_pilot(to) && cx.world.carry_object(object, Some(name), droppable);
    aRemoveObjectFromInventory(object: Handle, from: Handle) =>
        cx.world.stands_for_pilot(from) && cx.world.release_object(object);
    qHasObjectInInventory(player: Handle, object: Handle) =>
        cx.world.pilot_mut(player)?.inventory().holds(object);

    aTogglePlayerObjAllControls(on: bool, player: Handle) =>
        cx.world.pilot_mut(player)?.allowed.set(ControlMask::all(), on);
    aTogglePlayerObjControl(on: bool, controls: u32, player: Handle) =>
        cx.world.pilot_mut(player)?.allowed.set(ControlMask::from_bits_truncate(controls), on);

    aObjSetEnergy(player: Handle, energy: f32) =>
        cx.world.pilot_mut(player)?.set_energy(energy);
    qObjEnergy(player: Handle) => cx.is_ship(player).then_some(cx.world.player().energy)?;
    aStripWeaponsEnergy(player: Handle) => cx.world.pilot_mut(player)?.strip();
    aStripWeaponsEnergyFromAll() => cx.world.player_mut().strip();
    aCloakAllPlayers(seconds: f32) => cx.world.ship_mut().cloak_seconds = seconds;
    aUnCloakAllPlayers() => cx.world.ship_mut().cloak_seconds = 0.0;
    aSetWaypoint(start: usize) => cx.world.set_waypoint(start);
};

impl Context<'_> {
    pub(super) fn is_ship(&self, object: Handle) -> bool {
        object == self.world.player().ship()
    }

    /// Whether an object no longer exists, or is the ship of a dead pilot.
    pub(crate) fn is_gone(&self, object: Handle) -> bool {
        self.world.object(object).is_none()
            || self.is_ship(object) && !self.world.player().is_alive()
    }
}
