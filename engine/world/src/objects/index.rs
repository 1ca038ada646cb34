//! Which objects are near a place.
//!
//! Space is cut into slabs along each axis, and each slab and each room has a set of slots. The
//! objects in a cell are those in its three slabs. A search of any size is then a few operations on
//! words, allocates nothing, and finds each object once and in slot order.

use adit_level::{Bounds, Handle};
use glam::Vec3A;

use super::Object;
use crate::space::Area;
use crate::space::mesh::FARTHEST;

const WORDS: usize = Handle::SLOTS / 64;
const BLOCK: usize = 8;
const SLAB_WIDTH: f32 = 32.0;
/// They repeat after the width of the terrain.
const SLABS: usize = 128;

#[derive(Clone, Copy, Debug, Default)]
struct SlotSet([u64; WORDS]);

impl SlotSet {
    fn set(&mut self, slot: usize, is_in: bool) {
        let word = &mut self.0[slot / 64];
        *word = *word & !(1 << (slot % 64)) | u64::from(is_in) << (slot % 64);
    }
}

/// Slots in order, of which those of each word are only worked out when they are reached.
pub(super) struct Slots<F> {
    word: F,
    /// One bit for each word that is left and may hold any.
    words: u32,
    bits: u64,
    first: usize,
}

impl<F: Fn(usize) -> u64> Iterator for Slots<F> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        while self.bits == 0 {
            let at = (self.words != 0).then_some(self.words.trailing_zeros() as usize)?;
            self.words &= self.words - 1;
            (self.bits, self.first) = ((self.word)(at), at * 64);
        }
        let bit = self.bits.trailing_zeros() as usize;
        self.bits &= self.bits - 1;
        Some(self.first + bit)
    }
}

/// What has been lent out for changing since the index last saw it. Searches look there too, so
/// nothing that moves or resizes an object needs to say so.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Lent {
    Slot(usize),
    #[default]
    All,
}

/// A box, in the form that is quickest to compare.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Extent([Vec3A; 2]);

impl Extent {
    #[inline]
    fn of(bounds: Bounds) -> Self {
        Self([bounds.min.into(), bounds.max.into()])
    }

    #[inline]
    fn overlaps(self, other: Self) -> bool {
        (self.0[0].cmple(other.0[1]) & other.0[0].cmple(self.0[1])).all()
    }

    /// The first and last slabs that it covers along each axis.
    #[inline]
    fn cells(self) -> [[u32; 3]; 2] {
        // Floats this large are whole, and their bits count in ones.
        const WHOLE: f32 = 12_582_912.0;
        self.0.map(|corner| {
            let corner = corner.max(Vec3A::splat(-FARTHEST)).min(Vec3A::splat(FARTHEST));
            (corner * SLAB_WIDTH.recip() + WHOLE).to_array().map(f32::to_bits)
        })
    }
}

#[inline]
fn slabs(cells: &[[u32; 3]; 2], axis: usize) -> impl Iterator<Item = usize> {
    let (first, last) = (cells[0][axis] as usize, cells[1][axis] as usize);
    (first..(last + 1).min(first + SLABS)).map(move |slab| axis * SLABS + slab % SLABS)
}

/// Where an object is filed.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Place {
    cells: [[u32; 3]; 2],
    area: usize,
    is_faint: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Index {
    slabs: Vec<SlotSet>,
    /// The outdoors, then the rooms.
    areas: Vec<SlotSet>,
    /// All that are filed, and those of them that are not faint; each with its words in use.
    kept: [(SlotSet, u32); 2],
    /// By slot.
    places: Vec<Option<Place>>,
    extents: Vec<Extent>,
    pub(super) lent: Lent,
}

impl Default for Index {
    fn default() -> Self {
        Self {
            slabs: vec![SlotSet::default(); 3 * SLABS],
            areas: Vec::new(),
            kept: Default::default(),
            places: Vec::new(),
            extents: Vec::new(),
            lent: Lent::All,
        }
    }
}

