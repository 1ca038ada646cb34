//! `adit boa`: building and explaining the room-to-room table.

mod build;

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
}

pub(crate) fn run(command: BoaCommand, options: &Options) -> Result<Outcome> {
    match command {
        BoaCommand::Build(arguments) => build::run(&arguments, options),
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
