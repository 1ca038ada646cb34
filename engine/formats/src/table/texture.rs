//! Texture pages.

use adit_bytes::Result;
use glam::Vec3;

use super::framing::Page;
use super::stream::{Field, Stream, flag_fields, transfer};

bitflags::bitflags! {
    /// Properties of a texture.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct TextureFlags: u32 {
        /// Damages on contact, and explodes when shot.
        const VOLATILE = 1 << 0;
        /// Splashes.
        const WATER = 1 << 1;
        /// Shiny as metal.
        const METAL = 1 << 2;
        /// Shiny as marble.
        const MARBLE = 1 << 3;
        /// Shiny as plastic.
        const PLASTIC = 1 << 4;
        /// A force field.
        const FORCE_FIELD = 1 << 5;
        /// The image is an animation.
        const ANIMATED = 1 << 6;
        /// Becomes the destroyed texture when shot.
        const DESTROYABLE = 1 << 7;
        /// Listed by the editor among effects.
        const EFFECT = 1 << 8;
        /// Listed by the editor among cockpit images.
        const HUD = 1 << 9;
        /// Listed by the editor among indoor textures.
        const MINE = 1 << 10;
        /// Listed by the editor among terrain textures.
        const TERRAIN = 1 << 11;
        /// Listed by the editor among object textures.
        const OBJECT = 1 << 12;
        /// Of the size class 64x64.
        const SIZE_64 = 1 << 13;
        /// The image has fully transparent pixels.
        const CUT_OUT = 1 << 14;
        /// Of the size class 32x32.
        const SIZE_32 = 1 << 15;
        /// Stops nothing.
        const FLY_THROUGH = 1 << 16;
        /// A model's faces with it stop nothing.
        const NOT_SOLID_ON_MODELS = 1 << 17;
        /// The animation plays back and forth.
        const PING_PONG = 1 << 18;
        /// A light source; on reading, set exactly when there is emission.
        const LIGHT = 1 << 19;
        /// Glass that breaks.
        const BREAKABLE = 1 << 20;
        /// Is added to what lies behind.
        const ADDITIVE = 1 << 21;
        /// Set by the editor when the opacity is below 1.
        const TRANSLUCENT = 1 << 22;
        /// Marked as not to be used.
        const NOT_FOR_USE = 1 << 23;
        /// Is simulated; on reading, set exactly when there are emitters.
        const PROCEDURAL = 1 << 24;
        /// The simulation is of water rather than fire.
        const WATER_PROCEDURAL = 1 << 25;
        /// Gets a lightmap although translucent.
        const FORCE_LIGHTMAP = 1 << 26;
        /// Has no effect.
        const ADDITIVE_LIGHTMAP = 1 << 27;
        /// Of the size class 256x256, and drawn without mips.
        const SIZE_256 = 1 << 28;
        /// Burns on contact.
        const LAVA = 1 << 29;
        /// Sheds rubble when hit.
        const RUBBLE = 1 << 30;
        /// Has smooth highlights.
        const SMOOTH_SPECULAR = 1 << 31;
    }
}
flag_fields!(TextureFlags);

/// A source of fire or ripples in a procedural texture.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Emitter {
    /// Its shape and behaviour; fire and water number them differently.
    pub kind: u8,
    /// Steps between emissions.
    pub period: u8,
    /// The speed of particles, or the height of ripples.
    pub speed: u8,
    /// Its extent.
    pub size: u8,
    /// Its position, as x and y.
    pub start: [u8; 2],
    /// The other end of a line.
    pub end: [u8; 2],
}

impl Field for Emitter {
    fn transfer(&mut self, stream: &mut Stream<'_>) -> Result<()> {
        transfer!(stream; self.kind, self.period, self.speed, self.size, self.start, self.end);
        Ok(())
    }
}

/// The settings of a simulated texture.
#[derive(Clone, Debug, PartialEq)]
pub struct Procedural {
    /// Fire's colours, in ARGB1555. The last is not stored: it repeats the one before.
    pub palette: [u16; 256],
    /// Fire: the higher, the more slowly it fades.
    pub heat: u8,
    /// Water: 0 only refracts, and higher values give weaker highlights.
    pub shading: u8,
    /// Water: a shift count.
    pub damping: u8,
    /// The least seconds between steps.
    pub step_interval: f32,
    /// Water: seconds in which damping swings to the other value and back.
    pub sweep_time: f32,
    /// Water: the damping swung to.
    pub other_damping: u8,
    /// The sources.
    pub emitters: Vec<Emitter>,
}

