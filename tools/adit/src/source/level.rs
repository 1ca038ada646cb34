//! Choosing and loading one level of a source.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use adit_bytes::Parsed;
use adit_level::Level;
use adit_vfs::{Mount, PackagedLevel, names};
use anyhow::{Context, Result, anyhow};
use clap::Args;

use super::{Mounts, Source};
use crate::options::Options;

/// `LEVEL` and `--level`, for commands to flatten into their arguments.
#[derive(Clone, Debug, Default, Args)]
pub(crate) struct LevelArgs {
    /// A .d3l file, a mission (.mn3, .hog, .zip or a folder), or a name in the mounted files
    /// [default: the built-in mission]
    #[arg(value_name = "LEVEL")]
    pub(crate) path: Option<PathBuf>,
    /// Which level of a mission: its file name, or its number from 1
    #[arg(long = "level", value_name = "NAME|NUMBER")]
    pub(crate) choice: Option<String>,
}

/// A level that has been read.
#[derive(Debug)]
pub(crate) struct LoadedLevel {
    /// Its file name.
    pub(crate) name: String,
    /// Its number in the mission, from 1.
    pub(crate) number: usize,
    pub(crate) level: Level,
    /// How long reading and parsing took.
    pub(crate) load_time: Duration,
    pub(crate) source: Source,
}

impl LevelArgs {
    /// Mounts what the options name, and loads the chosen level.
    pub(crate) fn load(&self, options: &Options) -> Result<LoadedLevel> {
        Mounts::new(options)?.load(self.path.as_deref(), self.choice.as_deref())
    }
}

impl Mounts {
    /// Loads the level of `LEVEL` that `--level` chooses, or else its first.
    pub(crate) fn load(&self, path: Option<&Path>, choice: Option<&str>) -> Result<LoadedLevel> {
        let (source, level) = self.choose(path, choice)?;
        source.load(&level)
    }

    /// Finds the level of `LEVEL` that `--level` chooses, or else its first.
    pub(crate) fn choose(
        &self,
        path: Option<&Path>,
        choice: Option<&str>,
    ) -> Result<(Source, PackagedLevel)> {
        match choice {
            Some(choice) => self.choose_among(self.open_all(path)?, choice),
            None => self.open(path).map(|source| (source.clone(), source.levels()[0].clone())),
        }
    }

    /// Finds a level by name or number, also in the other half of the main campaign.
    pub(crate) fn choose_among(
        &self,
        mut sources: Vec<Source>,
        choice: &str,
    ) -> Result<(Source, PackagedLevel)> {
        if let [only] = &sources[..]
            && only.level(choice).is_none()
            && let Some(other) = only.0.package.other_half()
        {
            sources.extend(self.open_mount(&Mount::from_file(&other)?)?);
        }
        let chosen = sources.iter().find_map(|s| Some((s.clone(), s.level(choice)?.clone())));
        chosen.ok_or_else(|| {
            const MOST_SHOWN: usize = 40;
            let levels = sources.iter().flat_map(Source::levels).take(MOST_SHOWN);
            let known: Vec<_> = levels.map(|l| format!("{} {}", l.number, l.file.name())).collect();
            let source = sources.first().map(Source::to_string).unwrap_or_default();
            anyhow!("{source} has no level {choice:?}; it has: {}", known.join(", "))
        })
    }
}

impl Source {
    /// The level with this number, or this name with or without `.d3l`.
    pub(crate) fn level(&self, choice: &str) -> Option<&PackagedLevel> {
        let numbered = |level: &&PackagedLevel| choice.parse() == Ok(level.number);
        let named = |level: &&PackagedLevel| {
            let name = level.file.name();
            names::same(name, choice) || names::same(names::stem(name), choice)
        };
        self.levels().iter().find(numbered).or_else(|| self.levels().iter().find(named))
    }

    /// Reads one of [`Source::levels`], and logs what is odd about it.
    pub(crate) fn load(&self, level: &PackagedLevel) -> Result<LoadedLevel> {
        Ok(self.parse(level)?.logged(&level.file))
    }

    /// Reads one of [`Source::levels`], and leaves the warnings to the caller.
    pub(crate) fn parse(&self, level: &PackagedLevel) -> Result<Parsed<LoadedLevel>> {
        let (start, file) = (Instant::now(), &level.file);
        let bytes = file.read()?;
        let parsed = Level::parse(&bytes).with_context(|| file.to_string())?;
        let (name, number, load_time) = (file.name().to_owned(), level.number, start.elapsed());
        let source = self.clone();
        Ok(parsed.map(|level| LoadedLevel { name, number, level, load_time, source }))
    }
}
