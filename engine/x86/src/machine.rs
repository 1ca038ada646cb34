//! The loop that runs blocks, and the commonest forms of instruction.

use iced_x86::Mnemonic;

use crate::Register::{Ebp, Ecx, Esp};
use crate::cache::{Cache, Run};
use crate::decode::{Brief, Form, Op};
use crate::flags::Width::{Byte, Dword};
use crate::{Access, Fault, Memory, Registers, Trap};

pub(crate) type Step<T = ()> = Result<T, Trap>;

/// A processor and its memory.
#[derive(Default)]
pub struct Machine {
    /// The registers.
    pub registers: Registers,
    /// The memory.
    pub memory: Memory,
    /// How many instructions have been executed. Each round of a repeated one counts.
    pub executed: u64,
    /// How many of those were further rounds of a repeated instruction.
    pub repeated: u64,
    pub(crate) limit: u64,
    cache: Option<Box<Cache>>,
}

impl Machine {
    /// Runs from [`Registers::eip`] until the code jumps into a [gate](Access::GATE), and gives the
    /// address that it jumped to.
    ///
    /// # Errors
    /// If an instruction cannot be carried out, which may leave it half done; or at the first jump
    /// after [`Machine::executed`] has reached `limit`.
    pub fn run(&mut self, limit: u64) -> Result<u32, Fault> {
        let mut cache = self.cache.take().unwrap_or_default();
        if std::mem::take(&mut self.memory.code_changed) {
            cache.clear();
        }
        self.limit = limit;
        let stop = self.run_blocks(&mut cache);
        self.cache = Some(cache);
        stop.map_err(|(trap, address)| Fault::new(trap, address, &self.memory))
    }

    fn run_blocks(&mut self, cache: &mut Cache) -> Result<u32, (Trap, u32)> {
        let mut previous = self.registers.eip;
        loop {
            let start = self.registers.eip;
            let Some(Run { briefs, ops, last, end }) = cache.at(start, &self.memory) else {
                let is_gate = self.memory.allows(start, 1, Access::GATE);
                return if is_gate { Ok(start) } else { Err((Trap::Execute(start), previous)) };
            };
            if self.executed >= self.limit {
                return Err((Trap::Exhausted, start));
            }
            self.executed += ops.len() as u64;
            (self.registers.eip, previous) = (end, last);
            for (brief, op) in briefs.iter().zip(ops) {
                if let Err(trap) = self.execute(brief, op) {
                    return Err(self.stop_at(op, ops, trap));
                }
            }
        }
    }

    #[cold]
    fn stop_at(&mut self, op: &Op, block: &[Op], trap: Trap) -> (Trap, u32) {
        self.executed -=
            block.iter().rev().take_while(|&later| !std::ptr::eq(later, op)).count() as u64;
        self.registers.eip = op.at;
        (trap, op.at)
    }

    /// Pushes a number on the stack.
    #[inline(always)]
    pub fn push(&mut self, value: u32) -> Result<(), Trap> {
        let top = self.registers[Esp].wrapping_sub(4);
        self.memory.write_u32(top, value)?;
        self.registers[Esp] = top;
        Ok(())
    }

    /// Pops a number off the stack.
    #[inline(always)]
    pub fn pop(&mut self) -> Result<u32, Trap> {
        let top = self.registers[Esp];
        let value = self.memory.read_u32(top)?;
        self.registers[Esp] = top.wrapping_add(4);
        Ok(value)
    }

    #[inline(always)]
    pub(crate) fn address(&self, op: &Op) -> u32 {
        let (parts, registers) = (&op.address, &self.registers);
        (registers.get(parts.base).wrapping_add(parts.displacement))
            .wrapping_add(registers.get(parts.index).wrapping_shl(parts.shift.into()))
            .wrapping_add(registers.get(parts.segment))
    }

    #[inline(always)]
    pub(crate) fn load<const N: usize>(&self, op: &Op) -> Step<[u8; N]> {
        self.memory.read(self.address(op))
    }

    #[inline(always)]
    pub(crate) fn store<const N: usize>(&mut self, op: &Op, bytes: [u8; N]) -> Step {
        self.memory.write(self.address(op), bytes)
    }

