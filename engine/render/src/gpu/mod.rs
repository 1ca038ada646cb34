//! The device, and the resources that live on it.

pub(crate) mod arrays;
pub(crate) mod buffers;
pub(crate) mod layout;
pub(crate) mod pipelines;
pub(crate) mod submit;
pub(crate) mod targets;

use std::sync::{Arc, OnceLock};

use crate::{Error, Image, Result};
use pipelines::Pipelines;

/// A graphics device with the renderer's shaders. Clones share it, so that many levels can be
/// drawn without compiling anything twice.
///
/// `WGPU_BACKEND` (`vulkan`, `metal`, `dx12` or `gl`) and `WGPU_POWER_PREF` choose the adapter.
#[derive(Clone)]
pub struct Gpu(Arc<Shared>);

struct Shared {
    adapter: wgpu::Adapter,
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipelines: Pipelines,
    /// The first thing that went wrong. wgpu would otherwise panic.
    failure: Arc<OnceLock<Error>>,
}

impl Gpu {
    /// A device for drawing without a window.
    pub fn headless() -> Result<Self> {
        let descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env;
        let allowed = descriptor().backends;
        let open = |backends| {
            let descriptor = wgpu::InstanceDescriptor { backends, ..descriptor() };
            Self::open(&wgpu::Instance::new(descriptor), None)
        };
        // Starting GL is slow and can be noisy, so it waits until the others have failed.
        let native = allowed - wgpu::Backends::GL;
        match open(native) {
            Err(_) if native != allowed => open(allowed),
            opened => opened,
        }
    }

    /// A device that can present to `surface`.
    pub fn for_surface(instance: &wgpu::Instance, surface: &wgpu::Surface<'_>) -> Result<Self> {
        Self::open(instance, Some(surface))
    }

    fn open(instance: &wgpu::Instance, surface: Option<&wgpu::Surface<'_>>) -> Result<Self> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))
            .map_err(|error| Error::NoAdapter(error.to_string()))?;
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: wgpu::Limits::downlevel_webgl2_defaults()
                .using_resolution(adapter.limits()),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| Error::Driver(error.to_string()))?;

        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.get_or_init(|| Error::Driver(error.to_string()));
        }));
        device.set_device_lost_callback(move |_, why| {
            on_loss.get_or_init(|| Error::DeviceLost(why));
        });
        let pipelines = Pipelines::new(&device);
        let gpu = Self(Arc::new(Shared { adapter, device, queue, pipelines, failure }));
        log::debug!("drawing with {}", gpu.description());
        gpu.check().map(|()| gpu)
    }

    /// The adapter, for asking what a surface supports.
    pub fn adapter(&self) -> &wgpu::Adapter {
        &self.0.adapter
    }

    /// The device, for configuring a surface.
    pub fn device(&self) -> &wgpu::Device {
        &self.0.device
    }

    /// The queue, for presenting.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.0.queue
    }

    /// The adapter's name and backend.
    pub fn description(&self) -> String {
        let info = self.0.adapter.get_info();
        format!("{} ({})", info.name, info.backend)
    }

    /// Waits until everything submitted has been drawn.
    pub fn wait(&self) -> Result<()> {
        let waited = self.device().poll(wgpu::PollType::wait_indefinitely());
        self.check()?;
        waited.map(drop).map_err(|error| Error::Driver(error.to_string()))
    }

    /// Waits for a texture to be drawn and returns its pixels as stored. It must have four bytes
    /// to a pixel, and allow being copied from.
    pub fn read(&self, texture: &wgpu::Texture) -> Result<Image> {
        let pixels = targets::read_back(self, texture)?;
        Ok(Image { width: texture.width(), height: texture.height(), pixels })
    }

    /// Fails if the device has been lost or has reported an error.
    pub fn check(&self) -> Result<()> {
        self.0.failure.get().cloned().map_or(Ok(()), Err)
    }

    pub(crate) fn pipelines(&self) -> &Pipelines {
        &self.0.pipelines
    }

    pub(crate) fn max_side(&self) -> u32 {
        self.device().limits().max_texture_dimension_2d
    }

    /// A bind group of `resources`, numbered from 0.
    fn bind(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: &[wgpu::BindingResource<'_>],
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = (0..).zip(resources.iter().cloned()).map(entry).collect();
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout, entries: &entries };
        self.device().create_bind_group(&descriptor)
    }

    /// Counts texels that have been written, and frees their copies after each batch.
    pub(crate) fn note_staged(&self, staged: &mut usize, texels: usize) -> Result<()> {
        *staged += texels;
        if *staged < arrays::BATCH_TEXELS {
            return Ok(());
        }
        *staged = 0;
        self.queue().submit([]);
        self.wait()
    }

    /// Copies tightly packed rows into one level of a texture, from a column, row and layer on.
    pub(crate) fn write_texels(
        &self,
        to: &wgpu::Texture,
        [x, y, z]: [u32; 3],
        mip: u32,
        width: u32,
        bytes: &[u8],
    ) {
        let row = width * to.format().block_copy_size(None).expect("colour formats have a size");
        let height = bytes.len() as u32 / row;
        self.queue().write_texture(
            wgpu::TexelCopyTextureInfo {
                mip_level: mip,
                origin: wgpu::Origin3d { x, y, z },
                ..to.as_image_copy()
            },
            bytes,
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() },
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
    }
}

impl std::fmt::Debug for Gpu {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.description())
    }
}

/// A plain two-dimensional texture that is written to and sampled.
fn texture_descriptor(
    label: &'static str,
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}
