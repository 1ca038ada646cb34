//! The rectangles of texels that light groups of faces, and their places on the lightmap pages.

use glam::{DVec2, DVec3, UVec2, Vec2, Vec3, uvec2};

use super::source::CLEARANCE;
use crate::math::{face_axes, span};
use crate::polygon::Polygon;

pub(super) const PAGE_SIZE: u32 = 128;
/// Filtering reads one texel past a face's edge.
pub(super) const BORDER: u32 = 1;
/// The game stops on a narrower lightmap.
const LEAST_SIDE: u32 = 2;
/// Texels further from every face than this, in texels, are never seen.
const SEEN_WITHIN: f64 = 1.5;

/// A grid of texels over faces that share a plane. Its size includes the border.
pub(super) struct Patch<'a> {
    polygons: Vec<&'a Polygon>,
    pub normal: DVec3,
    pub right: DVec3,
    pub up: DVec3,
    pub top_left: DVec3,
    pub spacing: u8,
    pub size: UVec2,
}

impl<'a> Patch<'a> {
    /// `spacing` is widened as far as it takes to fit a page.
    pub(super) fn over(polygons: Vec<&'a Polygon>, spacing: u8) -> Self {
        let plane = polygons[0].plane;
        // The axes must be those that the game derives from the stored normal, even for a floor that is a hair off level.
        let is_level = plane.normal.x.abs().max(plane.normal.z.abs()) < 1e-6;
        let normal = if is_level { DVec3::Y * plane.normal.y.signum() } else { plane.normal };
        let (right, up) = face_axes(normal);
        let [(left, far_right), (bottom, top)] = [right, up].map(|axis| {
            span(polygons.iter().flat_map(|polygon| polygon.corners.iter().copied()), axis)
        });
        let extent = DVec2::new(far_right - left, top - bottom);
        let spacing = spacing
            .max((extent.max_element() / f64::from(PAGE_SIZE - 2 * BORDER)).ceil() as u8)
            .max(1);
        let size = (extent / f64::from(spacing))
            .ceil()
            .as_uvec2()
            .clamp(UVec2::splat(LEAST_SIDE), UVec2::splat(PAGE_SIZE - 2 * BORDER))
            + 2 * BORDER;
        let top_left = right * left + up * top + normal * normal.dot(polygons[0].corners[0]);
        Self { polygons, normal, right, up, top_left, spacing, size }
    }

    /// Where `point` is, in texels from the corner of the border.
    pub(super) fn locate(&self, point: DVec3) -> Vec2 {
        let offset = (point - self.top_left) / f64::from(self.spacing);
        DVec2::new(offset.dot(self.right), -offset.dot(self.up)).as_vec2() + BORDER as f32
    }

    pub(super) fn index(&self, texel: UVec2) -> usize {
        let texel = texel.min(self.size - 1);
        (texel.y * self.size.x + texel.x) as usize
    }

    pub(super) fn texels(&self) -> impl Iterator<Item = UVec2> + use<> {
        let size = self.size;
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| uvec2(x, y)))
    }

    /// Where to measure a texel's light: always on a face, so that none leaks in from behind a wall.
    pub(super) fn probe(&self, texel: UVec2) -> Option<Vec3> {
        const INSET: f64 = 0.3;
        let spacing = f64::from(self.spacing);
        let offset = (texel.as_dvec2() + 0.5 - f64::from(BORDER)) * spacing;
        let centre = self.top_left + self.right * offset.x - self.up * offset.y;
        let candidates = self.polygons.iter().map(|polygon| (polygon.nearest(centre), polygon));
        let (point, polygon) = candidates
            .min_by(|a, b| a.0.distance_squared(centre).total_cmp(&b.0.distance_squared(centre)))?;
        let inset = (polygon.centre() - point).clamp_length_max(INSET);
        (point.distance(centre) <= SEEN_WITHIN * spacing)
            .then(|| (point + inset).as_vec3() + self.normal.as_vec3() * CLEARANCE)
    }

    /// The mean of the three by three texels round `texel`, or of the nearest such block on the patch.
    pub(super) fn smoothed(&self, values: &[Option<Vec3>], texel: UVec2) -> Vec3 {
        let corner = texel.saturating_sub(UVec2::ONE).min(self.size - 3);
        let block =
            (0..9).filter_map(|step| values[self.index(corner + uvec2(step % 3, step / 3))]);
        let (sum, count) =
            block.fold((Vec3::ZERO, 0.0_f32), |(sum, count), value| (sum + value, count + 1.0));
        sum / count.max(1.0)
    }
}

/// The page and corner of each patch, in rows of falling height.
pub(super) fn pack(sizes: &[UVec2]) -> Vec<(usize, UVec2)> {
    struct Row {
        page: usize,
        next: UVec2,
    }
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.sort_by_key(|&index| std::cmp::Reverse((sizes[index].y, sizes[index].x)));
    let (mut rows, mut heights_used) = (Vec::<Row>::new(), Vec::<u32>::new());
    let mut places = vec![(0, UVec2::ZERO); sizes.len()];
    for index in order {
        let size = sizes[index];
        let row =
            rows.iter().position(|row| row.next.x + size.x <= PAGE_SIZE).unwrap_or_else(|| {
                let page = heights_used
                    .iter()
                    .position(|used| used + size.y <= PAGE_SIZE)
                    .unwrap_or_else(|| {
                        heights_used.push(0);
                        heights_used.len() - 1
                    });
                rows.push(Row { page, next: uvec2(0, heights_used[page]) });
                heights_used[page] += size.y;
                rows.len() - 1
            });
        places[index] = (rows[row].page, rows[row].next);
        rows[row].next.x += size.x;
        if rows[row].next.x + 2 * BORDER >= PAGE_SIZE {
            rows.remove(row);
        }
    }
    places
}
