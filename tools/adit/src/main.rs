//! The `adit` command.

mod commands;
mod input;
mod logging;
mod options;
mod output;
mod picture;
mod progress;
mod source;
mod terminal;
mod viewer;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::commands::{Command, Outcome};
use crate::options::Options;

const EXAMPLES: &str = "\
With no command, adit builds and checks the BOA of its built-in mission, then plays it in a window,
or renders it to adit.png where there is no display.

Examples:
  adit check mission.mn3
  adit boa build mission.mn3 -o fixed/mission.mn3
  adit play mission.mn3 --game ~/games/descent3";

/// Check, rebuild, render and play Descent 3 levels.
#[derive(Debug, Parser)]
#[command(version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(flatten)]
    options: Options,
    #[command(subcommand)]
    command: Option<Command>,
}

fn main() -> ExitCode {
    quiet_mesa();
    let cli = Cli::parse();
    logging::start(&cli.options);
    match run(cli) {
        Ok(Outcome::Fine) => ExitCode::SUCCESS,
        Ok(Outcome::ProblemsFound) => ExitCode::from(1),
        Ok(Outcome::UnusableInput) => ExitCode::from(2),
        Err(error) => {
            terminal::report_error(&error);
            ExitCode::from(2)
        }
    }
}

fn run(cli: Cli) -> Result<Outcome> {
    cli.options.thread_pool()?;
    commands::run(cli.command, &cli.options)
}

/// Outside a desktop session, Mesa's layer for choosing among graphics cards prints errors about
/// not finding Wayland. wgpu does its own choosing, so the layer is turned off there.
#[allow(unsafe_code, reason = "the driver is configured only by the environment")]
fn quiet_mesa() {
    let unset = |variable| std::env::var_os(variable).is_none();
    if ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"].into_iter().all(unset) {
        // SAFETY: this is the first thing that `main` does, so no other thread can be reading.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}
