//! Reads a script block of any save version.

use adit_bytes::{Error, ErrorKind, Place, Result, Warning};

use super::cursor::{Cursor, Fields};
use super::{IS_FALSE, IS_TRUE, NOTHING, USER_TYPE_END, USER_TYPE_START, VERSION, code};
use crate::declarations::{integer, is_identifier, numbered};
use crate::types::LISTS;
use crate::walk::Interner;
use crate::{
    Call, Comparison, Condition, EventValue, Line, Occasion, Owner, Program, Reference, Script,
    Statement, Term, Type, Value, ValueSet,
};

/// Reads the block that starts on line `start`, up to and including its end marker.
pub(crate) fn read<'a>(
    start: usize,
    lines: &mut impl Iterator<Item = (usize, &'a str)>,
    warnings: &mut Vec<Warning>,
) -> Result<Program> {
    let mut cursor = Cursor::new(start, lines)?;
    cursor.peek();
    let version_line = cursor.line();
    let version = header(&mut cursor, "VERSION")?;
    if !(0..=VERSION).contains(&version) {
        let cause = format!("expected a save version from 0 to {VERSION}, found {version}");
        return Err(Error::new(ErrorKind::Unsupported, Place::Line(version_line), cause));
    }
    let next_id = header(&mut cursor, "NEXT_ID")?;
    let mut program = Program { version, next_id, ..Program::default() };
    let mut reader = Reader { cursor, version, names: Interner::default() };
    loop {
        if let Some(fields) = reader.cursor.node_if(code::SCRIPT) {
            program.scripts.push(reader.script(fields)?);
        } else if let Some(name) = reader.cursor.marker(USER_TYPE_START) {
            program.user_types.push(reader.user_type(name)?);
        } else if reader.cursor.at_end() {
            program.names = reader.names.names;
            return Ok(program);
        } else {
            reader.list(warnings)?;
        }
    }
}

fn header(cursor: &mut Cursor, keyword: &str) -> Result<i32> {
    let number = cursor.peek().strip_prefix(keyword).and_then(|rest| integer(rest.trim_ascii()));
    let number = number.ok_or_else(|| cursor.expected(&format!("{keyword} and a number")))?;
    cursor.advance();
    Ok(number)
}

struct Reader<'a> {
    cursor: Cursor<'a>,
    version: i32,
    names: Interner,
}

