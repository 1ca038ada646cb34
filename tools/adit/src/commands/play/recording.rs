//! A demo that is being recorded to a file.

use std::path::{Path, PathBuf};

use adit_demo::Header;
use adit_game::Recorder;
use adit_world::World;
use anyhow::{Context, Result, ensure};

use crate::output::write_file;

/// Leaves room for the snapshot below the size that demos are read up to.
const LARGEST: usize = adit_demo::MOST_BYTES - (16 << 20);

pub(super) struct Recording {
    pub(super) recorder: Recorder,
    path: PathBuf,
    since: f32,
}

/// Finds out now, rather than after an hour's play, that a file cannot be written.
fn try_writing(path: &Path) -> Result<()> {
    ensure!(!path.is_dir(), "it is a folder");
    let mut folders = path.ancestors().skip(1).map(|folder| folder.join("."));
    if let Some(folder) =
        folders.find(|folder| folder.exists()).filter(|_| path.is_file() || !path.exists())
    {
        tempfile::tempfile_in(folder)?;
    }
    Ok(())
}

impl Recording {
    pub(super) fn start(path: &Path, world: &World, header: Header) -> Result<Self> {
        try_writing(path).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self {
            recorder: Recorder::start(world, header)?,
            path: path.to_owned(),
            since: world.time(),
        })
    }

    pub(super) fn is_full(&self) -> bool {
        self.recorder.size() > LARGEST
    }

    /// Writes the file, and says so.
    pub(super) fn save(self, world: &World) -> Result<String> {
        let bytes = self
            .recorder
            .finish()
            .with_context(|| format!("cannot record {}", self.path.display()))?;
        write_file(&self.path, &bytes)?;
        Ok(format!("recorded {:.1} s to {}", world.time() - self.since, self.path.display()))
    }
}
