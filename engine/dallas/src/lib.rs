//! DALLAS, Descent 3's level scripts, as source.
//!
//! The editor keeps a level's scripts as a tree, and saves it in a comment (the *script block*) at
//! the end of the C++ that it generates from it. [`Program`] is that tree. It is read from such a
//! `.cpp` file or from Adit's readable text, and written as either. Running it is the job of
//! `adit-script`.
//!
//! ```
//! use adit_dallas::Program;
//!
//! let text = r#"adit-dallas 1
//! script 0 "Seal the vault"
//!   when level start
//!   do
//!     aDoorLockUnlock(lock, "Vault Hatch")
//!   end"#;
//! let program = Program::parse(text.as_bytes())?.value;
//! let cpp = program.to_cpp("vault.cpp")?;
//! assert_eq!(Program::parse(&cpp)?.value, program);
//! # Ok::<(), adit_bytes::Error>(())
//! ```

mod block;
mod calls;
mod cpp;
mod declarations;
mod occasion;
mod source;
pub mod standard;
mod text;
mod tree;
mod types;
mod walk;

pub use cpp::Group;
pub use declarations::{Declarations, Function, Parameter, ValueSet};
pub use occasion::{Field, Occasion};
pub use tree::{
    Call, Comparison, Condition, EventValue, Line, Names, Owner, Program, Reference, Script,
    Statement, Term, Value,
};
pub use types::Type;
pub use walk::Counts;

/// The largest file that is read, in bytes. The game's largest script has 1.2 MB.
pub const MAX_FILE_SIZE: usize = 16 << 20;

/// The most lines in a file, and the most words, numbers and symbols in the readable text.
pub const MAX_PIECES: usize = 1 << 20;

/// The most names in one list. A level has at most 1,500 objects.
pub const MAX_NAMES: usize = 16_384;

/// How deeply nodes may nest. The game's scripts reach 16.
pub const MAX_NESTING: usize = 128;

/// A script's counter stops rising here.
pub const MAX_RUN_COUNT: i32 = 100_000;

/// How many user variables a level has.
pub const USER_VARIABLES: usize = 25;
