//! The next hop for every pair.
//!
//! The editor searches once for each pair that it has no answer for yet, and writes the route found
//! into the entries of every pair along it. Between routes of equal length, an entry thus holds the
//! choice of the last search that came by. A search only ever finds part of its source's
//! shortest-path tree, so the trees are grown in parallel and the editor's order is then replayed.
//!
//! That replay takes time in proportion to the square of each route's length. Levels with more
//! rooms than an editor allows have no table to match, and get one tree per destination instead.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use adit_level::{BoaChunk, limits};
use rayon::prelude::*;

use super::graph::{Edge, Graph};
use crate::Place;
use crate::table::add_hop;

/// The hops, indexed `to * side + from`. An entry without a route holds `side`.
pub(super) fn next_hops(graph: &Graph, places: &[Place]) -> Vec<u16> {
    if places.len() <= limits::ROOMS + BoaChunk::REGIONS {
        replay(&trees(&graph.edges, places), places)
    } else {
        by_destination(graph, places)
    }
}

/// For each node, a row with every index's parent in that node's tree, or `side` if it has none.
fn trees(edges: &[Vec<Edge>], places: &[Place]) -> Vec<u16> {
    const FEWEST_PER_TASK: usize = 16;
    let side = places.len();
    let mut parents = vec![side as u16; side * side];
    let rows = parents.par_chunks_mut(side).enumerate().with_min_len(FEWEST_PER_TASK);
    rows.for_each_init(Search::default, |search, (source, parents)| {
        if places[source].is_node() {
            search.run(edges, source, parents);
        }
    });
    parents
}

/// Dijkstra's algorithm. Among nodes equally far, the one that was met last goes first.
#[derive(Default)]
struct Search {
    /// A distance's bits, which sort as it does, above the inverted rank.
    waiting: BinaryHeap<Reverse<u64>>,
    /// The nodes in the order met, with their distances.
    met: Vec<(usize, f32)>,
    ranks: Vec<Option<u32>>,
}

impl Search {
    fn run(&mut self, edges: &[Vec<Edge>], source: usize, parents: &mut [u16]) {
        self.met.clear();
        self.ranks.clear();
        self.ranks.resize(edges.len(), None);
        self.offer(source, 0.0);
        while let Some(Reverse(key)) = self.waiting.pop() {
            let (node, distance) = self.met[!(key as u32) as usize];
            if u64::from(distance.to_bits()) != key >> u32::BITS {
                continue;
            }
            for edge in &edges[node] {
                if self.offer(edge.to, add_hop(distance, edge.out, edge.back)) {
                    parents[edge.to] = node as u16;
                }
            }
        }
    }

    /// Queues a node if this is the first or the shortest way to it so far.
    #[inline]
    fn offer(&mut self, node: usize, distance: f32) -> bool {
        let rank = *self.ranks[node].get_or_insert(self.met.len() as u32);
        match self.met.get_mut(rank as usize) {
            Some((_, best)) if distance < *best => *best = distance,
            Some(_) => return false,
            None => self.met.push((node, distance)),
        }
        self.waiting.push(Reverse(u64::from(distance.to_bits()) << u32::BITS | u64::from(!rank)));
        true
    }
}

fn replay(trees: &[u16], places: &[Place]) -> Vec<u16> {
    let side = places.len();
    let mut hops = (0..side as u16).collect::<Vec<_>>().repeat(side);
    let nodes: Vec<usize> = (0..side).filter(|&index| places[index].is_node()).collect();
    let mut backwards = Vec::new();
    for &i in &nodes {
        for &j in nodes.iter().rev().filter(|&&j| j != i) {
            for (from, to) in [(i, j), (j, i)] {
                if Place::share_high_ground(places[i], places[j]) {
                    hops[to * side + from] = to as u16;
                } else if usize::from(hops[to * side + from]) == from {
                    record(&trees[from * side..][..side], from, to, &mut backwards, &mut hops);
                }
            }
        }
    }
    hops
}

/// Writes the route from a tree's source to `to` into the entries of all pairs along it.
fn record(parents: &[u16], from: usize, to: usize, backwards: &mut Vec<u16>, hops: &mut [u16]) {
    let side = parents.len();
    let parent = |&node: &u16| Some(parents[usize::from(node)]).filter(|&it| it != side as u16);
    backwards.clear();
    backwards.extend(std::iter::successors(Some(to as u16), parent));
    if backwards.len() == 1 {
        hops[to * side + from] = side as u16;
    }
    for (position, &goal) in backwards.iter().enumerate() {
        let towards_goal = &mut hops[usize::from(goal) * side..][..side];
        for (&next, &at) in backwards[position..].iter().zip(&backwards[position + 1..]) {
            towards_goal[usize::from(at)] = next;
        }
    }
}

fn by_destination(graph: &Graph, places: &[Place]) -> Vec<u16> {
    let mut hops = trees(&graph.reversed_edges(), places);
    hops.par_chunks_mut(places.len()).enumerate().for_each(|(to, hops)| {
        for (from, hop) in hops.iter_mut().enumerate() {
            if from == to || !places[from].is_node() || !places[to].is_node() {
                *hop = from as u16;
            } else if Place::share_high_ground(places[from], places[to]) {
                *hop = to as u16;
            }
        }
    });
    hops
}
