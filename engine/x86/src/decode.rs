//! Turns an instruction's bytes into the form that is executed.

use iced_x86::{Code, Decoder, DecoderOptions, Instruction, MemorySize, Mnemonic, OpKind};
use iced_x86::{Mnemonic as M, Register as R};

use crate::flags::{Condition, Width};
use crate::registers::{FS_BASE, ZERO};

pub(crate) const LONGEST_INSTRUCTION: usize = 15;

/// What Windows keeps in ES, CS, SS, DS, FS and GS.
const SELECTORS: [u32; 6] = [0x23, 0x1B, 0x23, 0x23, 0x3B, 0];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operand {
    None,
    Dword(u8),
    Word(u8),
    Low(u8),
    High(u8),
    Memory,
    Immediate,
    St(u8),
    Xmm(u8),
}

/// The parts of an address: three slots of the registers and a constant.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Address {
    pub(crate) segment: u8,
    pub(crate) base: u8,
    pub(crate) index: u8,
    pub(crate) shift: u8,
    pub(crate) displacement: u32,
}

/// How an instruction is executed.
///
/// The forms that make up most of compiled code have a variant each, which works on 32 bits. In
/// them a *value* is [`Op::source`] plus [`Op::immediate`], one of which is zero. All others go by
/// their family, and are told apart by their mnemonic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Move,
    Load,
    LoadByte,
    LoadSignedByte,
    LoadWord,
    LoadSignedWord,
    Store,
    StoreByte,
    LoadAddress,
    Push,
    PushMemory,
    Pop,
    Leave,
    Add,
    AddMemory,
    AddToMemory,
    Subtract,
    And,
    Or,
    Xor,
    Increment,
    Decrement,
    Compare,
    CompareWithMemory,
    CompareMemory,
    CompareMemoryByte,
    Test,
    TestByte,
    // These work on the low byte of a register.
    Widen,
    MoveLow,
    LoadLow,
    SetLowIf,
    AndLow,
    XorLow,
    CompareLow,
    LoadFloat,
    PopFloat,
    Nothing,
    SetIf,
    MoveIf,
    Integer,
    String,
    X87,
    Sse,
    // Those from here on end a block.
    Jump,
    JumpThroughMemory,
    /// A call or a jump through memory in the segment FS.
    ThroughSegment,
    JumpIfEqual,
    JumpIf,
    Loop,
    Call,
    CallThroughMemory,
    Return,
    Invalid,
    Unsupported,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Repeat {
    Once,
    WhileEqual,
    WhileUnequal,
}

/// A decoded instruction.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Op {
    pub(crate) form: Form,
    pub(crate) mnemonic: Mnemonic,
    pub(crate) operands: [Operand; 3],
    /// The slot of the first operand, if that is a register.
    pub(crate) target: u8,
    /// The slot of the last operand, if that is a register.
    pub(crate) source: u8,
    /// Of the first operand.
    pub(crate) width: Width,
    /// Of the memory operand, in bytes. Sizes that only the mnemonic needs to know are 16.
    pub(crate) size: u8,
    pub(crate) condition: Condition,
    pub(crate) negated: bool,
    pub(crate) repeat: Repeat,
    pub(crate) address: Address,
    pub(crate) immediate: u32,
    /// Where the instruction is.
    pub(crate) at: u32,
}

/// What the commonest forms need of an [`Op`], in half the room, so that twice as much code stays
/// in the host's caches. Their addresses have no segment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Brief {
    pub(crate) form: Form,
    pub(crate) target: u8,
    pub(crate) source: u8,
    pub(crate) base: u8,
    pub(crate) index: u8,
    pub(crate) shift: u8,
    pub(crate) condition: Condition,
    pub(crate) negated: bool,
    pub(crate) displacement: u32,
    pub(crate) immediate: u32,
}

pub(crate) fn instruction(bytes: &[u8], at: u32) -> Instruction {
    Decoder::with_ip(32, bytes, at.into(), DecoderOptions::NONE).decode()
}

