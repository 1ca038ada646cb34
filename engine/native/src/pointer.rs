//! Pointers that a module hands over.
//!
//! The host trusts these as it trusts the module's code: each is null, or points to what the
//! interface says for as long as the call lasts. Null reads as nothing and swallows writes.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::{CStr, c_char, c_void};

use adit_bytes::text;
use glam::{Mat3, Vec3};

/// A type for which any bits are a value.
pub(crate) trait Plain: Copy {
    /// False for what the world cannot compute with.
    fn is_usable(self) -> bool {
        true
    }
}

impl Plain for i8 {}
impl Plain for u8 {}
impl Plain for i16 {}
impl Plain for u16 {}
impl Plain for i32 {}
impl Plain for u32 {}

/// Products of a few numbers this large are still finite.
const LARGEST: f32 = 1e9;

impl Plain for f32 {
    fn is_usable(self) -> bool {
        self.abs() <= LARGEST
    }
}

impl Plain for Vec3 {
    fn is_usable(self) -> bool {
        self.to_array().into_iter().all(f32::is_usable)
    }
}

impl Plain for Mat3 {
    fn is_usable(self) -> bool {
        self.to_cols_array().into_iter().all(f32::is_usable)
    }
}

/// A `T *` that may be null.
pub(crate) type Slot<'a, T> = Option<&'a Cell<T>>;

pub(crate) fn put<T>(slot: Slot<T>, value: T) {
    if let Some(slot) = slot {
        slot.set(value);
    }
}

/// A `void *`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Raw(*mut c_void);

impl Raw {
    pub(crate) const NULL: Self = Self(std::ptr::null_mut());

    /// Its bits, for a register that may hold an integer instead.
    pub(crate) fn address(self) -> usize {
        self.0.addr()
    }

    pub(crate) fn read<T: Plain>(self) -> Option<T> {
        // SAFETY: the module vouches for the address, and any bits are a `T`.
        (!self.0.is_null()).then(|| unsafe { self.0.cast::<T>().read_unaligned() })
    }

    pub(crate) fn write<T: Plain>(self, value: T) {
        if !self.0.is_null() {
            // SAFETY: the module vouches for the address.
            unsafe { self.0.cast::<T>().write_unaligned(value) }
        }
    }

    /// The array that it points to. `T` must be a cell of plain values, or made of such.
    pub(crate) fn array<T>(&self, count: i32) -> &[T] {
        let (start, count) = (self.0.cast::<T>(), count.try_into().unwrap_or(0));
        if start.is_null() || !start.is_aligned() {
            return &[];
        }
        // SAFETY: the module vouches for the address and the count, and cells may be shared.
        unsafe { std::slice::from_raw_parts(start, count) }
    }

    /// Copies `bytes` to the start of a buffer that has room for them.
    pub(crate) fn write_bytes(self, bytes: &[u8]) {
        let buffer = self.array::<Cell<u8>>(bytes.len() as i32);
        buffer.iter().zip(bytes).for_each(|(place, byte)| place.set(*byte));
    }

    /// Copies as much of `bytes` as fits a buffer of `size` with a NUL, and says how much.
    pub(crate) fn write_string(self, bytes: &[u8], size: usize) -> usize {
        let Some(room) = size.checked_sub(1) else { return 0 };
        let kept = &bytes[..bytes.len().min(room)];
        self.write_bytes(&[kept, &[0]].concat());
        kept.len()
    }

    pub(crate) fn text(self) -> Text {
        Text(self.0.cast())
    }
}

/// A `char *`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Text(*const c_char);

impl Text {
    /// For the module to read while `string` lives.
    pub(crate) fn lend(string: &CStr) -> Self {
        Self(string.as_ptr())
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        // SAFETY: the module vouches for the address and for the NUL.
        if self.0.is_null() { &[] } else { unsafe { CStr::from_ptr(self.0) }.to_bytes() }
    }

    pub(crate) fn string(self) -> String {
        text::decode_name(self.bytes()).into_owned()
    }
}

/// The string in a character array, which need not end in a NUL.
pub(crate) fn string_in(array: &[u8]) -> String {
    text::decode_name(array.split(|byte| *byte == 0).next().unwrap_or_default()).into_owned()
}
