//! World changes: what scripts and doors do to a level while it is recorded.

use std::borrow::Cow;

use adit_bytes::{Reader, Result, Writer};
use glam::Vec3;

use crate::Location;
use crate::record::{PACKET_HEADER, write_packet};
use crate::wire::{Counted, Wire, numbered, sized};

const PACKET_TYPE: u8 = 94;

numbered! {
    /// One change. `slot` is an object's; for a door, that of the door object. A change meant for
    /// `one_player` only names that player's slot in `ship`.
    Change {
        /// A face gets another texture.
        0 => Texture { room: u16, face: u16, texture: Cow<'a, str> as Counted<u8> }
        /// A room's fog changes at once.
        2 => Fog { room: u16, colour: [u8; 3], depth: f32 }
        /// A room's light pulses.
        3 => Pulse { room: u16, period: u8, offset: u8 }
        /// A portal, such as a force field, is drawn or no longer.
        4 => Portal { room: u16, portal: u16, drawn: bool, both_sides: bool }
        /// A room's fog is switched.
        5 => FogOn { room: u16, on: bool }
        /// A room's fog changes gradually.
        6 => FogOverTime { room: u16, colour: [u8; 3], depth: f32, seconds: f32 }
        /// A room's light flickers or no longer.
        9 => Flicker { room: u16, on: bool }
        /// A room's light strobes or no longer.
        10 => Strobe { room: u16, on: bool }
        /// An object's light changes colour.
        23 => LightColour { slot: u16, colour: Vec3 }
        /// An object becomes one of another kind.
        30 => Kind { slot: u16, kind: u8 }
        /// An object is hidden.
        35 => Hide { slot: u16 }
        /// A hidden object comes back.
        36 => Unhide { slot: u16 }
        /// An object is removed.
        37 => Remove { slot: u16, with_sound: bool }
        /// An object is no longer drawn.
        58 => StopDrawing { slot: u16 }
        /// An object's light changes range.
        59 => LightRange { slot: u16, range: f32 }
        /// An object is moved at a stroke.
        64 => Teleport {
            slot: u16, location: Location, position: Vec3, forward: Vec3, right: Vec3, up: Vec3
        }
        /// A sound with no position.
        110 => Sound { one_player: bool, ship: u16, volume: f32, sound: i32 }
        /// A sound at an object.
        111 => SoundAt { slot: u16, sound: i32 }
        /// A script's HUD line.
        150 => HudLine {
            one_player: bool, ship: u16, colour: u32, text: Cow<'a, str> as Counted<u8>
        }
        /// A script's HUD line that pilots can turn off.
        160 => FilteredHudLine {
            one_player: bool, ship: u16, colour: u32, text: Cow<'a, str> as Counted<u8>
        }
        /// A door is locked or unlocked.
        170 => LockDoor { locked: bool, slot: u16 }
        /// A door opens as if touched.
        171 => OpenDoor { slot: u16 }
        /// A door moves to an openness from 0 to 1, and stays.
        172 => MoveDoor { slot: u16, openness: f32 }
        /// A door stops where it is.
        173 => StopDoor { slot: u16 }
    }
    /// Any other kind, or a known one with too few arguments. Playback does not show these.
    else Other { kind, arguments }
    // New kinds go last, so that the released ones keep their discriminants.
    {
        /// An emitter of particles starts on a gun, or along an object's forward (-1) or up (-2)
        /// axis. `longevity` is its own life, and `life` that of each particle.
        33 => StartEmitter {
            id: u8, slot: u16, random: u8, real: bool, gun: u8, effect: u8, physics: u8,
            drag: f32, mass: f32, interval: f32, longevity: f32, life: f32, size: f32, speed: f32
        }
        /// An emitter stops.
        34 => StopEmitter { id: u8 }
        /// An object is cloaked, or no longer.
        55 => Cloak { slot: u16, on: bool, seconds: f32 }
        /// An object's surface wobbles.
        60 => Deform { slot: u16, amount: f32, seconds: f32 }
        /// Arcs play over an object.
        66 => Sparks { slot: u16, amount: f32, seconds: f32 }
        /// An object is set on fire. `rate` is damage a second.
        67 => Burn { slot: u16, culprit: Option<u16>, seconds: f32, rate: f32 }
        /// Rain starts or stops.
        100 => Rain { on: bool, intensity: f32 }
        /// Snow starts or stops.
        101 => Snow { on: bool, intensity: f32 }
    }
}

impl Change<'_> {
    /// The number that this kind of change has in the file.
    pub fn kind(&self) -> u8 {
        self.number()
    }
}

impl<'a> Wire<'a> for Change<'a> {
    fn read(reader: &mut Reader<'a>) -> Result<Self> {
        let packet = sized(reader)?.rest();
        let contents = packet.get(PACKET_HEADER..).unwrap_or_default();
        let (&kind, arguments) = contents.split_first().unwrap_or((&u8::MAX, &[]));
        let known = Self::read_fields(kind, &mut Reader::new(arguments));
        Ok(known.ok().flatten().unwrap_or(Self::Other { kind, arguments }))
    }

    fn write(&self, writer: &mut Writer) -> Result<()> {
        let mut contents = Writer::new();
        contents.u8(self.kind());
        self.write_fields(&mut contents)?;
        write_packet(PACKET_TYPE, &contents.into_bytes(), writer)
    }
}
