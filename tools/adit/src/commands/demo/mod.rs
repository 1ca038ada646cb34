//! `adit demo`: recordings.

mod file;
mod info;

use std::path::PathBuf;

use anyhow::Result;
use clap::Subcommand;

use super::Outcome;
use crate::options::Options;
use file::DemoFile;

#[derive(Debug, Subcommand)]
pub(crate) enum DemoCommand {
    /// Say what a demo holds: mission, length, rooms and messages
    #[command(after_help = "Example:\n  adit demo info Secret2.dem --json")]
    Info {
        /// A .dem file
        dem: PathBuf,
    },
}

pub(crate) fn run(command: DemoCommand, options: &Options) -> Result<Outcome> {
    match command {
        DemoCommand::Info { dem } => info::run(&DemoFile::open(&dem)?, options.json)?,
    }
    Ok(Outcome::Fine)
}
