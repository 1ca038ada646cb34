//! Sprites that live for a moment: smoke, sparks and explosions.

use std::f32::consts::TAU;

use adit_formats::table::{WeaponFlags, WeaponPage, named};
use adit_scene::{Blend, Light, Name, Picture, Scene, Sprite};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::motion::integrate;
use crate::{DeathFlags, Object, STEP_SECONDS, World};

pub(super) const MOST_PARTICLES: usize = 5000;
const LARGEST: f32 = 80.0;

// The kinds go by the numbers that scripts use.
const SMALL_EXPLOSION: u8 = 1;
const BIG_EXPLOSION: u8 = 4;
const EXPLOSION: u8 = 6;
pub(super) const SMOKE: u8 = 7;
const BLACK_SMOKE: u8 = 8;
pub(super) const HOT_SPARK: u8 = 15;
const COOL_SPARK: u8 = 16;
const NAPALM: u8 = 23;
const RAINDROP: u8 = 28;
const SNOWFLAKE: u8 = 39;
const BLUE_FIRE: u8 = 41;

const ORANGE: Vec3 = Vec3::new(1.0, 0.55, 0.15);
const BLUE: Vec3 = Vec3::new(0.3, 0.5, 1.0);
const GREY: Vec3 = Vec3::splat(0.6);
const EXPLOSION_FILES: [&str; 7] = [
    "ExplosionAA.oaf",
    "ExplosionBB.oaf",
    "explosionCC.oaf",
    "explosionDD.oaf",
    "ExplosionE.oaf",
    "ExplosionFF.oaf",
    "explosionG.oaf",
];
const CORONA_FILES: [&str; 4] =
    ["StarFlare6.ogf", "HeadlightFlare.ogf", "StarFlare.ogf", "SunFlare.ogf"];

/// A kind's picture, the colour that stands in for it, and its opacity.
fn style(kind: u8) -> (&'static str, Vec3, f32) {
    match kind {
        0..=EXPLOSION => (EXPLOSION_FILES[usize::from(kind)], ORANGE, 0.9),
        SMOKE => ("smokepuff.oaf", GREY, 0.3),
        BLACK_SMOKE => ("black_smoke.oaf", GREY / 2.0, 1.0),
        HOT_SPARK => ("Hotspark.ogf", ORANGE, 0.9),
        COOL_SPARK => ("Coolspark.ogf", BLUE, 0.9),
        NAPALM => ("NapalmFire.oaf", ORANGE, 0.9),
        RAINDROP => ("Raindrop.ogf", Vec3::ONE, 0.4),
        35..=38 => (CORONA_FILES[usize::from(kind - 35)], Vec3::ONE, 0.9),
        BLUE_FIRE => ("NapalmFire.oaf", BLUE, 0.9),
        _ => ("Whiteball.ogf", Vec3::ONE, 0.6),
    }
}

/// The factor on a kind's size at a share of its life.
fn growth(kind: u8, age: f32) -> f32 {
    match kind {
        0 | 2..=BIG_EXPLOSION => 1.8,
        SMOKE | BLACK_SMOKE => 1.0 + 2.3 * (age - 0.3).max(0.0) / 0.7,
        HOT_SPARK | COOL_SPARK => 1.0 - age,
        RAINDROP => 1.0 - age / 2.0,
        _ => 1.0,
    }
}

/// How a weapon's page changes the look of a particle.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) enum Shape {
    #[default]
    Plain,
    /// Its kind's growth, backward.
    Shrinking,
    /// From half size to full.
    Swelling,
    Ring,
    /// A file of its own, at this opacity.
    File(Name, f32),
}

/// Nothing stops a particle, so where it is follows from its age and needs no stepping.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Particle {
    pub(super) kind: u8,
    /// Replaces the kind's picture.
    pub(super) texture: Option<Name>,
    pub(super) shape: Shape,
    /// Set if it lies flat.
    pub(super) normal: Option<Vec3>,
    pub(super) origin: Vec3,
    pub(super) velocity: Vec3,
    pub(super) mass: f32,
    pub(super) drag: f32,
    pub(super) gravity: f32,
    pub(super) size: f32,
    pub(super) life: f32,
    /// The colour of the light that it casts, if any.
    pub(super) glow: Vec3,
    pub(super) born: f32,
    pub(super) rotation: f32,
}

impl Particle {
    pub(super) fn new(kind: u8, origin: Vec3, size: f32, life: f32) -> Self {
        Self { kind, origin, size, life, ..Self::default() }
    }

    pub(super) fn picture(file: &str, opacity: f32, origin: Vec3, size: f32, life: f32) -> Self {
        Self { shape: Shape::File(file.into(), opacity), ..Self::new(NAPALM, origin, size, life) }
    }

    pub(super) fn position(&self, seconds: f32) -> Vec3 {
        let weight = Vec3::Y * self.gravity * if self.mass > 0.0 { self.mass } else { 1.0 };
        self.origin + integrate(self.mass, self.drag, self.velocity, weight, seconds).0
    }

    pub(crate) fn explosion(page: &WeaponPage, center: Vec3) -> Self {
        let kind = if page.blast_radius > 0.0 { EXPLOSION } else { SMALL_EXPLOSION };
        Self {
            texture: named(&page.explosion_image).map(Name::from),
            glow: page.light.second_colour,
            shape: match page.flags {
                flags if flags.contains(WeaponFlags::RING_BLAST) => Shape::Ring,
                flags if flags.contains(WeaponFlags::EXPLOSION_GROWS) => Shape::Swelling,
                _ => Shape::Plain,
            },
            ..Self::new(kind, center, page.explosion_size, page.explosion_time)
        }
    }

