//! The trace: each event that the level's scripts get, and under it what they did.
//!
//! The host writes it from what it sees, never from how a module works inside. So a script
//! gives the same trace whether it is interpreted or compiled.

use std::fmt::{Arguments, Write};

use adit_bytes::text::printable;
use adit_dallas::{Field, Type};
use adit_world::{Happening, Receiver};

use crate::value::{handle, raw};
use crate::{Context, Event, EventId, NONE, Osiris, Reply, Timer, Value};

/// A trace that nobody takes is cut off at this many bytes.
const MOST_KEPT: usize = 256 << 20;

/// How much a trace holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TraceDetail {
    /// Events, and the timers, messages, sounds, doors, goals and endings that follow from them.
    Events,
    /// Also each standard action with its arguments. A module that was built with a standard
    /// library of its own shows none.
    Calls,
}

#[derive(Default)]
pub(super) struct Trace {
    text: String,
    /// The events under way, each with its line if that is being held back.
    open: Vec<Option<(Receiver, Event)>>,
    /// How many of the world's happenings have been considered.
    seen: usize,
}

impl Osiris {
    /// The lines traced since the last call.
    pub fn take_trace(&self) -> String {
        std::mem::take(&mut self.trace.borrow_mut().text)
    }
}

pub(super) fn event_name(to: Receiver, id: EventId) -> String {
    match (to, id.name()) {
        (Receiver::Level, _) if id == EventId::LEVELSTART => "LEVELSTART".to_owned(),
        (_, Some(name)) => name.to_owned(),
        (_, None) => format!("{:#x}", id.0),
    }
}

impl Context<'_> {
    fn is_tracing(&self) -> bool {
        self.host.setup.trace.is_some()
    }

    /// Adds a line to the trace, if one is kept, under the event that is running.
    pub fn trace(&self, line: Arguments) {
        if self.is_tracing() {
            self.trace_effects();
            self.write(&line.to_string());
        }
    }

    fn write(&self, line: &str) {
        let mut trace = self.host.trace.borrow_mut();
        let Trace { text, open, .. } = &mut *trace;
        if text.len() > MOST_KEPT {
            return self.host.warn_once("the trace is too long, and is cut off");
        }
        let mut add = |depth: usize, line: &str| {
            let (time, indent) = (self.world.time(), 2 * depth);
            let _ = writeln!(text, "{time:8.3} {:indent$}{}", "", printable(line));
        };
        for (depth, held) in open.iter_mut().enumerate() {
            if let Some((to, event)) = held.take() {
                add(depth, &self.describe_event(to, &event));
            }
        }
        add(open.len(), line);
    }

    pub(super) fn trace_event_start(&self, to: Receiver, event: &Event) {
        if !self.is_tracing() {
            return;
        }
        self.trace_effects();
        // These come all the time or twice over, so they are shown only if something follows.
        let is_held =
            matches!(event.id, EventId::INTERVAL | EventId::AI_FRAME | EventId::AI_NOTIFY);
        if !is_held {
            self.write(&self.describe_event(to, event));
        }
        self.host.trace.borrow_mut().open.push(is_held.then_some((to, *event)));
    }

    pub(super) fn trace_event_end(&self, reply: Reply) {
        if !self.is_tracing() {
            return;
        }
        self.trace_effects();
        if !reply.continues_chain() {
            self.write("breaks the chain");
        }
        self.host.trace.borrow_mut().open.pop();
    }

    pub(crate) fn trace_timer(&self, timer: &Timer) {
        if self.is_tracing() && !self.host.trace.borrow().open.is_empty() {
            let (to, id, seconds) =
                (self.describe_receiver(timer.receiver), timer.id, timer.interval);
            self.trace(format_args!("timer {id} for {to} in {seconds} s"));
        }
    }

    pub(crate) fn trace_call(&self, name: &str, arguments: &[Value]) {
        let function = || adit_dallas::standard::function(name).filter(|f| f.result.is_none());
        if self.host.setup.trace == Some(TraceDetail::Calls)
            && let Some(function) = function()
        {
            let typed = function.parameters.iter().zip(arguments);
            let shown: Vec<_> =
                typed.map(|(to, value)| self.describe_value(to.kind, value)).collect();
            self.trace(format_args!("{name}({})", shown.join(", ")));
        }
    }

    /// Traces what the world has reported since the last line, if a script caused it.
    fn trace_effects(&self) {
        let happenings = self.world.happenings();
        let mut trace = self.host.trace.borrow_mut();
        let seen = std::mem::replace(&mut trace.seen, happenings.len());
        let fresh = happenings.get(seen..).filter(|_| !trace.open.is_empty()).unwrap_or_default();
        drop(trace);
        fresh.iter().filter_map(|h| self.describe_effect(h)).for_each(|line| self.write(&line));
    }

    fn describe_effect(&self, happening: &Happening) -> Option<String> {
        Some(match happening {
            Happening::Message(message) => format!("message \"{}\"", message.text),
            Happening::SoundStarted(sound) => format!("sound \"{}\"", sound.name),
            Happening::DoorMoved(door) => {
                format!("door {} moves", self.describe(Type::Door, raw(*door)))
            }
            Happening::ObjectCreated(new) => {
                format!("creates {}", self.describe(Type::Object, raw(*new)))
            }
            Happening::GoalCompleted(goal) => {
                format!("goal {} is complete", self.describe(Type::Goal, *goal as i32))
            }
            Happening::LevelEnded(outcome) => format!("the level ends: {outcome:?}").to_lowercase(),
            _ => return None,
        })
    }

    fn describe(&self, kind: Type, number: i32) -> String {
        let is_object = matches!(kind, Type::Object | Type::Door);
        let object = self.world.object(handle(number)).filter(|_| is_object);
        match (self.name_of(kind, number), object) {
            (_, Some(object)) if object.handle() == self.world.ship().handle() => {
                "player".to_owned()
            }
            (Some(name), _) => format!("\"{name}\""),
            (_, Some(object)) => format!("{}#{number}", object.kind_name()),
            _ if number == NONE => "none".to_owned(),
            _ => format!("#{number}"),
        }
    }

    pub(super) fn describe_receiver(&self, receiver: Receiver) -> String {
        match receiver {
            Receiver::Level => "level".to_owned(),
            Receiver::Trigger(at) => format!("trigger {}", self.describe(Type::Trigger, at as i32)),
            Receiver::Object(me) => format!("object {}", self.describe(Type::Object, raw(me))),
        }
    }

    fn describe_event(&self, to: Receiver, event: &Event) -> String {
        let mut line = format!("{}: {}", self.describe_receiver(to), event_name(to, event.id));
        let fields = [
            (Field::It, "it", Type::Object),
            (Field::Id, "id", Type::Int),
            (Field::AiGoal, "goal", Type::Int),
            (Field::LevelGoal, "goal", Type::Goal),
        ];
        for (field, label, kind) in fields {
            if let Some(number) = event.field(field) {
                let _ = write!(line, " {label}={}", self.describe_value(kind, &number.into()));
            }
        }
        line
    }

    fn describe_value(&self, kind: Type, value: &Value) -> String {
        match value {
            Value::Vector(vector) => vector.to_string(),
            _ if kind.is_text() => format!("\"{}\"", value.text()),
            _ if kind.is_real() => value.float().to_string(),
            _ if kind == Type::Bool => value.flag().to_string(),
            _ if Type::listed().any(|listed| listed == kind) => self.describe(kind, value.int()),
            _ => value.int().to_string(),
        }
    }
}
