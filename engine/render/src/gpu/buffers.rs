//! Buffers and tables that grow to fit.

use bytemuck::Pod;
use wgpu::BufferUsages;

use super::layout::{Row, Vertex};
use super::{Gpu, texture_descriptor};
use crate::{Error, Result};

/// A buffer that is refilled from its start.
pub(crate) struct Stream {
    pub(crate) buffer: wgpu::Buffer,
}

impl Stream {
    pub(crate) fn new(gpu: &Gpu, usage: BufferUsages, bytes: usize) -> Self {
        /// wgpu refuses to bind an empty buffer.
        const SMALLEST: usize = 256;
        let buffer = gpu.device().create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: bytes.max(SMALLEST) as u64,
            usage: usage | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Self { buffer }
    }

    /// A buffer that holds just `items`. `what` names them in the error if they are too many.
    pub(crate) fn holding<T: Pod>(
        gpu: &Gpu,
        usage: BufferUsages,
        items: &[T],
        what: &'static str,
    ) -> Result<Self> {
        if size_of_val(items) as u64 > gpu.device().limits().max_buffer_size {
            return Err(Error::TooLarge(what));
        }
        let stream = Self::new(gpu, usage, size_of_val(items));
        stream.write_at(gpu, 0, items);
        Ok(stream)
    }

    pub(crate) fn fill<T: Pod>(&mut self, gpu: &Gpu, items: &[T]) {
        if size_of_val(items) as u64 > self.buffer.size() {
            *self = Self::new(gpu, self.buffer.usage(), size_of_val(items).next_power_of_two());
        }
        self.write_at(gpu, 0, items);
    }

    pub(crate) fn write_at<T: Pod>(&self, gpu: &Gpu, index: usize, items: &[T]) {
        if !items.is_empty() {
            let offset = (index * size_of::<T>()) as u64;
            gpu.queue().write_buffer(&self.buffer, offset, bytemuck::cast_slice(items));
        }
    }
}

/// Triangles that never change.
pub(crate) struct StaticMesh {
    pub(crate) vertices: Stream,
    pub(crate) indices: Stream,
}

impl StaticMesh {
    pub(crate) fn new(gpu: &Gpu, vertices: &[Vertex], triangles: &[[u32; 3]]) -> Result<Self> {
        Ok(Self {
            vertices: Stream::holding(gpu, BufferUsages::VERTEX, vertices, "vertices")?,
            indices: Stream::holding(gpu, BufferUsages::INDEX, triangles, "triangles")?,
        })
    }
}

/// Rows of four words, in a texture that vertex shaders index.
pub(crate) struct Table {
    texture: wgpu::Texture,
    pub(crate) view: wgpu::TextureView,
}

impl Table {
    const WIDTH: usize = 512;

    pub(crate) fn new(gpu: &Gpu, height: u32) -> Self {
        let size = [Self::WIDTH as u32, height];
        let descriptor = texture_descriptor("table", size, wgpu::TextureFormat::Rgba32Uint);
        let texture = gpu.device().create_texture(&descriptor);
        Self { view: texture.create_view(&Default::default()), texture }
    }

    /// Uploads `rows`, padded to a whole line. Returns whether the texture was replaced.
    pub(crate) fn fill(&mut self, gpu: &Gpu, rows: &mut Vec<Row>) -> Result<bool> {
        let height = rows.len().div_ceil(Self::WIDTH).max(1);
        if height > gpu.max_side() as usize {
            return Err(Error::TooLarge("objects or shiny faces"));
        }
        rows.resize(height * Self::WIDTH, Row::default());
        let grown = height as u32 > self.texture.height();
        if grown {
            *self = Self::new(gpu, (height as u32).next_power_of_two().min(gpu.max_side()));
        }
        gpu.write_texels(&self.texture, [0; 3], 0, Self::WIDTH as u32, bytemuck::cast_slice(rows));
        Ok(grown)
    }
}

/// A black picture without mipmaps.
pub(crate) fn plain_texture(gpu: &Gpu, size: [u32; 2]) -> wgpu::Texture {
    let descriptor = texture_descriptor("lightmaps", size, wgpu::TextureFormat::Rgba8Unorm);
    gpu.device().create_texture(&descriptor)
}