    pub(super) fn is_alive(&self, now: f32) -> bool {
        now - self.born < self.life
    }

    pub(crate) fn draw(&self, scene: &mut Scene, now: f32) {
        const GLOW_REACH: f32 = 3.0;
        let seconds = (now - self.born).max(0.0);
        let age = seconds / self.life;
        let position = self.position(seconds);
        if !((0.0..1.0).contains(&age) && position.is_finite() && self.size > 0.0) {
            return;
        }
        let (file, fallback, opacity) = style(self.kind);
        let fade = if self.kind == SNOWFLAKE { 1.0 - age } else { (2.0 - 2.0 * age).min(1.0) };
        let picture =
            self.texture.clone().map_or_else(|| Picture::File(file.into()), Picture::Texture);
        let largest = if self.kind == BIG_EXPLOSION { LARGEST } else { LARGEST / 2.0 };
        let mut sprite =
            Sprite::new(position, self.size.min(largest) * growth(self.kind, age), picture);
        (sprite.color.w, sprite.progress, sprite.rotation) = (opacity * fade, age, self.rotation);
        sprite.fallback = fallback;
        sprite.blend = if self.kind == BLACK_SMOKE { Blend::Multiply } else { Blend::Additive };
        if self.texture.is_some() {
            // The texture has its own opacity, and says whether it is additive.
            (sprite.blend, sprite.color.w) = (Blend::Alpha, fade);
        }
        sprite.normal = self.normal;
        match &self.shape {
            Shape::Plain => {}
            Shape::Shrinking => sprite.half_width = self.size / growth(self.kind, age),
            Shape::Swelling => sprite.half_width *= f32::midpoint(1.0, age),
            Shape::Ring => {
                (sprite.half_width, sprite.hole, sprite.color.w) =
                    (self.size * age, Some(0.5), 1.0 - age);
            }
            Shape::File(file, opacity) => {
                (sprite.picture, sprite.color.w) = (Picture::File(file.clone()), opacity * fade);
            }
        }
        if self.glow != Vec3::ZERO {
            let reach = GLOW_REACH * self.size * (1.0 - (2.0 * age - 1.0).abs());
            scene.lights.extend((reach > 0.0).then(|| Light::new(position, reach, self.glow)));
        }
        scene.sprites.push(sprite);
    }
}

impl World {
    pub(crate) fn add_particle(&mut self, particle: Particle) {
        if self.effects.particles.len() < MOST_PARTICLES {
            let (born, rotation) = (self.time(), self.effects.between(0.0, TAU));
            self.effects.particles.push(Particle { born, rotation, ..particle });
        }
    }

    /// Throws up twice `count` sparks from a point, as the game does.
    pub fn emit_sparks(&mut self, point: Vec3, count: usize) {
        let gravity = self.level().info.gravity;
        for _ in 0..2 * count.min(MOST_PARTICLES) {
            let effects = &mut self.effects;
            let kind = if effects.random.bool() { HOT_SPARK } else { COOL_SPARK };
            let velocity =
                (effects.scatter() + Vec3::Y).normalize_or_zero() * effects.between(10.0, 19.0);
            let spark =
                Particle::new(kind, point, effects.between(0.2, 0.29), effects.between(1.0, 2.35));
            self.add_particle(Particle { velocity, gravity, ..spark });
        }
    }

    pub(crate) fn puff(&mut self, point: Vec3) {
        self.add_particle(Particle::new(SMOKE, point, 1.0, 0.7));
    }

    /// Sends glints flying from all over a pane.
    pub(crate) fn scatter_shards(&mut self, corners: &[Vec3], direction: Vec3) {
        const SHARDS: usize = 60;
        let center = corners.iter().sum::<Vec3>() / corners.len() as f32;
        let edges = corners.iter().zip(corners.iter().cycle().skip(1));
        for (&a, &b) in edges.cycle().take(SHARDS) {
            let (gravity, effects) = (self.level().info.gravity, &mut self.effects);
            let origin = center.lerp(a.lerp(b, effects.random.f32()), effects.random.f32().sqrt());
            let velocity = direction * effects.between(5.0, 40.0) + effects.scatter() * 8.0;
            let shard = Particle::new(COOL_SPARK, origin, effects.between(0.4, 1.0), 1.5);
            self.add_particle(Particle { velocity, gravity, ..shard });
        }
    }

    /// The smoke and flames that an object gives off in one step.
    pub(crate) fn fumes(&self, object: &Object) -> Vec<Particle> {
        let every =
            |seconds: f32| self.steps.is_multiple_of((seconds / STEP_SECONDS).max(1.0) as u64);
        let (center, radius) = (object.position(), object.radius);
        let dies_with = |flag| object.dying.is_some_and(|dying| dying.death.flags.contains(flag));
        let mut fumes = Vec::new();
        if every(0.05) {
            let rising = |kind, size| {
                let mut random =
                    fastrand::Rng::with_seed(self.steps ^ u64::from(object.handle.0) << 32);
                let offset = Vec3::from([(); 3].map(|()| random.f32() - 0.5)) * radius;
                Particle {
                    velocity: Vec3::Y * 6.0,
                    ..Particle::new(kind, center + offset, size, 0.8)
                }
            };
            if dies_with(DeathFlags::SMOKES) || object.burning.current() > 0.0 {
                fumes.push(rising(BLACK_SMOKE, radius / 3.0));
            }
            if dies_with(DeathFlags::BURSTS) || object.burning.current() > 0.0 {
                fumes.push(rising(SMALL_EXPLOSION, radius / 2.0));
            }
        }
        fumes
    }
}
