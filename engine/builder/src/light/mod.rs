//! Baking light: direct light with shadows, then one bounce and ambient light gathered by rays.

mod patch;
mod sheet;
mod source;
mod stage;
mod tracer;
mod volume;

use adit_level::{
    FaceFlags, Level, LightmapPage, LightmapPatch, LitModelFace, Specular, SpecularLight,
};
use glam::{UVec2, Vec3};
use rayon::prelude::*;

use self::patch::{BORDER, PAGE_SIZE};
use self::sheet::{Owner, Sheet};
pub use self::source::Light;
use self::stage::Stage;
use crate::builder::Builder;
use crate::error::Error;
use crate::surface::Surface;

/// How light is baked. Lamps come from [`Builder::light`] and from glowing materials.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Lighting {
    /// World units per lightmap texel. Faces too large for a page get more.
    pub spacing: u8,
    /// Light that reaches every indoor surface, less in corners.
    pub ambient: Vec3,
    /// Rays per texel for bounced light and dark corners. With 0, ambient light is even.
    pub rays: u32,
    /// The direction in which the sun stands.
    pub towards_sun: Vec3,
    /// The light on a surface that faces the sun.
    pub sun: Vec3,
    /// The light on level ground from the rest of the sky.
    pub sky: Vec3,
}

impl Default for Lighting {
    fn default() -> Self {
        Self {
            spacing: 4,
            ambient: Vec3::splat(0.1),
            rays: 0,
            towards_sun: Vec3::new(0.5, 0.7, 0.3),
            sun: Vec3::splat(0.7),
            sky: Vec3::new(0.2, 0.25, 0.3),
        }
    }
}

/// Lights `level`, whose faces came from `surfaces`.
pub(crate) fn bake(
    level: &mut Level,
    builder: &Builder,
    surfaces: &[Vec<&Surface>],
    lighting: &Lighting,
) -> Result<(), Error> {
    let models = sheet::model_faces(level, builder);
    let sheets = sheet::sheets(level, surfaces, &models, lighting.spacing);
    if sheets.len() >= usize::from(u16::MAX) {
        return Err(Error::TooMany("lightmap patches"));
    }
    let stage = Stage::new(level, builder, surfaces, lighting);
    let direct: Vec<_> = sheets.par_iter().map(|sheet| sheet.direct_light(&stage)).collect();
    let lit_faces = sheet::LitFaces::new(&stage, &sheets, &direct);
    let texels: Vec<_> = sheets
        .par_iter()
        .zip(&direct)
        .map(|(sheet, direct)| sheet.texels(&stage, direct, &lit_faces))
        .collect();
    let grids: Vec<_> = (0..surfaces.len())
        .into_par_iter()
        .map(|room| volume::light_grid(&stage, room, &level.rooms[room], &builder.drafts[room]))
        .collect();
    let ground = stage.has_outdoors().then(|| volume::ground_light(&stage));
    let highlights = highlights(&stage, level, surfaces);

    for ((_, room), grid) in level.rooms.iter_mut().zip(grids) {
        room.light_grid = grid;
    }
    if let Some((light, sunlight)) = ground {
        (level.terrain.light, level.terrain.sunlight) = (light, sunlight);
    }
    for (room, face, specular) in highlights {
        level.rooms[room].faces[face].specular = Some(Box::new(specular));
    }
    for (object, submodels) in &builder.models {
        level.objects[*object].lightmaps = Some(
            submodels.iter().map(|faces| vec![LitModelFace::default(); faces.len()]).collect(),
        );
    }
    let places = patch::pack(&sheets.iter().map(|sheet| sheet.patch.size).collect::<Vec<_>>());
    for ((sheet, texels), (page, corner)) in sheets.iter().zip(texels).zip(places) {
        store_texels(level, sheet, &texels, page, corner);
        attach_patch(level, sheet, page, corner);
    }
    Ok(())
}

