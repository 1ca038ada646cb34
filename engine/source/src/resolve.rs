//! Finding what a path or name stands for.

use std::path::Path;

use adit_bytes::FileKind;
use adit_bytes::text::suggestion;
use adit_data::{MISSION, MISSION_FILE};
use adit_vfs::{File, Installation, Mount, Package, PackagedLevel, names};

use crate::{Error, Mounts, Result, Source, Survey};

impl Mounts {
    /// Opens a `LEVEL`, or the built-in mission. Of several missions, the first is taken.
    pub fn open(&self, level: Option<&Path>) -> Result<Source> {
        let mut sources = self.open_all(level)?;
        if let [first, _, ..] = &sources[..] {
            log::info!(
                "using {first}, the first of {} missions; --level MISSION:LEVEL chooses another",
                sources.len()
            );
        }
        Ok(sources.swap_remove(0))
    }

    /// Opens each mission of a `LEVEL`: at least one. Those that cannot be opened are logged.
    pub fn open_all(&self, level: Option<&Path>) -> Result<Vec<Source>> {
        self.survey(level)?.usable()
    }

    /// Finds all that a `LEVEL` holds. A folder is searched to any depth.
    pub fn survey(&self, level: Option<&Path>) -> Result<Survey> {
        let Some(level) = level else { return self.survey_mount(&built_in()?) };
        match self.on_disk(level) {
            Some(path) if path.is_dir() => self.survey_mount(&Mount::open(path)?),
            Some(path) => self.open_file(&File::open(path)?),
            None => self.open_name(&bare_name(level)?),
        }
    }

