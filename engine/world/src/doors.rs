//! Doors: small rooms, each holding an object whose model opens and shuts.

use adit_formats::table::{DoorPage, named};
use adit_level::{DoorFlags, Handle, ObjectType};
use serde::{Deserialize, Serialize};

use crate::objects::SHOT;
use crate::{Event, Happening, Object, Receiver, STEP_SECONDS, World, sounds};

/// A door whose model is not mounted bars its room until it is this far open.
pub(crate) const PASSABLE_OPENING: f32 = 0.7;

/// What a door is doing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum DoorMotion {
    /// Nothing.
    Stopped,
    /// Opening, to stay open.
    Opening,
    /// Opening, to close again.
    OpeningToClose,
    /// Open, and closing after this many seconds or once its room is empty.
    Waiting(f32),
    /// Closing.
    Closing,
}

/// The state of a door. The public fields may be changed at any time.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Door {
    /// Whether it is locked, closes by itself, and so on.
    pub flags: DoorFlags,
    /// The keys that it needs, the first in bit 0.
    pub keys: u8,
    pub(crate) object: Option<Handle>,
    pub(crate) previous: f32,
    opening: f32,
    target: f32,
    motion: DoorMotion,
}

impl Door {
    /// A door at rest as a level stores it: fully open, or else shut.
    pub fn new(stored: adit_level::Door) -> Self {
        let is_open = stored.opening >= 1.0 || stored.flags.contains(DoorFlags::BLASTED);
        let opening = f32::from(is_open);
        let adit_level::Door { flags, keys, .. } = stored;
        let motion = DoorMotion::Stopped;
        Self { flags, keys, object: None, previous: opening, opening, target: opening, motion }
    }

    /// From 0, shut, to 1, open.
    pub fn opening(&self) -> f32 {
        self.opening
    }

    /// The opening that it is moving towards.
    pub fn target(&self) -> f32 {
        self.target
    }

    /// What it is doing.
    pub fn motion(&self) -> DoorMotion {
        self.motion
    }

    /// Whether it opens for nobody.
    pub fn is_locked(&self) -> bool {
        self.flags.contains(DoorFlags::LOCKED)
    }

    /// Halts it where it is.
    pub fn stop(&mut self) {
        self.motion = DoorMotion::Stopped;
    }

    /// Leaves it open for good.
    pub fn blast(&mut self) {
        self.flags |= DoorFlags::BLASTED;
        self.resume(1.0, 1.0, DoorMotion::Stopped);
    }

    /// Puts it in a state that was recorded.
    pub fn resume(&mut self, opening: f32, target: f32, motion: DoorMotion) {
        [self.opening, self.target] =
            [opening, target].map(|share| if share > 0.0 { share.min(1.0) } else { 0.0 });
        self.motion = motion;
    }

    /// Starts opening it, unless it is blasted, opening or waiting. Says whether it did.
    pub fn activate(&mut self) -> bool {
        let is_idle = matches!(self.motion, DoorMotion::Stopped | DoorMotion::Closing);
        let obeys = is_idle && !self.flags.contains(DoorFlags::BLASTED);
        if obeys {
            let closes = self.flags.contains(DoorFlags::AUTO_CLOSE);
            self.motion = if closes { DoorMotion::OpeningToClose } else { DoorMotion::Opening };
            self.target = 1.0;
        }
        obeys
    }

    /// Sends it towards an opening from 0 to 1, unless it is blasted.
    pub fn move_to(&mut self, opening: f32) {
        if !(opening.is_nan() || self.flags.contains(DoorFlags::BLASTED)) {
            self.target = opening.clamp(0.0, 1.0);
            self.motion = match self.target - self.opening {
                0.0 => DoorMotion::Stopped,
                ..0.0 => DoorMotion::Closing,
                _ => DoorMotion::Opening,
            };
        }
    }

    /// Lets `seconds` pass, at the pace of its page. It starts closing only in an empty room.
    pub fn advance(&mut self, seconds: f32, page: &DoorPage, room_is_empty: bool) {
        use DoorMotion::*;
        let pace = if self.motion == Closing { page.closing_time } else { page.opening_time };
        let (gap, reach) = (self.target - self.opening, seconds / pace.max(f32::MIN_POSITIVE));
        let arrives = gap.abs() <= reach;
        if matches!(self.motion, Opening | OpeningToClose | Closing) {
            self.opening = if arrives { self.target } else { self.opening + reach.copysign(gap) };
        }
        match self.motion {
            Opening | Closing if arrives => self.stop(),
            OpeningToClose if arrives => self.motion = Waiting(page.stay_open_time),
            Waiting(left) if left > seconds => self.motion = Waiting(left - seconds),
            Waiting(_) if room_is_empty => self.move_to(0.0),
            _ => {}
        }
    }
}

