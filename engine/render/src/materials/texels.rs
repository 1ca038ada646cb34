//! Pictures on their way to the GPU.

use adit_formats::image::{Image, PixelFormat, RgbaLevel};
use glam::{Vec2, Vec4};

/// The side of most of the game's textures, and of everything that is generated.
pub(crate) const USUAL_SIDE: u32 = 128;

/// Rows of red, green, blue and alpha, from the top.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Texels {
    pub(crate) width: u32,
    pub(crate) height: u32,
    pub(crate) pixels: Vec<[u8; 4]>,
}

impl From<RgbaLevel> for Texels {
    fn from(level: RgbaLevel) -> Self {
        Self { width: level.width, height: level.height, pixels: level.pixels }
    }
}

impl Texels {
    /// Paints a picture from a function of the unit square.
    pub(crate) fn painted([width, height]: [u32; 2], paint: impl Fn(Vec2) -> Vec4) -> Self {
        let mut pixels = Vec::with_capacity((width * height) as usize);
        for y in 0..height {
            let down = (y as f32 + 0.5) / height as f32;
            let center = |x: u32| Vec2::new((x as f32 + 0.5) / width as f32, down);
            pixels.extend((0..width).map(|x| bytes(paint(center(x)))));
        }
        Self { width, height, pixels }
    }

    pub(crate) fn size(&self) -> [u32; 2] {
        [self.width, self.height]
    }

    pub(crate) fn has_transparency(&self) -> bool {
        self.pixels.iter().any(|pixel| pixel[3] != u8::MAX)
    }

    fn at(&self, x: u32, y: u32) -> [u8; 4] {
        self.pixels[(y.min(self.height - 1) * self.width + x.min(self.width - 1)) as usize]
    }

    /// The picture at another size, filtered bilinearly.
    pub(crate) fn resized(&self, size: [u32; 2]) -> Self {
        if size == self.size() {
            return self.clone();
        }
        Self::painted(size, |place| {
            let place = place * Vec2::new(self.width as f32, self.height as f32) - 0.5;
            let (corner, share) = (place.as_uvec2(), place.max(Vec2::ZERO).fract());
            let at = |right: u32, down: u32| unit_color(self.at(corner.x + right, corner.y + down));
            at(0, 0).lerp(at(1, 0), share.x).lerp(at(0, 1).lerp(at(1, 1), share.x), share.y)
        })
    }

    /// This picture and its averages, down to one texel.
    pub(crate) fn with_mips(self) -> Vec<Self> {
        let next = |last: &Self| (last.pixels.len() > 1).then(|| last.halved());
        std::iter::successors(Some(self), next).collect()
    }

    fn halved(&self) -> Self {
        let (width, height) = ((self.width / 2).max(1), (self.height / 2).max(1));
        let mut pixels = Vec::with_capacity((width * height) as usize);
        for y in 0..height {
            pixels.extend((0..width).map(|x| {
                let (x, y) = (2 * x, 2 * y);
                average([
                    self.at(x, y),
                    self.at(x + 1, y),
                    self.at(x, y + 1),
                    self.at(x + 1, y + 1),
                ])
            }));
        }
        Self { width, height, pixels }
    }
}

/// An image with every mipmap: those stored, then those that the game would make.
pub(crate) fn mips_of(image: &Image) -> Vec<Texels> {
    let format = image.format();
    let size_of = |level: usize| [image.width(), image.height()].map(|side| (side >> level).max(1));
    let count = image.width().max(image.height()).ilog2() as usize + 1;
    let mut levels = image.stored_levels().to_vec();
    for level in levels.len()..count {
        let ([wide, high], [width, height]) = (size_of(level - 1), size_of(level));
        let above = &levels[level - 1];
        let at = |x: u32, y: u32| above[(y.min(high - 1) * wide + x.min(wide - 1)) as usize];
        let blocks = (0..height).flat_map(|y| (0..width).map(move |x| (2 * x, 2 * y)));
        let blocks = blocks.map(|(x, y)| [at(x, y), at(x + 1, y), at(x, y + 1), at(x + 1, y + 1)]);
        levels.push(blocks.map(|block| floored_average(block, format)).collect());
    }
    let expand = |(level, stored): (usize, Vec<u16>)| {
        let [width, height] = size_of(level);
        Texels { width, height, pixels: stored.iter().map(|&texel| format.unpack(texel)).collect() }
    };
    levels.into_iter().take(count).enumerate().map(expand).collect()
}

/// The mean in the image's own few bits, rounded down. With one bit of alpha, holes count as black
/// and it takes three to make a hole.
fn floored_average(block: [u16; 4], format: PixelFormat) -> u16 {
    let (block, smooth) =
        (block.map(|texel| format.unpack(texel)), format == PixelFormat::Argb4444);
    let shift = if smooth { 4 } else { 3 };
    let sum = |channel: usize| block.iter().map(|texel| texel[channel] >> shift).sum::<u8>();
    let mut mean = std::array::from_fn(|channel| (sum(channel) / 4) << shift);
    if !smooth && block.iter().filter(|texel| texel[3] == 0).count() >= 3 {
        mean = [0; 4];
    }
    format.pack(mean)
}

/// Averages two channels at a time, each in half of a word.
fn average([a, b, c, d]: [[u8; 4]; 4]) -> [u8; 4] {
    const ALTERNATE: u32 = 0x00FF_00FF;
    const ROUNDING: u32 = 0x0002_0002;
    let mean = |shift: u32| {
        let part = |pixel| (u32::from_le_bytes(pixel) >> shift) & ALTERNATE;
        (((part(a) + part(b) + part(c) + part(d) + ROUNDING) >> 2) & ALTERNATE) << shift
    };
    (mean(0) | mean(8)).to_le_bytes()
}

pub(crate) fn bytes(color: Vec4) -> [u8; 4] {
    let [red, green, blue, alpha] = (color * 255.0 + 0.5).to_array();
    [red as u8, green as u8, blue as u8, alpha as u8]
}

pub(crate) fn unit_color([red, green, blue, alpha]: [u8; 4]) -> Vec4 {
    Vec4::new(red.into(), green.into(), blue.into(), alpha.into()) / 255.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn made_mipmaps_round_down_and_take_three_holes_to_make_one() {
        let [dim, red, hole] = [[8, 0, 0, 255], [255, 0, 0, 255], [0; 4]];
        let mip = |block: [[u8; 4]; 4]| {
            mips_of(&Image::from_rgba("", PixelFormat::Argb1555, 2, 2, &block).unwrap())[1].pixels
                [0]
        };
        assert_eq!(mip([dim, dim, dim, [0, 0, 0, 255]]), [0, 0, 0, 255]);
        assert_eq!(mip([red, red, hole, hole]), [123, 0, 0, 255]);
        assert_eq!(mip([red, hole, hole, hole]), hole);
    }
}
