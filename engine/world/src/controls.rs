//! What the pilot asks of the ship in one step.

use bitflags::bitflags;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// The game lets the nose move at three quarters of the rate of the other axes.
pub(crate) const PITCH_LIMIT: f32 = 0.75;

/// The pilot's input for one step. Axes run from -1 to 1; the world clamps them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Controls {
    /// Thrust: positive is forward.
    pub forward: f32,
    /// Slide: positive is to the right.
    pub sideways: f32,
    /// Slide: positive is up.
    pub vertical: f32,
    /// Positive lowers the nose.
    pub pitch: f32,
    /// Positive turns right.
    pub heading: f32,
    /// Positive rolls left.
    pub bank: f32,
    /// The afterburner is held.
    pub afterburner: bool,
    /// The primary weapon's trigger is held.
    pub primary: bool,
    /// The secondary weapon's trigger is held.
    pub secondary: bool,
    /// The headlight key is held. Each press switches the light.
    pub headlight: bool,
    /// Each press selects the next inventory item.
    pub next_item: bool,
    /// Each press selects the previous inventory item.
    pub previous_item: bool,
    /// Each press uses the selected inventory item.
    pub use_item: bool,
    /// Each press fires a flare.
    pub flare: bool,
    /// Each press selects the next primary weapon.
    pub next_primary: bool,
    /// Each press selects the next secondary weapon.
    pub next_secondary: bool,
    /// The weapon key that is held: 1 to 5 for primaries and 6 to 10 for secondaries. Each key has
    /// two weapons, and a second press swaps them.
    pub weapon_key: Option<u8>,
    /// Each press drops the selected countermeasure.
    pub countermeasure: bool,
    /// Each press selects the next countermeasure.
    pub next_countermeasure: bool,
    /// Each press selects the previous countermeasure.
    pub previous_countermeasure: bool,
}

bitflags! {
    /// The controls that a script leaves to the pilot.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
    #[serde(transparent)]
    pub struct ControlMask: u32 {
        /// Forward thrust.
        const FORWARD = 0x1;
        /// Reverse thrust.
        const REVERSE = 0x2;
        /// Sliding left.
        const SLIDE_LEFT = 0x4;
        /// Sliding right.
        const SLIDE_RIGHT = 0x8;
        /// Sliding up.
        const SLIDE_UP = 0x10;
        /// Sliding down.
        const SLIDE_DOWN = 0x20;
        /// Raising the nose.
        const PITCH_UP = 0x40;
        /// Lowering the nose.
        const PITCH_DOWN = 0x80;
        /// Turning left.
        const TURN_LEFT = 0x100;
        /// Turning right.
        const TURN_RIGHT = 0x200;
        /// Rolling left.
        const BANK_LEFT = 0x400;
        /// Rolling right.
        const BANK_RIGHT = 0x800;
        /// The primary weapon.
        const PRIMARY = 0x1000;
        /// The secondary weapon.
        const SECONDARY = 0x2000;
        /// The afterburner.
        const AFTERBURNER = 0x4000;
    }
}

impl Controls {
    /// Controls with `thrust` as (sideways, vertical, forward) and `turn` as (pitch, heading, bank).
    pub fn flying(thrust: Vec3, turn: Vec3) -> Self {
        Self {
            sideways: thrust.x,
            vertical: thrust.y,
            forward: thrust.z,
            pitch: turn.x,
            heading: turn.y,
            bank: turn.z,
            ..Self::default()
        }
    }

    /// The thrust axes: sideways, vertical, forward.
    pub fn thrust(&self) -> Vec3 {
        Vec3::new(self.sideways, self.vertical, self.forward)
    }

    /// The turning axes: pitch, heading, bank.
    pub fn turn(&self) -> Vec3 {
        Vec3::new(self.pitch, self.heading, self.bank)
    }

    pub(crate) fn has_any_button(&self) -> bool {
        Self::flying(Vec3::ZERO, Vec3::ZERO)
            != Self {
                forward: 0.0,
                sideways: 0.0,
                vertical: 0.0,
                pitch: 0.0,
                heading: 0.0,
                bank: 0.0,
                ..*self
            }
    }

    /// These controls within their ranges, less whatever `allowed` lacks.
    pub(crate) fn limited(&self, allowed: ControlMask) -> Self {
        use ControlMask as M;
        let axis = |value: f32, limit: f32, negative, positive| {
            let reach = |direction| if allowed.contains(direction) { limit } else { 0.0 };
            if value.is_nan() { 0.0 } else { value.clamp(-reach(negative), reach(positive)) }
        };
        Self {
            forward: axis(self.forward, 1.0, M::REVERSE, M::FORWARD),
            sideways: axis(self.sideways, 1.0, M::SLIDE_LEFT, M::SLIDE_RIGHT),
            vertical: axis(self.vertical, 1.0, M::SLIDE_DOWN, M::SLIDE_UP),
            pitch: axis(self.pitch, PITCH_LIMIT, M::PITCH_UP, M::PITCH_DOWN),
            heading: axis(self.heading, 1.0, M::TURN_LEFT, M::TURN_RIGHT),
            bank: axis(self.bank, 1.0, M::BANK_RIGHT, M::BANK_LEFT),
            afterburner: self.afterburner && allowed.contains(M::AFTERBURNER),
            primary: self.primary && allowed.contains(M::PRIMARY),
            secondary: self.secondary && allowed.contains(M::SECONDARY),
            ..*self
        }
    }
}