fn store_texels(level: &mut Level, sheet: &Sheet, texels: &[u16], page: usize, corner: UVec2) {
    let pages = &mut level.lightmaps.pages;
    while pages.len() <= page {
        pages.push(LightmapPage {
            width: PAGE_SIZE as u16,
            height: PAGE_SIZE as u16,
            texels: vec![0; (PAGE_SIZE * PAGE_SIZE) as usize],
        });
    }
    for (texel, &value) in sheet.patch.texels().map(|texel| texel + corner).zip(texels) {
        pages[page].texels[(texel.y * PAGE_SIZE + texel.x) as usize] = value;
    }
}

fn attach_patch(level: &mut Level, sheet: &Sheet, page: usize, corner: UVec2) {
    let (patch, number) = (&sheet.patch, level.lightmaps.patches.len() as u16);
    let ([x, y], [width, height]) =
        ((corner + BORDER).as_u16vec2().into(), (patch.size - 2 * BORDER).as_u16vec2().into());
    let (top_left, normal) = (patch.top_left.as_vec3(), patch.normal.as_vec3());
    level.lightmaps.patches.push(LightmapPatch {
        page: page as u16,
        width,
        height,
        owner: sheet.kind,
        x,
        y,
        spacing: [patch.spacing; 2],
        top_left,
        normal,
    });
    let on_page = |point| (patch.locate(point) + corner.as_vec2()) / PAGE_SIZE as f32;
    for (owner, polygon) in &sheet.faces {
        match *owner {
            Owner::Room { room, face } => {
                let adit_level::Room { faces, vertices, .. } = &mut level.rooms[room];
                faces[face].lightmap = Some(number);
                faces[face].flags |= FaceFlags::LIGHTMAP;
                for corner in &mut faces[face].corners {
                    corner.lightmap_uv = on_page(vertices[usize::from(corner.vertex)].as_dvec3());
                }
            }
            Owner::Model { object, submodel, face } => {
                let uvs = polygon.corners.iter().copied().map(on_page).collect();
                if let Some(submodels) = &mut level.objects[object].lightmaps {
                    submodels[submodel][face] = LitModelFace {
                        patch: number,
                        right: patch.right.as_vec3(),
                        up: patch.up.as_vec3(),
                        uvs,
                    };
                }
            }
        }
    }
}

/// The four strongest lamps in sight of each shiny face.
fn highlights(
    stage: &Stage,
    level: &Level,
    surfaces: &[Vec<&Surface>],
) -> Vec<(usize, usize, Specular)> {
    const SOURCES: usize = 4;
    let indoors = surfaces.iter().enumerate().filter(|&(room, _)| !level.rooms[room].is_external());
    let faces = indoors.flat_map(|(room, faces)| {
        faces.iter().enumerate().map(move |(face, surface)| (room, face, *surface))
    });
    let shiny =
        faces.filter(|(.., surface)| surface.material.shiny && surface.material.lightmapped);
    let specular = shiny.map(|(room, face, Surface { polygon, .. })| {
        let normal = polygon.plane.normal.as_vec3();
        let point = polygon.centre().as_vec3() + normal * source::CLEARANCE;
        let lamps = stage.lamps_for(Some(room), polygon.bounds());
        let mut seen: Vec<_> = lamps
            .iter()
            .map(|lamp| (stage.lamplight(lamp, point, Some(normal)), lamp.position))
            .collect();
        seen.sort_by(|a, b| b.0.element_sum().total_cmp(&a.0.element_sum()));
        seen.resize(SOURCES, (Vec3::ZERO, point));
        let source = |(light, position): (Vec3, Vec3)| SpecularLight {
            position,
            color: fifteen_bits(light / light.max_element().max(source::FAINTEST)),
        };
        (
            room,
            face,
            Specular { kind: 1, lights: seen.into_iter().map(source).collect(), normals: None },
        )
    });
    specular.collect()
}

/// Bends light above the knee towards 1, since a lightmap holds nothing brighter.
fn exposed(light: Vec3) -> Vec3 {
    const KNEE: f32 = 0.7;
    light.map(|value| {
        if value <= KNEE {
            value
        } else {
            1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (value + 1.0 - 2.0 * KNEE)
        }
    })
}

fn fifteen_bits(colour: Vec3) -> u16 {
    let steps = (colour.clamp(Vec3::ZERO, Vec3::ONE) * 31.0).round().as_u16vec3();
    steps.x << 10 | steps.y << 5 | steps.z
}
