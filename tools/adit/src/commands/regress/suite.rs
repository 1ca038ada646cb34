//! Finds and reads the cases in a folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use adit_regress::{Case, Subject};
use anyhow::{Context, Result, anyhow, ensure};

use super::draw::Files;
use crate::input;

pub(super) struct Suite {
    /// As the user named it.
    pub(super) name: String,
    pub(super) folder: PathBuf,
    pub(super) entries: Vec<Entry>,
    /// The pictures in the folder that have no case.
    pub(super) orphans: Vec<PathBuf>,
}

pub(super) struct Entry {
    /// Its path in the suite, without the extension, with `/` on every system.
    pub(super) name: String,
    pub(super) path: PathBuf,
    /// With paths that lead from the working folder.
    case: Result<Case>,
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
        let cases: HashSet<_> =
            files.iter().filter(|it| is_case(it)).map(|it| it.with_extension("")).collect();
        let is_orphan = |file: &&PathBuf| {
            input::has_extension(file, "png") && !cases.contains(&file.with_extension(""))
        };
        let orphans = files.iter().filter(is_orphan).cloned().collect();
        files.retain(|file| is_case(file));
        let entries = files.into_iter().map(|file| Entry::read(folder, file));
        let entries =
            entries.filter(|entry| only.is_none_or(|text| entry.name.contains(text))).collect();
        Ok(Self {
            name: path.display().to_string(),
            folder: Path::new(".").join(folder),
            entries,
            orphans,
        })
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
    pub(super) fn case(&self) -> Result<&Case> {
        self.case.as_ref().map_err(|error| anyhow!("{error:#}"))
    }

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
    let folder = if folder == Path::new("") { Path::new(".") } else { folder };
    for file in files.into_iter().flatten() {
        // A bare name stays one, to be looked up among the mounts.
        if file.components().count() > 1 || adit_vfs::names::on_disk(&folder.join(&file)).is_some()
        {
            *file = folder.join(&file);
        }
    }
    for path in case.game.iter_mut().chain(&mut case.mounts) {
        *path = folder.join(&path);
    }
    case
}
