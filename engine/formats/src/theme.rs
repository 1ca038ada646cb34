//! Music themes (OMF): for each region of a level, little programs that choose what plays.

use adit_bytes::{Error, ErrorKind, Parsed, Place, Result, Warning, text};

use crate::limit::text_file;

const FIRST_LINE: &str = "[theme file]";
const MOST_WARNINGS: usize = 100;
/// Statements that a section may run through without playing anything.
const PATIENCE: usize = 10_000;
/// The register that counts the seconds since the last fight. The others hold 0.
const CALM_REGISTER: &str = "r5";

/// A level's music.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Theme {
    /// Each stream's name and file.
    streams: Vec<(String, String)>,
    regions: Vec<Region>,
}

/// The sections of a region that the game runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Section {
    /// While the pilot lives.
    Idle,
    /// From when the pilot starts to die.
    Death,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Region {
    /// Each with the number of its line.
    statements: Vec<(usize, Statement)>,
    labels: std::collections::BTreeMap<String, usize>,
    sections: Vec<(Section, usize)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Statement {
    Choose(String),
    Repeat(i32),
    Play,
    SetCounter(i32),
    Count,
    IfCounter(i32),
    LoadOperand(i32),
    Compare {
        calm: bool,
    },
    /// To a label, always or after a comparison that came out so.
    Jump(String, Option<std::cmp::Ordering>),
    End,
}

/// A place in a section.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    region: usize,
    next: usize,
    stream: String,
    repeats: i32,
    /// The passes of the stream that are still to come, or `None` if they never end.
    passes_left: Option<u32>,
    counter: i32,
    operand: i32,
    compared: Option<std::cmp::Ordering>,
}

