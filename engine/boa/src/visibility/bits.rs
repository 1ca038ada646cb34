//! Sets of areas, and the square of them that all threads fill in.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Bits(Vec<u64>);

impl Bits {
    pub(super) fn none(size: usize) -> Self {
        Self(vec![0; size.div_ceil(64)])
    }

    /// The numbers below `size` that pass `test`.
    pub(super) fn those(size: usize, test: impl Fn(usize) -> bool) -> Self {
        let mut bits = Self::none(size);
        (0..size).filter(|&index| test(index)).for_each(|index| bits.insert(index));
        bits
    }

    pub(super) fn has(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 != 0
    }

    pub(super) fn insert(&mut self, index: usize) {
        self.0[index / 64] |= 1 << (index % 64);
    }

    pub(super) fn remove(&mut self, index: usize) {
        self.0[index / 64] &= !(1 << (index % 64));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }
}

/// Unordered pairs. Pairs are only ever added, so the order of the threads leaves no trace.
#[derive(Debug)]
pub(super) struct Pairs {
    words: Vec<AtomicU64>,
    words_per_row: usize,
}

impl Pairs {
    pub(super) fn none(size: usize) -> Self {
        let words_per_row = size.div_ceil(64);
        Self {
            words: (0..size * words_per_row).map(|_| AtomicU64::new(0)).collect(),
            words_per_row,
        }
    }

    fn word(&self, a: usize, b: usize) -> (&AtomicU64, u64) {
        let (low, high) = (a.min(b), a.max(b));
        (&self.words[low * self.words_per_row + high / 64], 1 << (high % 64))
    }

    pub(super) fn has(&self, a: usize, b: usize) -> bool {
        let (word, bit) = self.word(a, b);
        word.load(Relaxed) & bit != 0
    }

    pub(super) fn insert(&self, a: usize, b: usize) {
        // Most pairs are found many times, and reading keeps the cache line shared.
        if !self.has(a, b) {
            let (word, bit) = self.word(a, b);
            word.fetch_or(bit, Relaxed);
        }
    }

    pub(super) fn count(&self) -> usize {
        self.words.iter().map(|word| word.load(Relaxed).count_ones() as usize).sum()
    }

    pub(super) fn add(&mut self, other: &Self) {
        let words = self.words.iter_mut().zip(&other.words);
        words.for_each(|(ours, theirs)| *ours.get_mut() |= theirs.load(Relaxed));
    }

    /// Adds every pair of `members`.
    pub(super) fn insert_all(&self, members: &[usize]) {
        for (index, &a) in members.iter().enumerate() {
            members[..index].iter().for_each(|&b| self.insert(a, b));
        }
    }
}
