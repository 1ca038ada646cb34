//! The bindings file: lines of `action = source, source`.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use adit_bytes::{Error, ErrorKind, FileKind, Parsed, Place, Result, Warning, text};

use crate::{Action, Group, Source};

const VERSION: u32 = 1;

/// Which sources do what, and how strongly.
#[derive(Clone, Debug, PartialEq)]
pub struct Bindings {
    sources: BTreeMap<Action, Vec<Source>>,
    pub(super) mouse_speed: f32,
    pub(super) key_ramp: f32,
    pub(super) dead_zone: f32,
}

fn parse_sources(list: &str) -> std::result::Result<Vec<Source>, String> {
    let mut sources = Vec::new();
    for name in list.trim().split_terminator(',').map(str::trim) {
        if name.is_empty() {
            return Err("a comma has no name before it; the comma key is called `Comma`".into());
        }
        let source = Source::named(name)
            .ok_or_else(|| format!("no key, button or axis is called `{name}`"))?;
        if !sources.contains(&source) {
            sources.push(source);
        }
    }
    Ok(sources)
}

impl Default for Bindings {
    /// The game's own keys, and ours for what the game lacks.
    fn default() -> Self {
        let of =
            |action: Action| parse_sources(action.defaults()).expect("the defaults have names");
        let sources = Action::ALL.iter().map(|&action| (action, of(action))).collect();
        Self { sources, mouse_speed: 1.0, key_ramp: 0.35, dead_zone: 0.15 }
    }
}

impl Bindings {
    /// The most bytes that a file may have.
    pub const MAX_FILE_SIZE: usize = 1 << 20;

    /// Reads a bindings file. Actions that it leaves out keep their defaults, less the sources
    /// that it gives to an action of the same situation.
    pub fn parse(bytes: &[u8]) -> Result<Parsed<Self>> {
        if bytes.len() > Self::MAX_FILE_SIZE {
            return Err(Error::new(
                ErrorKind::TooLarge,
                Place::Whole,
                "it is too large for bindings",
            ));
        }
        FileKind::expect_text(bytes, "a bindings file")?;
        let (mut bindings, mut given, mut warnings) =
            (Self::default(), BTreeMap::new(), Vec::new());
        for (number, line) in text::lines(&text::decode(bytes)) {
            let line = line.split('#').next().unwrap_or_default().trim();
            let Some((name, value)) = line.split_once('=') else {
                if line.is_empty() {
                    continue;
                }
                return Err(Error::on_line(number, "expected an action, `=` and its keys"));
            };
            let name = name.trim().to_ascii_lowercase().replace([' ', '_'], "-");
            let fail = |cause| Error::on_line(number, cause);
            if let Some(&action) = Action::ALL.iter().find(|action| action.name() == name) {
                if given.insert(action, parse_sources(value).map_err(fail)?).is_some() {
                    let message =
                        format!("this replaces an earlier `{name}`; list all its keys on one line");
                    warnings.push(Warning::new(Place::Line(number), message));
                }
            } else if !bindings.set(&name, value.trim()).map_err(fail)? {
                // It may come from a later release.
                let hint = text::suggestion(&name, Action::ALL.iter().map(|action| action.name()));
                let message = format!("there is no action `{name}`; the line is ignored{hint}");
                warnings.push(Warning::new(Place::Line(number), message));
            }
        }
        bindings.rebind(given);
        Ok(Parsed { value: bindings, warnings })
    }

    /// Sets a number, and says whether `name` is one.
    fn set(&mut self, name: &str, value: &str) -> std::result::Result<bool, String> {
        let (number, most) = match name {
            "version" if value.parse() == Ok(VERSION) => return Ok(true),
            "version" => return Err(format!("this release reads version {VERSION}, not {value}")),
            "mouse-speed" => (&mut self.mouse_speed, 100.0),
            "key-ramp" => (&mut self.key_ramp, 10.0),
            "dead-zone" => (&mut self.dead_zone, 0.9),
            _ => return Ok(false),
        };
        let parsed = value.parse().ok().filter(|number| (0.0..=most).contains(number));
        *number = parsed.ok_or_else(|| format!("{name} must be a number from 0 to {most}"))?;
        Ok(true)
    }

