//! Demos, on through playing and seeking.
#![no_main]

use adit_demo::{Demo, Playback};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(parsed) = Demo::parse(bytes) else { return };
    let mut playback = Playback::new(&parsed.value, ());
    for seconds in [0.3, 1e9, 0.1] {
        playback.seek(seconds);
        let _ = playback.view();
    }
});
