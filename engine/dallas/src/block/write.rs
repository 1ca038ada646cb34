//! Writes a script block. The format has no escapes, so text that it cannot hold is refused.

use std::fmt::Display;

use adit_bytes::{Context, Error, ErrorKind, Place, Result};

use super::{
    CHILDREN_END, CHILDREN_START, END, IS_FALSE, IS_TRUE, NOTHING, START, USER_TYPE_END,
    USER_TYPE_START, code,
};
use crate::declarations::is_identifier;
use crate::types::LISTS;
use crate::{Call, Condition, Owner, Program, Reference, Script, Statement, Term, Type, Value};

/// Six decimals, as DALLAS writes them, or more where those would lose something.
pub(crate) fn decimal(value: f32) -> String {
    let short = format!("{value:.6}");
    if short.parse() == Ok(value) { short } else { value.to_string() }
}

pub(crate) fn write(program: &Program, version: i32) -> Result<String> {
    let text = format!("{START}\nVERSION {version}\nNEXT_ID {}\n", program.next_id);
    let mut writer = Writer { program, version, text, depth: 0 };
    for set in &program.user_types {
        writer.line(format_args!("\n{USER_TYPE_START} {}", whole_line(&set.name)?));
        for (number, name) in &set.values {
            writer.line(line_end(&format!("{number}:{name}"))?);
        }
        writer.line(USER_TYPE_END);
    }
    for (kind, tag) in LISTS {
        writer.line(format_args!("\n$${tag}_LIST_START"));
        for name in program.names.list(kind) {
            writer.line(whole_line(name).within(|| format!("the {} names", kind.word()))?);
        }
        writer.line(format_args!("$${tag}_LIST_END"));
    }
    writer.line("");
    for script in &program.scripts {
        writer.script(script).within(|| format!("script {}", script.id))?;
    }
    writer.line(format_args!("\n{END}"));
    Ok(writer.text)
}

fn refuse(text: &str, fault: &str) -> Error {
    let cause = format!("{text:?} cannot be saved in a DALLAS file, because it {fault}; change it");
    Error::new(ErrorKind::Invalid, Place::Whole, cause)
}

/// Passes text that can end a line of a C comment and be read back.
fn line_end(text: &str) -> Result<&str> {
    let fault = if text.contains("*/") {
        "holds */, which would end the comment around it"
    } else if text.contains(|character: char| character.is_ascii_control() && character != '\t') {
        "holds a line break or another control character"
    } else if text.ends_with('\\') || text.ends_with("??/") {
        "ends in a backslash or its trigraph, which would join the next line to it"
    } else if text.is_empty() || text.trim_ascii_end() != text {
        "is empty or ends in white space"
    } else {
        return Ok(text);
    };
    Err(refuse(text, fault))
}

fn whole_line(text: &str) -> Result<&str> {
    if text.starts_with("$$") || text.trim_ascii_start() != text {
        return Err(refuse(text, "starts with $$ or white space"));
    }
    line_end(text)
}

fn field(text: &str) -> Result<&str> {
    if text.contains(':') {
        return Err(refuse(text, "holds a colon"));
    }
    line_end(text.trim_ascii_end()).map(|_| text)
}

fn function(call: &Call) -> Result<&str> {
    let name = &call.function;
    if is_identifier(name) { Ok(name) } else { Err(refuse(name, "is no C identifier")) }
}

fn number(reference: Reference) -> i32 {
    let (Reference::Listed(number) | Reference::Raw(number)) = reference;
    number
}

struct Writer<'a> {
    program: &'a Program,
    version: i32,
    text: String,
    depth: usize,
}

