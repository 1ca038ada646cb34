//! The pictures that effects use, which no file supplies.

use glam::{Vec2, Vec4};

use super::texels::{Texels, USUAL_SIDE};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Builtin {
    White,
    /// A soft spot of light.
    Blob,
    /// A soft line of light, from top to bottom.
    Streak,
    /// Fades evenly from the middle to the rim.
    Disc,
    /// The halo of a satellite, whose rim is at [`RING_RIM`] of the satellite's size.
    Ring,
}

pub(crate) const RING_RIM: f32 = 1.2;
const RING_HOLE: f32 = 0.36 / RING_RIM;

impl Builtin {
    pub(crate) fn paint(self) -> Texels {
        let glow =
            |reach: f32| (1.0 - reach).max(0.0).powi(2) * (1.0 + (1.0 - reach).powi(4)) * 0.8;
        Texels::painted([USUAL_SIDE; 2], |place| {
            let offset = 2.0 * place - Vec2::ONE;
            let reach = offset.length();
            let strength = match self {
                Self::White => 1.0,
                Self::Blob => glow(reach),
                Self::Streak => glow(offset.x.abs()),
                Self::Disc => 1.0 - reach,
                Self::Ring if reach < RING_HOLE => 0.0,
                Self::Ring => (1.0 - reach) / (1.0 - RING_HOLE),
            };
            Vec4::ONE.with_w(strength.clamp(0.0, 1.0))
        })
    }
}
