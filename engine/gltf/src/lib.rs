//! Writes Descent 3 levels and models, and FreeSpace models, as glTF 2.0.
//!
//! glTF is right-handed, so z changes its sign. It has no lightmaps, so light is given in two ways:
//! as `MOZ_lightmap` textures, and for all other viewers as an occlusion texture of its brightness
//! with its hue in the vertex colours.
//!
//! ```
//! use adit_level::{Face, Level, Room};
//!
//! let mut level = Level::default();
//! let faces = vec![Face::new([0, 1, 2], 0)];
//! level.rooms.push(Room { vertices: glam::Vec3::AXES.into(), faces, ..Room::default() });
//! let document = adit_gltf::Document::of_level("shard", &level, &Default::default());
//! assert_eq!(document.triangles(), 1);
//! assert!(document.to_glb().unwrap().starts_with(b"glTF"));
//! ```

mod level;
mod material;
mod mesh;
mod model;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

const ALIGNMENT: usize = 4;

/// A glTF scene, with all its data.
#[derive(Debug, Default)]
pub struct Document {
    /// The top-level arrays, such as `nodes`. glTF allows none to be empty.
    lists: BTreeMap<&'static str, Vec<Value>>,
    buffer: Vec<u8>,
    /// The textures, materials and meshes that exist already, by their list and a key.
    known: HashMap<(&'static str, String), usize>,
    missing: BTreeSet<String>,
    has_lightmaps: bool,
    triangles: usize,
}

impl Document {
    /// How many triangles its meshes hold.
    pub fn triangles(&self) -> usize {
        self.triangles
    }

    /// The textures that became plain colours, and the objects that became empty nodes.
    pub fn missing(&self) -> &BTreeSet<String> {
        &self.missing
    }

    /// The binary form, unless it would pass the 4 GiB that this can hold.
    pub fn to_glb(&self) -> Option<Vec<u8>> {
        const HEADER_SIZE: usize = 12;
        let mut text = self.root(None).to_string().into_bytes();
        text.resize(text.len().next_multiple_of(ALIGNMENT), b' ');
        let mut chunks = Vec::new();
        for (tag, body) in [(b"JSON", &text), (b"BIN\0", &self.buffer)] {
            if !body.is_empty() {
                chunks.extend(
                    [&u32::try_from(body.len()).ok()?.to_le_bytes(), tag, &body[..]].concat(),
                );
            }
        }
        let size = u32::try_from(HEADER_SIZE + chunks.len()).ok()?;
        Some([&b"glTF"[..], &2_u32.to_le_bytes(), &size.to_le_bytes(), &chunks].concat())
    }

    /// The text form, with its data inside.
    pub fn to_gltf(&self) -> Vec<u8> {
        let data = BASE64_STANDARD.encode(&self.buffer);
        self.root(Some(format!("data:application/octet-stream;base64,{data}")))
            .to_string()
            .into_bytes()
    }

    fn root(&self, uri: Option<String>) -> Value {
        let mut root = json!({ "asset": { "version": "2.0", "generator": "Adit" }, "scene": 0 });
        for (&name, list) in &self.lists {
            root[name] = list.clone().into();
        }
        if !self.buffer.is_empty() {
            root["buffers"] = json!([{ "byteLength": self.buffer.len() }]);
            if let Some(uri) = uri {
                root["buffers"][0]["uri"] = uri.into();
            }
        }
        if self.has_lightmaps {
            root["extensionsUsed"] = json!(["MOZ_lightmap"]);
        }
        root
    }

    fn push(&mut self, list: &'static str, item: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(item);
        list.len() - 1
    }

    /// The item of a list that has this key, which is made if it is new.
    fn shared(
        &mut self,
        list: &'static str,
        key: String,
        make: impl FnOnce(&mut Self) -> Value,
    ) -> usize {
        if let Some(&index) = self.known.get(&(list, key.clone())) {
            return index;
        }
        let item = make(self);
        let index = self.push(list, item);
        self.known.insert((list, key), index);
        index
    }

    fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let mut view =
            json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.buffer.extend_from_slice(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(ALIGNMENT), 0);
        self.push("bufferViews", view)
    }

    fn node(&mut self, mut node: Value, mesh: Option<usize>) -> usize {
        if let Some(mesh) = mesh {
            node["mesh"] = mesh.into();
        }
        self.push("nodes", node)
    }

    fn group(&mut self, name: &str, children: Vec<usize>) -> Option<usize> {
        (!children.is_empty())
            .then(|| self.push("nodes", json!({ "name": name, "children": children })))
    }

    fn with_scene(mut self, name: &str, mut roots: Vec<usize>) -> Self {
        // A scene may not be empty either.
        if roots.is_empty() {
            roots.push(self.node(json!({ "name": name }), None));
        }
        self.push("scenes", json!({ "name": name, "nodes": roots }));
        self
    }
}
