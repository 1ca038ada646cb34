//! Choosing and loading one level of a source.

use std::path::Path;
use std::time::{Duration, Instant};

use adit_bytes::Parsed;
use adit_bytes::text::suggestion;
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
    ///
    /// Among several missions, `MISSION:LEVEL` names one's level, and `MISSION` its first.
    pub fn choose_among(
        &self,
        mut sources: Vec<Source>,
        choice: &str,
    ) -> Result<(Source, PackagedLevel)> {
        if let [only] = &sources[..]
            && only.level(choice).is_none()
            && let Some(other) = only.0.package.other_half()
        {
            sources.extend(self.survey_mount(&Mount::from_file(&other)?)?.usable()?);
        }
        let all =
            || sources.iter().flat_map(|source| source.levels().iter().map(move |it| (source, it)));
        let mut named = sources.iter().filter_map(|source| Some((source, source.level(choice)?)));
        let in_mission = || {
            let (mission, level) = choice.rsplit_once([':', '/'])?;
            let mut called = sources.iter().filter(|source| source.is_called(mission));
            called.find_map(|source| Some((source, source.level(level)?)))
        };
        let first = || all().find(|(source, _)| source.is_called(choice));
        let counted = || {
            all().nth(choice.parse::<usize>().ok().filter(|_| sources.len() > 1)?.checked_sub(1)?)
        };
        let Some((source, level)) =
            named.next().or_else(in_mission).or_else(first).or_else(counted)
        else {
            return Err(no_such_level(&sources, choice));
        };
        if let Some((other, _)) = named.next() {
            log::warn!(
                "using {}; {}:{choice} is another",
                level.file,
                other.0.package.mount().name()
            );
        }
        Ok((source.clone(), level.clone()))
    }
}

fn no_such_level(sources: &[Source], choice: &str) -> Error {
    const MOST_SHOWN: usize = 40;
    let all =
        || sources.iter().flat_map(|source| source.levels().iter().map(move |it| (source, it)));
    let known = all().take(MOST_SHOWN).map(|(source, level)| match sources {
        [_] => format!("{} {}", level.number, level.file.name()),
        _ => format!("{}:{}", source.0.package.mount().name(), level.file.name()),
    });
    let known = known.collect::<Vec<_>>().join(", ");
    let hint =
        suggestion(names::stem(choice), all().map(|(_, level)| names::stem(level.file.name())));
    let whole = match sources {
        [only] => only.to_string(),
        _ => "the input".to_owned(),
    };
    Error::NotFound(format!("{whole} has no level {choice:?}; it has: {known}{hint}"))
}

impl Source {
    /// Whether its path ends in `name`, with or without the extension.
    fn is_called(&self, name: &str) -> bool {
        let plain = |path: &str| format!("/{}", names::fold(path).replace([':', '\\'], "/"));
        let (own, name) = (plain(&self.0.package.mount().to_string()), plain(name));
        let parts = own.rsplit_once('.').filter(|(_, extension)| !extension.contains('/'));
        own.ends_with(&name) || parts.is_some_and(|(stem, _)| stem.ends_with(&name))
    }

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
