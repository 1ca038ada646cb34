//! Chooses a level's music by its theme, and keeps the mixer one pass ahead.

use std::collections::HashSet;
use std::sync::Mutex;

use adit_audio::{Mixer, Track};
use adit_formats::stream::Stream;
use adit_formats::theme::{Cursor, Section, Theme};
use adit_world::{Object, World};

use crate::soundscape::lock;

#[derive(Debug, Default)]
pub(crate) struct Music {
    theme: Theme,
    cursor: Option<Cursor>,
    /// Whether the pilot was dying, when last looked at.
    followed: Option<bool>,
    /// The region that plays, which lags when the one asked for has no music.
    region: usize,
    /// The game time at which a robot was last fighting the pilot.
    last_fight: f32,
    /// Files that could not be played, so that each is reported once.
    unusable: HashSet<String>,
}

impl Music {
    /// The music of a theme file. It is silent, with a warning, if the file is not usable.
    pub(crate) fn of(world: &World, file: &str) -> Self {
        let theme = match world.data().vfs().find(file).map(|found| found.parse(Theme::parse)) {
            Some(read) => read.inspect_err(|error| log::warn!("no music: {error}")).ok(),
            None if file.is_empty() => None,
            None => {
                log::warn!("no music: the theme {file} is not mounted");
                None
            }
        };
        Self { theme: theme.unwrap_or_default(), ..Self::default() }
    }

    /// Opens a stream of music or speech.
    pub(crate) fn track(&mut self, world: &World, file: &str) -> Option<Track> {
        if self.unusable.contains(file) {
            return None;
        }
        match world.data().vfs().find(file).map(|found| found.parse(Stream::parse)) {
            Some(Ok(stream)) => {
                let mut track = Track::new(file, stream);
                if !track.is_over() {
                    return Some(track);
                }
            }
            Some(Err(error)) => log::warn!("{error}; it is silent"),
            None => log::warn!("the stream {file} is not mounted, and is silent"),
        }
        self.unusable.insert(file.into());
        None
    }

    pub(crate) fn follow(&mut self, world: &World, mixer: &Mutex<Mixer>) {
        let (region, is_dying) = (world.music_region(), !world.player().is_alive());
        let before = self.followed.replace(is_dying);
        let is_sudden = before != Some(is_dying);
        let is_moved = (before.is_none() || region != self.region)
            && self.theme.start(region, Section::Idle).is_some();
        if is_moved {
            self.region = region;
        }
        if is_sudden || is_moved && !is_dying {
            let section = if is_dying { Section::Death } else { Section::Idle };
            self.cursor = self.theme.start(self.region, section);
            lock(mixer).queue_music(None);
        }
        if is_sudden {
            lock(mixer).stop_music();
        }
        let fights =
            |it: &Object| it.ai.is_alert() && it.ai.target() == Some(world.player().ship());
        if world.objects().any(fights) {
            self.last_fight = world.time();
        }
        if lock(mixer).has_music_queued() {
            return;
        }
        let calm = (world.time() - self.last_fight) as i32;
        let next = self.cursor.as_mut().and_then(|at| self.theme.next_pass(at, calm));
        // The file is read before the lock is taken, which the device is waiting on.
        let track = next.map(String::from).and_then(|file| self.track(world, &file));
        lock(mixer).queue_music(track);
    }
}
