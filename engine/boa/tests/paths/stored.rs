//! Storing a table, and judging a stored one.

use adit_boa::*;
use adit_level::{BoaChunk, BoxCache, Dialect, Face, ForceField, Level, PortalFlags, Room};
use glam::{Vec3, vec3};

use crate::map::Map;

fn stored_row() -> Level {
    let mut map = Map::row(3);
    map.store();
    map.level
}

fn run(level: &mut Level, choose: impl FnOnce(&mut Options)) -> Result<Report, Error> {
    let mut options = Options::default();
    choose(&mut options);
    rebuild(level, &options, &|_, _| {})
}

fn kinds(level: &Level) -> Vec<&'static str> {
    check(&Status::of(level), &Textures::default()).iter().map(|finding| finding.kind).collect()
}

#[test]
fn each_way_to_be_invalid_is_told_apart() {
    type Edit = fn(&mut BoaChunk);
    let edits: [(Edit, &str); 5] = [
        (|it| it.visibility_checksum = 0, "stale-visibility"),
        (|it| it.path_checksum = 1, "hides-every-room"),
        (
            |it| it.entries.iter_mut().for_each(|word| *word &= !BoaChunk::VISIBLE),
            "hides-every-room",
        ),
        (|it| (it.path_checksum, it.visibility_checksum) = (1, 1), "stale-table"),
        (|it| it.cost_slots = 20, "wrong-size"),
    ];
    assert_eq!(kinds(&stored_row()), [""; 0]);
    assert_eq!(kinds(&Map::row(2).level), ["no-table"]);
    for (edit, kind) in edits {
        let mut level = stored_row();
        edit(level.boa.as_mut().unwrap());
        assert_eq!((Status::of(&level).is_valid(), kinds(&level)), (false, vec![kind]));
        let (table, _) = Table::load(&mut level, &Textures::default()).unwrap();
        assert!(!table.has_visibility() && table.route(0, 2).is_some(), "{kind}");
    }
}

#[test]
fn an_edit_that_the_checksum_misses_is_caught() {
    let mut map = Map::row(3);
    map.store();
    map.side(1, 2).flags = PortalFlags::RENDERED;
    let findings = check(&Status::of(&map.level), &map.textures());
    let found: Vec<_> = findings.iter().map(|it| (it.kind, it.room)).collect();
    assert_eq!(found, [("stale-routes", None), ("unreachable-room", Some(2))]);
}

#[test]
fn paths_only_keeps_visibility_only_if_it_is_sound() {
    let mut level = stored_row();
    assert_eq!(
        run(&mut level, |it| it.paths_only = true).unwrap().visibility,
        VisibilitySource::Kept
    );
    assert_eq!(level, stored_row());

    level.rooms[0].vertices[1].y += 2.0;
    level.boxes = Some(BoxCache::default());
    let report = run(&mut level, |it| it.paths_only = true).unwrap();
    assert_eq!((report.visibility, level.boxes.is_none()), (VisibilitySource::Absent, true));
    assert_eq!(kinds(&level), ["stale-visibility"]);
}

#[test]
fn where_the_dialects_differ_one_is_chosen_and_the_other_warned_of() {
    let mut level = Map::row(2).level;
    level.rooms.iter_mut().flat_map(|(_, room)| &mut room.vertices).for_each(|it| *it -= 999.5);
    for (chosen, other) in [(Dialect::Vc6, Dialect::Floor), (Dialect::Floor, Dialect::Vc6)] {
        let report = run(&mut level, |it| it.dialect = chosen).unwrap();
        assert_eq!(report.notices, [Notice::Distrusted(other)]);
        assert!(Status::of(&level).accepted_by(chosen) && !Status::of(&level).accepted_by(other));
    }
    assert_eq!(kinds(&level), ["other-dialect"]);
}

#[test]
fn glass_is_unbreakable_only_when_nothing_says_otherwise() {
    let mut map = Map::row(2);
    map.glaze(0, 1);
    let cost = |level: &mut Level| {
        let notices = run(level, |it| it.paths_only = true).unwrap().notices;
        (Table::stored(level).unwrap().cost(0, 0), notices)
    };
    assert_eq!(cost(&mut map.level.clone()), (None, vec![Notice::AssumedUnbreakable(1)]));
    let mut with_field = map.level.clone();
    with_field.force_fields[0] = ForceField { texture: "GLASS".into(), bounce: 1.0 };
    assert_eq!(cost(&mut with_field), (Some(50.0), vec![]));
    map.store();
    assert_eq!(cost(&mut map.level), (Some(50.0), vec![]));
}

