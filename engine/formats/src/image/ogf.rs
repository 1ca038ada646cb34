//! OGF: a TGA header with a name and a level count spliced in, then runs of 16-bit pixels.

use adit_bytes::{Context, Error, ErrorKind, Place, Reader, Result, Warning, Writer, text};

use super::{Dimensions, Image, PixelFormat};

const TYPE_4444: u8 = 121;
const TYPE_1555: u8 = 122;
const TYPE_565: u8 = 123;
const TYPE_565_FIXED_NAME: u8 = 124;
const TYPE_565_NO_MIPS: u8 = 127;
const FIXED_NAME_SIZE: usize = 35;
const LONGEST_RUN: usize = 250;
const PACKET_SIZE: usize = 3;
const DEPTH_AND_DESCRIPTOR: [u8; 2] = [32, 0x28];

pub(super) struct Start {
    pub(super) name: String,
    comment_size: u8,
    format: PixelFormat,
    level_count: u8,
}

pub(super) fn read_start(reader: &mut Reader<'_>) -> Result<Start> {
    let place = Place::Byte(reader.offset());
    let [comment_size, palette, kind] = reader.array()?;
    let (format, name) = match (palette, kind) {
        (0, TYPE_4444) => (PixelFormat::Argb4444, reader.cstr()?),
        (0, TYPE_1555) => (PixelFormat::Argb1555, reader.cstr()?),
        (0, TYPE_565) => (PixelFormat::Rgb565, reader.cstr()?),
        (0, TYPE_565_FIXED_NAME | TYPE_565_NO_MIPS) => {
            let field = reader.bytes(FIXED_NAME_SIZE)?;
            (PixelFormat::Rgb565, field.split(|&byte| byte == 0).next().unwrap_or(field))
        }
        _ => {
            let cause =
                format!("image type {kind} with palette {palette} is not one the game reads");
            return Err(Error::new(ErrorKind::Unsupported, place, cause));
        }
    };
    let level_count = if kind == TYPE_565_NO_MIPS { 1 } else { reader.u8()?.max(1) };
    Ok(Start { name: text::decode_name(name).into_owned(), comment_size, format, level_count })
}

pub(super) fn read(reader: &mut Reader<'_>, warnings: &mut Vec<Warning>) -> Result<Image> {
    let Start { name, comment_size, format, level_count } = read_start(reader)?;
    let Dimensions { width, height, .. } = Dimensions::read(reader, comment_size)?;
    let (mut levels, mut is_sound) = (Vec::new(), true);
    let top = (width * height).div_ceil(LONGEST_RUN as u32);
    reader.check_count(top.into(), PACKET_SIZE, "runs of pixels").within(|| "mip level 0")?;
    for level in (0..level_count).take_while(|&level| width.min(height) >> level > 0) {
        let place = Place::Byte(reader.offset());
        let (pixels, fault) = read_level(reader, ((width >> level) * (height >> level)) as usize);
        if let Some(fault) = fault.filter(|_| is_sound) {
            let outcome = if level == 0 { "what can be read is used" } else { "it is made anew" };
            warnings.push(Warning::new(place, format!("mip level {level} {fault}; {outcome}")));
            is_sound = false;
        }
        // The rest is still read, since the next frame of an animation follows it.
        if is_sound || level == 0 {
            levels.push(pixels);
        }
    }
    Ok(Image { name, format, width, height, levels })
}

/// The pixels as the game decodes them, and what was wrong with them.
fn read_level(reader: &mut Reader<'_>, area: usize) -> (Vec<u16>, Option<&'static str>) {
    let (mut pixels, mut fault) = (Vec::with_capacity(area), None);
    while pixels.len() < area {
        let run = match reader.u8().map(usize::from) {
            Ok(0) => 1,
            Ok(run @ 2..=LONGEST_RUN) => run,
            Ok(_) => {
                fault = Some("has a run of an invalid length");
                continue;
            }
            Err(_) => 0,
        };
        let Ok(pixel) = reader.u16() else {
            fault = Some("is cut short");
            break;
        };
        if pixels.len() + run > area {
            fault = Some("has a run that passes its end");
        }
        pixels.resize(area.min(pixels.len() + run), pixel);
    }
    pixels.resize(area, 0);
    (pixels, fault)
}

pub(super) fn write(image: &Image, writer: &mut Writer) -> Result<()> {
    let kind = match image.format {
        PixelFormat::Argb4444 => TYPE_4444,
        PixelFormat::Argb1555 => TYPE_1555,
        PixelFormat::Rgb565 => TYPE_565,
    };
    writer.bytes(&[0, 0, kind]);
    writer.cstr(&text::encode(&image.name))?;
    writer.u8(Writer::fit(image.levels.len(), "mip levels")?);
    writer.zeros(Dimensions::UNUSED_SIZE);
    writer.u16(Writer::fit(image.width as usize, "width")?);
    writer.u16(Writer::fit(image.height as usize, "height")?);
    writer.bytes(&DEPTH_AND_DESCRIPTOR);
    for level in &image.levels {
        for run in level.chunk_by(|a, b| a == b).flat_map(|same| same.chunks(LONGEST_RUN)) {
            writer.u8(if run.len() == 1 { 0 } else { run.len() as u8 });
            writer.u16(run[0]);
        }
    }
    Ok(())
}
