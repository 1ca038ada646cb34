//! The sounds of a demo.

use std::mem::discriminant;

use adit_demo::{Change, Record, kind};
use adit_formats::table::SoundFlags;
use adit_level::Location;
use adit_world::{DoorMotion, Happening, Sound, SoundSource};

use super::Replay;
use crate::sound_numbers;

impl Replay<'_> {
    /// What the level hums with throughout.
    pub fn ambient_sounds(&self) -> Vec<Sound> {
        let mut world = self.at_start.clone();
        world.start();
        let started = world.take_happenings().into_iter().filter_map(|happening| match happening {
            Happening::SoundStarted(sound) => Some(sound),
            _ => None,
        });
        started.filter(|sound| sound.flags.contains(SoundFlags::LOOPS)).collect()
    }

    /// The sounds that start between the present frame and the next.
    ///
    /// Of the recorded ones, only the engine's own 48 have known names. The sounds of ships' guns
    /// and of doors are taken from the mounted tables instead.
    pub fn next_sounds(&self) -> Vec<Sound> {
        let (now, next) = (self.state(), self.playback.next_state());
        let records = self.playback.demo().records(now.frame() + 1);
        let mut sounds: Vec<Sound> = records.filter_map(|record| self.sound_of(&record)).collect();
        sounds.dedup();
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
                self.world.level().rooms[room.into()].center(),
                Location::Room(room.into()),
            );
            sounds.extend(self.world.sound(name, source, 1.0));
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
            Record::Shot { shooter, weapon, .. }
                if self.state().actor(shooter)?.object.kind == kind::PLAYER =>
            {
                (self.gun_sound(self.weapon_name(weapon))?, Some(shooter), 1.0)
            }
            _ => return None,
        };
        let source = match slot.filter(|&slot| self.state().viewer() != Some(slot)) {
            Some(slot) => self
                .state()
                .pose(slot)
                .map(|pose| SoundSource::Point(pose.position, self.location(&pose)))?,
            None => SoundSource::Flat,
        };
        self.world.sound(name, source, volume)
    }

    fn gun_sound(&self, weapon: &str) -> Option<&str> {
        let mut batteries = self.world.ship_page().slots.iter().map(|slot| &slot.battery);
        let battery = batteries
            .find(|battery| battery.weapons.iter().any(|name| name.eq_ignore_ascii_case(weapon)))?;
        battery.sounds.first().map(String::as_str)
    }
}
