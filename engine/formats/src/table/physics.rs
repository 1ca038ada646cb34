//! How an object moves: a block that ship, weapon and generic pages share.

use adit_bytes::Result;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::stream::{Field, Stream, flag_fields, transfer};

bitflags::bitflags! {
    /// Switches of the physics.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    #[serde(transparent)]
    pub struct PhysicsFlags: u32 {
        /// Rolls into a turn.
        const BANKS_IN_TURNS = 1 << 0;
        /// Rolls back to upright.
        const SELF_LEVELS = 1 << 1;
        /// Bounces off walls.
        const BOUNCES = 1 << 2;
        /// Bobs up and down.
        const WIGGLES = 1 << 3;
        /// Stays where it hits.
        const STICKS = 1 << 4;
        /// Flies on after hitting an object.
        const SURVIVES_HITS = 1 << 5;
        /// Is driven by thrust.
        const USES_THRUST = 1 << 6;
        /// Falls.
        const GRAVITY = 1 << 7;
        /// Is not pushed by its own blasts.
        const IGNORES_OWN_BLASTS = 1 << 8;
        /// Is moved by wind.
        const WIND = 1 << 9;
        /// Starts with its parent's velocity added.
        const INHERITS_VELOCITY = 1 << 10;
        /// Keeps its velocity.
        const CONSTANT_VELOCITY = 1 << 11;
        /// Keeps its spin.
        const CONSTANT_SPIN = 1 << 12;
        /// Passes through what launched it.
        const NEVER_HITS_PARENT = 1 << 13;
        /// Collides with others from the same parent.
        const HITS_SIBLINGS = 1 << 14;
        /// Gravity is reversed.
        const FALLS_UPWARD = 1 << 15;
        /// Collides with nothing.
        const NO_COLLISIONS = 1 << 16;
        /// Passes through robots.
        const IGNORES_ROBOTS = 1 << 17;
        /// Has no radius against walls.
        const POINT_AGAINST_WALLS = 1 << 18;
        /// Steers towards a target.
        const HOMING = 1 << 19;
        /// Is steered by the pilot.
        const GUIDED = 1 << 20;
        /// Is not pushed by blasts.
        const IGNORES_BLASTS = 1 << 21;
        /// Moves to a set position.
        const HAS_DESTINATION = 1 << 22;
        /// Cannot move along x.
        const LOCK_X = 1 << 23;
        /// Cannot move along y.
        const LOCK_Y = 1 << 24;
        /// Cannot move along z.
        const LOCK_Z = 1 << 25;
        /// Cannot pitch.
        const LOCK_PITCH = 1 << 26;
        /// Cannot turn.
        const LOCK_HEADING = 1 << 27;
        /// Cannot roll.
        const LOCK_BANK = 1 << 28;
        /// Never collides as its bounding sphere.
        const NEVER_LARGE_SPHERE = 1 << 29;
        /// Passes through objects of its kind.
        const IGNORES_OWN_KIND = 1 << 30;
        /// Passes through doors.
        const IGNORES_DOORS = 1 << 31;
    }
}
flag_fields!(PhysicsFlags);

/// The constants of an object's motion. Angles have 65536 units to a turn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Physics {
    /// Mass.
    pub mass: f32,
    /// Resistance to motion.
    pub drag: f32,
    /// Force at full throttle.
    pub full_thrust: f32,
    /// Switches.
    pub flags: PhysicsFlags,
    /// Resistance to turning.
    pub rotational_drag: f32,
    /// Torque at full deflection.
    pub full_rotational_thrust: f32,
    /// How often it may bounce; -1 for no limit.
    pub bounce_limit: i32,
    /// Forward speed at launch: a weapon's muzzle speed.
    pub initial_speed: f32,
    /// Spin at launch about x, y and z, in angle units a second.
    pub initial_spin: Vec3,
    /// How far it bobs.
    pub wiggle_amplitude: f32,
    /// How often it bobs.
    pub wiggles_per_second: f32,
    /// The share of speed that a bounce keeps.
    pub restitution: f32,
    /// Hits at a smaller cosine to the normal glance off.
    pub glancing_cosine: f32,
    /// The fastest roll into a turn.
    pub max_bank_rate: f32,
    /// Roll for each unit of turning speed.
    pub bank_ratio: f32,
}

impl Default for Physics {
    fn default() -> Self {
        Self {
            mass: 1.0,
            drag: 0.0,
            full_thrust: 0.0,
            flags: PhysicsFlags::default(),
            rotational_drag: 0.0,
            full_rotational_thrust: 0.0,
            bounce_limit: -1,
            initial_speed: 0.0,
            initial_spin: Vec3::ZERO,
            wiggle_amplitude: 0.0,
            wiggles_per_second: 0.0,
            restitution: 1.0,
            glancing_cosine: -1.0,
            max_bank_rate: 0.0,
            bank_ratio: 0.0,
        }
    }
}

impl Field for Physics {
    fn transfer(&mut self, stream: &mut Stream<'_>) -> Result<()> {
        transfer!(stream;
            self.mass, self.drag, self.full_thrust, self.flags, self.rotational_drag,
            self.full_rotational_thrust, self.bounce_limit, self.initial_speed, self.initial_spin,
            self.wiggle_amplitude, self.wiggles_per_second, self.restitution, self.glancing_cosine,
            self.max_bank_rate, self.bank_ratio,
        );
        Ok(())
    }
}
