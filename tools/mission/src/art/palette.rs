//! Each texture: its image, its table page and the material that levels are built with.

use adit_builder::Material;
use adit_formats::image::{Animation, Image, PixelFormat};
use adit_formats::table::{Emitter, Procedural, TextureFlags as Flags, TexturePage};
use anyhow::Result;
use glam::{Vec2, Vec3, vec3};

use super::canvas::{Canvas, Dab};
use super::{Store, patterns, sky};

const AMBER: Vec3 = vec3(1.0, 0.6, 0.24);
const CYAN: Vec3 = vec3(0.14, 0.72, 1.0);
const WHITE: Vec3 = vec3(0.8, 0.9, 1.0);
const RED: Vec3 = vec3(1.0, 0.12, 0.06);
const GREEN: Vec3 = vec3(0.2, 1.0, 0.45);

pub(crate) struct Palette {
    pub rock: Material,
    pub dust: Material,
    pub blocks: Material,
    pub plating: Material,
    pub deck: Material,
    pub steel: Material,
    /// Steel without the shine, which on a model would be taken for transparency.
    pub iron: Material,
    pub girder: Material,
    pub pipes: Material,
    pub hazard: Material,
    pub marble: Material,
    pub grate: Material,
    pub door: Material,
    pub hull: Material,
    pub window: Material,
    pub glass: Material,
    pub water: Material,
    pub lava: Material,
    pub fire: Material,
    pub crystal: Material,
    pub beryl: Material,
    pub plasma: Material,
    pub aura: Material,
    pub force_field: Material,
    pub screen: Material,
    pub blast: Material,
    pub amber: Material,
    pub cyan: Material,
    pub white: Material,
    pub red: Material,
    pub green: Material,
    pub blue_orb: Material,
    pub gold_orb: Material,
    pub red_orb: Material,
    pub violet_orb: Material,
    pub smoke: Material,
    pub soot: Material,
    pub dome: Material,
    pub planet: Material,
}

