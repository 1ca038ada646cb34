//! What a key saves: regression cases, screenshots and the names of demos and saved games.

use std::path::{Path, PathBuf};

use adit_regress::{Case, Subject, path_from};
use adit_render::{Image, Shading};
use adit_scene::Scene;
use anyhow::{Context, Result, ensure};

use super::views::Views;
use crate::input::has_extension;
use crate::options::Options;
use crate::output::write_file;
use crate::picture::{CullMode, png_bytes};

const MOST_NUMBERED: u32 = 9999;

pub(crate) struct Captures {
    folder: PathBuf,
    options: Options,
    /// What is on show. Its paths are as the user gave them.
    pub(crate) subject: Subject,
}

impl Captures {
    pub(crate) fn new(folder: &Option<PathBuf>, options: &Options) -> Self {
        let (folder, options) = (folder.clone().unwrap_or_default(), options.clone());
        Self { folder, options, subject: Case::default().subject }
    }

    /// The first free name of the form `stem-001.extension`.
    pub(crate) fn free_path(&self, stem: &str, extension: &str) -> Result<PathBuf> {
        let paths = (1..=MOST_NUMBERED)
            .map(|number| self.folder.join(format!("{stem}-{number:03}.{extension}")));
        // A case's picture will have its name.
        let mut free = paths.filter(|path| !path.exists() && !path.with_extension("png").exists());
        free.next().with_context(|| format!("there are too many files called {stem}-*.{extension}"))
    }

    /// The files there with this extension, the newest first.
    pub(crate) fn files(&self, extension: &str) -> Vec<PathBuf> {
        let entries = std::fs::read_dir(self.folder.join(".")).into_iter().flatten().flatten();
        let paths = entries.map(|entry| self.folder.join(entry.file_name()));
        let mut paths: Vec<_> = paths.filter(|path| has_extension(path, extension)).collect();
        let modified = |path: &Path| path.metadata().and_then(|found| found.modified()).ok();
        paths.sort_by_cached_key(|path| std::cmp::Reverse((modified(path), path.clone())));
        paths
    }

    pub(super) fn save_screenshot(&self, image: &Image) -> Result<String> {
        let path = self.free_path("screenshot", "png")?;
        write_file(&path, &png_bytes(image)?)?;
        Ok(format!("saved {}", path.display()))
    }

    /// Saves the view as a case, at the usual height of cases and the shape of the window.
    pub(super) fn save_case(
        &self,
        scene: &Scene,
        views: &Views,
        [width, height]: [u32; 2],
        is_recorded_view: bool,
    ) -> Result<String> {
        let folder = if self.folder == Path::new("") { Path::new(".") } else { &self.folder };
        let relative = |path: &PathBuf| path_from(folder, path);
        let mut case = Case::new(self.subject.clone());
        match &mut case.subject {
            Subject::Demo { file, level, .. } => {
                ensure!(
                    is_recorded_view,
                    "a case shows a demo from its own camera; leave the free camera first"
                );
                (*file, *level) = (relative(file), level.as_ref().map(relative));
            }
            Subject::Level { file, .. } => {
                *file = file.as_ref().map(relative);
                case.look_through(&scene.camera);
                case.time = scene.time;
                case.doors = scene
                    .doors
                    .iter()
                    .filter(|(_, open)| **open > 0.0)
                    .map(|(&room, &open)| (room, open))
                    .collect();
            }
            _ => {}
        }
        case.game = self.options.game.as_ref().map(relative);
        case.mounts = self.options.mounts.iter().map(relative).collect();
        case.size[0] = (case.size[1] * width / height.max(1)).max(1);
        case.multisample = views.settings.multisample;
        case.cull = match views.mode {
            CullMode::Portals => adit_regress::Cull::Portals,
            CullMode::Pvs => adit_regress::Cull::Pvs,
            CullMode::None => adit_regress::Cull::None,
        };
        case.shading = match views.settings.shading {
            Shading::Lightmap => adit_regress::Shading::Lightmap,
            Shading::Wireframe => adit_regress::Shading::Wireframe,
            _ => adit_regress::Shading::Full,
        };
        let path = self.free_path("view", Case::EXTENSION)?;
        write_file(&path, &case.to_bytes()?)?;
        Ok(format!(
            "saved {}; `adit regress {} --update` takes its picture",
            path.display(),
            folder.display()
        ))
    }
}
