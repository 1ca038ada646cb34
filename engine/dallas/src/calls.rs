//! Calls against their declarations: what is odd about them, and what they pass all the same.

use std::collections::HashSet;

use adit_bytes::text::suggestion;
use adit_bytes::{Error, Place, Result, Warning};

use crate::walk::Node;
use crate::{Call, Line, Program, Reference, Script, Term, Type, Value, standard};

const MOST_AKIN: usize = 5;

/// Says that there is no function called `name`, and which standard one is nearest.
pub(crate) fn no_such_function(name: &str) -> String {
    let near = suggestion(name, standard::functions().iter().map(|known| &known.name));
    // A verb is often another word altogether, as in aDoorOpen for aDoorActivate.
    let by_subject = || {
        let subject = &name[..name.rfind(char::is_uppercase).filter(|at| *at > 1)?];
        let akin = standard::functions().iter().filter(|known| known.name.starts_with(subject));
        let mut akin: Vec<_> = akin.map(|known| known.name.as_str()).take(MOST_AKIN).collect();
        akin.sort_unstable();
        (!akin.is_empty()).then(|| format!("; did you mean one of {}?", akin.join(", ")))
    };
    let hint = if near.is_empty() { by_subject().unwrap_or_default() } else { near };
    format!("there is no function called {name}{hint}")
}

impl Program {
    /// Checks that every function called can exist.
    ///
    /// # Errors
    /// If one is neither standard nor declared, and there is no custom code that could define it.
    pub fn check_functions(&self) -> Result<()> {
        let mut unknown = None;
        self.walk(|node| {
            let call = node.call().filter(|call| self.function(&call.function).is_none());
            unknown = unknown.or(call);
        });
        match unknown.filter(|_| !self.has_custom_code() && self.includes.is_empty()) {
            Some(call) => Err(Error::on_line(call.line.0, no_such_function(&call.function))),
            None => Ok(()),
        }
    }

    /// The type of a term, unless it calls a query that is not declared.
    pub fn type_of(&self, term: &Term) -> Option<Type> {
        match term {
            Term::Query(call) => self.function(&call.function)?.result,
            literal => literal.literal_type(),
        }
    }

    /// What `call` passes: one term for each parameter. A missing argument, or one that cannot be
    /// converted, gives way to the default; numbers convert as in C, and a free name can stand
    /// for a path, matcen, goal or stream. An undeclared function gets its arguments as written.
    pub fn arguments<'a>(&'a self, call: &'a Call) -> Vec<&'a Term> {
        let Some(function) = self.function(&call.function) else {
            return call.arguments.iter().map(|argument| &argument.term).collect();
        };
        let passed = function.parameters.iter().enumerate().map(|(position, parameter)| {
            let written = call.arguments.get(position).map(|argument| &argument.term);
            written.filter(|term| self.converts(term, parameter.kind)).unwrap_or(&parameter.default)
        });
        passed.collect()
    }

    fn converts(&self, term: &Term, wanted: Type) -> bool {
        match self.type_of(term) {
            None => matches!(term, Term::Query(call) if self.function(&call.function).is_none()),
            Some(Type::Name) if standard::once_took_a_name(wanted) => true,
            Some(kind) if kind == Type::Vector || wanted == Type::Vector => kind == wanted,
            Some(kind) => kind.is_text() == wanted.is_text(),
        }
    }

    /// Warns of what would not work as its author meant, but does not stop the rest.
    pub(crate) fn lint(&self, warnings: &mut Vec<Warning>) {
        let ids: HashSet<i32> = self.scripts.iter().map(|script| script.id).collect();
        for script in &self.scripts {
            let mut warn = |line: Line, message: String| {
                let message = format!("script {}: {message}", script.id);
                warnings.push(Warning::new(Place::Line(line.0), message));
            };
            if !script.occasion.reaches(script.owner) {
                let event = script.occasion.word();
                warn(script.line, format!("its owner is never sent the event {event}"));
            }
            script.references(|kind, reference| {
                if let Reference::Listed(index) = reference
                    && self.names.get(kind, index).is_none()
                {
                    let fault = if index < 0 { "is not chosen" } else { "is not in the list" };
                    warn(script.line, format!("{} {index} {fault}", kind.word()));
                }
            });
            let mut line = script.line;
            script.walk(|node| {
                if let Some(call) = node.call() {
                    line = call.line;
                    let is_query = matches!(node, Node::Value(_));
                    self.lint_call(call, is_query, &mut |message| warn(line, message));
                } else if let Node::Value(value) = node
                    && let Some(message) = lint_literal(value, script, &ids)
                {
                    warn(line, message);
                }
            });
        }
    }

    fn lint_call(&self, call: &Call, is_query: bool, warn: &mut dyn FnMut(String)) {
        let name = &call.function;
        let Some(function) = self.function(name) else {
            return warn(no_such_function(name));
        };
        if is_query && function.result.is_none() {
            warn(format!("{name} is an action, and gives no value"));
        }
        let (given, wanted) = (call.arguments.len(), function.parameters.len());
        if given != wanted {
            let outcome = if given < wanted { "get their defaults" } else { "are ignored" };
            warn(format!("{name} takes {wanted} arguments but has {given}; the others {outcome}"));
        }
        for (argument, parameter) in call.arguments.iter().zip(&function.parameters) {
            if let Some(kind) = self.type_of(&argument.term).filter(|k| *k != parameter.kind) {
                let converts = self.converts(&argument.term, parameter.kind);
                let outcome = if converts { "it is converted" } else { "the default is used" };
                let (label, wanted, kind) = (&parameter.label, parameter.kind.word(), kind.word());
                warn(format!("{label} of {name} has type {wanted}, not {kind}; {outcome}"));
            }
        }
    }
}

fn lint_literal(value: &Value, script: &Script, ids: &HashSet<i32>) -> Option<String> {
    match &value.term {
        Term::Event(read, _) if !read.exists_in(script) => {
            Some(format!("it has no {}, which reads as -1", read.word))
        }
        Term::Whole(Type::Script, id) if !ids.contains(id) => {
            Some(format!("there is no script {id}"))
        }
        Term::Message(name) if name == Term::UNSET_MESSAGE => {
            Some("a message is not chosen".to_owned())
        }
        _ => None,
    }
}