    fn rebind(&mut self, given: BTreeMap<Action, Vec<Source>>) {
        for (&action, taken) in &given {
            // A demo's keys may double as others: they give way while the camera flies.
            let in_demo = |action: Action| action.group() == Group::Demo;
            let everywhere = |action: Action| action.group() == Group::View;
            for (&other, sources) in &mut self.sources {
                if in_demo(action) == in_demo(other) || everywhere(action) || everywhere(other) {
                    sources.retain(|source| !taken.contains(source));
                }
            }
        }
        self.sources.extend(given);
    }

    /// What is bound to an action.
    pub fn sources(&self, action: Action) -> &[Source] {
        &self.sources[&action]
    }

    pub(super) fn actions(&self, source: Source) -> impl Iterator<Item = Action> {
        self.sources
            .iter()
            .filter(move |(_, bound)| bound.contains(&source))
            .map(|(action, _)| *action)
    }
}

/// The text of a bindings file that lists everything.
impl Display for Bindings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "# Adit's bindings. Lines that are left out keep their defaults.")?;
        writeln!(f, "version = {VERSION}")?;
        writeln!(f, "mouse-speed = {}", self.mouse_speed)?;
        writeln!(
            f,
            "key-ramp = {}  # seconds until a held key has its full effect",
            self.key_ramp
        )?;
        writeln!(
            f,
            "dead-zone = {}  # the share of a stick's travel that is ignored",
            self.dead_zone
        )?;
        for group in Group::ALL {
            writeln!(f, "\n# {}", group.title())?;
            for action in group.actions() {
                let names: Vec<_> = self.sources(action).iter().map(Source::to_string).collect();
                writeln!(f, "{} = {}", action.name(), names.join(", "))?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_printed_defaults_read_back_however_they_are_saved() {
        let text = Bindings::default().to_string();
        let reshaped = format!("\u{FEFF}{}", text.to_uppercase().replace('\n', " \r\n\t"));
        for file in [text, reshaped] {
            let parsed = Bindings::parse(file.as_bytes()).unwrap();
            assert_eq!((parsed.value, parsed.warnings), (Bindings::default(), vec![]));
        }
    }

    #[test]
    fn a_rebound_key_loses_its_old_meaning() {
        let bindings = Bindings::parse(b"forward = W\nslide-left = A\nreverse = S, Space\nhelp =")
            .unwrap()
            .value;
        let actions = |name| bindings.actions(Source::named(name).unwrap()).collect::<Vec<_>>();
        assert_eq!(actions("S"), [Action::Reverse]);
        assert_eq!(actions("Space"), [Action::Reverse, Action::PlayOrPause]);
        assert_eq!(actions("F1"), []);
    }

    #[test]
    fn keys_may_be_called_as_on_their_caps() {
        let read = |keys: &str| Bindings::parse(format!("help = {keys}").as_bytes()).unwrap().value;
        assert_eq!(
            read("Esc, Page Up, PgDn, Del, Print Screen, Left Control, Numpad 8"),
            read("Escape, PageUp, PageDown, Delete, PrintScreen, Left Ctrl, Keypad 8")
        );
    }

    #[test]
    fn mistakes_are_named_with_their_line() {
        let error = |text: &str| Bindings::parse(text.as_bytes()).unwrap_err().to_string();
        assert_eq!(error("\nforward = Wq"), "line 2: no key, button or axis is called `Wq`");
        assert_eq!(error("dead-zone = nan"), "line 1: dead-zone must be a number from 0 to 0.9");
        assert!(error("step-back = ,").contains("`Comma`"));
        assert!(error("step-back = B, ,").contains("`Comma`"));
        assert_eq!(Bindings::parse(b"forward = W,\nforward = Up").unwrap().warnings.len(), 1);
        assert!(error("version = 2").contains("reads version 1"));
        assert_eq!(Bindings::parse(b"flare = F").unwrap().warnings.len(), 1);
    }

    #[test]
    fn damaged_files_are_refused_or_read_without_a_panic() {
        let text = Bindings::default().to_string();
        let read = adit_testkit::damaged(text.as_bytes(), 1, 300)
            .filter(|file| Bindings::parse(file).is_ok());
        assert!((1..300).contains(&read.count()));
    }
}
