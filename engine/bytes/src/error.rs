//! What a parser reports: errors, warnings and their places.

use std::fmt::{self, Display};

/// The result of reading or writing a format.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Where in a file something was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// An offset from the start of the file.
    Byte(usize),
    /// A line of text, counted from 1.
    Line(usize),
    /// The file as a whole.
    Whole,
}

/// Why a file was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// It ends too early.
    Truncated,
    /// It breaks a rule of its format.
    Invalid,
    /// It is a file of another format.
    WrongKind,
    /// It may be sound, but uses a version or feature that we do not handle.
    Unsupported,
    /// It exceeds a stated limit, or a value does not fit the field that would store it.
    TooLarge,
}

/// A file that cannot be read or written, with the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

// Boxed so that the result of each small read stays small.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    place: Place,
    innermost_first: Vec<String>,
    cause: String,
}

impl Error {
    /// An error of `kind` found at `place`.
    #[cold]
    pub fn new(kind: ErrorKind, place: Place, cause: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, place, innermost_first: Vec::new(), cause: cause.into() }))
    }

    /// A broken rule at a byte offset.
    pub fn invalid_at(offset: usize, cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, Place::Byte(offset), cause)
    }

    /// A broken rule on a line of text.
    pub fn on_line(line: usize, cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, Place::Line(line), cause)
    }

    /// Names the part of the file, such as a chunk or record, that encloses the error.
    #[must_use]
    pub fn within(mut self, part: impl Display) -> Self {
        self.0.innermost_first.push(part.to_string());
        self
    }

    /// Why the file was refused.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Where the fault lies.
    pub fn place(&self) -> Place {
        self.0.place
    }

    /// The fault, without its place.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_report(f, &self.0.innermost_first, self.0.place, &self.0.cause)
    }
}

impl std::error::Error for Error {}

fn write_report(
    f: &mut fmt::Formatter<'_>,
    innermost_first: &[String],
    place: Place,
    cause: &str,
) -> fmt::Result {
    let mut parts: Vec<String> = innermost_first.iter().rev().cloned().collect();
    match place {
        Place::Byte(offset) => parts.push(format!("at byte {offset}")),
        Place::Line(line) => parts.push(format!("line {line}")),
        Place::Whole => {}
    }
    if parts.is_empty() { f.write_str(cause) } else { write!(f, "{}: {cause}", parts.join(", ")) }
}

/// Adds the enclosing part of the file to a failed read.
pub trait Context {
    /// See [`Error::within`]. `part` is only called on failure.
    #[must_use]
    fn within<D: Display>(self, part: impl FnOnce() -> D) -> Self;
}

impl<T> Context for Result<T> {
    #[inline]
    fn within<D: Display>(self, part: impl FnOnce() -> D) -> Self {
        self.map_err(|error| error.within(part()))
    }
}

/// What the game makes of the cause of a [`Warning`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Consequence {
    /// It carries on, though it may misread something.
    Tolerated,
    /// It refuses the file, or crashes on it.
    Fatal,
    /// It accepts the mission, and fails on reaching one of its levels.
    MissingLevel,
}

/// Something odd in a file that could be used all the same.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// Where it was found.
    pub place: Place,
    /// What is odd, and what was done about it.
    pub message: String,
    /// What the game makes of it.
    pub consequence: Consequence,
}

impl Warning {
    /// A warning about `place`, which the game tolerates.
    pub fn new(place: Place, message: impl Into<String>) -> Self {
        Self { place, message: message.into(), consequence: Consequence::Tolerated }
    }

    /// The same, with another consequence.
    #[must_use]
    pub fn causing(self, consequence: Consequence) -> Self {
        Self { consequence, ..self }
    }
}

impl Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_report(f, &[], self.place, &self.message)
    }
}

/// A value read from a file, and what was odd about the file.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Parsed<T> {
    /// What was read.
    pub value: T,
    /// Oddities, in the order found.
    pub warnings: Vec<Warning>,
}

impl<T> Parsed<T> {
    /// Converts the value and keeps the warnings.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Parsed<U> {
        Parsed { value: convert(self.value), warnings: self.warnings }
    }

    /// Logs the warnings under the name of their `file` and returns the value.
    pub fn logged(self, file: impl Display) -> T {
        const MOST_SHOWN: usize = 20;
        for warning in self.warnings.iter().take(MOST_SHOWN) {
            log::warn!("{file}: {warning}");
        }
        if self.warnings.len() > MOST_SHOWN {
            log::warn!("{file}: and {} more warnings", self.warnings.len() - MOST_SHOWN);
        }
        self.value
    }
}
