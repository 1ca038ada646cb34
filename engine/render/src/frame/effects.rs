//! Sprites, beams and lines.

use adit_scene::{Beam, Blend, Picture, Sprite};
use glam::{Vec2, Vec3, Vec4};

use super::Frame;
use super::brush::Brush;
use super::list::Quad;
use crate::gpu::pipelines::Depth;
use crate::materials::builtin::Builtin;
use crate::materials::{Material, Source, Traits, Usage};
use crate::view::{View, Window};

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
            if view.may_see_sphere(
                Window::FULL,
                from.midpoint(to),
                from.distance(to) / 2.0 + beam.half_width,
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

    fn sprite(&mut self, view: &View, sprite: &Sprite) {
        let (material, missing) = self.picture(&sprite.picture, Builtin::Blob);
        let tint = match sprite.blend {
            _ if !missing => Vec3::ONE,
            Blend::Multiply => sprite.fallback / 4.0,
            _ => sprite.fallback,
        };
        let mut brush = Brush::new(&material, 0.0, sprite.color * tint.extend(1.0), sprite.blend);
        brush.slot.layer = material.layer_after(sprite.progress);
        let quad = brush.sprite(view, sprite.position, sprite.half_width, sprite.rotation);
        self.defer_quad(view.depth(sprite.position), quad);
    }

    fn beam(&mut self, view: &View, beam: &Beam) {
        let (material, _) = self.picture(&beam.picture, Builtin::Streak);
        let brush = Brush::new(&material, self.scene.time, beam.color, beam.blend);
        let [from, to] = beam.ends;
        let side = (to - from).cross(from - view.eye).normalize_or_zero() * beam.half_width;
        let corner = |point: Vec3, u: f32, v: f32| {
            brush.vertex(view.clip(point), Vec2::new(u, v + beam.slide))
        };
        let corners = [
            corner(from - side, 0.0, 0.0),
            corner(from + side, 1.0, 0.0),
            corner(to + side, 1.0, beam.tiles),
            corner(to - side, 0.0, beam.tiles),
        ];
        self.defer_quad(view.depth(from.midpoint(to)), Quad { array: brush.slot.array, corners });
    }

    pub(super) fn lines(&mut self, view: &View) {
        for (on_top, depth) in [(false, Depth::Test), (true, Depth::Ignore)] {
            for line in self.scene.lines.iter().filter(|line| line.on_top == on_top) {
                let ends: [Vec4; 2] = line.ends.map(|end| view.clip(end));
                self.push_lines(depth, line.color, ends);
            }
        }
    }
}
