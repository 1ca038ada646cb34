//! Files from the port's recording routines, against the inputs of the flights that made them.

use std::collections::BTreeMap;

use adit_demo::{Demo, Playback, Pose, Record};
use adit_testkit::real_file;
use serde_json::{Value, json};

use crate::made::sound;

fn each_demo(check: impl Fn(&Demo, &Value)) {
    let Some(expected) = real_file("expected/demos.json") else { return };
    let expected: Value = serde_json::from_slice(&expected).unwrap();
    for (name, facts) in expected["files"].as_object().unwrap() {
        check(&sound(&real_file(&format!("data/demos/{name}")).unwrap()), facts);
    }
}

fn assert_pose(pose: Pose, expected: &Value) {
    let vector = |value: &Value| {
        glam::Vec3::from_array([0, 1, 2].map(|i| value[i].as_f64().unwrap() as f32))
    };
    assert_eq!(json!(pose.location.0), expected["location"]);
    assert_eq!(pose.position, vector(&expected["position"]));
    for (index, axis) in ["right", "up", "forward"].into_iter().enumerate() {
        let (found, wanted) = (pose.orientation.col(index), vector(&expected["orientation"][axis]));
        assert!(found.abs_diff_eq(wanted, 1e-5), "{axis}: {found} for {wanted}");
    }
}

#[test]
fn headers_and_records_are_as_written() {
    each_demo(|demo, facts| {
        let header = demo.header();
        let mut opcodes = BTreeMap::new();
        let mut lines = Vec::new();
        for frame in 0..demo.frame_count() {
            for record in demo.records(frame) {
                // The game writes both kinds of attachment as 13.
                let opcode = if record.opcode() == 14 { 13 } else { record.opcode() };
                *opcodes.entry(opcode.to_string()).or_insert(0) += 1;
                if let Record::HudLine { text, .. } = record {
                    lines.push(json!([frame, text]));
                }
            }
        }
        let found = json!({
            "mission": header.mission, "level": header.level, "word_size": header.word_size.bits(),
            "frames": demo.frame_count(), "duration": (demo.duration() * 1e4).round() / 1e4,
            "objects_in_snapshot": demo.snapshot().objects.len(), "records_by_opcode": opcodes,
        });
        for (key, value) in found.as_object().unwrap() {
            assert_eq!(value, &facts[key], "{key}");
        }
        let messages = facts["hud_messages"].as_array().unwrap().iter();
        assert_eq!(
            lines,
            messages.map(|line| json!([line["frame"], line["text"]])).collect::<Vec<_>>()
        );
    });
}

#[test]
fn the_view_is_where_the_flight_put_it() {
    each_demo(|demo, facts| {
        let mut playback = Playback::new(demo, ());
        let frame = |entry: &Value| entry["frame"].as_u64().unwrap() as usize;
        for sample in facts["samples"].as_array().unwrap().iter().rev() {
            playback.seek_frame(frame(sample));
            assert_eq!(json!(playback.state().viewer()), sample["viewer_slot"]);
            assert_pose(playback.view().unwrap().nearest(), sample);
        }
        for change in facts["viewer_changes"].as_array().unwrap() {
            playback.seek_frame(frame(change) - 1);
            assert_ne!(json!(playback.state().viewer()), change["viewer_slot"]);
            assert_eq!(json!(playback.next_state().viewer()), change["viewer_slot"]);
        }
        for pickup in facts["powerups_picked_up"].as_array().unwrap() {
            playback.seek_frame(frame(pickup) - 1);
            let slot = pickup["slot"].as_u64().unwrap() as u16;
            let powerup = playback.state().actor(slot).unwrap();
            let page = demo.snapshot().names.page(powerup.object.kind, powerup.object.id);
            assert_eq!((json!(page), powerup.is_visible()), (pickup["name"].clone(), true));
            assert!(!playback.next_state().actor(slot).is_some_and(|actor| actor.is_visible()));
        }
    });
}

#[test]
fn the_flight_survives_the_loss_of_the_whole_snapshot() {
    let Some(mut bytes) = real_file("data/demos/polaris-32.dem") else { return };
    let whole = sound(&bytes);
    let tag = bytes.windows(6).position(|window| window == b"OSIRIS").unwrap();
    bytes[40..tag + 12].fill(0xEE);
    let recovered = Demo::parse(&bytes).unwrap().value;
    assert_eq!(recovered.frame_count(), whole.frame_count());
    for frame in 0..whole.frame_count() {
        assert!(recovered.records(frame).eq(whole.records(frame)), "frame {frame}");
    }
}
