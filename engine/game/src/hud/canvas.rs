//! The HUD's colours, and the text, plates and lines that it is made of.

use adit_scene::{Anchor, Overlay};
use glam::{Vec2, Vec3, Vec4, vec2, vec4};

/// The HUD's own colour, and that of messages which name none.
pub(crate) const GREEN: Vec4 = vec4(0.4, 1.0, 0.55, 1.0);
pub(crate) const BLUE: Vec4 = vec4(0.4, 0.72, 1.0, 1.0);
pub(crate) const YELLOW: Vec4 = vec4(1.0, 0.86, 0.3, 1.0);
pub(crate) const ORANGE: Vec4 = vec4(1.0, 0.58, 0.25, 1.0);
pub(crate) const RED: Vec4 = vec4(1.0, 0.32, 0.27, 1.0);
pub(crate) const PALE: Vec4 = vec4(0.9, 0.94, 0.98, 1.0);
pub(crate) const GREY: Vec4 = vec4(0.62, 0.7, 0.76, 1.0);
pub(super) const PLATE: Vec4 = vec4(0.01, 0.025, 0.04, 0.78);
const SHADE: Vec4 = vec4(0.0, 0.0, 0.0, 0.55);

pub(crate) const MARGIN: f32 = 10.0;
pub(crate) const SMALL: f32 = 13.0;
pub(crate) const TEXT: f32 = 15.0;
pub(crate) const LARGE: f32 = 20.0;

/// The picture that a layout is made for when its size is not known.
pub(super) const USUAL_PICTURE: [u32; 2] = [640, 480];

pub(crate) fn opaque([red, green, blue]: [u8; 3]) -> Vec4 {
    (Vec3::new(red.into(), green.into(), blue.into()) / f32::from(u8::MAX)).extend(1.0)
}

/// How many characters of a size fit in a width.
pub(crate) fn columns(width: f32, size: f32) -> usize {
    (width / Overlay::text_extent("m", size).x) as usize
}

/// The first line of `text`, cut to fit with dots.
pub(crate) fn cut(text: &str, columns: usize) -> String {
    let line = text.lines().next().unwrap_or_default().replace(char::is_control, " ");
    match line.chars().count() > columns {
        true => line.chars().take(columns.saturating_sub(2)).chain("..".chars()).collect(),
        false => line,
    }
}

/// `text` in lines of at most `columns` characters, broken between words where it can be.
pub fn wrap(text: &str, columns: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        let mut line: Vec<char> = Vec::new();
        for word in paragraph.split(|c: char| c.is_whitespace() || c.is_control()) {
            for piece in word.chars().collect::<Vec<_>>().chunks(columns.max(1)) {
                if !line.is_empty() && line.len() + 1 + piece.len() > columns {
                    lines.push(line.drain(..).collect());
                }
                line.extend((!line.is_empty()).then_some(' '));
                line.extend(piece);
            }
        }
        lines.extend((!line.is_empty()).then(|| line.into_iter().collect()));
    }
    lines
}

/// A bar of `size` that is filled to a `share` from its left. `anchor` must be on the left.
pub fn bar(anchor: Anchor, offset: Vec2, size: Vec2, share: f32, color: Vec4) -> [Overlay; 2] {
    let filled = size * vec2(if share > 0.0 { share.min(1.0) } else { 0.0 }, 1.0);
    [(size, SHADE), (filled, color)].map(|(size, color)| Overlay::Rectangle {
        anchor,
        offset,
        size,
        color,
    })
}

/// Text on a dark panel, as for help and counters.
pub fn panel(anchor: Anchor, offset: Vec2, size: f32, text: String) -> [Overlay; 2] {
    let padding = Vec2::splat(size / 2.0);
    let extent = Overlay::text_extent(&text, size) + 2.0 * padding;
    let inward = (Vec2::ONE - 2.0 * anchor.fractions()) * padding;
    [
        Overlay::Rectangle { anchor, offset, size: extent, color: PLATE },
        Overlay::Text { anchor, offset: offset + inward, size, color: PALE, text },
    ]
}

/// An overlay in units that grow on a small picture, so that text stays legible, and shrink on a
/// narrow one, so that nothing collides.
pub(crate) struct Canvas<'a> {
    pub(crate) overlay: &'a mut Vec<Overlay>,
    /// Overlay units to one of its own.
    pub(crate) scale: f32,
    pub(crate) size: Vec2,
}

