//! `adit compare`: one pair of pictures, by the rules of a case.

use std::path::PathBuf;

use adit_regress::{Case, Comparison};
use anyhow::{Result, anyhow, ensure};
use clap::Args;
use serde_json::json;

use super::judge::read_picture;
use crate::commands::Outcome;
use crate::options::Options;
use crate::output;
use crate::terminal::{print_json, say};

#[derive(Debug, Args)]
#[command(after_help = "Example:\n  adit compare expected.png actual.png -o difference.png")]
pub(crate) struct Arguments {
    expected: PathBuf,
    actual: PathBuf,
    /// Levels of 255 that a channel may be off, or RED,GREEN,BLUE [default: 10]
    #[arg(long, value_name = "LEVELS")]
    tolerance: Option<String>,
    /// Pixels that may be off by more: a count, or a share [default: 0.1%]
    #[arg(long, value_name = "N|N%")]
    outliers: Option<String>,
    /// The highest perceptual score that passes [default: no limit]
    #[arg(long, value_name = "SCORE")]
    perceptual: Option<String>,
    /// Write a picture of the differences
    #[arg(short, long, value_name = "OUT.png")]
    output: Option<PathBuf>,
}

pub(crate) fn run(arguments: &Arguments, options: &Options) -> Result<Outcome> {
    let Arguments { tolerance, outliers, perceptual, .. } = arguments;
    let given = [("tolerance", tolerance), ("outliers", outliers), ("perceptual", perceptual)];
    let lines =
        given.iter().filter_map(|(key, value)| Some(format!("{key} = {}\n", value.as_ref()?)));
    let case = Case::parse(lines.collect::<String>().as_bytes());
    let tolerance = case.map_err(|error| anyhow!("{}", error.cause()))?.value.tolerance;
    let expected = read_picture(&arguments.expected, "expected")?;
    let actual = read_picture(&arguments.actual, "actual")?;

    let comparison = Comparison::of(&expected, &actual, &tolerance);
    if let Some((path, difference)) =
        arguments.output.as_ref().zip(tolerance.difference(&expected, &actual))
    {
        ensure!(crate::input::has_extension(path, "png"), "{} must end in .png", path.display());
        output::refuse_overwriting(&arguments.expected, path)?;
        output::refuse_overwriting(&arguments.actual, path)?;
        output::write_file(path, &difference.to_bytes()?)?;
    }
    let [before, after] =
        [&expected, &actual].map(|it| it.size().map(|side| side.to_string()).join("x"));
    let message =
        comparison.map_or(format!("the sizes differ: {before} and {after}"), |it| it.to_string());
    let has_passed = comparison.is_some_and(|comparison| comparison.passed());
    let status = if has_passed { "passed" } else { "failed" };
    if options.json {
        let comparison = comparison.map(super::comparison_json);
        print_json(&json!({ "status": status, "message": message, "comparison": comparison }))?;
    } else {
        say!("{status}: {message}")?;
    }
    Ok(if has_passed { Outcome::Fine } else { Outcome::ProblemsFound })
}
