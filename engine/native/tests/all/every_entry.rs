//! Every function and operation, from one C module that is built for both ABIs.

use adit_native::{Compiler, Toolchain};
use adit_vfs::{Mount, Vfs};
use adit_win32::Sandbox;
use adit_world::Outcome;

use crate::{Run, STRICT, build, folder};

const SOURCE: &str = include_str!("every_entry.c");

/// Has the module make its calls, and gives the world that they leave.
fn exercised(mut run: Run) -> Vec<u8> {
    run.command(0);
    assert_eq!(run.messages(), ["Homing missile selected", "Seen", "Seen", "Posted"]);
    assert_eq!(run.host.stopped_scripts(), [""; 0]);
    let warnings = run.host.warnings();
    assert!(warnings.len() == 1 && warnings[0].contains("writes note"), "{warnings:?}");
    assert_eq!(run.world.outcome(), Some(Outcome::Won));
    run.world.stop_cut_scene();
    run.world.save().unwrap()
}

#[test]
fn a_native_module_and_a_windows_one_leave_the_same_world() {
    let native = folder(&[("cell.so", &build("every_entry.c", SOURCE, &STRICT))]);
    let expected = exercised(Run::from(native.path(), 0).unwrap());
    for toolchain in [Toolchain::MinGw, Toolchain::Clang] {
        let compiler = match Compiler::for_game(toolchain) {
            Ok(compiler) => compiler.with_options(STRICT),
            Err(lacking) => return adit_testkit::skip(&lacking.to_string()),
        };
        let dll = compiler.build("every_entry.c", SOURCE.as_bytes()).unwrap().value;
        let mission = folder(&[("cell.dll", &dll)]);
        let vfs = Vfs::from_iter([Mount::open(mission.path()).unwrap()]);
        let file = vfs.find("cell.dll").unwrap();
        let module = Sandbox::new(vfs).level_module(&file, "cell.d3l").unwrap();
        assert!(exercised(Run::with(Some(module), None, 0).unwrap()) == expected, "{toolchain:?}");
    }
}
