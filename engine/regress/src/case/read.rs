//! Reads a case file: lines of `key = value`.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use adit_bytes::{Error, ErrorKind, FileKind, Parsed, Place, Result, text};
use adit_scene::Light;
use glam::vec3;

use super::{CULLS, Case, Cull, SHADINGS, Subject, Viewpoint};
use crate::compare::{Outliers, Tolerance};
use crate::picture::Picture;

const KEYS: [&str; 24] = [
    "version",
    "level",
    "select",
    "demo",
    "frame",
    "model",
    "image",
    "game",
    "mount",
    "start",
    "camera",
    "room",
    "fov",
    "size",
    "time",
    "cull",
    "shading",
    "multisample",
    "shield",
    "door",
    "light",
    "tolerance",
    "outliers",
    "perceptual",
];
const SWITCHES: [(&str, bool); 6] =
    [("yes", true), ("no", false), ("true", true), ("false", false), ("on", true), ("off", false)];

/// One line.
struct Setting<'a> {
    line: usize,
    key: String,
    value: &'a str,
}

/// The lines not yet used. What is left at the end was misspelt, or does not apply.
struct Settings<'a>(Vec<Setting<'a>>);

impl Case {
    /// Reads a case file. A key that is unknown, repeated or of no use to the subject is an error,
    /// since passing over it would test something else than its author meant.
    pub fn parse(bytes: &[u8]) -> Result<Parsed<Self>> {
        FileKind::expect_text(bytes, "a regression case")?;
        if bytes.len() > Self::MAX_FILE_SIZE {
            let cause = format!("a case has at most {} bytes", Self::MAX_FILE_SIZE);
            return Err(Error::new(ErrorKind::TooLarge, Place::Whole, cause));
        }
        let text = text::decode(bytes);
        let mut settings = Settings::split(&text)?;
        settings.check_version()?;
        settings.check_keys()?;
        let mut case = Self::new(settings.subject()?);
        case.description = description(&text);
        settings.fill(&mut case)?;
        match settings.0.first() {
            Some(unused) => Err(Error::on_line(unused.line, unused.why_unused())),
            None => Ok(Parsed { value: case, warnings: Vec::new() }),
        }
    }
}

fn description(text: &str) -> String {
    let lines = text::lines(text).map(|(_, line)| line.trim()).filter(|line| !line.is_empty());
    lines.map_while(|line| Some(line.strip_prefix('#')?.trim())).collect::<Vec<_>>().join("\n")
}

impl<'a> Settings<'a> {
    fn split(text: &'a str) -> Result<Self> {
        let lines = text::lines(text).map(|(number, line)| (number, line.trim()));
        let settings = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
        settings.map(|(number, line)| Setting::parse(number, line)).collect::<Result<_>>().map(Self)
    }

    fn check_version(&mut self) -> Result<()> {
        let Some(setting) = self.one("version")? else { return Ok(()) };
        let version = setting.number(1..=u32::MAX)?;
        if version <= Case::VERSION {
            return Ok(());
        }
        let cause = format!("this case is of version {version}, and needs a newer Adit");
        Err(Error::new(ErrorKind::Unsupported, Place::Line(setting.line), cause))
    }

    fn check_keys(&self) -> Result<()> {
        let Some(unknown) = self.0.iter().find(|setting| !KEYS.contains(&setting.key.as_str()))
        else {
            return Ok(());
        };
        let hint = text::suggestion(&unknown.key, KEYS);
        let cause =
            format!("{:?} is not a key; the keys are {}{hint}", unknown.key, KEYS.join(", "));
        Err(Error::on_line(unknown.line, cause))
    }

