//! Writes the readable text.

use std::fmt::Display;

use adit_bytes::text::printable;

use super::lex::{is_word, quote};
use super::{HEADER, Slot, VERSION, Vocabulary, is_reserved};
use crate::walk::Interner;
use crate::{
    Call, Condition, EventValue, Owner, Program, Reference, Script, Statement, Term, Type, Value,
};

const INDENT: &str = "  ";
const LINE_WIDTH: usize = 100;

impl Program {
    /// The program as readable if/then text, which [`Program::parse`] reads back unchanged.
    /// It holds no control characters but line breaks, and tabs in custom code.
    pub fn to_text(&self) -> String {
        let vocabulary = &Vocabulary::new(&self.custom_code, &self.user_types);
        let names = Interner::new(self.names.clone());
        let text = format!("{HEADER} {VERSION}\n");
        let mut writer = Writer { program: self, vocabulary, names, text, depth: 0 };
        writer.settings();
        writer.tables();
        writer.custom_code();
        self.scripts.iter().for_each(|script| writer.script(script));
        writer.text
    }
}

pub(super) fn usual_next_id(program: &Program) -> i32 {
    program.scripts.iter().map(|script| script.id.saturating_add(1)).max().unwrap_or(0)
}

/// A word if that reads back as itself, else a string.
fn name(text: &str) -> String {
    if is_word(text) && !is_reserved(text) { text.to_owned() } else { quote(text) }
}

fn label(text: &str) -> String {
    if is_word(text) { text.to_owned() } else { quote(text) }
}

fn real(value: f32) -> String {
    if value.fract() == 0.0 { format!("{value}.0") } else { value.to_string() }
}

fn stale(number: i32, usual: i32) -> String {
    if number == usual { String::new() } else { format!("~{number}") }
}

struct Writer<'a> {
    program: &'a Program,
    vocabulary: &'a Vocabulary,
    names: Interner,
    text: String,
    depth: usize,
}

