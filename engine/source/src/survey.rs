//! Every mission and level that a path holds. All commands find their input this way.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use adit_vfs::{File, Mount, Package, PackagedLevel, names};

use crate::{Error, Mounts, Result, Source};

/// All that a `LEVEL` holds. A part that is of no use does not hide the others.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Survey {
    /// The missions and levels.
    pub sources: Vec<Source>,
    /// Missions that have a description, but none of its levels.
    pub hollow: Vec<Package>,
    /// Why other parts could not be opened.
    pub failures: Vec<Error>,
}

impl Survey {
    pub(crate) fn of(source: Source) -> Self {
        Self { sources: vec![source], ..Self::default() }
    }

    /// The sources, and why each other part cannot be used. With no source, the first reason.
    pub fn split(self) -> Result<(Vec<Source>, Vec<Error>)> {
        let Self { sources, hollow, mut failures } = self;
        failures.extend(hollow.iter().map(no_levels));
        match (sources.is_empty(), failures.is_empty()) {
            (true, false) => Err(failures.remove(0)),
            (true, true) => Err(Error::Unusable("no levels were found".into())),
            _ => Ok((sources, failures)),
        }
    }

    /// The sources, of which there is at least one. What cannot be used is logged.
    pub(crate) fn usable(self) -> Result<Vec<Source>> {
        let (sources, failures) = self.split()?;
        failures.iter().for_each(|failure| log::warn!("{failure}; it is passed over"));
        Ok(sources)
    }

    fn is_empty(&self) -> bool {
        self.sources.is_empty() && self.hollow.is_empty() && self.failures.is_empty()
    }
}

pub(crate) fn no_levels(package: &Package) -> Error {
    let why = package.faults().last().map(|fault| format!(" ({})", fault.warning));
    Error::Unusable(format!("{} holds no levels{}", package.mount(), why.unwrap_or_default()))
}

fn with_extension<'a>(mount: &'a Mount, extensions: &'a [&str]) -> impl Iterator<Item = File> {
    mount.files().filter(|file| extensions.iter().any(|it| names::has_extension(file.name(), it)))
}

/// The archives in a zip that are not looked into.
fn packed_again(zip: &Mount) -> Option<String> {
    let inner = with_extension(zip, &["zip", "rar", "7z"]).filter(|_| zip.is_zip());
    let names: Vec<_> = inner.take(3).map(|file| file.name().to_owned()).collect();
    (!names.is_empty())
        .then(|| format!("{zip} holds further archives ({}); unpack it first", names.join(", ")))
}

impl Mounts {
    /// An archive, or a folder and all below it.
    pub(crate) fn survey_mount(&self, mount: &Mount) -> Result<Survey> {
        let mut survey = Survey::default();
        match mount.path().filter(|_| mount.is_folder()) {
            Some(folder) => self.add_tree(&mut survey, folder),
            None => self.add_archive(&mut survey, mount)?,
        }
        match packed_again(mount) {
            Some(hint) if survey.is_empty() => return Err(Error::Unusable(hint)),
            Some(hint) => log::warn!("{hint}"),
            None if survey.is_empty() => {
                return Err(Error::Unusable(format!("{mount} holds no levels or missions")));
            }
            None => {}
        }
        Ok(survey)
    }

    /// Names that start with a dot are passed over, and links to folders are not followed.
    fn add_tree(&self, survey: &mut Survey, top: &Path) {
        let mut waiting = vec![top.to_owned()];
        while let Some(folder) = waiting.pop() {
            let mount = match Mount::open(&folder) {
                Ok(mount) => mount,
                Err(error) => {
                    survey.failures.push(error.into());
                    continue;
                }
            };
            self.add_loose(survey, &mount);
            let entries = folder.read_dir().into_iter().flatten().flatten();
            let shown = entries.filter(|it| !it.file_name().as_encoded_bytes().starts_with(b"."));
            let mut paths: Vec<PathBuf> = shown.map(|entry| entry.path()).collect();
            paths.sort();
            for path in &paths {
                let is = |extension| names::has_extension(&path.to_string_lossy(), extension);
                let is_dangling_level = is("d3l") && !path.exists();
                if (["mn3", "hog", "zip"].into_iter().any(is) && !path.is_dir())
                    || is_dangling_level
                {
                    let archive = Mount::open(path).map_err(Error::from);
                    let added = archive.and_then(|archive| {
                        packed_again(&archive).inspect(|hint| log::warn!("{hint}"));
                        self.add_archive(survey, &archive)
                    });
                    survey.failures.extend(added.err());
                }
            }
            waiting
                .extend(paths.into_iter().rev().filter(|path| path.is_dir() && !path.is_symlink()));
        }
    }

    fn add_archive(&self, survey: &mut Survey, archive: &Mount) -> Result<()> {
        if !archive.is_zip() {
            self.add_package(survey, Package::open(archive.clone()), archive.path());
            return Ok(());
        }
        for inner in archive.inner_archives()? {
            match inner {
                Ok(inner) => self.add_package(survey, Package::open(inner), archive.path()),
                Err(error) => survey.failures.push(error.into()),
            }
        }
        let mut levels = HashSet::new();
        if with_extension(archive, &["d3l"]).all(|file| levels.insert(names::fold(file.name()))) {
            // A description that only accompanies an archive is no mission of its own.
            if !levels.is_empty() {
                self.add_loose(survey, archive);
            }
        } else {
            archive.zip_folders().iter().for_each(|folder| self.add_loose(survey, folder));
        }
        Ok(())
    }

    /// Unpacked files are one mission, unless they have several descriptions or tables.
    fn add_loose(&self, survey: &mut Survey, mount: &Mount) {
        let shown =
            |extension| with_extension(mount, extension).filter(|it| !it.name().starts_with('.'));
        let descriptions: Vec<File> = shown(&["msn"]).collect();
        let is_one =
            descriptions.len() == 1 || descriptions.is_empty() && shown(&["gam"]).count() < 2;
        if is_one && shown(&["d3l"]).count() == with_extension(mount, &["d3l"]).count() {
            return self.add_package(survey, Package::open(mount.clone()), mount.path());
        }
        let mut listed = HashSet::new();
        for description in &descriptions {
            let package = Package::described_in(mount.clone(), description);
            listed.extend(package.levels().iter().map(|level| level.file.name().to_owned()));
            self.add_package(survey, package, mount.path());
        }
        for file in shown(&["d3l"]).filter(|file| !listed.contains(file.name())) {
            let package = Package::around(mount.clone(), file.name());
            survey.sources.push(self.source(
                package,
                Some(PackagedLevel::new(1, file)),
                mount.path(),
            ));
        }
    }

    pub(crate) fn add_package(&self, survey: &mut Survey, package: Package, path: Option<&Path>) {
        let source = self.source(package, None, path);
        let package = source.package();
        if !source.levels().is_empty() {
            survey.sources.push(source);
        } else if package.description().is_some() {
            survey.hollow.push(package.clone());
        } else if names::has_extension(package.mount().name(), "mn3") {
            survey.failures.push(no_levels(package));
        }
    }
}
