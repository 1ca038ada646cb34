//! Runs a DALLAS tree as a level module, with the behaviour of the C++ generated from it.

mod link;
mod run;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use adit_bytes::{Reader, Writer};
use adit_dallas::Program;
use adit_formats::messages::Messages;
use adit_level::Handle;

use crate::value::handle;
use crate::{Context, Error, Event, EventId, Instance, Module, Reply};
use link::{Linked, Owner};

/// A level's scripts, run straight from their source.
pub struct Interpreter {
    name: String,
    program: Program,
    messages: Messages,
    linked: RefCell<Rc<Linked>>,
    /// How often each script has run, in the order of the file.
    runs: Vec<Cell<i32>>,
    /// How many nodes are being evaluated, through all nested events.
    depth: Cell<usize>,
}

const LEVEL_SCRIPT: i32 = 0;

impl Interpreter {
    /// A module called `name` that runs `program`, with the texts of its `.msg` file.
    pub fn new(name: &str, program: Program, messages: Messages) -> Self {
        let runs = vec![Cell::new(0); program.scripts.len()];
        let (linked, depth) = Default::default();
        Self { name: name.to_owned(), program, messages, linked, runs, depth }
    }

    /// What it runs.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// How often the script with this id has run.
    pub fn runs(&self, id: i32) -> Option<i32> {
        let position = self.program.scripts.iter().position(|script| script.id == id)?;
        Some(self.runs[position].get())
    }

    fn reset(&self, cx: &mut Context) {
        self.runs.iter().for_each(|runs| runs.set(0));
        cx.reset_shared(&self.program.integer_variables);
    }
}

impl Module for Interpreter {
    fn name(&self) -> &str {
        &self.name
    }

    fn start(&self, cx: &mut Context) -> Result<(), Error> {
        self.reset(cx);
        self.linked.replace(Rc::new(Linked::new(cx, &self.program, &self.messages)));
        Ok(())
    }

    fn trigger_script(&self, _: &mut Context, room: usize, face: usize) -> Option<i32> {
        let owner = Owner::Trigger(Some((room, face)));
        self.linked.borrow().groups.iter().zip(0..).find(|(g, _)| g.owner == owner).map(|g| g.1)
    }

    fn object_scripts(&self, _: &mut Context) -> Vec<(Handle, i32)> {
        let linked = self.linked.borrow();
        let owned = linked.groups.iter().zip(0..).filter_map(|(group, id)| match group.owner {
            Owner::Object(object) => Some((handle(object), id)),
            _ => None,
        });
        owned.collect()
    }

    fn event(&self, cx: &mut Context, instance: Instance, event: &mut Event) -> Reply {
        let linked = self.linked.borrow().clone();
        let Some(group) = linked.groups.get(instance.script as usize) else {
            return Reply::CONTINUE;
        };
        match (group.owner, event.id) {
            (Owner::Level, EventId::LEVELSTART) => self.reset(cx),
            (Owner::Object(_), EventId::DESTROY) if !event.is_dying() => return Reply::CONTINUE,
            _ => {}
        }
        self.run(cx, &group.rules, event)
    }

    fn save_instance(&self, cx: &mut Context, instance: Instance, _: i32, out: &mut Writer) {
        if instance.script == LEVEL_SCRIPT {
            self.runs.iter().for_each(|runs| out.i32(runs.get()));
            cx.save_shared(out);
        }
    }

    fn restore_instance(
        &self,
        cx: &mut Context,
        instance: Instance,
        _: i32,
        saved: &mut Reader,
    ) -> adit_bytes::Result<()> {
        if instance.script != LEVEL_SCRIPT {
            return Ok(());
        }
        for runs in &self.runs {
            runs.set(saved.i32()?);
        }
        cx.restore_shared(saved)
    }
}
