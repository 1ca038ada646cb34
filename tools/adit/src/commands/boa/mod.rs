//! `adit boa`: building and explaining the room-to-room table.

mod build;
mod diff;
mod map;
mod places;
mod view;
mod why;

use adit_boa::{TextureTraits, Textures};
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
    let data = loaded.source.data();
    let look_up = |name: &str| {
        let is_procedural = data.texture_page(name)?.procedural.is_some();
        data.texture_traits(name).map(|traits| TextureTraits {
            breakable: traits.breakable,
            force_field: traits.force_field,
            see_through: traits.see_through || is_procedural,
            fly_through: traits.fly_through,
        })
    };
    if data.has_game_table() {
        Textures::from_table(&loaded.level, look_up)
    } else {
        Textures::from_add_on(&loaded.level, look_up)
    }
}
