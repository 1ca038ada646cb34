//! Routes as the game's robots plan them: straight, by the BOA's stored rooms, or by a fresh search.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use adit_boa::{Exit, Place};
use adit_level::{DoorFlags, Handle, Location, NavigationNode, PortalFlags};
use glam::Vec3;

use super::Spot;
use super::hops::OPEN_ENOUGH;
use crate::space::cell_under;
use crate::{Movement, Object, Probe, ProbeFlags, World};

const MOST_POINTS: usize = 250;
/// How far from a robot its first navigation node may be.
const NODE_RANGE: f32 = 800.0;

/// Dijkstra's search. Gives the way from `start` to the nearest place that `is_end`.
fn cheapest_way(
    start: usize,
    is_end: impl Fn(usize) -> bool,
    mut onward: impl FnMut(usize, &mut dyn FnMut(usize, f32)),
) -> Option<Vec<usize>> {
    let mut came_from = BTreeMap::new();
    // Costs are not negative, so their bits are in the order of their values.
    let mut queue = BinaryHeap::from([Reverse((0, start, start))]);
    while let Some(Reverse((cost, place, previous))) = queue.pop() {
        if came_from.contains_key(&place) {
            continue;
        }
        came_from.insert(place, previous);
        if is_end(place) {
            let back = |&at: &usize| (at != start).then(|| came_from[&at]);
            let mut way: Vec<_> = std::iter::successors(Some(place), back).collect();
            way.reverse();
            return Some(way);
        }
        onward(place, &mut |next, step| {
            if !came_from.contains_key(&next) {
                queue.push(Reverse((
                    (f32::from_bits(cost) + step.max(0.0)).to_bits(),
                    next,
                    place,
                )));
            }
        });
    }
    None
}

impl World {
    /// The points by which a robot goes to `end`, the last of them that. `sought` is the object
    /// there, if any, and `seed` varies a fresh search.
    pub(crate) fn plan_route(
        &self,
        object: &Object,
        end: Spot,
        sought: Option<Handle>,
        seed: u64,
    ) -> Option<Vec<Spot>> {
        let (table, [from, to]) = (self.boa(), [object.location, end.1].map(|l| self.index_of(l)));
        let is_region = |index| matches!(table.place(index), Place::Region(_));
        let is_high_ground = [from, to].iter().any(|&at| table.place(at) == Place::Region(0));
        if is_region(from) && is_region(to) && is_high_ground {
            return Some(vec![end]);
        }
        if from != to {
            table.next_hop(from, to)?;
        }
        if self.fits_straight(object, end.0, sought) {
            return Some(vec![end]);
        }
        let is_open = |way: &Vec<usize>| {
            let passes = |pair: &[usize]| {
                pair.iter().all(|&at| is_region(at))
                    || self.way_out(pair[0], pair[1]).is_some()
                        && !self.is_locked_to(object, pair[1])
            };
            !table.too_narrow(from, to) && way.windows(2).all(passes)
        };
        let stored =
            if from == to { Some(vec![from]) } else { table.route(from, to).filter(is_open) };
        let is_stored = stored.is_some();
        let way = stored.or_else(|| self.search_for(object, Some(seed), |at| at == to))?;
        let has_nodes = !is_high_ground && (from == to || !(is_region(from) && is_region(to)));
        let by_nodes = has_nodes.then(|| self.by_nodes(object, &way, end)).flatten();
        let mut points = by_nodes.unwrap_or_else(|| self.by_path_points(&way, is_stored));
        points.truncate(MOST_POINTS - 1);
        points.push(end);
        Some(points)
    }

    fn fits_straight(&self, object: &Object, to: Vec3, sought: Option<Handle>) -> bool {
        let radius = (object.radius - 0.1).clamp(0.0, crate::objects::kind::LARGEST_RADIUS);
        let probe = Probe { radius, ..Probe::line(object, to) };
        let stops = |it: &Object| Some(it.handle) != sought && !self.are_joined(object, it);
        self.trace(&probe, radius, stops).contact.is_none()
    }

    /// Whether a sphere gets from one point to another past walls and fixed scenery.
    pub(crate) fn is_open_between(&self, (from, location): Spot, to: Vec3, radius: f32) -> bool {
        let radius = radius.clamp(0.0, 20.0);
        let probe = Probe { radius, flags: ProbeFlags::OBJECTS, ..Probe::ray(from, location, to) };
        let stops = |other: &Object| other.is_scenery() && other.movement == Movement::None;
        self.trace(&probe, radius, stops).contact.is_none()
    }

    /// The cost of an exit, unless it is small or barred.
    fn exit_cost(&self, index: usize, exit: &Exit) -> Option<f32> {
        let flags = self.portal_flags(exit.room, exit.portal)?;
        let is_shut =
            flags.is_barrier() || flags.intersects(PortalFlags::BLOCKED | PortalFlags::SMALL);
        self.boa().cost(index, exit.number).filter(|_| !is_shut)
    }

    /// The first open exit from a place to its neighbour, and its cost.
    fn way_out(&self, from: usize, to: usize) -> Option<(Exit, f32)> {
        let mut exits = self.boa().exits(self.level(), from).filter(|exit| exit.to == to);
        exits.find_map(|exit| Some((exit, self.exit_cost(from, &exit)?)))
    }

