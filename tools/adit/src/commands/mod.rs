//! One module for each subcommand.

pub(crate) mod boa;
mod check;
mod demo;
mod export;
mod hog;
mod info;
mod main_job;
mod play;
mod pof;
mod regress;
mod render;
mod script;

use anyhow::Result;
use clap::Subcommand;

use crate::options::Options;

/// How a command that ran to its end went. An `Err` also means unusable input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Outcome {
    /// Exit status 0.
    Fine,
    /// Exit status 1: a check or comparison found problems.
    ProblemsFound,
    /// Exit status 2: some of several inputs could not be used, and each has been reported.
    UnusableInput,
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    /// Find whatever would stop a level or a mission in the game, and show the place
    #[command(after_help = "Example:\n  adit check mission.mn3 more-missions/")]
    Check(check::CheckArgs),
    /// List the rooms, objects, goals, textures and limits of levels, and the pages of tables
    #[command(after_help = "Examples:\n  adit info mission.mn3 --level 2\n  adit info mission.gam")]
    Info(crate::source::LevelArgs),
    /// Write a level or a model (.oof, .pof) as glTF, for Blender and web viewers
    #[command(after_help = "Example:\n  adit export mission.mn3 --game ~/Descent3 -o level.glb")]
    Export(export::Arguments),
    /// Rebuild and explain the room-to-room table of routes and visibility
    #[command(subcommand, after_help = "Example:\n  adit boa build level.d3l -o fixed.d3l")]
    Boa(boa::BoaCommand),
    /// List, extract and pack archives, and find which mount supplies a file
    #[command(subcommand, after_help = "Example:\n  adit hog list mission.mn3")]
    Hog(hog::HogCommand),
    /// Draw one frame of a level, or a model or an image, into a PNG
    Render(render::Arguments),
    /// Fly a level in a window, or from a file of inputs with none
    #[command(after_help = "Examples:\n  adit play mission.mn3 --game ~/Descent3\n  \
                            adit play level.d3l --headless --input test.flight --record test.dem")]
    Play(Box<play::PlayArgs>),
    /// Play, render, time and inspect recorded demos
    #[command(subcommand, after_help = "Example:\n  adit demo play")]
    Demo(demo::DemoCommand),
    /// Compare rendered pictures with expected ones, case by case
    Regress(regress::Arguments),
    /// Compare two pictures, as a regression case does
    Compare(regress::compare::Arguments),
    /// Check, print and generate DALLAS level scripts
    #[command(subcommand, after_help = "Example:\n  adit script show level1.cpp")]
    Script(script::Command),
    /// Inspect, check and align FreeSpace models
    #[command(subcommand, after_help = "Example:\n  adit pof convert fighter.pof -o aligned.pof")]
    Pof(pof::PofCommand),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(adit completions bash)")]
    Completions { shell: clap_complete::Shell },
}

pub(crate) fn run(command: Option<Command>, options: &Options) -> Result<Outcome> {
    match command {
        None => main_job::run(options),
        Some(Command::Check(arguments)) => check::run(&arguments, options),
        Some(Command::Info(arguments)) => info::run(&arguments, options),
        Some(Command::Export(arguments)) => export::run(&arguments, options),
        Some(Command::Boa(command)) => boa::run(command, options),
        Some(Command::Hog(command)) => hog::run(command, options),
        Some(Command::Render(arguments)) => render::run(&arguments, options),
        Some(Command::Play(arguments)) => play::run(&arguments, options),
        Some(Command::Demo(command)) => demo::run(command, options),
        Some(Command::Regress(arguments)) => regress::run(&arguments, options),
        Some(Command::Compare(arguments)) => regress::compare::run(&arguments, options),
        Some(Command::Script(command)) => script::run(command, options),
        Some(Command::Pof(command)) => pof::run(command, options),
        Some(Command::Completions { shell }) => completions(shell),
    }
}

fn completions(shell: clap_complete::Shell) -> Result<Outcome> {
    let mut script = Vec::new();
    let mut command = <crate::Cli as clap::CommandFactory>::command();
    clap_complete::generate(shell, &mut command, "adit", &mut script);
    crate::terminal::print_text(&String::from_utf8_lossy(&script).replace('\t', "    "))?;
    Ok(Outcome::Fine)
}
