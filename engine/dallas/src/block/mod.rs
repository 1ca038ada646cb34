//! The script block: the tree as DALLAS saves it, a node to a line.
//!
//! A node is its code and its fields, joined by colons with no quoting. Its children follow
//! between two marker lines. A nested if, its then and its else are siblings.

mod cursor;
mod read;
mod write;

pub(crate) use read::read;
pub(crate) use write::{decimal, write};

pub(crate) const START: &str = "$$SCRIPT_BLOCK_START";
const END: &str = "$$SCRIPT_BLOCK_END";
const CHILDREN_START: &str = "$$CHILD_BLOCK_START";
const CHILDREN_END: &str = "$$CHILD_BLOCK_END";
const USER_TYPE_START: &str = "$$UTYPE_VALS_START";
const USER_TYPE_END: &str = "$$UTYPE_VALS_END";
const NOTHING: &str = "DO NOTHING";

/// The newest save version.
pub(crate) const VERSION: i32 = 3;

/// The codes of nodes.
mod code {
    pub(super) const SCRIPT: i32 = 0;
    pub(super) const OWNER: i32 = 1;
    pub(super) const EVENT: i32 = 2;
    pub(super) const IF: i32 = 3;
    pub(super) const BODY: i32 = 4;
    pub(super) const CONDITION: i32 = 5;
    pub(super) const QUERY: i32 = 6;
    pub(super) const OPERATOR: i32 = 7;
    pub(super) const ACTION: i32 = 8;
    pub(super) const GROUP: i32 = 9;
    pub(super) const LITERAL: i32 = 10;
}

const IS_TRUE: i32 = 6;
const IS_FALSE: i32 = 7;
