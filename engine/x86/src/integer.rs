//! Integer instructions in every width and with any operands.

use iced_x86::Mnemonic::{self, *};

use crate::Register::{self, Eax, Ebp, Ebx, Ecx, Edi, Edx, Esi, Esp};
use crate::decode::{Op, Operand};
use crate::flags::{Flags, Width};
use crate::machine::{Step, refusal};
use crate::{Machine, Trap};

/// In the order in which `pushad` pushes them.
const GENERAL: [Register; 8] = [Eax, Ecx, Edx, Ebx, Esp, Ebp, Esi, Edi];

/// What `cpuid` says: a Pentium 4 with x87, `rdtsc`, `cmpxchg8b`, `cmov`, `fxsave`, SSE and SSE2.
const SIGNATURE: u32 = 0xF29;
const FEATURES: u32 = 1 | 1 << 4 | 1 << 8 | 1 << 15 | 1 << 24 | 1 << 25 | 1 << 26;
const VENDOR: [[u8; 4]; 3] = [*b"Genu", *b"ineI", *b"ntel"];

impl Machine {
    #[inline(always)]
    pub(crate) fn read_at(&self, address: u32, width: Width) -> Step<u32> {
        match width {
            Width::Byte => self.memory.read(address).map(|[byte]| byte.into()),
            Width::Word => self.memory.read(address).map(|bytes| u16::from_le_bytes(bytes).into()),
            Width::Dword => self.memory.read_u32(address),
        }
    }

    #[inline(always)]
    pub(crate) fn write_at(&mut self, address: u32, width: Width, value: u32) -> Step {
        match width {
            Width::Byte => self.memory.write(address, [value as u8]),
            Width::Word => self.memory.write(address, (value as u16).to_le_bytes()),
            Width::Dword => self.memory.write_u32(address, value),
        }
    }

    /// An operand's value, extended with zeros.
    pub(crate) fn get(&self, op: &Op, operand: usize) -> Step<u32> {
        Ok(match op.operands[operand] {
            Operand::Dword(slot) => self.registers.get(slot),
            Operand::Word(slot) => self.registers.get(slot) & 0xFFFF,
            Operand::Low(slot) => self.registers.get(slot) & 0xFF,
            Operand::High(slot) => self.registers.get(slot) >> 8 & 0xFF,
            Operand::Memory => self.read_at(self.address(op), op.width_of(Operand::Memory))?,
            _ => op.immediate & op.width.mask(),
        })
    }

    pub(crate) fn set(&mut self, op: &Op, operand: usize, value: u32) -> Step {
        let (slot, mask, value) = match op.operands[operand] {
            Operand::Dword(slot) => (slot, u32::MAX, value),
            Operand::Word(slot) => (slot, 0xFFFF, value),
            Operand::Low(slot) => (slot, 0xFF, value),
            Operand::High(slot) => (slot, 0xFF00, value << 8),
            Operand::Memory => {
                return self.write_at(self.address(op), op.width_of(Operand::Memory), value);
            }
            _ => return Err(Trap::Unsupported),
        };
        self.registers.set(slot, self.registers.get(slot) & !mask | value & mask);
        Ok(())
    }

    pub(crate) fn set_part(&mut self, register: Register, width: Width, value: u32) {
        self.registers[register] = self.registers[register] & !width.mask() | value & width.mask();
    }

    /// Replaces the first operand with a function of the first two.
    #[inline(always)]
    fn combine(&mut self, op: &Op, function: impl FnOnce(&mut Flags, u32, u32) -> u32) -> Step {
        let (a, b) = (self.get(op, 0)?, self.get(op, 1)?);
        let result = function(&mut self.registers.flags, a, b);
        self.set(op, 0, result)
    }

