//! Calls into a module, and the module's calls back.
//!
//! No function of the C table takes a pointer to its host. So for as long as a call into a module
//! lasts, a thread-local says whom that module is talking to. It is the engine's only global
//! state, and each call puts back what it found, so hosts on any threads stay independent.
#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};

use adit_host::{Answer, Home};
use adit_script::{Context, MOST_WORK_PER_EVENT, Osiris};
use adit_world::World;

use crate::library::Library;
use crate::machine::{self, Landing, Registers};

/// How many bytes of stack modules may use, through all nested events, before they are stopped.
pub const MOST_MODULE_STACK: usize = 1 << 20;

/// Once the host has halted a script, generated code gets to run to its end as the interpreter
/// does, with calls that do nothing. What goes on calling after this many is in a loop.
const MOST_CALLS: u32 = 2 * MOST_WORK_PER_EVENT;

/// The watchdog polls every few thousand branches, so this is about a second of computing.
const MOST_POLLS: u32 = 1 << 16;

thread_local! {
    static CURRENT: Cell<*const Frame> = const { Cell::new(std::ptr::null()) };
}

/// One call into a module.
struct Frame {
    osiris: *const Osiris,
    world: *mut World,
    home: *const Home,
    library: *const Library,
    is_event: bool,
    landing: Landing,
    /// The stack that modules used before this call.
    outer_stack: usize,
    /// While the host serves the module, and so has the world: the stack that modules use.
    serving: Cell<Option<usize>>,
    calls: Cell<u32>,
    polls: Cell<u32>,
    stop_reason: RefCell<String>,
}

/// Calls a module's entry point, and says why if it had to be stopped.
pub(crate) fn enter<R: Copy>(
    cx: &mut Context,
    home: &Home,
    library: &Library,
    is_event: bool,
    call: impl FnOnce() -> R + Copy,
) -> Result<R, String> {
    let outer = CURRENT.get();
    // SAFETY: a frame is current only while the `enter` that owns it runs.
    let outer_stack = unsafe { outer.as_ref() }.and_then(|outer| outer.serving.get());
    let frame = Frame {
        osiris: cx.host,
        world: cx.world,
        home,
        library,
        is_event,
        landing: Landing::default(),
        outer_stack: outer_stack.unwrap_or(0),
        serving: Cell::new(None),
        calls: Cell::new(0),
        polls: Cell::new(0),
        stop_reason: RefCell::default(),
    };
    CURRENT.set(&raw const frame);
    let result = machine::escapable(&frame.landing, call);
    CURRENT.set(outer);
    result.ok_or_else(|| frame.stop_reason.take())
}

/// Who counts a call towards the host's limit on an event's work.
#[derive(Clone, Copy, PartialEq)]
enum Counted {
    Here,
    /// A standard function counts itself, exactly as it does for the interpreter.
    ByCallee,
    /// It is no call, but the watchdog's sign that the module is still running.
    AsPoll,
}

/// Answers a module's call of the function at `place`, or with no place the watchdog's poll.
/// If the module has run away this does not return, so the caller must own nothing.
pub(crate) fn serve(place: Option<usize>, mut arguments: Registers) -> Answer {
    let counted = match place {
        None => Counted::AsPoll,
        Some(place) if adit_host::counts_its_own_work(place) => Counted::ByCallee,
        Some(_) => Counted::Here,
    };
    // SAFETY: a frame is current only while the `enter` that owns it runs.
    let frame = unsafe { CURRENT.get().as_ref() };
    // Calls from other threads, and from a library that is being opened or closed, have no host.
    let Some(frame) = frame.filter(|frame| frame.serving.get().is_none()) else {
        return Answer::Nothing;
    };
    let stack = frame.outer_stack + frame.landing.depth();
    frame.serving.set(Some(stack));
    // SAFETY: `enter` borrows all four until it returns, and `serving` admits one user at a time.
    let (osiris, world, home, library) =
        unsafe { (&*frame.osiris, &mut *frame.world, &*frame.home, &*frame.library) };
    let cx = &mut osiris.context(world);
    let answer = || {
        let is_admitted = frame.admits(cx, counted, stack);
        is_admitted.then(|| adit_host::call(place?, cx, home, library, &mut arguments).ok())
    };
    let answer = catch_unwind(AssertUnwindSafe(answer)).unwrap_or_else(|_| {
        osiris
            .warn_once("the host failed in a call from a compiled script, which is a bug in Adit");
        Some(None)
    });
    frame.serving.set(None);
    match answer {
        Some(answer) => answer.unwrap_or(Answer::Nothing),
        // SAFETY: this is the innermost call into a module, and all that is live here is `Copy`.
        None => unsafe { machine::escape(&frame.landing) },
    }
}

/// What `AditWatch` gives a module that has our watchdog.
pub(crate) extern "C" fn poll() {
    serve(None, Registers::default());
}

impl Frame {
    fn admits(&self, cx: &mut Context, counted: Counted, stack: usize) -> bool {
        let count = if counted == Counted::AsPoll { &self.polls } else { &self.calls };
        count.update(|count| count + 1);
        let reason = if stack > MOST_MODULE_STACK {
            format!("it recursed through {} KiB of stack", MOST_MODULE_STACK >> 10)
        } else if self.calls.get() > MOST_CALLS {
            format!("it made {MOST_CALLS} calls without ending")
        } else if self.polls.get() > MOST_POLLS {
            "it loops without ending".to_owned()
        } else if self.is_event && counted == Counted::Here && !cx.may_work() {
            // The host has said why.
            String::new()
        } else {
            return true;
        };
        self.stop_reason.replace(reason);
        false
    }
}
