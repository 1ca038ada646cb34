//! The standard functions of DALLAS, as far as the engine has their subjects.
//!
//! A function works if its effect is the game's. One that lacks a part of that says which, where it
//! is defined. It is logged the first time that a level reaches it, as is one that does nothing.

/// Defines functions as `name(argument: Type, …) => expression;`. In an expression, `?` gives up:
/// an action then does no more, and a query answers 0, false or -1, as suits its type. Put
/// `#[lacks = "what"]` before one that does only part of its job.
macro_rules! functions {
    ($cx:ident; $(
        $(#[lacks = $lacks:literal])? $name:ident($($argument:ident: $kind:ty),*) => $body:expr;
    )*) => {
        &[$(crate::standard::Entry {
            name: stringify!($name),
            lacks: concat!($($lacks)?),
            run: |$cx, arguments| {
                let _ = &$cx;
                let [$($argument),*] = arguments else { return None };
                $(let $argument: $kind = crate::standard::Argument::from_value($argument);)*
                let result = $body;
                Some(result.into())
            },
        }),*]
    };
}

mod ai;
mod cinematics;
mod effects;
mod format;
mod level;
mod messages;
mod objects;
mod pending;
mod players;
mod rooms;
mod senses;
mod shared;
mod state;

use std::collections::HashMap;
use std::sync::LazyLock;

use adit_dallas::standard::{SCRIPT_EXECUTED, TIMES_SCRIPT_EXECUTED};
use adit_dallas::{Function, Term};
use adit_level::Handle;
use glam::Vec3;

pub(crate) use pending::Pending;
pub(crate) use shared::Shared;

use crate::value::handle;
use crate::{Context, Value};

struct Entry {
    name: &'static str,
    /// Empty if it works.
    lacks: &'static str,
    run: fn(&mut Context, &[Value]) -> Option<Value>,
}

const SUBJECTS: &[&[Entry]] = &[
    ai::FUNCTIONS,
    cinematics::FUNCTIONS,
    effects::FUNCTIONS,
    level::FUNCTIONS,
    messages::FUNCTIONS,
    objects::FUNCTIONS,
    players::FUNCTIONS,
    rooms::FUNCTIONS,
    senses::FUNCTIONS,
    state::FUNCTIONS,
];

static ENTRIES: LazyLock<HashMap<&str, &Entry>> =
    LazyLock::new(|| SUBJECTS.iter().copied().flatten().map(|entry| (entry.name, entry)).collect());

/// Whether the function called `name` has the effect that it has in the game.
pub fn works(name: &str) -> bool {
    // These two read counters that belong to the module, so each module answers them itself.
    [SCRIPT_EXECUTED, TIMES_SCRIPT_EXECUTED].contains(&name)
        || ENTRIES.get(name).is_some_and(|entry| entry.lacks.is_empty())
}

/// What is missing from the function called `name`, if the engine carries it out only in part.
pub fn missing_part(name: &str) -> Option<&'static str> {
    ENTRIES.get(name).map(|entry| entry.lacks).filter(|lacks| !lacks.is_empty())
}

impl Context<'_> {
    /// Calls a standard function. Numbers are converted as in C, missing arguments get their
    /// defaults and surplus ones are ignored. An action gives 0.
    ///
    /// Returns `None`, and logs so once, if there is no standard function of that name.
    pub fn call(&mut self, name: &str, arguments: &[Value]) -> Option<Value> {
        let may_work = self.may_work();
        let Some(function) = adit_dallas::standard::function(name) else {
            self.host.warn_once(&format!("{name} is no standard function; custom C++ is not run"));
            return None;
        };
        let nothing = || Value::nothing(function.result);
        if !may_work {
            return Some(nothing());
        }
        let completed;
        let arguments = match arguments.get(..function.parameters.len()) {
            Some(enough) => enough,
            None => {
                completed = with_defaults(function, arguments);
                &completed
            }
        };
        self.trace_call(name, arguments);
        let entry = ENTRIES.get(name);
        match entry {
            Some(Entry { lacks: "", .. }) => {}
            Some(Entry { lacks, .. }) => {
                self.host.warn_once(&format!("{name} works only in part: it lacks {lacks}"));
            }
            None => self.host.warn_once(&format!("{name} is not supported, and does nothing")),
        }
        Some(entry.and_then(|entry| (entry.run)(self, arguments)).unwrap_or_else(nothing))
    }
}

fn with_defaults(function: &Function, given: &[Value]) -> Vec<Value> {
    let missing = function.parameters[given.len()..].iter().map(|to| match to.default {
        Term::Whole(_, number) => number.into(),
        Term::Real(_, number) => number.into(),
        _ => Value::nothing(Some(to.kind)),
    });
    given.iter().cloned().chain(missing).collect()
}

/// What a parameter can be declared as.
trait Argument<'a> {
    fn from_value(value: &'a Value) -> Self;
}

impl Argument<'_> for i32 {
    fn from_value(value: &Value) -> Self {
        value.int()
    }
}

/// A negative number becomes one that nothing has.
impl Argument<'_> for usize {
    fn from_value(value: &Value) -> Self {
        value.int().try_into().unwrap_or(Self::MAX)
    }
}

/// A mask.
impl Argument<'_> for u32 {
    fn from_value(value: &Value) -> Self {
        value.int().cast_unsigned()
    }
}

/// Always finite, whatever a script's arithmetic gave.
impl Argument<'_> for f32 {
    fn from_value(value: &Value) -> Self {
        let number = value.float();
        if number.is_nan() { 0.0 } else { number.clamp(Self::MIN, Self::MAX) }
    }
}

impl Argument<'_> for bool {
    fn from_value(value: &Value) -> Self {
        value.flag()
    }
}

impl Argument<'_> for Handle {
    fn from_value(value: &Value) -> Self {
        handle(value.int())
    }
}

impl Argument<'_> for Vec3 {
    fn from_value(value: &Value) -> Self {
        if let Value::Vector(vector) = value { *vector } else { Self::ZERO }
    }
}

impl<'a> Argument<'a> for &'a str {
    fn from_value(value: &'a Value) -> Self {
        value.text()
    }
}

/// A direction times a speed, kept within what physics can compute with.
fn scaled(x: f32, y: f32, z: f32, speed: f32) -> Vec3 {
    const FASTEST: Vec3 = Vec3::splat(1e6);
    (Vec3::new(x, y, z) * speed).clamp(-FASTEST, FASTEST)
}

fn rgb(red: i32, green: i32, blue: i32) -> [u8; 3] {
    [red, green, blue].map(|channel| channel as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_entry_is_a_standard_function_and_is_defined_once() {
        assert!(ENTRIES.keys().all(|name| adit_dallas::standard::function(name).is_some()));
        assert_eq!(ENTRIES.len(), SUBJECTS.iter().copied().flatten().count());
    }
}
