//! The fire kind of procedural texture: hot particles and bolts that blur and cool.

use std::f32::consts::TAU;

use adit_formats::image::PixelFormat;
use adit_formats::table::{Emitter, Procedural};
use glam::Vec2;

use super::procedural::{SIDE, fires, wrapped};
use crate::noise::Dice;

const HOTTEST: u8 = 254;
const BOLT_PIECE: f32 = 8.0;

const BOLT: u8 = 1;
const RADIAL_BOLT: u8 = 2;
const RISING_EMBERS: u8 = 4;
const EMBERS: u8 = 5;
const SPINNER: u8 = 6;
const ROAMER: u8 = 7;
const FOUNTAIN: u8 = 8;
const CONE: u8 = 9;
const FALL_RIGHT: u8 = 10;
const FALL_LEFT: u8 = 11;

#[derive(Clone)]
struct Particle {
    kind: u8,
    place: Vec2,
    velocity: Vec2,
    /// Scales the wandering of embers.
    stride: f32,
    heat: u8,
    life: i32,
}

#[derive(Clone)]
pub(super) struct Fire {
    heat: Vec<u8>,
    particles: Vec<Particle>,
    /// Where each emitter is. Roamers move.
    origins: Vec<Vec2>,
}

impl Fire {
    pub(super) fn new(page: &Procedural) -> Self {
        let origins = page.emitters.iter().map(|emitter| point(emitter.start)).collect();
        Self { heat: vec![0; SIDE * SIDE], particles: Vec::new(), origins }
    }

    pub(super) fn step(&mut self, page: &Procedural, step: u32) {
        let mut dice = Dice::new(step);
        let cooling = ((u8::MAX - page.heat) >> 3) + 1;
        self.heat.iter_mut().for_each(|heat| *heat = heat.saturating_sub(cooling));
        for (index, emitter) in page.emitters.iter().enumerate() {
            if emitter.kind == ROAMER {
                self.origins[index] += whole_step(&mut dice, [-2, 2], [-2, 2]);
            }
            if emitter.kind == BOLT || fires(emitter.period, step) {
                self.emit(emitter, index, step, &mut dice);
            }
        }
        self.particles.retain_mut(|particle| {
            self.heat[texel(particle.place)] = particle.heat;
            particle.advance(&mut dice)
        });
        self.blur();
    }

    pub(super) fn pixels(&self, page: &Procedural) -> Vec<[u8; 4]> {
        let palette = page.palette.map(|color| PixelFormat::Argb1555.unpack(color));
        self.heat.iter().map(|&heat| palette[usize::from(heat)]).collect()
    }

    fn emit(&mut self, emitter: &Emitter, index: usize, step: u32, dice: &mut Dice) {
        let origin = self.origins[index];
        let count = match emitter.kind {
            BOLT => return self.bolt(origin, point(emitter.end), emitter.speed, dice),
            RADIAL_BOLT => {
                let length = 64.0 * f32::from(emitter.size) / 255.0;
                let end = origin + length * Vec2::from_angle(dice.between(0.0, TAU));
                return self.bolt(origin, end, emitter.speed, dice);
            }
            RISING_EMBERS => dice.whole(0, 6),
            EMBERS | ROAMER | FOUNTAIN | CONE => dice.whole(1, 4),
            SPINNER => 1,
            FALL_RIGHT | FALL_LEFT => dice.whole(1, 2),
            _ => 0,
        };
        let phase = step + 60 * index as u32;
        self.particles.extend((0..count).map(|_| Particle::new(emitter, origin, phase, dice)));
    }

