//! One description of each layout serves both reading and writing: a record passes its fields, in
//! order, through a [`Stream`] that either fills them or stores them.

use adit_bytes::{Reader, Result, Writer, text};
use glam::Vec3;

pub(super) enum Stream<'a> {
    Read(Reader<'a>),
    Write(Writer),
}

/// A value with a fixed layout.
pub(super) trait Field {
    fn transfer(&mut self, stream: &mut Stream<'_>) -> Result<()>;
}

/// Passes each of the fields through a stream, and returns early on an error.
macro_rules! transfer {
    ($stream:expr; $($field:expr),+ $(,)?) => {{
        $($crate::table::stream::Field::transfer(&mut $field, $stream)?;)+
    }};
}
pub(super) use transfer;

/// Makes fields of `bitflags` types. Unknown bits are kept.
macro_rules! flag_fields {
    ($($flags:ty),+) => {$(
        impl $crate::table::stream::Field for $flags {
            fn transfer(&mut self, stream: &mut Stream<'_>) -> adit_bytes::Result<()> {
                let mut bits = self.bits();
                transfer!(stream; bits);
                *self = Self::from_bits_retain(bits);
                Ok(())
            }
        }
    )+};
}
pub(super) use flag_fields;

macro_rules! integer_fields {
    ($($integer:ident)+) => {$(
        impl Field for $integer {
            fn transfer(&mut self, stream: &mut Stream<'_>) -> Result<()> {
                match stream {
                    Stream::Read(reader) => *self = reader.$integer()?,
                    Stream::Write(writer) => writer.$integer(*self),
                }
                Ok(())
            }
        }
    )+};
}
integer_fields!(u8 i16 u16 i32 u32);

impl Field for f32 {
    /// Unused fields of real pages hold rubbish, so what is not finite becomes 0 without a word.
    fn transfer(&mut self, stream: &mut Stream<'_>) -> Result<()> {
        let mut bits = self.to_bits();
        transfer!(stream; bits);
        *self = Some(f32::from_bits(bits)).filter(|value| value.is_finite()).unwrap_or(0.0);
        Ok(())
    }
}

impl Field for Vec3 {
    fn transfer(&mut self, stream: &mut Stream<'_>) -> Result<()> {
        transfer!(stream; self.x, self.y, self.z);
        Ok(())
    }
}

impl Field for String {
    fn transfer(&mut self, stream: &mut Stream<'_>) -> Result<()> {
        match stream {
            Stream::Read(reader) => *self = text::decode_name(reader.cstr()?).into_owned(),
            Stream::Write(writer) => writer.cstr(&text::encode(self))?,
        }
        Ok(())
    }
}

impl<T: Field, const N: usize> Field for [T; N] {
    fn transfer(&mut self, stream: &mut Stream<'_>) -> Result<()> {
        self.iter_mut().try_for_each(|item| item.transfer(stream))
    }
}

impl Stream<'_> {
    /// A list after its 16-bit count. Each item takes at least `item_size` bytes.
    pub(super) fn list<T: Field + Default>(
        &mut self,
        list: &mut Vec<T>,
        item_size: usize,
        items: &str,
    ) -> Result<()> {
        match self {
            Self::Read(reader) => {
                let count = reader.i16()?;
                list.resize_with(reader.check_count(count.into(), item_size, items)?, T::default);
            }
            Self::Write(writer) => writer.i16(Writer::fit(list.len(), items)?),
        }
        list.iter_mut().try_for_each(|item| item.transfer(self))
    }

    /// A field that old page versions store in one byte. Only the latest version is written.
    pub(super) fn widened<T: Field + From<u8>>(&mut self, value: &mut T, wide: bool) -> Result<()> {
        if wide {
            return value.transfer(self);
        }
        let mut byte = 0_u8;
        transfer!(self; byte);
        *value = byte.into();
        Ok(())
    }
}
