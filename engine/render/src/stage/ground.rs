//! The terrain as one mesh, at full detail, in tiles that can be left out.

use std::ops::Range;

use adit_level::terrain::{CellFlags, SIDE, TILE_SIDE, TILES, TILES_ACROSS};
use adit_level::{Bounds, Level};
use glam::Vec2;

use super::lightmaps::Atlas;
use super::{TERRAIN_FACE_NUMBER, texture_name};
use crate::Result;
use crate::gpu::Gpu;
use crate::gpu::buffers::StaticMesh;
use crate::gpu::layout::Vertex;
use crate::materials::{MaterialId, Materials, Source, Usage};

pub(crate) struct Tile {
    pub(crate) bounds: Bounds,
    pub(crate) material: MaterialId,
    pub(crate) indices: Range<u32>,
}

pub(crate) struct Ground {
    pub(crate) mesh: StaticMesh,
    /// By texture array and then by row, so that neighbours join into one draw call.
    pub(crate) tiles: Vec<Tile>,
}

impl Ground {
    pub(crate) fn new(
        gpu: &Gpu,
        level: &Level,
        atlas: &Atlas,
        materials: &mut Materials,
    ) -> Result<Self> {
        let material_of = |tile: usize| {
            let name = texture_name(level, level.terrain.tile_textures[tile]);
            (tile, materials.get(Source::Page(name, Usage::Ground)))
        };
        let mut order: Vec<_> = (0..TILES).map(material_of).collect();
        order.sort_by_key(|&(_, material)| materials[material].slot.array);

        let (mut vertices, mut triangles, mut tiles) = (Vec::new(), Vec::new(), Vec::new());
        for (tile, material) in order {
            let (first_vertex, first_index) = (vertices.len(), 3 * triangles.len() as u32);
            vertices.extend(tile_vertices(level, atlas, tile, material));
            triangles.extend(tile_triangles(level, tile, first_vertex as u32));
            let bounds = Bounds::around(vertices[first_vertex..].iter().map(|v| v.position));
            tiles.push(Tile { bounds, material, indices: first_index..3 * triangles.len() as u32 });
        }
        Ok(Self { mesh: StaticMesh::new(gpu, &vertices, &triangles)?, tiles })
    }
}

/// The first `count` by `count` grid points of a tile: within it, then within the terrain.
fn grid(tile: usize, count: usize) -> impl Iterator<Item = ([usize; 2], [usize; 2])> {
    let (left, near) = (tile % TILES_ACROSS * TILE_SIDE, tile / TILES_ACROSS * TILE_SIDE);
    (0..count).flat_map(move |z| (0..count).map(move |x| ([x, z], [left + x, near + z])))
}

fn tile_vertices(
    level: &Level,
    atlas: &Atlas,
    tile: usize,
    material: MaterialId,
) -> impl Iterator<Item = Vertex> {
    let mapping = level.terrain.tile_mappings[tile];
    let (repeats, turns) = (f32::from((mapping >> 4).max(1)), mapping % 4);
    grid(tile, TILE_SIDE + 1).map(move |([across, along], [x, z])| {
        let upright = Vec2::new(across as f32, (TILE_SIDE - along) as f32) / TILE_SIDE as f32;
        let uv = (0..turns).fold(upright, |uv, _| Vec2::new(1.0 - uv.y, uv.x));
        let position = level.terrain.point(x.min(SIDE - 1), z.min(SIDE - 1));
        Vertex {
            material,
            // The terrain's record follows those of the rooms.
            owner: level.rooms.slots() as u16,
            face_number: TERRAIN_FACE_NUMBER,
            ..Vertex::new(position, uv * repeats, atlas.on_terrain(x, z))
        }
    })
}

fn tile_triangles(level: &Level, tile: usize, first: u32) -> impl Iterator<Item = [u32; 3]> {
    const ROW: u32 = TILE_SIDE as u32 + 1;
    let drawn = |x: usize, z: usize| {
        x.max(z) < SIDE - 1 && !level.terrain.flags(z * SIDE + x).contains(CellFlags::INVISIBLE)
    };
    grid(tile, TILE_SIDE).filter(move |&(_, [x, z])| drawn(x, z)).flat_map(move |([x, z], _)| {
        let low = first + z as u32 * ROW + x as u32;
        [[low + ROW, low + ROW + 1, low], [low, low + ROW + 1, low + 1]]
    })
}
