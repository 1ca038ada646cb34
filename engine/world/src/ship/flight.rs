//! The flight model: thrust, afterburner, turning, turn roll and self-levelling.

use adit_formats::table::{Physics, PhysicsFlags};
use glam::{Mat3, Vec3};

use super::inventory::AFTERBURNER_COOLER;
use super::{FULL_TANK, Levelling};
use crate::angles::{HALF_TURN, QUARTER_TURN, TURN, angles_of, coarse_rotation, tidy};
use crate::motion::integrate;
use crate::{Controls, Movement, STEP_SECONDS, World, sounds};

const OUTDOOR_THRUST: f32 = 1.3;
const AFTERBURNER_THRUST: f32 = 1.6;
/// The extra kick of a full tank, which fades between these two amounts of fuel.
const PUNCH: f32 = 0.8;
const PUNCH_FUEL: [f32; 2] = [4.0, 4.5];
/// The tank does not refill from the last of the energy.
const ENERGY_RESERVE: f32 = 5.0;
const MOST_ROLL: f32 = 32000.0;
/// Self-levelling waits this many seconds after the pilot last acted.
const LEVELLING_PAUSE: f32 = 1.5;
/// The game's figure for a quarter turn in its levelling, digits swapped. Its feel depends on it.
const ROUGH_QUARTER: f32 = 16834.0;

impl World {
    pub(super) fn fly(&mut self, controls: &Controls) {
        let burner = self.burn(controls.afterburner);
        let input = controls.thrust().with_z(burner.unwrap_or(controls.forward));
        if input != Vec3::ZERO || controls.turn() != Vec3::ZERO {
            self.player.last_steered = self.player.clock;
        }
        self.run_engine_sound(input.z > 0.0);
        let ship = self.ship();
        if ship.movement == Movement::None || ship.attachment.is_some() {
            return;
        }
        let air = if ship.location.room().is_none() { OUTDOOR_THRUST } else { 1.0 };
        let power = ship.physics.full_thrust * air * self.player.movement_factor * ship.slowing;
        let thrust = ship.orientation() * input * power;
        self.player.thrust = thrust;
        self.wiggle(thrust.length() >= 0.1);
        self.turn(controls.turn());
        self.slide(self.player.ship, thrust);
    }

    /// Burns or refills the tank, and gives the forward input that the afterburner makes.
    pub(crate) fn burn(&mut self, held: bool) -> Option<f32> {
        let fuel = self.player.fuel;
        let burns = held && fuel > 0.0;
        if burns != std::mem::replace(&mut self.player.is_burning_fuel, burns) {
            if let Some(roar) = self.player.afterburner_sound.take() {
                self.stop_sound(roar);
            }
            let name = if burns { sounds::AFTERBURNER } else { sounds::AFTERBURNER_TAIL };
            let started = self.play_sound_on(name, self.player.ship, 1.0);
            self.player.afterburner_sound = started.filter(|_| burns);
            if burns && fuel >= FULL_TANK {
                self.shake(self.ship().physics.mass / 2.0);
            }
        }
        let player = &mut self.player;
        if burns {
            player.fuel = (fuel - STEP_SECONDS).max(0.0);
        } else if !held && fuel < FULL_TANK && player.energy > ENERGY_RESERVE {
            let rate = if player.inventory.count(AFTERBURNER_COOLER) > 0 { 2.0 } else { 1.0 };
            player.fuel = (fuel + rate * STEP_SECONDS).min(FULL_TANK);
            player.energy -= rate * STEP_SECONDS;
        }
        let freshness = ((fuel - PUNCH_FUEL[0]) / (PUNCH_FUEL[1] - PUNCH_FUEL[0])).clamp(0.0, 1.0);
        burns.then_some(AFTERBURNER_THRUST * (1.0 + PUNCH * freshness))
    }

    pub(super) fn silence_engine(&mut self) {
        let engine = self.player.engine_sound.take().map(|(_, sound)| sound);
        let sounds = engine.into_iter().chain(self.player.afterburner_sound.take());
        sounds.for_each(|sound| self.stop_sound(sound));
        self.player.is_burning_fuel = false;
    }

    fn run_engine_sound(&mut self, is_forward: bool) {
        if let Some((was_forward, sound)) = self.player.engine_sound {
            if was_forward == is_forward {
                return;
            }
            self.stop_sound(sound);
            if was_forward {
                self.play_sound_on(sounds::THRUST_RELEASE, self.player.ship, 1.0);
            }
        }
        let name = if is_forward { sounds::THRUST } else { sounds::IDLE };
        let started = self.play_sound_on(name, self.player.ship, 1.0);
        self.player.engine_sound = started.map(|sound| (is_forward, sound));
    }

