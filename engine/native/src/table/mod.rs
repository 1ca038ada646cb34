//! The 123 host functions.
//!
//! Where a standard function does the same job, an entry calls it, so that a module built with the
//! port's own standard library behaves as the interpreter does. What the engine has no subject for
//! is logged once, and answers with a harmless value.

mod access;
mod ai;
mod calls;
mod game;
mod level_values;
mod names;
mod object_values;
mod objects;
mod queries;
mod reads;
mod storage;

pub(crate) use ai::add_goal;

use crate::abi::Table;

/// The table as a module gets it. The places from 123 on are null.
pub(crate) fn filled() -> Table {
    let mut table: Table = [std::ptr::null(); _];
    let parts = [
        ai::install,
        calls::install,
        game::install,
        level_values::install,
        object_values::install,
        objects::install,
        queries::install,
        reads::install,
        storage::install,
    ];
    parts.iter().for_each(|install| install(&mut table));
    table[ai::ADD_GOAL] = crate::machine::add_goal as *const _;
    table
}
