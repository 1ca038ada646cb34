//! Choosing and loading one level of a source.

use std::path::Path;
use std::time::{Duration, Instant};

use adit_bytes::Parsed;
use adit_level::Level;
use adit_vfs::{Mount, PackagedLevel, names};

use crate::{Error, Mounts, Result, Source};

/// A level that has been read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LoadedLevel {
    /// Its file name.
    pub name: String,
    /// Its number in the mission, from 1.
    pub number: usize,
    /// What the file holds.
    pub level: Level,
    /// How long reading and parsing took.
    pub load_time: Duration,
    /// Where it came from.
    pub source: Source,
}

impl Mounts {
    /// Loads the level of `LEVEL` with the name or number `choice`, or else its first.
    pub fn load(&self, path: Option<&Path>, choice: Option<&str>) -> Result<LoadedLevel> {
        let (source, level) = self.choose(path, choice)?;
        source.load(&level)
    }

    /// Finds the level of `LEVEL` with the name or number `choice`, or else its first.
    pub fn choose(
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
    pub fn choose_among(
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
            let known = known.join(", ");
            Error::NotFound(format!("{source} has no level {choice:?}; it has: {known}"))
        })
    }
}

impl Source {
    /// The level with this number, or this name with or without `.d3l`.
    pub fn level(&self, choice: &str) -> Option<&PackagedLevel> {
        let numbered = |level: &&PackagedLevel| choice.parse() == Ok(level.number);
        let named = |level: &&PackagedLevel| {
            let name = level.file.name();
            names::same(name, choice) || names::same(names::stem(name), choice)
        };
        self.levels().iter().find(numbered).or_else(|| self.levels().iter().find(named))
    }

    /// Reads one of [`Source::levels`], and logs what is odd about it.
    pub fn load(&self, level: &PackagedLevel) -> Result<LoadedLevel> {
        Ok(self.parse(level)?.logged(&level.file))
    }

    /// Reads one of [`Source::levels`], and leaves the warnings to the caller.
    pub fn parse(&self, level: &PackagedLevel) -> Result<Parsed<LoadedLevel>> {
        let (start, file) = (Instant::now(), &level.file);
        let bytes = file.read()?;
        let parsed = Level::parse(&bytes)
            .map_err(|cause| adit_vfs::Error::Format { file: file.to_string(), cause })?;
        let (name, number, load_time) = (file.name().to_owned(), level.number, start.elapsed());
        let source = self.clone();
        Ok(parsed.map(|level| LoadedLevel { name, number, level, load_time, source }))
    }
}
