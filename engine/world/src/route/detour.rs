//! A way across one room, round its pillars and corners.
//!
//! This is an A* search whose moves are short sweeps of the traveller's sphere. A sweep that
//! touches something slides along it, so the search finds gaps that a fixed grid would miss.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use adit_level::{Handle, Location};
use glam::{IVec3, Vec3};

use crate::space::Area;
use crate::{Probe, ProbeFlags, World};

/// The search gives up after expanding this many points.
const MOST_EXPANDED: usize = 1500;
const INDOOR_STRIDE: f32 = 10.0;
const OUTDOOR_STRIDE: f32 = 30.0;
/// Points closer together than this share of a stride count as one.
const CELL_SHARE: f32 = 0.7;
/// Above 1, the search is quicker and its ways are longer. Straightening mends most of that.
const GREED: f32 = 2.0;
/// How far short of a surface a sweep stops.
const MARGIN: f32 = 0.2;

/// A point and what it is in.
pub(crate) type Spot = (Vec3, Location);

/// Who needs a way, and where to.
pub(super) struct Leg {
    pub(super) traveller: Handle,
    /// An object that is the goal, and so is not in the way.
    pub(super) sought: Option<Handle>,
    pub(super) radius: f32,
    pub(super) target: Vec3,
    /// The area that the target is in.
    pub(super) area: Area,
    /// How near to the target is near enough.
    pub(super) tolerance: f32,
}

struct Node {
    spot: Spot,
    parent: Option<usize>,
    length: f32,
}

impl World {
    /// Sweeps a sphere as far as it gets towards a point, and gives the normal that stopped it.
    /// Doors are taken as open.
    fn reach(&self, leg: &Leg, (from, location): Spot, to: Vec3) -> (Spot, Option<Vec3>) {
        let flags = ProbeFlags::OBJECTS | ProbeFlags::CEILING;
        let probe = Probe { radius: leg.radius, flags, ..Probe::ray(from, location, to) };
        let girth = self.object(leg.traveller).map_or(0.0, |object| object.radius).max(leg.radius);
        let contact = self
            .trace(&probe, girth, |object| {
                object.is_body()
                    && self.attachment_root(object.handle) != leg.traveller
                    && Some(object.handle) != leg.sought
            })
            .contact;
        let stop = contact
            .map_or(to, |contact| from.lerp(to, contact.fraction).move_towards(from, MARGIN));
        ((stop, self.follow(from, location, stop)), contact.map(|contact| contact.normal))
    }

    fn finish(&self, leg: &Leg, from: Spot) -> Option<Spot> {
        let (spot @ (point, location), _) = self.reach(leg, from, leg.target);
        (location.room() == leg.area && point.distance(leg.target) <= leg.tolerance).then_some(spot)
    }

    /// The corners of a clear way from `start`, ending near the leg's target.
    pub(super) fn detour(&self, leg: &Leg, start: Spot) -> Option<Vec<Spot>> {
        let stride = if start.1.room().is_some() { INDOOR_STRIDE } else { OUTDOOR_STRIDE };
        let cell = |point: Vec3| (point / (stride * CELL_SHARE)).floor().as_ivec3();
        let mut nodes = vec![Node { spot: start, parent: None, length: 0.0 }];
        let mut seen = HashSet::from([cell(start.0)]);
        let mut queue = BinaryHeap::from([Reverse((0, 0))]);
        for _ in 0..MOST_EXPANDED {
            let Reverse((_, index)) = queue.pop()?;
            let Node { spot, length, .. } = nodes[index];
            if let Some(end) = self.finish(leg, spot) {
                let trail = std::iter::successors(Some(index), |&at| nodes[at].parent);
                let mut way: Vec<Spot> =
                    [end].into_iter().chain(trail.map(|at| nodes[at].spot)).collect();
                way.reverse();
                return Some(self.straighten(leg, &way));
            }
            for direction in directions().chain((leg.target - spot.0).try_normalize()) {
                let wanted = spot.0 + direction * stride;
                if seen.contains(&cell(wanted)) {
                    continue;
                }
                let (mut next, stopped_by) = self.reach(leg, spot, wanted);
                let mut parent = index;
                if let Some(normal) = stopped_by {
                    nodes.push(Node { spot: next, parent: Some(index), length });
                    parent = nodes.len() - 1;
                    let along = (wanted - next.0).reject_from_normalized(normal) + normal * MARGIN;
                    next = self.reach(leg, next, next.0 + along).0;
                }
                if [start.1.room(), leg.area].contains(&next.1.room()) && seen.insert(cell(next.0))
                {
                    let length = length + spot.0.distance(next.0);
                    let estimate = length + GREED * next.0.distance(leg.target);
                    queue.push(Reverse((estimate as u32, nodes.len())));
                    nodes.push(Node { spot: next, parent: Some(parent), length });
                }
            }
        }
        None
    }

    /// Keeps only the points of a way that cannot be cut off, less its first.
    fn straighten(&self, leg: &Leg, way: &[Spot]) -> Vec<Spot> {
        let mut corners = Vec::new();
        let mut at = 0;
        while at + 1 < way.len() {
            let is_clear = |&to: &usize| {
                let ((_, location), stopped_by) = self.reach(leg, way[at], way[to].0);
                stopped_by.is_none() && location.room() == way[to].1.room()
            };
            at = (at + 2..way.len()).rev().find(is_clear).unwrap_or(at + 1);
            corners.push(way[at]);
        }
        corners
    }
}

/// Along the axes and towards the corners of a cube.
fn directions() -> impl Iterator<Item = Vec3> {
    let all = (0..27).map(|n| IVec3::new(n % 3, n / 3 % 3, n / 9) - 1);
    all.filter(|step| step.length_squared() % 2 == 1).map(|step| step.as_vec3().normalize())
}
