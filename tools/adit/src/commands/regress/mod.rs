//! `adit regress`: draws the cases in a folder and compares them with their expected pictures.

pub(super) mod compare;
mod cover;
mod draw;
mod judge;
mod listing;
mod outputs;
mod painter;
mod suite;

use std::path::PathBuf;

use adit_regress::Comparison;
use adit_regress::report::{self, CaseResult, Status};
use anyhow::{Context, Result, ensure};
use clap::Args;
use serde_json::json;

use self::judge::Accept;
use self::outputs::Failures;
use self::painter::Painter;
use self::suite::Suite;
use super::Outcome;
use crate::options::Options;
use crate::terminal::{print_json, say};
use crate::{output, progress};

#[derive(Debug, Args)]
#[command(after_help = "Examples:
  adit regress cases --cover mine.d3l   write cases and pictures for every room
  adit regress cases                    compare; status 1 if a picture changed
  adit regress cases --update           accept the new pictures
  adit regress cases --actual shots     judge what another program drew")]
pub(crate) struct Arguments {
    /// A folder of .case files, or one of them
    #[arg(value_name = "DIR")]
    cases: PathBuf,
    /// Accept the pictures drawn now as the expected ones
    #[arg(long)]
    update: bool,
    /// Accept only the pictures of the cases that fail
    #[arg(long, conflicts_with = "update")]
    update_failed: bool,
    /// Draw nothing, and print each case's level and camera
    #[arg(long, conflicts_with_all = ["update", "update_failed", "junit"])]
    list: bool,
    /// Draw nothing, and write a demo that visits each camera
    #[arg(long, value_name = "OUT.dem", conflicts_with_all = ["update", "update_failed", "junit", "list", "actual", "renderer"])]
    demo: Option<PathBuf>,
    /// Run only the cases whose names hold this text
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Where the pictures and the report of failures go [default: regress-failures]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    #[command(flatten)]
    cover: cover::Arguments,
    #[command(flatten)]
    painter: painter::Arguments,
}

pub(crate) fn run(arguments: &Arguments, options: &Options) -> Result<Outcome> {
    for (path, extension) in [(&arguments.junit, "xml"), (&arguments.demo, "dem")] {
        path.iter().try_for_each(|path| output::refuse_other_format(path, &[extension]))?;
    }
    let covered = arguments.cover.write_cases(&arguments.cases, options)?;
    let mut suite = Suite::open(&arguments.cases, arguments.only.as_deref())?;
    let filter = arguments.only.as_ref().map(|text| format!(" with {text:?} in their names"));
    let no_cases = format!("{} holds no .case files{}", suite.name, filter.unwrap_or_default());
    if arguments.list || arguments.demo.is_some() {
        ensure!(!suite.entries.is_empty(), no_cases);
        return match &arguments.demo {
            Some(path) => listing::write_demo(&suite, path, options),
            None => listing::list(&suite, options),
        };
    }

    let mut failures = Failures::place(arguments.output.as_deref(), &suite);
    let elsewhere = [Some(failures.folder()), arguments.painter.actual.as_deref()];
    let elsewhere: Vec<_> =
        elsewhere.iter().flatten().filter_map(|it| it.canonicalize().ok()).collect();
    suite.orphans.retain(|file| {
        file.canonicalize().is_ok_and(|file| !elsewhere.iter().any(|it| file.starts_with(it)))
    });
    let (results, adapter, page) = if suite.entries.is_empty() {
        (vec![CaseResult::new("(no cases)", Status::Failed, no_cases)], String::new(), None)
    } else {
        let mut painter = Painter::new(&arguments.painter, options)?;
        let results = judge_all(arguments, &suite, &covered, &mut painter, &mut failures)?;
        let page = failures.finish(&suite, &painter.name(), &results).context(UNSAVED)?;
        (results, painter.name(), page.map(|page| page.display().to_string()))
    };
    if let Some(path) = &arguments.junit {
        output::write_file(path, report::junit(&suite.name, &results).as_bytes())?;
    }
    if options.json {
        let mut all = to_json(&results, &adapter, page);
        all["orphans"] = suite.orphans.iter().map(|file| file.display().to_string()).collect();
        all["coverage"] = covered.json();
        print_json(&all)?;
    } else {
        results
            .iter()
            .try_for_each(|it| say!("{:<8}{}: {}", label(it.status), it.name, it.message))?;
        suite.orphans.iter().try_for_each(|file| say!("{} has no case", file.display()))?;
        covered.print()?;
        say!("{}", report::summary(&results))?;
        let can_update = results.iter().any(|result| result.status.is_bad() && result.can_update);
        let advice = "; if the new pictures are right, accept them with --update-failed";
        page.iter()
            .try_for_each(|page| say!("see {page}{}", if can_update { advice } else { "" }))?;
    }
    Ok(results.iter().map(|result| outcome(result.status)).max().unwrap_or(Outcome::Fine))
}

const UNSAVED: &str = "the failures cannot be saved; -o names another folder for them";

fn judge_all(
    arguments: &Arguments,
    suite: &Suite,
    covered: &cover::Covered,
    painter: &mut Painter,
    failures: &mut Failures,
) -> Result<Vec<CaseResult>> {
    let (mut results, mut stand_ins) = (Vec::new(), 0);
    let bar = progress::bar(suite.entries.len() as u64, "drawing");
    for entry in bar.wrap_iter(suite.in_drawing_order()) {
        let accept = match () {
            () if arguments.update || covered.undrawn.contains(&entry.path) => Accept::Changed,
            () if arguments.update_failed => Accept::Failed,
            () => Accept::None,
        };
        let result = judge::judge(entry, painter, accept);
        if let (Status::Updated, Painter::Ours(artist)) = (result.status, &*painter) {
            stand_ins = artist.stand_ins().max(stand_ins);
        }
        failures.add(entry, &result).context(UNSAVED)?;
        if results.push_mut(result).status.is_bad() {
            report::trim(&mut results);
        }
    }
    if stand_ins > 0 {
        log::warn!(
            "the accepted pictures show stand-ins for {stand_ins} textures that no mount supplies, \
             and will not match once those are there (see --game and --mount)"
        );
    }
    results.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(results)
}

fn comparison_json(found: Comparison) -> serde_json::Value {
    json!({
        "differing": found.differing,
        "outliers": found.outliers,
        "allowed_outliers": found.allowed_outliers,
        "largest_difference": found.largest_difference,
        "perceptual": found.perceptual,
    })
}

fn label(status: Status) -> String {
    if status.is_bad() { status.name().to_uppercase() } else { status.name().into() }
}

fn outcome(status: Status) -> Outcome {
    match status {
        Status::Passed | Status::Updated => Outcome::Fine,
        Status::Broken => Outcome::UnusableInput,
        _ => Outcome::ProblemsFound,
    }
}

fn to_json(results: &[CaseResult], adapter: &str, page: Option<String>) -> serde_json::Value {
    let case = |result: &CaseResult| {
        let comparison = result.comparison.map(comparison_json);
        json!({ "name": result.name, "status": result.status.name(), "message": result.message, "comparison": comparison })
    };
    json!({
        "adapter": adapter,
        "passed": report::count(results, Status::Passed),
        "updated": report::count(results, Status::Updated),
        "failed": report::count(results, Status::Failed),
        "broken": report::count(results, Status::Broken),
        "report": page,
        "cases": results.iter().map(case).collect::<Vec<_>>(),
    })
}
