//! A tree of boxes, eight to a node, that finds the things near a stretch of a line.

use std::ops::Range;

use glam::Vec3;

use crate::Bounds;

const WIDTH: usize = 8;
const LEAF: u32 = 1 << 31;
/// Enough for a tree of 8¹² boxes.
const MOST_WAITING: usize = 12 * WIDTH;

/// Finds which of many boxes a ray or a moving sphere may touch.
#[derive(Clone, Debug, Default)]
pub struct BoxTree {
    /// The root is the last.
    nodes: Vec<Node>,
}

#[derive(Clone, Debug, Default)]
struct Node {
    low: [[f32; WIDTH]; 3],
    high: [[f32; WIDTH]; 3],
    children: [u32; WIDTH],
    used: u32,
}

#[derive(Clone, Copy)]
struct Entry {
    low: Vec3,
    high: Vec3,
    child: u32,
}

impl BoxTree {
    /// A tree over some boxes, which go by their position among these.
    pub fn new(boxes: impl IntoIterator<Item = Bounds>) -> Self {
        let entry =
            |(Bounds { min, max }, index)| Entry { low: min, high: max, child: index | LEAF };
        let mut entries: Vec<Entry> = boxes.into_iter().zip(0_u32..).map(entry).collect();
        let mut tree = Self::default();
        tree.add_node(&mut entries);
        tree
    }

    fn add_node(&mut self, entries: &mut [Entry]) -> Entry {
        let mut capacity = 1;
        while capacity * WIDTH < entries.len() {
            capacity *= WIDTH;
        }
        if capacity > 1 {
            arrange(entries, capacity);
        }
        let mut node = Node::default();
        let (mut low, mut high) = (Vec3::MAX, Vec3::MIN);
        for (lane, group) in entries.chunks_mut(capacity).enumerate() {
            let entry = if let [single] = group { *single } else { self.add_node(group) };
            for axis in 0..3 {
                node.low[axis][lane] = entry.low[axis];
                node.high[axis][lane] = entry.high[axis];
            }
            node.children[lane] = entry.child;
            node.used |= 1 << lane;
            (low, high) = (low.min(entry.low), high.max(entry.high));
        }
        self.nodes.push(node);
        Entry { low, high, child: self.nodes.len() as u32 - 1 }
    }

    /// Calls `visit` with each box that, grown by `radius`, holds `from + t * step` for some `t` in
    /// `stretch`. It returns the end of the stretch that is still of interest.
    // Inlined so that it is compiled with its caller's vector instructions.
    #[inline(always)]
    pub fn along(
        &self,
        from: Vec3,
        step: Vec3,
        radius: f32,
        stretch: Range<f32>,
        mut visit: impl FnMut(usize) -> f32,
    ) {
        let from = [(from + radius).to_array(), (from - radius).to_array()];
        // Finite, since 0 × ∞ would lose the lines that run along a box's side.
        let inverse = step.recip().clamp(Vec3::splat(-1e20), Vec3::splat(1e20)).to_array();
        let Range { start, mut end } = stretch;
        let mut waiting = [0; MOST_WAITING];
        waiting[0] = self.nodes.len().saturating_sub(1) as u32;
        let mut count = self.nodes.len().min(1);
        while count > 0 {
            count -= 1;
            let node = &self.nodes[waiting[count] as usize];
            let mut met = node.met_by(from, inverse, start, end);
            while met != 0 {
                let child = node.children[met.trailing_zeros() as usize % WIDTH];
                met &= met - 1;
                if child & LEAF == 0 {
                    waiting[count] = child;
                    count += 1;
                } else {
                    end = visit((child & !LEAF) as usize);
                }
            }
        }
    }
}

impl Node {
    /// One bit for each child whose box the line meets.
    #[inline(always)]
    fn met_by(&self, from: [[f32; 3]; 2], inverse: [f32; 3], start: f32, end: f32) -> u32 {
        // Unlike `f32::min` and `max`, these are one instruction each.
        let lesser = |a: f32, b: f32| if a < b { a } else { b };
        let greater = |a: f32, b: f32| if a > b { a } else { b };
        let (mut enters, mut leaves) = ([start; WIDTH], [end; WIDTH]);
        for axis in 0..3 {
            for lane in 0..WIDTH {
                let low = (self.low[axis][lane] - from[0][axis]) * inverse[axis];
                let high = (self.high[axis][lane] - from[1][axis]) * inverse[axis];
                enters[lane] = greater(lesser(low, high), enters[lane]);
                leaves[lane] = lesser(greater(low, high), leaves[lane]);
            }
        }
        let mut met = 0;
        for lane in 0..WIDTH {
            met |= u32::from(enters[lane] <= leaves[lane]) << lane;
        }
        met & self.used
    }
}

/// Orders `entries` so that each run of `capacity` lies close together.
fn arrange(entries: &mut [Entry], capacity: usize) {
    if entries.len() <= capacity {
        return;
    }
    let centre = |entry: &Entry| entry.low + entry.high;
    let (low, high) = entries
        .iter()
        .fold((Vec3::MAX, Vec3::MIN), |(low, high), e| (low.min(centre(e)), high.max(centre(e))));
    let axis = (high - low).max_position();
    let middle = entries.len().div_ceil(capacity) / 2 * capacity;
    let key = |entry: &Entry| entry.low[axis] + entry.high[axis];
    entries.select_nth_unstable_by(middle, |a, b| key(a).total_cmp(&key(b)));
    let (first, second) = entries.split_at_mut(middle);
    arrange(first, capacity);
    arrange(second, capacity);
}
