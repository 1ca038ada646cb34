//! The processor. The input is both its code and its data, and it goes on after each fault.
#![no_main]

use adit_x86::Register::{Eax, Ebp, Ebx, Ecx, Edi, Edx, Esi, Esp};
use adit_x86::{Access, Machine};

const CODE: u32 = 0x1_0000;
const DATA: u32 = 0x2_0000;
const SIZE: u32 = 0x4000;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let bytes = &bytes[..bytes.len().min(SIZE as usize)];
    let mut machine = Machine::default();
    for (address, access) in [(CODE, Access::EXECUTE), (DATA, Access::EXECUTE | Access::WRITE)] {
        machine.memory.map(address, SIZE, Access::READ | access).unwrap();
        machine.memory.patch(address, bytes).unwrap();
    }
    machine.registers.eip = CODE;
    for _ in 0..50 {
        for (place, register) in (0..).zip([Eax, Ecx, Edx, Ebx, Esi, Edi, Ebp, Esp]) {
            machine.registers[register] = DATA + 64 * place;
        }
        let limit = machine.executed + 1000;
        let fault = machine.run(limit).expect_err("there is no gate");
        assert!(machine.executed <= limit + 64 && !fault.to_string().is_empty());
        machine.registers.eip = fault.address.wrapping_add(fault.bytes.len() as u32);
    }
});
