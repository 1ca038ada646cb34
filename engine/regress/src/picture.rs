//! Pictures, and their form as PNG.

use std::fmt::Display;
use std::io::Cursor;

use adit_bytes::{Error, ErrorKind, FileKind, Parsed, Place, Result};

/// An opaque picture with 8 bits to a channel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    width: u32,
    height: u32,
    pixels: Vec<[u8; 3]>,
}

impl Picture {
    /// The most pixels in a picture: 4096 by 4096.
    pub const MAX_PIXELS: u32 = 1 << 24;
    /// The largest PNG file, in bytes.
    pub const MAX_FILE_SIZE: usize = 1 << 28;

    pub(crate) fn fits(width: u32, height: u32) -> bool {
        width.checked_mul(height).is_some_and(|pixels| (1..=Self::MAX_PIXELS).contains(&pixels))
    }

    /// A picture of these pixels, row by row from the top. `None` if they do not fill it exactly,
    /// or it is empty or too large.
    pub fn new(width: u32, height: u32, pixels: Vec<[u8; 3]>) -> Option<Self> {
        let sound = Self::fits(width, height) && pixels.len() == (width * height) as usize;
        sound.then_some(Self { width, height, pixels })
    }

    /// Like [`Picture::new`], with what is transparent laid on black.
    pub fn from_rgba(width: u32, height: u32, pixels: &[[u8; 4]]) -> Option<Self> {
        Self::new(width, height, pixels.iter().map(|pixel| opaque(pixel)).collect())
    }

    /// Its width and height.
    pub fn size(&self) -> [u32; 2] {
        [self.width, self.height]
    }

    /// Its pixels, row by row from the top.
    pub fn pixels(&self) -> &[[u8; 3]] {
        &self.pixels
    }

    /// Combines the pixels of two pictures of one size.
    pub(crate) fn merged(&self, other: &Self, merge: impl Fn([u8; 3], [u8; 3]) -> [u8; 3]) -> Self {
        let pixels = self.pixels.iter().zip(&other.pixels).map(|(&a, &b)| merge(a, b)).collect();
        Self { pixels, ..*self }
    }

    /// A smaller copy, if it is more than `side` pixels wide or high.
    pub(crate) fn shrunk(&self, side: u32) -> Option<Self> {
        let factor = self.width.max(self.height).div_ceil(side);
        let [width, height] = self.size().map(|length| length.div_ceil(factor));
        let pixel = |at: u32| {
            let span = |start: u32, end: u32| start * factor..end.min((start + 1) * factor);
            let rows = span(at / width, self.height);
            let block =
                rows.flat_map(|y| span(at % width, self.width).map(move |x| y * self.width + x));
            let block =
                block.map(|index| glam::UVec3::from(self.pixels[index as usize].map(u32::from)));
            (block.clone().sum::<glam::UVec3>() / block.count() as u32).as_u8vec3().into()
        };
        (factor > 1).then(|| Self {
            width,
            height,
            pixels: (0..width * height).map(pixel).collect(),
        })
    }

    /// Whether a file is what Git leaves in place of a large one that was not fetched.
    pub fn is_lfs_pointer(bytes: &[u8]) -> bool {
        bytes.starts_with(b"version https://git-lfs")
    }

    /// Reads a PNG of any kind, since optimisers change that. What is transparent is laid on black.
    pub fn parse(bytes: &[u8]) -> Result<Parsed<Self>> {
        if Self::is_lfs_pointer(bytes) {
            let cause = "it is a Git LFS pointer, not the picture; fetch that with `git lfs pull`";
            return Err(Error::new(ErrorKind::WrongKind, Place::Whole, cause));
        }
        FileKind::Png.expect(bytes)?;
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().map_err(damaged)?;
        let (width, height) = reader.info().size();
        let size =
            reader.output_buffer_size().filter(|_| Self::fits(width, height)).ok_or_else(|| {
                let cause = format!("{width}x{height} is more than {} pixels", Self::MAX_PIXELS);
                Error::new(ErrorKind::TooLarge, Place::Whole, cause)
            })?;
        let mut samples = vec![0; size];
        let frame = reader.next_frame(&mut samples).map_err(damaged)?;
        let pixels = samples[..frame.buffer_size()]
            .chunks_exact(frame.color_type.samples())
            .map(opaque)
            .collect();
        let picture = Self::new(width, height, pixels)
            .ok_or_else(|| damaged("its first frame does not fill it"))?;
        Ok(Parsed { value: picture, warnings: Vec::new() })
    }

    /// Writes it as a PNG.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width, self.height);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header().map_err(damaged)?;
        writer
            .write_image_data(self.pixels.as_flattened())
            .and_then(|()| writer.finish())
            .map_err(damaged)?;
        Ok(bytes)
    }
}

fn damaged(cause: impl Display) -> Error {
    Error::new(ErrorKind::Invalid, Place::Whole, format!("the PNG is damaged: {cause}"))
}

fn opaque(samples: &[u8]) -> [u8; 3] {
    let (colour, alpha) = match *samples {
        [grey] => ([grey; 3], u8::MAX),
        [grey, alpha] => ([grey; 3], alpha),
        [red, green, blue] => ([red, green, blue], u8::MAX),
        [red, green, blue, alpha, ..] => ([red, green, blue], alpha),
        [] => ([0; 3], 0),
    };
    colour.map(|level| (u16::from(level) * u16::from(alpha) / u16::from(u8::MAX)) as u8)
}
