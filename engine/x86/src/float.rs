//! Floating-point arithmetic in any rounding mode, with the same bits on every host.
//!
//! Hosts agree on arithmetic that rounds to the nearest, but not on the NaNs that it gives. So a
//! caller replaces each NaN by its own rule, and conversions move a NaN's bits by hand.

use std::cmp::Ordering;

/// The NaN that an invalid operation gives.
pub(crate) const INDEFINITE: f64 = f64::from_bits(0xFFF8 << 48);
const QUIET: u64 = 1 << 51;
/// How many more bits an `f64`'s significand has than an `f32`'s.
const EXTRA_BITS: u32 = 29;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rounding {
    Nearest,
    Down,
    Up,
    TowardZero,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Of the first operand.
    Root,
}

impl Operation {
    #[inline(always)]
    pub(crate) fn nearest(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Root => a.sqrt(),
        }
    }

    /// How the exact result compares with `nearest`.
    fn error(self, a: f64, b: f64, nearest: f64) -> Ordering {
        let sum_error = |a: f64, b: f64| (a - (nearest - (nearest - a))) + (b - (nearest - a));
        let error = match self {
            _ if !a.is_finite() || !b.is_finite() || self == Self::Divide && b == 0.0 => 0.0,
            _ if nearest.is_infinite() => -nearest,
            Self::Add => sum_error(a, b),
            Self::Subtract => sum_error(a, -b),
            Self::Multiply => libm::fma(a, b, -nearest),
            Self::Divide => libm::fma(-nearest, b, a) * b.signum(),
            Self::Root => libm::fma(-nearest, nearest, a),
        };
        error.partial_cmp(&0.0).unwrap_or(Ordering::Equal)
    }

    /// The result with 53 significant bits.
    #[inline(always)]
    pub(crate) fn rounded(self, a: f64, b: f64, rounding: Rounding) -> f64 {
        match rounding {
            Rounding::Nearest => self.nearest(a, b),
            _ => self.directed(a, b, rounding),
        }
    }

    #[cold]
    fn directed(self, a: f64, b: f64, rounding: Rounding) -> f64 {
        let nearest = self.nearest(a, b);
        if nearest == 0.0
            && rounding == Rounding::Down
            && matches!(self, Self::Add | Self::Subtract)
        {
            return -self.nearest(-a, -b);
        }
        match rounding.step(nearest > 0.0, self.error(a, b, nearest)) {
            Ordering::Less => nearest.next_down(),
            Ordering::Equal => nearest,
            Ordering::Greater => nearest.next_up(),
        }
    }

    /// The result with 24 significant bits, but the range of an `f64`.
    #[cold]
    pub(crate) fn rounded_short(self, a: f64, b: f64, rounding: Rounding) -> f64 {
        let nearest = self.nearest(a, b);
        if !nearest.is_normal() {
            return self.rounded(a, b, rounding);
        }
        // An odd last bit stands for all that was cut off, so that rounding again is exact.
        let is_cut = self.error(a, b, nearest) != Ordering::Equal;
        let bits = self.directed(a, b, Rounding::TowardZero).to_bits() | u64::from(is_cut);
        let kept = rounding.shift(bits.into(), EXTRA_BITS, nearest < 0.0);
        f64::from_bits((kept as u64) << EXTRA_BITS)
    }
}

impl Rounding {
    #[inline(always)]
    pub(crate) fn from_field(bits: u32) -> Self {
        [Self::Nearest, Self::Down, Self::Up, Self::TowardZero][bits as usize & 3]
    }

    /// Which way to step from the nearest number, given how the exact one compares with it.
    fn step(self, is_positive: bool, error: Ordering) -> Ordering {
        let wanted = match self {
            Self::Nearest => Ordering::Equal,
            Self::Down => Ordering::Less,
            Self::TowardZero if is_positive => Ordering::Less,
            Self::Up | Self::TowardZero => Ordering::Greater,
        };
        if wanted == error { error } else { Ordering::Equal }
    }

    /// Drops the low `count` bits of a magnitude. `count` is from 1 to 127.
    pub(crate) fn shift(self, magnitude: u128, count: u32, is_negative: bool) -> u128 {
        let (kept, cut, half) = (magnitude >> count, magnitude % (1 << count), 1 << (count - 1));
        let grows = match self {
            Self::Nearest => cut > half || cut == half && kept & 1 == 1,
            Self::Down => cut != 0 && is_negative,
            Self::Up => cut != 0 && !is_negative,
            Self::TowardZero => false,
        };
        kept + u128::from(grows)
    }

    pub(crate) fn whole(self, value: f64) -> f64 {
        match self {
            Self::Nearest => value.round_ties_even(),
            Self::Down => value.floor(),
            Self::Up => value.ceil(),
            Self::TowardZero => value.trunc(),
        }
    }

    /// The integer of so many bits, if `value` fits in one.
    pub(crate) fn integer(self, value: f64, bits: u32) -> Option<i64> {
        let (whole, bound) = (self.whole(value), (1u64 << (bits - 1)) as f64);
        (-bound..bound).contains(&whole).then_some(whole as i64)
    }

    /// The bits of an `f32`. A NaN becomes quiet.
    #[inline(always)]
    pub(crate) fn narrow(self, value: f64) -> u32 {
        let nearest = value as f32;
        if value.is_nan() {
            let bits = value.to_bits();
            return (bits >> 32) as u32 & 1 << 31
                | 0x7FC0_0000
                | (bits >> EXTRA_BITS) as u32 & 0x3F_FFFF;
        } else if self == Self::Nearest {
            return nearest.to_bits();
        }
        let error = value.partial_cmp(&nearest.into()).unwrap_or(Ordering::Equal);
        let rounded = match self.step(value > 0.0, error) {
            Ordering::Less => nearest.next_down(),
            Ordering::Equal => nearest,
            Ordering::Greater => nearest.next_up(),
        };
        rounded.to_bits()
    }
}

/// The number that an `f32`'s bits stand for. A signalling NaN stays one.
#[inline(always)]
pub(crate) fn widen(bits: u32) -> f64 {
    let value = f32::from_bits(bits);
    if value.is_nan() {
        let (sign, payload) = (u64::from(bits >> 31), u64::from(bits & 0x7F_FFFF));
        return f64::from_bits(sign << 63 | 0x7FF << 52 | payload << EXTRA_BITS);
    }
    value.into()
}

#[inline(always)]
pub(crate) fn quiet(value: f64) -> f64 {
    if value.is_nan() { f64::from_bits(value.to_bits() | QUIET) } else { value }
}

#[inline(always)]
pub(crate) fn is_signalling(value: f64) -> bool {
    value.is_nan() && value.to_bits() & QUIET == 0
}
