//! `adit boa build`.

use std::path::PathBuf;
use std::time::Duration;

use adit_boa::{Notice, Report, VisibilitySource};
use adit_level::Dialect;
use adit_vfs::PackagedLevel;
use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use serde_json::json;

use super::destination::{Destination, Job};
use crate::commands::Outcome;
use crate::options::Options;
use crate::progress;
use crate::source::{LevelArgs, Mounts, Source};
use crate::terminal::{print_json, report_error, say};

#[derive(Debug, Args)]
pub(crate) struct BuildArgs {
    #[command(flatten)]
    level: LevelArgs,
    /// What to write: a level for a level, an archive for an archive, a zip or a folder for a zip,
    /// and a folder for a folder.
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
    /// Work up to N times as long on pairs of rooms that would be left undecided
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "paths_only", value_parser = clap::value_parser!(u16).range(1..))]
    effort: u16,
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

pub(super) fn run(arguments: &BuildArgs, options: &Options) -> Result<Outcome> {
    let (mounts, input) = (Mounts::new(options)?, arguments.level.path.as_deref());
    let (jobs, failures) = match &arguments.level.choice {
        Some(choice) => {
            let (source, level) = mounts.choose(input, Some(choice))?;
            (vec![Job { source, levels: vec![level] }], Vec::new())
        }
        None => {
            let (sources, failures) = mounts.survey(input)?.split()?;
            let whole = |source: Source| Job {
                levels: source.distinct_levels().cloned().collect(),
                source,
            };
            (sources.into_iter().map(whole).collect(), failures)
        }
    };
    let mut failures: Vec<anyhow::Error> = failures.into_iter().map(Into::into).collect();
    let has_table = jobs.iter().all(|job| job.source.data().has_game_table());
    let plan = Destination::plan(jobs, input, arguments.output.as_deref())?;
    if !arguments.paths_only && !arguments.portals_only && !has_table {
        log::info!(
            "no game table is mounted, so all ordinary faces block sight, as in the editor; \
             if some can be seen through, use --game or --portals-only"
        );
    }
    let (mut rebuilt, mut written) = (Vec::new(), Vec::new());
    for destination in plan {
        let mut done = Vec::new();
        let paths = destination.write(|source, level| {
            let (report, bytes) = rebuild(source, level, arguments)?;
            done.push(report);
            Ok(bytes)
        });
        match paths {
            Ok(paths) => {
                written.extend(paths);
                rebuilt.append(&mut done);
            }
            Err(error) => failures.push(error),
        }
    }
    failures.iter().for_each(report_error);
    if options.json && !rebuilt.is_empty() {
        print_json(&json!({ "levels": rebuilt.iter().map(Rebuilt::json).collect::<Vec<_>>() }))?;
    } else {
        rebuilt.iter().try_for_each(Rebuilt::print)?;
        written.iter().try_for_each(|path| say!("wrote {}", path.display()))?;
    }
    Ok(if failures.is_empty() { Outcome::Fine } else { Outcome::UnusableInput })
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
    (options.portals_only, options.effort) = (arguments.portals_only, arguments.effort);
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
        )?;
        if report.undecided_pairs > 0 {
            say!(
                "  {} undecided: no sightline was found or ruled out, so they stay visible, which \
                 is safe. --effort tries harder",
                report.undecided_pairs
            )?;
        }
        Ok(())
    }
}
