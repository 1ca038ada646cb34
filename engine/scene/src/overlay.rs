//! Text, shapes and small views over the picture.
//!
//! Lengths are in overlay units, of which the picture's height has [`Overlay::HEIGHT`], so that a
//! layout looks the same at every size. x runs right and y down. Colours are shown as given, with
//! no gamma.

use std::sync::Arc;

use glam::{Vec2, Vec4};

use crate::Scene;

/// A point of the picture, and the matching point of the item that is placed there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Anchor {
    #[default]
    TopLeft,
    Top,
    TopRight,
    Left,
    Center,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
}

impl Anchor {
    /// The point as fractions of the width and height.
    pub fn fractions(self) -> Vec2 {
        let index = self as u8;
        Vec2::new(f32::from(index % 3), f32::from(index / 3)) / 2.0
    }
}

/// One item of the overlay. Its `anchor` point lies `offset` from the same point of the picture.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Overlay {
    /// A block of text in a fixed-width font, outlined in black. Its lines start at its left edge.
    Text {
        /// Where it is placed from.
        anchor: Anchor,
        /// How far from there.
        offset: Vec2,
        /// The height of a line; 14 to 20 reads well.
        size: f32,
        /// Colour and opacity.
        color: Vec4,
        /// Latin-1 text, which may hold line feeds.
        text: String,
    },
    /// A filled rectangle.
    Rectangle {
        /// Where it is placed from.
        anchor: Anchor,
        /// How far from there.
        offset: Vec2,
        /// Width and height.
        size: Vec2,
        /// Colour and opacity.
        color: Vec4,
    },
    /// A line through some points, with smooth edges.
    Stroke {
        /// The point of the picture that `points` count from.
        anchor: Anchor,
        /// Its corners. It is closed if the last is the first.
        points: Vec<Vec2>,
        /// Its width. It is never drawn thinner than a pixel.
        width: f32,
        /// Colour and opacity.
        color: Vec4,
    },
    /// Another view of the same level. Views within that view are left out.
    View {
        /// Where it is placed from.
        anchor: Anchor,
        /// How far from there.
        offset: Vec2,
        /// Width and height.
        size: Vec2,
        /// What it shows.
        scene: Arc<Scene>,
    },
}

impl Overlay {
    /// The height of the picture.
    pub const HEIGHT: f32 = 480.0;

    /// The width and height of `text` with lines `size` high.
    pub fn text_extent(text: &str, size: f32) -> Vec2 {
        /// The width of a character, in lines.
        const ADVANCE: f32 = 0.45;
        let columns = text.lines().map(|line| line.chars().count()).max().unwrap_or(0);
        Vec2::new(columns as f32 * ADVANCE, text.lines().count() as f32) * size
    }
}
