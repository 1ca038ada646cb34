//! The string instructions, with their repeating prefixes.

use iced_x86::Mnemonic::*;

use crate::Register::{Eax, Ecx, Edi, Esi};
use crate::decode::{Op, Operand, Repeat};
use crate::machine::{Step, refusal};
use crate::{Machine, Trap};

impl Machine {
    #[inline(never)]
    pub(crate) fn string(&mut self, op: &Op) -> Step {
        if op.mnemonic == Stosd && op.repeat != Repeat::Once && self.fill_at_once() {
            return Ok(());
        }
        match op.mnemonic {
            Movsb | Movsw | Movsd => self.repeat(op, [true, true], |machine, [from, to]| {
                let width = op.width_of(Operand::Memory);
                machine.write_at(to, width, machine.read_at(from, width)?).map(|()| None)
            }),
            Stosb | Stosw | Stosd => self.repeat(op, [false, true], |machine, [_, to]| {
                machine.write_at(to, op.width, machine.registers[Eax]).map(|()| None)
            }),
            Lodsb | Lodsw | Lodsd => self.repeat(op, [true, false], |machine, [from, _]| {
                machine.set_part(Eax, op.width, machine.read_at(from, op.width)?);
                Ok(None)
            }),
            Cmpsb | Cmpsw | Cmpsd => self.repeat(op, [true, true], |machine, [a, b]| {
                Ok(Some([machine.read_at(a, op.width)?, machine.read_at(b, op.width)?]))
            }),
            Scasb | Scasw | Scasd => self.repeat(op, [false, true], |machine, [_, b]| {
                Ok(Some([machine.registers[Eax] & op.width.mask(), machine.read_at(b, op.width)?]))
            }),
            other => Err(refusal(other)),
        }
    }

    /// Does a `rep stosd` that stays in one page, as compiled code clears its structures with it.
    fn fill_at_once(&mut self) -> bool {
        let [value, count, start] = [Eax, Ecx, Edi].map(|register| self.registers[register]);
        let Some(further) = count.checked_sub(1).map(u64::from) else { return true };
        let may = !self.registers.flags.direction && self.executed + further <= self.limit;
        let Some(bytes) = self.memory.within_page(start, count.saturating_mul(4)).filter(|_| may)
        else {
            return false;
        };
        bytes.as_chunks_mut().0.fill(value.to_le_bytes());
        (self.registers[Ecx], self.registers[Edi]) = (0, start.wrapping_add(4 * count));
        (self.executed, self.repeated) = (self.executed + further, self.repeated + further);
        true
    }

    /// Runs `round` on ESI and EDI, and moves those that it `uses`. It gives what to compare.
    #[inline(always)]
    fn repeat(
        &mut self,
        op: &Op,
        uses: [bool; 2],
        round: impl Fn(&mut Self, [u32; 2]) -> Step<Option<[u32; 2]>>,
    ) -> Step {
        let stride = op.width as i32 * if self.registers.flags.direction { -1 } else { 1 };
        while op.repeat == Repeat::Once || self.registers[Ecx] != 0 {
            let compared = round(self, [self.registers[Esi], self.registers[Edi]])?;
            let registers = &mut self.registers;
            let is_equal =
                compared.map(|[a, b]| registers.flags.subtract(op.width, a, b, false) == 0);
            for (register, is_used) in [Esi, Edi].into_iter().zip(uses) {
                registers[register] =
                    registers[register].wrapping_add_signed(stride * i32::from(is_used));
            }
            if op.repeat == Repeat::Once {
                break;
            }
            registers[Ecx] -= 1;
            if registers[Ecx] == 0 || is_equal == Some(op.repeat == Repeat::WhileUnequal) {
                break;
            }
            if self.executed >= self.limit {
                return Err(Trap::Exhausted);
            }
            self.executed += 1;
            self.repeated += 1;
        }
        Ok(())
    }
}
