//! Demos, on through playing and seeking.
#![no_main]

use adit_demo::Demo;
use adit_game::Replay;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(parsed) = Demo::parse(bytes) else { return };
    let mut replay = Replay::new(&parsed.value, adit_fuzz::world());
    for seconds in [0.3, 1e9, 0.1] {
        replay.seek(seconds);
        let _ = (replay.scene(), replay.hud(), replay.next_sounds());
    }
});
