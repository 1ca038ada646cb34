//! The vocabulary that layouts are written in, so that one description both reads and writes.
//!
//! A [`Field`] is a type with one obvious encoding. A [`Format`] is one of several encodings of a
//! type, such as a list with an `i16` count. [`layout!`] strings them together into records.

use std::ops::{Deref, DerefMut};

use adit_bytes::{Context, Error, ErrorKind, Place, Reader, Result, Writer};
use glam::{Mat3, Vec2, Vec3, Vec4};

use crate::{Level, Name};

/// The bytes being read, and what is left of the memory that a level may take.
pub(super) struct Input<'a> {
    pub(super) reader: Reader<'a>,
    pub(super) version: u32,
    memory_left: usize,
}

impl<'a> Input<'a> {
    pub(super) fn new(reader: Reader<'a>, version: u32) -> Self {
        Self { reader, version, memory_left: Level::MAX_MEMORY }
    }

    /// Accounts for `count` values of `T`. Packing lets a small file ask for a great many.
    #[inline]
    pub(super) fn claim<T>(&mut self, count: usize) -> Result<()> {
        match self.memory_left.checked_sub(count.saturating_mul(size_of::<T>())) {
            Some(left) => self.memory_left = left,
            None => return Err(self.out_of_memory()),
        }
        Ok(())
    }

    #[cold]
    fn out_of_memory(&self) -> Error {
        let cause = format!("the level unpacks to more than {} MiB", Level::MAX_MEMORY >> 20);
        Error::new(ErrorKind::TooLarge, Place::Byte(self.offset()), cause)
    }

    #[inline]
    pub(super) fn get<T: Field>(&mut self) -> Result<T> {
        T::read(self)
    }

    #[inline]
    pub(super) fn skip(&mut self, length: usize) -> Result<()> {
        self.bytes(length).map(drop)
    }

    /// Reads a count stored as a `C` and checks it against the bytes that remain.
    #[inline]
    pub(super) fn count_as<C: Number>(&mut self, item: &str) -> Result<usize> {
        let count = self.get::<C>()?.into();
        self.check_count(count, 1, "records").within(|| format!("{item} list"))
    }

    /// Reads `count` records, each called an `item` in errors.
    #[inline]
    pub(super) fn repeat<T>(
        &mut self,
        count: usize,
        item: &str,
        mut read: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.claim::<T>(count)?;
        let mut items = Vec::with_capacity(count.min(self.remaining()));
        for index in 0..count {
            items.push(read(self).within(|| format!("{item} {index}"))?);
        }
        Ok(items)
    }
}

impl<'a> Deref for Input<'a> {
    type Target = Reader<'a>;

    #[inline]
    fn deref(&self) -> &Reader<'a> {
        &self.reader
    }
}

impl DerefMut for Input<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.reader
    }
}

/// The bytes being written.
pub(super) struct Output {
    pub(super) writer: Writer,
    pub(super) version: u32,
}

impl Output {
    pub(super) fn new(version: u32, capacity: usize) -> Self {
        Self { writer: Writer::with_capacity(capacity), version }
    }

    #[inline]
    pub(super) fn put<T: Field>(&mut self, value: &T) -> Result<()> {
        value.write(self)
    }

    /// Writes a count or index as a `C`, if it fits.
    #[inline]
    pub(super) fn number_as<C: Number>(&mut self, number: usize, what: &str) -> Result<()> {
        self.put(&Writer::fit::<C>(number, what)?)
    }

    #[inline]
    pub(super) fn all<T: Field>(&mut self, items: &[T]) -> Result<()> {
        items.iter().try_for_each(|item| self.put(item))
    }
}

impl Deref for Output {
    type Target = Writer;

    #[inline]
    fn deref(&self) -> &Writer {
        &self.writer
    }
}

impl DerefMut for Output {
    #[inline]
    fn deref_mut(&mut self) -> &mut Writer {
        &mut self.writer
    }
}

/// An error for a value that cannot be written.
pub(super) fn unwritable(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Invalid, Place::Whole, cause)
}

pub(super) trait Field: Sized {
    fn read(input: &mut Input) -> Result<Self>;
    fn write(&self, output: &mut Output) -> Result<()>;
}

pub(super) trait Format<T> {
    fn read(&self, input: &mut Input) -> Result<T>;
    fn write(&self, value: &T, output: &mut Output) -> Result<()>;
}

/// An integer type that counts and indices are stored as.
pub(super) trait Number: Field + Into<i64> + TryFrom<usize> {}
impl<T: Field + Into<i64> + TryFrom<usize>> Number for T {}

