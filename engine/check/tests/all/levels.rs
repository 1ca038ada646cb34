use adit_boa::Status;
use adit_builder::{Builder, Shape};
use adit_check::{Finding, Severity, view};
use adit_level::*;
use adit_scene::room_at;
use glam::{Vec3, vec3};

/// Two cubes side by side, with a start in the first.
pub(crate) fn sound() -> Level {
    let mut builder = Builder::new("Pair");
    let rooms = [100.0, 140.0].map(|x| {
        builder.room(Shape::cuboid(vec3(x, 100.0, 100.0), vec3(x + 40.0, 140.0, 140.0), "Rock"))
    });
    builder.join_in_turn(&rooms);
    builder.start(Vec3::splat(120.0));
    builder.build().unwrap()
}

fn findings(level: &Level) -> Vec<Finding> {
    let mut found = adit_check::level(&Status::of(level), &[], &Default::default()).findings;
    found.retain(|finding| finding.kind != "no-table" && finding.severity != Severity::Note);
    found
}

fn wall(level: &Level) -> usize {
    level.rooms[0].faces.iter().rposition(|face| face.portal.is_none()).unwrap()
}

fn add_triangle(room: &mut Room, corner: Vec3, size: f32) {
    let first = room.vertices.len() as u16;
    room.vertices.extend([corner, corner + Vec3::X * size, corner + Vec3::Y * size]);
    room.faces.push(Face { flags: FaceFlags::NOT_SHELL, ..Face::new(first..first + 3, 0) });
}

fn split_an_edge(room: &mut Room, face: usize) {
    let ends: Vec<Vec3> = room.points(&room.faces[face]).collect();
    let vertex = room.vertices.len() as u16;
    room.vertices.push(ends[0].midpoint(ends[1]));
    room.faces[face].corners.insert(1, Corner { vertex, ..Corner::default() });
}

#[test]
fn each_fault_is_named_and_has_a_camera_in_its_room() {
    type Edit = fn(&mut Level, usize);
    let edits: [(Edit, &str); 14] = [
        (|it, face| it.rooms[0].faces[face].corners.reverse(), "flipped-face"),
        (
            |it, _| it.rooms[0].faces.iter_mut().for_each(|face| face.corners.reverse()),
            "inside-out-room",
        ),
        (|it, _| it.rooms[0].vertices[0] += Vec3::ONE * 2.0, "non-planar-face"),
        (
            |it, face| {
                let copy = it.rooms[0].faces[face].clone();
                it.rooms[0].faces.push(copy)
            },
            "duplicate-face",
        ),
        (|it, _| add_triangle(&mut it.rooms[0], Vec3::splat(110.0), 0.1), "bad-normal"),
        (|it, face| split_an_edge(&mut it.rooms[0], face), "t-joint"),
        (
            |it, _| {
                let face = it.rooms[1].portals[0].face;
                split_an_edge(&mut it.rooms[1], face)
            },
            "portal-mismatch",
        ),
        (
            |it, face| {
                it.lightmaps.patches =
                    vec![LightmapPatch { width: 1, height: 4, ..Default::default() }];
                it.rooms[0].faces[face].lightmap = Some(0);
            },
            "bad-lightmap",
        ),
        (
            |it, _| (0..200).for_each(|_| add_triangle(&mut it.rooms[0], Vec3::splat(110.0), 1.0)),
            "game-limit",
        ),
        (|it, _| it.objects[0].position.x += 40.0, "bad-start"),
        (|it, _| it.objects[0].kind = 32, "bad-start"),
        (
            |it, _| {
                let position = vec3(90.0, 120.0, 120.0);
                it.objects.push(Object {
                    object_type: ObjectType::POWERUP,
                    position,
                    ..Object::default()
                })
            },
            "object-outside",
        ),
        (|it, _| it.rooms[0].door = Some(Door::default()), "door-without-object"),
        (
            |it, _| {
                it.objects
                    .push(Object { object_type: ObjectType::SOUND_SOURCE, ..it.objects[0].clone() })
            },
            "silent-source",
        ),
    ];
    let sound = sound();
    assert_eq!(findings(&sound), []);
    for (edit, kind) in edits {
        let mut level = sound.clone();
        edit(&mut level, wall(&sound));
        let found = findings(&level);
        let finding =
            found.iter().find(|it| it.kind == kind).unwrap_or_else(|| panic!("{kind}: {found:?}"));
        assert_eq!(finding.room, Some(0), "{kind}");
        assert_eq!(room_at(&sound, finding.camera.unwrap().position), Some(0), "{kind}");
    }
}

#[test]
fn flipped_faces_are_blamed_and_not_their_neighbours() {
    for flipped in [vec![2], vec![1, 2, 3], vec![0, 1, 2, 3]] {
        let mut level = sound();
        flipped.iter().for_each(|&face| level.rooms[0].faces[face].corners.reverse());
        let found = findings(&level);
        let named = found.iter().filter(|it| it.kind == "flipped-face").filter_map(|it| it.face);
        assert_eq!(named.collect::<Vec<_>>(), flipped);
        let false_alarms = ["open-shell", "inside-out-room", "bad-start"];
        assert!(found.iter().all(|it| !false_alarms.contains(&it.kind)), "{found:?}");
        level.objects[0].position.y += 100.0;
        assert!(findings(&level).iter().any(|it| it.kind == "bad-start"));
    }
}