    #[inline(never)]
    pub(crate) fn integer(&mut self, op: &Op) -> Step {
        let width = op.width;
        match op.mnemonic {
            Mov | Movzx => self.set(op, 0, self.get(op, 1)?)?,
            Movsx => {
                let value = op.width_of(op.operands[1]).signed(self.get(op, 1)?);
                self.set(op, 0, value as u32)?;
            }
            Lea => self.set(op, 0, self.address(op))?,
            Add => self.combine(op, |flags, a, b| flags.add(width, a, b, false))?,
            Adc => self.combine(op, |flags, a, b| flags.add(width, a, b, flags.carry))?,
            Sub => self.combine(op, |flags, a, b| flags.subtract(width, a, b, false))?,
            Sbb => self.combine(op, |flags, a, b| flags.subtract(width, a, b, flags.carry))?,
            And => self.combine(op, |flags, a, b| flags.logic(width, a & b))?,
            Or => self.combine(op, |flags, a, b| flags.logic(width, a | b))?,
            Xor => self.combine(op, |flags, a, b| flags.logic(width, a ^ b))?,
            Inc | Dec => {
                self.combine(op, |flags, a, _| flags.count(width, a, op.mnemonic == Inc))?
            }
            Neg => self.combine(op, |flags, a, _| flags.subtract(width, 0, a, false))?,
            Not => self.combine(op, |_, a, _| !a)?,
            Cmp => {
                let (a, b) = (self.get(op, 0)?, self.get(op, 1)?);
                self.registers.flags.subtract(width, a, b, false);
            }
            Test => {
                let common = self.get(op, 0)? & self.get(op, 1)?;
                self.registers.flags.logic(width, common);
            }
            Shl | Sal | Shr | Sar | Rol | Ror | Rcl | Rcr => {
                self.combine(op, |flags, a, count| {
                    shift(flags, op.mnemonic, width, a, count & 31)
                })?;
            }
            Shld | Shrd => {
                let (count, left) = (self.get(op, 2)? & 31, op.mnemonic == Shld);
                self.combine(op, |flags, a, b| double_shift(flags, left, width, [a, b], count))?;
            }
            Imul if op.operands[1] != Operand::None => {
                let first = usize::from(op.operands[2] != Operand::None);
                let [a, b] = [self.get(op, first)?, self.get(op, first + 1)?];
                let product = self.multiply(width, true, a, b);
                self.set(op, 0, product as u32)?;
            }
            Mul | Imul => {
                let (a, b) = (self.registers[Eax] & width.mask(), self.get(op, 0)?);
                let product = self.multiply(width, op.mnemonic == Imul, a, b);
                self.set_halves(width, product as u32, (product >> width.bits()) as u32);
            }
            Div | Idiv => self.divide(width, op.mnemonic == Idiv, self.get(op, 0)?)?,
            Cbw => self.set_part(Eax, Width::Word, self.registers[Eax] as i8 as u32),
            Cwde => self.registers[Eax] = self.registers[Eax] as i16 as u32,
            Cwd => self.set_part(Edx, Width::Word, (self.registers[Eax] as i16 >> 15) as u32),
            Cdq => self.registers[Edx] = (self.registers[Eax] as i32 >> 31) as u32,
            Sahf => self.registers.flags.set_low_byte((self.registers[Eax] >> 8) as u8),
            _ => self.rare_integer(op)?,
        }
        Ok(())
    }

