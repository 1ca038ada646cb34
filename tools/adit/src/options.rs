//! The options that every command accepts.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{ArgAction, Args};

#[derive(Clone, Debug, Default, Args)]
#[command(next_help_heading = "Options for every command")]
pub(crate) struct Options {
    /// Mount a Descent 3 installation the way the game does
    #[arg(long, global = true, value_name = "DIR", env = "ADIT_GAME")]
    pub(crate) game: Option<PathBuf>,
    /// Mount one more archive or folder; may be repeated, and the last one wins
    #[arg(long = "mount", global = true, value_name = "PATH")]
    pub(crate) mounts: Vec<PathBuf>,
    /// Number of worker threads; results never depend on it [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub(crate) threads: Option<u16>,
    /// Print one JSON value on standard output, and nothing else there
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// Log more; may be repeated
    #[arg(short, long, global = true, action = ArgAction::Count)]
    pub(crate) verbose: u8,
    /// Log errors only
    #[arg(short, long, global = true)]
    pub(crate) quiet: bool,
}

impl Options {
    /// Sizes rayon's pool, which the engine crates use.
    pub(crate) fn thread_pool(&self) -> Result<()> {
        let Some(threads) = self.threads else { return Ok(()) };
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads.into())
            .build_global()
            .with_context(|| format!("cannot start {threads} threads"))
    }
}
