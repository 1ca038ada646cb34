//! The names of operations and selectors. They are numbered in one place: the C headers.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::headers::{OPERATIONS, SELECTORS};

static NAMES: LazyLock<HashMap<(&str, i32), &str>> = LazyLock::new(|| {
    let definitions = [OPERATIONS, SELECTORS].into_iter().flat_map(|text| text.split([',', '\n']));
    let named = definitions.filter_map(|definition| {
        let (constant, number) = definition.trim().split_once(" = ")?;
        let (prefix, name) = constant.split_once('_')?;
        Some(((prefix, number.parse().ok()?), name))
    });
    named.collect()
});

/// The name of the constant that has one of these prefixes and this number, without the prefix.
pub(super) fn name(prefixes: &[&'static str], number: i32) -> Option<&'static str> {
    prefixes.iter().find_map(|prefix| NAMES.get(&(*prefix, number)).copied())
}

/// Only the low byte of an operation's number counts.
pub(super) fn operation(number: i32) -> Option<&'static str> {
    name(&["MSAFE"], (number as u8).into())
}
