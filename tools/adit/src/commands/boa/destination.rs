//! Where `adit boa build` puts what it has rebuilt.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use adit_vfs::{File, Mount, PackagedLevel, Packer, names};
use anyhow::{Context, Result, ensure};

use crate::input::has_extension;
use crate::output;
use crate::source::Source;

/// The levels to rebuild of one mission.
pub(super) struct Job {
    pub(super) source: Source,
    pub(super) levels: Vec<PackagedLevel>,
}

/// Files that are written together, or not at all.
pub(super) enum Destination {
    /// A path for each level.
    Files(Job, Vec<PathBuf>),
    Archive(Job, PathBuf),
    /// The zip that the missions came in, with all else that it holds.
    Zip(Vec<Job>, PathBuf),
}

impl Job {
    fn mount(&self) -> &Mount {
        self.source.package().mount()
    }

    fn zip(&self) -> Option<&Mount> {
        Some(self.mount().container().map_or(self.mount(), File::mount)).filter(|it| it.is_zip())
    }

    /// The game finds a mission only under the name of its description.
    fn archive_name(&self) -> String {
        let description = self.source.package().description().map(File::name);
        match self.mount().is_zip() {
            true => format!("{}.mn3", names::stem(description.unwrap_or(self.mount().name()))),
            false => self.mount().name().to_owned(),
        }
    }

    fn into_folder(self, folder: &Path) -> Destination {
        if self.source.archive().is_some() {
            let path = folder.join(self.archive_name());
            return Destination::Archive(self, path);
        }
        // A name in an archive may hold folders, which would lead out of this one.
        let paths = self.levels.iter().map(|it| folder.join(names::bare(it.file.name()))).collect();
        Destination::Files(self, paths)
    }

    fn into_file(self, path: &Path) -> Result<Destination> {
        output::refuse_other_format(path, &["d3l", "mn3", "hog"])?;
        let (wants_level, count) = (has_extension(path, "d3l"), self.levels.len());
        if self.source.archive().is_some() && !wants_level {
            return Ok(Destination::Archive(self, path.to_owned()));
        }
        if has_extension(path, "mn3") || has_extension(path, "hog") {
            log::warn!("{} will not be an archive; `adit hog pack` makes one", path.display());
        }
        ensure!(
            count == 1 || !wants_level,
            "{} has {count} levels; choose one with --level",
            self.source
        );
        Ok(if count == 1 {
            Destination::Files(self, vec![path.to_owned()])
        } else {
            self.into_folder(path)
        })
    }

    fn in_place(self) -> Result<Destination> {
        let source = self.source.clone();
        let not_a_file =
            || format!("{source} is not a file of its own on disk; write a copy with -o");
        if let Some(zip) = self.zip() {
            let path = zip.path().with_context(not_a_file)?.to_owned();
            return Ok(Destination::Zip(vec![self], path));
        }
        if let Some(archive) = source.archive() {
            return Ok(Destination::Archive(
                self,
                archive.path().with_context(not_a_file)?.to_owned(),
            ));
        }
        let paths = self.levels.iter().map(|level| level.file.path().map(Path::to_owned));
        let paths = paths.collect::<Option<_>>().with_context(not_a_file)?;
        Ok(Destination::Files(self, paths))
    }

    /// Gives it the place under `output` that it has under `input`.
    fn mirrored(self, input: &Path, output: &Path) -> Destination {
        let own = self.source.path().unwrap_or(input);
        let inner = own.strip_prefix(input).unwrap_or(Path::new(""));
        let (path, is_nested) = (output.join(inner), inner != Path::new(""));
        match self.zip() {
            Some(_) if is_nested => Destination::Zip(vec![self], path),
            None if is_nested && own.is_file() => Destination::Archive(self, path),
            _ => self.into_folder(&path),
        }
    }
}

