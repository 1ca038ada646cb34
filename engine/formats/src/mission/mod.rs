//! Mission descriptions (`.msn`): a title, and which levels are played in what order.

mod read;

use std::fmt::Display;

use adit_bytes::{Error, ErrorKind, Parsed, Place, Result, text};

/// The most levels in a mission.
pub const MAX_LEVELS: usize = 10_000;

/// A mission. Text that the file does not give is empty.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mission {
    /// The title.
    pub name: String,
    /// Who made it.
    pub author: String,
    /// A line about it.
    pub description: String,
    /// Tags that game modes ask for, such as `GOALS2`.
    pub keywords: Vec<String>,
    /// Whether it can be played alone.
    pub single_player: bool,
    /// Whether it can be played with others.
    pub multiplayer: bool,
    /// Whether it is a training mission.
    pub training: bool,
    /// How to reach the author.
    pub email: String,
    /// Where to download it.
    pub urls: Vec<String>,
    /// The only ship allowed by default.
    pub ship: String,
    /// The levels by rising number; a parsed mission has at least one.
    pub levels: Vec<MissionLevel>,
}

/// One level of a mission.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MissionLevel {
    /// Its number, from 1.
    pub number: usize,
    /// The level file.
    pub file: String,
    /// The briefing file.
    pub briefing: String,
    /// The music file.
    pub score: String,
    /// The image shown while it loads.
    pub loading_screen: String,
    /// The movie before it.
    pub intro_movie: String,
    /// The movie after it is won.
    pub end_movie: String,
    /// The number of the level that always follows.
    pub branch: Option<usize>,
    /// The number of the level that follows if a script asks for the secret one.
    pub secret: Option<usize>,
    /// Whether the mission ends after it.
    pub ends_mission: bool,
}

impl Default for Mission {
    fn default() -> Self {
        Self {
            name: String::new(),
            author: String::new(),
            description: String::new(),
            keywords: Vec::new(),
            single_player: true,
            multiplayer: true,
            training: false,
            email: String::new(),
            urls: Vec::new(),
            ship: String::new(),
            levels: Vec::new(),
        }
    }
}

impl Mission {
    /// A mission that plays the level `files` one after another.
    pub fn with_levels(name: &str, files: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let levels = (1..).zip(files).map(|(number, file)| MissionLevel {
            number,
            file: file.into(),
            ..MissionLevel::default()
        });
        Self { name: name.to_owned(), levels: levels.collect(), ..Self::default() }
    }

    /// Reads a `.msn` file as its author meant it.
    ///
    /// Each warning is something that the game would refuse or misread.
    pub fn parse(bytes: &[u8]) -> Result<Parsed<Self>> {
        read::mission(bytes)
    }

    /// The level numbered `number`, from 1.
    pub fn level(&self, number: usize) -> Option<&MissionLevel> {
        self.levels.iter().find(|level| level.number == number)
    }

    /// The level played after level `number` is won, or `None` at the end of the mission.
    pub fn next_level(&self, number: usize, secret_requested: bool) -> Option<&MissionLevel> {
        let level = self.level(number)?;
        let is_last = self.levels.last().is_some_and(|last| last.number == number);
        match (level.branch, level.secret) {
            (Some(branch), _) => self.level(branch),
            _ if is_last || level.ends_mission => None,
            (_, Some(secret)) if secret_requested => self.level(secret),
            _ => self.levels.iter().find(|later| later.number > number),
        }
    }

    /// Writes a `.msn` file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut file = Lines::default();
        file.value("NAME", &self.name)?;
        file.value("AUTHOR", &self.author)?;
        file.value("DESCRIPTION", &self.description)?;
        file.value("KEYWORDS", self.keywords.join(","))?;
        file.value("SINGLE", if self.single_player { "YES" } else { "NO" })?;
        file.value("MULTI", if self.multiplayer { "YES" } else { "NO" })?;
        file.flag("TRAINER", self.training);
        file.value("EMAIL", &self.email)?;
        self.urls.iter().try_for_each(|url| file.value("URL", url))?;
        file.value("SHIP", &self.ship)?;
        file.value("NUMLEVELS", self.levels.last().map_or(0, |last| last.number))?;
        for level in &self.levels {
            file.0.push_str("\r\n");
            file.value("LEVEL", level.number)?;
            file.value("MINE", &level.file)?;
            file.value("BRIEFING", &level.briefing)?;
            file.value("SCORE", &level.score)?;
            file.value("PROGRESS", &level.loading_screen)?;
            file.value("INTROMOVIE", &level.intro_movie)?;
            file.value("ENDMOVIE", &level.end_movie)?;
            level.branch.iter().try_for_each(|next| file.value("BRANCH", next))?;
            level.secret.iter().try_for_each(|next| file.value("SECRET", next))?;
            file.flag("ENDMISSION", level.ends_mission);
        }
        Ok(text::encode(&file.0).into_owned())
    }
}

#[derive(Default)]
struct Lines(String);

impl Lines {
    /// Leaves out empty values, for which the game would read leftovers of an earlier line.
    fn value(&mut self, keyword: &str, value: impl Display) -> Result<()> {
        let value = value.to_string();
        if value.contains(['\r', '\n', '\0']) {
            let cause = format!("the value of {keyword} must be one line of text");
            return Err(Error::new(ErrorKind::Invalid, Place::Whole, cause));
        }
        if !value.trim().is_empty() {
            self.0.push_str(&format!("{keyword:<15} {value}\r\n"));
        }
        Ok(())
    }

    fn flag(&mut self, keyword: &str, set: bool) {
        if set {
            self.0.extend([keyword, "\r\n"]);
        }
    }
}
