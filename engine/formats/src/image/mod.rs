//! Images (OGF and TGA) and animations (OAF).

mod animation;
mod mips;
mod ogf;
mod pixel;
mod tga;

use adit_bytes::{Error, ErrorKind, FileKind, Parsed, Place, Reader, Result, Warning, Writer};

pub use self::animation::{Animation, MAX_ANIMATION_PIXELS};
pub use self::pixel::PixelFormat;

/// The most pixels along either side of an image.
pub const MAX_SIDE: u32 = 4096;

/// A picture as the game holds it: 16-bit pixels, top row first, with any stored mip levels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    name: String,
    format: PixelFormat,
    width: u32,
    height: u32,
    levels: Vec<Vec<u16>>,
}

/// One mip level with 8 bits a channel, display-encoded, top row first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RgbaLevel {
    /// Pixels in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// Red, green, blue and alpha of each pixel.
    pub pixels: Vec<[u8; 4]>,
}

impl Image {
    /// Reads an OGF or a TGA, whichever the content is. A TGA is cut to 1555, as in the game.
    pub fn parse(bytes: &[u8]) -> Result<Parsed<Self>> {
        let mut reader = Reader::new(bytes);
        let mut warnings = Vec::new();
        let value = match FileKind::of(bytes) {
            FileKind::Ogf => {
                let image = ogf::read(&mut reader, &mut warnings)?;
                if !reader.is_empty() {
                    let message =
                        format!("{} bytes after the image are ignored", reader.remaining());
                    warnings.push(Warning::new(Place::Byte(reader.offset()), message));
                }
                image
            }
            FileKind::Tga => tga::read(&mut reader)?,
            _ => return Err(FileKind::mismatch(bytes, "an OGF or true-colour TGA image")),
        };
        Ok(Parsed { value, warnings })
    }

    /// The name inside an OGF, from the start of the file alone.
    pub fn embedded_name(head: &[u8]) -> Option<String> {
        ogf::read_start(&mut Reader::new(head)).ok().map(|start| start.name)
    }

    /// Makes an image of one level from 8-bit pixels. `name` is stored inside the file.
    pub fn from_rgba(
        name: &str,
        format: PixelFormat,
        width: u32,
        height: u32,
        pixels: &[[u8; 4]],
    ) -> Result<Self> {
        if checked_area(width, height, Place::Whole)? != pixels.len() {
            let cause = format!("{} pixels do not make {width}x{height}", pixels.len());
            return Err(Error::new(ErrorKind::Invalid, Place::Whole, cause));
        }
        let top = pixels.iter().map(|&rgba| format.pack(rgba)).collect();
        Ok(Self { name: name.to_owned(), format, width, height, levels: vec![top] })
    }

    /// Writes an OGF.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut writer = Writer::new();
        ogf::write(self, &mut writer)?;
        Ok(writer.into_bytes())
    }

    /// The name stored inside the file, which often differs from the file's own.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How pixels are stored, and so what alpha means.
    pub fn format(&self) -> PixelFormat {
        self.format
    }

    /// Pixels in a row of the top level.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Rows of the top level.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The stored levels as stored, largest first. There is at least one.
    pub fn stored_levels(&self) -> &[Vec<u16>] {
        &self.levels
    }

    /// The top level with 8 bits a channel.
    pub fn to_rgba(&self) -> RgbaLevel {
        self.expand(0)
    }

    fn expand(&self, level: usize) -> RgbaLevel {
        let pixels = self.levels[level].iter().map(|&pixel| self.format.unpack(pixel)).collect();
        RgbaLevel { width: self.width >> level, height: self.height >> level, pixels }
    }
}

fn checked_area(width: u32, height: u32, place: Place) -> Result<usize> {
    if width == 0 || height == 0 {
        let cause = format!("an image of {width}x{height} has no pixels");
        return Err(Error::new(ErrorKind::Invalid, place, cause));
    }
    if width > MAX_SIDE || height > MAX_SIDE {
        let cause = format!("an image of {width}x{height} is past the limit of {MAX_SIDE} a side");
        return Err(Error::new(ErrorKind::TooLarge, place, cause));
    }
    Ok(width as usize * height as usize)
}

/// The end of a TGA header, which OGF shares.
struct Dimensions {
    width: u32,
    height: u32,
    depth: u8,
    descriptor: u8,
}

impl Dimensions {
    const UNUSED_SIZE: usize = 9;

    fn read(reader: &mut Reader<'_>, comment_size: u8) -> Result<Self> {
        reader.bytes(Self::UNUSED_SIZE)?;
        let place = Place::Byte(reader.offset());
        let (width, height) = (reader.u16()?.into(), reader.u16()?.into());
        checked_area(width, height, place)?;
        let [depth, descriptor] = reader.array()?;
        if depth != 24 && depth != 32 {
            return Err(reader.invalid(format!("the depth is {depth} bits, not 24 or 32")));
        }
        reader.bytes(comment_size.into())?;
        Ok(Self { width, height, depth, descriptor })
    }
}
