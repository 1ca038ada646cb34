//! Rays against the faces of a level, through a tree of boxes.

use glam::Vec3;

use crate::polygon::Polygon;

const LEAF_SIZE: usize = 4;
/// Halving never needs more levels than an index has bits.
const DEEPEST: usize = 34;
/// Triangles are grown by this share, so that no ray slips between two.
const OVERLAP: f32 = 1e-4;

struct Triangle {
    corner: Vec3,
    sides: [Vec3; 2],
    owner: usize,
}

impl Triangle {
    fn corners(&self) -> [Vec3; 3] {
        [self.corner, self.corner + self.sides[0], self.corner + self.sides[1]]
    }

    fn centre(&self) -> Vec3 {
        self.corner + (self.sides[0] + self.sides[1]) / 3.0
    }

    /// How far along the ray it is met, from either side.
    #[inline(always)]
    fn distance(&self, origin: Vec3, direction: Vec3) -> Option<f32> {
        let across = direction.cross(self.sides[1]);
        let scale = 1.0 / self.sides[0].dot(across);
        let offset = origin - self.corner;
        let u = offset.dot(across) * scale;
        if !(-OVERLAP..=1.0 + OVERLAP).contains(&u) {
            return None;
        }
        let lever = offset.cross(self.sides[0]);
        let v = direction.dot(lever) * scale;
        let distance = self.sides[1].dot(lever) * scale;
        (v >= -OVERLAP && u + v <= 1.0 + OVERLAP && distance > 0.0).then_some(distance)
    }
}

struct Node {
    low: Vec3,
    high: Vec3,
    /// A leaf's first triangle, or a branch's second child; its first follows it.
    first: u32,
    count: u16,
    axis: u8,
}

/// What a ray met.
pub(super) struct Hit {
    pub owner: usize,
    pub distance: f32,
}

pub(super) struct Tracer {
    nodes: Vec<Node>,
    triangles: Vec<Triangle>,
}

impl Tracer {
    pub(super) fn new<'a>(polygons: impl Iterator<Item = (usize, &'a Polygon)>) -> Self {
        let fans = polygons.flat_map(|(owner, polygon)| {
            let corner = polygon.corners[0];
            polygon.corners[1..].windows(2).map(move |pair| Triangle {
                corner: corner.as_vec3(),
                sides: [pair[0], pair[1]].map(|end| (end - corner).as_vec3()),
                owner,
            })
        });
        let (mut nodes, mut triangles) = (Vec::new(), fans.collect::<Vec<_>>());
        if !triangles.is_empty() {
            grow(&mut nodes, &mut triangles, 0);
        }
        Self { nodes, triangles }
    }

    pub(super) fn nearest(&self, origin: Vec3, direction: Vec3) -> Option<Hit> {
        self.cast::<false>(origin, direction, f32::INFINITY)
    }

    pub(super) fn is_blocked(&self, origin: Vec3, direction: Vec3, reach: f32) -> bool {
        self.cast::<true>(origin, direction, reach).is_some()
    }

    fn cast<const ANY: bool>(&self, origin: Vec3, direction: Vec3, mut reach: f32) -> Option<Hit> {
        // Finite, since 0 × ∞ would lose the rays that run along a box's side.
        let inverse = direction.recip().clamp(Vec3::splat(-1e20), Vec3::splat(1e20));
        let backwards = direction.to_array().map(|part| part < 0.0);
        let (mut waiting, mut depth, mut hit) =
            ([0; DEEPEST], usize::from(!self.nodes.is_empty()), None);
        while depth > 0 {
            depth -= 1;
            let index = waiting[depth];
            let node: &Node = &self.nodes[index];
            let (one, other) = ((node.low - origin) * inverse, (node.high - origin) * inverse);
            let (enters, leaves) = (one.min(other).max_element(), one.max(other).min_element());
            if enters > leaves || enters > reach || leaves < 0.0 {
                continue;
            }
            let first = node.first as usize;
            if node.count == 0 {
                (waiting[depth], waiting[depth + 1]) = if backwards[usize::from(node.axis)] {
                    (index + 1, first)
                } else {
                    (first, index + 1)
                };
                depth += 2;
                continue;
            }
            for triangle in &self.triangles[first..first + usize::from(node.count)] {
                if let Some(distance) =
                    triangle.distance(origin, direction).filter(|&distance| distance < reach)
                {
                    (reach, hit) = (distance, Some(Hit { owner: triangle.owner, distance }));
                    if ANY {
                        return hit;
                    }
                }
            }
        }
        hit
    }
}

fn extremes(points: impl Iterator<Item = Vec3>) -> (Vec3, Vec3) {
    points.fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(low, high), point| {
        (low.min(point), high.max(point))
    })
}

/// Adds the subtree for `triangles`, which start at `first` in the whole list.
fn grow(nodes: &mut Vec<Node>, triangles: &mut [Triangle], first: usize) {
    const PADDING: f32 = 0.01;
    let (low, high) = extremes(triangles.iter().flat_map(Triangle::corners));
    let index = nodes.len();
    nodes.push(Node {
        low: low - PADDING,
        high: high + PADDING,
        first: first as u32,
        count: 0,
        axis: 0,
    });
    if triangles.len() <= LEAF_SIZE {
        nodes[index].count = triangles.len() as u16;
        return;
    }
    let (low, high) = extremes(triangles.iter().map(Triangle::centre));
    let axis = (high - low).max_position();
    triangles.sort_by(|a, b| a.centre()[axis].total_cmp(&b.centre()[axis]));
    let half = triangles.len() / 2;
    let (lower, upper) = triangles.split_at_mut(half);
    grow(nodes, lower, first);
    (nodes[index].first, nodes[index].axis) = (nodes.len() as u32, axis as u8);
    grow(nodes, upper, first + half);
}
