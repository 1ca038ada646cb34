//! The tint, text and shapes that go over the finished picture.

use adit_scene::{Anchor, Blend, Overlay};
use glam::{Vec2, Vec4};

use super::Frame;
use super::brush::{Brush, SQUARE};
use super::list::Quad;
use crate::gpu::layout::FlatVertex;
use crate::gpu::pipelines::Depth;
use crate::materials::{GLYPH_HEIGHT, GLYPH_RIM, Source, glyph_area};

const OUTLINE_OPACITY: f32 = 0.85;

impl Frame<'_> {
    pub(super) fn overlay(&mut self) {
        self.fill(self.scene.tint, Vec2::ZERO, self.overlay_size());
        self.film();
        let mut views = self.views.iter();
        for item in &self.scene.overlay {
            match *item {
                Overlay::Rectangle { anchor, offset, size, color } => {
                    self.fill(color, self.corner(anchor, offset, size), size);
                }
                Overlay::Text { anchor, offset, size, color, ref text } => {
                    let corner = self.corner(anchor, offset, Overlay::text_extent(text, size));
                    self.text(text, corner, size, color);
                }
                Overlay::Stroke { anchor, ref points, width, color } => {
                    self.stroke(self.corner(anchor, Vec2::ZERO, Vec2::ZERO), points, width, color);
                }
                Overlay::View { anchor, offset, size, .. } => {
                    let Some(&slot) = views.next() else { continue };
                    let brush = Brush { slot, mode: FlatVertex::OPAQUE, ..self.plain(Vec4::ONE) };
                    let corner = self.snapped(self.corner(anchor, offset, size));
                    self.paint(&brush, corner, self.snapped(size), [Vec2::ZERO, Vec2::ONE]);
                }
                _ => log::debug!("an overlay item of an unknown kind is not drawn"),
            }
        }
    }

    fn pixels_per_unit(&self) -> f32 {
        self.size[1] as f32 / Overlay::HEIGHT
    }

    /// The nearest corner of a pixel.
    fn snapped(&self, place: Vec2) -> Vec2 {
        (place * self.pixels_per_unit()).round() / self.pixels_per_unit()
    }

    /// A rectangle of whole pixels, which is never lost for being thin.
    pub(super) fn fill(&mut self, color: Vec4, corner: Vec2, extent: Vec2) {
        if color.w > 0.0 && extent.min_element() > 0.0 {
            let low = self.snapped(corner);
            let extent = self.snapped(corner + extent) - low;
            let extent = extent.max(Vec2::splat(self.pixels_per_unit().recip()));
            self.paint(&self.plain(color), low, extent, [Vec2::ZERO; 2]);
        }
    }

    fn stroke(&mut self, origin: Vec2, points: &[Vec2], width: f32, color: Vec4) {
        /// Limits the spike at a sharp corner.
        const SHARPEST: f32 = 0.25;
        let brush = Brush { mode: FlatVertex::STROKE, ..self.plain(color) };
        let half = (width * self.pixels_per_unit()).max(1.0) / 2.0;
        let closed = points.len() > 2 && points.first() == points.last();
        let side = |leg: usize| (points[leg + 1] - points[leg]).normalize_or_zero().perp();
        let legs = points.len().saturating_sub(1);
        let sides = |at: usize| {
            let (before, after) = match closed {
                true => (side((at + legs - 1) % legs), side(at % legs)),
                false => (side(at.saturating_sub(1)), side(at.min(legs - 1))),
            };
            let mitre = (before + after) / (1.0 + before.dot(after)).max(SHARPEST);
            [half + 1.0, -half - 1.0].map(|pixels| {
                let place = origin + points[at] + mitre * pixels / self.pixels_per_unit();
                brush.vertex(self.to_clip(place), Vec2::new(pixels, half))
            })
        };
        let sides: Vec<_> = (0..points.len()).filter(|_| legs > 0).map(sides).collect();
        for &[[a, b], [d, c]] in sides.array_windows() {
            let quad = Quad { array: brush.slot.array, corners: [a, b, c, d] };
            self.list.push_quad(Depth::Ignore, &quad);
        }
    }

    fn to_clip(&self, place: Vec2) -> Vec4 {
        let place = 2.0 * place / self.overlay_size() - 1.0;
        Vec4::new(place.x, -place.y, 0.5, 1.0)
    }

    pub(super) fn overlay_size(&self) -> Vec2 {
        Vec2::new(self.size[0] as f32 / self.size[1] as f32, 1.0) * Overlay::HEIGHT
    }

    fn corner(&self, anchor: Anchor, offset: Vec2, extent: Vec2) -> Vec2 {
        anchor.fractions() * (self.overlay_size() - extent) + offset
    }

    pub(super) fn text(&mut self, text: &str, corner: Vec2, size: f32, color: Vec4) {
        let font = self.materials.shown(Source::Font);
        let (cell, texel) = (Overlay::text_extent("m", size), size / GLYPH_HEIGHT);
        // An enlarged glyph gets its edge back, a pixel wide.
        let sharpness = (16.0 * (texel * self.pixels_per_unit()).max(1.25)) as u8;
        let outline = Vec4::W * color.w * OUTLINE_OPACITY;
        for (mode, color) in [(FlatVertex::RIM, outline), (FlatVertex::INK, color)] {
            let brush = Brush { mode, sharpness, ..Brush::new(&font, 0.0, color, Blend::Alpha) };
            for (row, line) in text.lines().enumerate() {
                let start = self.snapped(corner + Vec2::Y * size * row as f32) - GLYPH_RIM * texel;
                let glyphs = line.chars().enumerate().filter(|(_, glyph)| !glyph.is_whitespace());
                for (column, glyph) in glyphs {
                    let place = start + Vec2::X * cell.x * column as f32;
                    self.paint(&brush, place, cell + 2.0 * GLYPH_RIM * texel, glyph_area(glyph));
                }
            }
        }
    }

    /// Fills a rectangle with the part of a picture between two corners.
    pub(super) fn paint(&mut self, brush: &Brush, corner: Vec2, extent: Vec2, area: [Vec2; 2]) {
        let [low, high] = area;
        let corners = SQUARE.map(|square| {
            let share = (Vec2::new(square.x, -square.y) + 1.0) / 2.0;
            brush.vertex(self.to_clip(corner + share * extent), low + share * (high - low))
        });
        self.list.push_quad(Depth::Ignore, &Quad { array: brush.slot.array, corners });
    }
}
