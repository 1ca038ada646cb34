//! Random scripts do the same from their source and as Windows DLLs in the sandbox.

use std::rc::Rc;

use adit_formats::messages::Messages;
use adit_native::{Compiler, Toolchain};
use adit_script::{Interpreter, TraceDetail};
use adit_vfs::{File, Vfs};
use adit_win32::Sandbox;

use crate::random::{MESSAGES, exercise, program_with};
use crate::{Run, folder};

fn assert_same_trace(toolchain: Toolchain, options: &str, first_seed: u64) {
    let Ok(compiler) = Compiler::for_game(toolchain) else {
        return adit_testkit::skip(&format!("it needs {toolchain:?} for 32-bit Windows"));
    };
    let compiler = compiler.with_options(options.split(' '));
    let modules = std::env::var("ADIT_RANDOM_MODULES").map_or(1, |count| count.parse().unwrap());
    for program_seed in first_seed..first_seed + modules {
        let program = program_with(program_seed, crate::random::for_own_functions);
        let dll = compiler.build("cell.cpp", &program.to_cpp("cell.cpp").unwrap()).unwrap().value;
        let folder = folder(&[("cell.dll", &dll), ("cell.msg", MESSAGES)]);
        let file = File::open(folder.path().join("cell.dll")).unwrap();
        for seed in 0..3 {
            let messages = Messages::parse(MESSAGES).unwrap().value;
            let source = Rc::new(Interpreter::new("cell", program.clone(), messages));
            let dll = Sandbox::new(Vfs::new()).level_module(&file, "cell.d3l").unwrap();
            let [ours, its] = [source as _, dll].map(|module| {
                exercise(
                    &mut Run::tracing(Some(module), None, seed, TraceDetail::Events).unwrap(),
                    seed,
                )
                .0
            });
            let differs = ours.lines().zip(its.lines()).enumerate().find(|(_, (a, b))| a != b);
            assert_eq!(differs, None, "program {program_seed}, run {seed}");
            assert_eq!(ours.lines().count(), its.lines().count());
            assert!(ours.lines().count() > 100, "little has happened: {ours}");
        }
    }
}

#[test]
fn mingw_without_optimisation_gives_the_trace_of_the_source() {
    assert_same_trace(Toolchain::MinGw, "-O0", 100);
}

#[test]
fn mingw_with_optimisation_gives_the_trace_of_the_source() {
    assert_same_trace(Toolchain::MinGw, "-O2", 200);
}

#[test]
fn clangs_microsoft_target_with_sse_gives_the_trace_of_the_source() {
    assert_same_trace(Toolchain::Clang, "-O1 -msse2", 300);
}
