//! How each type of field is stored. One description serves both the reader and the writer.

use std::borrow::Cow;

use adit_bytes::{Reader, Result, Writer, text};
use glam::{Mat3, Vec3};

use crate::{Location, Pose};

/// A value with one usual stored form.
pub(crate) trait Wire<'a>: Sized {
    fn read(reader: &mut Reader<'a>) -> Result<Self>;
    fn write(&self, writer: &mut Writer) -> Result<()>;
}

#[inline]
pub(crate) fn read<'a, T: Wire<'a>>(reader: &mut Reader<'a>) -> Result<T> {
    T::read(reader)
}

/// Reads a `T` if `present`.
pub(crate) fn read_if<'a, T: Wire<'a>>(present: bool, from: &mut Reader<'a>) -> Result<Option<T>> {
    present.then(|| T::read(from)).transpose()
}

macro_rules! numbers {
    ($($name:ident)*) => {$(
        impl Wire<'_> for $name {
            #[inline]
            fn read(reader: &mut Reader) -> Result<Self> {
                reader.$name()
            }
            fn write(&self, writer: &mut Writer) -> Result<()> {
                writer.$name(*self);
                Ok(())
            }
        }
    )*};
}
numbers!(u8 u16 i16 u32 i32 f32);

/// Stores a type as another that it converts to and from.
macro_rules! stored_as {
    ($($type:ty: $stored:ty, $from:expr, $to:expr;)*) => {$(
        impl Wire<'_> for $type {
            #[inline]
            fn read(reader: &mut Reader) -> Result<Self> {
                <$stored>::read(reader).map($from)
            }
            fn write(&self, writer: &mut Writer) -> Result<()> {
                <$stored>::write(&$to(self), writer)
            }
        }
    )*};
}
stored_as! {
    bool: u8, |byte| byte != 0, |flag: &bool| u8::from(*flag);
    Location: u32, Location, |location: &Location| location.0;
    Vec3: [f32; 3], Vec3::from_array, Vec3::to_array;
    Mat3: [f32; 9], |values| Mat3::from_cols_array(&values), Mat3::to_cols_array;
}

impl<'a, T: Wire<'a> + Copy + Default, const N: usize> Wire<'a> for [T; N] {
    #[inline]
    fn read(reader: &mut Reader<'a>) -> Result<Self> {
        let mut items = [T::default(); N];
        for item in &mut items {
            *item = T::read(reader)?;
        }
        Ok(items)
    }
    fn write(&self, writer: &mut Writer) -> Result<()> {
        self.iter().try_for_each(|item| item.write(writer))
    }
}

/// A byte that says whether the value follows.
impl<'a, T: Wire<'a>> Wire<'a> for Option<T> {
    fn read(reader: &mut Reader<'a>) -> Result<Self> {
        read_if(read(reader)?, reader)
    }
    fn write(&self, writer: &mut Writer) -> Result<()> {
        self.is_some().write(writer)?;
        self.iter().try_for_each(|value| value.write(writer))
    }
}

/// Text that ends with a NUL.
impl<'a> Wire<'a> for Cow<'a, str> {
    fn read(reader: &mut Reader<'a>) -> Result<Self> {
        reader.cstr().map(text::decode_name)
    }
    fn write(&self, writer: &mut Writer) -> Result<()> {
        writer.cstr(&text::encode(self))
    }
}

/// Text after its length, an `N` that counts the NUL.
pub(crate) struct Counted<N>(N);

impl<'a, N: Wire<'a> + Into<usize> + TryFrom<usize>> Counted<N> {
    pub(crate) fn read(reader: &mut Reader<'a>) -> Result<Cow<'a, str>> {
        let length = N::read(reader)?.into();
        let bytes = reader.bytes(length)?;
        Ok(text::decode_name(bytes.split(|&byte| byte == 0).next().unwrap_or_default()))
    }

    pub(crate) fn write(value: &str, writer: &mut Writer) -> Result<()> {
        let bytes = text::encode(value);
        Writer::fit::<N>(bytes.len() + 1, "the length of a text")?.write(writer)?;
        writer.cstr(&bytes)
    }
}

/// Reads a `u16` length and splits off that many bytes.
#[inline]
pub(crate) fn sized<'a>(reader: &mut Reader<'a>) -> Result<Reader<'a>> {
    let length = reader.u16()?;
    reader.take(length.into())
}

/// Writes a `u16` length and the bytes.
pub(crate) fn write_sized(bytes: &[u8], writer: &mut Writer) -> Result<()> {
    writer.u16(Writer::fit(bytes.len(), "the length of a record")?);
    writer.bytes(bytes);
    Ok(())
}

/// Stores a struct as its fields, in the order given.
macro_rules! fields {
    ($type:ident: $($field:ident)*) => {
        impl $crate::wire::Wire<'_> for $type {
            #[inline]
            fn read(reader: &mut adit_bytes::Reader) -> adit_bytes::Result<Self> {
                Ok(Self { $($field: $crate::wire::read(reader)?),* })
            }
            fn write(&self, writer: &mut adit_bytes::Writer) -> adit_bytes::Result<()> {
                $($crate::wire::Wire::write(&self.$field, writer)?;)*
                Ok(())
            }
        }
    };
}
pub(crate) use fields;

fields!(Pose: location position orientation);

/// The type whose `read` and `write` store a field: its own, unless another is named.
macro_rules! codec {
    ($type:ty) => {
        $type
    };
    ($type:ty, $codec:ty) => {
        $codec
    };
}
pub(crate) use codec;

/// Defines an enum whose variants are stored as a numbered list of fields.
macro_rules! numbered {
    (
        $(#[$outer:meta])*
        $name:ident $({$(
            $(#[$doc:meta])*
            $number:literal => $variant:ident {$($field:ident: $type:ty $(as $codec:ty)?),* $(,)?}
        )*}
        $($(#[$other_doc:meta])* else $other:ident { $tag:ident, $rest:ident })?)+
    ) => {
        $(#[$outer])*
        #[derive(Clone, Debug, PartialEq)]
        #[allow(missing_docs, reason = "each variant's text covers its fields")]
        #[non_exhaustive]
        pub enum $name<'a> {
            $(
                $($(#[$doc])* $variant { $($field: $type),* },)*
                $($(#[$other_doc])* $other { $tag: u8, $rest: &'a [u8] },)?
            )+
        }

        impl<'a> $name<'a> {
            /// The fields of variant `number`, or `None` if there is no such variant.
            #[inline]
            pub(crate) fn read_fields(number: u8, reader: &mut Reader<'a>) -> Result<Option<Self>> {
                Ok(Some(match number {
                    $($($number => Self::$variant {
                        $($field: <$crate::wire::codec!($type $(, $codec)?)>::read(reader)?),*
                    },)*)+
                    _ => return Ok(None),
                }))
            }

            pub(crate) fn write_fields(&self, writer: &mut Writer) -> Result<()> {
                match self {
                    $($(Self::$variant { $($field),* } => {
                        $(<$crate::wire::codec!($type $(, $codec)?)>::write($field, writer)?;)*
                    })*
                    $(Self::$other { $rest, .. } => writer.bytes($rest),)?)+
                }
                Ok(())
            }

            pub(crate) fn number(&self) -> u8 {
                match self {
                    $($(Self::$variant { .. } => $number,)*
                    $(Self::$other { $tag, .. } => *$tag,)?)+
                }
            }
        }
    };
}
pub(crate) use numbered;
