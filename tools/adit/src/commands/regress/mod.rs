//! `adit regress`: draws the cases in a folder and compares them with their expected pictures.

mod cover;
mod draw;
mod judge;
mod outputs;
mod suite;

use std::path::PathBuf;

use adit_regress::report::{self, CaseResult, Status};
use anyhow::{Context, Result};
use clap::Args;
use serde_json::json;

use self::draw::Artist;
use self::outputs::Failures;
use self::suite::Suite;
use super::Outcome;
use crate::options::Options;
use crate::terminal::{print_json, say};
use crate::{output, progress};

#[derive(Debug, Args)]
#[command(after_help = "Examples:
  adit regress cases --cover mine.d3l   write cases and pictures for every room
  adit regress cases                    compare; status 1 if a picture changed
  adit regress cases --update           accept the new pictures")]
pub(crate) struct Arguments {
    /// A folder of .case files, or one of them
    #[arg(value_name = "DIR")]
    cases: PathBuf,
    /// Accept the pictures drawn now as the expected ones
    #[arg(long)]
    update: bool,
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
}

pub(crate) fn run(arguments: &Arguments, options: &Options) -> Result<Outcome> {
    let undrawn = arguments.cover.write_cases(&arguments.cases, options)?;
    let suite = Suite::open(&arguments.cases, arguments.only.as_deref())?;
    let mut results = Vec::new();
    let mut adapter = String::new();
    if suite.entries.is_empty() {
        let filter = arguments.only.as_ref().map(|text| format!(" with {text:?} in their names"));
        let message = format!("{} holds no .case files{}", suite.name, filter.unwrap_or_default());
        results.push(CaseResult::new("(no cases)", Status::Failed, message));
    } else {
        let mut artist = Artist::new(options)?;
        adapter = artist.adapter();
        let bar = progress::bar(suite.entries.len() as u64, "drawing");
        for entry in bar.wrap_iter(suite.in_drawing_order()) {
            let accept = arguments.update || undrawn.contains(&entry.path);
            results.push(judge::judge(entry, &mut artist, accept));
        }
        results.sort_by(|a, b| a.name.cmp(&b.name));
    }

    if !options.json {
        results.iter().try_for_each(|result| {
            say!("{:<8}{}: {}", label(result.status), result.name, result.message)
        })?;
        say!("{}", report::summary(&results))?;
    }
    if let Some(path) = &arguments.junit {
        output::write_file(path, report::junit(&suite.name, &results).as_bytes())?;
    }
    let page = Failures::place(arguments.output.as_deref(), &suite)
        .write(&suite, &adapter, &results)
        .context("the failures cannot be saved; -o names another folder for them")?;
    let page = page.map(|page| page.display().to_string());
    if options.json {
        print_json(&to_json(&results, &adapter, page))?;
    } else if let Some(page) = page {
        say!("see {page}; if the new pictures are right, accept them with --update")?;
    }
    Ok(results.iter().map(|result| outcome(result.status)).max().unwrap_or(Outcome::Fine))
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
        let comparison = result.comparison.map(|found| {
            json!({
                "differing": found.differing,
                "outliers": found.outliers,
                "allowed_outliers": found.allowed_outliers,
                "largest_difference": found.largest_difference,
                "perceptual": found.perceptual,
            })
        });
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
