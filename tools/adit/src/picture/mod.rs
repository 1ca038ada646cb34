//! Pictures of levels, models and images, for every command that makes some.

mod level;
mod model;
mod shot;
mod still;

use std::cell::OnceCell;
use std::path::Path;

use adit_bytes::FileKind;
pub(crate) use adit_bytes::text::counted;
use adit_render::{Gpu, Image, Renderer, Stats};
use adit_scene::Scene;
use anyhow::{Result, ensure};

pub(crate) use self::level::{LevelView, camera_in, room_set, table_index};
use self::model::ModelView;
pub(crate) use self::shot::{
    CullMode, DEFAULT_SIZE, Shot, Viewpoint, camera_at, parse_camera, parse_size, parse_time,
};
use self::still::Still;
use crate::input::has_extension;
use crate::source::{Mounts, no_page};

/// A graphics device that is opened when it is first needed, and then shared.
#[derive(Default)]
pub(crate) struct LazyGpu(OnceCell<adit_render::Result<Gpu>>);

impl LazyGpu {
    pub(crate) fn get(&self) -> Result<&Gpu> {
        Ok(self.0.get_or_init(Gpu::headless).as_ref().map_err(Clone::clone)?)
    }
}

/// Something to take pictures of. Opening it is the slow part, so keep it for many shots.
pub(crate) enum Subject {
    Level(Box<LevelView>),
    Model(Box<ModelView>),
    Still(Still),
}

impl Subject {
    /// Opens a `LEVEL` (with `--level` as `choice`), a model, an image, or a page of the tables.
    pub(crate) fn open(
        gpu: &LazyGpu,
        mounts: &Mounts,
        path: Option<&Path>,
        choice: Option<&str>,
    ) -> Result<Self> {
        if let Some(path) = path
            && let Some(subject) = Self::open_file(gpu, mounts, path)?
        {
            ensure!(
                choice.is_none(),
                "{} is not a mission, so --level does not apply",
                path.display()
            );
            return Ok(subject);
        }
        match mounts.load(path, choice) {
            Ok(loaded) => Ok(Self::Level(Box::new(LevelView::new(gpu.get()?, loaded)?))),
            Err(error) => {
                match path.filter(|path| choice.is_none() && !path.exists()).and_then(Path::to_str)
                {
                    Some(name) => Self::open_page(gpu, mounts, name, error.into()),
                    None => Err(error.into()),
                }
            }
        }
    }

    fn open_file(gpu: &LazyGpu, mounts: &Mounts, path: &Path) -> Result<Option<Self>> {
        const BY_EXTENSION: [(&str, FileKind); 5] = [
            ("oof", FileKind::Oof),
            ("pof", FileKind::Pof),
            ("ogf", FileKind::Ogf),
            ("oaf", FileKind::Oaf),
            ("tga", FileKind::Tga),
        ];
        let named = BY_EXTENSION.iter().find(|(extension, _)| has_extension(path, extension));
        let file = match mounts.find_file(path) {
            Ok(file) => file,
            Err(error) if named.is_some() => return Err(error.into()),
            Err(_) => return Ok(None),
        };
        // A damaged file is best explained by the reader that its name calls for.
        let found =
            file.kind().ok().filter(|found| BY_EXTENSION.iter().any(|(_, kind)| kind == found));
        let by_name = named.map(|&(_, kind)| kind);
        let kind = if by_name == Some(FileKind::Pof) && found != Some(FileKind::Oof) {
            by_name
        } else {
            found.or(by_name)
        };
        Ok(match kind {
            Some(FileKind::Oof) => {
                Some(Self::Model(Box::new(ModelView::of_oof(gpu, mounts, &file)?)))
            }
            Some(FileKind::Pof) => {
                Some(Self::Model(Box::new(ModelView::of_pof(gpu, mounts, &file)?)))
            }
            Some(kind) => Some(Self::Still(Still::of_file(&file, kind)?)),
            None => None,
        })
    }

