//! Where modules come from, and what is said of those that cannot run.

use adit_native::{Modules, explain_packed_module};
use adit_vfs::{Mount, Packer, Vfs};

use crate::interface::PROBE;
use crate::{Run, build, folder};

fn archive(files: &[(&str, &[u8])]) -> Vec<u8> {
    let (mut packer, mut bytes) = (Packer::new(), Vec::new());
    files.iter().for_each(|(name, bytes)| packer.set(name, bytes.to_vec()));
    packer.write_to(&mut bytes).unwrap();
    bytes
}

fn windows_dll() -> Vec<u8> {
    let mut bytes = [b"MZ".as_slice(), &[0; 126], b"PE\0\0\x4C\x01", &[0; 100]].concat();
    bytes[0x3C] = 128;
    bytes
}

fn refusal(name: &str, bytes: &[u8]) -> String {
    Run::from(folder(&[(name, bytes)]).path().join(name), 0).err().expect("a refusal").to_string()
}

#[test]
fn an_archive_supplies_level_and_game_modules_with_their_strings() {
    let strings = b"!=!first\n!=!second\n";
    let packed = archive(&[("CELL.so", &PROBE), ("cell.str", strings), ("pets.so", &PROBE)]);
    let folder = folder(&[("d3-linux.hog", &packed)]);
    let mut run = Run::from(folder.path().join("d3-linux.hog"), 0).unwrap();
    assert_eq!(run.messages(), ["cell: second", "pet created", "pet created"]);
}

#[test]
fn a_module_named_by_itself_serves_the_first_level_only() {
    let folder = folder(&[("mine.so", &PROBE)]);
    let modules = Modules::open(folder.path().join("mine.so")).unwrap();
    assert_eq!(modules.first_level_module("cell.d3l").unwrap().unwrap().name(), "mine");
    assert!(modules.level_module("cell.d3l").unwrap().is_none());
    assert!(
        Modules::open(folder.path()).unwrap().first_level_module("cell.d3l").unwrap().is_none()
    );
}

#[test]
fn a_module_in_a_mission_is_explained() {
    let mission = archive(&[("one.dll", &windows_dll()), ("two.so", &PROBE)]);
    let vfs = Vfs::from_iter([Mount::from_bytes("mission.mn3", mission).unwrap()]);
    assert!(explain_packed_module(&vfs, "ONE.d3l").unwrap().contains("32-bit Windows DLL"));
    assert!(explain_packed_module(&vfs, "two.d3l").unwrap().contains("--native-scripts"));
    assert_eq!(explain_packed_module(&vfs, "three.d3l"), None);
}

#[test]
fn what_cannot_run_is_named_for_what_it_is() {
    let mut for_arm = PROBE.clone();
    for_arm[18] = 183;
    let stub = |body: &str| {
        let names = "ShutdownDLL GetGOScriptID CreateInstance DestroyInstance CallInstanceEvent \
            SaveRestoreState GetTriggerScriptID GetCOScriptList";
        let others: String =
            names.split(' ').map(|name| format!("void {name}(void) {{}}\n")).collect();
        build("stub.c", &format!("{others}{body}"), &[])
    };
    let cases: [(&[u8], &str); 8] = [
        (&windows_dll(), "32-bit Windows DLL"),
        (&archive(&[("cell.dll", &windows_dll())]), "32-bit Windows DLL"),
        (&archive(&[("cell.msg", b"a=b")]), "no compiled modules"),
        (b"#include <stdio.h>\n", "adit script build"),
        (&PROBE[..PROBE.len() / 3], "cut short"),
        (&for_arm, "another processor"),
        (&stub("/* no InitializeDLL */"), "lacks InitializeDLL"),
        (&stub("char InitializeDLL(void) { return 0; }"), "refuses to start"),
    ];
    for (bytes, expected) in cases.into_iter().filter(|_| cfg!(target_os = "linux")) {
        let message = refusal("cell.so", bytes);
        assert!(message.contains(expected) && message.contains("cell."), "{message}");
    }
}

#[test]
fn damaged_modules_are_recognised_without_a_panic() {
    let mut explained = 0;
    for original in [windows_dll(), PROBE[..1024].to_vec()] {
        for bytes in adit_testkit::damaged(&original, 1, 200) {
            let vfs =
                Vfs::from_iter(
                    [Mount::from_bytes("a.mn3", archive(&[("a.dll", &bytes)])).unwrap()],
                );
            explained += usize::from(explain_packed_module(&vfs, "a.d3l").is_some());
        }
    }
    assert_eq!(explained, 400);
}
