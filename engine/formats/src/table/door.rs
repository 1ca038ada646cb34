//! Door pages.

use adit_bytes::Result;

use super::framing::Page;
use super::stream::{Stream, flag_fields, transfer};

bitflags::bitflags! {
    /// Properties of a kind of door.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct DoorFlags: u8 {
        /// Can be shot away.
        const DESTROYABLE = 1 << 0;
        /// Can be seen through when shut.
        const SEE_THROUGH = 1 << 1;
    }
}
flag_fields!(DoorFlags);

/// A kind of door.
#[derive(Clone, Debug, PartialEq)]
pub struct DoorPage {
    /// What levels call it.
    pub name: String,
    /// The model file.
    pub model: String,
    /// Seconds to open.
    pub opening_time: f32,
    /// Seconds to close.
    pub closing_time: f32,
    /// Seconds that it stays open.
    pub stay_open_time: f32,
    /// Properties.
    pub flags: DoorFlags,
    /// The damage it takes to destroy.
    pub hit_points: i16,
    /// The sound page played as it opens.
    pub opening_sound: String,
    /// The sound page played as it closes.
    pub closing_sound: String,
    /// The module that holds its script.
    pub script_module: String,
}

impl Default for DoorPage {
    fn default() -> Self {
        Self {
            name: String::new(),
            model: String::new(),
            opening_time: 1.0,
            closing_time: 1.0,
            stay_open_time: 3.0,
            flags: DoorFlags::default(),
            hit_points: 0,
            opening_sound: String::new(),
            closing_sound: String::new(),
            script_module: String::new(),
        }
    }
}

impl Page for DoorPage {
    const TYPE: u8 = 5;
    const LATEST_VERSION: i16 = 3;
    const KIND: &'static str = "door";

    fn name(&self) -> &str {
        &self.name
    }

    fn transfer(&mut self, stream: &mut Stream<'_>, version: i16) -> Result<()> {
        transfer!(stream;
            self.name, self.model, self.opening_time, self.closing_time, self.stay_open_time,
            self.flags,
        );
        if version >= 3 {
            transfer!(stream; self.hit_points);
        }
        transfer!(stream; self.opening_sound, self.closing_sound);
        if version >= 2 {
            transfer!(stream; self.script_module);
        }
        Ok(())
    }
}
