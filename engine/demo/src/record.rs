//! The records of a demo's stream.

use std::borrow::Cow;

use adit_bytes::{Reader, Result, Writer};
use glam::{Mat3, Vec3};

use crate::wire::{Counted, Wire, fields, numbered, read, read_if, sized, write_sized};
use crate::{Change, Cinematic, Pose, kind};

pub(crate) const POSE: u8 = 1;
pub(crate) const FRAME: u8 = 2;
pub(crate) const HUD_LINE: u8 = 4;
pub(crate) const ATTACH: u8 = 13;
pub(crate) const ATTACH_AT_RADIUS: u8 = 14;
pub(crate) const LAST_OPCODE: u8 = 26;
/// Our own number for opcode 1 with flags, which the file tells apart only by context.
pub(crate) const SHIP_POSE: u8 = 129;

/// Bits of the `flags` of [`Record::ShipPose`].
pub mod player_flags {
    /// The ship takes no damage.
    pub const INVULNERABLE: u32 = 0x1;
    /// The ship is blowing up.
    pub const DYING: u32 = 0x4;
    /// The ship has blown up.
    pub const DEAD: u32 = 0x8;
    /// The headlight is on.
    pub const HEADLIGHT: u32 = 0x2000;
    /// The afterburner is lit.
    pub const AFTERBURNER: u32 = 0x8000;
    /// The engine is thrusting.
    pub const THRUSTING: u32 = 0x2_0000;
    /// The pilot looks backward.
    pub const REAR_VIEW: u32 = 0x10_0000;
}

numbered! {
    /// One record. Times are game times, in seconds; colours are `0xRRGGBB`, or 0 for the default.
    Record {
        /// An object other than a ship or observer has moved.
        1 => Pose { slot: u16, pose: Pose }
        /// A ship or observer has moved. `flags` holds [`player_flags`].
        129 => ShipPose { slot: u16, pose: Pose, flags: u32 }
        /// A frame begins.
        2 => Frame { time: f32, duration: f32 }
        /// A gun fires. `weapon` is one of [`crate::weapon_hashes`], and `slot` the projectile's.
        3 => Shot {
            time: f32, shooter: u16, weapon: u32, origin: Vec3, direction: Vec3, slot: u16, gun: i16
        }
        /// A line appears on the HUD.
        4 => HudLine { colour: u32, blink: bool, text: Cow<'a, str> }
        /// A sound, by the recorder's number for it, plays at an object.
        5 => SoundAt { slot: u16, sound: i16, volume: f32 }
        /// An object comes into being.
        6 => Create { object: Creation }
        /// An object starts an animation.
        7 => Animate { time: f32, slot: u16, animation: Animation }
        /// An object's turrets turn.
        8 => Turrets { time: f32, slot: u16, turret_time: f32, angles: Angles<'a> }
        /// An object starts to die, and is gone after `delay`.
        9 => Kill { slot: u16, killer: u16, damage: f32, flags: u32, delay: f32, seed: i16 }
        /// A ship is shot down.
        10 => PlayerDeath { slot: u16, melee: bool, style: i32 }
        /// A projectile hits a ship.
        11 => HitPlayer { victim: u16, weapon: u16, point: Vec3, normal: Vec3, flip: bool }
        /// A projectile hits another object.
        12 => HitObject { victim: u16, weapon: u16, point: Vec3, normal: Vec3, flip: bool }
        /// An object is attached to another, point to point.
        13 => Attach { parent: u16, parent_point: u8, child: u16, child_point: u8, aligned: bool }
        /// An object is attached to another, at a fraction of its radius.
        14 => AttachAtRadius { parent: u16, parent_point: u8, child: u16, fraction: f32 }
        /// An attached object comes loose.
        15 => Detach { child: u16 }
        /// A spray or beam starts or stops.
        16 => ContinuousFire { slot: u16, flags: u8 }
        /// The recorder's gauges.
        17 => Status { status: Status }
        /// A script or a door changes the world.
        18 => Change { change: Change<'a> }
        /// A ship touches a powerup. Both are slots.
        19 => Touch { powerup_and_ship: [u16; 2] as TouchPacket }
        /// A cinematic starts. It is `None` if its form is unknown.
        20 => Cinematic { cinematic: Option<Box<Cinematic>> as CinematicPacket }
        /// A text stays on the HUD for `seconds`.
        21 => LastingText {
            colour: u32, x: i32, y: i32, seconds: f32, flags: u32, sound: i32,
            text: Cow<'a, str> as Counted<u16>
        }
        /// An object is deleted.
        22 => Delete { slot: u16 }
        /// Orbs circle a ship.
        23 => Orbs { player: i16, orbs: Orbs }
        /// A player becomes a ship, a ghost or an observer.
        24 => PlayerChange { player: u8, change: PlayerChange }
        /// An object's life is limited, or no longer.
        25 => Lifetime { slot: u16, seconds: Lifetime }
        /// A sound with no position.
        26 => Sound { sound: i16, volume: f32 }
    }
}

impl Record<'_> {
    /// The number that the record has in the file.
    pub fn opcode(&self) -> u8 {
        match self.number() {
            SHIP_POSE => POSE,
            number => number,
        }
    }
}

/// The seconds that an object has left, if they are counted.
pub type Lifetime = Option<f32>;

/// The recorder's gauges.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Status {
    /// Energy, 0 to 200.
    pub energy: i16,
    /// Shields, up to 200.
    pub shields: i16,
    /// Ammunition by weapon slot.
    pub ammunition: [u16; 21],
    /// The slot of the primary weapon, 0 to 9.
    pub primary: i32,
    /// The slot of the secondary weapon, 10 to 19.
    pub secondary: i32,
    /// One bit for each slot owned.
    pub weapons: u32,
    /// Seconds of afterburner.
    pub fuel: f32,
    /// The horizontal field of view at 4:3, in degrees.
    pub field_of_view: f32,
}
fields!(Status: energy shields ammunition primary secondary weapons fuel field_of_view);

impl Default for Status {
    /// A new ship's.
    fn default() -> Self {
        Self {
            energy: 100,
            shields: 100,
            ammunition: [0; 21],
            primary: 0,
            secondary: 10,
            weapons: 1 | 1 << 10 | 1 << 20,
            fuel: 5.0,
            field_of_view: 72.0,
        }
    }
}

/// A run through a range of a model's keyframes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Animation {
    /// The game time at which it shows `frame`.
    pub time: f32,
    /// That frame, in 256ths.
    pub frame: u16,
    /// Where the range starts.
    pub first: u8,
    /// Where the range ends.
    pub last: u8,
    /// How long the whole range takes.
    pub seconds: f32,
    /// The object's top speed meanwhile.
    pub speed_limit: f32,
    /// See [`Animation::LOOPS`].
    pub flags: u8,
    /// The sound that goes with it, or -1.
    pub sound: i16,
}
fields!(Animation: time frame first last seconds speed_limit flags sound);