impl Op {
    /// Gives the address after it too.
    pub(crate) fn decode(bytes: &[u8], at: u32) -> (Self, u32) {
        let instruction = instruction(bytes, at);
        let mut op = Self {
            form: Form::Invalid,
            mnemonic: instruction.mnemonic(),
            operands: [Operand::None; 3],
            target: ZERO,
            source: ZERO,
            width: Width::Dword,
            size: size(instruction.memory_size()),
            condition: Condition::Equal,
            negated: false,
            repeat: match (instruction.has_rep_prefix(), instruction.has_repne_prefix()) {
                (true, _) => Repeat::WhileEqual,
                (_, true) => Repeat::WhileUnequal,
                _ => Repeat::Once,
            },
            address: Address { segment: ZERO, base: ZERO, index: ZERO, shift: 0, displacement: 0 },
            immediate: 0,
            at,
        };
        if !instruction.is_invalid() {
            op.form = op.take_operands(&instruction).unwrap_or(Form::Unsupported);
        }
        (op, instruction.next_ip32())
    }

    pub(crate) fn brief(&self) -> Brief {
        let Self { form, target, source, condition, negated, immediate, .. } = *self;
        let Address { base, index, shift, displacement, .. } = self.address;
        Brief {
            form,
            target,
            source,
            base,
            index,
            shift,
            condition,
            negated,
            displacement,
            immediate,
        }
    }

    pub(crate) fn ends_block(&self) -> bool {
        self.form as u8 >= Form::Jump as u8
    }

    fn take_operands(&mut self, instruction: &Instruction) -> Option<Form> {
        if does_nothing(self.mnemonic) {
            return Some(Form::Nothing);
        }
        if is_far_or_narrow(instruction.code()) {
            return None;
        }
        let mut is_string = false;
        for number in 0..instruction.op_count() {
            let operand = match instruction.op_kind(number) {
                OpKind::Register => {
                    let register = instruction.op_register(number);
                    match within(register, R::ES, R::GS) {
                        Some(_) if number == 0 && self.mnemonic != M::Push => return None,
                        Some(segment) => self.constant(SELECTORS[usize::from(segment)]),
                        None => self::register(register)?,
                    }
                }
                OpKind::Memory => {
                    self.address = address(instruction)?;
                    Operand::Memory
                }
                OpKind::MemorySegESI | OpKind::MemoryESEDI => {
                    is_string = true;
                    (segment(instruction)? == ZERO).then_some(Operand::Memory)?
                }
                OpKind::NearBranch32 => self.constant(instruction.near_branch32()),
                // The nesting level of `enter`, which only Pascal needs.
                OpKind::Immediate8_2nd => {
                    (instruction.immediate8_2nd() == 0).then_some(Operand::None)?
                }
                _ => self.constant(instruction.try_immediate(number).ok()? as u32),
            };
            *self.operands.get_mut(number as usize)? = operand;
            self.source = slot(operand);
        }
        self.target = slot(self.operands[0]);
        self.width = self.width_of(self.operands[0]);
        if pushes_word(instruction.code()) {
            self.width = Width::Word;
        }
        Some(if is_string { Form::String } else { self.choose_form() })
    }

    fn constant(&mut self, value: u32) -> Operand {
        self.immediate = value;
        Operand::Immediate
    }

    pub(crate) fn width_of(&self, operand: Operand) -> Width {
        match (operand, self.size) {
            (Operand::Low(_) | Operand::High(_), _) | (Operand::Memory, 1) => Width::Byte,
            (Operand::Word(_), _) | (Operand::Memory, 2) => Width::Word,
            _ => Width::Dword,
        }
    }

