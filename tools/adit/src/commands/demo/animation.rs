//! Animated images: GIF, which shows everywhere, and APNG, which loses nothing.

use std::io::Write;

use anyhow::{Context, Result};
use color_quant::NeuQuant;

/// NeuQuant learns a frame's palette from one pixel in this many.
const PALETTE_SAMPLING: i32 = 2;
const GIF_TICKS_PER_SECOND: f64 = 100.0;

/// The format of an animated image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    /// With a palette of this many colours for each picture.
    Gif(u16),
    Apng,
}

/// An animation that is being written. It repeats for ever.
pub(super) enum Animation<W: Write> {
    Gif { encoder: gif::Encoder<W>, size: [u16; 2], colours: u16, rate: u16, written: u32 },
    Apng(png::Writer<W>),
}

impl<W: Write> Animation<W> {
    /// Starts one of `frames` pictures, `rate` to the second.
    pub(super) fn start(
        to: W,
        format: Format,
        [width, height]: [u32; 2],
        frames: u32,
        rate: u16,
    ) -> Result<Self> {
        if let Format::Gif(colours) = format {
            let side =
                |side: u32| u16::try_from(side).context("the picture is too large for a GIF");
            let size = [side(width)?, side(height)?];
            let mut encoder = gif::Encoder::new(to, size[0], size[1], &[])?;
            encoder.set_repeat(gif::Repeat::Infinite)?;
            return Ok(Self::Gif { encoder, size, colours, rate, written: 0 });
        }
        let mut encoder = png::Encoder::new(to, width, height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_animated(frames, 0)?;
        encoder.set_frame_delay(1, rate)?;
        Ok(Self::Apng(encoder.write_header()?))
    }

    /// Adds an opaque picture.
    pub(super) fn add(&mut self, pixels: &[[u8; 4]]) -> Result<()> {
        match self {
            Self::Gif { encoder, size: [width, height], colours, rate, written } => {
                // Each delay is rounded against the running total, so that the errors cancel.
                let due = |frame: u32| {
                    (f64::from(frame) * GIF_TICKS_PER_SECOND / f64::from(*rate)).round()
                };
                let palette =
                    NeuQuant::new(PALETTE_SAMPLING, (*colours).into(), pixels.as_flattened());
                let indices: Vec<_> =
                    pixels.iter().map(|pixel| palette.index_of(pixel) as u8).collect();
                let mut frame = gif::Frame::from_palette_pixels(
                    *width,
                    *height,
                    indices,
                    palette.color_map_rgb(),
                    None,
                );
                frame.delay = (due(*written + 1) - due(*written)) as u16;
                *written += 1;
                Ok(encoder.write_frame(&frame)?)
            }
            Self::Apng(writer) => {
                let rgb: Vec<_> =
                    pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
                Ok(writer.write_image_data(rgb.as_flattened())?)
            }
        }
    }

    pub(super) fn finish(self) -> Result<()> {
        match self {
            Self::Gif { encoder, .. } => Ok(encoder.into_inner().map(drop)?),
            Self::Apng(writer) => Ok(writer.finish()?),
        }
    }
}
