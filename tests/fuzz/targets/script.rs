//! DALLAS scripts, on through running them.
#![no_main]

use adit_script::{Interpreter, Osiris, Setup};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(parsed) = adit_dallas::Program::parse(bytes) else { return };
    let module = Interpreter::new("fuzz", parsed.value, Default::default());
    let mut world = adit_fuzz::world();
    if Osiris::attach(&mut world, Setup::with_level_module(module)).is_ok() {
        adit_fuzz::fly(&mut world, 10);
        world.scene(1.0);
    }
});
