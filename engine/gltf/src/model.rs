//! Models, at rest.

use std::collections::BTreeMap;

use adit_assets::GameData;
use adit_formats::model::{Material, Model, Role};
use adit_pof::bsp::Surface;
use glam::Affine3A;
use serde_json::json;

use crate::Document;
use crate::mesh::{Mesh, Vertex};

impl Document {
    /// A Descent 3 model, with a node for each submodel that is drawn.
    pub fn of_model(name: &str, model: &Model, data: &GameData) -> Self {
        let mut document = Self::default();
        let parts = solid_parts(model).map(|(index, pose)| {
            let (mut mesh, name) = (Mesh::new(), &model.submodels[index].name);
            document.add_part(&mut mesh, model, index, pose, data);
            let mesh = document.mesh(name, &mesh);
            document.node(json!({ "name": name }), mesh)
        });
        let parts = parts.collect();
        document.with_scene(name, parts)
    }

    /// The finest detail level of a FreeSpace model, with a node for each subobject. Its textures
    /// are only named.
    pub fn of_pof(name: &str, model: &adit_pof::Model) -> Self {
        let (mut document, mut meshes) = (Self::default(), BTreeMap::<i32, Mesh>::new());
        let mut materials = BTreeMap::new();
        for triangle in model.posed_triangles(0) {
            let material = match triangle.surface {
                Surface::Colour([red, green, blue, _]) => document.colour([red, green, blue]),
                Surface::Texture(index) => *materials.entry(index).or_insert_with(|| {
                    let name = model.textures().get(index as usize).map(ToString::to_string);
                    document.placeholder(&name.unwrap_or_default())
                }),
            };
            let corners = (0..3).map(|at| Vertex {
                position: triangle.positions[at],
                normal: triangle.normals[at],
                uv: triangle.uvs[at],
                light: None,
            });
            meshes
                .entry(triangle.subobject)
                .or_default()
                .entry(material)
                .or_default()
                .polygon(corners);
        }
        let parts = model.subobjects().filter_map(|part| {
            let name = part.name.to_string();
            let mesh = document.mesh(&name, meshes.get(&part.number)?);
            Some(document.node(json!({ "name": name }), mesh))
        });
        let parts = parts.collect();
        document.with_scene(name, parts)
    }

    /// A whole model as one mesh.
    pub(crate) fn model_mesh(
        &mut self,
        name: &str,
        model: &Model,
        data: &GameData,
    ) -> Option<usize> {
        let mut mesh = Mesh::new();
        solid_parts(model)
            .for_each(|(index, pose)| self.add_part(&mut mesh, model, index, pose, data));
        self.mesh(name, &mesh)
    }

    fn add_part(
        &mut self,
        mesh: &mut Mesh,
        model: &Model,
        index: usize,
        pose: Affine3A,
        data: &GameData,
    ) {
        let part = &model.submodels[index];
        for face in &part.faces {
            let material = match face.material {
                Material::Texture(texture) => {
                    self.material(&data.model_texture(&model.textures[texture]), None)
                }
                Material::Colour(colour) => self.colour(colour),
            };
            mesh.entry(material).or_default().polygon(face.corners.iter().map(|corner| {
                let vertex = part.vertices[corner.vertex];
                Vertex {
                    position: pose.transform_point3(vertex.position),
                    normal: pose.transform_vector3(vertex.normal.normalize_or(face.normal)),
                    uv: corner.uv,
                    light: None,
                }
            }));
        }
    }
}

/// The submodels whose faces are drawn, and where each is.
fn solid_parts(model: &Model) -> impl Iterator<Item = (usize, Affine3A)> {
    model.pose(0.0, 0.0).into_iter().enumerate().filter(|&(index, _)| {
        let role = model.submodels[index].role();
        model.is_drawn(index)
            && !matches!(role, Role::Glow { .. } | Role::Thruster { .. } | Role::Logo)
    })
}
