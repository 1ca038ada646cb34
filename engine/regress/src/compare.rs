//! Compares two pictures.

use std::fmt::{self, Display};

use crate::perceptual;
use crate::picture::Picture;

/// How far a picture may differ from the expected one.
///
/// The default lets a few pixels on edges differ between drivers, and their rounding too: near
/// black, gamma turns two levels into ten.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tolerance {
    /// How many levels red, green and blue may each be off before a pixel is an outlier.
    pub levels: [u8; 3],
    /// How many outliers there may be.
    pub outliers: Outliers,
    /// The highest [`Comparison::perceptual`] that passes, if that counts.
    pub perceptual: Option<f32>,
}

/// An allowance of pixels that exceed the tolerance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outliers {
    /// So many pixels.
    Pixels(usize),
    /// So much of the picture, rounded down.
    Percent(f64),
}

impl Default for Tolerance {
    fn default() -> Self {
        Self { levels: [10; 3], outliers: Outliers::Percent(0.1), perceptual: None }
    }
}

impl Tolerance {
    /// No difference at all.
    pub const EXACT: Self =
        Self { levels: [0; 3], outliers: Outliers::Pixels(0), perceptual: None };

    fn is_exceeded(&self, differences: [u8; 3]) -> bool {
        differences.iter().zip(&self.levels).any(|(difference, allowed)| difference > allowed)
    }

    /// A picture of where two pictures of one size differ: outliers in red, smaller differences in
    /// blue, both brighter the larger they are, over a dim grey copy of `expected`.
    pub fn difference(&self, expected: &Picture, actual: &Picture) -> Option<Picture> {
        const DIMMING: u8 = 4;
        const FAINTEST_OUTLIER: u8 = 160;
        const BLUE_PER_LEVEL: u8 = 16;
        let mark = |expected: [u8; 3], actual| {
            let differences = differences(expected, actual);
            let (largest, grey) = (differences.into_iter().fold(0, u8::max), expected[1] / DIMMING);
            if self.is_exceeded(differences) {
                [FAINTEST_OUTLIER.saturating_add(largest), 0, 0]
            } else {
                [grey, grey, grey.saturating_add(largest.saturating_mul(BLUE_PER_LEVEL))]
            }
        };
        (expected.size() == actual.size()).then(|| expected.merged(actual, mark))
    }
}

fn differences(a: [u8; 3], b: [u8; 3]) -> [u8; 3] {
    std::array::from_fn(|channel| a[channel].abs_diff(b[channel]))
}

/// How two pictures differ.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// Pixels that differ at all.
    pub differing: usize,
    /// Pixels with a channel that differs by more than the tolerance.
    pub outliers: usize,
    /// How many of those the tolerance allows in a picture of this size.
    pub allowed_outliers: usize,
    /// The largest difference in any channel of any pixel.
    pub largest_difference: u8,
    /// How visible the difference is where it is most so: the mean CIELAB distance in the worst
    /// patch of 8 by 8 pixels, after a slight blur. Below about 2, people do not see it.
    pub perceptual: f32,
    /// The highest such score that the tolerance allows.
    pub allowed_perceptual: Option<f32>,
}

impl Comparison {
    /// Compares two pictures. `None` if their sizes differ.
    pub fn of(expected: &Picture, actual: &Picture, tolerance: &Tolerance) -> Option<Self> {
        if expected.size() != actual.size() {
            return None;
        }
        let (mut differing, mut outliers, mut largest_difference) = (0, 0, 0);
        for (&a, &b) in expected.pixels().iter().zip(actual.pixels()).filter(|(a, b)| a != b) {
            let differences = differences(a, b);
            differing += 1;
            outliers += usize::from(tolerance.is_exceeded(differences));
            largest_difference = differences.into_iter().fold(largest_difference, u8::max);
        }
        let allowed_outliers = match tolerance.outliers {
            Outliers::Pixels(count) => count,
            Outliers::Percent(share) => (expected.pixels().len() as f64 * share / 100.0) as usize,
        };
        Some(Self {
            differing,
            outliers,
            allowed_outliers,
            largest_difference,
            perceptual: if differing == 0 { 0.0 } else { perceptual::score(expected, actual) },
            allowed_perceptual: tolerance.perceptual,
        })
    }

    /// Whether the difference is within the tolerance.
    pub fn passed(&self) -> bool {
        self.outliers <= self.allowed_outliers
            && self.allowed_perceptual.is_none_or(|allowed| self.perceptual <= allowed)
    }
}

impl Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { outliers, allowed_outliers, largest_difference, perceptual, .. } = self;
        if self.differing == 0 {
            return f.write_str("identical");
        }
        write!(f, "outliers {outliers} (allowed {allowed_outliers}), ")?;
        write!(f, "largest difference {largest_difference}, perceptual {perceptual:.2}")?;
        self.allowed_perceptual.map_or(Ok(()), |allowed| write!(f, " (allowed {allowed})"))
    }
}
