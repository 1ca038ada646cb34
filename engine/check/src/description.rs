//! A mission's archive and description, and the files that the description names.

use adit_assets::GameData;
use adit_bytes::Consequence;
use adit_bytes::text::suggestion;
use adit_formats::mission::MissionLevel;
use adit_formats::table::named;
use adit_formats::theme::Theme;
use adit_level::Severity::Warning;
use adit_vfs::{Fault, Mount, Package, names};

use crate::finding::severity_of;
use crate::pages::GAME_TABLES;
use crate::supply::{Need, Page, Supply};
use crate::{Finding, Report};

/// Checks a package as the game would meet it: its archive, its description, and what that names.
pub fn mission(package: &Package, data: &GameData) -> Report {
    let (mut supply, mount) = (Supply::new(data), package.mount());
    supply.asker = Some(mount.to_string());
    package.faults().iter().for_each(|fault| supply.add(judged(package, fault)));
    if names::has_extension(mount.name(), "mn3") {
        let own = format!("{}.gam", names::stem(mount.name()));
        for file in mount.files().filter(|it| !names::same(it.name(), &own)) {
            let name = file.name();
            let fault = if GAME_TABLES.iter().any(|it| names::same(it, name)) {
                format!("{name} hides the game's own table of that name, with all its pages")
            } else if names::has_extension(name, "gam") {
                format!("the game never reads {name}")
            } else {
                continue;
            };
            let message = format!("{fault}; a mission's table must be called {own}");
            supply.add(Finding::warning("unused-table", message));
        }
    }
    if let Some(mission) = package.mission() {
        supply.pages("description", "SHIP", Page::Ship, [&mission.ship]);
        mission.levels.iter().for_each(|level| supply.listed(level));
    }
    supply.finish()
}

fn judged(package: &Package, fault: &Fault) -> Finding {
    let (mut message, mount) = (fault.warning.to_string(), package.mount());
    let kind = match fault.warning.consequence {
        Consequence::MissingLevel => "missing-level",
        _ if mount.warnings().contains(&fault.warning) => "archive",
        _ => "description",
    };
    let mut listed = package.mission().iter().flat_map(|it| &it.levels).collect::<Vec<_>>();
    listed
        .retain(|level| message.starts_with(&format!("level {} is {},", level.number, level.file)));
    if let [level] = listed[..] {
        message += &suggestion(&level.file, package.levels().iter().map(|it| it.file.name()));
    }
    Finding::new(severity_of(&fault.warning), kind, message).in_file(&fault.file)
}

impl Supply<'_> {
    /// The game keeps its movies in a folder that is not mounted.
    fn movie(&mut self, user: &str, name: &str) {
        let Some(name) = named(names::bare(name)) else { return };
        let name = if name.contains('.') { name.to_owned() } else { format!("{name}.mve") };
        let holds = |mount: &Mount| {
            let folder = mount.path().filter(|_| mount.is_folder());
            folder.and_then(|it| names::on_disk(&it.join("movies").join(&name))).is_some()
        };
        if !self.data.vfs().mounts().iter().any(holds) {
            self.file(user, &name, Need::WANTED.borrowed());
        }
    }

    fn listed(&mut self, level: &MissionLevel) {
        let (user, bare) = (format!("level {}", level.number), names::bare(&level.file));
        if bare != level.file {
            let message = format!(
                "{user} is given by the disk path {}, so the game does not look in the mission; write MINE {bare}",
                level.file
            );
            self.add(Finding::error("missing-level", message));
        }
        for name in [&level.briefing, &level.loading_screen] {
            self.file(&user, name, Need::WANTED.borrowed());
        }
        [&level.intro_movie, &level.end_movie].into_iter().for_each(|it| self.movie(&user, it));
        let Some(file) = self.file(&user, &level.score, Need::WANTED.borrowed()) else { return };
        for stream in self.parse(&file, "file", Warning, Theme::parse).iter().flat_map(Theme::files)
        {
            self.file(&format!("the theme {}", file.name()), stream, Need::WANTED);
        }
    }
}
