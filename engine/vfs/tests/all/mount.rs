use adit_formats::hog::Directory;
use adit_vfs::{Error, File, MAX_READ_SIZE, Mount, Packer, Vfs};

use crate::{Scratch, hog, zip};

#[test]
fn the_last_mount_wins_in_any_letter_case() {
    let scratch = Scratch::new();
    scratch.write("Données/GAME.HOG", hog(&[("É.txt", "archive"), ("empty", "")]));
    scratch.write("loose/é.TXT", "folder");
    let mounts = ["DONNÉES/game.hog", "loose"].map(|name| Mount::open(scratch.path(name)).unwrap());
    let vfs = Vfs::from_iter(mounts);
    let copies: Vec<_> = vfs.which("C:\\d3\\é.txt").map(|file| file.read().unwrap()).collect();
    assert_eq!(copies, [&b"folder"[..], b"archive"]);
    assert_eq!(vfs.read("EMPTY").unwrap(), b"");
    assert!(matches!(vfs.read("other"), Err(Error::NotMounted { .. })));
}

#[test]
fn an_archive_that_is_cut_or_rewritten_while_mounted_gives_an_error() {
    for rewritten in [Vec::new(), hog(&[("a", "new")])] {
        let scratch = Scratch::new();
        let path = scratch.write("a.hog", hog(&[("a", "old")]));
        let opened = std::fs::File::options().write(true).open(&path).unwrap();
        opened.set_modified(std::time::UNIX_EPOCH).unwrap();
        let mount = Mount::open(path).unwrap();
        scratch.write("a.hog", rewritten);
        assert!(matches!(mount.find("a").unwrap().read(), Err(Error::Changed { .. })));
        let repacked = Packer::from_mount(&mount).write_to(&mut Vec::new());
        assert!(matches!(repacked, Err(Error::Changed { .. })));
    }
}

#[test]
fn a_file_that_grows_before_it_is_packed_gives_an_error() {
    let scratch = Scratch::new();
    let mut packer = Packer::new();
    packer.add(File::open(scratch.write("a", "1")).unwrap());
    scratch.write("a", "12");
    assert!(matches!(packer.write_to(&mut Vec::new()), Err(Error::Changed { .. })));
}

#[test]
fn repacking_keeps_the_duplicate_that_the_game_uses() {
    let mut archive = hog(&[("a", "0"), ("b", "1"), ("c", "2"), ("d", "3")]);
    (archive[68], archive[68 + 96]) = (b'B', b'B');
    let mut packer = Packer::from_mount(&Mount::from_bytes("x.hog", archive).unwrap());
    packer.set("D", b"new".to_vec());
    let mut repacked = Vec::new();
    packer.write_to(&mut repacked).unwrap();
    assert_eq!(repacked, hog(&[("b", "1"), ("d", "new")]));
}

#[test]
fn a_huge_entry_is_refused_but_does_not_hide_the_others() {
    let scratch = Scratch::new();
    let head = Directory::for_files([("big", MAX_READ_SIZE + 1), ("small", 2)]).unwrap();
    let path = scratch.write("big.hog", head.to_bytes().unwrap());
    let archive = std::fs::File::options().write(true).open(&path).unwrap();
    archive.set_len(head.entries()[1].offset + 2).unwrap();
    let vfs = Vfs::from_iter([Mount::open(path).unwrap()]);
    assert!(matches!(vfs.read("big"), Err(Error::TooLarge { .. })));
    assert_eq!(vfs.read("small").unwrap(), [0, 0]);
}

fn download() -> Vec<u8> {
    let mission = hog(&[("a.d3l", "level")]);
    zip(&[("Missions/A.MN3", &mission), ("__MACOSX/._A.MN3", b"junk"), ("readme.txt", b"hello")])
}

#[test]
fn a_zip_mounts_the_missions_inside_it() {
    let vfs = Vfs::from_iter(Mount::from_bytes("a.zip", download()).unwrap().layers().unwrap());
    assert_eq!(vfs.find("A.d3l").unwrap().to_string(), "a.zip:A.MN3:a.d3l");
    assert_eq!(vfs.read("a.d3l").unwrap(), b"level");
    assert_eq!(vfs.read("README.TXT").unwrap(), b"hello");
}

#[test]
fn a_damaged_zip_never_panics_or_gives_wrong_bytes() {
    let read = |bytes| Vfs::from_iter(Mount::from_bytes("a.zip", bytes)?.layers()?).read("a.d3l");
    let results: Vec<_> = adit_testkit::damaged(&download(), 1, 1500).map(read).collect();
    assert!(results.iter().flatten().all(|bytes| bytes == b"level"));
    assert!(results.iter().any(Result::is_err));
}

#[test]
fn repacking_keeps_odd_names_byte_for_byte() {
    let names = ["a\\b".as_bytes(), "É".as_bytes(), "é".as_bytes(), b"\xF1"];
    let head = Directory::for_stored_names(names.map(|name| (name, 1))).unwrap();
    let archive = [head.to_bytes().unwrap(), b"1234".to_vec()].concat();
    let mount = Mount::from_bytes("odd.hog", archive.clone()).unwrap();
    assert_eq!(
        ["É", "é", "Ñ"].map(|name| mount.find(name).unwrap().read().unwrap()),
        [b"2", b"3", b"4"]
    );
    let mut repacked = Vec::new();
    Packer::from_mount(&mount).write_to(&mut repacked).unwrap();
    assert_eq!(repacked, archive);
}
