//! Whether the mission or the game supplies a file or a page.

use std::collections::HashSet;

use adit_assets::GameData;
use adit_bytes::text::suggestion;
use adit_formats::table::{TextureFlags, TexturePage, named};
use adit_level::Severity;
use adit_vfs::{File, names};

use crate::finding::severity_of;
use crate::{Finding, Report};

/// How a file matters to whatever names it.
#[derive(Clone, Copy)]
pub(crate) struct Need {
    /// Of its absence, when the game's own files are known.
    severity: Severity,
    /// Missions commonly take such a file from the game.
    is_borrowed: bool,
}

impl Need {
    pub(crate) const VITAL: Self = Self { severity: Severity::Error, is_borrowed: false };
    pub(crate) const WANTED: Self = Self { severity: Severity::Warning, is_borrowed: false };

    pub(crate) const fn borrowed(self) -> Self {
        Self { is_borrowed: true, ..self }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Page {
    Texture,
    Sound,
    Weapon,
    Object,
    Door,
    Ship,
}

impl Page {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Texture => "texture",
            Self::Sound => "sound",
            Self::Weapon => "weapon",
            Self::Object => "object",
            Self::Door => "door",
            Self::Ship => "ship",
        }
    }

    fn exists(self, data: &GameData, name: &str) -> bool {
        match self {
            Self::Texture => {
                data.texture_page(name).is_some() || names::same(name, adit_assets::SAMPLE_TEXTURE)
            }
            Self::Sound => data.sound_page(name).is_some() || names::same(name, "Default"),
            Self::Weapon => data.weapon(name).is_some(),
            Self::Object => data.generic(name).is_some(),
            Self::Door => data.door(name).is_some(),
            Self::Ship => data.ship(name).is_some(),
        }
    }

    /// The file without which a page is not seen, and how that matters.
    pub(crate) fn look(self, data: &GameData, name: &str) -> Option<(String, Need)> {
        match self {
            Self::Texture => Some((image_of(data.texture_page(name)?), Need::WANTED)),
            Self::Object => Some((data.generic(name)?.model.clone(), Need::VITAL)),
            Self::Door => Some((data.door(name)?.model.clone(), Need::VITAL)),
            _ => None,
        }
    }

    fn suggestion(self, data: &GameData, name: &str) -> String {
        let pages = data.pages();
        match self {
            Self::Texture => suggestion(name, pages.textures.iter().map(|page| &page.name)),
            Self::Sound => suggestion(name, pages.sounds.iter().map(|page| &page.name)),
            Self::Weapon => suggestion(name, pages.weapons.iter().map(|page| &page.name)),
            Self::Object => suggestion(name, pages.generics.iter().map(|page| &page.name)),
            Self::Door => suggestion(name, pages.doors.iter().map(|page| &page.name)),
            Self::Ship => suggestion(name, pages.ships.iter().map(|page| &page.name)),
        }
    }
}

pub(crate) fn with_extension(file: &str, extension: &str) -> String {
    named(file).map_or_else(String::new, |file| {
        let folders = &file[..file.len() - names::bare(file).len()];
        format!("{folders}{}.{extension}", names::stem(file))
    })
}

/// The file that the game opens for a texture. A fire has none: it is made from its palette.
pub(crate) fn image_of(page: &TexturePage) -> String {
    let has = |flag| page.flags.contains(flag);
    if page.procedural.is_some() && !has(TextureFlags::WATER_PROCEDURAL) {
        return String::new();
    }
    with_extension(&page.image, if has(TextureFlags::ANIMATED) { "oaf" } else { "ogf" })
}

/// Fills a report with what is asked for and not there. Each name is told of once.
pub(crate) struct Supply<'a> {
    pub(crate) data: &'a GameData,
    /// The file whose needs are being looked at, unless it is the level being checked.
    pub(crate) asker: Option<String>,
    report: Report,
    asked: HashSet<(Option<Page>, String)>,
}

impl<'a> Supply<'a> {
    /// Searching all names for the nearest takes time, so it is done only for the first findings.
    const MOST_SUGGESTIONS: usize = 50;

    pub(crate) fn new(data: &'a GameData) -> Self {
        Self { data, asker: None, report: Report::default(), asked: HashSet::new() }
    }

