//! One instruction with random operands, and the code that loads and stores all state around it.

use std::ops::Range;

use fastrand::Rng;
use iced_x86::Mnemonic::{self, *};
use iced_x86::{Decoder, DecoderOptions, Instruction, MemorySize, OpKind, Register};

/// A case's state is a block of memory: the image of `fxsave`, and then these.
pub(crate) const BLOCK: usize = 1024;
pub(crate) const RING: usize = 32;
pub(crate) const XMM: Range<usize> = 160..288;
/// What `pushad` pushes, which the flags follow.
pub(crate) const GENERAL: usize = 512;
pub(crate) const FLAGS: usize = 544;
const FINAL_ESP: usize = 548;
const FELL_THROUGH: usize = 552;
const OPERAND: usize = 704;
const STACK: usize = 944;
const ESP: usize = 4;
const PROLOGUE_SIZE: u32 = 19;
const MARK_SIZE: u32 = 7;

pub(crate) struct Case {
    pub(crate) instruction: Instruction,
    pub(crate) code: Vec<u8>,
    pub(crate) block: [u8; BLOCK],
    /// Where in the block its memory operand is.
    pub(crate) operand: usize,
    /// ECX before it.
    pub(crate) count: u32,
}

pub(crate) fn decoder(bytes: &[u8]) -> Decoder<'_> {
    Decoder::new(32, bytes, DecoderOptions::NONE)
}

pub(crate) fn kinds(instruction: &Instruction) -> Vec<OpKind> {
    (0..instruction.op_count()).map(|operand| instruction.op_kind(operand)).collect()
}

pub(crate) fn is_string(instruction: &Instruction) -> bool {
    kinds(instruction).iter().any(|it| matches!(it, OpKind::MemorySegESI | OpKind::MemoryESEDI))
}

/// Those that a processor works out to 64 bits, whatever its precision.
pub(crate) fn is_inexact(mnemonic: Mnemonic) -> bool {
    matches!(mnemonic, Fsin | Fcos | Fsincos | Fptan | Fpatan | F2xm1 | Fyl2x | Fyl2xp1)
}

fn integer(random: &mut Rng) -> u32 {
    const EDGES: [u32; 8] = [0, 1, 0x80, 0x100, 0x8000, 0x1_0000, 0x8000_0000, 32];
    match random.u8(..4) {
        0 => EDGES[random.usize(..8)].wrapping_add_signed(random.i32(-1..=1)),
        1 => (random.i32(..) >> random.u32(..32)) as u32,
        _ => random.u32(..),
    }
}

fn double(random: &mut Rng, with_nans: bool) -> f64 {
    const EDGES: [f64; 9] = [0.0, 0.0, 1.0, 0.5, 1.5, 2.5, 32768.0, 2147483648.0, f64::INFINITY];
    let magnitude = match random.u8(..12) {
        0 if with_nans => f64::from_bits(0x7FF << 52 | random.u64(1..1 << 23) << 29),
        1..=3 => EDGES[random.usize(..EDGES.len())],
        4 => f64::from(random.u16(..)) / 4.0,
        _ => f64::from_bits(random.u64(1008..1050) << 52 | random.u64(..1 << 52)),
    };
    if random.bool() { -magnitude } else { magnitude }
}

fn single(random: &mut Rng, with_nans: bool) -> u32 {
    match random.u8(..12) {
        0 if with_nans => 0x7F80_0000 | random.u32(..),
        1 => random.u32(..) & !0x0080_0000,
        _ => (double(random, false) as f32).to_bits(),
    }
}

fn extended(value: f64) -> [u8; 10] {
    let bits = value.to_bits();
    let (exponent, significand) = match bits >> 52 & 0x7FF {
        0 => (0, 0),
        0x7FF => (0x7FFF, 1 << 63 | bits << 11),
        exponent => (exponent + 16383 - 1023, 1 << 63 | bits << 11),
    };
    let all = u128::from(bits >> 63 << 15 | exponent) << 64 | u128::from(significand);
    all.to_le_bytes()[..10].try_into().unwrap()
}