    #[inline(always)]
    fn place(&self, op: &Brief) -> u32 {
        let index = self.registers.get(op.index).wrapping_shl(op.shift.into());
        self.registers.get(op.base).wrapping_add(op.displacement).wrapping_add(index)
    }

    #[inline(always)]
    fn load_u32(&self, op: &Brief) -> Step<u32> {
        self.memory.read(self.place(op)).map(u32::from_le_bytes)
    }

    #[inline(always)]
    fn value(&self, op: &Brief) -> u32 {
        self.registers.get(op.source).wrapping_add(op.immediate)
    }

    #[inline(always)]
    fn target(&self, op: &Brief) -> u32 {
        self.registers.get(op.target)
    }

    #[inline(always)]
    fn holds(&self, op: &Brief) -> bool {
        self.registers.flags.holds(op.condition) != op.negated
    }

    #[inline(always)]
    fn add(&mut self, a: u32, b: u32) -> u32 {
        self.registers.flags.add(Dword, a, b, false)
    }

    #[inline(always)]
    fn subtract(&mut self, a: u32, b: u32) -> u32 {
        self.registers.flags.subtract(Dword, a, b, false)
    }

    #[inline(always)]
    fn logic(&mut self, result: u32) -> u32 {
        self.registers.flags.logic(Dword, result)
    }

    #[inline(always)]
    fn set_low(&mut self, op: &Brief, value: u32) {
        self.registers.set(op.target, self.target(op) & !0xFF | value & 0xFF);
    }

    #[inline(always)]
    fn jump_if(&mut self, taken: bool, to: u32) {
        if taken {
            self.registers.eip = to;
        }
    }

    #[inline(always)]
    fn call(&mut self, function: u32) -> Step {
        let after = std::mem::replace(&mut self.registers.eip, function);
        self.push(after)
    }

