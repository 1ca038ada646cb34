//! Values as scripts hold them.

use std::rc::Rc;

use adit_dallas::Type;
use adit_level::Handle;
use glam::Vec3;

use crate::NONE;

/// An argument or result of a function. Handles, numbers, enums and booleans are all integers.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A 32-bit integer.
    Int(i32),
    /// A 32-bit float.
    Float(f32),
    /// A string.
    Text(Rc<str>),
    /// A vector.
    Vector(Vec3),
}

impl Value {
    /// What a query gives when it has no answer.
    pub(crate) fn nothing(kind: Option<Type>) -> Self {
        match kind {
            Some(kind) if kind.is_real() => Self::Float(0.0),
            Some(kind) if kind.is_text() => Self::Text("".into()),
            Some(kind) if Type::listed().any(|listed| listed == kind) => Self::Int(NONE),
            _ => Self::Int(0),
        }
    }

    /// As an integer. A float is cut towards zero; a string or vector gives 0.
    pub fn int(&self) -> i32 {
        match *self {
            Self::Int(value) => value,
            Self::Float(value) => value as i32,
            _ => 0,
        }
    }

    /// As a float. A string or vector gives 0.
    pub fn float(&self) -> f32 {
        match *self {
            Self::Int(value) => value as f32,
            Self::Float(value) => value,
            _ => 0.0,
        }
    }

    /// As a boolean, by the rule of C.
    pub fn flag(&self) -> bool {
        self.float() != 0.0
    }

    /// As a string. Anything else gives an empty one.
    pub fn text(&self) -> &str {
        if let Self::Text(text) = self { text } else { "" }
    }
}

impl From<()> for Value {
    fn from((): ()) -> Self {
        Self::Int(0)
    }
}

impl From<i32> for Value {
    fn from(value: i32) -> Self {
        Self::Int(value)
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::Int(value.into())
    }
}

impl From<f32> for Value {
    fn from(value: f32) -> Self {
        Self::Float(value)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

/// A handle as scripts hold it.
pub(crate) fn raw(handle: impl Into<Option<Handle>>) -> i32 {
    handle.into().map_or(NONE, |handle| handle.0.cast_signed())
}

/// The handle that a script means. That of nothing matches no object.
pub(crate) fn handle(raw: i32) -> Handle {
    Handle(raw.cast_unsigned())
}

pub(crate) fn bits(value: f32) -> i32 {
    value.to_bits().cast_signed()
}
