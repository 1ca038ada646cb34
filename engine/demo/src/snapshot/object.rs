//! The objects of a snapshot, and how they are written.

use adit_bytes::{Error, Result, Writer, text};
use glam::Vec3;

use super::Image;
use crate::wire::Wire;
use crate::{Animation, Header, Pose, SLOTS, WordSize};

/// The kinds of object that playback tells apart, by the game's numbers.
pub mod kind {
    use adit_level::ObjectType;

    /// A robot.
    pub const ROBOT: u8 = ObjectType::ROBOT.0;
    /// A player's ship.
    pub const PLAYER: u8 = ObjectType::PLAYER.0;
    /// A projectile.
    pub const WEAPON: u8 = ObjectType::SHOT.0;
    /// A powerup.
    pub const POWERUP: u8 = ObjectType::POWERUP.0;
    /// A camera.
    pub const CAMERA: u8 = ObjectType::CAMERA.0;
    /// A loose thing, such as a crate.
    pub const CLUTTER: u8 = ObjectType::CLUTTER.0;
    /// An absent player.
    pub const GHOST: u8 = 12;
    /// A fixed thing with a model.
    pub const BUILDING: u8 = ObjectType::BUILDING.0;
    /// A door.
    pub const DOOR: u8 = ObjectType::DOOR.0;
    /// What stands for an exterior room on the terrain.
    pub const ROOM: u8 = 18;
    /// An object that a script has hidden.
    pub const HIDDEN: u8 = 21;
    /// A player who only watches.
    pub const OBSERVER: u8 = 22;
}

pub(super) const MARKER: [u8; 4] = 0x00BA_DB0B_u32.to_le_bytes();
pub(super) const EMPTY_SLOT: u8 = 255;
pub(super) const TO_BE_DELETED: u32 = 0x2;
pub(super) const LIFE_COUNTS_DOWN: u32 = 0x80;
pub(super) const ATTACHED: u32 = 0x10;
const DESTRUCTIBLE: u32 = 0x400;
const HAS_MODEL: u32 = 0x1000;
pub(super) const RENDER_MODEL: u8 = 1;
const RENDER_ROOM: u8 = 7;
const CONTROL_PILOT: u8 = 4;
const CONTROL_POWERUP: u8 = 13;
/// Dying, and dying with AI.
pub(super) const CONTROL_DYING: [u8; 2] = [18, 19];
/// The death flag of an object that stays after it has blown up.
pub(crate) const LEAVES_WRECK: u32 = 0x100;
const MOVEMENT_PHYSICS: u8 = 1;
const LIT_PER_VERTEX: u8 = 1;

/// The first snapshot version that says whether an object's attachment list is there.
pub(super) const VERSION_WITH_PRESENCE: i16 = 2;
pub(super) const LIGHT_SIZE: usize = 52;
pub(super) const LIGHT_RANGE: usize = 4;
pub(super) const LIGHT_COLOUR: usize = 8;
pub(super) const ANIMATION_SIZE: usize = 24;
pub(super) const BATTERY_SIZE: usize = 108;
pub(super) const RENDER_SIZE_64: usize = 104;
pub(super) const RENDER_FRAMES: usize = 4;
pub(super) const RENDER_FLAGS: usize = 20;
/// The attachment's kind, point and distance, the bounding box, and five numbers about blasts.
pub(super) const ATTACHMENT_BOX_AND_BLAST: [usize; 3] = [7, 24, 20];
const RENDER_SIZE_32: usize = 84;
const MOVEMENT_SIZE: usize = 188;
const CONTROL_SIZE: usize = 96;
const EFFECTS_SIZE: usize = 164;
const EFFECTS_SOUND: usize = 148;
const SHIP_BATTERIES: u8 = 21;
const NO_HANDLE: i32 = -1;

/// A light that an object has of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Light {
    /// How far it reaches.
    pub range: f32,
    /// Its colour.
    pub colour: Vec3,
}

