//! SSE and SSE2: moves here, and calculations in the modules below.
//!
//! A register is a `u128`. No operand needs to be aligned.

mod floats;
mod integers;

use iced_x86::Mnemonic::*;

use crate::decode::{Op, Operand};
use crate::float::{self, Rounding};
use crate::machine::Step;
use crate::{Machine, Trap};

const LOW_HALF: u128 = u64::MAX as u128;

/// The lane with this number, when the lanes have so many bits.
#[inline(always)]
fn lane(vector: u128, bits: u32, number: u32) -> u64 {
    (vector >> (bits * number)) as u64 & u64::MAX >> (64 - bits)
}

#[inline(always)]
fn from_lanes(bits: u32, lane: impl Fn(u32) -> u64) -> u128 {
    let cut = |number| u128::from(lane(number) & u64::MAX >> (64 - bits));
    (0..128 / bits).fold(0, |vector, number| vector | cut(number) << (bits * number))
}

#[inline(always)]
fn with_lane(vector: u128, bits: u32, number: u32, value: u64) -> u128 {
    vector ^ u128::from(lane(vector, bits, number) ^ lane(value.into(), bits, 0)) << (bits * number)
}

fn signs(vector: u128, bits: u32) -> u128 {
    let sign = |number| u128::from(lane(vector, bits, number) >> (bits - 1));
    (0..128 / bits).fold(0, |signs, number| signs | sign(number) << number)
}

impl Machine {
    /// An operand's value, extended with zeros.
    #[inline(always)]
    fn vector(&self, op: &Op, operand: usize) -> Step<u128> {
        Ok(match (op.operands[operand], op.size) {
            (Operand::Xmm(number), _) => {
                u128::from_le_bytes(self.registers.xmm[usize::from(number & 7)])
            }
            (Operand::Memory, 16) => u128::from_le_bytes(self.load(op)?),
            (Operand::Memory, 8) => u64::from_le_bytes(self.load(op)?).into(),
            _ => self.get(op, operand)?.into(),
        })
    }

    #[inline(always)]
    fn set_vector(&mut self, op: &Op, value: u128) -> Step {
        match (op.operands[0], op.size) {
            (Operand::Xmm(number), _) => {
                self.registers.xmm[usize::from(number & 7)] = value.to_le_bytes();
                Ok(())
            }
            (Operand::Memory, 16) => self.store(op, value.to_le_bytes()),
            (Operand::Memory, 8) => self.store(op, (value as u64).to_le_bytes()),
            _ => self.set(op, 0, value as u32),
        }
    }

    #[inline(never)]
    pub(crate) fn sse(&mut self, op: &Op) -> Step {
        let (stores, loads) =
            (op.operands[0] == Operand::Memory, op.operands[1] == Operand::Memory);
        let a = if stores { 0 } else { self.vector(op, 0)? };
        let b = self.vector(op, 1)?;
        let result = match op.mnemonic {
            Movaps | Movapd | Movups | Movupd | Movdqa | Movdqu | Movntps | Movntpd | Movntdq
            | Movnti | Lddqu => b,
            Movd => b as u32 as u128,
            Movq => b & LOW_HALF,
            Movss | Movsd if loads => b,
            Movss => with_lane(a, 32, 0, b as u64),
            Movsd | Movlps | Movlpd => with_lane(a, 64, 0, b as u64),
            Movhps | Movhpd if stores => b >> 64,
            Movhps | Movhpd | Movlhps => with_lane(a, 64, 1, b as u64),
            Movhlps => with_lane(a, 64, 0, lane(b, 64, 1)),
            Movmskps => signs(b, 32),
            Movmskpd => signs(b, 64),
            Pmovmskb => signs(b, 8),
            Pextrw => lane(b, 16, op.immediate & 7).into(),
            Pinsrw => with_lane(a, 16, op.immediate & 7, b as u64),
            Stmxcsr => self.registers.mxcsr.into(),
            Ldmxcsr => {
                self.registers.mxcsr = self.get(op, 0)? & 0xFFFF;
                return Ok(());
            }
            Comiss | Ucomiss | Comisd | Ucomisd => {
                let [a, b] = [a, b].map(|vector| match op.mnemonic {
                    Comiss | Ucomiss => float::widen(vector as u32),
                    _ => f64::from_bits(vector as u64),
                });
                self.registers.flags.set_order(a.partial_cmp(&b));
                return Ok(());
            }
            _ => {
                let rounding = Rounding::from_field(self.registers.mxcsr >> 13);
                let result = floats::calculate(op, a, b, rounding);
                result.or_else(|| integers::calculate(op, a, b)).ok_or(Trap::Unsupported)?
            }
        };
        self.set_vector(op, result)
    }
}
