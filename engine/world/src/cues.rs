//! What goes with the view: music, speech, the message log, the score and the choice of ships.

use adit_bytes::text::same;
use serde::{Deserialize, Serialize};

use crate::objects::defaults;
use crate::{Happening, Message, World, sounds};

/// Older entries of the message log are dropped.
const MOST_LOGGED: usize = 256;
const MOST_SHIPS: usize = 32;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Cues {
    music_region: usize,
    /// When the countdown on show runs out.
    deadline: Option<f32>,
    standing_text: Option<(String, [u8; 3])>,
    lists_controls: bool,
    guide_bot_name: Option<String>,
    log: Vec<(String, String)>,
    score: i32,
    /// The points last gained, and when.
    gain: Option<(i32, f32)>,
    pub(crate) kills: u32,
    /// `None` until it is changed.
    ships: Option<Vec<String>>,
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

    /// Whether the HUD lists the controls that scripts have left on, as in the training mission.
    pub fn lists_controls(&self) -> bool {
        self.cues.lists_controls
    }

    /// Shows or hides that list.
    pub fn list_controls(&mut self, is_shown: bool) {
        self.cues.lists_controls = is_shown;
    }

    /// Shows a headline as a notice, and keeps it with a longer text in the message log.
    pub fn post_message(&mut self, headline: &str, text: &str) {
        self.show(Message::banner(headline));
        self.play_sound(sounds::GAME_MESSAGE, 1.0);
        self.log_message(headline, text);
    }

    /// Adds an entry to the message log, without showing it.
    pub fn log_message(&mut self, title: &str, text: &str) {
        self.remember_message(text);
        self.keep_in_log(title, text);
    }

    pub(crate) fn keep_in_log(&mut self, title: &str, text: &str) {
        let log = &mut self.cues.log;
        log.drain(..(log.len() + 1).saturating_sub(MOST_LOGGED));
        log.push((title.into(), text.into()));
    }

    /// The title and text of each entry of the message log, oldest first. Captions have no title.
    pub fn message_log(&self) -> &[(String, String)] {
        &self.cues.log
    }

    /// What the pilot calls the guide-bot. At first that is `GB`.
    pub fn guide_bot_name(&self) -> &str {
        self.cues.guide_bot_name.as_deref().unwrap_or("GB")
    }

    /// Renames the guide-bot.
    pub fn set_guide_bot_name(&mut self, name: &str) {
        self.cues.guide_bot_name = Some(name.into());
    }

    /// The pilot's score.
    pub fn score(&self) -> i32 {
        self.cues.score
    }

    /// Sets the score, as at the start of a later level.
    pub fn set_score(&mut self, score: i32) {
        self.cues.score = score;
    }

    /// Gives the pilot points.
    pub fn add_score(&mut self, points: i32) {
        if points != 0 {
            self.cues.score = self.cues.score.saturating_add(points);
            self.cues.gain = Some((points, self.time()));
        }
    }

    /// The points last gained, and how many seconds ago.
    pub fn latest_gain(&self) -> Option<(i32, f32)> {
        self.cues.gain.map(|(points, then)| (points, self.time() - then))
    }

    /// The robots that the pilot has destroyed in this level.
    pub fn kills(&self) -> u32 {
        self.cues.kills
    }

    /// The ships that the pilot may choose for the next level. At first that is the Pyro-GL.
    pub fn allowed_ships(&self) -> Vec<String> {
        self.cues.ships.clone().unwrap_or_else(|| vec![defaults::SHIP.into()])
    }

    /// Whether the pilot may choose this ship.
    pub fn is_ship_allowed(&self, name: &str) -> bool {
        self.allowed_ships().iter().any(|ship| same(ship, name))
    }

    /// Allows or forbids a ship.
    pub fn allow_ship(&mut self, name: &str, is_allowed: bool) {
        let mut ships = self.allowed_ships();
        ships.retain(|ship| !same(ship, name));
        ships.extend((is_allowed && ships.len() < MOST_SHIPS).then(|| name.into()));
        self.cues.ships = Some(ships);
    }
}
