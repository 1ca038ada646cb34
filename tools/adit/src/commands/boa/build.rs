//! `adit boa build`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use adit_boa::{Notice, Report, VisibilitySource};
use adit_level::Dialect;
use adit_vfs::{Mount, PackagedLevel, Packer, names};
use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use serde_json::json;

use crate::commands::Outcome;
use crate::input::has_extension;
use crate::options::Options;
use crate::source::{LevelArgs, Mounts, Source};
use crate::terminal::{print_json, say};
use crate::{output, progress};

#[derive(Debug, Args)]
pub(crate) struct BuildArgs {
    #[command(flatten)]
    level: LevelArgs,
    /// What to write: a level for a level, an archive for an archive, a folder for a folder.
    /// A name that ends in .d3l always gets one level
    #[arg(short, long, value_name = "OUT", required_unless_present = "in_place")]
    output: Option<PathBuf>,
    /// Replace the input
    #[arg(long, conflicts_with = "output")]
    in_place: bool,
    /// Rebuild only the routes, and keep the stored visibility if it is valid
    #[arg(long)]
    paths_only: bool,
    /// Let no wall block sight: looser, but safe whatever the textures are
    #[arg(long, conflicts_with = "paths_only")]
    portals_only: bool,
    /// Whose checksum to store, where the two differ
    #[arg(long, value_enum, default_value_t)]
    dialect: Target,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum Target {
    /// The retail Windows game, D3Edit and PiccuEngine
    #[default]
    Vc6,
    /// Today's open-source port and the retail Macintosh game
    Floor,
}

struct Rebuilt {
    name: String,
    load_time: Duration,
    report: Report,
}

/// Where the rebuilt levels go.
enum Destination<'a> {
    Archive(&'a Mount, PathBuf),
    /// One for each level.
    Files(Vec<PathBuf>),
}

pub(super) fn run(arguments: &BuildArgs, options: &Options) -> Result<Outcome> {
    let (source, levels) = choose_levels(&arguments.level, options)?;
    let destination = destination(arguments, &source, &levels)?;
    if !arguments.paths_only && !arguments.portals_only && !source.data().has_game_table() {
        log::info!(
            "no game table is mounted, so all ordinary faces block sight, as in the editor; \
             if some can be seen through, use --game or --portals-only"
        );
    }
    let rebuilt = levels.iter().map(|level| rebuild(&source, level, arguments));
    let (rebuilt, files): (Vec<_>, Vec<_>) = rebuilt.collect::<Result<_>>()?;
    let written = match destination {
        Destination::Archive(archive, path) => {
            write_archive(archive, rebuilt.iter().map(|it| &*it.name).zip(files), &path)?;
            vec![path]
        }
        Destination::Files(paths) => {
            paths
                .iter()
                .zip(files)
                .try_for_each(|(path, bytes)| output::write_file(path, &bytes))?;
            paths
        }
    };
    if options.json {
        print_json(&json!({ "levels": rebuilt.iter().map(Rebuilt::json).collect::<Vec<_>>() }))?;
    } else {
        rebuilt.iter().try_for_each(Rebuilt::print)?;
        written.iter().try_for_each(|path| say!("wrote {}", path.display()))?;
    }
    Ok(Outcome::Fine)
}

fn choose_levels(level: &LevelArgs, options: &Options) -> Result<(Source, Vec<PackagedLevel>)> {
    let (mounts, path) = (Mounts::new(options)?, level.path.as_deref());
    if let Some(choice) = &level.choice {
        let (source, level) = mounts.choose(path, Some(choice))?;
        return Ok((source, vec![level]));
    }
    let source = mounts.open(path)?;
    let levels = source.distinct_levels().cloned().collect();
    Ok((source, levels))
}

fn destination<'a>(
    arguments: &BuildArgs,
    source: &'a Source,
    levels: &[PackagedLevel],
) -> Result<Destination<'a>> {
    let Some(path) = &arguments.output else {
        let not_a_file =
            || format!("{source} is not a file of its own on disk; write a copy with -o");
        return Ok(match source.archive() {
            Some(archive) => {
                let path = archive.path().filter(|_| !archive.is_zip());
                Destination::Archive(archive, path.with_context(not_a_file)?.to_owned())
            }
            None => {
                let paths = levels.iter().map(|level| level.file.path().map(Path::to_owned));
                Destination::Files(paths.collect::<Option<_>>().with_context(not_a_file)?)
            }
        });
    };
    let refuse_overwriting = |output: &Path| {
        let mut inputs = levels.iter().filter_map(|level| level.file.path()).chain(source.path());
        inputs.try_for_each(|input| output::refuse_overwriting(input, output))
    };
    refuse_overwriting(path).context("the input is changed only with --in-place")?;
    let wants_level = has_extension(path, "d3l");
    let wants_folder = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
    let is_named_archive = ["mn3", "hog"].iter().any(|extension| has_extension(path, extension));
    if has_extension(path, "zip") {
        log::warn!("{} will not be a zip, whatever its name says", path.display());
    } else if is_named_archive && source.archive().is_none() {
        log::warn!("{} will not be an archive; `adit hog pack` makes one", path.display());
    }
    match source.archive() {
        Some(archive) if wants_folder => {
            let path = path.join(archive.name());
            refuse_overwriting(&path).context("the input is changed only with --in-place")?;
            Ok(Destination::Archive(archive, path))
        }
        Some(archive) if !wants_level => Ok(Destination::Archive(archive, path.clone())),
        _ if levels.len() == 1 && !wants_folder => Ok(Destination::Files(vec![path.clone()])),
        _ => {
            ensure!(!wants_level, "{source} has {} levels; choose one with --level", levels.len());
            // A name in an archive may hold folders, which would lead out of this one.
            let paths: Vec<_> =
                levels.iter().map(|level| path.join(names::bare(level.file.name()))).collect();
            paths.iter().try_for_each(|path| refuse_overwriting(path))?;
            Ok(Destination::Files(paths))
        }
    }
}

