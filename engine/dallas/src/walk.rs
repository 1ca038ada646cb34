//! Walks over the tree, in the order in which it is written.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::{
    Call, Condition, Names, Owner, Program, Reference, Script, Statement, Term, Type, Value,
};

/// How much a program holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Node lines in the script block.
    pub nodes: usize,
    /// Calls of actions, without placeholders.
    pub actions: usize,
    /// Calls of queries.
    pub queries: usize,
}

#[derive(Clone, Copy)]
pub(crate) enum Node<'a> {
    Statement(&'a Statement),
    Condition(&'a Condition),
    Value(&'a Value),
}

impl<'a> Node<'a> {
    pub(crate) fn call(self) -> Option<&'a Call> {
        match self {
            Node::Statement(Statement::Action(call)) => Some(call),
            Node::Value(Value { term: Term::Query(call), .. }) => Some(call),
            _ => None,
        }
    }

    fn walk(self, visit: &mut impl FnMut(Node<'a>)) {
        visit(self);
        match self {
            Node::Statement(Statement::If { condition, then, otherwise }) => {
                Node::Condition(condition).walk(visit);
                for statement in then.iter().chain(otherwise.iter().flatten()) {
                    Node::Statement(statement).walk(visit);
                }
            }
            Node::Condition(Condition::Is(value, _)) => Node::Value(value).walk(visit),
            Node::Condition(Condition::Compare(left, _, right)) => {
                Node::Value(left).walk(visit);
                Node::Value(right).walk(visit);
            }
            Node::Condition(Condition::All(parts) | Condition::Any(parts)) => {
                parts.iter().for_each(|part| Node::Condition(part).walk(visit));
            }
            _ => {
                for argument in self.call().into_iter().flat_map(|call| &call.arguments) {
                    Node::Value(argument).walk(visit);
                }
            }
        }
    }
}

impl Script {
    pub(crate) fn walk<'a>(&'a self, mut visit: impl FnMut(Node<'a>)) {
        Node::Condition(&self.condition).walk(&mut visit);
        self.body.iter().for_each(|statement| Node::Statement(statement).walk(&mut visit));
    }

    /// Visits what the script points at in the level, its owner first.
    pub(crate) fn references(&self, mut visit: impl FnMut(Type, Reference)) {
        match self.owner {
            Owner::Object(reference) => visit(Type::Object, reference),
            Owner::Trigger(reference) => visit(Type::Trigger, reference),
            Owner::Level(_) => {}
        }
        self.walk(|node| {
            if let Node::Value(Value { term: Term::Named(kind, reference), .. }) = node {
                visit(*kind, *reference);
            }
        });
    }
}

impl Program {
    pub(crate) fn walk<'a>(&'a self, mut visit: impl FnMut(Node<'a>)) {
        self.scripts.iter().for_each(|script| script.walk(&mut visit));
    }

    /// Counts the nodes and calls.
    pub fn counts(&self) -> Counts {
        // A script has a line each for itself, its owner, its event, its if and its then.
        let mut counts = Counts { nodes: 5 * self.scripts.len(), ..Counts::default() };
        self.walk(|node| {
            counts.nodes += match node {
                Node::Statement(Statement::If { otherwise: Some(_), .. }) => 3,
                Node::Statement(Statement::If { .. })
                | Node::Condition(Condition::Is(..) | Condition::Compare(..)) => 2,
                _ => 1,
            };
            match node {
                Node::Statement(Statement::Action(_)) => counts.actions += 1,
                Node::Value(Value { term: Term::Query(_), .. }) => counts.queries += 1,
                _ => {}
            }
        });
        counts
    }

    /// How many calls there are of each function.
    pub fn calls(&self) -> BTreeMap<&str, usize> {
        let mut calls = BTreeMap::new();
        self.walk(|node| {
            if let Some(call) = node.call() {
                *calls.entry(call.function.as_str()).or_default() += 1;
            }
        });
        calls
    }

    /// The names of the messages that the scripts use, in order of first use.
    pub fn messages(&self) -> Vec<&str> {
        let (mut names, mut seen) = (Vec::new(), HashSet::from([Term::UNSET_MESSAGE]));
        self.walk(|node| {
            if let Node::Value(Value { term: Term::Message(name), .. }) = node
                && seen.insert(name)
            {
                names.push(name.as_str());
            }
        });
        names
    }

    /// The handles and numbers that a file of save version 0 holds in place of names.
    pub fn raw_references(&self) -> Vec<(Type, i32)> {
        let mut found = Vec::new();
        for script in &self.scripts {
            script.references(|kind, reference| {
                if let Reference::Raw(number) = reference {
                    found.push((kind, number));
                }
            });
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Replaces each of [`Program::raw_references`] by the name that `name_of` gives it. One
    /// that has none becomes unset.
    pub fn name_raw_references(&mut self, name_of: impl Fn(Type, i32) -> Option<String>) {
        let mut names = Interner::new(std::mem::take(&mut self.names));
        let mut rename = |kind: Type, reference: &mut Reference| {
            if let Reference::Raw(number) = *reference {
                let index = name_of(kind, number).map(|name| names.index(kind, &name));
                *reference = Reference::Listed(index.unwrap_or(kind.unset_index()));
            }
        };
        for script in &mut self.scripts {
            match &mut script.owner {
                Owner::Object(reference) => rename(Type::Object, reference),
                Owner::Trigger(reference) => rename(Type::Trigger, reference),
                Owner::Level(_) => {}
            }
            edit_condition(&mut script.condition, &mut rename);
            edit_body(&mut script.body, &mut rename);
        }
        self.names = names.names;
    }
}

type Edit<'a> = dyn FnMut(Type, &mut Reference) + 'a;

fn edit_body(body: &mut [Statement], edit: &mut Edit) {
    for statement in body {
        match statement {
            Statement::Nothing => {}
            Statement::Action(call) => call.arguments.iter_mut().for_each(|v| edit_value(v, edit)),
            Statement::If { condition, then, otherwise } => {
                edit_condition(condition, edit);
                edit_body(then, edit);
                edit_body(otherwise.as_deref_mut().unwrap_or_default(), edit);
            }
        }
    }
}

fn edit_condition(condition: &mut Condition, edit: &mut Edit) {
    match condition {
        Condition::Always => {}
        Condition::Is(value, _) => edit_value(value, edit),
        Condition::Compare(left, _, right) => {
            edit_value(left, edit);
            edit_value(right, edit);
        }
        Condition::All(parts) | Condition::Any(parts) => {
            parts.iter_mut().for_each(|part| edit_condition(part, edit));
        }
    }
}

fn edit_value(value: &mut Value, edit: &mut Edit) {
    match &mut value.term {
        Term::Query(call) => call.arguments.iter_mut().for_each(|v| edit_value(v, edit)),
        Term::Named(kind, reference) => edit(*kind, reference),
        _ => {}
    }
}

/// Lists of names that grow as names are first used.
#[derive(Default)]
pub(crate) struct Interner {
    pub(crate) names: Names,
    first: [HashMap<String, i32>; Type::COUNT],
}

impl Interner {
    pub(crate) fn new(names: Names) -> Self {
        let mut interner = Self::default();
        for kind in Type::listed() {
            for name in names.list(kind) {
                interner.push(kind, name);
            }
        }
        interner
    }

    /// Appends a name even if the list has it.
    pub(crate) fn push(&mut self, kind: Type, name: &str) -> i32 {
        let index = self.names.push(kind, name);
        self.first[kind as usize].entry(name.to_owned()).or_insert(index);
        index
    }

    pub(crate) fn find(&self, kind: Type, name: &str) -> Option<i32> {
        self.first[kind as usize].get(name).copied()
    }

    pub(crate) fn index(&mut self, kind: Type, name: &str) -> i32 {
        self.find(kind, name).unwrap_or_else(|| self.push(kind, name))
    }
}
