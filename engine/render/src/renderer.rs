//! The renderer of one level.

use std::sync::Arc;
use std::time::Instant;

use adit_assets::GameData;
use adit_level::Level;
use adit_scene::{Overlay, Scene};
use glam::{Mat3, Vec2, Vec3};

use crate::frame::list::DrawList;
use crate::frame::{Frame, Scratch};
use crate::gpu::arrays::Slot;
use crate::gpu::submit::{Streams, Submission};
use crate::gpu::targets::{self, Targets};
use crate::materials::Materials;
use crate::models::{Models, Workshop};
use crate::stage::Stage;
use crate::walk::Walk;
use crate::{Error, Gpu, Mesh, Result, Seen, Settings, Shading, StandIns, Stats};

/// The most small views in a frame.
const MAX_VIEWS: usize = 4;

/// A finished picture.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    /// Pixels in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// Red, green, blue and alpha of each pixel, top row first, as they are shown.
    pub pixels: Vec<[u8; 4]>,
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "a {}x{} image", self.width, self.height)
    }
}

/// What one small view of the overlay is drawn on.
struct SmallView {
    slot: Slot,
    picture: wgpu::TextureView,
    targets: Option<Targets>,
}

/// Draws one level. A frame depends only on the scene and the settings, never on earlier frames.
pub struct Renderer {
    gpu: Gpu,
    stage: Stage,
    materials: Materials,
    models: Models,
    streams: Streams,
    targets: Option<Targets>,
    offscreen: Option<wgpu::TextureView>,
    views: Vec<SmallView>,
    list: DrawList,
    scratch: Scratch,
    walks: [Walk; 2],
    stats: Stats,
}

impl Renderer {
    /// Uploads a level's geometry, lightmaps and textures. Models follow when a scene names them.
    ///
    /// The level must be one that was read from a file or that passes [`Level::validate`].
    pub fn new(gpu: &Gpu, level: Arc<Level>, data: Arc<GameData>) -> Result<Self> {
        let mut materials = Materials::new(data.clone());
        let mut stage = Stage::new(gpu, level, data.clone(), &mut materials)?;
        if !stage.external_rooms.is_empty() {
            stage.need_ground(gpu, &mut materials)?;
        }
        gpu.check()?;
        Ok(Self {
            gpu: gpu.clone(),
            stage,
            materials,
            models: Models::new(data),
            streams: Streams::new(gpu),
            targets: None,
            offscreen: None,
            views: Vec::new(),
            list: DrawList::default(),
            scratch: Scratch::default(),
            walks: Default::default(),
            stats: Stats::default(),
        })
    }

    /// The level that it draws.
    pub fn level(&self) -> &Arc<Level> {
        &self.stage.level
    }

    /// Makes `mesh` the model of objects that look like [`Look::Model`](adit_scene::Look::Model)
    /// with this name.
    pub fn add_model(&mut self, name: &str, mesh: &Mesh) -> Result<()> {
        let mut shop =
            Workshop { gpu: &self.gpu, stage: &self.stage, materials: &mut self.materials };
        self.models.add_mesh(&mut shop, name, mesh)
    }

    /// As [`Self::add_model`], for one of the game's models that is not among the game data.
    pub fn add_oof(&mut self, name: &str, model: &Arc<adit_formats::model::Model>) -> Result<()> {
        let mut shop =
            Workshop { gpu: &self.gpu, stage: &self.stage, materials: &mut self.materials };
        self.models.add_oof(&mut shop, name, model)
    }

    /// Draws a frame on `target`, such as a view of a window's surface, without waiting for it.
    ///
    /// The view must have its texture's format. The colours are the same whether or not that is
    /// an sRGB one, except where the overlay is translucent.
    pub fn draw(
        &mut self,
        scene: &Scene,
        settings: &Settings,
        target: &wgpu::TextureView,
    ) -> Result<&Stats> {
        let size = size_of_view(target);
        let (mut slots, mut before) = (Vec::new(), Stats::default());
        for item in &scene.overlay {
            if let Overlay::View { size: extent, scene, .. } = item
                && slots.len() < MAX_VIEWS
            {
                let pixels = (extent * size[1] as f32 / Overlay::HEIGHT).round().max(Vec2::ONE);
                let pixels = pixels.as_uvec2().min(size.into()).to_array();
                slots.push(self.small_view(slots.len(), scene, settings, pixels)?);
                before.prepare_time += self.stats.prepare_time;
                before.submit_time += self.stats.submit_time;
            }
        }
        self.frame(scene, settings, size, Some(target), &slots)?;
        self.stats.prepare_time += before.prepare_time;
        self.stats.submit_time += before.submit_time;
        Ok(&self.stats)
    }

    /// Draws a frame of `size` (width and height) off the screen, without waiting for it or
    /// reading it back. For timing.
    pub fn draw_offscreen(
        &mut self,
        scene: &Scene,
        settings: &Settings,
        size: [u32; 2],
    ) -> Result<&Stats> {
        let target = self.offscreen(size)?;
        self.draw(scene, settings, &target)
    }

    /// Draws a frame of `size` (width and height) and returns it.
    pub fn capture(&mut self, scene: &Scene, settings: &Settings, size: [u32; 2]) -> Result<Image> {
        let target = self.offscreen(size)?;
        self.draw(scene, settings, &target)?;
        self.gpu.read(target.texture())
    }

