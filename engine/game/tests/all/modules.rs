//! Which script a level runs, and missions whose scripts are Windows DLLs.

use std::path::Path;

use adit_game::{Game, Setup};
use adit_native::{Compiler, Toolchain};
use adit_script::TraceDetail;
use adit_source::Mounts;
use adit_vfs::{Mount, Packer};
use adit_world::{FlightInput, Pilot};

use crate::Folder;

fn build(toolchain: Toolchain, option: &str, source: &[u8]) -> Option<Vec<u8>> {
    let Ok(compiler) = Compiler::for_game(toolchain) else {
        adit_testkit::skip(&format!("it needs {toolchain:?} for 32-bit Windows"));
        return None;
    };
    Some(compiler.with_options([option]).build("script.cpp", source).unwrap().value)
}

fn begin(path: &Path, change: impl FnOnce(&mut Setup)) -> Game {
    let (mounts, mut setup) = (Mounts::default(), Setup::default());
    setup.scripts.trace = Some(TraceDetail::Events);
    change(&mut setup);
    let loaded = mounts.load(Some(path), None).unwrap();
    Game::new(mounts, loaded, &setup).unwrap()
}

/// The trace of the flight through the built-in mission, which is saved and loaded on the way.
fn flown(path: &Path, steps_a_save: u64) -> String {
    let flight = FlightInput::parse(adit_data::FLIGHT.as_bytes()).unwrap().value;
    let (mut game, mut pilot, mut trace) =
        (begin(path, |_| {}), Pilot::new(&flight), String::new());
    // Whether the flight meets its expectations is for other tests.
    while let Ok(Some(controls)) = pilot.controls(game.world()) {
        game.step(&controls);
        if game.steps().is_multiple_of(steps_a_save) {
            trace += &game.take_trace();
            let saved = game.save().unwrap();
            game.restore(&saved).unwrap();
            game.take_trace();
        }
    }
    trace + &game.take_trace()
}

#[test]
fn the_built_in_mission_gives_the_trace_of_its_source_as_a_dll_even_if_it_is_saved() {
    let mission = Mount::from_bytes(adit_data::MISSION_FILE, adit_data::MISSION).unwrap();
    let (source, folder) =
        (mission.find("adit.cpp").unwrap().read().unwrap(), tempfile::tempdir().unwrap());
    let path = folder.path().join("copy.mn3");
    std::fs::write(&path, adit_data::MISSION).unwrap();
    let expected = flown(&path, u64::MAX);
    assert!(expected.contains("is complete"), "{expected}");
    for (toolchain, option) in [(Toolchain::MinGw, "-O0"), (Toolchain::Clang, "-O2")] {
        let Some(dll) = build(toolchain, option, &source) else { return };
        let mut packer = Packer::new();
        mission
            .files()
            .filter(|file| !["adit.cpp", "adit.dallas"].contains(&file.name()))
            .for_each(|file| packer.add(file));
        packer.set("adit.dll", dll);
        packer.write_to(&mut std::fs::File::create(&path).unwrap()).unwrap();
        assert_eq!(flown(&path, 700), expected, "{toolchain:?} {option}");
    }
}

#[test]
fn the_dll_runs_unless_a_source_is_named_or_can_be_carried_out() {
    let folder = Folder::with_levels(&["one"], "");
    let text = "adit-dallas 1\nscript 0 \"Test\" when level start do aSetLevelTimer(9.0, 7) end";
    let cpp =
        adit_dallas::Program::parse(text.as_bytes()).unwrap().value.to_cpp("one.cpp").unwrap();
    let Some(dll) = build(Toolchain::Clang, "-O0", &cpp) else { return };
    let timer = |change: &dyn Fn(&mut Setup)| {
        let mut game = begin(&folder.path("test.msn"), change);
        game.step(&Default::default());
        game.take_trace().split_once("timer ").and_then(|(_, rest)| rest.chars().next())
    };
    std::fs::write(folder.path("ONE.DLL"), &dll).unwrap();
    assert_eq!(timer(&|_| {}), Some('7'));
    assert_eq!(timer(&|setup| setup.scripts.without_dlls = true), None);

    folder.script("one", "aSetLevelTimer(9.0, 1)");
    assert_eq!(timer(&|_| {}), Some('1'));
    assert_eq!(timer(&|setup| setup.scripts.source = Some(folder.path("ONE.DLL"))), Some('7'));

    let custom = "adit-dallas 1\n| void aMine() {}\nscript 0 \"Test\" when level start do aSetLevelTimer(9.0, 2) aMine() end";
    std::fs::write(folder.path("one.dallas"), custom).unwrap();
    assert_eq!(timer(&|_| {}), Some('7'));
    assert_eq!(timer(&|setup| setup.scripts.source = Some(folder.path("one.dallas"))), Some('2'));
    assert_eq!(timer(&|setup| setup.scripts.without_dlls = true), Some('2'));
    std::fs::write(folder.path("ONE.DLL"), &dll[..dll.len() / 2]).unwrap();
    assert_eq!(timer(&|_| {}), Some('2'));
}