fn number(area: Area) -> Option<usize> {
    area.map_or(Some(0), |room| room.checked_add(1))
}

impl Index {
    /// Notes what a slot now holds. The object's room must exist.
    #[inline]
    pub(super) fn file(&mut self, slot: usize, object: Option<&Object>) {
        if slot >= self.places.len() {
            self.places.resize(slot + 1, None);
            self.extents.resize(slot + 1, Extent::default());
        }
        let now = object.and_then(|object| {
            self.extents[slot] = Extent::of(object.bounds());
            let (cells, area) = (self.extents[slot].cells(), number(object.location.room())?);
            Some(Place { cells, area, is_faint: object.is_faint() })
        });
        if self.places[slot] != now {
            let before = std::mem::replace(&mut self.places[slot], now);
            before.inspect(|place| self.mark(slot, place, false));
            now.inspect(|place| self.mark(slot, place, true));
        }
    }

    fn mark(&mut self, slot: usize, place: &Place, is_in: bool) {
        for axis in 0..3 {
            slabs(&place.cells, axis).for_each(|slab| self.slabs[slab].set(slot, is_in));
        }
        if place.area >= self.areas.len() {
            self.areas.resize(place.area + 1, SlotSet::default());
        }
        self.areas[place.area].set(slot, is_in);
        for (set, words) in &mut self.kept[..if place.is_faint { 1 } else { 2 }] {
            set.set(slot, is_in);
            *words = *words & !(1 << (slot / 64)) | u32::from(set.0[slot / 64] != 0) << (slot / 64);
        }
    }

    /// The slots that `word` gives among some `words`, and those that the index may be wrong about.
    #[inline]
    fn with_lent(&self, words: u32, word: impl Fn(usize) -> u64) -> Slots<impl Fn(usize) -> u64> {
        let (lent_words, lent_bits) = match self.lent {
            Lent::Slot(slot) => (1 << (slot / 64), 1 << (slot % 64)),
            Lent::All => (u32::MAX, u64::MAX),
        };
        let word =
            move |at: usize| word(at) | if lent_words >> at & 1 != 0 { lent_bits } else { 0 };
        Slots { word, words: words | lent_words, bits: 0, first: 0 }
    }

    /// At least the slots of the objects in an area.
    pub(super) fn in_area(&self, area: Area) -> impl Iterator<Item = usize> {
        let set = number(area).and_then(|area| self.areas.get(area));
        self.with_lent(self.kept[0].1, move |at| set.map_or(0, |set| set.0[at]))
    }

    /// At least the slots of the objects that reach into a box, but perhaps not of faint ones.
    #[inline]
    pub(super) fn within(&self, bounds: Bounds, or_faint: bool) -> impl Iterator<Item = usize> {
        let (extent, (kept, words)) = (Extent::of(bounds), &self.kept[usize::from(!or_faint)]);
        let cells = extent.cells();
        let mut near = *kept;
        // Whole blocks of words make loops of a known length, which become vector instructions.
        let blocks = (u32::BITS - words.leading_zeros()).div_ceil(BLOCK as u32) as usize;
        for (number, block) in near.0.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate().take(blocks)
        {
            for axis in 0..3 {
                let mut along = [0; BLOCK];
                for slab in slabs(&cells, axis) {
                    let words = &self.slabs[slab].0.as_chunks::<BLOCK>().0[number];
                    along = std::array::from_fn(|at| along[at] | words[at]);
                }
                *block = std::array::from_fn(|at| block[at] & along[at]);
            }
        }
        let words = (0..WORDS)
            .take(blocks * BLOCK)
            .fold(0, |all, at| all | u32::from(near.0[at] != 0) << at);
        self.with_lent(words, move |at| {
            let mut found = near.0[at];
            let mut left = found;
            while left != 0 {
                let bit = left.trailing_zeros();
                let misses = !extent.overlaps(self.extents[at * 64 + bit as usize]);
                (found, left) = (found ^ u64::from(misses) << bit, left & (left - 1));
            }
            found
        })
    }
}
