//! Faces that share a patch, and the light on its texels.

use std::collections::HashMap;

use adit_level::{Level, PatchOwner};
use glam::{UVec2, Vec3, vec3};

use super::patch::Patch;
use super::stage::{Space, Stage};
use super::{exposed, fifteen_bits};
use crate::builder::Builder;
use crate::math::{Bounds, sin_cos};
use crate::polygon::Polygon;
use crate::surface::Surface;

/// Walls nearer than this hold back some of the ambient light.
const CORNER_REACH: f32 = 24.0;
/// The share of the sky's light that comes back up from the ground.
const GROUND_REFLECTANCE: f32 = 0.4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Owner {
    Room { room: usize, face: usize },
    Model { object: usize, submodel: usize, face: usize },
}

/// Faces that touch in one plane. They share a patch, so that no seam shows between them.
pub(super) struct Sheet<'a> {
    pub faces: Vec<(Owner, &'a Polygon)>,
    pub patch: Patch<'a>,
    pub kind: PatchOwner,
    space: Space,
    glows: bool,
}

/// The point at which each texel is measured and the direct light there, unless it is never seen.
pub(super) type Direct = Vec<Option<(Vec3, Vec3)>>;

/// The faces of each lightmapped object, where they are in the world.
pub(super) fn model_faces(level: &Level, builder: &Builder) -> Vec<(usize, Vec<(Owner, Polygon)>)> {
    let models = builder.models.iter().map(|&(object, ref submodels)| {
        let placed = &level.objects[object];
        let numbered = submodels.iter().enumerate().flat_map(|(submodel, faces)| {
            faces.iter().enumerate().map(move |(face, corners)| (submodel, face, corners))
        });
        let faces = numbered.filter_map(|(submodel, face, corners)| {
            let corners = corners.iter().map(|&corner| {
                placed.orientation.as_dmat3() * corner.as_dvec3() + placed.position.as_dvec3()
            });
            Some((Owner::Model { object, submodel, face }, Polygon::new(corners.collect())?))
        });
        (object, faces.collect())
    });
    models.collect()
}

pub(super) fn sheets<'a>(
    level: &Level,
    surfaces: &[Vec<&'a Surface>],
    models: &'a [(usize, Vec<(Owner, Polygon)>)],
    spacing: u8,
) -> Vec<Sheet<'a>> {
    let mut sheets = Vec::new();
    let mut add = |faces: Vec<(Owner, &'a Polygon)>, kind, space, glows| {
        for faces in touching_groups(faces) {
            // One colour needs no detail.
            let patch = Patch::over(
                faces.iter().map(|(_, polygon)| *polygon).collect(),
                if glows { spacing.saturating_mul(4) } else { spacing },
            );
            sheets.push(Sheet { faces, patch, kind, space, glows });
        }
    };
    for (room, faces) in surfaces.iter().enumerate() {
        let (kind, space) = if level.rooms[room].is_external() {
            (PatchOwner::EXTERNAL_ROOM, None)
        } else {
            (PatchOwner::ROOM, Some(room))
        };
        for glows in [false, true] {
            let lit = faces.iter().enumerate().filter(|(_, Surface { material, .. })| {
                material.lightmapped && (material.glow != Vec3::ZERO) == glows
            });
            add(
                lit.map(|(face, surface)| (Owner::Room { room, face }, &surface.polygon)).collect(),
                kind,
                space,
                glows,
            );
        }
    }
    for (object, faces) in models {
        let space = level.objects[*object].location.room();
        let kind =
            if space.is_some() { PatchOwner::ROOM_OBJECT } else { PatchOwner::TERRAIN_OBJECT };
        add(faces.iter().map(|(owner, polygon)| (*owner, polygon)).collect(), kind, space, false);
    }
    sheets
}

fn touching_groups(mut faces: Vec<(Owner, &Polygon)>) -> Vec<Vec<(Owner, &Polygon)>> {
    let mut groups = Vec::new();
    while let Some(first) = faces.pop() {
        let (mut group, mut visited) = (vec![first], 0);
        while let Some(&(_, member)) = group.get(visited) {
            let bounds = member.bounds();
            group.extend(faces.extract_if(.., |(_, other)| {
                other.is_flush_with(first.1) && other.bounds().touches(&bounds)
            }));
            visited += 1;
        }
        groups.push(group);
    }
    groups
}

/// The direct light on each face that a ray can meet.
pub(super) struct LitFaces<'a>(Vec<Option<(&'a Patch<'a>, &'a Direct)>>);

