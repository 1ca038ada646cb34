//! The x87's own formats in memory: 80-bit numbers, and the images of its state.

use super::{INVALID, Number, X87};
use crate::float::{INDEFINITE, Rounding};

const BIAS: i32 = 16383;
const SPECIAL: u16 = 0x7FFF;
const INTEGER_BIT: u64 = 1 << 63;
const EMPTY_TAG: u16 = 3;

pub(super) const ENVIRONMENT_SIZE: usize = 28;

impl Number {
    pub(super) fn from_integer(integer: i64) -> Self {
        let value = integer as f64;
        let is_exact = integer.unsigned_abs() < 1 << 53;
        let excess = if is_exact { 0 } else { (i128::from(integer) - value as i128) as i16 };
        Self { bits: value.to_bits(), excess }
    }

    fn exact_integer(self) -> Option<i64> {
        let integer = || (self.value() as i128).saturating_add(self.excess.into()) as i64;
        (self.excess != 0).then(integer)
    }

    pub(super) fn from_extended(bytes: [u8; 10]) -> Self {
        let [significand @ .., low, high] = bytes;
        let (significand, head) =
            (u64::from_le_bytes(significand), u16::from_le_bytes([low, high]));
        let (sign, exponent) = (u64::from(head >> 15) << 63, head & SPECIAL);
        let magnitude = match exponent {
            0 => 0,
            _ if significand & INTEGER_BIT == 0 => return INDEFINITE.into(),
            SPECIAL => {
                let payload = significand << 1;
                0x7FF << 52 | payload >> 12 | u64::from(payload != 0 && payload >> 12 == 0)
            }
            _ => {
                let biased = i32::from(exponent) - BIAS + 1023;
                let cut = (11 + (1 - biased).max(0)).min(127) as u32;
                let kept = Rounding::Nearest.shift(significand.into(), cut, false) as u64;
                // The significand's leading bit, and any carry out of it, add to the exponent.
                (((biased.clamp(1, 0x7FF) as u64 - 1) << 52) + kept).min(0x7FF << 52)
            }
        };
        Self { bits: sign | magnitude, excess: 0 }
    }

    pub(super) fn extended(self) -> [u8; 10] {
        let (biased, fraction) = ((self.bits >> 52) as i32 & 0x7FF, self.bits << 12 >> 12);
        let normalised = |integer: u64, power: i32| {
            let zeros = integer.leading_zeros();
            ((BIAS + 63 - zeros as i32 + power) as u16, integer << zeros)
        };
        let (exponent, significand) = match (self.exact_integer(), biased) {
            (Some(integer), _) if integer != 0 => normalised(integer.unsigned_abs(), 0),
            (_, 0) if fraction == 0 => (0, 0),
            (_, 0) => normalised(fraction, -1074),
            (_, 0x7FF) => (SPECIAL, INTEGER_BIT | fraction << 11),
            _ => normalised(1 << 52 | fraction, biased - 1075),
        };
        let head = ((self.bits >> 63) as u16) << 15 | exponent;
        let bytes = (u128::from(head) << 64 | u128::from(significand)).to_le_bytes();
        std::array::from_fn(|at| bytes[at])
    }

    fn tag(self) -> u16 {
        match self.value() {
            0.0 => 1,
            value if value.is_finite() => 0,
            _ => 2,
        }
    }
}

impl X87 {
    /// ST0 as an integer of so many bits. What does not fit gives the most negative one.
    pub(super) fn integer(&mut self, bits: u32, rounding: Rounding) -> i64 {
        let number = self.number(0);
        let exact = number.exact_integer().filter(|_| bits == 64);
        exact.or_else(|| rounding.integer(number.value(), bits)).unwrap_or_else(|| {
            self.status |= INVALID;
            -1 << (bits - 1)
        })
    }

    /// As `fnstenv` stores it. The addresses of the last instruction and operand are left 0.
    pub(super) fn environment(&self) -> [u8; ENVIRONMENT_SIZE] {
        let tag =
            |at: usize| if self.full >> at & 1 == 0 { EMPTY_TAG } else { self.ring[at].tag() };
        let tags = (0..8).fold(0, |tags, at| tags | tag(at) << (2 * at));
        let mut image = [0; ENVIRONMENT_SIZE];
        for (place, word) in image.chunks_mut(4).zip([self.control, self.status_word(), tags]) {
            place.copy_from_slice(&(0xFFFF_0000 | u32::from(word)).to_le_bytes());
        }
        image
    }

    pub(super) fn set_environment(&mut self, image: &[u8; ENVIRONMENT_SIZE]) {
        let word = |at: usize| u16::from_le_bytes([image[at], image[at + 1]]);
        self.set_control(word(0));
        self.set_status_word(word(4));
        let is_full = |at: u8| word(8) >> (2 * at) & 3 != EMPTY_TAG;
        self.full = (0..8).fold(0, |full, at| full | u8::from(is_full(at)) << at);
    }

    /// Writes the registers from ST0 on, one every `stride` bytes.
    pub(super) fn save_ring(&self, image: &mut [u8], stride: usize) {
        for (depth, place) in (0..8).zip(image.chunks_mut(stride)) {
            place[..10].copy_from_slice(&self.ring[self.place(depth)].extended());
        }
    }

    pub(super) fn restore_ring(&mut self, image: &[u8], stride: usize) {
        for (depth, place) in (0..8).zip(image.chunks(stride)) {
            self.ring[self.place(depth)] =
                Number::from_extended(std::array::from_fn(|at| place[at]));
        }
    }
}
