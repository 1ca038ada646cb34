//! Keeps a mixer in step with the sounds, speech and music of a world.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use adit_audio::{Hearing, Mixer, Voice};
use adit_formats::table::SoundFlags;
use adit_scene::Camera;
use adit_world::{Happening, Sound, SoundSource, World};

use crate::music::Music;

/// The sounds that play, and the mixer that a sound device draws on.
#[derive(Debug)]
pub struct Soundscape {
    mixer: Arc<Mutex<Mixer>>,
    sounds: HashMap<u64, Sound>,
    started: u64,
    music: Music,
}

pub(crate) fn lock(mixer: &Mutex<Mixer>) -> MutexGuard<'_, Mixer> {
    mixer.lock().unwrap_or_else(PoisonError::into_inner)
}

fn hearing(world: &World, sound: &Sound, listener: &Camera) -> Option<Hearing> {
    let heard = world.hear_from(sound, listener)?;
    Some(Hearing { left: heard.left, right: heard.right, muffled: heard.muffled })
}

impl Soundscape {
    /// Silence, for a device that plays `rate` frames a second.
    pub fn new(rate: u32) -> Self {
        Self {
            mixer: Arc::new(Mutex::new(Mixer::new(rate))),
            sounds: HashMap::new(),
            started: 0,
            music: Music::default(),
        }
    }

    /// Stops all that plays, and starts the music of a theme: a level's `SCORE`, which may be empty.
    pub fn start_level(&mut self, world: &World, theme_file: &str) {
        self.stop_where(|_| true);
        self.mixer().speak(None, 0.0);
        self.music = Music::of(world, theme_file);
        self.music.follow(world, &self.mixer);
    }

    /// What a sound device calls, from any thread, for its next frames.
    pub fn output(&self) -> impl FnMut(&mut [[f32; 2]]) + Send + use<> {
        let mixer = self.mixer.clone();
        move |frames| lock(&mixer).mix(frames)
    }

    /// The mixer, for its volume and for pausing.
    pub fn mixer(&self) -> MutexGuard<'_, Mixer> {
        lock(&self.mixer)
    }

    /// Starts a sound, if its page and its file are mounted.
    pub fn start(&mut self, world: &World, sound: Sound, listener: &Camera) {
        let Some(asset) = world.data().sound(&sound.name) else { return };
        let mut page = asset.page.clone();
        page.flags = sound.flags;
        self.started += 1;
        let mut voice =
            Voice::new(self.started, &page, asset.wave.clone(), hearing(world, &sound, listener));
        voice.owner = sound.object.map(|handle| handle.0.into());
        // What is meant for the pilot comes first, and hum last.
        voice.priority = match sound.source {
            SoundSource::Flat => 2,
            _ => u8::from(!sound.flags.contains(SoundFlags::LOOPS)),
        };
        if self.mixer().start(voice) {
            self.sounds.insert(self.started, sound);
        }
    }

    /// Starts, stops and changes sounds as a world has reported.
    pub fn follow(&mut self, world: &World, happenings: &[Happening], listener: &Camera) {
        for happening in happenings {
            match *happening {
                Happening::SoundStarted(ref sound) => self.start(world, sound.clone(), listener),
                Happening::SoundStopped(id) => self.stop_where(|sound| sound.id == id),
                Happening::ObjectSoundsStopped(on) => {
                    self.stop_where(|sound| sound.object == Some(on))
                }
                Happening::ObjectRemoved(gone) => self.stop_where(|sound| {
                    let lasts = SoundFlags::FOLLOWS_OBJECT | SoundFlags::LOOPS;
                    sound.object == Some(gone) && sound.flags.intersects(lasts)
                }),
                Happening::ObjectSoundVolume(on, volume) => {
                    let sounds = self.sounds.values_mut().filter(|sound| sound.object == Some(on));
                    sounds.for_each(|sound| sound.volume = volume);
                }
                Happening::Speech { ref file, volume } => {
                    let speech = self.music.track(world, file);
                    self.mixer().speak(speech, volume);
                }
                _ => {}
            }
        }
        self.music.follow(world, &self.mixer);
    }

    /// Fades out the sounds that `chosen` picks.
    pub fn stop_where(&mut self, chosen: impl Fn(&Sound) -> bool) {
        self.mixer().stop_where(|voice| self.sounds.get(&voice.id).is_some_and(&chosen));
    }

    /// Sets each sound's volume and side for where the listener is now.
    pub fn listen(&mut self, world: &World, listener: &Camera) {
        let playing: HashSet<u64> = self.mixer().playing().collect();
        self.sounds.retain(|id, _| playing.contains(id));
        // Worked out before taking the lock, which the device is waiting on.
        let hear = |(id, sound): (&u64, &Sound)| Some((*id, hearing(world, sound, listener)?));
        let heard: HashMap<_, _> = self.sounds.iter().filter_map(hear).collect();
        self.mixer().update(|id| heard.get(&id).copied());
    }
}
