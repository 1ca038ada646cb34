//! Descent 3 levels (`.d3l`): typed data, reading, writing, geometry and checksums.
//!
//! A [`Level`] is plain data with public fields, so it can be read from a file, edited, or built
//! from nothing. Space is left-handed (+x right, +y up, +z forward) and everything is stored in
//! world coordinates.
//!
//! ```
//! use adit_level::{Dialect, Face, Level, Room};
//! use glam::Vec3;
//!
//! let mut level = Level::default();
//! level.texture_names.push("Rock".into());
//! let faces = vec![Face::new([0, 1, 2], 0)];
//! level.rooms.push(Room { vertices: Vec3::AXES.into(), faces, ..Room::default() });
//!
//! let read = Level::parse(&level.to_bytes()?)?.value;
//! assert_eq!(read, level);
//! assert_eq!(read.checksum(Dialect::Vc6), 419_430_707);
//! # Ok::<(), adit_bytes::Error>(())
//! ```

mod cache;
mod checksum;
mod editor;
mod file;
mod gameplay;
mod generator;
mod geometry;
mod inspect;
mod level;
mod lightmap;
pub mod limits;
mod name;
mod object;
mod room;
mod rooms;
pub mod sweep;
pub mod terrain;
mod tree;
mod validate;

pub use cache::*;
pub use checksum::Dialect;
pub use editor::*;
pub use gameplay::*;
pub use generator::*;
pub use geometry::*;
pub use inspect::{Finding, Severity};
pub use level::*;
pub use lightmap::*;
pub use name::*;
pub use object::*;
pub use room::*;
pub use rooms::*;
pub use terrain::Terrain;
pub use tree::BoxTree;

/// Declares a flag word that keeps the bits it has no name for, as files hold run-time bits too.
macro_rules! flags {
    ($(#[$doc:meta])* $name:ident: $bits:ty { $($(#[doc = $about:literal])* $flag:ident = $value:expr;)* }) => {
        bitflags::bitflags! {
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            #[derive(serde::Serialize, serde::Deserialize)]
            #[serde(transparent)]
            pub struct $name: $bits {
                $($(#[doc = $about])* const $flag = $value;)*
                const _ = !0;
            }
        }
    };
}
pub(crate) use flags;

/// Declares a number with named values. Files may hold values that have no name.
macro_rules! codes {
    ($(#[$doc:meta])* $name:ident: $bits:ty { $($(#[$about:meta])* $code:ident = $value:expr;)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub struct $name(pub $bits);

        impl $name {
            $($(#[$about])* pub const $code: Self = Self($value);)*
        }
    };
}
pub(crate) use codes;
