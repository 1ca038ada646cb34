//! From the command line to files: `--game`, `--mount`, `LEVEL`, `--level` and pages' names.

use std::path::PathBuf;
use std::sync::Arc;

use adit_assets::GameData;
use adit_bytes::text::{same, suggestion};
use adit_formats::model::Model;
use adit_scene::Look;
use adit_source::Places;
pub(crate) use adit_source::{LoadedLevel, Mounts, Source};
use anyhow::{Context, Result};
use clap::Args;

use crate::options::Options;

const USUAL_SHIP: &str = "Pyro-GL";

// `LEVEL` and `--level`, for commands to flatten. A doc comment would replace their summaries.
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

/// The model of the ship, object, door or weapon page with this name, if there is such a page.
pub(crate) fn page_model(data: &GameData, name: &str) -> Result<Option<(Look, Arc<Model>)>> {
    let stand_in = || {
        let page = data.pages().ships.first().filter(|_| same(name, USUAL_SHIP))?;
        log::info!("{} stands in for the {USUAL_SHIP}; --game DIR mounts that", page.name);
        Some(page)
    };
    let ship = data.ship(name).or_else(stand_in);
    let pages = [
        ship.map(|page| (Look::Ship(page.name.as_str().into()), &page.model)),
        data.generic(name).map(|page| (Look::Generic(name.into()), &page.model)),
        data.door(name).map(|page| (Look::Door(name.into()), &page.model)),
        data.weapon(name).map(|page| (Look::Weapon(name.into()), &page.look)),
    ];
    let Some((look, file)) = pages.into_iter().flatten().next() else { return Ok(None) };
    let model = data
        .model(file)
        .with_context(|| format!("the page {name:?} has no usable model in {file:?}"))?;
    Ok(Some((look, model)))
}

/// The error for a name that is neither a file nor a page: `no_file`, unless a page's name is near.
pub(crate) fn no_page(data: &GameData, name: &str, no_file: anyhow::Error) -> anyhow::Error {
    let pages = data.pages();
    let known = (pages.ships.iter().map(|page| &page.name))
        .chain(pages.generics.iter().map(|page| &page.name))
        .chain(pages.doors.iter().map(|page| &page.name))
        .chain(pages.weapons.iter().map(|page| &page.name))
        .chain(pages.textures.iter().map(|page| &page.name));
    match suggestion(name, known) {
        hint if hint.is_empty() => no_file,
        hint => anyhow::anyhow!("no file or page is called {name:?}{hint}"),
    }
}