    fn choose_form(&mut self) -> Form {
        use Operand::{Dword, Immediate, Low, Memory};
        if let Some((form, condition, negated)) = conditional(self.mnemonic) {
            (self.condition, self.negated) = (condition, negated);
            let is_common = form == Form::JumpIf && condition == Condition::Equal;
            return match (form, self.operands[0]) {
                _ if is_common => Form::JumpIfEqual,
                (Form::SetIf, Low(_)) => Form::SetLowIf,
                _ => form,
            };
        }
        let [first, second, _] = self.operands;
        match (self.mnemonic, first, second, self.size) {
            (M::Jmp | M::Call, ..) if self.address.segment != ZERO => Form::ThroughSegment,
            _ if self.address.segment != ZERO => self.family(),
            (M::Movzx, Dword(_), Low(_), _) => Form::Widen,
            (M::Mov, Low(_), Low(_) | Immediate, _) => Form::MoveLow,
            (M::Mov, Low(_), Memory, _) => Form::LoadLow,
            (M::And, Low(_), Low(_) | Immediate, _) => Form::AndLow,
            (M::Xor, Low(_), Low(_) | Immediate, _) => Form::XorLow,
            (M::Cmp, Low(_), Low(_) | Immediate, _) => Form::CompareLow,
            (M::Mov, Dword(_), Dword(_) | Immediate, _) => Form::Move,
            (M::Mov, Dword(_), Memory, 4) => Form::Load,
            (M::Mov, Memory, Dword(_) | Immediate, 4) => Form::Store,
            (M::Mov, Memory, Low(_) | Immediate, 1) => Form::StoreByte,
            (M::Movzx, Dword(_), Memory, 1) => Form::LoadByte,
            (M::Movzx, Dword(_), Memory, 2) => Form::LoadWord,
            (M::Movsx, Dword(_), Memory, 1) => Form::LoadSignedByte,
            (M::Movsx, Dword(_), Memory, 2) => Form::LoadSignedWord,
            (M::Lea, Dword(_), ..) => Form::LoadAddress,
            (M::Push, Dword(_) | Immediate, ..) if self.width == Width::Dword => Form::Push,
            (M::Push, Memory, _, 4) => Form::PushMemory,
            (M::Pop, Dword(_), ..) => Form::Pop,
            (M::Leave, ..) => Form::Leave,
            (M::Add, Dword(_), Dword(_) | Immediate, _) => Form::Add,
            (M::Add, Dword(_), Memory, _) => Form::AddMemory,
            (M::Add, Memory, _, 4) => Form::AddToMemory,
            (M::Sub, Dword(_), Dword(_) | Immediate, _) => Form::Subtract,
            (M::And, Dword(_), Dword(_) | Immediate, _) => Form::And,
            (M::Or, Dword(_), Dword(_) | Immediate, _) => Form::Or,
            (M::Xor, Dword(_), Dword(_) | Immediate, _) => Form::Xor,
            (M::Inc, Dword(_), ..) => Form::Increment,
            (M::Dec, Dword(_), ..) => Form::Decrement,
            (M::Cmp, Dword(_), Dword(_) | Immediate, _) => Form::Compare,
            (M::Cmp, Dword(_), Memory, _) => Form::CompareWithMemory,
            (M::Cmp, Memory, _, 4) => Form::CompareMemory,
            (M::Cmp, Memory, Low(_) | Immediate, 1) => Form::CompareMemoryByte,
            (M::Test, Dword(_), Dword(_) | Immediate, _) => Form::Test,
            (M::Test, Low(_), Low(_) | Immediate, _) => Form::TestByte,
            (M::Fld, Memory, _, 4) => Form::LoadFloat,
            (M::Fstp, Memory, _, 4) => Form::PopFloat,
            (M::Jmp, Memory, ..) => Form::JumpThroughMemory,
            (M::Jmp, ..) => Form::Jump,
            (M::Call, Memory, ..) => Form::CallThroughMemory,
            (M::Call, ..) => Form::Call,
            (M::Ret, ..) => Form::Return,
            (M::Loop | M::Loope | M::Loopne | M::Jecxz, ..) => Form::Loop,
            _ => self.family(),
        }
    }

    fn family(&self) -> Form {
        match self.mnemonic {
            M::Ldmxcsr | M::Stmxcsr | M::Movnti => Form::Sse,
            M::Cvtss2si | M::Cvtsd2si | M::Cvttss2si | M::Cvttsd2si => Form::Sse,
            _ if self.operands.iter().any(|each| matches!(each, Operand::Xmm(_))) => Form::Sse,
            // Mnemonics are in the order of the alphabet, and all that start with F are the x87's.
            _ if (M::F2xm1..=M::Fyl2xp1).contains(&self.mnemonic) => Form::X87,
            _ => Form::Integer,
        }
    }
}

/// Whether it pushes 16 bits, although its operand does not say so.
fn pushes_word(code: Code) -> bool {
    use Code::*;
    matches!(
        code,
        Push_imm16 | Pushw_imm8 | Pushw_ES | Pushw_CS | Pushw_SS | Pushw_DS | Pushw_FS | Pushw_GS
    )
}

fn does_nothing(mnemonic: Mnemonic) -> bool {
    use Mnemonic::*;
    matches!(
        mnemonic,
        Nop | Reservednop
            | Wait
            | Fnop
            | Pause
            | Endbr32
            | Lfence
            | Mfence
            | Sfence
            | Prefetchnta
            | Prefetcht0
            | Prefetcht1
            | Prefetcht2
            | Prefetchw
    )
}

