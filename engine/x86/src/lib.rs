//! An interpreter of 32-bit x86 user code: integer, x87, SSE and SSE2 instructions.
//!
//! A [`Machine`] can touch nothing but its [`Memory`]. Its only way out is to jump into a page
//! that is mapped as a [gate](Access::GATE), at which [`Machine::run`] returns. Results are the
//! same on every host.
//!
//! ```
//! use adit_x86::{Access, Machine, Register};
//!
//! let mut machine = Machine::default();
//! machine.memory.map(0x1_0000, 4096, Access::READ | Access::EXECUTE)?;
//! machine.memory.map(0x2_0000, 4096, Access::GATE)?;
//! // imul eax, ecx, 7; jmp edx
//! machine.memory.patch(0x1_0000, &[0x6B, 0xC1, 7, 0xFF, 0xE2])?;
//! machine.registers[Register::Ecx] = 6;
//! machine.registers[Register::Edx] = 0x2_0000;
//! machine.registers.eip = 0x1_0000;
//! assert_eq!(machine.run(1000)?, 0x2_0000);
//! assert_eq!(machine.registers[Register::Eax], 42);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Where it differs from a processor
//!
//! - The x87's registers hold `f64`s. At 53 or 24 bits of precision, arithmetic gives the same
//!   bits short of overflow and underflow; 64 bits are taken for 53. Sines, logarithms and the
//!   like can differ in the last place.
//! - Floating-point exceptions are always masked. The x87 records invalid operations, division by
//!   zero and stack faults; SSE records nothing, and never flushes to zero.
//! - There is no MMX, 16-bit addressing, far transfer or loading of segment registers.

mod cache;
mod decode;
mod fault;
mod flags;
mod float;
mod integer;
mod machine;
mod memory;
mod registers;
mod sse;
mod strings;
mod x87;

pub use fault::{Fault, Trap};
pub use machine::Machine;
pub use memory::{Access, Memory, PAGE_SIZE};
pub use registers::{Register, Registers};
