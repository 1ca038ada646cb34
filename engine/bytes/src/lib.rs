//! Checked reading of bytes and text, shared by every Adit format.
//!
//! A parser takes a slice and returns [`Parsed`] (the value and what was odd about it) or an
//! [`Error`] (the place and the cause). Naming the file is left to whoever opened it.
//!
//! ```
//! use adit_bytes::{Context, Reader};
//!
//! let mut reader = Reader::new(&[0xFF, 0xFF, 0, 0, 1, 2]);
//! let error = reader.count(12, "vertices").within(|| "room 3").unwrap_err();
//! assert_eq!(
//!     error.to_string(),
//!     "room 3, at byte 0: 65535 vertices do not fit in the 2 bytes that remain"
//! );
//! ```

mod error;
mod kind;
mod reader;
pub mod text;
mod writer;

pub use error::{Consequence, Context, Error, ErrorKind, Parsed, Place, Result, Warning};
pub use kind::FileKind;
pub use reader::Reader;
pub use writer::Writer;
