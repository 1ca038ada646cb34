//! The bars, caption and fade of a cut-scene.

use adit_scene::{Blend, Caption, CaptionPlace, Overlay};
use glam::{Vec2, Vec4, vec2};

use super::Frame;
use super::brush::Brush;
use crate::materials::builtin::Builtin;
use crate::materials::{Source, Traits};

const BAR: f32 = Overlay::HEIGHT / 6.0;
const CAPTION_SIZE: f32 = 26.0;
const SHIELD_IMAGE: &str = "ShieldBitmap.ogf";
/// What stands in for that image.
const SHIELD_COLOR: Vec4 = Vec4::new(0.3, 0.55, 1.0, 1.0);

impl Frame<'_> {
    pub(super) fn film(&mut self) {
        let (film, whole) = (&self.scene.film, self.overlay_size());
        if film.letterbox {
            for top in [0.0, whole.y - BAR] {
                self.fill(Vec4::W, vec2(0.0, top), vec2(whole.x, BAR));
            }
        }
        let (over, under) = match &film.caption {
            Some(caption) if caption.over_fade => (Some(caption), None),
            caption => (None, caption.as_ref()),
        };
        under.into_iter().for_each(|caption| self.caption(caption));
        if film.shield > 0.0 {
            let (mut material, mut color) =
                (self.materials.shown(Source::File(SHIELD_IMAGE.into())), Vec4::ONE);
            if material.is(Traits::STAND_IN) {
                (material, color) =
                    (self.materials.shown(Source::Builtin(Builtin::Disc)), SHIELD_COLOR);
            }
            let extent = Vec2::splat(whole.length() * film.shield);
            let brush = Brush::new(&material, 0.0, color, Blend::Alpha);
            self.paint(&brush, (whole - extent) / 2.0, extent, [Vec2::ZERO, Vec2::ONE]);
        }
        self.fill(film.fade, Vec2::ZERO, whole);
        over.into_iter().for_each(|caption| self.caption(caption));
    }

    /// A caption is made smaller where it would not fit the picture's width or its bar.
    fn caption(&mut self, caption: &Caption) {
        let whole = self.overlay_size();
        let in_bar = matches!(caption.place, CaptionPlace::Top | CaptionPlace::Bottom);
        let room = 0.92 * vec2(whole.x, if in_bar { BAR } else { whole.y / 2.0 });
        let size =
            CAPTION_SIZE.min((room / Overlay::text_extent(&caption.text, 1.0)).min_element());
        let extent = Overlay::text_extent(&caption.text, size);
        let top = match caption.place {
            CaptionPlace::Top => (BAR - extent.y) / 2.0,
            CaptionPlace::Middle => (whole.y - extent.y) / 2.0,
            CaptionPlace::Low => whole.y * 2.0 / 3.0 - extent.y,
            _ => whole.y - (BAR + extent.y) / 2.0,
        };
        let edge = (whole.x - extent.x) / 2.0 + extent.x * caption.uncovered;
        let advance = Overlay::text_extent("m", size).x;
        for (row, line) in caption.text.lines().enumerate() {
            let left = (whole.x - Overlay::text_extent(line, size).x) / 2.0;
            let shown: String =
                line.chars().take(((edge - left) / advance).round() as usize).collect();
            let corner = vec2(left, top + row as f32 * size);
            self.text(&shown, corner, size, Vec4::ONE.with_w(caption.opacity));
        }
    }
}
