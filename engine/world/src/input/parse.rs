//! Reading flight files.

use std::str::FromStr;

use adit_bytes::{Error, ErrorKind, FileKind, Parsed, Place, Warning, text};
use glam::Vec3;

use super::{
    AXES, Action, BUTTONS, Command, Condition, FLIGHT_VERSION, FlightInput, HEADER, Target, WEAPON,
};
use crate::{Controls, Outcome, STEPS_PER_SECOND};

/// The longest that a whole flight can last: a day of game time.
pub const MOST_FLIGHT_SECONDS: f64 = 86_400.0;
const FLY_SECONDS: f64 = 120.0;
const FACE_SECONDS: f64 = 10.0;

type Result<T> = std::result::Result<T, String>;

impl FlightInput {
    /// The most bytes that a file may have.
    pub const MAX_FILE_SIZE: usize = 32 << 20;

    /// Reads a flight file of up to 32 MB and a day of game time. One that states no version is
    /// of version 1.
    pub fn parse(bytes: &[u8]) -> adit_bytes::Result<Parsed<Self>> {
        FileKind::expect_text(bytes, "a flight file")?;
        if bytes.len() > Self::MAX_FILE_SIZE {
            return Err(Error::new(
                ErrorKind::TooLarge,
                Place::Whole,
                "a flight file holds at most 32 MB",
            ));
        }
        let text = text::decode(bytes);
        let (mut input, mut is_first, mut steps) = (Self::default(), true, 0);
        for (number, line) in text::lines(&text) {
            let mut words = Words::split(line).map_err(|cause| Error::on_line(number, cause))?;
            let Some(first) = words.0.pop() else { continue };
            if std::mem::take(&mut is_first) && first.eq_ignore_ascii_case(HEADER) {
                check_version(number, words)?;
                continue;
            }
            steps += input
                .read_line(number, first, words)
                .map_err(|cause| Error::on_line(number, cause))?;
            if steps > to_steps(MOST_FLIGHT_SECONDS) {
                let cause = "the flight could last for more than a day";
                return Err(Error::new(ErrorKind::TooLarge, Place::Line(number), cause));
            }
        }
        let idle =
            input.commands.is_empty().then(|| Warning::new(Place::Whole, "it has no commands"));
        Ok(Parsed { value: input, warnings: idle.into_iter().collect() })
    }

    /// Gives the most steps that the line can take.
    fn read_line(&mut self, number: usize, first: &str, mut words: Words) -> Result<u64> {
        let keyword = first.to_ascii_lowercase();
        let is_setting = matches!(&*keyword, "start" | "seed" | "difficulty");
        if is_setting && !self.commands.is_empty() {
            return Err(format!("`{keyword}` must come before the first command"));
        }
        match &*keyword {
            "start" => self.start = Some(words.number("a start number")?),
            "seed" => self.seed = Some(words.number("a whole number")?),
            "difficulty" => {
                self.difficulty = Some(words.bounded("a difficulty from 0 to 4", 0, 4)?)
            }
            _ => self.commands.push((number, words.command(&keyword)?)),
        }
        match words.0.pop() {
            Some(extra) => Err(format!(
                "{} is one word too many; put a name with spaces in quotes",
                quoted(extra)
            )),
            None => Ok(self.commands.last().map_or(0, |(_, command)| command.steps)),
        }
    }
}

fn check_version(number: usize, mut words: Words) -> adit_bytes::Result<()> {
    match words.number::<u32>("").ok().filter(|_| words.0.is_empty()) {
        None | Some(0) => {
            Err(Error::on_line(number, format!("expected `{HEADER} {FLIGHT_VERSION}`")))
        }
        Some(1..=FLIGHT_VERSION) => Ok(()),
        Some(newer) => {
            let cause = format!(
                "version {newer} needs a newer Adit; this one reads version {FLIGHT_VERSION}"
            );
            Err(Error::new(ErrorKind::Unsupported, Place::Line(number), cause))
        }
    }
}

fn to_steps(seconds: f64) -> u64 {
    (seconds * f64::from(STEPS_PER_SECOND)).round() as u64
}

/// A word for an error message, which stays short and on one line.
fn quoted(word: &str) -> String {
    const MOST_SHOWN: usize = 40;
    format!("`{}`", text::printable(&word.chars().take(MOST_SHOWN).collect::<String>()))
}

fn unexpected(word: &str, wanted: &str) -> String {
    format!("expected {wanted}, not {}", quoted(word))
}

/// The words of a line that are yet to be read, the next one last.
struct Words<'a>(Vec<&'a str>);

impl<'a> Words<'a> {
    fn split(line: &'a str) -> Result<Self> {
        // Word processors curl quotes.
        let is_quote = |character: char| matches!(character, '"' | '\u{201C}' | '\u{201D}');
        let is_gap = |character: char| character.is_whitespace() || character == '=';
        let (mut words, mut rest) = (Vec::new(), line.trim_start_matches(is_gap));
        while !(rest.is_empty() || rest.starts_with('#')) {
            let (word, after) = match rest.strip_prefix(is_quote) {
                Some(inside) => inside.split_once(is_quote).ok_or("a quote is not closed")?,
                None => {
                    rest.split_at(rest.find(|c: char| is_gap(c) || c == '#').unwrap_or(rest.len()))
                }
            };
            words.push(word);
            rest = after.trim_start_matches(is_gap);
        }
        words.reverse();
        Ok(Self(words))
    }

