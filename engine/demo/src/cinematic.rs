//! Cinematics: stretches of a demo seen from a camera object.

use adit_bytes::{Reader, Result, Writer, text};
use glam::{Mat3, Vec3};

use crate::wire::{Wire, fields, read};
use crate::{Pose, SLOTS};

const CUSTOM: u8 = 0;
const STOCK: u8 = 1;
const FIXED_POINT: u32 = 2;
const FULL_SCREEN: u32 = 0x1;
const CAPTION_WIPES: u32 = 0x4;
const CAPTION_FADES: u32 = 0x8;
const CAPTION_IN_MIDDLE: u32 = 0x20;
const CAPTION_OVER_FADE: u32 = 0x1000;
const STOCK_INTRO: i32 = 1;
const STOCK_FROM_A_POINT: i32 = 3;
const STOCK_MOVE: i32 = 4;
const STOCK_WHITE_OUT: i32 = 5;
const FADE_IN: i32 = 2;
const FADE_OUT_AND_IN: i32 = 3;
const TO_WHITE: i32 = 4;
const NONE: i32 = -1;

/// A part of a cinematic, as fractions of its length.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Span {
    /// Where it starts.
    pub start: f32,
    /// Where it ends.
    pub end: f32,
}
fields!(Span: end start);

impl Span {
    /// From start to finish.
    pub const WHOLE: Self = Self { start: 0.0, end: 1.0 };
    /// In effect, no part of it.
    pub const NEVER: Self = Self { start: 1.0, end: 1.0 };
}

/// A cinematic, in either of the two forms that the game writes.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Cinematic {
    /// The slot of the camera.
    pub camera: Option<u16>,
    /// The slot of the object that the camera turns to.
    pub target: Option<u16>,
    /// Where the camera stands, unless it follows a path.
    pub fixed: Option<Pose>,
    /// The slot of an object whose place the camera takes.
    pub viewpoint: Option<u16>,
    /// How long it runs.
    pub seconds: f32,
    /// Its text.
    pub caption: String,
    /// When the caption shows.
    pub captioned: Span,
    /// When the camera turns to the target.
    pub tracking: Span,
    /// When the view is the camera's.
    pub viewing: Span,
    /// How it is shown, in the bits that scripts use.
    pub flags: u32,
    /// The number of its opening transition.
    pub opening: i32,
    /// The number of its closing transition.
    pub closing: i32,
}

/// The slot that a handle names.
pub(crate) fn slot_of(handle: i32) -> Option<u16> {
    (handle != NONE).then_some(handle as u16 % SLOTS as u16)
}

fn orientation([forward, up, right]: [Vec3; 3]) -> Mat3 {
    Mat3::from_cols(right, up, forward)
}

impl Cinematic {
    fn read_custom(reader: &mut Reader) -> Result<Self> {
        let (flags, target) = (reader.u32()?, slot_of(reader.i32()?));
        let [closing, opening, _path]: [i32; 3] = read(reader)?;
        let (position, location) = (read(reader)?, read(reader)?);
        let orientation = Option::read(reader)?.map_or(Mat3::IDENTITY, orientation);
        let fixed = (flags & FIXED_POINT != 0).then_some(Pose { location, position, orientation });
        let seconds = reader.f32()?;
        let [captioned, tracking, _disabled, viewing, _skippable] = read(reader)?;
        let shown = Self { flags: flags & !FIXED_POINT, opening, closing, ..Self::default() };
        Ok(Self { target, fixed, seconds, captioned, tracking, viewing, ..shown })
    }

    fn read_stock(reader: &mut Reader) -> Result<Self> {
        let [kind, _camera_path, _target_path, target]: [i32; 4] = read(reader)?;
        let (seconds, viewpoint) = (reader.f32()?, reader.i32()?);
        let _destination = Pose::read(reader)?;
        let flown = Self {
            target: slot_of(target),
            viewpoint: slot_of(viewpoint).filter(|_| kind == STOCK_FROM_A_POINT),
            seconds,
            captioned: Span { start: 0.4, end: 0.8 },
            tracking: Span::WHOLE,
            viewing: Span::WHOLE,
            flags: if kind == STOCK_INTRO { CAPTION_FADES } else { CAPTION_WIPES },
            opening: FADE_IN,
            closing: FADE_OUT_AND_IN,
            ..Self::default()
        };
        let still = Self { tracking: Span::NEVER, opening: 0, ..flown.clone() };
        Ok(match kind {
            STOCK_MOVE => {
                Self { flags: FULL_SCREEN, seconds: 1.0, captioned: Span::NEVER, ..still }
            }
            STOCK_WHITE_OUT => {
                let (flags, closing) = (CAPTION_IN_MIDDLE | CAPTION_OVER_FADE, TO_WHITE);
                Self { flags, closing, captioned: Span::WHOLE, viewing: Span::NEVER, ..still }
            }
            _ => flown,
        })
    }
}

impl Wire<'_> for Cinematic {
    fn read(reader: &mut Reader) -> Result<Self> {
        let start = match reader.u8()? {
            CUSTOM => Self::read_custom(reader)?,
            STOCK => Self::read_stock(reader)?,
            form => return Err(reader.invalid(format!("a cinematic of form {form}"))),
        };
        let caption = text::decode_name(reader.cstr()?).into_owned();
        Ok(Self { caption, camera: u16::try_from(reader.i32()?).ok(), ..start })
    }

    /// Writes the custom form.
    fn write(&self, writer: &mut Writer) -> Result<()> {
        let pose = self.fixed.unwrap_or_default();
        let Mat3 { x_axis: right, y_axis: up, z_axis: forward } = pose.orientation;
        writer.u8(CUSTOM);
        writer.u32(self.flags & !FIXED_POINT | self.fixed.map_or(0, |_| FIXED_POINT));
        [self.target.map_or(NONE, i32::from), self.closing, self.opening, NONE].write(writer)?;
        pose.position.write(writer)?;
        pose.location.write(writer)?;
        Some([forward, up, right]).write(writer)?;
        writer.f32(self.seconds);
        [self.captioned, self.tracking, self.viewing, self.viewing, Span::WHOLE].write(writer)?;
        writer.cstr(&text::encode(&self.caption))?;
        self.camera.map_or(NONE, i32::from).write(writer)
    }
}
