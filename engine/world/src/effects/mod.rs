//! Things that are only seen: particles, bolts, shake and weather.
//!
//! They draw on random numbers of their own, so that they never change the course of play.

mod bolts;
mod gunfire;
mod particles;
mod spew;
mod weather;
mod wreckage;

use adit_level::Handle;
use adit_scene::Scene;
use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use bolts::{Bolt, BoltEnd};
pub use spew::{Spew, SpewId, SpewOrigin};
pub use weather::{SkyLightning, Weather};

use crate::angles::rotation;
use crate::{STEP_SECONDS, World};
use bolts::ElectricArc;
pub(crate) use particles::Particle;
use spew::Emitter;

const MOST_SHAKE: f32 = 120.0;
const SHAKE_FADE: f32 = 40.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Effects {
    #[serde(with = "crate::save::random")]
    pub(crate) random: fastrand::Rng,
    particles: Vec<Particle>,
    emitters: Vec<Emitter>,
    emitters_started: u32,
    /// Each with the time at which it ends.
    bolts: Vec<(Bolt, f32)>,
    arcs: Vec<ElectricArc>,
    wreckage: wreckage::Wreckage,
    gunfire: gunfire::Gunfire,
    weather: Weather,
    /// The seconds since the sky last had its chance to strike.
    calm: f32,
    flash: f32,
    shake: f32,
    /// The turn of the view in this step.
    jolt: Vec3,
}

impl Effects {
    pub(crate) fn new(seed: u64) -> Self {
        Self {
            random: fastrand::Rng::with_seed(!seed),
            particles: Vec::new(),
            emitters: Vec::new(),
            emitters_started: 0,
            bolts: Vec::new(),
            arcs: Vec::new(),
            wreckage: Default::default(),
            gunfire: Default::default(),
            weather: Weather::default(),
            calm: 0.0,
            flash: 0.0,
            shake: 0.0,
            jolt: Vec3::ZERO,
        }
    }

    /// Whether it holds no more than play can put in it.
    pub(crate) fn is_within_limits(&self) -> bool {
        self.particles.len() <= particles::MOST_PARTICLES
            && self.emitters.len() <= spew::MOST_EMITTERS
            && self.arcs.len() <= bolts::MOST_ARCS
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.random.f32()
    }

    /// A point in the cube from -1 to 1.
    fn scatter(&mut self) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.between(-1.0, 1.0)))
    }

    /// Removes fireballs, smoke and debris.
    pub(crate) fn clear_away(&mut self) {
        self.particles.clear();
        self.wreckage = Default::default();
    }

    pub(crate) fn jolt(&self) -> glam::Mat3 {
        rotation(self.jolt)
    }
}

impl World {
    /// Shakes the pilot's view. An amount of 40 lasts a second. Flight and aim are not affected.
    pub fn shake(&mut self, amount: f32) {
        self.effects.shake = (self.effects.shake + amount.max(0.0)).min(MOST_SHAKE);
    }

    pub(crate) fn hold_shake(&mut self, amount: f32) {
        self.effects.shake = amount;
    }

    /// Shakes the view by an amount that falls to nothing at `reach` from an object.
    pub fn shake_near(&mut self, handle: Handle, amount: f32, reach: f32) {
        if let Some(object) = self.object(handle).filter(|_| reach > 0.0) {
            let distance = object.position().distance(self.ship().position());
            self.shake(amount * (1.0 - distance / reach).max(0.0));
        }
    }

    pub(crate) fn step_effects(&mut self) {
        let now = self.time();
        let effects = &mut self.effects;
        effects.particles.retain(|particle| particle.is_alive(now));
        effects.gunfire.age(now);
        let wobble = [(); 3].map(|()| f32::from(effects.random.i8(-2..=2)));
        effects.jolt = Vec3::from(wobble) * effects.shake;
        effects.shake = (effects.shake - SHAKE_FADE * STEP_SECONDS).max(0.0);
        self.step_emitters();
        self.step_bolts();
        self.step_wreckage();
        self.step_weather();
    }

    pub(crate) fn draw_effects(&self, scene: &mut Scene, blend: f32) {
        self.effects.particles.iter().for_each(|particle| particle.draw(scene, scene.time));
        self.draw_gunfire(scene);
        self.draw_bolts(scene, blend);
        self.draw_wreckage(scene, blend);
        self.draw_matcens(scene);
        self.draw_weather(scene);
    }
}
