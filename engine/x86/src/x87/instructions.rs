//! Loads, stores, arithmetic, comparisons and control.

use std::cmp::Ordering;

use iced_x86::Mnemonic::*;

use super::formats::ENVIRONMENT_SIZE;
use super::{INVALID, Number};
use crate::Machine;
use crate::decode::{Op, Operand};
use crate::flags::{Condition, order_bits};
use crate::float::Operation::{self, Add, Divide, Multiply, Subtract};
use crate::float::{self, Rounding};
use crate::machine::Step;

/// Where `fxsave` puts the x87's registers and SSE's, and where what it writes ends.
const FX_RING: usize = 32;
const FX_XMM: usize = 160;
const FX_SIZE: usize = 288;

/// How deep the register is that an instruction names last. Some imply ST1.
#[inline(always)]
fn depth(op: &Op) -> u8 {
    match op.operands {
        [_, Operand::St(depth), _] | [Operand::St(depth), ..] => depth,
        _ => 1,
    }
}

impl Machine {
    #[inline(always)]
    fn float_operand(&mut self, op: &Op) -> Step<f64> {
        Ok(match (op.operands[0], op.size) {
            (Operand::Memory, 4) => float::widen(u32::from_le_bytes(self.load(op)?)),
            (Operand::Memory, _) => f64::from_le_bytes(self.load(op)?),
            _ => self.registers.x87.get(depth(op)),
        })
    }

    fn integer_operand(&self, op: &Op) -> Step<i64> {
        Ok(match op.size {
            2 => i16::from_le_bytes(self.load(op)?).into(),
            4 => i32::from_le_bytes(self.load(op)?).into(),
            _ => i64::from_le_bytes(self.load(op)?),
        })
    }

    #[inline(never)]
    pub(crate) fn x87(&mut self, op: &Op) -> Step {
        match op.mnemonic {
            Fld => self.load_float(op)?,
            Fstpnce if !self.registers.x87.is_full(0) => {}
            Fst | Fstp | Fstpnce => self.store_float(op)?,
            Fadd | Faddp | Fiadd => self.arithmetic(op, Add, false)?,
            Fmul | Fmulp | Fimul => self.arithmetic(op, Multiply, false)?,
            Fsub | Fsubp | Fisub => self.arithmetic(op, Subtract, false)?,
            Fsubr | Fsubrp | Fisubr => self.arithmetic(op, Subtract, true)?,
            Fdiv | Fdivp | Fidiv => self.arithmetic(op, Divide, false)?,
            Fdivr | Fdivrp | Fidivr => self.arithmetic(op, Divide, true)?,
            Fcom | Fcomp | Fcompp | Fucom | Fucomp | Fucompp | Ficom | Ficomp | Ftst => {
                let conditions = u16::from(order_bits(self.compare(op)?)) << 8;
                self.registers.x87.set_conditions(conditions);
            }
            Fcomi | Fcomip | Fucomi | Fucomip => {
                let order = self.compare(op)?;
                self.registers.flags.set_order(order);
            }
            Fild => {
                let number = Number::from_integer(self.integer_operand(op)?);
                self.registers.x87.push_number(number);
            }
            Fist | Fistp | Fisttp => self.store_integer(op)?,
            Fxch => {
                let x87 = &mut self.registers.x87;
                let (top, other) = (x87.number(0), x87.number(depth(op)));
                x87.set(0, other);
                x87.set(depth(op), top);
            }
            Fnstsw => self.set(op, 0, self.registers.x87.status_word().into())?,
            Fnstcw => self.set(op, 0, self.registers.x87.control.into())?,
            Fldcw => {
                let control = self.get(op, 0)? as u16;
                self.registers.x87.set_control(control);
            }
            Fcmovb | Fcmovnb => self.move_float_if(op, Condition::Below, op.mnemonic == Fcmovb),
            Fcmove | Fcmovne => self.move_float_if(op, Condition::Equal, op.mnemonic == Fcmove),
            Fcmovu | Fcmovnu => self.move_float_if(op, Condition::Parity, op.mnemonic == Fcmovu),
            Fcmovbe | Fcmovnbe => {
                self.move_float_if(op, Condition::BelowOrEqual, op.mnemonic == Fcmovbe);
            }
            Ffree | Ffreep => self.registers.x87.free(depth(op)),
            Fnstenv | Fldenv | Fnsave | Frstor | Fxsave | Fxrstor => self.move_state(op)?,
            other => self.registers.x87.function(other)?,
        }
        match op.mnemonic {
            Fstp | Fstpnce | Faddp | Fmulp | Fsubp | Fsubrp | Fdivp | Fdivrp | Fcomp | Fucomp
            | Ficomp | Fcomip | Fucomip | Fistp | Fisttp | Ffreep => self.registers.x87.pop(),
            Fcompp | Fucompp => (0..2).for_each(|_| self.registers.x87.pop()),
            _ => {}
        }
        Ok(())
    }

    /// The commonest form of `fld`.
    #[inline(always)]
    pub(crate) fn load_single(&mut self, address: u32) -> Step {
        let value = float::widen(self.memory.read_u32(address)?);
        let value = self.registers.x87.quiet(value);
        self.registers.x87.push(value);
        Ok(())
    }

    /// The commonest form of `fstp`.
    #[inline(always)]
    pub(crate) fn pop_single(&mut self, address: u32) -> Step {
        let value = self.registers.pop_float();
        let x87 = &mut self.registers.x87;
        let bits = x87.rounding().narrow(x87.quiet(value));
        self.memory.write_u32(address, bits)
    }

