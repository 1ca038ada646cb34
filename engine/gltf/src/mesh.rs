//! Triangles, in the game's space, and their way into the buffer.

use std::collections::BTreeMap;

use adit_level::Bounds;
use glam::{Vec2, Vec3};
use serde_json::{Value, json};

use crate::Document;

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTEX_DATA: u32 = 34962;
const INDEX_DATA: u32 = 34963;

pub(crate) fn mirrored(vector: Vec3) -> Vec3 {
    Vec3::new(vector.x, vector.y, -vector.z)
}

#[derive(Clone, Copy)]
pub(crate) struct Vertex {
    pub(crate) position: Vec3,
    pub(crate) normal: Vec3,
    pub(crate) uv: Vec2,
    /// Where it is on its lightmap, and the hue there.
    pub(crate) light: Option<(Vec2, Vec3)>,
}

/// The triangles of one material.
#[derive(Default)]
pub(crate) struct Primitive {
    pub(crate) vertices: Vec<Vertex>,
    indices: Vec<u32>,
}

impl Primitive {
    /// Adds a triangle that runs clockwise, as the game's do. Those of glTF run the other way.
    pub(crate) fn triangle(&mut self, [a, b, c]: [usize; 3]) {
        self.indices.extend([a, c, b].map(|index| index as u32));
    }

    /// Adds a convex polygon, unless it is not finite.
    pub(crate) fn polygon(&mut self, corners: impl IntoIterator<Item = Vertex>) {
        let first = self.vertices.len();
        self.vertices.extend(corners);
        let added = &self.vertices[first..];
        if added.len() < 3 || !added.iter().all(|vertex| vertex.position.is_finite()) {
            return self.vertices.truncate(first);
        }
        (first + 2..self.vertices.len()).for_each(|last| self.triangle([first, last - 1, last]));
    }
}

/// Primitives, by their material.
pub(crate) type Mesh = BTreeMap<usize, Primitive>;

impl Document {
    pub(crate) fn mesh(&mut self, name: &str, mesh: &Mesh) -> Option<usize> {
        let filled = mesh.iter().filter(|(_, primitive)| !primitive.indices.is_empty());
        let primitives: Vec<Value> =
            filled.map(|(&material, it)| self.primitive(material, it)).collect();
        (!primitives.is_empty())
            .then(|| self.push("meshes", json!({ "name": name, "primitives": primitives })))
    }

    fn primitive(&mut self, material: usize, Primitive { vertices, indices }: &Primitive) -> Value {
        let all = || vertices.iter();
        let positions = || all().map(|vertex| mirrored(vertex.position));
        let normals = all().map(|it| {
            mirrored(it.normal.as_dvec3().normalize_or_zero().as_vec3()).normalize_or(Vec3::Y)
        });
        let Bounds { min, max } = Bounds::around(positions());
        let limits = json!({ "min": min.to_array(), "max": max.to_array() });
        let mut attributes = json!({
            "POSITION": self.floats(positions().map(Vec3::into), 3, limits),
            "NORMAL": self.floats(normals.map(Vec3::into), 3, json!({})),
            "TEXCOORD_0": self.floats(all().map(|it| it.uv.extend(0.0).into()), 2, json!({})),
        });
        if let Some(lights) = all().map(|vertex| vertex.light).collect::<Option<Vec<_>>>() {
            attributes["TEXCOORD_1"] =
                self.floats(lights.iter().map(|it| it.0.extend(0.0).into()), 2, json!({})).into();
            attributes["COLOR_0"] =
                self.floats(lights.iter().map(|it| it.1.into()), 3, json!({})).into();
        }
        self.triangles += indices.len() / 3;
        let bytes: Vec<u8> = indices.iter().flat_map(|index| index.to_le_bytes()).collect();
        let view = self.view(&bytes, Some(INDEX_DATA));
        let indices = json!({ "bufferView": view, "componentType": UNSIGNED_INT, "count": indices.len(), "type": "SCALAR" });
        json!({ "attributes": attributes, "indices": self.push("accessors", indices), "material": material })
    }

    /// Completes an `accessor` of the first `width` numbers of each item.
    fn floats(
        &mut self,
        items: impl ExactSizeIterator<Item = [f32; 3]>,
        width: usize,
        mut accessor: Value,
    ) -> usize {
        accessor["count"] = items.len().into();
        let numbers = items.flat_map(|item| item.into_iter().take(width));
        let bytes: Vec<u8> =
            numbers.flat_map(|it| if it.is_finite() { it } else { 0.0 }.to_le_bytes()).collect();
        accessor["bufferView"] = self.view(&bytes, Some(VERTEX_DATA)).into();
        accessor["componentType"] = FLOAT.into();
        accessor["type"] = format!("VEC{width}").into();
        self.push("accessors", accessor)
    }
}
