//! Which files are taken for modules, and what is said of those that are not.

use adit_vfs::{Mount, Vfs};
use adit_win32::{Image, Report, Sandbox};

use crate::{Run, SAVING, archive, build, world};

/// Where the mark `PE` is in [`SAVING`].
const HEADER: usize = 0x80;

fn patched(offset: usize, bytes: &[u8]) -> Vec<u8> {
    let mut file = SAVING.to_vec();
    file[offset..][..bytes.len()].copy_from_slice(bytes);
    file
}

fn check(bytes: &[u8]) -> Report {
    let file = archive("cell.mn3", &[("cell.dll", bytes)]).find("cell.dll").unwrap();
    Sandbox::new(Vfs::new()).check(&file, &mut world()).unwrap()
}

#[test]
fn what_is_no_module_is_refused_with_its_cause() {
    let cases = [
        (b"#include <stdio.h>\n".to_vec(), "Windows DLL"),
        (patched(HEADER + 4, &[0x64, 0x86]), "a 64-bit DLL"),
        (patched(HEADER + 22, &[2, 1]), "a Windows program"),
        (patched(HEADER + 80, &[0, 0, 0, 0x70]), "may take 16 MiB"),
        (SAVING[..0x500].to_vec(), "section .text"),
    ];
    for (file, cause) in cases {
        let error = Run::attach(&[("cell.dll", &file)]).err().unwrap().to_string();
        assert!(error.contains("cell.dll") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_check_lists_refused_imports_and_the_names_looked_up() {
    let Some(module) = build("faults", "-O2 -Wl,--kill-at") else { return };
    let report = check(&module);
    assert!(report.started && report.is_level_module && report.failure.is_none(), "{report:?}");
    let refused: Vec<_> =
        report.refused_imports.iter().map(|it| (&*it.name, it.ends_program())).collect();
    assert_eq!(refused, [("WinExec", false), ("abort", true)]);
    let names: Vec<_> = report.lookups.iter().map(|it| (it.kind, &*it.name, it.is_found)).collect();
    assert_eq!(names, [("door", "Gone", false), ("object", "Box", true)]);
}

#[test]
fn a_dll_that_is_no_script_is_still_started() {
    let report = check(&patched(HEADER + 120, &[0; 8]));
    assert!(report.started && !report.is_module && report.instructions > 10);
    assert_eq!(report.failure.unwrap(), "it is no script: it lacks InitializeDLL");
}

#[test]
fn the_games_modules_win_over_a_missions_and_loose_ones_over_both() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir_all(folder.path().join("Data/Scripts")).unwrap();
    std::fs::write(folder.path().join("Data/Scripts/C.DLL"), "loose").unwrap();
    let sandbox = Sandbox::new(Vfs::from_iter([
        archive("d3.hog", &[("a.dll", b"d3"), ("b.dll", b"d3"), ("c.dll", b"d3")]),
        archive("extra.hog", &[("B.dll", b"extra")]),
        archive("merc.hog", &[("b.dll", b"merc")]),
        archive("fan.mn3", &[("a.dll", b"fan"), ("b.dll", b"fan"), ("d.dll", b"fan")]),
        Mount::open(folder.path()).unwrap(),
    ]));
    let found =
        ["a", "b", "c", "d"].map(|stem| sandbox.game_module_file(stem).unwrap().read().unwrap());
    assert_eq!(
        found.map(|bytes| String::from_utf8(bytes).unwrap()),
        ["d3", "extra", "loose", "fan"]
    );
}

#[test]
fn a_mounted_generic_module_replaces_the_built_in_one() {
    assert!(Run::start(&[("generic.dll", SAVING)]).steps(1)[0].starts_with("generic: own 1"));
}

#[test]
fn damaged_modules_are_refused_or_stopped() {
    for (round, damaged) in adit_testkit::damaged(SAVING, 14, 2000).enumerate() {
        if Image::parse(&damaged).is_ok() && round % 8 == 1 {
            _ = Run::attach(&[("cell.dll", &damaged)]).map(|mut run| run.steps(1));
        }
    }
}

#[test]
fn a_game_module_gives_the_guide_bots_menu_and_takes_its_commands() {
    use adit_world::Scripts;
    let Some(dll) = crate::build("guide", "-O1") else { return };
    let mut run = Run::start(&[("pets.dll", &dll)]);
    let pet = run.world.find_object("Pet").unwrap();
    let menu = run.host.ask_guide(&mut run.world, pet, None);
    assert_eq!(menu, [(7, "Fetch".into()), (9, "Sit".into())]);
    run.host.ask_guide(&mut run.world, pet, Some(9));
    assert_eq!(run.said(), ["command 9"]);
}
