//! The saved state of scripts. The input is the damage done to a good save, as bits to flip.
#![no_main]

use adit_dallas::Program;
use adit_script::{Interpreter, Osiris, Setup};

const SCRIPT: &[u8] = b"adit-dallas 1
script 0 \"Leave some state\"
  when level start
  do
    aUserVarSet(0, 2.5)
    aSetLevelTimer(0.05, 1)
    aSetLevelTimer(9.0, 2)
  end
";

libfuzzer_sys::fuzz_target!(|damage: &[u8]| {
    let module =
        Interpreter::new("fuzz", Program::parse(SCRIPT).unwrap().value, Default::default());
    let mut world = adit_fuzz::world();
    let host = Osiris::attach(&mut world, Setup::with_level_module(module)).unwrap();
    world.start();
    let mut saved = host.save(&mut world).unwrap();
    saved.resize(saved.len().max(damage.len()), 0);
    saved.iter_mut().zip(damage).for_each(|(byte, flips)| *byte ^= flips);
    if host.restore(&mut world, &saved).is_ok() {
        adit_fuzz::fly(&mut world, 5);
    }
});
