//! The values that chunks are made of, each with its reader and its writer.

use std::ops::{Deref, DerefMut};

use adit_bytes::{Error, ErrorKind, Place, Reader, Result, Writer};
use glam::{Vec2, Vec3};

use crate::finding::{FindingKind, Report};
use crate::limits::{MAX_CORNERS, MAX_LIST_ENTRIES};

/// What aligned sizes and offsets are a multiple of.
pub(crate) const ALIGNMENT: usize = 4;

/// How many bytes bring `size` up to a multiple of [`ALIGNMENT`].
pub(crate) fn padding(size: usize) -> usize {
    size.next_multiple_of(ALIGNMENT) - size
}

pub(crate) fn is_blank(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte == 0)
}

/// An error in a model that is being written, which has no place in a file yet.
pub(crate) fn unwritable(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Invalid, Place::Whole, cause)
}

/// A file being read.
pub(crate) struct Input<'a> {
    pub(crate) reader: Reader<'a>,
    pub(crate) version: u32,
    /// Whether to report misalignment, which most published models have on every record.
    pub(crate) audit: bool,
    pub(crate) report: Report,
    entries: usize,
    corners: usize,
}

impl<'a> Input<'a> {
    pub(crate) fn new(reader: Reader<'a>, version: u32, audit: bool) -> Self {
        Self { reader, version, audit, report: Report::default(), entries: 0, corners: 0 }
    }

    #[inline]
    pub(crate) fn get<T: Field>(&mut self) -> Result<T> {
        T::read(self)
    }

    /// Reads a field that exists from version `first`.
    pub(crate) fn since<T: Field + Default>(&mut self, first: u32) -> Result<T> {
        if self.version >= first { self.get() } else { Ok(T::default()) }
    }

    /// Reads a list whose count is stored apart from it.
    pub(crate) fn entries<T: Field>(&mut self, count: i32) -> Result<Vec<T>> {
        self.entries_with(count, T::read)
    }

    pub(crate) fn entries_with<T>(
        &mut self,
        count: i32,
        mut read: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let count = self.check_count(count.into(), size_of::<i32>(), "entries")?;
        self.admit_entries(count)?;
        (0..count).map(|_| read(self)).collect()
    }

    pub(crate) fn admit_entries(&mut self, count: usize) -> Result<()> {
        self.entries += count;
        self.within_limit(self.entries, MAX_LIST_ENTRIES, "list entries")
    }

    pub(crate) fn admit_corners(&mut self, count: usize) -> Result<()> {
        self.corners += count;
        self.within_limit(self.corners, MAX_CORNERS, "polygon corners")
    }

    pub(crate) fn within_limit(&self, count: usize, limit: usize, what: &str) -> Result<()> {
        if count <= limit {
            return Ok(());
        }
        let cause = format!("the model has more than {limit} {what}");
        Err(Error::new(ErrorKind::TooLarge, Place::Byte(self.offset()), cause))
    }

    pub(crate) fn warn(&mut self, offset: usize, message: String) {
        self.report.add(FindingKind::Oddity, offset, || message);
    }
}

impl<'a> Deref for Input<'a> {
    type Target = Reader<'a>;

    fn deref(&self) -> &Reader<'a> {
        &self.reader
    }
}

impl DerefMut for Input<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.reader
    }
}

/// A file being written.
pub(crate) struct Output {
    pub(crate) writer: Writer,
    pub(crate) version: u32,
}

impl Output {
    #[inline]
    pub(crate) fn put<T: Field>(&mut self, value: &T) -> Result<()> {
        value.write(self)
    }

    /// Writes a field that exists from version `first`. Before that it must hold nothing.
    pub(crate) fn since<T>(&mut self, first: u32, value: &T, name: &str) -> Result<()>
    where
        T: Field + Default + PartialEq,
    {
        match self.version >= first {
            true => self.put(value),
            false if *value == T::default() => Ok(()),
            false => Err(self.cannot_hold(name)),
        }
    }

