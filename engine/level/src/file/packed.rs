//! Arrays of bytes or words that may be run-length coded.

use adit_bytes::Result;
use bytemuck::{Pod, bytes_of, cast_slice, pod_read_unaligned};

use super::codec::{Field, Format, Input, Output};
use crate::terrain::Grid;

const RAW: u8 = 0;
const CODED: u8 = 1;
const SINGLE: u8 = 0;
const LONGEST_RUN: u8 = 250;

pub(super) trait Element: Field + Pod + PartialEq + Into<u16> {
    type Bytes: Pod;
    fn decode(bytes: Self::Bytes) -> Self;
    fn encode(self) -> Self::Bytes;
}

impl Element for u8 {
    type Bytes = u8;

    fn decode(byte: u8) -> u8 {
        byte
    }

    fn encode(self) -> u8 {
        self
    }
}

impl Element for u16 {
    type Bytes = [u8; 2];

    fn decode(bytes: [u8; 2]) -> u16 {
        u16::from_le_bytes(bytes)
    }

    fn encode(self) -> [u8; 2] {
        self.to_le_bytes()
    }
}

pub(super) fn write_raw<T: Element>(values: &[T], output: &mut Output) {
    if cfg!(target_endian = "little") {
        output.bytes(cast_slice(values));
    } else {
        values.iter().for_each(|value| output.bytes(bytes_of(&value.encode())));
    }
}

pub(super) fn read_raw<T: Element>(input: &mut Input, count: usize) -> Result<Vec<T>> {
    let bytes = input.bytes(count.saturating_mul(size_of::<T>()))?;
    input.claim::<T>(count)?;
    Ok(cast_slice(bytes).iter().copied().map(T::decode).collect())
}

pub(super) fn read<T: Element>(input: &mut Input, count: usize) -> Result<Vec<T>> {
    if input.u8()? == RAW {
        return read_raw(input, count);
    }
    let fewest_runs = count.div_ceil(LONGEST_RUN.into());
    input.check_count(fewest_runs as i64, 1 + size_of::<T>(), "runs")?;
    input.claim::<T>(count)?;
    let mut values = Vec::with_capacity(count);
    let (run_size, mut runs) = (1 + size_of::<T>(), 0);
    for run in input.rest().chunks_exact(run_size) {
        let (value, left) = (T::decode(pod_read_unaligned(&run[1..])), count - values.len());
        match run[0] {
            SINGLE if left > 0 => values.push(value),
            length @ 2..=LONGEST_RUN if usize::from(length) <= left => {
                values.extend(std::iter::repeat_n(value, length.into()));
            }
            _ => break,
        }
        runs += 1;
    }
    input.bytes(runs * run_size)?;
    if values.len() < count {
        let (run, left) = (input.bytes(run_size)?[0], count - values.len());
        return Err(input.invalid(format!("bad run code {run}, with {left} values to go")));
    }
    Ok(values)
}

/// Writes as the editors do, which code an array only if that takes fewer bytes than it has values.
pub(super) fn write<T: Element>(values: &[T], output: &mut Output) -> Result<()> {
    /// A whole number of vectors, whose changes a byte can count.
    const BLOCK: usize = 224;
    let run_size = 1 + size_of::<T>();
    let pays = |runs: usize| runs * run_size < values.len();
    // Counting changes is much quicker than finding runs, and rules out most lightmaps. Bytes mostly pay.
    let mut changes = 0;
    let mut blocks = values.chunks(BLOCK).zip(values.get(1..).unwrap_or_default().chunks(BLOCK));
    let may_pay = size_of::<T>() == 1
        || blocks.all(|(these, next)| {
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
    write_raw(values, output);
    Ok(())
}

/// The length and value of each run, taken greedily.
fn coded<T: Element>(mut values: &[T]) -> Vec<u8> {
    let mut coded = Vec::with_capacity(values.len());
    while let Some(&value) = values.first() {
        let length = match values.get(1) == Some(&value) {
            true => first_run(&values[..values.len().min(LONGEST_RUN.into())]),
            false => 1,
        };
        let [low, high] = value.into().to_le_bytes();
        let run = [if length == 1 { SINGLE } else { length as u8 }, low, high];
        coded.extend_from_slice(&run[..1 + size_of::<T>()]);
        values = &values[length..];
    }
    coded
}

/// How many values equal the first, found by comparing 16 bytes at a time with their successors.
fn first_run<T: Element>(values: &[T]) -> usize {
    let [these, next] = [values, &values[1..]].map(|it| cast_slice(it).as_chunks().0);
    for (index, (these, next)) in these.iter().zip(next).enumerate() {
        if these != next {
            let changes = u128::from_le_bytes(*these) ^ u128::from_le_bytes(*next);
            return 1 + (index * 16 + changes.trailing_zeros() as usize / 8) / size_of::<T>();
        }
    }
    let known = size_of_val(next) / size_of::<T>();
    known + values[known..].iter().take_while(|&&it| it == values[0]).count()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_of_any_length_ends_where_either_byte_changes() {
        for (length, after) in (1..70).flat_map(|length| (0..20).map(move |after| (length, after)))
        {
            for other in [0x0102, 0x0201] {
                let words = [vec![0x0101_u16; length], vec![other; after]].concat();
                assert_eq!(first_run(&words), length);
            }
            assert_eq!(first_run(&[vec![1_u8; length], vec![2; after]].concat()), length);
        }
    }
}
