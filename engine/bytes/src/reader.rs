//! A cursor over little-endian data that never reads out of bounds.

use crate::{Error, ErrorKind, Place, Result};

/// Reads little-endian values from a slice. Errors give offsets in the whole file.
#[derive(Clone, Debug)]
pub struct Reader<'a> {
    rest: &'a [u8],
    end_offset: usize,
}

macro_rules! read_numbers {
    ($($name:ident)*) => {$(
        #[doc = concat!("Reads one `", stringify!($name), "`.")]
        #[inline]
        pub fn $name(&mut self) -> Result<$name> {
            self.array().map($name::from_le_bytes)
        }
    )*};
}

impl<'a> Reader<'a> {
    /// Starts at the beginning of a file.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self::at_offset(bytes, 0)
    }

    /// Reads `bytes`, which lie at `offset` in their file.
    pub fn at_offset(bytes: &'a [u8], offset: usize) -> Self {
        Self { rest: bytes, end_offset: offset + bytes.len() }
    }

    /// The offset in the file of the next byte.
    #[inline]
    pub fn offset(&self) -> usize {
        self.end_offset - self.rest.len()
    }

    /// The bytes not yet read.
    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// How many bytes are not yet read.
    #[inline]
    pub fn remaining(&self) -> usize {
        self.rest.len()
    }

    /// Whether everything has been read.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    /// An error for a broken rule at the current offset.
    pub fn invalid(&self, cause: impl Into<String>) -> Error {
        Error::invalid_at(self.offset(), cause)
    }

    /// Reads `length` bytes.
    #[inline]
    pub fn bytes(&mut self, length: usize) -> Result<&'a [u8]> {
        let (bytes, rest) = self.rest.split_at_checked(length).ok_or_else(|| self.short(length))?;
        self.rest = rest;
        Ok(bytes)
    }

    /// Reads `N` bytes.
    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (bytes, rest) = self.rest.split_first_chunk().ok_or_else(|| self.short(N))?;
        self.rest = rest;
        Ok(*bytes)
    }

    /// Splits off the next `length` bytes as a reader of their own.
    #[inline]
    pub fn take(&mut self, length: usize) -> Result<Reader<'a>> {
        let offset = self.offset();
        Ok(Reader::at_offset(self.bytes(length)?, offset))
    }

    read_numbers!(u8 i8 u16 i16 u32 i32 u64 i64 f32 f64);

    /// Reads `N` values of `f32`.
    #[inline]
    pub fn f32s<const N: usize>(&mut self) -> Result<[f32; N]> {
        let (words, _) = self.bytes(4 * N)?.as_chunks();
        Ok(std::array::from_fn(|index| f32::from_le_bytes(words[index])))
    }

    /// Reads a string up to and including its NUL, and returns it without.
    pub fn cstr(&mut self) -> Result<&'a [u8]> {
        let Some(length) = self.rest.iter().position(|&byte| byte == 0) else {
            let place = Place::Byte(self.offset());
            return Err(Error::new(ErrorKind::Truncated, place, "a string has no end"));
        };
        Ok(&self.bytes(length + 1)?[..length])
    }

    /// Reads an `i32` count of `items` that take at least `item_size` bytes each.
    ///
    /// The items are known to fit in what remains, so the count may size an allocation.
    #[inline]
    pub fn count(&mut self, item_size: usize, items: &str) -> Result<usize> {
        let offset = self.offset();
        let count = self.i32()?;
        self.fitting(offset, count.into(), item_size, items)
    }

    /// Checks a count that was read some other way, as [`Reader::count`] does.
    #[inline]
    pub fn check_count(&self, count: i64, item_size: usize, items: &str) -> Result<usize> {
        self.fitting(self.offset(), count, item_size, items)
    }

    #[inline]
    fn fitting(&self, offset: usize, count: i64, item_size: usize, items: &str) -> Result<usize> {
        let Ok(count) = usize::try_from(count) else {
            return Err(Error::invalid_at(offset, format!("the number of {items} is {count}")));
        };
        let remaining = self.remaining();
        if count.saturating_mul(item_size.max(1)) > remaining {
            let cause = format!("{count} {items} do not fit in the {remaining} bytes that remain");
            return Err(Error::new(ErrorKind::Truncated, Place::Byte(offset), cause));
        }
        Ok(count)
    }

    #[cold]
    fn short(&self, needed: usize) -> Error {
        let cause = format!("cut short: {needed} bytes needed, {} left", self.remaining());
        Error::new(ErrorKind::Truncated, Place::Byte(self.offset()), cause)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_reports_offsets_in_the_whole_file() {
        let mut file = Reader::new(&[0; 10]);
        file.u32().unwrap();
        let mut part = file.take(3).unwrap();
        part.u16().unwrap();
        let error = part.u16().unwrap_err();
        assert_eq!((error.kind(), error.place()), (ErrorKind::Truncated, Place::Byte(6)));
        assert_eq!(file.offset(), 7);
    }

    #[test]
    fn counts_that_cannot_be_true_are_refused() {
        let count = |value: i32| Reader::new(&[value.to_le_bytes(), [0; 4]].concat()).count(2, "x");
        assert_eq!(count(2), Ok(2));
        assert_eq!(count(3).unwrap_err().kind(), ErrorKind::Truncated);
        assert_eq!(count(-1).unwrap_err().kind(), ErrorKind::Invalid);
    }

    #[test]
    fn a_string_needs_its_nul() {
        let mut reader = Reader::new(b"ab\0cd");
        assert_eq!(reader.cstr().unwrap(), b"ab");
        assert_eq!(reader.cstr().unwrap_err().place(), Place::Byte(3));
    }
}
