//! The ground and the sky.
//!
//! The ground is a grid of [`SIDE`] by [`SIDE`] cells, numbered `z * SIDE + x`. A cell's height
//! belongs to its low corner, so the last row and column hold no complete square.

use std::fmt;
use std::ops::{Deref, DerefMut};

use glam::Vec3;

use crate::flags;

/// Cells along each side of the grid.
pub const SIDE: usize = 256;
/// Cells in the grid.
pub const CELLS: usize = SIDE * SIDE;
/// The width of a cell in world units.
pub const CELL_SIZE: f32 = 16.0;
/// The height of the highest ground.
pub const MAX_HEIGHT: f32 = 350.0;
/// World units per step of a height byte.
pub const HEIGHT_STEP: f32 = MAX_HEIGHT / 255.0;
/// Cells along each side of a texture tile.
pub const TILE_SIDE: usize = 8;
/// Tiles along a side of the grid.
pub const TILES_ACROSS: usize = SIDE / TILE_SIDE;
/// The height between the eight bits that say where the sun reaches above a cell.
pub const SUNLIGHT_STEP: f32 = 43.0;
/// Texture tiles in the grid.
pub const TILES: usize = CELLS / (TILE_SIDE * TILE_SIDE);
/// The size of the occlusion table: one bit for each pair of 256 blocks.
pub const OCCLUSION_BYTES: usize = 8192;
/// The occlusion stamp of a table that was never built.
pub const NEVER_BUILT: i32 = -2;

/// The cell under a point, if the point is over the grid.
#[inline]
pub fn cell_at(point: Vec3) -> Option<usize> {
    let along = |coordinate: f32| {
        let index = (coordinate / CELL_SIZE).trunc();
        (0.0..SIDE as f32).contains(&index).then_some(index as usize)
    };
    Some(along(point.z)? * SIDE + along(point.x)?)
}

/// The texture tile that a cell is in.
#[inline]
pub fn tile_of(cell: usize) -> usize {
    cell / SIDE / TILE_SIDE * (SIDE / TILE_SIDE) + cell % SIDE / TILE_SIDE
}

/// An array of fixed length, kept on the heap. By default it holds a byte for each cell.
#[derive(Clone, PartialEq, Eq)]
pub struct Grid<T = u8, const N: usize = CELLS>(Box<[T; N]>);

impl<T: Copy, const N: usize> Grid<T, N> {
    /// A grid with the same value everywhere.
    pub fn filled(value: T) -> Self {
        Self::from_vec(vec![value; N]).expect("the length is right")
    }

    /// A grid of these values, if there are exactly `N`.
    pub fn from_vec(values: Vec<T>) -> Option<Self> {
        values.into_boxed_slice().try_into().ok().map(Self)
    }
}

impl<T: Copy + Default, const N: usize> Default for Grid<T, N> {
    fn default() -> Self {
        Self::filled(T::default())
    }
}

impl<T, const N: usize> Deref for Grid<T, N> {
    type Target = [T; N];

    #[inline]
    fn deref(&self) -> &[T; N] {
        &self.0
    }
}

impl<T, const N: usize> DerefMut for Grid<T, N> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T; N] {
        &mut self.0
    }
}

impl<T, const N: usize> fmt::Debug for Grid<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{N} values]")
    }
}

/// The outdoors.
#[derive(Clone, Debug, PartialEq)]
pub struct Terrain {
    /// The height of each cell's low corner, in steps of [`HEIGHT_STEP`].
    pub heights: Grid,
    /// The bits of each cell's [`CellFlags`].
    pub cell_flags: Grid,
    /// Each tile's index into the level's texture names.
    pub tile_textures: Grid<u16, TILES>,
    /// Each tile's repeat count (high four bits, 0 meaning 1) and quarter turns (low four).
    pub tile_mappings: Grid<u8, TILES>,
    /// The sky.
    pub sky: Sky,
    /// Each cell's light: brightness, red, green and blue.
    pub light: [Grid; 4],
    /// For each cell, bit k is set if the sun reaches height 43 k.
    pub sunlight: Grid,
    /// The game uses `occlusion` only if this matches the heights.
    pub occlusion_stamp: i32,
    /// Which blocks of 16 by 16 cells may see each other: 32 bytes of bits for each block.
    pub occlusion: Grid<u8, OCCLUSION_BYTES>,
}

impl Default for Terrain {
    /// Flat, dark ground at height 0.
    fn default() -> Self {
        Self {
            heights: Grid::default(),
            cell_flags: Grid::default(),
            tile_textures: Grid::default(),
            tile_mappings: Grid::default(),
            sky: Sky::default(),
            light: Default::default(),
            sunlight: Grid::default(),
            occlusion_stamp: NEVER_BUILT,
            occlusion: Grid::default(),
        }
    }
}