    fn is_locked_to(&self, object: &Object, room: usize) -> bool {
        let door = self.door_in(room).filter(|door| door.opening() < OPEN_ENOUGH);
        let spares_guide = |flags: DoorFlags| flags.contains(DoorFlags::GUIDE_BOT_IGNORES_LOCK);
        let door = door.filter(|door| !(object.is_guide_bot() && spares_guide(door.flags)));
        door.and_then(|door| door.object)
            .is_some_and(|door| !self.can_open_door(door, object.handle))
    }

    /// The table's indices from an object to the nearest that `is_end`, through what is open to it.
    /// With a seed each cost varies a little, so that robots do not all take one way.
    pub(crate) fn search_for(
        &self,
        object: &Object,
        seed: Option<u64>,
        is_end: impl Fn(usize) -> bool,
    ) -> Option<Vec<usize>> {
        let mut random = seed.map(fastrand::Rng::with_seed);
        cheapest_way(self.index_of(object.location), is_end, |index, reach| {
            for exit in self.boa().exits(self.level(), index) {
                if let Some(out) = self.exit_cost(index, &exit)
                    && let Some((_, back)) = self.way_out(exit.to, index)
                    && !self.is_locked_to(object, exit.to)
                {
                    reach(
                        exit.to,
                        (out + back) * random.as_mut().map_or(1.0, |r| 0.9 + 0.2 * r.f32()),
                    );
                }
            }
        })
    }

    fn spot_in(&self, index: usize, point: Vec3) -> Spot {
        let is_indoor = self.boa().place(index) == Place::Indoor;
        (
            point,
            if is_indoor { Location::Room(index) } else { Location::Terrain(cell_under(point)) },
        )
    }

    fn by_path_points(&self, way: &[usize], from_its_middle: bool) -> Vec<Spot> {
        let middle = |index: usize| {
            let room = self.level().rooms.get(index)?;
            Some(self.spot_in(index, room.path_point))
        };
        let mut points =
            Vec::from_iter(way.first().filter(|_| from_its_middle).and_then(|&at| middle(at)));
        for &[from, to] in way.array_windows() {
            let is_indoor = self.boa().place(to) == Place::Indoor;
            let portal = if is_indoor { self.way_out(to, from) } else { self.way_out(from, to) };
            points.extend(
                portal.map(|(exit, _)| self.spot_in(to, exit.side(self.level()).path_point)),
            );
            points.extend(middle(to));
        }
        points
    }

    /// The way by the level's navigation nodes, if it has sound ones that lead there.
    fn by_nodes(&self, object: &Object, way: &[usize], end: Spot) -> Option<Vec<Spot>> {
        let graph = self.level().navigation.as_ref().filter(|graph| graph.verified)?;
        let portal_node = |from, to| self.way_out(from, to)?.0.side(self.level()).navigation_node;
        let mut points = Vec::new();
        for (at, &index) in way.iter().enumerate() {
            let nodes = graph.places.get(index)?.as_ref()?;
            let first = match at.checked_sub(1) {
                Some(before) => portal_node(index, way[before]),
                None => self.first_node(object, nodes),
            };
            let last = match way.get(at + 1) {
                Some(&next) => portal_node(index, next),
                None => self.last_node(nodes, end, object.radius / 4.0),
            };
            let last = last.filter(|&last| last < nodes.len())?;
            let chain = cheapest_way(
                first?,
                |node| node == last,
                |node, reach| {
                    let edges = nodes.get(node).into_iter().flat_map(|node| &node.edges);
                    for edge in edges.filter(|edge| usize::from(edge.place) == index) {
                        reach(edge.node.into(), edge.cost.max(1).into());
                    }
                },
            )?;
            points.extend(chain.into_iter().map(|node| self.spot_in(index, nodes[node].position)));
        }
        points.iter().all(|&(point, _)| crate::space::mesh::is_sane(point)).then_some(points)
    }

    /// The nearest node in reach that is ahead, or else the nearest in reach, or else the nearest.
    fn first_node(&self, object: &Object, nodes: &[NavigationNode]) -> Option<usize> {
        let here = (object.position(), object.location);
        let offset = |node: usize| nodes[node].position - here.0;
        let is_behind = |node| offset(node).dot(object.orientation().z_axis) <= 0.0;
        let mut order: Vec<_> = (0..nodes.len()).collect();
        order.sort_by(|&a, &b| offset(a).length().total_cmp(&offset(b).length()));
        let nearest = order.first().copied();
        order.sort_by_key(|&node| is_behind(node));
        let is_in_reach = |&node: &usize| {
            offset(node).length() <= NODE_RANGE
                && self.is_open_between(here, nodes[node].position, object.radius / 4.0)
        };
        order.into_iter().find(is_in_reach).or(nearest)
    }

    fn last_node(&self, nodes: &[NavigationNode], end: Spot, radius: f32) -> Option<usize> {
        let distance = |node: usize| (nodes[node].position - end.0).abs().element_sum();
        let mut order: Vec<_> = (0..nodes.len()).collect();
        order.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        let suits = |&node: &usize| {
            distance(node) < crate::space::mesh::FARTHEST
                && nodes[node].edges.iter().any(|edge| edge.max_radius >= radius.min(20.0))
                && self.is_open_between(end, nodes[node].position, radius)
        };
        order.iter().copied().find(suits).or(order.first().copied())
    }
}
