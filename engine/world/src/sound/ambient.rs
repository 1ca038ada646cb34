//! Ambient patterns (`ambient.dat`): sounds that a room plays at random while the pilot is in it.

use adit_bytes::{Error, Parsed, Reader, Result, text};
use adit_level::Level;
use serde::{Deserialize, Serialize};

use crate::{STEP_SECONDS, World};

const FILE: &str = "ambient.dat";
/// No pattern plays more often than this, whatever its file says.
const LEAST_DELAY: f32 = 0.1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Entry {
    sound: String,
    volume: [f32; 2],
    chance: i32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Pattern {
    name: String,
    delay: [f32; 2],
    entries: Vec<Entry>,
    seconds_left: Option<f32>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Ambience {
    patterns: Vec<Pattern>,
    /// How far the outdoor sound bands have faded in, from 0 to 1.
    pub(super) outdoors: f32,
}

fn parse(bytes: &[u8]) -> Result<Parsed<Vec<Pattern>>> {
    const LEAST_RECORD: usize = 13;
    let reader = &mut Reader::new(bytes);
    if !bytes.starts_with(b"ASPF") {
        return Err(Error::invalid_at(0, "this is not a file of ambient sound patterns"));
    }
    reader.array::<8>()?;
    let name = |reader: &mut Reader| Ok::<_, Error>(text::decode_name(reader.cstr()?).into_owned());
    let mut patterns = Vec::new();
    for _ in 0..reader.count(LEAST_RECORD, "patterns")? {
        let (title, delay) = (name(reader)?, [reader.f32()?, reader.f32()?]);
        let entry = |reader: &mut Reader| {
            Ok(Entry {
                sound: name(reader)?,
                volume: [reader.f32()?, reader.f32()?],
                chance: reader.i32()?,
            })
        };
        let count = reader.count(LEAST_RECORD, "sounds")?;
        let entries = (0..count).map(|_| entry(reader)).collect::<Result<_>>()?;
        patterns.push(Pattern { name: title, delay, entries, seconds_left: None });
    }
    Ok(Parsed { value: patterns, warnings: Vec::new() })
}

impl Ambience {
    pub(crate) fn new(level: &Level, data: &adit_assets::GameData) -> Self {
        let is_wanted = level.rooms.iter().any(|(_, room)| !room.ambient_sound.is_empty());
        let file = data.vfs().find(FILE).filter(|_| is_wanted);
        let read = file.map(|file| file.parse(parse)).transpose();
        let patterns = read.inspect_err(|error| log::warn!("{error}")).ok().flatten();
        Self { patterns: patterns.unwrap_or_default(), outdoors: 0.0 }
    }
}

impl World {
    pub(crate) fn step_ambience(&mut self) -> Option<()> {
        let room = self.ship().location.room();
        let fade = if room.is_none() { STEP_SECONDS } else { -STEP_SECONDS };
        self.ambience.outdoors = (self.ambience.outdoors + fade).clamp(0.0, 1.0);
        let wanted = &self.fixed.level.rooms.get(room?)?.ambient_sound;
        let pattern = self.ambience.patterns.iter_mut().find(|p| wanted.matches(&p.name))?;
        let random = &mut self.effects.random;
        let mut between = |[low, high]: [f32; 2]| low + (high - low) * random.f32();
        let left =
            pattern.seconds_left.get_or_insert_with(|| between(pattern.delay).max(LEAST_DELAY));
        *left -= STEP_SECONDS;
        pattern.seconds_left.take_if(|left| *left <= 0.0)?;
        // The first entry has whatever chance the others leave.
        let mut roll = between([0.0, 100.0]);
        let (first, others) = pattern.entries.split_first()?;
        let drawn = others.iter().find(|entry| {
            roll -= entry.chance as f32;
            roll < 0.0
        });
        let entry = drawn.unwrap_or(first);
        let (name, volume) = (entry.sound.clone(), between(entry.volume));
        self.play_sound(&name, volume).map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> Vec<u8> {
        let [zero, one, all] = [0, 1, 100].map(i32::to_le_bytes);
        let [low, high] = [0.5, 1.0].map(f32::to_le_bytes);
        let parts: [&[u8]; 11] =
            [b"ASPF", &zero, &one, b"Cave\0", &low, &high, &one, b"Drip\0", &low, &high, &all];
        parts.concat()
    }

    #[test]
    fn a_pattern_has_its_delays_and_sounds() {
        let drip = Entry { sound: "Drip".into(), volume: [0.5, 1.0], chance: 100 };
        let cave = Pattern {
            name: "Cave".into(),
            delay: [0.5, 1.0],
            entries: vec![drip],
            seconds_left: None,
        };
        assert_eq!(parse(&sample()).unwrap().value, [cave]);
    }

    #[test]
    fn damaged_patterns_are_read_or_refused() {
        let sample = sample();
        let refused = adit_testkit::damaged(&sample, 1, 400).filter(|bytes| parse(bytes).is_err());
        assert!(refused.count() >= 100);
    }
}
