//! Calls into a module, and the module's calls back.
//!
//! No function of the C table takes a pointer to its host. So for as long as a call into a module
//! lasts, a thread-local says whom that module is talking to. It is the engine's only global
//! state, and each call puts back what it found, so hosts on any threads stay independent.
#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};

use adit_script::{Context, MOST_WORK_PER_EVENT, Osiris};
use adit_world::World;

use crate::host::{Home, Host};
use crate::machine::{self, Landing};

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
pub(crate) enum Counted {
    Here,
    /// A standard function counts itself, exactly as it does for the interpreter.
    ByCallee,
    /// It is no call, but the watchdog's sign that the module is still running.
    AsPoll,
}

/// Answers a module's call with `body`, or with `harmless` if that gives nothing or panics.
/// If the module has run away this does not return, so the caller must own nothing.
pub(crate) fn serve<R: Copy>(
    counted: Counted,
    harmless: R,
    body: impl FnOnce(&mut Host) -> Option<R> + Copy,
) -> R {
    // SAFETY: a frame is current only while the `enter` that owns it runs.
    let frame = unsafe { CURRENT.get().as_ref() };
    // Calls from other threads, and from a library that is being opened or closed, have no host.
    let Some(frame) = frame.filter(|frame| frame.serving.get().is_none()) else { return harmless };
    let stack = frame.outer_stack + frame.landing.depth();
    frame.serving.set(Some(stack));
    // SAFETY: `enter` borrows all three until it returns, and `serving` admits one user at a time.
    let (osiris, world, home) = unsafe { (&*frame.osiris, &mut *frame.world, &*frame.home) };
    let host = &mut Host { cx: osiris.context(world), home };
    let answer = || frame.admits(&mut host.cx, counted, stack).then(|| body(host));
    let answer = catch_unwind(AssertUnwindSafe(answer)).unwrap_or_else(|_| {
        osiris
            .warn_once("the host failed in a call from a compiled script, which is a bug in Adit");
        Some(None)
    });
    frame.serving.set(None);
    match answer {
        Some(answer) => answer.unwrap_or(harmless),
        // SAFETY: this is the innermost call into a module, and all that is live here is `Copy`.
        None => unsafe { machine::escape(&frame.landing) },
    }
}

/// What `AditWatch` gives a module that has our watchdog.
pub(crate) extern "C" fn poll() {
    serve(Counted::AsPoll, (), |_| None);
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

/// Defines C functions as `place Name(argument: Type, …) -> Type = harmless => expression;`, and
/// `install`, which puts them in a table. In an expression, `?` gives the harmless value.
macro_rules! entries {
    ($host:ident; $($place:literal $name:ident($($argument:ident: $kind:ty),*)
        $(-> $result:ty = $harmless:expr)? => $body:expr;)*) => {
        #[allow(non_snake_case, unused_parens, clippy::unit_arg)]
        pub(super) fn install(table: &mut crate::abi::Table) {$(
            extern "C" fn $name($($argument: $kind),*) $(-> $result)? {
                crate::frame::serve(crate::frame::Counted::Here, ($($harmless)?), move |$host| {
                    let _ = &$host;
                    let result = $body;
                    Some(result)
                })
            }
            table[$place] = $name as *const std::ffi::c_void;
        )*}
    };
}
pub(crate) use entries;
