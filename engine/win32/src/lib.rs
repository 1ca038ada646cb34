//! Runs the scripts that Descent 3's missions ship, 32-bit Windows DLLs, on any host and safely.
//!
//! A [`Sandbox`] maps a level's DLLs into the checked memory of an [`adit_x86::Machine`], and makes
//! each an [`adit_script::Module`]. They can reach the game's table of functions and a small
//! imitation of Windows and its C library, and nothing else. One that faults, runs away or calls
//! any other import is stopped with a message that says where, and the level goes on.
//!
//! ```no_run
//! use std::rc::Rc;
//!
//! use adit_script::{Osiris, Setup};
//! use adit_win32::Sandbox;
//!
//! # fn run(vfs: adit_vfs::Vfs, mut world: adit_world::World) -> Result<(), adit_script::Error> {
//! let file = vfs.find("level1.dll").expect("the mission has a script");
//! let sandbox = Rc::new(Sandbox::new(vfs));
//! let mut setup = Setup::default();
//! setup.level_module = Some(sandbox.level_module(&file, "level1.d3l")?);
//! setup.loader = Some(sandbox);
//! Osiris::attach(&mut world, setup)?;
//! world.start();
//! # Ok(())
//! # }
//! ```
#![forbid(unsafe_code)]

mod bounded;
mod check;
mod heap;
mod image;
mod layout;
mod machinery;
mod module;
mod process;
mod sandbox;
mod snapshot;
mod space;
mod stop;
mod system;

pub use check::{Lookup, Report};
pub use heap::MOST_HEAP;
pub use image::{Image, Import, LARGEST_MODULE};
pub use process::MOST_INSTRUCTIONS;
pub use sandbox::Sandbox;
