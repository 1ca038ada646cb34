//! The water kind of procedural texture: ripples that distort and shade a picture.

use adit_formats::table::{Emitter, Procedural};

use super::procedural::{SIDE, fires, wrapped};
use super::texels::Texels;
use crate::noise::{Dice, triangle_wave};

const BLOB: u8 = 1;
const GENTLE_BLOB: u8 = 2;
const RAIN: u8 = 3;
const DROPS: u8 = 4;
/// Shifting a height by more than this changes nothing further.
const MAX_SHIFT: u8 = 20;

#[derive(Clone)]
pub(super) struct Water {
    base: Vec<[u8; 4]>,
    current: Vec<i16>,
    previous: Vec<i16>,
}

impl Water {
    pub(super) fn new(base: &Texels) -> Self {
        let calm = vec![0; SIDE * SIDE];
        Self { base: base.resized([SIDE as u32; 2]).pixels, current: calm.clone(), previous: calm }
    }

    pub(super) fn step(&mut self, page: &Procedural, step: u32, time: f32) {
        let sweep = if page.sweep_time > 0.0 { triangle_wave(time, page.sweep_time) } else { 0.0 };
        let (from, to) = (f32::from(page.damping), f32::from(page.other_damping));
        self.spread(((from + (to - from) * sweep).round() as u8).min(MAX_SHIFT));
        let mut dice = Dice::new(step);
        for (index, emitter) in (0..).zip(&page.emitters) {
            if fires(emitter.period, step + index) {
                self.splash(emitter, &mut dice);
            }
        }
    }

    fn splash(&mut self, emitter: &Emitter, dice: &mut Dice) {
        let (size, speed) = (i32::from(emitter.size), i32::from(emitter.speed));
        let (scatter, radius, height) = match emitter.kind {
            BLOB => (0, size, speed),
            GENTLE_BLOB => (0, size, speed / 8),
            RAIN => (size, dice.whole(1, 3), speed + dice.whole(-5, 5)),
            DROPS => (size, dice.whole(4, 9), speed + dice.whole(-25, 25)),
            _ => return,
        };
        let [x, y] = emitter.start.map(|start| i32::from(start) + dice.whole(-scatter, scatter));
        let span = |middle: i32| (middle - radius).max(0)..(middle + radius + 1).min(SIDE as i32);
        for (column, row) in span(y).flat_map(|row| span(x).map(move |column| (column, row))) {
            if (column - x).pow(2) + (row - y).pow(2) < radius.pow(2) {
                let level = &mut self.current[wrapped(column, row)];
                *level = level.wrapping_add(height as i16);
            }
        }
    }

    fn spread(&mut self, damping: u8) {
        let (rows, _) = self.current.as_chunks::<SIDE>();
        for (y, next) in self.previous.as_chunks_mut::<SIDE>().0.iter_mut().enumerate() {
            let (above, below) = (&rows[(y + SIDE - 1) % SIDE], &rows[(y + 1) % SIDE]);
            let (mut left, mut right) = (rows[y], rows[y]);
            left.rotate_right(1);
            right.rotate_left(1);
            for x in 0..SIDE {
                let around = left[x] as i32 + right[x] as i32 + above[x] as i32 + below[x] as i32;
                let wave = (around >> 1) - next[x] as i32;
                next[x] = (wave - (wave >> damping)) as i16;
            }
        }
        std::mem::swap(&mut self.current, &mut self.previous);
    }

    pub(super) fn pixels(&self, page: &Procedural) -> Vec<[u8; 4]> {
        let height = |x, y| i32::from(self.current[wrapped(x, y)]);
        let pixel = |index: usize| {
            let (x, y) = ((index % SIDE) as i32, (index / SIDE) as i32);
            let through =
                |across: i32, down: i32| self.base[wrapped(x + (across >> 3), y + (down >> 3))];
            let (right, below) = (height(x + 1, y), height(x, y + 1));
            let Some(softness) = page.shading.checked_sub(1) else {
                return through((height(x, y) - right).max(0), (height(x, y) - below).max(0));
            };
            let slope = height(x - 1, y) - right;
            let light = (32 - (slope >> softness.min(MAX_SHIFT))).clamp(0, 63);
            shaded(through(slope, height(x, y - 1) - below), light)
        };
        (0..SIDE * SIDE).map(pixel).collect()
    }
}

/// Darkens a pixel as `light` falls from its middle to 0, and whitens it as it rises to 63.
fn shaded([red, green, blue, _]: [u8; 4], light: i32) -> [u8; 4] {
    let (scale, glare) = ((2 * light).min(63), (2 * light - 63).max(0));
    let shade = |channel: u8| ((i32::from(channel) * scale + 255 * glare) / 63).min(255) as u8;
    [shade(red), shade(green), shade(blue), u8::MAX]
}
