//! Levels that other people made.

use adit_level::{Dialect, Level};
use adit_testkit::real_file;

const LEVELS: [&str; 4] = ["Polaris", "thecore", "testroom-1", "testroom-4"];

fn load(name: &str) -> Option<(Level, Vec<u8>)> {
    let bytes = real_file(&format!("data/levels/{name}.d3l"))?;
    let parsed = Level::parse(&bytes).unwrap();
    assert_eq!(parsed.warnings, [], "{name}");
    Some((parsed.value, bytes))
}

#[test]
fn real_levels_come_back_byte_for_byte_from_their_typed_data_alone() {
    for name in LEVELS {
        let Some((level, bytes)) = load(name) else { return };
        assert!(level.to_bytes().unwrap() == bytes, "{name}");
        assert!(level.detached().to_bytes().unwrap() == bytes, "{name}, detached");
    }
}

#[test]
fn real_levels_have_the_checksums_that_they_store() {
    for (name, drift) in LEVELS.into_iter().zip([[38_161, 38_249], [4159, 4155], [0; 2], [0; 2]]) {
        let Some((level, _)) = load(name) else { return };
        let stored = level.boa.as_ref().unwrap().path_checksum;
        let found: Vec<_> = Dialect::ALL.iter().map(|&it| level.checksum(it) - stored).collect();
        assert_eq!(found, [0, 0, drift[0], 0, drift[1]], "{name}");
        assert!(level.boxes_are_current(), "{name}");
    }
}

#[test]
fn room_checksums_tell_which_compiler_built_the_editor() {
    for (name, vc6, sse) in [("Polaris", 108, 2), ("thecore", 18, 0), ("testroom-4", 0, 7)] {
        let Some((level, _)) = load(name) else { return };
        let stored = &level.boxes.as_ref().unwrap().checksums;
        let matches = |dialect| {
            level.rooms.iter().filter(|&(n, room)| room.checksum(n, dialect) == stored[n]).count()
        };
        assert_eq!([matches(Dialect::Vc6), matches(Dialect::Sse)], [vc6, sse], "{name}");
    }
}

#[test]
fn polaris_has_the_terrain_stamp_that_it_stores() {
    let Some((level, _)) = load("Polaris") else { return };
    assert_eq!(level.terrain.checksum(), level.terrain.occlusion_stamp);
}