    pub(crate) fn cannot_hold(&self, what: &str) -> Error {
        let cause = format!("version {} has no place for {what}", self.version);
        Error::new(ErrorKind::Unsupported, Place::Whole, cause)
    }

    pub(crate) fn entries<T: Field>(&mut self, entries: &[T]) -> Result<()> {
        entries.iter().try_for_each(|entry| self.put(entry))
    }

    /// Writes what `body` writes, with its size in front.
    pub(crate) fn sized(&mut self, body: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let size_at = self.offset();
        self.i32(0);
        let start = self.offset();
        body(self)?;
        let size: i32 = Writer::fit(self.offset() - start, "size")?;
        self.patch(size_at, &size.to_le_bytes());
        Ok(())
    }
}

impl Deref for Output {
    type Target = Writer;

    fn deref(&self) -> &Writer {
        &self.writer
    }
}

impl DerefMut for Output {
    fn deref_mut(&mut self) -> &mut Writer {
        &mut self.writer
    }
}

/// A value with a stored form.
pub(crate) trait Field: Sized {
    fn read(input: &mut Input<'_>) -> Result<Self>;
    fn write(&self, output: &mut Output) -> Result<()>;
}

macro_rules! plain_fields {
    ($($type:ty: $read:expr, $write:expr;)*) => {$(
        impl Field for $type {
            #[inline]
            fn read(input: &mut Input<'_>) -> Result<Self> {
                $read(&mut input.reader)
            }

            #[inline]
            fn write(&self, output: &mut Output) -> Result<()> {
                $write(&mut output.writer, (*self).into());
                Ok(())
            }
        }
    )*};
}

plain_fields! {
    i32: Reader::i32, Writer::i32;
    u32: Reader::u32, Writer::u32;
    f32: Reader::f32, Writer::f32;
    Vec2: |reader| Reader::f32s(reader).map(Vec2::from), Writer::f32s::<2>;
    Vec3: |reader| Reader::f32s(reader).map(Vec3::from), Writer::f32s::<3>;
}

impl<T: Field> Field for [T; 3] {
    fn read(input: &mut Input<'_>) -> Result<Self> {
        Ok([input.get()?, input.get()?, input.get()?])
    }

    fn write(&self, output: &mut Output) -> Result<()> {
        output.entries(self)
    }
}

impl<T: Field> Field for Vec<T> {
    fn read(input: &mut Input<'_>) -> Result<Self> {
        let count = input.i32()?;
        input.entries(count)
    }

    fn write(&self, output: &mut Output) -> Result<()> {
        output.count(self.len(), "entries")?;
        output.entries(self)
    }
}

/// Declares structs that are stored as their fields, in order and alike in every version.
macro_rules! stored_in_order {
    ($(
        $(#[$attribute:meta])*
        pub struct $name:ident { $($(#[$doc:meta])* pub $field:ident: $type:ty,)* }
    )*) => {$(
        $(#[$attribute])*
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct $name { $($(#[$doc])* pub $field: $type,)* }

        impl $crate::field::Field for $name {
            fn read(input: &mut $crate::field::Input<'_>) -> adit_bytes::Result<Self> {
                Ok(Self { $($field: input.get()?,)* })
            }

            fn write(&self, output: &mut $crate::field::Output) -> adit_bytes::Result<()> {
                $(output.put(&self.$field)?;)*
                Ok(())
            }
        }
    )*};
}
pub(crate) use stored_in_order;

stored_in_order! {
    /// A box with sides along the axes.
    #[derive(Copy)]
    pub struct Bounds {
        /// The corner with the least coordinates.
        pub min: Vec3,
        /// The corner with the greatest coordinates.
        pub max: Vec3,
    }
}

impl Bounds {
    /// The least box that holds all of `points`. With none, it is inside out and holds nothing.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        let nothing = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };
        points.into_iter().fold(nothing, |Self { min, max }, point| Self {
            min: min.min(point),
            max: max.max(point),
        })
    }

    /// Whether `point` is inside the box or on it.
    pub fn contains(&self, point: Vec3) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }
}
