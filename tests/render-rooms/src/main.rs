//! Writes the files that the cases in `tests/render` draw.
//!
//! They have textures and a table of their own, so that work on the built-in mission leaves these
//! pictures alone. Run it with `cargo run -p adit-render-rooms`.

mod fighter;
mod indoors;
mod models;
mod outdoors;
mod textures;

use std::path::PathBuf;

use adit_formats::mission::Mission;
use adit_formats::table::Table;
use anyhow::{Context, Result};

/// The contents of a mission archive.
#[derive(Default)]
struct Archive {
    table: Table,
    files: Vec<(String, Vec<u8>)>,
}

impl Archive {
    fn add(&mut self, name: &str, bytes: Vec<u8>) {
        self.files.push((name.into(), bytes));
    }
}

fn mission() -> Result<Vec<u8>> {
    let mut archive = Archive::default();
    textures::add_to(&mut archive)?;
    models::add_to(&mut archive)?;
    let levels = [
        ("indoors.d3l", indoors::level()?),
        ("day.d3l", outdoors::day()?),
        ("night.d3l", outdoors::night()?),
    ];
    for (name, level) in &levels {
        archive.add(name, level.to_bytes()?);
    }
    archive.add(
        "rooms.msn",
        Mission::with_levels("Render tests", levels.map(|(name, _)| name)).to_bytes()?,
    );
    archive.add("rooms.gam", archive.table.to_bytes()?);
    Ok(adit_formats::hog::pack(archive.files)?)
}

fn generated() -> Result<[(PathBuf, Vec<u8>); 2]> {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("render");
    Ok([(folder.join("rooms.mn3"), mission()?), (folder.join("fighter.pof"), fighter::model()?)])
}

fn main() -> Result<()> {
    generated()?.into_iter().try_for_each(|(path, bytes)| {
        std::fs::write(&path, bytes).with_context(|| format!("cannot write {}", path.display()))
    })
}

#[test]
fn the_committed_files_are_current() {
    for (path, bytes) in generated().unwrap() {
        let current = std::fs::read(&path).unwrap() == bytes;
        assert!(current, "{} is stale: cargo run -p adit-render-rooms", path.display());
    }
}
