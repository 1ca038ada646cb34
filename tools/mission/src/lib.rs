//! Generates Adit's built-in mission. `cargo run -p adit-mission` writes it to `data/`.

mod art;
mod levels;

use adit_assets::GameData;
use adit_boa::{TextureTraits, Textures};
use adit_dallas::Program;
use adit_formats::hog;
use adit_formats::mission::Mission;
use adit_level::Level;
use adit_vfs::{Mount, Vfs};
use anyhow::{Context, Result, ensure};

use crate::art::Store;

const AUTHOR: &str = "The Adit project";
const MISSION_FILE: &str = "adit.mn3";
const TABLE_FILE: &str = "adit.gam";

/// Each level's file stem, its script in readable form, and its messages.
const SCRIPTS: [(&str, &str, &str); 2] = [
    ("adit", include_str!("../scripts/adit.dallas"), include_str!("../scripts/adit.msg")),
    ("depot", include_str!("../scripts/depot.dallas"), include_str!("../scripts/depot.msg")),
];

/// The bytes of `adit.mn3`.
pub fn mission() -> Result<Vec<u8>> {
    let mut store = Store::default();
    let palette = art::make(&mut store)?;
    store.add(TABLE_FILE, store.table.to_bytes()?);
    let data = game_data(hog::pack(store.files.iter().cloned())?)?;

    let mut level_files = Vec::new();
    for (stem, mut level) in levels::make(&palette)? {
        add_boa(&mut level, &data)?;
        level_files.push(store.add(format!("{stem}.d3l"), level.to_bytes()?));
    }
    for (stem, script, messages) in SCRIPTS {
        let program =
            Program::parse(script.as_bytes()).with_context(|| format!("{stem}.dallas"))?;
        ensure!(program.warnings.is_empty(), "{stem}.dallas: {:?}", program.warnings);
        let file = format!("{stem}.cpp");
        store.add(&file, program.value.to_cpp(&file)?);
        store.add(format!("{stem}.msg"), messages.into());
    }

    let mut mission = Mission::with_levels("Adit", level_files);
    (mission.author, mission.multiplayer) = (AUTHOR.into(), false);
    mission.description = "Find the way out of a sealed mine.".into();
    mission.ship = art::names::SHIP.into();
    store.add("adit.msn", mission.to_bytes()?);
    Ok(hog::pack(store.files)?)
}

fn game_data(archive: Vec<u8>) -> Result<GameData> {
    Ok(GameData::new(Vfs::from_iter([Mount::from_bytes(MISSION_FILE, archive)?]), [TABLE_FILE]))
}

fn add_boa(level: &mut Level, data: &GameData) -> Result<()> {
    let traits = |name: &str| {
        let adit_assets::TextureTraits { breakable, force_field, see_through, fly_through, .. } =
            data.texture_traits(name)?;
        Some(TextureTraits { breakable, force_field, see_through, fly_through })
    };
    let mut options = adit_boa::Options::default();
    options.textures = Textures::from_table(level, traits);
    adit_boa::rebuild(level, &options, &|_, _| ())?;
    Ok(())
}
