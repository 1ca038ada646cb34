//! The 123 host functions.
//!
//! Each is one line of a list, which gives its place, its signature and what it does. That is a
//! call of the world's own operation, the same that the standard function of DALLAS calls. What the
//! engine has no subject for is logged once, and answers with a harmless value.

/// Lists functions as `place Name(argument: Type, …) -> Type = harmless => expression;`. In an
/// expression, `?` gives the harmless value, and `Host::next` takes a variable argument.
macro_rules! entries {
    ($host:ident; $($place:literal $name:ident($($argument:ident: $kind:ty),*)
        $(-> $result:ty = $harmless:expr)? => $body:expr;)*) => {
        #[allow(unused_parens, clippy::unit_arg, clippy::needless_question_mark)]
        pub(super) const ENTRIES: &[super::Entry] = &[$(super::Entry {
            place: $place,
            name: stringify!($name),
            returns_vector: <($($result)?) as crate::arguments::Returned>::IS_VECTOR,
            run: |$host| {
                fn run($host: &mut crate::host::Host) -> Option<($($result)?)> {
                    let _ = &$host;
                    $(let $argument: $kind = $host.next()?;)*
                    Some($body)
                }
                crate::arguments::Returned::answer(run($host).unwrap_or(($($harmless)?)))
            },
        }),*];
    };
}

mod access;
mod ai;
mod ai_values;
mod bridge;
mod calls;
mod cut_scenes;
mod game;
mod level_values;
mod object_values;
mod objects;
mod queries;
mod reads;
mod storage;

use std::ops::Range;

use adit_script::Context;
use glam::Vec3;

pub use bridge::counts_its_own_work;

use crate::host::Host;
use crate::pointer::{Memory, Ptr};
use crate::{Abi, Answer, Arguments, Fault, Guest, Home};

/// How many functions the table has. A module finds null in the places after them.
pub const FUNCTION_COUNT: usize = 123;
/// The places of the functions that `AditConnect` is given, in the order of `adit::Host`.
pub const BRIDGE: Range<usize> = FUNCTION_COUNT..FUNCTION_COUNT + bridge::ENTRIES.len();

struct Entry {
    place: usize,
    name: &'static str,
    returns_vector: bool,
    run: fn(&mut Host) -> Answer,
}

/// By place. That each is filled exactly once is checked when compiling.
static TABLE: [&Entry; BRIDGE.end] = {
    let parts = [
        ai::ENTRIES,
        ai_values::ENTRIES,
        bridge::ENTRIES,
        calls::ENTRIES,
        cut_scenes::ENTRIES,
        game::ENTRIES,
        level_values::ENTRIES,
        object_values::ENTRIES,
        objects::ENTRIES,
        queries::ENTRIES,
        reads::ENTRIES,
        storage::ENTRIES,
    ];
    let (mut table, mut is_filled) = ([&parts[0][0]; BRIDGE.end], [false; BRIDGE.end]);
    let (mut rest, mut count) = (parts.as_slice(), 0);
    while let [part, later @ ..] = rest {
        let mut entries = *part;
        while let [entry, others @ ..] = entries {
            assert!(!is_filled[entry.place]);
            (table[entry.place], is_filled[entry.place]) = (entry, true);
            (entries, count) = (others, count + 1);
        }
        rest = later;
    }
    assert!(count == BRIDGE.end);
    table
};

/// The name in C of the function at a place of the table.
pub fn function_name(place: usize) -> Option<&'static str> {
    TABLE[..FUNCTION_COUNT].get(place).map(|entry| entry.name)
}

/// Serves a module's call of the function at `place`. Modules may get events before it returns.
///
/// # Errors
/// If there is no such function, or the module gave an address that `guest` refuses. What the
/// function had done by then stays done.
pub fn call(
    place: usize,
    cx: &mut Context,
    home: &Home,
    guest: &dyn Guest,
    arguments: &mut dyn Arguments,
) -> Result<Answer, Fault> {
    let missing = || Fault::new(format!("the table has no function {place}"));
    let (entry, memory) = (TABLE.get(place).ok_or_else(missing)?, &Memory::new(guest));
    let host = &mut Host { cx: cx.host.context(cx.world), home, memory, arguments };
    let is_indirect = entry.returns_vector && guest.abi() == Abi::Win32;
    let result: Option<Ptr<Vec3>> = if is_indirect { host.next() } else { None };
    let answer = match ((entry.run)(host), result) {
        (Answer::Vector(vector), Some(result)) => {
            result.set(vector);
            Answer::Word(result.address)
        }
        (answer, _) => answer,
    };
    let named = |fault| Err(Fault::new(format!("in {}, {fault}", entry.name)));
    memory.fault().map_or(Ok(answer), named)
}
