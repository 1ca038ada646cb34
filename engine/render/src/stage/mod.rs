//! The level on the GPU: its vertices and lightmaps, uploaded once.

pub(crate) mod ground;
mod highlights;
pub(crate) mod lightmaps;
pub(crate) mod shapes;

use std::collections::BTreeMap;
use std::sync::Arc;

use adit_assets::GameData;
use adit_formats::table::{TextureFlags, named};
use adit_level::{Face, FaceFlags, Level};
use adit_scene::{FaceChange, Name, Scene};
use wgpu::BufferUsages;

use crate::gpu::Gpu;
use crate::gpu::buffers::{Stream, Table};
use crate::gpu::layout::{Row, Vertex};
use crate::materials::{Materials, Source, Traits, Usage};
use crate::{Error, Result, Seen};
use ground::Ground;
use lightmaps::Atlas;
use shapes::{RoomShape, portal_is_drawn};

/// Face numbers identify what is drawn at a pixel. 0 is nothing.
const TERRAIN_FACE_NUMBER: u32 = 1;
const FIRST_FACE_NUMBER: u32 = 2;

/// A room's number and the index of one of its faces.
pub(crate) type FaceKey = (usize, usize);

pub(crate) struct Stage {
    pub(crate) level: Arc<Level>,
    data: Arc<GameData>,
    /// By room number. Unused numbers have empty shapes.
    pub(crate) rooms: Vec<RoomShape>,
    pub(crate) external_rooms: Vec<usize>,
    pub(crate) atlas: Atlas,
    pub(crate) vertices: Stream,
    pub(crate) highlights: Table,
    highlight_rows: Vec<Row>,
    /// Made when the outdoors is first needed.
    pub(crate) ground: Option<Ground>,
    /// How the vertices on the GPU differ from the level.
    changes: BTreeMap<FaceKey, FaceChange>,
}

impl Stage {
    pub(crate) fn new(
        gpu: &Gpu,
        level: Arc<Level>,
        data: Arc<GameData>,
        materials: &mut Materials,
    ) -> Result<Self> {
        if level.rooms.slots() >= usize::from(u16::MAX) {
            return Err(Error::TooLarge("rooms"));
        }
        let (mut vertex_count, mut face_number) = (0, FIRST_FACE_NUMBER);
        let rooms = level.rooms.as_slice().iter().map(|room| {
            let shape = room.as_ref().map(|room| RoomShape::new(&level, room, &mut vertex_count));
            let shape = RoomShape { first_face_number: face_number, ..shape.unwrap_or_default() };
            face_number += shape.faces.len() as u32;
            shape
        });
        let external = level.rooms.iter().filter(|(_, room)| room.is_external());
        let mut stage = Self {
            rooms: rooms.collect(),
            external_rooms: external.map(|(number, _)| number).collect(),
            atlas: Atlas::new(gpu, &level)?,
            vertices: Stream::new(gpu, BufferUsages::VERTEX, 0),
            highlights: Table::new(gpu, 1),
            // Row 0 means that a face has no highlights.
            highlight_rows: vec![Row::default()],
            ground: None,
            changes: BTreeMap::new(),
            level: level.clone(),
            data,
        };
        let bytes = u64::from(vertex_count) * size_of::<Vertex>() as u64;
        if bytes > gpu.device().limits().max_buffer_size {
            return Err(Error::TooLarge("faces"));
        }
        let mut vertices = Vec::with_capacity(vertex_count as usize);
        let unchanged = Scene::default();
        for (number, room) in level.rooms.iter() {
            for (index, face) in room.faces.iter().enumerate() {
                let shown =
                    face.portal.is_none_or(|p| portal_is_drawn(&unchanged, number, room, p));
                stage.dress((number, index), shown, materials, &mut vertices);
            }
            materials.arrays.upload_batch(gpu)?;
        }
        stage.vertices = Stream::holding(gpu, BufferUsages::VERTEX, &vertices, "faces")?;
        stage.upload_highlights(gpu)?;
        Ok(stage)
    }

    /// Gives faces the textures that they have in a scene. Returns whether the table of
    /// highlights was replaced.
    pub(crate) fn follow(
        &mut self,
        gpu: &Gpu,
        scene: &Scene,
        materials: &mut Materials,
    ) -> Result<bool> {
        let mut stale: Vec<FaceKey> = Vec::new();
        if self.changes != scene.faces {
            let keys = self.changes.keys().chain(scene.faces.keys());
            stale.extend(keys.filter(|key| self.changes.get(key) != scene.faces.get(key)));
            self.changes.clone_from(&scene.faces);
        }
        // The texture of an open portal is not loaded until the portal closes.
        for (&(number, portal), _) in scene.portals_drawn.iter().filter(|(_, drawn)| **drawn) {
            if let Some(portal) = self.level.rooms.get(number).and_then(|r| r.portals.get(portal)) {
                let face = &self.rooms[number].faces[portal.face];
                let bare = face.material == Materials::CLEAR && !face.corners.is_empty();
                stale.extend(bare.then_some((number, portal.face)));
            }
        }
        stale.retain(|&(room, face)| self.rooms.get(room).is_some_and(|r| face < r.faces.len()));
        for &(room, face) in &stale {
            let mut vertices = Vec::new();
            self.dress((room, face), true, materials, &mut vertices);
            self.vertices.write_at(
                gpu,
                self.rooms[room].faces[face].first_vertex as usize,
                &vertices,
            );
        }
        if stale.is_empty() { Ok(false) } else { self.upload_highlights(gpu) }
    }

