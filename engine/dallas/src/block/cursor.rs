//! The lines of a script block, and the fields of a line.

use adit_bytes::{Error, ErrorKind, Place, Result};

use super::{CHILDREN_END, CHILDREN_START, END};
use crate::MAX_NESTING;
use crate::declarations::integer;

/// Shortens what an error quotes from the file.
fn excerpt(text: &str) -> String {
    const MOST_CHARACTERS: usize = 60;
    text.chars().take(MOST_CHARACTERS).collect()
}

pub(super) struct Cursor<'a> {
    /// Trimmed and not empty. The last is the end marker, which is never passed.
    lines: Vec<(usize, &'a str)>,
    at: usize,
    depth: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(
        start: usize,
        source: &mut impl Iterator<Item = (usize, &'a str)>,
    ) -> Result<Self> {
        let (mut lines, mut last) = (Vec::new(), start);
        for (number, line) in source {
            let line = line.trim_ascii();
            last = number;
            if !line.is_empty() {
                lines.push((number, line));
            }
            if line.starts_with(END) {
                return Ok(Self { lines, at: 0, depth: 0 });
            }
        }
        let cause = format!("the file ends here: expected {END} for the block at line {start}");
        Err(Error::new(ErrorKind::Truncated, Place::Line(last), cause))
    }

    pub(super) fn at_end(&self) -> bool {
        self.at + 1 == self.lines.len()
    }

    /// The next line, even if it looks like a comment.
    pub(super) fn peek_any(&self) -> &'a str {
        self.lines[self.at].1
    }

    /// The next line that is no comment.
    pub(super) fn peek(&mut self) -> &'a str {
        while self.peek_any().starts_with("//") {
            self.at += 1;
        }
        self.peek_any()
    }

    pub(super) fn line(&self) -> usize {
        self.lines[self.at].0
    }

    pub(super) fn advance(&mut self) {
        self.at += usize::from(!self.at_end());
    }

    pub(super) fn expected(&self, what: &str) -> Error {
        Error::on_line(
            self.line(),
            format!("expected {what}, found `{}`", excerpt(self.peek_any())),
        )
    }

    /// Passes a line that starts with `marker`, and gives the rest of it.
    pub(super) fn marker(&mut self, marker: &str) -> Option<&'a str> {
        let rest = self.peek().strip_prefix(marker)?;
        self.advance();
        Some(rest.trim_ascii())
    }

    /// Passes a node, if it has this code.
    pub(super) fn node_if(&mut self, code: i32) -> Option<Fields<'a>> {
        let (found, rest) = self.peek().split_once(':')?;
        if found.parse() != Ok(code) {
            return None;
        }
        let fields = Fields { line: self.line(), rest };
        self.advance();
        Some(fields)
    }

    pub(super) fn node(&mut self, code: i32, what: &str) -> Result<Fields<'a>> {
        self.node_if(code).ok_or_else(|| self.expected(&format!("{what} (node {code:02})")))
    }

    /// Enters a node's children, if it has any.
    pub(super) fn open_if_any(&mut self) -> Result<bool> {
        if self.marker(CHILDREN_START).is_none() {
            return Ok(false);
        }
        self.depth += 1;
        if self.depth > MAX_NESTING {
            let cause = format!("nodes may nest at most {MAX_NESTING} deep");
            return Err(Error::new(ErrorKind::TooLarge, Place::Line(self.line()), cause));
        }
        Ok(true)
    }

    pub(super) fn open(&mut self) -> Result<()> {
        if self.open_if_any()? { Ok(()) } else { Err(self.expected(CHILDREN_START)) }
    }

    /// Leaves a node's children, if they end here.
    pub(super) fn close_if_done(&mut self) -> bool {
        let done = self.marker(CHILDREN_END).is_some();
        self.depth -= usize::from(done);
        done
    }

    pub(super) fn close(&mut self) -> Result<()> {
        if self.close_if_done() { Ok(()) } else { Err(self.expected(CHILDREN_END)) }
    }
}

/// What follows a node's code.
pub(super) struct Fields<'a> {
    pub(super) line: usize,
    rest: &'a str,
}

impl<'a> Fields<'a> {
    /// The next field, read by `read`.
    pub(super) fn next<T>(
        &mut self,
        what: &str,
        read: impl FnOnce(&'a str) -> Option<T>,
    ) -> Result<T> {
        // DALLAS takes a run of colons for one.
        let rest = self.rest.trim_start_matches(':');
        let (field, rest) = rest.split_once(':').unwrap_or((rest, ""));
        self.rest = rest;
        let found =
            || if field.is_empty() { "nothing".into() } else { format!("`{}`", excerpt(field)) };
        let value = Some(field).filter(|field| !field.is_empty()).and_then(read);
        value
            .ok_or_else(|| Error::on_line(self.line, format!("expected {what}, found {}", found())))
    }

    /// The next field, an integer that `choose` gives a meaning.
    pub(super) fn choice<T>(
        &mut self,
        what: &str,
        choose: impl FnOnce(i32) -> Option<T>,
    ) -> Result<T> {
        self.next(what, |field| integer(field.trim_ascii()).and_then(choose))
    }

    pub(super) fn integer(&mut self, what: &str) -> Result<i32> {
        self.choice(what, Some)
    }

    pub(super) fn exactly(&mut self, wanted: i32, what: &str) -> Result<()> {
        self.choice(what, |found| (found == wanted).then_some(()))
    }

    pub(super) fn float(&mut self) -> Result<f32> {
        self.next("a finite number", |field| {
            field.trim_ascii().parse().ok().filter(|value: &f32| value.is_finite())
        })
    }

    /// The free text that ends the line, colons and all.
    pub(super) fn text(self, what: &str) -> Result<String> {
        if self.rest.is_empty() {
            return Err(Error::on_line(self.line, format!("expected {what} to end the line")));
        }
        Ok(self.rest.to_owned())
    }
}
