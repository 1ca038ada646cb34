//! The 123 functions that a compiled Descent 3 script calls, for any machine that runs one.
//!
//! The table never holds a pointer. It sees a module's memory as a [`Guest`], takes arguments from
//! an [`Arguments`] cursor, and lays structures out as the guest's [`Abi`] does. [`call`] serves
//! one call. A [`Machine`] is a guest whose entry points can be called too, and [`Compiled`] makes
//! an [`adit_script::Module`] of it.
#![forbid(unsafe_code)]

mod arguments;
mod files;
mod guest;
mod host;
mod layouts;
mod machine;
mod module;
mod numbers;
mod pointer;
mod table;

pub use arguments::{Answer, Arguments, Stack};
pub use guest::{Abi, Fault, Guest};
pub use host::{Common, Home};
pub use machine::{EntryPoint, Machine};
pub use module::Compiled;
pub use numbers::numbering_headers;
pub use table::{BRIDGE, FUNCTION_COUNT, call, counts_its_own_work, function_name};