    /// Finds the mission that a demo names: among the mounts, `beside` the demo, among the game's
    /// missions, or built in. A level file called like the mission will do as well.
    pub fn find_mission(&self, name: &str, beside: Option<&Path>) -> Result<Source> {
        let (name, stem) = (names::bare(name), names::stem(name));
        let beside = beside.and_then(|folder| Mount::open(folder.join(".")).ok());
        let near = |name: &str| beside.as_ref()?.find(name);
        let vfs = self.vfs();
        let loose = |name: &str| vfs.find(name).or_else(|| near(name));
        let is_called = |package: &&Package| names::same(package.mount().name(), name);
        let mounted = self.added.iter().rfind(is_called).map(|package| package.mount().clone());
        let (description, level) = (format!("{stem}.msn"), format!("{stem}.d3l"));
        let files = [loose(name), loose(&description), self.installed(name), loose(&level)];
        let ours = names::same(name, MISSION_FILE).then(|| self.survey_mount(&built_in()?));
        let attempts = (mounted.iter().map(|mount| self.survey_mount(mount)))
            .chain(files.iter().flatten().map(|file| self.open_file(file)))
            .chain(ours);
        let mut first_error = None;
        for attempt in attempts {
            match attempt.and_then(Survey::usable) {
                Ok(mut sources) => return Ok(sources.swap_remove(0)),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        let absent = format!("the mission {name} is not among the mounts or beside the demo");
        Err(first_error.unwrap_or(Error::NotFound(absent)))
    }

    /// A file on disk, or else among the mounts, the game's missions or the built-in mission's files.
    pub fn find_file(&self, path: &Path) -> Result<File> {
        if let Some(path) = self.on_disk(path) {
            return Ok(File::open(path)?);
        }
        let name = bare_name(path)?;
        let found = self.vfs().find(&name).or_else(|| self.installed(&name));
        found.or_else(|| built_in().ok()?.find(&name)).ok_or_else(|| self.not_found(&name))
    }

    /// An archive on disk, or else among the mounts or the game's missions, or the built-in one.
    pub fn find_archive(&self, path: &Path) -> Result<Mount> {
        if path.as_os_str().eq_ignore_ascii_case(MISSION_FILE) {
            return self.find_file(path).map_or_else(|_| built_in(), |f| Ok(Mount::from_file(&f)?));
        }
        Ok(Mount::from_file(&self.find_file(path)?)?)
    }

    fn installed(&self, name: &str) -> Option<File> {
        self.game.as_ref()?.mission(name).cloned()
    }

    fn open_name(&self, name: &str) -> Result<Survey> {
        let (vfs, level_name) = (self.vfs(), format!("{name}.d3l"));
        let file = vfs.find(name).or_else(|| self.installed(name));
        let file = file.or_else(|| vfs.find(&level_name));
        if let Some(file) = file.or_else(|| vfs.find(&format!("{name}.mn3"))) {
            return self.open_file(&file);
        }
        let installed = self.game.iter().flat_map(Installation::missions);
        let mut missions = (self.added.iter().map(|package| package.mount().clone()))
            .chain(installed.filter_map(|file| Mount::from_file(file).ok()))
            .chain(std::iter::once_with(built_in).flatten());
        let found = missions.find_map(|mission| {
            if names::same(mission.name(), name) {
                return Some(self.survey_mount(&mission));
            }
            mission.find(name).or_else(|| mission.find(&level_name)).map(|f| self.open_file(&f))
        });
        found.ok_or_else(|| self.not_found(name))?
    }

    fn open_file(&self, file: &File) -> Result<Survey> {
        let path = file.path().or(file.mount().path());
        let head = file.head(FileKind::HEAD_SIZE)?;
        let is_level = match FileKind::of(&head) {
            FileKind::Hog2 | FileKind::Zip => return self.survey_mount(&Mount::from_file(file)?),
            FileKind::Level => true,
            _ if names::has_extension(file.name(), "d3l") => true,
            _ if names::has_extension(file.name(), "msn") => false,
            _ => {
                let mismatch = FileKind::mismatch(&head, "a Descent 3 level or mission");
                return Err(Error::Unusable(format!("{file}: {mismatch}")));
            }
        };
        let holder = self.holder_of(file);
        if !is_level {
            let mut survey = Survey::default();
            self.add_package(&mut survey, Package::described_in(holder, file), path);
            return Ok(survey);
        }
        let package = Package::around(holder, file.name());
        let levels = package.mission().map_or(&[][..], |mission| &mission.levels);
        let listed = levels.iter().find(|level| names::same(&level.file, file.name()));
        let single = PackagedLevel::new(listed.map_or(1, |level| level.number), file.clone());
        Ok(Survey::of(self.source(package, Some(single), path)))
    }

    fn not_found(&self, name: &str) -> Error {
        let vfs = self.vfs();
        let (here, ours) = (Mount::open(".").ok(), built_in().ok());
        let mounts = here.iter().chain(vfs.mounts()).chain(&ours);
        let installed = self.game.iter().flat_map(Installation::missions).cloned();
        let files = mounts.flat_map(Mount::files).chain(installed);
        let spelt = |file: File| {
            if name.contains('.') { file.name() } else { names::stem(file.name()) }.to_owned()
        };
        let hint = suggestion(name, files.map(spelt).filter(|other| !names::same(other, name)));
        Error::NotFound(format!(
            "cannot read {name}: no such file, on disk or among the mounted files{hint}"
        ))
    }

    /// The mount in which `file` has its neighbours.
    pub(crate) fn holder_of(&self, file: &File) -> Mount {
        let own = file.mount();
        let folder = own.path().filter(|_| own.is_folder() && !self.vfs().mounts().contains(own));
        let folder = folder.map(|path| if path == Path::new("") { Path::new(".") } else { path });
        folder.and_then(|path| Mount::open(path).ok()).unwrap_or_else(|| own.clone())
    }
}

pub(crate) fn built_in() -> Result<Mount> {
    Ok(Mount::from_bytes(MISSION_FILE, MISSION)?)
}

/// A path that is not on disk can only be a mounted file if it is a bare name.
fn bare_name(path: &Path) -> Result<String> {
    let name = path.to_string_lossy();
    if names::bare(&name) != name {
        let folder = path.parent().and_then(|folder| Mount::open(folder).ok());
        let near = folder.iter().flat_map(Mount::files).map(|file| file.name().to_owned());
        let hint = suggestion(names::bare(&name), near);
        return Err(Error::NotFound(format!("cannot read {name}: no such file or folder{hint}")));
    }
    Ok(name.into_owned())
}
