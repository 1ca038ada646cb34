//! `adit script functions`.

use adit_bytes::text::{fold, suggestion};
use adit_dallas::{Function, Parameter, Term, Type, ValueSet, standard};
use adit_script::standard::{missing_part, works};
use anyhow::{Result, ensure};
use clap::Args;
use serde::Serialize;

use crate::commands::Outcome;
use crate::options::Options;
use crate::terminal::{print_json, say};

#[derive(Debug, Args)]
pub(crate) struct Functions {
    /// Only those with this in their name, a parameter's name or an enum's word
    word: Option<String>,
}

#[derive(Serialize)]
struct Described<'a> {
    name: &'a str,
    result: Option<&'static str>,
    parameters: Vec<Slot<'a>>,
    /// `works`, `partial` or `unsupported`.
    status: &'static str,
    lacks: Option<&'static str>,
}

#[derive(Serialize)]
struct Slot<'a> {
    name: &'a str,
    #[serde(rename = "type")]
    kind: &'static str,
    default: Option<String>,
    words: Vec<&'a str>,
}

fn slot<'a>(parameter: &'a Parameter, enums: &'a [ValueSet]) -> Slot<'a> {
    let is_its = |set: &&ValueSet| parameter.kind == Type::Enum && set.name == parameter.label;
    let values = enums.iter().find(is_its).map_or(&[][..], |set| &set.values);
    let word = |number| values.iter().find(|value| value.0 == number).map(|value| value.1.clone());
    let default = match parameter.default {
        Term::Whole(Type::Bool, number) => Some((number != 0).to_string()),
        Term::Whole(_, number) => word(number).or(Some(number.to_string())),
        Term::Real(_, number) => Some(number.to_string()),
        _ => None,
    };
    let words = values.iter().map(|(_, word)| word.as_str()).collect();
    Slot { name: &parameter.label, kind: parameter.kind.word(), default, words }
}

fn describe<'a>(function: &'a Function, enums: &'a [ValueSet]) -> Described<'a> {
    let (name, lacks) = (&*function.name, missing_part(&function.name));
    let otherwise = if lacks.is_some() { "partial" } else { "unsupported" };
    Described {
        name,
        result: function.result.map(Type::word),
        parameters: function.parameters.iter().map(|parameter| slot(parameter, enums)).collect(),
        status: if works(name) { "works" } else { otherwise },
        lacks,
    }
}

pub(super) fn run(arguments: &Functions, options: &Options) -> Result<Outcome> {
    let (word, enums) = (arguments.word.as_deref().unwrap_or_default(), standard::enums());
    let mut found: Vec<_> = standard::functions().iter().map(|it| describe(it, &enums)).collect();
    let has_word = |text: &str| fold(text).contains(&fold(word));
    let mentions = |slot: &Slot| has_word(slot.name) || slot.words.iter().any(|it| has_word(it));
    found.retain(|function| has_word(function.name) || function.parameters.iter().any(mentions));
    found.sort_by_key(|function| function.name);
    let names = standard::functions().iter().map(|function| &function.name);
    ensure!(!found.is_empty(), "no function has {word:?} in it{}", suggestion(word, names));
    if options.json {
        print_json(&found)?;
    } else {
        found.iter().try_for_each(Described::print)?;
    }
    Ok(Outcome::Fine)
}

impl Described<'_> {
    fn print(&self) -> Result<()> {
        let result = self.result.map_or(String::new(), |kind| format!(" -> {kind}"));
        match (self.status, self.lacks) {
            (_, Some(lacks)) => say!("{}{result}  (lacks {lacks})", self.name)?,
            ("works", _) => say!("{}{result}", self.name)?,
            _ => say!("{}{result}  (not supported)", self.name)?,
        }
        for Slot { name, kind, default, words } in &self.parameters {
            let kind = if words.is_empty() { (*kind).to_owned() } else { words.join(" | ") };
            let default = default.as_ref().map_or(String::new(), |value| format!(" = {value}"));
            say!("    {name}: {kind}{default}")?;
        }
        Ok(())
    }
}
