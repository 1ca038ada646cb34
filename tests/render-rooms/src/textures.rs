//! Textures that show at a glance which way round they are.

use adit_formats::image::{Animation, Image, PixelFormat};
use adit_formats::table::{Emitter, Procedural, TextureFlags, TexturePage};
use anyhow::Result;
use glam::{Vec2, Vec3, vec2, vec3};

use crate::Archive;

const SIDE: u32 = 32;
/// Procedural textures come in this size only.
const PROCEDURAL_SIDE: u32 = 128;

/// A letter, as five rows of three bits.
type Glyph = [u8; 5];
const F: Glyph = [0b111, 0b100, 0b110, 0b100, 0b100];
const L: Glyph = [0b100, 0b100, 0b100, 0b100, 0b111];
const R: Glyph = [0b110, 0b101, 0b110, 0b101, 0b101];
const DIGITS: [Glyph; 3] = [
    [0b010, 0b110, 0b010, 0b010, 0b111],
    [0b111, 0b001, 0b111, 0b100, 0b111],
    [0b111, 0b001, 0b011, 0b001, 0b111],
];

const GREY: Vec3 = Vec3::splat(0.85);
const RED: Vec3 = vec3(0.9, 0.3, 0.25);
const GREEN: Vec3 = vec3(0.3, 0.8, 0.35);
const BLUE: Vec3 = vec3(0.3, 0.45, 0.95);
const SAND: Vec3 = vec3(0.85, 0.7, 0.45);

/// Colour and alpha at a point from (0, 0), top left, to (1, 1).
trait Paint: Fn(Vec2) -> (Vec3, f32) {}
impl<T: Fn(Vec2) -> (Vec3, f32)> Paint for T {}

/// A framed tile with a darker letter.
fn tile(glyph: Glyph, colour: Vec3) -> impl Paint {
    move |at: Vec2| {
        let [column, row] = (at * 8.0 - vec2(2.5, 1.5)).floor().as_ivec2().to_array();
        let inked = (0..3).contains(&column)
            && (0..5).contains(&row)
            && glyph[row as usize] >> (2 - column) & 1 == 1;
        let framed = at.min_element() < 1.0 / 16.0;
        (
            colour
                * if inked {
                    0.55
                } else if framed {
                    0.75
                } else {
                    1.0
                },
            1.0,
        )
    }
}

fn from_middle(at: Vec2) -> f32 {
    2.0 * at.distance(Vec2::splat(0.5))
}

fn image(file: &str, format: PixelFormat, side: u32, paint: impl Paint) -> Result<Image> {
    let pixel = |index: u32| {
        let (colour, alpha) =
            paint((vec2((index % side) as f32, (index / side) as f32) + 0.5) / side as f32);
        colour.extend(alpha).to_array().map(|channel| (channel * 255.0).round() as u8)
    };
    let pixels: Vec<[u8; 4]> = (0..side * side).map(pixel).collect();
    Ok(Image::from_rgba(file, format, side, side, &pixels)?.with_mips())
}

impl Archive {
    fn texture_as(
        &mut self,
        name: &str,
        format: PixelFormat,
        side: u32,
        paint: impl Paint,
    ) -> Result<&mut TexturePage> {
        let file = format!("{name}.ogf");
        self.add(&file, image(&file, format, side, paint)?.to_bytes()?);
        Ok(self.page(name, file, side))
    }

    fn texture(&mut self, name: &str, paint: impl Paint) -> Result<&mut TexturePage> {
        self.texture_as(name, PixelFormat::Argb1555, SIDE, paint)
    }

    fn page(&mut self, name: &str, image: String, side: u32) -> &mut TexturePage {
        let flags = if side == SIDE { TextureFlags::SIZE_32 } else { TextureFlags::empty() };
        self.table.textures.push_mut(TexturePage {
            name: name.into(),
            image,
            flags,
            ..TexturePage::default()
        })
    }
}

pub(crate) fn add_to(archive: &mut Archive) -> Result<()> {
    let plain = [
        ("Grey", F, GREY),
        ("Red", L, RED),
        ("Green", R, GREEN),
        ("Blue", F, BLUE),
        ("Sand", F, SAND),
    ];
    for (name, glyph, colour) in plain {
        archive.texture(name, tile(glyph, colour))?;
    }
    add_blended(archive)?;
    add_moving(archive)?;
    add_procedural(archive)?;
    add_lights(archive)
}

