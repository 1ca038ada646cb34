//! Typed addresses in a module's memory.
//!
//! Null reads as nothing and swallows writes. So does an address that the guest refuses, but that
//! also makes the call fail as a whole.

use std::cell::OnceCell;
use std::marker::PhantomData;

use adit_bytes::text;
use adit_level::{Handle, Location};
use adit_script::NONE;
use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Vec3};

use crate::{Abi, Fault, Guest};

const LONGEST_STRING: usize = 64 << 10;
/// Products of a few numbers this large are still finite.
const LARGEST: f32 = 1e9;

/// A value that any bits of its size can be taken for.
pub(crate) trait Plain: Copy {
    type Bits: Pod;

    fn decode(bits: Self::Bits) -> Self;
    fn encode(self) -> Self::Bits;
}

macro_rules! plain {
    ($($kind:ty),*) => { plain! { $($kind as $kind, |bits| bits, |value| value;)* } };
    ($($kind:ty as $stored:ty, |$bits:ident| $decode:expr, |$value:ident| $encode:expr;)*) => {$(
        impl Plain for $kind {
            type Bits = $stored;

            fn decode($bits: $stored) -> Self {
                $decode
            }

            fn encode(self) -> $stored {
                let $value = self;
                $encode
            }
        }
    )*};
}

plain!(i8, u8, i16, u16, i32, u32, [i32; 5]);
plain! {
    bool as u8, |bits| bits != 0, |value| value.into();
    // Always a number that the world can compute with.
    f32 as f32, |x| if x.is_nan() { 0.0 } else { x.clamp(-LARGEST, LARGEST) }, |value| value;
    [f32; 2] as [f32; 2], |bits| bits.map(f32::decode), |value| value;
    Vec3 as [f32; 3], |bits| bits.map(f32::decode).into(), |value| value.into();
    Mat3 as [f32; 9], |bits| Mat3::from_cols_array(&bits.map(f32::decode)), |m| m.to_cols_array();
    // A negative index becomes one that nothing has.
    usize as i32, |bits| bits.try_into().unwrap_or(usize::MAX), |value| value as i32;
    Option<usize> as i32, |bits| bits.try_into().ok(), |value| value.map_or(NONE, usize::encode);
    Handle as u32, |bits| Handle(bits), |value| value.0;
    Option<Handle> as i32, |bits| (bits != NONE).then_some(Handle(bits.cast_unsigned())),
        |value| value.map_or(NONE, |handle| handle.0.cast_signed());
    Location as u32, |bits| Location::from_bits(bits), |value| value.to_bits();
}

/// A guest, and the first fault in using it.
pub(crate) struct Memory<'a> {
    pub(crate) guest: &'a dyn Guest,
    fault: OnceCell<Fault>,
}

impl<'a> Memory<'a> {
    pub(crate) fn new(guest: &'a dyn Guest) -> Self {
        Self { guest, fault: OnceCell::new() }
    }

    pub(crate) fn at<T>(&self, address: u64) -> Ptr<'_, T> {
        Ptr { memory: self, address, kind: PhantomData }
    }

    pub(crate) fn checked<T>(&self, result: Result<T, Fault>) -> Option<T> {
        result.map_err(|fault| self.fault.set(fault)).ok()
    }

    pub(crate) fn fault(&self) -> Option<&Fault> {
        self.fault.get()
    }
}

/// A `T *`, or with no type a `void *` or a `char *`.
pub(crate) struct Ptr<'a, T = ()> {
    memory: &'a Memory<'a>,
    pub(crate) address: u64,
    kind: PhantomData<T>,
}

impl<T> Copy for Ptr<'_, T> {}

impl<T> Clone for Ptr<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<'a, T> Ptr<'a, T> {
    pub(crate) fn abi(self) -> Abi {
        self.memory.guest.abi()
    }

    pub(crate) fn is_null(self) -> bool {
        self.address == 0
    }

    pub(crate) fn cast<U>(self) -> Ptr<'a, U> {
        self.offset(0)
    }

    /// What lies this many bytes further on. Null stays null.
    pub(crate) fn offset<U>(self, bytes: usize) -> Ptr<'a, U> {
        self.memory.at(if self.is_null() { 0 } else { self.address.saturating_add(bytes as u64) })
    }

    pub(crate) fn read_into(self, bytes: &mut [u8]) -> Option<()> {
        let read = (!self.is_null()).then(|| self.memory.guest.read(self.address, bytes));
        self.memory.checked(read?)
    }

    pub(crate) fn write_bytes(self, bytes: &[u8]) {
        if !self.is_null() && !bytes.is_empty() {
            self.memory.checked(self.memory.guest.write(self.address, bytes));
        }
    }

    /// Copies as much of `bytes` as fits a buffer of `size` with a NUL, and says how much.
    pub(crate) fn write_string(self, bytes: &[u8], size: usize) -> usize {
        let Some(room) = size.checked_sub(1) else { return 0 };
        let kept = &bytes[..bytes.len().min(room)];
        self.write_bytes(&[kept, &[0]].concat());
        kept.len()
    }

    fn bytes_within(self, most: usize) -> Vec<u8> {
        (0..most).map_while(|at| self.offset::<u8>(at).get().filter(|byte| *byte != 0)).collect()
    }
}

impl Ptr<'_> {
    /// The bytes before the NUL.
    pub(crate) fn string_bytes(self) -> Vec<u8> {
        self.bytes_within(LONGEST_STRING)
    }

    pub(crate) fn string(self) -> String {
        text::decode_name(&self.string_bytes()).into_owned()
    }
}

impl<'a, T: Plain> Ptr<'a, T> {
    pub(crate) fn get(self) -> Option<T> {
        let mut bits = T::Bits::zeroed();
        self.read_into(bytemuck::bytes_of_mut(&mut bits))?;
        Some(T::decode(bits))
    }

    pub(crate) fn set(self, value: T) {
        self.write_bytes(bytemuck::bytes_of(&value.encode()));
    }

    /// The elements of the array that starts here, without end.
    pub(crate) fn elements(self) -> impl Iterator<Item = Ptr<'a, T>> {
        (0..).map(move |at| self.offset(at * size_of::<T::Bits>()))
    }
}

/// A character array, which need not end in a NUL.
pub(crate) struct Chars<const N: usize>;

impl<const N: usize> Ptr<'_, Chars<N>> {
    pub(crate) fn string(self) -> String {
        text::decode_name(&self.bytes_within(N)).into_owned()
    }

    pub(crate) fn set_string(self, string: &str) {
        self.write_string(&text::encode(string), N);
    }
}

/// A pointer, of the guest's size.
pub(crate) struct Address;

impl<'a> Ptr<'a, Address> {
    pub(crate) fn follow<T>(self) -> Ptr<'a, T> {
        let mut bytes = [0; 8];
        self.read_into(&mut bytes[..self.abi().pointer_size()]);
        self.memory.at(u64::from_le_bytes(bytes))
    }

    pub(crate) fn point_to(self, address: u64) {
        self.write_bytes(&address.to_le_bytes()[..self.abi().pointer_size()]);
    }
}
