//! The wgpu surface of an SDL window.

#![allow(unsafe_code, reason = "wgpu needs the window system's raw handles")]

use adit_render::Gpu;
use wgpu::rwh::{DisplayHandle, HandleError, HasDisplayHandle, RawDisplayHandle};
use wgpu::{Backends, CurrentSurfaceTexture, PresentMode, TextureFormat};

use crate::{Error, Result};

/// The connection to the window system, which GL needs in order to present.
#[derive(Debug)]
struct Connection(RawDisplayHandle);

// SAFETY: The handle is only passed on to the graphics driver. SDL prepares Xlib for threads, and
// a Wayland connection may be shared among them.
unsafe impl Send for Connection {}
// SAFETY: As for `Send`; nothing here changes it.
unsafe impl Sync for Connection {}

impl HasDisplayHandle for Connection {
    fn display_handle(&self) -> std::result::Result<DisplayHandle<'_>, HandleError> {
        // SAFETY: It is valid while SDL's video runs, which `Display::connect` makes for good.
        Ok(unsafe { DisplayHandle::borrow_raw(self.0) })
    }
}

pub(crate) struct Surface {
    // Declared, and so dropped, before the window that it draws on.
    surface: wgpu::Surface<'static>,
    _window: sdl2::video::Window,
    pub(crate) gpu: Gpu,
    config: wgpu::SurfaceConfiguration,
    stale: bool,
}

/// What asking for a frame gave.
pub(crate) enum Acquired {
    Frame(wgpu::SurfaceTexture),
    NotNow,
    Lost,
}

impl Surface {
    pub(crate) fn new(window: &sdl2::video::Window, vsync: bool) -> Result<Self> {
        let allowed = Backends::all().with_env();
        // Starting GL is slow and can be noisy, so it waits until the others have failed.
        let native = allowed - Backends::GL;
        match Self::on(native, window, vsync) {
            Err(_) if native != allowed => Self::on(allowed, window, vsync),
            opened => opened,
        }
    }

    fn on(backends: Backends, window: &sdl2::video::Window, vsync: bool) -> Result<Self> {
        let connection = Connection(window.display_handle().map_err(Error::window)?.as_raw());
        let descriptor =
            wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(connection));
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { backends, ..descriptor });
        // SAFETY: The surface is kept beside a share of the window, and is dropped first.
        let surface = unsafe {
            let target = wgpu::SurfaceTargetUnsafe::from_display_and_window(window, window);
            instance.create_surface_unsafe(target.map_err(Error::window)?)
        };
        let surface = surface.map_err(|cause| adit_render::Error::NoAdapter(cause.to_string()))?;
        let gpu = Gpu::for_surface(&instance, &surface)?;
        let unusable = || Error::window("the graphics adapter cannot draw on this window");
        let mut config = surface.get_default_config(gpu.adapter(), 1, 1).ok_or_else(unusable)?;
        // The renderer applies the game's gamma itself, so an sRGB surface would wash it out.
        let offered = surface.get_capabilities(gpu.adapter()).formats;
        let plain = [TextureFormat::Bgra8Unorm, TextureFormat::Rgba8Unorm];
        match offered.iter().find(|format| plain.contains(format)) {
            Some(&format) => config.format = format,
            None => log::warn!("colours may be off: the window takes only {offered:?}"),
        }
        config.present_mode = if vsync { PresentMode::AutoVsync } else { PresentMode::AutoNoVsync };
        Ok(Self { surface, _window: window.clone(), gpu, config, stale: true })
    }

    pub(crate) fn acquire(&mut self, size: [u32; 2]) -> Acquired {
        let longest = self.gpu.device().limits().max_texture_dimension_2d;
        let [width, height] = size.map(|side| side.clamp(1, longest));
        if self.stale || (width, height) != (self.config.width, self.config.height) {
            (self.config.width, self.config.height, self.stale) = (width, height, false);
            self.surface.configure(self.gpu.device(), &self.config);
        }
        // Asking a surface that could not be configured would panic.
        if self.gpu.check().is_err() {
            return Acquired::Lost;
        }
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) => Acquired::Frame(frame),
            CurrentSurfaceTexture::Suboptimal(frame) => {
                self.stale = true;
                Acquired::Frame(frame)
            }
            CurrentSurfaceTexture::Outdated => {
                self.stale = true;
                Acquired::NotNow
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => Acquired::NotNow,
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => Acquired::Lost,
        }
    }
}
