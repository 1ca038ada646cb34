//! Music and speech (OSF): audio in the Interplay ACM codec, decoded a block at a time.

use std::sync::Arc;

use adit_bytes::{Error, ErrorKind, FileKind, Parsed, Place, Reader, Result, Warning};

use crate::limit::at_most;

/// The most bytes in a file: about an hour of the game's music.
pub const MAX_SIZE: usize = 128 << 20;
/// The most samples in a block. The game's files have 2,048.
pub const MAX_BLOCK: usize = 1 << 20;

const SIGNATURE: [u8; 4] = [0x97, 0x28, 0x03, 0x01];
const HEADER_SIZE: usize = 14;
const TRAILER_SIZE: usize = 128;
const TRAILER_TAG: &[u8] = b"OSF1";

/// A stream and a place in it. It holds the packed bytes, which clones share, and one block.
#[derive(Clone, Debug)]
pub struct Stream {
    rate: u32,
    channels: u16,
    length: u32,
    samples_left: usize,
    /// The number of filters. A block has 2 to this power columns.
    levels: u32,
    bits: Bits,
    block: Vec<i32>,
    /// The last inputs of each filter.
    memories: Vec<Vec<i32>>,
}

impl Stream {
    /// Reads the header of an `.osf` file, or of the bare ACM that it wraps.
    pub fn parse(bytes: &[u8]) -> Result<Parsed<Self>> {
        at_most(bytes.len(), MAX_SIZE, "bytes of sound", Place::Whole)?;
        let (audio, trailer) = bytes.split_at(bytes.len().saturating_sub(TRAILER_SIZE));
        let has_trailer = trailer.starts_with(TRAILER_TAG);
        if !bytes.starts_with(&SIGNATURE) {
            let cause = "its sound is not in the ACM codec, the only one that the game plays";
            return Err(match has_trailer {
                true => Error::new(ErrorKind::Unsupported, Place::Byte(0), cause),
                false => FileKind::mismatch(bytes, "an OSF stream"),
            });
        }
        let mut reader = Reader::new(if has_trailer { audio } else { bytes });
        reader.bytes(SIGNATURE.len())?;
        let (length, channels, rate) = (reader.u32()?, reader.u16()?, reader.u16()?);
        let settings = reader.u16()?;
        let (levels, rows) = (u32::from(settings & 15), usize::from(settings >> 4));
        if !(1..=2).contains(&channels) || rate == 0 || rows == 0 {
            let cause = format!("{channels} channels at {rate} Hz in blocks of {rows} rows");
            return Err(Error::invalid_at(8, format!("a stream cannot have {cause}")));
        }
        let size = at_most(rows << levels, MAX_BLOCK, "samples in a block", Place::Byte(12))?;
        let value = Self {
            rate: rate.into(),
            channels,
            length,
            samples_left: length as usize,
            levels,
            bits: Bits { bytes: reader.rest().into(), position: 0 },
            block: vec![0; size],
            memories: (0..levels).map(|level| vec![0; 1 << (levels - level)]).collect(),
        };
        let lacking = "it lacks the closing `OSF1` record, so the game will not play it";
        let warning = (!has_trailer).then(|| Warning::new(Place::Whole, lacking));
        Ok(Parsed { value, warnings: warning.into_iter().collect() })
    }

    /// Samples a second in each channel; never 0.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// 1 or 2. Stereo samples alternate, left first.
    pub fn channels(&self) -> u16 {
        self.channels
    }

    /// How long the header says that it lasts.
    pub fn seconds(&self) -> f32 {
        self.length as f32 / f32::from(self.channels) / self.rate as f32
    }

    /// Adds the next block's samples to `output`. Returns false at the end, which follows an error.
    pub fn read_block(&mut self, output: &mut Vec<i16>) -> Result<bool> {
        let wanted = std::mem::take(&mut self.samples_left);
        if wanted == 0 {
            return Ok(false);
        }
        // Encoders leave out the zeros that end the last block, but never a whole block.
        if self.bits.position >= 8 * self.bits.bytes.len() {
            let cause = format!("the stream ends {wanted} samples early");
            return Err(Error::new(ErrorKind::Truncated, self.bits.place(), cause));
        }
        self.unpack()?;
        self.filter();
        let samples = self.block.iter().take(wanted);
        output.extend(samples.map(|sample| (sample >> self.levels) as i16));
        self.samples_left = wanted.saturating_sub(self.block.len());
        Ok(true)
    }

