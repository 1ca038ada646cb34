//! Randomness that is a pure function of its seed, and the same in every release: saved pictures
//! depend on it.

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

/// A square of blobs from 0 to 1 that repeats, row by row. The largest are `cells` to a side, and
/// each further octave halves them.
pub(crate) fn clouds(seed: u32, cells: usize, octaves: usize, side: usize) -> Vec<f32> {
    let (mut dice, mut sums) = (Dice::new(seed), vec![0.0; side * side]);
    let total: f32 = (1..=octaves).map(|rank| 1.0 / rank as f32).sum();
    for octave in 0..octaves {
        let (cells, weight) = (cells << octave, 1.0 / (total * (octave + 1) as f32));
        let values: Vec<_> = (0..cells * cells).map(|_| weight * dice.fraction()).collect();
        // The cells on either side of a texel, and the share of the second.
        let between = |texel: usize| {
            let place = (texel as f32 + 0.5) / side as f32 * cells as f32;
            let cell = place as usize;
            (cell % cells, (cell + 1) % cells, smooth(0.0, 1.0, place - cell as f32))
        };
        let texels: Vec<_> = (0..side).map(between).collect();
        let stretch = |line: &[f32]| -> Vec<f32> {
            texels.iter().map(|&(a, b, share)| line[a] * (1.0 - share) + line[b] * share).collect()
        };
        let lines: Vec<_> = values.chunks(cells).map(stretch).collect();
        for (row, &(top, bottom, share)) in sums.chunks_mut(side).zip(&texels) {
            for ((sum, top), bottom) in row.iter_mut().zip(&lines[top]).zip(&lines[bottom]) {
                *sum += top * (1.0 - share) + bottom * share;
            }
        }
    }
    sums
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
