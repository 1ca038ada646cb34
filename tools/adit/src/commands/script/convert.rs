//! `adit script show` and `adit script gen`.

use std::path::PathBuf;

use adit_dallas::Program;
use adit_script::check::name_raw_references;
use anyhow::{Context, Result, bail};
use clap::Args;
use serde_json::json;

use super::Input;
use crate::commands::Outcome;
use crate::options::Options;
use crate::source::Mounts;
use crate::{output, terminal};

#[derive(Debug, Args)]
pub(crate) struct Gen {
    #[command(flatten)]
    input: Input,
    /// The .cpp to write
    #[arg(short, long, value_name = "OUT.cpp", required_unless_present = "in_place")]
    output: Option<PathBuf>,
    /// Regenerate the input, a .cpp, where it is
    #[arg(long, conflicts_with = "output")]
    in_place: bool,
}

fn read(input: &Input, options: &Options) -> Result<Program> {
    let mounts = Mounts::new(options)?;
    let (file, parsed) = input.read(&mounts)?;
    let mut program = parsed.logged(&file);
    if let Some(loaded) = input.load_level(&mounts, &file)? {
        if let [(kind, number), ..] = name_raw_references(&mut program, &loaded.level)[..] {
            bail!("{file}: {} has no name for {} {number}", loaded.name, kind.word());
        }
    } else if !program.raw_references().is_empty() {
        log::warn!("{file} holds the raw numbers of save version 0; give its level to name them");
    }
    Ok(program)
}

pub(super) fn show(input: &Input, options: &Options) -> Result<Outcome> {
    let text = read(input, options)?.to_text();
    if options.json {
        terminal::print_json(&json!({ "text": text }))?;
    } else {
        terminal::print_source(&text)?;
    }
    Ok(Outcome::Fine)
}

pub(super) fn generate(arguments: &Gen, options: &Options) -> Result<Outcome> {
    let input = &arguments.input.file;
    let path = arguments.output.as_ref().unwrap_or(input);
    if !arguments.in_place {
        output::refuse_overwriting(input, path)?;
    } else if !input.is_file() || !crate::input::has_extension(input, "cpp") {
        bail!("--in-place is for a .cpp on disk, which {} is not; use -o", input.display());
    }
    let program = read(&arguments.input, options)?;
    program.check_functions().with_context(|| input.display().to_string())?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let cpp = program.to_cpp(&name).with_context(|| input.display().to_string())?;
    output::write_file(path, &cpp)?;
    let scripts = program.scripts.len();
    if options.json {
        terminal::print_json(&json!({ "output": path.to_string_lossy(), "scripts": scripts }))?;
    } else {
        terminal::say!(
            "wrote {} with {}",
            path.display(),
            super::check::counted(scripts, "script")
        )?;
    }
    Ok(Outcome::Fine)
}
