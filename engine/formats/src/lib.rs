//! Descent 3 archives, missions, tables, images, models and sounds.
//!
//! Every format is plain data with a `parse` that takes bytes, and most have a `to_bytes`.
//! Nothing here touches the disk.
//!
//! ```
//! use adit_formats::hog::{self, Directory};
//! use adit_formats::mission::Mission;
//!
//! let description = Mission::with_levels("Deep Seam", ["seam.d3l"]).to_bytes()?;
//! let archive = hog::pack([("seam.msn", description)])?;
//!
//! let directory = Directory::parse(&archive)?.value;
//! let stored = directory.find("SEAM.MSN").and_then(|entry| entry.slice(&archive)).unwrap();
//! assert_eq!(Mission::parse(stored)?.value.levels[0].file, "seam.d3l");
//! # Ok::<(), adit_bytes::Error>(())
//! ```

pub mod hog;
pub mod image;
mod limit;
pub mod messages;
pub mod mission;
pub mod model;
pub mod stream;
pub mod table;
pub mod theme;
pub mod wave;
