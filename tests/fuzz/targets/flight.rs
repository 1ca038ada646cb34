//! Flight inputs, on through their first steps.
#![no_main]

use adit_world::{FlightInput, Pilot};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(parsed) = FlightInput::parse(bytes) else { return };
    let (mut pilot, mut world) = (Pilot::new(&parsed.value), adit_fuzz::world());
    for _ in 0..20 {
        let Ok(Some(controls)) = pilot.controls(&world) else { break };
        world.step(&controls);
    }
});
