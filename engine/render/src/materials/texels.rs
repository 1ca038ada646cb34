//! Pictures on their way to the GPU.

use adit_formats::image::RgbaLevel;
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

    pub(crate) fn premultiply(&mut self) {
        for pixel in &mut self.pixels {
            let alpha = u16::from(pixel[3]);
            for channel in &mut pixel[..3] {
                *channel = ((u16::from(*channel) * alpha + 127) / 255) as u8;
            }
        }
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
