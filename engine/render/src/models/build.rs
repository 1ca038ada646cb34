//! Gathers polygons into a model on the GPU.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use adit_formats::model as oof;
use adit_scene::Object;
use glam::{Affine3A, Vec3};

use crate::Result;
use crate::gpu::Gpu;
use crate::gpu::buffers::StaticMesh;
use crate::gpu::layout::{Vertex, fan};
use crate::materials::{MaterialId, Materials, Traits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Coverage {
    Solid,
    Holes,
    Blended,
}

/// The triangles of a model that one draw call can show.
pub(crate) struct Part {
    pub(crate) coverage: Coverage,
    pub(crate) array: usize,
    pub(crate) indices: Range<u32>,
}

/// How a model moves.
#[derive(Default)]
pub(crate) enum Rig {
    #[default]
    Rigid,
    /// Rolls up to this height as the frame goes from 0 to 1.
    Shutter(f32),
    Keyed(Arc<oof::Model>),
}

/// A submodel that is drawn as a sprite.
#[derive(Clone, Copy)]
pub(crate) struct Ornament {
    pub(crate) submodel: usize,
    pub(crate) half_width: f32,
    pub(crate) material: MaterialId,
    /// The colour of a glow, and the direction in which a ship's thrust stretches it.
    pub(crate) glow: Option<(Vec3, Vec3)>,
}

pub(crate) struct Model {
    pub(crate) mesh: StaticMesh,
    pub(crate) parts: Vec<Part>,
    pub(crate) materials: Vec<MaterialId>,
    pub(crate) ornaments: Vec<Ornament>,
    pub(crate) rig: Rig,
    /// Nothing of it is ever further from its origin.
    pub(crate) radius: f32,
    /// The frame at which a door is open.
    pub(crate) end_frame: f32,
}

impl Model {
    /// Where each submodel is.
    pub(crate) fn pose(&self, object: &Object, frame: f32, time: f32) -> Vec<Affine3A> {
        match &self.rig {
            Rig::Rigid => vec![Affine3A::IDENTITY],
            Rig::Shutter(top) => {
                let squeeze = Affine3A::from_scale(Vec3::new(1.0, 1.0 - frame, 1.0));
                vec![Affine3A::from_translation(Vec3::Y * top * frame) * squeeze]
            }
            Rig::Keyed(model) => match object.part.filter(|&part| part < model.submodels.len()) {
                Some(part) => {
                    // The other submodels shrink to nothing.
                    let mut pose = vec![Affine3A::ZERO; model.submodels.len()];
                    pose[part] = Affine3A::IDENTITY;
                    pose
                }
                None => model.pose_aiming(frame, time, &object.turrets),
            },
        }
    }
}

#[derive(Default)]
pub(super) struct ModelBuilder {
    vertices: Vec<Vertex>,
    triangles: BTreeMap<(Coverage, usize), Vec<[u32; 3]>>,
    materials: BTreeSet<MaterialId>,
    pub(super) ornaments: Vec<Ornament>,
    pub(super) rig: Rig,
}

impl ModelBuilder {
    pub(super) fn polygon(
        &mut self,
        materials: &Materials,
        material: MaterialId,
        corners: impl IntoIterator<Item = Vertex>,
    ) {
        let first = self.vertices.len();
        self.vertices.extend(corners.into_iter().map(|corner| Vertex { material, ..corner }));
        let look = materials[material];
        let coverage = match (look.is(Traits::TRANSLUCENT), look.is(Traits::HAS_HOLES)) {
            (true, _) => Coverage::Blended,
            (_, true) => Coverage::Holes,
            _ => Coverage::Solid,
        };
        let triangles = fan(first as u32, (self.vertices.len() - first) as u32);
        self.triangles.entry((coverage, look.slot.array)).or_default().extend(triangles);
        self.materials.insert(material);
    }

    /// Uploads the model. Without a `radius`, its vertices are taken to stay where they are.
    pub(super) fn finish(self, gpu: &Gpu, radius: Option<f32>) -> Result<Model> {
        let (mut triangles, mut parts) = (Vec::new(), Vec::new());
        for ((coverage, array), batch) in self.triangles {
            let first = 3 * triangles.len() as u32;
            triangles.extend(batch);
            parts.push(Part { coverage, array, indices: first..3 * triangles.len() as u32 });
        }
        let farthest = || self.vertices.iter().map(|v| v.position.length()).fold(0.0, f32::max);
        let glow = self.ornaments.iter().map(|ornament| ornament.half_width).fold(0.0, f32::max);
        Ok(Model {
            mesh: StaticMesh::new(gpu, &self.vertices, &triangles)?,
            parts,
            materials: self.materials.into_iter().collect(),
            radius: radius.unwrap_or_else(farthest) + glow,
            end_frame: if let Rig::Keyed(model) = &self.rig { model.end_frame() } else { 1.0 },
            ornaments: self.ornaments,
            rig: self.rig,
        })
    }
}
