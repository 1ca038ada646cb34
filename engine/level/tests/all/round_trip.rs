//! What is written can be read, and what was read is written as it was.

use adit_bytes::ErrorKind;
use adit_level::*;
use glam::Vec3;

use crate::sample::*;

#[test]
fn a_level_built_in_memory_reads_back_equal_and_without_warnings() {
    for level in [Level::default(), two_cubes(), furnished()] {
        let parsed = Level::parse(&level.to_bytes().unwrap()).unwrap();
        assert_eq!((parsed.value, parsed.warnings), (level, vec![]));
    }
}

#[test]
fn every_version_with_a_table_is_written_and_read() {
    let mut level = furnished();
    level.info.powerups_ignore_wind = false;
    level.force_fields.swap(0, 2);
    for version in BoaChunk::FIRST_VERSION..=Level::NEWEST_VERSION {
        level.version = version;
        let bytes = level.to_bytes().unwrap();
        let read = Level::parse(&bytes).unwrap().value;
        assert!(read.clone().detached().to_bytes().unwrap() == bytes, "version {version}");
        assert!(version < 127 || read == level, "version {version}");
    }
}

#[test]
fn an_edit_in_any_chunk_is_saved_and_touches_no_other() {
    type Edit = fn(&mut Level);
    let edits: [(&[u8; 4], Edit); 24] = [
        (b"PATH", |it| it.paths[0].nodes[1].up = Vec3::X),
        (b"TSND", |it| it.sound_bands[0].low = 3),
        (b"NLMP", |it| it.lightmaps.pages[0].texels.fill(1)),
        (b"PSTR", |it| it.start_teams[0] = Teams::RED),
        (b"TXNM", |it| it.texture_names[1] = "Longer than before".into()),
        (b"GNNM", |it| it.generic_names.push("Energy".into())),
        (b"DRNM", |it| it.door_names[0] = "Gate".into()),
        (b"ROOM", |it| it.rooms[0].fog.depth = 7.0),
        (b"RWND", |it| it.winds[0].velocity = Vec3::Z),
        (b"TERR", |it| it.terrain.cell_flags[999] = 0x10),
        (b"OHND", |it| it.free_handles.clear()),
        (b"OBJS", |it| it.objects[0].name = "Start".into()),
        (b"TRIG", |it| it.triggers[0].flags = TriggerFlags::ONCE),
        (b"CNBS", |it| it.bsp.as_mut().unwrap().nodes = vec![BspNode::Solid]),
        (b"CBOA", |it| it.boa.as_mut().unwrap().mines = 4),
        (b"NODE", |it| it.navigation.as_mut().unwrap().verified = false),
        (b"OSND", |it| it.sound_overrides.force_field = "Zap".into()),
        (b"FFTM", |it| it.force_fields[2].bounce = 1.0),
        (b"AABB", |it| it.boxes.as_mut().unwrap().checksums[0] = 1),
        (b"MTCN", |it| it.generators[0].products[1].made = 8),
        (b"LVLG", |it| it.goals.flags = GoalListFlags::AUTO_END),
        (b"LIFE", |it| it.wildlife.as_mut().unwrap().species[5].total = 2),
        (b"INFO", |it| it.info.gravity = -1.0),
        (b"EDIT", |it| it.editor.as_mut().unwrap().radiosity_steps = 5),
    ];
    let bytes = furnished().to_bytes().unwrap();
    assert_eq!(split(&bytes).len(), edits.len());
    for (tag, edit) in edits {
        let mut level = Level::parse(&bytes).unwrap().value;
        edit(&mut level);
        assert_eq!(reread(&level), level, "{}", tag.escape_ascii());
        let pairs = split(&bytes).into_iter().zip(split(&level.to_bytes().unwrap()));
        let changed: Vec<_> = pairs.filter(|(old, new)| old != new).map(|(old, _)| old.0).collect();
        assert_eq!(changed, [*tag]);
    }
}

/// A file as no editor writes it, though the game loads it.
fn quirky() -> Vec<u8> {
    let mut chunks = split(&furnished().to_bytes().unwrap());
    payload(&mut chunks, b"ROOM")[4..8].copy_from_slice(&999u32.to_le_bytes());
    payload(&mut chunks, b"INFO").extend(b"unread tail");
    payload(&mut chunks, b"PATH").push(0);
    let raw_heights = (*b"TERH", vec![0; 1 + terrain::CELLS]);
    let parts = vec![(*b"TLNK", vec![1, 2, 3]), raw_heights, (*b"TEND", vec![])];
    *payload(&mut chunks, b"TERR") = framed(&parts);
    payload(&mut chunks, b"EDIT").truncate(9);
    chunks.retain(|(tag, _)| tag != b"LVLG");
    chunks.insert(0, (*b"AABB", vec![0xFF; 4]));
    chunks.insert(3, (*b"SCPT", b"obsolete".to_vec()));
    [join(132, &chunks), vec![0x1A; 5]].concat()
}

#[test]
fn an_odd_file_loads_with_warnings_and_comes_back_byte_for_byte() {
    let parsed = Level::parse(&quirky()).unwrap();
    assert!(parsed.value.to_bytes().unwrap() == quirky());
    let warnings: Vec<_> = parsed.warnings.iter().map(|it| it.message.as_str()).collect();
    for expected in ["AABB occurs again", "EDIT is damaged", "5 bytes of filler"] {
        assert!(warnings.iter().any(|it| it.contains(expected)), "{expected}: {warnings:?}");
    }
}

#[test]
fn a_small_edit_of_an_odd_file_changes_only_its_own_bytes() {
    let mut level = Level::parse(&quirky()).unwrap().value;
    level.rooms[0].set_mine(1);
    let written = level.to_bytes().unwrap();
    assert_eq!(written.len(), quirky().len());
    assert_eq!(written.iter().zip(quirky()).filter(|&(&new, old)| new != old).count(), 1);
}

#[test]
fn chunks_come_and_go_with_their_data() {
    let mut level = Level::parse(&quirky()).unwrap().value;
    (level.boxes, level.bsp) = (None, None);
    level.winds.clear();
    level.goals.flags = GoalListFlags::AUTO_END;
    level.terrain.sky.damage = 2.0;
    level.editor = furnished().editor;
    assert_eq!(reread(&level), level);

    let mut level = reread(&two_cubes());
    level.boa = furnished().boa;
    let tags: Vec<_> = split(&level.to_bytes().unwrap()).into_iter().map(|it| it.0).collect();
    assert!(tags.windows(2).any(|pair| pair == [*b"TRIG", *b"CBOA"]));
}

#[test]
fn what_the_format_cannot_hold_is_refused_by_name() {
    type Edit = fn(&mut Level);
    let edits: [(Edit, ErrorKind, &str); 6] = [
        (
            |it| it.rooms[0].faces[0].corners.resize(256, Corner::default()),
            ErrorKind::TooLarge,
            "corners",
        ),
        (|it| drop(it.rooms.insert(40_000, cube(Vec3::ZERO))), ErrorKind::TooLarge, "room number"),
        (|it| it.rooms[0].name = "a\0b".into(), ErrorKind::Invalid, "NUL"),
        (|it| it.lightmaps.pages[0].width = 3, ErrorKind::Invalid, "texels"),
        (|it| it.bsp.as_mut().unwrap().nodes.truncate(2), ErrorKind::Invalid, "one tree"),
        (|it| it.version = 128, ErrorKind::Invalid, "needs version 132"),
    ];
    for (edit, kind, words) in edits {
        let mut level = furnished();
        edit(&mut level);
        let error = level.to_bytes().unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(words), "{error}");
    }
}
