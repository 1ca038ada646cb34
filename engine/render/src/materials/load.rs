//! Turns texture pages and image files into materials.

use adit_assets::{GameData, Texture};
use adit_formats::image::{Image, PixelFormat};
use adit_formats::table::{TextureFlags, TexturePage};
use adit_vfs::{Mount, Package, Vfs};
use glam::{Vec2, Vec3};

use super::builtin::Builtin;
use super::procedural::Simulation;
use super::stand_in::{self, Design, Pattern};
use super::texels::{Texels, USUAL_SIDE, mips_of, unit_color};
use super::{Material, Materials, Source, Traits, Usage, font};
use crate::gpu::arrays::{MAX_LAYERS, Slot};
use crate::noise::seed_of;

/// The largest picture that every adapter takes. Larger ones lose their top mipmaps.
const MAX_SIDE: u32 = 2048;
/// Once this many texels are held, further pictures are shrunk to [`CRAMPED_SIDE`].
const TEXEL_BUDGET: usize = 1 << 26;
const CRAMPED_SIDE: u32 = 32;
/// So many stand-ins for walls are painted at once, and the rest when they first show.
const PAINTED_AT_ONCE: usize = 128;
/// Stand-ins beyond this many have half the side, which bounds their memory.
const PAINTED_FULL_SIZE: usize = 512;
const GROUND_COLOR: Vec3 = Vec3::new(0.9, 0.8, 0.7);
const SUN_COLOR: Vec3 = Vec3::new(1.0, 0.95, 0.8);

impl Materials {
    pub(super) fn load(&mut self, source: &Source) -> Material {
        let data = self.data.clone();
        match source {
            Source::Page(name, usage) => self.texture(name, &data.texture(name), *usage),
            Source::ModelTexture(name) => {
                self.texture(name, &data.model_texture(name), Usage::Model)
            }
            Source::BorrowedTexture(name) => {
                let texture = self.built_in().model_texture(name);
                self.texture(name, &texture, Usage::Model)
            }
            // Effects name files of the retail game, whose absence is no fault of the level.
            Source::File(name) => match data.vfs().find(name).map(|_| data.frames(name)) {
                Some(frames) if !frames.is_empty() => self.images(&frames, Usage::Sprite, true),
                _ => self.stand_in(name, Usage::Sprite),
            },
            Source::Builtin(builtin) => self.still(builtin.paint()),
            &Source::Blended(plain) => {
                Material { traits: self[plain].traits | Traits::TRANSLUCENT, ..self[plain] }
            }
            &Source::Layered(plain, coats) => {
                let plain = self.show(plain);
                let opacity = match plain.is(Traits::ADDITIVE) {
                    true => plain.opacity * f32::from(coats),
                    false => 1.0 - (1.0 - plain.opacity).powi(coats.into()),
                };
                Material { opacity, ..plain }
            }
            Source::Clear => {
                Material { traits: Traits::TRANSLUCENT, opacity: 0.0, ..self[Self::WHITE] }
            }
            Source::Font => self.still(font::sheet()),
        }
    }

    /// The built-in mission's data, whose models stand in for missing ones.
    pub(crate) fn built_in(&mut self) -> &GameData {
        self.built_in.get_or_insert_with(|| {
            let mount = Mount::from_bytes(adit_data::MISSION_FILE, adit_data::MISSION);
            let tables = mount.iter().flat_map(|mount| Package::open(mount.clone()).tables());
            let tables: Vec<_> = tables.collect();
            GameData::new(Vfs::from_iter(mount), tables)
        })
    }

    fn still(&mut self, picture: Texels) -> Material {
        self.store(vec![picture.with_mips()])
    }

    fn store(&mut self, frames: Vec<Vec<Texels>>) -> Material {
        let (count, before) = (frames.len(), self.texels_held);
        self.texels_held += count * frames[0][0].pixels.len();
        if before <= TEXEL_BUDGET && self.texels_held > TEXEL_BUDGET {
            log::warn!("the textures fill the memory set aside for them; the rest are blurred");
        }
        Material { frames: count as u16, ..Material::at(self.arrays.add(frames)) }
    }

    /// The longest side that the next picture may have, if it has so many frames.
    fn side_limit(&self, frames: usize) -> u32 {
        match self.texels_held > TEXEL_BUDGET {
            true => CRAMPED_SIDE,
            false => MAX_SIDE.min((TEXEL_BUDGET / 4 / frames).isqrt() as u32),
        }
    }

