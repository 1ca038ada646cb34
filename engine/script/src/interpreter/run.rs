//! Evaluates linked scripts, from left to right.

use adit_dallas::MAX_RUN_COUNT;

use super::Interpreter;
use super::link::{Node, Rule};
use crate::{Context, Event, NONE, Reply, Value};

/// Deep scripts in deeply nested events would otherwise use up the stack.
const MOST_NESTED_NODES: usize = 1024;

impl Interpreter {
    pub(super) fn run(&self, cx: &mut Context, rules: &[Rule], event: &Event) -> Reply {
        for rule in rules.iter().filter(|rule| rule.event == event.id) {
            let runs = &self.runs[rule.position];
            let is_spent = rule.limit != 0 && runs.get() >= rule.limit;
            if is_spent || !self.evaluate(cx, &rule.condition, event).flag() {
                continue;
            }
            log::debug!("{}: script {} runs", self.name, rule.id);
            self.perform(cx, &rule.body, event);
            runs.update(|runs| runs + i32::from(runs < MAX_RUN_COUNT));
            if rule.breaks_chain {
                return Reply::BREAK_CHAIN;
            }
        }
        Reply::CONTINUE
    }

    fn perform(&self, cx: &mut Context, body: &[Node], event: &Event) {
        for statement in body {
            self.evaluate(cx, statement, event);
        }
    }

    fn evaluate(&self, cx: &mut Context, node: &Node, event: &Event) -> Value {
        if self.depth.get() == MOST_NESTED_NODES {
            cx.halt(&format!("its events and conditions nest {MOST_NESTED_NODES} deep"));
            return false.into();
        }
        self.depth.update(|depth| depth + 1);
        let value = self.value_of(cx, node, event);
        self.depth.update(|depth| depth - 1);
        value
    }

    fn value_of(&self, cx: &mut Context, node: &Node, event: &Event) -> Value {
        let mut evaluate = |node| self.evaluate(cx, node, event);
        match node {
            Node::Constant(value) => value.clone(),
            Node::Field(field) => event.field(*field).unwrap_or(NONE).into(),
            Node::Me => event.me.into(),
            Node::Runs(position) => self.runs[*position].get().into(),
            Node::Call { function, arguments, result } => {
                let arguments: Vec<Value> = arguments.iter().map(evaluate).collect();
                cx.call(function, &arguments).unwrap_or_else(|| Value::nothing(*result))
            }
            Node::Compare(sides, comparison) => match (evaluate(&sides[0]), evaluate(&sides[1])) {
                (Value::Int(left), Value::Int(right)) => comparison.holds(left, right).into(),
                (Value::Text(left), Value::Text(right)) => comparison.holds(left, right).into(),
                (left, right) => comparison.holds(left.float(), right.float()).into(),
            },
            Node::All(parts) => parts.iter().all(|part| evaluate(part).flag()).into(),
            Node::Any(parts) => parts.iter().any(|part| evaluate(part).flag()).into(),
            Node::If { condition, then, otherwise } => {
                let body = if evaluate(condition).flag() { then } else { otherwise };
                self.perform(cx, body, event);
                Value::Int(0)
            }
        }
    }
}
