//! The tagged comments that teach DALLAS a function or a set of values.

use std::collections::BTreeMap;

use crate::{EventValue, Reference, Term, Type};

/// An action or query.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Function {
    /// Its C identifier.
    pub name: String,
    /// What a query gives; `None` for an action.
    pub result: Option<Type>,
    /// The set that an enum or flags result belongs to.
    pub result_set: Option<String>,
    /// In the order of the call.
    pub parameters: Vec<Parameter>,
    /// How many calls of it the game's 48 level scripts hold.
    pub real_calls: u32,
}

/// One parameter of a [`Function`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parameter {
    /// Its type.
    pub kind: Type,
    /// Its name. For an enum or flags, also that of the set.
    pub label: String,
    /// What a call that lacks the argument passes.
    pub default: Term,
}

/// Names for the values of an enum, the bits of a mask or the slots of a user type.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ValueSet {
    /// The label of the parameters that take it.
    pub name: String,
    /// Each value and its name.
    pub values: Vec<(i32, String)>,
}

/// What a file declares.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Declarations {
    functions: BTreeMap<String, Function>,
    sets: Vec<ValueSet>,
}

const OPENING_TAGS: [&str; 4] = ["$$ACTION", "$$QUERY", "$$ENUM", "$$FLAG"];

impl Declarations {
    /// The declared function called `name`.
    pub fn function(&self, name: &str) -> Option<&Function> {
        self.functions.get(name)
    }

    /// The declared enums and flag sets.
    pub fn sets(&self) -> &[ValueSet] {
        &self.sets
    }

    pub(crate) fn opens(line: &str) -> bool {
        line.starts_with("$$") && OPENING_TAGS.iter().any(|tag| line.starts_with(tag))
    }

    /// Reads the declarations among `lines`. One that makes no sense is left out: the tree types
    /// its own arguments, so nothing depends on it but warnings and the names of values.
    pub(crate) fn scan<'a>(lines: impl IntoIterator<Item = &'a str>) -> Self {
        let mut found = Self::default();
        let mut lines = lines.into_iter().map(str::trim).peekable();
        while let Some(opening) = lines.find(|line| Self::opens(line)) {
            let mut body = Vec::new();
            while let Some(line) = lines.next_if(|line| !Self::opens(line)) {
                // A source formatter may have run the end marker into the line before it.
                let last = line.split_once("$$END").map(|(last, _)| last.trim_end());
                body.extend(Some(last.unwrap_or(line)).filter(|line| !line.is_empty()));
                if last.is_some() {
                    break;
                }
            }
            if let Some(name) = opening.strip_prefix("$$ENUM").or(opening.strip_prefix("$$FLAG")) {
                let values = body.iter().filter_map(|line| numbered(line)).collect();
                found.sets.push(ValueSet { name: name.trim().to_owned(), values });
            } else if let Some(function) = declared(&body, opening.starts_with("$$QUERY")) {
                found.functions.entry(function.name.clone()).or_insert(function);
            }
        }
        found
    }
}

/// Reads `3:Name`.
pub(crate) fn numbered(line: &str) -> Option<(i32, String)> {
    let (number, name) = line.split_once(':')?;
    Some((integer(number.trim())?, name.to_owned()))
}

/// Reads a decimal integer. Masks may be written unsigned.
pub(crate) fn integer(text: &str) -> Option<i32> {
    text.parse().ok().or_else(|| text.parse().ok().map(u32::cast_signed))
}

pub(crate) fn is_identifier(word: &str) -> bool {
    word.starts_with(|first: char| !first.is_ascii_digit())
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// Reads a category, a phrase and an identifier, a line each unless a source formatter has
/// wrapped the phrase and run the identifier into it.
fn declared(body: &[&str], is_query: bool) -> Option<Function> {
    let [_category, phrase, rest @ ..] = body else { return None };
    let looks_like_code = |word: &str| {
        is_identifier(word)
            && word.starts_with(|first: char| first.is_ascii_lowercase())
            && word.contains(|later: char| later.is_ascii_uppercase())
    };
    let alone = rest.first().filter(|line| is_identifier(line));
    let alone = alone.filter(|name| {
        looks_like_code(name) || !rest.get(1).is_some_and(|next| looks_like_code(next))
    });
    if let Some(name) = alone {
        return Function::from_phrase(name, phrase, is_query);
    }
    let words: Vec<&str> = rest.iter().flat_map(|line| line.split_whitespace()).collect();
    let at = words.iter().position(|word| looks_like_code(word))?;
    Function::from_phrase(words[at], &format!("{phrase} {}", words[..at].join(" ")), is_query)
}

impl Function {
    pub(crate) fn from_phrase(name: &str, phrase: &str, is_query: bool) -> Option<Self> {
        let (mut result, mut result_set) = (None, None);
        if is_query {
            let (head, _) = phrase.split_once(':')?;
            result = Some(Type::from_letter(head.chars().next()?)?);
            result_set = head.split(['(', ')']).nth(1).map(str::to_owned);
        }
        let groups = phrase.split('[').skip(1);
        let parameters = groups.map(|group| Parameter::parse(group.split_once(']')?.0));
        let parameters = parameters.collect::<Option<_>>()?;
        Some(Self { name: name.to_owned(), result, result_set, parameters, real_calls: 0 })
    }
}

impl Parameter {
    /// Reads `f:Seconds=2.5:0|60`. Only the editor heeds the range.
    fn parse(group: &str) -> Option<Self> {
        let mut fields = group.split(':');
        let kind = Type::from_letter(fields.next()?.trim().chars().next()?)?;
        let named = fields.next()?;
        let (label, default) = named.split_once('=').unwrap_or((named, ""));
        Some(Self {
            kind,
            label: label.trim().to_owned(),
            default: default_of(kind, default.trim()),
        })
    }
}

fn default_of(kind: Type, text: &str) -> Term {
    let number =
        text.trim_end_matches('f').parse().ok().filter(|n: &f64| n.abs() < f32::MAX.into());
    let number = number.unwrap_or(0.0);
    match kind {
        Type::Bool => Term::Whole(kind, (!text.eq_ignore_ascii_case("false")).into()),
        Type::Float | Type::Fraction => Term::Real(kind, number as f32),
        Type::Vector => Term::Vector([0.0; 3]),
        Type::Message => Term::Message(Term::UNSET_MESSAGE.to_owned()),
        Type::Script => Term::Whole(kind, -1),
        _ if kind.is_listed() => match EventValue::from_word(text, Some(kind)) {
            Some(value) => Term::Event(value, EventValue::NOTHING_STALE),
            None => Term::Named(kind, Reference::Listed(kind.unset_index())),
        },
        _ => Term::Whole(kind, number as i32),
    }
}