impl Writer<'_> {
    fn line(&mut self, line: impl Display) {
        self.text.extend(std::iter::repeat_n('\t', self.depth));
        self.text.push_str(&line.to_string());
        self.text.push('\n');
    }

    fn node(&mut self, code: i32, fields: impl Display) {
        self.line(format_args!("{code:02}:{fields}"));
    }

    fn nested(&mut self, fill: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.line(CHILDREN_START);
        self.depth += 1;
        fill(self)?;
        self.depth -= 1;
        self.line(CHILDREN_END);
        Ok(())
    }

    fn children<T>(&mut self, nodes: &[T], write: fn(&mut Self, &T) -> Result<()>) -> Result<()> {
        if nodes.is_empty() {
            return Ok(());
        }
        self.nested(|writer| nodes.iter().try_for_each(|node| write(writer, node)))
    }

    fn script(&mut self, script: &Script) -> Result<()> {
        self.node(code::SCRIPT, format_args!("{}:{}", script.id, line_end(&script.description)?));
        self.nested(|writer| {
            let (kind, index) = match script.owner {
                Owner::Trigger(reference) => (0, number(reference)),
                Owner::Object(reference) => (1, number(reference)),
                Owner::Level(unused) => (2, unused),
            };
            writer.node(code::OWNER, format_args!("{kind}:{index}"));
            writer.node(code::EVENT, script.occasion.code());
            writer.node(code::IF, 0);
            writer.nested(|writer| writer.condition(&script.condition))?;
            writer.body([0, script.chain, script.limit], &script.body)
        })
    }

    fn body(&mut self, [nested, chain, last]: [i32; 3], body: &[Statement]) -> Result<()> {
        if self.version < 3 {
            self.node(code::BODY, format_args!("{nested}:{last}"));
        } else {
            self.node(code::BODY, format_args!("{nested}:{chain}:{last}"));
        }
        self.children(body, Self::statement)
    }

    fn statement(&mut self, statement: &Statement) -> Result<()> {
        match statement {
            Statement::Nothing => self.node(code::ACTION, NOTHING),
            Statement::Action(call) => {
                self.node(code::ACTION, function(call)?);
                self.children(&call.arguments, Self::value)?;
            }
            Statement::If { condition, then, otherwise } => {
                self.node(code::IF, 1);
                self.nested(|writer| writer.condition(condition))?;
                self.body([1, 0, 0], then)?;
                if let Some(otherwise) = otherwise {
                    self.body([1, 0, 1], otherwise)?;
                }
            }
        }
        Ok(())
    }

    fn condition(&mut self, condition: &Condition) -> Result<()> {
        match condition {
            Condition::Always => {
                self.node(code::CONDITION, 0);
                Ok(())
            }
            Condition::Is(value, wanted) => {
                self.node(code::CONDITION, 1);
                self.nested(|writer| {
                    writer.value(value)?;
                    let operator = if *wanted { IS_TRUE } else { IS_FALSE };
                    writer.node(code::OPERATOR, format_args!("0:{operator}"));
                    Ok(())
                })
            }
            Condition::Compare(left, comparison, right) => {
                self.node(code::CONDITION, 2);
                self.nested(|writer| {
                    writer.value(left)?;
                    writer.node(code::OPERATOR, format_args!("1:{}", *comparison as u8));
                    writer.value(right)
                })
            }
            Condition::All(parts) | Condition::Any(parts) => {
                self.node(code::GROUP, u8::from(matches!(condition, Condition::Any(_))));
                self.children(parts, Self::condition)
            }
        }
    }

    fn value(&mut self, value: &Value) -> Result<()> {
        let label = line_end(&value.label)?;
        let (kind, fields) = match &value.term {
            Term::Query(call) => {
                self.node(code::QUERY, format_args!("{}:{label}", function(call)?));
                return self.children(&call.arguments, Self::value);
            }
            Term::Event(value, stale) => (value.kind, format!("{}:{stale}", value.mode)),
            Term::Real(kind, value) => (*kind, decimal(*value)),
            Term::Vector(vector) => (Type::Vector, vector.map(decimal).join(":")),
            Term::Message(name) => (Type::Message, field(name)?.to_owned()),
            Term::Named(Type::Name, reference) if self.version == 0 => {
                let name = self.program.names.get(Type::Name, number(*reference));
                (Type::Name, field(name.unwrap_or_default())?.to_owned())
            }
            Term::Named(kind, reference) => (*kind, self.with_mode(*kind, number(*reference))),
            Term::Whole(kind, value) => (*kind, self.with_mode(*kind, *value)),
        };
        self.node(code::LITERAL, format_args!("{}:{fields}:{label}", kind as u8));
        Ok(())
    }

    fn with_mode(&self, kind: Type, number: i32) -> String {
        let has_mode = kind.has_mode() && (kind != Type::Enum || self.version >= 2);
        if has_mode { format!("0:{number}") } else { number.to_string() }
    }
}