fn vector(random: &mut Rng, mnemonic: Mnemonic) -> Vec<u8> {
    let name = format!("{mnemonic:?}");
    let reads =
        |kinds: [&str; 2]| kinds.iter().any(|kind| name.split('2').next().unwrap().ends_with(kind));
    if reads(["sd", "pd"]) && !name.starts_with('P') {
        (0..2).flat_map(|_| double(random, true).to_le_bytes()).collect()
    } else if reads(["ss", "ps"]) {
        (0..4).flat_map(|_| single(random, true).to_le_bytes()).collect()
    } else if random.u8(..4) == 0 {
        random.u128(..70).to_le_bytes().into()
    } else {
        (0..4).flat_map(|_| integer(random).to_le_bytes()).collect()
    }
}

fn control_word(random: &mut Rng) -> u16 {
    [0x27F, 0x27F, 0x7F][random.usize(..3)] | random.u16(..4) << 10
}

fn number(register: Register) -> Option<usize> {
    let after =
        |first: Register| (register as usize).checked_sub(first as usize).filter(|n| *n < 8);
    after(Register::EAX).or(after(Register::AX))
}

impl Case {
    /// `start` is an instruction's first bytes. The code and the block will be at these addresses.
    pub(crate) fn new(start: &[u8], code_at: u32, block_at: u32, random: &mut Rng) -> Self {
        let mut bytes = start.to_vec();
        bytes.extend((0..4).flat_map(|_| integer(random).to_le_bytes()));
        let instruction = decoder(&bytes).decode();
        bytes.truncate(instruction.len());
        let mut case =
            Self { instruction, code: bytes, block: [0; BLOCK], operand: OPERAND, count: 0 };
        for at in (GENERAL..BLOCK).step_by(4) {
            case.put(at, &integer(random).to_le_bytes());
        }
        case.put(FLAGS, &(random.u32(..) & 0xCD5).to_le_bytes());
        case.fill_floats(random);
        let landing = code_at + PROLOGUE_SIZE + instruction.len() as u32 + MARK_SIZE;
        case.aim(block_at, landing, random);
        case.instruction = decoder(&case.code).decode();
        let at = |offset: usize| (block_at + offset as u32).to_le_bytes();
        case.code = [
            // fxrstor; mov esp; popad; popfd; mov esp
            &[0x0F, 0xAE, 0x0D][..],
            &at(0),
            &[0xBC],
            &at(GENERAL),
            &[0x61, 0x9D, 0xBC],
            &at(STACK),
            &case.code,
            // mov byte [mark], 1; mov [final], esp; mov esp; pushfd; pushad; fxsave
            &[0xC6, 0x05],
            &at(FELL_THROUGH),
            &[1, 0x89, 0x25],
            &at(FINAL_ESP),
            &[0xBC],
            &at(FLAGS + 4),
            &[0x9C, 0x60, 0x0F, 0xAE, 0x05],
            &at(0),
        ]
        .concat();
        case
    }

    fn put(&mut self, at: usize, bytes: &[u8]) {
        self.block[at..][..bytes.len()].copy_from_slice(bytes);
    }

