//! FreeSpace POF models: reading, writing and conversion to version 2118.
//!
//! A [`Model`] is its chunks, in file order and as typed data. It also remembers what has no
//! meaning (padding, unknown chunks, bytes that no link reaches), so an unchanged model is written
//! back byte for byte. [`Model::convert`] aligns it, and [`check`] says where a file is not aligned
//! or not sound.
//!
//! ```
//! use adit_pof::{Content, Header, Model, Target, Text};
//!
//! let mut model = Model::new(2117);
//! model.chunks.push(Content::Header(Header::default()).into());
//! model.chunks.push(Content::Textures(vec![Text::from_stored(b"hull1".to_vec())]).into());
//! let unaligned = model.to_bytes()?;
//! assert!(adit_pof::check(&unaligned)?.has_problems());
//!
//! let converted = Model::parse(&unaligned)?.value.convert(Target::V2118)?.value;
//! assert_eq!(converted.textures()[0].stored(), b"hull1\0\0\0");
//! assert!(!adit_pof::check(&converted.to_bytes()?)?.has_problems());
//! # Ok::<(), adit_bytes::Error>(())
//! ```

pub mod bsp;
mod check;
mod chunk;
mod convert;
mod field;
mod finding;
mod header;
pub mod limits;
mod model;
pub mod parts;
mod pose;
mod references;
pub mod shield;
mod subobject;
mod text;
mod version;
pub mod vp;

pub use check::check;
pub use chunk::{Chunk, Content};
pub use convert::Target;
pub use field::Bounds;
pub use finding::{Finding, FindingKind, Report};
pub use header::{CrossSection, Header, Light};
pub use model::Model;
pub use pose::PosedTriangle;
pub use subobject::{Movement, Subobject};
pub use text::Text;
