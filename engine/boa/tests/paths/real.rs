//! The tables of levels that other people made.

use adit_boa::{Notice, Options, Status, Table, TextureTraits, Textures, rebuild};
use adit_level::{BoaChunk, Level, PortalFlags};
use adit_testkit::real_file;
use glam::Vec3;

const LEVELS: [&str; 4] = ["Polaris", "thecore", "testroom-1", "testroom-4"];

fn load(name: &str) -> Option<Level> {
    Some(Level::parse(&real_file(&format!("data/levels/{name}.d3l"))?).unwrap().value)
}

fn paths_only() -> Options {
    let mut options = Options::default();
    options.paths_only = true;
    options
}

/// Wipes everything that a path build computes.
fn wiped(mut level: Level) -> Level {
    level.boa = None;
    level.terrain.cell_flags.iter_mut().for_each(|flags| *flags |= 0xE0);
    for (_, room) in level.rooms.iter_mut() {
        room.set_mine(9);
        room.path_point = Vec3::ZERO;
        for portal in &mut room.portals {
            portal.flags |= PortalFlags::SMALL;
            portal.path_point = Vec3::ZERO;
        }
    }
    level
}

#[test]
fn paths_built_from_the_geometry_alone_are_the_stored_ones_bit_for_bit() {
    for name in LEVELS {
        let Some(stored) = load(name) else { return };
        let mut built = wiped(stored.clone());
        rebuild(&mut built, &paths_only(), &|_, _| {}).unwrap();
        let (old, new) = (stored.boa.as_ref().unwrap(), built.boa.as_ref().unwrap());
        let wrong =
            old.entries.iter().zip(&new.entries).filter(|&(a, b)| a & !BoaChunk::VISIBLE != *b);
        assert_eq!((wrong.count(), new.side), (0, old.side), "{name}");
        assert_eq!((new.mines, &new.regions), (old.mines, &old.regions), "{name}");
        assert!(built.terrain == stored.terrain, "{name}");
        for ((number, a), (_, b)) in stored.rooms.iter().zip(built.rooms.iter()) {
            let live =
                number * BoaChunk::COST_SLOTS..number * BoaChunk::COST_SLOTS + a.portals.len();
            assert_eq!(old.costs[live.clone()], new.costs[live], "{name}, room {number}");
            assert_eq!(a.flags, b.flags, "{name}, room {number}");
            let (was, is) = (a.path_point, b.path_point);
            assert!(was.abs_diff_eq(is, 0.01), "{name}, room {number}: {was} became {is}");
            assert_eq!(a.portals, b.portals, "{name}, room {number}");
        }
    }
}

#[test]
fn rebuilding_a_sound_level_changes_nothing_outside_its_table() {
    for name in LEVELS {
        let Some(stored) = load(name) else { return };
        let mut built = stored.clone();
        let report = rebuild(&mut built, &paths_only(), &|_, _| {}).unwrap();
        assert!(!report.notices.iter().any(|it| matches!(it, Notice::AssumedUnbreakable(_))));
        assert_eq!(Status::of(&built).is_valid(), Status::of(&stored).is_valid(), "{name}");
        assert_eq!(Table::stored(&built), Table::stored(&stored), "{name}");
        built.boa = stored.boa.clone();
        assert!(built.to_bytes().unwrap() == stored.to_bytes().unwrap(), "{name}");
    }
}

#[test]
fn breakable_glass_is_remembered_through_the_costs_even_if_the_hops_are_lost() {
    let Some(mut level) = load("Polaris") else { return };
    let unbreakable = Table::stored(&level);
    let mut options = paths_only();
    let breakable = TextureTraits { breakable: true, ..Default::default() };
    options.textures = Textures::from_table(&level, |_| Some(breakable));
    rebuild(&mut level, &options, &|_, _| {}).unwrap();
    let expected = Table::stored(&level);
    assert_ne!(expected, unbreakable);

    level.boa.as_mut().unwrap().entries.iter_mut().for_each(|word| *word &= BoaChunk::VISIBLE);
    rebuild(&mut level, &paths_only(), &|_, _| {}).unwrap();
    assert_eq!(Table::stored(&level), expected);
}