/// Implements [`Field`] for a record from its fields in file order.
///
/// A line is `[condition] field as format;`, where the condition and the format may be left out.
/// `(a.b)` names a nested field, `_ as 4` four unused bytes, and `.. as (read, write)` a part that
/// needs functions of its own. Conditions see the record so far and the file version under the
/// names given first. Fields that a version lacks keep their defaults.
macro_rules! layout {
    ($record:ty, |$it:ident, $v:ident| { $($lines:tt)* }) => {
        impl Field for $record {
            #[inline]
            fn read(input: &mut Input) -> Result<Self> {
                let mut record = Self::default();
                layout!(@read input, &mut record, $it, $v, $($lines)*);
                Ok(record)
            }

            #[inline]
            fn write(&self, output: &mut Output) -> Result<()> {
                layout!(@write output, self, $it, $v, $($lines)*);
                Ok(())
            }
        }
    };
    ($record:ty { $($lines:tt)* }) => { layout!($record, |it, _v| { $($lines)* }); };

    (@$way:ident $io:ident, $record:expr, $it:ident, $v:ident, $($lines:tt)*) => {
        let ($it, $v) = ($record, $io.version);
        layout!(#$way $io, $it, $($lines)*);
    };
    (#$way:ident $io:ident, $it:ident,) => {};
    (#$way:ident $io:ident, $it:ident, [$when:expr] $field:tt $(as $how:expr)?; $($rest:tt)*) => {
        if $when {
            layout!(%$way $io, $it, $field $(as $how)?);
        }
        layout!(#$way $io, $it, $($rest)*);
    };
    (#$way:ident $io:ident, $it:ident, $field:tt $(as $how:expr)?; $($rest:tt)*) => {
        layout!(%$way $io, $it, $field $(as $how)?);
        layout!(#$way $io, $it, $($rest)*);
    };

    (%read $io:ident, $it:ident, _ as $length:expr) => { $io.skip($length)? };
    (%write $io:ident, $it:ident, _ as $length:expr) => { $io.zeros($length) };
    (%read $io:ident, $it:ident, .. as $pair:expr) => { ($pair.0)($it, $io)? };
    (%write $io:ident, $it:ident, .. as $pair:expr) => { ($pair.1)($it, $io)? };
    (%read $io:ident, $it:ident, ($($path:tt)+)) => { $it.$($path)+ = $io.get()? };
    (%write $io:ident, $it:ident, ($($path:tt)+)) => { $io.put(&$it.$($path)+)? };
    (%read $io:ident, $it:ident, ($($path:tt)+) as $how:expr) => { $it.$($path)+ = $how.read($io)? };
    (%write $io:ident, $it:ident, ($($path:tt)+) as $how:expr) => { $how.write(&$it.$($path)+, $io)? };
    (%$way:ident $io:ident, $it:ident, $field:ident $(as $how:expr)?) => {
        layout!(%$way $io, $it, ($field) $(as $how)?)
    };
}
pub(super) use layout;

/// Implements [`Field`] for types that are stored as another.
macro_rules! stored_as {
    ($($kind:ty: $stored:ty = $from:expr, $to:expr;)*) => {$(
        impl Field for $kind {
            #[inline]
            fn read(input: &mut Input) -> Result<Self> {
                input.get::<$stored>().map($from)
            }

            #[inline]
            fn write(&self, output: &mut Output) -> Result<()> {
                let to: fn(&Self) -> $stored = $to;
                output.put(&to(self))
            }
        }
    )*};
}
pub(super) use stored_as;

macro_rules! primitives {
    ($($kind:ty: $method:ident),*) => {$(
        impl Field for $kind {
            #[inline]
            fn read(input: &mut Input) -> Result<Self> {
                input.$method()
            }

            #[inline]
            fn write(&self, output: &mut Output) -> Result<()> {
                output.$method(*self);
                Ok(())
            }
        }
    )*};
}

primitives!(u8: u8, i8: i8, u16: u16, i16: i16, u32: u32, i32: i32, f32: f32);
primitives!([f32; 2]: f32s, [f32; 3]: f32s, [f32; 4]: f32s, [f32; 9]: f32s);

stored_as! {
    bool: u8 = |byte| byte != 0, |&flag| flag.into();
    Vec2: [f32; 2] = Vec2::from_array, Vec2::to_array;
    Vec3: [f32; 3] = Vec3::from_array, Vec3::to_array;
    Vec4: [f32; 4] = Vec4::from_array, Vec4::to_array;
    Mat3: [f32; 9] = |columns| Mat3::from_cols_array(&columns), Mat3::to_cols_array;
}

impl Field for Name {
    fn read(input: &mut Input) -> Result<Self> {
        let bytes = input.cstr()?;
        // Rounded up, which covers the overhead of a name that is too long to be held in place.
        input.claim::<u8>(bytes.len().next_multiple_of(size_of::<Name>()))?;
        Ok(bytes.into())
    }

    fn write(&self, output: &mut Output) -> Result<()> {
        output.cstr(self.as_bytes())
    }
}

impl<T: Field> Field for Box<T> {
    fn read(input: &mut Input) -> Result<Self> {
        input.claim::<T>(1)?;
        input.get().map(Box::new)
    }

    fn write(&self, output: &mut Output) -> Result<()> {
        output.put::<T>(self)
    }
}