    /// Finds the face under each pixel, top row first. Translucent faces count as opaque, and
    /// objects are left out.
    pub fn identify(
        &mut self,
        scene: &Scene,
        settings: &Settings,
        size: [u32; 2],
    ) -> Result<Vec<Seen>> {
        let settings = Settings {
            multisample: false,
            shading: Shading::Full,
            background: Vec3::ZERO,
            ..settings.clone()
        };
        self.frame(scene, &settings, size, None, &[])?;
        let targets = self.targets.as_ref().expect("a frame has been drawn");
        let pixels = self.gpu.read(targets.color.texture())?.pixels;
        Ok(pixels.into_iter().map(|pixel| self.stage.identify(u32::from_le_bytes(pixel))).collect())
    }

    /// What the last frame took.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    /// The textures and kinds of objects that have been stood in for so far.
    pub fn stand_ins(&self) -> StandIns {
        StandIns { textures: self.materials.stood_in.clone(), models: self.models.stood_in.clone() }
    }

    fn small_view(
        &mut self,
        index: usize,
        scene: &Scene,
        settings: &Settings,
        size: [u32; 2],
    ) -> Result<Slot> {
        let old = self.views.get(index);
        if old.is_none_or(|old| size_of_view(&old.picture) != size) {
            let old = old.map(|old| old.slot);
            let (slot, picture) = self.materials.arrays.add_canvas(&self.gpu, size, old);
            let view = SmallView { slot, picture, targets: None };
            match self.views.get_mut(index) {
                Some(place) => *place = view,
                None => self.views.push(view),
            }
        }
        let picture = self.views[index].picture.clone();
        std::mem::swap(&mut self.targets, &mut self.views[index].targets);
        let drawn = self.frame(scene, settings, size, Some(&picture), &[]);
        std::mem::swap(&mut self.targets, &mut self.views[index].targets);
        drawn.map(|()| self.views[index].slot)
    }

    fn offscreen(&mut self, size: [u32; 2]) -> Result<wgpu::TextureView> {
        targets::check_size(&self.gpu, size)?;
        self.offscreen.take_if(|view| size_of_view(view) != size);
        Ok(self.offscreen.get_or_insert_with(|| targets::offscreen(&self.gpu, size)).clone())
    }

    /// Draws the picture on `output`, or without one leaves face numbers in the targets.
    fn frame(
        &mut self,
        scene: &Scene,
        settings: &Settings,
        size: [u32; 2],
        output: Option<&wgpu::TextureView>,
        views: &[Slot],
    ) -> Result<()> {
        self.gpu.check()?;
        targets::check_size(&self.gpu, size)?;
        check_view(scene, settings)?;
        let started = Instant::now();
        self.prepare(scene, settings, size, output.is_none(), views)?;
        self.stats.prepare_time = started.elapsed();

        let gpu = &self.gpu;
        self.materials.arrays.upload(gpu)?;
        self.streams.upload(gpu, &self.stage, &mut self.list)?;
        let samples = targets::samples(settings.multisample, size);
        self.targets.take_if(|targets| (targets.size, targets.samples) != (size, samples));
        if settings.multisample && samples == 1 && self.targets.is_none() {
            log::warn!(
                "{}x{} is too large for multisampling, and is drawn without",
                size[0],
                size[1]
            );
        }
        let submission = Submission {
            gpu,
            streams: &self.streams,
            stage: &self.stage,
            models: &self.models.list,
            arrays: &self.materials.arrays,
            targets: self.targets.get_or_insert_with(|| Targets::new(gpu, size, samples)),
            mipmaps: settings.mipmaps,
        };
        submission.submit(
            &self.list,
            settings.background,
            output.map(|view| (view, settings.gamma)),
        );
        self.stats.submit_time = started.elapsed() - self.stats.prepare_time;
        gpu.check()
    }

    fn prepare(
        &mut self,
        scene: &Scene,
        settings: &Settings,
        size: [u32; 2],
        identify: bool,
        views: &[Slot],
    ) -> Result<()> {
        let Self { gpu, stage, materials, models, .. } = self;
        if stage.follow(gpu, scene, materials)? {
            self.streams.binding = None;
        }
        if settings.outdoors
            && scene.camera.room.is_none_or(|room| stage.level.rooms.get(room).is_none())
        {
            stage.need_ground(gpu, materials)?;
        }
        let mut shop = Workshop { gpu, stage, materials };
        let appearances =
            scene.objects.iter().map(|object| models.appearance_of(&mut shop, object));
        let appearances = &appearances.collect::<Result<Vec<_>>>()?;
        let (list, scratch, stats) = (&mut self.list, &mut self.scratch, Stats::default());
        let frame = Frame {
            stage,
            models,
            materials,
            scene,
            appearances,
            views,
            settings,
            identify,
            size,
            list,
            scratch,
            stats,
        };
        self.stats = frame.build(&mut self.walks);
        Ok(())
    }
}

fn size_of_view(view: &wgpu::TextureView) -> [u32; 2] {
    [view.texture().width(), view.texture().height()]
}

fn check_view(scene: &Scene, settings: &Settings) -> Result<()> {
    /// How far an orientation may be from having square axes of unit length.
    const SKEW: f32 = 0.1;
    let camera = &scene.camera;
    let square =
        (camera.orientation * camera.orientation.transpose()).abs_diff_eq(Mat3::IDENTITY, SKEW);
    let positive = [
        camera.field_of_view,
        180.0 - camera.field_of_view,
        settings.gamma,
        settings.view_distance,
    ];
    let usable = positive.iter().all(|value| *value > 0.0 && value.is_finite());
    (square && usable && camera.position.is_finite() && scene.time.is_finite())
        .then_some(())
        .ok_or(Error::Camera)
}
