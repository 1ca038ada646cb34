//! The tokens of the readable text. Line breaks and indentation mean nothing, except that a
//! comment or a line of custom code runs to the end of its line.

use std::fmt::{self, Display};

use adit_bytes::text::{lines, printable};
use adit_bytes::{Error, Result};

use crate::MAX_PIECES;
use crate::source::within_limit;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    Number(&'a str),
    Quoted(String),
    Symbol(&'static str),
    /// What follows a `|` at the start of a line.
    Code(&'a str),
    End,
}

impl Display for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Token::Word(text) | Token::Number(text) => write!(f, "`{text:.60}`"),
            Token::Symbol(symbol) => write!(f, "`{symbol}`"),
            Token::Quoted(text) => write!(f, "\"{text:.60}\""),
            Token::Code(_) => f.write_str("a line of custom code"),
            Token::End => f.write_str("the end of the file"),
        }
    }
}

const SYMBOLS: [&str; 13] = ["==", "!=", ">=", "<=", ">", "<", "(", ")", ",", ":", "@", "~", "%"];

/// The length of the word that `text` starts with. A word may have `-`, `.` or `/` before a letter.
fn word_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let continues = |at: usize| match bytes[at] {
        b'-' | b'.' | b'/' => at > 0 && bytes.get(at + 1).is_some_and(u8::is_ascii_alphabetic),
        b'0'..=b'9' => at > 0,
        byte => byte.is_ascii_alphabetic() || byte == b'_',
    };
    (0..bytes.len()).find(|&at| !continues(at)).unwrap_or(bytes.len())
}

pub(super) fn is_word(text: &str) -> bool {
    !text.is_empty() && word_length(text) == text.len()
}

pub(super) fn quote(text: &str) -> String {
    format!("\"{}\"", printable(&text.replace('\\', "\\\\").replace('"', "\\\"")))
}

/// Reads a string up to its closing quote, and returns it and what follows.
fn unquote(text: &str) -> Option<(String, &str)> {
    let (mut string, mut characters) = (String::new(), text.chars());
    loop {
        string.push(match characters.next()? {
            '"' => return Some((string, characters.as_str())),
            '\\' => match characters.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'u' => {
                    let (digits, rest) = characters.as_str().strip_prefix('{')?.split_once('}')?;
                    characters = rest.chars();
                    char::from_u32(u32::from_str_radix(digits, 16).ok()?)?
                }
                literal @ ('\\' | '"') => literal,
                _ => return None,
            },
            other => other,
        });
    }
}

/// Splits off the first token of `text`, or says what was expected.
fn first(text: &str) -> Result<(Token<'_>, &str), String> {
    if let Some(rest) = text.strip_prefix('"') {
        let expected = r#"expected a closing quote, and only \\ \" \n \r \t or \u{…} as escapes"#;
        let (string, rest) = unquote(rest).ok_or(expected)?;
        return Ok((Token::Quoted(string), rest));
    }
    if let Some(symbol) = SYMBOLS.into_iter().find(|symbol| text.starts_with(symbol)) {
        return Ok((Token::Symbol(symbol), &text[symbol.len()..]));
    }
    if text.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first)) {
        let end = text.find(|next: char| !next.is_ascii_alphanumeric() && !"+-.".contains(next));
        let (number, rest) = text.split_at(end.unwrap_or(text.len()));
        return Ok((Token::Number(number), rest));
    }
    match text.split_at(word_length(text)) {
        ("", _) => Err(format!("expected a word, number, string or operator, found `{text:.1}`")),
        (word, rest) => Ok((Token::Word(word), rest)),
    }
}

