//! The weapons on board, and which of them are selected.

use adit_formats::table::{Battery, SlotFlags};
use adit_level::Handle;
use serde::{Deserialize, Serialize};

use super::countermeasures::Rack;
use super::guns::Trigger;
use super::inventory::QUAD_LASER;
use super::{Player, WEAPON_SLOTS};
use crate::weapons::Cycle;
use crate::{Controls, Message, World, sounds};

/// The slots for each of the two triggers.
pub(super) const BANK: usize = 10;
pub(super) const FLARE_SLOT: usize = 20;
/// Only its own key selects it.
const GUIDED_SLOT: usize = 16;
const QUAD_SLOTS: [usize; 2] = [0, 5];
const QUAD_WAIT: f32 = 0.25;
const RAPID_FIRE_WAIT: f32 = 0.7;
/// What a slot holds whose page sets no limit.
const MOST_AMMO: f32 = 10_000.0;

const TITLES: [&str; WEAPON_SLOTS] = [
    "Laser",
    "Vauss cannon",
    "Microwave cannon",
    "Plasma cannon",
    "Fusion cannon",
    "Super laser",
    "Mass driver",
    "Napalm cannon",
    "EMD gun",
    "Omega cannon",
    "Concussion missile",
    "Homing missile",
    "Impact mortar",
    "Smart missile",
    "Mega missile",
    "Frag missile",
    "Guided missile",
    "Napalm rocket",
    "Cyclone missile",
    "Black shark missile",
    "Flare",
];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Arms {
    /// For each trigger, the place of its weapon in its bank.
    pub(super) selected: [u8; 2],
    /// By key, whether it last chose the second of its two weapons.
    pub(super) chose_second: [bool; BANK],
    pub(super) cycles: [Cycle; WEAPON_SLOTS],
    pub(super) triggers: [Trigger; 2],
    /// The shot that the pilot steers or will set off, and the trigger that fired it.
    pub(super) remote: Option<(Handle, usize)>,
    /// How far the view has narrowed, from 0 to 1, and the seconds for which it stays so.
    pub(super) zoom: (f32, f32),
    /// The seconds since the last warning of a missile.
    pub(super) since_lock: Option<f32>,
    pub(super) rack: Rack,
}

/// A selected weapon, as the HUD shows it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Armament {
    /// Its slot: 0 to 9 for primaries, 10 to 19 for secondaries.
    pub slot: usize,
    /// What it is called.
    pub title: &'static str,
    /// Its rounds as they are shown, if it uses any.
    pub ammo: Option<f32>,
    /// Whether it would fire now.
    pub is_ready: bool,
    /// How far it is charged, from 0 to 1.
    pub charge: f32,
}

pub(super) fn title(slot: usize) -> &'static str {
    TITLES[slot]
}

impl Player {
    /// Whether the pilot has the weapon in a slot.
    pub fn holds(&self, slot: usize) -> bool {
        slot < WEAPON_SLOTS && self.weapons >> slot & 1 != 0
    }

    pub(super) fn slot_of(&self, trigger: usize) -> usize {
        trigger * BANK + usize::from(self.arms.selected[trigger]) % BANK
    }
}

impl World {
    /// The weapon that the primary trigger fires.
    pub fn primary(&self) -> Armament {
        self.armament(0)
    }

    /// The weapon that the secondary trigger fires.
    pub fn secondary(&self) -> Armament {
        self.armament(1)
    }

    fn armament(&self, trigger: usize) -> Armament {
        let slot = self.player.slot_of(trigger);
        let page = &self.fixed.ship.slots[slot];
        let unit = if page.flags.contains(SlotFlags::AMMO_IN_TENTHS) { 10.0 } else { 1.0 };
        Armament {
            slot,
            title: title(slot),
            ammo: (page.battery.ammo_use > 0.0).then(|| self.player.ammo[slot] / unit),
            is_ready: self.is_loaded(slot) && self.has_waited(slot),
            charge: self.charge(trigger),
        }
    }

    pub(super) fn battery(&self, slot: usize) -> &Battery {
        &self.fixed.ship.slots[slot].battery
    }

    pub(super) fn is_quad(&self, slot: usize) -> bool {
        QUAD_SLOTS.contains(&slot)
            && self.battery(slot).quad_mask != 0
            && self.player.inventory.count(QUAD_LASER) > 0
    }

    pub(super) fn has_waited(&self, slot: usize) -> bool {
        let haste = if self.player.rapid_fire_seconds > 0.0 { RAPID_FIRE_WAIT } else { 1.0 };
        let quad = if self.is_quad(slot) { QUAD_WAIT } else { 0.0 };
        let slowness = self.player.recharge_factor * haste + quad;
        self.player.arms.cycles[slot].is_ready(self.battery(slot), self.time(), slowness)
    }

