//! The saved state of scripts.
#![no_main]

use adit_script::{Osiris, Setup};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut world = adit_fuzz::world();
    let host = Osiris::attach(&mut world, Setup::default()).unwrap();
    // An empty input stands for a good save, so that the fuzzer sees what one looks like.
    let saved = if bytes.is_empty() { host.save(&mut world).unwrap() } else { bytes.to_vec() };
    if host.restore(&mut world, &saved).is_ok() {
        adit_fuzz::fly(&mut world, 3);
    }
});
