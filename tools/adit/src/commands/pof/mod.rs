//! `adit pof`: FreeSpace models.

mod check;
mod convert;
mod info;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use adit_pof::limits::MAX_FILE_SIZE;
use adit_pof::vp::Archive;
use anyhow::{Context, Result, ensure};
use clap::Subcommand;

use super::Outcome;
use crate::input;
use crate::options::Options;

/// The second is compressed, and is only named as such.
const ARCHIVES: [&str; 2] = ["vp", "vpc"];

#[derive(Debug, Subcommand)]
pub(crate) enum PofCommand {
    /// Summarise a model
    #[command(after_help = "Example:\n  adit pof info fighter.pof")]
    Info {
        /// The model, or a .vp archive of them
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

/// Opens `path` if it is a VP archive, by its name or its content.
fn archive(path: &Path) -> Option<Result<Archive<File>>> {
    let (mut file, mut signature) =
        (File::open(Some(path).filter(|it| it.is_file())?).ok()?, [0; 4]);
    let is_archive = file.read_exact(&mut signature).is_ok() && signature == *b"VPVP"
        || ARCHIVES.iter().any(|extension| input::has_extension(path, extension));
    is_archive.then(|| Archive::open(file).with_context(|| path.display().to_string()))
}

/// Calls `visit` with the name and bytes of the model at `path`, or of each in that archive.
fn each_model(
    path: &Path,
    mut visit: impl FnMut(String, Result<Vec<u8>>) -> Result<()>,
) -> Result<()> {
    let shown = path.display().to_string();
    let mut archive = match archive(path) {
        None => return visit(shown, read(path)),
        Some(Err(error)) => return visit(shown, Err(error)),
        Some(Ok(archive)) => archive,
    };
    let models: Vec<_> = archive.entries().iter().filter(|it| it.is_model()).cloned().collect();
    if models.is_empty() {
        log::warn!("{shown} holds no models");
    }
    models.iter().try_for_each(|model| {
        let name = format!("{shown}:{}", model.path());
        visit(name.clone(), archive.read(model).context(name))
    })
}

/// The models and archives in a folder and below it, or else the path itself.
fn models_at(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut models = input::files_under(path)?;
    models.retain(|file| ARCHIVES.iter().chain(&["pof"]).any(|it| input::has_extension(file, it)));
    ensure!(!models.is_empty(), "{} holds no .pof or .vp files", path.display());
    Ok(models)
}
