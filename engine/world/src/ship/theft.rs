//! What a thief can take from the pilot, besides weapons.

use super::inventory::{CONVERTER, QUAD_LASER};
use crate::World;

/// Something of the ship's that can be stolen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Gear {
    /// The automap.
    Automap,
    /// The headlight.
    Headlight,
    /// The energy converter.
    Converter,
    /// What is left of a cloak.
    Cloak,
    /// What is left of invulnerability.
    Invulnerability,
    /// What is left of rapid fire.
    RapidFire,
    /// The quad laser.
    QuadLaser,
}

impl Gear {
    /// The gear that scripts know by this number.
    pub fn from_number(number: usize) -> Option<Self> {
        use Gear::*;
        [Automap, Headlight, Converter, Cloak, Invulnerability, RapidFire, QuadLaser]
            .get(number)
            .copied()
    }
}

impl World {
    /// Whether the pilot has this.
    pub fn has_gear(&self, gear: Gear) -> bool {
        let player = &self.player;
        match gear {
            Gear::Automap => player.has_automap,
            Gear::Headlight => player.has_headlight,
            Gear::Converter => player.inventory.count(CONVERTER) > 0,
            Gear::Cloak => self.ship().cloak_seconds > 0.0,
            Gear::Invulnerability => player.invulnerable_seconds > 0.0,
            Gear::RapidFire => player.rapid_fire_seconds > 0.0,
            Gear::QuadLaser => player.inventory.count(QUAD_LASER) > 0,
        }
    }

    /// Takes it from the pilot. The powerups `ThiefAutoMap` and `HeadlightPowerup` give back the
    /// first two.
    pub fn steal(&mut self, gear: Gear) {
        match gear {
            Gear::Automap => self.player.has_automap = false,
            Gear::Headlight => (self.player.has_headlight, self.player.headlight) = (false, false),
            Gear::Converter => self.take_item(CONVERTER),
            Gear::Cloak => self.ship_mut().cloak_seconds = 0.0,
            Gear::Invulnerability => self.player.invulnerable_seconds = 0.0,
            Gear::RapidFire => self.player.rapid_fire_seconds = 0.0,
            Gear::QuadLaser => self.take_item(QUAD_LASER),
        }
    }
}
