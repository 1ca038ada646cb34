//! Weapons, all from their pages: batteries, shots, beams, blasts and what they leave behind.

mod afflictions;
mod battery;
mod beams;
mod blasts;
mod children;
mod flight;
mod homing;
mod impact;
mod launch;
mod pages;
pub(crate) mod stand_ins;

use adit_formats::table::WeaponPage;
use adit_level::Handle;
use glam::Vec3;
use serde::{Deserialize, Serialize};

pub(crate) use afflictions::Burn;
pub(crate) use battery::{Aim, Cycle};
pub(crate) use blasts::{Blast, GravityField};
pub(crate) use pages::prepared;

use crate::{Pose, World};
use flight::Clearance;

/// What an object that is a shot keeps.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Shot {
    /// The seconds that it has left.
    pub(crate) life: f32,
    thrust_seconds: f32,
    thrust: Vec3,
    /// The pilot's pitch, heading and bank, while it is guided.
    pub(crate) steering: Vec3,
    /// Multiplies its direct damage.
    pub(crate) power: f32,
    target: Option<Handle>,
    last_hit: Option<Handle>,
    /// Set by its first bounce, after which it can hit who fired it.
    has_rebounded: bool,
    /// How many shots it is descended from.
    generation: u8,
    perch: Option<Perch>,
    clearance: Option<Clearance>,
}

/// What a shot is stuck to.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Perch {
    Wall,
    /// A pane or force field, by room and portal.
    Portal(usize, usize),
    /// An object and one of its submodels, with the shot's pose there.
    Object(Handle, usize, Pose),
}

/// As `clamp`, but what is no number gives `least`.
pub(crate) fn within(value: f32, least: f32, most: f32) -> f32 {
    value.max(least).min(most)
}

impl World {
    /// The page of a shot's weapon, which has its damage and says whether it is matter.
    pub fn weapon_of(&self, shot: Handle) -> Option<&WeaponPage> {
        self.object(shot)?.kind.weapon()
    }

    /// The damage that a shot deals to an object other than the ship, with its charge.
    pub fn shot_damage(&self, shot: Handle) -> Option<f32> {
        Some(self.weapon_of(shot)?.object_damage * self.object(shot)?.shot.power)
    }

    /// Plays a sound where an object is, which goes on when the object has gone.
    fn play_sound_from(&mut self, name: &str, handle: Handle) {
        if let Some(object) = self.object(handle) {
            self.play_sound_at(name, object.position(), object.location, 1.0);
        }
    }
}