impl World {
    /// The door whose object this is.
    pub fn door(&self, handle: Handle) -> Option<&Door> {
        self.door_in(self.door_room(handle)?)
    }

    /// The door whose object this is, for locking or stopping.
    pub fn door_mut(&mut self, handle: Handle) -> Option<&mut Door> {
        self.room_mut(self.door_room(handle)?)?.door.as_mut()
    }

    /// The door of a door room.
    pub fn door_in(&self, room: usize) -> Option<&Door> {
        self.room(room)?.door.as_ref()
    }

    fn door_room(&self, handle: Handle) -> Option<usize> {
        let object = self.object(handle).filter(|o| o.object_type() == ObjectType::DOOR)?;
        object.location.room()
    }

    /// Opens a door, whatever its lock and keys. One that closes by itself will do so.
    pub fn activate_door(&mut self, handle: Handle) {
        if self.door_mut(handle).is_some_and(Door::activate) {
            self.announce_door(handle);
            self.raise(Receiver::Object(handle), Event::DoorActivated);
        }
    }

    /// Sends a door towards an opening from 0 to 1, to stay there.
    pub fn move_door(&mut self, handle: Handle, opening: f32) {
        if let Some(door) = self.door_mut(handle) {
            door.move_to(opening);
            self.announce_door(handle);
        }
    }

    fn announce_door(&mut self, handle: Handle) -> Option<()> {
        let door = *self.door(handle).filter(|door| door.opening != door.target)?;
        self.report(Happening::DoorMoved(handle));
        let kind = self.object(handle)?.kind.clone();
        let page = kind.door()?;
        let closing = door.motion == DoorMotion::Closing;
        let sound = named(if closing { &page.closing_sound } else { &page.opening_sound })?;
        self.play_sound_on(sound, handle, 1.0).map(drop)
    }

    /// Whether `opener` may open a door: it is unlocked, and any keys that it needs are held.
    pub fn can_open_door(&self, handle: Handle, opener: Handle) -> bool {
        let Some(door) = self.door(handle) else { return false };
        let owner = self.object(self.owner(opener));
        let has_keys = owner.is_some_and(|o| o.handle == self.player.ship || o.has_ai());
        let held = if has_keys { self.player.keys & door.keys } else { 0 };
        let any_will_do = door.flags.contains(DoorFlags::ANY_KEY);
        !door.is_locked() && (held == door.keys || any_will_do && held != 0)
    }

    /// The standard answer to a touch: the door opens if it may, or tells the pilot why not.
    pub fn touch_door(&mut self, handle: Handle, toucher: Handle) {
        let Some((door, object)) = self.door(handle).zip(self.object(toucher)) else { return };
        if object.object_type() == ObjectType::CLUTTER {
            return;
        }
        if self.can_open_door(handle, toucher) {
            self.activate_door(handle);
        } else if self.owner(toucher) == self.player.ship {
            let text =
                if door.is_locked() { "This door is locked" } else { "This door needs a key" };
            if self.notice(text) {
                self.play_sound_on(sounds::DOOR_LOCKED, handle, 1.0);
            }
        }
    }

    /// The object of a door that bars its room because it is too far shut.
    pub(crate) fn shut_door(&self, room: usize) -> Option<&Object> {
        let door = self.door_in(room).filter(|door| door.opening < PASSABLE_OPENING)?;
        self.object(door.object?).filter(|object| object.is_tangible())
    }

    pub(crate) fn door_object_gone(&mut self, handle: Handle) {
        if let Some(door) = self.door_mut(handle) {
            door.blast();
            door.object = None;
        }
    }

    pub(crate) fn step_door(&mut self, room: usize) -> Option<()> {
        let door = self.door_in(room).filter(|door| door.motion != DoorMotion::Stopped)?;
        let (handle, before) = (door.object?, door.motion);
        let kind = self.object(handle)?.kind.clone();
        let is_in_the_way = |object: &Object| {
            object.handle != handle && (object.is_tangible() || object.object_type() == SHOT)
        };
        let is_empty = !self.objects_in(Some(room)).any(is_in_the_way);
        let door = self.door_mut(handle)?;
        door.advance(STEP_SECONDS, kind.door()?, is_empty);
        match (before, door.motion) {
            (DoorMotion::Waiting(_), DoorMotion::Closing) => self.announce_door(handle)?,
            (DoorMotion::Closing, DoorMotion::Stopped) => {
                self.raise(Receiver::Object(handle), Event::DoorClosed);
            }
            _ => {}
        }
        Some(())
    }
}
