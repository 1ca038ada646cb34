//! Pictures, kept in texture arrays by size so that one draw call can show many of them.

use super::pipelines::Mips;
use super::{Gpu, texture_descriptor};
use crate::Result;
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
/// A picture is copied twice on its way to the GPU, so no more texels than these go at once.
pub(super) const BATCH_TEXELS: usize = 1 << 22;

struct Array {
    size: [u32; 2],
    mip_levels: usize,
    used: usize,
    capacity: usize,
    /// The texture, and its bindings by [`Mips`]. Made by the first upload.
    uploaded: Option<(wgpu::Texture, [wgpu::BindGroup; 3])>,
}

#[derive(Default)]
pub(crate) struct Arrays {
    arrays: Vec<Array>,
    waiting: Vec<(Slot, Vec<Texels>)>,
}

impl Arrays {
    /// Takes pictures of one size, each with as many mipmaps, into consecutive layers.
    pub(crate) fn add(&mut self, frames: Vec<Vec<Texels>>) -> Slot {
        let (size, mip_levels) = (frames[0][0].size(), frames[0].len());
        let fits = |array: &Array| {
            (array.size, array.mip_levels) == (size, mip_levels)
                && array.used + frames.len() <= array.capacity
        };
        let array = self.arrays.iter().position(fits).unwrap_or_else(|| {
            let capacity = (MAX_ARRAY_TEXELS / area(size)).min(MAX_LAYERS).max(frames.len());
            self.arrays.push(Array { size, mip_levels, used: 0, capacity, uploaded: None });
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

    /// Makes a picture that can be drawn on, in place of an `old` one.
    pub(crate) fn add_canvas(
        &mut self,
        gpu: &Gpu,
        size: [u32; 2],
        old: Option<Slot>,
    ) -> (Slot, wgpu::TextureView) {
        let mut array = Array { size, mip_levels: 1, used: 1, capacity: 1, uploaded: None };
        array.create(gpu, wgpu::TextureUsages::RENDER_ATTACHMENT);
        let (texture, _) = array.uploaded.as_ref().expect("it was just made");
        let dimension = Some(wgpu::TextureViewDimension::D2);
        let usage = Some(wgpu::TextureUsages::RENDER_ATTACHMENT);
        let view = wgpu::TextureViewDescriptor { dimension, usage, ..Default::default() };
        let view = texture.create_view(&view);
        let slot = old.unwrap_or(Slot { array: self.arrays.len(), layer: 0 });
        match self.arrays.get_mut(slot.array) {
            Some(place) => *place = array,
            None => self.arrays.push(array),
        }
        (slot, view)
    }

    /// Uploads what is waiting, if that is a whole batch.
    pub(crate) fn upload_batch(&mut self, gpu: &Gpu) -> Result<()> {
        let waiting: usize = self.waiting.iter().map(|(_, mips)| mips[0].pixels.len()).sum();
        if waiting >= BATCH_TEXELS { self.upload(gpu) } else { Ok(()) }
    }

    pub(crate) fn upload(&mut self, gpu: &Gpu) -> Result<()> {
        let mut staged = 0;
        for (slot, mips) in self.waiting.drain(..) {
            let array = &mut self.arrays[slot.array];
            if array.uploaded.is_none() {
                array.create(gpu, wgpu::TextureUsages::empty());
            }
            let (texture, _) = array.uploaded.as_ref().expect("it was just made");
            for (mip, texels) in (0..).zip(&mips) {
                let bytes = texels.pixels.as_flattened();
                gpu.write_texels(texture, [0, 0, slot.layer.into()], mip, texels.width, bytes);
            }
            gpu.note_staged(&mut staged, mips[0].pixels.len())?;
        }
        Ok(())
    }

    pub(crate) fn binding(&self, array: usize, mips: Mips) -> &wgpu::BindGroup {
        let (_, bindings) = self.arrays[array].uploaded.as_ref().expect("uploads come first");
        &bindings[mips as usize]
    }
}

impl Array {
    fn create(&mut self, gpu: &Gpu, usage: wgpu::TextureUsages) {
        let spare = (SPARE_TEXELS / area(self.size)).min(MAX_SPARE_LAYERS);
        self.capacity = self.capacity.min(self.used + spare);
        let dimension = Some(wgpu::TextureViewDimension::D2Array);
        let mut descriptor =
            texture_descriptor("pictures", self.size, wgpu::TextureFormat::Rgba8Unorm);
        descriptor.size.depth_or_array_layers = self.capacity as u32;
        descriptor.mip_level_count = self.mip_levels as u32;
        descriptor.usage |= usage;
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