impl Animation {
    /// The flag of an animation that repeats.
    pub const LOOPS: u8 = 4;
    /// The units of [`Animation::frame`] in one keyframe.
    pub const STEPS: f32 = 256.0;

    /// The keyframe shown at a game time.
    pub fn frame_at(&self, time: f32) -> f32 {
        let start = f32::from(self.frame) / Self::STEPS;
        let (first, last) = (f32::from(self.first), f32::from(self.last));
        let frame = start + (time - self.time).max(0.0) * (last - first) / self.seconds;
        if last <= first || self.seconds <= 0.0 || !frame.is_finite() {
            start
        } else if frame > last && self.flags & Self::LOOPS != 0 {
            first + (frame - first) % (last - first)
        } else {
            frame.min(last)
        }
    }
}

/// A new object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Creation {
    /// Its slot.
    pub slot: u16,
    /// One of [`kind`].
    pub kind: u8,
    /// Its place in [`crate::Names::objects`].
    pub id: i16,
    /// Where it appears.
    pub pose: Pose,
    /// The handle of what made it, or -1.
    pub creator: i32,
}

impl Wire<'_> for Creation {
    fn read(reader: &mut Reader) -> Result<Self> {
        let (kind, oriented, id) = (read(reader)?, read(reader)?, read(reader)?);
        let (location, position, creator) = (read(reader)?, read(reader)?, read(reader)?);
        let orientation = read_if(oriented, reader)?.unwrap_or(Mat3::IDENTITY);
        let pose = Pose { location, position, orientation };
        Ok(Self { slot: read(reader)?, kind, id, pose, creator })
    }

    fn write(&self, writer: &mut Writer) -> Result<()> {
        writer.bytes(&[self.kind, 1]);
        writer.i16(self.id);
        self.pose.location.write(writer)?;
        self.pose.position.write(writer)?;
        writer.i32(self.creator);
        self.pose.orientation.write(writer)?;
        self.slot.write(writer)
    }
}

/// The angles of an object's turrets, by battery and then by turret.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Angles<'a>(&'a [[u8; 4]]);

impl<'a> Angles<'a> {
    /// Angles in turns, each as [`f32::to_le_bytes`] gives it.
    pub fn new(turns: &'a [[u8; 4]]) -> Self {
        Self(turns)
    }

