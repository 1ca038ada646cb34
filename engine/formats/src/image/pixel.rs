//! The three 16-bit pixel formats.

/// How the 16 bits of a pixel are divided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PixelFormat {
    /// Five bits a colour, and one that is set where the pixel is opaque.
    Argb1555,
    /// Four bits a channel. On a level's texture, alpha is shininess and not opacity.
    Argb4444,
    /// No alpha bits; pure green is transparent.
    Rgb565,
}

const OPAQUE_1555: u16 = 0x8000;
const TRANSPARENT_565: u16 = 0x07E0;

impl PixelFormat {
    /// Expands a pixel to red, green, blue and alpha. Transparent pixels of 1555 and 565 are all 0.
    #[inline]
    pub fn unpack(self, pixel: u16) -> [u8; 4] {
        let five = |shift: u16| ((pixel >> shift & 31) * 255 / 31) as u8;
        match self {
            Self::Argb4444 => [8, 4, 0, 12].map(|shift| (pixel >> shift & 15) as u8 * 17),
            Self::Argb1555 if pixel & OPAQUE_1555 != 0 => [five(10), five(5), five(0), 255],
            // The game drops green's sixth bit.
            Self::Rgb565 if pixel != TRANSPARENT_565 => [five(11), five(6), five(0), 255],
            Self::Argb1555 | Self::Rgb565 => [0; 4],
        }
    }

    /// Cuts a pixel to 16 bits. In 1555 and 565 only an alpha of 0 is transparent.
    #[inline]
    pub fn pack(self, rgba: [u8; 4]) -> u16 {
        let [r, g, b, a] = rgba.map(u16::from);
        match self {
            Self::Argb4444 => (a >> 4) << 12 | (r >> 4) << 8 | (g >> 4) << 4 | b >> 4,
            Self::Argb1555 if a == 0 => 0,
            Self::Argb1555 => OPAQUE_1555 | (r >> 3) << 10 | (g >> 3) << 5 | b >> 3,
            Self::Rgb565 if a == 0 => TRANSPARENT_565,
            Self::Rgb565 => (r >> 3) << 11 | (g >> 3) << 6 | b >> 3,
        }
    }
}