    fn texture(&mut self, name: &str, texture: &Texture, usage: Usage) -> Material {
        let mut material = if let Some(simulated) = self.procedural(texture, usage) {
            with_page(simulated, &texture.page, usage)
        } else if !texture.is_stand_in() {
            let mipped = !texture.page.flags.contains(TextureFlags::SIZE_256);
            with_page(self.images(&texture.frames, usage, mipped), &texture.page, usage)
        } else if usage == Usage::Model || self.data.texture_page(name).is_some() {
            with_page(self.stand_in(name, usage), &texture.page, usage)
        } else {
            self.stand_in(name, usage)
        };
        if usage == Usage::Ground {
            material.traits =
                material.traits & Traits::ALPHA_IS_MASK | Traits::ENDS_AT_VIEW_DISTANCE;
            (material.opacity, material.slide_period) = (1.0, Vec2::ZERO);
        }
        material
    }

    fn procedural(&mut self, texture: &Texture, usage: Usage) -> Option<Material> {
        let page = &texture.page;
        let settings = page.procedural.as_ref()?;
        if !page.flags.contains(TextureFlags::PROCEDURAL) || self.texels_held > TEXEL_BUDGET {
            return None;
        }
        let is_water = page.flags.contains(TextureFlags::WATER_PROCEDURAL);
        let base = if is_water { Some(texture.frames.first()?) } else { None };
        let masked = base.is_some_and(|image| alpha_is_mask(image, usage));
        let base = base.map(|image| Texels::from(image.to_rgba()));
        let blank = self.store(vec![vec![Builtin::White.paint()]]);
        let simulation = Some(self.simulations.len() as u16);
        self.simulations.push((Simulation::new(settings, base.as_ref()), blank.slot, false));
        let traits = if masked { Traits::ALPHA_IS_MASK } else { Traits::HAS_HOLES };
        Some(Material { traits, simulation, ..blank })
    }

    fn images(&mut self, images: &[Image], usage: Usage, mipped: bool) -> Material {
        let images = &images[..images.len().min(MAX_LAYERS)];
        let (first, masked) = (&images[0], alpha_is_mask(&images[0], usage));
        let limit = self.side_limit(images.len());
        let mut frames: Vec<Vec<Texels>> = Vec::new();
        for image in images {
            let mut mips = mips_of(image);
            mips.retain(|mip| mip.width.max(mip.height) <= limit);
            let own_size = mips[0].size();
            let small_sprite = usage == Usage::Sprite && own_size.iter().all(|&s| s <= USUAL_SIDE);
            // Sprites of one size share an array, so that a cloud of them is one draw call.
            let first_size = if small_sprite { [USUAL_SIDE.min(limit); 2] } else { own_size };
            let size = frames.first().map_or(first_size, |frame| frame[0].size());
            if size != own_size {
                mips = mips[0].resized(size).with_mips();
            }
            if !mipped {
                mips.truncate(1);
            }
            frames.push(mips);
        }
        let clear_in_places = frames.iter().any(|mips| mips[0].has_transparency());
        let traits = match first.format() {
            _ if masked => Traits::ALPHA_IS_MASK,
            _ if !clear_in_places => Traits::empty(),
            PixelFormat::Argb4444 => Traits::TRANSLUCENT,
            _ => Traits::HAS_HOLES,
        };
        let aspect = first.height() as f32 / first.width() as f32;
        Material { traits, aspect, ..self.store(frames) }
    }

