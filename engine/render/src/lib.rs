//! Draws Descent 3 levels with wgpu, on a window's surface or into an image.
//!
//! A [`Renderer`] uploads a level once. Each frame is then a pure function of a
//! [`Scene`](adit_scene::Scene) and the [`Settings`]. Textures and models that the game data
//! lacks are replaced by generated stand-ins.
//!
//! ```
//! use std::sync::Arc;
//!
//! use adit_assets::GameData;
//! use adit_level::Level;
//! use adit_render::{Gpu, Renderer, Settings};
//! use adit_scene::{Camera, Scene};
//!
//! let mut level = Level::default();
//! level.terrain.sky.sky_color = 0x0000FF;
//! let scene = Scene::at_rest(&level, Camera::default());
//!
//! let gpu = Gpu::headless()?;
//! let mut renderer = Renderer::new(&gpu, Arc::new(level), Arc::new(GameData::empty()))?;
//! let image = renderer.capture(&scene, &Settings::default(), [64, 48])?;
//! assert_eq!(image.pixels[0], [0, 0, 255, 255]);
//! # Ok::<(), adit_render::Error>(())
//! ```

mod error;
mod frame;
mod gpu;
mod materials;
mod models;
mod noise;
mod polygon;
mod renderer;
mod settings;
mod stage;
mod view;
mod walk;

pub use error::{Error, Result};
pub use gpu::Gpu;
pub use models::{Mesh, Paint};
pub use renderer::{Image, Renderer};
pub use settings::{Cull, RoomSet, Seen, Settings, Shading, StandIns, Stats};
pub use wgpu;
