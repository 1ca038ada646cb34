//! What lies between a running level and its player, short of a window: the HUD, the sound, and
//! recordings both ways.
//!
//! After each step of a [`World`](adit_world::World), hand what it reports to a [`MessageLog`], a
//! [`Soundscape`] and a [`Recorder`]. A [`Replay`] turns a demo back into scenes.
//!
//! ```
//! use std::sync::Arc;
//! use adit_demo::{Demo, Header};
//! use adit_game::{Recorder, Replay};
//! use adit_world::{Controls, World};
//! # let mission = adit_vfs::Mount::from_bytes(adit_data::MISSION_FILE, adit_data::MISSION)?;
//! # let level = Arc::new(mission.find("depot.d3l").unwrap().parse(adit_level::Level::parse)?);
//! # let data = Arc::new(adit_assets::GameData::empty());
//!
//! let at_rest = World::new(level, data, &Default::default())?;
//! let mut world = at_rest.clone();
//! let mut recorder = Recorder::start(&world, Header::new("adit.mn3", 2))?;
//! for _ in 0..30 {
//!     world.step(&Controls::flying(glam::Vec3::Z, glam::Vec3::Y));
//!     let happenings = world.take_happenings();
//!     recorder.record(&world, &happenings)?;
//! }
//!
//! let demo = Demo::parse(&recorder.finish()?)?.value;
//! let mut replay = Replay::new(&demo, at_rest);
//! replay.seek_frame(30);
//! assert_eq!(replay.scene().camera.position, world.ship().position());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod hud;
mod messages;
mod record;
mod replay;
mod sound_numbers;
mod soundscape;

pub use messages::MessageLog;
pub use record::Recorder;
pub use replay::{Replay, ReplayDoors};
pub use soundscape::Soundscape;