impl Theme {
    /// Reads a theme. A statement that cannot be understood is left out, with a warning.
    pub fn parse(bytes: &[u8]) -> Result<Parsed<Self>> {
        let text = text_file(bytes, "a music theme")?;
        let lines = text::lines(&text).map(|(number, line)| (number, line.trim()));
        let mut lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('@'));
        let (number, first) = lines.next().unwrap_or((1, ""));
        if !first.eq_ignore_ascii_case(FIRST_LINE) {
            let cause = format!("a music theme starts with `{FIRST_LINE}`");
            return Err(Error::new(ErrorKind::WrongKind, Place::Line(number), cause));
        }
        let (mut theme, mut warnings) = (Self::default(), Vec::new());
        for (number, line) in lines {
            for statement in line.split([';', ',']).map(str::trim).filter(|it| !it.is_empty()) {
                let splits = |character: char| character == '=' || character.is_whitespace();
                let (word, operand) = statement.split_once(splits).unwrap_or((statement, ""));
                let operand = operand.trim_start_matches(splits);
                if theme.add(number, &word.to_lowercase(), operand).is_none() {
                    let message = format!("`{statement}` means nothing here, and is left out");
                    warnings.push(Warning::new(Place::Line(number), message));
                    warnings.truncate(MOST_WARNINGS);
                }
            }
        }
        warnings.extend(theme.unknown_names().take(MOST_WARNINGS));
        Ok(Parsed { value: theme, warnings })
    }

    fn add(&mut self, line: usize, word: &str, operand: &str) -> Option<()> {
        use std::cmp::Ordering::{Equal, Greater, Less};
        let name = operand.to_lowercase();
        match word {
            "stream" if self.streams.len() < 64 => {
                let (file, name) = operand.split_once('$')?;
                self.streams.push((name.trim().to_lowercase(), file.trim().into()));
                return Some(());
            }
            "region" => {
                self.regions.push(Region::default());
                return Some(());
            }
            _ => {}
        }
        let region = self.regions.last_mut()?;
        let here = region.statements.len();
        let statement = match word {
            "section" => {
                let kinds = [("idle", Section::Idle), ("death", Section::Death)];
                let run = kinds.into_iter().filter(|(kind, _)| *kind == name);
                region.sections.extend(run.map(|(_, section)| (section, here + 1)));
                Statement::End
            }
            "label" => {
                region.labels.entry(name).or_insert(here);
                return Some(());
            }
            // A section goes on only once its stream has finished, so this never jumps.
            "bnif" => return Some(()),
            "endsection" | "endregion" => Statement::End,
            "llpt" => Statement::Choose(name),
            "lplc" => Statement::Repeat(name.parse().ok()?),
            "play" => Statement::Play,
            "seti" => Statement::SetCounter(name.parse().ok()?),
            "inci" => Statement::Count,
            "ifi" => Statement::IfCounter(name.parse().ok()?),
            "lcmp" => Statement::LoadOperand(name.parse().ok()?),
            "compare" => Statement::Compare { calm: name == CALM_REGISTER },
            "goto" => Statement::Jump(name, None),
            "blt" => Statement::Jump(name, Some(Less)),
            "beq" => Statement::Jump(name, Some(Equal)),
            "bgt" => Statement::Jump(name, Some(Greater)),
            _ => return None,
        };
        region.statements.push((line, statement));
        Some(())
    }

    fn unknown_names(&self) -> impl Iterator<Item = Warning> {
        self.regions.iter().flat_map(move |region| {
            region.statements.iter().filter_map(move |(line, statement)| {
                let (kind, name) = match statement {
                    Statement::Choose(name) if self.file(name).is_none() => ("stream", name),
                    Statement::Jump(name, _) if !region.labels.contains_key(name) => {
                        ("label", name)
                    }
                    _ => return None,
                };
                Some(Warning::new(Place::Line(*line), format!("there is no {kind} `{name}`")))
            })
        })
    }

    fn file(&self, stream: &str) -> Option<&str> {
        self.streams.iter().find(|(name, _)| name == stream).map(|(_, file)| file.as_str())
    }

    /// The `.osf` files that it names.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.streams.iter().map(|(_, file)| file.as_str())
    }

    /// The top of a section, if the region has it. Regions count from 0.
    pub fn start(&self, region: usize, section: Section) -> Option<Cursor> {
        let sections = &self.regions.get(region)?.sections;
        let &(_, next) = sections.iter().rfind(|(kind, _)| *kind == section)?;
        Some(Cursor { region, next, repeats: 1, passes_left: Some(0), ..Cursor::default() })
    }

    /// The file to play once, after the last that this gave. `None` when the section is over.
    ///
    /// `calm_seconds` is the time since a robot last fought the pilot.
    pub fn next_pass(&self, cursor: &mut Cursor, calm_seconds: i32) -> Option<&str> {
        let region = self.regions.get(cursor.region)?;
        for _ in 0..PATIENCE {
            if cursor.passes_left != Some(0) {
                cursor.passes_left = cursor.passes_left.map(|left| left - 1);
                return self.file(&cursor.stream);
            }
            let (line, statement) = region.statements.get(cursor.next)?;
            cursor.next += 1;
            match *statement {
                Statement::Choose(ref name) => cursor.stream.clone_from(name),
                Statement::Repeat(count) => cursor.repeats = count,
                Statement::Play if self.file(&cursor.stream).is_some() => {
                    cursor.passes_left = u32::try_from(cursor.repeats).ok().filter(|&n| n > 0);
                }
                Statement::SetCounter(value) => cursor.counter = value,
                Statement::Count => cursor.counter = cursor.counter.wrapping_add(1),
                Statement::IfCounter(value) if cursor.counter != value => {
                    cursor.next = region.statements.partition_point(|(other, _)| other <= line);
                }
                Statement::LoadOperand(value) => cursor.operand = value,
                Statement::Compare { calm } => {
                    cursor.compared =
                        Some(if calm { calm_seconds } else { 0 }.cmp(&cursor.operand));
                }
                Statement::Jump(ref label, when) if when.is_none() || when == cursor.compared => {
                    cursor.next = region.labels.get(label).copied().unwrap_or(usize::MAX);
                }
                Statement::End => cursor.next = usize::MAX,
                Statement::Play | Statement::IfCounter(_) | Statement::Jump(..) => {}
            }
        }
        cursor.next = usize::MAX;
        None
    }
}