impl Destination {
    /// Decides where everything goes before anything is written. Without `output`, in place.
    pub(super) fn plan(
        mut jobs: Vec<Job>,
        input: Option<&Path>,
        output: Option<&Path>,
    ) -> Result<Vec<Self>> {
        let Some(output) = output else {
            return Ok(join_zips(jobs.into_iter().map(Job::in_place).collect::<Result<_>>()?));
        };
        let input = input.and_then(names::on_disk).unwrap_or_default();
        let unchanged = |path: &Path, output: &Path| {
            output::refuse_overwriting(path, output)
                .context("the input is changed only with --in-place")
        };
        unchanged(&input, output)?;
        if let (Ok(top), Ok(out)) = (input.canonicalize(), output.canonicalize())
            && out.starts_with(top)
        {
            // What an earlier run wrote inside the input is not input.
            let is_old = |job: &Job| {
                job.source
                    .path()
                    .and_then(|it| it.canonicalize().ok())
                    .is_some_and(|it| it.starts_with(&out))
            };
            jobs.retain(|job| !is_old(job));
            ensure!(
                !jobs.is_empty(),
                "{} holds all of the input; it is changed only with --in-place",
                output.display()
            );
        }
        let levels = jobs.iter().flat_map(|job| &job.levels).filter_map(|level| level.file.path());
        let inputs: HashSet<PathBuf> = levels
            .chain(jobs.iter().filter_map(|job| job.source.path()))
            .flat_map(Path::canonicalize)
            .collect();
        let is_folder =
            output.is_dir() || output.to_string_lossy().ends_with(std::path::is_separator);
        let is_named_file =
            !is_folder && ["d3l", "mn3", "hog", "zip"].iter().any(|it| has_extension(output, it));
        let is_one_zip = jobs
            .iter()
            .all(|job| job.zip().is_some() && job.source.path() == jobs[0].source.path());
        let plan = if is_one_zip && is_named_file && has_extension(output, "zip") {
            vec![Self::Zip(jobs, output.to_owned())]
        } else if jobs.len() == 1
            && !is_folder
            && (is_named_file || !input.is_dir() || jobs[0].source.archive().is_none())
        {
            vec![jobs.remove(0).into_file(output)?]
        } else {
            ensure!(
                !is_named_file,
                "{} holds {} missions; give -o a folder, or choose one with --level MISSION:LEVEL",
                input.display(),
                jobs.len()
            );
            join_zips(jobs.into_iter().map(|job| job.mirrored(&input, output)).collect())
        };
        let mut taken = HashSet::new();
        for destination in &plan {
            for path in destination.paths() {
                if path.canonicalize().is_ok_and(|path| inputs.contains(&path)) {
                    unchanged(path, path)?;
                }
                // Two descriptions in a folder may list one level.
                let is_own =
                    taken.insert(path) || input.is_dir() && matches!(destination, Self::Files(..));
                ensure!(
                    is_own,
                    "two missions would both become {}; give -o a .zip",
                    path.display()
                );
            }
        }
        Ok(plan)
    }

    fn paths(&self) -> &[PathBuf] {
        match self {
            Self::Files(_, paths) => paths,
            Self::Archive(_, path) | Self::Zip(_, path) => std::slice::from_ref(path),
        }
    }

    /// Writes what `rebuild` makes of each level, and says where.
    pub(super) fn write(
        &self,
        mut rebuild: impl FnMut(&Source, &PackagedLevel) -> Result<Vec<u8>>,
    ) -> Result<Vec<PathBuf>> {
        let mut rebuilt = |job: &Job| {
            let files =
                job.levels.iter().map(|it| Ok((it.file.clone(), rebuild(&job.source, it)?)));
            files.collect::<Result<Vec<_>>>()
        };
        match self {
            Self::Files(job, paths) => {
                for (path, (_, bytes)) in paths.iter().zip(rebuilt(job)?) {
                    output::write_file(path, &bytes)?;
                }
            }
            Self::Archive(job, path) => {
                let packer = repacked(job.mount(), rebuilt(job)?);
                output::write_with(path, |file| Ok(packer.write_to(file)?))?;
                let own = job.source.package().description().map(File::name);
                let wanted =
                    format!("{}.msn", path.file_stem().unwrap_or_default().to_string_lossy());
                if let Some(own) = own.filter(|_| job.mount().find(&wanted).is_none()) {
                    log::info!(
                        "the game will find {own} only if the archive is called {}.mn3",
                        names::stem(own)
                    );
                }
            }
            Self::Zip(jobs, path) => {
                let mut changes = Vec::new();
                for job in jobs {
                    let Some(container) = job.mount().container() else {
                        changes.extend(rebuilt(job)?);
                        continue;
                    };
                    let mut bytes = Vec::new();
                    repacked(job.mount(), rebuilt(job)?).write_to(&mut bytes)?;
                    changes.push((container.clone(), bytes));
                }
                let zip = jobs.first().and_then(|job| job.zip()?.rezipped(&changes));
                output::write_file(path, &zip.context("the input is not a zip")??)?;
            }
        }
        Ok(self.paths().to_vec())
    }
}

/// Makes one of the missions that go into the same zip.
fn join_zips(mut plan: Vec<Destination>) -> Vec<Destination> {
    plan.dedup_by(|later, earlier| match (later, earlier) {
        (Destination::Zip(more, path), Destination::Zip(jobs, same)) if path == same => {
            jobs.append(more);
            true
        }
        _ => false,
    });
    plan
}

fn repacked(archive: &Mount, levels: Vec<(File, Vec<u8>)>) -> Packer {
    if let hidden @ 1.. = archive.files().len() - archive.distinct_files().count() {
        log::warn!("{archive}: {hidden} entries hidden by others of the same name were left out");
    }
    let mut packer = Packer::from_mount(archive);
    levels.into_iter().for_each(|(file, bytes)| packer.set(file.name(), bytes));
    packer
}
