//! Levels: whatever loads is written back unchanged.
#![no_main]

use adit_level::{Dialect, Level};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(parsed) = Level::parse(bytes) else { return };
    let level = parsed.value;
    let _ = (level.checksum(Dialect::Vc6), level.geometry_faults(), level.exceeded_limits());
    assert!(level.to_bytes().expect("what loads can be written") == bytes);
});