    fn fill_floats(&mut self, random: &mut Rng) {
        let mnemonic = self.instruction.mnemonic();
        // NaNs are not mixed with empty registers, where they may differ in their payload.
        let (is_sound, top) = (random.u8(..6) != 0, random.u8(..8));
        let pushes = matches!(mnemonic, Fild | Fsincos | Fptan | Fxtract)
            || format!("{mnemonic:?}").starts_with("Fld");
        let full = if is_sound { 0xFF >> u8::from(pushes) } else { random.u8(..) };
        let control = if is_inexact(mnemonic) { 0x27F } else { control_word(random) };
        self.put(0, &control.to_le_bytes());
        self.put(2, &(u16::from(top) << 11 | random.u16(..) & 0x4700).to_le_bytes());
        self.put(4, &[full.rotate_left(top.into())]);
        self.put(24, &(0x1F80 | random.u32(..4) << 13).to_le_bytes());
        for depth in 0..8 {
            let value = match (mnemonic, depth, double(random, is_sound)) {
                (F2xm1, 0, _) => random.f64() * 2.0 - 1.0,
                (Fyl2xp1, 0, _) => random.f64() * 0.5 - 0.25,
                // Processors reduce large angles with only 66 bits of pi.
                (Fsin | Fcos | Fsincos | Fptan, 0, value) if value.is_finite() => value % 1000.0,
                (Fscale, 1, value) if value.is_finite() => value % 200.0,
                (.., value) => value,
            };
            self.put(RING + 16 * depth, &extended(value));
            self.put(XMM.start + 16 * depth, &vector(random, mnemonic));
        }
        let is_sse = (0..2).any(|operand| self.instruction.op_register(operand) >= Register::XMM0);
        let is_x87 = self.instruction.op_count() == 1;
        self.operand += if is_sse { 0 } else { random.usize(..8) };
        let operand: Vec<u8> = match (mnemonic, self.instruction.memory_size()) {
            (Fldcw, _) => control_word(random).to_le_bytes().into(),
            (Ldmxcsr, _) => (0x1F80 | random.u32(..4) << 13).to_le_bytes().into(),
            (Fldenv | Frstor, _) => {
                let words =
                    [control_word(random), random.u16(..) & 0x7F00, random.u16(..), 0, 0, 0, 0];
                let environment = words.into_iter().flat_map(|word| u32::from(word).to_le_bytes());
                environment.chain((0..8).flat_map(|_| extended(double(random, true)))).collect()
            }
            (_, MemorySize::Float32) => single(random, is_sound).to_le_bytes().into(),
            (_, MemorySize::Float64) if is_x87 => double(random, is_sound).to_le_bytes().into(),
            (_, MemorySize::Float80) => extended(double(random, true)).into(),
            _ => vector(random, mnemonic),
        };
        self.put(self.operand, &operand);
    }

    /// Points the instruction's addresses into the block, and its jump at `landing`.
    fn aim(&mut self, block_at: u32, landing: u32, random: &mut Rng) {
        let (instruction, kinds) = (self.instruction, kinds(&self.instruction));
        let (operand, stack) = (block_at + self.operand as u32, block_at + STACK as u32);
        let mut general = [(); 8].map(|()| integer(random));
        let named = |operand| number(instruction.op_register(operand));
        let offsets = {
            let mut decoder = decoder(&self.code);
            let instruction = decoder.decode();
            decoder.get_constant_offsets(&instruction)
        };
        match instruction.mnemonic() {
            _ if is_string(&instruction) => {
                (general[1], general[6], general[7]) =
                    (random.u32(..9), operand, operand + random.u32(..40));
                if random.bool() {
                    general[0] = 0;
                    self.block[OPERAND - 12..OPERAND + 48].fill(0);
                }
            }
            _ if kinds == [OpKind::NearBranch32] => {
                let size = offsets.immediate_size();
                self.code[offsets.immediate_offset()..]
                    .copy_from_slice(&MARK_SIZE.to_le_bytes()[..size]);
                general[1] = random.u32(..3);
            }
            Call | Jmp | Ret => {
                self.put(self.operand, &landing.to_le_bytes());
                self.put(STACK, &landing.to_le_bytes());
                named(0).into_iter().for_each(|register| general[register] = landing);
            }
            Bt | Bts | Btr | Btc if kinds == [OpKind::Memory, OpKind::Register] => {
                general[named(1).unwrap()] = random.i32(-500..500) as u32;
            }
            Cmpxchg | Cmpxchg8b if random.bool() => {
                self.put(
                    self.operand,
                    [general[0], general[2]].map(u32::to_le_bytes).as_flattened(),
                );
            }
            Popf | Popfd => self.put(STACK, &(random.u32(..) & 0x20_0CD5).to_le_bytes()),
            Enter => self.code[offsets.immediate_offset() + 1..].fill(0),
            Leave => general[5] = stack - 8,
            Xlatb => general[3] = operand,
            _ => {}
        }
        general[ESP] = stack;
        if kinds.contains(&OpKind::Memory) && offsets.displacement_size() == 4 {
            let value = |register| number(register).map_or(0, |number| general[number]);
            let index =
                value(instruction.memory_index()).wrapping_mul(instruction.memory_index_scale());
            let rest = operand.wrapping_sub(value(instruction.memory_base())).wrapping_sub(index);
            self.code[offsets.displacement_offset()..][..4].copy_from_slice(&rest.to_le_bytes());
        }
        self.count = general[1];
        general.reverse();
        self.put(GENERAL, general.map(u32::to_le_bytes).as_flattened());
    }
}
