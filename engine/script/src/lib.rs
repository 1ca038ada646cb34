//! Osiris, the host of Descent 3's scripts.
//!
//! A [`Module`] is a set of scripts. The host, [`Osiris`], binds their instances to the level, its
//! triggers and its objects, passes on the world's events, and keeps their timers and memory.
//! [`Interpreter`] is the module that runs a level's DALLAS source; doors and powerups are served
//! by a built-in one. Modules act through a [`Context`], which also carries out the [`standard`]
//! functions by name, so every kind of module shares one implementation of them.
//!
//! ```
//! use adit_script::{Interpreter, Osiris, Setup};
//! # use glam::Vec3;
//! # let mut builder = adit_builder::Builder::new("Cell");
//! # builder.room(adit_builder::Shape::cuboid(Vec3::splat(-50.0), Vec3::splat(50.0), "Rock"));
//! # builder.start(Vec3::ZERO);
//! # let (level, data) = (builder.build()?.into(), adit_assets::GameData::empty().into());
//!
//! let source = br#"adit-dallas 1
//!     script 0 "Wind up" when level start do aSetLevelTimer(0.5, 1) end
//!     script 1 "Go home" when level timer do aEndLevel() end"#;
//! let program = adit_dallas::Program::parse(source)?.value;
//! let module = Interpreter::new("cell", program, Default::default());
//!
//! let mut world = adit_world::World::new(level, data, &Default::default())?;
//! Osiris::attach(&mut world, Setup::with_level_module(module))?;
//! world.start();
//! while world.outcome().is_none() {
//!     world.step(&Default::default());
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod check;
mod error;
mod event;
mod generic;
mod host;
mod interpreter;
mod memory;
mod mission;
mod module;
mod search;
pub mod standard;
mod timers;
mod value;

pub use error::Error;
pub use event::{Event, EventId, NONE, Reply};
pub use host::{MOST_NESTED_EVENTS, MOST_WORK_PER_EVENT, Osiris, Setup, TraceDetail};
pub use interpreter::Interpreter;
pub use memory::{Bytes, MOST_ALLOCATIONS, MOST_SCRIPT_MEMORY};
pub use mission::{AllocationError, Block, Mission};
pub use module::{Context, Instance, Loader, Module};
pub use search::Search;
pub use timers::{TIMER_SLOTS, Timer};
pub use value::Value;
