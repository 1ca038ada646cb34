use adit_bytes::ErrorKind;
use adit_formats::hog::{Directory, pack};
use adit_testkit::real_file;

/// An archive with exactly these names in this order; each file is one byte, its index.
fn raw(names: &[&[u8]]) -> Vec<u8> {
    let mut archive =
        pack((0..names.len()).map(|index| (format!("{index}"), [index as u8]))).unwrap();
    for (index, name) in names.iter().enumerate() {
        archive[68 + 48 * index..][..name.len()].copy_from_slice(name);
    }
    archive
}

fn names(archive: &[u8]) -> Vec<String> {
    Directory::parse(archive).unwrap().value.entries().iter().map(|e| e.name.clone()).collect()
}

#[test]
fn packing_sorts_in_lower_case_whatever_the_order_given() {
    let mut files = ["aab", "A_b", "a", "B", "a.x"].map(|name| (name, name));
    let archive = pack(files).unwrap();
    assert_eq!(names(&archive), ["a", "a.x", "A_b", "aab", "B"]);
    assert_eq!(archive[8..12], (68_u32 + 5 * 48).to_le_bytes());
    files.reverse();
    assert_eq!(pack(files).unwrap(), archive);
}

#[test]
fn names_that_the_game_cannot_use_are_refused() {
    assert!(pack([("n".repeat(35), "")]).is_ok());
    assert_eq!(pack([("n".repeat(36), "")]).unwrap_err().kind(), ErrorKind::TooLarge);
    for name in ["", "..", "a/b", "a\\b", "c:x", "a\0b"] {
        assert!(pack([(name, "")]).is_err(), "{name:?}");
    }
    assert!(pack([("a.txt", ""), ("A.TXT", "")]).unwrap_err().cause().contains("duplicate"));
}

#[test]
fn garbage_after_a_name_and_a_gap_before_the_data_are_passed_over() {
    let mut archive = raw(&[b"a\0\xFFjunk"]);
    archive[8] += 3;
    archive.splice(116..116, *b"gap");
    let parsed = Directory::parse(&archive).unwrap();
    assert_eq!(parsed.warnings, []);
    assert_eq!(parsed.value.find("A").unwrap().slice(&archive).unwrap(), [0]);
}

#[test]
fn of_duplicates_the_one_that_the_game_meets_first_wins() {
    let archive = raw(&[b"x", b"X", b"x"]);
    let parsed = Directory::parse(&archive).unwrap();
    assert_eq!(parsed.value.find("x").unwrap().slice(&archive).unwrap(), [1]);
    assert!(parsed.warnings[0].message.contains("duplicate"));
}

#[test]
fn a_name_without_its_nul_loads_with_a_warning() {
    let parsed = Directory::parse(&raw(&[&[b'n'; 36]])).unwrap();
    assert_eq!(parsed.value.entries()[0].name.len(), 36);
    assert!(parsed.warnings[0].message.contains("36 bytes"));
}

#[test]
fn an_archive_that_is_cut_short_names_the_entry() {
    let archive = pack([("a", "12"), ("b", "34")]).unwrap();
    let error = Directory::parse(&archive[..archive.len() - 1]).unwrap_err();
    assert!(error.to_string().starts_with("entry 1 (b)"), "{error}");
    let endless = [&b"HOG2"[..], &[0xFF; 64]].concat();
    assert_eq!(Directory::parse(&endless).unwrap_err().kind(), ErrorKind::Truncated);
}

#[test]
fn real_archives_read_and_a_sorted_one_is_reproduced() {
    let Some(mut small) = real_file("data/archives/one-entry.hog") else { return };
    let modification_time = 112..116;
    small[modification_time].fill(0);
    assert_eq!(pack([("lowercase.txt", "TEST")]).unwrap(), small);

    let patch = Directory::parse(&real_file("data/archives/EXTRA13.HOG").unwrap()).unwrap();
    assert_eq!((patch.value.entries().len(), patch.value.entries()[0].offset), (25, 1268));
    assert_eq!(patch.warnings, []);

    let unsorted = Directory::parse(&real_file("data/archives/unsorted.hog").unwrap()).unwrap();
    assert!(unsorted.warnings[0].message.contains("cannot find badapple-219frames.iff"));
    assert!(unsorted.value.find("BADAPPLE-219frames.iff").is_some());
}

#[test]
fn damage_never_panics() {
    crate::survives_damage(&pack([("a", "12"), ("b", ""), ("c", "3")]).unwrap(), |bytes| {
        let inside = |d: &Directory| d.entries().iter().all(|entry| entry.slice(bytes).is_some());
        Directory::parse(bytes).inspect(|parsed| assert!(inside(&parsed.value))).is_ok()
    });
}