/// One object.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Object {
    /// Its slot in the low 11 bits, and above them a count of the slot's uses.
    pub handle: u32,
    /// One of [`kind`]. For a hidden object, what it is when shown.
    pub kind: u8,
    /// Whether a script has hidden it.
    pub hidden: bool,
    /// See [`crate::Names::page`]. For a player its number, and for an exterior room the room's.
    pub id: i16,
    /// The name that scripts know it by.
    pub name: String,
    /// Where it is.
    pub pose: Pose,
    /// Its radius.
    pub radius: f32,
    /// Its hit points.
    pub shields: f32,
    /// 0 evenly lit, 1 lit per vertex, 2 lightmapped.
    pub lighting: u8,
    /// Its light, where that is not its table page's.
    pub light: Option<Light>,
    /// A position in [`crate::Names::models`].
    pub model: Option<u16>,
    /// Whether it is drawn at all.
    pub drawn: bool,
    /// How its model moves. The time is the demo's start time.
    pub animation: Animation,
    /// The seconds it has left, if they are counted or it is dying.
    pub life: Option<f32>,
    /// The slot of the object that it is attached to.
    pub attached_to: Option<u16>,
}

impl Object {
    /// A plain object with no model.
    pub fn new(handle: u32, kind: u8, pose: Pose) -> Self {
        Self {
            handle,
            kind,
            hidden: false,
            id: 0,
            name: String::new(),
            pose,
            radius: 1.0,
            shields: 100.0,
            lighting: LIT_PER_VERTEX,
            light: None,
            model: None,
            drawn: true,
            animation: Animation::default(),
            life: None,
            attached_to: None,
        }
    }

    /// Its slot.
    pub fn slot(&self) -> u16 {
        (self.handle % SLOTS as u32) as u16
    }

    /// The player whose ship, ghost or observer this is.
    pub fn player(&self) -> Option<u8> {
        let is_player = matches!(self.kind, kind::PLAYER | kind::GHOST | kind::OBSERVER);
        u8::try_from(self.id).ok().filter(|_| is_player)
    }

    /// Attachments are not written: a recorder gives attached objects poses of their own.
    fn write(&self, word_size: WordSize, writer: &mut Writer) -> Result<()> {
        let is_ship = self.kind == kind::PLAYER;
        let render = self.render_kind();
        self.write_identity(writer)?;
        let flag = |set: bool, flag: u32| if set { flag } else { 0 };
        let model_and_life =
            flag(self.model.is_some(), HAS_MODEL) | flag(self.life.is_some(), LIFE_COUNTS_DOWN);
        writer.u32(model_and_life | flag(is_ship, DESTRUCTIBLE));
        writer.bytes(&match self.kind {
            kind::PLAYER => [CONTROL_PILOT, MOVEMENT_PHYSICS, render],
            kind::POWERUP => [CONTROL_POWERUP, 0, render],
            _ => [0, 0, render],
        });
        writer.u16(0);
        writer.f32s([self.radius, self.shields]);
        writer.bytes(&[EMPTY_SLOT, 0, 0]);
        let life = self.life.unwrap_or(0.0);
        writer.f32s([0.0, life, life]);
        [NO_HANDLE, NO_HANDLE, NO_HANDLE, 0].write(writer)?;
        let [attachment, _, blast] = ATTACHMENT_BOX_AND_BLAST;
        writer.zeros(attachment);
        [self.pose.position - self.radius, self.pose.position + self.radius].write(writer)?;
        writer.zeros(blast);
        // Two empty script names and the network position counter.
        writer.zeros(2 + size_of::<u16>());
        self.write_images(word_size, writer)
    }

    fn render_kind(&self) -> u8 {
        match self.kind {
            kind::ROOM => RENDER_ROOM,
            _ if self.drawn && self.model.is_some() => RENDER_MODEL,
            _ => 0,
        }
    }

