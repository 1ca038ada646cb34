//! `adit pof convert`.

use std::path::{Path, PathBuf};

use adit_bytes::Parsed;
use adit_pof::{Content, Model, Target};
use anyhow::{Context, Result, ensure};
use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use rayon::prelude::*;
use serde::Serialize;

use crate::commands::Outcome;
use crate::options::Options;
use crate::terminal::{print_json, report_error, say};
use crate::{output, progress};

#[derive(Debug, Args)]
pub(crate) struct Arguments {
    /// A model, or a folder whose models are all converted
    #[arg(value_name = "FILE|DIR")]
    input: PathBuf,
    /// The file or folder to write
    #[arg(short, long, value_name = "OUT", required_unless_present = "in_place")]
    output: Option<PathBuf>,
    /// Replace the input
    #[arg(long, conflicts_with = "output")]
    in_place: bool,
    /// The version to write; all are aligned
    #[arg(long, value_name = "VERSION", default_value = "2118", value_parser = targets())]
    to: Target,
    /// Build a new shield tree instead of keeping the stored one
    #[arg(long)]
    rebuild_tree: bool,
}

fn targets() -> impl TypedValueParser<Value = Target> {
    let values = [
        PossibleValue::new("2118").help("both shield trees"),
        PossibleValue::new("2201").help("for pof-tools"),
        PossibleValue::new("2117")
            .help("for PCS2, retail FreeSpace 2 and FreeSpace Open before 21.4"),
    ];
    PossibleValuesParser::new(values).map(|version| match version.as_str() {
        "2201" => Target::V2201,
        "2117" => Target::V2117,
        _ => Target::V2118,
    })
}

#[derive(Serialize)]
struct Summary {
    version: u32,
    converted: usize,
    failed: usize,
    models: Vec<Conversion>,
}

#[derive(Serialize)]
struct Conversion {
    input: String,
    output: Option<String>,
    from: Option<u32>,
    warnings: Vec<String>,
    error: Option<String>,
}

pub(super) fn run(arguments: &Arguments, options: &Options) -> Result<Outcome> {
    let jobs = arguments.jobs()?;
    let bar = progress::bar(jobs.len() as u64, "converting");
    let results = jobs.par_iter().map(|(input, output)| arguments.convert(input, output));
    let results: Vec<_> = results.inspect(|_| bar.inc(1)).collect();
    drop(bar);

    let version = arguments.to.version();
    let failed = results.iter().filter(|result| result.is_err()).count();
    let mut summary =
        Summary { version, converted: jobs.len() - failed, failed, models: Vec::new() };
    for ((input, output), result) in jobs.iter().zip(results) {
        let (input, output) = (input.display().to_string(), output.display().to_string());
        summary.models.push(match result {
            Ok(parsed) => {
                let warnings = parsed.warnings.iter().map(ToString::to_string).collect();
                let from = parsed.logged(&input);
                if !options.json {
                    say!("{input} ({from}) -> {output} ({version})")?;
                }
                Conversion { input, output: Some(output), from: Some(from), warnings, error: None }
            }
            Err(error) => {
                report_error(&error);
                let error = Some(format!("{error:#}"));
                Conversion { input, output: None, from: None, warnings: Vec::new(), error }
            }
        });
    }
    if options.json {
        print_json(&summary)?;
    } else if arguments.input.is_dir() {
        say!("{} converted to {version}, {failed} failed", summary.converted)?;
    }
    Ok(if failed == 0 { Outcome::Fine } else { Outcome::UnusableInput })
}

impl Arguments {
    /// Each model with its output path.
    fn jobs(&self) -> Result<Vec<(PathBuf, PathBuf)>> {
        let mut models = super::models_at(&self.input)?;
        let Some(output) = &self.output else {
            return Ok(models.into_iter().map(|model| (model.clone(), model)).collect());
        };
        output::refuse_overwriting(&self.input, output)
            .context("only --in-place changes the input")?;
        if !self.input.is_dir() {
            let is_folder =
                output.is_dir() || output.to_string_lossy().ends_with(std::path::is_separator);
            let name = self.input.file_name().filter(|_| is_folder);
            return Ok(vec![(
                self.input.clone(),
                name.map_or(output.clone(), |name| output.join(name)),
            )]);
        }
        ensure!(
            !output.is_file(),
            "{} is a file, but a folder converts to a folder",
            output.display()
        );
        let (input_folder, output_folder) =
            (self.input.canonicalize()?, output.canonicalize().ok());
        let relative = |model: &Path| model.strip_prefix(&self.input).unwrap_or(model).to_owned();
        if let Some(folder) = &output_folder {
            // What an earlier run wrote inside the input is not input.
            let nested = folder.strip_prefix(&input_folder).ok();
            models.retain(|model| nested.is_none_or(|nested| !relative(model).starts_with(nested)));
            let clash = models.iter().find(|model| {
                nested.is_none() && folder.join(relative(model)).starts_with(&input_folder)
            });
            ensure!(
                clash.is_none(),
                "converting into {} would write inside the input",
                output.display()
            );
        }
        Ok(models.into_iter().map(|model| (model.clone(), output.join(relative(&model)))).collect())
    }

    /// Converts one model, and returns the version that it had.
    fn convert(&self, input: &Path, output: &Path) -> Result<Parsed<u32>> {
        if !self.in_place {
            output::refuse_overwriting(input, output)?;
        }
        let bytes = super::read(input)?;
        let (converted, from) =
            self.convert_bytes(&bytes).with_context(|| input.display().to_string())?;
        if !self.in_place || converted != bytes {
            output::write_file(output, &converted)?;
        }
        Ok(from)
    }

    fn convert_bytes(&self, bytes: &[u8]) -> Result<(Vec<u8>, Parsed<u32>)> {
        let Parsed { value: mut model, mut warnings } = Model::parse(bytes)?;
        if self.rebuild_tree {
            model.remove_shield_trees();
        }
        let from = model.version;
        let has_broken_tree =
            model.contents().any(|content| matches!(content, Content::BrokenShieldTree(..)));
        let converted = model.convert(self.to).map_err(|error| match warnings.first() {
            Some(cause) if has_broken_tree => {
                anyhow::anyhow!("{error}; --rebuild-tree does that ({cause})")
            }
            _ => error.into(),
        })?;
        warnings.extend(converted.warnings);
        Ok((converted.value.to_bytes()?, Parsed { value: from, warnings }))
    }
}
