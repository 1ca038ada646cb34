//! Stops scripts that would never return.
//!
//! DALLAS has no loops, but an action can raise the event that runs it. A limit on depth is not
//! enough, since a script that raises its event twice would still run 2⁶⁴ times. So once either
//! limit is passed, all calls and events do nothing until the outermost event returns, and the
//! event that ran away is not delivered again.

use std::cell::{Cell, RefCell};

use adit_world::Receiver;

use crate::{Context, Event, EventId, Osiris};

/// How deeply events may nest.
pub const MOST_NESTED_EVENTS: usize = 64;
/// How many calls and events one event of the world may lead to.
pub const MOST_WORK_PER_EVENT: u32 = 200_000;

#[derive(Default)]
pub(super) struct Guard {
    running: RefCell<Vec<(Receiver, EventId)>>,
    work: Cell<u32>,
    halted: Cell<bool>,
    /// The deliveries that ran away.
    pub(super) barred: RefCell<Vec<(Receiver, EventId)>>,
    messages: RefCell<Vec<String>>,
}

impl Guard {
    pub(super) fn depth(&self) -> usize {
        self.running.borrow().len()
    }
}

impl Osiris {
    /// A message for each script that was stopped because it would not end, or went wrong.
    pub fn stopped_scripts(&self) -> Vec<String> {
        self.guard.messages.borrow().clone()
    }
}

impl Context<'_> {
    /// Counts one call by a script. If this is false, the call must do nothing.
    pub fn may_work(&mut self) -> bool {
        let guard = &self.host.guard;
        guard.work.update(|work| work.saturating_add(1));
        if guard.work.get() > MOST_WORK_PER_EVENT {
            self.halt(&format!("it made {MOST_WORK_PER_EVENT} calls without ending"));
        }
        !guard.halted.get()
    }

    /// Runs `deliver`, unless scripts are being stopped.
    pub(super) fn guarded<T>(
        &mut self,
        to: Receiver,
        event: &mut Event,
        deliver: impl FnOnce(&mut Self, &mut Event) -> T,
    ) -> Option<T> {
        let (guard, delivery) = (&self.host.guard, (to, event.specific().unwrap_or(event.id)));
        if guard.depth() == MOST_NESTED_EVENTS {
            self.halt(&format!("it raised events {MOST_NESTED_EVENTS} deep, each inside the last"));
        }
        if !self.may_work() || guard.barred.borrow().contains(&delivery) {
            return None;
        }
        guard.running.borrow_mut().push(delivery);
        let result = deliver(self, event);
        guard.running.borrow_mut().pop();
        if guard.depth() == 0 {
            guard.work.set(0);
            guard.halted.set(false);
        }
        Some(result)
    }

    /// Stops the scripts that are running, and logs `reason`. Until the outermost event returns,
    /// calls and events do nothing.
    pub fn halt(&mut self, reason: &str) {
        let guard = &self.host.guard;
        let running = guard.running.borrow();
        let repeats = |delivery: &&_| running.iter().filter(|other| other == delivery).count();
        let Some(&(to, event)) = running.iter().max_by_key(repeats) else {
            return guard.work.set(0);
        };
        if guard.halted.replace(true) {
            return;
        }
        let (receiver, name) = (self.describe_receiver(to), super::trace::event_name(to, event));
        let message = format!("stopped the script of {receiver} for the event {name}: {reason}");
        self.report_stopped(&message);
        guard.barred.borrow_mut().push((to, event));
    }

    /// Logs and traces that a script was stopped, and lists it in [`Osiris::stopped_scripts`].
    pub fn report_stopped(&self, message: &str) {
        log::error!("{message}");
        self.trace(format_args!("{message}"));
        self.host.guard.messages.borrow_mut().push(message.to_owned());
    }
}
