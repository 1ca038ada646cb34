//! Generates Adit's built-in mission. `cargo run -p adit-mission` writes it to `data/`.

mod art;
mod flight;
mod levels;

use adit_assets::GameData;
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

/// The name and the bytes of each generated file: the mission, a flight through it, and its demo.
pub fn generate() -> Result<[(&'static str, Vec<u8>); 3]> {
    let mission = mission()?;
    let (flight, demo) = flight::fly(&mission)?;
    Ok([(MISSION_FILE, mission), ("adit.flight", flight.into()), ("adit.dem", demo)])
}

fn mission() -> Result<Vec<u8>> {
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
    mission.levels.iter_mut().for_each(|level| level.score = art::THEME_FILE.into());
    store.add("adit.msn", mission.to_bytes()?);
    Ok(hog::pack(store.files)?)
}

fn game_data(archive: Vec<u8>) -> Result<GameData> {
    Ok(GameData::new(Vfs::from_iter([Mount::from_bytes(MISSION_FILE, archive)?]), [TABLE_FILE]))
}

fn add_boa(level: &mut Level, data: &GameData) -> Result<()> {
    let mut options = adit_boa::Options::default();
    options.textures = adit_world::boa_textures(level, data);
    adit_boa::rebuild(level, &options, &|_, _| ())?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_in_the_mission_stops_the_game() {
        let data = game_data(adit_data::MISSION.into()).unwrap();
        let table = data.vfs().find(TABLE_FILE).unwrap().parse(adit_formats::table::Table::parse);
        let table = table.unwrap();
        for ship in &table.ships {
            assert!(ship.name.starts_with("Adit") && !ship.cockpit.is_empty());
            assert!(data.model(&ship.model).unwrap().attachments.len() >= 3);
        }
        for weapon in &table.weapons {
            assert!(data.vfs().find(&weapon.hud_image).is_some(), "{}", weapon.name);
        }
        for (stem, ..) in SCRIPTS {
            let level = data.vfs().find(&format!("{stem}.d3l")).unwrap().parse(Level::parse);
            let level = level.unwrap();
            assert!(level.lightmaps.patches.iter().all(|patch| patch.width.min(patch.height) >= 2));
            for (number, room) in level.rooms.iter() {
                for face in &room.faces {
                    let points: Vec<_> = room.points(face).collect();
                    let at = |index: usize| points[index % points.len()];
                    let cross = |i| (at(i + 1) - at(i)).cross(at(i + 2) - at(i + 1)).length();
                    assert!((0..points.len()).any(|i| cross(i) >= 0.035), "{number}: {points:?}");
                }
            }
        }
    }

    #[test]
    fn the_committed_data_is_what_is_generated() {
        let committed = [adit_data::MISSION, adit_data::FLIGHT.as_bytes(), adit_data::DEMO];
        for ((name, generated), committed) in super::generate().unwrap().into_iter().zip(committed)
        {
            assert!(
                generated == committed,
                "data/{name} is out of date: run `cargo run -p adit-mission`"
            );
        }
    }
}
