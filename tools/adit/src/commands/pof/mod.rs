//! `adit pof`: FreeSpace models.

mod check;
mod convert;
mod info;

use std::path::{Path, PathBuf};

use adit_pof::limits::MAX_FILE_SIZE;
use anyhow::{Result, ensure};
use clap::Subcommand;

use super::Outcome;
use crate::input;
use crate::options::Options;

#[derive(Debug, Subcommand)]
pub(crate) enum PofCommand {
    /// Summarise a model
    #[command(after_help = "Example:\n  adit pof info fighter.pof")]
    Info {
        /// The model
        file: PathBuf,
    },
    /// Name what is misaligned or broken in models
    #[command(after_help = "Example:\n  adit pof check data/models")]
    Check(check::Arguments),
    /// Align models and convert them to version 2118, with nothing lost
    #[command(after_help = "Examples:\n  adit pof convert fighter.pof -o aligned/fighter.pof\n  \
                            adit pof convert data/models -o for-pof-tools --to 2201")]
    Convert(convert::Arguments),
}

pub(crate) fn run(command: PofCommand, options: &Options) -> Result<Outcome> {
    match command {
        PofCommand::Info { file } => info::run(&file, options),
        PofCommand::Check(arguments) => check::run(&arguments, options),
        PofCommand::Convert(arguments) => convert::run(&arguments, options),
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    input::read_file(path, MAX_FILE_SIZE)
}

/// The models in a folder and below it, or else the path itself.
fn models_at(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut models = input::files_under(path)?;
    models.retain(|file| input::has_extension(file, "pof"));
    ensure!(!models.is_empty(), "{} holds no .pof files", path.display());
    Ok(models)
}
