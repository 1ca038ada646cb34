//! `adit script`: DALLAS level scripts.

mod build;
mod check;
mod check_dll;
mod convert;
mod functions;

use std::path::{Path, PathBuf};

use adit_bytes::Parsed;
use adit_dallas::{MAX_FILE_SIZE, Program};
use adit_vfs::File;
use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand};

use super::Outcome;
use crate::options::Options;
use crate::source::{LoadedLevel, Mounts};

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// List the calls that the engine cannot carry out, or try a Windows DLL; with a level, find
    /// missing names
    #[command(after_help = "Examples:\n  adit script check level1.cpp\n  \
        adit script check mine.cpp mine.d3l\n  \
        adit script check mine.dll mine.mn3")]
    Check(Input),
    /// Print a script as readable if/then text, which `gen` reads back
    #[command(after_help = "Example:\n  adit script show mine.cpp > mine.dallas")]
    Show(Input),
    /// Write a script as the C++ that DALLAS would generate
    #[command(after_help = "Example:\n  adit script gen mine.dallas -o mine.cpp")]
    Gen(convert::Gen),
    /// Compile a script, custom code included, into a module for Adit, the port or the game
    #[command(after_help = "Examples:\n  adit script build mine.cpp -o mine.so\n  \
        adit script build mine.cpp -o mine.so -- -g\n  \
        adit script build mine.dallas -o mine.dll")]
    Build(build::Build),
    /// Write the C and C++ headers that `build` uses, for an editor or another build system
    #[command(after_help = "Example:\n  adit script headers -o include")]
    Headers(build::Headers),
    /// List the standard functions, with their parameters and what works
    #[command(after_help = "Example:\n  adit script functions door")]
    Functions(functions::Functions),
}

pub(crate) fn run(command: Command, options: &Options) -> Result<Outcome> {
    match command {
        Command::Check(input) => check::run(&input, options),
        Command::Show(input) => convert::show(&input, options),
        Command::Gen(arguments) => convert::generate(&arguments, options),
        Command::Build(arguments) => build::build(&arguments, options),
        Command::Headers(arguments) => build::headers(&arguments, options),
        Command::Functions(arguments) => functions::run(&arguments, options),
    }
}

fn read_source(mounts: &Mounts, path: &Path) -> Result<(File, Vec<u8>)> {
    let file = mounts.find_file(path)?;
    let limit = MAX_FILE_SIZE >> 20;
    ensure!(file.size() <= MAX_FILE_SIZE as u64, "{file}: a script may have at most {limit} MiB");
    let source = file.read()?;
    Ok((file, source))
}

// A script, and perhaps its level.
#[derive(Debug, Args)]
pub(crate) struct Input {
    /// A .cpp that DALLAS wrote, or the text of `adit script show`. `check` also takes a .dll
    file: PathBuf,
    /// The script's level or mission. It also names the raw numbers in a script of save version 0
    #[arg(value_name = "LEVEL")]
    path: Option<PathBuf>,
    /// Which level of a mission, by file name or number [default: the one named like the script].
    /// With no LEVEL, this can be the level's file
    #[arg(long, visible_alias = "level-file", value_name = "NAME|NUMBER")]
    level: Option<String>,
}

impl Input {
    fn read(&self, mounts: &Mounts) -> Result<(File, Parsed<Program>)> {
        let (file, source) = read_source(mounts, &self.file)?;
        let parsed = Program::parse(&source).with_context(|| file.to_string())?;
        Ok((file, parsed))
    }

    fn load_level(&self, mounts: &Mounts, script: &File) -> Result<Option<LoadedLevel>> {
        let loaded = match (&self.path, self.level.as_deref()) {
            (None, None) => return Ok(None),
            (None, Some(choice)) if choice.parse::<usize>().is_ok() => {
                mounts.load(None, Some(choice))
            }
            (Some(path), Some(choice)) => mounts.load(Some(path), Some(choice)),
            (Some(path), None) => Self::level_like(mounts, path, script),
            (None, Some(path)) => Self::level_like(mounts, path.as_ref(), script),
        };
        Ok(Some(loaded?))
    }

    fn level_like(mounts: &Mounts, path: &Path, script: &File) -> adit_source::Result<LoadedLevel> {
        let source = mounts.open(Some(path))?;
        let namesake = source.level(adit_vfs::names::stem(script.name()));
        source.load(namesake.unwrap_or(&source.levels()[0]))
    }
}
