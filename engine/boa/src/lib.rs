//! BOA, the room-to-room path and visibility table of Descent 3.
//!
//! The table has a row and a column for each *index*: the room numbers, gaps included, and then
//! eight terrain *regions*. Indoor rooms and the regions in use are *nodes*, joined by *exits*. For
//! each pair the table says where to go next, whether sound carries, whether the route may be shut
//! or too narrow, and whether the one may be seen from the other.
//!
//! [`rebuild`] replaces the table in a level, [`Status`] says what the game will make of a stored
//! one, and [`Table`] answers questions during play.
//!
//! ```
//! use adit_boa::{Options, Status, Table};
//! use adit_level::Level;
//!
//! let mut level = Level::default();
//! level.rooms.push(Default::default());
//! assert!(!Status::of(&level).is_valid());
//!
//! adit_boa::rebuild(&mut level, &Options::default(), &|_done, _total| {})?;
//! assert!(Status::of(&level).is_valid());
//! assert!(Table::stored(&level).is_some_and(|table| table.audible(0, 0)));
//! # Ok::<(), adit_boa::Error>(())
//! ```

mod check;
mod chunk;
mod error;
mod exits;
mod paths;
mod rebuild;
mod status;
mod table;
mod textures;
pub mod visibility;

pub use check::check;
pub use error::{Error, Notice};
pub use exits::Exit;
pub use rebuild::{Options, Report, VisibilitySource, rebuild};
pub use status::Status;
pub use table::{Place, Table};
pub use textures::{TextureTraits, Textures};
