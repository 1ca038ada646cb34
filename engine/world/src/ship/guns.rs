//! The ship's triggers: firing, charging, zooming and guiding.

use adit_formats::table::{BatteryFlags, PhysicsFlags, SlotFlags};
use adit_level::Handle;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Player;
use super::arms::{BANK, FLARE_SLOT};
use crate::weapons::{Aim, within};
use crate::{Controls, Damage, DamageKind, Object, STEP_SECONDS, SoundId, World, sounds};

const QUAD_COST: f32 = 2.0;
/// The steps a second at which a continuous weapon's page counts its energy.
const CONTINUOUS_RATE: f32 = 20.0;
/// A charge is full, and begins to do harm, after this many seconds.
const FULL_CHARGE: f32 = 3.0;
const CHARGE_JOLT: f32 = 175.0;
const OVERCHARGE_DAMAGE: f32 = 0.125;
/// The zoom begins after this many seconds, and takes as long again.
const ZOOM_DELAY: f32 = 0.5;
const ZOOM_LINGER: f32 = 0.25;
const ZOOMED_TURN: f32 = 0.3;
/// The wait between warnings of a missile is its distance over this.
const LOCK_PACE: f32 = 250.0;
const LOCK_FLASH_SECONDS: f32 = 0.15;

/// A trigger that has been held since its weapon was ready.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Trigger {
    is_firing: bool,
    /// How long it has been charging or zooming.
    seconds: f32,
    sound: Option<SoundId>,
}

impl Player {
    /// Whether the warning of a homing missile is lit. It flashes faster as the missile closes.
    pub fn is_locked_on(&self) -> bool {
        self.arms.since_lock.is_some_and(|seconds| seconds < LOCK_FLASH_SECONDS)
    }

    /// How far the view is zoomed in, from 0 to 1.
    pub fn zoom(&self) -> f32 {
        within(self.arms.zoom.0, 0.0, 1.0)
    }
}

impl World {
    /// The missile that the pilot is steering.
    pub fn guided_missile(&self) -> Option<&Object> {
        let shot = self.object(self.player.arms.remote?.0)?;
        (shot.is_present() && shot.obeys(PhysicsFlags::GUIDED)).then_some(shot)
    }

    /// Works the weapons, and gives the controls that are left for flying.
    pub(super) fn pull_triggers(&mut self, now: &Controls, before: &Controls) -> Controls {
        let remote = self.player.arms.remote;
        let remote = remote.filter(|&(shot, _)| self.object(shot).is_some_and(Object::is_present));
        let arms = &mut self.player.arms;
        arms.remote = remote;
        arms.since_lock.iter_mut().for_each(|seconds| *seconds += STEP_SECONDS);
        arms.zoom =
            if arms.zoom.1 > 0.0 { (arms.zoom.0, arms.zoom.1 - STEP_SECONDS) } else { (0.0, 0.0) };
        self.pull_trigger(0, now.primary, before.primary);
        self.pull_trigger(1, now.secondary, before.secondary);
        if now.flare && !before.flare && self.is_usable(FLARE_SLOT) && self.has_waited(FLARE_SLOT) {
            self.discharge(FLARE_SLOT);
        }
        let missile = self.guided_missile().map(Object::handle);
        let agility = match missile.and_then(|missile| self.object_mut(missile)) {
            Some(missile) => {
                missile.shot.steering = now.turn();
                0.0
            }
            None => 1.0,
        };
        let is_aiming = self.player.arms.zoom.1 >= ZOOM_LINGER;
        let [pitch, heading, bank] =
            (now.turn() * agility * if is_aiming { ZOOMED_TURN } else { 1.0 }).to_array();
        Controls { pitch, heading, bank, ..*now }
    }

    fn pull_trigger(&mut self, trigger: usize, is_held: bool, was_held: bool) {
        let (fixed, slot) = (self.fixed.clone(), self.player.slot_of(trigger));
        let page = &fixed.ship.slots[slot];
        let fires_on_release = page.flags.intersects(SlotFlags::CHARGES | SlotFlags::ZOOMS);
        if !is_held {
            let Trigger { is_firing, seconds, .. } = self.quiet_trigger(trigger);
            if is_firing {
                self.play_sound_on(&page.release_sound, self.player.ship, 1.0);
            }
            if is_firing && fires_on_release && self.is_loaded(slot) {
                self.let_fly(slot, page.flags, seconds);
            }
            return;
        }
        let is_ready = self.has_waited(slot);
        if self.player.arms.remote.is_some_and(|(_, fired_by)| fired_by == trigger) {
            if is_ready && !was_held {
                self.player.arms.cycles[slot].last_fired = Some(self.time());
                self.let_go();
            }
            return;
        }
        if !self.is_loaded(slot) {
            self.quiet_trigger(trigger);
            return self.run_out(slot);
        }
        if is_ready && !self.player.arms.triggers[trigger].is_firing {
            let sound = self.play_sound_on(&page.firing_sound, self.player.ship, 1.0);
            self.player.arms.triggers[trigger] = Trigger { is_firing: true, seconds: 0.0, sound };
            if page.battery.flags.contains(BatteryFlags::CONTINUOUS) {
                self.player.arms.cycles[slot].step = 0;
            }
        }
        self.spray(self.player.ship, 0, &page.battery, self.gun_mask(slot));
        match is_ready {
            true if fires_on_release => self.wind_up(trigger, page.flags),
            true => _ = self.discharge(slot),
            false => {}
        }
    }

    /// Ends a trigger's sound and charge, and gives what it was.
    pub(super) fn quiet_trigger(&mut self, trigger: usize) -> Trigger {
        let was = std::mem::take(&mut self.player.arms.triggers[trigger]);
        was.sound.into_iter().for_each(|sound| self.stop_sound(sound));
        was
    }

