//! What the machine refuses, and how it says so.

use adit_x86::{Access, Fault, Machine, Register, Trap};

const CODE: u32 = 0x1_0000;
const DATA: u32 = 0x2_0000;
const GATE: u32 = 0x3_0000;

fn machine(code: &[u8], access: Access) -> Machine {
    let mut machine = Machine::default();
    machine.memory.map(CODE, 4096, Access::READ | access).unwrap();
    machine.memory.map(DATA, 8192, Access::READ | Access::WRITE).unwrap();
    machine.memory.map(GATE, 4096, Access::GATE).unwrap();
    machine.memory.patch(CODE, code).unwrap();
    (machine.registers.eip, machine.registers[Register::Esp]) = (CODE, DATA + 4096);
    machine.push(GATE).unwrap();
    machine
}

fn fault(code: &[u8]) -> Fault {
    machine(code, Access::EXECUTE).run(1000).unwrap_err()
}

#[test]
fn a_fault_names_the_cause_the_address_and_the_bytes() {
    assert_eq!(
        fault(&[0x90, 0x8B, 0x40, 0x08]).to_string(),
        "address 0x00000008 cannot be read, at 0x00010001: 8b 40 08 (mov eax,[eax+8])"
    );
}

#[test]
fn each_kind_of_wrong_step_is_trapped() {
    let cases: [(&[u8], Trap); 12] = [
        (&[0xA3, 0, 0, 1, 0], Trap::Write(CODE)),
        (&[0xA1, 0xFE, 0x1F, 2, 0], Trap::Read(DATA + 8192)),
        (&[0xA1, 0xFE, 0xFF, 0xFF, 0xFF], Trap::Read(0xFFFF_FFFE)),
        (&[0xA1, 0, 0, 3, 0], Trap::Read(GATE)),
        (&[0xFF, 0xE4], Trap::Execute(DATA + 4092)),
        (&[0xF7, 0xF1], Trap::Division),
        // The most negative number over -1.
        (&[0xBA, 0, 0, 0, 0x80, 0x49, 0xF7, 0xF9], Trap::Division),
        (&[0xCD, 0x2E], Trap::Forbidden),
        (&[0x0F, 0x34], Trap::Forbidden),
        (&[0x0F, 0x6F, 0xC1], Trap::Unsupported),
        (&[0xFF, 0xFF], Trap::Invalid),
        (&[0xEB, 0xFE], Trap::Exhausted),
    ];
    for (code, trap) in cases {
        assert_eq!(fault(code).trap, trap, "{code:02x?}");
    }
}

#[test]
fn the_largest_quotients_are_not_trapped() {
    // mov eax, 0x80000000; cdq; inc ecx; idiv ecx; or eax, -1; div ecx; ret
    let code = [0xB8, 0, 0, 0, 0x80, 0x99, 0x41, 0xF7, 0xF9, 0x83, 0xC8, 0xFF, 0xF7, 0xF1, 0xC3];
    let mut machine = machine(&code, Access::EXECUTE);
    assert_eq!(machine.run(100), Ok(GATE));
    assert_eq!((machine.registers[Register::Eax], machine.executed), (u32::MAX, 7));
}

#[test]
fn each_round_of_a_repeat_counts() {
    // mov edi, DATA; dec ecx; rep stosb
    let mut machine = machine(&[0xBF, 0, 0, 2, 0, 0x49, 0xF3, 0xAA, 0xC3], Access::EXECUTE);
    assert_eq!(machine.run(1000).unwrap_err().trap, Trap::Exhausted);
    assert!((990..1000).contains(&(machine.registers[Register::Edi] - DATA)));
}

#[test]
fn code_that_changes_is_decoded_again() {
    // again: mov al, 1; inc byte [again + 1]; cmp al, 5; jne again; ret
    let code = [0xB0, 1, 0xFE, 0x05, 1, 0, 1, 0, 0x3C, 5, 0x75, 0xF4, 0xC3];
    assert_eq!(machine(&code, Access::EXECUTE | Access::WRITE).run(100), Ok(GATE));

    let mut machine = machine(&[0xEB, 0xFE], Access::EXECUTE);
    assert_eq!(machine.run(10).unwrap_err().trap, Trap::Exhausted);
    machine.memory.protect(CODE, 1, Access::WRITE);
    assert_eq!(machine.run(20).unwrap_err().trap, Trap::Execute(CODE));
    machine.memory.write(CODE, [0xC3]).unwrap();
    machine.memory.protect(CODE, 1, Access::EXECUTE);
    assert_eq!(machine.run(20), Ok(GATE));
}

#[test]
fn random_code_ends_without_a_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut machine = machine(&[], Access::EXECUTE);
    for _ in 0..25 {
        let mut bytes = [0; 4096];
        for address in [CODE, DATA] {
            random.fill(&mut bytes);
            machine.memory.patch(address, &bytes).unwrap();
        }
        for start in CODE..CODE + 4096 {
            use Register::*;
            for register in [Eax, Ecx, Edx, Ebx, Esp, Ebp, Esi, Edi] {
                machine.registers[register] = DATA + random.u32(..4096);
            }
            machine.registers.eip = start;
            let limit = machine.executed + 200;
            _ = machine.run(limit);
            assert!(machine.executed <= limit + 64);
        }
    }
}
