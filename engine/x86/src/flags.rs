//! The flags, and the arithmetic that sets them.
//!
//! A flag that an instruction leaves undefined gets a value that depends on its operands alone.

use std::cmp::Ordering;

/// The size of an integer operand, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Width {
    Byte = 1,
    Word = 2,
    Dword = 4,
}

impl Width {
    #[inline(always)]
    pub(crate) fn bits(self) -> u32 {
        self as u32 * 8
    }

    #[inline(always)]
    pub(crate) fn mask(self) -> u32 {
        u32::MAX >> (32 - self.bits())
    }

    #[inline(always)]
    pub(crate) fn signed(self, value: u32) -> i32 {
        (value << (32 - self.bits())) as i32 >> (32 - self.bits())
    }

    #[inline(always)]
    pub(crate) fn top_bit(self, value: u32) -> bool {
        value >> (self.bits() - 1) & 1 != 0
    }
}

/// What a conditional instruction tests. It may test for the opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Condition {
    Overflow,
    Below,
    Equal,
    BelowOrEqual,
    Sign,
    Parity,
    Less,
    LessOrEqual,
}

/// Programs toggle these to learn which processor they run on: NT, AC and ID.
const PROBES: u32 = 0x0024_4000;
/// The bit that is always set, and the one that enables interrupts.
const FIXED: u32 = 0x202;
const ADJUST: u8 = 0x10;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Flags {
    pub(crate) carry: bool,
    pub(crate) zero: bool,
    pub(crate) sign: bool,
    pub(crate) overflow: bool,
    pub(crate) direction: bool,
    /// The last result's low byte. Its parity is seldom asked for, so it is not worked out.
    low_byte: u8,
    /// The carries into the last result's low bits.
    carries: u8,
    probes: u32,
}

impl Flags {
    fn parity(&self) -> bool {
        self.low_byte.count_ones().is_multiple_of(2)
    }

    pub(crate) fn adjust(&self) -> bool {
        self.carries & ADJUST != 0
    }

    pub(crate) fn set_adjust(&mut self, adjust: bool) {
        self.carries = if adjust { ADJUST } else { 0 };
    }

    pub(crate) fn word(&self) -> u32 {
        let bits = [
            (self.carry, 0),
            (self.parity(), 2),
            (self.adjust(), 4),
            (self.zero, 6),
            (self.sign, 7),
            (self.direction, 10),
            (self.overflow, 11),
        ];
        bits.iter().fold(FIXED | self.probes, |word, &(flag, at)| word | u32::from(flag) << at)
    }

    pub(crate) fn set_word(&mut self, word: u32) {
        self.set_low_byte(word as u8);
        (self.direction, self.overflow) = (word & 0x400 != 0, word & 0x800 != 0);
        self.probes = word & PROBES;
    }

    pub(crate) fn set_low_byte(&mut self, byte: u8) {
        (self.carry, self.zero, self.sign) = (byte & 1 != 0, byte & 0x40 != 0, byte & 0x80 != 0);
        (self.low_byte, self.carries) = (!byte & 4, byte);
    }

    /// Records a comparison of floats.
    pub(crate) fn set_order(&mut self, order: Option<Ordering>) {
        self.overflow = false;
        self.set_low_byte(order_bits(order));
    }

    #[inline(always)]
    pub(crate) fn holds(&self, condition: Condition) -> bool {
        match condition {
            Condition::Overflow => self.overflow,
            Condition::Below => self.carry,
            Condition::Equal => self.zero,
            Condition::BelowOrEqual => self.carry | self.zero,
            Condition::Sign => self.sign,
            Condition::Parity => self.parity(),
            Condition::Less => self.sign != self.overflow,
            Condition::LessOrEqual => self.zero | (self.sign != self.overflow),
        }
    }

    /// Sets the zero, sign and parity flags.
    #[inline(always)]
    pub(crate) fn result(&mut self, width: Width, value: u32) -> u32 {
        let value = value & width.mask();
        (self.zero, self.sign, self.low_byte) = (value == 0, width.top_bit(value), value as u8);
        value
    }

    #[inline(always)]
    pub(crate) fn logic(&mut self, width: Width, value: u32) -> u32 {
        (self.carry, self.overflow, self.carries) = (false, false, 0);
        self.result(width, value)
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, width: Width, a: u32, b: u32, carry: bool) -> u32 {
        let wide = u64::from(a) + u64::from(b) + u64::from(carry);
        let sum = wide as u32;
        self.carry = wide > width.mask().into();
        self.overflow = width.top_bit((a ^ sum) & (b ^ sum));
        self.carries = (a ^ b ^ sum) as u8;
        self.result(width, sum)
    }

    #[inline(always)]
    pub(crate) fn subtract(&mut self, width: Width, a: u32, b: u32, borrow: bool) -> u32 {
        let difference = a.wrapping_sub(b).wrapping_sub(borrow.into());
        self.carry = u64::from(a) < u64::from(b) + u64::from(borrow);
        self.overflow = width.top_bit((a ^ b) & (a ^ difference));
        self.carries = (a ^ b ^ difference) as u8;
        self.result(width, difference)
    }

    /// Adds or subtracts 1, and leaves the carry as it is.
    #[inline(always)]
    pub(crate) fn count(&mut self, width: Width, value: u32, up: bool) -> u32 {
        let carry = self.carry;
        let result = match up {
            true => self.add(width, value, 1, false),
            false => self.subtract(width, value, 1, false),
        };
        self.carry = carry;
        result
    }
}

/// The zero, parity and carry flags for an order, which are also the x87's C3, C2 and C0.
pub(crate) fn order_bits(order: Option<Ordering>) -> u8 {
    match order {
        Some(Ordering::Greater) => 0,
        Some(Ordering::Less) => 0x01,
        Some(Ordering::Equal) => 0x40,
        None => 0x45,
    }
}
