//! `adit pof convert`.

use std::path::{Path, PathBuf};

use adit_bytes::{Parsed, Place, Warning};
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
    /// A model, or a folder or .vp archive whose models are all converted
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
    copied: usize,
    failed: usize,
    models: Vec<Conversion>,
}

#[derive(Serialize)]
struct Conversion {
    input: String,
    output: Option<String>,
    from: Option<u32>,
    copied: bool,
    warnings: Vec<String>,
    error: Option<String>,
}

/// What became of one model.
struct Done {
    input: String,
    output: String,
    result: Result<Parsed<Origin>>,
}

struct Origin {
    version: u32,
    /// It is aligned, and newer than any target.
    needed_nothing: bool,
}

pub(super) fn run(arguments: &Arguments, options: &Options) -> Result<Outcome> {
    let jobs = arguments.jobs()?;
    let bar = progress::bar(jobs.len() as u64, "converting");
    let results = jobs.par_iter().map(|(input, output)| arguments.convert(input, output));
    let results: Vec<_> = results.inspect(|_| bar.inc(1)).collect();
    drop(bar);

    let version = arguments.to.version();
    let mut summary = Summary { version, converted: 0, copied: 0, failed: 0, models: Vec::new() };
    for Done { input, output, result } in results.into_iter().flatten() {
        summary.models.push(match result {
            Ok(parsed) => {
                let warnings = parsed.warnings.iter().map(ToString::to_string).collect();
                let Origin { version: from, needed_nothing: copied } = parsed.logged(&input);
                *(if copied { &mut summary.copied } else { &mut summary.converted }) += 1;
                if !options.json {
                    let outcome = if copied {
                        "copied: it is aligned already".into()
                    } else {
                        version.to_string()
                    };
                    say!("{input} ({from}) -> {output} ({outcome})")?;
                }
                Conversion {
                    input,
                    output: Some(output),
                    from: Some(from),
                    copied,
                    warnings,
                    error: None,
                }
            }
            Err(error) => {
                report_error(&error);
                summary.failed += 1;
                let error = Some(format!("{error:#}"));
                Conversion {
                    input,
                    output: None,
                    from: None,
                    copied: false,
                    warnings: Vec::new(),
                    error,
                }
            }
        });
    }
    let Summary { converted, copied, failed, .. } = summary;
    if options.json {
        print_json(&summary)?;
    } else if arguments.input.is_dir() || summary.models.len() != 1 {
        let copied = if copied > 0 { format!("{copied} copied, ") } else { String::new() };
        say!("{converted} converted to {version}, {copied}{failed} failed")?;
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
            !output.is_file() && !crate::input::has_extension(output, "vp"),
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

    /// Converts a model, or each in an archive.
    fn convert(&self, input: &Path, output: &Path) -> Vec<Done> {
        let mut done = Vec::new();
        let mut note = |member: &str, result| {
            let [input, output] = [input, output].map(|path| format!("{}{member}", path.display()));
            done.push(Done { input, output, result });
        };
        let convert = || {
            if !self.in_place {
                output::refuse_overwriting(input, output)?;
            }
            let Some(mut archive) = super::archive(input).transpose()? else {
                output::refuse_other_format(output, &["pof"])?;
                let bytes = super::read(input)?;
                let converted = self.convert_bytes(&bytes, self.input.is_dir());
                let (converted, origin) = converted.with_context(|| input.display().to_string())?;
                if !self.in_place || converted != bytes {
                    output::write_file(output, &converted)?;
                }
                return Ok(vec![(String::new(), Ok(origin))]);
            };
            output::refuse_other_format(output, &["vp"])?;
            let mut members = Vec::new();
            let change = |entry: &adit_pof::vp::Entry, bytes: std::io::Result<Vec<u8>>| {
                let converted =
                    bytes.map_err(Into::into).and_then(|it| self.convert_bytes(&it, true));
                let kept = || format!("{}:{} is kept as it is", input.display(), entry.path());
                let (bytes, origin) = match converted.with_context(kept) {
                    Ok((bytes, origin)) => (Some(bytes), Ok(origin)),
                    Err(error) => (None, Err(error)),
                };
                members.push((format!(":{}", entry.path()), origin));
                bytes
            };
            // The archive is moved in, so that it is closed before it is replaced.
            output::write_with(output, move |file| Ok(archive.rewrite(file, change)?))?;
            Ok(members)
        };
        match convert() {
            Ok(members) => members.into_iter().for_each(|(member, result)| note(&member, result)),
            Err(error) => note("", Err(error)),
        }
        done
    }

    /// Converts a model, and warns of what would still fail a check. Among others, one that needs
    /// nothing is kept.
    fn convert_bytes(
        &self,
        bytes: &[u8],
        is_among_others: bool,
    ) -> Result<(Vec<u8>, Parsed<Origin>)> {
        let Parsed { value: model, mut warnings } = Model::parse(bytes)?;
        let version = model.version;
        let needed_nothing = is_among_others
            && version > Target::V2201.version()
            && adit_pof::check(bytes)?.misalignments == 0;
        if needed_nothing && self.to == Target::V2117 {
            let message =
                format!("it stays version {version}, which programs that need 2117 cannot read");
            warnings.push(Warning::new(Place::Whole, message));
        }
        let converted =
            if needed_nothing { bytes.to_vec() } else { self.convert_model(model, &mut warnings)? };
        let problems =
            adit_pof::check(&converted)?.findings.into_iter().filter(|it| it.kind.is_problem());
        warnings.extend(problems.map(|it| {
            Warning::new(Place::Whole, format!("`pof check` still fails: {}", it.message))
        }));
        Ok((converted, Parsed { value: Origin { version, needed_nothing }, warnings }))
    }

    fn convert_model(&self, mut model: Model, warnings: &mut Vec<Warning>) -> Result<Vec<u8>> {
        if self.rebuild_tree {
            model.remove_shield_trees();
        }

        let has_broken_tree =
            model.contents().any(|content| matches!(content, Content::BrokenShieldTree(..)));
        let converted = model.convert(self.to).map_err(|error| match warnings.first() {
            Some(cause) if has_broken_tree => {
                anyhow::anyhow!("{error}; --rebuild-tree does that ({cause})")
            }
            _ => error.into(),
        })?;
        warnings.extend(converted.warnings);
        Ok(converted.value.to_bytes()?)
    }
}