#[test]
fn a_stored_path_point_stands_unless_something_is_known_against_it() {
    // A curtain hangs between the middle of room 0 and its portal.
    let mut map = Map::row(2);
    let room = &mut map.level.rooms[0];
    let first = room.vertices.len() as u16;
    let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
    room.vertices.extend(corners.map(|(y, z)| vec3(25.0, 30.0 * y, 100.0 + 30.0 * z)));
    room.faces.push(Face::new(first..first + 4, 0));
    let textures = |fly_through| {
        let traits = TextureTraits { fly_through, ..Default::default() };
        Textures::from_table(&map.level, |_| Some(traits))
    };
    let rebuilt = |mut level: Level, textures| {
        run(&mut level, |it| (it.textures, it.paths_only) = (textures, true)).unwrap();
        level
    };
    let stored = rebuilt(map.level.clone(), textures(true));
    let middle = vec3(0.0, 0.0, 100.0);
    assert_eq!(stored.rooms[0].path_point, middle);
    assert_eq!(rebuilt(stored.clone(), Textures::default()), stored);

    let before_the_curtain = rebuilt(stored.clone(), textures(false)).rooms[0].path_point;
    assert!(before_the_curtain.x > 25.0, "{before_the_curtain}");
    let edits: [fn(&mut Level); 3] = [
        |it| it.boa = None,
        |it| it.boa.as_mut().unwrap().costs[0] = -1.0,
        |it| it.rooms[0].path_point += Vec3::X,
    ];
    for edit in edits {
        let mut level = stored.clone();
        edit(&mut level);
        assert_eq!(rebuilt(level, Textures::default()).rooms[0].path_point, before_the_curtain);
    }
}

#[test]
fn a_portal_just_as_wide_as_a_robot_stays_as_the_editor_judged_it() {
    for (size, has_table, is_small) in [(6.0, true, true), (6.0, false, false), (6.1, true, false)]
    {
        let mut map = Map::row(1);
        map.room(vec3(100.0, 0.0, 100.0));
        map.join_sized(0, 1, size);
        if has_table {
            map.store();
        }
        map.side(0, 1).flags |= PortalFlags::SMALL;
        assert_eq!(map.build().0.too_narrow(0, 1), is_small, "{size}, {has_table}");
    }
}

#[test]
fn only_faces_known_to_be_solid_block_sight_once_a_table_is_mounted() {
    let mut map = Map::row(2);
    map.glaze(0, 1);
    let level = &map.level;
    let knows_grates = |name: &str| (name == "Grate").then(TextureTraits::default);
    let passes = |textures: Textures| textures.visibility_settings(level).see_through;
    assert_eq!(passes(Textures::default()), [false, false]);
    assert_eq!(passes(Textures::from_add_on(level, knows_grates)), [false, false]);
    assert_eq!(passes(Textures::from_table(level, knows_grates)), [false, true]);
    assert_eq!(passes(map.textures()), [false, true]);
}

#[test]
fn the_largest_table_is_stored_and_one_more_room_is_refused() {
    let mut level = Map::row(2).level;
    level.rooms.insert(Table::MAX_STORED_ROOMS - 1, Room::default());
    run(&mut level, |it| it.paths_only = true).unwrap();
    let table = Table::stored(&Level::parse(&level.to_bytes().unwrap()).unwrap().value).unwrap();
    assert_eq!((table.next_hop(0, 1), table.next_hop(0, 1014)), (Some(1), None));

    level.rooms.push(Room::default());
    assert_eq!(
        run(&mut level, |_| {}).unwrap_err(),
        Error::TooManyRooms { highest: 1015, limit: 1014 }
    );
    level.version = 111;
    assert_eq!(run(&mut level, |_| {}).unwrap_err(), Error::OldVersion(111));
}

#[test]
fn whatever_loads_of_a_damaged_level_can_be_checked_and_rebuilt() {
    let mut rebuilt = 0;
    for bytes in adit_testkit::damaged(&stored_row().to_bytes().unwrap(), 2, 400) {
        let Ok(mut level) = Level::parse(&bytes).map(|parsed| parsed.value) else { continue };
        kinds(&level);
        if run(&mut level, |_| {}).is_ok() {
            assert!(
                Status::of(&Level::parse(&level.to_bytes().unwrap()).unwrap().value).is_valid()
            );
            rebuilt += 1;
        }
    }
    assert!(rebuilt > 50, "{rebuilt}");
}
