//! The x87: its ring of registers here, and its instructions in the modules below.

mod formats;
mod functions;
mod instructions;

use crate::float::{self, INDEFINITE, Operation, Rounding};

const INVALID: u16 = 1;
const ZERO_DIVIDE: u16 = 4;
const STACK_FAULT: u16 = 0x40;
const C0: u16 = 0x100;
const C1: u16 = 0x200;
const C2: u16 = 0x400;
const C3: u16 = 0x4000;
const TOP: u16 = 0x3800;
const PRECISION: u16 = 0x300;

#[derive(Clone, Copy, Debug, Default)]
struct Number {
    /// The bits of an `f64`, so that a NaN keeps them wherever it is copied.
    bits: u64,
    /// What a 64-bit integer lost on becoming that. Some programs copy memory through the x87.
    excess: i16,
}

impl Number {
    #[inline(always)]
    fn value(self) -> f64 {
        f64::from_bits(self.bits)
    }
}

impl From<f64> for Number {
    #[inline(always)]
    fn from(value: f64) -> Self {
        Self { bits: value.to_bits(), excess: 0 }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct X87 {
    pub(crate) control: u16,
    /// Without the top of the stack.
    status: u16,
    top: u8,
    /// A bit for each register that is not empty.
    full: u8,
    ring: [Number; 8],
}

impl Default for X87 {
    fn default() -> Self {
        Self { control: 0x027F, status: 0, top: 0, full: 0, ring: Default::default() }
    }
}

impl X87 {
    pub(crate) fn set_control(&mut self, control: u16) {
        self.control = control & 0x1F3F | 0x40;
    }

    fn status_word(&self) -> u16 {
        self.status | u16::from(self.top & 7) << 11
    }

    fn set_status_word(&mut self, word: u16) {
        (self.status, self.top) = (word & !TOP, (word >> 11) as u8 & 7);
    }

    fn set_conditions(&mut self, conditions: u16) {
        self.status = self.status & !(C0 | C1 | C2 | C3) | conditions;
    }

    #[inline(always)]
    fn rounding(&self) -> Rounding {
        Rounding::from_field((self.control >> 10).into())
    }

    pub(crate) fn empty(&mut self) {
        (self.full, self.top) = (0, 0);
    }

    fn reset(&mut self) {
        *self = Self { control: 0x037F, ring: self.ring, ..Self::default() };
    }

    #[inline(always)]
    fn place(&self, depth: u8) -> usize {
        usize::from(self.top.wrapping_add(depth) & 7)
    }

    #[inline(always)]
    fn is_full(&self, depth: u8) -> bool {
        self.full >> self.place(depth) & 1 != 0
    }

    #[inline(always)]
    fn number(&mut self, depth: u8) -> Number {
        if self.is_full(depth) { self.ring[self.place(depth)] } else { self.stack_fault() }
    }

    #[cold]
    fn stack_fault(&mut self) -> Number {
        self.status |= INVALID | STACK_FAULT;
        INDEFINITE.into()
    }

    #[inline(always)]
    pub(crate) fn get(&mut self, depth: u8) -> f64 {
        self.number(depth).value()
    }

    #[inline(always)]
    fn set(&mut self, depth: u8, number: impl Into<Number>) {
        let place = self.place(depth);
        self.ring[place] = number.into();
        self.full |= 1 << place;
    }

    #[inline(always)]
    fn push_number(&mut self, number: Number) {
        self.top = self.place(7) as u8;
        let number = if self.is_full(0) { self.stack_fault() } else { number };
        self.set(0, number);
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, value: f64) {
        self.push_number(value.into());
    }

    #[inline(always)]
    fn free(&mut self, depth: u8) {
        self.full &= !(1 << self.place(depth));
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) {
        self.free(0);
        self.top = self.place(1) as u8;
    }

    /// Makes a signalling NaN quiet, which counts as an invalid operation.
    #[inline(always)]
    fn quiet(&mut self, value: f64) -> f64 {
        if float::is_signalling(value) {
            self.status |= INVALID;
        }
        float::quiet(value)
    }

    /// Gives `result` or, if that is a NaN, the one that the x87 makes of these operands.
    #[inline(always)]
    fn checked(&mut self, result: f64, a: f64, b: f64) -> f64 {
        if result.is_nan() { self.choose_nan(a, b) } else { result }
    }

    #[cold]
    fn choose_nan(&mut self, a: f64, b: f64) -> f64 {
        let rank = |nan: &f64| (nan.to_bits() << 1, nan.is_sign_positive());
        let chosen = [a, b].into_iter().filter(|value| value.is_nan()).max_by_key(rank);
        if chosen.is_none() || float::is_signalling(a) || float::is_signalling(b) {
            self.status |= INVALID;
        }
        chosen.map_or(INDEFINITE, float::quiet)
    }

    #[inline(always)]
    fn calculate(&mut self, operation: Operation, a: f64, b: f64) -> f64 {
        if operation == Operation::Divide && b == 0.0 && a.is_finite() && a != 0.0 {
            self.status |= ZERO_DIVIDE;
        }
        let result = match self.control & PRECISION {
            0 => operation.rounded_short(a, b, self.rounding()),
            _ => operation.rounded(a, b, self.rounding()),
        };
        self.checked(result, a, b)
    }
}
