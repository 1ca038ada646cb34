//! `--cover`: writes cases for every room of a level.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use adit_regress::cover::{Coverage, terrain_viewpoints};
use adit_regress::{Case, Subject, Viewpoint, path_from};
use anyhow::Result;
use clap::Args;
use serde_json::{Value, json};

use super::suite::expected_path;
use crate::options::Options;
use crate::output;
use crate::source::{LoadedLevel, Mounts};
use crate::terminal::say;

const MOST_MISSED_SHOWN: usize = 10;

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
    #[arg(long, value_name = "N", default_value_t = 30, requires = "cover", value_parser = clap::value_parser!(u8).range(1..))]
    views: u8,
    /// With --cover: add views until this much of each room's area is shown
    #[arg(long, value_name = "PERCENT", default_value = "98", requires = "cover", value_parser = parse_percent)]
    share: f32,
}

/// What covering has done.
#[derive(Default)]
pub(super) struct Covered {
    /// The cases that need a first picture.
    pub(super) undrawn: HashSet<PathBuf>,
    levels: Vec<(String, Coverage)>,
}

fn parse_percent(text: &str) -> Result<f32, &'static str> {
    let percent = text.trim_end_matches('%').trim().parse().ok();
    percent.filter(|it| (0.0..=100.0).contains(it)).ok_or("expected a percentage, such as 99.5")
}

impl Covered {
    pub(super) fn print(&self) -> Result<()> {
        for (name, coverage) in &self.levels {
            let [faces, area] = coverage.shares().map(|share| share * 100.0);
            say!("{name}: the cases show {faces:.1}% of its faces and {area:.1}% of their area")?;
            for missed in coverage.missed.iter().take(MOST_MISSED_SHOWN) {
                say!(
                    "  not shown: room {} face {}, of area {:.0}",
                    missed.room,
                    missed.face,
                    missed.area
                )?;
            }
            if let Some(more @ 1..) = coverage.missed.len().checked_sub(MOST_MISSED_SHOWN) {
                say!(
                    "  and {more} smaller; --json lists all, and --share and --views ask for more"
                )?;
            }
        }
        Ok(())
    }

    pub(super) fn json(&self) -> Value {
        let level = |(name, coverage): &(String, Coverage)| {
            let missed = coverage
                .missed
                .iter()
                .map(|it| json!({ "room": it.room, "face": it.face, "area": it.area }));
            let [faces, area] = coverage.shares();
            json!({ "name": name, "faces": faces, "area": area, "missed": missed.collect::<Value>() })
        };
        self.levels.iter().map(level).collect()
    }
}

impl Arguments {
    /// Writes the cases that `folder` lacks.
    pub(super) fn write_cases(&self, folder: &Path, options: &Options) -> Result<Covered> {
        let mut covered = Covered::default();
        let Some(file) = &self.cover else { return Ok(covered) };
        let (mounts, file) = (Mounts::new(options)?, file.as_deref());
        let sources = mounts.open_all(file)?;
        let has_missions = sources.len() > 1;
        let levels: Vec<_> = match &self.level {
            Some(choice) => vec![mounts.choose_among(sources, choice)?],
            None => (sources.iter())
                .flat_map(|source| source.distinct_levels().map(|it| (source.clone(), it.clone())))
                .collect(),
        };
        let mut written = 0;
        for (source, level) in &levels {
            let loaded = source.load(level)?;
            // Missions often call their levels alike.
            let mission = file.filter(|_| has_missions).map(|file| source.place_within(file));
            let mission = mission.as_deref().filter(|mission| !mission.is_empty());
            let name =
                mission.map_or(loaded.name.clone(), |mission| format!("{mission}:{}", loaded.name));
            let select =
                (levels.len() > 1 || has_missions || self.level.is_some()).then(|| name.clone());
            let mut case = Case::new(Subject::Level {
                file: file.map(|file| path_from(folder, file)),
                select,
            });
            // The installation differs from one machine to the next, so it stays on the command line.
            case.mounts = options.mounts.iter().map(|mount| path_from(folder, mount)).collect();
            let coverage = Coverage::of(&loaded.level, self.share / 100.0, self.views.into());
            let stem = mission.into_iter().chain([loaded.name.as_str()]).map(adit_vfs::names::stem);
            let stem = stem.collect::<Vec<_>>().join("-");
            let stem = stem.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "_");
            for (place, description, viewpoint) in views_of(&loaded, &coverage) {
                let path = folder.join(format!("{stem}-{place}.{}", Case::EXTENSION));
                let is_new = !path.exists();
                if is_new {
                    (case.description, case.viewpoint) = (description, Some(viewpoint));
                    output::write_file(&path, &case.to_bytes()?)?;
                    written += 1;
                }
                // An earlier run may have stopped between writing its cases and drawing them.
                if is_new || !expected_path(&path).exists() {
                    covered.undrawn.insert(path);
                }
            }
            covered.levels.push((name, coverage));
        }
        log::info!("wrote {written} new cases to {}", folder.display());
        Ok(covered)
    }
}

/// The end of the name, the description and the viewpoint of each case.
fn views_of(
    LoadedLevel { name, level, .. }: &LoadedLevel,
    coverage: &Coverage,
) -> Vec<(String, String, Viewpoint)> {
    let mut all = Vec::new();
    for (&room, views) in &coverage.views {
        if views.is_empty() {
            log::warn!("{name}: room {room} has no face that can be seen, so it gets no case");
        }
        let description = format!("Room {room} of {name} {}", level.rooms[room].name);
        let case = |(number, &view)| {
            (format!("room-{room:03}-{number}"), description.trim_end().into(), view)
        };
        all.extend((1..).zip(views).map(case));
    }
    let case =
        |(number, view)| (format!("terrain-{number:02}"), format!("The ground of {name}"), view);
    all.extend((1..).zip(terrain_viewpoints(level)).map(case));
    all
}
