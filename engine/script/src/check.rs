//! What a script needs that the engine, its level or its message file lacks.

use std::collections::BTreeMap;

use adit_bytes::text::suggestion;
use adit_dallas::{Program, Type};
use adit_formats::messages::Messages;
use adit_level::Level;

use crate::host::named_in;
use crate::standard;

/// The functions that `program` calls but the engine cannot carry out, custom ones included,
/// with the number of calls of each.
pub fn unsupported(program: &Program) -> BTreeMap<&str, usize> {
    let mut calls = program.calls();
    calls.retain(|name, _| !standard::works(name) && standard::missing_part(name).is_none());
    calls
}

/// Likewise, those that it carries out only [in part](standard::missing_part).
pub fn partial(program: &Program) -> BTreeMap<&str, usize> {
    let mut calls = program.calls();
    calls.retain(|name, _| standard::missing_part(name).is_some());
    calls
}

/// The doors, objects, rooms, triggers, paths, matcens and goals that `level` lacks.
pub fn missing_names<'a>(program: &'a Program, level: &Level) -> Vec<(Type, &'a str)> {
    let in_level = |kind: &Type| !kind.is_text() && !matches!(kind, Type::Sound | Type::Texture);
    let mut missing = Vec::new();
    for kind in Type::listed().filter(in_level) {
        let present = named_in(level, kind);
        let names = program.names.list(kind).iter().map(String::as_str);
        let absent = names.filter(|name| !present.iter().any(|(_, own)| own.matches(name)));
        missing.extend(absent.map(|name| (kind, name)));
    }
    missing
}

/// The end of a message that names what `level` has of this `kind` nearest to `name`, or nothing.
pub fn suggest_name(level: &Level, kind: Type, name: &str) -> String {
    suggestion(name, named_in(level, kind).into_iter().map(|(_, own)| own.text()))
}

/// The messages that the game would not find in `messages`. It heeds letter case.
pub fn missing_messages<'a>(program: &'a Program, messages: &Messages) -> Vec<&'a str> {
    let present: std::collections::HashSet<_> = messages.iter().map(|(name, _)| name).collect();
    program.messages().into_iter().filter(|name| !present.contains(name)).collect()
}

/// Gives the raw numbers of a script of save version 0 the names that `level` has for them.
/// Returns those that it has no name for, in which case `program` is left as it was.
pub fn name_raw_references(program: &mut Program, level: &Level) -> Vec<(Type, i32)> {
    let name_of = |kind, number| {
        let found = named_in(level, kind).into_iter().find(|(own, _)| *own == number);
        found.map(|(_, name)| name.text().into_owned())
    };
    let mut unnamed = program.raw_references();
    unnamed.retain(|&(kind, number)| number >= 0 && name_of(kind, number).is_none());
    if unnamed.is_empty() {
        program.name_raw_references(name_of);
    }
    unnamed
}
