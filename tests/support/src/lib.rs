//! What the tests of all crates share: finding real files, and damaging good ones.

use std::io::Write;
use std::path::{Path, PathBuf};

/// The root of the repository.
pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The path of `relative` (such as `data/levels/Polaris.d3l`) in the folder of real files.
///
/// Without the folder this says that the test is skipped and returns `None`.
///
/// # Panics
/// If the folder is there but lacks the file, so that no test skips unnoticed.
pub fn real_path(relative: &str) -> Option<PathBuf> {
    let folder = std::env::var_os("ADIT_TEST_DATA").unwrap_or_else(|| "../shared".into());
    let folder = repository().join(folder);
    if !folder.join("data").is_dir() {
        skip("it needs real files; set ADIT_TEST_DATA to their folder");
        return None;
    }
    let path = folder.join(relative);
    assert!(path.exists(), "{} is missing", path.display());
    Some(path)
}

/// The contents of [`real_path`].
pub fn real_file(relative: &str) -> Option<Vec<u8>> {
    real_path(relative).map(|path| std::fs::read(path).expect("test data is readable"))
}

/// Says that the current test is skipped, and why. `.ci/run` fails on seeing this line.
pub fn skip(reason: &str) {
    let thread = std::thread::current();
    let line = format!("SKIPPED {}: {reason}\n", thread.name().unwrap_or("a test"));
    // Written directly, because the test harness hides what `eprintln!` prints.
    let _ = std::io::stderr().write_all(line.as_bytes());
}

/// `count` damaged copies of a file: cut short, or with bytes or words overwritten.
pub fn damaged(original: &[u8], seed: u64, count: usize) -> impl Iterator<Item = Vec<u8>> {
    const WORDS: [u32; 8] =
        [0, 1, u32::MAX, 0x7FFF_FFFF, 0x8000_0000, 0xFFFF, 0x7FC0_0000, 0x7F80_0000];
    let mut random = fastrand::Rng::with_seed(seed);
    (0..count).map(move |round| {
        let mut bytes = original.to_vec();
        if round % 4 == 0 {
            bytes.truncate(random.usize(..bytes.len()));
            return bytes;
        }
        for _ in 0..random.usize(1..4) {
            // Headers decide the most, so half of the damage goes near the start.
            let span = if random.bool() { bytes.len() } else { bytes.len().min(256) };
            let tail = &mut bytes[random.usize(..span)..];
            match tail.first_chunk_mut() {
                Some(word) if random.bool() => *word = WORDS[random.usize(..8)].to_le_bytes(),
                _ => tail[0] = random.u8(..),
            }
        }
        bytes
    })
}

/// The most memory that this process has held so far, for a benchmark to print.
pub fn peak_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kilobytes = status.lines().find_map(|line| {
        line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse::<u64>().ok()
    });
    kilobytes.map_or("unknown".into(), |kilobytes| format!("{} MB", kilobytes / 1000))
}
