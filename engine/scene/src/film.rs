//! What a cut-scene lays over the picture.

use glam::Vec4;

/// The bars, caption and fade of a cut-scene. The default shows nothing.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Film {
    /// Whether black bars cover the top and bottom sixths of the picture.
    pub letterbox: bool,
    /// Whether the HUD is hidden, and its messages wait.
    pub hides_hud: bool,
    /// The text on show.
    pub caption: Option<Caption>,
    /// A colour and opacity laid over the whole picture.
    pub fade: Vec4,
    /// The size of the picture `ShieldBitmap.ogf` in the middle: 0 is none, and 1 fills the view.
    pub shield: f32,
}

/// White text, with each line centred.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Caption {
    /// What it says, with line feeds.
    pub text: String,
    /// Where it stands.
    pub place: CaptionPlace,
    /// From 0 to 1.
    pub opacity: f32,
    /// The share of its width that shows, from the left.
    pub uncovered: f32,
    /// Whether it is drawn over the fade, rather than under it.
    pub over_fade: bool,
}

impl Caption {
    /// A caption that shows whole, under the fade.
    pub fn new(text: impl Into<String>, place: CaptionPlace) -> Self {
        Self { text: text.into(), place, opacity: 1.0, uncovered: 1.0, over_fade: false }
    }
}

/// Where a [`Caption`] stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CaptionPlace {
    /// In the lower bar, or where that would be.
    #[default]
    Bottom,
    /// In the upper bar, or where that would be.
    Top,
    /// In the middle of the picture.
    Middle,
    /// Ending two thirds of the way down.
    Low,
}
