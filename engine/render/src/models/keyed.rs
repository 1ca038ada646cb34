//! The game's own models.

use std::sync::Arc;

use adit_formats::model::{self as oof, Role};
use adit_level::{Level, LitModelFace};
use adit_scene::Name;
use glam::Vec2;

use super::build::{ModelBuilder, Ornament, Rig};
use crate::gpu::layout::Vertex;
use crate::materials::{MaterialId, Materials, Source, Traits};
use crate::polygon::area_and_centroid;
use crate::stage::lightmaps::Atlas;

const GLOW_IMAGE: &str = "thrustball.ogf";

/// Lightmaps from a level, for each face of each submodel.
#[derive(Clone, Copy)]
pub(super) struct Baked<'a> {
    level: &'a Level,
    faces: &'a [Vec<LitModelFace>],
}

impl<'a> Baked<'a> {
    /// The lightmaps of a placed object, if they were made for this very model.
    pub(super) fn of(level: &'a Level, placed: usize, model: &oof::Model) -> Option<Self> {
        let faces = level.objects.get(placed)?.lightmaps.as_deref()?;
        // Editors store no faces for the submodels that are never drawn.
        let fits = |(index, (lit, part)): (usize, (&Vec<_>, &oof::Submodel))| {
            lit.len() == part.faces.len() || lit.is_empty() || !model.is_drawn(index)
        };
        let all_fit = faces.iter().zip(&model.submodels).enumerate().all(fits);
        (faces.len() == model.submodels.len() && all_fit).then_some(Self { level, faces })
    }

    fn place(&self, submodel: usize, face: usize, corner: usize) -> Option<(usize, Vec2)> {
        let lit = self.faces[submodel].get(face)?;
        Some((self.level.lightmaps.page_of(lit.patch)?, *lit.uvs.get(corner)?))
    }
}

pub(super) fn build(
    model: &Arc<oof::Model>,
    baked: Option<Baked<'_>>,
    textures: fn(Name) -> Source,
    atlas: &Atlas,
    materials: &mut Materials,
) -> ModelBuilder {
    let mut builder = ModelBuilder::default();
    builder.rig = Rig::Keyed(model.clone());
    for (submodel, part) in model.submodels.iter().enumerate() {
        if !model.is_drawn(submodel) {
            continue;
        }
        match part.role() {
            Role::Logo => {}
            Role::Glow { colour, size } | Role::Thruster { colour, size } => {
                let material = materials.get(Source::File(GLOW_IMAGE.into()));
                let glow = Some((colour, part.faces[0].normal));
                builder.ornaments.push(Ornament { submodel, half_width: size, material, glow });
            }
            Role::Facing => {
                let face = &part.faces[0];
                let points =
                    face.corners.iter().map(|corner| part.vertices[corner.vertex].position);
                let half_width = area_and_centroid(points).0.sqrt() / 2.0;
                let material = material_of(model, part, face, textures, materials);
                builder.ornaments.push(Ornament { submodel, half_width, material, glow: None });
            }
            _ => {
                for (index, face) in part.faces.iter().enumerate() {
                    let corners = face.corners.iter().enumerate().map(|(at, corner)| {
                        let lit = baked.and_then(|baked| baked.place(submodel, index, at));
                        let (page, uv) = lit.unzip();
                        let lightmap_uv = atlas.on_page(page, uv.unwrap_or_default());
                        Vertex { owner: submodel as u16, ..vertex(part, face, corner, lightmap_uv) }
                    });
                    let material = material_of(model, part, face, textures, materials);
                    builder.polygon(materials, material, corners);
                }
            }
        }
    }
    builder
}

fn vertex(
    part: &oof::Submodel,
    face: &oof::Face,
    corner: &oof::Corner,
    lightmap_uv: Vec2,
) -> Vertex {
    let stored = part.vertices[corner.vertex];
    let opacity = (stored.opacity * 255.0).round() as u8;
    let (color, normal) = match face.material {
        oof::Material::Colour([red, green, blue]) => {
            let [x, y, z, _] = Vertex::pack_normal(stored.normal);
            ([red, green, blue, opacity], [x, y, z, 0])
        }
        oof::Material::Texture(_) => ([255, 255, 255, opacity], Vertex::pack_normal(stored.normal)),
    };
    Vertex { color, normal, ..Vertex::new(stored.position, corner.uv, lightmap_uv) }
}

fn material_of(
    model: &oof::Model,
    part: &oof::Submodel,
    face: &oof::Face,
    textures: fn(Name) -> Source,
    materials: &mut Materials,
) -> MaterialId {
    let material = match face.material {
        oof::Material::Texture(index) => {
            materials.get(textures(model.textures[index].as_str().into()))
        }
        oof::Material::Colour(_) => Materials::WHITE,
    };
    let fades = face.corners.iter().any(|corner| part.vertices[corner.vertex].opacity < 1.0);
    match fades && !materials[material].is(Traits::TRANSLUCENT) {
        true => materials.get(Source::Blended(material)),
        false => material,
    }
}
