//! The tint, text and rectangles that go over the finished picture.

use adit_scene::{Anchor, Blend, Overlay};
use glam::{Vec2, Vec4};

use super::Frame;
use super::brush::{Brush, SQUARE};
use super::list::Quad;
use crate::gpu::pipelines::Depth;
use crate::materials::{Source, glyph_area};

/// How far below and to the right of text its shadow lies, in lines.
const SHADOW: f32 = 1.0 / 16.0;

impl Frame<'_> {
    pub(super) fn overlay(&mut self) {
        if self.scene.tint.w > 0.0 {
            self.paint(
                &self.plain(self.scene.tint),
                Vec2::ZERO,
                self.overlay_size(),
                [Vec2::ZERO; 2],
            );
        }
        for item in &self.scene.overlay {
            match *item {
                Overlay::Rectangle { anchor, offset, size, color } => {
                    let corner = self.corner(anchor, offset, size);
                    self.paint(&self.plain(color), corner, size, [Vec2::ZERO; 2]);
                }
                Overlay::Text { anchor, offset, size, color, ref text } => {
                    let corner = self.corner(anchor, offset, Overlay::text_extent(text, size));
                    self.text(text, corner + SHADOW * size, size, Vec4::W * color.w);
                    self.text(text, corner, size, color);
                }
                _ => log::debug!("an overlay item of an unknown kind is not drawn"),
            }
        }
    }

    fn overlay_size(&self) -> Vec2 {
        Vec2::new(self.size[0] as f32 / self.size[1] as f32, 1.0) * Overlay::HEIGHT
    }

    fn corner(&self, anchor: Anchor, offset: Vec2, extent: Vec2) -> Vec2 {
        anchor.fractions() * (self.overlay_size() - extent) + offset
    }

    fn text(&mut self, text: &str, corner: Vec2, size: f32, color: Vec4) {
        let brush = Brush::new(&self.materials.shown(Source::Font), 0.0, color, Blend::Alpha);
        let cell = Overlay::text_extent("m", size);
        for (row, line) in text.lines().enumerate() {
            for (column, character) in line.chars().enumerate().filter(|(_, c)| !c.is_whitespace())
            {
                let place = corner + cell * Vec2::new(column as f32, row as f32);
                self.paint(&brush, place, cell, glyph_area(character));
            }
        }
    }

    /// Fills a rectangle with the part of a picture between two corners.
    fn paint(&mut self, brush: &Brush, corner: Vec2, extent: Vec2, [low, high]: [Vec2; 2]) {
        let whole = self.overlay_size();
        let corners = SQUARE.map(|square| {
            let share = (Vec2::new(square.x, -square.y) + 1.0) / 2.0;
            let place = 2.0 * (corner + share * extent) / whole - 1.0;
            brush.vertex(Vec4::new(place.x, -place.y, 0.5, 1.0), low + share * (high - low))
        });
        self.list.push_quad(Depth::Ignore, &Quad { array: brush.slot.array, corners });
    }
}
