//! The camera's projection, and rectangles on the screen.

use adit_level::Bounds;
use adit_scene::Camera;
use glam::{Mat3, Vec2, Vec3, Vec3Swizzles, Vec4};

/// The near plane. The game's is at 0.5, which lets a free camera look through a wall it touches.
pub(crate) const NEAR: f32 = 0.125;

/// A rectangle of the screen, which runs from -1 to 1 with y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Window {
    pub(crate) min: Vec2,
    pub(crate) max: Vec2,
}

impl Window {
    pub(crate) const FULL: Self = Self { min: Vec2::NEG_ONE, max: Vec2::ONE };
    pub(crate) const EMPTY: Self = Self { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };

    pub(crate) fn is_empty(self) -> bool {
        !self.min.cmplt(self.max).all()
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(crate) fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub(crate) fn contains(self, other: Self) -> bool {
        self.min.cmple(other.min).all() && other.max.cmple(self.max).all()
    }

    /// Four bits that say beyond which edges a projected point lies. As the edges are planes
    /// through the eye, this holds for points behind it too.
    pub(crate) fn outcode(self, point: Vec3) -> u32 {
        let edges = Vec4::new(self.max.x, self.max.y, -self.min.x, -self.min.y) * point.z;
        Vec4::new(point.x, point.y, -point.x, -point.y).cmpgt(edges).bitmask()
    }

    /// The pixels that it touches: left, top, width and height.
    pub(crate) fn pixels(self, size: [u32; 2]) -> [u32; 4] {
        let size = Vec2::new(size[0] as f32, size[1] as f32);
        let place = |x: f32, y: f32| (Vec2::new(x, -y) + 1.0) / 2.0 * size;
        let low = place(self.min.x, self.max.y).floor().clamp(Vec2::ZERO, size).as_uvec2();
        let high = place(self.max.x, self.min.y).ceil().clamp(Vec2::ZERO, size).as_uvec2();
        let extent = high.saturating_sub(low);
        [low.x, low.y, extent.x, extent.y]
    }
}

/// A camera looking at a picture of some shape.
#[derive(Clone, Copy, Debug)]
pub(crate) struct View {
    pub(crate) eye: Vec3,
    /// Right, up and forward.
    pub(crate) axes: Mat3,
    /// The inverse tangents of half the field of view, across and up.
    pub(crate) zoom: Vec2,
    /// The size of a pixel in screen coordinates.
    pub(crate) pixel: Vec2,
    /// The plane that this view is reflected in.
    pub(crate) mirror: Option<Vec4>,
    projection: Mat3,
}

impl View {
    pub(crate) fn new(camera: &Camera, [width, height]: [u32; 2]) -> Self {
        let size = Vec2::new(width as f32, height as f32);
        let zoom = Vec2::new(size.y / size.x, 1.0) / camera.vertical_tangent();
        Self::looking(camera.position, camera.orientation, zoom, 2.0 / size, None)
    }

    fn looking(eye: Vec3, axes: Mat3, zoom: Vec2, pixel: Vec2, mirror: Option<Vec4>) -> Self {
        let projection = Mat3::from_diagonal(zoom.extend(1.0)) * axes.transpose();
        Self { eye, axes, zoom, pixel, mirror, projection }
    }

    /// The view from behind a mirror, which sees the world as the mirror shows it.
    pub(crate) fn reflected(&self, plane: Vec4) -> Self {
        let normal = plane.truncate();
        let eye = self.eye - 2.0 * plane.dot(self.eye.extend(1.0)) * normal;
        let Mat3 { x_axis, y_axis, z_axis } = self.axes;
        let [right, up, forward] = [x_axis, y_axis, z_axis].map(|axis| axis.reflect(normal));
        Self::looking(eye, Mat3::from_cols(right, up, forward), self.zoom, self.pixel, Some(plane))
    }

    /// Screen x and y times the depth, then the depth.
    pub(crate) fn project(&self, point: Vec3) -> Vec3 {
        self.project_direction(point - self.eye)
    }