    fn stand_in(&mut self, name: &str, usage: Usage) -> Material {
        let (own_pattern, own_color) = (Pattern::of(name), stand_in::color_of(name));
        let (pattern, color, traits) = match usage {
            Usage::Sprite => {
                return Material { traits: Traits::STAND_IN, ..self.still(Builtin::Blob.paint()) };
            }
            // Without a table to say otherwise, what is drawn across a portal is taken for glass.
            Usage::Pane if self.data.texture_traits(name).is_none() => {
                (Pattern::Glass, own_color, Traits::TRANSLUCENT | Traits::SEE_THROUGH)
            }
            Usage::Pane if self.data.texture(name).page.flags.contains(TextureFlags::CUT_OUT) => {
                (Pattern::Glass, own_color, Traits::TRANSLUCENT)
            }
            Usage::Ground => (Pattern::Rock, own_color * GROUND_COLOR, Traits::empty()),
            Usage::Dome(color) => (Pattern::Clouds, unit_color(color).truncate(), Traits::empty()),
            Usage::Satellite => (Pattern::Sun, SUN_COLOR, Traits::ADDITIVE),
            Usage::Wall if own_pattern.glows() => (own_pattern, own_color, Traits::EMISSIVE),
            Usage::Wall | Usage::Pane | Usage::Model => (own_pattern, own_color, Traits::empty()),
        };
        self.stood_in.insert(name.to_owned());
        let count = self.stood_in.len();
        let side = if count > PAINTED_FULL_SIZE { USUAL_SIDE / 2 } else { USUAL_SIDE };
        let side = side.min(self.side_limit(1));
        let design = Design { seed: seed_of(name), pattern, color, side };
        let picture = if count > PAINTED_AT_ONCE && matches!(usage, Usage::Wall | Usage::Pane) {
            self.texels_held += side.pow(2) as usize;
            self.unpainted.insert(self.list.len() as u16, design);
            Material { is_painted: false, ..Material::at(Slot::default()) }
        } else {
            self.still(stand_in::paint(design))
        };
        Material { traits: traits | Traits::STAND_IN, emission: color, ..picture }
    }
}

impl Material {
    fn at(slot: Slot) -> Self {
        Self {
            slot,
            traits: Traits::empty(),
            opacity: 1.0,
            aspect: 1.0,
            emission: Vec3::ZERO,
            corona_style: 0,
            shine_exponent: 1.0,
            reflectivity: 0.0,
            is_painted: true,
            simulation: None,
            frames: 1,
            cycle_time: 0.0,
            slide_period: Vec2::ZERO,
        }
    }
}

fn alpha_is_mask(image: &Image, usage: Usage) -> bool {
    let on_level = matches!(usage, Usage::Wall | Usage::Pane | Usage::Ground | Usage::Dome(_));
    on_level && image.format() == PixelFormat::Argb4444
}

/// Adds what a texture's page says to its picture.
fn with_page(picture: Material, page: &TexturePage, usage: Usage) -> Material {
    let has = |flags| page.flags.intersects(flags);
    let blends_on_models = has(TextureFlags::ADDITIVE | TextureFlags::TRANSLUCENT);
    let opacity = if usage != Usage::Model || blends_on_models { page.opacity } else { 1.0 };
    let translucent = has(TextureFlags::ADDITIVE) || opacity < 1.0;
    let cut_out = has(TextureFlags::CUT_OUT) && !picture.is(Traits::ALPHA_IS_MASK);
    let shiny = TextureFlags::METAL | TextureFlags::MARBLE | TextureFlags::PLASTIC;

    let mut traits = picture.traits;
    traits.set(Traits::EMISSIVE, has(TextureFlags::LIGHT));
    traits.set(Traits::ADDITIVE, has(TextureFlags::ADDITIVE));
    traits.set(Traits::TRANSLUCENT, translucent || picture.is(Traits::TRANSLUCENT));
    traits.set(Traits::SEE_THROUGH, translucent || cut_out || has(TextureFlags::PROCEDURAL));
    traits.set(Traits::SHINY, has(shiny));
    traits.set(Traits::SMOOTH_SHINE, has(TextureFlags::SMOOTH_SPECULAR));
    traits.set(Traits::MAY_MIRROR, has(TextureFlags::TRANSLUCENT));
    traits.set(Traits::FLY_THROUGH, has(TextureFlags::FLY_THROUGH));
    traits.set(Traits::PING_PONG, has(TextureFlags::PING_PONG));
    Material {
        traits,
        opacity: if opacity < 1.0 { opacity.max(0.0) } else { 1.0 },
        emission: page.emission / page.emission.max_element().max(1.0),
        corona_style: page.corona,
        shine_exponent: match (has(TextureFlags::PLASTIC), has(TextureFlags::MARBLE)) {
            (true, _) => 14.0,
            (_, true) => 4.0,
            _ => 6.0,
        },
        reflectivity: page.reflectivity,
        cycle_time: page.cycle_time,
        slide_period: page.slide_period.into(),
        ..picture
    }
}
