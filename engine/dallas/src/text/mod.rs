//! The readable text: the tree as if/then rules, for people to edit.
//!
//! Whatever can be inferred is left out: a value takes its type and label from the place that it
//! stands in, its *slot*, and the lists of names follow from the order of use. Where a file
//! differs from what would be inferred, the text says so, which is how a round trip loses nothing.

mod lex;
mod read;
mod read_value;
mod write;

use std::collections::HashMap;

pub(crate) use read::read;

use crate::{Declarations, EventValue, Function, Term, Type, Value, ValueSet, standard};

/// The first word of the text. The version of the format follows it.
pub(crate) const HEADER: &str = "adit-dallas";
const VERSION: i32 = 1;

/// Words that cannot be a value's name without quotes, besides those of types and event values.
const RESERVED: [&str; 19] = [
    "always", "all", "any", "and", "or", "not", "if", "then", "else", "end", "do", "nothing",
    "true", "false", "none", "index", "raw", "when", "level",
];

pub(crate) fn recognises(text: &str) -> bool {
    let mut lines = adit_bytes::text::lines(text).map(|(_, line)| line.trim());
    let first = lines.find(|line| !line.is_empty() && !line.starts_with("//"));
    first.and_then(|line| line.get(..HEADER.len())).is_some_and(|w| w.eq_ignore_ascii_case(HEADER))
}

fn is_reserved(word: &str) -> bool {
    RESERVED.iter().any(|reserved| reserved.eq_ignore_ascii_case(word))
        || Type::from_word(word).is_some()
        || EventValue::from_word(word, None).is_some()
}

/// What the place of a value says about it.
#[derive(Clone, Copy, Default)]
struct Slot<'a> {
    kind: Option<Type>,
    label: Option<&'a str>,
}

impl<'a> Slot<'a> {
    fn parameter(function: Option<&'a Function>, position: usize) -> Self {
        let parameter = function.and_then(|function| function.parameters.get(position));
        Self { kind: parameter.map(|p| p.kind), label: parameter.map(|p| p.label.as_str()) }
    }
}

/// The values of one set, both ways. Of equal names or numbers, the first counts.
#[derive(Default)]
struct Members {
    numbers: HashMap<String, i32>,
    names: HashMap<i32, String>,
}

/// The functions and sets that the text can rely on, as the reader will find them too.
struct Vocabulary {
    declarations: Declarations,
    sets: HashMap<String, Members>,
}

impl Vocabulary {
    fn new(custom_code: &[String], user_types: &[ValueSet]) -> Self {
        let declarations = Declarations::scan(custom_code.iter().map(String::as_str));
        let mut sets = HashMap::<String, Members>::new();
        for set in standard::enums().iter().chain(user_types).chain(declarations.sets()) {
            let members = sets.entry(set.name.clone()).or_default();
            for (number, name) in &set.values {
                if *members.numbers.entry(name.to_lowercase()).or_insert(*number) == *number {
                    members.names.entry(*number).or_insert_with(|| name.clone());
                }
            }
        }
        Self { declarations, sets }
    }

    fn function(&self, name: &str) -> Option<&Function> {
        standard::function(name).or_else(|| self.declarations.function(name))
    }

    fn members(&self, slot: Slot) -> Option<&Members> {
        self.sets.get(slot.label?)
    }

    /// The label that `term` has in `slot` unless the text gives another.
    fn label<'a>(&'a self, term: &Term, slot: Slot<'a>) -> &'a str {
        slot.label.unwrap_or_else(|| match term {
            Term::Event(value, _) => value.label,
            Term::Query(call) => {
                let function = self.function(&call.function);
                let set = function.and_then(|function| function.result_set.as_deref());
                set.unwrap_or(function.and_then(|f| f.result).unwrap_or(Type::Bool).label())
            }
            Term::Whole(kind @ (Type::Enum | Type::Flags), _) => kind.label(),
            _ => "Literal",
        })
    }

    /// The slot on the right of a comparison.
    fn opposite<'a>(&self, left: &'a Value) -> Slot<'a> {
        let kind = match &left.term {
            Term::Query(call) => self.function(&call.function).and_then(|found| found.result),
            literal => literal.literal_type(),
        };
        let names_a_set = matches!(kind, Some(Type::Enum | Type::Flags));
        Slot { kind, label: names_a_set.then_some(left.label.as_str()) }
    }
}
