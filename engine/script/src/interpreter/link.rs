//! Turns the tree into what runs: names are looked up once, and calls get their full arguments.

use std::collections::HashMap;

use adit_dallas::standard::{SCRIPT_EXECUTED, TIMES_SCRIPT_EXECUTED};
use adit_dallas::{self as dallas, Comparison, Field, Program, Reference, Term, Type};
use adit_formats::messages::Messages;

use crate::{Context, EventId, NONE, Value};

#[derive(Default)]
pub(super) struct Linked {
    /// By instance id.
    pub(super) groups: Vec<Group>,
}

pub(super) struct Group {
    pub(super) owner: Owner,
    pub(super) rules: Vec<Rule>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Owner {
    Level,
    Object(i32),
    /// Its room and face, if the level has it.
    Trigger(Option<(usize, usize)>),
}

pub(super) struct Rule {
    pub(super) id: i32,
    /// Its place in the file, and so its counter's.
    pub(super) position: usize,
    pub(super) event: EventId,
    pub(super) limit: i32,
    pub(super) breaks_chain: bool,
    pub(super) condition: Node,
    pub(super) body: Vec<Node>,
}

/// A statement, condition or value. Each evaluates to a value, as in C.
pub(super) enum Node {
    Constant(Value),
    Field(Field),
    Me,
    /// The counter of the script at this position.
    Runs(usize),
    Call {
        function: String,
        arguments: Vec<Node>,
        result: Option<Type>,
    },
    Compare(Box<[Node; 2]>, Comparison),
    All(Vec<Node>),
    Any(Vec<Node>),
    If {
        condition: Box<Node>,
        then: Vec<Node>,
        otherwise: Vec<Node>,
    },
}

fn constant(value: impl Into<Value>) -> Node {
    Node::Constant(value.into())
}

impl Linked {
    pub(super) fn new(cx: &Context, program: &Program, messages: &Messages) -> Self {
        let numbers =
            |kind| program.names.list(kind).iter().map(|name| cx.find(kind, name)).collect();
        let linker = Linker {
            cx,
            program,
            found: Type::listed().map(|kind| (kind, numbers(kind))).collect(),
            texts: program
                .messages()
                .into_iter()
                .map(|name| (name, text(messages, name)))
                .collect(),
            positions: program.scripts.iter().map(|script| script.id).zip(0..).collect(),
        };
        let groups = program.groups().into_iter().map(|group| Group {
            owner: linker.owner(group.owner),
            rules: group.scripts.iter().map(|script| linker.rule(script)).collect(),
        });
        Self { groups: groups.collect() }
    }
}

fn text(messages: &Messages, name: &str) -> Value {
    messages.get(name).unwrap_or("*Message Not Found*").into()
}

struct Linker<'a> {
    cx: &'a Context<'a>,
    program: &'a Program,
    found: HashMap<Type, Vec<i32>>,
    texts: HashMap<&'a str, Value>,
    positions: HashMap<i32, usize>,
}

impl Linker<'_> {
    fn number(&self, kind: Type, reference: Reference) -> i32 {
        match reference {
            Reference::Raw(number) => number,
            Reference::Listed(at) => self.found[&kind].get(at as usize).copied().unwrap_or(NONE),
        }
    }

    fn owner(&self, owner: dallas::Owner) -> Owner {
        match owner {
            dallas::Owner::Level(_) => Owner::Level,
            dallas::Owner::Object(object) => Owner::Object(self.number(Type::Object, object)),
            dallas::Owner::Trigger(trigger) => {
                let number = self.number(Type::Trigger, trigger) as usize;
                Owner::Trigger(self.cx.world.level().triggers.get(number).map(|t| (t.room, t.face)))
            }
        }
    }

    fn rule(&self, script: &dallas::Script) -> Rule {
        Rule {
            id: script.id,
            position: self.positions[&script.id],
            event: EventId(script.occasion.event()),
            limit: script.limit,
            breaks_chain: script.breaks_chain(),
            condition: self.condition(&script.condition),
            body: self.body(&script.body),
        }
    }

    fn body(&self, body: &[dallas::Statement]) -> Vec<Node> {
        let nodes = body.iter().filter_map(|statement| match statement {
            dallas::Statement::Nothing => None,
            dallas::Statement::Action(call) => Some(self.call(call)),
            dallas::Statement::If { condition, then, otherwise } => Some(Node::If {
                condition: self.condition(condition).into(),
                then: self.body(then),
                otherwise: self.body(otherwise.as_deref().unwrap_or_default()),
            }),
        });
        nodes.collect()
    }

    fn condition(&self, condition: &dallas::Condition) -> Node {
        let each = |parts: &[_]| parts.iter().map(|part| self.condition(part)).collect();
        match condition {
            dallas::Condition::Always => constant(true),
            dallas::Condition::Is(value, wanted) => {
                Node::Compare([self.term(&value.term), constant(*wanted)].into(), Comparison::Equal)
            }
            dallas::Condition::Compare(left, comparison, right) => {
                Node::Compare([self.term(&left.term), self.term(&right.term)].into(), *comparison)
            }
            dallas::Condition::All(parts) => Node::All(each(parts)),
            dallas::Condition::Any(parts) => Node::Any(each(parts)),
        }
    }

    fn call(&self, call: &dallas::Call) -> Node {
        let (name, terms) = (call.function.as_str(), self.program.arguments(call));
        if name == SCRIPT_EXECUTED || name == TIMES_SCRIPT_EXECUTED {
            let position =
                if let [Term::Whole(_, id)] = terms[..] { self.positions.get(id) } else { None };
            let runs = position.map_or(constant(0), |position| Node::Runs(*position));
            return match name {
                SCRIPT_EXECUTED => Node::Compare([runs, constant(0)].into(), Comparison::Greater),
                _ => runs,
            };
        }
        let function = self.program.function(name);
        let arguments = terms.iter().enumerate().map(|(position, term)| {
            let wanted = function.and_then(|f| f.parameters.get(position)).map(|p| p.kind);
            match (self.term(term), wanted) {
                (Node::Constant(Value::Text(name)), Some(kind)) if !kind.is_text() => {
                    constant(self.cx.find(kind, &name))
                }
                (node, _) => node,
            }
        });
        let result = function.and_then(|function| function.result);
        Node::Call { function: name.to_owned(), arguments: arguments.collect(), result }
    }

    fn term(&self, term: &Term) -> Node {
        match term {
            Term::Query(call) => self.call(call),
            Term::Whole(_, number) => constant(*number),
            Term::Real(_, number) => constant(*number),
            Term::Vector(vector) => constant(Value::Vector((*vector).into())),
            Term::Message(name) => {
                constant(self.texts.get(name.as_str()).cloned().unwrap_or("*MESSAGE_ERROR*".into()))
            }
            Term::Named(kind, Reference::Listed(index)) if kind.is_text() => {
                constant(self.program.names.get(*kind, *index).unwrap_or_default())
            }
            Term::Named(kind, reference) => constant(self.number(*kind, *reference)),
            Term::Event(value, _) => value.field().map_or(Node::Me, Node::Field),
        }
    }
}
