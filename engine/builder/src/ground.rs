//! Shaping the terrain.

use adit_level::terrain::{
    CELL_SIZE, CELLS, CellFlags, HEIGHT_STEP, SIDE, TILE_SIDE, TILES, TILES_ACROSS,
};
use glam::{Vec2, vec2};

use crate::builder::Builder;

/// The (x, z) of a cell's low corner.
pub(crate) fn cell_corner(cell: usize) -> Vec2 {
    vec2((cell % SIDE) as f32, (cell / SIDE) as f32) * CELL_SIZE
}

impl Builder {
    /// Sets the height of the ground, from 0 to 350, at every (x, z) of the terrain grid.
    pub fn ground(&mut self, height: impl Fn(Vec2) -> f32) {
        for (cell, steps) in self.level.terrain.heights.iter_mut().enumerate() {
            *steps = (height(cell_corner(cell)) / HEIGHT_STEP).round() as u8;
        }
    }

    /// Sets the texture of each terrain tile from its central (x, z). It repeats up to 15 times across a tile.
    pub fn ground_textures<'a>(&mut self, repeats: u8, texture: impl Fn(Vec2) -> &'a str) {
        for tile in 0..TILES {
            let centre = (vec2((tile % TILES_ACROSS) as f32, (tile / TILES_ACROSS) as f32) + 0.5)
                * TILE_SIDE as f32
                * CELL_SIZE;
            self.level.terrain.tile_textures[tile] = self.texture(texture(centre));
            self.level.terrain.tile_mappings[tile] = repeats.min(15) << 4;
        }
    }

    /// Removes the terrain cells whose centres lie between two (x, z) corners, so that rooms can pass through the ground.
    pub fn ground_hole(&mut self, low: Vec2, high: Vec2) {
        for cell in 0..CELLS {
            let centre = cell_corner(cell) + CELL_SIZE / 2.0;
            if centre.cmpge(low).all() && centre.cmple(high).all() {
                self.level.terrain.cell_flags[cell] |= CellFlags::INVISIBLE.bits();
            }
        }
    }
}