impl<'a> Canvas<'a> {
    pub(crate) fn new(overlay: &'a mut Vec<Overlay>, picture: [u32; 2]) -> Self {
        /// Below this many rows of pixels, text is enlarged.
        const LEGIBLE_HEIGHT: f32 = 400.0;
        const SMALLEST: Vec2 = vec2(420.0, 315.0);
        let [width, height] = picture.map(|side| side.max(1) as f32);
        let whole = vec2(width / height, 1.0) * Overlay::HEIGHT;
        let scale = (LEGIBLE_HEIGHT / height).max(1.0).min((whole / SMALLEST).min_element());
        Self { overlay, scale, size: whole / scale }
    }

    /// Text whose `anchor` point lies `offset` from that of the picture.
    pub(crate) fn text(
        &mut self,
        anchor: Anchor,
        offset: Vec2,
        size: f32,
        color: Vec4,
        text: &str,
    ) {
        /// Darker text would be lost in its outline.
        const DARKEST: f32 = 0.45;
        let brightness = color.truncate().dot(Vec3::new(0.3, 0.59, 0.11));
        let lift = ((DARKEST - brightness) / (1.0 - brightness.min(DARKEST))).max(0.0);
        let color = color.lerp(Vec4::ONE.with_w(color.w), lift);
        let (offset, size) = (offset * self.scale, size * self.scale);
        self.overlay.push(Overlay::Text { anchor, offset, size, color, text: text.into() });
    }

    /// Text whose `side` lies at `point`, which counts from the `anchor` of the picture.
    pub(crate) fn label(
        &mut self,
        (anchor, side): (Anchor, Anchor),
        point: Vec2,
        size: f32,
        color: Vec4,
        text: &str,
    ) {
        let shift = (anchor.fractions() - side.fractions()) * Overlay::text_extent(text, size);
        self.text(anchor, point + shift, size, color, text);
    }

    /// A rectangle whose top left `corner` counts from the `anchor` of the picture.
    pub(crate) fn fill(&mut self, anchor: Anchor, corner: Vec2, size: Vec2, color: Vec4) {
        let (offset, size) = ((corner + anchor.fractions() * size) * self.scale, size * self.scale);
        self.overlay.push(Overlay::Rectangle { anchor, offset, size, color });
    }

    /// A dark rectangle with bright corners, placed as by [`Self::fill`].
    pub(crate) fn plate(&mut self, anchor: Anchor, corner: Vec2, size: Vec2, trim: Vec4) {
        self.fill(anchor, corner, size, PLATE);
        self.corners(anchor, corner, size, trim);
    }

    pub(crate) fn corners(&mut self, anchor: Anchor, corner: Vec2, size: Vec2, trim: Vec4) {
        const ARM: f32 = 7.0;
        for share in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE] {
            let (point, inward) = (corner + share * size, ARM * (1.0 - 2.0 * share));
            let points = [point + inward * Vec2::X, point, point + inward * Vec2::Y];
            self.stroke(anchor, &points, 1.2, trim.with_w(0.8));
        }
    }

    pub(crate) fn stroke(&mut self, anchor: Anchor, points: &[Vec2], width: f32, color: Vec4) {
        let points = points.iter().map(|&point| point * self.scale).collect();
        self.overlay.push(Overlay::Stroke { anchor, points, width: width * self.scale, color });
    }

    /// A line about the middle of the picture, edged in black so that it shows on anything.
    pub(crate) fn trace(&mut self, points: &[Vec2], width: f32, color: Vec4) {
        const EDGE: f32 = 1.1;
        self.stroke(Anchor::Center, points, width + 2.0 * EDGE, Vec4::W * 0.7 * color.w);
        self.stroke(Anchor::Center, points, width, color);
    }

    /// A bar of cells that is filled to a `share`.
    pub(crate) fn meter(
        &mut self,
        anchor: Anchor,
        corner: Vec2,
        size: Vec2,
        share: f32,
        color: Vec4,
    ) {
        const CELLS: u8 = 10;
        const GAP: f32 = 1.5;
        let pitch = (size.x + GAP) / f32::from(CELLS);
        for cell in (0..CELLS).map(f32::from) {
            let (corner, size) = (corner + Vec2::X * pitch * cell, vec2(pitch - GAP, size.y));
            let filled = (share * f32::from(CELLS) - cell).min(1.0);
            self.fill(anchor, corner, size, color.with_w(0.2));
            if filled > 0.0 && !share.is_nan() {
                self.fill(anchor, corner, size * vec2(filled, 1.0), color);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_breaks_between_words_and_inside_endless_ones() {
        assert_eq!(
            wrap("one two\tthree\r\nabcdefghijk", 7),
            ["one two", "three", "abcdefg", "hijk"]
        );
    }
}
