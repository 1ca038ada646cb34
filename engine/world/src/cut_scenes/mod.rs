//! Cut-scenes, during which the level goes on running, and the pop-up view.

mod film;
mod flying;
mod popup;
mod running;
mod stock;

use adit_level::{Handle, Location};
use bitflags::bitflags;
use serde::{Deserialize, Serialize};

pub(crate) use running::Theatre;
pub use stock::StockScene;

use crate::Pose;

bitflags! {
    /// How a [`CutScene`] is shown. The values are those that scripts and demos use.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    #[serde(transparent)]
    pub struct CutSceneFlags: u32 {
        /// There are no black bars.
        const FULL_SCREEN = 0x1;
        /// The caption is uncovered from the left.
        const CAPTION_WIPES = 0x4;
        /// The caption fades in and out.
        const CAPTION_FADES = 0x8;
        /// The caption is at the top, not at the bottom.
        const CAPTION_AT_TOP = 0x10;
        /// The caption is in the middle.
        const CAPTION_IN_MIDDLE = 0x20;
        /// The caption ends two thirds of the way down.
        const CAPTION_LOW = 0x40;
        /// It ends if its target is gone.
        const NEEDS_TARGET = 0x100;
        /// Skipping it puts the target at the end of its path.
        const SKIP_MOVES_TARGET = 0x200;
        /// The view stays with the camera afterwards.
        const KEEPS_VIEW = 0x400;
        /// It goes on if the pilot dies.
        const OUTLIVES_PILOT = 0x800;
        /// The caption is drawn over the fade.
        const CAPTION_OVER_FADE = 0x1000;
    }
}

/// Where the camera of a [`CutScene`] is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Viewpoint {
    /// It flies the level's path with this index.
    Path(usize),
    /// It stands still.
    Point(Pose, Location),
}

/// How a [`CutScene`] opens or closes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Transition {
    /// With a cut.
    #[default]
    None,
    /// A picture of a shield grows and shrinks. At the opening this is a fade in.
    Shield,
    /// From black.
    FadeIn,
    /// To black and back. At the opening this is a fade in.
    FadeOutAndIn,
    /// From white at the opening. For the close, to white over most of the run and then to black.
    White,
}

impl Transition {
    /// The transition that scripts and demos know by this number. Others are cuts.
    pub fn from_number(number: i32) -> Self {
        let all = [Self::None, Self::Shield, Self::FadeIn, Self::FadeOutAndIn, Self::White];
        all.into_iter().find(|&transition| transition as i32 == number).unwrap_or_default()
    }
}

/// A scene for [`World::play_cut_scene`](crate::World::play_cut_scene).
///
/// Each range is a first and a last share of its length, from 0 to 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CutScene {
    /// How it is shown.
    pub flags: CutSceneFlags,
    /// Where it is seen from.
    pub camera: Viewpoint,
    /// What the camera watches, and whose scripts are told of the start and the end.
    pub target: Option<Handle>,
    /// How long it runs.
    pub seconds: f32,
    /// Its text, in which `|` breaks the line.
    pub caption: String,
    /// When the caption shows.
    pub captioned: [f32; 2],
    /// When the camera faces the target.
    pub tracking: [f32; 2],
    /// When the pilot has no control.
    pub disabled: [f32; 2],
    /// When the view is the camera's.
    pub viewing: [f32; 2],
    /// When a key skips it.
    pub skippable: [f32; 2],
    /// How it opens.
    pub opening: Transition,
    /// How it closes.
    pub closing: Transition,
}

impl CutScene {
    /// A range that covers the whole run.
    pub const ALWAYS: [f32; 2] = [0.0, 1.0];
    /// A range that covers none of it.
    pub const NEVER: [f32; 2] = [1.0, 1.0];

    /// A letterboxed scene that cannot be skipped, whose caption wipes in after four tenths of it.
    pub fn new(camera: Viewpoint, target: Option<Handle>, seconds: f32, caption: &str) -> Self {
        Self {
            flags: CutSceneFlags::CAPTION_WIPES,
            camera,
            target,
            seconds,
            caption: caption.into(),
            captioned: [0.4, 1.0],
            tracking: Self::ALWAYS,
            disabled: Self::ALWAYS,
            viewing: Self::ALWAYS,
            skippable: Self::NEVER,
            opening: Transition::None,
            closing: Transition::FadeOutAndIn,
        }
    }

    /// Whether one of its ranges holds the moment that is `age` seconds after its start.
    pub fn covers(&self, range: [f32; 2], age: f32) -> bool {
        progress(range, self.share(age)).is_some()
    }

    fn share(&self, age: f32) -> f32 {
        if age < self.seconds { (age / self.seconds).max(0.0) } else { 1.0 }
    }
}

/// How much of a range has passed, if `share` is within it.
fn progress([one, other]: [f32; 2], share: f32) -> Option<f32> {
    let [first, last] = [one.min(other), one.max(other)].map(|end| end.clamp(0.0, 1.0));
    (first < last && (first..=last).contains(&share)).then(|| (share - first) / (last - first))
}
