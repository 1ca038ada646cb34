//! The data that shaders read. `shaders/frame.wgsl` declares the other side.

use adit_scene::Light;
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};

/// A corner of a room face, of the terrain or of a model.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(crate) struct Vertex {
    pub(crate) position: Vec3,
    pub(crate) uv: Vec2,
    pub(crate) lightmap_uv: Vec2,
    pub(crate) normal: [i8; 4],
    pub(crate) color: [u8; 4],
    pub(crate) material: u16,
    /// The room, or the submodel.
    pub(crate) owner: u16,
    /// The row of the face's highlights, or 0.
    pub(crate) highlight: u32,
    pub(crate) face_number: u32,
}

impl Vertex {
    pub(crate) const ATTRIBUTES: [wgpu::VertexAttribute; 6] = wgpu::vertex_attr_array![
        0 => Float32x3, 1 => Float32x4, 2 => Snorm8x4, 3 => Unorm8x4, 4 => Uint16x2, 5 => Uint32x2
    ];

    /// A white vertex with no normal.
    pub(crate) fn new(position: Vec3, uv: Vec2, lightmap_uv: Vec2) -> Self {
        Self { position, uv, lightmap_uv, color: [u8::MAX; 4], ..Self::zeroed() }
    }

    /// Packs a normal that takes part in shading. What is not a number becomes 0.
    pub(crate) fn pack_normal(normal: Vec3) -> [i8; 4] {
        normal.extend(1.0).to_array().map(|value| (value * 127.0).round() as i8)
    }
}

/// A corner of an unlit shape.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(crate) struct FlatVertex {
    pub(crate) clip: [f32; 4],
    pub(crate) uv: Vec2,
    /// Premultiplied, so an opacity of 0 adds light.
    pub(crate) color: [f32; 4],
    pub(crate) layer: u8,
    pub(crate) mode: u8,
    /// How steep the edge of a glyph is made, in sixteenths.
    pub(crate) sharpness: u8,
    pub(crate) padding: u8,
}

impl FlatVertex {
    pub(crate) const ATTRIBUTES: [wgpu::VertexAttribute; 4] =
        wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x2, 2 => Float32x4, 3 => Uint8x4];
    pub(crate) const PICTURE: u8 = 0;
    pub(crate) const SILHOUETTE: u8 = 1;
    pub(crate) const SHADE: u8 = 2;
    pub(crate) const OPAQUE: u8 = 3;
    pub(crate) const INK: u8 = 4;
    pub(crate) const RIM: u8 = 5;
    pub(crate) const STROKE: u8 = 6;
}

/// The uniforms of one pass, padded to the largest alignment that an adapter may ask for.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(crate) struct ViewBlock {
    pub(crate) right: Vec3,
    pub(crate) near: f32,
    pub(crate) up: Vec3,
    pub(crate) time: f32,
    pub(crate) forward: Vec3,
    pub(crate) material_base: u32,
    pub(crate) eye: Vec3,
    pub(crate) room_fog: f32,
    pub(crate) haze_color: Vec3,
    pub(crate) view_distance: f32,
    pub(crate) clip_plane: [f32; 4],
    pub(crate) padding: [[f32; 20]; 2],
}

const _: () = assert!(size_of::<ViewBlock>() == 256);

/// The most moving lights in a frame.
pub(crate) const MAX_LIGHTS: usize = 128;

pub(crate) type LightBlock = [Vec4; 3];

pub(crate) fn light_block(light: &Light) -> LightBlock {
    let (axis, bias) = light.cone.map_or((Vec3::ZERO, 1.0), |cone| {
        let spread = (1.0 - cone.cosine).max(f32::EPSILON);
        (cone.direction / spread, -cone.cosine / spread)
    });
    [light.position.extend(light.radius.recip()), light.color.extend(bias), axis.extend(0.0)]
}

/// One texel of a table.
pub(crate) type Row = [u32; 4];

pub(crate) fn row(values: Vec4) -> Row {
    values.to_array().map(f32::to_bits)
}

/// The light and air of a room, of the terrain or of an object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Record {
    /// Multiplies colour and opacity.
    pub(crate) tint: Vec4,
    /// The fog's colour and its greatest opacity.
    pub(crate) fog: Vec4,
    /// Fog begins on the front of this plane.
    pub(crate) fog_plane: Vec4,
    pub(crate) fog_density: f32,
    /// The depth at which distance fog begins.
    pub(crate) haze_start: f32,
    /// Up to eight of the frame's lights, a byte each, counted from 1.
    pub(crate) lights: u64,
}

impl Record {
    pub(crate) const ROWS: usize = 4;
    /// A depth at which nothing is drawn.
    pub(crate) const NO_HAZE: f32 = 1e18;
    pub(crate) const PLAIN: Self = Self {
        tint: Vec4::ONE,
        fog: Vec4::ZERO,
        fog_plane: Vec4::W,
        fog_density: 0.0,
        haze_start: Self::NO_HAZE,
        lights: 0,
    };

    /// Whether it needs the shader that knows fog and moving lights.
    pub(crate) fn is_rich(&self) -> bool {
        self.fog.w > 0.0 || self.haze_start < Self::NO_HAZE || self.lights != 0
    }

    pub(crate) fn rows(&self) -> [Row; Self::ROWS] {
        let lights = [self.lights as u32, (self.lights >> 32) as u32];
        let air = [self.fog_density.to_bits(), self.haze_start.to_bits(), lights[0], lights[1]];
        [row(self.tint), row(self.fog), row(self.fog_plane), air]
    }
}

/// The indices that draw a convex polygon whose corners are consecutive vertices.
pub(crate) fn fan(first: u32, corners: u32) -> impl Iterator<Item = [u32; 3]> {
    (2..corners).map(move |corner| [first, first + corner - 1, first + corner])
}