impl Terrain {
    /// The low corner of cell (x, z). Past the grid, the height is that of its edge.
    #[inline]
    pub fn point(&self, x: usize, z: usize) -> Vec3 {
        let height = self.heights[z.min(SIDE - 1) * SIDE + x.min(SIDE - 1)];
        Vec3::new(x as f32 * CELL_SIZE, f32::from(height) * HEIGHT_STEP, z as f32 * CELL_SIZE)
    }

    /// The two triangles of cell (x, z), clockwise seen from above.
    #[inline]
    pub fn triangles(&self, x: usize, z: usize) -> [[Vec3; 3]; 2] {
        let (low, high) = (self.point(x, z), self.point(x + 1, z + 1));
        [[low, self.point(x, z + 1), high], [low, high, self.point(x + 1, z)]]
    }

    /// The height of the ground under a point, if the point is over the grid.
    pub fn height_at(&self, point: Vec3) -> Option<f32> {
        let cell = cell_at(point)?;
        let [[low, along_z, high], [.., along_x]] = self.triangles(cell % SIDE, cell / SIDE);
        let Vec3 { x, z, .. } = (point - low) / CELL_SIZE;
        let (first, second, middle) = if z > x { (z, x, along_z) } else { (x, z, along_x) };
        Some(low.y + first * (middle.y - low.y) + second * (high.y - middle.y))
    }

    /// The properties of a cell.
    #[inline]
    pub fn flags(&self, cell: usize) -> CellFlags {
        CellFlags::from_bits_retain(self.cell_flags[cell])
    }

    /// The region of a cell, from 0 to 7, as the last path build found it.
    #[inline]
    pub fn region(&self, cell: usize) -> usize {
        usize::from(self.cell_flags[cell] >> CellFlags::REGION.bits().trailing_zeros())
    }

    /// The region under a point. Off the grid it is 0.
    pub fn region_at(&self, point: Vec3) -> usize {
        cell_at(point).map_or(0, |cell| self.region(cell))
    }
}

flags! {
    /// Properties of a cell.
    CellFlags: u8 {
        /// Water.
        WATER = 0x04;
        /// Joined to a mine.
        MINE = 0x08;
        /// A hole: neither drawn nor solid.
        INVISIBLE = 0x10;
        /// The bits of [`Terrain::region`].
        REGION = 0xE0;
    }
}

/// The sky and the air under it. Colours are `0x00RRGGBB`.
#[derive(Clone, Debug, PartialEq)]
pub struct Sky {
    /// Where fog begins, as a share of the viewing distance.
    pub fog_scale: f32,
    /// Damage per second to a ship outdoors.
    pub damage: f32,
    /// Whether the dome shows its texture rather than the sky colour.
    pub textured: bool,
    /// Index into the level's texture names.
    pub dome_texture: u16,
    /// The colour overhead.
    pub sky_color: u32,
    /// The colour at the horizon.
    pub horizon_color: u32,
    /// The colour of fog.
    pub fog_color: u32,
    /// What the sky shows.
    pub flags: SkyFlags,
    /// The radius of the dome.
    pub radius: f32,
    /// How fast stars or dome turn.
    pub rotation_rate: f32,
    /// Suns and moons.
    pub satellites: Vec<Satellite>,
}

impl Default for Sky {
    fn default() -> Self {
        Self {
            fog_scale: 0.85,
            damage: 0.0,
            textured: false,
            dome_texture: 0,
            sky_color: 0,
            horizon_color: 0,
            fog_color: 0,
            flags: SkyFlags::empty(),
            radius: 2500.0,
            rotation_rate: 0.0,
            satellites: Vec::new(),
        }
    }
}

flags! {
    /// What a [`Sky`] shows.
    SkyFlags: u32 {
        /// Stars.
        STARS = 0x01;
        /// Suns and moons.
        SATELLITES = 0x02;
        /// Fog.
        FOG = 0x04;
        /// The stars turn.
        ROTATE_STARS = 0x08;
        /// The dome turns.
        ROTATE_DOME = 0x10;
    }
}

/// A sun or moon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Satellite {
    /// Index into the level's texture names.
    pub texture: u16,
    /// Where it is.
    pub position: Vec3,
    /// How it is drawn.
    pub flags: SatelliteFlags,
    /// How large it is drawn.
    pub size: f32,
    /// The red, green and blue light that it gives.
    pub light: Vec3,
}

impl Default for Satellite {
    fn default() -> Self {
        let flags = SatelliteFlags::empty();
        Self { texture: 0, position: Vec3::ZERO, flags, size: 500.0, light: Vec3::ZERO }
    }
}

flags! {
    /// How a [`Satellite`] is drawn.
    SatelliteFlags: u8 {
        /// With a halo.
        HALO = 0x01;
        /// Behind an atmosphere.
        ATMOSPHERE = 0x02;
    }
}
