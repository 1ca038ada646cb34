//! From the command line to files: `--game`, `--mount`, `LEVEL` and `--level`.

use std::path::PathBuf;

use adit_source::Places;
pub(crate) use adit_source::{LoadedLevel, Mounts, Source};
use anyhow::Result;
use clap::Args;

use crate::options::Options;

/// `LEVEL` and `--level`, for commands to flatten into their arguments.
#[derive(Clone, Debug, Default, Args)]
pub(crate) struct LevelArgs {
    /// A .d3l file, a mission (.mn3, .hog, .zip or a folder), or a name in the mounted files
    /// [default: the built-in mission]
    #[arg(value_name = "LEVEL")]
    pub(crate) path: Option<PathBuf>,
    /// Which level of a mission: its file name, or its number from 1
    #[arg(long = "level", value_name = "NAME|NUMBER")]
    pub(crate) choice: Option<String>,
}

impl LevelArgs {
    /// Mounts what the options name, and loads the chosen level.
    pub(crate) fn load(&self, options: &Options) -> Result<LoadedLevel> {
        Ok(Mounts::new(options)?.load(self.path.as_deref(), self.choice.as_deref())?)
    }
}

impl From<&Options> for Places {
    fn from(options: &Options) -> Self {
        let mut places = Self::default();
        (places.game, places.mounts) = (options.game.clone(), options.mounts.clone());
        places
    }
}