impl Default for Procedural {
    fn default() -> Self {
        Self {
            palette: [0; 256],
            heat: 128,
            shading: 1,
            damping: 4,
            step_interval: 0.0,
            sweep_time: 0.0,
            other_damping: 8,
            emitters: Vec::new(),
        }
    }
}

impl Procedural {
    fn transfer(&mut self, stream: &mut Stream<'_>, version: i16) -> Result<()> {
        self.palette[..255].iter_mut().try_for_each(|colour| colour.transfer(stream))?;
        self.palette[255] = self.palette[254];
        transfer!(stream; self.heat, self.shading, self.damping, self.step_interval);
        if version >= 6 {
            transfer!(stream; self.sweep_time, self.other_damping);
        }
        stream.list(&mut self.emitters, size_of::<Emitter>(), "emitters")
    }
}

/// A texture, as levels name it.
#[derive(Clone, Debug, PartialEq)]
pub struct TexturePage {
    /// What levels call it.
    pub name: String,
    /// The OGF file, or the OAF file if it is animated.
    pub image: String,
    /// The name of the texture that a destroyable one becomes.
    pub destroyed: String,
    /// The light that it gave off in baking, and its corona's tint.
    pub emission: Vec3,
    /// From 0 to 1.
    pub opacity: f32,
    /// Seconds for one pass through all frames.
    pub cycle_time: f32,
    /// Seconds to slide by one repeat in u and in v; 0 is still.
    pub slide_period: [f32; 2],
    /// Used in baking, and as the strength of smooth highlights.
    pub reflectivity: f32,
    /// The style of its corona, from 0 to 3.
    pub corona: u8,
    /// Damage on contact.
    pub damage: i32,
    /// Properties.
    pub flags: TextureFlags,
    /// The simulation. When writing, this decides the `PROCEDURAL` flag.
    pub procedural: Option<Box<Procedural>>,
    /// The sound page that its faces play.
    pub sound: String,
    /// Stored, but not applied by the game.
    pub sound_volume: f32,
}

impl Default for TexturePage {
    fn default() -> Self {
        Self {
            name: String::new(),
            image: String::new(),
            destroyed: String::new(),
            emission: Vec3::ZERO,
            opacity: 1.0,
            cycle_time: 1.0,
            slide_period: Default::default(),
            reflectivity: 0.5,
            corona: 0,
            damage: 0,
            flags: TextureFlags::default(),
            procedural: None,
            sound: String::new(),
            sound_volume: 1.0,
        }
    }
}

impl TexturePage {
    /// The side, in pixels, of its size class.
    pub fn size_class(&self) -> u32 {
        let classes = [
            (TextureFlags::SIZE_64, 64),
            (TextureFlags::SIZE_32, 32),
            (TextureFlags::SIZE_256, 256),
        ];
        classes.iter().find(|(flag, _)| self.flags.contains(*flag)).map_or(128, |&(_, side)| side)
    }

    fn derive_flags(&mut self) {
        self.procedural.take_if(|procedural| procedural.emitters.is_empty());
        self.flags.set(TextureFlags::PROCEDURAL, self.procedural.is_some());
        self.flags.set(TextureFlags::LIGHT, self.emission.max_element() > 0.0);
    }
}

impl Page for TexturePage {
    const TYPE: u8 = 1;
    const LATEST_VERSION: i16 = 7;
    const KIND: &'static str = "texture";

    fn name(&self) -> &str {
        &self.name
    }

    fn transfer(&mut self, stream: &mut Stream<'_>, version: i16) -> Result<()> {
        self.derive_flags();
        transfer!(stream;
            self.name, self.image, self.destroyed, self.emission, self.opacity, self.cycle_time,
            self.slide_period, self.reflectivity, self.corona, self.damage, self.flags,
        );
        if self.flags.contains(TextureFlags::PROCEDURAL) {
            self.procedural.get_or_insert_default().transfer(stream, version)?;
        }
        match version {
            7.. => transfer!(stream; self.sound, self.sound_volume),
            5 | 6 => transfer!(stream; 0_i32, self.sound_volume),
            _ => {}
        }
        self.derive_flags();
        Ok(())
    }
}
