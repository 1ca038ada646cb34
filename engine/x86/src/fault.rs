//! Why the machine stopped.

use std::fmt;

use iced_x86::{Formatter as _, IntelFormatter};

use crate::{Memory, decode};

/// What went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Trap {
    /// This address is not readable.
    #[error("address {0:#010x} cannot be read")]
    Read(u32),
    /// This address is not writable.
    #[error("address {0:#010x} cannot be written")]
    Write(u32),
    /// This address is not executable.
    #[error("there is no code at address {0:#010x}")]
    Execute(u32),
    /// Pages cannot be mapped at this address, as some are taken or past the end.
    #[error("there is no room at address {0:#010x}")]
    NoRoom(u32),
    /// The divisor is zero, or the quotient does not fit.
    #[error("division by zero, or a quotient that is too large")]
    Division,
    /// The bytes are no instruction.
    #[error("these bytes are no instruction")]
    Invalid,
    /// The instruction calls the system, needs privileges or is there to stop the program.
    #[error("the instruction is forbidden")]
    Forbidden,
    /// The instruction is of a family that is not interpreted.
    #[error("the instruction is not supported")]
    Unsupported,
    /// The limit given to [`Machine::run`](crate::Machine::run) is reached.
    #[error("it has used up its instructions")]
    Exhausted,
}

/// A [`Trap`], and the instruction at which it was met.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// What went wrong.
    pub trap: Trap,
    /// The address of the instruction. For a jump to where there is no code, it is the jump's.
    pub address: u32,
    /// Its bytes, or those that follow if they are no instruction.
    pub bytes: Vec<u8>,
}

impl Fault {
    pub(crate) fn new(trap: Trap, address: u32, memory: &Memory) -> Self {
        let (window, available) = memory.code_at(address);
        let instruction = decode::instruction(&window[..available], address);
        let length = if instruction.is_invalid() { available.min(8) } else { instruction.len() };
        Self { trap, address, bytes: window[..length].to_vec() }
    }

    /// The bytes in hexadecimal and, if they are an instruction, its text: `f7 f1 (div ecx)`.
    pub fn instruction(&self) -> String {
        let bytes: Vec<_> = self.bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        let instruction = decode::instruction(&self.bytes, self.address);
        if instruction.is_invalid() {
            return bytes.join(" ");
        }
        let mut text = String::new();
        IntelFormatter::new().format(&instruction, &mut text);
        format!("{} ({text})", bytes.join(" "))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, at {:#010x}", self.trap, self.address)?;
        if self.bytes.is_empty() { Ok(()) } else { write!(f, ": {}", self.instruction()) }
    }
}

impl std::error::Error for Fault {}
