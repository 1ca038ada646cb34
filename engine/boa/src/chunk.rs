//! Between the table in memory and the one that a level stores.

use adit_level::{BoaChunk, Level};

use crate::Table;
use crate::table::places;

const COST_SLOTS: usize = BoaChunk::COST_SLOTS;

/// The level's chunk, if it has the shape that the game expects for these rooms.
pub(crate) fn usable(level: &Level) -> Option<&BoaChunk> {
    let side = level.rooms.slots() + BoaChunk::REGIONS;
    level.boa.as_ref().filter(|chunk| {
        (chunk.side, chunk.cost_slots) == (side, COST_SLOTS)
            && (chunk.entries.len(), chunk.costs.len()) == (side * side, side * COST_SLOTS)
    })
}

/// The stored costs of a room's portals, without the leftovers in its other slots.
pub(crate) fn live_costs(chunk: &BoaChunk, room: usize, portals: usize) -> &[f32] {
    &chunk.costs[room * COST_SLOTS..][..portals.min(COST_SLOTS)]
}

/// The values of a square array with rows and columns exchanged.
fn transposed(side: usize) -> impl Iterator<Item = usize> {
    (0..side).flat_map(move |column| (0..side).map(move |row| row * side + column))
}

impl Table {
    /// The level's table exactly as stored, whatever its checksums say, if it is of the right size.
    pub fn stored(level: &Level) -> Option<Self> {
        let chunk = usable(level)?;
        let words = || transposed(chunk.side).map(|entry| chunk.entries[entry]);
        let costs = level.rooms.as_slice().iter().enumerate().map(|(number, room)| {
            live_costs(chunk, number, room.as_ref().map_or(0, |room| room.portals.len())).to_vec()
        });
        Some(Self {
            places: places(level, chunk.regions.len()),
            hops: words().map(|word| word & BoaChunk::NEXT_HOP).collect(),
            flags: words().map(|word| ((word & !BoaChunk::NEXT_HOP) >> 8) as u8).collect(),
            costs: costs.collect(),
            regions: chunk.regions.iter().take(BoaChunk::REGIONS).cloned().collect(),
            mines: usize::try_from(chunk.mines).unwrap_or(0),
            has_visibility: true,
        })
    }

    /// The chunk for a level with this `checksum`. The table must be small enough to store.
    pub(crate) fn to_chunk(&self, checksum: i32) -> BoaChunk {
        let side = self.side();
        let word = |entry: usize| self.hops[entry] | u16::from(self.flags[entry]) << 8;
        let mut costs = vec![0.0; side * COST_SLOTS];
        for (slots, live) in costs.chunks_mut(COST_SLOTS).zip(&self.costs) {
            slots.iter_mut().zip(live).for_each(|(slot, &cost)| *slot = cost);
        }
        // Any other checksum makes the game take every room as visible. Editors write 0.
        let never_built = i32::from(checksum == 0);
        BoaChunk {
            path_checksum: checksum,
            visibility_checksum: if self.has_visibility { checksum } else { never_built },
            side,
            entries: transposed(side).map(word).collect(),
            cost_slots: COST_SLOTS,
            costs,
            mines: self.mines as i32,
            regions: self.regions.clone(),
        }
    }
}
