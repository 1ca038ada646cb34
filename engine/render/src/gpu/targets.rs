//! What frames are drawn on, and reading them back.

use wgpu::TextureUsages;

use super::buffers::Stream;
use super::pipelines::{COLOR_FORMAT, DEPTH_FORMAT};
use super::{Gpu, texture_descriptor};
use crate::{Error, Result};

/// The most samples in a picture: 8K without multisampling, 4K with it.
const MAX_SAMPLES: u64 = 1 << 25;
const PIXEL_BYTES: u32 = 4;

/// The frame before gamma.
pub(crate) struct Targets {
    pub(crate) size: [u32; 2],
    pub(crate) samples: u32,
    pub(crate) color: wgpu::TextureView,
    pub(crate) multisampled: Option<wgpu::TextureView>,
    pub(crate) depth: wgpu::TextureView,
    pub(crate) inverse_gamma: Stream,
    pub(crate) present: wgpu::BindGroup,
}

pub(crate) fn check_size(gpu: &Gpu, [width, height]: [u32; 2]) -> Result<()> {
    let (max_side, max_pixels) = (gpu.max_side(), MAX_SAMPLES);
    let sides_fit = [width, height].iter().all(|side| (1..=max_side).contains(side));
    if sides_fit && u64::from(width) * u64::from(height) <= max_pixels {
        return Ok(());
    }
    Err(Error::Size { width, height, max_side, max_pixels })
}

/// The samples to a pixel: four if they are wanted and fit. Every adapter supports that count.
pub(crate) fn samples(multisample: bool, [width, height]: [u32; 2]) -> u32 {
    const MULTISAMPLES: u32 = 4;
    let fits = u64::from(width) * u64::from(height) <= MAX_SAMPLES / u64::from(MULTISAMPLES);
    if multisample && fits { MULTISAMPLES } else { 1 }
}

impl Targets {
    pub(crate) fn new(gpu: &Gpu, size: [u32; 2], samples: u32) -> Self {
        let readable = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC;
        let color = attachment(gpu, size, COLOR_FORMAT, 1, readable);
        let hidden = |format| attachment(gpu, size, format, samples, TextureUsages::empty());
        let inverse_gamma = Stream::new(gpu, wgpu::BufferUsages::UNIFORM, 0);
        let resources =
            [wgpu::BindingResource::TextureView(&color), inverse_gamma.buffer.as_entire_binding()];
        Self {
            present: gpu.bind(&gpu.pipelines().present_layout, &resources),
            multisampled: (samples > 1).then(|| hidden(COLOR_FORMAT)),
            depth: hidden(DEPTH_FORMAT),
            size,
            samples,
            color,
            inverse_gamma,
        }
    }
}

/// A target that can be read back.
pub(crate) fn offscreen(gpu: &Gpu, size: [u32; 2]) -> wgpu::TextureView {
    attachment(gpu, size, COLOR_FORMAT, 1, TextureUsages::COPY_SRC)
}

fn attachment(
    gpu: &Gpu,
    size: [u32; 2],
    format: wgpu::TextureFormat,
    sample_count: u32,
    usage: TextureUsages,
) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        sample_count,
        usage: usage | TextureUsages::RENDER_ATTACHMENT,
        ..texture_descriptor("target", size, format)
    };
    gpu.device().create_texture(&descriptor).create_view(&Default::default())
}

/// Waits for a target to be drawn and returns its pixels.
pub(super) fn read_back(gpu: &Gpu, texture: &wgpu::Texture) -> Result<Vec<[u8; 4]>> {
    let row = texture.width() * PIXEL_BYTES;
    let padded_row = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let bytes = padded_row as usize * texture.height() as usize;
    let Stream { buffer } = Stream::new(gpu, wgpu::BufferUsages::MAP_READ, bytes);
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(padded_row), ..Default::default() };
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
    gpu.queue().submit([encoder.finish()]);

    let (done, mapped) = std::sync::mpsc::channel();
    buffer.map_async(wgpu::MapMode::Read, .., move |result| drop(done.send(result)));
    gpu.wait()?;
    let failed = |error: &dyn std::error::Error| Error::Driver(error.to_string());
    // Another thread's wait on the same device may be the one that runs the callback.
    mapped.recv().map_err(|error| failed(&error))?.map_err(|error| failed(&error))?;
    let padded = buffer.get_mapped_range(..).map_err(|error| failed(&error))?;
    let rows: Vec<_> =
        padded.chunks(padded_row as usize).map(|line| line[..row as usize].as_chunks().0).collect();
    Ok(rows.concat())
}
