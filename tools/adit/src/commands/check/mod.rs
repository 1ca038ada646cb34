//! `adit check`: will the game load and play these levels, and if not, why?

mod level;
mod page;
mod text;

use std::collections::BTreeSet;
use std::path::PathBuf;

use adit_bytes::ErrorKind;
use adit_check::{Finding, Report, Severity};
use adit_scene::angles;
use adit_vfs::PackagedLevel;
use anyhow::Result;
use clap::Args;
use rayon::prelude::*;
use serde_json::{Value, json};

use self::level::LevelReport;
use super::Outcome;
use crate::options::Options;
use crate::source::{Mounts, Source};
use crate::terminal::{print_json, report_error};
use crate::{output, progress};

#[derive(Debug, Args)]
pub(crate) struct CheckArgs {
    /// Levels, missions, or folders to search for both [default: the built-in mission]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Also write a web page with a picture of each finding
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

/// What was found in one mission, or in a level by itself.
#[derive(Default)]
struct Checked {
    name: String,
    /// Those that are not about one level's file.
    findings: Vec<Finding>,
    not_judged: BTreeSet<String>,
    levels: Vec<LevelReport>,
    unreadable: Vec<anyhow::Error>,
}

pub(crate) fn run(arguments: &CheckArgs, options: &Options) -> Result<Outcome> {
    arguments
        .report
        .iter()
        .try_for_each(|path| output::refuse_other_format(path, &["html", "htm"]))?;
    let mounts = Mounts::new(options)?;
    let mut paths: Vec<_> = arguments.paths.iter().map(|path| Some(path.as_path())).collect();
    paths.extend(paths.is_empty().then_some(None));
    let mut all = Vec::new();
    for path in paths {
        let survey = match mounts.survey(path) {
            Ok(survey) => survey,
            Err(error) => {
                all.push(Checked::unusable(error));
                continue;
            }
        };
        let bar = progress::bar(survey.sources.len() as u64, "checking");
        let checked =
            survey.sources.into_par_iter().map(|it| Checked::of(&it, arguments.report.is_some()));
        all.par_extend(checked.inspect(|_| bar.inc(1)));
        for package in &survey.hollow {
            let findings = adit_check::mission(package, &Default::default()).findings;
            all.push(Checked { name: package.mount().to_string(), findings, ..Checked::default() });
        }
        all.extend(survey.failures.into_iter().map(Checked::unusable));
    }
    if options.json {
        all.iter().flat_map(|checked| &checked.unreadable).for_each(report_error);
        print_json(&to_json(&all))?;
    } else {
        text::print(&all, arguments.strict, options.verbose > 0)?;
    }
    if let Some(path) = &arguments.report {
        arguments.paths.iter().try_for_each(|input| output::refuse_overwriting(input, path))?;
        output::write_file(path, page::html(&all, arguments.strict).as_bytes())?;
        log::info!("wrote {}", path.display());
    }
    Ok(all.iter().map(|checked| checked.outcome(arguments.strict)).max().unwrap_or(Outcome::Fine))
}

impl Checked {
    fn unusable(error: adit_source::Error) -> Self {
        Self { unreadable: vec![error.into()], ..Self::default() }
    }

    fn of(source: &Source, keep_levels: bool) -> Self {
        let (package, data) = (source.package(), source.data());
        let description = package
            .description()
            .filter(|_| package.mount().is_folder() && !source.is_single_level());
        let name = description.map_or(source.to_string(), ToString::to_string);
        let mut checked = Self { name, ..Self::default() };
        if !source.is_single_level() {
            checked.add(adit_check::mission(package, data));
        }
        checked.add(adit_check::tables(package, data));
        let levels: Vec<_> = source.distinct_levels().collect();
        let reports = levels.par_iter().map(|level| {
            let parsed = source.parse(level)?;
            let companions = adit_check::companions(&parsed.value.name, &parsed.value.level, data);
            Ok((LevelReport::new(level.file.to_string(), parsed, keep_levels), companions))
        });
        for (report, level) in
            reports.collect::<Vec<adit_source::Result<_>>>().into_iter().zip(&levels)
        {
            match report {
                Ok((level, companions)) => {
                    checked.add(companions);
                    checked.not_judged.extend(level.report.not_judged.iter().cloned());
                    checked.levels.push(level);
                }
                Err(error) => match refusal(source, level, &error) {
                    Some(finding) => checked.findings.push(finding),
                    None => checked.unreadable.push(error.into()),
                },
            }
        }
        checked.findings.sort_by_key(|finding| (finding.severity, finding.kind));
        checked
    }

    fn add(&mut self, report: Report) {
        self.findings.extend(report.findings);
        self.not_judged.extend(report.not_judged);
    }

    fn all_findings(&self) -> impl Iterator<Item = &Finding> + Clone {
        self.findings.iter().chain(self.levels.iter().flat_map(|level| &level.report.findings))
    }

    fn outcome(&self, strict: bool) -> Outcome {
        if !self.unreadable.is_empty() {
            Outcome::UnusableInput
        } else if self.all_findings().any(|finding| fails(finding, strict)) {
            Outcome::ProblemsFound
        } else {
            Outcome::Fine
        }
    }
}

/// A level that a mission lists and the game cannot load is a fault of that mission.
fn refusal(source: &Source, level: &PackagedLevel, error: &adit_source::Error) -> Option<Finding> {
    let adit_source::Error::File(adit_vfs::Error::Format { cause, .. }) = error else {
        return None;
    };
    let listed = source.mission().filter(|_| !source.is_single_level())?.level(level.number)?;
    // Too large for us need not be too large for the game.
    (cause.kind() != ErrorKind::TooLarge).then(|| {
        let message = format!("the game cannot load level {}: {cause}", listed.number);
        Finding::new(Severity::Error, "missing-level", message).in_file(&level.file)
    })
}

fn fails(finding: &Finding, strict: bool) -> bool {
    finding.severity <= if strict { Severity::Warning } else { Severity::Error }
}

/// The six numbers that `adit render --camera` takes.
fn camera_numbers(finding: &Finding) -> Option<Vec<f64>> {
    let camera = finding.camera?;
    let numbers = camera.position.to_array().into_iter().chain(angles(camera.orientation));
    // Adding 0 turns -0 into 0.
    Some(numbers.map(|number| (f64::from(number) * 100.0).round() / 100.0 + 0.0).collect())
}

fn finding_json(finding: &Finding) -> Value {
    let mut value = json!({
        "severity": finding.severity.to_string(),
        "kind": finding.kind,
        "room": finding.room,
        "face": finding.face,
        "message": finding.to_string(),
        "camera": camera_numbers(finding),
    });
    if let Some(file) = &finding.file {
        value["file"] = file.as_str().into();
    }
    value
}

fn to_json(all: &[Checked]) -> Value {
    json!({
        "levels": all.iter().flat_map(|it| &it.levels).map(LevelReport::json).collect::<Value>(),
        "mission_findings": all.iter().flat_map(|it| &it.findings).map(finding_json).collect::<Value>(),
        "not_judged": all.iter().flat_map(|it| &it.not_judged).collect::<BTreeSet<_>>(),
        "errors": all.iter().flat_map(|it| &it.unreadable).map(|it| format!("{it:#}")).collect::<Value>(),
    })
}
