//! Sounds: a page, and the samples of its file.

use std::sync::Arc;

use adit_bytes::text::same;
use adit_formats::table::{SoundPage, named};
use adit_formats::wave::Wave;
use adit_vfs::names;

use crate::GameData;
use crate::cache::Cache;

/// Sound 0, which pages name to mean silence.
const NO_SOUND: &str = "Default";

/// A sound, ready to play.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sound {
    /// How it plays.
    pub page: SoundPage,
    /// Its samples as stored: the page's gain has not been applied.
    pub wave: Arc<Wave>,
}

#[derive(Default)]
pub(crate) struct Caches {
    by_page: Cache<Option<Arc<Sound>>>,
    by_file: Cache<Option<Arc<Wave>>>,
}

impl Caches {
    pub(crate) fn missing(&self) -> Vec<String> {
        self.by_page.names_where(Option::is_none)
    }
}

impl GameData {
    /// The sound called `name`. The names that mean "none" give `None` and are not counted.
    pub fn sound(&self, name: &str) -> Option<Arc<Sound>> {
        let name = named(name).filter(|name| !same(name, NO_SOUND))?;
        self.sounds.by_page.get(name, || {
            let Some(page) = self.sound_page(name) else {
                self.note_no_page("sound", name);
                return None;
            };
            let file = format!("{}.wav", names::stem(&page.file));
            let load = || self.load(&file, Wave::parse, |wave| size_of_val(&wave.samples[..]));
            let wave = self.sounds.by_file.get(&file, || load().map(Arc::new))?;
            Some(Arc::new(Sound { page: page.clone(), wave }))
        })
    }
}
