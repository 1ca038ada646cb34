//! The writing twin of [`crate::Reader`].

use crate::{Error, ErrorKind, Place, Result};

/// Appends little-endian values to a buffer.
#[derive(Clone, Debug, Default)]
pub struct Writer {
    bytes: Vec<u8>,
}

macro_rules! write_numbers {
    ($($name:ident)*) => {$(
        #[doc = concat!("Writes one `", stringify!($name), "`.")]
        #[inline]
        pub fn $name(&mut self, value: $name) {
            self.bytes(&value.to_le_bytes());
        }
    )*};
}

impl Writer {
    /// An empty buffer.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty buffer with room for `capacity` bytes.
    pub fn with_capacity(capacity: usize) -> Self {
        Self { bytes: Vec::with_capacity(capacity) }
    }

    /// The offset of the next byte.
    #[inline]
    pub fn offset(&self) -> usize {
        self.bytes.len()
    }

    /// Writes bytes as they are.
    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    /// Writes `count` zero bytes.
    #[inline]
    pub fn zeros(&mut self, count: usize) {
        self.bytes.resize(self.bytes.len() + count, 0);
    }

    write_numbers!(u8 i8 u16 i16 u32 i32 u64 i64 f32 f64);

    /// Writes `N` values of `f32`.
    #[inline]
    pub fn f32s<const N: usize>(&mut self, values: [f32; N]) {
        self.bytes(values.map(f32::to_le_bytes).as_flattened());
    }

    /// Writes a string and its NUL. A NUL inside it is an error, as it would not read back.
    pub fn cstr(&mut self, string: &[u8]) -> Result<()> {
        if string.contains(&0) {
            return Err(Error::invalid_at(self.offset(), "a string holds a NUL"));
        }
        self.bytes(string);
        self.u8(0);
        Ok(())
    }

    /// Converts a count or index to the type of the field that will store it.
    #[inline]
    pub fn fit<T: TryFrom<usize>>(value: usize, what: &str) -> Result<T> {
        T::try_from(value).map_err(|_| {
            let cause = format!("{what}: {value} is more than the format can store");
            Error::new(ErrorKind::TooLarge, Place::Whole, cause)
        })
    }

    /// Writes an `i32` count of `items`.
    #[inline]
    pub fn count(&mut self, count: usize, items: &str) -> Result<()> {
        self.i32(Self::fit(count, items)?);
        Ok(())
    }

    /// Overwrites bytes written earlier, such as a size that is only now known.
    ///
    /// # Panics
    /// If the range has not been written yet.
    pub fn patch(&mut self, offset: usize, bytes: &[u8]) {
        self.bytes[offset..offset + bytes.len()].copy_from_slice(bytes);
    }

    /// Everything written.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}
