//! A model as something to run into, with the points on it that guns and attachments use.

use std::sync::{Arc, OnceLock};

use adit_assets::GameData;
use adit_formats::model::{Material, Model, ModelPoint, Role};
use adit_formats::table::TextureFlags;
use adit_level::sweep::{Hit, Sweep};
use adit_level::{Bounds, Handle, ObjectType};
use glam::{Affine3A, Vec3};

use super::{Object, Pose, defaults};
use crate::World;
use crate::angles::looking;
use crate::space::mesh::{Mesh, Piece, Reach, Sides, is_sane};

const MOST_FEET: usize = 16;
/// The sphere around all of a model's frames is measured at this many, evenly spread.
const MEASURED_FRAMES: u8 = 16;

#[derive(Debug)]
pub(crate) struct Shape {
    pub(crate) model: Arc<Model>,
    /// By the model's texture index.
    is_solid: Vec<bool>,
    /// One for each submodel, built when first run into.
    meshes: OnceLock<Vec<Mesh>>,
    wall_sphere: OnceLock<(Vec3, f32)>,
    reach_sphere: OnceLock<(Vec3, f32)>,
    /// Its ground points at rest.
    pub(crate) feet: Vec<Vec3>,
}

impl Shape {
    pub(crate) fn new(data: &GameData, model: Arc<Model>) -> Self {
        let is_solid = |name: &String| {
            let texture = data.model_texture(name);
            !texture.page.flags.contains(TextureFlags::NOT_SOLID_ON_MODELS)
        };
        let is_solid = model.textures.iter().map(is_solid).collect();
        let at_rest = |foot: &ModelPoint| {
            model.place(foot.submodel, 0.0, 0.0, &[]).transform_point3(foot.position)
        };
        let feet = model.ground_points.iter().take(MOST_FEET).map(at_rest).collect();
        let [wall_sphere, reach_sphere] = Default::default();
        Self { is_solid, meshes: OnceLock::new(), wall_sphere, reach_sphere, feet, model }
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
            Material::Colour(_) => false,
        });
        let pieces = faces.flat_map(|face| {
            let corners = face.corners.iter().map(|corner| part.vertices[corner.vertex].position);
            Piece::cut(&corners.collect::<Vec<_>>(), 0)
        });
        Mesh::new(pieces.collect())
    }

    /// The middle of the model's box over some frames, and how far its farthest vertex is from there.
    fn measure(&self, frames: impl Iterator<Item = f32>) -> (Vec3, f32) {
        let parts = frames.flat_map(|at| self.model.submodels.iter().zip(self.model.pose(at, 0.0)));
        let points: Vec<Vec3> = parts
            .flat_map(|(part, at)| {
                part.vertices.iter().map(move |v| at.transform_point3(v.position))
            })
            .filter(|&point| is_sane(point))
            .collect();
        let Bounds { min, max } = Bounds::around(points.iter().copied());
        let center = if points.is_empty() { Vec3::ZERO } else { min.midpoint(max) };
        (center, points.iter().map(|point| point.distance(center)).fold(0.0, f32::max))
    }

    /// The first contact with the model, whose submodels `parts` places in the world.
    fn hit(
        &self,
        sweep: &Sweep,
        sides: Sides,
        parts: impl Iterator<Item = Affine3A>,
    ) -> Option<Hit> {
        let build = || (0..self.model.submodels.len()).map(|index| self.mesh(index)).collect();
        let mut nearest: Option<Hit> = None;
        for (mesh, part) in self.meshes.get_or_init(build).iter().zip(parts) {
            let [start, end] = [sweep.start, sweep.end]
                .map(|point| part.matrix3.transpose() * (point - Vec3::from(part.translation)));
            let local = Sweep { start, end, radius: sweep.radius };
            mesh.near(&Reach::new(&local), |piece| {
                let behind = || (sides == Sides::Both).then(|| piece.hit_from_behind(&local))?;
                if let Some(hit) = piece.hit(&local).or_else(behind)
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

pub(crate) fn hit_sphere(sweep: &Sweep, object: &Object) -> Option<Hit> {
    let both = Sweep { radius: sweep.radius + object.radius, ..*sweep };
    let hit = both.against_point(object.position())?;
    Some(Hit { point: hit.point + hit.normal * object.radius, ..hit })
}

impl World {
    /// The first contact of a sweep with an object. Ships and powerups count as spheres.
    pub(crate) fn hit_object(&self, sweep: &Sweep, object: &Object) -> Option<Hit> {
        if object.is_round() { hit_sphere(sweep, object) } else { self.hit_model(sweep, object) }
    }

    /// The first contact of a sweep with an object's model, or with its sphere if it has none.
    pub(crate) fn hit_model(&self, sweep: &Sweep, object: &Object) -> Option<Hit> {
        self.hit_sides(sweep, object, Sides::Front)
    }

    pub(crate) fn hit_sides(&self, sweep: &Sweep, object: &Object, sides: Sides) -> Option<Hit> {
        match &object.kind.shape {
            Some(shape) => {
                let Pose { position, orientation } = object.pose;
                let to_world = Affine3A::from_mat3_translation(orientation, position);
                shape.hit(sweep, sides, self.parts(object).into_iter().map(|part| to_world * part))
            }
            None if object.object_type() == ObjectType::DOOR => None,
            None => hit_sphere(sweep, object),
        }
    }

    /// Where each of an object's submodels is now, in the object's own space.
    pub(crate) fn parts(&self, object: &Object) -> Vec<Affine3A> {
        let pose = |shape: &Shape| {
            shape.model.pose_aiming(self.frame_of(object), self.time(), &object.turrets())
        };
        object.kind.shape.as_ref().map(pose).unwrap_or_default()
    }

    /// The centre and radius of the sphere that fits an object's model at rest.
    pub(crate) fn wall_sphere(&self, object: &Object) -> (Vec3, f32) {
        let measured =
            |shape: &Shape| *shape.wall_sphere.get_or_init(|| shape.measure([0.0].into_iter()));
        let (center, radius) =
            object.kind.shape.as_ref().map_or((Vec3::ZERO, object.radius), measured);
        (object.position() + object.orientation() * center, radius)
    }

    /// The centre and radius of the sphere that fits an object's model in all of its frames.
    pub(crate) fn reach_sphere(&self, object: &Object) -> (Vec3, f32) {
        let measure = |shape: &Shape| {
            let stride = shape.model.end_frame() / f32::from(MEASURED_FRAMES);
            let count = if stride > 0.0 { MEASURED_FRAMES } else { 0 };
            shape.measure((0..=count).map(|at| f32::from(at) * stride))
        };
        let (center, radius) = match &object.kind.shape {
            Some(shape) if object.is_body() => *shape.reach_sphere.get_or_init(|| measure(shape)),
            _ => (Vec3::ZERO, object.radius),
        };
        (object.position() + object.orientation() * center, radius.min(object.radius))
    }

    /// The position and direction of one of an object's guns. If the object's model is not
    /// mounted, every gun is at its centre and points forward.
    pub fn gun(&self, handle: Handle, index: usize) -> Option<(Vec3, Vec3)> {
        let object = self.object(handle)?;
        let local = match &object.kind.shape {
            Some(shape) => self.posed(object, shape, shape.model.guns.get(index)?, Vec3::Y),
            None if handle == self.player.ship => {
                let place = *defaults::SHIP_GUNS.get(index)?;
                Pose::new(place, looking(Vec3::Z * place.z, Vec3::Y))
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
        let part = shape.model.place(
            point.submodel,
            self.frame_of(object),
            self.time(),
            &object.turrets(),
        );
        let facing = looking(part.transform_vector3(point.direction), part.transform_vector3(up));
        Pose::new(part.transform_point3(point.position), facing)
    }
}