impl Writer<'_> {
    fn line(&mut self, line: impl Display) {
        self.text.push_str(&format!("{}{line}\n", INDENT.repeat(self.depth)));
    }

    /// Writes pieces separated by spaces, going on to deeper lines where they do not fit.
    fn wrapped(&mut self, pieces: impl IntoIterator<Item = String>) {
        let mut line = String::new();
        for piece in pieces {
            if !line.is_empty()
                && self.depth * INDENT.len() + line.len() + piece.len() >= LINE_WIDTH
            {
                self.line(std::mem::replace(&mut line, INDENT.repeat(2)));
            } else if !line.is_empty() {
                line.push(' ');
            }
            line.push_str(&piece);
        }
        self.line(line);
    }

    fn settings(&mut self) {
        let program = self.program;
        if program.next_id != usual_next_id(program) {
            self.line(format_args!("next-id {}", program.next_id));
        }
        if program.utf8 {
            self.line("keep-unicode");
        }
        for slot in &program.integer_variables {
            self.line(format_args!("integer-variable {slot}"));
        }
        for header in &program.includes {
            self.line(format_args!("include {}", quote(header)));
        }
    }

    fn tables(&mut self) {
        let program = self.program;
        for set in &program.user_types {
            self.line(format_args!("\nnames {}", label(&set.name)));
            for (number, text) in &set.values {
                self.line(format_args!("{INDENT}{number} {}", name(text)));
            }
            self.line("end");
        }
        let mut inferred = Interner::default();
        for script in &program.scripts {
            script.references(|kind, reference| {
                if let Reference::Listed(index) = reference
                    && let Some(name) = program.names.get(kind, index)
                {
                    inferred.index(kind, name);
                }
            });
        }
        for kind in Type::listed().filter(|&k| inferred.names.list(k) != program.names.list(k)) {
            self.line(format_args!("\nlist {}", kind.word()));
            for name in program.names.list(kind) {
                self.line(format_args!("{INDENT}{}", quote(name)));
            }
            self.line("end");
        }
    }

    fn custom_code(&mut self) {
        let code = &self.program.custom_code;
        if !code.is_empty() {
            self.line("\n// The custom block, in C++.");
        }
        for line in code {
            if line.is_empty() {
                self.line("|");
            } else if line.split('\t').all(|part| printable(part) == part) {
                self.line(format_args!("| {line}"));
            } else {
                self.line(format_args!("code {}", quote(line)));
            }
        }
    }

    fn script(&mut self, script: &Script) {
        self.line(format_args!("\nscript {} {}", script.id, quote(&script.description)));
        let owner = match script.owner {
            Owner::Level(unused) => format!("level{}", stale(unused, 0)),
            Owner::Object(object) => format!("object {}", self.reference(Type::Object, object)),
            Owner::Trigger(face) => format!("trigger {}", self.reference(Type::Trigger, face)),
        };
        let limit = match script.limit {
            0 => String::new(),
            1 => " once".to_owned(),
            limit => format!(" limit {limit}"),
        };
        let chain = match script.chain {
            0 => String::new(),
            1 => " break-chain".to_owned(),
            chain => format!(" chain {chain}"),
        };
        self.depth = 1;
        self.line(format_args!("when {owner} {}{limit}{chain}", script.occasion.word()));
        match &script.condition {
            Condition::Always => self.line("do"),
            condition => self.if_line(condition),
        }
        self.body(&script.body);
        self.line("end");
        self.depth = 0;
    }

    fn if_line(&mut self, condition: &Condition) {
        let mut pieces = self.parts(condition);
        pieces[0].insert_str(0, "if ");
        pieces.last_mut().into_iter().for_each(|last| last.push_str(" then"));
        self.wrapped(pieces);
    }

    fn body(&mut self, body: &[Statement]) {
        self.depth += 1;
        for statement in body {
            match statement {
                Statement::Nothing => self.line("nothing"),
                Statement::Action(call) => self.wrapped(self.call(call)),
                Statement::If { condition, then, otherwise } => {
                    self.if_line(condition);
                    self.body(then);
                    if let Some(otherwise) = otherwise {
                        self.line("else");
                        self.body(otherwise);
                    }
                    self.line("end");
                }
            }
        }
        self.depth -= 1;
    }

    /// A condition, in at least one piece. A line may break between them.
    fn parts(&self, condition: &Condition) -> Vec<String> {
        let (word, parts) = match condition {
            Condition::All(parts) if parts.len() > 1 => ("and", parts),
            Condition::Any(parts) if parts.len() > 1 => ("or", parts),
            single => return vec![self.test(single)],
        };
        let later = parts[1..].iter().map(|part| format!("{word} {}", self.test(part)));
        std::iter::once(self.test(&parts[0])).chain(later).collect()
    }

    fn test(&self, condition: &Condition) -> String {
        let alone = |value| self.value(value, Slot::default());
        match condition {
            Condition::Always => "always".to_owned(),
            Condition::Is(value, true) => alone(value),
            Condition::Is(value, false) => format!("not {}", alone(value)),
            Condition::Compare(left, comparison, right) => {
                let right = self.value(right, self.vocabulary.opposite(left));
                format!("{} {} {right}", alone(left), comparison.symbol())
            }
            Condition::All(parts) | Condition::Any(parts) if parts.len() < 2 => {
                let word = if matches!(condition, Condition::All(_)) { "all" } else { "any" };
                format!("{word}({})", parts.iter().map(|part| self.test(part)).collect::<String>())
            }
            group => format!("({})", self.parts(group).join(" ")),
        }
    }

    fn call(&self, call: &Call) -> Vec<String> {
        let function = self.vocabulary.function(&call.function);
        let mut pieces = Vec::new();
        for (position, argument) in call.arguments.iter().enumerate() {
            let slot = Slot::parameter(function, position);
            // Plain numbers need their parameter's name to be understood; other values say enough.
            let is_plain =
                |kind: Type| kind != Type::Enum && kind != Type::Message && !kind.is_listed();
            let is_named = call.arguments.len() > 2 && slot.kind.is_some_and(is_plain);
            let prefix = slot.label.filter(|_| is_named).map(|text| format!("{}: ", label(text)));
            let comma = if position + 1 < call.arguments.len() { "," } else { "" };
            pieces.push(format!(
                "{}{}{comma}",
                prefix.unwrap_or_default(),
                self.value(argument, slot)
            ));
        }
        if pieces.is_empty() {
            pieces.push(String::new());
        }
        pieces[0].insert_str(0, &format!("{}(", call.function));
        pieces.last_mut().into_iter().for_each(|last| last.push(')'));
        pieces
    }

    fn value(&self, value: &Value, slot: Slot) -> String {
        let term = &value.term;
        let inferred = match term {
            Term::Event(read, _) => EventValue::from_word(read.word, slot.kind).map(|v| v.kind),
            Term::Vector(_) => None,
            _ if slot.kind.is_some() => slot.kind,
            Term::Whole(Type::Bool, 0 | 1) => Some(Type::Bool),
            Term::Whole(..) => Some(Type::Int),
            _ => Some(Type::Float),
        };
        let mut text = self.term(term, slot);
        if let Some(kind) = term.literal_type().filter(|kind| Some(*kind) != inferred) {
            text = format!("{} {text}", kind.word());
        }
        if value.label != self.vocabulary.label(term, slot) {
            text = format!("{text} @{}", label(&value.label));
        }
        text
    }

    fn term(&self, term: &Term, slot: Slot) -> String {
        match term {
            Term::Query(call) => self.call(call).join(" "),
            Term::Whole(Type::Bool, value @ (0 | 1)) => (*value == 1).to_string(),
            Term::Whole(Type::Flags, mask) => format!("{mask:#x}"),
            Term::Whole(Type::Enum, -1) => "none".to_owned(),
            Term::Whole(Type::Enum, number) => {
                let known = self.vocabulary.members(slot).and_then(|set| set.names.get(number));
                known.map_or_else(|| number.to_string(), |known| name(known))
            }
            Term::Whole(_, number) => number.to_string(),
            Term::Real(_, value) => real(*value),
            Term::Vector(vector) => format!("({})", vector.map(real).join(", ")),
            Term::Message(name) if name == Term::UNSET_MESSAGE => "none".to_owned(),
            Term::Message(name) => quote(name),
            Term::Named(kind, reference) => self.reference(*kind, *reference),
            Term::Event(value, left) => {
                format!("{}{}", value.word, stale(*left, EventValue::NOTHING_STALE))
            }
        }
    }

    fn reference(&self, kind: Type, reference: Reference) -> String {
        match reference {
            Reference::Raw(number) => format!("raw {number}"),
            Reference::Listed(index) if index == kind.unset_index() => "none".to_owned(),
            Reference::Listed(index) => match self.program.names.get(kind, index) {
                Some(name) if self.names.find(kind, name) == Some(index) => quote(name),
                _ => format!("index {index}"),
            },
        }
    }
}
