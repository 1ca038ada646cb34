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
pub(crate) const GLYPH_HEIGHT: f32 = HEIGHT.val() as f32;
/// The texels around a glyph that its outline may cover.
pub(crate) const GLYPH_RIM: f32 = 3.0;
const OUTLINE: f32 = 2.2;
const SHEET: [usize; 2] = [CELL[0] * COLUMNS, CELL[1] * COLUMNS];

fn corner(code: u8) -> [usize; 2] {
    let code = usize::from(code);
    [code % COLUMNS * CELL[0] + MARGIN, code / COLUMNS * CELL[1] + MARGIN]
}

/// Red holds the glyphs, and alpha the same grown by their outline.
pub(super) fn sheet() -> Texels {
    let mut pixels = vec![[0_u8; 4]; SHEET[0] * SHEET[1]];
    let reach = GLYPH_RIM as isize;
    let around = (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| (x, y)));
    let pen = around.map(|(x, y)| (y * SHEET[0] as isize + x, (x as f32).hypot(y as f32)));
    let pen: Vec<_> = pen.filter(|&(_, distance)| distance < OUTLINE + 1.0).collect();
    for code in 0..=u8::MAX {
        let Some(glyph) = get_raster(code.into(), WEIGHT, HEIGHT) else { continue };
        let [left, top] = corner(code);
        for (y, row) in glyph.rows().enumerate() {
            let start = (top + y) * SHEET[0] + left;
            for (at, &ink) in (start..).zip(row).filter(|(_, ink)| **ink > 0) {
                pixels[at][0] = ink;
                for &(step, distance) in &pen {
                    let cover = f32::from(ink) * (OUTLINE + 1.0 - distance).min(1.0);
                    let rim = &mut pixels[at.wrapping_add_signed(step)][3];
                    *rim = (cover as u8).max(*rim);
                }
            }
        }
    }
    Texels { width: SHEET[0] as u32, height: SHEET[1] as u32, pixels }
}

/// The top left and bottom right of a character with its rim. Others than Latin-1 show as `?`.
pub(crate) fn glyph_area(character: char) -> [Vec2; 2] {
    let vector = |[x, y]: [usize; 2]| Vec2::new(x as f32, y as f32);
    let low = vector(corner(character.try_into().unwrap_or(b'?')));
    let high = low + vector([get_raster_width(WEIGHT, HEIGHT), HEIGHT.val()]);
    [low - GLYPH_RIM, high + GLYPH_RIM].map(|place| place / vector(SHEET))
}