impl Palette {
    pub(super) fn make(store: &mut Store) -> Result<Self> {
        let mut add = |texture: Texture| texture.store(store);
        let lamp = |name, tint| {
            Texture::new(name, 32, move |at| patterns::lamp(at, tint)).glowing(tint * 40.0)
        };
        let crystal = |name, tint| {
            Texture::new(name, 64, move |at| patterns::crystal(at, tint)).glowing(tint * 4.2)
        };
        let orb = |name, tint| {
            Texture::new(name, 32, move |at| patterns::orb(at, tint)).flagged(Flags::ADDITIVE)
        };
        Ok(Self {
            rock: add(Texture::new("Rock", 128, patterns::rock))?.tiled(48.0),
            dust: add(Texture::new("Dust", 128, patterns::dust))?.tiled(40.0),
            blocks: add(Texture::new("Blocks", 128, patterns::blocks))?.tiled(28.0),
            plating: add(Texture::new("Plating", 128, patterns::plating))?.panels(22.0),
            deck: add(Texture::new("Deck", 128, patterns::deck))?.tiled(20.0),
            steel: add(Texture::new("Steel", 128, patterns::steel).flagged(Flags::METAL))?
                .panels(12.0)
                .shiny(),
            iron: add(Texture::new("Iron", 64, |at| patterns::steel(at).with_alpha(1.0)))?
                .panels(12.0),
            girder: add(Texture::new("Girder", 64, patterns::girder))?.strip(),
            pipes: add(Texture::new("Pipes", 64, patterns::pipes))?.strip(),
            hazard: add(Texture::new("Hazard", 32, patterns::hazard))?.tiled(6.0),
            marble: add(Texture::new("Marble", 128, patterns::marble).translucent(0.55))?
                .tiled(30.0),
            grate: add(Texture::new("Grate", 64, patterns::grate)
                .flagged(Flags::CUT_OUT | Flags::BREAKABLE))?
            .tiled(8.0)
            .shadowless(),
            door: add(Texture::new("Door", 128, patterns::door))?.fitted(),
            hull: add(Texture::new("Hull", 64, patterns::hull))?.tiled(5.0),
            window: add(Texture::new("Window", 32, patterns::glass).translucent(0.25))?
                .panels(14.0)
                .unlit()
                .shadowless(),
            glass: add(Texture::new("Glass", 64, patterns::glass)
                .translucent(0.16)
                .flagged(Flags::BREAKABLE))?
            .panels(26.0)
            .unlit()
            .shadowless(),
            water: add(Texture::new("Water", 128, patterns::water)
                .flagged(Flags::WATER | Flags::WATER_PROCEDURAL)
                .procedural(ripples()))?
            .tiled(50.0),
            lava: add(Texture::new("Lava", 128, patterns::lava)
                .flagged(Flags::LAVA)
                .sliding(0.0, -14.0)
                .glowing(vec3(3.4, 1.4, 0.35)))?
            .tiled(44.0),
            fire: add(Texture::new("Fire", 128, |at| Dab::flat(patterns::heat(at.y * at.y)))
                .flagged(Flags::ADDITIVE | Flags::FLY_THROUGH)
                .procedural(flames()))?
            .fitted()
            .unlit()
            .shadowless(),
            crystal: add(crystal("Amethyst", vec3(0.62, 0.2, 1.0)))?.fitted(),
            beryl: add(crystal("Beryl", vec3(0.05, 0.85, 0.8)))?.fitted(),
            plasma: add(Texture::new("Plasma", 64, |at| {
                Dab::flat(patterns::plasma(at).colour + CYAN * 0.55)
            })
            .sliding(0.0, 1.5)
            .glowing(CYAN * 8.0))?
            .tiled(24.0),
            aura: add(Texture::new("Aura", 64, patterns::plasma)
                .flagged(Flags::ADDITIVE | Flags::FLY_THROUGH)
                .translucent(0.5)
                .sliding(9.0, -3.0))?
            .tiled(36.0)
            .unlit()
            .shadowless(),
            force_field: add(Texture::new("Force Field", 64, patterns::force_field)
                .flagged(Flags::ADDITIVE | Flags::FORCE_FIELD)
                .sliding(0.0, 4.0))?
            .tiled(8.0)
            .unlit()
            .shadowless(),
            screen: add(
                Texture::animated("Screen", 64, 8, patterns::screen).glowing(vec3(0.4, 2.0, 1.6))
            )?
            .fitted(),
            blast: add(Texture::animated("Blast", 32, 8, patterns::blast).flagged(Flags::ADDITIVE))?,
            amber: add(lamp("Amber Lamp", AMBER))?.fitted().with_corona(),
            cyan: add(lamp("Cyan Lamp", CYAN))?.fitted().glowing(CYAN * 12.0),
            white: add(lamp("White Lamp", WHITE))?.fitted().glowing(WHITE * 30.0),
            red: add(lamp("Red Lamp", RED))?.fitted().with_corona(),
            green: add(lamp("Green Lamp", GREEN))?.fitted().glowing(GREEN * 12.0),
            blue_orb: add(orb("Blue Orb", vec3(0.15, 0.45, 1.0)))?.fitted(),
            gold_orb: add(orb("Gold Orb", vec3(1.0, 0.7, 0.15)))?.fitted(),
            red_orb: add(orb("Red Orb", RED))?.fitted(),
            violet_orb: add(orb("Violet Orb", vec3(0.62, 0.2, 1.0)))?.fitted(),
            smoke: add(Texture::new("Smoke", 32, |at| {
                Dab::flat(patterns::puff(at) * Vec3::splat(0.3))
            })
            .flagged(Flags::ADDITIVE))?,
            soot: add(Texture::new("Soot", 32, |at| {
                Dab::flat(Vec3::splat(1.0 - 0.85 * patterns::puff(at)))
            }))?,
            dome: add(Texture::new("Dusk", 128, sky::dome))?,
            planet: add(Texture::new("Planet", 256, sky::planet).flagged(Flags::CUT_OUT))?,
        })
    }
}

struct Texture {
    page: TexturePage,
    frames: Vec<Canvas>,
}

impl Texture {
    fn new(name: &str, side: usize, pattern: impl Fn(Vec2) -> Dab + Sync) -> Self {
        Self::animated(name, side, 1, |at, _| pattern(at))
    }

