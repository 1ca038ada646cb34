//! What scripts ask to be shown and played beside the view: music, speech and the HUD's extras.

use serde::{Deserialize, Serialize};

use crate::{Happening, World};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Cues {
    music_region: usize,
    /// When the countdown on show runs out.
    deadline: Option<f32>,
    standing_text: Option<(String, [u8; 3])>,
}

impl World {
    /// The region of the level's theme that is wanted. A level starts with 0.
    pub fn music_region(&self) -> usize {
        self.cues.music_region
    }

    /// Asks for another region of the level's theme.
    pub fn set_music_region(&mut self, region: usize) {
        self.cues.music_region = region;
    }

    /// Plays an `.osf` file once, cutting off the speech before it.
    pub fn speak(&mut self, file: &str, volume: f32) {
        let volume = if volume > 0.0 { volume.min(1.0) } else { 0.0 };
        self.report(Happening::Speech { file: file.into(), volume });
    }

    /// Shows the pilot a countdown from this many seconds, or takes it away.
    pub fn set_countdown(&mut self, seconds: Option<f32>) {
        self.cues.deadline = seconds.map(|seconds| self.time() + seconds);
    }

    /// The seconds left on the countdown, until it runs out.
    pub fn countdown(&self) -> Option<f32> {
        Some(self.cues.deadline? - self.time()).filter(|&left| left > 0.0)
    }

    /// Replaces the one text that stays on the HUD. An empty one takes it away.
    pub fn set_standing_text(&mut self, text: &str, color: [u8; 3]) {
        self.cues.standing_text = (!text.is_empty()).then(|| (text.into(), color));
    }

    /// The text that stays on the HUD, and its colour.
    pub fn standing_text(&self) -> Option<(&str, [u8; 3])> {
        self.cues.standing_text.as_ref().map(|(text, color)| (text.as_str(), *color))
    }
}
