//! Rebuilds the routes and the visibility of a mission's first level, as `rebuilt.d3l`.
//!
//! `cargo run -p adit-game --example rebuild_boa -- data/adit.mn3`

use std::path::PathBuf;

use adit_source::Mounts;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).map(PathBuf::from);
    let mut loaded = Mounts::default().load(path.as_deref(), None)?;

    let mut options = adit_boa::Options::default();
    // The tables say which textures are glass, grates and force fields.
    options.textures = adit_world::boa_textures(&loaded.level, loaded.source.data());
    adit_boa::rebuild(&mut loaded.level, &options, &|_done, _total| {})?;

    std::fs::write("rebuilt.d3l", loaded.level.to_bytes()?)?;
    Ok(())
}
