//! The shield: a mesh, a tree of boxes over it, and the rays that hit it.

mod build;
mod ray;
mod tree;

use glam::Vec3;

pub use self::ray::{Hit, Ray};
pub use self::tree::{Branch, Node, Tree, TreeLayout};
use crate::field::stored_in_order;

stored_in_order! {
    /// The mesh that shots hit while the shield is up, in model space.
    pub struct Shield {
        /// Its vertices.
        pub vertices: Vec<Vec3>,
        /// Its triangles.
        pub triangles: Vec<ShieldTriangle>,
    }

    /// One triangle of a [`Shield`].
    #[derive(Copy)]
    pub struct ShieldTriangle {
        /// Often wrong in published models. The game goes by the order of the vertices instead.
        pub normal: Vec3,
        /// Indices into the shield's vertices.
        pub vertices: [u32; 3],
        /// Indices of the adjoining triangles, in no fixed order. Sometimes wrong too.
        pub neighbours: [i32; 3],
    }
}

impl Shield {
    /// The corners of one triangle, if it and its vertices exist and are finite.
    pub fn corners(&self, triangle: usize) -> Option<[Vec3; 3]> {
        let vertex =
            |index: u32| self.vertices.get(index as usize).copied().filter(|at| at.is_finite());
        let [a, b, c] = self.triangles.get(triangle)?.vertices.map(vertex);
        Some([a?, b?, c?])
    }

    /// The corners of every triangle that has them.
    pub fn all_corners(&self) -> impl Iterator<Item = [Vec3; 3]> {
        (0..self.triangles.len()).filter_map(|triangle| self.corners(triangle))
    }
}
