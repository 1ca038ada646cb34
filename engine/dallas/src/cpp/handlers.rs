//! The `CallEvent` methods: a case for each event, and an `if` for each script.

use std::collections::{HashMap, HashSet};

use super::{Group, LOOKUPS, counter, emit, string_literal};
use crate::block::decimal;
use crate::occasion::Record;
use crate::standard::{ADDED_LATER, SCRIPT_EXECUTED, TIMES_SCRIPT_EXECUTED};
use crate::{
    Call, Condition, Field, Occasion, Owner, Program, Reference, Script, Statement, Term, Type,
};

const INDENT: &str = "  ";

pub(super) fn write(out: &mut String, program: &Program, groups: &[Group]) {
    let messages = program.messages().into_iter().zip(0..).collect();
    let ids = program.scripts.iter().map(|script| script.id).collect();
    let module = Module { program, messages, ids };
    for group in groups {
        emit!(out, "int16_t {}::CallEvent(int event, tOSIRISEventInfo *data) {{", group.class());
        emit!(out, "  switch (event) {{");
        if matches!(group.owner, Owner::Level(_)) {
            state_case(out, "EVT_SAVESTATE", "Save");
            state_case(out, "EVT_RESTORESTATE", "Restore");
        }
        cases(group).into_iter().for_each(|occasion| module.case(out, group, occasion));
        emit!(out, "  }}\n  return CONTINUE_CHAIN | CONTINUE_DEFAULT;\n}}\n");
    }
}

/// One occasion for each Osiris event that the group handles, in the order of their codes.
fn cases(group: &Group) -> Vec<Occasion> {
    let start = matches!(group.owner, Owner::Level(_)).then_some(Occasion::LEVEL_START);
    let all = start.into_iter().chain(group.scripts.iter().map(|script| script.occasion));
    let mut events = HashSet::new();
    let mut cases: Vec<_> = all.filter(|occasion| events.insert(occasion.event())).collect();
    cases.sort();
    cases
}

fn event_data(out: &mut String, record: &str) {
    let record = format!("dallas::{record}Event");
    emit!(out, "    [[maybe_unused]] const {record} *event_data = (const {record} *)data;");
}

fn state_case(out: &mut String, event: &str, verb: &str) {
    emit!(out, "  case {event}: {{");
    event_data(out, "File");
    emit!(
        out,
        "    {verb}GlobalActionCtrs(event_data->fileptr);\n    df{verb}(event_data->fileptr);"
    );
    emit!(out, "#ifdef ENABLE_CUSTOM_SAVE_AND_RESTORE\n    dsCustom{verb}(event_data->fileptr);");
    emit!(out, "#endif\n  }} break;");
}

struct Module<'a> {
    program: &'a Program,
    messages: HashMap<&'a str, usize>,
    ids: HashSet<i32>,
}

impl Module<'_> {
    fn case(&self, out: &mut String, group: &Group, occasion: Occasion) {
        emit!(out, "  case {}: {{", occasion.constant());
        if occasion.record() != Record::Empty {
            event_data(out, &format!("{:?}", occasion.record()));
        }
        let is_level = matches!(group.owner, Owner::Level(_));
        if is_level && occasion == Occasion::LEVEL_START {
            emit!(out, "    ClearGlobalActionCtrs();\n    {}", self.program.reset_call());
        } else if !is_level && occasion.record() == Record::Destroy {
            emit!(out, "    if (!event_data->is_dying)\n      break;");
        }
        for script in group.scripts.iter().filter(|s| s.occasion.event() == occasion.event()) {
            Handler { module: self, script }.write(out);
        }
        emit!(out, "  }} break;");
    }
}

struct Handler<'a> {
    module: &'a Module<'a>,
    script: &'a Script,
}

