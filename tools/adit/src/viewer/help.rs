//! The help overlay: the keys as they are bound now.

use adit_game::hud::panel;
use adit_scene::{Anchor, Overlay};
use adit_window::{Action, Bindings, Group};
use glam::Vec2;

const LARGEST_TEXT: f32 = 15.0;
/// The share of the window that the text may fill.
const FILL: f32 = 0.9;
const KEYS_SHOWN: usize = 2;

fn keys(bindings: &Bindings, action: Action) -> String {
    let sources = bindings.sources(action);
    let has_keys = sources.iter().any(|source| source.is_key_or_click());
    let shown = sources.iter().filter(|source| source.is_key_or_click() || !has_keys);
    // Of two keys with one name, such as the two Ctrl keys, the first will do.
    let shown = shown
        .map(ToString::to_string)
        .filter(|name| !name.starts_with("Right ") || sources.len() == 1);
    shown.take(KEYS_SHOWN).collect::<Vec<_>>().join(", ")
}

/// How to get help, for the first seconds.
pub(super) fn hint(bindings: &Bindings) -> Option<String> {
    bindings.sources(Action::Help).first().map(|key| format!("{key} shows the keys"))
}

fn section(bindings: &Bindings, group: Group) -> Vec<String> {
    let rows =
        group.actions().map(|action| format!("{:<20}{}", action.text(), keys(bindings, action)));
    [group.title().to_uppercase()].into_iter().chain(rows).chain([String::new()]).collect()
}

fn text(bindings: &Bindings, group: Group) -> String {
    let left = [section(bindings, Group::Flight), section(bindings, Group::View)].concat();
    let advice = ["To rebind, edit what this prints:", "  adit play --print-bindings"];
    let right = [section(bindings, group), advice.map(String::from).to_vec()].concat();
    let width = left.iter().map(|line| line.chars().count()).max().unwrap_or(0);
    let cell = |column: &[String], row: usize| column.get(row).cloned().unwrap_or_default();
    (0..left.len().max(right.len()))
        .map(|row| format!("{:<width$}   {}\n", cell(&left, row), cell(&right, row)))
        .collect::<String>()
        .trim_end()
        .to_owned()
}

/// The help for play or for a demo, small enough for a window of `size`.
pub(super) fn overlay(
    bindings: &Bindings,
    group: Group,
    [width, height]: [u32; 2],
) -> [Overlay; 2] {
    let text = text(bindings, group);
    let room = Vec2::new(width as f32 / height.max(1) as f32, 1.0) * Overlay::HEIGHT * FILL;
    let size = (room / Overlay::text_extent(&text, 1.0)).min_element().min(LARGEST_TEXT);
    panel(Anchor::Center, Vec2::ZERO, size, text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn help_lists_every_action_that_applies_with_its_present_keys() {
        let bindings = Bindings::parse(b"forward = W").unwrap().value;
        for group in [Group::Play, Group::Demo] {
            let text = text(&bindings, group);
            let mut actions =
                [Group::Flight, group, Group::View].into_iter().flat_map(Group::actions);
            assert!(actions.all(|action| text.contains(action.text())), "{text}");
            assert!(text.contains("Forward             W "));
        }
    }
}
