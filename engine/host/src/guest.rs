//! A module's memory, as the host sees it.

use adit_script::Bytes;

/// The sizes, layouts and calling convention that a module was built for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Abi {
    /// The open-source port on x86-64.
    Port64,
    /// The game on 32-bit Windows.
    Win32,
}

impl Abi {
    /// What `InitializeDLL` is given. Real modules refuse to start with any other value.
    pub fn checksum(self) -> u32 {
        self.pick([0x8788_CE2B, 0x8788_8D9B])
    }

    /// The bytes in a pointer.
    pub fn pointer_size(self) -> usize {
        self.pick([8, 4])
    }

    pub(crate) fn pick<T: Copy>(self, [port, win32]: [T; 2]) -> T {
        match self {
            Self::Port64 => port,
            Self::Win32 => win32,
        }
    }
}

/// Why a module's memory could not be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Fault(String);

impl Fault {
    /// A fault with this cause.
    pub fn new(cause: impl Into<String>) -> Self {
        Self(cause.into())
    }
}

/// The memory of a module. The host never passes the address 0.
///
/// A call to the host can lead to more calls into the module, so no borrow outlasts a method.
pub trait Guest {
    /// What the module was built for.
    fn abi(&self) -> Abi;

    /// Fills `into` with the bytes at `address`.
    fn read(&self, address: u64, into: &mut [u8]) -> Result<(), Fault>;

    /// Puts `bytes` at `address`.
    fn write(&self, address: u64, bytes: &[u8]) -> Result<(), Fault>;

    /// Where the module finds a piece of script or mission memory, unless there is no room for it.
    /// Asked again for the same piece, it gives the same address.
    fn place(&self, bytes: &Bytes) -> Option<u64>;
}
