//! Starting sounds. The world has no samples or voices: it reports what starts and stops, and
//! answers how each sound reaches a listener.

mod ambient;
mod hearing;
mod loops;
pub(crate) mod names;

use adit_bytes::text::same;
use adit_formats::table::{SoundFlags, SoundPage, named};
use adit_level::{Handle, Location};
use adit_scene::Name;
use glam::Vec3;
use serde::{Deserialize, Serialize};

pub(crate) use ambient::Ambience;
pub use hearing::Heard;
pub(crate) use loops::Loops;

use crate::{Happening, World};

/// A sound whose cause lasts for many steps restarts no sooner than this.
const REPEAT_SECONDS: f32 = 0.5;

/// Names one playing of a sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SoundId(pub u32);

/// Where a sound comes from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum SoundSource {
    /// Nowhere: it is heard alike everywhere.
    Flat,
    /// A place in the level.
    Point(Vec3, Location),
    /// The outdoors, between the altitudes of the level's sound band with this index.
    Band(usize),
}

/// One playing of a sound.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sound {
    /// Its identity.
    pub id: SoundId,
    /// The name of its page.
    pub name: Name,
    /// Where it began.
    pub source: SoundSource,
    /// The object that it was started on. With [`SoundFlags::FOLLOWS_OBJECT`] it moves with that
    /// object, and is silent while that is out of the level.
    pub object: Option<Handle>,
    /// From 0 to 1.
    pub volume: f32,
    /// The flags of its page.
    pub flags: SoundFlags,
    near: f32,
    pub(crate) far: f32,
}

impl World {
    /// Describes a sound without starting it, for [`Self::hear`]. The names that mean "no sound"
    /// give `None`.
    pub fn sound(&self, name: &str, source: SoundSource, volume: f32) -> Option<Sound> {
        let name = named(name).filter(|name| !same(name, "Default"))?;
        let standard = SoundPage::default();
        let page = self.data().sound_page(name).unwrap_or(&standard);
        Some(Sound {
            id: SoundId(self.sounds_started),
            name: name.into(),
            source,
            object: None,
            volume: if volume > 0.0 { volume.min(1.0) } else { 0.0 },
            flags: page.flags,
            near: page.near_distance,
            far: page.far_distance,
        })
    }

    /// Starts a sound that has no place.
    pub fn play_sound(&mut self, name: &str, volume: f32) -> Option<SoundId> {
        Some(self.start_sound(self.sound(name, SoundSource::Flat, volume)?))
    }

    /// Starts a sound at a place.
    pub fn play_sound_at(
        &mut self,
        name: &str,
        position: Vec3,
        location: Location,
        volume: f32,
    ) -> Option<SoundId> {
        Some(self.start_sound(self.sound(name, SoundSource::Point(position, location), volume)?))
    }

    /// Starts a sound on an object.
    pub fn play_sound_on(&mut self, name: &str, handle: Handle, volume: f32) -> Option<SoundId> {
        let object = self.object(handle)?;
        let mut sound =
            self.sound(name, SoundSource::Point(object.position(), object.location), volume)?;
        // The pilot would otherwise fly away from the ship's own noises.
        if handle == self.player.ship {
            sound.flags |= SoundFlags::FOLLOWS_OBJECT | SoundFlags::UPDATED;
        }
        Some(self.start_sound(Sound { object: Some(handle), ..sound }))
    }

    fn start_sound(&mut self, sound: Sound) -> SoundId {
        let id = sound.id;
        self.sounds_started = self.sounds_started.wrapping_add(1);
        self.report(Happening::SoundStarted(sound));
        id
    }

    /// Cuts a sound off.
    pub fn stop_sound(&mut self, id: SoundId) {
        self.report(Happening::SoundStopped(id));
    }

    /// Cuts off all sounds that were started on an object.
    pub fn stop_sounds_on(&mut self, handle: Handle) {
        self.report(Happening::ObjectSoundsStopped(handle));
    }

    /// Changes the volume of all sounds that were started on an object.
    pub fn set_sound_volume_on(&mut self, handle: Handle, volume: f32) {
        self.report(Happening::ObjectSoundVolume(handle, volume));
    }

    /// Plays a sound on the ship, unless it was just played.
    pub(crate) fn keep_sounding(&mut self, name: &'static str, volume: f32) {
        let now = self.time();
        if self.last_sounded.get(name).is_none_or(|then| now - then >= REPEAT_SECONDS) {
            self.last_sounded.insert(name.into(), now);
            self.play_sound_on(name, self.player.ship, volume);
        }
    }

    /// Starts what the level hums with: sound sources, textures and altitude bands.
    pub(crate) fn start_level_sounds(&mut self) {
        let (level, data) = (self.fixed.level.clone(), self.fixed.data.clone());
        let page = |name: &adit_level::Name| named(&data.texture_page(&name.text())?.sound);
        let hums: Vec<Option<&str>> = level.texture_names.iter().map(page).collect();
        for (number, room) in level.rooms.iter() {
            for face in &room.faces {
                if let Some(Some(hum)) = hums.get(usize::from(face.texture)) {
                    let center = room.face_center(face);
                    self.play_sound_at(hum, center, self.location_in(number, center), 1.0);
                }
            }
        }
        let sources =
            level.objects.iter().filter(|o| o.object_type == adit_level::ObjectType::SOUND_SOURCE);
        for placed in sources {
            let (name, volume) = (placed.sound.name.text(), placed.sound.volume);
            if self.object(placed.handle).is_some() {
                self.play_sound_on(&name, placed.handle, volume);
            } else {
                self.play_sound_at(&name, placed.position, placed.location, volume);
            }
        }
        for (index, band) in level.sound_bands.iter().enumerate() {
            if let Some(sound) = self.sound(&band.sound.text(), SoundSource::Band(index), 1.0) {
                self.start_sound(Sound { flags: sound.flags | SoundFlags::UPDATED, ..sound });
            }
        }
    }
}
