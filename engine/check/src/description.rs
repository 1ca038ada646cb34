//! A mission's archive and description, and the files that the description names.

use adit_assets::GameData;
use adit_bytes::text::suggestion;
use adit_formats::mission::MissionLevel;
use adit_formats::theme::Theme;
use adit_level::Severity::{self, Error, Warning};
use adit_vfs::{Fault, Package, names};

use crate::supply::{Need, Page, Supply};
use crate::{Finding, Report};

/// The readers tell of faults in words alone. By those words, what the game does about each.
const CONSEQUENCES: [(&str, Severity, &str); 13] = [
    ("which is not in it", Error, "missing-level"),
    ("the game fails at the rest", Error, "missing-level"),
    ("so the game cannot find", Error, "archive"),
    ("the game refuses", Error, "description"),
    ("the game cannot", Error, "description"),
    ("the game looks for", Error, "description"),
    ("its description is unusable", Error, "description"),
    ("byte-order mark", Error, "description"),
    ("loses the value of MINE", Error, "description"),
    ("loses the value of LEVEL", Error, "description"),
    ("loses the value of NUMLEVELS", Error, "description"),
    ("cuts the value of MINE", Error, "description"),
    ("names of 36 bytes", Error, "archive"),
];

/// Checks a package as the game would meet it: its archive, its description, and what that names.
pub fn mission(package: &Package, data: &GameData) -> Report {
    let (mut supply, mount) = (Supply::new(data), package.mount());
    supply.asker = Some(mount.to_string());
    package.faults().iter().for_each(|fault| supply.add(judged(package, fault)));
    if names::has_extension(mount.name(), "mn3") {
        let own = format!("{}.gam", names::stem(mount.name()));
        let is_read =
            |name: &str| [&own, "table.gam", "extra.gam"].iter().any(|it| names::same(it, name));
        for file in
            mount.files().filter(|it| names::has_extension(it.name(), "gam") && !is_read(it.name()))
        {
            let message = format!(
                "the game never reads {}; a mission's table must be called {own}",
                file.name()
            );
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
    let usual = if mount.warnings().contains(&fault.warning) { "archive" } else { "description" };
    let known = CONSEQUENCES.iter().find(|(words, ..)| message.contains(words));
    let (severity, kind) = known.map_or((Warning, usual), |&(_, severity, kind)| (severity, kind));
    let mut listed = package.mission().iter().flat_map(|it| &it.levels).collect::<Vec<_>>();
    listed
        .retain(|level| message.starts_with(&format!("level {} is {},", level.number, level.file)));
    if let [level] = listed[..] {
        message += &suggestion(&level.file, package.levels().iter().map(|it| it.file.name()));
    }
    Finding::new(severity, kind, message).in_file(&fault.file)
}

impl Supply<'_> {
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
        let Some(file) = self.file(&user, &level.score, Need::WANTED.borrowed()) else { return };
        for stream in self.parse(&file, "file", Warning, Theme::parse).iter().flat_map(Theme::files)
        {
            self.file(&format!("the theme {}", file.name()), stream, Need::WANTED);
        }
    }
}
