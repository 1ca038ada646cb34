//! What the player has set in the menu, and the file that remembers it.

use std::ops::RangeInclusive;
use std::path::Path;

use adit_scene::DEFAULT_FIELD_OF_VIEW;
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::input::read_file;
use crate::output::write_file;

const VERSION: u32 = 1;
const MAX_FILE_SIZE: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Preferences {
    version: u32,
    /// In degrees across a 4:3 picture.
    pub(crate) field_of_view: f32,
    /// In percent, like the volumes.
    pub(crate) mouse_speed: f32,
    pub(crate) invert_mouse: bool,
    pub(crate) effects_volume: f32,
    pub(crate) music_volume: f32,
    /// What a later release has added is written back.
    #[serde(flatten)]
    unknown: serde_json::Map<String, serde_json::Value>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            version: VERSION,
            field_of_view: DEFAULT_FIELD_OF_VIEW,
            mouse_speed: 100.0,
            invert_mouse: false,
            effects_volume: 100.0,
            music_volume: 100.0,
            unknown: Default::default(),
        }
    }
}

impl Preferences {
    pub(crate) const FIELDS_OF_VIEW: RangeInclusive<f32> = 40.0..=120.0;
    pub(crate) const MOUSE_SPEEDS: RangeInclusive<f32> = 10.0..=400.0;
    pub(crate) const VOLUMES: RangeInclusive<f32> = 0.0..=100.0;

    fn parse(bytes: &[u8]) -> Result<Self> {
        let read: Self = serde_json::from_str(&adit_bytes::text::decode(bytes))?;
        ensure!(
            read.version == VERSION,
            "this release reads version {VERSION}, not {}",
            read.version
        );
        for (name, value, range) in [
            ("field_of_view", read.field_of_view, Self::FIELDS_OF_VIEW),
            ("mouse_speed", read.mouse_speed, Self::MOUSE_SPEEDS),
            ("effects_volume", read.effects_volume, Self::VOLUMES),
            ("music_volume", read.music_volume, Self::VOLUMES),
        ] {
            ensure!(
                range.contains(&value),
                "{name} must be from {} to {}",
                range.start(),
                range.end()
            );
        }
        Ok(read)
    }

    /// The file's, or the defaults if there is none.
    pub(super) fn read(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Ok(Self::default());
        }
        Self::parse(&read_file(path, MAX_FILE_SIZE)?).with_context(|| path.display().to_string())
    }

    pub(super) fn write(&self, path: &Path) -> Result<()> {
        write_file(path, (serde_json::to_string_pretty(self)? + "\n").as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const VERSION_1: &str = r#"{"version": 1, "field_of_view": 90.0, "mouse_speed": 150.0,
        "invert_mouse": true, "effects_volume": 80.0, "music_volume": 0.0, "later": [1]}"#;

    #[test]
    fn a_version_1_file_is_read_however_it_is_saved_and_written_back_whole() {
        let marked = format!("\u{FEFF}{}", VERSION_1.replace('\n', "\r\n"));
        let wide: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for file in [VERSION_1.as_bytes(), marked.as_bytes(), &wide] {
            let written = serde_json::to_value(Preferences::parse(file).unwrap()).unwrap();
            assert_eq!(written, VERSION_1.parse::<serde_json::Value>().unwrap());
        }
    }

    #[test]
    fn mistakes_are_named() {
        let error = |text: &str| Preferences::parse(text.as_bytes()).unwrap_err().to_string();
        assert_eq!(error(r#"{"version": 2}"#), "this release reads version 1, not 2");
        assert_eq!(error(r#"{"music_volume": 101}"#), "music_volume must be from 0 to 100");
        assert!(error("{\n\"invert_mouse\": yes}").contains("line 2"));
    }
}
