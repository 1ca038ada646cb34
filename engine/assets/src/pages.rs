//! Merging tables. A page replaces, whole, an earlier one of its kind and name.

use std::collections::{HashMap, HashSet};

use adit_formats::table::{
    DoorPage, GenericPage, ShipPage, SoundPage, Table, TexturePage, WeaponPage,
};
use adit_vfs::{Vfs, names};

const GAME_TABLE: &str = "Table.gam";
const PATCH_TABLES: [&str; 2] = ["extra.gam", "Table.loc"];
/// The game keeps only this much of a name.
const NAME_LENGTH: usize = 34;

/// Which of two pages with one name counts, within one file.
#[derive(Clone, Copy, PartialEq)]
enum Winner {
    First,
    Last,
}

#[derive(Default)]
pub(crate) struct Tables {
    pub(crate) has_game_table: bool,
    pub(crate) textures: Named<TexturePage>,
    pub(crate) doors: Named<DoorPage>,
    pub(crate) generics: Named<GenericPage>,
    pub(crate) ships: Named<ShipPage>,
    pub(crate) weapons: Named<WeaponPage>,
    pub(crate) sounds: Named<SoundPage>,
}

impl Tables {
    pub(crate) fn load(vfs: &Vfs, add_ons: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut tables = Self::default();
        // A mission's table of that name hides the game's, but is no sign that the game is mounted.
        let has_game =
            vfs.which(GAME_TABLE).any(|it| !names::has_extension(it.mount().name(), "mn3"));
        tables.has_game_table = tables.add(vfs, GAME_TABLE, Winner::First) && has_game;
        for name in PATCH_TABLES {
            tables.add(vfs, name, Winner::Last);
        }
        // Each name is read once, however many mounts offer it: only the topmost copy counts.
        let mut seen = HashSet::from([GAME_TABLE, PATCH_TABLES[0]].map(names::fold));
        let add_ons: Vec<String> = add_ons.into_iter().map(|n| names::fold(n.as_ref())).collect();
        let last_first: Vec<_> =
            add_ons.into_iter().rev().filter(|n| seen.insert(n.clone())).collect();
        for name in last_first.iter().rev() {
            tables.add(vfs, name, Winner::First);
        }
        tables
    }

    /// Says whether the table was there to be read.
    fn add(&mut self, vfs: &Vfs, name: &str, winner: Winner) -> bool {
        let Some(file) = vfs.find(name).filter(|file| file.size() > 0) else { return false };
        let table = file.parse(Table::parse);
        let Ok(table) = table.inspect_err(|error| log::warn!("{error}; the table is left out"))
        else {
            return false;
        };
        log::debug!("read the table {file}");
        self.textures.merge(table.textures, winner, |page| &page.name);
        self.doors.merge(table.doors, winner, |page| &page.name);
        self.generics.merge(table.generics, winner, |page| &page.name);
        self.ships.merge(table.ships, winner, |page| &page.name);
        self.weapons.merge(table.weapons, winner, |page| &page.name);
        self.sounds.merge(table.sounds, winner, |page| &page.name);
        true
    }
}

/// The pages of one kind.
#[derive(Default)]
pub(crate) struct Named<P> {
    pages: Vec<P>,
    by_name: HashMap<String, usize>,
}

impl<P> Named<P> {
    pub(crate) fn get(&self, name: &str) -> Option<&P> {
        self.by_name.get(&key(name)).map(|&index| &self.pages[index])
    }

    pub(crate) fn all(&self) -> &[P] {
        &self.pages
    }

    fn merge(&mut self, pages: Vec<P>, winner: Winner, name: impl Fn(&P) -> &String) {
        let mut in_this_file = HashSet::new();
        for page in pages {
            let index = *self.by_name.entry(key(name(&page))).or_insert(self.pages.len());
            let is_first = in_this_file.insert(index);
            match self.pages.get_mut(index) {
                Some(earlier) if is_first || winner == Winner::Last => *earlier = page,
                Some(_) => {}
                None => self.pages.push(page),
            }
        }
    }
}

fn key(name: &str) -> String {
    names::fold(name.char_indices().nth(NAME_LENGTH).map_or(name, |(end, _)| &name[..end]))
}