    fn word(&mut self, wanted: &str) -> Result<&'a str> {
        self.0.pop().ok_or_else(|| format!("expected {wanted} before the end of the line"))
    }

    fn skip(&mut self, keyword: &str) -> bool {
        self.0.pop_if(|word| word.eq_ignore_ascii_case(keyword)).is_some()
    }

    fn number<T: FromStr>(&mut self, wanted: &str) -> Result<T> {
        let word = self.word(wanted)?;
        word.parse().map_err(|_| unexpected(word, wanted))
    }

    fn bounded<T: FromStr + PartialOrd>(&mut self, wanted: &str, least: T, most: T) -> Result<T> {
        let (word, range) = (self.word(wanted)?, least..=most);
        word.parse::<T>()
            .ok()
            .filter(|value| range.contains(value))
            .ok_or_else(|| unexpected(word, wanted))
    }

    fn seconds(&mut self) -> Result<f64> {
        self.bounded("seconds from 0 to 86400, such as 1.5", 0.0, MOST_FLIGHT_SECONDS)
    }

    fn name(&mut self) -> Result<String> {
        self.word("a name").map(str::to_owned)
    }

    fn command(&mut self, keyword: &str) -> Result<Command> {
        let (action, usual) = match keyword {
            "wait" | "hold" => {
                let seconds = self.seconds()?;
                let controls =
                    if keyword == "hold" { self.controls()? } else { Controls::default() };
                let steps = to_steps(seconds).max(u64::from(seconds > 0.0));
                return Ok(Command { action: Action::Hold(controls), steps });
            }
            "fly" => {
                self.skip("to");
                (Action::FlyTo(self.target()?), FLY_SECONDS)
            }
            "face" => (Action::Face(self.target()?), FACE_SECONDS),
            "expect" => (Action::Expect(self.condition()?), 0.0),
            other => {
                return Err(unexpected(
                    other,
                    "hold, wait, fly, face, expect, start, seed or difficulty",
                ));
            }
        };
        let seconds = if self.skip("within") { self.seconds()? } else { usual };
        Ok(Command { action, steps: to_steps(seconds) })
    }

    fn controls(&mut self) -> Result<Controls> {
        let mut held = Controls::default();
        loop {
            let word = self.word("a control")?;
            let name = word.to_ascii_lowercase().replace('_', "-");
            if let Some((_, button)) = BUTTONS.iter().find(|(known, _)| *known == name) {
                *button(&mut held) = true;
            } else if name == WEAPON {
                held.weapon_key = Some(self.bounded("a weapon key from 1 to 10", 1, 10)?);
            } else if let Some((names, axis)) =
                AXES.iter().find(|(names, _)| names.contains(&&*name))
            {
                let has_amount =
                    self.0.last().is_some_and(|next| !next.starts_with(char::is_alphabetic));
                let amount: f32 =
                    if has_amount { self.bounded("an amount from 0 to 1", 0.0, 1.0)? } else { 1.0 };
                *axis(&mut held) += if names[0] == name { amount } else { -amount };
            } else {
                let known =
                    AXES.iter().flat_map(|(names, _)| *names).chain(BUTTONS.map(|(name, _)| name));
                return Err(unexpected(
                    word,
                    &format!("one of {}", known.chain([WEAPON]).collect::<Vec<_>>().join(", ")),
                ));
            }
            if self.0.is_empty() {
                return Ok(held);
            }
        }
    }

    fn target(&mut self) -> Result<Target> {
        const WANTED: &str = "room, object, goal or point";
        const FARTHEST: f32 = crate::space::mesh::FARTHEST / 2.0;
        Ok(match &*self.word(WANTED)?.to_ascii_lowercase() {
            "room" => Target::Room(self.name()?),
            "object" => Target::Object(self.name()?),
            "goal" => Target::Goal(self.name()?),
            "point" => {
                let mut coordinate = || self.bounded("a coordinate", -FARTHEST, FARTHEST);
                Target::Point(Vec3::new(coordinate()?, coordinate()?, coordinate()?))
            }
            other => return Err(unexpected(other, WANTED)),
        })
    }

    fn condition(&mut self) -> Result<Condition> {
        const WANTED: &str = "room, outdoors, goal, key, gone, message, won or lost";
        Ok(match &*self.word(WANTED)?.to_ascii_lowercase() {
            "room" => Condition::Room(self.name()?),
            "outdoors" => Condition::Outdoors,
            "goal" => Condition::Goal(self.name()?),
            "key" => Condition::Key(self.bounded("a key from 1 to 8", 1, 8)?),
            "gone" => Condition::Gone(self.name()?),
            "message" => Condition::Message(self.word("some text in quotes")?.into()),
            "won" => Condition::Ended(Outcome::Won),
            "lost" => Condition::Ended(Outcome::Lost),
            other => return Err(unexpected(other, WANTED)),
        })
    }
}
