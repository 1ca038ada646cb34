//! The overlay's font: Noto Sans Mono, as a sheet of the Latin-1 characters.

use glam::Vec2;
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use super::texels::Texels;

const WEIGHT: FontWeight = FontWeight::Bold;
const HEIGHT: RasterHeight = RasterHeight::Size32;
const COLUMNS: usize = 16;
/// Cells are wider and taller than glyphs, so that filtering does not reach the neighbours.
const CELL: [usize; 2] = [24, 40];
const MARGIN: usize = 4;
const SHEET: [usize; 2] = [CELL[0] * COLUMNS, CELL[1] * COLUMNS];

fn corner(code: u8) -> [usize; 2] {
    let code = usize::from(code);
    [code % COLUMNS * CELL[0] + MARGIN, code / COLUMNS * CELL[1] + MARGIN]
}

pub(super) fn sheet() -> Texels {
    let mut pixels = vec![[0; 4]; SHEET[0] * SHEET[1]];
    for code in 0..=u8::MAX {
        let Some(glyph) = get_raster(code.into(), WEIGHT, HEIGHT) else { continue };
        let [left, top] = corner(code);
        for (y, row) in glyph.rows().enumerate() {
            let line = &mut pixels[(top + y) * SHEET[0] + left..];
            line.iter_mut().zip(row).for_each(|(pixel, &ink)| *pixel = [ink; 4]);
        }
    }
    Texels { width: SHEET[0] as u32, height: SHEET[1] as u32, pixels }
}

/// The top left and bottom right of a character on the sheet. Others than Latin-1 show as `?`.
pub(crate) fn glyph_area(character: char) -> [Vec2; 2] {
    let vector = |[x, y]: [usize; 2]| Vec2::new(x as f32, y as f32);
    let low = vector(corner(character.try_into().unwrap_or(b'?')));
    let high = low + vector([get_raster_width(WEIGHT, HEIGHT), HEIGHT.val()]);
    [low, high].map(|place| place / vector(SHEET))
}