/// Transfers to another segment, and forms that would cut an address to 16 bits.
fn is_far_or_narrow(code: Code) -> bool {
    use Code::*;
    matches!(
        code,
        Call_m1616
            | Call_m1632
            | Call_rm16
            | Jmp_m1616
            | Jmp_m1632
            | Jmp_rm16
            | Retnw
            | Retnw_imm16
            | Leavew
            | Enterw_imm16_imm8
            | Loop_rel8_32_CX
            | Loope_rel8_32_CX
            | Loopne_rel8_32_CX
            | Jcxz_rel8_32
            | Fldenv_m14byte
            | Fnstenv_m14byte
            | Frstor_m94byte
            | Fnsave_m94byte
    )
}

fn within(register: R, first: R, last: R) -> Option<u8> {
    (first..=last).contains(&register).then(|| (register as usize - first as usize) as u8)
}

fn register(register: R) -> Option<Operand> {
    let among = |first, last| within(register, first, last);
    (among(R::EAX, R::EDI).map(Operand::Dword))
        .or_else(|| among(R::AL, R::BL).map(Operand::Low))
        .or_else(|| among(R::AH, R::BH).map(Operand::High))
        .or_else(|| among(R::AX, R::DI).map(Operand::Word))
        .or_else(|| among(R::ST0, R::ST7).map(Operand::St))
        .or_else(|| among(R::XMM0, R::XMM7).map(Operand::Xmm))
}

fn slot(operand: Operand) -> u8 {
    match operand {
        Operand::Dword(slot) | Operand::Word(slot) | Operand::Low(slot) => slot,
        _ => ZERO,
    }
}

fn segment(instruction: &Instruction) -> Option<u8> {
    match instruction.segment_prefix() {
        _ if instruction.mnemonic() == M::Lea => Some(ZERO),
        R::FS => Some(FS_BASE),
        R::GS => None,
        _ => Some(ZERO),
    }
}

fn address(instruction: &Instruction) -> Option<Address> {
    let slot = |register| match register {
        // Only `xlat` has AL for an index, and adds it by itself.
        R::None | R::AL => Some(ZERO),
        _ => within(register, R::EAX, R::EDI),
    };
    Some(Address {
        segment: segment(instruction)?,
        base: slot(instruction.memory_base())?,
        index: slot(instruction.memory_index())?,
        shift: instruction.memory_index_scale().trailing_zeros() as u8,
        displacement: instruction.memory_displacement32(),
    })
}

fn size(size: MemorySize) -> u8 {
    use MemorySize::*;
    match size {
        UInt8 | Int8 => 1,
        UInt16 | Int16 | WordOffset => 2,
        UInt32 | Int32 | Float32 | DwordOffset => 4,
        UInt64 | Int64 | Float64 | Packed64_Int32 | Packed64_Float32 => 8,
        Float80 | Bcd => 10,
        _ => 16,
    }
}

fn conditional(mnemonic: Mnemonic) -> Option<(Form, Condition, bool)> {
    use Condition::*;
    use Mnemonic::*;
    const FORMS: [Form; 3] = [Form::JumpIf, Form::SetIf, Form::MoveIf];
    const FAMILIES: [(Condition, [Mnemonic; 6]); 8] = [
        (Equal, [Je, Jne, Sete, Setne, Cmove, Cmovne]),
        (Less, [Jl, Jge, Setl, Setge, Cmovl, Cmovge]),
        (LessOrEqual, [Jle, Jg, Setle, Setg, Cmovle, Cmovg]),
        (Below, [Jb, Jae, Setb, Setae, Cmovb, Cmovae]),
        (BelowOrEqual, [Jbe, Ja, Setbe, Seta, Cmovbe, Cmova]),
        (Sign, [Js, Jns, Sets, Setns, Cmovs, Cmovns]),
        (Parity, [Jp, Jnp, Setp, Setnp, Cmovp, Cmovnp]),
        (Overflow, [Jo, Jno, Seto, Setno, Cmovo, Cmovno]),
    ];
    FAMILIES.iter().find_map(|(condition, family)| {
        let place = family.iter().position(|member| *member == mnemonic)?;
        Some((FORMS[place / 2], *condition, place % 2 == 1))
    })
}