    fn bolt(&mut self, start: Vec2, end: Vec2, wildness: u8, dice: &mut Dice) {
        let direction = (end - start).normalize_or_zero();
        let pieces = (start.distance(end) / BOLT_PIECE) as u32;
        let mut from = start;
        for piece in 1..=pieces {
            let mut to = start + direction * (piece as f32 * BOLT_PIECE);
            if piece < pieces {
                let shift = Vec2::new(dice.between(-5.5, 5.5), dice.between(-5.5, 5.5));
                to += Vec2::new(direction.y, direction.x) * shift * (1.0 + f32::from(wildness));
            }
            let steps = (to - from).abs().max_element().ceil().clamp(1.0, SIDE as f32);
            for step in 0..=steps as u32 {
                self.heat[texel(from.lerp(to, step as f32 / steps))] = HOTTEST;
            }
            from = to;
        }
    }

    /// Averages each texel with those to its left, to its right and below it.
    fn blur(&mut self) {
        let old = self.heat.clone();
        let (rows, _) = old.as_chunks::<SIDE>();
        for (y, new) in self.heat.as_chunks_mut::<SIDE>().0.iter_mut().enumerate() {
            let (middle, below) = (&rows[y], &rows[(y + 1) % SIDE]);
            let (mut left, mut right) = (*middle, *middle);
            left.rotate_right(1);
            right.rotate_left(1);
            for x in 0..SIDE {
                let sum = left[x] as u16 + middle[x] as u16 + right[x] as u16 + below[x] as u16;
                new[x] = (sum / 4) as u8;
            }
        }
    }
}

impl Particle {
    fn new(emitter: &Emitter, mut place: Vec2, phase: u32, dice: &mut Dice) -> Self {
        let speed = u32::from(emitter.speed);
        let mut life = dice.whole(15, 24);
        let velocity = match emitter.kind {
            SPINNER => Vec2::from_angle((phase * (1 + 5 * speed / 255)) as f32 / 64.0 * TAU),
            FOUNTAIN | CONE => {
                let (spread, fall) = match emitter.kind {
                    CONE => (0.625, 1.0),
                    _ => (0.25, dice.between(0.0, 2.0)),
                };
                let splashes = dice.whole(0, 9) == 0;
                life = if splashes { dice.whole(3, 8) } else { life };
                let fall = if splashes { dice.between(-0.33, 0.0) } else { fall };
                Vec2::new(dice.between(-spread, spread), fall)
            }
            FALL_RIGHT | FALL_LEFT => {
                place += whole_step(dice, [-2, 2], [-2, 2]);
                life = dice.whole(25, 39);
                let sideways = if emitter.kind == FALL_RIGHT { 1.0 } else { -1.0 };
                Vec2::new(sideways, dice.between(-0.33, 0.0))
            }
            _ => Vec2::ZERO,
        };
        let stride = (1 + 2 * speed / 255) as f32;
        Self { kind: emitter.kind, place, velocity, stride, heat: HOTTEST, life }
    }

    /// Moves and cools the particle, and says whether it lives on.
    fn advance(&mut self, dice: &mut Dice) -> bool {
        match self.kind {
            RISING_EMBERS => self.velocity = whole_step(dice, [-1, 1], [-2, 0]) * self.stride,
            EMBERS | ROAMER => self.velocity = whole_step(dice, [-1, 1], [-1, 1]) * self.stride,
            FALL_RIGHT | FALL_LEFT => {
                let drag = dice.between(0.0, 0.05);
                if self.velocity.x >= 1.0 {
                    self.velocity.x -= drag;
                } else if self.kind == FALL_LEFT && self.velocity.x < 0.0 {
                    self.velocity.x += drag;
                }
                self.velocity.y = (self.velocity.y + dice.between(0.0, 0.1)).min(2.0);
            }
            _ => {}
        }
        self.place += self.velocity;
        self.heat -= 1;
        self.life -= 1;
        self.life > 0
    }
}

fn whole_step(dice: &mut Dice, [left, right]: [i32; 2], [up, down]: [i32; 2]) -> Vec2 {
    Vec2::new(dice.whole(left, right) as f32, dice.whole(up, down) as f32)
}

fn point([x, y]: [u8; 2]) -> Vec2 {
    Vec2::new(x.into(), y.into())
}

fn texel(place: Vec2) -> usize {
    wrapped(place.x.floor() as i32, place.y.floor() as i32)
}
