//! Compiled Descent 3 script modules: building them, and hosting them through the C interface of
//! the open-source port on x86-64.
//!
//! [`Modules`] is a place that the user has named, and gives [`adit_script::Module`]s from it.
//! A module has all the rights of the process, so nothing here looks for one in a mission.
//! [`Compiler`] builds a DALLAS script against [`headers`] whose standard functions run the same
//! code as the interpreter's, or with [`Compiler::for_game`] into a DLL for the game itself.
//!
//! ```
//! use adit_native::{Compiler, Modules};
//! use adit_script::{Osiris, Setup};
//! # use glam::Vec3;
//! # let mut builder = adit_builder::Builder::new("Cell");
//! # builder.room(adit_builder::Shape::cuboid(Vec3::splat(-50.0), Vec3::splat(50.0), "Rock"));
//! # builder.start(Vec3::ZERO);
//! # let (level, data) = (builder.build()?.into(), adit_assets::GameData::empty().into());
//! # let folder = tempfile::tempdir()?;
//! # let folder = folder.path();
//!
//! let source = b"adit-dallas 1\nscript 0 \"Go home\" when level start do aEndLevel() end";
//! let Ok(compiler) = Compiler::find() else { return Ok(()) };
//! std::fs::write(folder.join("cell.so"), compiler.build("cell.dallas", source)?.value)?;
//!
//! let mut world = adit_world::World::new(level, data, &Default::default())?;
//! let modules = Modules::open(folder)?;
//! let mut setup = Setup::default();
//! setup.level_module = modules.level_module("cell.d3l")?;
//! setup.loader = Some(std::rc::Rc::new(modules));
//! Osiris::attach(&mut world, setup)?;
//! world.start();
//! assert!(world.outcome().is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod binary;
mod compiler;
mod frame;
mod headers;
mod library;
mod machine;
mod modules;
mod windows;

pub use binary::explain_packed_module;
pub use compiler::{BuildError, Compiler};
pub use frame::MOST_MODULE_STACK;
pub use headers::headers;
pub use modules::Modules;
pub use windows::Toolchain;
