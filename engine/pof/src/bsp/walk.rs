//! Finds the records of BSP data by following its links. Scanning would trip over junk.

use adit_bytes::{Error, Result};

use super::{HEAD_SIZE, LINKS_OFFSET, Opcode};

const WORD_BITS: usize = u64::BITS as usize;

/// BSP data and its offset in the file.
#[derive(Clone, Copy)]
pub(super) struct Data<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) offset: usize,
    pub(super) version: u32,
}

impl Data<'_> {
    #[cold]
    pub(super) fn fault(&self, at: usize, cause: String) -> Error {
        Error::invalid_at(self.offset + at, cause)
    }

    #[inline]
    pub(super) fn word(&self, at: usize) -> Option<i32> {
        self.bytes.get(at..)?.first_chunk().copied().map(i32::from_le_bytes)
    }

    #[inline]
    pub(super) fn opcode(&self, start: usize) -> Result<Opcode> {
        let Some(code) = self.word(start) else {
            return Err(self.fault(start, "the data ends without an END record".into()));
        };
        let opcode = Opcode::ALL.get(code as usize).copied();
        opcode.ok_or_else(|| self.fault(start, format!("{code} is not a kind of record")))
    }

    /// The size of a record other than END. Its fixed fields fit in that, and that in the data.
    #[inline]
    pub(super) fn size(&self, start: usize, opcode: Opcode) -> Result<usize> {
        let stated = self.word(start + size_of::<i32>()).unwrap_or(0);
        let (least, left) = (opcode.fixed_size(self.version), self.bytes.len() - start);
        usize::try_from(stated).ok().filter(|size| (least..=left).contains(size)).ok_or_else(|| {
            let name = opcode.name();
            let cause =
                format!("a {name} record has size {stated}; it needs {least}, and {left} remain");
            self.fault(start, cause)
        })
    }
}

/// Where the records start, as one bit for each byte of the data.
pub(super) struct Starts {
    bits: Vec<u64>,
    /// The number of records before each word of `bits`.
    before: Vec<u32>,
    /// The number of records of each opcode.
    tally: [usize; Opcode::ALL.len()],
}

impl Starts {
    pub(super) fn find(data: Data<'_>) -> Result<Self> {
        let bits = vec![0; data.bytes.len() / WORD_BITS + 1];
        let mut starts = Self { bits, before: Vec::new(), tally: Default::default() };
        let mut runs = if data.bytes.is_empty() { vec![] } else { vec![0] };
        while let Some(run) = runs.pop() {
            starts.follow(data, run, &mut runs)?;
        }
        let counted = starts
            .bits
            .iter()
            .scan(0, |total, word| Some(std::mem::replace(total, *total + word.count_ones())));
        starts.before = counted.collect();
        Ok(starts)
    }

    fn follow(&mut self, data: Data<'_>, mut start: usize, runs: &mut Vec<usize>) -> Result<()> {
        loop {
            let opcode = data.opcode(start)?;
            let (word, bit) = (&mut self.bits[start / WORD_BITS], 1 << (start % WORD_BITS));
            let seen = *word & bit != 0;
            *word |= bit;
            self.tally[opcode as usize] += usize::from(!seen);
            // Several links may share an END.
            if opcode == Opcode::End {
                return Ok(());
            }
            if seen {
                let cause =
                    format!("a {} record is reached twice: the links loop or meet", opcode.name());
                return Err(data.fault(start, cause));
            }
            let size = data.size(start, opcode)?;
            match opcode {
                Opcode::Points if start > 0 => {
                    return Err(data.fault(start, "POINTS must be the first record".into()));
                }
                Opcode::Split => push_links::<5>(data, start, LINKS_OFFSET, runs)?,
                Opcode::Split2 => return push_links::<2>(data, start, HEAD_SIZE, runs),
                Opcode::Textured2 => return Ok(()),
                _ => {}
            }
            start += size;
        }
    }

    pub(super) fn count(&self, opcodes: &[Opcode]) -> usize {
        opcodes.iter().map(|&opcode| self.tally[opcode as usize]).sum()
    }

    /// The index of the first record at or after `offset`, which is within the data or its end.
    #[inline]
    pub(super) fn index_at(&self, offset: usize) -> u32 {
        let (word, bit) = (offset / WORD_BITS, offset % WORD_BITS);
        self.before[word] + (self.bits[word] & ((1 << bit) - 1)).count_ones()
    }

    /// The start of the first record at or after `offset`.
    #[inline]
    pub(super) fn next_from(&self, offset: usize) -> Option<usize> {
        let mut word = offset / WORD_BITS;
        let mut bits = self.bits.get(word)? & (u64::MAX << (offset % WORD_BITS));
        while bits == 0 {
            word += 1;
            bits = *self.bits.get(word)?;
        }
        Some(word * WORD_BITS + bits.trailing_zeros() as usize)
    }
}

#[inline]
fn push_links<const COUNT: usize>(
    data: Data<'_>,
    start: usize,
    first_link: usize,
    runs: &mut Vec<usize>,
) -> Result<()> {
    // Last link first, so that the data is mostly visited in the order it is stored.
    for index in (0..COUNT).rev() {
        let at = start + first_link + index * size_of::<i32>();
        let link = data.word(at).unwrap_or(0);
        match start.checked_add_signed(link as isize).filter(|&target| target < data.bytes.len()) {
            _ if link == 0 => {}
            Some(target) if target > 0 => runs.push(target),
            Some(_) => return Err(data.fault(at, "a link loops back to the first record".into())),
            None => return Err(data.fault(at, format!("a link of {link} leads out of the data"))),
        }
    }
    Ok(())
}
