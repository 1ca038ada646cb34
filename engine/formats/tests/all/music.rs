use adit_bytes::{ErrorKind, Place};
use adit_formats::stream::Stream;
use adit_formats::theme::{Section, Theme};

fn decode(bytes: &[u8]) -> adit_bytes::Result<Vec<i16>> {
    let (mut stream, mut samples) = (Stream::parse(bytes)?.value, Vec::new());
    while stream.read_block(&mut samples)? {}
    Ok(samples)
}

/// A mono stream of one column, from (value, bits) fields.
fn stream(samples: u32, rows: u16, fields: &[(u32, usize)]) -> Vec<u8> {
    let bits = fields.iter().flat_map(|&(value, count)| (0..count).map(move |at| value >> at & 1));
    let bits: Vec<_> = bits.collect();
    let packed = bits.chunks(8).map(|byte| byte.iter().rfold(0, |all, &bit| all << 1 | bit as u8));
    let header = [0x0103_2897, samples, 1 | 22_050 << 16].into_iter().flat_map(u32::to_le_bytes);
    header.chain((rows << 4).to_le_bytes()).chain(packed).collect()
}

fn crc32(bytes: impl Iterator<Item = u8>) -> u32 {
    let shift = |crc: u32, _| (crc >> 1) ^ ((crc & 1) * 0xEDB8_8320);
    !bytes.fold(u32::MAX, |crc, byte| (0..8).fold(crc ^ u32::from(byte), shift))
}

#[test]
fn real_music_decodes_exactly() {
    let Some(bytes) = adit_testkit::real_file("data/sounds/MenuMain.osf") else { return };
    let parsed = Stream::parse(&bytes).unwrap();
    assert_eq!(
        (parsed.value.channels(), parsed.value.rate(), parsed.warnings),
        (2, 22_050, vec![])
    );
    let samples = decode(&bytes).unwrap();
    assert_eq!(samples.len(), 2_205_866);
    assert_eq!(crc32(samples.iter().flat_map(|sample| sample.to_le_bytes())), 0xE8EB_6CD5);
}

#[test]
fn the_widest_codes_are_centred_and_scaled() {
    let bytes = stream(2, 2, &[(0, 4), (1, 16), (16, 5), (0, 16), (0xFFFF, 16)]);
    assert_eq!(decode(&bytes).unwrap(), [i16::MIN, i16::MAX]);
    let bytes = stream(2, 2, &[(0, 4), (3, 16), (13, 5), (4095, 13), (4100, 13)]);
    assert_eq!(decode(&bytes).unwrap(), [-3, 12]);
}

#[test]
fn damage_and_an_early_end_are_errors_with_a_place() {
    let error = decode(&stream(2, 2, &[(0, 4), (1, 16), (25, 5)])).unwrap_err();
    assert_eq!((error.kind(), error.place()), (ErrorKind::Invalid, Place::Byte(17)));
    let error = decode(&stream(u32::MAX, 2, &[(0, 4), (1, 16), (0, 5)])).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Truncated);
    let good = stream(3, 3, &[(0, 4), (9, 16), (22, 5), (77, 7)]);
    crate::survives_damage(&good, |bytes| decode(bytes).is_ok());
}

fn passes(theme: &Theme, region: usize, section: Section, calm: i32, most: usize) -> Vec<&str> {
    let mut cursor = theme.start(region, section).unwrap();
    std::iter::from_fn(|| theme.next_pass(&mut cursor, calm)).take(most).collect()
}

#[test]
fn a_real_theme_is_a_playlist_that_repeats() {
    let Some(bytes) = adit_testkit::real_file("data/sounds/mainmenu.omf") else { return };
    let parsed = Theme::parse(&bytes).unwrap();
    assert_eq!(parsed.warnings, []);
    let theme = parsed.value;
    assert_eq!(passes(&theme, 0, Section::Idle, 0, 3), ["MenuMain.osf"; 3]);
    let list = passes(&theme, 1, Section::Idle, 0, 13);
    assert!(list[0] != list[1] && list[1..11] == [list[1]; 10] && list[11] != list[1]);
    assert_eq!(list[12], list[0]);
    assert!(passes(&theme, 0, Section::Death, 0, 3).is_empty());
}

const THEME: &str = "[theme file]\r\nstream=a.osf$A\r\nstream = b.osf$B\r\n@ note\r\nregion X\r\n\
    section idle\r\nlcmp 5; compare r5, bgt quiet\r\nllpt A;lplc 2;play\r\nlabel quiet\r\n\
    llpt b;lplc 1;play\r\nendsection\r\nsection death\r\nlabel x;goto x\r\nendsection\r\n";

#[test]
fn sections_branch_on_calm_end_and_never_hang() {
    let theme = Theme::parse(THEME.as_bytes()).unwrap().value;
    assert_eq!(passes(&theme, 0, Section::Idle, 5, 9), ["a.osf", "a.osf", "b.osf"]);
    assert_eq!(passes(&theme, 0, Section::Idle, 6, 9), ["b.osf"]);
    assert!(passes(&theme, 0, Section::Death, 0, 9).is_empty());
    assert_eq!(theme.start(1, Section::Idle), None);
    crate::survives_damage(THEME.as_bytes(), |bytes| Theme::parse(bytes).is_ok());
}

#[test]
fn what_a_theme_gets_wrong_is_named_with_its_line() {
    let parsed = Theme::parse(b"[theme file]\nregion\nlplc many\nllpt C\ngoto y").unwrap();
    let places: Vec<_> = parsed.warnings.iter().map(|warning| warning.place).collect();
    assert_eq!(places, [3, 4, 5].map(Place::Line));
}
