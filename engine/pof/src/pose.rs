//! The model at rest, as triangles to draw.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, Vec3};

use crate::bsp::{Corner, Surface};
use crate::model::Model;
use crate::subobject::Subobject;

/// A triangle in model space. Seen from outside, with X right and Y up, it runs clockwise.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PosedTriangle {
    /// Its corners.
    pub positions: [Vec3; 3],
    /// The normal at each corner.
    pub normals: [Vec3; 3],
    /// The texture coordinates at each corner.
    pub uvs: [Vec2; 3],
    /// What covers it.
    pub surface: Surface,
    /// The number of its subobject.
    pub subobject: i32,
}

impl Model {
    /// The triangles of one detail level (0 is the finest), with every subobject at rest.
    ///
    /// Wreckage, whose name ends in `-destroyed`, is left out, as are triangles that are not
    /// finite. A model that lists no detail levels has one, of all its subobjects.
    pub fn posed_triangles(&self, detail_level: usize) -> Vec<PosedTriangle> {
        let levels = self.header().map_or(&[][..], |header| &header.detail_levels);
        let is_root = |part: &&Subobject| match levels {
            [] => detail_level == 0 && part.parent < 0,
            _ => levels.get(detail_level) == Some(&part.number),
        };
        let mut triangles = Vec::new();
        self.descend(self.subobjects().filter(is_root), |part, pivot| {
            let intact = !part.name.bytes().to_ascii_lowercase().ends_with(b"-destroyed");
            if intact || is_root(&part) {
                add_triangles(part, pivot, &mut triangles);
            }
            intact || is_root(&part)
        });
        triangles
    }

    /// Visits `roots` and what they carry, once each, with their pivots. `visit` says whether to
    /// go on below a subobject.
    pub(crate) fn descend<'a>(
        &'a self,
        roots: impl Iterator<Item = &'a Subobject>,
        mut visit: impl FnMut(&'a Subobject, Vec3) -> bool,
    ) {
        let mut children = BTreeMap::<i32, Vec<&Subobject>>::new();
        for part in self.subobjects() {
            children.entry(part.parent).or_default().push(part);
        }
        let mut visited = BTreeSet::new();
        let mut pending: Vec<_> = roots.map(|root| (root, root.offset)).collect();
        while let Some((part, pivot)) = pending.pop() {
            if visited.insert(part.number) && visit(part, pivot) {
                let carried = children.get(&part.number).into_iter().flatten();
                pending.extend(carried.map(|&child| (child, pivot + child.offset)));
            }
        }
    }
}

fn add_triangles(part: &Subobject, pivot: Vec3, triangles: &mut Vec<PosedTriangle>) {
    let bsp = &part.bsp;
    for polygon in &bsp.polygons {
        let Some((first, rest)) = bsp.corners_of(polygon).split_first() else { continue };
        let position = |corner: &Corner| {
            bsp.vertices
                .get(corner.vertex as usize)
                .map_or(Vec3::NAN, |vertex| pivot + vertex.position)
        };
        let normal =
            |corner: &Corner| *bsp.normals.get(corner.normal as usize).unwrap_or(&polygon.normal);
        let fan = rest.windows(2).map(|edge| {
            let corners = [first, &edge[0], &edge[1]];
            PosedTriangle {
                positions: corners.map(position),
                normals: corners.map(normal),
                uvs: corners.map(|corner| corner.uv),
                surface: polygon.surface,
                subobject: part.number,
            }
        });
        triangles.extend(fan.filter(|triangle| triangle.positions.iter().all(|at| at.is_finite())));
    }
}
