//! Making unlit shapes.

use adit_scene::Blend;
use glam::{Vec2, Vec3, Vec4};

use super::list::Quad;
use crate::gpu::arrays::Slot;
use crate::gpu::layout::FlatVertex;
use crate::materials::{Material, Traits};
use crate::view::View;

/// The corners of a square about the origin with y up, clockwise from the top left.
pub(super) const SQUARE: [Vec2; 4] =
    [Vec2::new(-1.0, 1.0), Vec2::ONE, Vec2::new(1.0, -1.0), Vec2::NEG_ONE];
/// Keeps a sprite's edge from being filtered with its opposite edge.
const INSET: f32 = 0.5 / 128.0;

/// A picture, a colour and a way of blending.
#[derive(Clone, Copy)]
pub(super) struct Brush {
    pub(super) slot: Slot,
    /// Premultiplied.
    pub(super) color: Vec4,
    pub(super) mode: u8,
    pub(super) sharpness: u8,
    /// Height over width.
    pub(super) aspect: f32,
}

impl Brush {
    /// Paints with the frame of `material` that shows at `time`.
    pub(super) fn new(material: &Material, time: f32, color: Vec4, blend: Blend) -> Self {
        let (coverage, mode) = match blend {
            Blend::Additive => (0.0, FlatVertex::PICTURE),
            Blend::Multiply => (1.0, FlatVertex::SHADE),
            _ => (1.0, FlatVertex::PICTURE),
        };
        Self {
            slot: Slot { layer: material.layer_at(time), ..material.slot },
            color: color.truncate().extend(coverage) * color.w,
            mode,
            sharpness: 0,
            aspect: material.aspect,
        }
    }

    /// Paints with a texture as its page says.
    pub(super) fn as_paged(material: &Material, time: f32, opacity: f32) -> Self {
        let blend = if material.is(Traits::ADDITIVE) { Blend::Additive } else { Blend::Alpha };
        Self::new(material, time, Vec3::ONE.extend(material.opacity * opacity), blend)
    }

    pub(super) fn vertex(&self, clip: Vec4, uv: Vec2) -> FlatVertex {
        let Self { mode, sharpness, .. } = *self;
        let (color, layer) = (self.color.into(), self.slot.layer as u8);
        FlatVertex { clip: clip.into(), uv, color, layer, mode, sharpness, padding: 0 }
    }

    /// The whole picture, with each corner of [`SQUARE`] put in clip space by `place`.
    pub(super) fn quad(&self, place: impl Fn(Vec2) -> Vec4) -> Quad {
        let uv = |corner: Vec2| 0.5 + (0.5 - INSET) * Vec2::new(corner.x, -corner.y);
        Quad {
            array: self.slot.array,
            corners: SQUARE.map(|corner| self.vertex(place(corner), uv(corner))),
        }
    }

    /// The picture facing the camera, turned by `rotation` radians.
    pub(super) fn sprite(&self, view: &View, center: Vec3, half_width: f32, rotation: f32) -> Quad {
        let (center, turn) = (view.clip(center), Vec2::from_angle(rotation));
        let extent = Vec2::new(1.0, self.aspect) * half_width;
        self.quad(|corner| {
            center + (turn.rotate(corner * extent) * view.zoom).extend(0.0).extend(0.0)
        })
    }
}
