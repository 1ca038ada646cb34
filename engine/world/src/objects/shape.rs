//! A model as something to run into, with the points on it that guns and attachments use.

use std::sync::{Arc, OnceLock};

use adit_assets::GameData;
use adit_formats::model::{Material, Model, ModelPoint, Role};
use adit_formats::table::TextureFlags;
use adit_level::sweep::{Hit, Sweep};
use adit_level::{Handle, ObjectType};
use glam::{Affine3A, Mat3, Vec3};

use super::{Object, Pose, defaults};
use crate::World;
use crate::angles::looking;
use crate::space::mesh::{Mesh, Piece, Reach};

#[derive(Debug)]
pub(crate) struct Shape {
    pub(crate) model: Arc<Model>,
    /// By the model's texture index.
    is_solid: Vec<bool>,
    /// One for each submodel, built when first run into.
    meshes: OnceLock<Vec<Mesh>>,
}

impl Shape {
    pub(crate) fn new(data: &GameData, model: Arc<Model>) -> Self {
        let is_solid = |name: &String| {
            let texture = data.model_texture(name);
            !texture.page.flags.contains(TextureFlags::NOT_SOLID_ON_MODELS)
        };
        let is_solid = model.textures.iter().map(is_solid).collect();
        Self { is_solid, meshes: OnceLock::new(), model }
    }

    fn mesh(&self, index: usize) -> Mesh {
        let part = &self.model.submodels[index];
        let is_sprite =
            matches!(part.role(), Role::Glow { .. } | Role::Thruster { .. } | Role::Facing);
        if is_sprite || !self.model.is_drawn(index) {
            return Mesh::default();
        }
        let faces = part.faces.iter().filter(|face| match face.material {
            Material::Texture(texture) => self.is_solid.get(texture) != Some(&false),
            Material::Colour(_) => true,
        });
        let pieces = faces.flat_map(|face| {
            let corners = face.corners.iter().map(|corner| part.vertices[corner.vertex].position);
            Piece::cut(&corners.collect::<Vec<_>>(), 0)
        });
        Mesh::new(pieces.collect())
    }

    /// The first contact with the model, whose submodels `parts` places in the world.
    fn hit(&self, sweep: &Sweep, parts: impl Iterator<Item = Affine3A>) -> Option<Hit> {
        let build = || (0..self.model.submodels.len()).map(|index| self.mesh(index)).collect();
        let mut nearest: Option<Hit> = None;
        for (mesh, part) in self.meshes.get_or_init(build).iter().zip(parts) {
            let [start, end] = [sweep.start, sweep.end]
                .map(|point| part.matrix3.transpose() * (point - Vec3::from(part.translation)));
            let local = Sweep { start, end, radius: sweep.radius };
            mesh.near(&Reach::new(&local), |piece| {
                if let Some(hit) = piece.hit(&local)
                    && nearest.is_none_or(|other| hit.fraction < other.fraction)
                {
                    let normal = part.transform_vector3(hit.normal);
                    nearest = Some(Hit { normal, point: part.transform_point3(hit.point), ..hit });
                }
            });
        }
        nearest
    }
}

impl World {
    /// The first contact of a sweep with an object's model, or with its sphere if it has none.
    pub(crate) fn hit_object(&self, sweep: &Sweep, object: &Object) -> Option<Hit> {
        let is_round = matches!(object.object_type(), ObjectType::POWERUP | ObjectType::PLAYER);
        match &object.kind.shape {
            Some(shape) if !is_round => {
                let Pose { position, orientation } = object.pose;
                let to_world = Affine3A::from_mat3_translation(orientation, position);
                let parts = shape.model.pose(self.frame_of(object), self.time());
                shape.hit(sweep, parts.into_iter().map(|part| to_world * part))
            }
            _ if object.object_type() == ObjectType::DOOR => None,
            _ => {
                let both = Sweep { radius: sweep.radius + object.radius, ..*sweep };
                let hit = both.against_point(object.position())?;
                Some(Hit { point: hit.point + hit.normal * object.radius, ..hit })
            }
        }
    }

    /// The position and direction of one of an object's guns. If the object's model is not
    /// mounted, every gun is at its centre and points forward.
    pub fn gun(&self, handle: Handle, index: usize) -> Option<(Vec3, Vec3)> {
        let object = self.object(handle)?;
        let local = match &object.kind.shape {
            Some(shape) => self.posed(object, shape, shape.model.guns.get(index)?, Vec3::Y),
            None if handle == self.player.ship => {
                Pose::new(*defaults::SHIP_GUNS.get(index)?, Mat3::IDENTITY)
            }
            None => Pose::IDENTITY,
        };
        let Pose { position, orientation } = object.pose.carrying(local);
        Some((position, orientation.z_axis))
    }

    /// One of an object's attachment points, in the object's own space, if it has a model.
    pub(crate) fn attachment_point(&self, object: &Object, index: usize) -> Option<Pose> {
        let shape = object.kind.shape.as_ref()?;
        let attachment = shape.model.attachments.get(index)?;
        Some(self.posed(object, shape, &attachment.point, attachment.up.unwrap_or(Vec3::Y)))
    }

    fn posed(&self, object: &Object, shape: &Shape, point: &ModelPoint, up: Vec3) -> Pose {
        let parts = shape.model.pose(self.frame_of(object), self.time());
        let part = parts.get(point.submodel).unwrap_or(&Affine3A::IDENTITY);
        let facing = looking(part.transform_vector3(point.direction), part.transform_vector3(up));
        Pose::new(part.transform_point3(point.position), facing)
    }
}
