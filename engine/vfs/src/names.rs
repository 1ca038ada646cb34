//! File names as the game treats them: bare, and in any letter case.

use std::path::{Component, Path, PathBuf};

use adit_bytes::text;

/// What follows the last folder separator, of either kind.
pub fn bare(name: &str) -> &str {
    name.rsplit(['/', '\\']).next().unwrap_or(name)
}

/// A bare name without its extension.
pub fn stem(name: &str) -> &str {
    let name = bare(name);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Whether `name` ends in a dot and `extension`, in any letter case.
pub fn has_extension(name: &str, extension: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, found)| found.eq_ignore_ascii_case(extension))
}

/// The form in which names are compared.
pub fn fold(name: &str) -> String {
    text::fold(name)
}

/// Whether two names differ in letter case at most.
pub fn same(one: &str, other: &str) -> bool {
    text::same(one, other)
}

/// `path` as it is spelt on disk: itself if it exists, or else with letter case put right.
pub fn on_disk(path: &Path) -> Option<PathBuf> {
    if path.exists() {
        return Some(path.to_owned());
    }
    let mut found = PathBuf::new();
    for component in path.components() {
        let exact = found.join(component);
        found = match component {
            Component::Normal(name) if !exact.exists() => {
                let name = name.to_string_lossy();
                let siblings = found.join(".").read_dir().ok()?.flatten().map(|e| e.file_name());
                found.join(siblings.filter(|other| same(&other.to_string_lossy(), &name)).min()?)
            }
            _ => exact,
        };
    }
    found.exists().then_some(found)
}

/// The last component of a path, for messages and look-ups.
pub(crate) fn of_path(path: &Path) -> String {
    text::decode_name(path.file_name().unwrap_or_default().as_encoded_bytes()).into()
}
