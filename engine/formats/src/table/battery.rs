//! A set of guns and the cycle in which they fire: a block of ship and generic pages.

use adit_bytes::Result;
use serde::{Deserialize, Serialize};

use super::stream::{Field, Stream, flag_fields, transfer};

bitflags::bitflags! {
    /// How a battery fires. The other bits concern robots.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    #[serde(transparent)]
    pub struct BatteryFlags: u16 {
        /// Sprays.
        const SPRAY = 1 << 0;
        /// A robot's battery plays its own frames as it fires.
        const ANIMATES_ITSELF = 1 << 1;
        /// A robot's whole body plays the battery's frames as it fires.
        const ANIMATES_BODY = 1 << 2;
        /// A robot fires within the cosine of the first aiming limit.
        const OWN_CONE = 1 << 5;
        /// A robot fires within the distance of the second aiming limit.
        const OWN_RANGE = 1 << 7;
        /// Takes its steps in random order.
        const RANDOM_ORDER = 1 << 3;
        /// The pilot steers the shot.
        const GUIDED = 1 << 4;
        /// Fires for as long as the trigger is held.
        const CONTINUOUS = 1 << 6;
        /// The pilot sets the shot off.
        const DETONATED_BY_PILOT = 1 << 8;
        /// Fires along the object's forward axis, not the gun's.
        const FIRES_FORWARD = 1 << 9;
        /// Fires straight at the target.
        const FIRES_AT_TARGET = 1 << 11;
    }
}
flag_fields!(BatteryFlags);

/// One step of a firing cycle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FiringStep {
    /// Bit k fires weapon k from gun k of the model's battery.
    pub gun_mask: u8,
    /// Seconds that must pass after the last step before this one.
    pub wait: f32,
    /// A robot's firing animation: seconds, then first, firing and last frame.
    pub animation: [f32; 4],
}

impl Field for FiringStep {
    fn transfer(&mut self, stream: &mut Stream<'_>) -> Result<()> {
        transfer!(stream; self.gun_mask, self.wait, self.animation);
        Ok(())
    }
}

/// A weapon battery, with the names that its page gives for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Battery {
    /// Energy for each step.
    pub energy_use: f32,
    /// Ammunition for each step.
    pub ammo_use: f32,
    /// Left over from the editor; [`Battery::weapons`] is what counts.
    pub weapon_numbers: [i16; 8],
    /// The cycle; see [`Battery::steps_in_use`].
    pub steps: [FiringStep; 8],
    /// How many of the steps are in use.
    pub step_count: u8,
    /// The gun that a robot aims with.
    pub aiming_gun: i16,
    /// How a robot aims.
    pub aiming_flags: u8,
    /// A robot's limits: cosine, distance and horizontal cosine.
    pub aiming_limits: [f32; 3],
    /// How it fires.
    pub flags: BatteryFlags,
    /// Replaces a step's mask once the quad power-up is held.
    pub quad_mask: u8,
    /// The sound of each step; `Default` is none.
    pub sounds: [String; 8],
    /// The weapon of each gun.
    pub weapons: [String; 8],
}

impl Default for Battery {
    fn default() -> Self {
        Self {
            energy_use: 0.0,
            ammo_use: 0.0,
            weapon_numbers: Default::default(),
            steps: Default::default(),
            step_count: 1,
            aiming_gun: 0,
            aiming_flags: 0,
            aiming_limits: Default::default(),
            flags: BatteryFlags::default(),
            quad_mask: 0,
            sounds: Default::default(),
            weapons: Default::default(),
        }
    }
}

impl Battery {
    /// The steps of the cycle.
    pub fn steps_in_use(&self) -> &[FiringStep] {
        &self.steps[..usize::from(self.step_count).min(self.steps.len())]
    }

    /// The fixed-size part. Each kind of page stores the names somewhere else.
    pub(super) fn transfer_block(
        &mut self,
        stream: &mut Stream<'_>,
        wide_flags: bool,
    ) -> Result<()> {
        transfer!(stream;
            self.energy_use, self.ammo_use, self.weapon_numbers, self.steps, self.step_count,
            self.aiming_gun, self.aiming_flags, self.aiming_limits,
        );
        let mut flags = self.flags.bits();
        stream.widened(&mut flags, wide_flags)?;
        self.flags = BatteryFlags::from_bits_retain(flags);
        self.quad_mask.transfer(stream)
    }
}
