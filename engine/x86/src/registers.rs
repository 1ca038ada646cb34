//! The processor's state.

use std::ops::{Index, IndexMut};

use crate::flags::Flags;
use crate::x87::X87;

/// A general register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Register {
    Eax,
    Ecx,
    Edx,
    Ebx,
    Esp,
    Ebp,
    Esi,
    Edi,
}

/// A slot of [`Registers::slots`] that stays 0, and stands for a part that an operand lacks.
pub(crate) const ZERO: u8 = 8;
/// The slot that holds the base of the segment FS.
pub(crate) const FS_BASE: u8 = 9;

/// All registers. Index them by [`Register`].
#[derive(Clone, Debug)]
pub struct Registers {
    /// The address of the next instruction.
    pub eip: u32,
    slots: [u32; 16],
    pub(crate) flags: Flags,
    pub(crate) x87: X87,
    pub(crate) xmm: [[u8; 16]; 8],
    pub(crate) mxcsr: u32,
}

impl Default for Registers {
    /// As Windows gives them to a new thread: the x87 is at 53 bits of precision.
    fn default() -> Self {
        let (slots, flags, x87, xmm) = Default::default();
        Self { eip: 0, slots, flags, x87, xmm, mxcsr: 0x1F80 }
    }
}

impl Registers {
    /// Sets where the segment FS starts. All other segments are flat.
    pub fn set_fs_base(&mut self, address: u32) {
        self.set(FS_BASE, address);
    }

    /// Clears the direction flag and empties the x87's stack, as a function expects on entry.
    pub fn prepare_call(&mut self) {
        self.flags.direction = false;
        self.x87.empty();
    }

    /// Pushes a number on the x87's stack.
    pub fn push_float(&mut self, value: f64) {
        self.x87.push(value);
    }

    /// Pops the x87's stack. An empty one gives NaN.
    pub fn pop_float(&mut self) -> f64 {
        let value = self.x87.get(0);
        self.x87.pop();
        value
    }

    /// The x87's control word.
    pub fn float_control(&self) -> u16 {
        self.x87.control
    }

    /// Sets the x87's control word.
    pub fn set_float_control(&mut self, control: u16) {
        self.x87.set_control(control);
    }

    /// The number in the low half of an SSE register.
    pub fn sse_double(&self, register: u8) -> f64 {
        f64::from_bits(u128::from_le_bytes(self.xmm[usize::from(register & 7)]) as u64)
    }

    /// Puts a number in the low half of an SSE register, and clears the other.
    pub fn set_sse_double(&mut self, register: u8, value: f64) {
        self.xmm[usize::from(register & 7)] = u128::from(value.to_bits()).to_le_bytes();
    }

    #[inline(always)]
    pub(crate) fn get(&self, slot: u8) -> u32 {
        self.slots[usize::from(slot & 15)]
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, slot: u8, value: u32) {
        self.slots[usize::from(slot & 15)] = value;
    }
}

impl Index<Register> for Registers {
    type Output = u32;

    #[inline(always)]
    fn index(&self, register: Register) -> &u32 {
        &self.slots[register as usize]
    }
}

impl IndexMut<Register> for Registers {
    #[inline(always)]
    fn index_mut(&mut self, register: Register) -> &mut u32 {
        &mut self.slots[register as usize]
    }
}
