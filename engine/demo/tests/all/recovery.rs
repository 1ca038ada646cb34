//! Old layouts, cut files and damage.

use adit_bytes::ErrorKind;
use adit_demo::*;

use crate::made::*;

const MARKER: [u8; 4] = [0x0B, 0xDB, 0xBA, 0];
/// A frame record and a ship's pose.
const FRAME_SIZE: usize = 9 + 59;

fn plain() -> Vec<u8> {
    flight(40, |_| Vec::new())
}

fn find_all(bytes: &[u8], needle: &[u8]) -> Vec<usize> {
    (0..bytes.len()).filter(|&offset| bytes[offset..].starts_with(needle)).collect()
}

fn frame_offset(bytes: &[u8], frame: usize) -> usize {
    bytes.len() - 9 - (41 - frame) * FRAME_SIZE
}

#[test]
fn the_early_signature_and_snapshot_layout_are_read() {
    let mut bytes = plain();
    bytes[..8].copy_from_slice(b"D3DEM\0\x01\0");
    // Each object gets two attach points, with no word to say that their handles are present.
    let no_attachments = [&[0xFF; 12][..], &[0; 4]].concat();
    for offset in find_all(&bytes, &no_attachments).into_iter().rev() {
        bytes.splice(offset + 12..offset + 16, [[2, 0, 0, 0], [0xFF; 4], [0xFF; 4]].concat());
    }
    // And there is one particle, of the early size.
    let particles = find_all(&bytes, b"OSIRIS")[0] - 54;
    bytes.splice(particles..particles + 2, [&[1, 0][..], &[7; 108]].concat());
    let demo = sound(&bytes);
    assert_eq!((demo.header().signature, demo.header().version), ("D3DEM", 1));
    assert_eq!((demo.snapshot(), demo.frame_count()), (&snapshot(), 42));
}

#[test]
fn objects_of_an_unknown_layout_still_have_their_place() {
    let mut bytes = plain();
    let markers = find_all(&bytes, &MARKER);
    bytes.splice(markers[3]..markers[3], [9; 12]);
    // The robot's light loses four bytes.
    bytes.drain(markers[2] + 40..markers[2] + 44);
    let parsed = Demo::parse(&bytes).unwrap();
    assert_eq!(parsed.value.snapshot().objects, snapshot().objects);
    assert!(parsed.warnings[0].message.contains("unknown layout"));
}

#[test]
fn objects_that_were_on_their_way_out_when_recording_began_do_not_stay() {
    // From the marker of an object with no light and no name.
    const FLAGS: usize = 79;
    const CONTROL_KIND: usize = FLAGS + 4;
    let shown_at = |flags: u8, control: u8, death_flags: u32| {
        let mut bytes = plain();
        let start = find_all(&bytes, &MARKER)[usize::from(POWERUP)];
        let image = start + find_all(&bytes[start..], &[188, 0])[0] + 2 + 188 + 2;
        (bytes[start + FLAGS], bytes[start + CONTROL_KIND]) = (flags, control);
        let death = [death_flags.to_le_bytes(), 1.0_f32.to_le_bytes()];
        bytes[image..image + 8].copy_from_slice(death.as_flattened());
        let demo = sound(&bytes);
        let mut playback = Playback::new(&demo, ());
        [7, 8].map(|frame| {
            playback.seek_frame(frame);
            playback.state().actor(POWERUP).is_some()
        })
    };
    assert_eq!(shown_at(0, 0, 0), [true, true]);
    assert_eq!(shown_at(0x2, 0, 0), [false, false]);
    assert_eq!(shown_at(0, 18, 0), [true, false]);
    assert_eq!(shown_at(0, 19, 0x100), [true, true]);
}

#[test]
fn a_file_cut_anywhere_in_its_stream_plays_its_whole_frames() {
    let bytes = plain();
    let start = frame_offset(&bytes, 20);
    for extra in 0..FRAME_SIZE {
        let parsed = Demo::parse(&bytes[..start + extra]).unwrap();
        assert_eq!(parsed.value.frame_count(), if extra < 9 { 20 } else { 21 });
        let warned = parsed.warnings.iter().any(|warning| warning.message.contains("cut short"));
        assert_eq!(warned, extra != 0 && extra != 9, "{extra}: {:?}", parsed.warnings);
    }
    assert_eq!(Demo::parse(&bytes[..3000]).unwrap_err().kind(), ErrorKind::Truncated);
}

#[test]
fn damage_in_the_stream_costs_only_the_frames_it_hit() {
    for filler in [0, 2, 0x7F, 0xFF] {
        let mut bytes = plain();
        let start = frame_offset(&bytes, 20);
        bytes[start..start + 2 * FRAME_SIZE].fill(filler);
        let parsed = Demo::parse(&bytes).unwrap();
        assert_eq!((parsed.value.frame_count(), parsed.warnings.len()), (40, 1), "{filler}");
        assert_eq!(parsed.value.duration(), 5.0);
    }
}

#[test]
fn a_long_pause_is_not_damage() {
    let mut writer = DemoWriter::new(Header::new("", 1));
    for time in [0.1, 90.0, 90.1, 90.2, 90.3] {
        writer.write(&Record::Frame { time, duration: 0.1 }).unwrap();
    }
    assert_eq!(sound(&writer.finish(&snapshot()).unwrap()).frame_count(), 7);
}

#[test]
fn a_radius_attachment_under_the_wrong_opcode_is_understood() {
    // The last fraction has bytes that pass for the end of a short attachment and a next record.
    for fraction in [0.5, f32::from_le_bytes([0, 1, 15, 0x3F])] {
        let attach = Record::AttachAtRadius { parent: 0, parent_point: 0, child: ROBOT, fraction };
        let mut bytes =
            flight(3, |frame| if frame == 2 { vec![attach.clone()] } else { Vec::new() });
        let opcode = bytes.len() - 9 - FRAME_SIZE - 10;
        assert_eq!(std::mem::replace(&mut bytes[opcode], 13), 14);
        assert_eq!(sound(&bytes).records(2).last(), Some(attach));
    }
}

#[test]
fn damaged_demos_are_refused_or_played_without_a_panic() {
    let mut bytes = flight(12, |_| one_of_each());
    // Without the padding for scripts, most of the damage lands where it matters.
    let tag = find_all(&bytes, b"OSIRIS")[0];
    bytes.drain(tag + 90..tag + 90 + 16384);
    bytes[tag + 8..tag + 12].copy_from_slice(&90_u32.to_le_bytes());
    let mut played = 0;
    for damaged in adit_testkit::damaged(&bytes, 5, 600) {
        let Ok(parsed) = Demo::parse(&damaged) else { continue };
        let _ = parsed.value.level_state(&[]);
        let mut playback = Playback::new(&parsed.value, ());
        playback.seek(0.7);
        assert!(playback.view().is_none_or(|view| view.nearest().is_sound()));
        played += 1;
    }
    assert!(played > 300, "{played}");
}
