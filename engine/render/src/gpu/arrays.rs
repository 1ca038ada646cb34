//! Pictures, kept in texture arrays by size so that one draw call can show many of them.

use super::{Gpu, texture_descriptor};
use crate::materials::texels::Texels;

/// Where a picture is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Slot {
    pub(crate) array: usize,
    pub(crate) layer: u16,
}

/// The most layers that every adapter allows.
pub(crate) const MAX_LAYERS: usize = 256;
/// An array is closed at this many texels, to keep allocations modest.
const MAX_ARRAY_TEXELS: usize = 1 << 24;
/// Room left in a new array for pictures that are first needed in a later frame.
const SPARE_TEXELS: usize = 1 << 19;
const MAX_SPARE_LAYERS: usize = 32;

struct Array {
    size: [u32; 2],
    used: usize,
    capacity: usize,
    /// The texture, and its bindings without and with mipmaps. Made by the first upload.
    uploaded: Option<(wgpu::Texture, [wgpu::BindGroup; 2])>,
}

#[derive(Default)]
pub(crate) struct Arrays {
    arrays: Vec<Array>,
    waiting: Vec<(Slot, Vec<Texels>)>,
}

impl Arrays {
    /// Takes pictures of one size, each with all its mipmaps, into consecutive layers.
    pub(crate) fn add(&mut self, frames: Vec<Vec<Texels>>) -> Slot {
        let size = frames[0][0].size();
        let fits =
            |array: &Array| array.size == size && array.used + frames.len() <= array.capacity;
        let array = self.arrays.iter().position(fits).unwrap_or_else(|| {
            let capacity = (MAX_ARRAY_TEXELS / area(size)).min(MAX_LAYERS).max(frames.len());
            self.arrays.push(Array { size, used: 0, capacity, uploaded: None });
            self.arrays.len() - 1
        });
        let first = Slot { array, layer: self.arrays[array].used as u16 };
        self.arrays[array].used += frames.len();
        let slots = (first.layer..).map(|layer| Slot { array, layer });
        self.waiting.extend(slots.zip(frames));
        first
    }

    /// Replaces a picture with another of its size.
    pub(crate) fn replace(&mut self, slot: Slot, mips: Vec<Texels>) {
        self.waiting.push((slot, mips));
    }

    pub(crate) fn upload(&mut self, gpu: &Gpu) {
        for (slot, mips) in self.waiting.drain(..) {
            let array = &mut self.arrays[slot.array];
            if array.uploaded.is_none() {
                array.create(gpu, mips.len() as u32);
            }
            let (texture, _) = array.uploaded.as_ref().expect("it was just made");
            for (mip, texels) in (0..).zip(&mips) {
                let bytes = texels.pixels.as_flattened();
                gpu.write_texels(texture, slot.layer.into(), mip, texels.width, bytes);
            }
        }
    }

    pub(crate) fn binding(&self, array: usize, mipmaps: bool) -> &wgpu::BindGroup {
        let (_, bindings) = self.arrays[array].uploaded.as_ref().expect("uploads come first");
        &bindings[usize::from(mipmaps)]
    }
}

impl Array {
    fn create(&mut self, gpu: &Gpu, mip_level_count: u32) {
        let spare = (SPARE_TEXELS / area(self.size)).min(MAX_SPARE_LAYERS);
        self.capacity = self.capacity.min(self.used + spare);
        let dimension = Some(wgpu::TextureViewDimension::D2Array);
        let mut descriptor =
            texture_descriptor("pictures", self.size, wgpu::TextureFormat::Rgba8Unorm);
        descriptor.size.depth_or_array_layers = self.capacity as u32;
        descriptor.mip_level_count = mip_level_count;
        descriptor.texture_binding_view_dimension = dimension;
        let texture = gpu.device().create_texture(&descriptor);
        let view =
            texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() });
        let pipelines = gpu.pipelines();
        let bindings = pipelines.picture_samplers.each_ref().map(|sampler| {
            let view = wgpu::BindingResource::TextureView(&view);
            gpu.bind(&pipelines.picture_layout, &[view, wgpu::BindingResource::Sampler(sampler)])
        });
        self.uploaded = Some((texture, bindings));
    }
}

fn area([width, height]: [u32; 2]) -> usize {
    width as usize * height as usize
}
