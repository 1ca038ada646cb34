//! Every form of instruction, run with the same operands here and on the real processor.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::PermissionsExt;

use adit_x86::{Access, Machine, Trap};
use iced_x86::Mnemonic::{self, *};
use iced_x86::{Code, Instruction, OpKind, Register};

use crate::cases::{self, BLOCK, Case, FLAGS, GENERAL, RING, XMM};

/// `ADIT_X86_CASES` asks for more.
const CASES_PER_FORM: usize = 40;
const CASES_PER_PROGRAM: usize = 8192;
const BASE: u32 = 0x1000_0000;
const HEADER_SIZE: u32 = 0x54;
const BLOCKS: u32 = BASE + (1 << 20);
const GATE: u32 = 0x2000_0000;

const CF: u32 = 1;
const PF: u32 = 4;
const AF: u32 = 0x10;
const ZF: u32 = 0x40;
const SF: u32 = 0x80;
const OF: u32 = 0x800;

/// An encoding, whether it has a memory operand, and the prefix that repeats it.
type Form = (Code, bool, &'static [u8]);

/// It depends on the machine, would reach outside its block, or is run by every case anyway.
fn is_left_out(instruction: &Instruction) -> bool {
    let is_segment = |n| (Register::ES..=Register::GS).contains(&instruction.op_register(n));
    let is_bit_test = matches!(instruction.mnemonic(), Bt | Bts | Btr | Btc);
    (0..2).any(is_segment)
        || is_bit_test && matches!(instruction.op1_register(), Register::SP | Register::ESP)
        || matches!(instruction.mnemonic(), Cpuid | Rdtsc | Xgetbv | Reservednop | Fxsave | Fxrstor)
        || matches!(instruction.mnemonic(), Rcpss | Rcpps | Rsqrtss | Rsqrtps)
}

/// The first bytes of every instruction with a one-byte or two-byte opcode.
fn forms() -> BTreeMap<Form, Vec<Vec<u8>>> {
    const PREFIXES: [&[u8]; 6] = [&[], &[0x66], &[0xF2], &[0xF3], &[0x66, 0xF2], &[0x66, 0xF3]];
    const NO_OPCODES: [u8; 12] =
        [0x0F, 0x26, 0x2E, 0x36, 0x3E, 0x64, 0x65, 0x66, 0x67, 0xF0, 0xF2, 0xF3];
    let plain = (0..=255).filter(|byte| !NO_OPCODES.contains(byte)).map(|byte| vec![byte]);
    let escaped =
        (0..=255).filter(|byte| ![0x38, 0x3A].contains(byte)).map(|byte| vec![0x0F, byte]);
    let mut forms = BTreeMap::<_, Vec<_>>::new();
    for opcode in plain.chain(escaped) {
        for (prefix, next) in
            PREFIXES.into_iter().flat_map(|p| (0..=255).map(move |next| (p, next)))
        {
            let start = [prefix, &opcode, &[next]].concat();
            let instruction = cases::decoder(&[&start[..], &[0; 12]].concat()).decode();
            let has_memory = cases::kinds(&instruction).contains(&OpKind::Memory);
            let can_aim = instruction.memory_displ_size() == 4 || instruction.mnemonic() == Xlatb;
            // On AMD's processors, a prefix that repeats changes the condition of these.
            let is_by_maker = matches!(instruction.mnemonic(), Loope | Loopne)
                && (instruction.has_rep_prefix() || instruction.has_repne_prefix());
            let is_fit = !(instruction.is_invalid() || is_left_out(&instruction) || is_by_maker);
            if is_fit && (can_aim || !has_memory) {
                let repeat = if cases::is_string(&instruction) { prefix } else { &[] };
                forms.entry((instruction.code(), has_memory, repeat)).or_default().push(start);
            }
        }
    }
    forms
}

/// A Linux program that runs `code` and then prints `blocks`.
fn program(code: &[u8], blocks: &[u8]) -> Vec<u8> {
    let size = BLOCKS - BASE + blocks.len() as u32;
    let header =
        [0x464C_457F, 0x01_0101, 0, 0, 0x3_0002, 1, BASE + HEADER_SIZE, 52, 0, 0, 0x20_0034, 1, 0];
    let segment = [1, 0, BASE, BASE, size, size, 7, 4096];
    let mut file: Vec<u8> = header.into_iter().chain(segment).flat_map(u32::to_le_bytes).collect();
    file.extend(code);
    for arguments in [[4, BLOCKS, blocks.len() as u32, 1], [1, 0, 0, 0]] {
        for (opcode, value) in (0xB8..).zip(arguments) {
            file.push(opcode);
            file.extend(value.to_le_bytes());
        }
        file.extend([0xCD, 0x80]);
    }
    file.resize((BLOCKS - BASE) as usize, 0);
    [&file, blocks].concat()
}

fn undefined_flags(case: &Case) -> u32 {
    let instruction = &case.instruction;
    let last = instruction.op_count().saturating_sub(1);
    let count = instruction.try_immediate(last).map_or(case.count, |count| count as u32) & 31;
    let code = format!("{:?}", instruction.code());
    let bits = [8, 16].into_iter().find(|bits| code.contains(&format!("_rm{bits}_"))).unwrap_or(32);
    let overflow = if count > 1 { OF } else { 0 };
    match instruction.mnemonic() {
        Shl | Sal | Shr | Sar | Shld | Shrd if count == 0 => 0,
        Shl | Sal | Shr if count >= bits => AF | OF | CF,
        Shl | Sal | Shr | Sar | Shld | Shrd => AF | overflow,
        Rol | Ror | Rcl | Rcr => overflow,
        And | Or | Xor | Test => AF,
        Mul | Imul => SF | ZF | AF | PF,
        Div | Idiv => CF | PF | AF | ZF | SF | OF,
        Bsf | Bsr => CF | PF | AF | SF | OF,
        Bt | Bts | Btr | Btc | Tzcnt | Lzcnt => PF | AF | SF | OF,
        Daa | Das => OF,
        Aaa | Aas => PF | ZF | SF | OF,
        Aam | Aad => CF | AF | OF,
        _ => 0,
    }
}

fn is_undefined(case: &Case) -> bool {
    let by_cl = matches!(case.instruction.code(), Code::Shld_rm16_r16_CL | Code::Shrd_rm16_r16_CL);
    match case.instruction.code() {
        Code::Shld_rm16_r16_imm8 | Code::Shrd_rm16_r16_imm8 => {
            case.instruction.immediate8() & 31 > 15
        }
        _ => by_cl && case.count & 31 > 15,
    }
}

/// The bits of the x87's status that must agree: the top, three exceptions, and those conditions
/// that the instruction defines.
fn defined_status(mnemonic: Mnemonic, result: f64) -> u32 {
    0x3845
        | match mnemonic {
            Fcom | Fcomp | Fcompp | Fucom | Fucomp | Fucompp | Ficom | Ficomp | Ftst => 0x4500,
            Fprem | Fprem1 if result.is_nan() => 0x400,
            Fxam | Fprem | Fprem1 | Fldenv | Frstor | Fninit => 0x4700,
            Fsin | Fcos | Fsincos | Fptan if !result.is_nan() => 0x400,
            _ => 0,
        }
}

fn stack_register(block: &[u8], depth: usize) -> (u128, f64) {
    let bits =
        u128::from_le_bytes(block[RING + 16 * depth..][..16].try_into().unwrap()) % (1 << 80);
    let magnitude = match (bits >> 64) as i32 & 0x7FFF {
        0x7FFF => f64::from_bits(0x7FF << 52 | (bits as u64) << 1 >> 12),
        exponent => bits as u64 as f64 * 2f64.powi(exponent - 16383 - 63),
    };
    (bits, if bits >> 79 == 1 { -magnitude } else { magnitude })
}

/// The first thing in which the two blocks disagree.
fn difference(case: &Case, ours: &[u8], real: &[u8]) -> Option<String> {
    let mnemonic = case.instruction.mnemonic();
    let word = |block: &[u8], at: usize| u32::from_le_bytes(block[at..][..4].try_into().unwrap());
    let mask = |at: usize| match at {
        0 => 0xFFFF | defined_status(mnemonic, stack_register(real, 0).1) << 16,
        4 => 0xFF,
        24 => !0x3F,
        FLAGS => !undefined_flags(case),
        _ if matches!(mnemonic, Fnstenv | Fnsave)
            && (case.operand + 9..case.operand + 28).contains(&at) =>
        {
            0
        }
        _ => u32::MAX,
    };
    let mut places =
        [0, 4, 24].into_iter().chain(XMM.step_by(4)).chain((GENERAL..BLOCK).step_by(4));
    if let Some(at) = places.find(|&at| (word(ours, at) ^ word(real, at)) & mask(at) != 0) {
        let [before, ours, real] = [&case.block[..], ours, real].map(|block| word(block, at));
        return Some(format!("offset {at}: {before:#x} became {ours:#x}, not {real:#x}"));
    }
    let top = usize::from(real[3] >> 3 & 7);
    (0..8).filter(|depth| real[4] >> ((top + depth) % 8) & 1 == 1).find_map(|depth| {
        let [ours, real] = [ours, real].map(|block| stack_register(block, depth));
        let is_constant = matches!(mnemonic, Fldpi | Fldl2e | Fldl2t | Fldlg2 | Fldln2);
        let is_close = cases::is_inexact(mnemonic) && (ours.1 / real.1 - 1.0).abs() < 1e-14;
        let agrees = ours.0 == real.0 || is_close || is_constant && ours.1 == real.1;
        (!agrees).then(|| format!("ST{depth} is {ours:x?}, not {real:x?}"))
    })
}

/// Cases that the interpreter has run, and the program that will run them on the processor.
struct Batch {
    machine: Machine,
    code: Vec<u8>,
    cases: Vec<Case>,
}

impl Batch {
    fn new() -> Self {
        let mut machine = Machine::default();
        let blocks_size = (CASES_PER_PROGRAM * BLOCK) as u32;
        machine.memory.map(BASE, BLOCKS - BASE, Access::READ | Access::EXECUTE).unwrap();
        machine.memory.map(BLOCKS, blocks_size, Access::READ | Access::WRITE).unwrap();
        machine.memory.map(GATE, 1, Access::GATE).unwrap();
        Self { machine, code: Vec::new(), cases: Vec::new() }
    }

    fn try_case(&mut self, start: &[u8], random: &mut fastrand::Rng) -> Result<(), Trap> {
        let code_at = BASE + HEADER_SIZE + self.code.len() as u32;
        let block_at = BLOCKS + (self.cases.len() * BLOCK) as u32;
        let case = Case::new(start, code_at, block_at, random);
        let leave = GATE - (code_at + case.code.len() as u32 + 5);
        self.machine
            .memory
            .patch(code_at, &[&case.code[..], &[0xE9], &leave.to_le_bytes()].concat())?;
        self.machine.memory.write_from(block_at, &case.block)?;
        self.machine.registers.eip = code_at;
        self.machine.run(self.machine.executed + 100).map_err(|fault| fault.trap)?;
        if !is_undefined(&case) {
            self.code.extend(&case.code);
            self.cases.push(case);
        }
        Ok(())
    }

    fn compare(self, differences: &mut BTreeMap<Code, String>) -> Option<()> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("cases");
        let blocks: Vec<u8> = self.cases.iter().flat_map(|case| case.block).collect();
        std::fs::write(&path, program(&self.code, &blocks)).unwrap();
        std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o700)).unwrap();
        let (real, mut ours) = (crate::run_natively(&path)?, blocks);
        self.machine.memory.read_into(BLOCKS, &mut ours).unwrap();
        assert_eq!(real.len(), ours.len());
        for ((case, ours), real) in
            self.cases.iter().zip(ours.chunks(BLOCK)).zip(real.chunks(BLOCK))
        {
            if let Some(difference) = difference(case, ours, real) {
                let stack = [0, 1].map(|depth| stack_register(&case.block, depth).1);
                let (instruction, state) = (case.instruction, &case.block[..5]);
                let text = format!("{instruction}: {difference}; x87 {state:02x?} {stack:?}");
                differences.insert(instruction.code(), text);
            }
        }
        Some(())
    }
}

#[test]
fn every_form_agrees_with_the_processor() {
    let rounds = std::env::var("ADIT_X86_CASES").map_or(CASES_PER_FORM, |n| n.parse().unwrap());
    let (mut random, mut batch) = (fastrand::Rng::with_seed(86), Batch::new());
    let (mut differences, mut compared, mut total) = (BTreeMap::new(), BTreeSet::new(), 0);
    for (form, starts) in forms() {
        for _ in 0..rounds {
            match batch.try_case(&starts[random.usize(..starts.len())], &mut random) {
                Ok(()) => {
                    compared.insert(form);
                    total += 1;
                }
                Err(Trap::Forbidden | Trap::Unsupported) => break,
                // A division that overflows, or a jump to ESP.
                Err(_) => {}
            }
            if batch.cases.len() == CASES_PER_PROGRAM {
                let full = std::mem::replace(&mut batch, Batch::new());
                let Some(()) = full.compare(&mut differences) else { return };
            }
        }
    }
    let Some(()) = batch.compare(&mut differences) else { return };
    println!("{total} cases of {} forms", compared.len());
    let differences: Vec<_> = differences.into_values().collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    assert!(compared.len() >= 1300, "only {} forms are interpreted", compared.len());
}
