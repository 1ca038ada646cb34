//! `adit boa`: building and explaining the room-to-room table.

mod build;
mod destination;
mod diff;
mod map;
mod places;
mod view;
mod why;

use adit_boa::Textures;
use anyhow::Result;
use clap::Subcommand;

use super::Outcome;
use crate::options::Options;
use crate::source::LoadedLevel;

#[derive(Debug, Subcommand)]
pub(crate) enum BoaCommand {
    /// Rebuild the table of a level, or of every level in an archive
    #[command(after_help = "Example:\n  adit boa build mission.mn3 -o fixed/mission.mn3")]
    Build(build::BuildArgs),
    /// Explain one pair of rooms: sight, route, sound and blockage
    #[command(after_help = "Example:\n  adit boa why mission.mn3 8 52")]
    Why(why::WhyArgs),
    /// Show what a stored table gets wrong, or how two stored tables differ
    #[command(after_help = "Example:\n  adit boa diff mission.mn3 --level 2")]
    Diff(diff::DiffArgs),
    /// Draw the level, with what one room sees and a route
    #[command(after_help = "Example:\n  adit boa map mission.mn3 --room 8 --to 52 -o map.png")]
    Map(map::MapArgs),
}

pub(crate) fn run(command: BoaCommand, options: &Options) -> Result<Outcome> {
    match command {
        BoaCommand::Build(arguments) => build::run(&arguments, options),
        BoaCommand::Why(arguments) => why::run(&arguments, options),
        BoaCommand::Diff(arguments) => diff::run(&arguments, options),
        BoaCommand::Map(arguments) => map::run(&arguments, options),
    }
}

/// What the mounted tables say of a level's textures.
pub(crate) fn textures(loaded: &LoadedLevel) -> Textures {
    adit_world::boa_textures(&loaded.level, loaded.source.data())
}
