//! A score for how visible a difference is.
//!
//! Colours are compared in CIELAB, where equal distances look about equally large. The signed
//! differences are blurred first, so noise and edges that moved by a pixel mostly cancel, as they
//! do for the eye. The worst patch counts rather than the mean, so a small fault is not diluted.

use std::ops::{Add, Div};

use glam::{Mat3, Vec3, vec3};

use crate::picture::Picture;

const BLUR: usize = 2;
const PATCH: usize = 8;

/// Linear sRGB to XYZ, scaled so that white is 1 on each axis.
const TO_XYZ: Mat3 = Mat3::from_cols(
    vec3(0.433_95, 0.212_67, 0.017_76),
    vec3(0.376_21, 0.715_15, 0.109_48),
    vec3(0.189_84, 0.072_18, 0.872_76),
);

/// The pictures have the same size.
pub(crate) fn score(expected: &Picture, actual: &Picture) -> f32 {
    let linear: [f32; 256] = std::array::from_fn(|level| to_linear(level as f32 / 255.0));
    let lab = |pixel: &[u8; 3]| to_lab(pixel.map(|level| linear[usize::from(level)]).into());
    let pairs = expected.pixels().iter().zip(actual.pixels());
    let mut differences: Vec<Vec3> =
        pairs.map(|(a, b)| if a == b { Vec3::ZERO } else { lab(a) - lab(b) }).collect();
    let width = expected.size()[0] as usize;
    let width = shrink_to_means(&mut differences, width, BLUR);
    let mut distances: Vec<f32> = differences.into_iter().map(Vec3::length).collect();
    shrink_to_means(&mut distances, width, PATCH);
    distances.into_iter().fold(0.0, f32::max)
}

fn to_linear(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

fn to_lab(linear: Vec3) -> Vec3 {
    const KNEE: f32 = 6.0 / 29.0;
    let compress =
        |t: f32| if t > KNEE.powi(3) { t.cbrt() } else { t / (3.0 * KNEE * KNEE) + 4.0 / 29.0 };
    let Vec3 { x, y, z } = (TO_XYZ * linear).map(compress);
    vec3(116.0 * y - 16.0, 500.0 * (x - y), 200.0 * (y - z))
}

/// Replaces a grid by the means of all its squares of `side`, and returns the new width.
/// It works in place, since each mean is stored no later than the first value that it reads.
fn shrink_to_means<T>(grid: &mut Vec<T>, width: usize, side: usize) -> usize
where
    T: Copy + Default + Add<Output = T> + Div<f32, Output = T>,
{
    let height = grid.len() / width;
    let (across, down) = (side.min(width), side.min(height));
    let (new_width, new_height) = (width - across + 1, height - down + 1);
    let mean = |grid: &[T], first: usize, step: usize, count: usize| {
        (0..count).fold(T::default(), |sum, index| sum + grid[first + index * step]) / count as f32
    };
    for index in 0..new_width * height {
        grid[index] = mean(grid, index / new_width * width + index % new_width, 1, across);
    }
    for index in 0..new_width * new_height {
        grid[index] = mean(grid, index, new_width, down);
    }
    grid.truncate(new_width * new_height);
    new_width
}
