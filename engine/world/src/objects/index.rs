//! Which objects are near a place.
//!
//! Space is cut into slabs along each axis, and each slab and each room has a set of slots. The
//! objects in a cell are those in its three slabs. A search of any size is then a few operations on
//! words, allocates nothing, and finds each object once and in slot order.

use adit_level::{Bounds, Handle};

use super::Object;
use crate::space::Area;
use crate::space::mesh::FARTHEST;

const WORDS: usize = Handle::SLOTS / 64;
const SLAB_WIDTH: f32 = 32.0;
/// They repeat after the width of the terrain.
const SLABS: usize = 128;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SlotSet([u64; WORDS]);

impl SlotSet {
    pub(super) const ALL: Self = Self([u64::MAX; WORDS]);

    pub(super) fn set(&mut self, slot: usize, is_in: bool) {
        let word = &mut self.0[slot / 64];
        *word = *word & !(1 << (slot % 64)) | u64::from(is_in) << (slot % 64);
    }

    pub(super) fn into_iter(mut self) -> impl Iterator<Item = usize> {
        let mut at = 0;
        std::iter::from_fn(move || {
            at += self.0[at..].iter().position(|&word| word != 0)?;
            let bit = self.0[at].trailing_zeros() as usize;
            self.0[at] &= self.0[at] - 1;
            Some(at * 64 + bit)
        })
    }
}

/// The first and last slabs that a box covers along each axis.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Cells([[u32; 3]; 2]);

impl Cells {
    #[inline]
    fn of(bounds: Bounds) -> Self {
        Self(
            [bounds.min, bounds.max]
                .map(|corner| ((corner + FARTHEST) / SLAB_WIDTH).as_uvec3().to_array()),
        )
    }

    fn slabs(self, axis: usize) -> impl Iterator<Item = usize> {
        let (first, last) = (self.0[0][axis] as usize, self.0[1][axis] as usize);
        (first..=last).take(SLABS).map(move |slab| axis * SLABS + slab % SLABS)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Index {
    slabs: Vec<SlotSet>,
    /// The outdoors, then the rooms.
    areas: Vec<SlotSet>,
    /// By slot, where it is filed.
    filed: Vec<Option<(Cells, usize)>>,
}

impl Default for Index {
    fn default() -> Self {
        let slabs = vec![SlotSet::default(); 3 * SLABS];
        Self { slabs, areas: Vec::new(), filed: vec![None; Handle::SLOTS] }
    }
}

fn number(area: Area) -> Option<usize> {
    area.map_or(Some(0), |room| room.checked_add(1))
}

impl Index {
    /// Notes what a slot now holds. The object's room must exist.
    #[inline]
    pub(super) fn file(&mut self, slot: usize, object: Option<&Object>) {
        let now = object.and_then(|o| Some((Cells::of(o.bounds()), number(o.location.room())?)));
        if self.filed[slot] != now {
            let before = std::mem::replace(&mut self.filed[slot], now);
            before.inspect(|&place| self.mark(slot, place, false));
            now.inspect(|&place| self.mark(slot, place, true));
        }
    }

    fn mark(&mut self, slot: usize, (cells, area): (Cells, usize), is_in: bool) {
        for slab in (0..3).flat_map(|axis| cells.slabs(axis)) {
            self.slabs[slab].set(slot, is_in);
        }
        if area >= self.areas.len() {
            self.areas.resize(area + 1, SlotSet::default());
        }
        self.areas[area].set(slot, is_in);
    }

    pub(super) fn in_area(&self, area: Area) -> SlotSet {
        number(area).and_then(|area| self.areas.get(area).copied()).unwrap_or_default()
    }

    /// At least the slots of the objects that reach into a box.
    pub(super) fn within(&self, bounds: Bounds) -> SlotSet {
        let (cells, mut found) = (Cells::of(bounds), SlotSet::ALL);
        for axis in 0..3 {
            let mut along = [0; WORDS];
            for slab in cells.slabs(axis) {
                along.iter_mut().zip(&self.slabs[slab].0).for_each(|(all, word)| *all |= word);
            }
            found.0.iter_mut().zip(&along).for_each(|(found, word)| *found &= word);
        }
        found
    }
}
