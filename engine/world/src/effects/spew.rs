//! Emitters that scripts put on objects.

use adit_level::Handle;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Particle;
use super::particles::{MOST_PARTICLES, SMOKE};
use crate::weapons::stand_ins::NAPALM;
use crate::{STEP_SECONDS, World};

pub(super) const MOST_EMITTERS: usize = 50;
const MOST_IN_A_STEP: usize = 5;
const LEAST_INTERVAL: f32 = 0.001;
const VARIATION: f32 = 0.25;

/// Names a running emitter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SpewId(pub u32);

/// Where on its object an emitter sits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SpewOrigin {
    /// On this gun, following it, and ending with the object.
    Gun(usize),
    /// Where the object's centre is at the start, along its forward axis.
    Forward,
    /// Where the object's centre is at the start, along its up axis.
    Up,
}

/// A stream of particles, for [`World::start_spew`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Spew {
    /// Where it comes from.
    pub origin: SpewOrigin,
    /// What the particles are: 0 to 6 explosions, 7 grey smoke, 8 black smoke, 15 and 16 sparks,
    /// 23 napalm, 28 raindrops, 35 to 38 coronas, 39 snowflakes, 41 blue fire.
    pub kind: u8,
    /// Each particle's mass.
    pub mass: f32,
    /// Each particle's drag.
    pub drag: f32,
    /// Whether they fall.
    pub gravity: bool,
    /// Whether a gun fires burning napalm instead.
    pub real: bool,
    /// How long each particle lives.
    pub particle_seconds: f32,
    /// The seconds between particles.
    pub interval: f32,
    /// How long the emitter lasts; 0 or less is for ever.
    pub seconds: f32,
    /// Half of each particle's width.
    pub size: f32,
    /// How fast they leave.
    pub speed: f32,
    /// Whether size, speed and life vary by up to a quarter.
    pub randomize: bool,
}

impl Default for Spew {
    fn default() -> Self {
        Self {
            origin: SpewOrigin::Forward,
            kind: SMOKE,
            mass: 0.0,
            drag: 0.0,
            gravity: false,
            real: false,
            particle_seconds: 1.5,
            interval: 0.15,
            seconds: 30.0,
            size: 4.0,
            speed: 20.0,
            randomize: false,
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Emitter {
    id: SpewId,
    spew: Spew,
    object: Handle,
    /// Position and direction at the start.
    nozzle: (Vec3, Vec3),
    started: f32,
    owed: f32,
}

impl World {
    /// Starts an emitter on an object. Fails if 50 are running or the gun does not exist.
    pub fn start_spew(&mut self, handle: Handle, spew: Spew) -> Option<SpewId> {
        let object = self.object(handle).filter(|_| self.effects.emitters.len() < MOST_EMITTERS)?;
        let nozzle = match spew.origin {
            SpewOrigin::Gun(gun) => self.gun(handle, gun)?,
            SpewOrigin::Forward => (object.position(), object.orientation().z_axis),
            SpewOrigin::Up => (object.position(), object.orientation().y_axis),
        };
        let (id, started) = (SpewId(self.effects.emitters_started), self.time());
        self.effects.emitters_started = id.0.wrapping_add(1);
        self.effects.emitters.push(Emitter {
            id,
            spew,
            object: handle,
            nozzle,
            started,
            owed: 0.0,
        });
        Some(id)
    }

    /// The emitters that run: the id and object of each, and its stream with the time it has left.
    pub fn spews(&self) -> impl Iterator<Item = (SpewId, Handle, Spew)> {
        self.effects.emitters.iter().map(|&Emitter { id, object, spew, started, .. }| {
            let left = (spew.seconds - (self.time() - started)).max(STEP_SECONDS);
            (id, object, Spew { seconds: if spew.seconds > 0.0 { left } else { 0.0 }, ..spew })
        })
    }

    /// Stops an emitter. Its particles live out their lives.
    pub fn stop_spew(&mut self, id: SpewId) {
        self.effects.emitters.retain(|emitter| emitter.id != id);
    }

    pub(super) fn step_emitters(&mut self) {
        let mut emitters = std::mem::take(&mut self.effects.emitters);
        emitters.retain_mut(|emitter| {
            let Spew { origin, seconds, interval, .. } = emitter.spew;
            let is_over = seconds > 0.0 && self.time() - emitter.started >= seconds;
            let is_orphan =
                matches!(origin, SpewOrigin::Gun(_)) && self.object(emitter.object).is_none();
            emitter.owed += STEP_SECONDS / interval.max(LEAST_INTERVAL);
            let due = if is_over { 0 } else { (emitter.owed as usize).min(MOST_IN_A_STEP) };
            emitter.owed = emitter.owed.fract();
            (0..due).for_each(|_| _ = self.emit(emitter));
            !(is_over || is_orphan)
        });
        self.effects.emitters = emitters;
    }

    fn emit(&mut self, emitter: &Emitter) -> Option<()> {
        let spew = emitter.spew;
        let (origin, direction) = match spew.origin {
            SpewOrigin::Gun(gun) if spew.real => {
                let shot = self.fire(emitter.object, NAPALM, Some(gun))?;
                let shot = self.object_mut(shot)?;
                shot.velocity = shot.orientation().z_axis * spew.speed;
                (shot.radius, shot.shot.life) = (spew.size.max(1.0), spew.particle_seconds);
                return None;
            }
            SpewOrigin::Gun(gun) => self.gun(emitter.object, gun)?,
            _ => emitter.nozzle,
        };
        // When particles run short, they are kept for where the pilot may see them.
        let is_hidden = |at| !self.may_see(self.ship().location, at);
        if self.effects.particles.len() > MOST_PARTICLES / 2
            && self.object(emitter.object).is_some_and(|object| is_hidden(object.location))
        {
            return None;
        }
        let variation = if spew.randomize { VARIATION } else { 0.0 };
        let [size, speed, life] = [spew.size.max(1.0), spew.speed, spew.particle_seconds]
            .map(|value| value * self.effects.between(1.0 - variation, 1.0 + variation));
        self.add_particle(Particle {
            velocity: direction * speed,
            mass: spew.mass,
            drag: spew.drag,
            gravity: if spew.gravity { self.level().info.gravity } else { 0.0 },
            ..Particle::new(spew.kind, origin, size, life)
        });
        Some(())
    }
}