    #[inline(always)]
    fn load_float(&mut self, op: &Op) -> Step {
        let number = match (op.operands[0], op.size) {
            (Operand::St(depth), _) => self.registers.x87.number(depth),
            (_, 10) => Number::from_extended(self.load(op)?),
            _ => {
                let value = self.float_operand(op)?;
                self.registers.x87.quiet(value).into()
            }
        };
        self.registers.x87.push_number(number);
        Ok(())
    }

    #[inline(always)]
    fn store_float(&mut self, op: &Op) -> Step {
        let x87 = &mut self.registers.x87;
        let (number, rounding) = (x87.number(0), x87.rounding());
        match (op.operands[0], op.size) {
            (Operand::St(depth), _) => x87.set(depth, number),
            (_, 10) => self.store(op, number.extended())?,
            (_, size) => match (x87.quiet(number.value()), size) {
                (value, 4) => self.store(op, rounding.narrow(value).to_le_bytes())?,
                (value, _) => self.store(op, value.to_le_bytes())?,
            },
        }
        Ok(())
    }

    fn store_integer(&mut self, op: &Op) -> Step {
        let x87 = &mut self.registers.x87;
        let rounding = if op.mnemonic == Fisttp { Rounding::TowardZero } else { x87.rounding() };
        let integer = x87.integer(u32::from(op.size) * 8, rounding);
        match op.size {
            8 => self.store(op, integer.to_le_bytes()),
            _ => self.set(op, 0, integer as u32),
        }
    }

    #[inline(always)]
    fn arithmetic(&mut self, op: &Op, operation: Operation, is_reversed: bool) -> Step {
        let other = match op.mnemonic {
            Fiadd | Fimul | Fisub | Fisubr | Fidiv | Fidivr => self.integer_operand(op)? as f64,
            _ => self.float_operand(op)?,
        };
        let target = if let Operand::St(depth) = op.operands[0] { depth } else { 0 };
        let x87 = &mut self.registers.x87;
        let own = x87.get(target);
        let (a, b) = if is_reversed { (other, own) } else { (own, other) };
        let result = x87.calculate(operation, a, b);
        x87.set(target, result);
        Ok(())
    }

    fn compare(&mut self, op: &Op) -> Step<Option<Ordering>> {
        let b = match op.mnemonic {
            Ftst => 0.0,
            Ficom | Ficomp => self.integer_operand(op)? as f64,
            _ => self.float_operand(op)?,
        };
        let x87 = &mut self.registers.x87;
        let a = x87.get(0);
        let order = x87.quiet(a).partial_cmp(&x87.quiet(b));
        if order.is_none() && !matches!(op.mnemonic, Fucom | Fucomp | Fucompp | Fucomi | Fucomip) {
            x87.status |= INVALID;
        }
        Ok(order)
    }

    fn move_float_if(&mut self, op: &Op, condition: Condition, wanted: bool) {
        let (x87, flags) = (&mut self.registers.x87, &self.registers.flags);
        let (own, other) = (x87.number(0), x87.number(depth(op)));
        match x87.is_full(0) && x87.is_full(depth(op)) {
            true => x87.set(0, if flags.holds(condition) == wanted { other } else { own }),
            false => x87.set(0, float::INDEFINITE),
        }
    }

    #[cold]
    fn move_state(&mut self, op: &Op) -> Step {
        let after_environment = self.address(op).wrapping_add(ENVIRONMENT_SIZE as u32);
        match op.mnemonic {
            Fnstenv => {
                self.store(op, self.registers.x87.environment())?;
                self.registers.x87.control |= 0x3F;
            }
            Fnsave => {
                let mut ring = [0; 80];
                self.registers.x87.save_ring(&mut ring, 10);
                self.store(op, self.registers.x87.environment())?;
                self.memory.write(after_environment, ring)?;
                self.registers.x87.reset();
            }
            Fldenv | Frstor => {
                let environment = self.load(op)?;
                self.registers.x87.set_environment(&environment);
                if op.mnemonic == Frstor {
                    let ring: [u8; 80] = self.memory.read(after_environment)?;
                    self.registers.x87.restore_ring(&ring, 10);
                }
            }
            Fxsave => {
                let (registers, mut image) = (&self.registers, [0; FX_SIZE]);
                let words =
                    [registers.x87.control, registers.x87.status_word(), registers.x87.full.into()];
                image[..6].copy_from_slice(words.map(u16::to_le_bytes).as_flattened());
                let sse_control = [registers.mxcsr, 0xFFFF].map(u32::to_le_bytes);
                image[24..FX_RING].copy_from_slice(sse_control.as_flattened());
                registers.x87.save_ring(&mut image[FX_RING..], 16);
                image[FX_XMM..].copy_from_slice(registers.xmm.as_flattened());
                self.store(op, image)?;
            }
            _ => {
                let (image, registers): ([u8; FX_SIZE], _) = (self.load(op)?, &mut self.registers);
                let word = |at: usize| u16::from_le_bytes([image[at], image[at + 1]]);
                registers.x87.set_control(word(0));
                registers.x87.set_status_word(word(2));
                (registers.x87.full, registers.mxcsr) = (image[4], word(24).into());
                registers.x87.restore_ring(&image[FX_RING..], 16);
                registers.xmm.as_flattened_mut().copy_from_slice(&image[FX_XMM..]);
            }
        }
        Ok(())
    }
}