fn add_blended(archive: &mut Archive) -> Result<()> {
    let bars = |at: Vec2| (SAND, if (at * 2.0).fract().min_element() < 0.3 { 1.0 } else { 0.0 });
    archive.texture("Grate", bars)?.flags |= TextureFlags::CUT_OUT;
    for (name, colour, opacity) in
        [("RedGlass", RED, 0.6), ("BlueGlass", BLUE, 0.6), ("Mirror", GREY, 0.25)]
    {
        let page = archive.texture(name, tile(F, colour))?;
        page.opacity = opacity;
        page.flags |= TextureFlags::TRANSLUCENT;
    }
    archive.texture("Glow", tile(F, vec3(0.0, 0.6, 0.1)))?.flags |= TextureFlags::ADDITIVE;
    let shiny_but_for_the_letter = |at| {
        let (shade, _) = tile(F, Vec3::ONE)(at);
        (BLUE * 0.5, if shade.x < 1.0 { 0.0 } else { 0.5 })
    };
    archive.texture_as("Metal", PixelFormat::Argb4444, SIDE, shiny_but_for_the_letter)?.flags |=
        TextureFlags::METAL;
    Ok(())
}

fn add_moving(archive: &mut Archive) -> Result<()> {
    archive.texture("Sliding", tile(F, GREEN))?.slide_period = [4.0, 8.0];
    let frames = DIGITS
        .iter()
        .map(|&digit| image("Count.ogf", PixelFormat::Argb1555, SIDE, tile(digit, SAND)));
    archive.add("Count.oaf", Animation::new(frames.collect::<Result<_>>()?).to_bytes()?);
    for (name, flags) in [("Count", TextureFlags::empty()), ("CountBack", TextureFlags::PING_PONG)]
    {
        let page = archive.page(name, "Count.oaf".into(), SIDE);
        page.cycle_time = 3.0;
        page.flags |= TextureFlags::ANIMATED | flags;
    }
    Ok(())
}

fn add_procedural(archive: &mut Archive) -> Result<()> {
    const BOLT: u8 = 1;
    const RISING_EMBERS: u8 = 4;
    const RIPPLE: u8 = 1;
    let emitter =
        |kind, period, speed, start, end| Emitter { kind, period, speed, size: 6, start, end };
    let flame = |heat: usize| {
        let [red, green, blue] = [4, 2, 1].map(|gain| (heat * gain).min(255) as u8);
        PixelFormat::Argb1555.pack([red, green, blue, u8::MAX])
    };
    let embers = [32, 64, 96].map(|x| emitter(RISING_EMBERS, 0, 130, [x, 115], [0, 0]));
    let fire = Procedural {
        palette: std::array::from_fn(flame),
        heat: 245,
        emitters: embers.into_iter().chain([emitter(BOLT, 0, 0, [15, 30], [115, 45])]).collect(),
        ..Procedural::default()
    };
    archive.texture_as("Fire", PixelFormat::Argb1555, PROCEDURAL_SIDE, tile(F, RED))?.procedural =
        Some(fire.into());
    let water = Procedural {
        emitters: vec![emitter(RIPPLE, 16, 200, [50, 60], [0, 0])],
        damping: 6,
        ..Procedural::default()
    };
    let page =
        archive.texture_as("Water", PixelFormat::Argb1555, PROCEDURAL_SIDE, tile(F, BLUE))?;
    page.procedural = Some(water.into());
    page.flags |= TextureFlags::WATER_PROCEDURAL;
    Ok(())
}

fn add_lights(archive: &mut Archive) -> Result<()> {
    let fading = |at| (Vec3::splat((1.0 - from_middle(at)).max(0.0)), 1.0);
    archive.add(
        "StarFlare6.ogf",
        image("StarFlare6.ogf", PixelFormat::Argb1555, SIDE, fading)?.to_bytes()?,
    );
    archive.texture("Lamp", |_| (Vec3::ONE, 1.0))?.emission = vec3(1.0, 0.7, 0.3);
    archive.texture("Sun", fading)?.flags |= TextureFlags::ADDITIVE;
    let disc = |at| (tile(F, GREY)(at).0, if from_middle(at) < 0.95 { 1.0 } else { 0.0 });
    archive.texture("Moon", disc)?.flags |= TextureFlags::CUT_OUT;
    archive.texture("Dome", |at: Vec2| tile(F, vec3(0.45, 0.6, 0.9))((at * 2.0).fract()))?;
    Ok(())
}
