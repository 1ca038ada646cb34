//! Strings as a level stores them.

use std::borrow::Cow;
use std::fmt;

use adit_bytes::text;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;

/// A string from a level. Levels declare no character set, so the bytes are kept as they are.
///
/// [`Display`](fmt::Display) escapes control characters; [`Name::text`] does not.
#[derive(Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
// Every level lists thousands of short names, which are then not allocated one by one.
pub struct Name(SmallVec<[u8; 24]>);

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        serde_bytes::deserialize(deserializer).map(|bytes: Vec<u8>| Self(bytes.into()))
    }
}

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
        Self(SmallVec::from_slice(bytes))
    }
}

impl From<&str> for Name {
    fn from(name: &str) -> Self {
        text::encode(name)[..].into()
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
