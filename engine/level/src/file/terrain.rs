//! The chunks inside `TERR`.

use adit_bytes::Result;

use super::codec::*;
use super::formats::*;
use super::packed::{self, Packed};
use crate::Level;
use crate::terrain::{CELLS, Satellite, Sky, Terrain};

pub(super) fn read_tiles(level: &mut Level, input: &mut Input) -> Result<()> {
    let terrain = &mut level.terrain;
    match input.version {
        ..16 => return input.skip(12 * CELLS),
        16..32 => input.skip(4 * CELLS)?,
        32..102 => (0..2).try_for_each(|_| packed::read::<u16>(input, CELLS).map(drop))?,
        102.. => {
            terrain.tile_textures = Packed.read(input)?;
            terrain.tile_mappings = Packed.read(input)?;
        }
    }
    terrain.cell_flags = Packed.read(input)?;
    Ok(())
}

pub(super) fn write_tiles(level: &Level, output: &mut Output) -> Result<()> {
    Packed.write(&level.terrain.tile_textures, output)?;
    Packed.write(&level.terrain.tile_mappings, output)?;
    Packed.write(&level.terrain.cell_flags, output)
}

pub(super) fn read_sky(level: &mut Level, input: &mut Input) -> Result<()> {
    let terrain = &mut level.terrain;
    terrain.sky = input.get()?;
    upgrade_sky(&mut terrain.sky, input.version);
    read_light(terrain, input)?;
    if input.version >= 25 {
        terrain.sunlight = Packed.read(input)?;
    }
    if input.version >= 72 {
        terrain.occlusion_stamp = input.i32()?;
        terrain.occlusion = Packed.read(input)?;
    }
    Ok(())
}

pub(super) fn write_sky(level: &Level, output: &mut Output) -> Result<()> {
    let terrain = &level.terrain;
    output.put(&terrain.sky)?;
    terrain.light.iter().try_for_each(|plane| Packed.write(plane, output))?;
    Packed.write(&terrain.sunlight, output)?;
    output.i32(terrain.occlusion_stamp);
    Packed.write(&terrain.occlusion, output)
}

fn read_light(terrain: &mut Terrain, input: &mut Input) -> Result<()> {
    match input.version {
        ..24 => terrain.light.fill(Packed.read(input)?),
        24..32 => {
            for cell in 0..CELLS {
                for (plane, value) in terrain.light.iter_mut().zip(input.array::<4>()?) {
                    plane[cell] = value;
                }
            }
        }
        32.. => {
            for plane in &mut terrain.light {
                *plane = Packed.read(input)?;
            }
        }
    }
    Ok(())
}

fn upgrade_sky(sky: &mut Sky, version: u32) {
    if version < 116 {
        for satellite in &mut sky.satellites {
            // Those already in place are left alone, so that saving and loading is stable.
            let distance = 3.0 * sky.radius;
            if (satellite.position.length() - distance).abs() > 1.0 {
                satellite.position = satellite.position.normalize_or_zero() * distance;
            }
        }
    }
}

layout!(Sky, |it, v| {
    [v >= 88] fog_scale;
    [v >= 87] damage;
    [v >= 41] textured;
    [v >= 104] dome_texture;
    _ as match v {
        41..=42 | 104..=113 => 32,
        43..=73 => 64,
        74..=103 => 40,
        _ => 0,
    };
    sky_color;
    horizon_color;
    fog_color;
    flags;
    [(69..74).contains(&v)] _ as 4;
    [v >= 74] radius;
    [v >= 104] rotation_rate;
    satellites as list::<i32>("satellite");
    [v < 57] _ as 8;
});

layout!(Satellite, |it, v| {
    texture;
    position;
    [v >= 44] flags;
    [v >= 116] size;
    [v >= 75] light;
});
