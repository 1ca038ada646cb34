use adit_bytes::ErrorKind;
use adit_pof::shield::Ray;
use adit_pof::{Content, FindingKind, Model, Target, check};
use glam::Vec3;

use crate::sample::{Sample, ints, leaf, points, sized, split, tree};
use crate::{found, offset_of, parse};

#[test]
fn bsp_data_that_loops_or_strays_is_refused_with_the_cause() {
    let fork = |size, links| split(2117, size, links);
    let cases = [
        (vec![points(), fork(0, [0; 5]), leaf()], "has size 0"),
        (vec![points(), ints(&[5, 0]), leaf()], "has size 0"),
        (vec![points(), fork(80, [0; 5]), fork(80, [-80, 0, 0, 0, 0]), leaf()], "reached twice"),
        (vec![points(), fork(80, [-71, 0, 0, 0, 0]), leaf()], "loops back"),
        (vec![points(), fork(80, [i32::MIN, 0, 0, 0, 0]), leaf()], "out of the data"),
        (vec![points(), fork(80, [32, 0, 0, 0, 0]), leaf()], "into the middle"),
        (vec![points(), ints(&[9, 8])], "not a kind of record"),
        (vec![points()], "without an END"),
        (vec![leaf()], "uses vertex 0 of 0"),
    ];
    for (records, cause) in cases {
        let error =
            Model::parse(&Sample::new(2117).with_bsp(&records).bytes()).unwrap_err().to_string();
        assert!(
            error.contains(cause)
                && error.starts_with("chunk OBJ2, BSP data of subobject 0, at byte"),
            "{error}"
        );
    }
}

#[test]
fn junk_and_records_that_no_link_reaches_draw_a_warning() {
    let unlinked = [points(), split(2117, 80, [0; 5]), ints(&[0, 0]), leaf()];
    for records in [&unlinked[..], &[points(), leaf(), b"junk".to_vec()]] {
        let parsed = Model::parse(&Sample::new(2117).with_bsp(records).bytes()).unwrap();
        assert!(parsed.warnings[0].message.contains("no link reaches"));
    }
}

#[test]
fn a_broken_tree_is_named_and_kept_and_the_model_still_loads() {
    let mut looping = tree(1, None);
    looping[4 + 37] = 0;
    looping[4 + 37 + 29..][..8].copy_from_slice(&ints(&[-37, 37]));
    let bodies =
        [[0, 74], [37, 37], [37, 999], [-1, 74], [37, 50]].map(|links| tree(1, Some(links)));
    for body in
        bodies.into_iter().chain([looping, ints(&[500]), ints(&[0]), tree(1, Some([74, 37]))])
    {
        let bytes = Sample::new(2117).with(b"SLDC", body).bytes();
        assert_eq!(found(&bytes, FindingKind::BrokenTree), [offset_of(&bytes, b"SLDC")]);
        assert_eq!(parse(&bytes).to_bytes().unwrap(), bytes);
    }
}

#[test]
fn a_triangle_outside_its_box_breaks_the_tree() {
    let mut model = parse(&Sample::new(2117).bytes());
    for chunk in &mut model.chunks {
        if let Content::Shield(shield) = &mut chunk.content {
            shield.vertices[3].z = 1.5;
        }
    }
    let findings = check(&model.to_bytes().unwrap()).unwrap().findings;
    assert!(findings.iter().any(|finding| finding.message.contains("triangle 1 sticks out")));
}

#[test]
fn parents_that_loop_and_overlong_names_are_found() {
    let mut model = parse(&Sample::new(2117).bytes());
    let Content::Subobject(hull) = &mut model.chunks[2].content else { panic!() };
    (hull.parent, hull.name) = (1, "x".repeat(32).as_str().into());
    assert_eq!(model.posed_triangles(0).len(), 2);
    let bytes = model.to_bytes().unwrap();
    assert_eq!(found(&bytes, FindingKind::BadReference).len(), 3);
    assert_eq!(found(&bytes, FindingKind::EngineLimit), [offset_of(&bytes, b"OBJ2")]);
}