fn rebuild(
    source: &Source,
    level: &PackagedLevel,
    arguments: &BuildArgs,
) -> Result<(Rebuilt, Vec<u8>)> {
    let mut loaded = source.load(level)?;
    let mut options = adit_boa::Options::default();
    options.textures = super::textures(&loaded);
    options.paths_only = arguments.paths_only;
    options.portals_only = arguments.portals_only;
    options.dialect = match arguments.dialect {
        Target::Vc6 => Dialect::Vc6,
        Target::Floor => Dialect::Floor,
    };
    let bar = progress::bar(0, &loaded.name);
    let show = |done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    };
    let file = &level.file;
    let report = adit_boa::rebuild(&mut loaded.level, &options, &show);
    drop(bar);
    let report = report.with_context(|| format!("cannot build a table for {file}"))?;
    loaded.level.exceeded_limits().iter().for_each(|finding| log::warn!("{file}: {finding}"));
    for notice in &report.notices {
        match notice {
            Notice::NoGoodPathPoint(_) => log::debug!("{file}: {notice}"),
            Notice::Distrusted(_) => log::warn!("{file}: {notice}; --dialect chooses whom to suit"),
            _ => log::warn!("{file}: {notice}"),
        }
    }
    if report.visibility == VisibilitySource::Absent {
        log::warn!("{file}: it has no valid visibility to keep; build without --paths-only");
    }
    if report.dropped_boxes {
        log::info!("{file}: its cached boxes were stale and are left for the game to recompute");
    }
    let bytes = loaded.level.to_bytes().with_context(|| format!("cannot store {file}"))?;
    Ok((Rebuilt { name: loaded.name, load_time: loaded.load_time, report }, bytes))
}

fn write_archive<'a>(
    archive: &Mount,
    levels: impl Iterator<Item = (&'a str, Vec<u8>)>,
    path: &Path,
) -> Result<()> {
    let mut packer = Packer::from_mount(archive);
    levels.for_each(|(name, bytes)| packer.set(name, bytes));
    output::write_with(path, |file| Ok(packer.write_to(file)?))?;
    if let hidden @ 1.. = archive.files().len() - archive.distinct_files().count() {
        log::warn!("{archive}: {hidden} entries hidden by others of the same name were left out");
    }
    let description = format!("{}.msn", path.file_stem().unwrap_or_default().to_string_lossy());
    let own = archive.files().find(|file| names::has_extension(file.name(), "msn"));
    if let Some(own) = own.filter(|_| archive.find(&description).is_none()) {
        let stem = names::stem(own.name());
        log::info!("the game will find {} only if the archive is called {stem}.mn3", own.name());
    }
    Ok(())
}

impl Rebuilt {
    fn json(&self) -> serde_json::Value {
        let report = &self.report;
        json!({
            "name": self.name,
            "visible_pairs": report.visible_pairs,
            "undecided_pairs": report.undecided_pairs,
            "visibility": match report.visibility {
                VisibilitySource::Built => "built",
                VisibilitySource::Kept => "kept",
                VisibilitySource::Absent => "absent",
            },
            "checksum": report.checksum,
            "seconds": {
                "load": self.load_time.as_secs_f64(),
                "paths": report.path_time.as_secs_f64(),
                "visibility": report.visibility_time.as_secs_f64(),
            },
        })
    }

    fn print(&self) -> Result<()> {
        let report = &self.report;
        let pairs = match report.visibility {
            VisibilitySource::Built => format!("{} visible pairs", report.visible_pairs),
            VisibilitySource::Kept => format!("{} visible pairs kept", report.visible_pairs),
            VisibilitySource::Absent => "no visibility".to_owned(),
        };
        let times = [self.load_time, report.path_time, report.visibility_time];
        let [load, paths, visibility] = times.map(|time| time.as_secs_f64() * 1000.0);
        say!(
            "{}: {pairs} (load {load:.1} ms, paths {paths:.1} ms, visibility {visibility:.1} ms)",
            self.name
        )
    }
}
