//! The keys of menus, which but for leaving are the same whatever the bindings.

use adit_window::{Event, Source};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MenuKey {
    Up,
    Down,
    Left,
    Right,
    Choose,
    /// Whatever is bound to leaving.
    Back,
}

const KEYS: [(MenuKey, [&str; 3]); 5] = [
    (MenuKey::Up, ["Up", "Pad dpup", "Wheel up"]),
    (MenuKey::Down, ["Down", "Pad dpdown", "Wheel down"]),
    (MenuKey::Left, ["Left", "Pad dpleft", "Stick hat left"]),
    (MenuKey::Right, ["Right", "Pad dpright", "Stick hat right"]),
    (MenuKey::Choose, ["Enter", "Keypad Enter", "Pad a"]),
];

impl MenuKey {
    pub(super) fn of(event: Event) -> Option<Self> {
        let (source, is_repeat) = match event {
            Event::Moved(source, 1.0) => (source, false),
            Event::Repeated(source) => (source, true),
            _ => return None,
        };
        let is_called = |name: &&str| Source::named(name) == Some(source);
        let (key, _) = KEYS.into_iter().find(|(_, names)| names.iter().any(is_called))?;
        (key != Self::Choose || !is_repeat).then_some(key)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_is_that_of_a_source() {
        for (key, names) in KEYS {
            let pressed = names.map(|name| Event::Moved(Source::named(name).expect(name), 1.0));
            assert_eq!(pressed.map(MenuKey::of), [Some(key); 3]);
        }
    }
}
