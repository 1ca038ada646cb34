//! Strings as a level stores them.

use std::borrow::Cow;
use std::fmt;

use adit_bytes::text;
use serde::{Deserialize, Serialize};

/// A string from a level. Levels declare no character set, so the bytes are kept as they are.
///
/// [`Display`](fmt::Display) escapes control characters; [`Name::text`] does not.
#[derive(Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Name(#[serde(with = "serde_bytes")] Box<[u8]>);

impl Name {
    /// The stored bytes, without a NUL.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// The text, taken as UTF-8 if it is that and as Windows-1252 otherwise.
    pub fn text(&self) -> Cow<'_, str> {
        text::decode_name(&self.0)
    }

    /// Whether there is no name.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it differs from `other` in letter case at most.
    pub fn matches(&self, other: &str) -> bool {
        text::same(&self.text(), other)
    }
}

impl From<&[u8]> for Name {
    fn from(bytes: &[u8]) -> Self {
        Self(bytes.into())
    }
}

impl From<&str> for Name {
    fn from(name: &str) -> Self {
        Self(text::encode(name).into())
    }
}

impl From<String> for Name {
    fn from(name: String) -> Self {
        name.as_str().into()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&text::printable(&self.text()))
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.text(), f)
    }
}
