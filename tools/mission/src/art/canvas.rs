//! Turns a function of position into a picture.

use glam::{Vec2, Vec3, Vec4, vec2};
use rayon::prelude::*;

/// What a pattern gives for one point.
#[derive(Clone, Copy)]
pub(crate) struct Dab {
    pub colour: Vec3,
    /// In texels. Slopes are shaded as if lit from above and a little to the left.
    pub height: f32,
    /// Opacity in a cut-out, shininess in a specular texture.
    pub alpha: f32,
}

impl Dab {
    pub(crate) fn raised(colour: Vec3, height: f32) -> Self {
        Self { colour, height, alpha: 1.0 }
    }

    pub(crate) fn flat(colour: Vec3) -> Self {
        Self::raised(colour, 0.0)
    }

    pub(crate) fn with_alpha(self, alpha: f32) -> Self {
        Self { alpha, ..self }
    }
}

/// A square picture with colours from 0 to 1.
pub(crate) struct Canvas {
    pub side: usize,
    pub pixels: Vec<Vec4>,
}

impl Canvas {
    /// Samples `pattern` over the unit square, four times to a pixel.
    pub(crate) fn paint(side: usize, pattern: impl Fn(Vec2) -> Dab + Sync) -> Self {
        let fine = 2 * side;
        let dabs: Vec<Dab> = (0..fine * fine)
            .into_par_iter()
            .map(|index| {
                pattern((vec2((index % fine) as f32, (index / fine) as f32) + 0.5) / fine as f32)
            })
            .collect();
        let dab = |x: usize, y: usize| dabs[y % fine * fine + x % fine];
        let shaded = |x: usize, y: usize| {
            let rise = vec2(
                dab(x + 1, y).height - dab(x + fine - 1, y).height,
                dab(x, y + 1).height - dab(x, y + fine - 1).height,
            );
            let light = 1.0 + (0.35 * rise.x + 0.6 * rise.y) / (1.0 + rise.length_squared()).sqrt();
            (dab(x, y).colour * light).extend(dab(x, y).alpha)
        };
        let pixel = |index: usize| {
            (0..4)
                .map(|step| shaded(index % side * 2 + step % 2, index / side * 2 + step / 2))
                .sum::<Vec4>()
                / 4.0
        };
        Self {
            side,
            pixels: (0..side * side)
                .map(|index| pixel(index).clamp(Vec4::ZERO, Vec4::ONE))
                .collect(),
        }
    }

    pub(crate) fn mean_colour(&self) -> Vec3 {
        self.pixels.iter().map(|pixel| pixel.truncate()).sum::<Vec3>() / self.pixels.len() as f32
    }
}
