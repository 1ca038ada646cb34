//! `--cover`: writes cases for every room of a level.

use std::path::{Path, PathBuf};

use adit_regress::{Case, Subject, Viewpoint, cover, path_from};
use anyhow::Result;
use clap::Args;

use super::suite::expected_path;
use crate::options::Options;
use crate::output;
use crate::source::{LoadedLevel, Mounts};

#[derive(Debug, Args)]
#[group(id = "covering")]
pub(super) struct Arguments {
    /// First write cases, and their pictures, for every room of a level; existing cases are kept
    /// [default: the built-in mission]
    #[arg(long, value_name = "LEVEL")]
    cover: Option<Option<PathBuf>>,
    /// With --cover: which level of a mission [default: all]
    #[arg(long, value_name = "NAME|NUMBER", requires = "cover")]
    level: Option<String>,
    /// With --cover: the most views of one room
    #[arg(long, value_name = "N", default_value_t = 2, requires = "cover", value_parser = clap::value_parser!(u8).range(1..))]
    views: u8,
}

impl Arguments {
    /// Writes the cases that `folder` lacks, and returns those that need a first picture.
    pub(super) fn write_cases(&self, folder: &Path, options: &Options) -> Result<Vec<PathBuf>> {
        let Some(file) = &self.cover else { return Ok(Vec::new()) };
        let (mounts, file) = (Mounts::new(options)?, file.as_deref());
        let (source, chosen) = mounts.choose(file, self.level.as_deref())?;
        let levels = if self.level.is_some() { &[chosen][..] } else { source.levels() };
        let (mut written, mut undrawn) = (0, Vec::new());
        for level in levels {
            let loaded = source.load(level)?;
            let select =
                (source.levels().len() > 1 || self.level.is_some()).then(|| loaded.name.clone());
            let mut case = Case::new(Subject::Level {
                file: file.map(|file| path_from(folder, file)),
                select,
            });
            // The installation differs from one machine to the next, so it stays on the command line.
            case.mounts = options.mounts.iter().map(|mount| path_from(folder, mount)).collect();
            for (name, description, viewpoint) in self.views_of(&loaded) {
                let path = folder.join(format!("{name}.{}", Case::EXTENSION));
                let is_new = !path.exists();
                if is_new {
                    (case.description, case.viewpoint) = (description, Some(viewpoint));
                    output::write_file(&path, &case.to_bytes()?)?;
                    written += 1;
                }
                // An earlier run may have stopped between writing its cases and drawing them.
                if is_new || !expected_path(&path).exists() {
                    undrawn.push(path);
                }
            }
        }
        log::info!("wrote {written} new cases to {}", folder.display());
        Ok(undrawn)
    }

    /// The name, description and viewpoint of each case.
    fn views_of(
        &self,
        LoadedLevel { name, level, .. }: &LoadedLevel,
    ) -> Vec<(String, String, Viewpoint)> {
        let stem = adit_vfs::names::stem(name)
            .replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "_");
        let mut all = Vec::new();
        for (room, views) in cover::viewpoints(level, self.views.into()) {
            if views.is_empty() {
                log::warn!("{name}: room {room} has no face that can be seen, so it gets no case");
            }
            let description = format!("Room {room} of {name} {}", level.rooms[room].name);
            let case = |(number, view)| {
                (format!("{stem}-room-{room:03}-{number}"), description.trim_end().into(), view)
            };
            all.extend((1..).zip(views).map(case));
        }
        all
    }
}
