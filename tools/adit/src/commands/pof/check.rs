//! `adit pof check`.

use std::path::PathBuf;

use adit_pof::{Finding, FindingKind, Report};
use anyhow::{Context, Result};
use clap::Args;
use serde::Serialize;

use crate::commands::Outcome;
use crate::options::Options;
use crate::terminal::{print_json, report_error, say};

#[derive(Debug, Args)]
pub(crate) struct Arguments {
    /// Models, or folders or .vp archives of them
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// Give each misaligned BSP record a line, instead of one line for each run of them
    #[arg(long)]
    all: bool,
}

#[derive(Default, Serialize)]
struct Checked {
    path: String,
    ok: bool,
    aligned: bool,
    error: Option<String>,
    findings: Vec<Listed>,
}

#[derive(Serialize)]
struct Listed {
    severity: &'static str,
    kind: &'static str,
    offset: usize,
    message: String,
}

#[derive(Default, Serialize)]
struct Listing {
    models: Vec<Checked>,
}

pub(super) fn run(arguments: &Arguments, options: &Options) -> Result<Outcome> {
    let mut listing = Listing::default();
    let mut outcomes = Vec::new();
    let mut visit = |shown: String, bytes: Result<Vec<u8>>| {
        let report = bytes.and_then(|bytes| adit_pof::check(&bytes).context(shown.clone()));
        outcomes.push(match &report {
            Ok(report) if report.has_problems() => Outcome::ProblemsFound,
            Ok(_) => Outcome::Fine,
            Err(_) => Outcome::UnusableInput,
        });
        match &report {
            Ok(report) if !options.json => print(&shown, report, arguments.all)?,
            Ok(_) => {}
            Err(error) => report_error(error),
        }
        listing.models.extend(options.json.then(|| Checked::new(shown, report)));
        Ok(())
    };
    for path in &arguments.paths {
        match super::models_at(path) {
            Ok(files) => files.iter().try_for_each(|file| super::each_model(file, &mut visit))?,
            // What cannot be listed is reported as one unusable input.
            Err(error) => visit(path.display().to_string(), Err(error))?,
        }
    }
    if options.json {
        print_json(&listing)?;
    } else if outcomes.len() > 1 {
        let [fine, faulty, unreadable] =
            [Outcome::Fine, Outcome::ProblemsFound, Outcome::UnusableInput]
                .map(|wanted| outcomes.iter().filter(|&&outcome| outcome == wanted).count());
        say!(
            "{} models: {fine} ok, {faulty} with problems, {unreadable} unreadable",
            outcomes.len()
        )?;
    }
    Ok(outcomes.into_iter().max().unwrap_or(Outcome::Fine))
}

fn severity(finding: &Finding) -> &'static str {
    if finding.kind.is_problem() { "problem" } else { "warning" }
}

impl Checked {
    fn new(path: String, report: Result<Report>) -> Self {
        let listed = |finding: Finding| Listed {
            severity: severity(&finding),
            kind: finding.kind.code(),
            offset: finding.offset,
            message: finding.message,
        };
        match report {
            Ok(report) => Self {
                path,
                ok: !report.has_problems(),
                aligned: report.misalignments == 0,
                error: None,
                findings: report.findings.into_iter().map(listed).collect(),
            },
            Err(error) => Self { path, error: Some(format!("{error:#}")), ..Self::default() },
        }
    }
}

fn print(path: &str, report: &Report, all: bool) -> Result<()> {
    // One missing byte of padding shifts every later record, often tens of thousands.
    let shifted = |finding: &Finding| !all && finding.kind == FindingKind::MisalignedRecord;
    for run in report.findings.chunk_by(|a, b| shifted(a) && shifted(b)) {
        let more = match run {
            [_, .., last] => format!(
                ", as are {} more up to byte {} (--all lists them)",
                run.len() - 1,
                last.offset
            ),
            _ => String::new(),
        };
        say!("{path}: {} {}{more}", severity(&run[0]), run[0])?;
    }
    let unlisted = report.problems + report.warnings - report.findings.len();
    if unlisted > 0 {
        say!("{path}: {unlisted} more findings are not listed")?;
    }
    match (report.problems, report.warnings) {
        (0, 0) => say!("{path}: ok"),
        (0, warnings) => say!("{path}: ok; warnings: {warnings}"),
        (problems, warnings) => say!("{path}: FAILED; problems: {problems}, warnings: {warnings}"),
    }
}
