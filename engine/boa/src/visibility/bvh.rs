//! A tree of boxes, eight to a node, that finds the polygons near a stretch of a line.

use std::ops::Range;

use glam::{DVec3, Vec3};

use super::polygon::Line;
use super::simd::{greater, lesser};

const WIDTH: usize = 8;
const LEAF: u32 = 1 << 31;
/// Covers the rounding of boxes and lines to `f32`.
const PADDING: f32 = 0.02;
/// Enough for a tree of 8¹² polygons.
const MOST_WAITING: usize = 12 * WIDTH;

#[derive(Clone, Debug, Default)]
pub(super) struct Bvh {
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

impl Bvh {
    pub(super) fn new<'a>(polygons: impl Iterator<Item = &'a [DVec3]>) -> Self {
        let boxed = |(corners, index): (&[DVec3], u32)| Entry {
            low: corners.iter().fold(DVec3::MAX, |low, &p| low.min(p)).as_vec3() - PADDING,
            high: corners.iter().fold(DVec3::MIN, |high, &p| high.max(p)).as_vec3() + PADDING,
            child: index | LEAF,
        };
        let mut entries: Vec<Entry> = polygons.zip(0..).map(boxed).collect();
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

    /// Calls `visit` with each polygon whose box `line` meets within `stretch`. It returns the
    /// end of the stretch that is still of interest.
    #[inline(always)]
    pub(super) fn along(
        &self,
        line: &Line,
        stretch: Range<f64>,
        mut visit: impl FnMut(usize) -> f64,
    ) {
        let from = line.from.as_vec3().to_array();
        let inverse = line.along.to_array().map(|step| (1.0 / step).clamp(-1e20, 1e20) as f32);
        let (start, mut end) = (stretch.start as f32, stretch.end as f32);
        let mut waiting = [0; MOST_WAITING];
        waiting[0] = self.nodes.len() as u32 - 1;
        let mut count = 1;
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
                    end = visit((child & !LEAF) as usize) as f32;
                }
            }
        }
    }
}

impl Node {
    /// One bit for each child whose box the line meets.
    #[inline(always)]
    fn met_by(&self, from: [f32; 3], inverse: [f32; 3], start: f32, end: f32) -> u32 {
        let (mut enters, mut leaves) = ([start; WIDTH], [end; WIDTH]);
        for axis in 0..3 {
            for lane in 0..WIDTH {
                let low = (self.low[axis][lane] - from[axis]) * inverse[axis];
                let high = (self.high[axis][lane] - from[axis]) * inverse[axis];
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
