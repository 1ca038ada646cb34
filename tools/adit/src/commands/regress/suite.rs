//! Finds and reads the cases in a folder.

use std::path::{Path, PathBuf};

use adit_regress::{Case, Subject};
use anyhow::{Context, Result, ensure};

use super::draw::Files;
use crate::input;

pub(super) struct Suite {
    /// As the user named it.
    pub(super) name: String,
    pub(super) folder: PathBuf,
    pub(super) entries: Vec<Entry>,
}

pub(super) struct Entry {
    /// Its path in the suite, without the extension, with `/` on every system.
    pub(super) name: String,
    pub(super) path: PathBuf,
    /// With paths that lead from the working folder.
    pub(super) case: Result<Case>,
}

impl Suite {
    pub(super) fn open(path: &Path, only: Option<&str>) -> Result<Self> {
        let is_case = |path: &Path| input::has_extension(path, Case::EXTENSION);
        let (folder, mut files) = if path.is_file() {
            ensure!(is_case(path), "{} is neither a folder nor a .case file", path.display());
            (path.parent().unwrap_or(path), vec![path.to_owned()])
        } else {
            (path, input::files_under(path)?)
        };
        files.retain(|file| is_case(file));
        let entries = files.into_iter().map(|file| Entry::read(folder, file));
        let entries =
            entries.filter(|entry| only.is_none_or(|text| entry.name.contains(text))).collect();
        Ok(Self { name: path.display().to_string(), folder: Path::new(".").join(folder), entries })
    }

    /// The cases of one level together, so that it is loaded once.
    pub(super) fn in_drawing_order(&self) -> impl Iterator<Item = &Entry> {
        let mut entries: Vec<&Entry> = self.entries.iter().collect();
        entries.sort_by_cached_key(|entry| {
            entry.case.as_ref().ok().and_then(|case| Files::of(case).ok())
        });
        entries.into_iter()
    }
}

impl Entry {
    fn read(suite: &Path, path: PathBuf) -> Self {
        let inner = path.strip_prefix(suite).unwrap_or(&path).with_extension("");
        let name = inner.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let case = input::read_file(&path, Case::MAX_FILE_SIZE).and_then(|bytes| {
            let case = Case::parse(&bytes).with_context(|| path.display().to_string())?;
            Ok(anchored(case.logged(path.display()), path.parent().unwrap_or(suite)))
        });
        Self { name, path, case }
    }
}

/// The expected picture of the case at `path`. Its extension may be in capitals.
pub(super) fn expected_path(path: &Path) -> PathBuf {
    let upper = path.with_extension("PNG");
    Some(path.with_extension("png"))
        .filter(|usual| usual.exists() || !upper.exists())
        .unwrap_or(upper)
}

/// Makes the paths of a case that lies in `folder` lead from the working folder.
fn anchored(mut case: Case, folder: &Path) -> Case {
    let files = match &mut case.subject {
        Subject::Level { file, .. } => [file.as_mut(), None],
        Subject::Demo { file, level, .. } => [Some(file), level.as_mut()],
        Subject::Model(file) | Subject::Image(file) => [Some(file), None],
        _ => [None, None],
    };
    for file in files.into_iter().flatten() {
        let on_disk = |path: &Path| adit_vfs::names::on_disk(path).is_some();
        // A bare name is looked up among the mounts, and must not find a file in the working folder.
        let is_mounted =
            file.components().count() == 1 && !on_disk(&folder.join(&file)) && !on_disk(file);
        if !is_mounted {
            *file = folder.join(&file);
        }
    }
    for path in case.game.iter_mut().chain(&mut case.mounts) {
        *path = folder.join(&path);
    }
    case
}
