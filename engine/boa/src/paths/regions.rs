//! Terrain regions: the stretches of ground that high walls keep apart.

use std::ops::Range;

use adit_level::BoaChunk;
use adit_level::terrain::{CellFlags, SIDE, Terrain};

use crate::Notice;

/// Ground from this height byte up is a wall, and stays in region 0.
const WALL: u8 = 251;
const REGION_BITS: u8 = CellFlags::REGION.bits();

/// Low cells side by side in one row.
struct Run {
    row: usize,
    columns: Range<usize>,
    /// An earlier run of the same region, or the run itself.
    parent: usize,
}

/// Writes each cell's region into its flags, and returns the number of regions, region 0 included.
pub(super) fn label(terrain: &mut Terrain, notices: &mut Vec<Notice>) -> usize {
    let runs = joined_runs(terrain);
    terrain.cell_flags.iter_mut().for_each(|flags| *flags &= !REGION_BITS);
    let mut regions = Vec::with_capacity(runs.len());
    let mut count = 1;
    for (index, run) in runs.iter().enumerate() {
        let is_first = run.parent == index;
        let region = if is_first { count } else { regions[run.parent] };
        count += usize::from(is_first);
        regions.push(region);
        if region < BoaChunk::REGIONS {
            let cells = &mut terrain.cell_flags[run.row * SIDE..][run.columns.clone()];
            let bits = (region as u8) << REGION_BITS.trailing_zeros();
            cells.iter_mut().for_each(|flags| *flags |= bits);
        }
    }
    if count > BoaChunk::REGIONS {
        notices.push(Notice::TooManyRegions);
    }
    count.min(BoaChunk::REGIONS)
}

/// The runs in cell order, with those that touch by an edge or a corner joined.
fn joined_runs(terrain: &Terrain) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    let mut above = 0..0;
    for (row, heights) in terrain.heights.chunks(SIDE).enumerate() {
        let (first, mut start) = (runs.len(), 0);
        for low in heights.split(|&height| height >= WALL) {
            let columns = start..start + low.len();
            start = columns.end + 1;
            if columns.is_empty() {
                continue;
            }
            let index = runs.len();
            runs.push(Run { row, columns: columns.clone(), parent: index });
            above.start += runs[above.clone()].partition_point(|it| it.columns.end < columns.start);
            let touching =
                runs[above.clone()].partition_point(|it| it.columns.start <= columns.end);
            for other in above.clone().take(touching) {
                let (a, b) = (root(&mut runs, other), root(&mut runs, index));
                runs[a.max(b)].parent = a.min(b);
            }
        }
        above = first..runs.len();
    }
    runs
}

fn root(runs: &mut [Run], mut index: usize) -> usize {
    while runs[index].parent != index {
        runs[index].parent = runs[runs[index].parent].parent;
        index = runs[index].parent;
    }
    index
}
