//! The encodings that layouts choose among: lists, options, indices and counted strings.

use std::marker::PhantomData;

use adit_bytes::{Context, Error, Result};

use super::codec::{Field, Format, Input, Number, Output, unwritable};
use crate::Name;

/// A type's own encoding.
pub(super) struct Plain;

impl<T: Field> Format<T> for Plain {
    #[inline]
    fn read(&self, input: &mut Input) -> Result<T> {
        input.get()
    }

    #[inline]
    fn write(&self, value: &T, output: &mut Output) -> Result<()> {
        output.put(value)
    }
}

/// A count stored as a `C`, then that many items.
pub(super) struct List<C, F>(&'static str, F, PhantomData<C>);

pub(super) fn list<C>(item: &'static str) -> List<C, Plain> {
    list_of(item, Plain)
}

pub(super) fn list_of<C, F>(item: &'static str, format: F) -> List<C, F> {
    List(item, format, PhantomData)
}

impl<C: Number, T, F: Format<T>> Format<Vec<T>> for List<C, F> {
    #[inline]
    fn read(&self, input: &mut Input) -> Result<Vec<T>> {
        let count = input.count_as::<C>(self.0)?;
        input.repeat(count, self.0, |input| self.1.read(input))
    }

    fn write(&self, items: &Vec<T>, output: &mut Output) -> Result<()> {
        output.number_as::<C>(items.len(), "count").within(|| format!("{} list", self.0))?;
        items.iter().enumerate().try_for_each(|(index, item)| {
            self.1.write(item, output).within(|| format!("{} {index}", self.0))
        })
    }
}

/// The items of an array, with no count.
pub(super) struct Each;

impl<T: Field + Default, const N: usize> Format<[T; N]> for Each {
    fn read(&self, input: &mut Input) -> Result<[T; N]> {
        let mut items = std::array::from_fn(|_| T::default());
        for item in &mut items {
            *item = input.get()?;
        }
        Ok(items)
    }

    fn write(&self, items: &[T; N], output: &mut Output) -> Result<()> {
        output.all(items)
    }
}

/// A byte that says whether a value follows.
pub(super) struct Maybe<F>(pub(super) F);

impl<T, F: Format<T>> Format<Option<T>> for Maybe<F> {
    #[inline]
    fn read(&self, input: &mut Input) -> Result<Option<T>> {
        input.get::<bool>()?.then(|| self.0.read(input)).transpose()
    }

    #[inline]
    fn write(&self, value: &Option<T>, output: &mut Output) -> Result<()> {
        output.put(&value.is_some())?;
        value.iter().try_for_each(|value| self.0.write(value, output))
    }
}

/// An index stored as a `C`. For an `Option`, negative numbers mean none.
pub(super) struct Index<C>(&'static str, PhantomData<C>);

pub(super) fn index<C>(what: &'static str) -> Index<C> {
    Index(what, PhantomData)
}

impl<C: Number> Format<usize> for Index<C> {
    #[inline]
    fn read(&self, input: &mut Input) -> Result<usize> {
        let (offset, index) = (input.offset(), input.get::<C>()?.into());
        usize::try_from(index)
            .map_err(|_| Error::invalid_at(offset, format!("{} is {index}", self.0)))
    }

    #[inline]
    fn write(&self, &index: &usize, output: &mut Output) -> Result<()> {
        output.number_as::<C>(index, self.0)
    }
}

impl<C: Number + From<i8>> Format<Option<usize>> for Index<C> {
    #[inline]
    fn read(&self, input: &mut Input) -> Result<Option<usize>> {
        Ok(usize::try_from(input.get::<C>()?.into()).ok())
    }

    #[inline]
    fn write(&self, index: &Option<usize>, output: &mut Output) -> Result<()> {
        match *index {
            Some(index) => output.number_as::<C>(index, self.0),
            None => output.put(&C::from(-1)),
        }
    }
}

/// A flag stored as an `i32`.
pub(super) struct WideBool;

impl Format<bool> for WideBool {
    fn read(&self, input: &mut Input) -> Result<bool> {
        Ok(input.i32()? != 0)
    }

    fn write(&self, &flag: &bool, output: &mut Output) -> Result<()> {
        output.put(&i32::from(flag))
    }
}

/// Strings that start with their length.
pub(super) enum Counted {
    /// A `u8` length and no NUL.
    Short,
    /// An `i16` length and no NUL.
    Long,
    /// An `i16` length that includes a NUL.
    Ended,
    /// As `Ended`, but an empty string has length 0.
    EndedOrAbsent,
}

impl Format<Name> for Counted {
    fn read(&self, input: &mut Input) -> Result<Name> {
        let length = match self {
            Self::Short => input.count_as::<u8>("character")?,
            _ => input.count_as::<i16>("character")?,
        };
        let mut before_nul = input.bytes(length)?.split(|&byte| byte == 0);
        Ok(before_nul.next().unwrap_or_default().into())
    }

    fn write(&self, name: &Name, output: &mut Output) -> Result<()> {
        const WHAT: &str = "the length of a string";
        let bytes = name.as_bytes();
        if bytes.contains(&0) {
            return Err(unwritable("a string holds a NUL"));
        }
        let nuls = usize::from(match self {
            Self::Short | Self::Long => false,
            Self::Ended => true,
            Self::EndedOrAbsent => !name.is_empty(),
        });
        match self {
            Self::Short => output.number_as::<u8>(bytes.len(), WHAT)?,
            _ => output.number_as::<i16>(bytes.len() + nuls, WHAT)?,
        }
        output.bytes(bytes);
        output.zeros(nuls);
        Ok(())
    }
}
