//! OAF: a short header, then one whole OGF for each frame.

use adit_bytes::{Context, Error, FileKind, Parsed, Place, Reader, Result, Writer};

use super::{Image, ogf};
use crate::limit::at_most;

/// The most pixels in the top levels of all frames of an animation together.
pub const MAX_ANIMATION_PIXELS: usize = 1 << 25;

const VERSIONED: u8 = 127;
const VERSION: u8 = 1;

/// The frames of an animated texture or sprite.
#[derive(Clone, Debug, PartialEq)]
pub struct Animation {
    /// The frames; a parsed animation has at least one.
    pub frames: Vec<Image>,
    /// Stored, but ignored by the game, which takes the speed from the texture's page.
    pub seconds_per_frame: f32,
}

impl Animation {
    /// An animation of `frames`.
    pub fn new(frames: Vec<Image>) -> Self {
        Self { frames, seconds_per_frame: 0.07 }
    }

    /// Reads an OAF with either header.
    pub fn parse(bytes: &[u8]) -> Result<Parsed<Self>> {
        FileKind::Oaf.expect(bytes)?;
        let mut reader = Reader::new(bytes);
        let (count, seconds_per_frame) = match reader.u8()? {
            VERSIONED => (reader.array::<2>()?[1], reader.f32()?),
            count => (count, reader.f32s::<4>()?[1]),
        };
        if count == 0 {
            return Err(Error::invalid_at(2, "the animation has no frames"));
        }
        let (mut frames, mut warnings, mut pixels) = (Vec::new(), Vec::new(), 0);
        for index in 0..count {
            let frame =
                ogf::read(&mut reader, &mut warnings).within(|| format!("frame {index}"))?;
            pixels += frame.levels[0].len();
            at_most(pixels, MAX_ANIMATION_PIXELS, "pixels", Place::Byte(reader.offset()))?;
            frames.push(frame);
        }
        Ok(Parsed { value: Self { frames, seconds_per_frame }, warnings })
    }

    /// Writes an OAF.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        if self.frames.is_empty() {
            return Err(Error::invalid_at(2, "the animation has no frames"));
        }
        let mut writer = Writer::new();
        writer.bytes(&[VERSIONED, VERSION, Writer::fit(self.frames.len(), "frames")?]);
        writer.f32(self.seconds_per_frame);
        for frame in &self.frames {
            ogf::write(frame, &mut writer)?;
        }
        Ok(writer.into_bytes())
    }
}