    /// `pattern` is also given the frame's place in the cycle, from 0 to 1.
    fn animated(
        name: &str,
        side: usize,
        frames: u8,
        pattern: impl Fn(Vec2, f32) -> Dab + Sync,
    ) -> Self {
        let size_class = match side {
            32 => 1 << 15,
            64 => 1 << 13,
            256 => 1 << 28,
            _ => 0,
        };
        let mut page = TexturePage {
            name: format!("Adit {name}"),
            flags: Flags::from_bits_retain(size_class),
            ..TexturePage::default()
        };
        page.flags.set(Flags::ANIMATED, frames > 1);
        let frames = (0..frames).map(|frame| {
            Canvas::paint(side, |at| pattern(at, f32::from(frame) / f32::from(frames)))
        });
        Self { page, frames: frames.collect() }
    }

    fn flagged(mut self, flags: Flags) -> Self {
        self.page.flags |= flags;
        self
    }

    fn translucent(mut self, opacity: f32) -> Self {
        self.page.opacity = opacity;
        self.flagged(Flags::TRANSLUCENT)
    }

    fn glowing(mut self, emission: Vec3) -> Self {
        self.page.emission = emission;
        self.flagged(Flags::LIGHT)
    }

    /// Seconds for each repeat to pass, across and down.
    fn sliding(mut self, across: f32, down: f32) -> Self {
        self.page.slide_period = [across, down];
        self
    }

    fn procedural(mut self, procedural: Procedural) -> Self {
        self.page.procedural = Some(Box::new(procedural));
        self.flagged(Flags::PROCEDURAL)
    }

    fn store(mut self, store: &mut Store) -> Result<Material> {
        let stem = self.page.name.clone();
        let format = if self.page.flags.contains(Flags::METAL) {
            PixelFormat::Argb4444
        } else {
            PixelFormat::Argb1555
        };
        let image = |name: String, canvas: &Canvas| {
            let alpha =
                |alpha: f32| if format == PixelFormat::Argb1555 { alpha.round() } else { alpha };
            let pixels: Vec<[u8; 4]> = canvas
                .pixels
                .iter()
                .map(|pixel| (pixel.with_w(alpha(pixel.w)) * 255.0).as_u8vec4().into())
                .collect();
            Image::from_rgba(&name, format, canvas.side as u32, canvas.side as u32, &pixels)
        };
        self.page.image = if let [still] = &self.frames[..] {
            store.add(format!("{stem}.ogf"), image(format!("{stem}.ogf"), still)?.to_bytes()?)
        } else {
            let frames = self
                .frames
                .iter()
                .enumerate()
                .map(|(index, frame)| image(format!("{stem} {index}.ogf"), frame));
            store.add(
                format!("{stem}.oaf"),
                Animation::new(frames.collect::<Result<_, _>>()?).to_bytes()?,
            )
        };
        let material = Material::new(&stem)
            .glowing(self.page.emission)
            .reflecting(self.frames[0].mean_colour());
        store.table.textures.push(self.page);
        Ok(material)
    }
}

fn flames() -> Procedural {
    const RISING_EMBERS: u8 = 4;
    let palette = std::array::from_fn(|level| {
        let colour = patterns::heat(level as f32 / 250.0);
        PixelFormat::Argb1555.pack((colour.extend(1.0) * 255.0).as_u8vec4().into())
    });
    let emitter = |index: u8| {
        let from_middle = (2 * index).abs_diff(8);
        Emitter {
            kind: RISING_EMBERS,
            period: 0,
            speed: 255 - 14 * from_middle,
            size: 0,
            start: [40 + 6 * index, 112 + index % 3 * 3],
            end: [0; 2],
        }
    };
    Procedural {
        palette,
        heat: 226,
        step_interval: 0.03,
        emitters: (0..9).map(emitter).collect(),
        ..Procedural::default()
    }
}

fn ripples() -> Procedural {
    const DROPS: u8 = 4;
    let drops =
        |period, start| Emitter { kind: DROPS, period, speed: 90, size: 30, start, end: [0; 2] };
    Procedural {
        shading: 4,
        damping: 6,
        step_interval: 0.03,
        emitters: vec![drops(23, [42, 42]), drops(31, [86, 86])],
        ..Procedural::default()
    }
}
