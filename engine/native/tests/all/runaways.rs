//! Compiled scripts that would never return.

use crate::interface::{Command, probe};
use crate::{Run, build, folder};

#[test]
fn a_loop_or_recursion_is_stopped_with_a_message_and_the_level_goes_on() {
    let cases = [
        (Command::Loop, "calls without ending"),
        (Command::RaiseAgain, "each inside the last"),
        (Command::Recurse, "KiB of stack"),
    ];
    for (command, reason) in cases {
        let (mut run, _folder) = probe();
        run.obey(command);
        run.obey(command);
        let stopped = run.host.stopped_scripts();
        assert!(stopped.len() == 1 && stopped[0].contains(reason), "{stopped:?}");
        assert_eq!(run.obey(Command::StartTimers), ["cancelled 0x302 for 1"]);
    }
}

#[test]
fn a_module_that_we_built_is_stopped_even_if_it_never_calls_the_host() {
    let folder = folder(&[("cell.so", &build("probe.c", include_str!("probe.c"), &[]))]);
    let mut run = Run::from(folder.path(), 0).unwrap();
    run.obey(Command::LoopSilently);
    run.obey(Command::RecurseSilently);
    let stopped = run.host.stopped_scripts();
    assert!(stopped[0].contains("loops without ending") && stopped[1].contains("KiB of stack"));
    assert_eq!(run.obey(Command::StartTimers), ["cancelled 0x302 for 1"]);
}

#[test]
fn a_loop_of_standard_functions_is_stopped_even_while_the_module_starts() {
    let source = r#"
        #include "DallasFuncs.h"
        static void spin() { while (!qUserFlag(0)) {} }
        extern "C" {
        char InitializeDLL(tOSIRISModuleInit *init) {
          if (!strcmp(init->script_identifier, "eager")) spin();
          return 1;
        }
        int16_t CallInstanceEvent(int, void *, int, void *) { spin(); return 0; }
        void *CreateInstance(int) { static int instance; return &instance; }
        void DestroyInstance(int, void *) {}
        void ShutdownDLL() {}
        int GetGOScriptID(const char *, uint8_t) { return -1; }
        int GetTriggerScriptID(int, int) { return -1; }
        int GetCOScriptList(int **, int **) { return 0; }
        int SaveRestoreState(void *, uint8_t) { return 0; }
        }"#;
    let module = build("spin.cpp", source, &crate::STRICT);
    let folder = folder(&[("cell.so", &module), ("eager.so", &module)]);
    let stopped = Run::from(folder.path(), 0).unwrap().host.stopped_scripts();
    assert!(
        stopped[0].contains("LEVELSTART") && stopped[0].contains("without ending"),
        "{stopped:?}"
    );
    let error = Run::from(folder.path().join("eager.so"), 0).err().unwrap().to_string();
    assert!(error.contains("stopped InitializeDLL"), "{error}");
}
