//! Pictures of a model by itself.

use std::sync::Arc;

use adit_assets::GameData;
use adit_formats::model::Model;
use adit_level::Bounds;
use adit_pof::bsp::Surface;
use adit_render::{Image, Mesh, Paint, Renderer, Shading};
use adit_scene::{Camera, Line, Look, Object, Scene, orientation};
use adit_vfs::File;
use anyhow::{Context, Result, bail, ensure};
use glam::{Mat3, Vec2, Vec3, Vec4};

use super::LazyGpu;
use super::shot::{Shot, Viewpoint, camera_at};
use crate::source::{Mounts, page_model};

const BACKGROUND: Vec3 = Vec3::new(0.07, 0.08, 0.1);
/// The default view is from ahead, to one side and above: heading and pitch.
const THREE_QUARTERS: (f32, f32) = (215.0, 25.0);
/// The share of the picture that the model fills.
const FILL: f32 = 0.9;
/// FreeSpace models span metres to tens of kilometres. Scaled to this radius, all keep the
/// precision of the depth buffer.
const POF_RADIUS: f32 = 10.0;
const SHIELD: Vec4 = Vec4::new(0.2, 0.5, 1.0, 0.25);
const SHIELD_EDGE: Vec4 = Vec4::new(0.4, 0.8, 1.0, 0.8);

pub(crate) struct ModelView {
    pub(crate) renderer: Renderer,
    name: String,
    look: Look,
    /// Points that the default view must show.
    outline: Vec<Vec3>,
    /// The factor by which it has been scaled.
    scale: f32,
    shield: Vec<[Vec3; 3]>,
    /// The user has been told why faces are not drawn.
    skips_faces: bool,
}

impl ModelView {
    fn new(
        gpu: &LazyGpu,
        data: Arc<GameData>,
        name: &str,
        look: Look,
        outline: Vec<Vec3>,
    ) -> Result<Self> {
        let renderer = Renderer::new(gpu.get()?, Arc::default(), data)?;
        Ok(Self {
            renderer,
            name: name.to_owned(),
            look,
            outline,
            scale: 1.0,
            shield: Vec::new(),
            skips_faces: false,
        })
    }

    pub(super) fn of_oof(gpu: &LazyGpu, mounts: &Mounts, file: &File) -> Result<Self> {
        let model = Arc::new(file.parse(Model::parse)?);
        let (name, data) = (file.name(), Arc::new(mounts.data_around(file)));
        let is_skipped = |index: usize| {
            let part = &model.submodels[index];
            let mut above = std::iter::successors(part.parent, |&at| model.submodels[at].parent);
            !part.faces.is_empty() && above.any(|at| model.submodels[at].faces.is_empty())
        };
        let skips_faces = (0..model.submodels.len()).any(is_skipped);
        if skips_faces {
            log::warn!(
                "{file}: faces lie under a submodel that has none, so the game skips them, as Adit does"
            );
        }
        let mut view = Self::new(gpu, data, name, Look::Model(name.into()), outline_of(&model))?;
        view.skips_faces = skips_faces;
        view.renderer.add_oof(name, &model)?;
        Ok(view)
    }

    /// The model of the ship, object, door or weapon page with this name, if there is one.
    pub(super) fn of_page(gpu: &LazyGpu, data: &Arc<GameData>, name: &str) -> Result<Option<Self>> {
        let Some((look, model)) = page_model(data, name)? else { return Ok(None) };
        Self::new(gpu, data.clone(), name, look, outline_of(&model)).map(Some)
    }

    pub(super) fn of_pof(gpu: &LazyGpu, mounts: &Mounts, file: &File) -> Result<Self> {
        let model = file.parse(adit_pof::Model::parse)?;
        let triangles = model.posed_triangles(0);
        let bounds = Bounds::around(triangles.iter().flat_map(|triangle| triangle.positions));
        let scale = Some(2.0 * POF_RADIUS / bounds.size().length())
            .filter(|s| s.is_normal())
            .unwrap_or(1.0);
        let textures: Vec<_> =
            model.textures().iter().map(|name| Paint::Texture(name.to_string().into())).collect();
        let mut hull = Mesh::default();
        for triangle in &triangles {
            let paint = match triangle.surface {
                Surface::Texture(index) => {
                    textures.get(index as usize).cloned().unwrap_or(Paint::Color(Vec4::ONE))
                }
                Surface::Colour([r, g, b, _]) => {
                    Paint::Color((Vec3::new(r.into(), g.into(), b.into()) / 255.0).extend(1.0))
                }
            };
            hull.push(triangle.positions.map(|point| point * scale), triangle.uvs, paint);
        }
        let data = Arc::new(mounts.data_around(file));
        let mut view =
            Self::new(gpu, data, file.name(), Look::Model("hull".into()), hull.points().collect())?;
        view.renderer.add_model("hull", &hull)?;
        view.scale = scale;
        let shield = model.shield().into_iter().flat_map(|shield| shield.all_corners());
        let scaled = shield.map(|corners| corners.map(|point| point * scale));
        view.shield =
            scaled.filter(|corners| corners.iter().all(|point| point.is_finite())).collect();
        let mut mesh = Mesh::default();
        view.shield
            .iter()
            .for_each(|&corners| mesh.push(corners, [Vec2::ZERO; 3], Paint::Color(SHIELD)));
        view.renderer.add_model("shield", &mesh)?;
        Ok(view)
    }

