use std::path::Path;

use adit_bytes::ErrorKind;
use adit_regress::{Case, Cull, Outliers, Subject, Viewpoint, path_from};
use glam::vec3;

/// Users keep files like this one, so it must read the same in every later release.
const VERSION_1: &str = "# The hall,
# at dusk.
version = 1
level = \"../my #1 mine.mn3\"
select = 2
game = /games/d3
mount = textures
mount = more/pack.hog
camera = 1, -2.5, 3, 90, 10, 0
room = 4
fov = 30
time = 1.5
cull = stored-pvs
shading = lightmap
multisample = yes
door = 5, 0.5
light = 1, 2, 3, 40, 1, 0.5, 0
size = 64x48
tolerance = 1, 2, 3
outliers = 0.5%
perceptual = 2.5
";

fn parse(text: &str) -> Case {
    Case::parse(text.as_bytes()).unwrap().value
}

#[test]
fn a_version_1_case_reads_and_writes_back_the_same() {
    let case = parse(VERSION_1);
    let file = Some("../my #1 mine.mn3".into());
    assert_eq!(case.subject, Subject::Level { file, select: Some("2".into()) });
    let camera = Viewpoint::Camera {
        position: vec3(1.0, -2.5, 3.0),
        angles: [90.0, 10.0, 0.0],
        room: Some(4),
    };
    assert_eq!((case.viewpoint, case.cull, case.size), (Some(camera), Cull::StoredPvs, [64, 48]));
    assert_eq!(
        (case.tolerance.levels, case.tolerance.outliers),
        ([1, 2, 3], Outliers::Percent(0.5))
    );
    let renamed = VERSION_1.replace("stored-pvs", "stored-boa");
    assert_eq!(String::from_utf8(case.to_bytes().unwrap()).unwrap(), renamed);
}

#[test]
fn every_subject_writes_back() {
    for text in [
        "",
        "start = 3",
        "demo = a.dem\nframe = 7\nlevel = a.d3l",
        "model = a.pof\nshield = on",
        "image = a.oaf\ntime = 2",
    ] {
        let case = parse(text);
        assert_eq!(Case::parse(&case.to_bytes().unwrap()).unwrap().value, case);
    }
}

#[test]
fn a_case_typed_on_windows_reads_the_same() {
    let typed =
        "\u{FEFF}\r\n  LEVEL=mines\\a#1.d3l   # mine\r\n\tSize = 64 X 48\r\nCull = NONE\r\n";
    assert_eq!(parse(typed), parse("level = mines/a#1.d3l\nsize = 64x48\ncull = none"));
}

#[test]
fn a_setting_that_would_be_passed_over_is_an_error_on_its_line() {
    let cases = [
        ("time = 1\ntolerence = 4", "\"tolerence\" is not a key"),
        ("time = 1\ntime = 2", "already set on line 1"),
        ("camera = 0,0,0,0,0,0\nstart = 1", "no camera"),
        ("start = 1\nroom = 1", "needs a level and a camera"),
        ("demo = a.dem\ntime = 1", "does not apply"),
        ("model = a.oof\nlevel = a.d3l", "second thing"),
        ("\ncamera = 0,0,0,0,NaN,0", "HEADING"),
        ("\ntime = 1,5", "seconds"),
        ("\nsize = 65536x65536", "WIDTHxHEIGHT"),
        ("\ntolerance = 256", "0 to 255"),
        ("\nlevel =", "missing"),
        ("\njust words", "key = value"),
    ];
    for (text, cause) in cases {
        let error = Case::parse(text.as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with("line 2") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_case_from_a_later_release_asks_for_one() {
    assert_eq!(
        Case::parse(b"hologram = yes\nversion = 2").unwrap_err().kind(),
        ErrorKind::Unsupported
    );
}

#[test]
fn a_name_cannot_add_a_setting() {
    assert!(Case::new(Subject::Model("a\ntolerance = 255".into())).to_bytes().is_err());
    let mut case = Case::default();
    case.description = "room\rtime = 9".into();
    assert_eq!(Case::parse(&case.to_bytes().unwrap()).unwrap().value.time, 0.0);
}

#[test]
fn damaged_cases_are_read_or_refused() {
    let readable = adit_testkit::damaged(VERSION_1.as_bytes(), 1, 2000)
        .filter(|bytes| Case::parse(bytes).is_ok());
    assert!((1..2000).contains(&readable.count()));
}

#[test]
fn paths_are_written_relative_to_the_case() {
    let root = tempfile::tempdir().unwrap();
    let level = root.path().join("mine.d3l");
    std::fs::write(&level, "").unwrap();
    assert_eq!(path_from(&root.path().join("new/cases"), &level), Path::new("../../mine.d3l"));
    assert_eq!(path_from(root.path(), root.path()), Path::new("."));
    assert_eq!(path_from(root.path(), Path::new("mounted.d3l")), Path::new("mounted.d3l"));
}