    fn upload_highlights(&mut self, gpu: &Gpu) -> Result<bool> {
        self.highlights.fill(gpu, &mut self.highlight_rows.clone())
    }

    pub(crate) fn need_ground(&mut self, gpu: &Gpu, materials: &mut Materials) -> Result<()> {
        if self.ground.is_none() {
            self.ground = Some(Ground::new(gpu, &self.level, &self.atlas, materials)?);
        }
        Ok(())
    }

    /// What a face number stands for.
    pub(crate) fn identify(&self, face_number: u32) -> Seen {
        let after = self.rooms.partition_point(|room| room.first_face_number <= face_number);
        match after.checked_sub(1) {
            Some(room) => Seen::Face {
                room,
                face: (face_number - self.rooms[room].first_face_number) as usize,
            },
            None if face_number == TERRAIN_FACE_NUMBER => Seen::Terrain,
            None => Seen::Nothing,
        }
    }

    /// Chooses a face's material, unless it is not `shown`, and appends its vertices.
    fn dress(
        &mut self,
        key: FaceKey,
        shown: bool,
        materials: &mut Materials,
        out: &mut Vec<Vertex>,
    ) {
        let (number, index) = key;
        let room = &self.level.rooms[number];
        let face = &room.faces[index];
        if self.rooms[number].faces[index].corners.is_empty() {
            return;
        }
        let usage = if face.portal.is_some() { Usage::Pane } else { Usage::Wall };
        let mut material = match shown {
            true => materials.get(Source::Page(self.texture_of(key, face), usage)),
            false => Materials::CLEAR,
        };
        if room.mirror_face == Some(index) && materials[material].is(Traits::MAY_MIRROR) {
            // The game draws the named face again for every face that has its texture.
            let alike = room.faces.iter().filter(|other| other.texture == face.texture).count();
            let coats = u16::try_from(alike + 1).unwrap_or(u16::MAX);
            material = materials.get(Source::Layered(material, coats));
        }
        let face_number = self.rooms[number].first_face_number + index as u32;
        let RoomShape { faces, smooth_faces, .. } = &mut self.rooms[number];
        let shape = &mut faces[index];
        shape.material = material;
        let highlights =
            highlights::rows(&self.level, room, face, &materials[material], smooth_faces);
        if let Some(rows) = highlights {
            if shape.highlight == 0 {
                shape.highlight = self.highlight_rows.len() as u32;
                self.highlight_rows.extend(rows);
            }
            self.highlight_rows[shape.highlight as usize..][..rows.len()].copy_from_slice(&rows);
        }

        let page = self.level.lightmap_page(face);
        let normals = face.specular.as_ref().and_then(|specular| specular.normals.as_ref());
        let first = out.len();
        for (at, (corner, position)) in face.corners.iter().zip(room.points(face)).enumerate() {
            let normal = normals.and_then(|normals| normals.get(at)?.try_normalize());
            out.push(Vertex {
                normal: Vertex::pack_normal(normal.unwrap_or(shape.plane.truncate())),
                material,
                owner: number as u16,
                highlight: highlights.map_or(0, |_| shape.highlight),
                face_number,
                ..Vertex::new(position, corner.uv, self.atlas.on_page(page, corner.lightmap_uv))
            });
        }
        if face.portal.is_some() {
            for at in first..out.len() {
                out.push(Vertex { material: Materials::CLEAR, highlight: 0, ..out[at] });
            }
        }
    }

    fn texture_of(&self, key: FaceKey, face: &Face) -> Name {
        let change = self.changes.get(&key);
        let name = change.and_then(|change| change.texture.clone());
        let name = name.unwrap_or_else(|| texture_name(&self.level, face.texture));
        if !face.flags.contains(FaceFlags::DESTROYED) && !change.is_some_and(|c| c.destroyed) {
            return name;
        }
        let page = self.data.texture_page(&name);
        let page = page.filter(|page| page.flags.contains(TextureFlags::DESTROYABLE));
        page.and_then(|page| named(&page.destroyed)).map_or(name, Name::from)
    }
}

pub(crate) fn texture_name(level: &Level, texture: u16) -> Name {
    level
        .texture_name(texture)
        .map_or(adit_assets::SAMPLE_TEXTURE.into(), |name| name.text().into())
}
