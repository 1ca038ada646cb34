//! Demos made for the tests, and the round trip through the writer.

use adit_demo::*;
use glam::{Mat3, Vec3, vec3};

pub(crate) const STEP: f32 = 0.125;
pub(crate) const ROBOT: u16 = 2;
pub(crate) const DOOR: u16 = 3;
pub(crate) const POWERUP: u16 = 5;

pub(crate) fn at(room: u32, z: f32) -> Pose {
    Pose { location: Location(room), position: vec3(0.0, 0.0, z), orientation: Mat3::IDENTITY }
}

pub(crate) fn snapshot() -> Snapshot {
    let mut snapshot = Snapshot::default();
    snapshot.names.objects = vec!["Shield".into()];
    snapshot.names.models = vec!["ship.oof".into(), "gr\u{FC}n.oof".into()];
    let kinds =
        [(0, kind::PLAYER), (ROBOT, kind::ROBOT), (DOOR, kind::DOOR), (POWERUP, kind::POWERUP)];
    for (slot, kind) in kinds {
        let mut object = Object::new(0x800 | u32::from(slot), kind, at(slot.into(), 0.0));
        object.model = Some(slot.min(1));
        object.light = (slot == ROBOT).then_some(Light { range: 20.0, colour: Vec3::X });
        snapshot.objects.push(object);
    }
    snapshot
}

/// The ship flies one unit a frame; `events` adds records to each frame from 1 on.
pub(crate) fn flight(frames: usize, events: impl Fn(usize) -> Vec<Record<'static>>) -> Vec<u8> {
    let mut header = Header::new("test.mn3", 1);
    header.start_time = 10.0;
    let mut writer = DemoWriter::new(header);
    for frame in 1..=frames {
        let start = Record::Frame { time: 10.0 + frame as f32 * STEP, duration: STEP };
        let pose = Record::ShipPose { slot: 0, pose: at(0, frame as f32), flags: 0x2001 };
        for record in [start, pose].into_iter().chain(events(frame)) {
            writer.write(&record).unwrap();
        }
    }
    writer.finish(&snapshot()).unwrap()
}

pub(crate) fn sound(bytes: &[u8]) -> Demo {
    let parsed = Demo::parse(bytes).unwrap();
    assert_eq!(parsed.warnings, []);
    parsed.value
}

pub(crate) fn one_of_each() -> Vec<Record<'static>> {
    let (slot, point, normal) = (ROBOT, Vec3::ONE, Vec3::Y);
    let object = Creation { slot: 9, kind: kind::CAMERA, id: 0, pose: at(1, 2.0), creator: -1 };
    let changes = [
        Change::Texture { room: 1, face: 2, texture: "Lava".into() },
        Change::Other { kind: 200, arguments: &[1, 2, 3] },
    ];
    let mut cinematic = Cinematic::default();
    (cinematic.camera, cinematic.fixed, cinematic.seconds) = (Some(9), Some(at(4, 7.0)), 1.0);
    (cinematic.viewing, cinematic.tracking, cinematic.target) = (Span::WHOLE, Span::WHOLE, Some(0));
    let mut records = vec![
        Record::Pose { slot, pose: at(2, 1.0) },
        Record::Shot {
            time: 1.0,
            shooter: 0,
            weapon: 7,
            origin: point,
            direction: normal,
            slot: 8,
            gun: 1,
        },
        Record::HudLine { colour: 0xFF, blink: true, text: "Gr\u{FC}\u{DF}e".into() },
        Record::SoundAt { slot, sound: 3, volume: 0.5 },
        Record::Create { object },
        Record::Animate { time: 1.0, slot, animation: Animation::default() },
        Record::Turrets { time: 1.0, slot, turret_time: 1.0, angles: Angles::default() },
        Record::Kill { slot, killer: 0, damage: 9.0, flags: 0, delay: 1.0, seed: 4 },
        Record::PlayerDeath { slot: 0, melee: false, style: -1 },
        Record::HitPlayer { victim: 0, weapon: 8, point, normal, flip: false },
        Record::HitObject { victim: slot, weapon: 8, point, normal, flip: true },
        Record::Attach { parent: 0, parent_point: 1, child: slot, child_point: 0, aligned: true },
        Record::AttachAtRadius { parent: 0, parent_point: 1, child: slot, fraction: 0.5 },
        Record::Detach { child: slot },
        Record::ContinuousFire { slot, flags: 1 },
        Record::Status { status: Status::default() },
        Record::Touch { powerup_and_ship: [POWERUP, 0] },
        Record::Cinematic { cinematic: Some(Box::new(cinematic)) },
        Record::LastingText {
            colour: 1,
            x: 2,
            y: 3,
            seconds: 4.0,
            flags: 5,
            sound: 6,
            text: "Log".into(),
        },
        Record::Delete { slot: 8 },
        Record::Orbs { player: 0, orbs: Orbs { speed: 1.0, colours: vec![point] } },
        Record::PlayerChange { player: 1, change: PlayerChange::Observer { follows: Some(0) } },
        Record::Lifetime { slot: 8, seconds: Some(2.0) },
        Record::Sound { sound: 11, volume: 1.0 },
    ];
    records.extend(changes.map(|change| Record::Change { change }));
    records
}

#[test]
fn every_opcode_reads_back_as_written() {
    let demo = sound(&flight(1, |_| one_of_each()));
    assert_eq!(demo.records(1).skip(2).collect::<Vec<_>>(), one_of_each());
    let opcodes: std::collections::BTreeSet<_> = demo.records(1).map(|r| r.opcode()).collect();
    assert!(opcodes.into_iter().eq(1..=26));
}

#[test]
fn a_snapshot_reads_back_in_both_word_sizes() {
    for word_size in [WordSize::Bits32, WordSize::Bits64] {
        let (mut header, mut snapshot) = (Header::new("test.mn3", 3), snapshot());
        header.word_size = word_size;
        snapshot.status.fuel = 2.5;
        let door = Some(DoorState { openness: 0.5, ..DoorState::default() });
        let room = RoomState { flags: 2, portals: vec![1, 0], door, ..RoomState::default() };
        let level =
            LevelState { rooms: vec![None, Some(room)], triggers: vec![TriggerState::default()] };
        snapshot.level = level.clone();
        let demo = sound(&DemoWriter::new(header.clone()).finish(&snapshot).unwrap());
        snapshot.level = LevelState::default();
        assert_eq!((demo.header(), demo.snapshot()), (&header, &snapshot));
        assert_eq!(demo.level_state(&[4, 2]).unwrap(), level);
        assert!(
            demo.level_state(&[4]).unwrap_err().to_string().contains("2 rooms and the level 1")
        );
    }
}

#[test]
fn a_hud_line_is_cut_to_what_the_game_can_take() {
    let line = |text: String| Record::HudLine { colour: 0, blink: false, text: text.into() };
    let demo = sound(&flight(1, |_| vec![line("x".repeat(500))]));
    assert_eq!(demo.records(1).last(), Some(line("x".repeat(199))));
}
