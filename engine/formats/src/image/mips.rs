//! Mip levels that a file does not store.

use super::{Image, PixelFormat, RgbaLevel};

/// How many levels the game's own mipped files hold.
const USUAL_STORED_LEVELS: usize = 5;

impl Image {
    /// Every level down to 1x1: the stored ones, then averages of them.
    pub fn mip_chain(&self) -> Vec<RgbaLevel> {
        let mut chain: Vec<_> = (0..self.levels.len()).map(|level| self.expand(level)).collect();
        while let Some(last) = chain.last().filter(|last| last.width > 1 || last.height > 1) {
            chain.push(last.halved(self.format));
        }
        chain
    }

    /// Adds averaged levels until there are five, as in the game's own textures.
    #[must_use]
    pub fn with_mips(mut self) -> Self {
        let possible = self.width.min(self.height).ilog2() as usize + 1;
        let chain = self.mip_chain();
        let added = chain.iter().take(USUAL_STORED_LEVELS.min(possible)).skip(self.levels.len());
        let pack = |level: &RgbaLevel| level.pixels.iter().map(|&p| self.format.pack(p)).collect();
        let added: Vec<Vec<u16>> = added.map(pack).collect();
        self.levels.extend(added);
        self
    }
}

impl RgbaLevel {
    fn halved(&self, format: PixelFormat) -> Self {
        let (width, height) = ((self.width / 2).max(1), (self.height / 2).max(1));
        let at = |x: u32, y: u32| {
            self.pixels[(y.min(self.height - 1) * self.width + x.min(self.width - 1)) as usize]
        };
        let mut pixels = Vec::with_capacity((width * height) as usize);
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (2 * x, 2 * y))) {
            pixels.push(average([at(x, y), at(x + 1, y), at(x, y + 1), at(x + 1, y + 1)], format));
        }
        Self { width, height, pixels }
    }
}

/// With one-bit alpha, holes count as black and it takes three of four to make a hole.
fn average(block: [[u8; 4]; 4], format: PixelFormat) -> [u8; 4] {
    let sum = |channel: usize| block.iter().map(|pixel| u32::from(pixel[channel])).sum::<u32>();
    let [r, g, b, a] = std::array::from_fn(|channel| ((sum(channel) + 2) / 4) as u8);
    match format {
        PixelFormat::Argb4444 => [r, g, b, a],
        _ if sum(3) <= 255 => [0; 4],
        _ => [r, g, b, 255],
    }
}