    fn all(&mut self, key: &str) -> Vec<Setting<'a>> {
        self.0.extract_if(.., |setting| setting.key == key).collect()
    }

    fn one(&mut self, key: &str) -> Result<Option<Setting<'a>>> {
        let mut found = self.all(key).into_iter();
        match (found.next(), found.next()) {
            (Some(first), Some(second)) => Err(Error::on_line(
                second.line,
                format!("{key} is already set on line {}", first.line),
            )),
            (first, _) => Ok(first),
        }
    }

    fn get<T>(&mut self, key: &str, read: impl Fn(&Setting<'a>) -> Result<T>) -> Result<Option<T>> {
        self.one(key)?.as_ref().map(read).transpose()
    }

    fn set<T>(
        &mut self,
        key: &str,
        field: &mut T,
        read: impl Fn(&Setting<'a>) -> Result<T>,
    ) -> Result<()> {
        if let Some(value) = self.get(key, read)? {
            *field = value;
        }
        Ok(())
    }

    fn subject(&mut self) -> Result<Subject> {
        Ok(if let Some(file) = self.get("demo", Setting::path)? {
            let frame = self.get("frame", Setting::index)?.unwrap_or(0);
            Subject::Demo { file, frame, level: self.get("level", Setting::path)? }
        } else if let Some(file) = self.get("model", Setting::path)? {
            Subject::Model(file)
        } else if let Some(file) = self.get("image", Setting::path)? {
            Subject::Image(file)
        } else {
            let select = self.get("select", |setting| Ok(setting.value.to_owned()))?;
            Subject::Level { file: self.get("level", Setting::path)?, select }
        })
    }

    fn fill(&mut self, case: &mut Case) -> Result<()> {
        case.game = self.get("game", Setting::path)?;
        case.mounts = self.all("mount").iter().map(Setting::path).collect::<Result<_>>()?;
        case.tolerance = self.tolerance()?;
        self.set("size", &mut case.size, Setting::size)?;
        self.set("multisample", &mut case.multisample, |setting| setting.choice(&SWITCHES))?;
        let is_level = matches!(case.subject, Subject::Level { .. });
        let is_model = matches!(case.subject, Subject::Model(_));
        let is_demo = matches!(case.subject, Subject::Demo { .. });
        if !is_demo {
            self.set("time", &mut case.time, |setting| {
                setting.numbers("seconds").map(|[time]| time)
            })?;
        }
        if is_level || is_model {
            case.viewpoint = self.viewpoint(is_level)?;
            self.set("fov", &mut case.field_of_view, |setting| setting.number(0.1..=170.0))?;
        }
        if is_level || is_demo {
            self.set("cull", &mut case.cull, |setting| {
                // The first name of `stored-boa`.
                setting
                    .choice(&[("stored-pvs", Cull::StoredPvs)])
                    .or_else(|_| setting.choice(&CULLS))
            })?;
            self.set("shading", &mut case.shading, |setting| setting.choice(&SHADINGS))?;
        }
        if is_level {
            case.doors = self.all("door").iter().map(Setting::door).collect::<Result<_>>()?;
            case.lights = self.all("light").iter().map(Setting::light).collect::<Result<_>>()?;
        }
        if is_model {
            self.set("shield", &mut case.shield, |setting| setting.choice(&SWITCHES))?;
        }
        Ok(())
    }

    fn viewpoint(&mut self, is_level: bool) -> Result<Option<Viewpoint>> {
        match self.get("camera", |setting| setting.numbers("X, Y, Z, HEADING, PITCH, BANK"))? {
            Some([x, y, z, heading, pitch, bank]) => {
                let room = if is_level { self.get("room", Setting::index)? } else { None };
                Ok(Some(Viewpoint::Camera {
                    position: vec3(x, y, z),
                    angles: [heading, pitch, bank],
                    room,
                }))
            }
            None if is_level => Ok(self.get("start", Setting::index)?.map(Viewpoint::Start)),
            None => Ok(None),
        }
    }

    fn tolerance(&mut self) -> Result<Tolerance> {
        let mut tolerance = Tolerance::default();
        self.set("tolerance", &mut tolerance.levels, Setting::levels)?;
        self.set("outliers", &mut tolerance.outliers, Setting::outliers)?;
        tolerance.perceptual = self.get("perceptual", |setting| setting.number(0.0..=1000.0))?;
        Ok(tolerance)
    }
}

impl<'a> Setting<'a> {
    fn parse(line: usize, text: &'a str) -> Result<Self> {
        let malformed = |cause| Error::on_line(line, cause);
        let (key, value) =
            text.split_once('=').ok_or_else(|| malformed("expected `key = value`"))?;
        let value = value.trim();
        let value = match value.strip_prefix('"').map(|quoted| quoted.split_once('"')) {
            Some(Some((value, rest))) if rest.is_empty() || rest.trim_start().starts_with('#') => {
                value
            }
            Some(_) => return Err(malformed("a value that starts with a quote must end with one")),
            None => without_comment(value),
        };
        if value.is_empty() {
            return Err(malformed("the value is missing"));
        }
        Ok(Self { line, key: key.trim().to_ascii_lowercase(), value })
    }

    fn why_unused(&self) -> String {
        let needs = match self.key.as_str() {
            "frame" => "needs a demo",
            "shield" => "needs a model",
            "room" => "needs a level and a camera",
            "start" => "needs a level, and no camera",
            "level" | "model" | "image" => "names a second thing to draw",
            _ => "does not apply to what this case draws",
        };
        format!("{} {needs}", self.key)
    }

    fn wants(&self, form: impl std::fmt::Display) -> Error {
        Error::on_line(self.line, format!("{} must be {form}, not {:?}", self.key, self.value))
    }

    /// Backslashes separate folders too, so that a case written on Windows runs anywhere.
    fn path(&self) -> Result<PathBuf> {
        // A verbatim Windows path means something else with slashes.
        Ok(if self.value.starts_with(r"\\?\") {
            self.value.into()
        } else {
            self.value.replace('\\', "/").into()
        })
    }

    fn number<T: FromStr + PartialOrd + std::fmt::Display>(
        &self,
        range: RangeInclusive<T>,
    ) -> Result<T> {
        let number = self.value.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| {
            self.wants(format_args!("a number from {} to {}", range.start(), range.end()))
        })
    }

    fn index(&self) -> Result<usize> {
        self.value.parse().map_err(|_| self.wants("a whole number from 0"))
    }

    fn list<T: FromStr, const COUNT: usize>(&self, separators: &[char]) -> Option<[T; COUNT]> {
        let items = self.value.split(separators).map(|item| item.trim().parse().ok());
        items.collect::<Option<Vec<T>>>()?.try_into().ok()
    }

    fn numbers<const COUNT: usize>(&self, form: &str) -> Result<[f32; COUNT]> {
        let finite = |numbers: &[f32; COUNT]| numbers.iter().all(|number| number.is_finite());
        self.list(&[',']).filter(finite).ok_or_else(|| self.wants(form))
    }

    fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(self.value));
        chosen.map(|(_, value)| *value).ok_or_else(|| {
            let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
            self.wants(format_args!("one of {}", names.join(", ")))
        })
    }

    fn size(&self) -> Result<[u32; 2]> {
        let size =
            self.list(&['x', 'X', '×']).filter(|&[width, height]| Picture::fits(width, height));
        size.ok_or_else(|| {
            self.wants(format_args!("WIDTHxHEIGHT, of 1 to {} pixels", Picture::MAX_PIXELS))
        })
    }

    fn levels(&self) -> Result<[u8; 3]> {
        let levels = self.list(&[',']).or_else(|| self.list(&[',']).map(|[all]| [all; 3]));
        levels.ok_or_else(|| {
            self.wants("a number from 0 to 255, or one each for red, green and blue")
        })
    }

    fn outliers(&self) -> Result<Outliers> {
        let outliers = match self.value.strip_suffix('%') {
            Some(share) => share
                .trim()
                .parse()
                .ok()
                .filter(|share| (0.0..=100.0).contains(share))
                .map(Outliers::Percent),
            None => self.value.parse().ok().map(Outliers::Pixels),
        };
        outliers.ok_or_else(|| self.wants("a number of pixels, or a share such as 0.1%"))
    }

    fn door(&self) -> Result<(usize, f32)> {
        let door = self.value.split_once(',').and_then(|(room, opening)| {
            let opening =
                opening.trim().parse().ok().filter(|opening| (0.0..=1.0).contains(opening))?;
            Some((room.trim().parse().ok()?, opening))
        });
        door.ok_or_else(|| self.wants("ROOM, OPENING (from 0 to 1)"))
    }

    fn light(&self) -> Result<Light> {
        const FORM: &str = "X, Y, Z, RADIUS (above 0), RED, GREEN, BLUE";
        match self.numbers(FORM)? {
            [x, y, z, radius, red, green, blue] if radius > 0.0 => {
                Ok(Light::new(vec3(x, y, z), radius, vec3(red, green, blue)))
            }
            _ => Err(self.wants(FORM)),
        }
    }
}

/// A comment after a value starts with a `#` that follows a space.
fn without_comment(value: &str) -> &str {
    let mut before = value.match_indices('#').map(|(at, _)| &value[..at]);
    before
        .find(|text| text.is_empty() || text.ends_with(char::is_whitespace))
        .unwrap_or(value)
        .trim_end()
}
