//! The display and its window.

use std::time::Duration;

use adit_render::Gpu;
use sdl2::video::FullscreenType;

use crate::devices::Devices;
use crate::surface::{Acquired, Surface};
use crate::{Error, Event, Result};

/// SDL's other drivers, such as `offscreen`, have no window that wgpu could draw on.
const WINDOW_SYSTEMS: [&str; 4] = ["x11", "wayland", "windows", "cocoa"];
/// After this many fresh starts with no frame between them, the graphics are given up on.
const MOST_RESTARTS: u32 = 3;
/// How long to rest when there is nothing to draw on.
const HIDDEN_REST: Duration = Duration::from_millis(15);

/// A connection to the window system. It must be made on the main thread.
#[derive(Clone)]
pub struct Display {
    pub(crate) sdl: sdl2::Sdl,
    video: sdl2::VideoSubsystem,
}

impl Display {
    /// Connects, or fails with [`Error::NoDisplay`].
    pub fn connect() -> Result<Self> {
        let named = |variable| std::env::var_os(variable).is_some_and(|value| !value.is_empty());
        let needs_a_name = cfg!(all(unix, not(target_vendor = "apple")));
        if needs_a_name && !named("DISPLAY") && !named("WAYLAND_DISPLAY") {
            return Err(Error::NoDisplay("neither DISPLAY nor WAYLAND_DISPLAY is set".into()));
        }
        sdl2::hint::set("SDL_WINDOWS_DPI_SCALING", "1");
        let sdl = sdl2::init().map_err(Error::NoDisplay)?;
        let video = sdl.video().map_err(Error::NoDisplay)?;
        if !WINDOW_SYSTEMS.contains(&video.current_video_driver()) {
            return Err(Error::NoDisplay("no window system answers".into()));
        }
        // Graphics devices keep the connection, and may outlive every window. So it never closes.
        std::mem::forget(video.clone());
        Ok(Self { sdl, video })
    }
}

/// How a window starts out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WindowOptions {
    /// Its width and height, in the desktop's units.
    pub size: [u32; 2],
    /// Whether it fills the screen.
    pub full_screen: bool,
    /// Whether frames wait for the screen's refresh.
    pub vsync: bool,
}

impl Default for WindowOptions {
    fn default() -> Self {
        Self { size: [1280, 720], full_screen: false, vsync: true }
    }
}

/// How [`Window::draw`] went.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Drawn<T> {
    /// The frame is on its way to the screen.
    Shown(T),
    /// The window is hidden or busy; nothing was drawn.
    Skipped,
    /// The surface or the device was lost, and [`Window::gpu`] is a new one. Whatever was made
    /// with the old one must be made again.
    Restarted,
}

/// A resizable window with a graphics device.
pub struct Window {
    /// `None` only after a restart has failed.
    surface: Option<Surface>,
    window: sdl2::video::Window,
    devices: Devices,
    display: Display,
    vsync: bool,
    restarts: u32,
}

impl Window {
    /// Opens the window. There can be one at a time.
    pub fn open(display: &Display, options: &WindowOptions) -> Result<Self> {
        let [width, height] = options.size;
        let mut builder = display.video.window("Adit", width, height);
        builder.position_centered().resizable().allow_highdpi();
        if cfg!(target_vendor = "apple") {
            builder.metal_view();
        }
        if options.full_screen {
            builder.fullscreen_desktop();
        }
        let window = builder.build().map_err(Error::window)?;
        // Otherwise holding a key could bring up the system's menu of accents.
        display.video.text_input().stop();
        Ok(Self {
            surface: Some(Surface::new(&window, options.vsync)?),
            window,
            devices: Devices::new(&display.sdl)?,
            display: display.clone(),
            vsync: options.vsync,
            restarts: 0,
        })
    }

    /// The device that draws on this window.
    pub fn gpu(&self) -> Result<&Gpu> {
        let surface = self.surface.as_ref().ok_or_else(|| Error::window("it has no surface"))?;
        Ok(&surface.gpu)
    }

    /// Its size in pixels, of which a dense screen has several to a desktop unit.
    pub fn size(&self) -> [u32; 2] {
        self.window.drawable_size().into()
    }

    /// Sets the text of its title bar.
    pub fn set_title(&mut self, title: &str) {
        // The only failure is a NUL, which is escaped here.
        let _ = self.window.set_title(&adit_bytes::text::printable(title));
    }

    /// Switches between a window and the whole screen.
    pub fn toggle_full_screen(&mut self) {
        let is_window = self.window.fullscreen_state() == FullscreenType::Off;
        let wanted = if is_window { FullscreenType::Desktop } else { FullscreenType::Off };
        if let Err(cause) = self.window.set_fullscreen(wanted) {
            log::warn!("cannot switch full screen: {cause}");
        }
    }

    /// Hides the pointer and keeps it in the window, or lets it go. Only a captured mouse steers.
    pub fn capture_mouse(&mut self, captured: bool) {
        if self.devices.mouse_captured != captured {
            self.devices.mouse_captured = captured;
            self.display.sdl.mouse().set_relative_mouse_mode(captured);
        }
    }

    /// What the user has done since the last call.
    pub fn events(&mut self) -> Vec<Event> {
        self.devices.poll()
    }

    /// Where the first mouse button was last down during the latest [`Self::events`], in shares of
    /// the window from its top left corner. A captured mouse is nowhere.
    pub fn press(&self) -> Option<[f32; 2]> {
        let ((x, y), (width, height)) = (self.devices.press?, self.window.size());
        Some([x as f32 / width.max(1) as f32, y as f32 / height.max(1) as f32])
    }

    /// Shows what `paint` draws. A lost surface or device is replaced.
    pub fn draw<T>(
        &mut self,
        paint: impl FnOnce(&wgpu::TextureView) -> adit_render::Result<T>,
    ) -> Result<Drawn<T>> {
        let size = self.size();
        let hidden = self.window.is_minimized() || size.contains(&0);
        let Some(surface) = &mut self.surface else { return self.restart() };
        let frame = match if hidden { Acquired::NotNow } else { surface.acquire(size) } {
            Acquired::Frame(frame) => frame,
            Acquired::Lost => return self.restart(),
            Acquired::NotNow => {
                std::thread::sleep(HIDDEN_REST);
                return Ok(Drawn::Skipped);
            }
        };
        let view = frame.texture.create_view(&Default::default());
        match paint(&view) {
            Ok(painted) => {
                surface.gpu.queue().present(frame);
                self.restarts = 0;
                Ok(Drawn::Shown(painted))
            }
            Err(_) if surface.gpu.check().is_err() => {
                drop((view, frame));
                self.restart()
            }
            Err(error) => Err(error.into()),
        }
    }

    /// Gives up the graphics device, as a driver may at any time. The next frame replaces it.
    pub fn drop_device(&mut self) {
        if let Some(Surface { gpu, .. }) = &self.surface {
            gpu.device().destroy();
            // The loss is reported while waiting, and `draw` finds the report.
            let _ = gpu.wait();
        }
    }

    fn restart<T>(&mut self) -> Result<Drawn<T>> {
        let cause = self.surface.take().and_then(|surface| surface.gpu.check().err());
        let cause = cause.map_or_else(|| Error::window("the surface was lost"), Error::from);
        self.restarts += 1;
        if self.restarts > MOST_RESTARTS {
            return Err(cause);
        }
        log::warn!("starting the graphics again: {cause}");
        self.surface = Some(Surface::new(&self.window, self.vsync)?);
        Ok(Drawn::Restarted)
    }
}
