//! Damaged files, stray indices and faults in the geometry.

use adit_bytes::ErrorKind;
use adit_level::*;
use glam::{Vec3, vec3};

use crate::sample::*;

type Edit = fn(&mut Level);

fn edited(edit: Edit) -> Level {
    let mut level = furnished();
    edit(&mut level);
    level
}

#[test]
fn whatever_loads_of_a_damaged_file_can_be_inspected_and_comes_back_unchanged() {
    let mut level = furnished();
    level.editor = None;
    let mut loaded = 0;
    for bytes in adit_testkit::damaged(&level.to_bytes().unwrap(), 1, 1500) {
        let Ok(parsed) = Level::parse(&bytes) else { continue };
        let level = parsed.value;
        assert!(level.to_bytes().unwrap() == bytes);
        let _ =
            (level.checksum(Dialect::X87Single), level.geometry_faults(), level.changed_rooms());
        loaded += 1;
    }
    assert!((100..1400).contains(&loaded), "{loaded}");
}

#[test]
fn other_files_and_versions_are_named_for_what_they_are() {
    let kind = |bytes: &[u8]| Level::parse(bytes).unwrap_err().kind();
    assert_eq!(kind(b"HOG2 and so on"), ErrorKind::WrongKind);
    assert_eq!(kind(&join(133, &vec![])), ErrorKind::Unsupported);
    assert_eq!(kind(&join(14, &vec![])), ErrorKind::Unsupported);
    assert_eq!(kind(&join(128, &vec![])), ErrorKind::Truncated);
}

#[test]
fn a_small_file_cannot_unpack_to_fill_the_memory() {
    let mut page = [u16::MAX.to_le_bytes(), 2100u16.to_le_bytes()].concat();
    page.push(1);
    page.extend([250, 0, 0].repeat(600_000));
    let lightmaps = [&1u32.to_le_bytes()[..], &page].concat();
    let error = Level::parse(&join(128, &vec![(*b"NLMP", lightmaps)])).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TooLarge, "{error}");
}

