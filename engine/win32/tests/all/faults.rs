//! A module that goes wrong is stopped with a full account, and the level goes on.

use std::sync::LazyLock;

use adit_world::Receiver::Level;

use crate::{Run, build};

const IS_ALIVE: i32 = 0;
const PASS_TO_PET: i32 = 20;

static MODULE: LazyLock<Option<Vec<u8>>> = LazyLock::new(|| build("faults", "-O0"));

fn run() -> Option<Run> {
    let module = MODULE.as_ref()?;
    Some(Run::start(&[("cell.dll", module), ("pets.dll", module)]))
}

#[test]
fn each_fault_names_the_module_the_cause_and_the_place() {
    let faults = [
        (1, "address 0x00000008 cannot be read", "a1 08 00 00 00 (mov eax,[8])"),
        (2, "the instruction is forbidden", "cd 2e (int 2Eh)"),
        (3, "the instruction is not supported", "0f 6f c1 (movq mm0,mm1)"),
        (4, "it ran 50 million instructions without returning", ""),
        (5, "its stack has overflowed", ""),
        (6, "it calls WinExec of KERNEL32.dll, and the sandbox refuses that", "after the bytes"),
        (7, "it calls abort of msvcrt.dll, and it has found an error in itself", "after the bytes"),
        (8, "in Scrpt_FindObjectName, address 0x00000010 cannot be read", "after the bytes"),
        (9, "it made 200000 calls without", "after the bytes"),
        (10, "it ran 50 million instructions", ""),
        (11, "%n is refused", "after the bytes"),
        (12, "there is no code at address 0x00000000", "(call eax)"),
        (13, "cannot be written", "c6 00 00"),
        (14, "it calls strcpy of msvcrt.dll, and address 0x00000000 cannot be read", ""),
    ];
    for (command, cause, bytes) in faults {
        let Some(mut run) = run() else { return };
        run.command(Level, command, &[]);
        let stopped = run.host.stopped_scripts().pop().unwrap_or_default();
        for part in ["cell.dll", "in CallInstanceEvent", cause, " 0x1000", "(cell.dll+0x", bytes] {
            assert!(stopped.contains(part), "{command}: {part} is not in: {stopped}");
        }
        assert_eq!(run.command(Level, IS_ALIVE, &[]), [""; 0]);
        assert_eq!(run.command(run.object("Pet"), IS_ALIVE, &[]), ["pets is alive"]);
        run.steps(2);
    }
}

#[test]
fn modules_with_one_base_share_an_address_space() {
    let Some(mut run) = run() else { return };
    assert_eq!(run.command(Level, PASS_TO_PET, &[21]), ["pets got 77", "cell goes on"]);
}

#[test]
fn a_module_outlives_another_that_fails_within_its_call() {
    for fault in [1, 4, 5] {
        let Some(mut run) = run() else { return };
        assert_eq!(run.command(Level, PASS_TO_PET, &[fault]), ["cell goes on"]);
        let stopped = run.host.stopped_scripts();
        assert!(stopped.len() == 1 && stopped[0].contains("(pets.dll+0x"), "{stopped:?}");
    }
}

#[test]
fn events_that_raise_themselves_end() {
    let Some(mut run) = run() else { return };
    run.command(run.object("Pet"), 22, &[]);
    assert!(run.host.stopped_scripts()[0].contains("64 deep"));
    assert_eq!(run.command(run.object("Pet"), IS_ALIVE, &[]), ["pets is alive"]);
}