/// The tokens of a file and their lines, read as they are needed.
pub(super) struct Tokens<'a> {
    lines: Box<dyn Iterator<Item = (usize, &'a str)> + 'a>,
    rest: (usize, &'a str),
    ahead: [(usize, Token<'a>); 2],
    count: usize,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Result<Self> {
        let ahead = [(1, Token::End), (1, Token::End)];
        let mut tokens = Self { lines: Box::new(lines(text)), rest: (1, ""), ahead, count: 0 };
        tokens.next()?;
        tokens.next()?;
        Ok(tokens)
    }

    fn scan(&mut self) -> Result<Token<'a>> {
        loop {
            let rest = self.rest.1.trim_start();
            if !rest.is_empty() && !rest.starts_with("//") {
                let (token, rest) = first(rest).map_err(|e| Error::on_line(self.rest.0, e))?;
                self.rest.1 = rest;
                return Ok(token);
            }
            let Some(line) = self.lines.next() else { return Ok(Token::End) };
            self.rest = line;
            if let Some(code) = line.1.trim_start().strip_prefix('|') {
                self.rest.1 = "";
                return Ok(Token::Code(code.strip_prefix(' ').unwrap_or(code)));
            }
        }
    }

    pub(super) fn next(&mut self) -> Result<Token<'a>> {
        self.count += 1;
        within_limit(self.count, MAX_PIECES, "words, numbers and symbols")?;
        let token = self.scan()?;
        self.ahead.swap(0, 1);
        Ok(std::mem::replace(&mut self.ahead[1], (self.rest.0, token)).1)
    }

    pub(super) fn peek(&self) -> &Token<'a> {
        &self.ahead[0].1
    }

    pub(super) fn second_is(&self, symbol: &'static str) -> bool {
        self.ahead[1].1 == Token::Symbol(symbol)
    }

    pub(super) fn line(&self) -> usize {
        self.ahead[0].0
    }

    pub(super) fn expected(&self, what: impl Display) -> Error {
        Error::on_line(self.line(), format!("expected {what}, found {}", self.peek()))
    }

    /// Whether the next token is this symbol, or this word in any case.
    pub(super) fn at(&self, wanted: &str) -> bool {
        match self.peek() {
            Token::Word(word) => word.eq_ignore_ascii_case(wanted),
            Token::Symbol(symbol) => *symbol == wanted,
            _ => false,
        }
    }

    pub(super) fn accept(&mut self, wanted: &str) -> Result<bool> {
        let found = self.at(wanted);
        if found {
            self.next()?;
        }
        Ok(found)
    }

    pub(super) fn require(&mut self, wanted: &str) -> Result<()> {
        if self.accept(wanted)? { Ok(()) } else { Err(self.expected(format_args!("`{wanted}`"))) }
    }

    /// Passes the next token if `read` makes something of it.
    pub(super) fn take<T>(
        &mut self,
        what: impl Display,
        read: impl FnOnce(&Token<'a>) -> Option<T>,
    ) -> Result<T> {
        let value = read(self.peek()).ok_or_else(|| self.expected(what))?;
        self.next()?;
        Ok(value)
    }

    pub(super) fn integer(&mut self, what: impl Display) -> Result<i32> {
        self.take(what, Token::integer)
    }

    pub(super) fn quoted(&mut self, what: impl Display) -> Result<String> {
        self.take(format_args!("{what} in quotes"), |token| match token {
            Token::Quoted(text) => Some(text.clone()),
            _ => None,
        })
    }

    pub(super) fn name(&mut self, what: impl Display) -> Result<String> {
        self.take(what, |token| token.name().map(str::to_owned))
    }
}

impl Token<'_> {
    pub(super) fn integer(&self) -> Option<i32> {
        let Token::Number(text) = self else { return None };
        match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
            Some(digits) => u32::from_str_radix(digits, 16).ok().map(u32::cast_signed),
            None => crate::declarations::integer(text),
        }
    }

    pub(super) fn float(&self) -> Option<f32> {
        let Token::Number(text) = self else { return None };
        text.parse().ok().filter(|value: &f32| value.is_finite())
    }

    pub(super) fn word(&self) -> Option<&str> {
        if let Token::Word(word) = self { Some(word) } else { None }
    }

    /// A word or a string.
    pub(super) fn name(&self) -> Option<&str> {
        if let Token::Quoted(text) = self { Some(text) } else { self.word() }
    }
}
