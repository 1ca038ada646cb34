//! The heap and the regions. Their books are kept outside the guest's reach.

use std::collections::{BTreeMap, BTreeSet};

use adit_x86::{Access, Memory, PAGE_SIZE};
use serde::{Deserialize, Serialize};

use crate::layout::{GRANULE, HEAP, REGIONS};

/// The most bytes that a level's modules may allocate.
pub const MOST_HEAP: u32 = 64 << 20;
/// Blocks are aligned to this, and as far apart, as programs get away with small overruns.
const SPACING: u32 = 16;

/// Whose a block is: a handle from `HeapCreate`, or this.
pub(crate) const PROCESS_HEAP: u32 = 1;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Block {
    size: u32,
    owner: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Heap {
    blocks: BTreeMap<u32, Block>,
    /// The size of each.
    regions: BTreeMap<u32, u32>,
    /// How many bytes of the heap have pages.
    mapped: u32,
    /// The size and address of each space between blocks.
    #[serde(skip)]
    gaps: BTreeSet<(u32, u32)>,
}

fn room_for(size: u32) -> u32 {
    size.next_multiple_of(SPACING) + SPACING
}

impl Heap {
    /// Works out the gaps of a heap that was saved. Gives `None` if it makes no sense.
    pub(crate) fn checked(mut self) -> Option<Self> {
        let mut end = HEAP.start;
        for (&address, block) in &self.blocks {
            let gap = address
                .checked_sub(end)
                .filter(|_| HEAP.contains(&address) && block.size <= MOST_HEAP)?;
            self.gaps.extend((gap != 0).then_some((gap, end)));
            end = address + room_for(block.size);
        }
        let regions: u64 = self.regions.values().copied().map(u64::from).sum();
        let is_sound = end - HEAP.start <= self.mapped
            && regions + u64::from(self.mapped) <= MOST_HEAP.into()
            && self.regions.keys().all(|start| REGIONS.contains(start));
        is_sound.then_some(self)
    }

    fn unused(&self) -> u32 {
        MOST_HEAP - self.mapped - self.regions.values().sum::<u32>()
    }

    /// Where the last block before `address` ends.
    fn end_before(&self, address: u32) -> u32 {
        let last = self.blocks.range(..address).next_back();
        last.map_or(HEAP.start, |(start, block)| start + room_for(block.size))
    }

    /// Gives a block of zeros.
    pub(crate) fn allocate(&mut self, memory: &mut Memory, owner: u32, size: u32) -> Option<u32> {
        let room = (size <= MOST_HEAP).then(|| room_for(size))?;
        let address = match self.gaps.range((room, 0)..).next().copied() {
            Some((gap, address)) => {
                self.gaps.remove(&(gap, address));
                self.gaps.extend((gap > room).then_some((gap - room, address + room)));
                address
            }
            None => {
                let address = self.end_before(HEAP.end);
                let needed = (address + room - HEAP.start).next_multiple_of(GRANULE);
                let more = Some(needed.saturating_sub(self.mapped))
                    .filter(|more| *more <= self.unused())?;
                memory.map(HEAP.start + self.mapped, more, Access::READ | Access::WRITE).ok()?;
                self.mapped += more;
                address
            }
        };
        self.blocks.insert(address, Block { size, owner });
        zero(memory, address, size);
        Some(address)
    }

    /// The size that was asked for, if a block starts here.
    pub(crate) fn size(&self, address: u32) -> Option<u32> {
        self.blocks.get(&address).map(|block| block.size)
    }

    /// Changes a block's size, if it has the room where it is.
    pub(crate) fn resize(&mut self, memory: &mut Memory, address: u32, size: u32) -> bool {
        let Some(old) = self.size(address).filter(|_| size <= MOST_HEAP) else { return false };
        let (room, old_room) = (room_for(size), room_for(old));
        if room > old_room {
            return false;
        }
        if let Some((&next, _)) =
            self.blocks.range(address + 1..).next().filter(|_| room < old_room)
        {
            self.gaps.remove(&(next - address - old_room, address + old_room));
            self.gaps.insert((next - address - room, address + room));
        }
        self.blocks.entry(address).and_modify(|block| block.size = size);
        zero(memory, address + old, size.saturating_sub(old));
        true
    }

    /// Frees a block, if one starts here.
    pub(crate) fn free(&mut self, address: u32) -> bool {
        let Some(block) = self.blocks.remove(&address) else { return false };
        let (start, end) = (self.end_before(address), address + room_for(block.size));
        self.gaps.remove(&(address - start, start));
        if let Some((&next, _)) = self.blocks.range(address..).next() {
            self.gaps.remove(&(next - end, end));
            self.gaps.insert((next - start, start));
        }
        true
    }

    /// Frees all of an owner's blocks, and gives the number of blocks that it looked at.
    pub(crate) fn free_all(&mut self, owner: u32) -> usize {
        let owned = self.blocks.iter().filter(|(_, block)| block.owner == owner);
        let (owned, count): (Vec<_>, _) =
            (owned.map(|(address, _)| *address).collect(), self.blocks.len());
        owned.into_iter().for_each(|address| _ = self.free(address));
        count
    }

    pub(crate) fn reserve(
        &mut self,
        memory: &mut Memory,
        size: u32,
        access: Access,
    ) -> Option<u32> {
        let size = size
            .checked_next_multiple_of(GRANULE)
            .filter(|size| (1..=self.unused()).contains(size))?;
        let mut address = REGIONS.start;
        for (&start, &length) in &self.regions {
            if start >= address + size {
                break;
            }
            address = start + length;
        }
        (address + size <= REGIONS.end).then(|| memory.map(address, size, access).ok())??;
        self.regions.insert(address, size);
        Some(address)
    }

    /// Whether these bytes lie in one region.
    pub(crate) fn is_reserved(&self, address: u32, size: u32) -> bool {
        let region = self.regions.range(..=address).next_back();
        region.is_some_and(|(start, length)| address.saturating_add(size) <= start + length)
    }

    pub(crate) fn release(&mut self, memory: &mut Memory, address: u32) -> bool {
        self.regions.remove(&address).inspect(|size| memory.unmap(address, *size)).is_some()
    }
}

/// Clears memory, except where the guest has protected it.
pub(crate) fn zero(memory: &mut Memory, address: u32, size: u32) {
    const ZEROS: [u8; PAGE_SIZE as usize] = [0; _];
    for done in (0..size).step_by(ZEROS.len()) {
        _ = memory.write_from(address + done, &ZEROS[..(size - done).min(PAGE_SIZE) as usize]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_never_overlap_and_a_saved_heap_has_the_same_gaps() {
        let (mut heap, mut memory, mut live) = (Heap::default(), Memory::default(), Vec::new());
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..2000 {
            let size = random.u32(..300);
            match random.u8(..5) {
                0 | 1 if !live.is_empty() => {
                    assert!(heap.free(live.swap_remove(random.usize(..live.len()))))
                }
                2 if !live.is_empty() => {
                    _ = heap.resize(&mut memory, live[random.usize(..live.len())], size)
                }
                _ => live.push(heap.allocate(&mut memory, PROCESS_HEAP, size).unwrap()),
            }
            let saved = Heap { gaps: BTreeSet::new(), ..heap.clone() };
            assert_eq!(saved.checked().unwrap().gaps, heap.gaps);
        }
    }

    #[test]
    fn blocks_and_regions_share_one_limit() {
        let (mut heap, mut memory) = (Heap::default(), Memory::default());
        let region = heap.reserve(&mut memory, MOST_HEAP - GRANULE, Access::READ).unwrap();
        assert_eq!(heap.allocate(&mut memory, PROCESS_HEAP, GRANULE), None);
        assert_eq!(heap.allocate(&mut memory, PROCESS_HEAP, u32::MAX), None);
        assert!(heap.release(&mut memory, region));
        assert!(heap.allocate(&mut memory, PROCESS_HEAP, GRANULE).is_some());
    }
}