    pub(super) fn picture(&mut self, shot: &Shot, alter: impl FnOnce(&mut Scene)) -> Result<Image> {
        ensure!(
            shot.settings.shading != Shading::Wireframe,
            "the wireframe view shows rooms, and {} is a model",
            self.name
        );
        if shot.shield && self.shield.is_empty() {
            log::warn!("{} has no shield to draw", self.name);
        }
        let shield = if shot.shield { &self.shield[..] } else { &[] };
        let mut scene = Scene::new(self.camera(shot, shield.as_flattened())?);
        scene.time = shot.time;
        let at_origin = |look| Object::new(look, Vec3::ZERO, Mat3::IDENTITY, None);
        scene.objects.push(at_origin(self.look.clone()));
        scene.objects.extend(shield.first().map(|_| at_origin(Look::Model("shield".into()))));
        let eye = scene.camera.position;
        let near_side = shield.iter().filter(|&&[a, b, c]| (b - a).cross(c - b).dot(eye - a) > 0.0);
        for ends in near_side.flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]) {
            let mut edge = Line::new(ends, SHIELD_EDGE);
            edge.on_top = true;
            scene.lines.push(edge);
        }
        alter(&mut scene);

        let mut settings = shot.settings.clone();
        (settings.outdoors, settings.background, settings.view_distance) =
            (false, BACKGROUND, f32::MAX);
        self.renderer
            .capture(&scene, &settings, shot.frame_size())
            .with_context(|| self.name.clone())
    }

    fn camera(&self, shot: &Shot, shield: &[Vec3]) -> Result<Camera> {
        let (heading, pitch) = THREE_QUARTERS;
        let mut camera = Camera::new(Vec3::ZERO, orientation(heading, pitch, 0.0), None);
        camera.field_of_view = shot.field_of_view;
        match shot.viewpoint {
            Viewpoint::Start(_) => bail!("{} is a model, which has no player starts", self.name),
            Viewpoint::Room(_) | Viewpoint::Face(..) => {
                bail!("{} is a model, which has no rooms", self.name)
            }
            Viewpoint::Camera(numbers, room) => {
                ensure!(room.is_none(), "{} is a model, which has no rooms", self.name);
                let given = camera_at(numbers);
                (camera.position, camera.orientation) =
                    (given.position * self.scale, given.orientation);
            }
            Viewpoint::Default if self.outline.is_empty() && self.skips_faces => {}
            Viewpoint::Default if self.outline.is_empty() => {
                log::warn!("{} has no faces that are drawn", self.name)
            }
            Viewpoint::Default => {
                let points = self
                    .outline
                    .iter()
                    .chain(shield)
                    .map(|&point| camera.orientation.transpose() * point);
                let [width, height] = shot.frame_size();
                let tangents =
                    Vec2::new(width as f32 / height as f32, 1.0) * camera.vertical_tangent() * FILL;
                camera.position = camera.orientation * eye_that_sees(points, tangents);
            }
        }
        Ok(camera)
    }
}

/// The nearest eye looking along +z that has all `points` within the given tangents of its axis.
fn eye_that_sees(points: impl Iterator<Item = Vec3> + Clone, tangents: Vec2) -> Vec3 {
    /// Keeps a tiny model behind the near plane.
    const NEAREST: f32 = 0.25;
    // Each point confines the eye to a pyramid; these are the sides of all of them together.
    let low =
        points.clone().fold(Vec2::NEG_INFINITY, |low, p| low.max(p.truncate() - p.z * tangents));
    let high =
        points.clone().fold(Vec2::INFINITY, |high, p| high.min(p.truncate() + p.z * tangents));
    let depth = ((high - low) / (2.0 * tangents)).min_element();
    low.midpoint(high).extend(points.fold(depth, |depth, point| depth.min(point.z - NEAREST)))
}

fn outline_of(model: &Model) -> Vec<Vec3> {
    let posed = model.submodels.iter().zip(model.pose(0.0, 0.0)).enumerate();
    let drawn = posed.filter(|&(index, _)| model.is_drawn(index));
    drawn
        .flat_map(|(_, (part, pose))| {
            part.vertices.iter().map(move |v| pose.transform_point3(v.position))
        })
        .collect()
}
