//! The game, short of a window: a mission's levels in turn, with their scripts, HUD, sound, demos
//! and saved games.
//!
//! A [`Game`] is opened, stepped sixty times a second, and asked for scenes, which `adit-render`
//! draws. A [`Soundscape`] plays what its steps report, and a [`Replay`] turns a demo into scenes.
//!
//! ```
//! use adit_game::{Game, SavedGame};
//! use adit_world::Controls;
//!
//! let mut game = Game::open("depot.d3l")?; // A path, or a level of the built-in mission.
//! let file = game.save()?.to_bytes();
//! let start = game.scene(1.0).camera.position;
//!
//! for _ in 0..30 {
//!     game.step(&Controls::flying(glam::Vec3::Z, glam::Vec3::ZERO));
//! }
//! assert_ne!(game.scene(1.0).camera.position, start);
//!
//! game.restore(&SavedGame::parse(&file)?)?;
//! assert_eq!(game.scene(1.0).camera.position, start);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod automap;
mod emitters;
mod error;
mod film;
mod game;
pub mod hud;
mod messages;
mod music;
mod record;
mod replay;
mod sound_numbers;
mod soundscape;

pub use automap::{Automap, MapView};
pub use error::{Error, Result};
pub use game::{
    Game, Progress, Recording, Results, SavedGame, ScriptSources, Setup, mend_boa, script_search,
};
pub use messages::MessageLog;
pub use record::Recorder;
pub use replay::{Replay, ReplayDoors};
pub use soundscape::Soundscape;
