//! Tests of every format, on generated files and on real ones.

mod hog;
mod image;
mod model;
mod music;
mod table;
mod text;
mod wave;

use adit_formats::hog::Directory;

/// The files of the game's 1.3 patch whose names end in `extension`.
fn patch_files(extension: &str) -> Option<Vec<(String, Vec<u8>)>> {
    let archive = adit_testkit::real_file("data/archives/EXTRA13.HOG")?;
    let directory = Directory::parse(&archive).unwrap().value;
    let wanted = directory.entries().iter().filter(|e| e.name.to_lowercase().ends_with(extension));
    Some(wanted.map(|entry| (entry.name.clone(), entry.slice(&archive).unwrap().into())).collect())
}

/// Feeds damaged copies of `file` to `accepts`, which must not panic and must refuse some.
fn survives_damage(file: &[u8], accepts: impl Fn(&[u8]) -> bool) {
    assert!(accepts(file));
    let refused = adit_testkit::damaged(file, 1, 1500).filter(|bytes| !accepts(bytes)).count();
    assert!(refused > 0);
}