impl<'a> LitFaces<'a> {
    pub(super) fn new(stage: &Stage, sheets: &'a [Sheet], direct: &'a [Direct]) -> Self {
        let owners = sheets.iter().zip(direct).flat_map(|(sheet, direct)| {
            sheet.faces.iter().map(move |(owner, _)| (*owner, (&sheet.patch, direct)))
        });
        let by_owner: HashMap<_, _> = owners.collect();
        Self(
            stage
                .faces
                .iter()
                .map(|&(room, face, _)| by_owner.get(&Owner::Room { room, face }).copied())
                .collect(),
        )
    }

    fn light_at(&self, face: usize, point: Vec3) -> Option<Vec3> {
        let (patch, direct) = self.0[face]?;
        direct[patch.index(patch.locate(point.as_dvec3()).as_uvec2())]
            .map(|(_, light)| exposed(light))
    }
}

impl Sheet<'_> {
    pub(super) fn direct_light(&self, stage: &Stage) -> Direct {
        if self.glows {
            return self.patch.texels().map(|_| None).collect();
        }
        let normal = self.patch.normal.as_vec3();
        let mut lamps = stage.lamps_for(
            self.space,
            Bounds::of(self.faces.iter().flat_map(|(_, polygon)| polygon.corners.iter().copied())),
        );
        lamps.retain(|lamp| self.faces[0].1.plane.distance(lamp.position.as_dvec3()) > 0.1);
        self.patch
            .texels()
            .map(|texel| {
                self.patch
                    .probe(texel)
                    .map(|point| (point, stage.direct(&lamps, point, Some(normal))))
            })
            .collect()
    }

    /// The finished texels, row by row.
    pub(super) fn texels(&self, stage: &Stage, direct: &Direct, lit_faces: &LitFaces) -> Vec<u16> {
        if self.glows {
            return vec![adit_level::LightmapPage::IN_USE | fifteen_bits(Vec3::ONE); direct.len()];
        }
        let fans = self.fans(stage.lighting.rays);
        let gather = |(texel, direct): (UVec2, &Option<(Vec3, Vec3)>)| {
            Some(self.gathered(
                stage,
                lit_faces,
                direct.as_ref()?.0,
                &fans[(texel.y % 3 * 3 + texel.x % 3) as usize],
            ))
        };
        let gathered: Vec<Option<Vec3>> = self.patch.texels().zip(direct).map(gather).collect();
        let texel = |(texel, direct): (UVec2, &Option<(Vec3, Vec3)>)| {
            direct.map_or(0, |(_, light)| {
                adit_level::LightmapPage::IN_USE
                    | fifteen_bits(exposed(light + self.patch.smoothed(&gathered, texel)))
            })
        };
        self.patch.texels().zip(direct).map(texel).collect()
    }

    /// Nine sets of directions, one for each texel of a three by three block. Smoothing the block
    /// then gives every texel the same nine times `rays` directions, and so no noise.
    fn fans(&self, rays: u32) -> [Vec<Vec3>; 9] {
        const GOLDEN_ANGLE: f32 = 137.507_76;
        let axes = glam::Mat3::from_cols(
            self.patch.right.as_vec3(),
            self.patch.up.as_vec3(),
            self.patch.normal.as_vec3(),
        );
        let direction = |index: u32| {
            let ((sine, cosine), spread) =
                (sin_cos(GOLDEN_ANGLE * index as f32), (index as f32 + 0.5) / (9 * rays) as f32);
            axes * vec3(sine * spread.sqrt(), cosine * spread.sqrt(), (1.0 - spread).sqrt())
        };
        std::array::from_fn(|set| (0..rays).map(|ray| direction(ray * 9 + set as u32)).collect())
    }

    /// Ambient, sky and bounced light.
    fn gathered(
        &self,
        stage: &Stage,
        lit_faces: &LitFaces,
        point: Vec3,
        directions: &[Vec3],
    ) -> Vec3 {
        let ambient = stage.ambient(self.space);
        let along = |&direction: &Vec3| {
            let Some(hit) = stage.tracer.nearest(point, direction) else {
                return stage.lighting.sky
                    * if direction.y < 0.0 { GROUND_REFLECTANCE } else { 1.0 };
            };
            let surface = stage.faces[hit.owner].2;
            let is_front = surface.polygon.plane.normal.as_vec3().dot(direction) < 0.0;
            let lit = lit_faces
                .light_at(hit.owner, point + direction * hit.distance)
                .filter(|_| is_front);
            lit.unwrap_or_default() * surface.material.reflectance
                + ambient * (0.25 + hit.distance / CORNER_REACH).min(1.0)
        };
        if directions.is_empty() {
            ambient
        } else {
            directions.iter().map(along).sum::<Vec3>() / directions.len() as f32
        }
    }
}
