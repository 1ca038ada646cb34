//! Ship pages.

use adit_bytes::Result;

use super::framing::Page;
use super::stream::{Stream, flag_fields, transfer};
use super::{Battery, Physics};

bitflags::bitflags! {
    /// How a ship's weapon is triggered and shown.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct SlotFlags: u8 {
        /// Charges while held, and fires on release.
        const CHARGES = 1 << 0;
        /// Zooms while held, and fires on release.
        const ZOOMS = 1 << 2;
        /// Ammunition is shown in tenths.
        const AMMO_IN_TENTHS = 1 << 3;
    }
}
flag_fields!(SlotFlags);

/// One of a ship's weapons.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WeaponSlot {
    /// How it is triggered.
    pub flags: SlotFlags,
    /// The sound page started when the trigger is pressed.
    pub firing_sound: String,
    /// The sound page played when it is let go.
    pub release_sound: String,
    /// What it becomes when the ship is destroyed.
    pub dropped_powerup: String,
    /// The most ammunition carried; 0 for energy weapons.
    pub max_ammo: i32,
    /// What it fires, from battery 0 of the ship's model.
    pub battery: Battery,
}

/// A ship that a player can fly.
#[derive(Clone, Debug, PartialEq)]
pub struct ShipPage {
    /// What missions and demos call it.
    pub name: String,
    /// The cockpit file.
    pub cockpit: String,
    /// The HUD file.
    pub hud: String,
    /// The model file.
    pub model: String,
    /// The model file used as it breaks up.
    pub dying_model: String,
    /// The model file used from the medium distance, if any.
    pub medium_model: String,
    /// The model file used from the low distance, if any.
    pub low_model: String,
    /// Where the medium model takes over.
    pub medium_distance: f32,
    /// Where the low model takes over.
    pub low_distance: f32,
    /// How it flies.
    pub physics: Physics,
    /// Its size; the game replaces it with the model's.
    pub radius: f32,
    /// The factor on the damage it takes.
    pub armour: f32,
    /// 1 if it is available by default.
    pub flags: u32,
    /// Ten primary weapons, ten secondary ones, and the flare.
    pub slots: [WeaponSlot; 21],
}

impl Default for ShipPage {
    fn default() -> Self {
        Self {
            name: String::new(),
            cockpit: String::new(),
            hud: String::new(),
            model: String::new(),
            dying_model: String::new(),
            medium_model: String::new(),
            low_model: String::new(),
            medium_distance: 75.0,
            low_distance: 120.0,
            physics: Physics::default(),
            radius: 4.0,
            armour: 1.0,
            flags: 1,
            slots: Default::default(),
        }
    }
}

impl Page for ShipPage {
    const TYPE: u8 = 6;
    const LATEST_VERSION: i16 = 6;
    const KIND: &'static str = "ship";

    fn name(&self) -> &str {
        &self.name
    }

    fn transfer(&mut self, stream: &mut Stream<'_>, version: i16) -> Result<()> {
        transfer!(stream;
            self.name, self.cockpit, self.hud, self.model, self.dying_model, self.medium_model,
            self.low_model, self.medium_distance, self.low_distance, self.physics, self.radius,
            self.armour, self.flags,
        );
        for slot in &mut self.slots {
            transfer!(stream;
                slot.flags, slot.firing_sound, slot.release_sound, slot.dropped_powerup,
                slot.max_ammo,
            );
            slot.battery.transfer_block(stream, version >= 6)?;
            transfer!(stream; slot.battery.sounds, slot.battery.weapons);
        }
        Ok(())
    }
}
