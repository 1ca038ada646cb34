//! A set of guns that fire in a cycle. The ship's weapon slots and robots both have them.

use adit_formats::table::{Battery, BatteryFlags, FiringStep, named};
use adit_level::Handle;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::World;
use crate::angles::rotation;

/// Where one battery is in its cycle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cycle {
    pub(crate) step: usize,
    pub(crate) last_fired: Option<f32>,
}

impl Cycle {
    fn index(self, page: &Battery) -> usize {
        self.step % page.steps_in_use().len().max(1)
    }

    /// The step that comes next, unless the battery has none.
    pub(crate) fn step(self, page: &Battery) -> Option<&FiringStep> {
        page.steps_in_use().get(self.index(page))
    }

    /// Whether the next step's wait, times `slowness`, is over.
    pub(crate) fn is_ready(self, page: &Battery, now: f32, slowness: f32) -> bool {
        let is_over = |wait: f32| self.last_fired.is_none_or(|then| now > then + wait * slowness);
        self.step(page).is_some_and(|step| is_over(step.wait))
    }

    /// The weapon of the first gun in the next step.
    pub(crate) fn next_weapon(self, page: &Battery) -> Option<&str> {
        loaded(page, self.step(page)?.gun_mask).next().map(|(_, weapon)| weapon)
    }
}

/// The place in the battery and the weapon of each gun in a mask.
fn loaded(page: &Battery, mask: u8) -> impl Iterator<Item = (usize, &str)> {
    let chosen = page.weapons.iter().enumerate().filter(move |(bit, _)| mask >> bit & 1 != 0);
    chosen.filter_map(|(bit, weapon)| Some((bit, named(weapon)?)))
}

/// Where a battery's shots go.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Aim {
    /// By default each gun's own.
    pub(crate) direction: Option<Vec3>,
    /// The width, in angle units, of the range by which each shot strays about each axis.
    pub(crate) spread: f32,
}

impl World {
    /// Fires the next step of an object's battery, ready or not, and gives the cycle after it.
    pub(crate) fn fire_battery(
        &mut self,
        shooter: Handle,
        number: usize,
        page: &Battery,
        cycle: Cycle,
        aim: Aim,
    ) -> Cycle {
        let mask = cycle.step(page).map_or(0, |step| step.gun_mask);
        self.spray(shooter, number, page, mask);
        self.fire_guns(shooter, number, page, cycle, mask, aim).1
    }

    /// As [`Self::fire_battery`] with any mask. Also gives the shots.
    pub(crate) fn fire_guns(
        &mut self,
        shooter: Handle,
        number: usize,
        page: &Battery,
        cycle: Cycle,
        mask: u8,
        aim: Aim,
    ) -> (Vec<Handle>, Cycle) {
        let (mut shots, mut middle) = (Vec::new(), Vec3::ZERO);
        for (bit, weapon) in loaded(page, mask) {
            let Some((muzzle, own)) = self.muzzle(shooter, number, bit) else { continue };
            let mut direction = aim.direction.unwrap_or(own);
            if aim.spread > 0.0 && aim.spread.is_finite() {
                let stray = Vec3::from([(); 3].map(|()| self.random() - 0.5));
                direction = rotation(stray * aim.spread) * direction;
            }
            if let Some(shot) = self.launch(shooter, weapon, muzzle, direction) {
                shots.push(shot);
                middle += muzzle;
            }
        }
        let (index, sound) = (cycle.index(page), &page.sounds[cycle.index(page)]);
        match self.object(shooter).filter(|_| !shots.is_empty()) {
            Some(_) if shooter == self.player.ship => self.play_noise(sound, 1.0),
            Some(object) => {
                _ = self.play_sound_at(sound, middle / shots.len() as f32, object.location, 1.0);
            }
            None => {}
        }
        let count = page.steps_in_use().len().max(1);
        let step = match page.flags.contains(BatteryFlags::RANDOM_ORDER) {
            true => self.random.u8(..count as u8).into(),
            false => (index + 1) % count,
        };
        (shots, Cycle { step, last_fired: Some(self.time()) })
    }

    /// Shows one step's worth of spray from the guns in a mask, if the battery sprays.
    pub(crate) fn spray(&mut self, shooter: Handle, number: usize, page: &Battery, mask: u8) {
        for (bit, weapon) in loaded(page, mask).filter(|_| page.flags.contains(BatteryFlags::SPRAY))
        {
            if let Some((muzzle, direction)) = self.muzzle(shooter, number, bit) {
                self.show_spray(shooter, weapon, muzzle, direction);
            }
        }
    }

    /// The position and direction of a gun by its place in one of the model's batteries. A model
    /// that lists no batteries has its guns in their order.
    fn muzzle(&self, shooter: Handle, battery: usize, place: usize) -> Option<(Vec3, Vec3)> {
        let model = self.object(shooter)?.kind.shape.as_ref().map(|shape| &shape.model);
        let gun = match model.filter(|model| !model.batteries.is_empty()) {
            Some(model) => *model.batteries.get(battery)?.guns.get(place)?,
            None => place,
        };
        self.gun_or_center(shooter, Some(gun))
    }
}
