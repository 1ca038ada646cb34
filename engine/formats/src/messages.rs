//! Texts shown to the player: numbered strings (`.str`) and a script's named messages (`.msg`).
//!
//! Both readers accept more than the game does. Their warnings say where the game would differ.

use std::collections::HashMap;

use adit_bytes::{Error, ErrorKind, Parsed, Place, Result, Warning, text};

use crate::limit::text_file;

const GAME_LINE_LENGTH: usize = 1023;
const GAME_MESSAGES: usize = 256;

/// A language of the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Language {
    #[default]
    English,
    German,
    Spanish,
    Italian,
    French,
}

impl Language {
    /// What follows a script's name, before `.msg`, in the file for this language.
    pub fn message_suffix(self) -> &'static str {
        ["", "_GER", "_SPN", "_ITN", "_FRN"][self as usize]
    }
}

/// The numbered strings of a `.str` file, such as a level's goal texts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StringTable {
    by_language: [Vec<String>; 5],
}

impl StringTable {
    /// Reads a `.str` file.
    pub fn parse(bytes: &[u8]) -> Result<Parsed<Self>> {
        const TAGS: [&str; 5] = ["!=!", "!G!", "!S!", "!I!", "!F!"];
        let source = text_file(bytes, "a string table (.str)")?;
        let (mut table, mut warnings) = (Self::default(), Vec::from_iter(encoding_fault(bytes)));
        let mut language = None;
        for (number, line) in text::lines(&source).filter(|(_, line)| !line.trim().is_empty()) {
            let (tag, rest) = line.trim_start().split_at_checked(3).unwrap_or_default();
            if let Some(index) = TAGS.iter().position(|known| known.eq_ignore_ascii_case(tag)) {
                if !line.starts_with(TAGS[index]) {
                    let message = "the game misses a tag that is indented or in lower case";
                    warnings.push(Warning::new(Place::Line(number), message));
                }
                table.by_language[index].push(unescape(rest));
                language = Some(index);
            } else if tag == "!/!" {
                language = None;
            } else if let Some(string) = language.and_then(|l| table.by_language[l].last_mut()) {
                string.push('\n');
                string.push_str(&unescape(line));
            }
            warnings.extend(long_line_fault(number, line));
        }
        Ok(Parsed { value: table, warnings })
    }

    /// The strings in `language`, or in English if the file has none in it.
    pub fn strings(&self, language: Language) -> &[String] {
        match &self.by_language[language as usize][..] {
            [] => &self.by_language[Language::English as usize],
            strings => strings,
        }
    }

    /// The English string numbered `index`, from 0.
    pub fn get(&self, index: usize) -> Option<&str> {
        self.strings(Language::English).get(index).map(String::as_str)
    }
}

fn unescape(line: &str) -> String {
    let mut plain = String::with_capacity(line.len());
    let mut characters = line.chars().peekable();
    while let Some(character) = characters.next() {
        let Some(escaped) = characters.next_if(|_| character == '\\') else {
            plain.push(character);
            continue;
        };
        match escaped.to_ascii_lowercase() {
            't' => plain.push('\t'),
            'n' => plain.push('\n'),
            'r' => plain.push('\r'),
            '0'..='9' => {
                let mut byte = escaped as u8 - b'0';
                while let Some(digit) = characters.next_if(char::is_ascii_digit) {
                    byte = byte.wrapping_mul(10).wrapping_add(digit as u8 - b'0');
                }
                plain.push_str(&text::decode_name(&[byte]));
            }
            _ => plain.push(escaped),
        }
    }
    plain
}

/// The named messages of a level script.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Messages {
    in_order: Vec<(String, String)>,
    by_name: HashMap<String, usize>,
    by_loose_name: HashMap<String, usize>,
}

impl Messages {
    /// Reads a `.msg` file.
    pub fn parse(bytes: &[u8]) -> Result<Parsed<Self>> {
        let source = text_file(bytes, "a message file (.msg)")?;
        let mut messages = Self::default();
        let mut warnings = Vec::new();
        let marked = encoding_fault(bytes);
        for (number, line) in text::lines(&source) {
            let line = line.trim();
            let pair = line.split_once('=').filter(|_| !line.starts_with("//"));
            let Some((name, message)) = pair else { continue };
            let mut warn = |message| warnings.push(Warning::new(Place::Line(number), message));
            if name.ends_with(char::is_whitespace) {
                warn(format!("the game takes the space before = as part of the name {name:?}"));
            }
            if !messages.insert(name, message) {
                warn(format!("{name:?} is defined again; the first definition is used"));
            }
            warnings.extend(long_line_fault(number, line));
        }
        // A UTF-8 mark does no harm in front of a comment.
        let harmless = bytes.starts_with(b"\xEF\xBB\xBF//");
        warnings.extend(marked.filter(|_| !harmless));
        if messages.in_order.len() > GAME_MESSAGES {
            let message = format!("the game reads only the first {GAME_MESSAGES} messages");
            warnings.push(Warning::new(Place::Whole, message));
        }
        Ok(Parsed { value: messages, warnings })
    }

    /// Writes a `.msg` file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut file = String::new();
        for (name, message) in self.iter() {
            if name.contains(['=', '\r', '\n']) || message.contains(['\r', '\n']) {
                let cause = format!("the message {name:?} does not fit on a name=text line");
                return Err(Error::new(ErrorKind::Invalid, Place::Whole, cause));
            }
            file.extend([name, "=", message, "\r\n"]);
        }
        Ok(text::encode(&file).into_owned())
    }

    /// Adds a message, unless one has that very name already; says whether it did.
    pub fn insert(&mut self, name: &str, message: &str) -> bool {
        if self.by_name.contains_key(name) {
            return false;
        }
        self.by_name.insert(name.to_owned(), self.in_order.len());
        self.by_loose_name.entry(name.trim().to_lowercase()).or_insert(self.in_order.len());
        self.in_order.push((name.to_owned(), message.to_owned()));
        true
    }

    /// The message called `name`; failing that, one whose name differs in case or outer spaces.
    pub fn get(&self, name: &str) -> Option<&str> {
        let loosely = || self.by_loose_name.get(&name.trim().to_lowercase());
        self.by_name.get(name).or_else(loosely).map(|&index| self.in_order[index].1.as_str())
    }

    /// Names and texts, in the order of the file.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.in_order.iter().map(|(name, message)| (name.as_str(), message.as_str()))
    }
}

fn long_line_fault(number: usize, line: &str) -> Option<Warning> {
    let message = || format!("the game cuts this line at {GAME_LINE_LENGTH} bytes");
    (line.chars().count() > GAME_LINE_LENGTH).then(|| Warning::new(Place::Line(number), message()))
}

/// The game reads text as plain bytes.
pub(crate) fn encoding_fault(bytes: &[u8]) -> Option<Warning> {
    let message = match bytes {
        [0xEF, 0xBB, 0xBF, ..] => {
            "the game misreads this line, as it does not know a byte-order mark; save without one"
        }
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [_, 0, _, 0, ..] | [0, _, 0, _, ..] => {
            "the game cannot read UTF-16; save the file as Windows-1252"
        }
        _ => return None,
    };
    Some(Warning::new(Place::Line(1), message))
}
