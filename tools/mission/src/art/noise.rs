//! Noise that tiles, from integer hashing and plain arithmetic, so that it is the same everywhere.

use glam::{IVec2, Vec2, ivec2, vec2};

/// A number from 0 to 1 for a lattice point.
pub(crate) fn hash(point: IVec2, seed: u32) -> f32 {
    let mut bits = (point.x as u32).wrapping_mul(0x9E37_79B1)
        ^ (point.y as u32).wrapping_mul(0x85EB_CA77)
        ^ seed.wrapping_mul(0xC2B2_AE3D);
    for _ in 0..2 {
        bits = (bits ^ bits >> 15).wrapping_mul(0x2C1B_3C6D);
    }
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// Rises smoothly from 0 at `from` to 1 at `to`, which may be the smaller.
pub(crate) fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// The sine of an angle in turns.
pub(crate) fn sine(turns: f32) -> f32 {
    adit_builder::sin_cos(turns * 360.0).0
}

/// Smooth noise from 0 to 1 with `cells` bumps along each side of the unit square.
pub(crate) fn smooth(at: Vec2, cells: IVec2, seed: u32) -> f32 {
    let scaled = at * cells.as_vec2();
    let (cell, blend) =
        (scaled.floor().as_ivec2(), (scaled - scaled.floor()).map(|part| ramp(0.0, 1.0, part)));
    let row = |y: i32| {
        let [left, right] = [0, 1].map(|x| hash((cell + ivec2(x, y)).rem_euclid(cells), seed));
        left + (right - left) * blend.x
    };
    row(0) + (row(1) - row(0)) * blend.y
}

/// Five octaves of [`smooth`].
pub(crate) fn clouds(at: Vec2, cells: i32, seed: u32) -> f32 {
    const WEIGHTS: [f32; 5] = [0.42, 0.26, 0.16, 0.1, 0.06];
    (0..)
        .zip(WEIGHTS)
        .map(|(octave, weight)| weight * smooth(at, IVec2::splat(cells << octave), seed + octave))
        .sum()
}

/// `at`, pushed about by up to `amount`.
pub(crate) fn warped(at: Vec2, cells: i32, amount: f32, seed: u32) -> Vec2 {
    at + (vec2(clouds(at, cells, seed), clouds(at, cells, seed + 50)) - 0.5) * 2.0 * amount
}

/// One stone of a crazy paving.
pub(crate) struct Stone {
    /// The distance to the nearest crack, in stones.
    pub inset: f32,
    /// From the stone's centre to the point.
    pub offset: Vec2,
    /// A number from 0 to 1 that the whole stone shares.
    pub luck: f32,
}

pub(crate) fn stones(at: Vec2, cells: IVec2, seed: u32) -> Stone {
    let scaled = at * cells.as_vec2();
    let (mut nearest, mut second, mut found) = (f32::MAX, f32::MAX, (Vec2::ZERO, IVec2::ZERO));
    for step in 0..9 {
        let cell = scaled.floor().as_ivec2() + ivec2(step % 3 - 1, step / 3 - 1);
        let wrapped = cell.rem_euclid(cells);
        let offset = scaled - cell.as_vec2() - vec2(hash(wrapped, seed), hash(wrapped, seed + 1));
        let distance = offset.length();
        second = second.min(distance.max(nearest));
        if distance < nearest {
            (nearest, found) = (distance, (offset, wrapped));
        }
    }
    Stone { inset: second - nearest, offset: found.0, luck: hash(found.1, seed + 2) }
}
