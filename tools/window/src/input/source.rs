//! The keys, buttons and axes that can be bound, and their names.

use std::fmt::{self, Display};

use sdl2::controller::{Axis, Button};
use sdl2::keyboard::Scancode;
use sdl2::mouse::MouseButton;

/// In the order of SDL's bits for them.
pub(crate) const HAT_DIRECTIONS: [&str; 4] = ["up", "right", "down", "left"];
const MOUSE_BUTTONS: [MouseButton; 5] =
    [MouseButton::Left, MouseButton::Right, MouseButton::Middle, MouseButton::X1, MouseButton::X2];
const POINTER: [(Pointer, &str); 4] = [
    (Pointer::Left, "left"),
    (Pointer::Right, "right"),
    (Pointer::Up, "up"),
    (Pointer::Down, "down"),
];
/// Keys whose own names would be punctuation in the bindings file, or differ between systems.
const KEY_NAMES: [(Scancode, &str); 6] = [
    (Scancode::Comma, "Comma"),
    (Scancode::KpComma, "Keypad Comma"),
    (Scancode::NonUsHash, "Hash"),
    (Scancode::Return, "Enter"),
    (Scancode::LAlt, "Left Alt"),
    (Scancode::RAlt, "Right Alt"),
];
/// Other names that are read, as keyboards and the manual print them.
const KEY_CAPS: [(Scancode, &str); 7] = [
    (Scancode::Escape, "Esc"),
    (Scancode::PageUp, "PgUp"),
    (Scancode::PageDown, "PgDn"),
    (Scancode::Insert, "Ins"),
    (Scancode::Delete, "Del"),
    (Scancode::LCtrl, "Left Control"),
    (Scancode::RCtrl, "Right Control"),
];

/// A key, a button, or one direction of an axis. Keys go by their place on a US keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Source(pub(crate) Control);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pointer {
    Left,
    Right,
    Up,
    Down,
}

/// Each `bool` says whether it is the positive direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Control {
    Key(Scancode),
    MouseButton(MouseButton),
    Wheel(bool),
    Pointer(Pointer),
    PadButton(Button),
    PadAxis(Axis, bool),
    StickButton(u8),
    StickAxis(u8, bool),
    StickHat(u8),
}

impl Source {
    /// The source with this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.split_whitespace().collect::<Vec<_>>().join(" ").to_ascii_lowercase();
        let control = match name.split_once(' ').unwrap_or_default() {
            ("mouse", part) => mouse(part),
            ("wheel", way @ ("up" | "down")) => Some(Control::Wheel(way == "up")),
            ("pad", part) => pad(part),
            ("stick", part) => stick(part),
            ("numpad", part) => key(&format!("keypad {part}")),
            _ => key(&name),
        };
        control.map(Self)
    }

    /// Whether it is on the keyboard or a mouse button, which a short list of bindings shows.
    pub fn is_key_or_click(self) -> bool {
        matches!(self.0, Control::Key(_) | Control::MouseButton(_))
    }

    pub(crate) fn is_axis(self) -> bool {
        matches!(self.0, Control::PadAxis(..) | Control::StickAxis(..))
    }

    pub(crate) fn is_pointer(self) -> bool {
        matches!(self.0, Control::Pointer(_))
    }

    /// With the mouse's up and down swapped.
    pub(crate) fn upside_down(self) -> Self {
        match self.0 {
            Control::Pointer(Pointer::Up) => Self(Control::Pointer(Pointer::Down)),
            Control::Pointer(Pointer::Down) => Self(Control::Pointer(Pointer::Up)),
            _ => self,
        }
    }
}

/// A number counted from 1, as an index.
fn index(number: &str) -> Option<u8> {
    number.parse::<u8>().ok()?.checked_sub(1)
}

fn signed(name: &str) -> Option<(&str, bool)> {
    let positive = name.strip_suffix('+').map(|name| (name, true));
    positive.or_else(|| Some((name.strip_suffix('-')?, false)))
}

fn key(name: &str) -> Option<Control> {
    let ours = KEY_NAMES.iter().chain(&KEY_CAPS).find(|(_, ours)| ours.eq_ignore_ascii_case(name));
    // SDL writes `PageUp` and `CapsLock` as one word.
    let sdl = || Scancode::from_name(name).or_else(|| Scancode::from_name(&name.replace(' ', "")));
    ours.map(|(key, _)| *key).or_else(sdl).map(Control::Key)
}

fn mouse(part: &str) -> Option<Control> {
    match POINTER.iter().find(|(_, name)| *name == part) {
        Some((way, _)) => Some(Control::Pointer(*way)),
        None => MOUSE_BUTTONS.get(usize::from(index(part)?)).copied().map(Control::MouseButton),
    }
}

fn pad(part: &str) -> Option<Control> {
    let (name, positive) = signed(part).unwrap_or((part, true));
    // SDL itself would take a sign before the name, and ignore it.
    let axis = Axis::from_string(name).filter(|_| !name.starts_with(['+', '-']));
    let axis = axis.map(|axis| Control::PadAxis(axis, positive));
    axis.or_else(|| Button::from_string(part).map(Control::PadButton))
}

fn stick(part: &str) -> Option<Control> {
    match part.split_once(' ')? {
        ("button", number) => index(number).map(Control::StickButton),
        ("axis", axis) => signed(axis).and_then(|(n, up)| Some(Control::StickAxis(index(n)?, up))),
        ("hat", way) => (0..)
            .zip(HAT_DIRECTIONS)
            .find(|(_, name)| *name == way)
            .map(|(n, _)| Control::StickHat(n)),
        _ => None,
    }
}

impl Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = |positive| if positive { '+' } else { '-' };
        match self.0 {
            Control::Key(key) => {
                let renamed = KEY_NAMES.iter().find(|(known, _)| *known == key);
                f.write_str(renamed.map_or_else(|| key.name(), |(_, name)| name))
            }
            Control::MouseButton(button) => {
                let place = MOUSE_BUTTONS.iter().position(|known| *known == button);
                write!(f, "Mouse {}", place.map_or(0, |place| place + 1))
            }
            Control::Wheel(up) => write!(f, "Wheel {}", if up { "up" } else { "down" }),
            Control::Pointer(way) => write!(f, "Mouse {}", POINTER[way as usize].1),
            Control::PadButton(button) => write!(f, "Pad {}", button.string()),
            Control::PadAxis(axis, positive) => {
                write!(f, "Pad {}{}", axis.string(), sign(positive))
            }
            Control::StickButton(index) => write!(f, "Stick button {}", u16::from(index) + 1),
            Control::StickAxis(index, positive) => {
                write!(f, "Stick axis {}{}", u16::from(index) + 1, sign(positive))
            }
            Control::StickHat(way) => write!(f, "Stick hat {}", HAT_DIRECTIONS[usize::from(way)]),
        }
    }
}
