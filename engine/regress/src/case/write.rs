//! Writes a case file.

use std::fmt::Display;
use std::path::Path;

use adit_bytes::{Error, ErrorKind, Place, Result, text};

use super::{CULLS, Case, SHADINGS, Subject, Viewpoint};
use crate::compare::Outliers;

struct Lines(String);

impl Case {
    /// The text of its file. Size and tolerance are always spelt out, to be adjusted; other
    /// settings only where they differ from the default. A case that would not read back is an error.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let comments = text::lines(&self.description)
            .map(|(_, line)| format!("# {}\n", text::printable(line)));
        let mut lines = Lines(comments.collect());
        lines.add("version", Self::VERSION);
        lines.subject(&self.subject)?;
        lines.paths("game", &self.game)?;
        lines.paths("mount", &self.mounts)?;
        lines.view(self);
        let [red, green, blue] = self.tolerance.levels;
        let alike = red == green && green == blue;
        lines.list("tolerance", &self.tolerance.levels[..if alike { 1 } else { 3 }]);
        match self.tolerance.outliers {
            Outliers::Pixels(count) => lines.add("outliers", count),
            Outliers::Percent(share) => lines.add("outliers", format_args!("{share}%")),
        }
        lines.changed("perceptual", self.tolerance.perceptual);
        let _read_back = Self::parse(lines.0.as_bytes())?;
        Ok(lines.0.into_bytes())
    }
}

fn name_of<T: PartialEq + Default>(value: T, names: &[(&'static str, T)]) -> Option<&'static str> {
    names.iter().find(|(_, named)| *named == value && value != T::default()).map(|(name, _)| *name)
}

impl Lines {
    fn add(&mut self, key: &str, value: impl Display) {
        self.0 += &format!("{key} = {value}\n");
    }

    fn changed(&mut self, key: &str, value: Option<impl Display>) {
        if let Some(value) = value {
            self.add(key, value);
        }
    }

    fn list(&mut self, key: &str, values: &[impl ToString]) {
        self.add(key, values.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "));
    }

    fn text(&mut self, key: &str, value: &str) -> Result<()> {
        if value.contains('"') || text::printable(value) != value {
            return Err(unnameable(value));
        }
        let quote = if value.contains('#') || value.trim() != value { "\"" } else { "" };
        self.add(key, format_args!("{quote}{value}{quote}"));
        Ok(())
    }

    fn paths(
        &mut self,
        key: &str,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<()> {
        paths.into_iter().try_for_each(|path| {
            let path = path.as_ref();
            let name = path.to_str().ok_or_else(|| unnameable(&path.to_string_lossy()))?;
            if path.is_absolute() && cfg!(windows) {
                return self.text(key, name);
            }
            let name = name.replace(std::path::MAIN_SEPARATOR, "/");
            if name.contains('\\') { Err(unnameable(&name)) } else { self.text(key, &name) }
        })
    }

    fn subject(&mut self, subject: &Subject) -> Result<()> {
        match subject {
            Subject::Level { file, select } => {
                self.paths("level", file)?;
                select.iter().try_for_each(|select| self.text("select", select))
            }
            Subject::Demo { file, frame, level } => {
                self.paths("demo", [file])?;
                self.add("frame", frame);
                self.paths("level", level)
            }
            Subject::Model(file) => self.paths("model", [file]),
            Subject::Image(file) => self.paths("image", [file]),
        }
    }

    fn view(&mut self, case: &Case) {
        let usual = Case::default();
        match case.viewpoint {
            Some(Viewpoint::Start(start)) => self.add("start", start),
            Some(Viewpoint::Camera { position, angles, room }) => {
                // Adding 0 turns -0 into 0.
                self.list(
                    "camera",
                    [position.to_array(), angles]
                        .map(|three| three.map(|number| number + 0.0))
                        .as_flattened(),
                );
                self.changed("room", room);
            }
            None => {}
        }
        self.changed("fov", Some(case.field_of_view).filter(|&fov| fov != usual.field_of_view));
        self.changed("time", Some(case.time).filter(|&time| time != usual.time));
        self.changed("cull", name_of(case.cull, &CULLS));
        self.changed("shading", name_of(case.shading, &SHADINGS));
        self.changed("multisample", case.multisample.then_some("yes"));
        self.changed("shield", case.shield.then_some("yes"));
        for (room, opening) in &case.doors {
            self.add("door", format_args!("{room}, {opening}"));
        }
        for light in &case.lights {
            self.list(
                "light",
                &[&light.position.to_array()[..], &[light.radius], &light.color.to_array()]
                    .concat(),
            );
        }
        self.add("size", format_args!("{}x{}", case.size[0], case.size[1]));
    }
}

fn unnameable(name: &str) -> Error {
    let cause =
        format!("a case cannot name {name:?}: it is not plain text, or holds a quote or backslash");
    Error::new(ErrorKind::Unsupported, Place::Whole, cause)
}
