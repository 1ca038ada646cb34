//! Strings, kept as they are stored.

use std::fmt::{self, Display};

use adit_bytes::Result;
use adit_bytes::text::{decode_name, encode};

use crate::field::{ALIGNMENT, Field, Input, Output, is_blank};
use crate::finding::FindingKind;

/// A string with its padding. The format declares no encoding, so the text is bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Text(Vec<u8>);

impl Text {
    /// A string of exactly these bytes, padded or not.
    pub fn from_stored(bytes: Vec<u8>) -> Self {
        Self(bytes)
    }

    /// All the bytes, padding included.
    pub fn stored(&self) -> &[u8] {
        &self.0
    }

    /// The bytes before the first NUL.
    pub fn bytes(&self) -> &[u8] {
        self.0.split(|&byte| byte == 0).next().unwrap_or_default()
    }

    fn is_aligned(&self) -> bool {
        match self.bytes() {
            [] => self.0 == [0; ALIGNMENT],
            _ => self.0.len().is_multiple_of(ALIGNMENT) && self.0.ends_with(&[0]),
        }
    }

    /// Pads the text with one to four NULs. Returns whether anything else lay after its end.
    pub(crate) fn align(&mut self) -> bool {
        let length = self.bytes().len();
        let had_leftovers = !is_blank(&self.0[length..]);
        self.0.truncate(length);
        self.0.resize((length + 1).next_multiple_of(ALIGNMENT), 0);
        had_leftovers
    }

    /// Writes a string that exists from version `first`. Before that it must be empty.
    pub(crate) fn write_since(&self, output: &mut Output, first: u32, name: &str) -> Result<()> {
        if output.version < first && self.bytes().is_empty() {
            return Ok(());
        }
        output.since(first, self, name)
    }

    /// The start of the text, in quotes, for a message.
    pub(crate) fn quoted(&self) -> String {
        const MOST_SHOWN: usize = 40;
        let shown = &self.bytes()[..self.bytes().len().min(MOST_SHOWN)];
        let more = if shown.len() < self.bytes().len() { "…" } else { "" };
        format!("{:?}{more}", decode_name(shown))
    }
}

/// An aligned string.
impl From<&str> for Text {
    fn from(text: &str) -> Self {
        let mut text = Self(encode(text).into_owned());
        text.align();
        text
    }
}

impl Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&decode_name(self.bytes()))
    }
}

impl Field for Text {
    fn read(input: &mut Input<'_>) -> Result<Self> {
        let offset = input.offset();
        let length = input.count(1, "characters")?;
        let text = Self(input.bytes(length)?.to_vec());
        if input.audit && !text.is_aligned() {
            input.report.add(FindingKind::MisalignedString, offset, || {
                let mut padded = text.clone();
                padded.align();
                let (text, wanted) = (text.quoted(), padded.0.len());
                format!(
                    "string {text} is stored in {length} bytes, not padded with NULs to {wanted}"
                )
            });
        }
        Ok(text)
    }

    fn write(&self, output: &mut Output) -> Result<()> {
        output.count(self.0.len(), "characters")?;
        output.bytes(&self.0);
        Ok(())
    }
}
