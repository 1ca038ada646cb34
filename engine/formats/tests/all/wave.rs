use adit_formats::wave::Wave;

#[test]
fn real_sounds_have_their_known_lengths() {
    for (name, samples) in [("fanD", 4877), ("AmMonitorF", 6145)] {
        let Some(bytes) = adit_testkit::real_file(&format!("data/sounds/{name}.wav")) else {
            return;
        };
        let parsed = Wave::parse(&bytes).unwrap();
        assert_eq!((parsed.value.frames(), parsed.warnings), (samples, vec![]));
    }
}

#[test]
fn eight_bit_samples_are_read_with_or_without_a_pad_byte_before_them() {
    let mut header = Wave::mono(Vec::new()).to_bytes().unwrap()[..36].to_vec();
    header[34] = 8;
    for odd_chunk in [&b"note\x01\0\0\0x\0"[..], b"note\x01\0\0\0x"] {
        let bytes = [&header, odd_chunk, b"data\x03\0\0\0\x00\x80\xFF"].concat();
        assert_eq!(Wave::parse(&bytes).unwrap().value.samples, [-32768, 0, 32512]);
    }
}

#[test]
fn a_sound_that_the_game_would_refuse_loads_with_a_warning() {
    let stereo = Wave { rate: 44_100, channels: 2, samples: vec![1, -2, 3, -4] };
    let parsed = Wave::parse(&stereo.to_bytes().unwrap()).unwrap();
    assert_eq!((parsed.value, parsed.warnings.len()), (stereo, 1));
}

#[test]
fn damage_never_panics() {
    crate::survives_damage(&Wave::mono(vec![5; 20]).to_bytes().unwrap(), |b| {
        Wave::parse(b).is_ok()
    });
}
