//! How loud a sound is for a listener, and from where it seems to come.
//!
//! Within a room sound goes straight. Between rooms it follows the route table: it is silent if
//! the table says that it does not carry or a portal on the way is shut, and doors damp it.

use adit_formats::table::SoundFlags;
use adit_level::Location;
use adit_level::terrain::HEIGHT_STEP;
use adit_scene::Camera;
use glam::Vec3;

use super::{Sound, SoundSource};
use crate::World;
use crate::space::cell_under;

const SHUT_DOOR_VOLUME: f32 = 0.2;
/// The volume through a door that is barely open. It rises to 1 as the door opens.
const AJAR_DOOR_VOLUME: f32 = 0.6;
/// Nearer than this, a sound has no direction.
const NO_DISTANCE: f32 = 0.1;
/// A source is behind the listener below this cosine.
const BEHIND: f32 = -0.5;

/// How a sound reaches a listener.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Heard {
    /// The gain on the left, from 0 to 1.
    pub left: f32,
    /// The gain on the right, from 0 to 1.
    pub right: f32,
    /// Whether it comes through a shut door, which dulls it strongly.
    pub muffled: bool,
    /// Whether it comes from behind, which dulls it a little.
    pub behind: bool,
}

/// The way that a sound takes.
struct Carry {
    distance: f32,
    seems_at: Vec3,
    damping: f32,
    muffled: bool,
}

impl Heard {
    fn new(volume: f32, pan: f32) -> Option<Self> {
        let [left, right] = [-pan, pan].map(|side| volume.min(1.0) * (1.0 + side).clamp(0.0, 1.0));
        (volume > 0.0).then_some(Self { left, right, muffled: false, behind: false })
    }
}

impl World {
    /// How a sound reaches the pilot now, unless it is out of earshot.
    pub fn hear(&self, sound: &Sound) -> Option<Heard> {
        let ship = self.ship();
        self.hear_from(
            sound,
            &Camera::new(ship.position(), ship.orientation(), ship.location.room()),
        )
    }

    /// How a sound reaches any listener now, unless it is out of earshot.
    pub fn hear_from(&self, sound: &Sound, listener: &Camera) -> Option<Heard> {
        let followed = sound.object.filter(|_| sound.flags.contains(SoundFlags::FOLLOWS_OBJECT));
        let (position, location) = match (sound.source, followed) {
            (_, Some(handle)) => {
                let object = self.object(handle).filter(|object| object.is_present())?;
                (object.position(), object.location)
            }
            (SoundSource::Point(position, location), _) => (position, location),
            (SoundSource::Flat, _) => return Heard::new(sound.volume, 0.0),
            (SoundSource::Band(index), _) => {
                return Heard::new(sound.volume * self.band_volume(index, listener)?, 0.0);
            }
        };
        let carry = self.carry_sound(position, location, listener)?;
        let falloff = match carry.distance {
            distance if distance <= sound.near => 1.0,
            distance if distance < sound.far => (sound.far - distance) / (sound.far - sound.near),
            _ => return None,
        };
        let offset = carry.seems_at - listener.position;
        let direction =
            if offset.length() < NO_DISTANCE { Vec3::ZERO } else { offset.normalize_or_zero() };
        let heard = Heard::new(
            sound.volume * carry.damping * falloff,
            direction.dot(listener.orientation.x_axis),
        )?;
        Some(Heard {
            muffled: carry.muffled,
            behind: direction.dot(listener.forward()) < BEHIND,
            ..heard
        })
    }

    fn band_volume(&self, index: usize, listener: &Camera) -> Option<f32> {
        let band = self.level().sound_bands.get(index)?;
        let (low, high) = (f32::from(band.low), f32::from(band.high));
        let altitude = (listener.position.y / HEIGHT_STEP).clamp(0.0, u8::MAX.into());
        let share = (altitude - low) / (high - low).max(1.0);
        let volume = band.low_volume + (band.high_volume - band.low_volume) * share;
        (low..=high).contains(&altitude).then_some(volume * self.ambience.outdoors)
    }

    fn carry_sound(&self, position: Vec3, location: Location, listener: &Camera) -> Option<Carry> {
        let ear = listener.position;
        let here = listener.room.map_or_else(|| Location::Terrain(cell_under(ear)), Location::Room);
        let mut carry = Carry {
            distance: position.distance(ear),
            seems_at: position,
            damping: 1.0,
            muffled: false,
        };
        if location.room() == here.room() && location.room().is_some() {
            return Some(carry);
        }
        let hops = self.stored_hops(location, here, |hop| self.carries_sound(hop));
        let hops = hops.filter(|hops| {
            self.is_audible(location, here) && hops.iter().all(|hop| self.carries_sound(hop))
        })?;
        if let [first, .., last] = &hops[..] {
            carry.distance = position.distance(first.center) + last.center.distance(ear);
            let before = last.from.and_then(|room| self.level().rooms.get(room));
            carry.seems_at = before.map_or(last.center, |room| room.path_point);
        }
        for pair in hops.windows(2) {
            carry.distance += self.crossing_cost(&pair[0], &pair[1]);
            match pair[0].to.and_then(|room| self.door_in(room)).map(|door| door.opening()) {
                Some(0.0) => {
                    (carry.damping, carry.muffled) = (carry.damping * SHUT_DOOR_VOLUME, true)
                }
                Some(open) => carry.damping *= AJAR_DOOR_VOLUME + (1.0 - AJAR_DOOR_VOLUME) * open,
                None => {}
            }
        }
        Some(carry)
    }
}
