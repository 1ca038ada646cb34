//! The graph that routes are found in: every exit that is open or might open one day.

use adit_level::{BoaChunk, Connection, Level, PortalFlags};

use crate::exits::{exits, is_open};

/// One exit, as the search sees it.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) to: usize,
    /// From the centre of the place that is left to the exit.
    pub(super) out: f32,
    /// From the first way back, if there is one, to the centre of the place that is entered.
    pub(super) back: f32,
}

/// All the exits from a place to one neighbour.
#[derive(Clone, Copy)]
pub(super) struct Link {
    to: usize,
    /// The cost of the first.
    pub(super) out: f32,
    /// The cost of the first way back.
    pub(super) back: Option<f32>,
    /// One of them needs nothing broken or switched off.
    pub(super) is_open: bool,
    pub(super) fits_robots: bool,
}

pub(super) struct Graph {
    /// For each index, in exit order.
    pub(super) edges: Vec<Vec<Edge>>,
    /// For each index, sorted by neighbour.
    links: Vec<Vec<Link>>,
    pub(super) has_door: Vec<bool>,
}

impl Graph {
    pub(super) fn new(level: &Level, costs: &[Vec<f32>], regions: &[Vec<Connection>]) -> Self {
        let side = level.rooms.slots() + BoaChunk::REGIONS;
        let has_door =
            (0..side).map(|it| level.rooms.get(it).is_some_and(|room| room.door.is_some()));
        let mut graph = Self { edges: Vec::new(), links: Vec::new(), has_door: has_door.collect() };
        for from in 0..side {
            let passable =
                exits(level, regions, from).filter(|it| costs[it.room][it.portal] >= 0.0);
            let links = passable.map(|exit| Link {
                to: exit.to,
                out: costs.get(from).map_or(0.0, |costs| costs[exit.number]),
                back: None,
                is_open: is_open(exit.side(level).flags),
                fits_robots: !exit.side(level).flags.contains(PortalFlags::SMALL),
            });
            let links: Vec<Link> = links.collect();
            let edges = links.iter().map(|link| Edge { to: link.to, out: link.out, back: 0.0 });
            graph.edges.push(edges.collect());
            graph.links.push(merged(links));
        }
        graph.add_ways_back();
        graph
    }

    fn add_ways_back(&mut self) {
        for from in 0..self.links.len() {
            for index in 0..self.links[from].len() {
                let back = self.link(self.links[from][index].to, from).map(|link| link.out);
                self.links[from][index].back = back;
            }
            for index in 0..self.edges[from].len() {
                let back = self.link(from, self.edges[from][index].to).and_then(|link| link.back);
                self.edges[from][index].back = back.unwrap_or(0.0);
            }
        }
    }

    #[inline]
    pub(super) fn link(&self, from: usize, to: usize) -> Option<&Link> {
        let links = &self.links[from];
        links.binary_search_by_key(&to, |link| link.to).ok().map(|found| &links[found])
    }

    /// The edges that arrive at each index, pointing to where they come from.
    pub(super) fn reversed_edges(&self) -> Vec<Vec<Edge>> {
        let mut reversed = vec![Vec::new(); self.edges.len()];
        for (from, edges) in self.edges.iter().enumerate() {
            edges.iter().for_each(|edge| reversed[edge.to].push(Edge { to: from, ..*edge }));
        }
        reversed
    }
}

fn merged(mut links: Vec<Link>) -> Vec<Link> {
    links.sort_by_key(|link| link.to);
    links.dedup_by(|later, first| {
        let is_same = later.to == first.to;
        first.is_open |= is_same && later.is_open;
        first.fits_robots |= is_same && later.fits_robots;
        is_same
    });
    links
}