    #[inline(never)]
    fn rare_integer(&mut self, op: &Op) -> Step {
        let (width, eax) = (op.width, self.registers[Eax]);
        match op.mnemonic {
            Xchg | Xadd => {
                // The address is taken first, as the register that is exchanged may be part of it.
                let (a, b, address) = (self.get(op, 0)?, self.get(op, 1)?, self.address(op));
                let flags = &mut self.registers.flags;
                let new = if op.mnemonic == Xadd { flags.add(width, a, b, false) } else { b };
                self.set(op, 1, a)?;
                match op.operands[0] {
                    Operand::Memory => self.write_at(address, width, new)?,
                    _ => self.set(op, 0, new)?,
                }
            }
            Cmpxchg => {
                let found = self.get(op, 0)?;
                match self.registers.flags.subtract(width, eax & width.mask(), found, false) {
                    0 => self.set(op, 0, self.get(op, 1)?)?,
                    _ => self.set_part(Eax, width, found),
                }
            }
            Cmpxchg8b => {
                let pair = |high, low| {
                    u64::from(self.registers[high]) << 32 | u64::from(self.registers[low])
                };
                let (expected, new) = (pair(Edx, Eax), pair(Ecx, Ebx));
                let found = u64::from_le_bytes(self.load(op)?);
                self.registers.flags.zero = found == expected;
                self.store(op, if found == expected { new } else { found }.to_le_bytes())?;
                self.set_halves(Width::Dword, found as u32, (found >> 32) as u32);
            }
            Bswap if width == Width::Dword => self.combine(op, |_, a, _| a.swap_bytes())?,
            Bt | Bts | Btr | Btc => self.test_bit(op)?,
            Bsf | Bsr | Tzcnt | Lzcnt | Popcnt => {
                self.combine(op, |flags, old, bits| scan(flags, op.mnemonic, width, old, bits))?;
            }
            Push => self.push_part(width, self.get(op, 0)?)?,
            Pop => {
                let value = self.pop_part(width)?;
                self.set(op, 0, value)?;
            }
            Pushf => self.push_part(Width::Word, self.registers.flags.word())?,
            Pushfd => self.push(self.registers.flags.word())?,
            Popf => {
                let word = self.registers.flags.word() & !0xFFFF | self.pop_part(Width::Word)?;
                self.registers.flags.set_word(word);
            }
            Popfd => {
                let word = self.pop()?;
                self.registers.flags.set_word(word);
            }
            Pusha | Pushad => {
                let width = if op.mnemonic == Pusha { Width::Word } else { Width::Dword };
                for value in GENERAL.map(|register| self.registers[register]) {
                    self.push_part(width, value)?;
                }
            }
            Popa | Popad => {
                let width = if op.mnemonic == Popa { Width::Word } else { Width::Dword };
                for register in GENERAL.into_iter().rev() {
                    let value = self.pop_part(width)?;
                    if register != Esp {
                        self.set_part(register, width, value);
                    }
                }
            }
            Enter => {
                self.push(self.registers[Ebp])?;
                self.registers[Ebp] = self.registers[Esp];
                self.registers[Esp] = self.registers[Esp].wrapping_sub(op.immediate);
            }
            Xlatb => {
                let value = self.read_at(self.address(op).wrapping_add(eax & 0xFF), Width::Byte)?;
                self.set_part(Eax, Width::Byte, value);
            }
            Lahf => self.registers[Eax] = eax & !0xFF00 | self.registers.flags.word() << 8 & 0xFF00,
            Salc => self.set_part(Eax, Width::Byte, 0xFF * u32::from(self.registers.flags.carry)),
            Clc | Stc => self.registers.flags.carry = op.mnemonic == Stc,
            Cmc => self.registers.flags.carry ^= true,
            Cld | Std => self.registers.flags.direction = op.mnemonic == Std,
            Daa | Das | Aaa | Aas | Aam | Aad => {
                let ax = decimal(&mut self.registers.flags, op, eax & 0xFFFF)?;
                self.set_part(Eax, Width::Word, ax);
            }
            Cpuid => {
                let [b, d, c] = VENDOR.map(u32::from_le_bytes);
                let registers = &mut self.registers;
                [registers[Eax], registers[Ecx], registers[Edx], registers[Ebx]] = match eax {
                    0 => [1, c, d, b],
                    1 => [SIGNATURE, 0, FEATURES, 0],
                    _ => [0; 4],
                };
            }
            Xgetbv => self.set_halves(Width::Dword, 3, 0),
            Rdtsc => {
                self.set_halves(Width::Dword, self.executed as u32, (self.executed >> 32) as u32)
            }
            Emms => self.registers.x87.empty(),
            other => return Err(refusal(other)),
        }
        Ok(())
    }

    fn push_part(&mut self, width: Width, value: u32) -> Step {
        let top = self.registers[Esp].wrapping_sub(width as u32);
        self.registers[Esp] = top;
        self.write_at(top, width, value)
    }

    fn pop_part(&mut self, width: Width) -> Step<u32> {
        let top = self.registers[Esp];
        self.registers[Esp] = top.wrapping_add(width as u32);
        self.read_at(top, width)
    }

    /// Sets AL and AH, AX and DX, or EAX and EDX.
    fn set_halves(&mut self, width: Width, low: u32, high: u32) {
        if width == Width::Byte {
            return self.set_part(Eax, Width::Word, high << 8 | low & 0xFF);
        }
        self.set_part(Eax, width, low);
        self.set_part(Edx, width, high);
    }

    fn multiply(&mut self, width: Width, signed: bool, a: u32, b: u32) -> u64 {
        let extend = |value| if signed { width.signed(value) as u64 } else { value.into() };
        let product = extend(a).wrapping_mul(extend(b));
        let flags = &mut self.registers.flags;
        let is_cut = extend(flags.logic(width, product as u32)) != product;
        (flags.carry, flags.overflow) = (is_cut, is_cut);
        product
    }

    fn divide(&mut self, width: Width, signed: bool, divisor: u32) -> Step {
        let (eax, edx) = (self.registers[Eax], self.registers[Edx]);
        let high = if width == Width::Byte { eax >> 8 } else { edx } & width.mask();
        let dividend = u64::from(high) << width.bits() | u64::from(eax & width.mask());
        let (quotient, remainder) = if signed {
            let unused = 64 - 2 * width.bits();
            let (a, b) = ((dividend << unused) as i64 >> unused, width.signed(divisor).into());
            let fits = |quotient: &i64| i64::from(width.signed(*quotient as u32)) == *quotient;
            (a.checked_div(b).filter(fits).ok_or(Trap::Division)? as u32, (a % b) as u32)
        } else {
            let quotient = dividend.checked_div(divisor.into());
            let quotient =
                quotient.filter(|it| *it <= width.mask().into()).ok_or(Trap::Division)?;
            (quotient as u32, (dividend % u64::from(divisor)) as u32)
        };
        self.set_halves(width, quotient, remainder);
        Ok(())
    }

