//! Materials: a picture in a texture array, and how it moves and blends.

pub(crate) mod builtin;
mod fire;
mod font;
mod load;
mod procedural;
pub(crate) mod stand_in;
pub(crate) mod texels;
mod water;

use std::collections::{BTreeSet, HashMap};
use std::ops::Index;
use std::sync::Arc;

use adit_assets::GameData;
use adit_scene::Name;
use glam::{Vec2, Vec3};

use crate::gpu::arrays::{Arrays, Slot};
use crate::gpu::layout::Row;
use builtin::Builtin;
pub(crate) use font::{GLYPH_HEIGHT, GLYPH_RIM, glyph_area};
use procedural::Simulation;

pub(crate) type MaterialId = u16;

/// What a texture is put on, which decides what its alpha means and what stands in for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Usage {
    Wall,
    /// The drawn face of a portal.
    Pane,
    /// Terrain.
    Ground,
    /// The sky's dome, with the colour of its stand-in.
    Dome([u8; 4]),
    Satellite,
    Model,
    Sprite,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    /// A texture page.
    Page(Name, Usage),
    /// A name in a model's list of textures.
    ModelTexture(Name),
    /// The same, of a model of the built-in mission that stands in for another.
    BorrowedTexture(Name),
    /// An image or animation file, for a sprite.
    File(Name),
    Builtin(Builtin),
    /// Another material, blended by the vertices' opacity.
    Blended(MaterialId),
    /// Another material, as if it were drawn so many times.
    Layered(MaterialId, u16),
    /// Nothing at all: only fog shows on it.
    Clear,
    Font,
}