    pub(crate) fn add(&mut self, finding: Finding) {
        let file = finding.file.or_else(|| self.asker.clone());
        self.report.findings.push(Finding { file, ..finding });
    }

    pub(crate) fn finish(mut self) -> Report {
        self.report.tidy();
        self.report
    }

    pub(crate) fn hint(&self, suggest: impl FnOnce() -> String) -> String {
        if self.report.findings.len() < Self::MOST_SUGGESTIONS { suggest() } else { String::new() }
    }

    /// The game looks for a name with a folder in it on the player's disk alone.
    pub(crate) fn refuse_disk_path(&mut self, user: &str, name: &str, need: Need) {
        let bare = names::bare(name);
        if bare != name && named(bare).is_some() && self.asked.insert((None, names::fold(name))) {
            let message = format!(
                "{user} gives the disk path {name}, so the game does not look in the mission; write {bare}"
            );
            self.add(Finding::new(need.severity, "missing-file", message));
        }
    }

    /// The file that `user` needs. Unless it may be borrowed, it is given once, to be read once.
    pub(crate) fn file(&mut self, user: &str, name: &str, need: Need) -> Option<File> {
        self.refuse_disk_path(user, name, need);
        let (name, vfs) = (named(names::bare(name))?, self.data.vfs());
        let found = vfs.find(name);
        if found.is_some() && need.is_borrowed {
            return found;
        }
        let is_new = self.asked.insert((None, names::fold(name)));
        if found.is_some() || !is_new {
            return found.filter(|_| is_new);
        }
        let is_known = self.data.has_game_table();
        if !is_known {
            self.report.not_judged.insert(format!("file {name:?}"));
        }
        if is_known || !need.is_borrowed {
            let files = vfs.mounts().iter().flat_map(|mount| mount.files());
            let hint = self.hint(|| suggestion(name, files.map(|file| file.name().to_owned())));
            let (severity, whose) = match is_known {
                true => (need.severity, "neither the mission nor the game supplies"),
                false => {
                    (Severity::Warning, "the mission lacks; --game tells whether the game has it")
                }
            };
            let message = format!("{user} needs {name}, which {whose}{hint}");
            self.add(Finding::new(severity, "missing-file", message));
        }
        None
    }

    /// Why there is no such page, the first time that it is asked for and if that is certain.
    pub(crate) fn lack(&mut self, page: Page, name: &str) -> Option<String> {
        let name = named(name).filter(|name| !page.exists(self.data, name))?;
        let what = format!("{} {name:?}", page.word());
        if !self.data.has_game_table() {
            self.report.not_judged.insert(what);
            return None;
        }
        let is_new = self.asked.insert((Some(page), names::fold(name)));
        is_new.then(|| {
            format!("no table has the {what}{}", self.hint(|| page.suggestion(self.data, name)))
        })
    }

    /// Warns, as `kind`, of each of the pages that `user` names and no table has.
    pub(crate) fn pages<'n>(
        &mut self,
        kind: &'static str,
        user: &str,
        page: Page,
        wanted: impl IntoIterator<Item = &'n String>,
    ) {
        for name in wanted {
            if let Some(lack) = self.lack(page, name) {
                self.add(Finding::warning(kind, format!("{user}: {lack}")));
            }
        }
    }

    /// Reads a file that is needed. Its oddities, or why it is of no use, become findings.
    pub(crate) fn parse<T>(
        &mut self,
        file: &File,
        kind: &'static str,
        severity: Severity,
        parse: impl FnOnce(&[u8]) -> adit_bytes::Result<adit_bytes::Parsed<T>>,
    ) -> Option<T> {
        let bytes = file.read().map_err(|error| error.to_string());
        match bytes.and_then(|bytes| parse(&bytes).map_err(|error| error.to_string())) {
            Ok(parsed) => {
                let odd = parsed
                    .warnings
                    .iter()
                    .map(|it| Finding::new(severity_of(it), kind, it.to_string()));
                odd.for_each(|finding| self.add(finding.in_file(file)));
                Some(parsed.value)
            }
            Err(cause) => {
                self.add(Finding::new(severity, kind, cause).in_file(file));
                None
            }
        }
    }
}