impl Reader<'_> {
    fn user_type(&mut self, name: &str) -> Result<ValueSet> {
        let mut values = Vec::new();
        while self.cursor.marker(USER_TYPE_END).is_none() {
            let expected =
                |cursor: &Cursor| cursor.expected(&format!("NUMBER:NAME or {USER_TYPE_END}"));
            values.push(numbered(self.cursor.peek()).ok_or_else(|| expected(&self.cursor))?);
            self.cursor.advance();
        }
        Ok(ValueSet { name: name.to_owned(), values })
    }

    fn list(&mut self, warnings: &mut Vec<Warning>) -> Result<()> {
        let tag = self.cursor.peek().strip_prefix("$$").and_then(|l| l.split_once("_LIST_START"));
        let Some(&(kind, tag)) = LISTS.iter().find(|list| tag.is_some_and(|t| t.0 == list.1))
        else {
            return Err(self.cursor.expected("a script (node 00), a list of names or a user type"));
        };
        let end = format!("$${tag}_LIST_END");
        loop {
            self.cursor.advance();
            let name = self.cursor.peek_any();
            if name.starts_with(&end) {
                self.cursor.advance();
                return Ok(());
            }
            if self.cursor.at_end() || name.starts_with("$$") && name.contains("_START") {
                return Err(self.cursor.expected(&end));
            }
            if self.names.find(kind, name).is_some() {
                let message = format!("the {} {name} is listed twice", kind.word());
                warnings.push(Warning::new(Place::Line(self.cursor.line()), message));
            }
            self.names.push(kind, name);
        }
    }

    fn script(&mut self, mut fields: Fields) -> Result<Script> {
        let (line, id) = (Line(fields.line), fields.integer("a script id")?);
        let description = fields.text("a description")?;
        self.cursor.open()?;
        let owner = self.owner()?;
        let mut event = self.cursor.node(code::EVENT, "an event")?;
        let occasion = event.choice("an event from 0 to 31", Occasion::from_code)?;
        self.cursor.node(code::IF, "an if")?.exactly(0, "0, for the script's own if")?;
        let condition = self.only_condition()?;
        let mut then = self.cursor.node(code::BODY, "a then")?;
        then.exactly(0, "0, for the script's own then")?;
        let chain = self.chain(&mut then)?;
        let limit = then.integer("the most times that the script runs")?;
        let body = self.children(Self::statement)?;
        self.cursor.close()?;
        Ok(Script { id, description, owner, occasion, limit, chain, condition, body, line })
    }

    fn owner(&mut self) -> Result<Owner> {
        let mut fields = self.cursor.node(code::OWNER, "an owner")?;
        let kind =
            fields.choice("an owner's kind from 0 to 2", |k| (0..=2).contains(&k).then_some(k))?;
        let number = fields.integer("an owner's index")?;
        Ok(match kind {
            0 => Owner::Trigger(self.reference(Type::Trigger, number)),
            1 => Owner::Object(self.reference(Type::Object, number)),
            _ => Owner::Level(number),
        })
    }

    fn reference(&self, kind: Type, number: i32) -> Reference {
        let is_raw = self.version == 0 && kind.is_raw_in_version_0();
        if is_raw { Reference::Raw(number) } else { Reference::Listed(number) }
    }

    fn chain(&self, fields: &mut Fields) -> Result<i32> {
        if self.version < 3 { Ok(0) } else { fields.integer("0, or 1 to break the chain") }
    }

    fn children<T>(&mut self, read: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut children = Vec::new();
        if self.cursor.open_if_any()? {
            while !self.cursor.close_if_done() {
                children.push(read(self)?);
            }
        }
        Ok(children)
    }

    fn statement(&mut self) -> Result<Statement> {
        if let Some(mut fields) = self.cursor.node_if(code::IF) {
            fields.exactly(1, "1, for a nested if")?;
            let condition = self.only_condition()?;
            let then = self.cursor.node(code::BODY, "a then")?;
            let then = self.clause(then, 0, "0, for a then")?;
            let otherwise = self.cursor.node_if(code::BODY);
            let otherwise = otherwise.map(|o| self.clause(o, 1, "1, for an else")).transpose()?;
            return Ok(Statement::If { condition, then, otherwise });
        }
        let Some(mut fields) = self.cursor.node_if(code::ACTION) else {
            return Err(self.cursor.expected("an action (node 08), an if (03) or the body's end"));
        };
        let named = |name| (name == NOTHING || is_identifier(name)).then_some(name);
        match fields.next("a function's name", named)? {
            NOTHING => Ok(Statement::Nothing),
            function => self.call(function, fields.line).map(Statement::Action),
        }
    }

    fn clause(&mut self, mut fields: Fields, clause: i32, what: &str) -> Result<Vec<Statement>> {
        fields.exactly(1, "1, for a nested then or else")?;
        self.chain(&mut fields)?;
        fields.exactly(clause, what)?;
        self.children(Self::statement)
    }

    fn call(&mut self, function: &str, line: usize) -> Result<Call> {
        let arguments = self.children(Self::value)?;
        Ok(Call { function: function.to_owned(), arguments, line: Line(line) })
    }

    fn only_condition(&mut self) -> Result<Condition> {
        self.cursor.open()?;
        let condition = self.condition()?;
        self.cursor.close()?;
        Ok(condition)
    }

    fn condition(&mut self) -> Result<Condition> {
        if let Some(mut fields) = self.cursor.node_if(code::GROUP) {
            let all = fields.choice("0 for and, or 1 for or", |n| [true, false].get(n as usize))?;
            let parts = self.children(Self::condition)?;
            if parts.is_empty() {
                return Err(Error::on_line(fields.line, "expected conditions under this node"));
            }
            return Ok(if *all { Condition::All(parts) } else { Condition::Any(parts) });
        }
        let mut fields = self.cursor.node(code::CONDITION, "a condition")?;
        let kind =
            fields.choice("a condition from 0 to 2", |k| (0..=2).contains(&k).then_some(k))?;
        if kind == 0 {
            return Ok(Condition::Always);
        }
        self.cursor.open()?;
        let left = self.value()?;
        let mut operator = self.cursor.node(code::OPERATOR, "an operator")?;
        let condition = if kind == 1 {
            operator.exactly(0, "0, for the operator of a test")?;
            let wanted = |op| matches!(op, IS_TRUE | IS_FALSE).then_some(op == IS_TRUE);
            Condition::Is(left, operator.choice("6 for is true, or 7 for is false", wanted)?)
        } else {
            operator.exactly(1, "1, for the operator of a comparison")?;
            let comparison = |op| Comparison::ALL.get(op as usize).copied();
            let comparison = operator.choice("a comparison from 0 to 5", comparison)?;
            Condition::Compare(left, comparison, self.value()?)
        };
        self.cursor.close()?;
        Ok(condition)
    }

    fn value(&mut self) -> Result<Value> {
        if let Some(mut fields) = self.cursor.node_if(code::LITERAL) {
            let term = self.literal(&mut fields)?;
            return Ok(Value { term, label: fields.text("a label")? });
        }
        let Some(mut fields) = self.cursor.node_if(code::QUERY) else {
            return Err(self.cursor.expected("a literal (node 10) or a query (06)"));
        };
        let function =
            fields.next("a function's name", |name| is_identifier(name).then_some(name))?;
        let (line, label) = (fields.line, fields.text("a label")?);
        Ok(Value { term: Term::Query(self.call(function, line)?), label })
    }

    fn literal(&mut self, fields: &mut Fields) -> Result<Term> {
        let kind = fields.choice("a type from 0 to 19", Type::from_code)?;
        if kind.has_mode() && (kind != Type::Enum || self.version >= 2) {
            let of_event =
                |mode| EventValue::ALL.into_iter().find(|v| (v.kind, v.mode) == (kind, mode));
            let mode = |mode| if mode == 0 { Some(None) } else { of_event(mode).map(Some) };
            if let Some(value) = fields.choice("a mode that this type has", mode)? {
                return Ok(Term::Event(value, fields.integer("an integer")?));
            }
        }
        Ok(match kind {
            Type::Float | Type::Fraction => Term::Real(kind, fields.float()?),
            Type::Vector => Term::Vector([fields.float()?, fields.float()?, fields.float()?]),
            Type::Message => Term::Message(fields.next("a message's name", Some)?.to_owned()),
            Type::Name if self.version == 0 => {
                let index = self.names.index(kind, fields.next("a name", Some)?);
                Term::Named(kind, Reference::Listed(index))
            }
            _ if kind.is_listed() => {
                Term::Named(kind, self.reference(kind, fields.integer("an index")?))
            }
            _ => Term::Whole(kind, fields.integer("an integer")?),
        })
    }
}
