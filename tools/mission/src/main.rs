//! Writes the built-in mission to `data/`, or to the folder given.

use std::path::PathBuf;

use anyhow::{Context, Result};

fn main() -> Result<()> {
    let data = || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../data");
    let folder = std::env::args_os().nth(1).map_or_else(data, PathBuf::from);
    for (name, bytes) in adit_mission::generate()? {
        let path = folder.join(name);
        std::fs::write(&path, &bytes)
            .with_context(|| format!("cannot write {}", path.display()))?;
        println!("{name}: {} bytes", bytes.len());
    }
    Ok(())
}