#[test]
fn a_flipped_face_of_loose_trim_is_found_although_it_has_an_open_edge() {
    let mut level = sound();
    let room = &mut level.rooms[0];
    let (first, middle) = (room.vertices.len() as u16, room.center());
    let small: Vec<_> = room.vertices.iter().map(|at| middle.lerp(*at, 0.2)).collect();
    room.vertices.extend(small);
    // A box without its lid.
    for index in 0..5 {
        let corners: Vec<_> =
            room.faces[index].corners.iter().rev().map(|it| it.vertex + first).collect();
        room.faces.push(Face { flags: FaceFlags::NOT_SHELL, ..Face::new(corners, 0) });
    }
    let last = room.faces.len() - 1;
    for face in last - 4..=last {
        let mut level = level.clone();
        level.rooms[0].faces[face].corners.reverse();
        let found: Vec<_> = findings(&level).iter().map(|it| (it.kind, it.face)).collect();
        assert_eq!(found, [("flipped-face", Some(face))]);
    }
}

#[test]
fn what_is_not_a_number_stops_a_start_and_flips_no_face() {
    let mut level = sound();
    level.rooms[0].vertices[0].x = f32::NAN;
    assert!(findings(&level).iter().all(|it| !["flipped-face", "bad-start"].contains(&it.kind)));
    level.objects[0].position.x = f32::NAN;
    assert!(
        findings(&level).iter().any(|it| (it.kind, it.severity) == ("bad-start", Severity::Error))
    );
}

#[test]
fn a_stray_vertex_or_face_is_an_error_and_a_portal_into_no_room_a_warning() {
    type Edit = fn(&mut Room);
    let edits: [(Edit, Severity); 3] = [
        (|it| it.faces[2].corners[0].vertex ^= 1, Severity::Error),
        (|it| it.portals[0].face ^= 1, Severity::Error),
        (|it| it.portals[0].room = Some(0), Severity::Warning),
    ];
    for (edit, severity) in edits {
        let mut level = sound();
        let mut bytes = level.to_bytes().unwrap();
        edit(&mut level.rooms[0]);
        let place = bytes.iter().zip(level.to_bytes().unwrap()).position(|(a, b)| *a != b).unwrap();
        bytes[place] = 77;
        let parsed = Level::parse(&bytes).unwrap();
        let report =
            adit_check::level(&Status::of(&parsed.value), &parsed.warnings, &Default::default());
        let stray = report.findings.iter().find(|it| it.kind == "file").unwrap();
        assert_eq!((stray.severity, stray.room), (severity, Some(0)), "{stray}");
    }
}

#[test]
fn an_object_far_outside_is_shown_together_with_its_room() {
    for position in [vec3(9000.0, 120.0, 120.0), vec3(120.0, -50.0, 120.0), Vec3::splat(170.0)] {
        let mut level = sound();
        level.objects[0].position = position;
        let finding = findings(&level).into_iter().find(|it| it.kind == "bad-start").unwrap();
        let camera = finding.camera.unwrap();
        let is_seen = |at: &Vec3| (*at - camera.position).angle_between(camera.forward()) < 0.5;
        assert!(level.rooms[0].vertices.iter().chain([&position]).all(is_seen), "{position}");
        assert!(view::finding_marks(&level, &finding).len() > view::room_marks(&level, 0).len());
    }
}

#[test]
fn a_faces_camera_looks_at_it_and_sight_passes_open_portals() {
    let level = sound();
    for face in 0..level.rooms[0].faces.len() {
        let ahead = view::face_ahead(&level, &view::of_face(&level, 0, face).unwrap()).unwrap();
        let is_open = level.rooms[0].faces[face].portal.is_some();
        assert!(if is_open { ahead.0 == 1 } else { ahead == (0, face) }, "{face}: {ahead:?}");
    }
}

#[test]
fn whatever_loads_can_be_checked() {
    for bytes in adit_testkit::damaged(&sound().to_bytes().unwrap(), 7, 300) {
        let Ok(parsed) = Level::parse(&bytes) else { continue };
        let found = findings(&parsed.value);
        assert!(found.iter().filter_map(|it| it.camera).all(|it| it.position.is_finite()));
    }
}

#[test]
fn the_shipped_levels_get_no_error_and_few_warnings() {
    for name in ["Polaris", "thecore"] {
        let Some(bytes) = adit_testkit::real_file(&format!("data/levels/{name}.d3l")) else {
            return;
        };
        let found = findings(&Level::parse(&bytes).unwrap().value);
        let lines: Vec<String> = found.iter().map(|it| format!("{} {it}", it.kind)).collect();
        assert!(found.iter().all(|it| it.severity == Severity::Warning), "{lines:#?}");
        assert!(found.iter().all(|it| it.kind != "flipped-face"), "{lines:#?}");
        assert!(found.len() <= 30, "{lines:#?}");
    }
}