    pub(crate) fn project_direction(&self, direction: Vec3) -> Vec3 {
        self.projection * direction
    }

    /// A point in clip space. Depth is reversed: 1 at the near plane, 0 at infinity.
    pub(crate) fn clip(&self, point: Vec3) -> Vec4 {
        let projected = self.project(point);
        Vec4::new(projected.x, projected.y, NEAR, projected.z)
    }

    pub(crate) fn depth(&self, point: Vec3) -> f32 {
        (point - self.eye).dot(self.axes.z_axis)
    }

    /// The least depth of any point of a box.
    pub(crate) fn nearest_depth(&self, bounds: Bounds) -> f32 {
        self.depth(bounds.center()) - bounds.size().dot(self.axes.z_axis.abs()) / 2.0
    }

    /// The planes through the eye and a window's edges, as normals that point out of it.
    fn edge_normals(&self, window: Window) -> [Vec3; 4] {
        let (right, up) = (self.projection.row(0), self.projection.row(1));
        let forward = self.axes.z_axis;
        [
            right - window.max.x * forward,
            up - window.max.y * forward,
            window.min.x * forward - right,
            window.min.y * forward - up,
        ]
    }

    pub(crate) fn may_see_sphere(&self, window: Window, center: Vec3, radius: f32) -> bool {
        let offset = center - self.eye;
        let inside = |normal: Vec3| normal.dot(offset) <= radius * normal.length();
        let before_mirror = self.mirror.is_none_or(|plane| plane.dot(center.extend(1.0)) > -radius);
        self.depth(center) > -radius
            && before_mirror
            && self.edge_normals(window).into_iter().all(inside)
    }

    pub(crate) fn may_see_box(&self, window: Window, bounds: Bounds) -> bool {
        let (offset, half) = (bounds.center() - self.eye, bounds.size() / 2.0);
        let inside = |normal: Vec3| normal.dot(offset) <= half.dot(normal.abs());
        inside(-self.axes.z_axis) && self.edge_normals(window).into_iter().all(inside)
    }

    /// The rectangle around the part of a polygon that is on the screen, with a pixel to spare.
    pub(crate) fn window_around(
        &self,
        polygon: impl Iterator<Item = Vec3>,
        [points, spare]: &mut [Vec<Vec3>; 2],
    ) -> Window {
        const EDGES: [Vec3; 4] = [
            Vec3::new(-1.0, 0.0, 1.0),
            Vec3::new(0.0, -1.0, 1.0),
            Vec3::new(1.0, 0.0, 1.0),
            Vec3::new(0.0, 1.0, 1.0),
        ];
        points.clear();
        points.extend(polygon.map(|point| self.project(point)));
        let codes = points.iter().map(|&point| Window::FULL.outcode(point));
        let (all, any) = codes.fold((!0, 0), |(all, any), code| (all & code, any | code));
        if all != 0 {
            return Window::EMPTY;
        }
        if any != 0 {
            for edge in EDGES {
                clip_polygon(points, edge, spare);
                std::mem::swap(points, spare);
            }
        }
        let around = |point: &Vec3| match point.xy() / point.z {
            place if point.z > 0.0 => Window { min: place - self.pixel, max: place + self.pixel },
            _ => Window::FULL,
        };
        points.iter().map(around).fold(Window::EMPTY, Window::union)
    }
}

/// Keeps the part of a polygon on the side of a plane through the origin that `inward` points to.
fn clip_polygon(polygon: &[Vec3], inward: Vec3, kept: &mut Vec<Vec3>) {
    kept.clear();
    let Some(mut previous) = polygon.last().copied() else { return };
    for &point in polygon {
        let (before, now) = (inward.dot(previous), inward.dot(point));
        if (before < 0.0) != (now < 0.0) {
            kept.push(previous.lerp(point, before / (before - now)));
        }
        if now >= 0.0 {
            kept.push(point);
        }
        previous = point;
    }
}
