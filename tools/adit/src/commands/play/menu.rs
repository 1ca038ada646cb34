//! The menu on Esc, and the page of a level's results.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use adit_game::Game;
use adit_game::hud::{Page, Row};
use adit_world::Outcome;

use crate::viewer::{MenuKey, Preferences};

const DIFFICULTIES: [&str; 5] = ["Trainee", "Rookie", "Hotshot", "Ace", "Insane"];

/// What the player has asked for.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Choice {
    Resume,
    Save,
    Load(PathBuf),
    Restart,
    Quit,
}

#[derive(Clone, Copy)]
enum Item {
    Resume,
    Save,
    Load,
    Restart,
    Slider(&'static Slider),
    InvertMouse,
    Quit,
}

struct Slider {
    label: &'static str,
    value: fn(&mut Preferences) -> &mut f32,
    range: RangeInclusive<f32>,
    step: f32,
    unit: &'static str,
}

const ITEMS: [Item; 10] = [
    Item::Resume,
    Item::Save,
    Item::Load,
    Item::Restart,
    Item::Slider(&Slider {
        label: "Field of view",
        value: |set| &mut set.field_of_view,
        range: Preferences::FIELDS_OF_VIEW,
        step: 2.0,
        unit: "°",
    }),
    Item::Slider(&Slider {
        label: "Mouse speed",
        value: |set| &mut set.mouse_speed,
        range: Preferences::MOUSE_SPEEDS,
        step: 10.0,
        unit: "%",
    }),
    Item::InvertMouse,
    Item::Slider(&Slider {
        label: "Effects volume",
        value: |set| &mut set.effects_volume,
        range: Preferences::VOLUMES,
        step: 10.0,
        unit: "%",
    }),
    Item::Slider(&Slider {
        label: "Music volume",
        value: |set| &mut set.music_volume,
        range: Preferences::VOLUMES,
        step: 10.0,
        unit: "%",
    }),
    Item::Quit,
];

pub(super) struct Menu {
    selected: usize,
    /// The saved games, the one on offer first.
    saves: Vec<PathBuf>,
}

impl Menu {
    pub(super) fn new(saves: Vec<PathBuf>) -> Self {
        Self { selected: 0, saves }
    }

    pub(super) fn press(&mut self, key: MenuKey, set: &mut Preferences) -> Option<Choice> {
        let one = self.saves.len().min(1);
        match (key, ITEMS[self.selected]) {
            (MenuKey::Up, _) => self.selected = (self.selected + ITEMS.len() - 1) % ITEMS.len(),
            (MenuKey::Down, _) => self.selected = (self.selected + 1) % ITEMS.len(),
            (MenuKey::Choose, Item::Resume) => return Some(Choice::Resume),
            (MenuKey::Choose, Item::Save) => return Some(Choice::Save),
            (MenuKey::Choose, Item::Load) => return self.saves.first().cloned().map(Choice::Load),
            (MenuKey::Choose, Item::Restart) => return Some(Choice::Restart),
            (MenuKey::Choose, Item::Quit) => return Some(Choice::Quit),
            (MenuKey::Left, Item::Load) => self.saves.rotate_left(one),
            (MenuKey::Right, Item::Load) => self.saves.rotate_right(one),
            (_, Item::InvertMouse) => set.invert_mouse ^= true,
            (MenuKey::Left | MenuKey::Right, Item::Slider(Slider { value, range, step, .. })) => {
                let moved = *value(set) + if key == MenuKey::Left { -step } else { *step };
                *value(set) = moved.clamp(*range.start(), *range.end());
            }
            _ => {}
        }
        None
    }

    pub(super) fn page(&self, mut set: Preferences) -> Page {
        let save = self.saves.first().and_then(|path| path.file_name());
        let save = save.map_or("no saved game".into(), |name| name.to_string_lossy());
        let rows = ITEMS.map(|item| match item {
            Item::Resume => Row::new("Resume", ""),
            Item::Save => Row::new("Save", ""),
            Item::Load => Row::new("Load", &*save),
            Item::Restart => Row::new("Restart the level", ""),
            Item::InvertMouse => {
                Row::new("Invert mouse", if set.invert_mouse { "yes" } else { "no" })
            }
            Item::Quit => Row::new("Quit", ""),
            Item::Slider(Slider { label, value, range, unit, .. }) => {
                let value = *value(&mut set);
                let share = (value - range.start()) / (range.end() - range.start());
                Row::slider(*label, format!("{value:.0}{unit}"), share)
            }
        });
        let mut page = Page::new("Menu", rows.into());
        page.selected = Some(self.selected);
        page.footer = "Arrows select and change, Enter chooses, Esc resumes".into();
        page
    }
}

/// The results of a level that has ended.
pub(super) fn results_page(game: &Game) -> Page {
    let (results, is_last) = (game.results(), game.next_level().is_none());
    let (title, next) = match results.outcome {
        Some(Outcome::Won) if is_last => ("The mission is complete", "Enter opens the menu"),
        Some(Outcome::Won) => ("Level complete", "Enter goes on to the next level"),
        _ => ("Level failed", "Enter starts it again"),
    };
    let seconds = results.seconds as u32;
    let mut rows = vec![
        Row::heading(&results.level),
        Row::new("Difficulty", DIFFICULTIES[results.difficulty]),
        Row::new("Score", results.score.to_string()),
        Row::new("Kills", results.kills.to_string()),
        Row::new("Time", format!("{}:{:02}", seconds / 60, seconds % 60)),
        Row::new("Shields", format!("{:.0}", results.shields.max(0.0))),
        Row::new("Energy", format!("{:.0}", results.energy)),
        Row::new("Deaths", results.deaths.to_string()),
        Row::new("Restores", results.restores.to_string()),
    ];
    if game.ships_on_offer().len() > 1 && !(is_last && results.outcome == Some(Outcome::Won)) {
        rows.push(Row::new("Next ship (Left, Right)", game.next_ship()));
    }
    rows.extend((!results.goals.is_empty()).then(|| Row::heading("Goals")));
    for (goal, is_complete) in &results.goals {
        rows.push(Row::new(&**goal, if *is_complete { "complete" } else { "not complete" }));
    }
    let mut page = Page::new(title, rows);
    page.footer = next.into();
    page
}
