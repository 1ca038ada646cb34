//! `adit demo`: recordings.

mod animation;
mod file;
mod info;
mod render;
mod time;
mod video;
mod watch;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Subcommand};

pub(crate) use self::file::DemoFile;
pub(crate) use self::render::{HudChoice, scene_with};
use super::Outcome;
use crate::options::Options;
use crate::source::{LoadedLevel, Mounts};

#[derive(Debug, Subcommand)]
pub(crate) enum DemoCommand {
    /// Say what a demo holds: mission, length, rooms and messages
    #[command(after_help = "Example:\n  adit demo info flight.dem --json")]
    Info {
        /// A .dem file [default: the demo of the built-in mission]
        dem: Option<PathBuf>,
    },
    /// Watch a demo in a window; F1 shows the keys
    #[command(after_help = "Example:\n  adit demo play Secret2.dem --game ~/Descent3")]
    Play(watch::WatchArgs),
    /// Draw a demo to PNG files, an animated GIF or PNG, or an MP4 or WebM video; or mix its sound
    #[command(after_help = "Examples:\n  adit demo render flight.dem --frame 300 -o frame.png\n  \
                            adit demo render flight.dem --to 10 --size 480x270 -o flight.gif")]
    Render(render::RenderArgs),
    /// Draw every frame of a demo as fast as possible, and report the frame times
    #[command(after_help = "Example:\n  adit demo time flight.dem --headless --json")]
    Time(time::TimeArgs),
}

// A demo and its level.
#[derive(Debug, Args)]
struct DemoArgs {
    /// A .dem file [default: the demo of the built-in mission]
    dem: Option<PathBuf>,
    /// The level or mission to play it in [default: the one it names, mounted or beside it]
    #[arg(long, value_name = "LEVEL")]
    level_file: Option<PathBuf>,
}

impl DemoArgs {
    fn load(&self, options: &Options) -> Result<(DemoFile, LoadedLevel)> {
        let mounts = Mounts::new(options)?;
        let file = DemoFile::open(self.dem.as_deref(), &mounts)?;
        let level = file.level(&mounts, self.level_file.as_deref())?;
        Ok((file, level))
    }

    /// How a regression case names one of its frames.
    fn subject(&self, file: &DemoFile, frame: usize) -> adit_regress::Subject {
        adit_regress::Subject::Demo {
            file: file.path.clone(),
            frame,
            level: self.level_file.clone(),
        }
    }
}

pub(crate) fn run(command: DemoCommand, options: &Options) -> Result<Outcome> {
    match command {
        DemoCommand::Info { dem } => {
            info::run(&DemoFile::open(dem.as_deref(), &Mounts::new(options)?)?, options.json)?;
        }
        DemoCommand::Play(arguments) => watch::run(&arguments, options)?,
        DemoCommand::Render(arguments) => render::run(&arguments, options)?,
        DemoCommand::Time(arguments) => time::run(&arguments, options)?,
    }
    Ok(Outcome::Fine)
}
