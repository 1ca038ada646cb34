//! The sounds of a demo.

use std::mem::discriminant;

use adit_bytes::text::same;
use adit_demo::{Change, Record};
use adit_formats::table::SoundFlags;
use adit_level::Location;
use adit_scene::Camera;
use adit_world::{DoorMotion, Happening, Sound, SoundSource, World};

use super::{Replay, location};
use crate::{Soundscape, sound_numbers};

fn started(world: &mut World) -> impl Iterator<Item = Sound> {
    world.take_happenings().into_iter().filter_map(|happening| match happening {
        Happening::SoundStarted(sound) => Some(sound),
        _ => None,
    })
}

impl Replay<'_> {
    /// Starts what the level hums with.
    pub fn start_sound(&self, sound: &mut Soundscape) {
        for hum in self.ambient_sounds() {
            sound.start(self.world(), hum, &self.camera());
        }
    }

    /// Goes on to a time, in seconds from the start, and starts the sounds on the way. They are
    /// heard from the recorded view unless there is a `listener`.
    pub fn play_to(&mut self, seconds: f64, sound: &mut Soundscape, listener: Option<Camera>) {
        /// A demo may hold any number of frames with one time.
        const MOST_HEARD: usize = 256;
        let frames = self.state().frame()..self.playback.demo().frame_at(seconds);
        for frame in if frames.len() <= MOST_HEARD { frames } else { 0..0 } {
            if frame != self.state().frame() {
                self.seek_frame(frame);
            }
            for started in self.next_sounds() {
                sound.start(self.world(), started, &listener.unwrap_or_else(|| self.camera()));
            }
        }
        self.seek(seconds);
    }

    /// What the level hums with throughout.
    pub fn ambient_sounds(&self) -> Vec<Sound> {
        let mut world = self.at_start.clone();
        world.start();
        started(&mut world).filter(|sound| sound.flags.contains(SoundFlags::LOOPS)).collect()
    }

    /// The sounds that start between the present frame and the next.
    ///
    /// Of the recorded ones, only the engine's own 48 have known names. Those of guns, shots, deaths
    /// and doors are taken from the mounted tables instead.
    pub fn next_sounds(&self) -> Vec<Sound> {
        let (now, next) = (self.state(), self.playback.next_state());
        let records = self.playback.demo().records(now.frame() + 1);
        let mut sounds: Vec<Sound> = records.filter_map(|record| self.sound_of(&record)).collect();
        sounds.dedup();
        if next.frame() > now.frame() {
            let mut show = self.show.clone();
            show.advance(&self.script, next);
            let mut acted: Vec<_> = started(show.stage.world_mut()).collect();
            acted.retain(|sound| !sound.flags.contains(SoundFlags::LOOPS));
            acted.retain(|sound| sounds.iter().all(|recorded| recorded.name != sound.name));
            sounds.extend(acted);
        }
        for ((&room, (before, page)), (after, _)) in
            now.doors().by_room.iter().zip(next.doors().by_room.values())
        {
            let name = match after.motion() {
                motion if discriminant(&motion) == discriminant(&before.motion()) => continue,
                DoorMotion::Opening | DoorMotion::OpeningToClose => &page.opening_sound,
                DoorMotion::Closing => &page.closing_sound,
                _ => continue,
            };
            let source = SoundSource::Point(
                self.world().level().rooms[room.into()].center(),
                Location::Room(room.into()),
            );
            sounds.extend(self.world().sound(name, source, 1.0));
        }
        // Nothing in a demo would ever stop a loop.
        sounds.iter_mut().for_each(|sound| sound.flags.remove(SoundFlags::LOOPS));
        sounds
    }

    fn sound_of(&self, record: &Record) -> Option<Sound> {
        let (name, slot, volume) = match *record {
            Record::Sound { sound, volume } => (sound_numbers::name(sound.into())?, None, volume),
            Record::SoundAt { slot, sound, volume } => {
                (sound_numbers::name(sound.into())?, Some(slot), volume)
            }
            Record::Change { change: Change::Sound { sound, volume, .. } } => {
                (sound_numbers::name(sound)?, None, volume)
            }
            Record::Change { change: Change::SoundAt { slot, sound } } => {
                (sound_numbers::name(sound)?, Some(slot), 1.0)
            }
            Record::Shot { shooter, weapon, .. } => {
                (self.gun_sound(shooter, self.script.weapon(weapon))?, Some(shooter), 1.0)
            }
            _ => return None,
        };
        let source = match slot.filter(|&slot| self.state().viewer() != Some(slot)) {
            Some(slot) => self
                .state()
                .pose(slot)
                .map(|pose| SoundSource::Point(pose.position, location(self.world(), &pose)))?,
            None => SoundSource::Flat,
        };
        self.world().sound(name, source, volume)
    }

    fn gun_sound(&self, shooter: u16, weapon: &str) -> Option<&str> {
        let world = self.world();
        let (data, page) = (world.data(), world.object(self.shown.puppet(shooter)?)?.kind_name());
        let robots = data.generic(page).into_iter().flat_map(|page| &page.batteries);
        let ships = data.ship(page).unwrap_or(world.ship_page()).slots.iter();
        let mut batteries = robots.chain(ships.map(|slot| &slot.battery));
        let battery =
            batteries.find(|battery| battery.weapons.iter().any(|name| same(name, weapon)))?;
        battery.sounds.first().map(String::as_str)
    }
}
