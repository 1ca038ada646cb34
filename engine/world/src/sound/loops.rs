//! The sounds that go on until they are stopped, so that a loaded world can start them again.

use std::collections::BTreeMap;

use adit_formats::table::SoundFlags;
use adit_level::Handle;
use serde::{Deserialize, Serialize};

use crate::{Happening, Sound, SoundId};

/// Far more than can be heard. A script that starts loops without end does not fill the save.
const MOST_LOOPS: usize = 4096;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Loops(BTreeMap<(Option<Handle>, SoundId), Sound>);

impl Loops {
    pub(crate) fn note(&mut self, happening: &Happening) {
        let on = |handle| (Some(handle), SoundId(0))..=(Some(handle), SoundId(u32::MAX));
        match *happening {
            Happening::SoundStarted(ref sound)
                if sound.flags.contains(SoundFlags::LOOPS) && self.0.len() < MOST_LOOPS =>
            {
                self.0.insert((sound.object, sound.id), sound.clone());
            }
            Happening::SoundStopped(id) => self.0.retain(|_, sound| sound.id != id),
            Happening::ObjectSoundsStopped(handle) | Happening::ObjectRemoved(handle) => {
                self.0.extract_if(on(handle), |_, _| true).for_each(drop);
            }
            Happening::ObjectSoundVolume(handle, volume) => {
                self.0.range_mut(on(handle)).for_each(|(_, sound)| sound.volume = volume);
            }
            _ => {}
        }
    }

    pub(crate) fn restarts(&self) -> impl Iterator<Item = Happening> {
        self.0.values().cloned().map(Happening::SoundStarted)
    }
}
