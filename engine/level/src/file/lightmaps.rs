//! The `NLMP` chunk, and the `LMAP` chunk that it replaced.

use adit_bytes::{Result, Writer};
use glam::Vec3;

use super::codec::*;
use super::formats::*;
use super::packed;
use crate::{Level, LightmapPage, LightmapPatch, Lightmaps};

layout!(Lightmaps { pages as list::<i32>("page"); patches as list::<i32>("patch"); });

layout!(LightmapPage { width; height; .. as (read_texels, write_texels); });

layout!(LightmapPatch, |it, v| {
    page;
    width;
    height;
    owner;
    [v >= 91] x;
    [v >= 91] y;
    spacing as Each;
    top_left;
    normal;
});

fn area(page: &LightmapPage) -> usize {
    usize::from(page.width) * usize::from(page.height)
}

fn read_texels(page: &mut LightmapPage, input: &mut Input) -> Result<()> {
    let read = if input.version < 38 { packed::read_raw } else { packed::read };
    page.texels = read(input, area(page))?;
    if input.version < 64 {
        page.texels.iter_mut().for_each(|texel| *texel = from_565(*texel));
    }
    Ok(())
}

fn write_texels(page: &LightmapPage, output: &mut Output) -> Result<()> {
    let LightmapPage { width, height, texels } = page;
    if texels.len() != area(page) {
        return Err(unwritable(format!("{} texels for {width} by {height}", texels.len())));
    }
    packed::write(texels, output)
}

fn from_565(texel: u16) -> u16 {
    const UNUSED: u16 = 0x07E0;
    const BLUE: u16 = 0x001F;
    if texel == UNUSED { 0 } else { LightmapPage::IN_USE | (texel >> 1 & !BLUE) | (texel & BLUE) }
}

/// Reads an `LMAP` chunk, in which each patch has a page to itself.
pub(super) fn read_old(level: &mut Level, input: &mut Input) -> Result<()> {
    let count = input.count_as::<i32>("lightmap")?;
    let pairs = input.repeat(count, "lightmap", read_old_lightmap)?;
    (level.lightmaps.pages, level.lightmaps.patches) = pairs.into_iter().unzip();
    for (page, patch) in level.lightmaps.patches.iter_mut().enumerate() {
        patch.page = Writer::fit(page, "lightmaps")?;
    }
    Ok(())
}

fn read_old_lightmap(input: &mut Input) -> Result<(LightmapPage, LightmapPatch)> {
    let mut side = || Writer::fit(index::<i32>("its size").read(input)?, "its size");
    let (width, height) = (side()?, side()?);
    let mut patch = LightmapPatch { width, height, owner: input.get()?, ..Default::default() };
    patch.spacing = match input.version {
        39..=65 => input.f32s()?.map(|spacing| spacing as u8),
        _ => input.array()?,
    };
    patch.top_left = input.get()?;
    if input.version < 58 {
        input.skip(24)?;
    }
    patch.normal = if input.version >= 59 { input.get()? } else { Vec3::Z };
    let mut page = LightmapPage { width, height, texels: Vec::new() };
    read_texels(&mut page, input)?;
    Ok((page, patch))
}
