//! A picture as a list of shapes, in pixels from the top left.

use glam::Vec2;

/// Red, green, blue and opacity.
pub(super) type Colour = [u8; 4];

/// Text is set in a fixed-width font of this size.
pub(super) const LETTER: Vec2 = Vec2::new(7.0, 16.0);

pub(super) struct Drawing {
    pub(super) size: [u32; 2],
    pub(super) shapes: Vec<Shape>,
}

pub(super) enum Shape {
    /// Polygons that all turn the same way, filled as one.
    Fill { outlines: Vec<Vec<Vec2>>, colour: Colour },
    /// Open lines.
    Stroke { lines: Vec<Vec<Vec2>>, colour: Colour, width: f32 },
    /// One line of text, by its top left corner.
    Text { at: Vec2, text: String, colour: Colour },
}

impl Shape {
    pub(super) fn rectangle(low: Vec2, size: Vec2, colour: Colour) -> Self {
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| low + corner * size);
        Self::Fill { outlines: vec![corners.to_vec()], colour }
    }
}