    /// Carries out one instruction. EIP already holds the end of its block.
    #[inline(always)]
    fn execute(&mut self, op: &Brief, whole: &Op) -> Step {
        macro_rules! set {
            ($value:expr) => {{
                let value = $value;
                self.registers.set(op.target, value)
            }};
        }
        match op.form {
            Form::Move => set!(self.value(op)),
            Form::Load => set!(self.load_u32(op)?),
            Form::LoadByte => set!(u8::from_le_bytes(self.memory.read(self.place(op))?).into()),
            Form::LoadSignedByte => {
                set!(i8::from_le_bytes(self.memory.read(self.place(op))?) as u32)
            }
            Form::LoadWord => set!(u16::from_le_bytes(self.memory.read(self.place(op))?).into()),
            Form::LoadSignedWord => {
                set!(i16::from_le_bytes(self.memory.read(self.place(op))?) as u32)
            }
            Form::Store => self.memory.write(self.place(op), self.value(op).to_le_bytes())?,
            Form::StoreByte => self.memory.write(self.place(op), [self.value(op) as u8])?,
            Form::LoadAddress => set!(self.place(op)),
            Form::Push => self.push(self.value(op))?,
            Form::PushMemory => self.push(self.load_u32(op)?)?,
            Form::Pop => set!(self.pop()?),
            Form::Leave => {
                self.registers[Esp] = self.registers[Ebp];
                self.registers[Ebp] = self.pop()?;
            }
            Form::Add => set!(self.add(self.target(op), self.value(op))),
            Form::AddMemory => set!(self.add(self.target(op), self.load_u32(op)?)),
            Form::AddToMemory => {
                let sum = self.add(self.load_u32(op)?, self.value(op));
                self.memory.write(self.place(op), sum.to_le_bytes())?;
            }
            Form::Subtract => set!(self.subtract(self.target(op), self.value(op))),
            Form::And => set!(self.logic(self.target(op) & self.value(op))),
            Form::Or => set!(self.logic(self.target(op) | self.value(op))),
            Form::Xor => set!(self.logic(self.target(op) ^ self.value(op))),
            Form::Increment | Form::Decrement => {
                let (value, up) = (self.target(op), op.form == Form::Increment);
                set!(self.registers.flags.count(Dword, value, up));
            }
            Form::Compare => _ = self.subtract(self.target(op), self.value(op)),
            Form::CompareWithMemory => _ = self.subtract(self.target(op), self.load_u32(op)?),
            Form::CompareMemory => _ = self.subtract(self.load_u32(op)?, self.value(op)),
            Form::CompareMemoryByte => {
                let ([a], b) = (self.memory.read(self.place(op))?, self.value(op) & 0xFF);
                self.registers.flags.subtract(Byte, a.into(), b, false);
            }
            Form::Test => _ = self.logic(self.target(op) & self.value(op)),
            Form::TestByte => {
                let common = self.target(op) & self.value(op);
                self.registers.flags.logic(Byte, common);
            }
            Form::Widen => set!(self.value(op) & 0xFF),
            Form::MoveLow => self.set_low(op, self.value(op)),
            Form::LoadLow => {
                self.set_low(op, u8::from_le_bytes(self.memory.read(self.place(op))?).into())
            }
            Form::SetLowIf => self.set_low(op, self.holds(op).into()),
            Form::AndLow => {
                let common = self.target(op) & self.value(op);
                self.registers.flags.logic(Byte, common);
                self.set_low(op, common);
            }
            Form::XorLow => {
                let different = self.target(op) ^ self.value(op);
                self.registers.flags.logic(Byte, different);
                self.set_low(op, different);
            }
            Form::CompareLow => {
                let (a, b) = (self.target(op) & 0xFF, self.value(op) & 0xFF);
                self.registers.flags.subtract(Byte, a, b, false);
            }
            Form::LoadFloat => self.load_single(self.place(op))?,
            Form::PopFloat => self.pop_single(self.place(op))?,
            Form::Nothing => {}
            Form::SetIf => self.set(whole, 0, self.holds(op).into())?,
            Form::MoveIf => {
                let value = self.get(whole, 1)?;
                if self.holds(op) {
                    self.set(whole, 0, value)?;
                }
            }
            Form::Integer => self.integer(whole)?,
            Form::String => self.string(whole)?,
            Form::X87 => self.x87(whole)?,
            Form::Sse => self.sse(whole)?,
            Form::Jump => self.registers.eip = self.value(op),
            Form::JumpThroughMemory => self.registers.eip = self.load_u32(op)?,
            Form::ThroughSegment => match (whole.mnemonic, self.get(whole, 0)?) {
                (Mnemonic::Call, function) => self.call(function)?,
                (_, to) => self.registers.eip = to,
            },
            Form::JumpIfEqual => {
                self.jump_if(self.registers.flags.zero != op.negated, op.immediate)
            }
            Form::JumpIf => self.jump_if(self.holds(op), op.immediate),
            Form::Loop => self.count_down(whole),
            Form::Call => self.call(self.value(op))?,
            Form::CallThroughMemory => self.call(self.load_u32(op)?)?,
            Form::Return => {
                self.registers.eip = self.pop()?;
                self.registers[Esp] = self.registers[Esp].wrapping_add(op.immediate);
            }
            Form::Invalid => return Err(Trap::Invalid),
            Form::Unsupported => return Err(refusal(whole.mnemonic)),
        }
        Ok(())
    }

    #[inline(never)]
    fn count_down(&mut self, op: &Op) {
        if op.mnemonic == Mnemonic::Jecxz {
            return self.jump_if(self.registers[Ecx] == 0, op.immediate);
        }
        self.registers[Ecx] = self.registers[Ecx].wrapping_sub(1);
        let zero = self.registers.flags.zero;
        let goes_on = op.mnemonic == Mnemonic::Loop || zero == (op.mnemonic == Mnemonic::Loope);
        self.jump_if(goes_on && self.registers[Ecx] != 0, op.immediate);
    }
}

/// Why an instruction that is not interpreted stops the machine.
#[cold]
pub(crate) fn refusal(mnemonic: Mnemonic) -> Trap {
    use Mnemonic::*;
    match mnemonic {
        Int | Int1 | Int3 | Into | Iret | Iretd | Syscall | Sysenter | Sysexit | Sysret | Hlt
        | Cli | Sti | In | Insb | Insw | Insd | Out | Outsb | Outsw | Outsd | Ud0 | Ud1 | Ud2
        | Lgdt | Lidt | Lldt | Ltr | Lmsw | Clts | Invd | Wbinvd | Invlpg | Rdmsr | Wrmsr
        | Rdpmc | Rdrand | Rdseed => Trap::Forbidden,
        _ => Trap::Unsupported,
    }
}