bitflags::bitflags! {
    /// The low bits are read by shaders.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Traits: u16 {
        const ADDITIVE = 1;
        /// Alpha is shininess, not opacity.
        const ALPHA_IS_MASK = 2;
        const EMISSIVE = 4;
        const SHINY = 8;
        /// Blended, after everything opaque.
        const TRANSLUCENT = 16;
        const ENDS_AT_VIEW_DISTANCE = 32;
        const HAS_HOLES = 1 << 8;
        /// The portal walk passes through it.
        const SEE_THROUGH = 1 << 9;
        const MAY_MIRROR = 1 << 10;
        const PING_PONG = 1 << 11;
        const SMOOTH_SHINE = 1 << 12;
        const STAND_IN = 1 << 13;
        const FLY_THROUGH = 1 << 14;
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Material {
    /// Where its first frame is. The others follow it.
    pub(crate) slot: Slot,
    pub(crate) traits: Traits,
    pub(crate) opacity: f32,
    /// Height over width.
    pub(crate) aspect: f32,
    pub(crate) emission: Vec3,
    pub(crate) corona_style: u8,
    pub(crate) shine_exponent: f32,
    pub(crate) reflectivity: f32,
    /// Until it is, it has no slot.
    is_painted: bool,
    /// Which simulation paints it, if it is procedural.
    simulation: Option<u16>,
    frames: u16,
    cycle_time: f32,
    slide_period: Vec2,
}

impl Material {
    pub(crate) fn is(&self, traits: Traits) -> bool {
        self.traits.contains(traits)
    }

    /// The layer that shows at a time.
    pub(crate) fn layer_at(&self, time: f32) -> u16 {
        if self.frames == 1 || self.cycle_time <= 0.0 {
            return self.slot.layer;
        }
        let frames = i64::from(self.frames);
        let step = (f64::from(time) * frames as f64 / f64::from(self.cycle_time)).floor() as i64;
        let bounced = step.rem_euclid(2 * frames);
        let frame = match self.is(Traits::PING_PONG) {
            true => bounced.min(2 * frames - 1 - bounced),
            false => bounced % frames,
        };
        self.slot.layer + frame as u16
    }

    /// The layer that shows when an animation that plays once has come so far.
    pub(crate) fn layer_after(&self, progress: f32) -> u16 {
        self.slot.layer + ((progress * f32::from(self.frames)) as u16).min(self.frames - 1)
    }

    fn row(&self, time: f32) -> Row {
        let slid = |period: f32| Some((time / period).fract()).filter(|share| share.is_finite());
        let [u, v] = self.slide_period.to_array().map(|period| slid(period).unwrap_or(0.0));
        let words = u32::from(self.layer_at(time)) | u32::from(self.traits.bits()) << 16;
        [words, u.to_bits(), v.to_bits(), self.opacity.to_bits()]
    }
}

/// Every material met so far.
pub(crate) struct Materials {
    data: Arc<GameData>,
    built_in: Option<GameData>,
    list: Vec<Material>,
    unpainted: HashMap<MaterialId, stand_in::Design>,
    known: HashMap<Source, MaterialId>,
    /// With where each paints, and whether it is in the frame being built.
    simulations: Vec<(Simulation, Slot, bool)>,
    texels_held: usize,
    pub(crate) arrays: Arrays,
    pub(crate) stood_in: BTreeSet<String>,
}

impl Materials {
    pub(crate) const WHITE: MaterialId = 0;
    pub(crate) const CLEAR: MaterialId = 1;

    pub(crate) fn new(data: Arc<GameData>) -> Self {
        let mut materials = Self {
            data,
            built_in: None,
            list: Vec::new(),
            unpainted: HashMap::new(),
            known: HashMap::new(),
            simulations: Vec::new(),
            texels_held: 0,
            arrays: Arrays::default(),
            stood_in: BTreeSet::new(),
        };
        materials.get(Source::Builtin(Builtin::White));
        materials.get(Source::Clear);
        materials
    }

    pub(crate) fn get(&mut self, source: Source) -> MaterialId {
        if let Some(&id) = self.known.get(&source) {
            return id;
        }
        let id = match MaterialId::try_from(self.list.len()) {
            Ok(id) => {
                let material = self.load(&source);
                self.list.push(material);
                id
            }
            Err(_) => {
                log::warn!("there are too many textures; {source:?} is drawn white");
                Self::WHITE
            }
        };
        self.known.insert(source, id);
        id
    }

    /// The material of a source, noted as being in this frame.
    pub(crate) fn shown(&mut self, source: Source) -> Material {
        let id = self.get(source);
        self.show(id)
    }

    /// A material, noted as being in this frame.
    pub(crate) fn show(&mut self, id: MaterialId) -> Material {
        if !self[id].is_painted
            && let Some(design) = self.unpainted.remove(&id)
        {
            let slot = self.arrays.add(vec![stand_in::paint(design).with_mips()]);
            self.list[usize::from(id)] = Material { slot, is_painted: true, ..self[id] };
        }
        if let Some(index) = self[id].simulation {
            self.simulations[usize::from(index)].2 = true;
        }
        self[id]
    }

    /// Brings the procedural textures that are in this frame to `time`.
    pub(crate) fn animate(&mut self, time: f32) {
        for (simulation, slot, shown) in &mut self.simulations {
            if std::mem::take(shown)
                && let Some(picture) = simulation.seek(time)
            {
                self.arrays.replace(*slot, vec![picture]);
            }
        }
    }

    /// A row for each material, for shaders.
    pub(crate) fn rows(&self, time: f32) -> impl Iterator<Item = Row> {
        self.list.iter().map(move |material| material.row(time))
    }
}

impl Index<MaterialId> for Materials {
    type Output = Material;

    fn index(&self, id: MaterialId) -> &Material {
        &self.list[usize::from(id)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn animations_loop_or_go_back_and_forth() {
        let white = Materials::new(Arc::new(GameData::empty()))[Materials::WHITE];
        let looping = Material { frames: 3, cycle_time: 3.0, ..white };
        let bouncing = Material { traits: Traits::PING_PONG, ..looping };
        let shown = |m: Material| [-0.5, 0.5, 1.5, 2.5, 3.5, 4.5, 6.5].map(|time| m.layer_at(time));
        assert_eq!(shown(looping), [2, 0, 1, 2, 0, 1, 0]);
        assert_eq!(shown(bouncing), [0, 0, 1, 2, 2, 1, 0]);
    }
}