    /// Whether there is enough for one more shot. The last of the energy always is.
    pub(super) fn is_loaded(&self, slot: usize) -> bool {
        let (&Battery { energy_use, ammo_use, .. }, ammo) =
            (self.battery(slot), self.player.ammo[slot]);
        let has_ammo = ammo_use <= 0.0 || if slot < BANK { ammo > 0.0 } else { ammo >= ammo_use };
        (slot == FLARE_SLOT || self.player.holds(slot))
            && has_ammo
            && (energy_use <= 0.0 || self.player.energy > 0.0)
    }

    /// Whether a slot is worth selecting.
    pub(super) fn is_usable(&self, slot: usize) -> bool {
        let battery = self.battery(slot);
        let has_guns = battery.steps_in_use().iter().any(|step| step.gun_mask != 0);
        has_guns && self.is_loaded(slot) && self.player.energy >= battery.energy_use
    }

    /// Selects a primary or a secondary by its slot, if it is held and can fire. Says whether it is.
    pub fn select_weapon(&mut self, slot: usize) -> bool {
        let (trigger, place) = (slot / BANK, slot % BANK);
        let is_usable = slot < FLARE_SLOT && self.is_usable(slot);
        if is_usable && self.player.slot_of(trigger) != slot {
            self.quiet_trigger(trigger);
            let (now, arms) = (self.time(), &mut self.player.arms);
            arms.selected[trigger] = place as u8;
            arms.chose_second[trigger * BANK / 2 + place % (BANK / 2)] = place >= BANK / 2;
            arms.cycles[slot].last_fired = Some(now);
            self.show(Message::line(format!("{} selected", title(slot))));
            self.play_sound(sounds::CHANGE_WEAPON[trigger], 1.0);
            self.make_noise(crate::ai::CLICK_RANGE);
        }
        is_usable
    }

    pub(super) fn select_best(&mut self, trigger: usize) {
        let slots = (trigger * BANK..(trigger + 1) * BANK).filter(|&slot| slot != GUIDED_SLOT);
        _ = slots.rev().any(|slot| self.select_weapon(slot));
    }

    pub(super) fn work_selection(&mut self, now: &Controls, before: &Controls) {
        if let Some(key @ 1..=10) = now.weapon_key.filter(|_| now.weapon_key != before.weapon_key) {
            self.press_weapon_key(usize::from(key - 1));
        }
        let cycles = [
            now.next_primary && !before.next_primary,
            now.next_secondary && !before.next_secondary,
        ];
        for (trigger, is_pressed) in cycles.into_iter().enumerate() {
            let slot = self.player.slot_of(trigger);
            let later = (1..BANK).map(|ahead| trigger * BANK + (slot + ahead) % BANK);
            if is_pressed {
                _ = later.filter(|&slot| slot != GUIDED_SLOT).any(|slot| self.select_weapon(slot));
            } else if !self.player.holds(slot) {
                self.select_best(trigger);
            }
        }
    }

    fn press_weapon_key(&mut self, key: usize) {
        let trigger = key / (BANK / 2);
        let first = trigger * BANK + key % (BANK / 2);
        let (mut pair, present) = ([first, first + BANK / 2], self.player.slot_of(trigger));
        if present == pair[0] || present != pair[1] && self.player.arms.chose_second[key] {
            pair.reverse();
        }
        if !pair.into_iter().any(|slot| slot != present && self.select_weapon(slot)) {
            self.notice("No such weapon to select");
            self.play_sound(sounds::NOT_AVAILABLE, 1.0);
        }
    }

    /// The most rounds that a slot holds.
    pub(super) fn ammo_limit(&self, slot: usize) -> f32 {
        let stated = self.fixed.ship.slots[slot].max_ammo;
        if stated > 0 { stated as f32 } else { MOST_AMMO }
    }

    /// Gives the pilot a slot's weapon, and rounds for it up to the ship's limit. A negative count
    /// takes rounds away instead. A weapon that was not to be had before is selected if it is
    /// better than the present one.
    pub fn add_ammo(&mut self, slot: usize, count: f32) {
        if slot < WEAPON_SLOTS && !count.is_nan() {
            self.stock(slot, count, count >= 0.0);
        }
    }

    pub(super) fn stock(&mut self, slot: usize, count: f32, grants: bool) {
        let (was_usable, limit) = (self.is_usable(slot), self.ammo_limit(slot));
        self.player.weapons |= u32::from(grants) << slot;
        self.player.ammo[slot] = (self.player.ammo[slot] + count).clamp(0.0, limit);
        if !was_usable && slot < FLARE_SLOT {
            let present = self.player.slot_of(slot / BANK);
            if slot > present && slot != GUIDED_SLOT || !self.is_usable(present) {
                self.select_weapon(slot);
            }
        }
    }
}