impl Handler<'_> {
    fn write(&self, out: &mut String) {
        let (script, counter) = (self.script, counter(self.script.id));
        let mut condition = self.condition(&script.condition);
        if script.limit != 0 {
            condition = format!("({counter} < {}) && ({condition})", script.limit);
        }
        emit!(out, "\n    // Script {:03}: {}", script.id, script.description);
        emit!(out, "    if ({condition}) {{");
        self.body(out, &script.body, 3);
        emit!(out, "      if ({counter} < MAX_ACTION_CTR_VALUE)\n        {counter}++;");
        if script.breaks_chain() {
            emit!(out, "      return CONTINUE_DEFAULT;");
        }
        emit!(out, "    }}");
    }

    fn body(&self, out: &mut String, body: &[Statement], depth: usize) {
        let indent = INDENT.repeat(depth);
        for statement in body {
            match statement {
                Statement::Nothing => {}
                Statement::Action(call) => emit!(out, "{indent}{};", self.call(call)),
                Statement::If { condition, then, otherwise } => {
                    emit!(out, "{indent}if ({}) {{", self.condition(condition));
                    self.body(out, then, depth + 1);
                    if let Some(otherwise) = otherwise {
                        emit!(out, "{indent}}} else {{");
                        self.body(out, otherwise, depth + 1);
                    }
                    emit!(out, "{indent}}}");
                }
            }
        }
    }

    fn condition(&self, condition: &Condition) -> String {
        let joined = |parts: &[Condition], operator| {
            let parts: Vec<_> = parts.iter().map(|p| format!("({})", self.condition(p))).collect();
            parts.join(operator)
        };
        match condition {
            Condition::Always => "1".to_owned(),
            Condition::Is(value, wanted) => format!("{} == {wanted}", self.term(&value.term)),
            Condition::Compare(left, comparison, right) => {
                let (left, right) = (self.term(&left.term), self.term(&right.term));
                format!("{left} {} {right}", comparison.symbol())
            }
            Condition::All(parts) => joined(parts, " && "),
            Condition::Any(parts) => joined(parts, " || "),
        }
    }

    fn call(&self, call: &Call) -> String {
        let (program, name) = (self.module.program, call.function.as_str());
        let mut arguments = program.arguments(call);
        if name == SCRIPT_EXECUTED || name == TIMES_SCRIPT_EXECUTED {
            let runs = match arguments[..] {
                [Term::Whole(_, id)] if self.module.ids.contains(id) => counter(*id),
                _ => "0".to_owned(),
            };
            return if name == SCRIPT_EXECUTED { format!("({runs} > 0)") } else { runs };
        }
        if ADDED_LATER.contains(&(name, call.arguments.len())) {
            arguments.truncate(call.arguments.len());
        }
        // A custom function's declaration is only a comment; its C++ is what the call must fit.
        let Some(function) = crate::standard::function(name) else {
            let written: Vec<_> = call.arguments.iter().map(|a| self.term(&a.term)).collect();
            return format!("{name}({})", written.join(", "));
        };
        let passed = arguments.iter().zip(&function.parameters);
        let passed: Vec<_> = passed.map(|(term, to)| self.argument(term, to.kind)).collect();
        format!("{name}({})", passed.join(", "))
    }

    fn argument(&self, term: &Term, wanted: Type) -> String {
        match (term, LOOKUPS.iter().find(|lookup| lookup.0 == wanted)) {
            (Term::Named(Type::Name, _), Some((.., find))) => {
                format!("{find}((char *){})", self.term(term))
            }
            _ => self.term(term),
        }
    }

    fn term(&self, term: &Term) -> String {
        let float = |value: f32| format!("{}f", decimal(value));
        match term {
            Term::Query(call) => self.call(call),
            Term::Whole(_, i32::MIN) => "INT32_MIN".to_owned(),
            Term::Whole(_, number) | Term::Named(_, Reference::Raw(number)) => number.to_string(),
            Term::Real(_, value) => float(*value),
            Term::Vector(vector) => {
                let components = vector.map(float).join(", ");
                format!("[] {{ static vector v = {{{components}}}; return &v; }}()")
            }
            Term::Message(name) => match self.module.messages.get(name.as_str()) {
                Some(index) => format!("Message_strings[{index}]"),
                None => string_literal("*MESSAGE_ERROR*"),
            },
            Term::Named(kind, Reference::Listed(index)) => {
                let name = self.module.program.names.get(*kind, *index);
                match (LOOKUPS.iter().find(|lookup| lookup.0 == *kind), name) {
                    (None, name) => string_literal(name.unwrap_or_default()),
                    (Some((_, _, results, _)), Some(_)) => format!("{results}[{index}]"),
                    (Some(_), None) => "-1".to_owned(),
                }
            }
            Term::Event(value, _) if !value.exists_in(self.script) => "-1".to_owned(),
            Term::Event(value, _) => match value.field() {
                None => "data->me_handle",
                Some(Field::It) => "event_data->it_handle",
                Some(Field::Id) => "event_data->id",
                Some(Field::AiGoal) => "event_data->goal_uid",
                Some(Field::LevelGoal) => "event_data->level_goal_index",
            }
            .to_owned(),
        }
    }
}
