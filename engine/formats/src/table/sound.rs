//! Sound pages.

use adit_bytes::Result;
use serde::{Deserialize, Serialize};

use super::framing::Page;
use super::stream::{Stream, flag_fields, transfer};

bitflags::bitflags! {
    /// How a sound plays.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    #[serde(transparent)]
    pub struct SoundFlags: u32 {
        /// Repeats from the loop start until it is stopped.
        const LOOPS = 1 << 0;
        /// Moves with its object, if it also has `UPDATED`.
        const FOLLOWS_OBJECT = 1 << 2;
        /// A new start is refused while one is playing.
        const EXCLUSIVE = 1 << 4;
        /// A new start stops those that are playing.
        const RESTARTS = 1 << 5;
        /// Volume and pan are worked out anew each frame.
        const UPDATED = 1 << 7;
        /// A new start is refused while one follows the same object.
        const ONCE_PER_OBJECT = 1 << 8;
    }
}
flag_fields!(SoundFlags);

/// A sound, as levels, scripts and other pages name it.
#[derive(Clone, Debug, PartialEq)]
pub struct SoundPage {
    /// What others call it.
    pub name: String,
    /// The WAV file.
    pub file: String,
    /// How it plays.
    pub flags: SoundFlags,
    /// The first sample of the loop.
    pub loop_start: i32,
    /// The last sample of the loop.
    pub loop_end: i32,
    /// Not used in play.
    pub outside_cone_volume: f32,
    /// Inner and outer, in degrees; not used in play.
    pub cone_angles: [i32; 2],
    /// It is silent from here on.
    pub far_distance: f32,
    /// It is at full volume up to here.
    pub near_distance: f32,
    /// The game scales the samples by half of this.
    pub gain: f32,
}

impl Default for SoundPage {
    fn default() -> Self {
        Self {
            name: String::new(),
            file: String::new(),
            flags: SoundFlags::UPDATED,
            loop_start: 0,
            loop_end: 0,
            outside_cone_volume: 1.0,
            cone_angles: [360; 2],
            far_distance: 256.0,
            near_distance: 10.0,
            gain: 1.0,
        }
    }
}

impl Page for SoundPage {
    const TYPE: u8 = 7;
    const LATEST_VERSION: i16 = 1;
    const KIND: &'static str = "sound";

    fn name(&self) -> &str {
        &self.name
    }

    fn transfer(&mut self, stream: &mut Stream<'_>, _version: i16) -> Result<()> {
        transfer!(stream;
            self.name, self.file, self.flags, self.loop_start, self.loop_end,
            self.outside_cone_volume, self.cone_angles, self.far_distance, self.near_distance,
            self.gain,
        );
        Ok(())
    }
}
