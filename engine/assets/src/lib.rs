//! Descent 3 game data by name: textures, models, doors, objects and sounds.
//!
//! A level only names these things. [`GameData`] merges the mounted tables as the game does, and
//! loads each file the first time that it is needed. Nothing here fails: what is missing or damaged
//! is logged once, counted in [`GameData::stand_ins`], and left for the caller to stand in for.
//!
//! ```
//! use adit_assets::GameData;
//! use adit_formats::hog;
//! use adit_formats::image::{Image, PixelFormat};
//! use adit_formats::table::{Table, TexturePage};
//! use adit_vfs::{Mount, Vfs};
//!
//! let mut table = Table::default();
//! let page = TexturePage { name: "Rock".into(), image: "rock.ogf".into(), ..Default::default() };
//! table.textures.push(page);
//! let image = Image::from_rgba("rock.ogf", PixelFormat::Argb1555, 1, 1, &[[90, 80, 70, 255]])?;
//! let archive = hog::pack([("seam.gam", table.to_bytes()?), ("rock.ogf", image.to_bytes()?)])?;
//!
//! let vfs = Vfs::from_iter([Mount::from_bytes("seam.mn3", archive)?]);
//! let data = GameData::new(vfs, ["seam.gam"]);
//! assert_eq!(data.texture("ROCK").frames[0], image);
//! assert!(data.texture("Lava").is_stand_in());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cache;
mod models;
mod pages;
mod sounds;
mod textures;

use std::fmt::{self, Debug};
use std::sync::atomic::{AtomicUsize, Ordering};

use adit_bytes::Parsed;
use adit_formats::table::{DoorPage, GenericPage, ShipPage, SoundPage, TexturePage, WeaponPage};
use adit_vfs::Vfs;

use crate::pages::Tables;
pub use crate::sounds::Sound;
pub use crate::textures::{SAMPLE_TEXTURE, Texture, TextureTraits};

/// The most memory that the images, models and sounds of one [`GameData`] take together.
///
/// Files past it are treated as missing.
pub const MAX_LOADED_BYTES: usize = 384 << 20;

/// The game's data by name, in any letter case. It can be shared between threads.
#[derive(Default)]
pub struct GameData {
    vfs: Vfs,
    tables: Tables,
    textures: textures::Caches,
    models: models::Caches,
    sounds: sounds::Caches,
    loaded_bytes: AtomicUsize,
}

/// The names that were asked for and could not be supplied, in lower case and sorted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct StandIns {
    /// Textures of levels and of models.
    pub textures: Vec<String>,
    /// Model files, and doors, objects and ships that have no page.
    pub models: Vec<String>,
    /// Sounds.
    pub sounds: Vec<String>,
}

impl GameData {
    /// No data at all: everything is stood in for.
    pub fn empty() -> Self {
        Self::default()
    }

    /// Reads the game's tables from `vfs`, and over them the missions' tables named in `add_ons`,
    /// of which the last wins.
    pub fn new(vfs: Vfs, add_ons: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self { tables: Tables::load(&vfs, add_ons), vfs, ..Self::default() }
    }

    /// The files that it draws on.
    pub fn vfs(&self) -> &Vfs {
        &self.vfs
    }

    /// Whether the game's own `Table.gam` was read. A patch's or a mission's table is not that.
    ///
    /// Without it, a name that has no page may well be one of the game's, and draws no warning.
    pub fn has_game_table(&self) -> bool {
        self.tables.has_game_table
    }

    /// The page of a texture.
    pub fn texture_page(&self, name: &str) -> Option<&TexturePage> {
        self.tables.textures.get(name)
    }

    /// The page of a kind of door.
    pub fn door(&self, name: &str) -> Option<&DoorPage> {
        self.tables.doors.get(name)
    }

    /// The page of a robot, power-up, piece of clutter or building.
    pub fn generic(&self, name: &str) -> Option<&GenericPage> {
        self.tables.generics.get(name)
    }

    /// The page of a ship.
    pub fn ship(&self, name: &str) -> Option<&ShipPage> {
        self.tables.ships.get(name)
    }

    /// The page of a weapon.
    pub fn weapon(&self, name: &str) -> Option<&WeaponPage> {
        self.tables.weapons.get(name)
    }

    /// The page of a sound.
    pub fn sound_page(&self, name: &str) -> Option<&SoundPage> {
        self.tables.sounds.get(name)
    }

    /// Every page in force, each kind in the order in which its names first appear.
    pub fn pages(&self) -> Pages<'_> {
        let Tables { textures, doors, generics, ships, weapons, sounds, .. } = &self.tables;
        Pages {
            textures: textures.all(),
            doors: doors.all(),
            generics: generics.all(),
            ships: ships.all(),
            weapons: weapons.all(),
            sounds: sounds.all(),
        }
    }

    /// What has been asked for so far and could not be supplied.
    pub fn stand_ins(&self) -> StandIns {
        let sorted = |mut names: Vec<String>| {
            names.sort();
            names.dedup();
            names
        };
        StandIns {
            textures: sorted(self.textures.missing()),
            models: sorted(self.models.missing()),
            sounds: sorted(self.sounds.missing()),
        }
    }

    /// Reads and parses a file, or says why not. `size` is the memory that the result takes.
    fn load<T>(
        &self,
        name: &str,
        parse: impl FnOnce(&[u8]) -> adit_bytes::Result<Parsed<T>>,
        size: impl FnOnce(&T) -> usize,
    ) -> Option<T> {
        let missing = || adit_vfs::Error::NotMounted { name: name.to_owned() };
        let loaded = self.vfs.find(name).ok_or_else(missing).and_then(|file| file.parse(parse));
        let value = loaded.inspect_err(|error| log::warn!("{error}; a stand-in is used")).ok()?;
        let size = size(&value);
        let add = |total: usize| total.checked_add(size).filter(|&sum| sum <= MAX_LOADED_BYTES);
        if self.loaded_bytes.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add).is_err() {
            let limit = MAX_LOADED_BYTES >> 20;
            log::warn!("{name} would take the game data past {limit} MiB; a stand-in is used");
            return None;
        }
        Some(value)
    }

    fn note_no_page(&self, kind: &str, name: &str) {
        let level = if self.has_game_table() { log::Level::Warn } else { log::Level::Debug };
        log::log!(level, "no table has the {kind} {name:?}; a stand-in is used");
    }
}

/// The pages of all tables, with overrides applied.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Pages<'a> {
    pub textures: &'a [TexturePage],
    pub doors: &'a [DoorPage],
    pub generics: &'a [GenericPage],
    pub ships: &'a [ShipPage],
    pub weapons: &'a [WeaponPage],
    pub sounds: &'a [SoundPage],
}

impl Debug for GameData {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GameData").field("vfs", &self.vfs).finish_non_exhaustive()
    }
}