    /// Each angle, in turns.
    pub fn turns(&self) -> impl Iterator<Item = f32> {
        self.0.iter().map(|bytes| f32::from_le_bytes(*bytes))
    }
}

impl<'a> Wire<'a> for Angles<'a> {
    fn read(reader: &mut Reader<'a>) -> Result<Self> {
        let count = usize::from(reader.u16()?);
        Ok(Self(reader.bytes(count * size_of::<f32>())?.as_chunks().0))
    }

    fn write(&self, writer: &mut Writer) -> Result<()> {
        writer.u16(Writer::fit(self.0.len(), "turrets")?);
        writer.bytes(self.0.as_flattened());
        Ok(())
    }
}

/// The orbs that circle a ship.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Orbs {
    /// How fast they circle.
    pub speed: f32,
    /// The colour of each.
    pub colours: Vec<Vec3>,
}

impl Wire<'_> for Orbs {
    fn read(reader: &mut Reader) -> Result<Self> {
        let count = reader.u8()?;
        let speed = read_if(count > 0, reader)?.unwrap_or_default();
        Ok(Self { speed, colours: (0..count).map(|_| read(reader)).collect::<Result<_>>()? })
    }

    fn write(&self, writer: &mut Writer) -> Result<()> {
        writer.u8(Writer::fit(self.colours.len(), "orbs")?);
        if !self.colours.is_empty() {
            writer.f32(self.speed);
        }
        self.colours.iter().try_for_each(|colour| colour.write(writer))
    }
}

/// What a player becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayerChange {
    /// A ship.
    Ship {
        /// Whether the player was an observer until now.
        was_observing: bool,
    },
    /// An observer.
    Observer {
        /// The slot of the object that it rides along with.
        follows: Option<i32>,
    },
    /// An object of another [`kind`], such as a ghost.
    Other(u8),
}

impl PlayerChange {
    const FOLLOWING: i32 = 1;

    /// The new [`kind`] of the player's object.
    pub fn kind(self) -> u8 {
        match self {
            Self::Ship { .. } => kind::PLAYER,
            Self::Observer { .. } => kind::OBSERVER,
            Self::Other(kind) => kind,
        }
    }
}

impl Wire<'_> for PlayerChange {
    fn read(reader: &mut Reader) -> Result<Self> {
        Ok(match reader.u8()? {
            kind::PLAYER => Self::Ship { was_observing: read(reader)? },
            kind::OBSERVER => {
                Self::Observer { follows: read_if(reader.i32()? == Self::FOLLOWING, reader)? }
            }
            other => Self::Other(other),
        })
    }

    fn write(&self, writer: &mut Writer) -> Result<()> {
        writer.u8(self.kind());
        match *self {
            Self::Ship { was_observing } => was_observing.write(writer),
            Self::Observer { follows: Some(slot) } => [Self::FOLLOWING, slot].write(writer),
            Self::Observer { follows: None } => 0_i32.write(writer),
            Self::Other(_) => Ok(()),
        }
    }
}

/// A network packet's type and length, before its contents.
pub(crate) const PACKET_HEADER: usize = 3;

/// Writes a network packet as a record holds one.
pub(crate) fn write_packet(packet_type: u8, contents: &[u8], writer: &mut Writer) -> Result<()> {
    let mut packet = Writer::new();
    packet.u8(packet_type);
    packet.u16(Writer::fit(PACKET_HEADER + contents.len(), "the length of a record")?);
    packet.bytes(contents);
    write_sized(&packet.into_bytes(), writer)
}

struct TouchPacket;

impl TouchPacket {
    const TYPE: u8 = 95;

    fn read(reader: &mut Reader) -> Result<[u16; 2]> {
        let mut packet = sized(reader)?;
        // Its length is known, so one that makes no sense costs only itself.
        Ok(packet.bytes(PACKET_HEADER).and_then(|_| read(&mut packet)).unwrap_or([u16::MAX; 2]))
    }

    fn write(slots: &[u16; 2], writer: &mut Writer) -> Result<()> {
        write_packet(Self::TYPE, slots.map(u16::to_le_bytes).as_flattened(), writer)
    }
}

struct CinematicPacket;

impl CinematicPacket {
    fn read(reader: &mut Reader) -> Result<Option<Box<Cinematic>>> {
        Ok(Cinematic::read(&mut sized(reader)?).ok().map(Box::new))
    }

    fn write(cinematic: &Option<Box<Cinematic>>, writer: &mut Writer) -> Result<()> {
        let mut packet = Writer::new();
        cinematic.iter().try_for_each(|cinematic| cinematic.write(&mut packet))?;
        write_sized(&packet.into_bytes(), writer)
    }
}
