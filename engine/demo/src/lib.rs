//! Descent 3 demo recordings (`.dem`): reading, writing and playing back.
//!
//! A demo names a mission and a level, holds a *snapshot* of that level's objects and rooms, and
//! goes on with a stream of *records*. It stores results and no controls. A *frame* is a frame
//! record and all that follows it up to the next. Objects go by their *slot* in the recorder's
//! object table.
//!
//! Neither reading ([`Demo`]) nor playing ([`Playback`]) needs the level or the game's data.
//!
//! ```
//! use adit_demo::{Demo, DemoWriter, Header, Object, Playback, Pose, Record, Snapshot, kind};
//!
//! let mut snapshot = Snapshot::default();
//! snapshot.objects.push(Object::new(0, kind::PLAYER, Pose::default()));
//! let mut writer = DemoWriter::new(Header::new("mine.mn3", 1));
//! writer.write(&Record::Frame { time: 1.0, duration: 1.0 })?;
//! let pose = Pose { position: glam::vec3(0.0, 0.0, 10.0), ..Pose::default() };
//! writer.write(&Record::ShipPose { slot: 0, pose, flags: 0 })?;
//!
//! let demo = Demo::parse(&writer.finish(&snapshot)?)?.value;
//! let mut playback = Playback::new(&demo, ());
//! playback.seek(0.5);
//! assert_eq!(playback.view().unwrap().nearest().position.z, 5.0);
//! # Ok::<(), adit_bytes::Error>(())
//! ```

mod change;
mod cinematic;
mod demo;
mod hash;
mod playback;
mod pose;
mod record;
mod snapshot;
mod stream;
mod wire;
mod writer;

pub use change::Change;
pub use cinematic::{Cinematic, Span};
pub use demo::{Demo, Header, MOST_BYTES, WordSize};
pub use hash::weapon_hashes;
pub use playback::{
    Actor, Between, Blast, DoorCommand, Doors, Fog, HudText, Playback, RoomChanges, Shot, State,
};
pub use pose::{Location, Pose};
pub use record::{
    Angles, Animation, Creation, Lifetime, Orbs, PlayerChange, Record, Status, player_flags,
};
pub use snapshot::{
    DoorState, LevelState, Light, Names, Object, RoomState, Snapshot, TriggerState, kind,
};
pub use writer::DemoWriter;

/// How many object slots a handle can name.
pub const SLOTS: usize = adit_level::Handle::SLOTS;