    fn run_out(&mut self, slot: usize) {
        let lack = match self.battery(slot).energy_use > 0.0 && self.player.energy <= 0.0 {
            true => "Not enough energy",
            false if slot < BANK => "No ammunition left",
            false => "No missiles left",
        };
        if self.notice(lack) {
            self.play_sound(sounds::NOT_AVAILABLE, 1.0);
        }
        self.select_best(slot / BANK);
    }

    /// How far a trigger's weapon is charged, from 0 to 1.
    pub(crate) fn charge(&self, trigger: usize) -> f32 {
        let flags = self.fixed.ship.slots[self.player.slot_of(trigger)].flags;
        let share = within(self.player.arms.triggers[trigger].seconds / FULL_CHARGE, 0.0, 1.0);
        if flags.contains(SlotFlags::CHARGES) { share } else { 0.0 }
    }

    /// One step of holding a weapon that fires on release.
    fn wind_up(&mut self, trigger: usize, flags: SlotFlags) {
        let arms = &mut self.player.arms;
        arms.triggers[trigger].seconds += STEP_SECONDS;
        let seconds = arms.triggers[trigger].seconds;
        if flags.contains(SlotFlags::ZOOMS) && seconds >= ZOOM_DELAY {
            arms.zoom = (seconds / ZOOM_DELAY - 1.0, ZOOM_LINGER);
        }
        let unrest = (self.charge(trigger) - 0.1) / 0.9;
        if unrest > 0.0 {
            let [right, up] = [(); 2].map(|()| f32::from(self.random.i8(-2..=2)));
            let ship = self.ship_mut();
            let jolt = ship.orientation() * Vec3::new(right, up, 0.0);
            ship.velocity += jolt * CHARGE_JOLT * unrest * STEP_SECONDS;
            if seconds > FULL_CHARGE {
                self.hurt_ship(Damage::new(OVERCHARGE_DAMAGE * up.abs(), DamageKind::Electrical));
            }
        }
    }

    fn let_fly(&mut self, slot: usize, flags: SlotFlags, seconds: f32) {
        let power = if flags.contains(SlotFlags::CHARGES) { 1.0 + seconds } else { 1.0 };
        for shot in self.discharge(slot) {
            self.object_mut(shot).into_iter().for_each(|shot| shot.shot.power *= power);
        }
        if flags.contains(SlotFlags::ZOOMS) {
            self.shake(2.0 * self.ship().physics.mass);
        }
    }

    fn gun_mask(&self, slot: usize) -> u8 {
        let battery = self.battery(slot);
        let own = self.player.arms.cycles[slot].step(battery).map_or(0, |step| step.gun_mask);
        if self.is_quad(slot) { battery.quad_mask } else { own }
    }

    /// Fires one step of a slot and pays for it.
    fn discharge(&mut self, slot: usize) -> Vec<Handle> {
        let (fixed, ship, mask) = (self.fixed.clone(), self.player.ship, self.gun_mask(slot));
        let (battery, cycle) = (&fixed.ship.slots[slot].battery, self.player.arms.cycles[slot]);
        let (shots, cycle) = self.fire_guns(ship, 0, battery, cycle, mask, Aim::default());
        let cost = if self.is_quad(slot) { QUAD_COST } else { 1.0 };
        let is_continuous = battery.flags.contains(BatteryFlags::CONTINUOUS);
        let share = if is_continuous { CONTINUOUS_RATE * STEP_SECONDS } else { 1.0 };
        let player = &mut self.player;
        player.energy = (player.energy - battery.energy_use * cost * share).max(0.0);
        player.ammo[slot] = (player.ammo[slot] - battery.ammo_use * cost).max(0.0);
        (player.arms.cycles[slot], player.last_fired) = (cycle, player.clock);
        if let Some(&first) = shots.first() {
            let recoil = self.weapon_of(first).map_or(0.0, |page| page.recoil);
            let ship = self.ship_mut();
            ship.push(ship.orientation().z_axis * -recoil);
            self.take_hold(first, slot, battery.flags);
        }
        if slot < FLARE_SLOT && !self.is_loaded(slot) {
            self.select_best(slot / BANK);
        }
        shots
    }

    fn take_hold(&mut self, shot: Handle, slot: usize, flags: BatteryFlags) -> Option<()> {
        let is_remote = flags.intersects(BatteryFlags::GUIDED | BatteryFlags::DETONATED_BY_PILOT);
        (is_remote && slot < FLARE_SLOT).then(|| self.let_go())?;
        self.player.arms.remote = Some((shot, slot / BANK));
        if flags.contains(BatteryFlags::GUIDED) {
            self.object_mut(shot)?.physics.flags |= PhysicsFlags::HOMING | PhysicsFlags::GUIDED;
        }
        Some(())
    }

    /// Leaves a guided missile to home, or sets off a shot that waits for the pilot.
    pub(super) fn let_go(&mut self) -> Option<()> {
        let (shot, _) = self.player.arms.remote.take()?;
        let shot = self.object_mut(shot)?;
        match shot.obeys(PhysicsFlags::GUIDED) {
            true => shot.physics.flags.remove(PhysicsFlags::GUIDED),
            false => shot.shot.life = 0.0,
        }
        Some(())
    }

    pub(crate) fn is_lock_warning_due(&self, distance: f32) -> bool {
        let wait = (distance / LOCK_PACE).clamp(0.05, 1.0);
        self.player.arms.since_lock.is_none_or(|seconds| seconds >= wait)
    }

    pub(crate) fn warn_of_lock(&mut self, distance: f32) {
        self.player.arms.since_lock = Some(0.0);
        self.play_sound(sounds::MISSILE_LOCK, (1.0 - distance / (2.0 * LOCK_PACE)).max(0.5));
    }
}
