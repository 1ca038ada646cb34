//! Firing the ship's laser and missiles.

use adit_formats::table::{Battery, named};
use serde::{Deserialize, Serialize};

use super::inventory::QUAD_LASER;
use crate::objects::defaults::{LASER_SLOT, MISSILE_SLOT};
use crate::{Controls, World, sounds};

const QUAD_WAIT: f32 = 1.25;
const QUAD_COST: f32 = 2.0;
const RAPID_FIRE_WAIT: f32 = 0.7;

/// Where one weapon is in its cycle.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Trigger {
    last_fired: Option<f32>,
    step: usize,
}

impl World {
    pub(super) fn pull_triggers(&mut self, controls: &Controls) {
        let fixed = self.fixed.clone();
        let held = [(controls.primary, LASER_SLOT), (controls.secondary, MISSILE_SLOT)];
        for (trigger, (is_held, slot)) in held.into_iter().enumerate() {
            if is_held {
                self.fire_slot(trigger, slot, &fixed.ship.slots[slot].battery);
            }
        }
    }

    fn fire_slot(&mut self, trigger: usize, slot: usize, battery: &Battery) -> Option<()> {
        let (now, player) = (self.time(), &self.player);
        let Trigger { last_fired, step: index } = player.triggers[trigger];
        let step = battery.steps_in_use().get(index)?;
        let is_quad = battery.quad_mask != 0 && player.inventory.count(QUAD_LASER) > 0;
        let (mask, wait, cost) = match is_quad {
            true => (battery.quad_mask, step.wait * QUAD_WAIT, QUAD_COST),
            false => (step.gun_mask, step.wait, 1.0),
        };
        let haste = if player.rapid_fire_seconds > 0.0 { RAPID_FIRE_WAIT } else { 1.0 };
        if last_fired.is_some_and(|then| now - then <= wait * haste * player.recharge_factor) {
            return None;
        }
        let lacks_energy = battery.energy_use > 0.0 && player.energy <= 0.0;
        if lacks_energy || player.ammo[slot] < battery.ammo_use {
            if self.notice(if lacks_energy { "Not enough energy" } else { "No missiles left" }) {
                self.play_sound(sounds::NOT_AVAILABLE, 1.0);
            }
            return None;
        }
        self.fire_guns(battery, mask);
        self.play_sound_on(&battery.sounds[index], self.player.ship, 1.0);
        let player = &mut self.player;
        player.energy = (player.energy - battery.energy_use * cost).max(0.0);
        player.ammo[slot] = (player.ammo[slot] - battery.ammo_use * cost).max(0.0);
        let step = (index + 1) % battery.steps_in_use().len();
        (player.triggers[trigger], player.last_fired) =
            (Trigger { last_fired: Some(now), step }, player.clock);
        Some(())
    }

    fn fire_guns(&mut self, battery: &Battery, mask: u8) {
        let kind = self.ship().kind.clone();
        let model = kind.shape.as_ref().map(|shape| &shape.model);
        let mut recoil = 0.0;
        for (bit, weapon) in
            battery.weapons.iter().enumerate().filter(|(bit, _)| mask >> bit & 1 != 0)
        {
            let Some(weapon) = named(weapon) else { continue };
            let listed = model.and_then(|model| model.batteries.first()?.guns.get(bit).copied());
            let gun = listed.unwrap_or(bit);
            // A ship whose model lacks the gun fires from its centre.
            let gun = self.gun(self.player.ship, gun).map(|_| gun);
            let shot = self.fire(self.player.ship, weapon, gun);
            recoil = shot.and_then(|shot| self.weapon_of(shot)).map_or(recoil, |page| page.recoil);
        }
        let ship = self.ship_mut();
        ship.push(ship.orientation().z_axis * -recoil);
    }
}