    fn write_identity(&self, writer: &mut Writer) -> Result<()> {
        writer.bytes(&[if self.hidden { kind::HIDDEN } else { self.kind }, self.lighting]);
        self.light.is_some().write(writer)?;
        if let Some(light) = self.light {
            let mut image = Image::zeroed(LIGHT_SIZE);
            image.set(LIGHT_RANGE, light.range)?;
            image.set(LIGHT_COLOUR, light.colour)?;
            writer.bytes(&image.0.into_bytes());
        }
        writer.u32(self.handle);
        writer.u8(if self.hidden { self.kind } else { EMPTY_SLOT });
        self.pose.location.write(writer)?;
        [self.pose.position; 2].write(writer)?;
        self.pose.orientation.write(writer)?;
        let name = text::encode(&self.name);
        writer.u8(Writer::fit(name.len(), "the length of an object's name")?);
        writer.bytes(&name);
        self.id.write(writer)
    }

    fn write_images(&self, word_size: WordSize, writer: &mut Writer) -> Result<()> {
        let is_ship = self.kind == kind::PLAYER;
        Image::zeroed(MOVEMENT_SIZE).write_sized(writer)?;
        Image::zeroed(CONTROL_SIZE).write_sized(writer)?;
        let has_ai = false;
        has_ai.write(writer)?;
        self.render_image(word_size)?.write_sized(writer)?;
        writer.f32(self.radius);
        if self.render_kind() == RENDER_MODEL {
            writer.zeros(ANIMATION_SIZE);
        }
        let batteries = if is_ship { SHIP_BATTERIES } else { 0 };
        writer.u8(batteries);
        writer.zeros(usize::from(batteries) * BATTERY_SIZE);
        let has_effects = self.model.is_some() || is_ship;
        has_effects.write(writer)?;
        if has_effects {
            let mut effects = Image::zeroed(EFFECTS_SIZE);
            effects.set(EFFECTS_SOUND, NO_HANDLE)?;
            effects.write_sized(writer)?;
        }
        Ok(())
    }

    fn render_image(&self, word_size: WordSize) -> Result<Image> {
        let size = if word_size == WordSize::Bits32 { RENDER_SIZE_32 } else { RENDER_SIZE_64 };
        let Animation { frame, first, last, seconds, flags, .. } = self.animation;
        let frame = f32::from(frame) / Animation::STEPS;
        let mut image = Image::zeroed(size);
        let no_model = u16::MAX;
        image.set(0, [self.model.unwrap_or(no_model), no_model])?;
        image.set(RENDER_FRAMES, [first.into(), frame, last.into(), seconds])?;
        image.set(RENDER_FLAGS, u32::from(flags & Animation::LOOPS != 0))?;
        // It ends with the mask of visible submodels and the texture override: all, and none.
        image.set(size - size_of::<[u32; 2]>(), [u32::MAX; 2])?;
        Ok(image)
    }
}

/// Writes the preface, with none of the game's scratch lists, and one record for each slot.
pub(super) fn write_table(objects: &[Object], header: &Header, writer: &mut Writer) -> Result<()> {
    const MARKER_TEXTS: usize = 6;
    const SCRATCH_LISTS: usize = 24;
    if !objects.is_sorted_by(|a, b| a.slot() < b.slot()) {
        return Err(Error::invalid_at(
            writer.offset(),
            "objects must be in the order of their slots",
        ));
    }
    let highest = objects.last().map_or(0, Object::slot);
    writer.zeros(MARKER_TEXTS);
    writer.u16(highest);
    writer.zeros(SCRATCH_LISTS);
    let mut objects = objects.iter().peekable();
    for slot in 0..=highest {
        writer.bytes(&MARKER);
        match objects.next_if(|object| object.slot() == slot) {
            Some(object) => object.write(header.word_size, writer)?,
            None => writer.u8(EMPTY_SLOT),
        }
    }
    Ok(())
}