    fn test_bit(&mut self, op: &Op) -> Step {
        let (width, number, mut op) = (op.width, self.get(op, 1)?, *op);
        // A number in a register reaches beyond the operand, in both directions.
        if op.operands[1] != Operand::Immediate {
            let units = width.signed(number) >> width.bits().trailing_zeros();
            let displacement = &mut op.address.displacement;
            *displacement = displacement.wrapping_add_signed(units * width as i32);
        }
        let (value, bit) = (self.get(&op, 0)?, 1 << (number % width.bits()));
        self.registers.flags.carry = value & bit != 0;
        match op.mnemonic {
            Bts => self.set(&op, 0, value | bit),
            Btr => self.set(&op, 0, value & !bit),
            Btc => self.set(&op, 0, value ^ bit),
            _ => Ok(()),
        }
    }
}

fn shift(flags: &mut Flags, kind: Mnemonic, width: Width, value: u32, count: u32) -> u32 {
    if count == 0 {
        return value;
    }
    let (bits, wide) = (width.bits(), u64::from(value));
    let rotated = |value: u64, bits: u32, left: u32| value << left | value >> (bits - left);
    let with_carry = wide | u64::from(flags.carry) << bits;
    let (result, carry) = match kind {
        Shl | Sal => (wide << count, wide << count >> bits),
        Shr => (wide >> count, wide >> (count - 1)),
        Sar => {
            let signed = width.signed(value);
            ((signed >> count) as u64, (signed >> (count - 1)) as u64)
        }
        Rol => {
            let result = rotated(wide, bits, count % bits);
            (result, result)
        }
        Ror => {
            let result = rotated(wide, bits, bits - count % bits);
            (result, result >> (bits - 1))
        }
        _ => {
            let count = count % (bits + 1);
            let left = if kind == Rcl { count } else { bits + 1 - count };
            let result = rotated(with_carry, bits + 1, left);
            (result, result >> bits)
        }
    };
    let result = result as u32 & width.mask();
    flags.carry = carry & 1 != 0;
    flags.overflow = width.top_bit(value ^ result);
    if matches!(kind, Shl | Sal | Shr | Sar) { flags.result(width, result) } else { result }
}

fn double_shift(flags: &mut Flags, left: bool, width: Width, [a, b]: [u32; 2], count: u32) -> u32 {
    if count == 0 {
        return a;
    }
    let joined = |high: u32, low: u32| u128::from(high) << width.bits() | u128::from(low);
    let (result, carry) = if left {
        let shifted = joined(a, b) << count >> width.bits();
        (shifted, shifted >> width.bits())
    } else {
        (joined(b, a) >> count, joined(b, a) >> (count - 1))
    };
    (flags.carry, flags.overflow) = (carry & 1 != 0, width.top_bit(a ^ result as u32));
    flags.result(width, result as u32)
}

fn scan(flags: &mut Flags, kind: Mnemonic, width: Width, old: u32, bits: u32) -> u32 {
    let result = match kind {
        Bsf | Bsr if bits == 0 => old,
        Bsf | Tzcnt => bits.trailing_zeros().min(width.bits()),
        Bsr => bits.ilog2(),
        Lzcnt => bits.leading_zeros() - (32 - width.bits()),
        _ => bits.count_ones(),
    };
    flags.set_order(Some(std::cmp::Ordering::Greater));
    match kind {
        Tzcnt | Lzcnt => (flags.carry, flags.zero) = (bits == 0, result == 0),
        _ => flags.zero = bits == 0,
    }
    result
}

/// The instructions for binary-coded decimals, from AX to AX.
fn decimal(flags: &mut Flags, op: &Op, ax: u32) -> Step<u32> {
    let (low, high, base) = (ax & 0xFF, ax >> 8, op.immediate & 0xFF);
    let digit_overflows = low & 15 > 9 || flags.adjust();
    let sign = if matches!(op.mnemonic, Daa | Aaa) { 1 } else { -1 };
    let result = match op.mnemonic {
        Aam => low.checked_div(base).ok_or(Trap::Division)? << 8 | (low % base),
        Aad => (low + high * base) & 0xFF,
        Aaa | Aas => {
            flags.carry = digit_overflows;
            ax.wrapping_add_signed(sign * 0x106 * i32::from(digit_overflows)) & 0xFF0F
        }
        _ => {
            let byte_overflows = low > 0x99 || flags.carry;
            flags.carry = byte_overflows || sign < 0 && digit_overflows && low < 6;
            let correction = 6 * i32::from(digit_overflows) + 0x60 * i32::from(byte_overflows);
            high << 8 | low.wrapping_add_signed(sign * correction) & 0xFF
        }
    };
    flags.set_adjust(digit_overflows);
    flags.result(Width::Byte, result);
    Ok(result)
}
