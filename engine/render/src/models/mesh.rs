//! Plain meshes, for models that are not in the game's format.

use adit_scene::Name;
use glam::{Vec2, Vec3, Vec4};

use super::build::ModelBuilder;
use crate::gpu::layout::Vertex;
use crate::materials::texels::bytes;
use crate::materials::{Materials, Source};
use crate::stage::lightmaps::Atlas;

/// What covers a triangle of a [`Mesh`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Paint {
    /// A texture, found like those of the game's models, or else stood in for.
    Texture(Name),
    /// A colour and an opacity.
    Color(Vec4),
}

/// One-sided triangles, to be drawn by way of [`Renderer::add_model`](crate::Renderer::add_model).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    triangles: Vec<([Vec3; 3], [Vec2; 3], Paint)>,
}

impl Mesh {
    /// Adds a triangle whose corners run clockwise seen from the front. It is shaded flat. One
    /// with a corner that is not finite is left out.
    pub fn push(&mut self, corners: [Vec3; 3], uvs: [Vec2; 3], paint: Paint) {
        if corners.iter().all(|corner| corner.is_finite()) {
            self.triangles.push((corners, uvs, paint));
        }
    }

    /// The corners of all triangles.
    pub fn points(&self) -> impl Iterator<Item = Vec3> + Clone {
        self.triangles.iter().flat_map(|(corners, ..)| *corners)
    }

    pub(super) fn build(&self, atlas: &Atlas, materials: &mut Materials) -> ModelBuilder {
        let mut builder = ModelBuilder::default();
        let lit = atlas.on_page(None, Vec2::ZERO);
        for (corners @ [a, b, c], uvs, paint) in &self.triangles {
            let (material, color) = match paint {
                Paint::Texture(name) => {
                    (materials.get(Source::ModelTexture(name.clone())), Vec4::ONE)
                }
                Paint::Color(color) if color.w < 1.0 => {
                    (materials.get(Source::Blended(Materials::WHITE)), *color)
                }
                Paint::Color(color) => (Materials::WHITE, *color),
            };
            // Light comes only from above, so tilting the normal keeps upright sides apart.
            let normal = (b - a).cross(c - b).normalize_or_zero();
            let normal = Vertex::pack_normal(normal.with_y(normal.dot(KEY_LIGHT) * 0.85 + 0.05));
            let vertex = |(&position, &uv)| Vertex {
                normal,
                color: bytes(color),
                ..Vertex::new(position, uv, lit)
            };
            builder.polygon(materials, material, corners.iter().zip(uvs).map(vertex));
        }
        builder
    }
}

const KEY_LIGHT: Vec3 = Vec3::new(-0.36, 0.8, 0.48);
