//! True-colour TGA, raw or run-length coded.

use adit_bytes::{Reader, Result};

use super::{Dimensions, Image, PixelFormat};

const TYPE_RUN_LENGTH: u8 = 10;
const TOP_ROW_FIRST: u8 = 0x20;
const REPEAT: u8 = 0x80;
const FORMAT: PixelFormat = PixelFormat::Argb1555;

pub(super) fn read(reader: &mut Reader<'_>) -> Result<Image> {
    let [comment_size, _palette, kind] = reader.array()?;
    let Dimensions { width, height, depth, descriptor } = Dimensions::read(reader, comment_size)?;
    let area = width as usize * height as usize;
    let pixel_size = usize::from(depth / 8);
    let mut pixels: Vec<u16> = if kind == TYPE_RUN_LENGTH {
        read_runs(reader, area, pixel_size)?
    } else {
        reader.bytes(area * pixel_size)?.chunks(pixel_size).map(convert).collect()
    };
    if descriptor & TOP_ROW_FIRST == 0 {
        pixels = pixels.rchunks(width as usize).flatten().copied().collect();
    }
    Ok(Image { name: String::new(), format: FORMAT, width, height, levels: vec![pixels] })
}

fn read_runs(reader: &mut Reader<'_>, area: usize, pixel_size: usize) -> Result<Vec<u16>> {
    let mut pixels = Vec::new();
    while pixels.len() < area {
        let packet = reader.u8()?;
        let count = (usize::from(packet & !REPEAT) + 1).min(area - pixels.len());
        if packet & REPEAT != 0 {
            pixels.resize(pixels.len() + count, convert(reader.bytes(pixel_size)?));
        } else {
            pixels.extend(reader.bytes(count * pixel_size)?.chunks(pixel_size).map(convert));
        }
    }
    Ok(pixels)
}

fn convert(bgra: &[u8]) -> u16 {
    FORMAT.pack([bgra[2], bgra[1], bgra[0], bgra.get(3).copied().unwrap_or(u8::MAX)])
}