    fn open_page(
        gpu: &LazyGpu,
        mounts: &Mounts,
        name: &str,
        no_file: anyhow::Error,
    ) -> Result<Self> {
        let source = mounts.open(None)?;
        if let Some(model) = ModelView::of_page(gpu, source.data(), name)? {
            return Ok(Self::Model(Box::new(model)));
        }
        Still::of_page(source.data(), name)?
            .map(Self::Still)
            .ok_or_else(|| no_page(source.data(), name, no_file))
    }

    /// Takes a picture with some faces marked, each given with its room.
    pub(crate) fn picture_marking(
        &mut self,
        shot: &Shot,
        faces: &[(usize, usize)],
    ) -> Result<Image> {
        let marks = faces.iter().map(|&(room, face)| match self {
            Self::Level(level) => level.marks(room, face),
            _ => anyhow::bail!("only a level has faces to highlight"),
        });
        let marks = marks.collect::<Result<Vec<_>>>()?;
        self.picture_with(shot, |scene| scene.lines.extend(marks.concat()))
    }

    /// Takes a picture of the scene at rest after `alter` has changed it.
    pub(crate) fn picture_with(
        &mut self,
        shot: &Shot,
        alter: impl FnOnce(&mut Scene),
    ) -> Result<Image> {
        ensure!(
            !shot.shield || matches!(self, Self::Model(_)),
            "only a FreeSpace model has a shield to draw"
        );

        match self {
            Self::Level(level) => {
                let mut scene = level.scene(shot)?;
                alter(&mut scene);
                level.picture_of(&scene, shot)
            }
            Self::Model(model) => model.picture(shot, alter),
            Self::Still(still) => still.picture(shot),
        }
    }

    /// The renderer, unless this is an image.
    pub(crate) fn renderer(&self) -> Option<&Renderer> {
        match self {
            Self::Level(level) => Some(&level.renderer),
            Self::Model(model) => Some(&model.renderer),
            Self::Still(_) => None,
        }
    }
}

/// Says how many textures and models have been stood in for, if any.
pub(crate) fn log_stand_ins(renderer: &Renderer) {
    let stand_ins = renderer.stand_ins();
    let kinds = [(&stand_ins.textures, "texture"), (&stand_ins.models, "model")];
    let counted = kinds.iter().filter(|(names, _)| !names.is_empty()).map(|(names, kind)| {
        log::debug!("{kind}s stood in for: {names:?}");
        counted(names.len(), kind)
    });
    let counts: Vec<_> = counted.collect();
    if !counts.is_empty() {
        log::info!(
            "drew stand-ins for {} that no mount supplies (see --game and --mount)",
            counts.join(" and ")
        );
    }
}

/// What a frame drew, in words.
pub(crate) fn describe(stats: &Stats) -> String {
    let counts = [
        (stats.visible.rooms.len(), "room"),
        (stats.objects, "object"),
        (stats.triangles, "triangle"),
        (stats.draw_calls, "draw call"),
    ];
    let some = counts.into_iter().filter(|&(count, _)| count > 0);
    some.map(|(count, noun)| counted(count, noun)).collect::<Vec<_>>().join(", ")
}

/// Encodes a picture, with an alpha channel only if it needs one.
pub(crate) fn png_bytes(image: &Image) -> Result<Vec<u8>> {
    let opaque = image.pixels.iter().all(|pixel| pixel[3] == u8::MAX);
    let (color, channels) =
        if opaque { (png::ColorType::Rgb, 3) } else { (png::ColorType::Rgba, 4) };
    let mut samples = Vec::with_capacity(image.pixels.len() * channels);
    image.pixels.iter().for_each(|pixel| samples.extend_from_slice(&pixel[..channels]));

    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width, image.height);
    encoder.set_color(color);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&samples)?;
    writer.finish()?;
    Ok(bytes)
}
