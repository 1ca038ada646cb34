//! Randomness that is a pure function of its seed, and the same in every release: saved pictures
//! depend on it.

use glam::Vec2;

/// Scrambles a number.
pub(crate) fn scramble(mut value: u32) -> u32 {
    value = (value ^ (value >> 16)).wrapping_mul(0x85EB_CA6B);
    value = (value ^ (value >> 13)).wrapping_mul(0xC2B2_AE35);
    value ^ (value >> 16)
}

/// A seed from a name, whatever its letter case.
pub(crate) fn seed_of(name: &str) -> u32 {
    name.bytes().fold(1, |seed, byte| scramble(seed ^ u32::from(byte.to_ascii_lowercase())))
}

/// A stream of random numbers.
pub(crate) struct Dice(u32);

impl Dice {
    pub(crate) fn new(seed: u32) -> Self {
        Self(scramble(seed))
    }

    /// Dice that change every millisecond, for things that flicker.
    pub(crate) fn at(time: f32, salt: usize) -> Self {
        Self::new(((time * 1000.0).floor() as i64 as u32).wrapping_add(salt as u32))
    }

    /// From 0 up to 1.
    pub(crate) fn fraction(&mut self) -> f32 {
        const GOLDEN_STEP: u32 = 0x9E37_79B9;
        self.0 = self.0.wrapping_add(GOLDEN_STEP);
        (scramble(self.0) >> 8) as f32 / (1 << 24) as f32
    }

    pub(crate) fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.fraction()
    }

    /// From `low` to `high`, both included.
    pub(crate) fn whole(&mut self, low: i32, high: i32) -> i32 {
        low + (self.fraction() * (high - low + 1) as f32) as i32
    }

    pub(crate) fn coin(&mut self) -> bool {
        self.fraction() < 0.5
    }
}

/// A value from 0 to 1 for each point of a lattice.
pub(crate) fn lattice(seed: u32, x: u32, y: u32) -> f32 {
    Dice(seed ^ scramble(x << 16 | y)).fraction()
}

/// Blobs from 0 to 1 that repeat with the unit square.
pub(crate) struct Clouds {
    /// The side of each octave's lattice, and its values.
    octaves: Vec<(usize, Vec<f32>)>,
}

impl Clouds {
    /// The largest blobs are `cells` to a side, and each further octave halves them.
    pub(crate) fn new(seed: u32, cells: usize, octaves: usize) -> Self {
        let mut dice = Dice::new(seed);
        let total: f32 = (1..=octaves).map(|rank| 1.0 / rank as f32).sum();
        let octave = |index: usize| {
            let (side, weight) = (cells << index, 1.0 / (total * (index + 1) as f32));
            (side, (0..side * side).map(|_| weight * dice.fraction()).collect())
        };
        Self { octaves: (0..octaves).map(octave).collect() }
    }

    pub(crate) fn at(&self, place: Vec2) -> f32 {
        let mut sum = 0.0;
        for &(side, ref values) in &self.octaves {
            let (x, y) = (place.x * side as f32, place.y * side as f32);
            let (left, top) = (x as usize, y as usize);
            let (across, down) =
                (smooth(0.0, 1.0, x - left as f32), smooth(0.0, 1.0, y - top as f32));
            let row = |y: usize| {
                let line = &values[y % side * side..];
                line[left % side] * (1.0 - across) + line[(left + 1) % side] * across
            };
            sum += row(top) * (1.0 - down) + row(top + 1) * down;
        }
        sum
    }
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
pub(crate) fn smooth(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Rises from 0 to 1 in one `period`, and falls back in the next.
pub(crate) fn triangle_wave(time: f32, period: f32) -> f32 {
    let phase = (time / period).rem_euclid(2.0);
    if phase.is_finite() { 1.0 - (phase - 1.0).abs() } else { 1.0 }
}