    /// Bobs the ship up and down, less so under thrust.
    fn wiggle(&mut self, is_thrusting: bool) {
        const LEAST: f32 = 0.1;
        let fade = if is_thrusting { STEP_SECONDS / 2.0 } else { -STEP_SECONDS / 2.0 };
        self.player.steadiness = (self.player.steadiness + fade).clamp(0.0, 1.0);
        let ship = self.ship();
        if !ship.obeys(PhysicsFlags::WIGGLES) {
            return;
        }
        let rate = f64::from(ship.physics.wiggles_per_second * STEP_SECONDS);
        let wave = |step: f64| libm::sin(std::f64::consts::TAU * rate * step) as f32;
        let size = ship.physics.wiggle_amplitude * (1.0 - self.player.steadiness).max(LEAST);
        let now = self.steps as f64;
        let shift = (size * (wave(now) - wave(now - 1.0))).clamp(-1.0, 1.0);
        let to = ship.position() + ship.orientation().y_axis * shift;
        let trace = self.trace_object(ship, to, &mut Default::default(), 0.0);
        if trace.contact.is_none() {
            let mut triggers = Vec::new();
            self.advance(self.player.ship, to, &trace.areas, &mut triggers);
            self.fire_crossed(triggers, self.player.ship);
        }
    }

    /// Turn roll tilts the ship and its thrust, but not the axes that it turns about.
    fn turn(&mut self, input: Vec3) {
        let (ship, roll) = (self.ship(), self.player.roll);
        let Physics { mass, rotational_drag, full_rotational_thrust, .. } = ship.physics;
        let unrolled = ship.orientation() * coarse_rotation(Vec3::Z * -roll);
        let torque = (input + self.levelling(unrolled, input)) * full_rotational_thrust;
        let (_, spin) = integrate(mass, rotational_drag, ship.spin, torque, STEP_SECONDS);
        let spin = if spin.is_finite() { spin } else { Vec3::ZERO };
        let banks = ship.obeys(PhysicsFlags::BANKS_IN_TURNS);
        let wanted = if banks { -spin.y * ship.physics.bank_ratio } else { 0.0 };
        let gap = wanted.clamp(-MOST_ROLL, MOST_ROLL).trunc() - roll;
        let most = (ship.physics.max_bank_rate.abs() * STEP_SECONDS).trunc();
        let roll = roll + gap.abs().min(most).copysign(gap);
        let turned =
            unrolled * coarse_rotation(spin * STEP_SECONDS) * coarse_rotation(Vec3::Z * roll);
        self.player.roll = roll;
        let ship = self.ship_mut();
        (ship.spin, ship.pose.orientation) = (spin, tidy(turned));
    }

    /// The (pitch, heading, bank) input with which the ship rights itself.
    fn levelling(&self, orientation: Mat3, input: Vec3) -> Vec3 {
        const LEVEL_ENOUGH: f32 = 750.0;
        let player = &self.player;
        let is_indoors = self.ship().location.room().is_some();
        let setting = if is_indoors { player.levelling_indoors } else { player.levelling_outdoors };
        let angles = angles_of(orientation);
        let has_fired = player.clock - player.last_fired < LEVELLING_PAUSE;
        let is_left_alone = !has_fired && player.clock - player.last_steered >= LEVELLING_PAUSE;
        if setting == Levelling::BankAndPitch && is_left_alone && angles.x.abs() > LEVEL_ENOUGH {
            return Vec3::X * pitch_levelling(angles.x, orientation.y_axis.y);
        }
        let steepest = match setting {
            Levelling::Off => return Vec3::ZERO,
            Levelling::Bank => 11000.0,
            Levelling::BankAndPitch => 13750.0,
        };
        let slack = if player.roll == 0.0 { 10.0 } else { player.roll.abs() };
        if input.z.abs() > 1e-5 || angles.z.abs() <= slack {
            return Vec3::ZERO;
        }
        Vec3::Z * bank_levelling(angles, steepest) * if has_fired { 0.25 } else { 1.0 }
    }
}

fn pitch_levelling(pitch: f32, uprightness: f32) -> f32 {
    let turned = (pitch + if uprightness < 0.0 { QUARTER_TURN } else { 0.0 }).rem_euclid(TURN);
    let raises = turned < ROUGH_QUARTER || (HALF_TURN..HALF_TURN + QUARTER_TURN).contains(&turned);
    (1.05 - uprightness.abs()).min(1.0) * if raises { -1.0 } else { 1.0 }
}

/// Strongest on the ship's side, and absent when its nose is within `steepest` of vertical.
fn bank_levelling(angles: Vec3, steepest: f32) -> f32 {
    let [pitch, _, bank] = angles.to_array().map(|angle| angle.rem_euclid(TURN));
    let off_quarter = |angle: f32| {
        (angle - if angle < HALF_TURN { ROUGH_QUARTER } else { HALF_TURN + QUARTER_TURN }).abs()
    };
    let flatness = ((off_quarter(pitch) - steepest) / (QUARTER_TURN - steepest)).max(0.0);
    let urge = match bank {
        28672.0..HALF_TURN => 0.3175,
        HALF_TURN..36864.0 => 0.29,
        _ => 1.04 - off_quarter(bank) / QUARTER_TURN,
    };
    2.0 * flatness * urge * urge * if bank < HALF_TURN { -1.0 } else { 1.0 }
}
