//! Reads the text's calls and values.

use adit_bytes::{Error, Result};

use super::Slot;
use super::lex::Token;
use super::read::Reader;
use crate::calls::no_such_function;
use crate::declarations::is_identifier;
use crate::{Call, EventValue, Line, Reference, Term, Type, Value};

impl Reader<'_> {
    pub(super) fn call(&mut self) -> Result<Call> {
        let line = Line(self.tokens.line());
        let identifier = |t: &Token| t.word().filter(|w| is_identifier(w)).map(str::to_owned);
        let function = self.tokens.take("a function's name", identifier)?;
        let declared = self.vocabulary.function(&function);
        self.tokens.require("(")?;
        let mut arguments = Vec::new();
        while !self.tokens.accept(")")? {
            let slot = Slot::parameter(declared, arguments.len());
            if self.tokens.second_is(":") {
                self.parameter_name(slot)?;
            }
            // With no declaration a bare name has no type, and then the function is the mistake.
            if declared.is_none() && matches!(self.tokens.peek(), Token::Quoted(_)) {
                return Err(Error::on_line(line.0, no_such_function(&function)));
            }
            arguments.push(self.nested(|reader| reader.value(slot))?);
            if !self.tokens.accept(",")? && !self.tokens.at(")") {
                return Err(self.tokens.expected("`,` or `)`"));
            }
        }
        Ok(Call { function, arguments, line })
    }

    /// Arguments bind by position, so a name before one is only checked.
    fn parameter_name(&mut self, slot: Slot) -> Result<()> {
        let Some(label) = slot.label else {
            return Err(self.tokens.expected("no name, since no parameter is declared here"));
        };
        let same = |t: &Token| t.name().filter(|name| name.eq_ignore_ascii_case(label)).map(drop);
        self.tokens.take(format_args!("`{label}`, as arguments keep their order"), same)?;
        self.tokens.require(":")
    }

    pub(super) fn value(&mut self, slot: Slot) -> Result<Value> {
        let stated = self.tokens.peek().word().and_then(Type::from_word);
        let term = if self.tokens.second_is("(") && stated != Some(Type::Vector) {
            Term::Query(self.call()?)
        } else {
            if stated.is_some() {
                self.tokens.next()?;
            }
            self.literal(Slot { kind: stated.or(slot.kind), ..slot })?
        };
        let label = if self.tokens.accept("@")? {
            self.tokens.name("a label")?
        } else {
            self.vocabulary.label(&term, slot).to_owned()
        };
        Ok(Value { term, label })
    }

    fn literal(&mut self, slot: Slot) -> Result<Term> {
        let token = self.tokens.peek();
        if let Some(value) = token.word().and_then(|word| EventValue::from_word(word, slot.kind)) {
            self.tokens.next()?;
            return Ok(Term::Event(value, self.stale(EventValue::NOTHING_STALE)?));
        }
        let kind = match slot.kind {
            Some(kind) => kind,
            None if self.tokens.at("true") || self.tokens.at("false") => Type::Bool,
            None if token.integer().is_some() => Type::Int,
            None if token.float().is_some() => Type::Float,
            None => {
                let what = "a query, a number, or a type and a value such as `object \"Switch\"`";
                return Err(self.tokens.expected(what));
            }
        };
        Ok(match kind {
            Type::Float | Type::Fraction => Term::Real(kind, self.real()?),
            Type::Vector => Term::Vector(self.vector()?),
            Type::Message if self.tokens.accept("none")? => {
                Term::Message(Term::UNSET_MESSAGE.to_owned())
            }
            Type::Message => Term::Message(self.tokens.quoted("a message's name")?),
            Type::Enum => Term::Whole(kind, self.member(slot)?),
            Type::Bool if self.tokens.accept("true")? => Term::Whole(kind, 1),
            Type::Bool if self.tokens.accept("false")? => Term::Whole(kind, 0),
            Type::Bool => Term::Whole(kind, self.tokens.integer("`true` or `false`")?),
            _ if kind.is_listed() => Term::Named(kind, self.reference(kind)?),
            _ => Term::Whole(kind, self.tokens.integer("an integer")?),
        })
    }

    fn real(&mut self) -> Result<f32> {
        let value = self.tokens.take("a finite number", Token::float)?;
        Ok(if self.tokens.accept("%")? { value / 100.0 } else { value })
    }

    fn vector(&mut self) -> Result<[f32; 3]> {
        let mut vector = [0.0; 3];
        for (component, before) in vector.iter_mut().zip(["(", ",", ","]) {
            self.tokens.require(before)?;
            *component = self.real()?;
        }
        self.tokens.require(")")?;
        Ok(vector)
    }

    fn member(&mut self, slot: Slot) -> Result<i32> {
        const MOST_SUGGESTED: usize = 12;
        if self.tokens.accept("none")? {
            return Ok(-1);
        }
        let (token, members) = (self.tokens.peek(), self.vocabulary.members(slot));
        let named = || members?.numbers.get(&token.name()?.to_lowercase()).copied();
        if let Some(number) = token.integer().or_else(named) {
            self.tokens.next()?;
            return Ok(number);
        }
        let mut known: Vec<_> = members.iter().flat_map(|members| &members.names).collect();
        known.sort();
        let known: Vec<_> = known.iter().take(MOST_SUGGESTED).map(|k| k.1.as_str()).collect();
        let known = if known.is_empty() { "none are given".into() } else { known.join(", ") };
        let set = slot.label.unwrap_or("the enum");
        Err(self.tokens.expected(format_args!("a number or one of the names of {set} ({known})")))
    }

    pub(super) fn reference(&mut self, kind: Type) -> Result<Reference> {
        Ok(if self.tokens.accept("none")? {
            Reference::Listed(kind.unset_index())
        } else if self.tokens.accept("index")? {
            Reference::Listed(self.tokens.integer("an index")?)
        } else if kind.is_raw_in_version_0() && self.tokens.accept("raw")? {
            Reference::Raw(self.tokens.integer("a handle or number")?)
        } else {
            let name = self.tokens.quoted(format_args!("the {}'s name", kind.word()))?;
            Reference::Listed(self.names.index(kind, &name))
        })
    }

    /// A number that has no effect but is kept, after `~`.
    pub(super) fn stale(&mut self, usual: i32) -> Result<i32> {
        if self.tokens.accept("~")? { self.tokens.integer("an integer") } else { Ok(usual) }
    }
}
