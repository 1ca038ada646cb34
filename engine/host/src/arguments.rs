//! How arguments and results pass between a module and the table.

use adit_level::{Handle, Location};
use glam::Vec3;

use crate::host::Host;
use crate::pointer::{Plain, Ptr};
use crate::{Fault, Guest};

/// The arguments of one call, from the first to the last.
pub trait Arguments {
    /// The next integer or pointer. The bytes above those of its type may hold anything.
    fn word(&mut self) -> Result<u64, Fault>;

    /// The next `float`.
    fn float(&mut self) -> Result<f32, Fault>;

    /// The next `double`.
    fn double(&mut self) -> Result<f64, Fault>;
}

/// The arguments of a 32-bit module, which lie on its stack in slots of four bytes.
pub struct Stack<'a> {
    guest: &'a dyn Guest,
    next: u64,
}

impl<'a> Stack<'a> {
    /// The arguments that start at `address`, which is just above the return address.
    pub fn new(guest: &'a dyn Guest, address: u64) -> Self {
        Self { guest, next: address }
    }

    fn take<const N: usize>(&mut self) -> Result<[u8; N], Fault> {
        let mut bytes = [0; N];
        self.guest.read(self.next, &mut bytes)?;
        self.next += N as u64;
        Ok(bytes)
    }
}

impl Arguments for Stack<'_> {
    fn word(&mut self) -> Result<u64, Fault> {
        self.take().map(|bytes| u32::from_le_bytes(bytes).into())
    }

    fn float(&mut self) -> Result<f32, Fault> {
        self.take().map(f32::from_le_bytes)
    }

    fn double(&mut self) -> Result<f64, Fault> {
        self.take().map(f64::from_le_bytes)
    }
}

/// What a function of the table returns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    /// It has no result.
    Nothing,
    /// An integer, extended by its sign, or an address.
    Word(u64),
    /// A `float`.
    Float(f32),
    /// A `double`.
    Double(f64),
    /// A vector in registers. [`Abi::Win32`](crate::Abi) gets the address of one instead.
    Vector(Vec3),
}

/// What a parameter can be declared as.
pub(crate) trait Parameter<'a>: Sized {
    fn take(host: &mut Host<'a>) -> Option<Self>;
}

/// What a result can be declared as.
pub(crate) trait Returned {
    const IS_VECTOR: bool = false;

    fn answer(self) -> Answer;
}

macro_rules! in_words {
    ($($kind:ty),*) => {$(
        impl Parameter<'_> for $kind {
            fn take(host: &mut Host) -> Option<Self> {
                u64::take(host).map(|word| Self::decode(word as _))
            }
        }

        impl Returned for $kind {
            fn answer(self) -> Answer {
                Answer::Word(i64::from(self.encode()).cast_unsigned())
            }
        }
    )*};
}
in_words!(i8, u8, i16, u16, i32, u32, bool, usize, Option<usize>, Handle, Option<Handle>, Location);

/// A `size_t`, or an address that is not followed.
impl Parameter<'_> for u64 {
    fn take(host: &mut Host) -> Option<Self> {
        host.memory.checked(host.arguments.word())
    }
}

impl<'a, T> Parameter<'a> for Ptr<'a, T> {
    fn take(host: &mut Host<'a>) -> Option<Self> {
        let memory = host.memory;
        u64::take(host).map(|address| memory.at(address))
    }
}

impl Parameter<'_> for String {
    fn take(host: &mut Host) -> Option<Self> {
        host.next::<Ptr>().map(|pointer| pointer.string())
    }
}

/// A `float` as it was given, be it infinite or no number.
pub(crate) struct Exact(pub(crate) f32);

impl Parameter<'_> for Exact {
    fn take(host: &mut Host) -> Option<Self> {
        host.memory.checked(host.arguments.float()).map(Self)
    }
}

impl Parameter<'_> for f32 {
    fn take(host: &mut Host) -> Option<Self> {
        Exact::take(host).map(|exact| Self::decode(exact.0))
    }
}

impl Parameter<'_> for f64 {
    fn take(host: &mut Host) -> Option<Self> {
        host.memory.checked(host.arguments.double())
    }
}

impl Returned for () {
    fn answer(self) -> Answer {
        Answer::Nothing
    }
}

impl Returned for u64 {
    fn answer(self) -> Answer {
        Answer::Word(self)
    }
}

impl Returned for f32 {
    fn answer(self) -> Answer {
        Answer::Float(self)
    }
}

impl Returned for f64 {
    fn answer(self) -> Answer {
        Answer::Double(self)
    }
}

impl Returned for Vec3 {
    const IS_VECTOR: bool = true;

    fn answer(self) -> Answer {
        Answer::Vector(self)
    }
}
