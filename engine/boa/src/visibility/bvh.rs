//! Finds the polygons near a stretch of a line, both in double precision.

use std::ops::Range;

use adit_level::{Bounds, BoxTree};
use glam::DVec3;

use super::polygon::Line;

/// Covers the rounding of boxes and lines to `f32`.
const PADDING: f32 = 0.02;

#[derive(Clone, Debug, Default)]
pub(super) struct Bvh(BoxTree);

impl Bvh {
    pub(super) fn new<'a>(polygons: impl Iterator<Item = &'a [DVec3]>) -> Self {
        let boxed = |corners: &[DVec3]| Bounds::around(corners.iter().map(|p| p.as_vec3()));
        Self(BoxTree::new(polygons.map(|corners| boxed(corners).grown(PADDING))))
    }

    /// As [`BoxTree::along`].
    #[inline(always)]
    pub(super) fn along(
        &self,
        line: &Line,
        stretch: Range<f64>,
        mut visit: impl FnMut(usize) -> f64,
    ) {
        self.0.along(
            line.from.as_vec3(),
            line.along.as_vec3(),
            0.0,
            stretch.start as f32..stretch.end as f32,
            #[inline(always)]
            |index| visit(index) as f32,
        );
    }
}
