//! Draws what a case describes.

use std::path::{Path, PathBuf};

use adit_game::Replay;
use adit_regress::{Case, Cull, Picture, Shading, Subject, Viewpoint};
use adit_render::Image;
use adit_world::World;
use anyhow::{Context, Result, bail, ensure};

use crate::commands::demo::{DemoFile, HudChoice, scene_with};
use crate::options::Options;
use crate::picture::{self, CullMode, LazyGpu, LevelView, Shot};
use crate::source::{LoadedLevel, Mounts};

/// Draws one case after another, and keeps the last subject open.
pub(super) struct Artist {
    gpu: LazyGpu,
    adapter: String,
    options: Options,
    open: Option<(Files, Opened)>,
}

/// The files that a case needs. Cases with the same ones share what was loaded.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Files {
    game: Option<PathBuf>,
    mounts: Vec<PathBuf>,
    subject: Option<PathBuf>,
    select: Option<String>,
    /// For a demo, with the level that the case names.
    demo: Option<Option<PathBuf>>,
}

enum Opened {
    AtRest(picture::Subject),
    Demo(Box<(DemoFile, World, LevelView)>),
}

impl Files {
    pub(super) fn of(case: &Case) -> Result<Self> {
        let (subject, select, demo) = match case.subject.clone() {
            Subject::Level { file, select } => (file, select, None),
            Subject::Demo { file, level, .. } => (Some(file), None, Some(level)),
            Subject::Model(file) | Subject::Image(file) => (Some(file), None, None),
            other => bail!("cannot draw {other:?}"),
        };
        Ok(Self { game: case.game.clone(), mounts: case.mounts.clone(), subject, select, demo })
    }

    pub(super) fn mounts(&self, options: &Options) -> Result<Mounts> {
        let mounts = Mounts::new(&Options {
            game: self.game.clone().or_else(|| options.game.clone()),
            mounts: [&self.mounts[..], &options.mounts].concat(),
            ..options.clone()
        })?;
        Ok(mounts.ignoring_working_folder())
    }

    /// The level of a case that shows one, and its demo if it has one.
    pub(super) fn level(&self, mounts: &Mounts) -> Result<(LoadedLevel, Option<DemoFile>)> {
        let path = self.subject.as_deref();
        let Some(level_file) = &self.demo else {
            return Ok((mounts.load(path, self.select.as_deref())?, None));
        };
        let file = DemoFile::open(path, mounts)?;
        Ok((file.level(mounts, level_file.as_deref())?, Some(file)))
    }
}

impl Artist {
    /// Fails at once if there is nothing to draw with, rather than once for each case.
    pub(super) fn new(options: &Options) -> Result<Self> {
        let gpu = LazyGpu::default();
        let adapter = gpu.get()?.description();
        Ok(Self { gpu, adapter, options: options.clone(), open: None })
    }

    pub(super) fn adapter(&self) -> String {
        self.adapter.clone()
    }

    /// The textures that have been stood in for in the subject that was drawn last.
    pub(super) fn stand_ins(&self) -> usize {
        let renderer = self.open.as_ref().and_then(|(_, opened)| match opened {
            Opened::AtRest(subject) => subject.renderer(),
            Opened::Demo(opened) => Some(&opened.2.renderer),
        });
        renderer.map_or(0, |renderer| renderer.stand_ins().textures.len())
    }

    pub(super) fn draw(&mut self, case: &Case) -> Result<Picture> {
        let (files, shot) = (Files::of(case)?, shot(case)?);
        let (_, opened) = match self.open.take().filter(|(open, _)| *open == files) {
            Some(open) => self.open.insert(open),
            None => {
                let opened = self.open_files(&files)?;
                self.open.insert((files, opened))
            }
        };
        let image = match opened {
            Opened::AtRest(subject) => at_rest(subject, case, &shot)?,
            Opened::Demo(opened) => demo_frame(opened, case, &shot)?,
        };
        Picture::from_rgba(image.width, image.height, &image.pixels)
            .context("the picture is too large")
    }

    fn open_files(&self, files: &Files) -> Result<Opened> {
        let mounts = files.mounts(&self.options)?;
        let path: Option<&Path> = files.subject.as_deref();
        if files.demo.is_some()
            && let (loaded, Some(file)) = files.level(&mounts)?
        {
            let stage = DemoFile::stage(&loaded)?;
            let view = LevelView::new(self.gpu.get()?, loaded)?;
            return Ok(Opened::Demo(Box::new((file, stage, view))));
        }
        Ok(Opened::AtRest(picture::Subject::open(
            &self.gpu,
            &mounts,
            path,
            files.select.as_deref(),
        )?))
    }
}

fn demo_frame(
    (file, stage, view): &mut (DemoFile, World, LevelView),
    case: &Case,
    shot: &Shot,
) -> Result<Image> {
    let Subject::Demo { frame, .. } = case.subject else { bail!("the case names no demo") };
    file.require_frame(frame)?;
    let mut replay = Replay::new(&file.demo, stage.clone());
    replay.seek_frame(frame);
    view.picture_of(&scene_with(&replay, HudChoice::Messages, shot.frame_size()), shot)
}

fn at_rest(subject: &mut picture::Subject, case: &Case, shot: &Shot) -> Result<Image> {
    let (wanted, is_right) = match case.subject {
        Subject::Model(_) => ("a model", matches!(subject, picture::Subject::Model(_))),
        Subject::Image(_) => ("an image", matches!(subject, picture::Subject::Still(_))),
        _ => ("a level", matches!(subject, picture::Subject::Level(_))),
    };
    ensure!(is_right, "its file is not {wanted}; the keys are `level`, `model` and `image`");
    let level = subject.renderer().map(|renderer| renderer.level());
    for &(room, _) in &case.doors {
        let door = level.and_then(|level| level.rooms.get(room)?.door);
        ensure!(door.is_some(), "room {room} is not a door room");
    }
    subject.picture_with(shot, |scene| {
        scene.doors.extend(case.doors.iter().copied());
        scene.lights.extend(&case.lights);
    })
}

pub(super) fn shot(case: &Case) -> Result<Shot> {
    let viewpoint = match case.viewpoint {
        None => picture::Viewpoint::Default,
        Some(Viewpoint::Start(start)) => picture::Viewpoint::Start(start),
        Some(Viewpoint::Camera { position, angles: [heading, pitch, bank], room }) => {
            picture::Viewpoint::Camera(
                [position.x, position.y, position.z, heading, pitch, bank],
                room,
            )
        }
        Some(other) => bail!("cannot look from {other:?}"),
    };
    let mut settings = adit_render::Settings::default();
    settings.multisample = case.multisample;
    settings.shading = match case.shading {
        Shading::Lightmap => adit_render::Shading::Lightmap,
        Shading::Wireframe => adit_render::Shading::Wireframe,
        _ => adit_render::Shading::Full,
    };
    Ok(Shot {
        viewpoint,
        field_of_view: case.field_of_view,
        size: Some(case.size),
        time: case.time,
        cull: match case.cull {
            Cull::Pvs | Cull::StoredPvs => CullMode::Pvs,
            Cull::None => CullMode::None,
            _ => CullMode::Portals,
        },
        stored_boa: case.cull == Cull::StoredPvs,
        shield: case.shield,
        settings,
    })
}
