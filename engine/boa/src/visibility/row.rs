//! Sixteen numbers, one for each corner line of a shaft.

use std::array::from_fn;

use super::simd::{greater, lesser};

/// A shaft has four coordinates; bit `k` of a corner's number is its coordinate `k`.
pub(super) const CORNERS: usize = 16;

/// A condition on lines, by its values at the corners: a line meets it where it is not negative.
/// Also used for weights on the corners.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(super) struct Row(pub(super) [f64; CORNERS]);

impl Row {
    #[inline(always)]
    pub(super) fn new(mut value: impl FnMut(usize) -> f64) -> Self {
        let mut row = Self::default();
        for corner in 0..CORNERS {
            row.0[corner] = value(corner);
        }
        row
    }

    /// The weights that blend the corners into the line with these coordinates.
    #[inline(always)]
    pub(super) fn weights_at(coordinates: [f64; 4]) -> Self {
        let [u, v, s, t] = coordinates;
        let square = |x: f64, y: f64| [(1.0 - x) * (1.0 - y), x * (1.0 - y), (1.0 - x) * y, x * y];
        let (near, far) = (square(u, v), square(s, t));
        Self::new(|corner| near[corner % 4] * far[corner / 4])
    }

    /// The total of the corners that have all of `bits` in their number.
    #[inline(always)]
    pub(super) fn total_where(&self, bits: usize) -> f64 {
        Self::new(|corner| if corner & bits == bits { self.0[corner] } else { 0.0 }).total()
    }

    #[inline(always)]
    fn fold(&self, pair: impl Fn(f64, f64) -> f64) -> f64 {
        let row = &self.0;
        let quarter: [f64; 4] =
            from_fn(|i| pair(pair(row[i], row[i + 4]), pair(row[i + 8], row[i + 12])));
        pair(pair(quarter[0], quarter[2]), pair(quarter[1], quarter[3]))
    }

    #[inline(always)]
    pub(super) fn least(&self) -> f64 {
        self.fold(lesser)
    }

    #[inline(always)]
    pub(super) fn greatest(&self) -> f64 {
        self.fold(greater)
    }

    #[inline(always)]
    pub(super) fn total(&self) -> f64 {
        self.fold(|a, b| a + b)
    }

    /// The first corner that holds `value`.
    #[inline(always)]
    pub(super) fn position(&self, value: f64) -> usize {
        let mut found = 0_u32;
        for corner in 0..CORNERS {
            found |= u32::from(self.0[corner] == value) << corner;
        }
        found.trailing_zeros() as usize % CORNERS
    }

    #[inline(always)]
    pub(super) fn dot(&self, other: &Self) -> f64 {
        Self::new(|corner| self.0[corner] * other.0[corner]).total()
    }

    #[inline(always)]
    pub(super) fn scaled(&self, factor: f64) -> Self {
        Self::new(|corner| self.0[corner] * factor)
    }

    #[inline(always)]
    pub(super) fn add_scaled(&mut self, other: &Self, factor: f64) {
        for corner in 0..CORNERS {
            self.0[corner] += other.0[corner] * factor;
        }
    }

    /// The same condition on the part of the shaft from `low` to `high` along one coordinate.
    #[inline(always)]
    pub(super) fn narrowed(&self, axis: usize, low: f64, high: f64) -> Self {
        match axis {
            0 => self.narrowed_along::<1>(low, high),
            1 => self.narrowed_along::<2>(low, high),
            2 => self.narrowed_along::<4>(low, high),
            _ => self.narrowed_along::<8>(low, high),
        }
    }

    #[inline(always)]
    fn narrowed_along<const BIT: usize>(&self, low: f64, high: f64) -> Self {
        Self::new(|corner| {
            let (start, end) = (self.0[corner & !BIT], self.0[corner | BIT]);
            start + (end - start) * if corner & BIT == 0 { low } else { high }
        })
    }
}
