//! `adit demo info`: what a recording holds. It needs no level.

use std::collections::BTreeMap;

use adit_demo::{Change, Demo, Playback, Record};
use anyhow::Result;
use serde::Serialize;

use super::file::DemoFile;
use crate::terminal::{print_json, say};

/// The most rooms and messages that are listed without `--json`.
const MOST_SHOWN: usize = 40;
/// And with it.
const MOST_LISTED: usize = 100_000;

#[derive(Serialize)]
struct Info<'a> {
    signature: &'a str,
    version: i16,
    mission: &'a str,
    level: i32,
    word_size: u32,
    frames: usize,
    duration: f64,
    start_time: f64,
    end_time: f64,
    player: u8,
    objects_in_snapshot: usize,
    rooms_visited: Vec<Place>,
    #[serde(flatten)]
    contents: Contents,
    warnings: &'a [String],
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(untagged)]
enum Place {
    Room(u16),
    Named(&'static str),
}

#[derive(Default, Serialize)]
struct Contents {
    records_by_opcode: BTreeMap<u8, usize>,
    /// By kind, the world changes that playback passes over.
    changes_not_shown: BTreeMap<u8, usize>,
    hud_messages: Vec<Message>,
}

#[derive(Serialize)]
struct Message {
    frame: usize,
    time: f64,
    text: String,
}

/// Frame times are whole milliseconds; the digits past these are rounding.
fn rounded(seconds: f64) -> f64 {
    (seconds * 1e4).round() / 1e4
}

fn contents(demo: &Demo) -> Contents {
    let mut found = Contents::default();
    for frame in 0..demo.frame_count() {
        for record in demo.records(frame) {
            *found.records_by_opcode.entry(record.opcode()).or_default() += 1;
            match record {
                Record::HudLine { text, .. } if found.hud_messages.len() < MOST_LISTED => {
                    let time = rounded(demo.frame_time(frame).into());
                    found.hud_messages.push(Message { frame, time, text: text.into() });
                }
                Record::Change { change: Change::Other { kind, .. } } => {
                    *found.changes_not_shown.entry(kind).or_default() += 1;
                }
                _ => {}
            }
        }
    }
    found
}

fn rooms_visited(demo: &Demo) -> Vec<Place> {
    let (mut playback, mut places) = (Playback::new(demo, ()), Vec::new());
    for frame in 0..demo.frame_count() {
        playback.seek_frame(frame);
        let state = playback.state();
        let Some(pose) = state.ship().and_then(|ship| state.pose(ship)) else { continue };
        let place = pose.location.room().map_or(Place::Named("outdoors"), Place::Room);
        if places.last() != Some(&place) && places.len() < MOST_LISTED {
            places.push(place);
        }
    }
    places
}

pub(super) fn run(file: &DemoFile, json: bool) -> Result<()> {
    let (demo, header) = (&file.demo, file.demo.header());
    let info = Info {
        signature: header.signature,
        version: header.version,
        mission: &header.mission,
        level: header.level,
        word_size: header.word_size.bits(),
        frames: demo.frame_count(),
        duration: rounded(demo.duration()),
        start_time: rounded(header.start_time.into()),
        end_time: rounded(demo.frame_time(usize::MAX).into()),
        player: header.player,
        objects_in_snapshot: demo.snapshot().objects.len(),
        rooms_visited: rooms_visited(demo),
        contents: contents(demo),
        warnings: &file.warnings,
    };
    if json { print_json(&info) } else { describe(&info) }
}

fn describe(info: &Info) -> Result<()> {
    let Info { signature, version, word_size, frames, duration, contents, .. } = info;
    let mission = if info.mission.is_empty() { "(none named)" } else { info.mission };
    say!("mission   {mission}, level {}", info.level)?;
    say!("format    {signature}, version {version}, from a {word_size}-bit build")?;
    say!("length    {duration:.2} s, {frames} frames")?;
    say!("recorder  player {}", info.player)?;
    say!("objects   {} at the start", info.objects_in_snapshot)?;
    say!("records   {}", contents.records_by_opcode.values().sum::<usize>())?;
    let name = |place: &Place| match place {
        Place::Room(room) => room.to_string(),
        Place::Named(name) => name.to_string(),
    };
    let rooms: Vec<_> = info.rooms_visited.iter().take(MOST_SHOWN).map(name).collect();
    say!("rooms     {}{}", rooms.join(", "), and_more(info.rooms_visited.len()))?;
    if !contents.changes_not_shown.is_empty() {
        let kinds: Vec<_> = contents.changes_not_shown.keys().map(u8::to_string).collect();
        say!("not shown world changes of kinds {}", kinds.join(", "))?;
    }
    say!("messages  {}", contents.hud_messages.len())?;
    for Message { frame, time, text } in contents.hud_messages.iter().take(MOST_SHOWN) {
        say!("  {:7.2} s  frame {frame:<6} {text}", time - info.start_time)?;
    }
    match and_more(contents.hud_messages.len()) {
        rest if rest.is_empty() => Ok(()),
        rest => say!(" {rest}"),
    }
}

fn and_more(total: usize) -> String {
    if total > MOST_SHOWN { format!(" and {} more", total - MOST_SHOWN) } else { String::new() }
}