#[test]
fn names_roots_arms_textures_and_boxes_are_checked() {
    use FindingKind::{BadReference, NotFinite, Oddity};
    let with = |id, parts: &[Vec<u8>]| Sample::new(2117).with(id, parts.concat()).bytes();
    let text = |text: &str| sized(text.as_bytes());
    let turret = |base| ints(&[base, 1, 0, 0, 0, 0]);
    let edited = |edit: fn(&mut Content)| {
        let mut model = parse(&Sample::new(2117).bytes());
        model.chunks.iter_mut().for_each(|chunk| edit(&mut chunk.content));
        model.to_bytes().unwrap()
    };
    let path = |parent| {
        with(
            b"PATH",
            &[ints(&[2]), text("a"), text(""), ints(&[0]), text("b"), text(parent), ints(&[0])],
        )
    };
    let engine = |name| with(b"FUEL", &[ints(&[1, 0]), text(&format!("$engine_subsystem={name}"))]);
    let dock = |name| {
        with(b"DOCK", &[ints(&[1]), text(&format!("$parent_submodel={name}")), ints(&[0, 0])])
    };
    let cases = [
        (path("gone"), Oddity, "the parent \"gone\""),
        (engine("gone"), Oddity, "engine subsystem \"gone\""),
        (dock("gone"), Oddity, "parent submodel \"gone\""),
        (with(b"TGUN", &[ints(&[2]), turret(0), turret(0)]), BadReference, "another turret"),
        (with(b"TMIS", &[ints(&[1]), turret(1)]), BadReference, "another turret"),
        (with(b"TXTR", &[ints(&[0])]), BadReference, "texture 0"),
        (
            edited(|it| {
                if let Content::Header(it) = it {
                    it.detail_levels.clear()
                }
            }),
            Oddity,
            "no detail levels",
        ),
        (
            edited(|it| {
                if let Content::Header(it) = it {
                    it.detail_levels.push(1)
                }
            }),
            BadReference,
            "hangs from",
        ),
        (
            edited(|it| {
                if let Content::Subobject(it) = it {
                    it.bounds.min.x = f32::NAN
                }
            }),
            NotFinite,
            "box",
        ),
    ];
    let sound = [path("$Dish"), engine("$Engine"), engine("hull"), dock("DISH")];
    for (bytes, kind, words) in cases {
        let kinds = |bytes| {
            let findings = check(bytes).unwrap().findings.into_iter();
            findings.filter(|it| it.message.contains(words)).map(|it| it.kind).collect::<Vec<_>>()
        };
        assert!(kinds(&bytes).contains(&kind), "{words}");
        assert!(sound.iter().all(|bytes| kinds(bytes).is_empty()), "{words}");
    }
}

#[test]
fn a_file_cut_inside_a_chunk_never_passes_in_silence() {
    let sample = Sample::new(2117).without(b"ACEN");
    let bytes = sample.bytes();
    let ends = sample.chunks.iter().scan(8, |end, chunk| {
        *end += 8 + chunk.1.len();
        Some(*end)
    });
    let whole_models: Vec<usize> = ends.skip(3).collect();
    for length in (0..bytes.len()).filter(|length| !whole_models.contains(length)) {
        assert!(
            Model::parse(&bytes[..length]).map_or(true, |parsed| !parsed.warnings.is_empty()),
            "{length}"
        );
    }
}

#[test]
fn a_descent_model_is_named_for_what_it_is() {
    let error = Model::parse(&[&b"PSPO"[..], &ints(&[23])].concat()).unwrap_err();
    assert_eq!((error.kind(), error.cause().contains("Descent")), (ErrorKind::WrongKind, true));
}

#[test]
fn whatever_damaged_file_loads_comes_back_unchanged_and_converts_to_an_aligned_one() {
    let mut loaded = 0;
    for version in [1900, 2014, 2117, 2118, 2301] {
        for bytes in adit_testkit::damaged(&Sample::new(version).bytes(), version.into(), 1500) {
            let Ok(parsed) = Model::parse(&bytes) else { continue };
            let model = parsed.value;
            loaded += 1;
            assert_eq!(model.to_bytes().unwrap(), bytes);
            check(&bytes).unwrap();
            model.posed_triangles(0);
            model.shield().map(|shield| shield.hit(&Ray::unbounded(Vec3::NEG_ONE, Vec3::ONE)));
            if let Ok(converted) = model.convert(Target::V2118) {
                let converted = converted.value.to_bytes().unwrap();
                assert_eq!(check(&converted).unwrap().misalignments, 0);
                assert_eq!(crate::convert(&converted, Target::V2118), converted);
            }
        }
    }
    assert!(loaded > 1000);
}
