//! VP archives, on through reading every model and writing a copy.
#![no_main]

use std::io::Cursor;

use adit_pof::vp::{Archive, Entry};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(mut archive) = Archive::open(Cursor::new(bytes)) else { return };
    // Entries may overlap, so a copy can be far larger. One that fills this buffer fails.
    let mut copy = Cursor::new(vec![0; 2 * bytes.len()].into_boxed_slice());
    if archive.rewrite(&mut copy, |_, model| model.ok()).is_ok() {
        let copy = Archive::open(copy).expect("what is written opens");
        assert!(
            copy.entries().iter().map(Entry::path).eq(archive.entries().iter().map(Entry::path))
        );
    }
});