#[test]
fn indices_that_users_rely_on_are_errors_that_name_their_place() {
    let edits: [(Edit, &str); 4] = [
        (|it| it.rooms[2].faces[4].corners[0].vertex = 8, "room 2, face 4: it names vertex 8"),
        (|it| it.rooms[0].faces[3].portal = Some(1), "room 0, face 3: it names portal 1"),
        (|it| it.rooms[0].portals[0].face = 6, "room 0, portal 0: it names face 6"),
        (|it| it.rooms[0].portals[0].room = Some(1), "room 0, portal 0: it names room 1"),
    ];
    for (edit, expected) in edits {
        let error = edited(edit).validate().unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}

/// The file of a level with the one byte that `edit` changes set to `value`.
fn patched(edit: Edit, value: u8) -> Vec<u8> {
    let (mut bytes, other) = (furnished().to_bytes().unwrap(), edited(edit).to_bytes().unwrap());
    let place = bytes.iter().zip(&other).position(|(a, b)| a != b).unwrap();
    bytes[place] = value;
    bytes
}

#[test]
fn a_rooms_stray_indices_load_with_a_warning_and_are_written_back() {
    let edits: [(Edit, &str); 4] = [
        (|it| it.rooms[0].portals[0].room = Some(0), "portal 0 leads to room 77"),
        (|it| it.rooms[0].faces[3].portal = Some(0), "room 0, face 3: it names portal 77"),
        (|it| it.rooms[0].portals[0].face = 3, "its portal names face 77"),
        (|it| it.rooms[2].faces[4].corners[0].vertex ^= 1, "room 2, face 4: it names vertex 77"),
    ];
    for (edit, expected) in edits {
        let bytes = patched(edit, 77);
        let parsed = Level::parse(&bytes).unwrap();
        assert!(parsed.warnings[0].message.contains(expected), "{:?}", parsed.warnings);
        assert!(parsed.value.to_bytes().unwrap() == bytes);
    }
    let stray = Level::parse(&patched(edits[1].0, 77)).unwrap().value;
    assert_eq!(stray.checksum(Dialect::Vc6), furnished().checksum(Dialect::Vc6) + 77);
}

#[test]
fn a_short_chunk_that_play_can_do_without_costs_a_warning() {
    let whole = furnished().to_bytes().unwrap();
    let mut files = vec![("EDIT", whole[..whole.len() - 100].to_vec())];
    for tag in ["LIFE", "AABB", "NODE", "EDIT"] {
        let start = whole.windows(4).rposition(|it| it == tag.as_bytes()).unwrap() + 4;
        let size = u32::from_le_bytes(whole[start..][..4].try_into().unwrap()) as usize;
        let parts =
            [&whole[..start], &[8, 0, 0, 0], &whole[start + 4..][..4], &whole[start + size..]];
        files.push((tag, parts.concat()));
    }
    for (tag, bytes) in files {
        let parsed = Level::parse(&bytes).unwrap();
        assert!(matches!(&parsed.warnings[..], [only] if only.message.contains(tag)), "{tag}");
        assert!(parsed.value.to_bytes().unwrap() == bytes, "{tag}");
    }
}

#[test]
fn strays_that_the_game_survives_load_with_a_warning() {
    let edits: [(Edit, &str); 9] = [
        (|it| it.triggers[0].face = 9, "trigger 0: its face"),
        (|it| it.triggers[0].room = 1, "trigger 0: its face"),
        (|it| it.rooms[2].faces[2].lightmap = Some(1), "room 2, face 2: its lightmap"),
        (|it| it.texture_names.clear(), "(and 11 more like it)"),
        (|it| it.rooms[0].vertices[3].y = f32::NAN, "room 0, vertex 3"),
        (|it| it.objects[0].location = Location::Room(1), "object 0: it is in a room"),
        (|it| it.lightmaps.patches[0].page = 1, "lightmap patch 0"),
        (|it| it.goals.list[0].items[0].target = 7, "goal 0, item 0"),
        (|it| it.rooms[0].faces.push(Face::default()), "room 0: its cached boxes"),
    ];
    for (edit, expected) in edits {
        let warnings = Level::parse(&edited(edit).to_bytes().unwrap()).unwrap().warnings;
        assert!(matches!(&warnings[..], [only] if only.message.contains(expected)), "{warnings:?}");
    }
}

#[test]
fn faults_in_the_geometry_are_found_by_room_and_face() {
    let dent: Edit = |it| {
        it.rooms[2].vertices.push(vec3(30.0, 0.0, 10.0));
        let face = Face { flags: FaceFlags::NOT_SHELL, ..Face::new([0, 4, 8, 5, 1], 0) };
        it.rooms[2].faces.push(face);
    };
    type KindRoomFace = (&'static str, usize, usize);
    let edits: [(Edit, &[KindRoomFace]); 6] = [
        (|_| {}, &[]),
        (dent, &[("concave-face", 2, 6)]),
        (|it| it.rooms[0].faces.push(Face::new([0, 1], 0)), &[("empty-face", 0, 6)]),
        (|it| it.rooms[0].faces.truncate(5), &[("open-shell", 0, 0)]),
        (
            |it| it.rooms[2].portals[0].twin = Some(4),
            &[("unpaired-portal", 0, RIGHT), ("unpaired-portal", 2, LEFT)],
        ),
        (
            |it| it.rooms[2].vertices.iter_mut().for_each(|vertex| *vertex += Vec3::Y * 5.0),
            &[("unpaired-portal", 0, RIGHT), ("unpaired-portal", 2, LEFT)],
        ),
    ];
    for (edit, expected) in edits {
        let faults = edited(edit).geometry_faults();
        let found: Vec<_> =
            faults.iter().map(|it| (it.kind, it.room.unwrap(), it.face.unwrap())).collect();
        assert_eq!(found, expected);
    }
}

#[test]
fn a_t_junction_does_not_open_a_shell() {
    let mut level = two_cubes();
    let room = &mut level.rooms[0];
    room.vertices.push(room.vertices[0].lerp(room.vertices[4], 0.3));
    room.faces[2].corners.insert(1, Corner { vertex: 8, ..Corner::default() });
    assert_eq!(level.geometry_faults(), []);
}

#[test]
fn the_games_limits_are_warned_of() {
    let mut level = furnished();
    assert_eq!(level.exceeded_limits(), []);
    level.rooms.insert(limits::ROOMS, cube(Vec3::ZERO));
    level.rooms[2].faces[5].corners.resize(33, Corner::default());
    let found: Vec<_> = level.exceeded_limits().iter().map(Finding::to_string).collect();
    assert_eq!(
        found,
        [
            "401 room numbers exceed the game's limit of 400",
            "room 2, face 5: 33 corners to collide with exceed the game's limit of 32"
        ]
    );
}
