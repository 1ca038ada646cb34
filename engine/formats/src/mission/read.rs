//! A forgiving reader of `.msn` files that notes what the game's own would choke on.

use adit_bytes::Consequence::{self, Fatal, MissingLevel, Tolerated};
use adit_bytes::{Error, ErrorKind, Parsed, Place, Result, Warning, text};

use super::{MAX_LEVELS, Mission, MissionLevel};
use crate::limit::{at_most, text_file};
use crate::messages::encoding_fault;

const GAME_VALUE_LENGTH: usize = 95;
const GAME_LINE_LENGTH: usize = 127;
const GAME_TITLE_LENGTH: usize = 31;
const GAME_DESCRIPTION_LENGTH: usize = 127;
const GAME_TAGS: usize = 16;
const GAME_TAG_LENGTH: usize = 15;
const MOST_FAULTS: usize = 1000;

const HEADER_ONLY: [&str; 5] = ["TRAINER", "EMAIL", "URL", "SHIP", "NUMLEVELS"];
const WITHOUT_VALUE: [&str; 2] = ["TRAINER", "ENDMISSION"];
/// The mission cannot be played if the value of one of these is garbled.
const VITAL: [&str; 4] = ["NUMLEVELS", "LEVEL", "MINE", "BRANCH"];

#[derive(Default)]
struct Reading {
    mission: Mission,
    faults: Vec<Warning>,
    line: usize,
    declared_levels: Option<usize>,
    in_description: bool,
}

pub(super) fn mission(bytes: &[u8]) -> Result<Parsed<Mission>> {
    let source = text_file(bytes, "a mission description (.msn)")?;
    let encoding = encoding_fault(bytes).map(|fault| fault.causing(Fatal));
    let mut reading = Reading { faults: Vec::from_iter(encoding), ..Reading::default() };
    for (number, line) in text::lines(&source).filter(|(_, line)| !line.is_empty()) {
        reading.line = number;
        reading.read_line(line);
        at_most(reading.mission.levels.len(), MAX_LEVELS, "levels", Place::Line(number))?;
    }
    reading.finish()
}

/// Leading decimal digits, as the game reads a number.
fn number(value: &str) -> usize {
    let end = value.find(|character: char| !character.is_ascii_digit()).unwrap_or(value.len());
    value[..end].parse().unwrap_or(0)
}

impl Reading {
    fn fault(&mut self, consequence: Consequence, message: impl Into<String>) {
        if self.faults.len() < MOST_FAULTS {
            self.faults.push(Warning::new(Place::Line(self.line), message).causing(consequence));
        }
    }

    fn refusal(&mut self, cause: &str) {
        self.fault(Fatal, format!("the game refuses the mission over {cause}"));
    }

    fn read_line(&mut self, line: &str) {
        let command = line.trim();
        if command.is_empty() {
            if !self.in_description {
                self.refusal("a line of only spaces or tabs");
            }
            return;
        }
        let (word, value) = command.split_once(char::is_whitespace).unwrap_or((command, ""));
        let (keyword, value) = (word.to_ascii_uppercase(), value.trim());
        self.in_description = keyword == "DESCRIPTION";
        let in_header = self.mission.levels.is_empty();
        if !self.mission_command(&keyword, value) && !self.level_command(&keyword, value) {
            let word: String = word.chars().take(GAME_TITLE_LENGTH).collect();
            return self.refusal(&format!(
                "the unknown keyword {word:?}; \
                 it allows no comments, and no text that runs over lines"
            ));
        }
        if !in_header && HEADER_ONLY.contains(&&*keyword) {
            self.refusal(&format!("{keyword} after a LEVEL"));
        }
        if WITHOUT_VALUE.contains(&&*keyword) {
            return;
        }
        let garbled = if VITAL.contains(&&*keyword) { Fatal } else { Tolerated };
        if line.starts_with(char::is_whitespace) {
            self.fault(
                garbled,
                format!("the game loses the value of {keyword}, as the line is indented"),
            );
        } else if value.is_empty() {
            self.fault(
                garbled,
                format!("{keyword} has no value, so the game reads leftovers as one"),
            );
        } else if value.chars().count() > GAME_VALUE_LENGTH
            || command.chars().count() > GAME_LINE_LENGTH
        {
            let cut = if keyword == "MINE" { Fatal } else { Tolerated };
            self.fault(cut, format!("the game cuts the value of {keyword} short"));
        }
    }

    fn mission_command(&mut self, keyword: &str, value: &str) -> bool {
        let mission = &mut self.mission;
        match keyword {
            "NAME" => mission.name = value.into(),
            "AUTHOR" => mission.author = value.into(),
            "DESCRIPTION" => mission.description.push_str(value),
            "KEYWORDS" => self.keywords(value),
            "SINGLE" => mission.single_player = !value.eq_ignore_ascii_case("no"),
            "MULTI" => mission.multiplayer = !value.eq_ignore_ascii_case("no"),
            "TRAINER" => mission.training = true,
            "EMAIL" => mission.email = value.into(),
            "URL" => mission.urls.push(value.into()),
            "SHIP" => mission.ship = value.into(),
            "NUMLEVELS" => self.declared_levels = Some(number(value)),
            "LEVEL" => self.start_level(number(value)),
            // The game stores this archive's name and never mounts it.
            "HOG" => {}
            _ => return false,
        }
        true
    }

