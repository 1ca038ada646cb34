//! Everything that is seen or heard, apart from the levels, and the game table that names it.

mod canvas;
mod machines;
mod model;
mod music;
pub(crate) mod noise;
mod pages;
mod palette;
mod patterns;
mod robots;
pub(crate) mod sky;
mod sounds;
mod weapons;

use adit_formats::table::Table;
use anyhow::Result;

pub(crate) use self::machines::{DOORWAY, door_leaves};
pub(crate) use self::music::THEME_FILE;
pub(crate) use self::pages::names;
pub(crate) use self::palette::Palette;

/// The files of the archive and the pages of its table, as they are made.
#[derive(Default)]
pub(crate) struct Store {
    pub files: Vec<(String, Vec<u8>)>,
    pub table: Table,
}

impl Store {
    /// Adds a file and returns its name.
    pub(crate) fn add(&mut self, name: impl Into<String>, bytes: Vec<u8>) -> String {
        self.files.push_mut((name.into(), bytes)).0.clone()
    }
}

/// Makes all textures, models, sounds, music and table pages.
pub(crate) fn make(store: &mut Store) -> Result<Palette> {
    let palette = Palette::make(store)?;
    sounds::make(store)?;
    music::make(store);
    weapons::make(store, &palette)?;
    robots::make(store, &palette)?;
    pages::make(store, &palette)?;
    Ok(palette)
}