    fn unpack(&mut self) -> Result<()> {
        let (_largest, step) = (self.bits.take(4), self.bits.take(16));
        let columns = 1 << self.levels;
        for column in 0..columns {
            let mode = self.bits.take(5);
            let mut cells = self.block[column..].iter_mut().step_by(columns).peekable();
            while cells.peek().is_some() {
                let Some((values, count)) = self.bits.code(mode) else {
                    let cause = format!("the sound is damaged (a code of mode {mode})");
                    return Err(Error::new(ErrorKind::Invalid, self.bits.place(), cause));
                };
                for (value, cell) in values[..count].iter().zip(&mut cells) {
                    *cell = value.wrapping_mul(step);
                }
            }
        }
        Ok(())
    }

    fn filter(&mut self) {
        for (level, memory) in self.memories.iter_mut().enumerate() {
            let stride = memory.len() / 2;
            let (even, odd) = memory.split_at_mut(stride);
            for pair in self.block.chunks_exact_mut(2 * stride) {
                let (first, second) = pair.split_at_mut(stride);
                for at in 0..stride {
                    let (one, two) = (first[at], second[at]);
                    first[at] = odd[at].wrapping_mul(2).wrapping_add(one.wrapping_add(even[at]));
                    second[at] = one.wrapping_mul(2).wrapping_sub(two.wrapping_add(odd[at]));
                    (even[at], odd[at]) = (one, two);
                }
            }
            if level == 0 {
                self.block.iter_mut().step_by(stride).for_each(|x| *x = x.wrapping_add(1));
            }
        }
    }
}

/// Fields of a few bits, lowest first. Past the end come zeros.
#[derive(Clone, Debug)]
struct Bits {
    bytes: Arc<[u8]>,
    position: usize,
}

impl Bits {
    fn place(&self) -> Place {
        Place::Byte(HEADER_SIZE + self.bytes.len().min(self.position / 8))
    }

    /// At most 16 bits.
    fn take(&mut self, count: i32) -> i32 {
        let byte = |at| i32::from(self.bytes.get(self.position / 8 + at).copied().unwrap_or(0));
        let window = (byte(0) | byte(1) << 8 | byte(2) << 16) >> (self.position % 8);
        self.position += count as usize;
        window & ((1 << count) - 1)
    }

    /// The values of one code and their number, or `None` if there is no such code.
    fn code(&mut self, mode: i32) -> Option<([i32; 3], usize)> {
        let one = |value| Some(([value, 0, 0], 1));
        match mode {
            0 => one(0),
            3..=16 => one(self.take(mode) - (1 << (mode - 1))),
            19 => self.digits(5, 3, 3),
            22 => self.digits(7, 5, 3),
            29 => self.digits(7, 11, 2),
            17 | 20 | 23 | 26 if self.take(1) == 0 => Some(([0; 3], 2)),
            17..=24 | 26 | 27 if self.take(1) == 0 => one(0),
            17 | 18 => one(self.not_zero(1)),
            20 | 21 => one(self.not_zero(2)),
            23 | 24 if self.take(1) == 0 => one(self.not_zero(1)),
            23 | 24 => one([-3, -2, 2, 3][self.take(2) as usize]),
            26 | 27 => one(self.not_zero(3)),
            _ => None,
        }
    }

    /// One of the values on either side of 0.
    fn not_zero(&mut self, bits: i32) -> i32 {
        let value = self.take(bits) - (1 << (bits - 1));
        value + i32::from(value >= 0)
    }

    fn digits(&mut self, bits: i32, base: i32, count: u32) -> Option<([i32; 3], usize)> {
        let code = self.take(bits);
        let digits = [code, code / base, code / base / base].map(|rest| rest % base - base / 2);
        (code < base.pow(count)).then_some((digits, count as usize))
    }
}
