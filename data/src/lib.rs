//! Adit's built-in mission, as the bytes of ordinary Descent 3 files.
//!
//! `cargo run -p adit-mission` generates them; nothing here comes from the game.
//!
//! ```
//! assert!(adit_data::MISSION_FILE.ends_with(".mn3"));
//! ```

/// The mission archive: levels, game table, textures, models, sounds and script.
pub const MISSION: &[u8] = include_bytes!("../adit.mn3");

/// The file name under which [`MISSION`] is mounted, and by which demos refer to it.
pub const MISSION_FILE: &str = "adit.mn3";

/// The controls of a flight that completes the mission, for `adit play --input`.
pub const FLIGHT: &str = include_str!("../adit.flight");

/// A recording of the first level of [`FLIGHT`].
pub const DEMO: &[u8] = include_bytes!("../adit.dem");

/// The file name under which [`DEMO`] is shown.
pub const DEMO_FILE: &str = "adit.dem";
