//! The light that an object casts and how it is lit: a block of weapon and generic pages.

use adit_bytes::Result;
use glam::Vec3;

use super::stream::{Field, Stream, flag_fields, transfer};

bitflags::bitflags! {
    /// How a light changes over time.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct LightFlags: u32 {
        /// Is on or off at random.
        const FLICKERS = 1 << 0;
        /// Follows [`Light::pattern`].
        const PATTERN = 1 << 1;
        /// Its radius swells and shrinks.
        const PULSES = 1 << 2;
        /// Fades between its two colours.
        const TWO_COLOURS = 1 << 3;
        /// Its radius varies at random.
        const JITTERS = 1 << 4;
        /// Shines only forward.
        const CONE = 1 << 5;
        /// The object receives no highlights.
        const NO_HIGHLIGHTS = 1 << 6;
    }
}
flag_fields!(LightFlags);

/// How an object's model is lit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Shading {
    /// Not at all.
    FullBright,
    /// By the light at its position.
    #[default]
    PerVertex,
    /// By lightmaps stored in the level.
    Lightmapped,
}

impl Field for Shading {
    fn transfer(&mut self, stream: &mut Stream<'_>) -> Result<()> {
        let mut mode = *self as u8;
        transfer!(stream; mode);
        *self = match mode {
            0 => Self::FullBright,
            2 => Self::Lightmapped,
            _ => Self::PerVertex,
        };
        Ok(())
    }
}

/// The light of an object.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Light {
    /// How far it reaches; 0 if the object casts none.
    pub radius: f32,
    /// Red, green and blue.
    pub colour: Vec3,
    /// Seconds for one cycle.
    pub period: f32,
    /// How far the radius jitters.
    pub flicker: f32,
    /// The cosine of the cone's half angle.
    pub cone_cosine: f32,
    /// The colour faded to; for a weapon, that of its explosion and sparks.
    pub second_colour: Vec3,
    /// How it changes.
    pub flags: LightFlags,
    /// Thirty-two steps of on and off.
    pub pattern: u32,
    /// Not used in drawing.
    pub angle: u8,
    /// How the object itself is lit.
    pub shading: Shading,
}

impl Field for Light {
    fn transfer(&mut self, stream: &mut Stream<'_>) -> Result<()> {
        transfer!(stream;
            self.radius, self.colour, self.period, self.flicker, self.cone_cosine,
            self.second_colour, self.flags, self.pattern, self.angle, self.shading,
        );
        Ok(())
    }
}
