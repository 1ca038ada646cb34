//! The options that choose and trace a level's scripts.

use std::path::PathBuf;

use adit_game::ScriptSources;
use adit_script::TraceDetail;
use adit_vfs::names;
use anyhow::{Result, ensure};
use clap::Args;

#[derive(Clone, Debug, Default, Args)]
pub(super) struct ScriptArgs {
    /// The level's DALLAS source (.cpp or text) or Windows DLL, or a folder of them named after
    /// their levels
    /// [default: beside the level, or in the mounts]
    #[arg(long, value_name = "FILE|DIR")]
    pub(super) script: Option<PathBuf>,
    /// Run compiled scripts from a module, a folder of them, or the port's script archive. They
    /// are native code with all your rights, so name only what you trust
    #[arg(long, value_name = "PATH")]
    pub(super) native_scripts: Option<PathBuf>,
    /// Run none of the mission's or the game's Windows DLLs, which otherwise run in a sandbox
    #[arg(long)]
    no_dlls: bool,
    /// Write each event that the level's script gets, and what it did, to a file
    #[arg(long, value_name = "FILE")]
    pub(super) trace: Option<PathBuf>,
    /// Also trace each standard action and its arguments
    #[arg(long, requires = "trace")]
    trace_calls: bool,
}

impl ScriptArgs {
    pub(super) fn sources(&self) -> Result<ScriptSources> {
        if let Some(script) = &self.script {
            let exists = names::on_disk(script).is_some();
            ensure!(exists, "--script: cannot read {}: no such file or folder", script.display());
        }
        let detail = if self.trace_calls { TraceDetail::Calls } else { TraceDetail::Events };
        let mut sources = ScriptSources::default();
        (sources.source, sources.native) = (self.script.clone(), self.native_scripts.clone());
        sources.without_dlls = self.no_dlls;
        sources.trace = self.trace.as_ref().map(|_| detail);
        Ok(sources)
    }
}
