//! Published models, and the independent checker that comes with them.

use std::fs;
use std::process::Command;

use adit_pof::{Target, check};
use adit_testkit::{real_file, real_path};

use crate::convert::convertible_samples;
use crate::rays::hits_through_both_trees;
use crate::{convert, parse};

#[test]
fn published_models_come_back_byte_for_byte_and_convert_to_a_fixed_point() {
    let Some(folder) = real_path("data/pof") else { return };
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut shields = 0;
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "pof")) {
        let bytes = fs::read(&path).unwrap();
        let model = parse(&bytes);
        assert!(model.to_bytes().unwrap() == bytes, "{path:?}");
        assert!(!model.posed_triangles(0).is_empty(), "{path:?}");
        if model.version >= 2300 {
            continue;
        }
        let converted = convert(&bytes, Target::V2118);
        assert!(!check(&converted).unwrap().has_problems(), "{path:?}");
        assert!(convert(&converted, Target::V2118) == converted, "{path:?}");
        if model.shield().is_some() {
            shields += 1;
            assert!(hits_through_both_trees(&bytes, 7, 200) > 50, "{path:?}");
        }
    }
    assert!(shields >= 6);
}

#[test]
fn yali_has_the_size_that_another_converter_gives_it() {
    let Some(bytes) = real_file("data/pof/Yali.pof") else { return };
    assert_eq!(convert(&bytes, Target::V2118).len(), 373_960);
}

#[test]
fn the_independent_checker_accepts_conversions() {
    let Some(checker) = real_path("tools/pof.py") else { return };
    let real = ["Yali.aligner2118.pof", "SF_Naga.pof"]
        .map(|name| real_file(&format!("data/pof/{name}")).unwrap());
    let folder = tempfile::tempdir().unwrap();
    let paths = ["original.pof", "converted.pof"].map(|name| folder.path().join(name));
    for (index, bytes) in convertible_samples().iter().chain(&real).enumerate() {
        fs::write(&paths[0], bytes).unwrap();
        fs::write(&paths[1], convert(bytes, Target::V2118)).unwrap();
        let Ok(verdict) =
            Command::new("python3").arg(&checker).arg("check2118").args(&paths).output()
        else {
            return adit_testkit::skip("it needs python3");
        };
        assert!(
            verdict.status.success(),
            "sample {index}: {}",
            String::from_utf8_lossy(&verdict.stdout)
        );
    }
}
