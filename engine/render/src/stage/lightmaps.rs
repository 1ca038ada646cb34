//! All of a level's baked light in one texture.

use adit_formats::image::PixelFormat;
use adit_level::{Level, terrain};
use glam::{UVec2, Vec2};

use crate::gpu::{Gpu, buffers};
use crate::{Error, Result};

/// Each picture's edge is repeated around it, so that filtering acts as if it were clamped.
const BORDER: u32 = 1;
/// Keeps the atlas within 256 MB.
const MAX_SIDE: u32 = 8192;
const WHITE: usize = 0;
const TERRAIN: usize = 1;
const FIRST_PAGE: usize = 2;

#[derive(Clone, Copy)]
struct Area {
    corner: UVec2,
    size: UVec2,
}

pub(crate) struct Atlas {
    pub(crate) view: wgpu::TextureView,
    size: Vec2,
    areas: Vec<Area>,
}

impl Atlas {
    pub(crate) fn new(gpu: &Gpu, level: &Level) -> Result<Self> {
        let pages = &level.lightmaps.pages;
        let mut sizes = vec![UVec2::ONE, UVec2::splat(terrain::SIDE as u32)];
        let page_sizes = pages.iter().map(|page| UVec2::new(page.width.into(), page.height.into()));
        sizes.extend(page_sizes.map(|size| size.max(UVec2::ONE)));
        let (areas, size) =
            pack(&sizes, gpu.max_side().min(MAX_SIDE)).ok_or(Error::TooLarge("lightmaps"))?;

        let texture = buffers::plain_texture(gpu, size.to_array());
        let format = PixelFormat::Argb1555;
        let colors: Vec<_> = (0..=u16::MAX).map(|stored| format.unpack(stored)).collect();
        let (mut texels, mut staged) = (Vec::new(), 0);
        let mut paint = |area: usize, stored: &[u16]| {
            let Area { corner, size: extent } = areas[area];
            let Some(stored) = stored.get(..extent.element_product() as usize) else {
                return Ok(());
            };
            let rows = stored.chunks(extent.x as usize);
            let (top, bottom) = (rows.clone().take(1), rows.clone().next_back());
            texels.clear();
            for row in top.chain(rows).chain(bottom) {
                for part in [&row[..1], row, &row[row.len() - 1..]] {
                    texels.extend(part.iter().map(|&texel| colors[usize::from(texel)]));
                }
            }
            let (corner, width) = ((corner - BORDER).extend(0), extent.x + 2 * BORDER);
            gpu.write_texels(&texture, corner.to_array(), 0, width, texels.as_flattened());
            gpu.note_staged(&mut staged, texels.len())
        };
        paint(WHITE, &[u16::MAX])?;
        let [_, red, green, blue] = &level.terrain.light;
        let ground = |cell: usize| format.pack([red[cell], green[cell], blue[cell], u8::MAX]);
        paint(TERRAIN, &Vec::from_iter((0..terrain::SIDE * terrain::SIDE).map(ground)))?;
        for (area, page) in (FIRST_PAGE..).zip(pages) {
            paint(area, &page.texels)?;
        }
        let view = texture.create_view(&Default::default());
        Ok(Self { view, size: size.as_vec2(), areas })
    }

    fn place(&self, area: usize, uv: Vec2) -> Vec2 {
        let Area { corner, size } = self.areas[area];
        let uv = if uv.is_nan() { Vec2::ZERO } else { uv.clamp(Vec2::ZERO, Vec2::ONE) };
        (corner.as_vec2() + uv * size.as_vec2()) / self.size
    }

    /// Where a point of a page is. Without a page, a point that is fully lit.
    pub(crate) fn on_page(&self, page: Option<usize>, uv: Vec2) -> Vec2 {
        match page {
            Some(page) => self.place(FIRST_PAGE + page, uv),
            None => self.place(WHITE, Vec2::splat(0.5)),
        }
    }

    /// Where the low corner of a terrain cell is. A cell's texel is centred on the cell.
    pub(crate) fn on_terrain(&self, x: usize, z: usize) -> Vec2 {
        self.place(TERRAIN, Vec2::new(x as f32, z as f32) / terrain::SIDE as f32)
    }
}

/// Lays pictures out in rows, tallest first, in the narrowest atlas that is not higher than wide.
fn pack(sizes: &[UVec2], max_side: u32) -> Option<(Vec<Area>, UVec2)> {
    const NARROWEST: u32 = 512;
    let mut order: Vec<_> = (0..sizes.len()).collect();
    order.sort_by_key(|&index| std::cmp::Reverse(sizes[index].y));
    let widths = std::iter::successors(Some(NARROWEST), |width| Some(width * 2));
    widths.take_while(|&width| width <= max_side).find_map(|width| {
        let mut areas: Vec<_> = sizes.iter().map(|&size| Area { corner: size, size }).collect();
        let (mut next, mut height) = (UVec2::ZERO, 0);
        for &index in &order {
            let cell = sizes[index] + 2 * BORDER;
            if next.x + cell.x > width {
                next = UVec2::new(0, height);
            }
            areas[index].corner = next + BORDER;
            height = height.max(next.y + cell.y);
            next.x += cell.x;
            if next.x > width || height > width {
                return None;
            }
        }
        Some((areas, UVec2::new(width, height)))
    })
}