    fn keywords(&mut self, value: &str) {
        let tags = || value.split(',').filter(|tag| !tag.trim().is_empty());
        if tags().any(|tag| tag != tag.trim()) {
            self.fault(Tolerated, "the game takes spaces around commas as part of the keywords");
        }
        if tags().count() > GAME_TAGS || tags().any(|tag| tag.len() > GAME_TAG_LENGTH) {
            self.fault(
                Tolerated,
                format!("the game holds {GAME_TAGS} keywords of {GAME_TAG_LENGTH} bytes"),
            );
        }
        self.mission.keywords = tags().map(|tag| tag.trim().to_owned()).collect();
    }

    fn start_level(&mut self, stated: usize) {
        let previous = self.mission.levels.last().map(|level| level.number);
        let cause = match self.declared_levels {
            None | Some(0) if previous.is_some() => None,
            None | Some(0) => Some("no NUMLEVELS of 1 or more comes before it".to_owned()),
            Some(count) if !(1..=count).contains(&stated) => Some(format!("NUMLEVELS is {count}")),
            count if previous == count => Some("it follows the highest-numbered one".to_owned()),
            Some(_) => None,
        };
        if let Some(cause) = cause {
            self.refusal(&format!("LEVEL {stated}: {cause}"));
        }
        let number = if stated == 0 { previous.unwrap_or(0).saturating_add(1) } else { stated };
        self.mission.levels.push(MissionLevel { number, ..MissionLevel::default() });
    }

    fn level_command(&mut self, keyword: &str, value: &str) -> bool {
        let mut first = MissionLevel { number: 1, ..MissionLevel::default() };
        let level = self.mission.levels.last_mut().unwrap_or(&mut first);
        match keyword {
            "MINE" => level.file = value.into(),
            "BRIEFING" => level.briefing = value.into(),
            "SCORE" => level.score = value.into(),
            "PROGRESS" => level.loading_screen = value.into(),
            "INTROMOVIE" | "INTRODEFAULT" => level.intro_movie = value.into(),
            "ENDMOVIE" => level.end_movie = value.into(),
            "BRANCH" => level.branch = Some(number(value)),
            "SECRET" => level.secret = Some(number(value)),
            "ENDMISSION" => level.ends_mission = true,
            _ => return false,
        }
        if self.mission.levels.is_empty() {
            self.refusal(&format!("{keyword} before any LEVEL"));
            self.mission.levels.push(first);
        }
        let known_levels = 1..=self.declared_levels.unwrap_or(usize::MAX);
        if keyword == "BRANCH" && !known_levels.contains(&number(value)) {
            self.refusal("a BRANCH to a level it does not have");
        }
        true
    }

    fn finish(self) -> Result<Parsed<Mission>> {
        let Self { mut mission, faults: mut warnings, declared_levels, .. } = self;
        let mut fault = |consequence, message: String| {
            warnings.push(Warning::new(Place::Whole, message).causing(consequence));
        };
        // Of two levels with one number the later counts, as in the game.
        mission.levels.retain(|level| !level.file.is_empty());
        mission.levels.reverse();
        mission.levels.sort_by_key(|level| level.number);
        mission.levels.dedup_by_key(|level| level.number);
        if mission.levels.is_empty() {
            let cause = "no level is named: it takes a LEVEL line and then a MINE line";
            return Err(Error::new(ErrorKind::Invalid, Place::Whole, cause));
        }
        if let Some(count) = declared_levels.filter(|&count| count > mission.levels.len()) {
            let named = mission.levels.len();
            fault(
                MissingLevel,
                format!("NUMLEVELS is {count} but {named} have a MINE; the game fails at the rest"),
            );
        }
        let is_listed =
            |number| mission.levels.binary_search_by_key(&number, |it| it.number).is_ok();
        let secrets = mission.levels.iter().filter_map(|it| Some((it.number, it.secret?)));
        for (number, secret) in secrets.filter(|&(_, it)| !is_listed(it)).take(MOST_FAULTS) {
            fault(
                Tolerated,
                format!("level {number} has SECRET {secret}, but there is no such level"),
            );
        }
        for (keyword, value, most) in [
            ("NAME", &mission.name, GAME_TITLE_LENGTH),
            ("AUTHOR", &mission.author, GAME_TITLE_LENGTH),
            ("DESCRIPTION", &mission.description, GAME_DESCRIPTION_LENGTH),
        ] {
            if value.chars().count() > most {
                fault(
                    Tolerated,
                    format!("{keyword} is longer than the {most} bytes that the game holds"),
                );
            }
        }
        Ok(Parsed { value: mission, warnings })
    }
}
