//! Why a module cannot go on.

use adit_x86::Trap;

pub(crate) type Outcome<T = ()> = Result<T, Stop>;

#[derive(Debug)]
pub(crate) struct Stop {
    pub(crate) message: String,
    /// Whether the message says yet where in the module this happened.
    pub(crate) has_place: bool,
}

impl From<String> for Stop {
    fn from(message: String) -> Self {
        Self { message, has_place: false }
    }
}

impl From<&str> for Stop {
    fn from(message: &str) -> Self {
        message.to_owned().into()
    }
}

impl From<Trap> for Stop {
    fn from(trap: Trap) -> Self {
        cause(trap).into()
    }
}

pub(crate) fn cause(trap: Trap) -> String {
    use crate::layout::{GRANULE, STACK};
    match trap {
        Trap::Exhausted => {
            format!(
                "it ran {} million instructions without returning",
                crate::MOST_INSTRUCTIONS / 1_000_000
            )
        }
        Trap::Read(address) | Trap::Write(address)
            if (STACK.start - GRANULE..STACK.start).contains(&address) =>
        {
            "its stack has overflowed".to_owned()
        }
        _ => trap.to_string(),
    }
}
