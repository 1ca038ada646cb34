//! Reading a demo.

use std::path::Path;

use adit_demo::Demo;
use anyhow::{Context, Result};

use crate::input::read_file;

/// A demo that has been read. Its warnings have been logged.
pub(crate) struct DemoFile {
    pub(crate) demo: Demo,
    pub(super) warnings: Vec<String>,
}

impl DemoFile {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let bytes = read_file(path, adit_demo::MOST_BYTES)?;
        let parsed = Demo::parse(&bytes).with_context(|| path.display().to_string())?;
        let warnings = parsed.warnings.iter().map(ToString::to_string).collect();
        Ok(Self { demo: parsed.logged(path.display()), warnings })
    }
}
