//! Arrays of bytes or words that may be run-length coded.

use adit_bytes::Result;

use super::codec::{Field, Format, Input, Output};
use crate::terrain::Grid;

const RAW: u8 = 0;
const CODED: u8 = 1;
const SINGLE: u8 = 0;
const LONGEST_RUN: u8 = 250;

pub(super) trait Element: Field + Copy + PartialEq + Into<u16> {
    fn decode(bytes: &[u8]) -> Vec<Self>;
    fn encode(values: &[Self], output: &mut Output);
}

impl Element for u8 {
    fn decode(bytes: &[u8]) -> Vec<u8> {
        bytes.to_vec()
    }

    fn encode(values: &[u8], output: &mut Output) {
        output.bytes(values);
    }
}

impl Element for u16 {
    fn decode(bytes: &[u8]) -> Vec<u16> {
        bytes.as_chunks().0.iter().map(|&word| u16::from_le_bytes(word)).collect()
    }

    fn encode(values: &[u16], output: &mut Output) {
        let words: Vec<_> = values.iter().map(|value| value.to_le_bytes()).collect();
        output.bytes(words.as_flattened());
    }
}

pub(super) fn read_raw<T: Element>(input: &mut Input, count: usize) -> Result<Vec<T>> {
    let bytes = input.bytes(count.saturating_mul(size_of::<T>()))?;
    input.claim::<T>(count)?;
    Ok(T::decode(bytes))
}

pub(super) fn read<T: Element>(input: &mut Input, count: usize) -> Result<Vec<T>> {
    if input.u8()? == RAW {
        return read_raw(input, count);
    }
    let fewest_runs = count.div_ceil(LONGEST_RUN.into());
    input.check_count(fewest_runs as i64, 1 + size_of::<T>(), "runs")?;
    input.claim::<T>(count)?;
    let mut values = Vec::with_capacity(count);
    while values.len() < count {
        match input.u8()? {
            SINGLE => values.push(input.get()?),
            run @ 2..=LONGEST_RUN if values.len() + usize::from(run) <= count => {
                values.resize(values.len() + usize::from(run), input.get()?);
            }
            run => {
                let left = count - values.len();
                return Err(input.invalid(format!("bad run code {run}, with {left} values to go")));
            }
        }
    }
    Ok(values)
}

/// Writes as the editors do, which code an array only if that takes fewer bytes than it has values.
pub(super) fn write<T: Element>(values: &[T], output: &mut Output) -> Result<()> {
    let run_size = 1 + size_of::<T>();
    let pays = |runs: usize| runs * run_size < values.len();
    // Counting changes is much quicker than finding runs, and rules out most lightmaps.
    let mut changes = 0;
    let mut blocks = values.chunks(255).zip(values.get(1..).unwrap_or_default().chunks(255));
    let may_pay = blocks.all(|(these, next)| {
        let changed = these.iter().zip(next).map(|(a, b)| u8::from(a != b));
        changes += usize::from(changed.fold(0, u8::wrapping_add));
        pays(changes)
    });
    if let Some(coded) = may_pay.then(|| coded(values)).filter(|it| pays(it.len() / run_size)) {
        output.u8(CODED);
        output.bytes(&coded);
        return Ok(());
    }
    output.u8(RAW);
    T::encode(values, output);
    Ok(())
}

/// The length and value of each run, taken greedily.
fn coded<T: Element>(mut values: &[T]) -> Vec<u8> {
    const BLOCK: usize = 16;
    let mut coded = Vec::new();
    while let Some(&value) = values.first() {
        let longest = &values[..values.len().min(LONGEST_RUN.into())];
        let mut length = 1;
        if longest.get(1) == Some(&value) {
            let blocks = longest.as_chunks().0.iter().take_while(|&&it| it == [value; BLOCK]);
            length = blocks.count() * BLOCK;
            length += longest[length..].iter().take_while(|&&it| it == value).count();
        }
        coded.push(if length == 1 { SINGLE } else { length as u8 });
        coded.extend_from_slice(&value.into().to_le_bytes()[..size_of::<T>()]);
        values = &values[length..];
    }
    coded
}

/// A terrain grid, which is packed from version 32 on.
pub(super) struct Packed;

impl<T: Element, const N: usize> Format<Grid<T, N>> for Packed {
    fn read(&self, input: &mut Input) -> Result<Grid<T, N>> {
        let values = if input.version < 32 { read_raw(input, N) } else { read(input, N) }?;
        Ok(Grid::from_vec(values).expect("exactly N values were read"))
    }

    fn write(&self, grid: &Grid<T, N>, output: &mut Output) -> Result<()> {
        write(grid.as_slice(), output)
    }
}
