//! Sprites, beams and lines.

use std::f32::consts::TAU;

use adit_level::surface_axes;
use adit_scene::{Beam, Blend, Picture, Sprite};
use glam::{Vec2, Vec3, Vec4};

use super::Frame;
use super::brush::Brush;
use super::list::Quad;
use crate::gpu::pipelines::Depth;
use crate::materials::builtin::Builtin;
use crate::materials::{Material, Source, Traits, Usage};
use crate::view::{NEAR, View, Window};

/// Multiplies the reversed depth of what lies on a wall, so that the wall does not hide it.
const OFF_THE_WALL: f32 = 1.004;
const RING_SECTORS: u32 = 32;

impl Frame<'_> {
    pub(super) fn effects(&mut self, view: &View) {
        for sprite in &self.scene.sprites {
            // The corners of a turned or tall sprite reach beyond its half-width.
            if view.may_see_sphere(Window::FULL, sprite.position, 2.0 * sprite.half_width) {
                self.sprite(view, sprite);
            }
        }
        for beam in &self.scene.beams {
            let [from, to] = beam.ends;
            let widest = beam.taper.map_or(0.0, |(width, _)| width).max(beam.half_width);
            if view.may_see_sphere(
                Window::FULL,
                from.midpoint(to),
                from.distance(to) / 2.0 + widest,
            ) {
                self.beam(view, beam);
            }
        }
    }

    /// The material of a picture, and whether `blob` has taken the place of a missing one.
    fn picture(&mut self, picture: &Picture, blob: Builtin) -> (Material, bool) {
        let material = self.materials.shown(match picture {
            Picture::Solid => Source::Builtin(Builtin::White),
            Picture::File(name) => Source::File(name.clone()),
            Picture::Texture(name) => Source::Page(name.clone(), Usage::Sprite),
            _ => Source::Builtin(blob),
        });
        match material.is(Traits::STAND_IN) {
            true => (self.materials.shown(Source::Builtin(blob)), true),
            false => (material, false),
        }
    }

    pub(super) fn sprite(&mut self, view: &View, sprite: &Sprite) {
        let blob = if sprite.hole.is_some() { Builtin::White } else { Builtin::Blob };
        let (material, missing) = self.picture(&sprite.picture, blob);
        let tint = match sprite.blend {
            _ if !missing => Vec3::ONE,
            Blend::Multiply => sprite.fallback / 4.0,
            _ => sprite.fallback,
        };
        let blend = match (&sprite.picture, sprite.blend) {
            (Picture::Texture(_), Blend::Alpha) if material.is(Traits::ADDITIVE) => Blend::Additive,
            (_, blend) => blend,
        };
        let color = sprite.color * tint.extend(material.opacity);
        let mut brush = Brush::new(&material, 0.0, color, blend);
        brush.slot.layer = material.layer_after(sprite.progress);

        let normal = sprite.normal.and_then(Vec3::try_normalize);
        let (right, up) = normal.map_or((view.axes.x_axis, view.axes.y_axis), surface_axes);
        let depth = view.depth(sprite.position);
        let turn = Vec2::from_angle(sprite.rotation);
        let place = |offset: Vec2| {
            let offset = turn.rotate(offset * sprite.half_width);
            let clip = view.clip(sprite.position + right * offset.x + up * offset.y);
            // Only the depth is brought forward, so that the picture stays as it is.
            let nearer = match normal {
                Some(_) => OFF_THE_WALL,
                None => depth / (depth - sprite.half_width).max(2.0 * NEAR).min(depth),
            };
            clip.with_z(clip.z * nearer)
        };
        // A mark on a wall goes under all that is in front of the wall.
        let order = if normal.is_some() && blend == Blend::Multiply { f32::MAX } else { depth };
        let Some(hole) = sprite.hole else {
            let shape = Vec2::new(1.0, brush.aspect);
            return self.defer_quad(order, brush.quad(|corner| place(corner * shape)));
        };
        let clear = Brush { color: Vec4::ZERO, ..brush };
        for sector in 0..RING_SECTORS {
            let corner = |brush: &Brush, step: u32, radius: f32, v: f32| {
                let share = (sector + step) as f32 / RING_SECTORS as f32;
                brush.vertex(place(Vec2::from_angle(TAU * share) * radius), Vec2::new(share, v))
            };
            let corners = [
                corner(&brush, 0, 1.0, 0.02),
                corner(&brush, 1, 1.0, 0.02),
                corner(&clear, 1, hole, 0.98),
                corner(&clear, 0, hole, 0.98),
            ];
            self.defer_quad(order, Quad { array: brush.slot.array, corners });
        }
    }

    fn beam(&mut self, view: &View, beam: &Beam) {
        let (material, _) = self.picture(&beam.picture, Builtin::Streak);
        let brush = Brush::new(&material, self.scene.time, beam.color, beam.blend);
        let [from, to] = beam.ends;
        let (far_width, far_opacity) = beam.taper.unwrap_or((beam.half_width, beam.color.w));
        let far_color = beam.color.with_w(far_opacity);
        let far = Brush::new(&material, self.scene.time, far_color, beam.blend);
        let side = (to - from).cross(from - view.eye).normalize_or_zero();
        let corner = |brush: &Brush, point: Vec3, u: f32, v: f32| {
            brush.vertex(view.clip(point), Vec2::new(u, v + beam.slide))
        };
        let corners = [
            corner(&brush, from - side * beam.half_width, 0.0, 0.0),
            corner(&brush, from + side * beam.half_width, 1.0, 0.0),
            corner(&far, to + side * far_width, 1.0, beam.tiles),
            corner(&far, to - side * far_width, 0.0, beam.tiles),
        ];
        self.defer_quad(view.depth(from.midpoint(to)), Quad { array: brush.slot.array, corners });
    }

    pub(super) fn lines(&mut self, view: &View) {
        for (on_top, depth) in [(false, Depth::Test), (true, Depth::Ignore)] {
            for line in self.scene.lines.iter().filter(|line| line.on_top == on_top) {
                let colors = [line.color, if line.fades { Vec4::ZERO } else { line.color }];
                for (end, color) in line.ends.into_iter().zip(colors) {
                    self.push_lines(depth, color, [view.clip(end)]);
                }
            }
        }
    }
}
