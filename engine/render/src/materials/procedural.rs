//! Procedural textures as a function of time.
//!
//! The game steps them once a frame from wherever they were. Here the emitters repeat after
//! [`LOOP`] steps and the picture is always the one reached from the same warm start, so any time
//! can be shown at a bounded cost and always looks the same.

use adit_formats::table::Procedural;

use super::fire::Fire;
use super::texels::Texels;
use super::water::Water;

/// Texels along each side.
pub(super) const SIDE: usize = 128;
const LOOP: u32 = 256;
/// Steps run before the loop's first, to make it continue from its last.
const WARM_UP: u32 = 64;
const SHORTEST_STEP: f32 = 1.0 / 30.0;
/// Bounds the work of a step.
const MAX_EMITTERS: usize = 256;

#[derive(Clone)]
enum State {
    Fire(Fire),
    Water(Water),
}

pub(super) struct Simulation {
    page: Procedural,
    /// The earliest state kept, and how many steps it has run: none at first, later the warm-up.
    start: (State, u32),
    current: (State, u32),
}

impl Simulation {
    /// Water distorts `base`; without one the texture is fire.
    pub(super) fn new(page: &Procedural, base: Option<&Texels>) -> Self {
        let mut page = page.clone();
        if page.emitters.len() > MAX_EMITTERS {
            log::warn!("only the first {MAX_EMITTERS} emitters of a procedural texture are run");
            page.emitters.truncate(MAX_EMITTERS);
        }
        let cold = match base {
            Some(base) => State::Water(Water::new(base)),
            None => State::Fire(Fire::new(&page)),
        };
        Self { page, current: (cold.clone(), 0), start: (cold, 0) }
    }

    /// The picture at `time`, unless it is the one that was last returned.
    pub(super) fn seek(&mut self, time: f32) -> Option<Texels> {
        let interval = self.page.step_interval.max(SHORTEST_STEP);
        let wanted = WARM_UP + ((time / interval).floor() as i64).rem_euclid(LOOP.into()) as u32;
        if wanted == self.current.1 {
            return None;
        }
        if wanted < self.current.1 {
            self.current = self.start.clone();
        }
        while self.current.1 < wanted {
            let step = (self.current.1 + LOOP - WARM_UP) % LOOP;
            match &mut self.current.0 {
                State::Fire(fire) => fire.step(&self.page, step),
                State::Water(water) => water.step(&self.page, step, step as f32 * interval),
            }
            self.current.1 += 1;
            if self.current.1 == WARM_UP {
                self.start = self.current.clone();
            }
        }
        let pixels = match &self.current.0 {
            State::Fire(fire) => fire.pixels(&self.page),
            State::Water(water) => water.pixels(&self.page),
        };
        Some(Texels { width: SIDE as u32, height: SIDE as u32, pixels })
    }
}

/// The index of a texel, wrapping on both axes.
pub(super) fn wrapped(x: i32, y: i32) -> usize {
    (y as usize % SIDE) * SIDE + x as usize % SIDE
}

/// Whether an emitter with this period fires on a step.
pub(super) fn fires(period: u8, step: u32) -> bool {
    period == 0 || step.is_multiple_of(period.into())
}

#[cfg(test)]
mod tests {
    use adit_formats::table::Emitter;

    use super::*;
    use crate::materials::stand_in::{self, Design, Pattern};

    fn page(kinds: std::ops::RangeInclusive<u8>) -> Procedural {
        let emitter =
            |kind| Emitter { kind, period: 2, speed: 200, size: 40, start: [120, 5], end: [9, 99] };
        Procedural {
            palette: std::array::from_fn(|heat| 0x8000 | (heat as u16 / 8) << 10),
            heat: 230,
            shading: 2,
            damping: 5,
            emitters: kinds.map(emitter).collect(),
            ..Default::default()
        }
    }

    #[test]
    fn the_picture_at_a_time_does_not_depend_on_what_was_shown_before() {
        let base = stand_in::paint(Design {
            seed: 1,
            pattern: Pattern::Tread,
            color: glam::Vec3::ONE,
            side: 64,
        });
        for (page, base) in [(page(0..=11), None), (page(1..=4), Some(&base))] {
            let direct = Simulation::new(&page, base).seek(0.5).unwrap();
            let mut wandering = Simulation::new(&page, base);
            assert_ne!(wandering.seek(0.7).unwrap(), direct);
            wandering.seek(0.1);
            assert_eq!(wandering.seek(0.5).unwrap(), direct);
            assert_eq!(wandering.seek(0.5), None);
        }
    }

    #[test]
    fn every_kind_of_fire_emitter_that_emits_leaves_a_mark() {
        for kind in 0..=11 {
            let picture = Simulation::new(&page(kind..=kind), None).seek(0.0).unwrap();
            let lit = picture.pixels.iter().any(|pixel| pixel[0] > 0);
            assert_eq!(lit, ![0, 3].contains(&kind), "kind {kind}");
        }
    }
}
