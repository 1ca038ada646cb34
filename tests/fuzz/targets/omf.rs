//! Music themes, read and run.
#![no_main]

use adit_formats::theme::{Section, Theme};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(parsed) = Theme::parse(bytes) else { return };
    for section in [Section::Idle, Section::Death] {
        let Some(mut cursor) = parsed.value.start(0, section) else { continue };
        (0..8).for_each(|calm| _ = parsed.value.next_pass(&mut cursor, calm));
    }
});
